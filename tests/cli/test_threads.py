"""Each piece of threaded code gives on four threads what it gives on one.

`make test-threads` runs this file under ThreadSanitizer, where a race fails the command.
"""

import json
import random
import shutil
import sys

import pmml_models
import pytest
from series import HOUR, as_csv, timed, wave

ROWS = 40_000
CLICKS = "a = LOAD 'in' AS (member:int, time:long, page:chararray, size:double);"
SCRIPTS = {
    "formats": """
        SPLIT a INTO small IF size < 50, large OTHERWISE;
        STORE small INTO 'out/text'; STORE large INTO 'out/packed.zst' USING JsonStorage();
        STORE a INTO 'out/pages' USING org.apache.pig.piggybank.storage.MultiStorage('', '2');
        STORE a INTO 'out/avro' USING AvroStorage();
        STORE a INTO 'out/parquet' USING ParquetStorer();
        j = LOAD 'out/packed.zst' USING JsonLoader(); v = LOAD 'out/avro' USING AvroStorage();
        p = LOAD 'out/parquet' USING ParquetLoader('member:long, time, page, size');
        all_rows = UNION j, v, p; b = FOREACH all_rows GENERATE member, page;
        result = DISTINCT b;""",
    "aggregates": """
        DEFINE Sketch datafu.pig.stats.StreamingQuantile('0.5');
        DEFINE Draw datafu.pig.sampling.ReservoirSample('3');
        DEFINE Members datafu.pig.stats.HyperLogLogPlusPlus();
        whole = FOREACH (GROUP a ALL) GENERATE FLATTEN(Sketch(a.size)) AS middle;
        result = FOREACH (GROUP a BY page) {
            sorted = ORDER a BY time DESC; latest = LIMIT sorted 3;
            GENERATE group, datafu.pig.stats.Median(a.size), Members(a.member), Draw(a.time),
                     latest, whole.middle;
        };""",
    "sessions": """
        DEFINE Sessionize datafu.pig.sessions.Sessionize('10m');
        b = FOREACH a GENERATE time, member;
        c = FOREACH (GROUP b BY member) {
            sorted = ORDER b BY time; GENERATE FLATTEN(Sessionize(sorted)) AS (time, member, id);
        };
        result = FOREACH (GROUP c BY id) GENERATE MIN(c.time), COUNT(c);""",
    "functions": """
        result = FOREACH a GENERATE REGEX_EXTRACT(page, '(\\\\d)', 1), RANDOM(), (int)page,
            ToDate(page, '\\'page\\'y', 'Europe/Paris'),
            ToString(ToDate(time), 'd MMM'), (bigdecimal)size * 3,
            TOKENIZE(UPPER(page)), TOMAP(page, member), Model(*);""",
    "workers": "result = FOREACH a GENERATE my.double(member);",
    "rows with no schema": """
        x = LOAD 'in'; y = LOAD 'in'; j = JOIN x BY $1, y BY $1;
        result = FOREACH j GENERATE $0, $6;""",
}
DEFINITIONS = {
    "functions": "DEFINE Model org.surus.pig.ScorePMML('model.pmml');",
    "workers": "REGISTER 'my.py' USING streaming_python AS my;",
}
MODEL = pmml_models.document(pmml_models.line(1, x=2))


def clicks():
    draw = random.Random(1)
    for row in range(ROWS):
        size = "?" if row % 999 == 0 else draw.randrange(400) / 4
        yield f"{draw.randrange(300)}\t{row * 4000}\tpage{draw.randrange(9)}\t{size}\n"


@pytest.mark.parametrize("name", SCRIPTS)
def test_scripts(trotter, name):
    trotter.write("in", "".join(clicks()))
    trotter.write("model.pmml", MODEL.replace('"x"', '"size"'))
    trotter.write("my.py", "@outputSchema('n:int')\ndef double(n):\n    return 2 * n\n")
    script = "SET trotter.split_size 60000; SET trotter.seed 1;" + DEFINITIONS.get(name, "")
    script += CLICKS + SCRIPTS[name] + "STORE result INTO 'out/result';"

    def result(threads):
        trotter.rows(script, "--threads", threads, env={"TROTTER_PYTHON": sys.executable})
        rows = sorted(trotter.stored("out/result"))
        shutil.rmtree(trotter.folder / "out")
        return rows

    assert result(4) == result(1) != []


@pytest.mark.parametrize("command", [("score", "model.pmml"), ("anomalies", "--by", "shop")])
@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_tables(trotter, command, name):
    rows = [
        (t, f"shop {i}" + " " * 200, x) for i in range(30) for t, x in timed(wave(200, 24, i), HOUR)
    ]
    trotter.write("model.pmml", MODEL)
    trotter.write("in.csv", as_csv(rows, ("time", "shop", "x")))
    objects = ({"time": str(time), "shop": shop, "x": x} for time, shop, x in rows)
    trotter.write("in.jsonl", "\n".join(map(json.dumps, objects)))
    one, four = (trotter.command(*command, name, "--threads", threads) for threads in (1, 4))
    assert four.returncode == 0, four.stderr
    assert four.stdout == one.stdout and four.stdout.count("\n") == len(rows) + 1

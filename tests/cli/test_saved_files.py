"""Every kind of text file, as Windows and editors save it. Spreadsheets are in test_tables."""

import shutil

import pmml_models
import pytest
from series import as_csv, timed, wave

PIGGYBANK = "org.apache.pig.piggybank.storage."
LOADERS = {
    "tabs.txt": "PigStorage() AS (word:chararray, n:int)",
    "lines.txt": "TextLoader()",
    "plain.csv": f"{PIGGYBANK}CSVLoader() AS (word:chararray, n:int)",
    "excel.csv": f"{PIGGYBANK}CSVExcelStorage(',', 'YES_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER')",
    "rows.json": "JsonLoader('word:chararray, n:int')",
    "books.xml": f"{PIGGYBANK}XMLLoader('book')",
    "pairs.txt": f"{PIGGYBANK}MyRegExLoader('^([^=]+)=(.)$')",
    "access.log": f"{PIGGYBANK}apachelog.CommonLogLoader()",
}
DATA = {
    "tabs.txt": "café\t1\ntea\t2\n",
    "lines.txt": "café\ntea\n",
    "plain.csv": '"café",1\ntea,"2"\n',
    "excel.csv": 'word,n\n"café",1\ntea,"2"\n',
    "rows.json": '{"word":"café","n":1}\n{"n":2,"word":"tea"}\n',
    "books.xml": '<all>\n<book\nid="1">\ncafé\n</book>\n<book>tea</book>\n</all>\n',
    "pairs.txt": "café=1\ntea=2\n",
    "access.log": 'host - - [10/Oct/2031:13:55:36 -0700] "GET /café HTTP/1.0" 200 23\n' * 2,
    "described/part": "café\t1\n",
    "series.csv": as_csv(timed(wave(40, 7, spikes=[20])), ("time", "x")),
    "series.jsonl": '{"x":1}\n{"x":2}\n',
}
SOURCES = {
    "job.pig": """%default count 2
        IMPORT 'macros.pig'; -- café
        REGISTER 'udfs.py' USING jython AS my;
        fs -test -e tabs.txt
        a = LOAD 'tabs.txt' AS (word:chararray, n:int);
        b = only(a, '$word');
        c = FOREACH b GENERATE my.twice(word), n * $count, ToDate(0L);
        DUMP c;
    """,
    "macros.pig": "DEFINE only(r, w) RETURNS o {\n  $o = FILTER $r BY word == '$w';\n};\n",
    "udfs.py": "@outputSchema('s:chararray')\ndef twice(s):\n    return s + s\n",
    "job.params": "word = café\n# a comment\ncount = 3\n",
    "job.properties": "trotter.seed=1\n# C:\\\npig.datetime.default.tz = +05\\:\\\n  30\n",
    "job.pigtest": """param word = café
        test it doubles
          given a
            | word | n |
            | café | 4 |
          expect b
            | word | n |
            | café | 4 |
    """,
    "described/.pig_schema": '{"fields":[{"name":"w","type":55},\n{"name":"n","type":10}]}\n',
    "row.avsc": '{"type":"record","name":"r",\n"fields":[{"name":"w","type":"string"}]}\n',
    "model.pmml": '<?xml version="1.0"?>\n' + pmml_models.document(pmml_models.line(1, x=2)),
}
LOADS = "".join(f"a = LOAD '{name}' USING {using}; DUMP a;" for name, using in LOADERS.items())
SCHEMAS = """a = LOAD 'described'; DESCRIBE a; b = FOREACH a GENERATE w;
    STORE b INTO 'out' USING AvroStorage('', '-f row.avsc');
    c = LOAD 'out' USING AvroStorage(); DUMP c;"""
JOB = ("-m", "job.params", "-P", "job.properties", "job.pig")
COMMANDS = {
    ("-e", LOADS): "(café,1)\n(tea,2)\n(café)\n(tea)\n",
    ("-e", SCHEMAS): "a: {w: chararray,n: int}\n(café)\n",
    JOB: "(cafécafé,3,1970-01-01T05:30:00.000+05:30)\n",
    ("test", "job.pigtest"): "1 passed, 0 failed\n",
    ("score", "model.pmml", "series.jsonl"): "y\n3\n5\n",
    ("score", "model.pmml", "series.csv", "--keep", "*"): "time,x,y\n",
    ("anomalies", "series.csv"): ",true\n",
}


def every(change):
    return {name: change(text) for name, text in (DATA | SOURCES).items()}


def sources(change):
    """Blanks and blank lines are content where a script loads a file."""
    return DATA | {name: change(text) for name, text in SOURCES.items()}


WAYS = {
    "byte-order mark": every(lambda text: "\ufeff" + text),
    "CRLF": every(lambda text: text.replace("\n", "\r\n")),
    "CR": every(lambda text: text.replace("\n", "\r")),
    "both line ends": every(lambda text: text.replace("\n", "\r\n", 1)),
    "no last line end": every(str.rstrip),
    "blanks at the ends": sources(lambda t: t.replace("\n", " \n").replace("\\ \n", "\\\n")),
    "blank lines": sources(lambda text: text.replace("\n", "\n \n", 1) + "\n\n"),
}


def results(trotter, files):
    shutil.rmtree(trotter.folder / "out", ignore_errors=True)
    for name, text in files.items():
        trotter.write(name, text)
    for command, expected in COMMANDS.items():
        done = trotter.command(*command)
        assert done.returncode == 0 and expected in done.stdout, (done.stdout, done.stderr)
        assert "warning" not in done.stderr
        yield done.stdout


def test_each_way_of_saving_gives_the_same_results(trotter):
    expected = list(results(trotter, DATA | SOURCES))
    for way, files in WAYS.items():
        print(way)
        assert list(results(trotter, files)) == expected


@pytest.mark.parametrize(
    "name", [*LOADERS, "job.pig", "macros.pig", "job.params", "job.properties"]
)
def test_utf16_is_refused_by_name(trotter, name):
    for other, text in (DATA | SOURCES).items():
        trotter.write(other, text.encode("utf-16" if other == name else "utf-8"))
    done = trotter.command(*(("-e", LOADS) if name in LOADERS else JOB))
    assert done.returncode == 1 and "UTF-16" in done.stderr and name in done.stderr, done.stderr

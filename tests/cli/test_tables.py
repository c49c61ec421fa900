"""Tables as `trotter anomalies` and `trotter score` read and write them."""

import bz2
import csv
import gzip
import json
import subprocess

import cramjam
import pytest
from series import HOUR, as_csv, flagged, judge, refusal, timed, wave

ROWS = [(str(time), 'é, "b"', value) for time, value in timed(wave(40, 7, spikes=[20]))]
HEADER = ("time", "bank", "value")
PLAIN = as_csv(ROWS, HEADER)
JSON_LINES = "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in ROWS)


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


SPELLINGS = {
    "byte-order mark": "\ufeff" + PLAIN,
    "UTF-16": as_csv(ROWS, HEADER, delimiter="\t").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "empty rows": PLAIN.replace("\n", "\n\n,,\n  \n"),
    "title": "Payments, by day\n\n" + PLAIN,
    "padded title": "Payments,,\nExported,2031-01-01,\n,,\n" + PLAIN,
    "group names": "When,,What\n" + PLAIN,
    "sep line": "sep=|\n" + as_csv(ROWS, HEADER, delimiter="|"),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "decimal comma": as_csv([(t, b, german(x)) for t, b, x in ROWS], HEADER, delimiter=";"),
    "thousands": as_csv([(t, b, f"{x:,}") for t, b, x in ROWS], HEADER),
    "gzip": gzip.compress(PLAIN.encode()),
    "JSON lines": "\ufeff" + JSON_LINES,
    "JSON array": "[" + JSON_LINES.strip().replace("\n", ",") + "]",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_files_as_people_save_them(trotter, spelling):
    def essentials(content):
        rows, _ = judge(trotter, content)
        return [(row["time"], row["bank"], row["expected"], row["score"]) for row in rows]

    assert essentials(SPELLINGS[spelling]) == essentials(PLAIN)


def test_the_whole_column_settles_the_decimal_mark(trotter):
    rows = [(time, "1.234") for time, _ in timed(range(20_000), HOUR)]
    rows[-1] = rows[-1][0], "1.234,0"
    output, _ = judge(trotter, as_csv(rows, delimiter=";"), "--last", "2h")
    assert [row["expected"] for row in output] == ["1234", "1234"]


@pytest.mark.parametrize("name", ["in.parquet", "in.jsonl", "in.tsv", "a[1]*.parquet"])
def test_what_it_writes_it_reads_from_a_file_or_a_pipe(trotter, name):
    judge(trotter, PLAIN, "-o", name)
    from_file = trotter.command("anomalies", name).stdout
    content = (trotter.folder / name).read_bytes().decode(errors="surrogateescape")
    assert trotter.command("anomalies", stdin=content).stdout == from_file
    rows = list(csv.DictReader(from_file.splitlines()))
    assert flagged(rows) == flagged(rows, "input_anomaly") == [20]
    assert rows[0]["bank"] == ROWS[0][1]


def test_types_and_late_keys_are_carried_along(trotter):
    records = [{"time": f"{t[:10]}T00:00:00Z", "value": x, "n": 7} for t, _, x in ROWS]
    records[-1] |= {'it\'s "late"': {"a": [1, None]}, "note": ""}
    trotter.write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert trotter.command("anomalies", "in.jsonl", "-o", "a.parquet").returncode == 0
    assert trotter.command("anomalies", "a.parquet", "-o", "b.jsonl").returncode == 0
    last = json.loads((trotter.folder / "b.jsonl").read_text().splitlines()[-1])
    assert {key: last[key] for key in records[-1]} == records[-1]
    assert last["anomaly"] is False


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        (PLAIN + "2031-09-09,a,1,5\n", "line 42: the row has 4 cells, but the header has 3"),
        (PLAIN + "2031-09-09,a", "line 42: the row has 2 cells"),
        (PLAIN + '2031-09-09,"a,1\n', "line 42: a quote is never closed"),
        (PLAIN + "x" * (17 << 20), "longer than the limit of 16 MiB"),
        (gzip.compress(PLAIN.encode())[:-9], "damaged gzip"),
        ("a," * 30_000, "30000 columns, and the limit is 20000"),
        ("// exported today\n" + JSON_LINES, "holds JSON, but starts with something else"),
        (PLAIN.encode("cp1252"), "line 2: cell 2 is not UTF-8"),
        (PLAIN.replace("bank", "café").encode("cp1252"), "line 1: cell 2 is not UTF-8"),
        (bz2.compress(PLAIN.encode()), "compressed, and not with gzip"),
        (bytes(cramjam.zstd.compress(PLAIN.encode())), "compressed, and not with gzip"),
        (b"PK\3\4", "save the sheet as CSV"),
        (b"PAR1\x15 cut short", "cannot read in.csv as Parquet"),
        (JSON_LINES + '{"time":', "cannot read in.csv as JSON"),
        ('{"value":1}\n{"Value":2}\n', "differ only by letter case"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_damaged_input_leaves_the_old_output(trotter, content, words):
    old = trotter.write("out.csv", "old")
    assert words in refusal(trotter, content, "-o", "out.csv")
    assert old.read_text() == "old"
    assert sorted(file.name for file in trotter.folder.iterdir()) == ["in.csv", "out.csv"]


@pytest.mark.parametrize("flag", ["-o", "--report"])
def test_the_input_is_never_overwritten(trotter, flag):
    (trotter.folder / "link.csv").symlink_to("in.csv")
    assert "is the input" in refusal(trotter, PLAIN, flag, "link.csv")
    assert (trotter.folder / "in.csv").read_text() == PLAIN


def test_an_output_that_cannot_be_written(trotter):
    assert "'.xlsx' is not a format" in refusal(trotter, PLAIN, "-o", "out.xlsx")
    assert "cannot write no/out.csv" in refusal(trotter, PLAIN, "-o", "no/out.csv")
    assert "No space left" in refusal(trotter, PLAIN, "-o", "/dev/full")


def test_a_closed_pipe_ends_it_quietly(trotter):
    trotter.write("in.csv", as_csv(timed(wave(9000, 24), HOUR)))
    command = ["sh", "-c", '"$0" anomalies in.csv | head -n 1', trotter.path]
    done = subprocess.run(command, cwd=trotter.folder, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("time,value,expected,score,anomaly\n", "")

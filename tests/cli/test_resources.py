"""The memory limit, and the folder that takes what does not fit."""

import itertools
import random
import signal
import stat
import subprocess
import time

import pytest

ROWS = 1_500_000
LOAD = "a = LOAD 'in.tsv' AS (key:int, text:chararray);"
SMALL = ("--memory-limit", "100MB", "--threads", "1", "--temp-dir", "spill")


@pytest.fixture(autouse=True)
def spill(trotter):
    (trotter.folder / "spill").mkdir()
    return trotter.folder / "spill"


def write_rows(trotter, key_of):
    trotter.write("in.tsv", "".join(f"{key_of(n)}\t{n:060}\n" for n in range(ROWS)))


def test_a_sort_larger_than_the_limit_spills_and_cleans_up(trotter, spill):
    write_rows(trotter, lambda n: n * 7919 % ROWS)
    trotter.rows(LOAD + "o = ORDER a BY key; STORE o INTO 'out';", *SMALL)
    assert [int(line.split("\t")[0]) for line in trotter.stored("out")] == list(range(ROWS))
    assert list(spill.iterdir()) == []


def test_a_bag_that_cannot_fit_is_named_with_its_key(trotter):
    write_rows(trotter, lambda n: 7 if n % 10 else n)
    message = trotter.error(LOAD + "\ng = GROUP a BY key; STORE g INTO 'out';", *SMALL)
    assert message.startswith("script.pig:2:")
    assert "'a' in 'g'" in message and "1350000 tuples, for the key '7'" in message


def test_the_folder_is_private_and_a_killed_runs_is_removed_by_the_next(trotter, spill):
    trotter.write("in.tsv", "1\tx\n")
    script = LOAD + "s = STREAM a THROUGH `touch started; exec sleep 5`; DUMP s;"
    with subprocess.Popen([trotter.path, *SMALL, "-e", script], cwd=trotter.folder) as run:
        while run.poll() is None and not (trotter.folder / "started").exists():
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    assert [stat.S_IMODE(left.stat().st_mode) for left in spill.iterdir()] == [0o700]
    assert trotter.rows(LOAD + "DUMP a;", *SMALL) == ["(1,x)"]
    assert list(spill.iterdir()) == []


def test_a_missing_folder_is_an_error(trotter):
    trotter.write("in.tsv", "1\tx\n")
    assert "'nowhere'" in trotter.error(LOAD + "DUMP a;", "--temp-dir", "nowhere")


SESSIONS = """DEFINE Sessionize datafu.pig.sessions.Sessionize('1s');
a = LOAD 'in.tsv' AS (time:long, member:int, weight:float, paid:boolean);
s = FOREACH (GROUP a BY member) { o = ORDER a BY time; GENERATE FLATTEN(Sessionize(o)); };
STORE s INTO 'out';"""


@pytest.mark.parametrize("flags", [(), ("--memory-limit", "48MB", "--threads", "2")])
def test_sessions_of_numbers_match_a_model_with_a_hot_key_and_nulls(trotter, flags):
    draw = random.Random(1)
    clicks = [
        (
            draw.choice([None, *[draw.randrange(-(10**8), 10**8)] * 50]),
            draw.choice([None, 7, 7, draw.randrange(-500, 500)]),
            draw.choice(["", "-1.5", "2.0"]),
            draw.choice(["", "true", "false"]),
        )
        for _ in range(400_000)
    ]

    def line(click):
        return "\t".join("" if field is None else str(field) for field in click)

    trotter.write("in.tsv", "".join(line(click) + "\n" for click in clicks))
    trotter.rows(SESSIONS, *flags)
    rows, ids = zip(*(row.rsplit("\t", 1) for row in trotter.stored("out")), strict=True)
    clicks.sort(key=lambda c: (c[1] is None, c[1] or 0, c[0] is not None, c[0] or 0))
    assert list(rows) == list(map(line, clicks))
    timed = [(c[1], c[0], name) for c, name in zip(clicks, ids, strict=True) if c[0] is not None]
    starts = [a[0] != b[0] or b[1] - a[1] > 1000 for a, b in itertools.pairwise(timed)]
    assert starts == [a[2] != b[2] for a, b in itertools.pairwise(timed)]
    assert len(set(ids) - {""}) == sum(starts) + 1 and ids.count("") == len(ids) - len(timed)


@pytest.mark.parametrize("groups", [1, 1000])
def test_exact_quantiles_of_more_than_fits(trotter, groups):
    count = 3_000_000
    trotter.write("in.tsv", "".join(f"{n % groups}\t{n * 7919 % count}\n" for n in range(count)))
    script = """a = LOAD 'in.tsv' AS (key:int, value:double);
        m = FOREACH (GROUP a BY key) GENERATE FLATTEN(datafu.pig.stats.Median(a.value)); DUMP m;"""
    assert trotter.rows(script, "--memory-limit", "40MB", "--threads", "1") == trotter.rows(script)

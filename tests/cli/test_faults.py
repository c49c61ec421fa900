"""A kill, Ctrl-C or full disk at the calls that change files, and other ways for a run to break.

tests/faults/inject.c numbers those calls. After a fault, each output must be just what it was
before, just what an undisturbed run makes, or absent.
"""

import bz2
import gzip
import io
import os
import resource
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cramjam
import fastavro
import pmml_models
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from series import HOUR, as_csv, timed, wave

ROWS = "".join(f"{n}\tword{n % 2}\n" for n in range(3000))
LOAD = "SET trotter.split_size 20000; a = LOAD '$input' AS (n:int, word:chararray);"
STORES = """
    STORE a INTO 'text' USING PigStorage(',', '-schema');
    STORE a INTO 'packed.gz';
    STORE a INTO 'columns' USING ParquetStorer();
    STORE a INTO 'words' USING org.apache.pig.piggybank.storage.MultiStorage('words', '1');
    STORE a INTO 'replaced' USING PigStorage(',', '-overwrite true');"""
STORED = ("text", "packed.gz", "columns", "words", "replaced")
INPUTS = {
    "in": ROWS,
    "other": ROWS.replace("word", "verb"),
    "model.pmml": pmml_models.document(pmml_models.line(1, x=2)),
    "in.csv": as_csv(timed(wave(400, 24), HOUR), ("time", "x")),
    "folder/a": ROWS,
    "folder/b": ROWS,
}


@dataclass(frozen=True)
class Job:
    arguments: tuple
    outputs: tuple
    old: tuple = ()  # files that an earlier run left
    nfs: bool = False


def script(text, source="in"):
    return ("-p", f"input={source}", "-e", text)


NIGHTLY = Job(
    script("rmf text; rmf packed.gz; rmf columns; rmf words;" + LOAD + STORES),
    STORED,
    ("text/_SUCCESS", "text/part-m-00000", "text/part-m-00001", "replaced/part-m-00007"),
)
OVERWRITE = script(LOAD + "STORE a INTO 'out' USING PigStorage(',', '-overwrite true');")
SCORE, ANOMALIES = ("score", "model.pmml", "in.csv"), ("anomalies", "in.csv")
JOBS = {
    "stores": NIGHTLY,
    "overwrite on NFS": Job(OVERWRITE, ("out",), ("out/part-m-00007",), nfs=True),
    "copies": Job(
        script("rmf copy; cp folder copy; fs -getmerge folder merged;"), ("copy", "merged")
    ),
    "score": Job((*SCORE, "-o", "out.csv"), ("out.csv",)),
    "score to Parquet": Job((*SCORE, "-o", "out.parquet"), ("out.parquet",), ("out.parquet",)),
    "score on NFS": Job((*SCORE, "-o", "out.csv"), ("out.csv",), ("out.csv",), nfs=True),
    "anomalies": Job(
        (*ANOMALIES, "-o", "out.jsonl", "--report", "out.html"), ("out.jsonl", "out.html")
    ),
}


def content(path):
    """A file's bytes, the same for each entry of a folder, or None."""
    if path.is_dir():
        return {entry.name: content(entry) for entry in path.iterdir()}
    return path.read_bytes() if path.exists() else None


class Trial:
    """Runs a job once undisturbed, and knows from then on what its outputs should be."""

    def __init__(self, trotter, job):
        self.trotter, self.job = trotter, job
        self.folder, self.spill = trotter.folder / "work", trotter.folder / "tmp"
        self.spill.mkdir()
        self.reset()
        self.before = content(self.folder)
        log = trotter.write("calls", "")
        status, messages = self.run(FAULT_LOG=log)
        assert status == 0, messages
        self.after = content(self.folder)
        self.calls = [tuple(line.split(" ", 1)) for line in log.read_text().splitlines()]

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, text in {**INPUTS, **dict.fromkeys(self.job.old, "old\n")}.items():
            self.trotter.write(f"work/{name}", text)

    def start(self, arguments=None, most_bytes=None, **settings):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job would ignore it
            if most_bytes is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        settings |= {
            "LD_PRELOAD": Path(self.trotter.path).parent / "tests" / "libinject.so",
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            "TMPDIR": self.spill,
            **({"FAULT_NFS": 1} if self.job.nfs else {}),
        }
        return subprocess.Popen(
            [self.trotter.path, *(arguments or self.job.arguments)],
            cwd=self.folder,
            env=os.environ | {name: str(value) for name, value in settings.items()},
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,
        )

    def run(self, *arguments, **settings):
        return finish(self.start(*arguments, **settings))

    def moments(self, step=1):
        """The calls' numbers, each with the folder as it was. Removals come in long, dull runs."""
        numbers = [
            i + 1
            for i, (name, _) in enumerate(self.calls)
            if name != "remove" or self.calls[i - 1][0] != "remove" or i % 3 == 0
        ]
        assert len(numbers) >= 4, "the library was not preloaded"
        for number in numbers[:: step if len(numbers) > 30 else 1]:
            print("at call", number, *self.calls[number - 1])
            self.reset()
            yield number

    def check(self):
        """Gives the outputs that are new, and the hidden files that were left."""
        found = content(self.folder)
        hidden = [name for name in found if name.startswith(".")]
        for name in {*found, *self.before} - {*hidden}:
            states = [self.before.get(name), self.after.get(name)]
            if name == "text" or (name == "out" and self.job.nfs):  # removed, or between renames
                states.append(None)
            assert found.get(name) in states, f"{name} is neither old nor new"
        new = tuple(name for name in self.job.outputs if found.get(name) == self.after[name])
        return new, hidden + os.listdir(self.spill)


def finish(process):
    messages = process.communicate(timeout=120)[1]
    assert "Sanitizer" not in messages and "internal error" not in messages, messages
    return process.returncode, messages


@pytest.fixture(params=JOBS)
def trial(trotter, request):
    return Trial(trotter, JOBS[request.param])


def test_a_full_disk_at_each_call(trial):
    failures = 0
    for number in trial.moments():
        status, messages = trial.run(FAULT="full", FAULT_AT=number)
        new, left = trial.check()
        assert not left
        if status == 0:  # it had another way
            assert new == trial.job.outputs
            continue
        failures += 1
        assert status == 1 and "No space left on device" in messages, messages
        if "-overwrite" in str(trial.job.arguments):
            assert not new and (trial.folder / trial.job.outputs[-1]).exists()
    assert failures >= 4


def test_a_disk_that_stays_full(trial):
    for most_bytes in 0, 500, 5000:
        trial.reset()
        status, messages = trial.run(most_bytes=most_bytes)
        if most_bytes == 5000 and status == 0:
            continue
        assert status == 1 and "File too large" in messages, messages
        assert "/proc/" not in messages and ".trotter-" not in messages, messages
        assert trial.check() == ((), [])


def test_a_kill(trial):
    for turn, number in enumerate(trial.moments(step=2)):
        assert trial.run(FAULT=int(signal.SIGKILL), FAULT_AT=number)[0] == -signal.SIGKILL
        trial.check()
        if turn % 4 == 0:
            assert trial.run()[0] == 0
            new, left = trial.check()
            assert new == trial.job.outputs
            assert not left or trial.job.arguments[0] == "score", left


def test_ctrl_c(trial):
    outcomes = set()
    for number in trial.moments(step=3):
        assert trial.run(FAULT=int(signal.SIGINT), FAULT_AT=number)[0] == -signal.SIGINT
        new, left = trial.check()
        assert not left or trial.job.arguments[0] == "score", left
        outcomes.add(new)
    assert outcomes != {trial.job.outputs}
    assert trial.job != NIGHTLY or outcomes <= {(), STORED}


def test_output_is_on_the_disk_before_it_has_its_name(trial):
    unforced = set()
    for call, path in trial.calls:
        if call == "write" and not path.startswith(str(trial.spill)):
            unforced.add(path)
        elif call == "fsync":
            unforced.discard(path)
        elif call in ("rename", "link") and path in trial.job.outputs:
            assert not unforced or trial.job == JOBS["anomalies"] and len(unforced) == 1
            unforced.add(str(trial.folder))
    assert not unforced


@pytest.mark.parametrize("nfs", [False, True])
def test_two_runs_aimed_at_the_same_outputs_do_not_mix(trotter, nfs):
    trial = Trial(trotter, Job(script(LOAD + STORES), STORED, nfs=nfs))
    rival = script(LOAD + STORES, "other")
    trial.reset()
    assert trial.run(rival)[0] == 0
    results, winners = [trial.after, content(trial.folder)], set()
    for number in trial.moments(step=13 if nfs else 5):
        first = trial.start(FAULT=int(signal.SIGSTOP), FAULT_AT=number)
        try:
            os.waitid(os.P_PID, first.pid, os.WSTOPPED)
            second = trial.run(rival)
        finally:
            first.send_signal(signal.SIGCONT)
        ends = [finish(first), second]
        winner = [status for status, _ in ends].index(0)
        assert "already exists" in ends[1 - winner][1]
        assert content(trial.folder) == results[winner]
        winners.add(winner)
    assert winners == {0, 1}


def test_a_closed_pipe_keeps_earlier_stores_and_stops_later_ones(trotter):
    trial = Trial(trotter, Job(script(LOAD + STORES), STORED))
    for earlier in 0, 2, 5:
        trial.reset()
        lines = STORES.split(";")
        text = LOAD + ";".join([*lines[:earlier], "b = LIMIT a 1; DUMP b", *lines[earlier:]])
        read_end, write_end = os.pipe()
        os.close(read_end)
        status = subprocess.call([trotter.path, *script(text)], cwd=trial.folder, stdout=write_end)
        os.close(write_end)
        assert status == -signal.SIGPIPE
        assert trial.check() == (STORED[:earlier], [])


def test_a_failed_append_is_taken_back(trotter):
    trial = Trial(trotter, Job(script("fs -appendToFile in log;"), ("log",), ("log",)))
    trial.reset()
    assert trial.run(most_bytes=5000)[0] == 1
    assert trial.check() == ((), [])


def records():
    return [{"n": n, "word": f"word{n % 2}"} for n in range(3000)]


def as_avro():
    fields = [{"name": "n", "type": "int"}, {"name": "word", "type": "string"}]
    schema, file = {"type": "record", "name": "row", "fields": fields}, io.BytesIO()
    fastavro.writer(file, schema, records(), "deflate", sync_interval=4000, sync_marker=b"m" * 16)
    return file.getvalue()


def as_parquet():
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records()), file, row_group_size=1000)
    return file.getvalue()


ARCHIVES = {
    "gz": (lambda: gzip.compress(ROWS.encode()), "PigStorage"),
    "bz2": (lambda: bz2.compress(ROWS.encode()), "PigStorage"),
    "zst": (lambda: bytes(cramjam.zstd.compress(ROWS.encode())), "PigStorage"),
    "avro": (as_avro, "AvroStorage"),
    "parquet": (as_parquet, "ParquetLoader"),
}


def cuts(whole):
    return [whole[:size] for size in (0, 3, 40, len(whole) // 3, len(whole) * 7 // 8, -4, -1)]


@pytest.mark.parametrize("suffix", ARCHIVES)
def test_a_truncated_archive_among_whole_ones(trotter, suffix):
    make, loader = ARCHIVES[suffix]
    whole = make()
    for name in "abc":
        trotter.write(f"in/{name}.{suffix}", whole)
    text = (
        f"SET trotter.split_size 2000; a = LOAD 'in' USING {loader}() AS (n:int, word:chararray);"
    )
    for turn, damaged in enumerate(cuts(whole)):
        name = f"in/{'abc'[turn % 3]}.{suffix}"
        trotter.write(name, damaged)
        message = trotter.error(text + STORES)
        assert name in message and "internal error" not in message, message
        assert sorted(os.listdir(trotter.folder)) == ["in", "script.pig"]
        assert (trotter.folder / name).read_bytes() == damaged
        trotter.write(name, whole)
    trotter.rows(text + STORES)
    assert trotter.stored("text") == ROWS.replace("\t", ",").splitlines() * 3


@pytest.mark.parametrize("command", [SCORE, ANOMALIES], ids=["score", "anomalies"])
@pytest.mark.parametrize("kind", ["gzip", "Parquet"])
def test_a_truncated_table(trotter, command, kind):
    rows, file = timed(wave(60_000, 24), HOUR), io.BytesIO()
    if kind == "gzip":
        file.write(gzip.compress(as_csv(rows, ("time", "x")).encode(), 1))
    else:
        pq.write_table(pa.table(list(zip(*rows, strict=True)), ["time", "x"]), file)
    trotter.write("model.pmml", INPUTS["model.pmml"])
    old = trotter.write("out.csv", "old")
    for damaged in cuts(file.getvalue()):
        trotter.write("in.csv", damaged)
        done = trotter.command(*command, "-o", "out.csv")
        assert done.returncode == 1 and "in.csv" in done.stderr, done.stderr
        assert old.read_text() == "old" and len(os.listdir(trotter.folder)) == 3

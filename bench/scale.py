"""Jobs under a memory limit of 512 MB: ten times the workloads' size, and inputs of awkward shapes.

Parts: outliers, sessions, hot, files, columns, line. At full scale they need about 30 GB of disk.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import harness
import jobs
from harness import TROTTER, Contender, Options

LIMIT = ("--memory-limit", "512MB")
MOST_MEGABYTES = 768
STEPS = {
    "FILTER": "FILTER a BY $0 > 0",
    "ORDER": "ORDER a BY $1",
    "DISTINCT": "DISTINCT a",
    "GROUP": "GROUP a BY $0",
    "JOIN": "JOIN a BY $0, (FOREACH (GROUP a BY $0) GENERATE group, COUNT(a)) BY $0",
}


def tenfold(job: jobs.Job, kind: str, scratch: Path, options: Options) -> None:
    ((name, (_, rows)),) = job.inputs.items()
    command: harness.Command = [TROTTER, *LIMIT, jobs.WORKLOADS / f"{job.path}.pig"]
    large, small = (
        Contender(
            f"{options.scaled(count):,} rows",
            command,
            jobs.lay_out(scratch / str(count), {name: (kind, count)}, options),
            job.stores,
        )
        for count in (10 * rows, rows)
    )
    harness.compare(
        f"{job.path}.pig on {kind}",
        large,
        small,
        options.repeats,
        most_ratio=13,
        most_megabytes=MOST_MEGABYTES,
    )
    if not job.stores:
        unlimited = harness.run([TROTTER, command[-1]], small.folder)
        jobs.expect_same(small.run().output, unlimited.output)


def stored_bytes(folder: Path) -> int:
    return sum(part.stat().st_size for part in (folder / "out").glob("part-*"))


def each_step(title: str, schema: str, scratch: Path, options: Options) -> None:
    """Stores the rows of `scratch/in` after each operator, and checks that none is lost."""
    contenders = []
    for name, step in STEPS.items():
        script = scratch / f"{name}.pig"
        script.write_text(f"a = LOAD 'in' AS ({schema}); b = {step}; STORE b INTO 'out';")
        contenders.append(Contender(name, [TROTTER, *LIMIT, script], scratch, "out"))
        contenders[-1].run()
        limited = stored_bytes(scratch)
        Contender(name, [TROTTER, script], scratch, "out").run()
        if limited != stored_bytes(scratch):
            sys.exit(f"{name} stores other rows under the limit")
    runs = harness.race(contenders, options.repeats)
    harness.print_runs(title, contenders, runs)
    largest = max(runs, key=lambda run: run.megabytes)
    print(f"  {harness.memory_verdict(largest, MOST_MEGABYTES)}\n", flush=True)


def files(scratch: Path, options: Options) -> None:
    (scratch / "in").mkdir()
    count = options.scaled(20_000)
    for file in range(count):
        rows = "".join(f"{1 + (file + row) % 997}\tf{file}r{row}\n" for row in range(100))
        (scratch / "in" / f"part-{file:05}").write_text(rows)
    each_step(f"{count:,} files of 100 rows", "key:int, text:chararray", scratch, options)


def columns(scratch: Path, options: Options) -> None:
    draw, width, rows = random.Random(1), 5000, options.scaled(5000)
    with (scratch / "in").open("w") as out:
        for _ in range(rows):
            print(*draw.choices(range(1, 1000), k=width), sep="\t", file=out)
    schema = ", ".join(f"c{i}:{'chararray' if i % 2 else 'int'}" for i in range(width))
    each_step(f"{rows:,} rows of {width:,} columns", schema, scratch, options)


def line(scratch: Path, options: Options) -> None:
    megabytes = options.scaled(100)
    with (scratch / "in").open("w") as out:
        out.writelines(["1\ta\n2\t", *["x" * 2**20] * megabytes, "\n3\tb\n"])
    each_step(f"a line of {megabytes} MB", "key:int, text:chararray", scratch, options)


PARTS: dict[str, Callable[[Path, Options], None]] = {
    "outliers": partial(tenfold, jobs.JOBS["outliers"], "plays"),
    "sessions": partial(tenfold, jobs.JOBS["sessions"], "clicks"),
    "hot": partial(tenfold, jobs.JOBS["sessions"], "hot-clicks"),
    "files": files,
    "columns": columns,
    "line": line,
}


def main() -> None:
    options = harness.options(__doc__)
    harness.DATA.mkdir(parents=True, exist_ok=True)
    for name in filter(options.wants, PARTS):
        with tempfile.TemporaryDirectory(dir=harness.DATA) as scratch:
            PARTS[name](Path(scratch), options)


if __name__ == "__main__":
    main()

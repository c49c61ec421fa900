"""Whole Pig jobs beside hand-written SQL on the same DuckDB, Polars and dedicated C programs; and
the cost of starting.

Parts: outliers, sessions, scan, join, top, cogroup, untyped, startup, chain.
"""

import math
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import TROTTER, Contender, Options

WORKLOADS = harness.ROOT / "bench" / "workloads"
SESSION_STATISTICS = harness.ROOT.parent / "shared" / "published" / "session-statistics"
SALES = {
    "sales.txt": ("sales", 6_000_000),
    "customers.txt": ("customers", 150_000),
    "products.txt": ("products", 20_000),
}
FIXED_SIZE = {"customers", "products"}  # sales name all of their ids at any scale


@dataclass(frozen=True)
class Job:
    path: str
    inputs: dict[str, tuple[str, int]]
    most_ratio: float
    most_megabytes: float | None = None
    stores: str | None = None
    sketched_fields: int = 0  # the last fields of a row, which are estimates


JOBS = {
    "outliers": Job("outliers", {"plays.txt": ("plays", 24_000_000)}, 0.4, 400, stores="capped"),
    "sessions": Job(
        "sessions", {"clicks.csv": ("clicks", 20_000_000)}, 0.7, 1024, sketched_fields=3
    ),
    **{name: Job(f"sales/{name}", SALES, 1.0) for name in ("scan", "join", "top", "cogroup")},
}


def lay_out(folder: Path, inputs: dict[str, tuple[str, int]], options: Options) -> Path:
    folder.mkdir()
    for name, (kind, rows) in inputs.items():
        count = rows if kind in FIXED_SIZE else options.scaled(rows)
        (folder / name).symlink_to(harness.generated(kind, count))
    return folder


def fields_of(output: str) -> list[list[str]]:
    return sorted(re.findall(r"[^\s(),\[\]]+", line) for line in output.splitlines())


def same_field(ours: str, theirs: str, tolerance: float) -> bool:
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=tolerance)
    except ValueError:
        return ours == theirs


def same_row(ours: list[str], theirs: list[str], sketched_fields: int) -> bool:
    exact = len(ours) - sketched_fields
    return len(ours) == len(theirs) and all(
        same_field(a, b, 1e-9 if i < exact else 0.03)
        for i, (a, b) in enumerate(zip(ours, theirs, strict=True))
    )


def expect_same(ours: str, theirs: str, sketched_fields: int = 0) -> None:
    left, right = fields_of(ours), fields_of(theirs)
    pairs = zip(left, right, strict=False)
    if not left or len(left) != len(right) or not all(same_row(*p, sketched_fields) for p in pairs):
        sys.exit(f"The answers differ:\n{ours}\nagainst\n{theirs}")


def digest(parts: Path) -> str:
    """A summary of stored numbers that depends on every row, but not on their order."""
    query = f"""SELECT count(*), sum(hash(row::DOUBLE[]))::VARCHAR || 'h'
                FROM (SELECT [*COLUMNS(*)] AS row
                      FROM read_csv('{parts.name}/[!_.]*', delim = '\t', header = false,
                                    all_varchar = true))"""
    return harness.run([harness.driver("run_sql"), query], parts.parent).output


def peers_of(job: Job) -> dict[str, tuple[harness.Command, float | None]]:
    """Each peer's command, and the most of its time that Trotter should take."""
    script = WORKLOADS / f"{job.path}.pig"
    sources = [*script.parent.glob("views.sql"), script.with_suffix(".sql")]
    sql: harness.Command = [harness.driver("run_sql"), *(file.read_text() for file in sources)]
    peers: dict[str, tuple[harness.Command, float | None]] = {"DuckDB SQL": (sql, job.most_ratio)}
    if job.inputs is not SALES:
        peers["Polars"] = [sys.executable, WORKLOADS / "polars" / f"{job.path}_job.py"], 1
        peers["dedicated C"] = [harness.driver(f"limit_{job.path}")], None
    return peers


def against_peers(job: Job, scratch: Path, options: Options) -> float:
    """Gives the ratio of Trotter's time to that of the SQL."""
    script, peers = WORKLOADS / f"{job.path}.pig", peers_of(job)
    commands = {"trotter": [TROTTER, script], **{name: peer[0] for name, peer in peers.items()}}
    contenders = [
        Contender(name, command, lay_out(scratch / name, job.inputs, options), job.stores)
        for name, command in commands.items()
    ]
    ours, *others = runs = harness.race(contenders, options.repeats)
    harness.print_runs(script.name, contenders, runs)
    for (name, (_, most)), theirs in zip(peers.items(), others, strict=True):
        ratio = ours.wall / theirs.wall
        print(f"  against {name}: wall {ratio:.2f}x{harness.verdict(ratio, most)}")
        if job.stores:
            expect_same(
                digest(scratch / "trotter" / job.stores), digest(scratch / name / job.stores)
            )
        else:
            expect_same(ours.output, theirs.output, job.sketched_fields)
    print(f"  {harness.memory_verdict(ours, job.most_megabytes)}\n", flush=True)
    return ours.wall / others[0].wall


def untyped(scratch: Path, options: Options) -> None:
    folder = lay_out(scratch / "sales", SALES, options)
    ours, theirs = harness.compare(
        "scan.pig with no schema",
        Contender("no schema", [TROTTER, WORKLOADS / "sales/scan-untyped.pig"], folder),
        Contender("typed", [TROTTER, WORKLOADS / "sales/scan.pig"], folder),
        options.repeats,
        most_ratio=2,
    )
    expect_same(ours.output, theirs.output)


def startup(scratch: Path, options: Options) -> None:
    """Uses the published job if it is beside the repository, or else one like it."""
    folder, script = SESSION_STATISTICS, SESSION_STATISTICS / "script.pig"
    if not folder.exists():
        folder, script = scratch, WORKLOADS / "sessions.pig"
        (folder / "clicks.csv").symlink_to(harness.generated("clicks", 1000))
    harness.compare(
        "start-up",
        Contender("session statistics on a small file", [TROTTER, script], folder),
        Contender("SELECT 1", [harness.driver("run_sql"), "SELECT 1"]),
        7 * options.repeats,
        most_ratio=2,
    )


def chained(scratch: Path, statements: int) -> Contender:
    """Alternates FOREACH and FILTER; each FOREACH adds one to n."""
    lines = ["r0 = LOAD 'one.txt' AS (n:long, label:chararray);"]
    for i in range(1, statements + 1):
        step = "FOREACH {} GENERATE n + 1 AS n, label" if i % 2 else "FILTER {} BY n > 0"
        lines.append(f"r{i} = {step.format(f'r{i - 1}')};")
    script = scratch / f"chain-{statements}.pig"
    script.write_text("\n".join([*lines, f"DUMP r{statements};"]))
    return Contender(f"{statements:,} statements", [TROTTER, script], scratch)


def chain(scratch: Path, options: Options) -> None:
    (scratch / "one.txt").write_text("0\tx\n")
    long, short = harness.compare(
        "a chain of statements",
        chained(scratch, 2000),
        chained(scratch, 200),
        options.repeats,
        most_ratio=10,
    )
    expect_same(long.output + short.output, "1000 x\n100 x")


OTHERS: dict[str, Callable[[Path, Options], None]] = {
    "untyped": untyped,
    "startup": startup,
    "chain": chain,
}


def main() -> None:
    options = harness.options(__doc__)
    harness.DATA.mkdir(parents=True, exist_ok=True)
    ratios = {}
    for name in filter(options.wants, [*JOBS, *OTHERS]):
        with tempfile.TemporaryDirectory(dir=harness.DATA) as scratch:
            if name in JOBS:
                ratios[name] = against_peers(JOBS[name], Path(scratch), options)
            else:
                OTHERS[name](Path(scratch), options)
    sales = [name for name, job in JOBS.items() if job.inputs is SALES]
    if all(name in ratios for name in sales):
        mean = statistics.geometric_mean(ratios[name] for name in sales)
        print(
            f"The sales jobs against SQL, geometric mean: {mean:.2f}x{harness.verdict(mean, 0.8)}"
        )


if __name__ == "__main__":
    main()

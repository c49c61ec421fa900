"""What the benchmarks share: options, generated inputs, alternating runs and their report."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TROTTER = Path(os.environ.get("TROTTER", BUILD / "trotter")).resolve()
DATA = Path(os.environ.get("TROTTER_BENCH_DATA", BUILD / "bench" / "data")).resolve()

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Options:
    scale: float
    repeats: int
    only: list[str]

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def wants(self, name: str) -> bool:
        return not self.only or name in self.only


def options(description: str | None) -> Options:
    """The flags that every benchmark takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--scale", type=float, default=1, help="of the inputs' full size")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each contender")
    parser.add_argument("only", nargs="*", help="the parts to run; all by default")
    return Options(**vars(parser.parse_args()))


def driver(name: str) -> Path:
    """Builds bench/NAME.c, and returns the program."""
    run(["cmake", "--build", BUILD, "--target", f"bench_{name}"])
    return BUILD / "bench" / name


def generated(kind: str, rows: int) -> Path:
    """A file from make_data, kept for later runs."""
    file = DATA / f"{kind}-{rows}.txt"
    if not file.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}")
        with partial.open("wb") as out:
            subprocess.run([driver("make_data"), kind, str(rows)], stdout=out, check=True)
        partial.rename(file)
    return file


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    megabytes: float
    output: str


def run(command: Command, folder: Path = ROOT) -> Run:
    """Measures one process, and ends the benchmark if it fails."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} exited with {process.returncode}:\n{out.read()}{errors.read()}")
        return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())


def warm(folder: Path) -> None:
    """Brings the linked inputs into the page cache, which another contender may have emptied."""
    for link in filter(Path.is_symlink, folder.iterdir()):
        if link.is_file():
            subprocess.run(["cat", link], stdout=subprocess.DEVNULL, check=True)


@dataclass(frozen=True)
class Contender:
    name: str
    command: Command
    folder: Path = ROOT
    writes: str | None = None  # a folder to remove before each run

    def run(self) -> Run:
        if self.writes:
            shutil.rmtree(self.folder / self.writes, ignore_errors=True)
        warm(self.folder)
        return run(self.command, self.folder)


def race(contenders: Sequence[Contender], repeats: int) -> list[Run]:
    """Runs the contenders in turn; gives each one's median times and greatest peak memory."""
    rounds = [[contender.run() for contender in contenders] for _ in range(repeats)]
    return [
        Run(
            statistics.median(each.wall for each in runs),
            statistics.median(each.cpu for each in runs),
            max(each.megabytes for each in runs),
            runs[-1].output,
        )
        for runs in zip(*rounds, strict=True)
    ]


def verdict(figure: float, most: float | None, unit: str = "x") -> str:
    if most is None:
        return ""
    return f" (target {most:g}{unit}: {'met' if figure <= most else 'MISSED'})"


def memory_verdict(result: Run, most_megabytes: float | None) -> str:
    return f"memory {result.megabytes:.0f} MB{verdict(result.megabytes, most_megabytes, ' MB')}"


def print_runs(title: str, contenders: Sequence[Contender], runs: Sequence[Run]) -> None:
    print(f"{title:<38}{'wall s':>9}{'CPU s':>9}{'peak MB':>9}")
    for contender, result in zip(contenders, runs, strict=True):
        print(f"  {contender.name:<36}{result.wall:9.3f}{result.cpu:9.3f}{result.megabytes:9.0f}")


def compare(
    title: str,
    ours: Contender,
    peer: Contender,
    repeats: int,
    *,
    most_ratio: float | None = None,
    most_megabytes: float | None = None,
) -> tuple[Run, Run]:
    """Races two contenders, and prints their figures and how the ratios stand to the targets."""
    first, second = race([ours, peer], repeats)
    print_runs(title, [ours, peer], [first, second])
    ratio = first.wall / second.wall
    print(
        f"  wall {ratio:.2f}x{verdict(ratio, most_ratio)}, CPU {first.cpu / second.cpu:.2f}x,",
        f"{memory_verdict(first, most_megabytes)}\n",
        flush=True,
    )
    return first, second

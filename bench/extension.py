"""The share of each kernel's throughput that remains through the DuckDB extension, on one thread:
scoring (pmml), the detector (anomalies) and RAD (rad); aggregates beside DuckDB's (sketches).

A kernel is handed its arrays, while a query must first scan a table. So each share is given for the
whole query, and without the time of a bare scan of the same table."""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import anomaly
import duckdb
import harness
import numpy as np
import pandas as pd
import scoring

LEAST_SHARE = 0.8
# DuckDB hands every column of every row to a function that does nothing with them.
BARE_SCAN = "SELECT first(t) FROM t"


class Bench:
    def __init__(self, options: harness.Options, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.connection = duckdb.connect(config={"allow_unsigned_extensions": True, "threads": 1})
        self.connection.load_extension(str(harness.TROTTER.with_name("trotter.duckdb_extension")))

    def load(self, frame: pd.DataFrame, query: str = "FROM frame") -> None:
        """Makes the table t."""
        self.connection.register("frame", frame)
        self.connection.execute(f"CREATE OR REPLACE TABLE t AS {query}")

    def query(self, query: str) -> tuple[float, Any]:
        start = time.process_time()
        ((answer,),) = self.connection.execute(query).fetchall()
        return time.process_time() - start, answer

    def race(
        self,
        title: str,
        rows: int,
        kernel: list[object],
        query: str,
        *,
        place: int = 0,
        judged: bool = True,
    ) -> Any:
        """The kernel's driver prints its CPU seconds at `place`. Gives the query's answer."""
        command = [str(word) for word in kernel]
        answer = self.query(query)[1]
        rounds = [
            (
                float(harness.run(command, self.folder).output.split()[place]),
                self.query(query)[0],
                self.query(BARE_SCAN)[0],
            )
            for _ in range(self.options.repeats)
        ]
        # The least, since a quick kernel takes 20 ms, which other work on the host can double.
        alone, in_sql, scan = (min(times) for times in zip(*rounds, strict=True))
        share = alone / (in_sql - scan)
        verdict = f" (target {LEAST_SHARE:.0%}: {'met' if share >= LEAST_SHARE else 'MISSED'})"
        print(
            f"  {title:<44}{rows / alone / 1000:9.0f}{rows / in_sql / 1000:9.0f}",
            f"{alone / in_sql:8.0%}{share:11.0%}{verdict if judged else ''}",
            flush=True,
        )
        return answer


def race_scoring(bench: Bench) -> None:
    rows = bench.options.scaled(400_000)
    frame = scoring.features(rows, seed=3)
    frame.to_numpy().T.tofile(bench.folder / "in")
    bench.load(frame)
    for name in "boosted", "forest", "network", "logistic":
        model = scoring.model_file(name)
        kernel: list[object] = [harness.driver("pmml"), "score", model, rows, "in", "out"]
        query = f"SELECT sum(pmml_probability('{model}', t, '1')) FROM t"
        totals = [bench.race(f"pmml_probability, {name}", rows, kernel, query)]
        # pmml_score fills all of its fields, whichever is read. Taking one costs DuckDB nothing,
        # but searching a map costs it half as much as the quickest kernel takes.
        query = f"SELECT sum(pmml_score('{model}', t).value) FROM t"
        bench.race(f"pmml_score, {name}", rows, kernel, query)
        query = f"SELECT sum(pmml_score('{model}', t).probabilities['1']) FROM t"
        totals.append(bench.race("  with DuckDB's map lookup", rows, kernel, query, judged=False))
        if not np.allclose(totals, np.fromfile(bench.folder / "out").sum()):
            sys.exit("the probabilities differ from the kernel's")


def load_series(bench: Bench, length: int, periods: int, count: int, query: str) -> int:
    series = anomaly.seasonal_series(length, periods, count)
    series.tofile(bench.folder / "in")
    number, step = np.indices(series.shape).reshape(2, -1)
    bench.load(pd.DataFrame({"series": number, "step": step, "value": series.ravel()}), query)
    return series.size


def race_detector(bench: Bench) -> None:
    count = bench.options.scaled(1000)
    rows = load_series(
        bench, 24, 56, count, "SELECT series, epoch_ms(step * 3600000) AS time, value FROM frame"
    )
    kernel: list[object] = [harness.driver("extension"), 24 * 56, count, "in"]
    query = """SELECT count(*) FILTER (point.is_anomaly)
        FROM (SELECT unnest(detect_anomalies(time, value)) AS point FROM t GROUP BY series)"""
    found = bench.race("detect_anomalies, 8 weeks of hours", rows, kernel, query)
    if found != int(harness.run([str(word) for word in kernel], bench.folder).output.split()[1]):
        sys.exit("the anomalies differ from the kernel's")


def race_rad(bench: Bench) -> None:
    for length, periods, full_count in (7, 9, 20_000), (24, 28, 800):
        count = bench.options.scaled(full_count)
        lists = "SELECT list(value ORDER BY step) AS points FROM frame GROUP BY series"
        bench.race(
            f"rad, {periods} periods of {length}",
            load_series(bench, length, periods, count, lists),
            [harness.driver("anomaly"), length, periods, count, "in", "out"],
            f"SELECT sum(part.rsvd_s) FROM (SELECT unnest(rad(points, {periods}, {length})) part "
            "FROM t)",
            place=1,
        )


def race_aggregates(bench: Bench) -> None:
    rows = bench.options.scaled(10_000_000)
    bench.load(pd.DataFrame({"x": np.random.default_rng(1).lognormal(size=rows)}))
    print(f"{'Thousands of rows per CPU second':<46}{'DuckDB':>9}{'Trotter':>9}")
    for ours, theirs in [
        ("exact_quantile(x, 0.9)", "quantile_cont(x, 0.9)"),
        ("streaming_quantile(x, 0.9)", "approx_quantile(x, 0.9)"),
        ("distinct_count(x)", "count(DISTINCT x)"),
    ]:
        peer, own = (
            statistics.median(
                bench.query(f"SELECT {call} FROM t")[0] for _ in range(bench.options.repeats)
            )
            for call in (theirs, ours)
        )
        title = f"{ours.partition('(')[0]} beside {theirs.replace(', 0.9', '')}"
        print(f"  {title:<44}{rows / peer / 1000:9.0f}{rows / own / 1000:9.0f} {peer / own:5.1f}x")


def main() -> None:
    options = harness.options(__doc__)
    parts = {"pmml": race_scoring, "anomalies": race_detector, "rad": race_rad}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        print(
            f"{'Thousands of rows per CPU second':<46}{'kernel':>9}{'SQL':>9}    query  less scan"
        )
        for name in filter(options.wants, parts):
            parts[name](bench)
        if options.wants("sketches"):
            race_aggregates(bench)


if __name__ == "__main__":
    main()

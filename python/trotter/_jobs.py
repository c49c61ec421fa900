"""The command's jobs on tables, which reach it and return from it as Parquet."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from trotter import _command, _tables

Table = TypeVar("Table")
PathLike = str | os.PathLike[str]
Names = str | Sequence[str]
Span = str | int | timedelta


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="trotter-") as folder:
        yield Path(folder).resolve()


def _listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _flags(**values: object) -> list[str]:
    """A list repeats its flag, and None leaves it out."""
    return [
        f"--{name.replace('_', '-')}={each}"
        for name, value in values.items()
        for each in (value if isinstance(value, list) else [value])
        if each is not None
    ]


def score(
    model: PathLike | bytes, table: Table, *, keep: Names = (), probabilities: bool = False
) -> Table:
    """Scores each row with a PMML model, as `trotter score` does.

    `model` is a file's path or its contents. `keep` names the columns to carry along, or is "*".
    `probabilities` adds a column for each class, even if the model declares none.
    """
    given = _tables.source_of(table)
    if isinstance(model, str) and "<" in model:
        model = model.encode()
    with _scratch() as folder:
        source, target, copy = folder / "in.parquet", folder / "out.parquet", folder / "model"
        if isinstance(model, bytes):
            copy.write_bytes(model)
            model = copy
        given.write(source)
        flags = _flags(output=target, keep=_listed(keep)) + ["--probabilities"] * probabilities
        _command.call(
            ["score", *flags, "--", os.fspath(model), str(source)],
            {source: "the table", copy: "the model"},
        )
        scores: Table = given.read_answer(target, has_own_columns="*" in _listed(keep))
    return scores


def _span(span: Span | None) -> str | int | None:
    return f"{span.total_seconds():.15g}s" if isinstance(span, timedelta) else span


def _zone_of(table: _tables.Source, time: str | None) -> str | None:
    """The time column's zone, if it is one such as Europe/Paris and not a fixed offset."""
    zones = {str(zone) for name, zone in table.zones.items() if time in (None, name)}
    zone = zones.pop() if len(zones) == 1 else ""
    return zone if re.fullmatch(r"\w+(/[\w+-]+)+", zone) else None


def anomalies(
    table: Table,
    *,
    time: str | None = None,
    value: Names | None = None,
    by: Names | None = None,
    period: Span | None = None,
    sensitivity: float | None = None,
    last: Span | None = None,
    zone: str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    report: PathLike | None = None,
) -> Table:
    """Gives each row its expected value, a score and whether it is an anomaly.

    The arguments are the flags of `trotter anomalies`, and what is left out is worked out.
    """
    given = _tables.source_of(table)
    flags = _flags(
        time=time,
        value=_listed(value),
        by=_listed(by),
        period=_span(period),
        sensitivity=sensitivity,
        last=_span(last),
        zone=zone or _zone_of(given, time),
        dates=dates,
        decimal=decimal,
        report=report and os.fspath(report),
    )
    with _scratch() as folder:
        source, target = folder / "table.parquet", folder / "out.parquet"
        given.write(source)
        _command.call(["anomalies", *flags, "-o", str(target), str(source)], {source: "the table"})
        judged: Table = given.read_answer(target, has_own_columns=True)
    return judged


def _dumped(folder: Path, library: _tables.Library | None) -> dict[str, Any]:
    """The folder has one named N-ALIAS for each DUMP."""
    dumps = sorted((int(each.name.partition("-")[0]), each) for each in folder.glob("[0-9]*-*"))
    return {
        dump.name.partition("-")[2]: _tables.read(
            sorted(dump.glob("part-*")), library or _tables.installed_library()
        )
        for _, dump in dumps
    }


def run(
    script: PathLike,
    params: Mapping[str, object] | None = None,
    inputs: Mapping[str, object] | None = None,
    outputs: Names = (),
    *,
    root: PathLike | None = None,
    library: _tables.Library | None = None,
) -> dict[str, Any]:
    """Runs Pig Latin, and returns tables by alias.

    `script` is the text, or a file: a Path, or a name that ends in ".pig". Each table of `inputs`
    takes the place of its alias's definition, if the script has one. The result holds the aliases
    in `outputs` and those that the script DUMPs; with neither and no STORE, its last alias. The
    tables are those of `library`, or else like the first input.
    """
    if library not in (None, *_tables.LIBRARIES):
        raise ValueError(f"library must be one of {', '.join(_tables.LIBRARIES)}, not {library!r}")
    is_file = not isinstance(script, str) or (script.endswith(".pig") and "\n" not in script)
    with _scratch() as folder:
        files = {alias: folder / f"in-{i}.parquet" for i, alias in enumerate(inputs or {})}
        for alias, table in (inputs or {}).items():
            given = _tables.source_of(table)
            library = library or given.library
            given.write(files[alias])
        flags = _flags(
            literal_param=[f"{name}={value}" for name, value in (params or {}).items()],
            given=[f"{alias}={file}" for alias, file in files.items()],
            dump=_listed(outputs),
            dump_to=folder,
            root=root and os.fspath(root),
        )
        _command.call(
            [*flags, "--", os.fspath(script) if is_file else "-"],
            {file: f"inputs[{alias}]" for alias, file in files.items()},
            stdin="" if is_file else os.fspath(script),
        )
        return _dumped(folder, library)

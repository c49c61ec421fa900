"""pandas, Polars and Arrow tables to and from Parquet. No library is imported before its use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

Library = Literal["pandas", "polars", "pyarrow"]
LIBRARIES: tuple[Library, ...] = ("pandas", "polars", "pyarrow")


def installed_library() -> Library:
    for library in LIBRARIES:
        if find_spec(library):
            return library
    raise ImportError("tables need one of pandas, polars and pyarrow: pip install pandas")


def _quiet_duckdb() -> Any:
    """It converts pandas' frames, for which pandas itself would need pyarrow."""
    import duckdb

    return duckdb.connect().execute("SET enable_progress_bar = false")


def read(paths: Sequence[Path], library: Library) -> Any:
    files = [str(path) for path in paths]
    if library == "pandas":
        with _quiet_duckdb() as connection:
            return connection.read_parquet(files, hive_partitioning=False).df()
    if library == "polars":
        import polars

        return polars.read_parquet(files, glob=False)
    import pyarrow.parquet

    return pyarrow.parquet.read_table(files, partitioning=None)


class Source(ABC):
    """A caller's table, and what Parquet forgets of it."""

    library: Library
    zones: dict[str, Any]  # of the columns that have one

    @abstractmethod
    def write(self, path: Path) -> None: ...

    @abstractmethod
    def read_answer(self, path: Path, *, has_own_columns: bool) -> Any:
        """Reads rows that answer this table's, and gives them its time zones and index.

        `has_own_columns` says that they repeat all of the table's columns."""


class _Pandas(Source):
    library = "pandas"

    def __init__(self, table: Any) -> None:
        frame = table.to_frame() if table.ndim == 1 else table
        self.index = frame.index
        # An index that has names or holds times is data; any other only numbers the rows.
        names = {name for name in self.index.names if name is not None}
        is_data = not names & set(frame.columns) and (names or self.index.dtype.kind == "M")
        self.frame = frame.reset_index() if is_data else frame
        leading = self.frame.columns[: self.index.nlevels if is_data else 0]
        self.index_columns = [str(name) for name in leading]
        kinds = self.frame.dtypes.items()
        self.zones = {name: kind.tz for name, kind in kinds if getattr(kind, "tz", None)}

    def write(self, path: Path) -> None:
        with _quiet_duckdb() as connection:
            connection.from_df(self.frame).write_parquet(str(path), compression="uncompressed")

    def read_answer(self, path: Path, *, has_own_columns: bool) -> Any:
        answer = read([path], self.library)
        for name, kind in answer.dtypes.items():
            if name in self.zones and getattr(kind, "tz", None):
                answer[name] = answer[name].dt.tz_convert(self.zones[name])
        if has_own_columns and self.index_columns:
            answer = answer.set_index(self.index_columns).rename_axis(self.index.names)
        return answer.set_axis(self.index) if len(answer) == len(self.index) else answer


class _Polars(Source):
    library = "polars"

    def __init__(self, table: Any) -> None:
        self.frame = (table.to_frame() if hasattr(table, "to_frame") else table).lazy().collect()
        self.zones = self._zones_of(self.frame)

    @staticmethod
    def _zones_of(frame: Any) -> dict[str, Any]:
        kinds = frame.schema.items()
        return {name: kind.time_zone for name, kind in kinds if getattr(kind, "time_zone", None)}

    def write(self, path: Path) -> None:
        self.frame.write_parquet(path, compression="uncompressed")

    def read_answer(self, path: Path, *, has_own_columns: bool) -> Any:
        answer = read([path], self.library)
        zoned = self.zones.keys() & self._zones_of(answer)
        return answer.with_columns(
            answer[name].dt.convert_time_zone(self.zones[name]) for name in zoned
        )


class _Arrow(Source):
    library = "pyarrow"

    def __init__(self, table: Any) -> None:
        import pyarrow

        self.table = pyarrow.table(table)
        fields = self.table.schema
        self.zones = {each.name: each.type.tz for each in fields if getattr(each.type, "tz", None)}

    def write(self, path: Path) -> None:
        import pyarrow.parquet

        pyarrow.parquet.write_table(self.table, path, compression="none")

    def read_answer(self, path: Path, *, has_own_columns: bool) -> Any:
        import pyarrow

        answer = read([path], self.library)
        for i, field in enumerate(answer.schema):
            if field.name in self.zones and getattr(field.type, "tz", None):
                kind = pyarrow.timestamp(field.type.unit, self.zones[field.name])
                answer = answer.set_column(i, field.name, answer[i].cast(kind))
        return answer


def source_of(table: object) -> Source:
    """A Series counts as a table of one column."""
    classes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(table).__mro__}
    if classes & {("pandas", "DataFrame"), ("pandas", "Series")}:
        return _Pandas(table)
    if classes & {("polars", "DataFrame"), ("polars", "LazyFrame"), ("polars", "Series")}:
        return _Polars(table)
    if hasattr(table, "__arrow_c_stream__"):
        return _Arrow(table)
    raise TypeError(f"expected a pandas, Polars or Arrow table, not {type(table).__name__}")

"""DuckDB with Trotter's extension."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trotter._command import NATIVE

if TYPE_CHECKING:
    import duckdb

# Restrictions would stop the extension from loading, so they are set afterwards, in this order.
_RESTRICTIONS = (
    "allowed_directories",
    "allowed_paths",
    "enable_external_access",
    "lock_configuration",
)


def extension_path() -> Path:
    """The file to LOAD into a connection that has allow_unsigned_extensions."""
    return NATIVE / "lib" / "trotter" / "trotter.duckdb_extension"


def connect(
    database: str | os.PathLike[str] = ":memory:",
    read_only: bool = False,
    config: Mapping[str, Any] | None = None,
) -> "duckdb.DuckDBPyConnection":
    """duckdb.connect(), with Trotter's functions loaded."""
    import duckdb

    settings = {name.lower(): value for name, value in (config or {}).items()}
    settings["allow_unsigned_extensions"] = True
    restrictions = {name: settings.pop(name) for name in _RESTRICTIONS if name in settings}
    connection = duckdb.connect(os.fspath(database), read_only, settings)
    try:
        connection.load_extension(str(extension_path()))
        for name, value in restrictions.items():
            connection.execute(f"SET {name} = ?", [value])
    except BaseException:
        connection.close()
        raise
    return connection

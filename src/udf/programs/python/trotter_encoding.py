"""Python's objects to and from the tagged encoding of docs/encoding.md."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

NULL, BOOLEAN, INT, LONG, FLOAT, DOUBLE, BIGINTEGER, BIGDECIMAL = range(8)
DATETIME, CHARARRAY, BYTEARRAY, TUPLE, BAG, MAP = range(8, 14)

SIZE_FOLLOWS = 15
ZONE_BITS = 12
DAY_MINUTES = 24 * 60
MOST_NESTING = 100
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND, MINUTE = timedelta(milliseconds=1), timedelta(minutes=1)

SIZE = struct.Struct("=I")
_HALF, _WORD, _REAL = struct.Struct("=i"), struct.Struct("=q"), struct.Struct("=d")
_HEAD_AND_WORD, _HEAD_AND_SIZE = struct.Struct("=Bq"), struct.Struct("=BI")
WHOLE_WORD = 8 << 4  # as the size in a value's first byte


class Bytes(bytes):
    """A bytearray. Scripts written for Jython get its text with tostring()."""

    def tostring(self) -> str:
        return self.decode(errors="replace")


class Column:
    """A result for each row: they are written packed if they can be, and otherwise as a bag."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values


class UnfitValue(Exception):
    """Pig has no type for it."""


def _swap_halves(word: bytes) -> bytes:
    return word[4:] + word[:4]


def _datetime_of(word: int) -> datetime:
    minutes = (word % (1 << ZONE_BITS) + DAY_MINUTES) % (2 * DAY_MINUTES) - DAY_MINUTES
    return (EPOCH + (word >> ZONE_BITS) * MILLISECOND).astimezone(timezone(minutes * MINUTE))


def _read_rare(kind: int, size: int, data: bytes, at: int) -> tuple[Any, int]:
    if kind in (NULL, BOOLEAN):
        return (bool(size) if kind else None), at
    if kind == DATETIME:
        return _datetime_of((_WORD if size == 8 else _HALF).unpack_from(data, at)[0]), at + size
    if kind == MAP:
        items, at = read(data, at, 2 * size)
        return {items[i]: items[i + 1] for i in range(0, len(items), 2)}, at
    text = data[at : at + size]
    if kind == BYTEARRAY:
        return Bytes(text), at + size
    return (int(text) if kind == BIGINTEGER else Decimal(text.decode())), at + size


def read(data: bytes, at: int, count: int) -> tuple[list[Any], int]:
    """That many values, and where they end."""
    values: list[Any] = []
    for _ in range(count):
        head = data[at]
        kind, size = head & 15, head >> 4
        at += 1
        if size == SIZE_FOLLOWS:
            size = SIZE.unpack_from(data, at)[0]
            at += SIZE.size
        if kind == CHARARRAY:
            values.append(data[at : at + size].decode())
            at += size
        elif kind in (INT, LONG):
            values.append((_WORD if size == 8 else _HALF).unpack_from(data, at)[0])
            at += size
        elif kind in (FLOAT, DOUBLE):
            word = data[at : at + 8] if size == 8 else _WORD.pack(*_HALF.unpack_from(data, at))
            values.append(_REAL.unpack(_swap_halves(word))[0])
            at += size
        elif TUPLE <= kind <= BAG:
            items, at = read(data, at, size)
            values.append(tuple(items) if kind == TUPLE else items)
        else:
            value, at = _read_rare(kind, size, data, at)
            values.append(value)
    return values, at


def _begin(out: bytearray, kind: int, size: int) -> None:
    if size < SIZE_FOLLOWS:
        out.append(kind | size << 4)
    else:
        out += _HEAD_AND_SIZE.pack(kind | SIZE_FOLLOWS << 4, size)


def _write_bytes(out: bytearray, kind: int, data: bytes) -> None:
    _begin(out, kind, len(data))
    out += data


def _word_of(time: datetime) -> int:
    """A time with no zone is on the machine's clock, as elsewhere in Python."""
    zoned = time if time.utcoffset() is not None else time.astimezone()
    minutes = (zoned.utcoffset() or timedelta()) // MINUTE
    return (zoned - EPOCH) // MILLISECOND << ZONE_BITS | minutes % (2 * DAY_MINUTES)


def _plain(value: Any) -> Any:
    """The built-in object that stands for one of another class, such as numpy's."""
    if isinstance(value, str):
        return str.__str__(value)
    for base in int, float, tuple:
        if issubclass(type(value), base):
            return base(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, (Sequence, Set, Iterator)) or type(value) is type({}.values()):
        return list(value)
    raise UnfitValue(f"it returned an object of class {type(value).__name__}, which is no Pig type")


def _key_text(key: Any) -> str:
    return key.decode(errors="replace") if isinstance(key, bytes) else str(key)


def _write_rare(out: bytearray, value: Any, depth: int) -> None:
    if value is None or isinstance(value, bool):
        _begin(out, NULL if value is None else BOOLEAN, int(bool(value)))
    elif isinstance(value, Column):
        _write_column(out, value.values)
    elif isinstance(value, list):
        _begin(out, BAG, len(value))
        write(out, [item if isinstance(item, tuple) else (item,) for item in value], depth)
    elif isinstance(value, Mapping):
        entries = {_key_text(key): item for key, item in value.items()}
        _begin(out, MAP, len(entries))
        write(out, [part for entry in entries.items() for part in entry], depth + 1)
    elif isinstance(value, (bytes, bytearray)):
        _write_bytes(out, BYTEARRAY, bytes(value))
    elif isinstance(value, datetime):
        out += _HEAD_AND_WORD.pack(DATETIME | WHOLE_WORD, _word_of(value))
    elif isinstance(value, Decimal) and value.is_finite():
        _write_bytes(out, BIGDECIMAL, str(value).encode())
    else:
        write(out, [_plain(value)], depth + 1)


def write(out: bytearray, values: Iterable[Any], depth: int = 0) -> None:
    if depth > MOST_NESTING:
        raise UnfitValue(f"it returned a value that nests more than {MOST_NESTING} deep")
    for value in values:
        kind = type(value)
        if kind is str:
            _write_bytes(out, CHARARRAY, value.encode(errors="replace"))
        elif kind is float:
            out.append(DOUBLE | WHOLE_WORD)
            out += _swap_halves(_REAL.pack(value))
        elif kind is int and -(2**63) <= value < 2**63:
            out += _HEAD_AND_WORD.pack(
                WHOLE_WORD | (INT if -(2**31) <= value < 2**31 else LONG), value
            )
        elif kind is int:
            _write_bytes(out, BIGINTEGER, b"%d" % value)
        elif kind is tuple:
            _begin(out, TUPLE, len(value))
            write(out, value, depth + 1)
        else:
            _write_rare(out, value, depth)


def unpack_column(column: Any) -> list[Any]:
    """Takes a bag of values, or the packed form that src/udf/packed.h describes."""
    if isinstance(column, list):
        return column
    kind, block, nulls = column
    values: list[Any]
    if kind == CHARARRAY:
        values = block.decode().split("\0")
    elif kind == BYTEARRAY:
        values = list(map(Bytes, block.split(b"\0")))
    else:
        values = array("q" if kind <= LONG else "d", block).tolist()
    for row in nulls:
        values[row] = None
    return values


def _pack_column(values: list[Any]) -> tuple[int, bytes, tuple[int, ...]] | None:
    kinds = set(map(type, values))
    nulls: tuple[int, ...] = ()
    has_nulls = type(None) in kinds
    kinds.discard(type(None))
    if len(kinds) != 1 or not kinds <= {int, float, str}:
        return None
    (kind,) = kinds
    if has_nulls:
        nulls = tuple(row for row, value in enumerate(values) if value is None)
        values = [kind() if value is None else value for value in values]
    if kind is str:
        block = "\0".join(values).encode(errors="replace")
        return (CHARARRAY, block, nulls) if block.count(0) == len(values) - 1 else None
    if kind is float:
        return DOUBLE, array("d", values).tobytes(), nulls
    try:
        return LONG, array("q", values).tobytes(), nulls
    except OverflowError:
        return None


def _write_column(out: bytearray, values: list[Any]) -> None:
    packed = _pack_column(values)
    if packed:
        write(out, [packed])
    else:
        _begin(out, BAG, len(values))
        write(out, values)

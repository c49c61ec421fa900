"""The built-in functions and operators of Jython 2.7, where Python 3's give other results."""

from __future__ import annotations

import builtins
import functools
import itertools
import math
import re
import struct
import types
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

MOST_PLACES = 330  # no double has a digit that counts beyond this, on either side of the point
EXACT = Context(prec=2 * MOST_PLACES, rounding=ROUND_HALF_UP)


def divide(left: Any, right: Any) -> Any:
    return left // right if isinstance(left, int) and isinstance(right, int) else left / right


class Divisor:
    """For `x /= y`, whose target must be evaluated only once."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __rtruediv__(self, left: Any) -> Any:
        return divide(left, self.value)


class _ShortFloat(float):
    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        is_precise = re.search(r"(\.\d+|[eEfFgGn%])$", spec)
        return format(float(self), spec if is_precise else spec + ".12")


def shown(value: Any) -> Any:
    """What is about to become text, with floats that show 12 digits."""
    kind = type(value)
    if kind is tuple:
        return tuple(map(shown, value))
    if kind is dict:
        return {key: shown(item) for key, item in value.items()}
    return _ShortFloat(value) if kind is float else value


def _str(value: Any) -> str:
    return str(shown(value))


def _listed(function: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(function(*arguments))


def _map(function: Any, *sources: Iterable[Any]) -> list[Any]:
    rows = itertools.zip_longest(*sources)
    if function is None:
        return list(rows if len(sources) > 1 else sources[0])
    return list(itertools.starmap(_str if function is str else function, rows))


def _filter(function: Any, source: Iterable[Any]) -> Any:
    kept = list(filter(function, source))
    if isinstance(source, str):
        return "".join(map(str, kept))
    return tuple(kept) if isinstance(source, tuple) else kept


def _round(number: Any, ndigits: int = 0) -> float:
    if not math.isfinite(number):
        return float(number)
    unit = Decimal(1).scaleb(-max(-MOST_PLACES, min(ndigits, MOST_PLACES)))
    return float(EXACT.quantize(Decimal(float(number)), unit))


def _int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def _java_hash(words: Iterable[int]) -> int:
    return functools.reduce(lambda code, word: _int32(31 * code + word), words, 0)


def _hash(value: Any) -> int:
    if isinstance(value, str):
        units = value.encode("utf-16-be", "surrogatepass")
        return _java_hash(struct.unpack(f">{len(units) // 2}H", units))
    if isinstance(value, float) and not value.is_integer():
        high, low = struct.unpack(">ii", struct.pack(">d", value))
        return int(high ^ low)
    if isinstance(value, (int, float)):
        size = abs(int(value))
        code = _java_hash(size >> at & 0xFFFFFFFF for at in range(0, size.bit_length(), 32)[::-1])
        return _int32(-code if value < 0 else code)
    if type(value) is not tuple:
        return hash(value)
    code, factor = 0x345678, 1000003
    for left in reversed(range(len(value))):
        code = _int32((code ^ _hash(value[left])) * factor)
        factor += 82520 + 2 * left
    return _int32(code + 97531)


class _EmptyMatcher:
    """A pattern that matches nothing too. Such a match splits no text, and is not replaced where
    it touches the one before."""

    def __init__(self, pattern: re.Pattern[Any]) -> None:
        self._pattern = pattern

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pattern, name)

    def split(self, string: Any, maxsplit: int = 0) -> list[Any]:
        parts, end = [], 0
        matches = (match for match in self._pattern.finditer(string) if match[0])
        for match in itertools.islice(matches, maxsplit or None):
            parts += [string[end : match.start()], *match.groups()]
            end = match.end()
        return [*parts, string[end:]]

    def subn(self, repl: Any, string: Any, count: int = 0) -> tuple[Any, int]:
        parts: list[Any] = []
        end = done = 0
        for match in self._pattern.finditer(string):
            if done and (match.end() == end or done == count):
                continue
            new = repl(match) if callable(repl) else match.expand(repl)
            parts += [string[end : match.start()], new]
            end, done = match.end(), done + 1
        return string[:0].join([*parts, string[end:]]), done

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        return self.subn(repl, string, count)[0]


@functools.lru_cache(maxsize=512, typed=True)
def _compile(pattern: Any, flags: int = 0) -> Any:
    """Classes such as \\w are ASCII unless the pattern asks for Unicode."""
    if not isinstance(pattern, (str, bytes)):
        return pattern
    if isinstance(pattern, str) and not (flags & re.UNICODE or re.search(r"\(\?[a-z]*u", pattern)):
        flags |= re.ASCII
    compiled = re.compile(pattern, flags)
    return _EmptyMatcher(compiled) if compiled.match(pattern[:0]) else compiled


def _through_pattern(name: str, before_flags: int) -> Callable[..., Any]:
    def call(pattern: Any, *arguments: Any, flags: int = 0, **named: Any) -> Any:
        if len(arguments) > before_flags:
            arguments, flags = arguments[:-1], arguments[-1]
        return getattr(_compile(pattern, flags), name)(*arguments, **named)

    return call


def _module_like(model: types.ModuleType, **changes: Any) -> types.ModuleType:
    module = types.ModuleType(model.__name__)
    vars(module).update(vars(model), **changes)
    return module


def _to_whole_float(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


MODULES = {
    "math": _module_like(math, floor=_to_whole_float(math.floor), ceil=_to_whole_float(math.ceil)),
    "re": _module_like(
        re,
        compile=_compile,
        **{name: _through_pattern(name, 1) for name in ("match", "search", "findall", "finditer")},
        split=_through_pattern("split", 2),
        sub=_through_pattern("sub", 3),
        subn=_through_pattern("subn", 3),
    ),
}


def _import(name: str, *context: Any, **named: Any) -> types.ModuleType:
    module = __import__(name, *context, **named)
    return MODULES.get(module.__name__, module)


DICT_METHODS: dict[str, Callable[..., Any]] = {
    "keys": lambda entries: list(entries.keys()),
    "values": lambda entries: list(entries.values()),
    "items": lambda entries: list(entries.items()),
    "iterkeys": iter,
    "itervalues": lambda entries: iter(entries.values()),
    "iteritems": lambda entries: iter(entries.items()),
    "has_key": lambda entries, key: key in entries,
}


def dict_method(owner: Any, name: str) -> Any:
    is_old_override = hasattr(owner, name) and not hasattr(dict, name)
    if isinstance(owner, dict) and not is_old_override:
        return functools.partial(DICT_METHODS[name], owner)
    return getattr(owner, name)


BUILTINS = {
    **vars(builtins),
    "__import__": _import,
    "filter": _filter,
    "hash": _hash,
    "map": _map,
    "range": _listed(range),
    "round": _round,
    "zip": _listed(zip),
    "basestring": str,
    "cmp": lambda left, right: (left > right) - (left < right),
    "long": int,
    "reduce": functools.reduce,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
}

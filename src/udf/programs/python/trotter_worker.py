"""Answers the requests that docs/udf-workers.md describes."""

from __future__ import annotations

import inspect
import itertools
import os
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any

import pig_util
from trotter_encoding import SIZE, Column, UnfitValue, read, unpack_column, write
from trotter_faults import explain
from trotter_schema import Field, Schema

Site = tuple[Any, ...]
Runner = Callable[[str, types.ModuleType], None]
NO_WARNINGS = (0, None)


class Mistake(Exception):
    """One in how the script declares a function."""


def run_script(path: str, module: types.ModuleType) -> None:
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))


def load(path: str, run: Runner) -> types.ModuleType:
    name = os.path.splitext(os.path.basename(path))[0]
    module = types.ModuleType(name)
    module.__file__ = os.path.abspath(path)
    for decorator in "outputSchema", "outputSchemaFunction", "schemaFunction":
        setattr(module, decorator, getattr(pig_util, decorator))
    sys.path.insert(0, os.path.dirname(module.__file__))
    sys.modules.setdefault(name, module)
    run(path, module)
    return module


def takes_nothing(function: Any) -> bool:
    """Pig calls such a function with no arguments, whatever the script gives it."""
    code = function.__code__ if inspect.isfunction(function) else None
    return code is not None and code.co_argcount == 0 and not code.co_flags & inspect.CO_VARARGS


class Function:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.takes_nothing = takes_nothing(function)

    def call(self, count: int, spreads: tuple[bool, ...], sent: tuple[Any, ...]) -> Any:
        columns = [unpack_column(column) for column in sent]
        function = self.function
        rows: Iterable[Iterable[Any]]
        if self.takes_nothing or not columns:
            rows = itertools.repeat((), count)
        elif any(spreads):
            parts = [
                column if spreads[i] else [(value,) for value in column]
                for i, column in enumerate(columns)
            ]
            rows = (sum((part[row] or () for part in parts), ()) for row in range(count))
        else:
            rows = zip(*columns)  # noqa: B905 (Python 3.9 has no `strict`)
        # Not map(), which would take a StopIteration from the function for the end of the rows.
        return Column([function(*row) for row in rows]), *NO_WARNINGS

    def finish(self) -> Any:
        return None, *NO_WARNINGS


class Worker:
    def __init__(self, run: Runner) -> None:
        self.run = run
        self.modules: dict[tuple[str, int], types.ModuleType] = {}
        self.scripts: set[str] = set()
        self.functions: dict[int, Function] = {}
        self.handles = itertools.count()
        self.last_failure = ("", "")

    def module(self, site: Site) -> types.ModuleType:
        """In the shell, a script may be edited between two statements."""
        (path,) = site[1]
        key = path, os.stat(path).st_mtime_ns
        self.scripts.add(path)
        if key not in self.modules:
            self.modules[key] = load(path, self.run)
        return self.modules[key]

    def find(self, site: Site) -> Any:
        return tuple(
            name
            for name, value in vars(self.module(site)).items()
            if (inspect.isfunction(value) or callable(value) and hasattr(value, "outputSchema"))
            and not hasattr(value, "schemaFunction")
            and getattr(pig_util, name, None) is not value
        )

    def overloads(self, site: Site) -> Any:
        if site[2]:
            raise Mistake("a Python function takes no constructor arguments")
        return ()

    def bind(self, site: Site, _overload: int, fields: tuple[Any, ...] | None) -> Any:
        module = self.module(site)
        function = getattr(module, site[0])
        schema = getattr(function, "outputSchema", ())
        if hasattr(function, "outputSchemaFunction"):
            name = function.outputSchemaFunction
            if not hasattr(module, name):
                raise Mistake(f"its schema function '{name}' is not in {site[1][0]}")
            schema = getattr(module, name)(None if fields is None else Schema(fields)) or ()
        if isinstance(schema, (Schema, Field)):
            schema = schema.encoded() if isinstance(schema, Schema) else (schema.encoded(),)
        elif schema != ():
            schema = str(schema).strip()
        return schema, None, ()

    def open(self, site: Site, _overload: int, _fields: Any) -> Any:
        handle = next(self.handles)
        self.functions[handle] = Function(getattr(self.module(site), site[0]))
        return handle

    def perform(self, verb: str, handle: int | None, arguments: tuple[Any, ...]) -> Any:
        if handle is not None and verb == "drop":
            del self.functions[handle]
            return None
        return getattr(self if handle is None else self.functions[handle], verb)(*arguments)

    def describe(self, error: BaseException) -> tuple[str, str]:
        if isinstance(error, (Mistake, UnfitValue)):
            return str(error), ""
        # A script that cannot be loaded fails again for each call in the Pig script.
        repeated = explain(error, self.scripts, with_trace=False) == self.last_failure
        self.last_failure = explain(error, self.scripts, with_trace=not repeated)
        return self.last_failure

    def answer(self, request: bytes) -> bytearray:
        reply = bytearray(SIZE.size)
        try:
            write(reply, [(True, self.perform(*read(request, 0, 1)[0][0]))])
        except BaseException as error:  # sys.exit() in a function is a failure too
            del reply[SIZE.size :]
            write(reply, [(False, *self.describe(error))])
        SIZE.pack_into(reply, 0, len(reply) - SIZE.size)
        return reply


def serve(run: Runner) -> None:
    # The socket leaves standard input, where a function or its children could read from it. It
    # stays open to the very end, since its closing tells Trotter that the worker is done.
    socket = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    worker = Worker(run)
    with (
        open(socket, "rb", closefd=False) as requests,
        open(socket, "wb", closefd=False) as replies,
    ):
        while head := requests.read(SIZE.size):
            replies.write(worker.answer(requests.read(SIZE.unpack(head)[0])))
            replies.flush()

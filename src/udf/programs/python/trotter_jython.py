"""Loads a script written for Jython, and the modules beside it, with Python 2's meaning."""

from __future__ import annotations

import ast
import os
import re
import sys
import types
import warnings
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from typing import Any

from trotter_python2 import BUILTINS, DICT_METHODS, Divisor, dict_method, divide, shown

# Under names that no script can spell, and so none can hide.
HELPERS = {f"<{helper.__name__}>": helper for helper in (divide, Divisor, shown, dict_method)}
MAKE_TEXT = {"str", "unicode", "format"}

# Python 3 would pass over these without a word.
SUCCESSORS = {
    "__cmp__": "__eq__",
    "__getslice__": "__getitem__",
    "__metaclass__": "metaclass=",
    "__nonzero__": "__bool__",
    "__unicode__": "__str__",
}


def _call(helper: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
    name = ast.Name(f"<{helper.__name__}>", ast.Load())
    return ast.copy_location(ast.Call(name, list(arguments), []), arguments[0])


def _defined_name(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Assign):
        return getattr(statement.targets[0], "id", "")
    return getattr(statement, "name", "")


class Rewriter(ast.NodeTransformer):
    def __init__(self, path: str) -> None:
        self.path = path
        self.true_division = False

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.module == "__future__":
            self.true_division |= any(alias.name == "division" for alias in node.names)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and not self.true_division:
            return _call(divide, node.left, node.right)
        if isinstance(node.op, ast.Mod) and not isinstance(node.right, ast.Constant):
            node.right = _call(shown, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and not self.true_division:
            node.value = _call(Divisor, node.value)
        if isinstance(node.op, ast.Mod):
            node.value = _call(shown, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        callee = node.func
        if getattr(callee, "id", "") in MAKE_TEXT or getattr(callee, "attr", "") == "format":
            node.args = [
                ast.Starred(_call(shown, argument.value), ast.Load())
                if isinstance(argument, ast.Starred)
                else _call(shown, argument)
                for argument in node.args
            ]
            for keyword in node.keywords:
                keyword.value = _call(shown, keyword.value)
        elif isinstance(callee, ast.Attribute) and callee.attr in DICT_METHODS:
            node.func = _call(dict_method, callee.value, ast.Constant(callee.attr))
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        lines = {_defined_name(statement): statement.lineno for statement in node.body}
        for old, new in SUCCESSORS.items():
            if old in lines and new not in lines:
                problem = f"Python 3, which runs this, ignores {old}: write {new}"
                raise SyntaxError(problem, (self.path, lines[old], 0, ""))
        return self.generic_visit(node)


def _run(path: str, module: types.ModuleType) -> None:
    with open(path, "rb") as file:
        tree = ast.fix_missing_locations(Rewriter(path).visit(ast.parse(file.read(), path)))
    # To Python 2, encoded text was still text. Here a mix of the two is an error.
    warnings.filterwarnings("error", "", BytesWarning, re.escape(module.__name__) + "$")
    vars(module)["__builtins__"] = {**BUILTINS, **HELPERS}
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))


class Loader(SourceFileLoader):
    def exec_module(self, module: types.ModuleType) -> None:
        _run(self.path, module)


class Finder:
    """Takes the modules and packages in the scripts' folders, and leaves installed ones alone."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        warnings.simplefilter("ignore", BytesWarning)
        warnings.filterwarnings("error", "", BytesWarning, "trotter_python2")

    def run_script(self, path: str, module: types.ModuleType) -> None:
        self.folders.insert(0, os.path.dirname(os.path.abspath(path)))
        _run(path, module)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        package = sys.modules.get(name.rpartition(".")[0])
        if package and not isinstance(getattr(package, "__loader__", None), Loader):
            return None
        spec = PathFinder.find_spec(name, path or self.folders, target)
        if not spec or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = Loader(name, spec.loader.path)
        return spec

"""What an inline Python script wrote to which file. The script is parsed, and never run."""

import ast
import re
import warnings
from typing import NamedTuple

_LONGEST = 200_000  # characters
_MOST_JOINED = 10 * _LONGEST  # since each `a = a + a` doubles a text
_SOURCE = "<an agent's script>"
_FILE_NAME = re.compile(r"[^\s*]{1,400}\.\w{1,12}")
_NAMING_A_FILE = ("open", "Path")

warnings.filterwarnings("ignore", module=_SOURCE)  # such as of an invalid escape


class Change(NamedTuple):
    path: str
    old: str
    new: str
    whole: bool = False


def changes_by(script: str) -> list[Change]:
    """Only those whose text and file the script spells out."""
    if ".write" not in script or len(script) > _LONGEST:
        return []
    reading = _Reading()
    try:
        reading.visit(ast.parse(script, _SOURCE))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return reading.changes


class _Reading(ast.NodeVisitor):
    """Goes through a script in order, and gives each replacement to the file next written."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self._texts: dict[str, str] = {}  # by variable; for a file, its path
        self._appending: set[str] = set()
        self._editors: set[str] = set()  # the script's own functions that write a file
        self._unwritten: list[tuple[str, str]] = []
        self._joined = 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
        if any(_name_of(call) in ("write", "write_text") for call in calls):
            self._editors.add(node.name)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        self._bind(node.targets[0], node.value)

    def visit_withitem(self, node: ast.withitem) -> None:
        self.visit(node.context_expr)
        self._bind(node.optional_vars, node.context_expr)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        name, texts = _name_of(node), list(map(self._text, node.args))
        match node.func, texts:
            case ast.Name(), [path, old, new] if name in self._editors:
                if _FILE_NAME.fullmatch(path) and new:
                    self.changes.append(Change(path, old, new))
            case _, [path, mode, *_] if name == "open" and "a" in mode:
                self._appending.add(path)
            case ast.Attribute(), [old, new, *_] if name == "replace" and old and new:
                self._unwritten.append((old, new))
            case ast.Attribute(value=file), [text, *_] if name in ("write", "write_text"):
                self._write(self._text(file), text)

    def _write(self, path: str, text: str) -> None:
        replacements, self._unwritten = self._unwritten, []
        if not _FILE_NAME.fullmatch(path):
            return
        if text:
            self.changes.append(Change(path, "", text, whole=path not in self._appending))
        else:
            self.changes += [Change(path, old, new) for old, new in replacements]

    def _bind(self, target: ast.expr | None, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._texts[target.id] = self._text(value)

    def _text(self, node: ast.expr) -> str:
        """Empty if only running the script would tell."""
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name):
                return self._texts.get(name, "")
            case ast.BinOp(left, ast.Add(), right):
                parts = [self._text(left), self._text(right)]
                self._joined += sum(map(len, parts))
                return "".join(parts) if all(parts) and self._joined <= _MOST_JOINED else ""
            case ast.Call(args=[path, *_]) if _name_of(node) in _NAMING_A_FILE:
                return self._text(path)
        return ""


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))

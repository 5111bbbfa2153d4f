"""Loads a backend's query files and numbered migrations."""

import re
from importlib.resources import files

from grove.core.errors import StoreUnavailable

_NAME = re.compile(r"^(?:--|//) name: (\w+)$", re.MULTILINE)
_COMMENT = re.compile(r"^\s*(?:--|//).*$", re.MULTILINE)


def named_queries(package: str) -> dict[str, list[str]]:
    """Each query's statements, by its name."""
    queries: dict[str, list[str]] = {}
    for text in _texts(package, "queries"):
        _, *parts = _NAME.split(text)
        queries.update(zip(parts[::2], map(_statements, parts[1::2]), strict=True))
    return queries


def migrations(package: str) -> list[list[str]]:
    """The statements of each migration. A store's version is the number that it has had."""
    return [_statements(text) for text in _texts(package, "migrations")]


def refuse_newer(version: int, known: int, where: str) -> None:
    if version > known:
        raise StoreUnavailable(
            f"The store at {where} has format {version}, newer than this Grove's {known}. "
            "Upgrade Grove."
        )


def _texts(package: str, folder: str) -> list[str]:
    entries = sorted(files(package).joinpath(folder).iterdir(), key=lambda entry: entry.name)
    return [e.read_text(encoding="utf-8") for e in entries if e.name.endswith((".sql", ".cypher"))]


def _statements(text: str) -> list[str]:
    parts = re.split(r";\s*$", _COMMENT.sub("", text), flags=re.MULTILINE)
    return [part.strip() for part in parts if part.strip()]

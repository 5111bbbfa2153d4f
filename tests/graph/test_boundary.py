"""Reads go through the caller's view, so that no feature has to remember to filter."""

import ast
from pathlib import Path

import grove

ROOT = Path(grove.__file__).parent
# The tables whose rows belong to a project or a person.
TABLES = {"turns", "revisions", "receipts", "projections", "search", "threads", "conversations"}
# These read a view's tables directly, and must filter for themselves. Add nothing to the list.
READ_FOR_THEMSELVES = (
    "graph/",
    # The search index is shared by all callers, and each query masks it.
    "recall/index/indexes.py",
    "recall/ranking/searches.py",
    "recall/ranking/statements.py",
    "recall/recaller.py",
    # So is the map's cache.
    "features/map/growth.py",
    "features/map/moment.py",
    # Taking words back must reach what the view hides.
    "features/forget/",
    "phases/extract/withdrawals.py",
    # These go on from conversations that were checked against the caller.
    "features/learned.py",
    "phases/update/batches.py",
)


def is_the_transaction_of_a_view(node):
    is_tx = isinstance(node, ast.Attribute) and node.attr == "tx"
    return is_tx and ast.unparse(node.value).endswith("graph")


def reads_round_the_view(source):
    """The lines that take a table from a view's transaction, or put the transaction aside."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        taken = []
        if isinstance(node, ast.Attribute) and node.attr in TABLES:
            taken = [node.value]
        elif isinstance(node, ast.Assign):
            taken = getattr(node.value, "elts", [node.value])
        lines += [node.lineno for part in taken if is_the_transaction_of_a_view(part)]
    return sorted(lines)


def test_no_other_module_reads_round_the_view():
    files = {file.relative_to(ROOT).as_posix(): file for file in ROOT.rglob("*.py")}
    found = {
        name: reads_round_the_view(file.read_text(encoding="utf-8"))
        for name, file in files.items()
        if not name.startswith(READ_FOR_THEMSELVES)
    }

    assert {name: lines for name, lines in found.items() if lines} == {}


def test_a_read_round_the_view_is_noticed():
    source = "graph.tx.turns.by_id(ids)\ngraph.tx.now\ntx, limit = self._graph.tx, 3"

    assert reads_round_the_view(source) == [1, 3]

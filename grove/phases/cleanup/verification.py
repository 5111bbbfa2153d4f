"""Re-checks a claim whose locator is a file in its project's repository."""

import re
from datetime import UTC, datetime
from pathlib import Path

from grove.core.changes import Citation, Verify
from grove.core.records import Record, Verification
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.graph.ground import Moves, moves_text
from grove.local.file_hashes import Comparison, compare, file_hash, repository_path
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_upkeep

FINDINGS: dict[Comparison, str] = {
    "changed": "the file has changed since this was last checked",
    "missing": "the file is no longer in the repository",
}
# Of several checkouts, the first of these that any of them gives is the answer.
_ORDER: tuple[Comparison, ...] = ("same", "changed", "missing", "elsewhere")
_FILE_NAME = re.compile(r"[^\s:@]+\.(?!(?:com|org|net|io|dev|ai|app)$)[A-Za-z]\w{0,7}")


def is_due(record: Record, now: datetime) -> bool:
    return bool(record.verify and record.verify.due and record.verify.due <= now)


def recheck(graph: Graph, record: Record, roots: list[Path]) -> Comparison | None:
    """None if no check is wanted. A hash with no due date is checked at every visit."""
    check = record.verify
    if not check or not (is_due(record, graph.valid_at) or (check.hash and not check.due)):
        return None
    checks = graph.timelines.timeline(record.id).checks
    last = [c.source for c in checks if not by_upkeep(c.source) and "finding" not in c.fields][-1]
    # A hash speaks for the file as it was then, and whoever renewed the claim saw a later one.
    seen_at = last.recorded_at if last.op == "verify" or not check.hash else None
    found = (_compared(root, check, seen_at) for root in roots)
    return min(found, key=_ORDER.index, default="elsewhere")


def after_recheck(record: Record, result: Comparison, now: datetime) -> Plan | None:
    check = record.verify or Verification()
    cited = Citation(source="the file in the repository", locator=check.locator)
    if finding := FINDINGS.get(result):
        return None if check.finding == finding else verified(record, cited, finding)
    flagged_here = check.finding in FINDINGS.values()
    # An unchanged file does not answer what somebody else found wrong.
    if result == "same" and (flagged_here or (is_due(record, now) and not check.finding)):
        return verified(record, cited)
    return None


def after_moves(record: Record, moves: Moves) -> Plan | None:
    """It only asks for a check: code that diverges does not mean that a decision has changed."""
    check = record.verify or Verification()
    if record.extracted:  # nearly every plan's files change, and nobody has said that it matters
        moves = {path: move for path, move in moves.items() if move == "gone"}
    moves = {path: move for path, move in moves.items() if path != check.locator}
    if check.finding or not moves:
        return None
    cited = Citation(source="the file in the repository", locator=next(iter(moves)))
    return verified(record, cited, moves_text(moves))


def verified(record: Record, cited: Citation, finding: str | None = None) -> Plan:
    change = Verify(
        id=record.id,
        finding=finding,
        basis=Basis.DERIVED,
        evidence=[cited],
        expected_revision=record.revision,
    )
    key = digest("verify", record.id, record.created_at, record.verify, finding)
    return Plan("flagged" if finding else "renewed", key, [change], [record])


def _compared(root: Path, check: Verification, seen_at: datetime | None) -> Comparison:
    locator = check.locator or ""
    path = repository_path(root, locator)
    if path is None:
        return "elsewhere"
    if check.hash:
        result = compare(root, locator, check.hash)
    elif file_hash(root, locator):
        result = "changed"
    else:
        # With no hash to say that it was ever a file, it may be a host's name or a phrase.
        gone = _FILE_NAME.fullmatch(path.name) and _is_folder(path.parent) and not _modified(path)
        return "missing" if gone else "elsewhere"
    modified = _modified(path)
    untouched = result == "changed" and seen_at and modified and modified <= seen_at
    return "same" if untouched else result


def _modified(path: Path) -> datetime | None:
    try:
        return datetime.fromtimestamp(path.lstat().st_mtime, UTC)
    except (OSError, ValueError, OverflowError):
        return None


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False

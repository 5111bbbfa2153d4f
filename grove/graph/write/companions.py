"""What the changes of one directive take from each other."""

from collections.abc import Sequence

from grove.core.changes import Change, Connect, Put, Supersede
from grove.core.ids import RecordId, canonical, slugify


def read_together(changes: Sequence[Change]) -> list[Change]:
    together = list(changes)
    _share_grounds(together)
    _date_one_correction(together)
    return together


def _share_grounds(changes: list[Change]) -> None:
    """A new decision and its superseding of the old are one act, so one quote serves both."""
    puts: dict[tuple[str, str], int] = {}
    for index, change in enumerate(changes):
        if isinstance(change, Put) and (_name_put(change) not in puts or change.evidence):
            puts[_name_put(change)] = index
    for index, change in enumerate(changes):
        successor = _successor(change)
        partner = puts.get(_name(successor)) if successor else None
        if partner is None:
            continue
        for taker, giver in ((index, partner), (partner, index)):
            if changes[giver].evidence and not changes[taker].evidence:
                grounds = {"basis": changes[giver].basis, "evidence": changes[giver].evidence}
                changes[taker] = changes[taker].model_copy(update=grounds)


def _date_one_correction(changes: list[Change]) -> None:
    """One form can correct several revisions. Its date is the status's, else the latest's."""
    dated: dict[object, list[tuple[bool, int, int]]] = {}
    for index, change in enumerate(changes):
        if isinstance(change, Put) and change.corrects and change.valid_from:
            rank = (change.status is not None, change.corrects, index)
            dated.setdefault((_name_put(change), change.valid_from), []).append(rank)
    for corrections in dated.values():
        for _, _, index in sorted(corrections)[:-1]:
            if _sets_a_field(changes[index]):
                changes[index] = changes[index].model_copy(update={"valid_from": None})


def _sets_a_field(change: Change) -> bool:
    return bool(change.model_dump(include={"title", "body", "attributes"}, exclude_none=True))


def _successor(change: Change) -> str | None:
    if isinstance(change, Supersede):
        return change.by
    if isinstance(change, Connect) and (change.op, change.verb) == ("link", "supersedes"):
        return change.from_
    return None


def _name_put(put: Put) -> tuple[str, str]:
    return _name(put.id or f"{put.type}:{slugify(put.title or '')}")


def _name(record: str) -> tuple[str, str]:
    parts = RecordId.split(record)
    return parts.type, canonical(parts.key)

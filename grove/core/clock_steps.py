"""Reads the claims that were dated by a clock which has since been set back."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from grove.core.revisions import Revision
from grove.core.times import TICK, YEARS


def as_the_clock_stands(revisions: Sequence[Revision], now: datetime) -> list[Revision]:
    """One subject's revisions, oldest first, with times that they can have been said at.

    Nothing was said after now, nor after the moment when a later commit was made. What claims to
    have been is moved to just before that, in the same order. The stored times do not change.
    """
    if not any(_is_in_doubt(revision, now) for revision in revisions):
        return list(revisions)
    mended: list[Revision] = []
    latest = now
    for _, group in groupby(reversed(revisions), lambda revision: revision.recorded_at):
        commit = list(group)
        mended += [_said_by(revision, latest) for revision in commit]
        if commit[0].clock_at or commit[0].recorded_at > latest:
            latest = min(latest, commit[0].clock_at or latest) - TICK
    return mended[::-1]


def _is_in_doubt(revision: Revision, now: datetime) -> bool:
    is_ahead = revision.said_at > now
    return is_ahead or revision.clock_at is not None or revision.said_at.year not in YEARS


def _said_by(revision: Revision, latest: datetime) -> Revision:
    said_at = revision.said_at if revision.said_at.year in YEARS else revision.recorded_at
    said_at = min(said_at, latest)
    if said_at == revision.said_at:
        return revision
    dated_when_said = revision.valid_from == revision.said_at
    update = {
        "said_at": said_at,
        "valid_from": said_at if dated_when_said else revision.valid_from,
        "quoted_at": revision.quoted_at and min(revision.quoted_at, said_at),
    }
    return revision.model_copy(update=update)

"""About how many input tokens an interpretation takes, before any is spent."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from typing import NamedTuple

from grove.core.records import Record
from grove.core.token_sizes import estimated_tokens
from grove.core.turns import Turn
from grove.llm.schemas import strict_schema
from grove.phases.phase import Context
from grove.phases.update.batches import MOST_RELATED
from grove.phases.update.claims import Claims, ShortClaims
from grove.phases.update.digest import news_of
from grove.phases.update.interpreter import instructions, model_limits, record_as_shown
from grove.phases.update.packing import LONGEST_SPAN, Limits, resumes, size

_RECORDS = 0.25  # of a full batch's size, for the related records and the earlier turns
_MARGIN = 1.1  # for escapes, headings and retries: an estimate of money had better be high


class Sitting(NamedTuple):
    """The digest of a part of one conversation, with no long pause in it."""

    project: str  # the slug that it goes by after merges
    at: datetime
    readers: tuple[str, str]
    goes_on: bool  # from an earlier sitting, with which it shares no call
    sizes: list[int]  # of its turns


def input_tokens(context: Context, characters: int, turns: int, conversations: int) -> int:
    """For digests of this size. A call's fixed part is shared among what is packed into it."""
    limits = model_limits(context.settings)
    packed = limits.conversations / 2  # on average, since a batch holds only one project's
    calls = max(characters / limits.characters, turns / limits.turns, conversations / packed)
    each_call = _fixed_size(context) + _RECORDS * limits.characters
    return estimated_tokens(round(characters + calls * each_call))


def sittings_of(
    turns: Sequence[Turn], project: str, readers: tuple[str, str], limits: Limits
) -> Iterator[Sitting]:
    """Cut wherever a batch may have to end."""
    pauses = [n for n, (before, turn) in enumerate(pairwise(turns), 1) if resumes(turn, before)]
    cuts = sorted({*range(0, len(turns), LONGEST_SPAN), *pauses, len(turns)})
    for start, end in pairwise(cuts):
        if digest := news_of(turns[start:end], with_work=limits.with_work):
            sizes = [size([turn]) for turn in digest]
            yield Sitting(project, turns[start].at, readers, start > 0, sizes)


def tokens_to_read_again(
    context: Context, sittings: Sequence[Sitting], records: Sequence[Record]
) -> int:
    """`records` cite those turns. Each is shown with its turns, and may be shown as related."""
    settings = context.settings
    limits = model_limits(settings)
    by_project = groupby(sorted(sittings), lambda sitting: sitting.project)
    calls = sum(_calls(list(own), limits) for _, own in by_project)
    characters = sum(sum(sitting.sizes) for sitting in sittings)
    related = _RECORDS * limits.characters
    if not settings.model.is_small:
        shown = [len(record_as_shown(record, settings.zone)) for record in records]
        characters += sum(shown)
        related = max(related, sum(shown) / max(len(shown), MOST_RELATED) * MOST_RELATED)
    return estimated_tokens(
        round(_MARGIN * (characters + calls * (_fixed_size(context) + related)))
    )


def _calls(sittings: Sequence[Sitting], limits: Limits) -> int:
    """As `pack` fills batches, for one project's sittings in their order."""
    calls, room, turns_left, places = 0, 0, 0, 0
    readers = None
    for sitting in sittings:
        fits = sum(sitting.sizes) <= room and len(sitting.sizes) <= turns_left and places > 0
        if sitting.goes_on or sitting.readers != readers or not fits:
            turns_left = 0
        for characters in sitting.sizes:
            if characters > room or not turns_left:
                calls += 1
                room, turns_left, places = limits.characters, limits.turns, limits.conversations
            room, turns_left = room - characters, turns_left - 1
        readers, places = sitting.readers, places - 1
    return calls


def _fixed_size(context: Context) -> int:
    settings = context.settings
    schema = json.dumps(strict_schema(ShortClaims if settings.model.is_small else Claims))
    return len(instructions(settings, context.ontology, "update")) + len(schema)

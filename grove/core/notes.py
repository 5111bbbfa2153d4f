"""How much a noted statement of a person's counts, and for how long."""

import math
from datetime import datetime, timedelta

from grove.core.records import Record

CHANCE = "lasting"  # the attribute that holds the scorer's guess
LASTING = 0.38  # the chance from which a sentence is noted
# Age counts back from the project's latest work, so that a long holiday fades nothing.
FADES_AFTER = timedelta(days=120)  # for each time that it was said
_FOR_AGE = 0.15  # of the chance of lasting, at the point of fading
_FOR_A_CHARACTER = 0.0005


def chance_of(record: Record) -> float:
    """A request that was noted for recurring has no chance of its own, so it gets the least."""
    chance = record.attributes.get(CHANCE)
    return chance if isinstance(chance, float) else LASTING


def lifetime(record: Record) -> timedelta:
    return FADES_AFTER * len(record.evidence)


def weight_of(record: Record, latest: datetime, times: int) -> float:
    """All lose weight at one pace, so their order does not change with `latest`."""
    age = max((latest - record.state_from) / FADES_AFTER, 0)
    return (
        math.log2(max(times, 1))
        + chance_of(record)
        - _FOR_AGE * age
        - _FOR_A_CHARACTER * len(record.title)
    )

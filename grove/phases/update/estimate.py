"""About how many input tokens an interpretation takes, before any is spent."""

import json
import math

from grove.core.token_sizes import estimated_tokens
from grove.llm.schemas import strict_schema
from grove.phases.phase import Context
from grove.phases.update.claims import Claims, ShortClaims
from grove.phases.update.interpreter import instructions, model_limits

_RECORDS = 0.25  # of a full batch's size, for the related records and the earlier turns


def input_tokens(
    context: Context, characters: int, turns: int, conversations: int, *, whole_calls: bool = False
) -> int:
    """For digests of this size. A call's fixed part is shared among what is packed into it."""
    settings = context.settings
    limits = model_limits(settings)
    packed = limits.conversations / 2  # on average, since a batch holds only one project's
    calls = max(characters / limits.characters, turns / limits.turns, conversations / packed)
    if whole_calls:
        calls = math.ceil(calls)
    schema = json.dumps(strict_schema(ShortClaims if settings.model.is_small else Claims))
    fixed = len(instructions(settings, context.ontology, "update")) + len(schema)
    return estimated_tokens(round(characters + calls * (fixed + _RECORDS * limits.characters)))

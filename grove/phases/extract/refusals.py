"""A refusal with a reason is a correction, kept as a decision in the person's words."""

import re
from collections.abc import Iterator

from grove.core.changes import Put
from grove.core.turn_details import TurnKind
from grove.core.turns import normalise_quote
from grove.core.values import Basis
from grove.core.work import headline, opening
from grove.phases.extract.excerpt import SOURCE, Excerpt, Finding, citing_start

_TITLE = 200  # characters
_PART = 1_500
_SHORTEST_REASON = 6  # letters, besides the words that only halt the agent
_ONLY_HALTS = re.compile(
    r"\b(?:no|nope|stop|wait|cancel|skip|sorry|please|thanks|don['’]?t|do not|do|not|yet|now"
    r"|this|that|it|hold on|never ?mind|one (?:sec\w*|moment)|try again|continue|go on"
    r"|let me (?:check|think|look|see|do)|first)\b",
    re.IGNORECASE,
)


def refusals(excerpt: Excerpt) -> Iterator[Finding]:
    for turn in excerpt.turns:
        is_refusal = turn.role == "human" and turn.detail.kind is TurnKind.REFUSAL
        if not is_refusal or not _gives_a_reason(turn.text):
            continue
        refused = opening(turn.detail.question, _PART) or "what the agent was about to do"
        lines = [f"A correction. The person refused: {refused}"]
        if len(turn.text) > _TITLE:
            lines.append(f"They said: {opening(turn.text, _PART)}")
        correction = Put(
            id=excerpt.record_id("decision", "refusal", normalise_quote(turn.text).casefold()),
            title=headline(turn.text, _TITLE),
            body="\n".join(lines),
            status="accepted",
            attributes={SOURCE: "correction"},
            basis=Basis.STATED,
            evidence=[citing_start(turn)],
        )
        yield Finding(correction)


def _gives_a_reason(text: str) -> bool:
    return sum(map(str.isalpha, _ONLY_HALTS.sub("", text[:_PART]))) >= _SHORTEST_REASON

"""An approved plan is a decision. The person accepted it, and its words stay the agent's."""

import re
from collections.abc import Iterator

from grove.core.changes import Put
from grove.core.turn_details import TurnKind
from grove.core.turns import normalise_quote
from grove.core.values import Basis
from grove.core.work import headline, opening, plan_title
from grove.phases.extract.excerpt import SOURCE, Excerpt, Finding, citing_start

_TITLE = 160  # characters
_SECTION = 900
_BODY = 1_800
_CODE = re.compile(r"^[ \t]*```.*?^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^#{1,3} +(.*)$", re.MULTILINE)
_GIVES_REASONS = re.compile(
    r"\b(?:context|background|problem|motivation|rationale|reason|why|root cause|goal|approach"
    r"|decision|trade-?off|alternative|rejected|out of scope|non-goal|constraint)",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(r"(?:the |implementation )?plan|context|summary|overview", re.IGNORECASE)


def approved_plans(excerpt: Excerpt) -> Iterator[Finding]:
    for turn in excerpt.turns:
        if turn.detail.kind is not TurnKind.PLAN or not turn.detail.approved:
            continue
        title, reasons = plan_title(turn.text), _reasons(turn.text)
        if _SAYS_NOTHING.fullmatch(title) and reasons:
            title = reasons.partition("\n")[0]
        decision = Put(
            # A harness may hand the approved plan on to a new conversation.
            id=excerpt.record_id("decision", "plan", normalise_quote(turn.text)),
            title=headline(title, _TITLE),
            body=reasons,
            status="accepted",
            attributes={SOURCE: "approved plan"},
            basis=Basis.STATED,
            evidence=[citing_start(turn)],
        )
        yield Finding(decision)


def _reasons(plan: str) -> str:
    """The plan's opening, whatever its language, and each section that is headed as a reason."""
    preamble, *rest = _HEADING.split(_CODE.sub("", plan))
    sections = [("", preamble), *zip(rest[::2], rest[1::2], strict=True)]
    kept: list[str] = []
    for heading, text in sections:
        prose = re.sub(r"\n{2,}", "\n", text.strip("\n -"))
        if prose and not kept:
            kept.append(opening(prose, _SECTION))
        elif prose and _GIVES_REASONS.search(heading):
            kept.append(f"{heading}: {opening(prose, _SECTION)}")
    return opening("\n".join(kept), _BODY)

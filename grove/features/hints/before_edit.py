"""What the person decided or rejected about a file that is about to be edited."""

import re
from datetime import tzinfo

from grove.core.records import Record
from grove.core.rendering import day, one_line, wrapped
from grove.core.schemas.hints import EditHintRequest, Hint
from grove.core.settings import Settings
from grove.core.short_ids import shortest_record_id
from grove.core.values import Basis, Flag, Standing, digest
from grove.core.work import headline
from grove.features.blame.rules import rules_about
from grove.features.hints.own_past import is_remembered
from grove.graph import Graph
from grove.graph.lookups import turns_by_id
from grove.phases.extract.excerpt import SOURCE

_MOST_LINES = 2
_TITLE, _BODY = 240, 160  # characters
_VERBS = {"correction": "refused a change, saying", "approved plan": "approved the plan"}
# Most sentences and plans that name a file only ask for one change to it, which is long made.
_CONSTRAINS = re.compile(
    r"\b(?:never|always|must|only|keep|stays?|leave|avoid|instead|rather|no|not|stop|should|generated"
    r"|from now|whenever|nunca|siempre|jamais|toujours|pas|nie|niemals|immer|nicht)\b|n['’]t\b",
    re.IGNORECASE,
)
# A refusal often only asks something, or says what to do before the edit.
_FOR_ITS_MOMENT = re.compile(
    r"\?|\b(?:wait|hold on|first|talk about|discuss|write down|explain|show me|branch)\b",
    re.IGNORECASE,
)
_INSISTS = re.compile(r"\b(?:never|always|must|should be|do not|don['’]t)\b", re.IGNORECASE)


def rules_hint(
    graph: Graph, paths: list[str], request: EditHintRequest, settings: Settings
) -> Hint:
    """Once for each file, and once for each rule."""
    told, curated = set(request.exclude), settings.review == "curated"
    lines: list[str] = []
    shown: list[str] = []
    for path in paths:
        if _mark(path) in told or len(lines) == _MOST_LINES:
            continue
        rules = [r for r in rules_about(graph, path) if _is_the_persons_rule(r, curated=curated)]
        rules = [r for r in rules if _mark(r.id) not in told and _is_news(graph, r, request)]
        rules.sort(key=lambda record: record.extracted + (Flag.NOTED in record.flags))
        for record in rules[: _MOST_LINES - len(lines)]:
            lines.append(_line(record, path, settings.zone))
            shown += [_mark(record.id), _mark(path)]
            told.update(shown)
    return Hint(text=wrapped("\n".join(lines)), shown=shown) if lines else Hint()


def _mark(name: str) -> str:
    """Not the record's own id: a rule of the brief is worth saying again where it applies."""
    return f"edit:{digest(name)}"


def _is_the_persons_rule(record: Record, *, curated: bool) -> bool:
    constrains = bool(_CONSTRAINS.search(record.title))
    if Flag.NOTED in record.flags:
        return constrains and not curated
    source = record.attributes.get(SOURCE) if record.extracted else None
    is_passing = _FOR_ITS_MOMENT.search(record.title) and not _INSISTS.search(record.title)
    if (source == "approved plan" and not constrains) or (source == "correction" and is_passing):
        return False
    is_settled = record.status != "proposed" and record.standing is not Standing.PROPOSED
    return is_settled and record.basis is Basis.STATED


def _is_news(graph: Graph, record: Record, request: EditHintRequest) -> bool:
    quoted = turns_by_id(graph, [item.locator for item in record.evidence if item.locator])
    return not any(is_remembered(turn, request) for turn in quoted.values())


def _line(record: Record, path: str, zone: tzinfo) -> str:
    """It states a fact: a command would read as an injection."""
    if Flag.NOTED in record.flags:
        verb = "said"
    elif record.status == "rejected":
        verb = "rejected"
    else:
        verb = _VERBS.get(str(record.attributes.get(SOURCE)), "decided")
    words = headline(record.title, _TITLE)
    if record.body and not record.extracted:
        words += f": {headline(record.body, _BODY)}"
    facts = [day(record.state_from, zone), "disputed" if record.disputes else ""]
    source = f"({', '.join(filter(None, facts))}) [{shortest_record_id(record.id)}]"
    return one_line(f"About {path}, the person {verb}: {words} {source}")

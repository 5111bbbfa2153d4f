"""From a model's rulings on cleanup's cases to plans. Code checks every quote and every id."""

from collections.abc import Iterable, Mapping

from grove.core.changes import Citation
from grove.core.errors import BadReply
from grove.core.values import digest
from grove.graph import Graph
from grove.phases.cleanup.cleaner import Case, Ruling
from grove.phases.cleanup.duplicates import merge
from grove.phases.cleanup.staleness import proposed_status
from grove.phases.cleanup.verification import verified
from grove.phases.shared.consulting import ModelAnswer
from grove.phases.shared.for_prompt import cited
from grove.phases.shared.plans import Plan, guessed_link
from grove.phases.shared.provenance import citing_turn

OUTDATED = "a later turn says otherwise"
_QUOTE_WORDS = 3
_QUOTE_CHARACTERS = 12  # for scripts that have no spaces


def weigh(
    graph: Graph, rulings: Iterable[tuple[Case, Ruling]], proposals: Mapping[tuple[str, str], Plan]
) -> ModelAnswer:
    """A ruling that stands takes the place of what the rule alone would have proposed."""
    plans: list[Plan | None] = []
    answered: set[tuple[str, str]] = set()
    for case, ruling in rulings:
        asked = (case.question, case.record.id)
        if case.question == "isolated":
            plans.append(_link(graph, case, ruling))
        elif case.question == "duplicate":
            if ruling.verdict == "same":
                plans.append(merge(case.record, case.others[0], "a model read them as one thing"))
            answered.add(asked)
        elif (evidence := _evidence(graph, case, ruling)) and asked not in answered:
            plans.append(_from_evidence(case, ruling, evidence))
            answered.add(asked)
    overruled = [plan.key for asked, plan in proposals.items() if asked in answered]
    return ModelAnswer(list(filter(None, plans)), overruled)


def _link(graph: Graph, case: Case, ruling: Ruling) -> Plan | None:
    shown = [case.record, *case.others]
    source, target = cited(ruling.source, shown), cited(ruling.target, shown)
    plan = guessed_link(graph, source, ruling.verb, target)
    return plan if case.record.id in (source.id, target.id) else None


def _evidence(graph: Graph, case: Case, ruling: Ruling) -> Citation | None:
    turn = next((turn for turn in case.turns if turn.id == ruling.turn), None)
    if turn is None and ruling.turn:
        raise BadReply("The reply cites a turn that it was not shown, so none of it is used.")
    quote = ruling.quote.strip()
    substantial = len(quote.split()) >= _QUOTE_WORDS or len(quote) >= _QUOTE_CHARACTERS
    if turn is None or not substantial or not turn.holds(quote):
        return None
    if case.question == "due":
        protected = graph.ontology.type(case.record.type).protected
        if turn.role not in (("human",) if protected else ("human", "tool")):
            return None
    return citing_turn(turn, quote)


def _from_evidence(case: Case, ruling: Ruling, evidence: Citation) -> Plan | None:
    record = case.record
    if case.question == "due":
        return verified(record, evidence, OUTDATED if ruling.verdict == "outdated" else None)
    if ruling.verdict == "still_open":
        return None
    ended = "done" if ruling.verdict == "finished" else "shelved"
    status = "cleared" if record.type == "blocker" else ended
    change = proposed_status(record, status, f"a later turn shows it {ruling.verdict}", [evidence])
    key = digest("ended", record.id, record.created_at, evidence.locator)
    return Plan(f"stale_{record.type}s", key, [change], [record], held=True)

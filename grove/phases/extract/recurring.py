"""Notes a request that the person makes in conversation after conversation, as one record."""

from collections.abc import Iterator

from grove.core.turns import Turn
from grove.graph.lookups import turns_with
from grove.graph.volunteering import on_the_record
from grove.phases.extract.excerpt import Excerpt, Finding, citing
from grove.phases.extract.notes import note
from grove.recall.statements.habits import AskedAction, requests_in
from grove.recall.statements.pastes import is_canned, own_sentences
from grove.recall.statements.scorer import lasting_chance
from grove.recall.text.sentences import statements_in
from grove.recall.text.wording import is_permission

_CONVERSATIONS = 3  # two may be one task that was taken up again
_TURNS_READ = 40
_LONGEST_WHOLE = 110  # characters; of a longer sentence, the title is only the clause


def recurring_requests(excerpt: Excerpt, turn: Turn, sentence: str) -> Iterator[Finding]:
    for clause, requests in requests_in(sentence).items():
        ids = {request: excerpt.record_id("convention", "request", request) for request in requests}
        known = excerpt.graph.records(ids.values())
        for request in sorted(requests, key=lambda request: ids[request] not in known):
            is_known = ids[request] in known
            earlier = [] if is_known else _earlier_times(excerpt, turn, request)
            if is_known or earlier:
                title = known[ids[request]].title if is_known else None
                yield from _notes(ids[request], title, [*earlier, (turn, sentence, clause)])
                break


def _notes(record: str, title: str | None, times: list[tuple[Turn, str, str]]) -> Iterator[Finding]:
    """Its title is the wording that reads most like a rule."""
    for turn, sentence, clause in times:
        wording = sentence if len(sentence) <= _LONGEST_WHOLE else clause
        is_better = title is None or lasting_chance(wording, 1) >= lasting_chance(title, 1)
        title = wording if is_better else title
        yield note(record, wording if is_better else None, turn, [citing(turn, sentence)])


def _earlier_times(
    excerpt: Excerpt, turn: Turn, request: AskedAction
) -> list[tuple[Turn, str, str]]:
    """A turn, sentence and clause from each other conversation; none unless there are enough."""
    graph = excerpt.graph
    found = turns_with(graph, request.terms, _TURNS_READ, every=True, role="human")
    earlier = [other for other in found if other.seq < turn.seq]
    if len(earlier) < _CONVERSATIONS - 1:
        return []
    times = {}
    for other in on_the_record(graph.tx, earlier):
        is_theirs = other.audience == turn.audience and other.thread != turn.thread
        if is_theirs and (said := _asking(other, request)):
            times[other.thread] = (other, *said)
    if len(times) < _CONVERSATIONS - 1:
        return []
    own = [
        (other, sentence, clause)
        for other, sentence, clause in times.values()
        if any(each.text == sentence for each in own_sentences(graph, other))
        and not is_canned(graph, other)
    ]
    return sorted(own, key=lambda each: each[0].at) if len(own) >= _CONVERSATIONS - 1 else []


def _asking(turn: Turn, request: AskedAction) -> tuple[str, str] | None:
    for sentence in statements_in(turn):
        for clause, requests in requests_in(sentence.text).items():
            if request in requests and not is_permission(sentence.text):
                return sentence.text, clause
    return None

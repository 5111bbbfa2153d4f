"""Notes, verbatim, the sentences of a person that look lasting."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from grove.core.changes import Put
from grove.core.extracted import private_mark
from grove.core.ids import canonical
from grove.core.notes import CHANCE, LASTING
from grove.core.records import Record
from grove.core.rendering import one_line
from grove.core.terms import query_terms
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.graph.lookups import records_with
from grove.phases.extract.excerpt import Excerpt, Finding, citing
from grove.phases.extract.merged import DOUBLED
from grove.phases.extract.notes import note
from grove.phases.extract.recurring import recurring_requests
from grove.phases.shared.wording import says_the_same
from grove.recall.recaller import Recaller
from grove.recall.statements.pastes import is_canned, own_sentences
from grove.recall.text.sentences import Sentence, in_context, statements_in
from grove.recall.text.wording import is_permission, subject_terms

_RULES = ("convention", "decision")
_RECORDS_COMPARED = 12
_SELF_CONTAINED = 3  # subject terms
_LAST_QUESTION = re.compile(r"[^.!?\n]{8,200}[?？](?=\W*\Z)")
_ANSWERS = re.compile(r"\W*(?:yes|yeah|no|nope|ok|okay|both|neither|the \w+ one|it|that)\b", re.I)


class Noting:
    """The extractor for typed words."""

    def __init__(self, recaller: Recaller) -> None:
        self._recaller = recaller

    def __call__(self, excerpt: Excerpt) -> Iterator[Finding]:
        for place, turn in enumerate(excerpt.turns):
            if sentences := statements_in(turn):
                yield from self._in_turn(excerpt, place, sentences)

    def _in_turn(
        self, excerpt: Excerpt, place: int, sentences: Sequence[Sentence]
    ) -> Iterator[Finding]:
        turn = excerpt.turns[place]
        chances = self._recaller.lasting_chances([sentence.text for sentence in sentences])
        found: dict[int, list[Finding]] = {}
        quoted_to = 0
        for index, (sentence, chance) in enumerate(zip(sentences, chances, strict=True)):
            if is_permission(sentence.text):
                continue
            habits = list(recurring_requests(excerpt, turn, sentence.text))
            found[index] = [] if _repeat_what_was_dropped(excerpt, habits) else habits
            is_new = sentence.start >= quoted_to and not _is_only_a_habit(sentence, habits)
            if chance >= LASTING and is_new and not _is_a_record_already(turn, sentences):
                statement = in_context(turn.text, sentences, index)
                found[index] += _statement(excerpt, place, statement.text, chance)
                quoted_to = statement.end
        # These checks search the store, so they come last.
        if any(found.values()) and not is_canned(excerpt.graph, turn):
            for index in range(len(own_sentences(excerpt.graph, turn))):
                yield from found.get(index, ())


def _repeat_what_was_dropped(excerpt: Excerpt, habits: list[Finding]) -> bool:
    """A sentence that was dropped must not come back as a request that recurs."""
    changes = (habit.change for habit in habits)
    titles = {change.title for change in changes if isinstance(change, Put) and change.title}
    return any(
        _was_dropped(other) and says_the_same(other.title, title)
        for title in titles
        for other in _rules_like(excerpt, title)
    )


def _was_dropped(record: Record) -> bool:
    return record.standing is Standing.RETRACTED and CHANCE in record.attributes


def _is_only_a_habit(sentence: Sentence, habits: list[Finding]) -> bool:
    return bool(habits) and len(subject_terms(sentence.text)) <= _SELF_CONTAINED


def _is_a_record_already(turn: Turn, sentences: Sequence[Sentence]) -> bool:
    """An answer or a refusal makes a record of its own. Only a further remark is noted."""
    return turn.detail.kind in (TurnKind.ANSWER, TurnKind.REFUSAL) and len(sentences) == 1


def _statement(excerpt: Excerpt, place: int, said: str, chance: float) -> list[Finding]:
    turn = excerpt.turns[place]
    title, evidence = one_line(said), [citing(turn, said)]
    if asked := _question_answered(excerpt, place, said):
        source, question = asked
        title = f"{one_line(question)} → {title}"
        evidence = evidence if source is turn else [citing(source), *evidence]
    elif not query_terms(said):
        return []
    record = excerpt.record_id("convention", canonical(title))
    for other in _rules_like(excerpt, title):
        if _gives_way_to(other, turn, said, title):
            return []
        if _is_a_repeat_of(other, record, title):
            record = other.id
    return [note(record, title, turn, evidence, chance)]


def _question_answered(excerpt: Excerpt, place: int, said: str) -> tuple[Turn, str] | None:
    """Only for words that make no sense alone."""
    turn = excerpt.turns[place]
    if len(subject_terms(said)) >= _SELF_CONTAINED or not turn.text.lstrip().startswith(said):
        return None
    if turn.detail.kind is TurnKind.ANSWER and turn.detail.question:
        return turn, turn.detail.question[:200]
    if not _ANSWERS.match(said):
        return None
    earlier = chain(reversed(excerpt.turns[:place]), excerpt.earlier())
    before = next((each for each in earlier if each.role != "tool"), None)
    question = before and before.role == "agent" and _LAST_QUESTION.search(before.text[-300:])
    return (before, question[0].strip()) if before and question else None


def _rules_like(excerpt: Excerpt, title: str) -> list[Record]:
    found = records_with(excerpt.graph, query_terms(title), _RECORDS_COMPARED)
    return [record for record in found if record.type in _RULES and record.reason != DOUBLED]


def _gives_way_to(other: Record, turn: Turn, said: str, title: str) -> bool:
    """A better reader has recorded these words already, or somebody has dropped them."""
    if other.extracted:
        return False
    for item in other.evidence:
        if item.locator == turn.id and item.quote and (item.quote in said or said in item.quote):
            return True
    return other.active and says_the_same(other.title, title)


def _is_a_repeat_of(other: Record, record: str, title: str) -> bool:
    same_audience = private_mark(other.id) == private_mark(record)
    was_noted = Flag.NOTED in other.flags or CHANCE in other.attributes
    return was_noted and same_audience and says_the_same(other.title, title)

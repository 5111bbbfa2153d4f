"""The person's own recent sentences, which fill the room that records leave."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, tzinfo

from grove.core.notes import FADES_AFTER, LASTING
from grove.core.records import Record
from grove.core.rendering import day, one_line
from grove.core.short_ids import short_turn_id
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.core.work import headline, plan_title
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.graph.conversations import requests_of, typed_lately
from grove.recall.statements.pastes import own_sentences
from grove.recall.statements.scorer import lasting_chances
from grove.recall.statements.standing import may_be_repeated, quoting, records_resting_on
from grove.recall.text.sentences import statements_in
from grove.recall.text.wording import contradicts, is_only_a_question, is_permission, subject_terms

LATEST_WORDS = "The person's other recent words, newest first (a later one may overrule)"
THIS_CONVERSATION = "Earlier in this conversation, the person said"
_TURNS_READ = 120
_FOR_A_LINE = 25  # bytes, for its id and date
_WORTH_A_LINE = 0.1  # the chance of lasting
_REQUEST = 320  # characters
_QUESTION = 120
_NUMBER = re.compile(r"\d")


def latest_words(
    graph: Graph,
    branch: str | None,
    latest: datetime,
    is_said_already: Callable[[str], bool],
    room: int,
    zone: tzinfo,
) -> list[Item]:
    """Sentences that tell something, and that no record speaks for."""
    turns = typed_lately(graph, branch, latest - FADES_AFTER, _TURNS_READ) if room > 100 else []
    records = records_resting_on(graph, turns)
    telling: dict[str, tuple[Turn, float]] = {}
    for turn in turns:
        for sentence, chance in _telling(turn):
            if not (quoting(records, turn, sentence) or is_said_already(sentence)):
                telling.setdefault(sentence, (turn, chance))
    # Where not all fit, those that are plainly for the moment go first.
    is_crowded = sum(len(sentence) + _FOR_A_LINE for sentence in telling) > room
    by_turn = defaultdict(list)
    for sentence, (turn, chance) in telling.items():
        if chance >= _WORTH_A_LINE or not is_crowded:
            by_turn[turn.id].append(sentence)
    items = []
    for turn in turns:
        if turn.id in by_turn and room > 0:
            own = {sentence.text for sentence in own_sentences(graph, turn)}
            if said := " ".join(sentence for sentence in by_turn[turn.id] if sentence in own):
                if about := _put_right_by(graph, turn, turns, records):
                    said = f"{about} → {said}"
                items.append(Item([turn.id], _line(turn, said, zone)))
                room -= len(said) + _FOR_A_LINE
    return items


def _put_right_by(graph: Graph, turn: Turn, turns: Sequence[Turn], records: list[Record]) -> str:
    """A correction such as "No, 90" makes no sense without the person's words before it."""
    if turn.detail.question or not contradicts(turn.text):
        return ""
    earlier = (other for other in turns if other.thread == turn.thread and other.seq < turn.seq)
    before = max(earlier, key=lambda other: other.seq, default=None)
    if before is None:
        return ""
    sentences = [each.text for each in own_sentences(graph, before)]
    said = " ".join(each for each in sentences if may_be_repeated(records, before, each))
    return headline(said, _QUESTION)


def own_requests(graph: Graph, conversation: str, zone: tzinfo) -> tuple[Section, list[int]]:
    """For after a compaction: in order, with their places in order of need.

    The first request and the last few say what the work is. Constraints come next.
    """
    items, needs = list[Item](), []
    requests = requests_of(graph, conversation)
    for place, turn in enumerate(requests):
        sentences = [each.text for each in statements_in(turn)]
        chance = max(lasting_chances(sentences), default=0)
        said = plan_title(turn.text) if turn.detail.kind is TurnKind.PLAN else " ".join(sentences)
        said = turn.text if turn.detail.picked else said
        if len(subject_terms(said)) < 2 and chance < LASTING and not turn.detail.question:
            continue
        is_at_an_end = not items or place >= len(requests) - 3
        needs.append(chance + is_at_an_end)
        short = said if len(said) <= _REQUEST else _gist(sentences or [said])
        items.append(Item([turn.id], _line(turn, short, zone), _line(turn, said, zone)))
    order = sorted(range(len(items)), key=lambda place: (needs[place], place), reverse=True)
    return Section(THIS_CONVERSATION, items), order


def _gist(sentences: Sequence[str]) -> str:
    """A long request's first sentence, and its constraints."""
    chances = lasting_chances(sentences)
    kept = [s for s, chance in zip(sentences[1:], chances[1:], strict=True) if chance >= LASTING]
    return " … ".join([headline(sentences[0], _REQUEST), *kept[:4]])


def _telling(turn: Turn) -> Iterator[tuple[str, float]]:
    """Each sentence that states something, with its chance of lasting."""
    sentences = [sentence.text for sentence in statements_in(turn)]
    for sentence, chance in zip(sentences, lasting_chances(sentences), strict=True):
        has_a_subject = len(subject_terms(sentence)) >= (1 if len(sentences) > 1 else 2)
        tells = has_a_subject or (contradicts(sentence) and _NUMBER.search(sentence))
        if tells and not is_only_a_question(sentence) and not is_permission(sentence):
            yield sentence, chance


def _line(turn: Turn, said: str, zone: tzinfo) -> str:
    if turn.detail.kind is TurnKind.PLAN:
        said = f"Approved the plan: {said}"
    elif question := headline(turn.detail.question, _QUESTION):
        said = f"{question} → {said}"
    name = "" if turn.speaker in ("user", "human", "assistant") else f"{turn.speaker}, "
    return one_line(f"- [{short_turn_id(turn.id)}] {said} ({name}{day(turn.at, zone)})")

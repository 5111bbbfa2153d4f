"""Finds what a person said later that changes an old value, so that the two are shown together."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from grove.core.terms import query_terms
from grove.core.times import micros
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_seq
from grove.recall.index.columns import NO_ROWS, Mask, Rows
from grove.recall.index.turns import NOBODY, TurnIndex
from grove.recall.ranking.exchanges import next_request, row_of
from grove.recall.statements.pastes import own_sentences
from grove.recall.statements.standing import may_be_repeated, records_resting_on
from grove.recall.text.sentences import statements_in
from grove.recall.text.wording import amends, announces_a_change, contradicts, subject_terms

_TERMS = 30  # of each claim
_TURNS_READ = 6
_OPENING = 3  # sentences
_ENOUGH_TO_TELL = 200  # turns
_FEW_CONVERSATIONS = 4  # a word that comes up in more names a topic, and not a value


class Correctable(NamedTuple):
    id: str  # of a turn or a record
    text: str
    at: datetime


class Correction(NamedTuple):
    turn: Turn
    said: str


def corrections_of(
    graph: Graph,
    index: TurnIndex,
    holding: Callable[[list[str]], Mapping[str, Rows]],
    wanted: Mask,
    claims: Sequence[Correctable],
) -> dict[str, Correction]:
    """By claim: the latest sentence that announces a change and names a rare word of the claim."""
    terms = {claim.id: subject_terms(claim.text)[:_TERMS] for claim in claims}
    postings = holding(sorted({term for each in terms.values() for term in each} - index.topics))
    rare = {term for term, rows in postings.items() if _is_rare(index, rows)}
    index.topics |= postings.keys() - rare  # their lists are the longest, so each is read once
    later = {}
    for claim in claims:
        holders = [postings[term] for term in terms[claim.id] if term in rare]
        rows = np.unique(np.concatenate([NO_ROWS, *holders]))
        rows = rows[wanted[rows] & index.is_human[rows] & (index.at[rows] >= micros(claim.at))]
        latest = rows[np.argsort(index.at[rows], kind="stable")][::-1][:_TURNS_READ]
        later[claim.id] = index.keys[latest].tolist()
    turns = turns_by_seq(graph, {seq for seqs in later.values() for seq in seqs})
    changing = {seq: turn for seq, turn in turns.items() if announces_a_change(turn.text)}
    found = {}
    for claim in claims:
        candidates = [changing[seq] for seq in later[claim.id] if seq in changing]
        if correction := _first_change(candidates, rare.intersection(terms[claim.id]), claim):
            found[claim.id] = correction
    return found


def corrections_on_the_spot(
    graph: Graph, index: TurnIndex, wanted: Mask, turns: Sequence[Turn]
) -> dict[str, Correction]:
    """By turn: the person's next words, if they put it right. They need share no word with it."""
    rows = {turn.id: next_request(index, row_of(index, turn.seq)) for turn in turns}
    seqs = {key: int(index.keys[r]) for key, r in rows.items() if r is not None and wanted[r]}
    following = turns_by_seq(graph, set(seqs.values()))
    found = {}
    for turn in turns:
        later = following.get(seqs.get(turn.id, NOBODY))
        puts_right = amends if turn.role == "human" else contradicts
        if later and puts_right(later.text) and (said := _opening(graph, later)):
            found[turn.id] = Correction(later, said)
    return found


def _opening(graph: Graph, turn: Turn) -> str:
    records = records_resting_on(graph, [turn])
    sentences = [each.text for each in own_sentences(graph, turn)[:_OPENING]]
    return " ".join(each for each in sentences if may_be_repeated(records, turn, each))


def _is_rare(index: TurnIndex, rows: Rows) -> bool:
    speech = rows[~index.is_tool[rows]]
    return len(set(index.threads.column[speech[:_ENOUGH_TO_TELL]].tolist())) <= _FEW_CONVERSATIONS


def _first_change(turns: list[Turn], rare: set[str], claim: Correctable) -> Correction | None:
    for turn in turns:
        sentences = statements_in(turn)
        for place, sentence in enumerate(sentences):
            if (
                turn.id == claim.id
                or sentence.text in claim.text
                or rare.isdisjoint(query_terms(sentence.text))
            ):
                continue
            # The change may be announced just before or after: "Forget WeasyPrint. We use Typst."
            end = sentences[min(place + 1, len(sentences) - 1)].end
            said = turn.text[sentences[max(place - 1, 0)].start : end]
            if announces_a_change(said):
                return Correction(turn, said)
    return None

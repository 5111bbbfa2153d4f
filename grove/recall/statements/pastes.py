"""Tells a person's own sentences from those that they copied out of a file or an agent's reply."""

import re
from collections.abc import Sequence

from grove.core.terms import query_terms
from grove.core.turns import Turn, normalise_quote
from grove.graph import Graph
from grove.graph.lookups import turns_with
from grove.recall.text.sentences import Sentence, statements_in

_SENTENCE_BREAK = re.compile(r"(?<=[.!?:])\s+|\n+")
_FEWEST_TERMS = 4  # anybody may type a shorter sentence by chance
_TERMS_SEARCHED = 12
_SOURCES_READ = 8
_SHORTEST_TEMPLATE = 160  # characters


def own_sentences(graph: Graph, turn: Turn) -> Sequence[Sentence]:
    """A paste has no mark at its end, and a tool's output is clipped, so all after one is left."""
    sentences = statements_in(turn)
    for place, sentence in enumerate(sentences):
        if _was_copied(graph, turn, sentence.text):
            return sentences[:place]
    return sentences


def is_canned(graph: Graph, turn: Turn) -> bool:
    """Nobody types the same long prompt twice: a button or a template sent it."""
    if len(turn.text) < _SHORTEST_TEMPLATE:
        return False
    said = normalise_quote(turn.text)
    return any(
        other.role == "human"
        and other.thread != turn.thread
        and normalise_quote(other.text) == said
        for other in _holding(graph, turn.text)
    )


def without_tool_output(graph: Graph, reply: str) -> str:
    """What a file or a command said must not pass for advice because an agent repeated it."""
    sentences = {each: each.strip("…>-*# ") for each in _SENTENCE_BREAK.split(reply)}
    sources = [source for words in sentences.values() if (source := _tool_behind(graph, words))]
    own = (each for each, words in sentences.items() if not any(s.holds(words) for s in sources))
    return " ".join(own)


def _tool_behind(graph: Graph, sentence: str) -> Turn | None:
    if len(query_terms(sentence)) < _FEWEST_TERMS:
        return None
    sources = [turn for turn in _holding(graph, sentence) if turn.holds(sentence)]
    first = min(sources, key=lambda source: (source.at, source.seq), default=None)
    # An agent's own command, such as a commit, holds words that its reply then repeats.
    is_output = first and first.role == "tool" and sentence not in first.detail.command
    return first if is_output else None


def _was_copied(graph: Graph, turn: Turn, sentence: str) -> bool:
    if len(query_terms(sentence)) < _FEWEST_TERMS:
        return False
    sources = [
        other
        for other in _holding(graph, sentence)
        if (other.at, other.seq) < (turn.at, turn.seq) and other.holds(sentence)
    ]
    # If a person said it first, then the file or the agent copied it from them.
    first = min(sources, key=lambda source: (source.at, source.seq), default=turn)
    if first.role == "agent":  # to repeat a short suggestion is to adopt it
        return len(query_terms(sentence)) >= 2 * _FEWEST_TERMS
    return first.role == "tool" or not (first is turn or _typed(first, sentence))


def _typed(turn: Turn, sentence: str) -> bool:
    return any(sentence in each.text for each in statements_in(turn))


def _holding(graph: Graph, text: str) -> list[Turn]:
    terms = sorted(query_terms(text), key=len, reverse=True)[:_TERMS_SEARCHED]
    return turns_with(graph, terms, _SOURCES_READ, every=True)

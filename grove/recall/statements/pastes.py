"""Tells a person's own sentences from those that they copied out of a file or an agent's reply."""

import re
from collections.abc import Sequence

from grove.core.terms import query_terms
from grove.core.turns import Turn, normalise_quote
from grove.graph import Graph
from grove.graph.lookups import first_turns_saying
from grove.recall.text.sentences import Sentence, statements_in

_SENTENCE_BREAK = re.compile(r"(?<=[.!?:])\s+|\n+")
_FEWEST_TERMS = 4  # anybody may type a shorter sentence by chance
_SOURCES_READ = 8
_PROMPTS_READ = 50
_NEARBY = 50_000  # turns each way, so that a search costs no more in a larger store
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
        other.thread != turn.thread and normalise_quote(other.text) == said
        for other in first_turns_saying(graph, turn.text, _around(turn.seq), _PROMPTS_READ, "human")
    )


def without_tool_output(graph: Graph, reply: str, near: int) -> str:
    """What a file or a command said must not pass for advice because an agent repeated it.

    `near` is the seq of some turn of its conversation.
    """
    sentences = {each: each.strip("…>-*# ") for each in _SENTENCE_BREAK.split(reply)}
    sources = list(filter(None, (_tool_behind(graph, words, near) for words in sentences.values())))
    own = (each for each, words in sentences.items() if not any(s.holds(words) for s in sources))
    return " ".join(own)


def _tool_behind(graph: Graph, sentence: str, near: int) -> Turn | None:
    if len(query_terms(sentence)) < _FEWEST_TERMS:
        return None
    first = _first_source(graph, sentence, near)
    # An agent's own command, such as a commit, holds words that its reply then repeats.
    is_output = first and first.role == "tool" and sentence not in first.detail.command
    return first if is_output else None


def _was_copied(graph: Graph, turn: Turn, sentence: str) -> bool:
    if len(query_terms(sentence)) < _FEWEST_TERMS:
        return False
    # If a person said it first, then the file or the agent copied it from them.
    first = _first_source(graph, sentence, turn.seq)
    if first is None or (first.at, first.seq) >= (turn.at, turn.seq):
        return False
    if first.role == "agent":  # to repeat a short suggestion is to adopt it
        return len(query_terms(sentence)) >= 2 * _FEWEST_TERMS
    return first.role == "tool" or not _typed(first, sentence)


def _first_source(graph: Graph, sentence: str, near: int) -> Turn | None:
    found = first_turns_saying(graph, sentence, _around(near), _SOURCES_READ)
    return next((turn for turn in found if turn.holds(sentence)), None)


def _around(seq: int) -> range:
    return range(seq - _NEARBY, seq + _NEARBY)


def _typed(turn: Turn, sentence: str) -> bool:
    return any(sentence in each.text for each in statements_in(turn))

"""The labelled sentences that the scorer learns from."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from bench.histories.labels import Labels, bare
from grove.core.turns import Turn
from grove.recall.text.sentences import statements_in

_HERE = Path(__file__).parent
# A label is a chance, so an arguable sentence pulls neither way.
_OF_HASHED = {"keep": 1.0, "maybe": 0.35, "passing": 0.0}
_MAYBE, _BESIDE_A_LABEL = 0.5, 0.25
_INVENTED_WEIGHT = 1.5
_LEAST_OVERLAP = 14  # characters


class Example(NamedTuple):
    text: str
    in_turn: int  # the number of sentences in its turn
    chance: float
    weight: float = 1


def from_history(turns: Iterable[Turn], labels: Labels) -> Iterator[Example]:
    keep = list(map(bare, labels.keep_phrases))
    maybe = list(map(bare, labels.maybe_phrases))
    for turn in turns:
        said = bare(turn.text)
        kept = [phrase for phrase in keep if phrase in said]
        arguable = [phrase for phrase in maybe if phrase in said]
        sentences = statements_in(turn)
        for sentence in sentences:
            if _overlaps(bare(sentence.text), kept):
                chance = 1.0
            elif _overlaps(bare(sentence.text), arguable):
                chance = _MAYBE
            else:
                chance = _BESIDE_A_LABEL * bool(kept or arguable)
            yield Example(sentence.text, len(sentences), chance)


def from_hashes(turns: Iterable[Turn]) -> Iterator[Example]:
    """labels.json knows sentences of other people's logs by their hashes, and holds no text."""
    hashes = json.loads((_HERE / "labels.json").read_text())
    unused = {key: _OF_HASHED[label] for label, keys in hashes.items() for key in keys.split()}
    for turn in turns:
        sentences = statements_in(turn)
        for sentence in sentences:
            plain = " ".join(sentence.text.casefold().split())
            key = hashlib.sha256(plain.encode()).hexdigest()[:8]
            if key in unused:
                yield Example(sentence.text, len(sentences), unused.pop(key))


def invented() -> Iterator[Example]:
    groups = yaml.safe_load((_HERE / "examples.yaml").read_text(encoding="utf-8"))
    for label, chance in (("lasting", 1.0), ("passing", 0.0)):
        for place, text in enumerate(groups[label]):
            yield Example(text, 1 + place % 3, chance, _INVENTED_WEIGHT)


def _overlaps(sentence: str, phrases: list[str]) -> bool:
    """A labelled phrase may run from one sentence into the next."""
    for phrase in phrases:
        if phrase in sentence or (len(sentence) >= _LEAST_OVERLAP and sentence in phrase):
            return True
        for size in range(max(_LEAST_OVERLAP, len(phrase) // 2), len(phrase)):
            if sentence.endswith(phrase[:size]) or sentence.startswith(phrase[-size:]):
                return True
    return False

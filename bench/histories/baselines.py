"""What one gets from the same turns with no memory system."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from bench.histories.measures import Kept
from grove.core.turns import Turn

_WORD = re.compile(r"\w{3,}")
_LONGEST_LINE = 400


class LatestWords:
    """The person's turns, newest first, whatever is asked."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        typed = sorted((t for t in turns if t.role == "human"), key=lambda t: t.at, reverse=True)
        self._text = "\n".join(dict.fromkeys(turn.text[:_LONGEST_LINE] for turn in typed))

    def brief(self) -> str:
        return self._text

    def on_prompt(self, prompt: str) -> str:
        return ""

    def answer(self, question: str) -> str:
        return self._text

    def kept(self) -> list[Kept]:
        return []


class Grep:
    """The lines of speech that hold at least two of the query's words, the rarest words first."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        speech = (turn.text for turn in turns if turn.role != "tool")
        lines = {line[:_LONGEST_LINE]: None for text in speech for line in text.splitlines()}
        self._words = {line: set(_WORD.findall(line.casefold())) for line in lines}
        self._counts = Counter(word for words in self._words.values() for word in words)

    def brief(self) -> str:
        return ""

    def on_prompt(self, prompt: str) -> str:
        return self.answer(prompt)

    def answer(self, question: str) -> str:
        asked = set(_WORD.findall(question.casefold()))
        scores = {}
        for line, words in self._words.items():
            if len(held := words & asked) >= 2:
                scores[line] = sum(math.log(len(self._words) / self._counts[w]) for w in held)
        return "\n".join(sorted(scores, key=scores.__getitem__, reverse=True)[:200])

    def kept(self) -> list[Kept]:
        return []

"""What the repository's own files tell an agent already, which a brief need not repeat."""

import re

from grove.core.records import Record
from grove.core.terms import query_terms
from grove.phases.shared.wording import includes

_BREAK = re.compile(r"(?<=[.!?;])\s+|\n(?=\s*(?:[-*#>|]|\d+\.|\n))")


class Instructions:
    """The text of AGENTS.md and CLAUDE.md, by sentence."""

    def __init__(self, text: str) -> None:
        self._sentences = [(each, set(query_terms(each))) for each in _BREAK.split(text) if each]

    def say(self, text: str) -> bool:
        pieces = [piece for piece in _BREAK.split(text) if piece.strip()]
        return bool(self._sentences and pieces) and all(map(self._say_sentence, pieces))

    def cover(self, record: Record) -> bool:
        return self.say(record.title) and (not record.body or self.say(record.body))

    def _say_sentence(self, sentence: str) -> bool:
        terms = set(query_terms(sentence))
        return any(
            includes(written, sentence)
            for written, held in self._sentences
            if 2 * len(terms & held) >= len(terms)
        )

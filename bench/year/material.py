"""Real conversations, cut to length and respelt, so that a few weeks can fill a year.

Each pass over the material shuffles the vowels of half of the uncommon words. So the vocabulary
grows as a real one does, and files and names differ, while lengths, roles and details stay real.
"""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count, permutations
from pathlib import Path

from bench.driver import Unmeasurable
from bench.histories.logs import captured_turns, unpack
from grove.capture.reading import LogPlace, Message
from grove.core.turn_details import TurnDetail
from grove.core.turns import Turn
from grove.core.values import digest

VOWELS = "aeiou"
_MARKS = "\x01\x02\x03\x04\x05"  # stand for the vowels that are shuffled
_MARKS_IN_JSON = [f"\\u{ord(mark):04x}" for mark in _MARKS]
_MARKING = str.maketrans(VOWELS, _MARKS)
_SPELLINGS = ["".join(order) for order in permutations(VOWELS)]
_WORD = re.compile(r"\b[A-Za-z]{5,}\b")
_COMMON_WORDS = 600
_LONGEST_PAUSE = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Template:
    """A real turn, with marks in place of the vowels that vary."""

    turn: Turn
    text: str
    detail: str  # as JSON


@dataclass(frozen=True, slots=True)
class Sitting:
    """A run of one real conversation's turns, and the spelling to give them."""

    templates: Sequence[Template]
    spelling: str

    def messages(self, conversation: str, start: datetime) -> Iterator[Message]:
        at, before = start, self.templates[0].turn.at
        for line, template in enumerate(self.templates, 1):
            turn = template.turn
            at += min(max(turn.at - before, timedelta(seconds=1)), _LONGEST_PAUSE)
            before = turn.at
            yield Message(
                id=digest(conversation, str(line)),
                conversation=conversation,
                role=turn.role,
                speaker=turn.speaker,
                text=self._spelt(template.text, _MARKS),
                at=at,
                line=line,
                origin=LogPlace(),
                detail=TurnDetail.model_validate_json(self._spelt(template.detail, _MARKS_IN_JSON)),
            )

    def _spelt(self, text: str, marks: Sequence[str]) -> str:
        for mark, vowel in zip(marks, self.spelling, strict=True):
            text = text.replace(mark, vowel)
        return text


class Material:
    """The conversations of every history in a folder."""

    def __init__(self, histories: Path, scratch: Path) -> None:
        archives = sorted(histories.glob("*.tar.xz"))
        if not archives:
            raise Unmeasurable(f"{histories} holds no NAME.tar.xz.")
        turns: list[Turn] = []
        for number, archive in enumerate(archives):
            logs = unpack(archive, scratch / f"logs-{number}", scratch / f"checkout-{number}")
            turns += captured_turns(logs, scratch / f"home-{number}")
        words = Counter(word.lower() for turn in turns for word in _WORD.findall(turn.text))
        self._common = {word for word, _ in words.most_common(_COMMON_WORDS)}
        self._conversations: defaultdict[str, list[Template]] = defaultdict(list)
        for turn in turns:
            detail = turn.detail.cleaned(self._marked).model_dump_json()
            self._conversations[turn.thread].append(Template(turn, self._marked(turn.text), detail))

    def sittings(self, length: int, seed: str) -> Iterator[Sitting]:
        """Without end. Their mean length is `length`, and the first pass is spelt as it was."""
        chance, owed = random.Random(seed), 0
        for passes in count():
            spelling = chance.choice(_SPELLINGS) if passes else VOWELS
            conversations = list(self._conversations.values())
            chance.shuffle(conversations)
            for templates in conversations:
                while templates:
                    owed += length
                    size = max(2, round(owed * chance.uniform(0.3, 1.7)))
                    yield Sitting(templates[:size], spelling)
                    owed -= len(templates[:size])
                    templates = templates[size:]

    def _marked(self, text: str) -> str:
        return _WORD.sub(lambda found: self._marked_word(found[0]), text)

    def _marked_word(self, word: str) -> str:
        plain = word.lower()
        varies = plain not in self._common and zlib.crc32(plain.encode()) % 2
        return word.translate(_MARKING) if varies else word

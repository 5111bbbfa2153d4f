"""A person's turn, with what the turn before it put to them."""

import re
from dataclasses import dataclass, field

from grove.core.speech import cues
from grove.core.speech.words import is_question, sentences, words
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn, normalise_quote

_MARKER = re.compile(r"(?:^|(?<=\s))[(*#]*(\d{1,2}|[A-Ha-h])(?:[.):]\**\s|[．、）])", re.MULTILINE)
_REPLY_TOKEN = re.compile(r"\d+|[^\W\d]+")
_STANDS_ALONE = 2  # words; a question with fewer ("Shall I go ahead?") points at what came before
_MOST_SENTENCES = 200  # of a long turn, counted from its end


@dataclass(frozen=True, slots=True)
class Offer:
    """What was put to a person, less the options that their reply passed over."""

    turn: Turn
    parts: list[str]  # each thing that the reply could be agreeing to
    is_asked: bool  # and not merely told
    passed_over: list[str] = field(default_factory=list)
    lead_in: str = ""  # the question that all the options share
    is_open_list: bool = False  # it lists several things, and the reply picks none

    @property
    def text(self) -> str:
        return "\n".join(self.parts)


@dataclass(frozen=True, slots=True)
class Exchange:
    """A person's turn, and the agent's words just before it, if there were any."""

    turn: Turn
    before: Turn | None = None

    @property
    def prompt(self) -> str:
        """All that the person was responding to."""
        detail = self.turn.detail
        if detail.question:
            options = [f"{option.label}: {option.description}" for option in detail.options]
            return "\n".join([detail.question, *options])
        return self.before.text if self.before else ""

    def passage(self, quote: str) -> tuple[str, str]:
        """The sentence before the quote, and the whole sentences that the quote lies in."""
        said, wanted = sentences(self.turn.text), normalise_quote(quote)
        start = normalise_quote(self.turn.text).find(wanted)
        earlier, within, offset = "", [], 0
        for sentence in said:
            end = offset + len(normalise_quote(sentence))
            if end <= start:
                earlier = sentence
            elif offset < start + len(wanted):
                within.append(sentence)
            offset = end
        return earlier, "\n".join(within)

    def offer(self, reply: str) -> Offer | None:
        if self.turn.detail.question:
            return self._asked_by_tool(reply)
        if self.before is None:
            return None
        said = sentences(self.before.text)[-_MOST_SENTENCES:]
        questions = [one for one in said if is_question(one) or cues.has(one, "offering")]
        stem, items = _list_in(self.before.text)
        if picked := _picked(reply, list(items)):
            parts = [f"{stem} {items[marker]}".strip() for marker in picked]
            others = [item for marker, item in items.items() if marker not in picked]
            return Offer(self.before, parts, is_asked=True, passed_over=others, lead_in=stem)
        if questions and words(questions[-1]).weight >= _STANDS_ALONE:
            return Offer(self.before, questions, is_asked=True)
        is_asked = bool(questions) or self.before.detail.kind is TurnKind.PLAN
        if questions and (place := said.index(questions[-1])):
            said[place - 1 : place + 1] = [f"{said[place - 1]} {said[place]}"]
        return Offer(self.before, said, is_asked, is_open_list=bool(items))

    def _asked_by_tool(self, reply: str) -> Offer:
        detail, answer = self.turn.detail, cues.plain(self.turn.text)
        markers = _picked(reply, [str(number + 1) for number in range(len(detail.options))])
        labels = [cues.plain(option.label) for option in detail.options]
        chosen = [label for label in labels if label == answer.strip()]
        if not chosen and detail.picked:  # several were ticked
            chosen = [label for label in labels if label in answer]
        if not chosen:
            chosen = [labels[int(marker) - 1] for marker in markers]
        parts, others = [], []
        for label, option in zip(labels, detail.options, strict=True):
            text = f"{option.label} {option.description}".strip()
            if label in chosen:
                parts.append(f"{detail.question} {text}")
            else:
                others.append(text)
        if not parts:
            return Offer(self.turn, [detail.question], is_asked=True)
        return Offer(self.turn, parts, is_asked=True, passed_over=others, lead_in=detail.question)


def _list_in(text: str) -> tuple[str, dict[str, str]]:
    """The sentence that leads into the last numbered or lettered list, and its items by marker."""
    run: list[re.Match[str]] = []
    last_list: list[re.Match[str]] = []
    for marker in _MARKER.finditer(text):
        name = marker[1].lower()
        if name in ("1", "a"):
            run = [marker]
        elif run and name == _following(run[-1][1].lower()):
            last_list = run = [*run, marker]
    if not last_list:
        return "", {}
    items = {}
    ends = [marker.start() for marker in last_list[1:]]
    for marker, end in zip(last_list, [*ends, None], strict=True):
        item = text[marker.end() : end]
        if end is None:
            item = re.split(r"\n(?!\s*[-*] | )|(?<=[.?])\s+(?=[^.?\n]*\?)", item)[0]
        items[marker[1].lower()] = " ".join(item.split())
    lead_in = sentences(text[: last_list[0].start()])
    return lead_in[-1] if lead_in else "", items


def _following(marker: str) -> str:
    return str(int(marker) + 1) if marker.isdigit() else chr(ord(marker) + 1)


def _picked(reply: str, markers: list[str]) -> list[str]:
    """The items that a reply names, as in "do 2", "the second" or "B"."""
    tokens = _REPLY_TOKEN.findall(cues.plain(reply))
    named = set()
    for position, token in enumerate(tokens):
        number = cues.numbers().get(token, token)
        is_article = token == "a" and position < len(tokens) - 1 and "A" not in reply.split()
        if number.isdecimal() and len(number) <= 2:
            named.update(markers[int(number) - 1 : int(number)])
        elif token == "last":
            named.update(markers[-1:])
        elif not is_article:
            named.add(token)
    return [marker for marker in markers if marker in named]

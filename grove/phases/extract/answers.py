"""An answered question is a decision, unless it only asked how to go on."""

import re
from collections.abc import Iterator

from grove.core.changes import Put
from grove.core.ids import canonical
from grove.core.turn_details import Option, TurnKind
from grove.core.turns import Turn
from grove.core.values import Basis
from grove.core.work import headline, opening
from grove.phases.extract.excerpt import SOURCE, Excerpt, Finding, citing_start

_QUESTION = 140  # characters, in a title
_ANSWER = 160
_PART = 1_000  # of a body
_OPTION = 200
_SHORT_QUESTION = 6  # words; such a one leans on the sentence before it
_RECOMMENDED = re.compile(r"\s*\(recommended\)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+(?=[^a-z])|(?<=[。？])|\n+")

_LEAVE_TO_GO_ON = re.compile(
    r"^(?:\w+, )?(?:(?:shall|should|can|may) (?:i|we)|(?:are you |are we )?ready to|ok(?:ay)? to"
    r"|(?:do you )?want (?:me )?to|would you like (?:me )?to)?"
    r" ?(?:proceed|continue|go ahead|go on|carry on|keep going|move on|start|begin)"
    r"(?: (?:to|with|on) (?:the )?(?:next|phase|step|this|that|it|plan|implement\w*)\b.*"
    r"| implement\w*.*| now)?\W*$"
    r"|\b(?:what(?:'s| is) (?:the )?next|what (?:next|now)|next step|anything else"
    r"|is (?:it|this) ready|(?:looks?|sounds?) (?:good|right|ok)|makes? sense)\b"
    r"|^¿?(?:sigo|contin[uú]o|procedo|(?:je|on) continue|soll ich (?:weitermachen|fortfahren))\b",
    re.IGNORECASE,
)
_ASKS_PERMISSION = re.compile(
    r"^(?:can|may) i\b|^(?:is it )?ok(?:ay)? (?:if i|to)\b", re.IGNORECASE
)
_AGREES = re.compile(r"(?:yes|ok(?:ay)?|sure|go ahead)\b", re.IGNORECASE)
# A question on how this conversation is run: it is about one of the two speakers, and a chore.
_ABOUT_THE_SPEAKERS = re.compile(r"\b(?:you (?:like|want|prefer)|(?:should|shall|can) i)\b", re.I)
_CHORE = re.compile(
    r"(?<![\w/.-])(?:commit|push|review|check in|present|phases?|feedback|open a (?:pr|pull)"
    r"|handle it|like to implement)|-review\b",
    re.IGNORECASE,
)
_ASKS_BACK = re.compile(r"(?:\w+,? )?(?:what|which|why|how|can you|could you)\b[^.!]*\?", re.I)


def answered_questions(excerpt: Excerpt) -> Iterator[Finding]:
    for turn in excerpt.turns:
        detail = turn.detail
        is_answer = turn.role == "human" and detail.kind is TurnKind.ANSWER
        if not is_answer or not detail.question.strip() or not _decides(turn):
            continue
        # The same question with the same options is the same matter, so a new answer changes it.
        matter = sorted(canonical(_label(option.label)) for option in detail.options) or turn.id
        answer = headline(_label(turn.text), _ANSWER)
        decision = Put(
            id=excerpt.record_id("decision", "answer", detail.question, matter),
            title=f"{_short_question(detail.question)} → {answer}",
            body=_body(turn),
            status="accepted",
            attributes={SOURCE: "answered question"},
            basis=Basis.STATED,
            evidence=[citing_start(turn)],
        )
        yield Finding(decision)


def _decides(answer: Turn) -> bool:
    if not answer.detail.picked and _ASKS_BACK.fullmatch(answer.text):
        return False
    sentences = _sentences(answer.detail.question)
    asked = sentences[_first_asking(sentences)].replace("’", "'")
    is_permission = _ASKS_PERMISSION.search(asked) and _AGREES.match(answer.text)
    is_procedure = _ABOUT_THE_SPEAKERS.search(asked) and _CHORE.search(asked)
    return not (_LEAVE_TO_GO_ON.search(asked) or is_permission or is_procedure)


def _sentences(question: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(question) if part.strip()]


def _first_asking(sentences: list[str]) -> int:
    asking = (n for n, sentence in enumerate(sentences) if sentence.endswith(("?", "？")))
    return next(asking, len(sentences) - 1)


def _short_question(question: str) -> str:
    if len(question) <= _QUESTION:
        return headline(question, _QUESTION)
    sentences = _sentences(question)
    index = _first_asking(sentences)
    asked = headline(sentences[index], _QUESTION)
    if index and len(asked.split()) <= _SHORT_QUESTION:
        return f"{headline(sentences[index - 1], _QUESTION - len(asked))} {asked}"
    return asked


def _body(answer: Turn) -> str:
    detail = answer.detail
    lines = [f"The agent asked: {opening(detail.question, _PART)}"]
    if not detail.picked:
        lines.append(f"The person answered: {opening(answer.text, _PART)}")
        # A typed answer may name an option by its number, so none is called turned down.
        offered = [f"{n}. {_described(option)}" for n, option in enumerate(detail.options, 1)]
        return "\n".join(lines + [f"Options offered: {'; '.join(offered)}"] * bool(offered))
    chosen = [option for option in detail.options if option.label == answer.text]
    chosen = chosen or [option for option in detail.options if option.label in answer.text]
    others = [option for option in detail.options if option not in chosen]
    lines.append(f"Chosen: {'; '.join(map(_described, chosen)) or answer.text}")
    if others:
        lines.append(f"Turned down: {'; '.join(map(_described, others))}")
    return "\n".join(lines)


def _described(option: Option) -> str:
    reason = f" ({headline(option.description, _OPTION)})" if option.description else ""
    return _label(option.label) + reason


def _label(text: str) -> str:
    return _RECOMMENDED.sub("", text)

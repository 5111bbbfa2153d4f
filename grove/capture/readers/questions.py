"""An agent's questions to a person, and the answers, in the shapes that question tools use."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from grove.capture.readers.prompts import is_canned
from grove.capture.readers.tools import Call, parsed, rendered
from grove.capture.readers.values import Json, as_list, as_name, as_object, as_text
from grove.core.turn_details import Option

_QUESTION_TOOLS = frozenset(
    {"askuserquestion", "askuser", "question", "requestuserinput", "askfollowupquestion"}
)
_NOTE = ", user_note: "  # how Codex adds typed words to a choice
_NUMBERED = re.compile(r"^(\d{1,2})\. ", re.MULTILINE)
_LEAD_IN = re.compile(
    r"(?:the )?user(?:'s)? (?:responses?|responded|answers?|answered|selected)\b[^:\n]{0,20}:\s*",
    re.IGNORECASE,
)
_AFTER_THE_ANSWERS = re.compile(r'"(?: selected preview:| user notes:|\. You can now continue)')


class Question(NamedTuple):
    text: str
    options: tuple[Option, ...] = ()
    id: str = ""


class GivenAnswer(NamedTuple):
    question: Question
    text: str

    @property
    def picked(self) -> bool:
        """Whether it is nothing but labels that the agent offered."""
        rest = self.text
        for label in sorted((o.label for o in self.question.options), key=len, reverse=True):
            rest = rest.replace(label, "", 1)
        return not rest.strip(", \n")


def asks_a_person(call: Call) -> bool:
    """Also through MCP, where `mcp__server__` stands before the name."""
    name = call.name.rpartition("__")[2].lower().replace("_", "").replace("-", "")
    return name in _QUESTION_TOOLS


def questions_in(arguments: Any) -> list[Question]:
    fields = as_object(arguments)
    return [_question(asked) for asked in as_list(parsed(fields.get("questions"))) or [fields]]


def answers_to(questions: list[Question], given: Any) -> list[GivenAnswer]:
    """`given` is a tool's result: text, a list in the questions' order, or a map."""
    given = parsed(given)
    if isinstance(given, dict) and "answers" in given:
        given = given["answers"]
    if isinstance(given, dict):
        answers = _mapped(questions, given)
    elif isinstance(given, list):
        answers = _listed(questions, given)
    else:
        answers = _written(questions, as_text(given).strip())
    return [answer for answer in answers if answer.text and not is_canned(answer.text)]


def _question(asked: Any) -> Question:
    fields = as_object(asked)
    text = as_text(fields.get("question") or fields.get("title") or fields.get("message") or asked)
    options = []
    for offered in as_list(parsed(fields.get("options") or fields.get("choices"))):
        described = as_object(offered)
        if label := as_text(described.get("label") or offered):
            options.append(Option(label=label, description=as_text(described.get("description"))))
    return Question(text, tuple(options), as_name(fields.get("id")))


def _mapped(questions: list[Question], given: Json) -> Iterator[GivenAnswer]:
    if "answer" in given:
        yield from _listed(questions, [given])
        return
    named = {str(number): question for number, question in enumerate(questions)}
    for question in questions:
        named |= {question.id: question, question.text: question}
    for name, value in given.items():
        is_status = isinstance(value, bool) or name in ("status", "error")
        if name in named or not is_status:
            chosen, _, note = f", {_words(value)}".partition(_NOTE)
            for words in (chosen.removeprefix(", "), note):
                yield GivenAnswer(named.get(name) or Question(name), words)


def _listed(questions: list[Question], given: list[Any]) -> Iterator[GivenAnswer]:
    by_text = {question.text: question for question in questions}
    for number, value in enumerate(given):
        if asked := as_text(as_object(value).get("question")):
            yield GivenAnswer(by_text.get(asked) or Question(asked), _words(value))
        else:
            question = questions[number] if number < len(questions) else Question("")
            yield GivenAnswer(question, _words(value))


def _written(questions: list[Question], text: str) -> Iterator[GivenAnswer]:
    if any(f'"{question.text}"="' in text for question in questions):
        yield from _quoted(questions, text)
        return
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    before, *numbered = _NUMBERED.split(text)
    if not before and len(numbered) == 2 * len(questions):
        yield from _listed(questions, numbered[1::2])
    elif len(questions) == 1:
        yield GivenAnswer(questions[0], text)
    else:
        yield GivenAnswer(Question("\n".join(question.text for question in questions)), text)


def _quoted(questions: list[Question], text: str) -> Iterator[GivenAnswer]:
    """`"question"="answer"`, with no escaping, so only the next question ends an answer."""
    for question in questions:
        rest = text.partition(f'"{question.text}"="')[2]
        for other in questions:
            rest = rest.partition(f', "{other.text}"="')[0]
        end = _AFTER_THE_ANSWERS.search(rest)
        yield GivenAnswer(question, rest[: end.start() if end else rest.rfind('"')].strip())


def _words(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("answers", value.get("answer"))
    if isinstance(value, list):
        return ", ".join(map(rendered, value)).strip()
    return rendered(value).strip()

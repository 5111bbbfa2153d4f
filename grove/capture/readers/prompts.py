"""Separates what a person typed from what else a log files under their name.

Wrappers are too many to list, so they are known by their shape. What is set apart is still kept,
so a wrong guess costs a role and no words.
"""

import re
from dataclasses import dataclass, field

from grove.capture.readers.tools import parsed
from grove.core.turn_details import TurnKind

_OPENING_TAG = re.compile(r"<([A-Za-z][\w:-]{0,60}+)(?:\s[^<>]{0,2000}+)?>")
_LAST_TAG = re.compile(r"</([A-Za-z][\w:-]{0,60}+)>\Z")
_PASTE_OPENING = re.compile(
    r'<(pasted[_-](?:content|text))(?:\s[^<>]{0,200})?>|<(file) name="[^"\n]*+">'
)
_ENDS_ITS_LINE = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_HOLDS_TYPED_WORDS = re.compile(r"user[_-]?(?:query|request|message|prompt|input|memory-input)")
_HARNESS_WORDS = (
    "system|reminder|notification|notice|event|monitor|hook|harness|wrapper|environment"
    "|automated|automatic|scheduled|heartbeat|cron|metadata|preamble"
)
_HARNESS_NAME = re.compile(rf"(?:^|[_:-])(?:{_HARNESS_WORDS})s?(?:$|[_:-])|[_-](?:context|instr)")
_HARNESS_HEADING = re.compile(
    rf"\[(?:{_HARNESS_WORDS}|background task)\b[^\]\n]{{0,120}}\]|(?:monitor|system) "
    r"(?:event|notification)\b[^:\n]{0,80}:|\[\[ ## \w+ ## \]\]",
    re.IGNORECASE,
)
# People paste these tags when they ask about markup.
_MARKUP = frozenset(
    "a article aside body button code dependency details dialog div footer form h1 h2 h3 head "  # noqa: SIM905
    "header html input label li main nav ol p pre script section select span style svg table td "
    "template tr ul".split()
)
# A harness speaks of the person in the third person.
_ABOUT_THE_USER = re.compile(
    r"[\[(]?(?:the )?user (?:has |have )?(?:dismissed|declined|cancell?ed|skipped|closed|rejected"
    r"|aborted|interrupted|denied|did not|didn't|chose not|wants to clarify|is not|is away)\b",
    re.IGNORECASE,
)
_OF_A_QUESTION = re.compile(r"[^.\n]{0,30}\b(?:questions?|to answer|answer(?:ing)?)\b")
_NO_ANSWER = re.compile(
    r"[\[(]no [^\n]{1,40}[\])]\Z|no (?:answer|response) (?:provided|received|after)|unanswered\Z",
    re.IGNORECASE,
)
_ITEM = re.compile(r"^ *(?:[-*]|\d+\.) ", re.MULTILINE)
_HEADING_OR_CODE = re.compile(r"^(#{1,4}) \S|^```.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_CLOSING_REMARK = re.compile(r"[^\W\d][^\n*`]{0,400}")
_SHORTEST_DOCUMENT = 2000  # characters
_MANY_HEADINGS = 3
_MANY_ITEMS = 10
_MOST_BLOCKS = 50


@dataclass(slots=True)
class Prompt:
    """A message in the person's name, in its parts."""

    typed: str = ""
    pasted: list[str] = field(default_factory=list)
    relayed: list[str] = field(default_factory=list)

    def others(self) -> list[tuple[TurnKind, str]]:
        """The parts that were not typed."""
        pasted = [(TurnKind.PASTED, part) for part in self.pasted if part.strip()]
        return pasted + [(TurnKind.RELAYED, part) for part in self.relayed]


def split_prompt(text: str, by_layout: bool = True) -> Prompt:
    """`by_layout` also sets apart what has no tags round it, but is laid out as no one types."""
    prompt = Prompt(text.strip())
    if "</" in text:
        _take_pastes(prompt)
        _take_wrappers(prompt)
    if _is_a_programs(prompt.typed):
        prompt.relayed.append(prompt.typed)
        prompt.typed = ""
    elif by_layout:
        _take_document(prompt)
    return prompt


def is_canned(reply: str) -> bool:
    """Whether a harness wrote this where an answer or a reason would stand."""
    return bool(_ABOUT_THE_USER.match(reply) or _NO_ANSWER.match(reply))


def _is_a_programs(text: str) -> bool:
    if _HARNESS_HEADING.match(text):
        return True
    # "The user cancelled the order" may well be typed, so the subject must be a question.
    opening = _ABOUT_THE_USER.match(text)
    return bool(opening and (text[0] in "[(" or _OF_A_QUESTION.match(text, opening.end())))


def _take_pastes(prompt: Prompt) -> None:
    text, position = prompt.typed, 0
    around = []
    while opening := _PASTE_OPENING.search(text, position):
        closing = _closing_tag(text, opening[1] or opening[2], opening.end())
        if not closing:
            break
        around.append(text[position : opening.start()].strip())
        file_name = opening[0].split('"')[1] if opening[2] else ""
        prompt.pasted.append(f"{file_name}\n{text[opening.end() : closing.start()].strip()}")
        position = closing.end()
    prompt.typed = "\n\n".join(filter(None, [*around, text[position:].strip()]))


def _take_document(prompt: Prompt) -> None:
    """Data, a brief that casts the agent in a role, or a long text under headings."""
    text = prompt.typed
    is_long = len(text) >= _SHORTEST_DOCUMENT
    is_a_brief = is_long and text.startswith("You are ") and len(_ITEM.findall(text)) >= _MANY_ITEMS
    if is_a_brief or isinstance(parsed(text), dict):
        prompt.pasted.append(text)
        prompt.typed = ""
    elif is_long and (start := _document_start(text)) is not None:
        document, _, last = text[start:].rpartition("\n\n")
        if not (document and _CLOSING_REMARK.fullmatch(last)):
            document, last = text[start:], ""
        prompt.pasted.append(document)
        prompt.typed = f"{text[:start].strip()}\n\n{last}".strip()


def _document_start(text: str) -> int | None:
    headings = [found.start() for found in _HEADING_OR_CODE.finditer(text) if found[1]]
    if len(headings) < _MANY_HEADINGS or len(text) - headings[0] < _SHORTEST_DOCUMENT:
        return None
    return headings[0]


def _take_wrappers(prompt: Prompt) -> None:
    """Elements that stand before or after the words, and those that only hold them."""
    before, rest = _leading_elements(prompt.typed)
    rest, after = _trailing_elements(rest)
    has_own_words = bool(rest) or any(_HOLDS_TYPED_WORDS.fullmatch(name) for name, _ in before)

    def typed_in(name: str, element: str) -> str:
        if _HOLDS_TYPED_WORDS.fullmatch(name):
            return element[element.index(">") + 1 : element.rindex("</")].strip()
        # A person may write a whole prompt as <task> and <rules>. Programs coin longer names.
        if not (has_own_words or _HARNESS_NAME.search(name) or not name.isalnum()):
            return element
        prompt.relayed.append(element)
        return ""

    pieces = [*(typed_in(*pair) for pair in before), rest, *(typed_in(*pair) for pair in after)]
    if prompt.relayed or any(_HOLDS_TYPED_WORDS.fullmatch(name) for name, _ in before + after):
        prompt.typed = "\n\n".join(filter(None, pieces))


def _leading_elements(text: str) -> tuple[list[tuple[str, str]], str]:
    elements: list[tuple[str, str]] = []
    while len(elements) < _MOST_BLOCKS and (opening := _OPENING_TAG.match(text)):
        name = opening[1].lower()
        closing = _closing_tag(text, opening[1], opening.end())
        if not closing or _is_markup(opening[1]):
            break
        stands_alone = _ENDS_ITS_LINE.match(text, closing.end())
        if not (stands_alone or "_" in name or _HARNESS_NAME.search(name)):
            break
        elements.append((name, text[: closing.end()]))
        text = text[closing.end() :].lstrip()
    return elements, text


def _trailing_elements(text: str) -> tuple[str, list[tuple[str, str]]]:
    """What follows the words is often an example, so only a program's kind of name counts."""
    elements: list[tuple[str, str]] = []
    while len(elements) < _MOST_BLOCKS and (closing := _LAST_TAG.search(text[-64:])):
        name, start = closing[1].lower(), text.rfind(f"\n<{closing[1]}")
        if start < 0 or not ("_" in name or _HARNESS_NAME.search(name)):
            break
        if not _OPENING_TAG.match(text, start + 1):
            break
        elements.insert(0, (name, text[start + 1 :]))
        text = text[:start].rstrip()
    return text, elements


def _is_markup(name: str) -> bool:
    is_component = name[0].isupper() and not name.isupper() and name.isalnum()
    return is_component or name.lower() in _MARKUP


def _closing_tag(text: str, name: str, start: int) -> re.Match[str] | None:
    """The tag that closes the element opened just before `start`. It may repeat an attribute."""
    depth, first = 1, None
    for tag in re.compile(rf"<(/?){re.escape(name)}(?:\s[^<>]{{0,2000}}+)?>").finditer(text, start):
        if tag[1]:
            depth, first = depth - 1, first or tag
        else:
            depth += 1
        if not depth:
            return tag
    return first

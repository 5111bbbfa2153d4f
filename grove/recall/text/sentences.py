"""Cuts a person's turn into the sentences that they typed, leaving out what they pasted."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from grove.core.turns import Turn

LONGEST = 260  # characters; a longer sentence is cut at its clauses
_MOST_SENTENCES = 24
_LONGEST_TYPED_TURN = 3_000
_LONGEST_TYPED_LINE = 1_500
_FENCE = re.compile(r"^\s*(?:```|~~~)")
_RULE_OR_HEADING = re.compile(
    r"^\s*(?:#{1,6} \S|[-=_*─━]{3,}\s*$|\|.*\|\s*$|<[A-Za-z!/][^>]*>\s*$)"
)
# What follows "here is" when a person goes on in their own words.
_THEIR_OWN = (
    r" (?:(?:my|our|the|some|a few) (?:\w+ )?"
    r"(?:set-?up|situation|rules?|constraints?|requirements?|conventions?|preferences?|decisions?"
    r"|deal|thing|catch|idea|goal)"
    r"|(?:what|how|why) (?:i|we) (?:want|need|decided|agreed|work|like|chose|do)(?: \w+){0,3}):"
)
_INTRODUCES_A_PASTE = re.compile(
    r"\b(?:says?|said|wrote|reads|states|below|pasted?|pasting|copied|quote|"
    r"(?:this|it|here)(?: is|['’]s)? from|here(?: is|['’]s| are)"
    rf"(?!{_THEIR_OWN}))\b[^.!?\n]{{0,80}}:(?=\s)"
    r"|\b(?:(?:this|these|following) (?:\w+ )?(?:errors?|logs?|warnings?|issues?|feedback|output)"
    r"|in the (?:console|logs?|terminal))\b[^.!?\n]{0,60}:(?=\s)",
    re.IGNORECASE,
)
_MACHINE_LINE = re.compile(
    r"""^\s*(?:[>$➜❯⏺⎿│┃╭╰├└✓✗✔✘{}\[\]<+]|at\s\S+[(:]|File\s"|Traceback|\d\d:\d\d|\d{4}-\d\d-\d\d
        |(?:\w*Error|\w*Exception|error|warning|hint|fatal|WARN|INFO|DEBUG|ERROR|npm\sERR)\b[:!\s]
        |"[\w-]+":|[\w.-]+[=(]\S)""",
    re.VERBOSE,
)
_LIST_MARK = re.compile(r"\s*(?:(?:[-*•]|\d{1,2}[.)])\s+)?")
_COMMAND = re.compile(r"[/$][\w:.-]+(?:\s+|$)")
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\bDr)(?<!\bMr)(?<!\bMs)"
    r"[.!?]+[\"'”’)]*(?=\s)|[。！？]+"
)
_CLAUSE_END = re.compile(r"[,;:](?=\s)|\s(?=(?:also|but|and|so|then|because)\s)|[，；、]")
_LETTER = re.compile(r"[^\W\d_]")
_FIGURE = re.compile(r"\b\d[\d.,:%]*")
_LINK = re.compile(r"https?://\S+")
_LEANS_BACK = re.compile(
    r"(?:it|it['’]?s|that|that['’]?s|this is|they|because|since|so|otherwise|instead|but)\b", re.I
)


class Sentence(NamedTuple):
    """Where it lies in its turn, so that neighbours can be quoted together, verbatim."""

    text: str
    start: int
    end: int


def statements_in(turn: Turn) -> Sequence[Sentence]:
    """None in an agent's turn, or in a label that the person only picked."""
    return typed_sentences(turn.text) if turn.role == "human" and not turn.detail.picked else []


@lru_cache(maxsize=1_024)
def typed_sentences(text: str) -> Sequence[Sentence]:
    sentences = []
    for start, end in _typed_lines(text):
        for piece_start, piece_end in _pieces(text, start, end):
            piece = text[piece_start:piece_end]
            first = piece_start + len(piece) - len(piece.lstrip())
            if said := piece.strip():
                sentences.append(Sentence(said, first, first + len(said)))
    return tuple(sentences[:_MOST_SENTENCES])


def separate_sentences(text: str) -> list[str]:
    """Those of a person's turn that get a vector of their own. None, if one is the whole turn."""
    sentences = [sentence.text for sentence in typed_sentences(text)]
    return [] if sentences == [text.strip()] else sentences


def in_context(text: str, sentences: Sequence[Sentence], place: int) -> Sentence:
    """A sentence with the one that it leans on, and with the reason or limit that follows it."""
    first = last = place
    if _joins(text, sentences, place - 1, place):
        first -= 1
    if _joins(text, sentences, first, place + 1):
        last += 1
    start, end = sentences[first].start, sentences[last].end
    return Sentence(text[start:end], start, end)


def _joins(text: str, sentences: Sequence[Sentence], first: int, last: int) -> bool:
    if first < 0 or last >= len(sentences):
        return False
    between = text[sentences[last - 1].end : sentences[last].start]
    fits = sentences[last].end - sentences[first].start <= LONGEST
    return fits and not between.strip() and bool(_LEANS_BACK.match(sentences[last].text))


def _typed_lines(text: str) -> list[tuple[int, int]]:
    """A document has no mark at its end, so all that follows its start counts as pasted."""
    if text.startswith("!"):
        return []  # a shell escape
    if introduction := _INTRODUCES_A_PASTE.search(text):
        text = text[: introduction.end()]
    elif len(text) > _LONGEST_TYPED_TURN:
        text = text.partition("\n\n")[0][:_LONGEST_TYPED_TURN]

    lines = []
    start, is_fenced = 0, False
    for line in text.split("\n"):
        end = start + len(line)
        if _FENCE.match(line):
            is_fenced = not is_fenced
        elif not is_fenced and _RULE_OR_HEADING.match(line):
            break
        elif not is_fenced and _is_prose(line, is_alone=line.strip() == text.strip()):
            opening = _COMMAND.match(line) if start == 0 else None
            opening = opening or _LIST_MARK.match(line)
            lines.append((start + (opening.end() if opening else 0), end))
        start = end + 1
    return lines


def _is_prose(line: str, *, is_alone: bool) -> bool:
    if len(line) > _LONGEST_TYPED_LINE or _MACHINE_LINE.match(line):
        return False
    if is_alone:  # Figures mark a pasted table, but not "Use port 5433."
        line = _FIGURE.sub("", line)
    written = "".join(_LINK.sub("", line).split())
    return len(_LETTER.findall(written)) > 0.6 * len(written)


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    pieces = []
    for stop in [*(match.end() for match in _SENTENCE_END.finditer(text, start, end)), end]:
        while stop - start > LONGEST:
            cut = _last_break(text, start + LONGEST // 3, start + LONGEST)
            pieces.append((start, cut))
            start = cut
        pieces.append((start, stop))
        start = stop
    return pieces


def _last_break(text: str, earliest: int, latest: int) -> int:
    clause_ends = [match.end() for match in _CLAUSE_END.finditer(text, earliest, latest)]
    return clause_ends[-1] if clause_ends else text.rfind(" ", earliest, latest) + 1 or latest

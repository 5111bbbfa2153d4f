"""Finds the words of `cues.toml` in a text."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Literal

Cue = Literal[
    "assent",
    "approval",
    "negation",
    "hesitation",
    "condition",
    "avoidance",
    "keeping",
    "ending",
    "lapsing",
    "changing",
    "replacing",
    "choosing",
    "ruling",
    "describing",
    "offering",
    "requesting",
    "english",
    "joining",
]
_FIRST_UNSPACED = "\u0e00"  # Thai; the emoji and the East Asian scripts come later


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(files("grove.core.speech").joinpath("cues.toml").read_text("utf-8"))


def entries(name: str) -> list[str]:
    return [entry.replace("_", " ") for entry in _lists()[name].split()]


@cache
def numbers() -> dict[str, str]:
    """The digits that each number word stands for."""
    lines = map(str.split, _lists()["numbers"].splitlines())
    return {word: digits for digits, *words in lines for word in words}


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


@cache
def pattern(cue: Cue) -> re.Pattern[str]:
    """Matches in `plain` text."""
    longest_first = sorted(map(plain, entries(cue)), key=len, reverse=True)
    spaced = [re.escape(entry) for entry in longest_first if entry < _FIRST_UNSPACED]
    unspaced = [re.escape(entry) for entry in longest_first if entry >= _FIRST_UNSPACED]
    if cue == "negation":
        spaced.append(r"\w+n't")
    whole_word = rf"(?<![\w'-])(?:{'|'.join(spaced)})(?![\w'-])"
    return re.compile("|".join([whole_word, *unspaced]))


def has(text: str, *cues: Cue) -> bool:
    return any(pattern(cue).search(plain(text)) for cue in cues)


def opens_with(text: str, cue: Cue) -> bool:
    return pattern(cue).match(plain(text).lstrip("¡¿*_\"' ")) is not None


def is_english(text: str) -> bool:
    return has(text, "english")


def is_negative(text: str) -> bool:
    """Whether it holds a negation, other than in an assent such as "no problem"."""
    return has(pattern("assent").sub(" ", plain(text)), "negation")

"""Text as search terms, the same for both stores.

A term holds only lower-case letters, digits and non-ASCII characters, so a store can split terms at
spaces, and no search syntax can reach it.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby

import Stemmer

DOT = "·"  # joins two parts of a dotted number, so that release 2.4 is not release 4.2

_LONGEST_TERM = 48
_LONGEST_CACHED = 80
_CACHE_SIZE = 100_000

_STOP_WORD_LIST = """
a about above after again against all also am an and any are arent as at be because been before
being below between both but by can cannot cant could couldnt did didnt do does doesnt doing dont
down during each few for from further had hadnt has hasnt have havent having he her here hers
herself him himself his how i if in into is isnt it its itself just me more most my myself no nor
not of off on once only or other our ours ourselves out over own please same she should shouldnt so
some such than that the their theirs them themselves then there these they this those through to
too under until up us very was wasnt we were werent what when where which while who whom whose why
will with wont would wouldnt you your yours yourself yourselves
"""
_STOP_WORDS = frozenset(_STOP_WORD_LIST.split())

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark where their words end.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
)
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
# Accents, Hebrew and Arabic vowel points, variation selectors, the soft hyphen and joiners.
_IGNORED_MARK = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\ufe00-\ufe0f\xad\u200c\u200d]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CONTRACTION = re.compile(r"(?<=[a-z])['’](?:(?:s|re|ve|ll|d|m)\b|(?=t\b))", re.IGNORECASE)
_LANGUAGE_NAME = re.compile(r"(?<![a-z0-9])([a-z])(\+\+|#)", re.IGNORECASE)
_DOTTED_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,20})\.(?=([0-9]{1,20}))")
_NEEDS_CARE = re.compile(r"[A-Za-z](?:'[A-Za-z]|\+\+|#)|[0-9]\.[0-9]")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


class _Cache(dict[str, str]):
    """Terms, joined by spaces. A hit runs no Python code: every captured word passes through."""

    def __init__(self, find_terms: Callable[[str], str]) -> None:
        self._find_terms = find_terms

    def __missing__(self, text: str) -> str:
        terms = self._find_terms(text)
        if len(text) <= _LONGEST_CACHED:
            if len(self) >= _CACHE_SIZE:
                self.clear()
            self[text] = terms
        return terms


def _chunk_terms(chunk: str) -> str:
    """Most new chunks are paths and code, whose words have been met before."""
    if chunk.isascii() and not _NEEDS_CARE.search(chunk):
        return " ".join(filter(None, map(_terms_of_word.__getitem__, _ASCII_WORD.findall(chunk))))
    return " ".join(_terms(chunk, every_character=True))


_terms_of_word = _Cache(lambda word: " ".join(_stems([word])))
_terms_of_chunk = _Cache(_chunk_terms)


def index_terms(text: str) -> str:
    """The terms under which a text is found, in order, separated by spaces."""
    return " ".join(filter(None, map(_terms_of_chunk.__getitem__, text.split())))


def query_terms(text: str) -> list[str]:
    """The distinct terms to look for; any text that holds these words is indexed under them all."""
    terms: list[str] = []
    for chunk in dict.fromkeys(text.split()):
        if chunk.isascii():
            terms += _terms_of_chunk[chunk].split()
        else:
            terms += _terms(chunk, every_character=False)
    return list(dict.fromkeys(terms))


def _terms(chunk: str, *, every_character: bool) -> Iterator[str]:
    if not chunk.isascii():
        chunk = _without_accents(chunk)
    if "'" in chunk or "’" in chunk:
        chunk = _CONTRACTION.sub("", chunk)
    if "+" in chunk or "#" in chunk:
        for letter, sign in _LANGUAGE_NAME.findall(chunk):
            yield letter.lower() + ("sharp" if sign == "#" else "plusplus")
    if "." in chunk:
        yield from map(DOT.join, _DOTTED_NUMBER.findall(chunk))
    if chunk.isascii():
        yield from _stems(_ASCII_WORD.findall(chunk))
        return
    for word in _words(chunk):
        for position, run in enumerate(_UNSPACED_RUN.split(word)):
            if position % 2:
                yield from _bigrams(run, every_character=every_character)
            elif run:
                yield from _stems([run])


def _without_accents(chunk: str) -> str:
    return unicodedata.normalize("NFC", _IGNORED_MARK.sub("", unicodedata.normalize("NFKD", chunk)))


def _words(chunk: str) -> Iterator[str]:
    # `\w` would cut a Hindi or Thai word at each vowel sign.
    for in_word, letters in groupby(chunk, lambda letter: unicodedata.category(letter)[0] in "LMN"):
        if in_word:
            yield "".join(letters)


def _bigrams(run: str, *, every_character: bool) -> Iterator[str]:
    if every_character or len(run) == 1:
        yield from run
    for start in range(len(run) - 1):
        yield run[start : start + 2]


def _stems(words: list[str]) -> list[str]:
    kept = []
    for word in words:
        for part in (word, *_humps(word)):
            folded = part.lower() if part.isascii() else part.casefold().translate(_PLAIN_LETTERS)
            if folded not in _STOP_WORDS:
                kept.append(folded[:_LONGEST_TERM])
    with _stemmer_lock:
        stems: list[str] = _stemmer.stemWords(kept)
    return stems


def _humps(word: str) -> list[str]:
    """The parts of a camelCase identifier. A long run of mixed case is data, not a name."""
    if word.islower() or word.istitle() or word.isupper() or len(word) > _LONGEST_TERM:
        return []
    parts = _HUMP.findall(word) if word.isascii() else []
    return [part for part in parts if len(part) > 1] if len(parts) > 1 else []

"""Other forms of a query's words. The index stems only English, so the rest is done here."""

import re

from grove.core.terms import query_terms

_RUSSIAN_ENDINGS = """
ами ями ого его ому ему ыми ими ой ей ом ем ам ям ах ях ов ев ую юю ая яя ое ее ые ие ый ий ых их
ым им ть ла ло ли ет ит ют ят ут ат а я о е у ю ы и ь л й
"""
_RUSSIAN = _RUSSIAN_ENDINGS.split()  # the longest first
_GERMAN = ["ern", "en", "er", "em", "es", "e", "n"]
_CYRILLIC_WORD = re.compile(r"[а-яё]+", re.IGNORECASE)
_ABBREVIATION = re.compile(r"([b-df-hj-np-tv-xz]{2,5}?)s?", re.IGNORECASE)
_ENDS_IN_U = re.compile(r"([a-z]{2,}u)(?:es?|ed|e?ing)", re.IGNORECASE)
_SHORTEST_STEM = 3
# German writes its nouns with a capital. A short English word plus "er" is another word.
_SHORTEST_NOUN, _SHORTEST_OTHER = 4, 7
_MOST_WORDS = 40


def other_forms(words: list[str]) -> dict[str, list[str]]:
    """For the term of each word that may be inflected, the terms of its other forms."""
    forms = {}
    for word in words[:_MOST_WORDS]:
        terms = query_terms(word.lower())
        if len(terms) == 1 and word.isalpha():
            others = query_terms(" ".join(_forms_of(word)))
            forms[terms[0]] = [term for term in others if term != terms[0]]
    return {term: others for term, others in forms.items() if others}


def _forms_of(word: str) -> list[str]:
    if _CYRILLIC_WORD.fullmatch(word):
        return _inflected(word.lower(), _RUSSIAN, _SHORTEST_STEM)
    if abbreviation := _ABBREVIATION.fullmatch(word):  # with no vowel, its plural is not stemmed
        return [abbreviation[1].lower(), f"{abbreviation[1].lower()}s"]
    if ending_in_u := _ENDS_IN_U.fullmatch(word):  # "queue" and "queued" have different stems
        return [f"{ending_in_u[1]}e", f"{ending_in_u[1]}ed"]
    if word.isupper() and len(word) <= 5:
        return [f"{word.lower()}s"]
    looks_german = word.istitle() or not word.isascii()
    return _inflected(word.lower(), _GERMAN, _SHORTEST_NOUN if looks_german else _SHORTEST_OTHER)


def _inflected(word: str, endings: list[str], shortest: int) -> list[str]:
    stems = [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
    stem = next((stem for stem in [*stems, word] if len(stem) >= shortest), None)
    return [stem + ending for ending in ["", *endings]] if stem else []

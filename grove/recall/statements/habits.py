"""Finds the small requests in a sentence, such as "update the changelog", that may recur.

A standing rule seldom says "always". More often it is a side clause that comes up on task after
task. A request is known by its verb and one word of its object, so that its wording may vary.
"""

import re
from typing import NamedTuple

from grove.core.terms import index_terms, query_terms
from grove.recall.text.wording import is_subject

_CLAUSE_BREAK = re.compile(
    r"[,;:](?=\s)|[()+]|\b(?:and|then|but|also|so|y|und|et)\b", re.IGNORECASE
)
_PATH = re.compile(r"\S*/\S+")
_LEAD_IN = re.compile(
    r"""\W*(?:(?:please|pls|ok|okay|yes|nice|now|just|actually|first|finally|let['’]?s
        |(?:can|could|did|would)\s(?:you|we)|(?:we|you)\s(?:should|need\sto|must|can)
        |(?:make\ssure|ensure|remember|(?:don['’]?t|do\snot)\sforget)(?:\s(?:to|you|that\syou))?
        |i\swant\syou(?:\sto)?)\b\W*)*""",
    re.IGNORECASE | re.VERBOSE,
)
_REQUEST = re.compile(r"(don['’]?t |do not )?(\w+)\b(.*)", re.IGNORECASE | re.DOTALL)
# Verbs of how work is done. "Fix", "implement" and "look" say what the work is, and are left out.
_HOW_VERBS = """
update bump run perform use write add document merge rebase squash tag release publish deploy build
rebuild restart regenerate generate sync clean delete format lint test verify validate spawn open
create file link mention follow keep ask reply respond log save record switch install activate
"""
_VERBS = frozenset(_HOW_VERBS.split())
_CHOOSING = ("use", "switch", "install", "follow", "keep")
_TOO_GENERAL = frozenset(query_terms("file code md issue error problem bug next part step"))
_OBJECT_WORDS = 2
_MOST_WORDS = 8  # a longer clause is the task itself


class AskedAction(NamedTuple):
    forbids: bool
    verb: str
    word: str  # a search term

    @property
    def terms(self) -> list[str]:
        return [*query_terms(self.verb), self.word]


def requests_in(sentence: str) -> dict[str, list[AskedAction]]:
    """Each clause that asks for something, with the requests that it may stand for."""
    found = {}
    for clause in _CLAUSE_BREAK.split(sentence):
        asked = _REQUEST.match(_LEAD_IN.sub("", _PATH.sub("", clause), count=1))
        if asked and asked[2].lower() in _VERBS and len(asked[0].split()) <= _MOST_WORDS:
            forbids, verb = bool(asked[1]), asked[2].lower()
            # To use one thing for a job and to use another for it are not one request.
            words = _object(asked[3])[: 1 if verb in _CHOOSING else _OBJECT_WORDS]
            found[clause.strip()] = [AskedAction(forbids, verb, word) for word in words]
    return found


def _object(rest: str) -> list[str]:
    terms = dict.fromkeys(index_terms(rest).split())
    return [term for term in terms if is_subject(term) and term not in _TOO_GENERAL]

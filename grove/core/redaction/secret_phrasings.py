"""The ways to give a named secret its value, other than `=` and `:`."""

import re
from typing import NamedTuple


class _Phrasing(NamedTuple):
    lead: re.Pattern[str]  # what must stand just before the name
    link: re.Pattern[str]  # what stands between the name and the value


def _phrasing(lead: str, link: str) -> _Phrasing:
    return _Phrasing(re.compile(f"(?:{lead})$", re.IGNORECASE), re.compile(link, re.IGNORECASE))


_QUOTE = r"""\\?["']"""
_GAP = r"(?:\s|\\n){1,40}"
_NAME_PARTS = r"[\w.:/@-]*"  # the name may have parts that are no plain word
_PHRASINGS = [
    # Kubernetes, Compose, CloudFormation, Spring and .NET: a `name`, and then its `value`.
    _phrasing(
        rf"(?:name|key)(?:{_QUOTE})? ?[:=] ?(?:{_QUOTE})?{_NAME_PARTS}",
        rf"(?:{_QUOTE})?(?:,?{_GAP}|,)(?:{_QUOTE})?(?:parameter)?value(?:{_QUOTE})? ?[:=] ?",
    ),
    # Terraform.
    _phrasing(r'variable "', r'" \{[^{}]{0,200}?default\s{0,20}= '),
    # XML.
    _phrasing(r"<(?:\w+:)?", r">(?=[^<>\s]{1,256}</)"),
    # A Dockerfile, and shells other than sh.
    _phrasing(r"\b(?-i:ENV|ARG|setx|setenv|SetEnv|set -[gxUl]{1,3}|#define) ", r"[ \t]{1,20}"),
    # `aws configure set`, `npm config set`, `git config` and their like.
    _phrasing(rf"\b(?:config(?:ure)?|secrets?) (?:set|--global|--local) {_NAME_PARTS}", r" (?!-)"),
    _phrasing(r"\bsecret set ", r" (?:--body|-b)[ =]"),
    # A name and a value as two arguments of a call.
    _phrasing(
        rf"(?:define|set\w{{0,24}}|put|putenv|getenv|environ\.get|header)\({_QUOTE}{_NAME_PARTS}",
        rf"{_QUOTE}, ?(?={_QUOTE})",
    ),
    # A YAML block.
    _phrasing(r"", r": [|>][+-]?\r?\n {1,40}(?=\S+$|\S+\r?\n)"),
]
_PASSWORD_PHRASINGS = [
    # SQL, and calls such as `setPassword("...")`.
    _phrasing(r"", r""" (?:to )?[EN]?(?=')| (?=")|\((?=["'])| ?= ?N(?=')"""),
    _phrasing(r"\bset ", r" for \S{1,120} ?= ?(?=')| from '[^']{1,120}' to (?=')"),
    # A .netrc file.
    _phrasing(rf"\bmachine \S+{_GAP}login \S+{_GAP}", r"[ \t]{1,20}"),
]
_LONGEST_LEAD = 120


def start_of_value(text: str, name: tuple[int, int], *, is_password: bool) -> int | None:
    """Where the value starts, if the name at that span is given one in any of these ways."""
    start, end = name
    for lead, link in _PHRASINGS + _PASSWORD_PHRASINGS if is_password else _PHRASINGS:
        linked = link.match(text, end)
        if linked and lead.search(text, max(0, start - _LONGEST_LEAD), start):
            return linked.end()
    return None

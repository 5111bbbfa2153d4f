"""Secrets known by their shape, which a catalogue of providers lets through.

Every pattern starts at a literal and has bounded or possessive repeats, so the time is linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import AhoCorasick, Implementation

from grove.core.redaction.secret_labels import LABELS, is_filled_in, is_opaque, labelled_secrets
from grove.core.redaction.secret_positions import POSITIONS, positional_secrets

REDACTED = "[REDACTED]"

Span = tuple[int, int]

_PRIVATE_KEY = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,40}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?: (?=[^-]{0,200}?[A-Za-z0-9+/]{4})
        (?:[^-]++|-(?!----))*+ -----END[ A-Z0-9]{0,60}-----
      | (?:(?:\s|\\[nr]|\d{1,6}[→\t])*+[A-Za-z0-9+/=]{16,}+)++ (?:\r?\n[A-Za-z0-9+/=]++$)?
    )""",
    re.VERBOSE | re.MULTILINE,
)

# Looser than the providers' own formats, which change, and which a cut-off key no longer fits.
_TOKENS = {
    prefix: re.compile(
        rf"{re.escape(prefix)}(?:(?<![A-Za-z0-9].{{{len(prefix)}}})|(?<=\\[nrt].{{{len(prefix)}}}))"
        + rest,
        re.ASCII,
    )
    for prefix, rest in {
        "sk-": r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{12,}+|[\w-]{0,12}[A-Za-z0-9]{20}[\w-]*+)",
        "sk_": r"(?:live|test)_[A-Za-z0-9]{12,}+",
        "rk_": r"(?:live|test)_[A-Za-z0-9]{12,}+",
        "gh": r"[pousr]_[A-Za-z0-9]{20,}+",
        "github_pat_": r"\w{22,}+",
        "glpat-": r"[\w-]{16,}+",
        "xox": r"[abeprs]-[A-Za-z0-9-]{10,}+",
        "AKIA": r"[A-Z0-9]{16}[A-Z0-9]*+",
        "ASIA": r"[A-Z0-9]{16}\b",
        "AIza": r"[\w-]{30,}+",
        "hf_": r"[A-Za-z0-9]{30,}+",
        "npm_": r"[A-Za-z0-9]{30,}+",
        "whsec_": r"[A-Za-z0-9+/=]{20,}+",
        "grove_": r"[0-9a-f]{32,}+",
        "eyJ": r"(?<!-eyJ)(?<!_eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    }.items()
}

# These are matched against the text in lower case.
_BEARER = re.compile(r"bearer[ \t]{1,4}([a-z0-9_.~+/=-]{8,}+)")
_AUTHORIZATION = re.compile(
    r"""authorization\\?["']?[ ]?[:=][ ]?\\?["']?(?:(?:basic|bearer|token|apikey)[ ]
    ([a-z0-9_.~+/=-]{6,}+)|([a-z0-9+/=-]{20,}+))""",
    re.VERBOSE,
)
_URL_PASSWORD = re.compile(r"""://[^\s/:"'\[]{0,128}+:(?!\d{1,5}[?#,])([^\s/"'`]{1,256})@[\w\[]""")
# With a slash in it, a password must be told from a port and a path, so a host has to follow.
_URL_PASSWORD_WITH_SLASH = re.compile(
    r"""://[\w.%+-]{0,128}+:(?!\d{1,5}[/?#,]|\$)([^\s"'`@]{1,256}+)@[\w-]++(?:[.:/\s"']|$)"""
)
_CURL_USER = re.compile(
    r"curl (?:[^\n]|(?<=\\)\n){0,300}?(?<= )(?:-u ?|--(?:proxy-)?user[ =])"
    r"""["']?(?!-)[^\s:]{1,64}:(?!//)([^\s"']++)"""
)
_CREDENTIALS = (
    ("bearer", _BEARER, is_opaque),
    ("authorization", _AUTHORIZATION, is_filled_in),
    ("://", _URL_PASSWORD, is_filled_in),
    ("://", _URL_PASSWORD_WITH_SLASH, is_filled_in),
    ("curl ", _CURL_USER, is_filled_in),
)
# One pass over a text finds which patterns are worth trying on it. For most texts, none is.
_CLUES = AhoCorasick(
    [*LABELS, *POSITIONS, *map(str.lower, _TOKENS), *(clue for clue, _, _ in _CREDENTIALS)],
    implementation=Implementation.DFA,
)
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)


def without_private_keys(text: str) -> str:
    return _PRIVATE_KEY.sub(REDACTED, text) if "-----BEGIN" in text else text


def without_shaped_secrets(text: str) -> str:
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.translate(_ASCII_LOWER)
    clues = set(_CLUES.find_matches_as_strings(lower, overlapping=True))
    if not clues:
        return text
    spans = [*labelled_secrets(text, lower, clues), *positional_secrets(text, clues)]
    for prefix, token in _TOKENS.items():
        if prefix.lower() in clues:
            spans += [match.span() for match in token.finditer(text)]
    for clue, pattern, is_secret in _CREDENTIALS:
        if clue in clues:
            spans += _captured(text, pattern.finditer(lower), is_secret)
    return replace_spans(text, spans) if spans else text


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += text[done:start], REDACTED
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _captured(
    text: str, matches: Iterable[re.Match[str]], is_secret: Callable[[str], bool]
) -> Iterator[Span]:
    for match in matches:
        start, end = match.span(match.lastindex or 0)
        if is_secret(text[start:end]):
            yield start, end

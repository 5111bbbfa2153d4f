"""Secrets known by their shape or their label, which a catalogue of providers lets through.

Every pattern starts at a literal and has bounded or possessive repeats, so the time is linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase, ascii_uppercase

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
        "eyJ": r"(?<!-eyJ)(?<!_eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    }.items()
}

_VALUE = r"""(?: \\?"(?P<double>(?:[^"\\\n]|\\[^"\n]){1,4096}+)\\?"
               | '(?P<single>[^'\n]{1,4096}+)' | `(?P<ticked>[^`\n]{1,256}+)`
               | ["']?(?P<bare>[^\s"'`\\]{1,256}+) )"""
_ASSIGNED = re.compile(
    r"""(?:[_-]?(?:access[_-]?)?key(?:[_-]base)?|_?\d{1,2}|_(?:prod|dev|test|staging|value))?
    (?:\\?["']\]?|\*\*|`)?
    (?P<sign> [ \t]{0,20}(?::[ ]?(?:str|string)[ ]?=|:=|=>|=(?!=)|:(?!:)(?:\*\*(?=[ ]))?|：)
              [ \t]{0,20}
            | [ ]is:?[ ] | [ ] )"""
    + _VALUE,
    re.VERBOSE | re.IGNORECASE,
)
_PASSWORD_LABEL = re.compile(r"pass(?:word|wd|phrase)?|pwd")
_LABELS = {
    "pass": _PASSWORD_LABEL,
    "pwd": _PASSWORD_LABEL,
    "secret": re.compile("secret"),
    "token": re.compile("token"),
    "key": re.compile("key"),
}
_NAME_BEFORE = re.compile(r"[A-Za-z0-9_-]*$")
_SECRET_KEY_NAME = re.compile(
    r"(?:api|access|private|auth|signing|encryption|master|account|license|service)[ _-]?$"
)
_PLACEHOLDER = re.compile(
    r"""\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|[<{\[(]|%[(s]|%\w+%$|[*x.…•_-]+$|your[_ -]
    |(?:~|\.{0,2})/[a-z_.-]+(?:/|$)|/Users/|[A-Z]:[\\/]|https?://|[rbf]$
    |(?i:none|null|nil|true|false|undefined|string|number|boolean|required|optional|unknown)$""",
    re.VERBOSE,
)
_CODE = re.compile(r"[&*!]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+[(\[<]")
_ATTRIBUTE = re.compile(r"[&*]?[A-Za-z_][A-Za-z_]*+\d?(?:\??\.[A-Za-z_]++\d{0,2})++!?$")
_IDENTIFIER = re.compile(r"[&*]?[^\W\d](?:[^\W\d]|-)*+[?!]?$")
_NEXT_PARAMETER = re.compile(r"[&;,]\w{1,40}=")
_SECRET_WORD = re.compile(r"pass|pwd|secret|token|key", re.IGNORECASE)
_LETTER_BY_DIGIT = re.compile(r"[A-Za-z][_-]?\d|\d[A-Za-z]")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{20}")

_BEARER = re.compile(r"bearer[ \t]{1,4}([a-z0-9_.~+/=-]{8,}+)")
_AUTHORIZATION = re.compile(
    r"""authorization\\?["']?[ ]?[:=][ ]?\\?["']?(?:(?:basic|bearer|token|apikey)[ ]
    ([a-z0-9_.~+/=-]{6,}+)|([a-z0-9+/=-]{20,}+))""",
    re.VERBOSE,
)
_URL_PASSWORD = re.compile(r"""://[^\s/:"'\[]{0,128}+:(?!\d{1,5}[?#,])([^\s/"'`]{1,256})@[\w\[]""")
_CURL_USER = re.compile(r"""curl [^\n]{0,300}?(?<= )(?:-u|--user) ["']?[^\s:]{1,64}:([^\s"']++)""")
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)


def without_private_keys(text: str) -> str:
    return _PRIVATE_KEY.sub(REDACTED, text) if "-----BEGIN" in text else text


def without_shaped_secrets(text: str) -> str:
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.translate(_ASCII_LOWER)
    spans: list[Span] = []
    for prefix, token in _TOKENS.items():
        if prefix in text:
            spans += [match.span() for match in token.finditer(text)]
    for word, label in _LABELS.items():
        if word in lower:
            spans += _labelled(text, lower, label)
    for word, pattern, is_secret in _CREDENTIALS:
        if word in lower:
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


def _labelled(text: str, lower: str, label: re.Pattern[str]) -> Iterator[Span]:
    """The values of settings such as `DB_PASSWORD=...`, `"api_key": "..."` and `--token ...`."""
    done = 0
    for word in label.finditer(lower):
        if word.start() < done or not (match := _ASSIGNED.match(text, word.end())):
            continue
        quoting = match.lastgroup or ""
        value = match[quoting] if quoting != "bare" else _bare_value(match[quoting])
        if _is_secret(value, word, match):
            start = match.start(quoting)
            done = start + len(value)
            if len(match[quoting]) - len(value) < 2 and len(match[quoting]) == 256:
                done = _REST_OF_WORD.match(text, start).end()  # type: ignore[union-attr]
            yield start, done


_REST_OF_WORD = re.compile(r"""[^\s"'`\\]*+""")


def _bare_value(word: str) -> str:
    return _NEXT_PARAMETER.split(word, maxsplit=1)[0].rstrip(".,;:)]}")


def _is_secret(value: str, word: re.Match[str], match: re.Match[str]) -> bool:
    text, sign, bare = match.string, match["sign"], match.lastgroup == "bare"
    if len(value) < 4 or (sign == " " and "--" not in text[max(0, word.start() - 20) : word.end()]):
        return False
    if _PLACEHOLDER.match(value) or (bare and (_CODE.match(value) or _ATTRIBUTE.match(value))):
        return False
    before = text[max(0, word.start() - 40) : word.start()]
    prefix = _NAME_BEFORE.search(before)[0]  # type: ignore[index]
    if sign == " " and not prefix.startswith("--"):
        return False
    name = prefix + text[word.start() : word.end()]
    in_environment = sign == "=" and name.isupper()
    if word[0] == "key" and not _SECRET_KEY_NAME.search(before.lower()):
        return name.isupper() and "PUBLIC" not in name and bool(_LONG_RUN.search(value))
    if word[0] in ("pass", "pwd") and name.upper() not in ("PWD", "OLDPWD") and prefix[-1:] == "_":
        return _is_password(value, sign, bare, in_environment)
    if word[0] in ("pass", "pwd"):
        return "=" in sign and "/" not in value and bool(_LETTER_BY_DIGIT.search(value))
    if word[0].startswith("pass"):
        return _is_password(value, sign, bare, in_environment)
    return _is_token(value, bare, in_environment)


def _is_password(value: str, sign: str, bare: bool, in_environment: bool) -> bool:
    """People choose passwords, so anything counts that does not read as code or prose."""
    if not bare:
        return not (" " in value and _SECRET_WORD.search(value))
    if in_environment or not _IDENTIFIER.match(value):
        return True
    if sign == "=":
        return "_" not in value and len(value) >= 6 and not _SECRET_WORD.search(value)
    return False


def _is_token(value: str, bare: bool, in_environment: bool) -> bool:
    if in_environment:
        return len(value) >= 6 and not value.isdigit()
    if " " in value or len(value) < 8:
        return False
    if _LETTER_BY_DIGIT.search(value):
        return True
    return bool(_LONG_RUN.search(value)) and not (bare and _SECRET_WORD.search(value))


def _is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.match(value)


def _is_opaque(value: str) -> bool:
    return bool(_LETTER_BY_DIGIT.search(value) or _LONG_RUN.search(value))


_CREDENTIALS = (
    ("bearer", _BEARER, _is_opaque),
    ("authorization", _AUTHORIZATION, _is_filled_in),
    ("://", _URL_PASSWORD, _is_filled_in),
    ("curl ", _CURL_USER, _is_filled_in),
)

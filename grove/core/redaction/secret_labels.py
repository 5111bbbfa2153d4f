"""Secrets known by their label: `DB_PASSWORD=...`, `"api_key": "..."`, `--token ...`.

The work is to tell a value from the code, prose and placeholders that follow the same words.
"""

import re
from collections.abc import Set
from string import ascii_letters, digits
from typing import NamedTuple

from grove.core.redaction.secret_phrasings import start_of_value

_FOREIGN_PASSWORDS = ("contraseña", "senha", "пароль", "密码", "パスワード")
LABELS = {
    "pass": re.compile("pass(?:wor[dt]|wd|phrase|code)?"),
    "pw": re.compile("pwd|(?<=_)pw"),
    "credential": re.compile("credentials?"),
    **{word: re.compile(word) for word in ("secret", "token", "key", *_FOREIGN_PASSWORDS)},
}
_NAME_CHARACTERS = ascii_letters + digits + "_-"
_END_OF_NAME = re.compile(
    r"(?:[_-]?(?:access[_-]?)?key(?:[_-]base)?|_?\d{1,2}|_(?:prod|dev|test|staging|value))?",
    re.IGNORECASE,
)
_MAY_LEAD_TO_A_VALUE = re.compile(r"""[\s"'`\\*:=：>(,]""")
_SIGN = re.compile(
    r"""(?:\\?["']\]?|\*\*|`)?
    ( [ \t]{0,20}(?::[ ]?(?:str|string)[ ]?=|:=|=>|=(?!=)|:(?!:)(?:\*\*(?=[ ]))?|：)[ \t]{0,20}
    | [ ]is:?[ ] | [ ] )""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(
    r"""\\?"((?:[^"\\\n]|\\[^"\n]){1,1024}+)\\?" | '([^'\n]{1,1024}+)' | `([^`\n]{1,256}+)`
    | ["']?(?P<bare>(?:(?![&;,]\w{1,40}=)(?!</)[^\s"'`\\]){1,256}+)""",
    re.VERBOSE,
)
_REST_OF_VALUE = re.compile(r"""[^\s"'`\\]*+""")
_END_OF_LINE = re.compile(r"[ \t]{0,20}(?:$|\r|#)", re.MULTILINE)

_PLACEHOLDER = re.compile(
    r"""\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|[<{\[(]|%[(s]|%\w+%$|[*x.…•_-]+$|(?i:your)[_ -]
    |(?:~|\.{0,2})/[a-z_.-]+(?:/|$)|/Users/|[A-Z]:[\\/]|https?://
    |(?i:none|null|true|false|undefined|string|number|boolean|required|optional|unknown)$""",
    re.VERBOSE,
)
_CALL = re.compile(r"[&*!]?[A-Za-z_]++(?:\d{1,3}[a-z_]*+)?(?:(?:\??\.|::|->)\w++)*+[(\[<]")
_ATTRIBUTE = re.compile(r"[&*]?[A-Za-z_]++\d?(?:\??\.[A-Za-z_]++\d{0,2})++!?$")
_IDENTIFIER = re.compile(r"[&*]?[^\W\d](?:[^\W\d]|-)*+[?!]?$")
_VARIABLE = re.compile(r".*_|[a-z]+[A-Z]|[A-Z][a-z]*(?:[A-Z][a-z]+)+$|pass(?:word|wd|phrase)$")
_SECRET_WORD = re.compile(r"pass|pwd|secret|token|key", re.IGNORECASE)
_BEFORE_SECRET_KEY = re.compile(
    r"(?:api|access|private|auth|signing|encryption|master|account|license|service)[ _-]?$"
)
_LETTER_BY_DIGIT = re.compile(r"[A-Za-z][_-]?\d|\d[A-Za-z]")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{20}")


class _Setting(NamedTuple):
    before: str  # the text that leads up to the word
    word: str  # in lower case
    name: str
    sign: str
    value: str
    quoted: bool
    ends_line: bool

    @property
    def in_environment(self) -> bool:
        return self.name.isupper() and (self.sign == "=" or (self.sign == ": " and self.ends_line))


def labelled_secrets(text: str, lower: str, clues: Set[str]) -> list[tuple[int, int]]:
    spans = []
    for clue in clues & LABELS.keys():
        done = 0
        for word in LABELS[clue].finditer(lower):
            if word.start() >= done and (span := _secret_after(word, text)):
                spans.append(span)
                done = span[1]
    return spans


def is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.match(value)


def is_opaque(value: str) -> bool:
    return bool(_LETTER_BY_DIGIT.search(value) or _LONG_RUN.search(value))


def _secret_after(word: re.Match[str], text: str) -> tuple[int, int] | None:
    name_end = (_END_OF_NAME.match(text, word.end()) or word).end()
    if not _MAY_LEAD_TO_A_VALUE.match(text, name_end):
        return None
    before = text[max(0, word.start() - 40) : word.start()]
    name = before[len(before.rstrip(_NAME_CHARACTERS)) :] + text[word.start() : word.end()]
    whole_name = (word.end() - len(name), name_end)
    if value_at := start_of_value(text, whole_name, is_password=word[0] == "password"):
        sign = "="
    elif signed := _SIGN.match(text, name_end):
        sign, value_at = signed[1], signed.end()
    else:
        return None
    if sign == " " and not name.startswith("--"):
        return None
    if not (found := _VALUE.match(text, value_at)):
        return None
    (start, end), quoted = found.span(found.lastindex or 0), not found["bare"]
    value = text[start:end] if quoted else text[start:end].rstrip(".,;:)]}")
    ends_line = bool(_END_OF_LINE.match(text, start + len(value)))
    if not _is_secret(_Setting(before, word[0], name, sign, value, quoted, ends_line)):
        return None
    if not quoted and end - start == 256 and (rest := _REST_OF_VALUE.match(text, end)):
        return start, rest.end()
    return start, start + len(value)


def _is_secret(setting: _Setting) -> bool:
    name, value = setting.name, setting.value
    if len(value) < 4 or not is_filled_in(value) or _is_code(setting):
        return False
    if setting.word == "key" and not _BEFORE_SECRET_KEY.search(setting.before.lower()):
        return name.isupper() and "PUBLIC" not in name and bool(_LONG_RUN.search(value))
    if setting.word in ("pass", "pwd", "pw") and not (name.isupper() and "_" in name):
        named_so = len(name) == len(setting.word) or name[-len(setting.word) - 1] in "_-"
        reports = "is" in setting.sign or (name.isupper() and ":" in setting.sign)  # PASS: Test1
        return named_so and not reports and "/" not in value and _is_token(setting)
    is_password = setting.word.startswith("p") or setting.word in _FOREIGN_PASSWORDS
    return _is_password(setting) if is_password else _is_token(setting)


def _is_code(setting: _Setting) -> bool:
    if setting.quoted:
        return False
    is_attribute = not setting.in_environment and _ATTRIBUTE.match(setting.value)
    return bool(is_attribute or _CALL.match(setting.value))


def _is_password(setting: _Setting) -> bool:
    """People choose passwords, so anything counts that does not read as code or prose."""
    value = setting.value
    if setting.quoted:
        return not (" " in value and _SECRET_WORD.search(value))
    if setting.in_environment or not _IDENTIFIER.match(value):
        return value.isascii() or "is" not in setting.sign
    is_setting = setting.sign in ("=", " ") or (setting.sign == ": " and setting.ends_line)
    return is_setting and len(value) >= 6 and not _VARIABLE.match(value)


def _is_token(setting: _Setting) -> bool:
    value = setting.value
    if setting.in_environment:
        return len(value) >= 6 and not value.isdigit()
    if " " in value or len(value) < 7:
        return False
    is_a_name = not setting.quoted and value.isalpha() and _SECRET_WORD.search(value)
    return is_opaque(value) and not is_a_name

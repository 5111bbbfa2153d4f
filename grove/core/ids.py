"""Record ids, and when two names are the same."""

import re
import unicodedata
from dataclasses import dataclass

from grove.core.errors import InvalidInput
from grove.core.values import digest

SHARED = ""  # the project of a shared record
LINK_PREFIX = "link:"
MAX_KEY = 200
SLUG = re.compile(r"[^\W_][\w.-]{0,99}")

_SEPARATORS = re.compile(r"[\s_-]+")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\s_-]+(?=\d)")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())


@dataclass(frozen=True, slots=True)
class RecordId:
    """The parts of `project/type:key`. A shared record has no project."""

    project: str
    type: str
    key: str

    def __str__(self) -> str:
        prefix = f"{self.project}/" if self.project else ""
        return f"{prefix}{self.type}:{self.key}"

    @classmethod
    def split(cls, text: str) -> "RecordId":
        """Takes apart an id that is known to be well formed."""
        head, _, key = text.partition(":")
        project, _, kind = head.rpartition("/")
        return cls(project, kind, key)

    @classmethod
    def parse(cls, text: str) -> "RecordId":
        """Checks and normalises an id from outside. A short id has no project."""
        parsed = cls.split(_folded(text.strip()))
        key = parsed.key.strip()
        if ":" not in text or not parsed.type or not key:
            problem = "write it as type:key, such as task:ship-billing"
        elif parsed.project and not SLUG.fullmatch(parsed.project):
            problem = f"{parsed.project!r} is not a project's slug"
        elif len(key) > MAX_KEY:
            problem = f"a key has at most {MAX_KEY} characters"
        elif {".", ".."} & set(key.split("/")):
            problem = "a key has no '.' or '..' segment"
        elif any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in key):
            problem = "a key has no control characters"
        else:
            return cls(parsed.project, parsed.type, key)
        raise InvalidInput(f"{text[:80]!r} is not a record id: {problem}.")


def project_of(record: str) -> str:
    return RecordId.split(record).project


def is_link(subject: str) -> bool:
    return subject.startswith(LINK_PREFIX)


def canonical(name: str) -> str:
    """A name apart from case, spaces, - and _. Numbers stay apart: 1-10 is not 11-0."""
    folded = _folded(unicodedata.normalize("NFKC", name))
    numbers_kept = _BETWEEN_DIGITS.sub("\0", folded)
    return (_SEPARATORS.sub("", numbers_kept).replace("\0", "-") or folded)[:MAX_KEY]


def slugify(text: str, limit: int = 80) -> str:
    """A key or a slug made from a title, in any script."""
    spelt = _folded(text).replace("++", "pp").replace("c#", "csharp")
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in spelt)
    slug = "-".join("".join(kept).split())
    if 0 < len(slug) <= limit:
        return slug
    # Long titles that begin alike must not share a key.
    return f"{slug[: limit - 9]}-{digest(canonical(text))[:8]}".lstrip("-")

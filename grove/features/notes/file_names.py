"""File names that every system accepts, and that no two records share, even in other folders."""

import re
import unicodedata

from grove.core.ids import RecordId, slugify
from grove.core.values import digest

SHARED_FOLDER = "_shared"  # no slug begins with _
_LONGEST = 80  # bytes; a name has at most two such parts and a type
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")  # on Windows


def note_name(record: str) -> str:
    """Such as `ship-billing (atlas task)`. A wikilink needs no more than this."""
    parts = RecordId.split(record)
    project = f"{_safe(parts.project)} " if parts.project else ""
    return f"{_safe(parts.key)} ({project}{parts.type})"


def note_path(record: str) -> str:
    project = RecordId.split(record).project
    return f"{_safe(project) if project else SHARED_FOLDER}/{note_name(record)}.md"


def linked_name(target: str) -> str:
    """The name in a wikilink, whichever way an editor spelt its folder, heading and label."""
    name = re.split(r"[|#]", target, maxsplit=1)[0].strip()
    name = name if ":" in name else name.rpartition("/")[2].removesuffix(".md")
    return unicodedata.normalize("NFC", name.casefold())


def _safe(name: str) -> str:
    """A name that has to be respelt gets a hash, after a ~ that no other name can hold."""
    plain = all(char in "-_." or unicodedata.category(char)[0] in "LMN" for char in name)
    # Some file systems compare names by their capitals, or in another normal form.
    distinct = unicodedata.normalize("NFKC", name.upper().casefold()) == name
    awkward = _DEVICE.fullmatch(name) or name.strip(".") != name
    if plain and distinct and not awkward and len(name.encode()) <= _LONGEST:
        return name
    readable = slugify(name).encode()[: _LONGEST - 17].decode(errors="ignore")
    return f"{readable}~{digest(name)[:16]}"

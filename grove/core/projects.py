"""A project: the scope of turns and records."""

import unicodedata
from typing import Annotated

from grove.core.ids import SLUG, slugify
from grove.core.values import IF_SET, Value
from grove.local.places import is_remote

DEFAULT_PROJECT = "default"  # for logs and directives that say nothing of where they belong


class Project(Value):
    slug: str
    locators: list[str] = []  # `host/org/repo` for a git remote, `file://host/path` for a folder
    merged: Annotated[list[str], IF_SET] = []  # the slugs that were merged into it; never stored

    @property
    def has_a_remote(self) -> bool:
        return any(map(is_remote, self.locators))


class ProjectList(Value):
    projects: list[Project]


def slug_for(name: str) -> str:
    folded = unicodedata.normalize("NFC", name.strip().casefold())
    if SLUG.fullmatch(folded):
        return folded
    # Combining marks suit a key, but not a slug.
    return "".join(char for char in slugify(name, 60) if char.isalnum() or char == "-")

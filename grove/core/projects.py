"""A project: the scope of turns and records."""

from grove.core.values import Value

DEFAULT_PROJECT = "default"  # for logs and directives that say nothing of where they belong


class Project(Value):
    slug: str
    locators: list[str] = []  # `host/org/repo` for a git remote, `file://host/path` for a folder


class ProjectList(Value):
    projects: list[Project]

"""A seeded, invented graph with the shape of half a year's work, as directives.

At scale 1 it has 3,605 records and 9,200 links. Projects differ widely in size, most records are
journal entries, a few systems draw most of the links, and old tasks and blockers are closed.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any, NamedTuple

from grove.core.callers import OWNER
from grove.core.changes import Directive
from grove.core.settings import Settings
from grove.features.memory import Memory
from grove.graph.write import WriteOrigin

RECORDS, LINKS = 3_605, 9_200
DAYS = 180
SITTING = 25  # records in one directive

Change = dict[str, Any]

PROJECTS = "atlas beacon cinder delta ember fjord garnet harbor iris juniper kestrel lumen"
GIVEN = "Ada Bo Cleo Dev Eli Fen Gita Hugo Ines Jun Kofi Lena Milo Nia Omar Pia Raj Sol Tess Uma"
FAMILY = "Abe Berg Cruz Diaz Eze Fox Gray Holm Ito Jha Kim Lund Moss Nash Ode Park Roy Sato Tan Wu"
FIRMS = "Alder Birch Cedar Elm Hazel Larch Maple Rowan Spruce Willow"
TRADES = "Labs Freight Health Bank Studio Energy Foods Press"
AREAS = "billing search login export sync audit invoice upload report alert pricing onboarding"
PARTS = "queue cache gateway worker index schema webhook scheduler dashboard client"


class Kind(NamedTuple):
    weight: int
    titles: list[str]
    links: list[tuple[str, str]]  # a verb, and the type that it points at
    closed: str | None = None


KINDS = {
    "system": Kind(6, ["The {}"], [("depends_on", "system"), ("uses", "system")]),
    "goal": Kind(2, ["A faster {}", "A reliable {}"], [("about", "system")], "achieved"),
    "task": Kind(
        20,
        ["Migrate the {}", "Add retries to the {}", "Load-test the {}", "Document the {}"],
        [("part_of", "goal"), ("about", "system"), ("depends_on", "task")],
        "done",
    ),
    "blocker": Kind(
        4, ["The {} is down", "No access to the {}"], [("blocks", "task")] * 2, "cleared"
    ),
    "document": Kind(5, ["Plan for the {}", "Runbook for the {}"], [("about", "system")]),
    "convention": Kind(2, ["Review each change to the {}"], [("constrains", "system")]),
    "question": Kind(3, ["Who pays for the {}?"], [("about", "system")], "answered"),
    "event": Kind(
        28,
        ["Deployed the {}", "Rolled back the {}", "The {} timed out"],
        [("about", "system"), ("about", "task"), ("caused", "event")],
    ),
    "observation": Kind(
        20,
        ["The {} slows under load", "The {} drops duplicates"],
        [("about", "system"), ("supports", "decision"), ("about", "task")],
    ),
    "decision": Kind(
        8, ["Keep the {}", "Split the {}"], [("about", "system"), ("derived_from", "observation")]
    ),
    "pattern": Kind(2, ["The {} fails after releases"], [("derived_from", "event")] * 2),
}


class Dated(NamedTuple):
    age: timedelta  # how long before the end it is sent
    directive: dict[str, Any]


def directives(scale: int = 1, seed: int = 7) -> list[dict[str, Any]]:
    """Bodies for POST /v1/statements (or /v1/directives), in the order in which to send them."""
    return [dated.directive for dated in history(scale, seed)]


def history(scale: int = 1, seed: int = 7) -> Iterator[Dated]:
    names = PROJECTS.split()
    projects = [
        names[n % len(names)] + (f"-{n // len(names) + 1}" if n >= len(names) else "")
        for n in range(8 + 4 * scale)
    ]
    shares = {project: 1 / (rank + 3) for rank, project in enumerate(projects)}
    return history_of(RECORDS * scale, shares, seed)


def history_of(records: int, shares: Mapping[str, float], seed: int = 7) -> Iterator[Dated]:
    """`shares` names the projects, each with its weight."""
    return _Generator(records, shares, seed).history()


def fill(settings: Settings, scale: int = 1, seed: int = 7) -> None:
    """Writes the graph to the settings' store, as if it had grown day by day until now."""
    end = now = datetime.now(UTC)
    with Memory(settings, lambda: now) as memory:
        for age, directive in history(scale, seed):
            now = end - age
            memory.directives.direct(OWNER, Directive.model_validate(directive), WriteOrigin.PERSON)


class _Generator:
    def __init__(self, records: int, shares: Mapping[str, float], seed: int) -> None:
        self._random = random.Random(seed)
        self._records, self._links = records, LINKS * records // RECORDS
        self._projects, self._weights = list(shares), list(shares.values())
        scale = max(records // RECORDS, len(shares) // 20)
        self._firms = self._names(FIRMS, TRADES, 3 + scale)
        self._people = self._names(GIVEN, FAMILY, 20 + 20 * scale)
        self._made: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._open: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._linked: set[tuple[str, str, str]] = set()
        self._count = 0

    def history(self) -> Iterator[Dated]:
        yield Dated(timedelta(days=DAYS), {"changes": list(self._cast())})
        while self._count < self._records:
            [project] = self._random.choices(self._projects, self._weights)
            changes = list(self._sitting(project))
            age = timedelta(days=DAYS) * (1 - self._count / self._records)
            yield Dated(age, {"project": project, "author": "generator", "changes": changes})

    def _names(self, first: str, second: str, count: int) -> list[str]:
        pairs = self._random.sample(list(product(first.split(), second.split())), count)
        return [" ".join(pair) for pair in pairs]

    def _cast(self) -> Iterator[Change]:
        firms = [_id("organization", name) for name in self._firms]
        yield from map(self._put, firms, self._firms)
        for number, project in enumerate(self._projects):
            yield self._put(f"project:{project}", project.title())
            yield from self._link(firms[number % len(firms)], "owns", f"project:{project}")
        for number, name in enumerate(self._people):
            yield self._put(_id("person", name), name)
            yield from self._link(_id("person", name), "member_of", firms[number % len(firms)])

    def _sitting(self, project: str) -> Iterator[Change]:
        waiting = self._open[project]
        for _ in range(len(waiting) // 3):
            record, status = waiting.pop(self._random.randrange(len(waiting)))
            yield {"op": "put", "id": record, "status": status}
        fresh = []
        for _ in range(min(SITTING, self._records - self._count)):
            change = self._record(project)
            fresh.append(change["id"])
            yield change
        # A young project has few records to link to, so later sittings make up the shortfall.
        due = self._links * self._count // self._records
        for _ in range(4 * SITTING + 10_000 * (self._count == self._records)):
            if len(self._linked) < due:
                yield from self._some_link(project, self._random.choice(fresh))

    def _record(self, project: str) -> Change:
        [name] = self._random.choices(list(KINDS), [kind.weight for kind in KINDS.values()])
        name = name if self._made[project, "system"] else "system"
        subject = f"{self._random.choice(AREAS.split())} {self._random.choice(PARTS.split())}"
        record = f"{project}/{_id(name, subject)}-{self._count}"
        self._made[project, name].append(record)
        if closed := KINDS[name].closed:
            self._open[project].append((record, closed))
        title = self._random.choice(KINDS[name].titles).format(subject)
        change = self._put(record, title) | {"body": f"{title}, as noted in {project}'s work."}
        status = {"decision": "accepted", "convention": "active"}.get(name)
        return change | ({"status": status} if status else {})

    def _some_link(self, project: str, record: str) -> Iterator[Change]:
        chance = self._random.random()
        if chance < 0.08:
            team = self._people[self._projects.index(project) :: len(self._projects)]
            yield from self._link(_id("person", self._random.choice(team)), "works_on", record)
        elif chance < 0.1:
            yield from self._link(record, "related_to", f"project:{project}")
        else:
            verb, kind = self._random.choice(KINDS[record.split("/")[1].split(":")[0]].links)
            if targets := self._made[project, kind]:
                # Work gathers on the oldest systems, and on the newest of everything else.
                place = int(len(targets) * self._random.random() ** 3)
                yield from self._link(record, verb, targets[place if kind == "system" else ~place])

    def _put(self, record: str, title: str) -> Change:
        self._count += 1
        return {"op": "put", "id": record, "title": title}

    def _link(self, source: str, verb: str, target: str) -> Iterator[Change]:
        if source != target and (source, verb, target) not in self._linked:
            self._linked.add((source, verb, target))
            yield {"op": "link", "from": source, "verb": verb, "to": target}


def _id(kind: str, name: str) -> str:
    return f"{kind}:{name.lower().replace(' ', '-')}"

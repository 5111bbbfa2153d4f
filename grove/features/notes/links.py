"""The links that a person added to a note or took out of it."""

import re

from grove.core.changes import Connect
from grove.core.errors import GroveError
from grove.core.ids import SHARED, RecordId, canonical, project_of
from grove.core.ontology import unknown
from grove.features.notes.file_names import linked_name, note_name
from grove.features.notes.front_matter import BadNote
from grove.features.notes.note import Note, slot
from grove.features.notes.readings import Seen, record_in_file
from grove.graph import Graph
from grove.graph.lookups import named
from grove.graph.names import CASCADE, Names

_TYPE_IN_NAME = re.compile(r"[ (]([a-z0-9_]+)\)$")


def link_edits(
    graph: Graph, record: str, note: Note, baseline: Seen
) -> tuple[list[tuple[Connect, int]], list[str]]:
    """The changes with their lines, and the slots of all the links that the note now holds."""
    before, now, edits = set(baseline.links), [], []
    for (verb, name), line in note.links.items():
        if slot(verb, name) in before:
            now.append(slot(verb, name))
            continue
        is_new = slot(verb, name) not in baseline.marks
        targets = _targets(graph, name, project_of(record))
        if is_new:
            _check(graph, verb, name, targets, line)
        for target in targets[:1]:
            known = _slot(verb, target) in before
            target = target if known else graph.survivor(target)
            now.append(_slot(verb, target))
            if is_new and now[-1] not in before:
                edits.append((Connect(op="link", from_=record, verb=verb, to=target), line))
    removed = before - set(now)
    dropped = [
        (Connect(op="unlink", from_=record, verb=link.verb, to=link.to), 1)
        for link in graph.links([record])[record]
        if link.from_ == record and _slot(link.verb, link.to) in removed
    ]
    return dropped + edits, now


def _slot(verb: str, target: str) -> str:
    return slot(verb, linked_name(note_name(target)))


def _check(graph: Graph, verb: str, name: str, targets: list[str], line: int) -> None:
    if verb not in graph.ontology.verbs:
        raise BadNote(line, unknown("verb", verb, graph.ontology.verbs))
    if not targets:
        raise BadNote(line, f"[[{name}]] is no record's note, id or name. Write that note first")
    if len(targets) > 1:
        raise BadNote(line, f"[[{name}]] could be {' or '.join(targets[:5])}. Link to the id")


def _targets(graph: Graph, name: str, project: str) -> list[str]:
    """By an exported note's name, an id, a person's name for a note, or a record's own names."""
    if typed := _TYPE_IN_NAME.search(name):
        named = [id for id in graph.ids(typed[1]) if linked_name(note_name(id)) == name]
        if named:
            return named
    found = _by_id(graph, name, project) or _by_name(graph, name, project)
    filed = record_in_file(graph, name)
    # Notes of the same name in two projects' folders each mean their own neighbour.
    return [filed] if filed and (filed in found or not found or _near(filed, project)) else found


def _by_id(graph: Graph, name: str, project: str) -> list[str]:
    try:
        wanted = RecordId.parse(name)
    except GroveError:
        return []
    return Names(graph.tx, graph.ontology, graph.caller).matches(wanted, project or None)


def _by_name(graph: Graph, name: str, project: str) -> list[str]:
    near = [found for found in named(graph, [canonical(name)]) if _near(found.record, project)]
    steps = ({graph.survivor(n.record) for n in near if n.kind == kind} for kind in CASCADE)
    return sorted(next(filter(None, steps), set[str]()))


def _near(record: str, project: str) -> bool:
    return project == SHARED or project_of(record) in (project, SHARED)

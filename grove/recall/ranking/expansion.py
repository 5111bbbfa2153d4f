"""From the records that match to those that bear on them, which the request may not mention."""

from collections.abc import Callable, Mapping

from grove.core.ids import RecordId
from grove.core.records import Link, Record
from grove.graph import Graph

_SEEDS = 5
_STEPS_PER_RECORD = 8
_LINKS_WEIGHED = 24
# The share of a record's score that passes along a link.
_GROUNDS = 0.9
_BINDS = 0.8
_EXPLAINS = 0.6
_TOUCHES = 0.4
_OWN_MATCH = 0.15
_BINDING_VERBS = frozenset({"constrains", "blocks", "owns", "supersedes"})  # towards the record
_EXPLAINING_VERBS = frozenset({"about", "resolves", "caused", "decided", "supports"})
_CONTEXT_VERBS = frozenset({"part_of", "depends_on", "about", "constrains", "blocks"})  # from it
_ABANDONED = frozenset({"retired", "rejected", "abandoned", "shelved", "deprecated"})


def expand(
    graph: Graph, scores: Mapping[str, float], own_match: Callable[[str], float], *, strict: bool
) -> dict[str, float]:
    """The records within two links of the best matches, with the scores that they inherit.

    The second step takes only what binds or grounds, or an owner would bring all that she owns.
    """
    reached: dict[str, float] = {}
    frontier = dict(scores)
    for least in (_BINDS if strict else _TOUCHES, _BINDS):
        seeds = sorted(frontier, key=frontier.__getitem__, reverse=True)[:_SEEDS]
        step: dict[str, float] = {}
        for seed, shares in _shares(graph, seeds, own_match, strict=strict).items():
            for other, share in shares:
                if share >= least:
                    score = min(
                        share * frontier[seed] + _OWN_MATCH * own_match(other),
                        0.95 * frontier[seed],
                    )
                    step[other] = max(score, step.get(other, 0))
        frontier = {key: score for key, score in step.items() if score > reached.get(key, 0)}
        reached |= frontier
        frontier = {key: score for key, score in frontier.items() if key not in seeds}
    return reached


def _shares(
    graph: Graph, seeds: list[str], own_match: Callable[[str], float], *, strict: bool
) -> dict[str, list[tuple[str, float]]]:
    """For each seed, the few records next to it that matter most."""
    near = {
        seed: sorted(
            ((link.other(seed), _share(link, seed, strict=strict)) for link in links),
            key=lambda pair: (pair[1], own_match(pair[0])),
            reverse=True,
        )[:_LINKS_WEIGHED]
        for seed, links in graph.links(seeds).items()
    }
    records = graph.records(other for pairs in near.values() for other, _ in pairs)
    return {
        seed: sorted(
            (
                (other, _in_its_state(records[other], share))
                for other, share in pairs
                if other in records
            ),
            key=lambda pair: pair[1],
            reverse=True,
        )[:_STEPS_PER_RECORD]
        for seed, pairs in near.items()
    }


def _share(link: Link, seed: str, *, strict: bool) -> float:
    """Grounds answer "why?". They bind nobody, so strict recall does not volunteer them."""
    if not strict and link.verb == ("derived_from" if link.from_ == seed else "supports"):
        return _GROUNDS
    if link.verb == "contradicts":
        return _BINDS
    if link.from_ == seed:
        return _EXPLAINS if link.verb in _CONTEXT_VERBS else _TOUCHES
    is_a_ruling = RecordId.split(link.from_).type in ("decision", "convention")
    if link.verb in _BINDING_VERBS or is_a_ruling:
        return _BINDS
    return _EXPLAINS if link.verb in _EXPLAINING_VERBS else _TOUCHES


def _in_its_state(record: Record, share: float) -> float:
    """What was tried and dropped is a warning. What was merely finished no longer binds."""
    if record.status in _ABANDONED:
        return max(share, _BINDS)
    is_over = not record.active and record.type in ("blocker", "task")
    return _TOUCHES if is_over else share

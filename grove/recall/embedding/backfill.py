"""Gives vectors to records and turns in the background, first to those that matter most.

Tool calls and the narration between them get none. They are most of a history, and their words
find them.
"""

import math
from collections.abc import Callable, Iterator

from grove.core.pacing import BackgroundThrottle
from grove.core.ranges import Range
from grove.recall.embedding.embedder import Embedder
from grove.recall.embedding.matrix import packed
from grove.recall.text.passages import passages
from grove.recall.text.sentences import separate_sentences
from grove.store import Store, Tx
from grove.store.embedding import NO_PROGRESS, STAGES, Stage
from grove.store.search import IndexPosition
from grove.store.segments import Kind

_BATCH = 128
_KEYS_A_READ = 2_048
_RECENT = 5_000  # turns, which go through every stage before any older one is begun


def for_sentences(model: str) -> str:
    """The tag under which a person's turn has a vector for each sentence that they typed."""
    return f"{model} by sentence"


def backfill(
    store: Store,
    model: str,
    embedder: Embedder,
    throttle: BackgroundThrottle,
    until: Callable[[], bool] = lambda: False,
) -> int:
    """Returns how many it embedded. The model never runs inside a transaction."""
    with store.read() as tx:
        if not any(_waiting(tx.search.position(model))):
            return 0
    # Neo4j shows a commit's head before its indexes, but holds the lock until then. For the same
    # reason, progress is committed after its vectors.
    with store.write() as tx:
        position = tx.search.position(model)
        tx.search.set_progress(model, position.embedded)
    count = 0
    while throttle.carry_on() and not until() and (step := next(_waiting(position), None)):
        kind, stage, keys = step
        with store.read() as tx:
            items = tx.search.unembedded(kind, stage, model, keys, _BATCH)
        vectors, of_sentences = {}, {}
        for item in items:
            if not throttle.carry_on():
                break
            vectors[item.key] = packed(embedder.embed(passages(item.text)))
            if stage == "people" and (sentences := separate_sentences(item.text)):
                of_sentences[item.key] = packed(embedder.embed(sentences))
        if vectors:
            with store.write() as tx:
                tx.search.add_vectors(kind, model, vectors)
                tx.search.add_vectors(kind, for_sentences(model), of_sentences)
        count += len(vectors)
        if len(vectors) == len(items):
            done = Range(items[-1].key - 1, keys.last) if len(items) == _BATCH else keys
            with store.write() as tx:
                position = _noted(tx, position, stage, done)
    return count


def backlog(tx: Tx, model: str, *, is_usable: bool) -> int:
    """About how many entries have yet to be looked at. Each stage is a share of a turn."""
    position = tx.search.position(model)
    embedded = position.embedded if is_usable else NO_PROGRESS
    records = embedded.waiting(STAGES["record"], Range(0, position.last["record"]))
    turns = Range(0, position.last["turn"])
    steps = sum(keys.size for stage in STAGES["turn"] for keys in embedded.waiting([stage], turns))
    return sum(map(tx.search.count_records, records)) + math.ceil(steps / len(STAGES["turn"]))


def _waiting(position: IndexPosition) -> Iterator[tuple[Kind, Stage, Range]]:
    """The next keys of each stage, the most urgent first."""
    turns = position.last["turn"]
    scopes: list[tuple[Kind, Range]] = [
        ("record", Range(0, position.last["record"])),
        ("turn", Range(max(turns - _RECENT, 0), turns)),
        ("turn", Range(0, turns)),
    ]
    for kind, scope in scopes:
        for stage in STAGES[kind]:
            if waiting := position.embedded.waiting([stage], scope):
                after, last = waiting[-1]
                yield kind, stage, Range(max(after, last - _KEYS_A_READ), last)


def _noted(tx: Tx, began: IndexPosition, stage: Stage, keys: Range) -> IndexPosition:
    """Notes the step, unless a turn has changed meanwhile and may need another look."""
    position = tx.search.position(began.model)
    if position.epoch != began.epoch:
        return position
    embedded = position.embedded.through(stage, keys)
    tx.search.set_progress(began.model, embedded)
    return position._replace(embedded=embedded)

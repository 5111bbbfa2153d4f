"""Gives a vector to every record and turn that has none, in the background."""

from collections.abc import Callable

from grove.core.pacing import BackgroundThrottle
from grove.recall.embedding.embedder import Embedder
from grove.recall.embedding.matrix import packed
from grove.recall.text.passages import passages
from grove.recall.text.sentences import separate_sentences
from grove.store import Store
from grove.store.search import Kind, Unembedded

_BATCH = 128
_KINDS: tuple[Kind, ...] = ("record", "turn")  # records are few, and matter most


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
    count = 0
    while throttle.carry_on() and not until() and (batch := _next_batch(store, model)):
        kind, items = batch
        vectors, of_sentences = {}, {}
        for item in items:
            if not throttle.carry_on():
                break
            vectors[item.key] = packed(embedder.embed(_passages(item)))
            if item.role == "human" and (sentences := separate_sentences(item.text)):
                of_sentences[item.key] = packed(embedder.embed(sentences))
        with store.write() as tx:
            tx.search.add_vectors(kind, model, vectors)
            tx.search.add_vectors(kind, for_sentences(model), of_sentences)
        count += len(vectors)
    return count


def _next_batch(store: Store, model: str) -> tuple[Kind, list[Unembedded]] | None:
    with store.read() as tx:
        position = tx.search.position(model)
        for kind in _KINDS:
            after = position.embedded[kind]
            if after < position.last[kind] and (items := tx.search.unembedded(kind, after, _BATCH)):
                return kind, items
    return None


def _passages(item: Unembedded) -> list[str]:
    if item.role == "tool":  # it is found by its words; its first passage says what was run
        return passages(item.text, most=1)
    return passages(item.text)

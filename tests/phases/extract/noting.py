"""An extractor for tests, which notes each sentence of a person that begins with "Always"."""

from grove.core.changes import Put
from grove.phases.extract.excerpt import Finding, citing


def note_always(excerpt):
    for turn in excerpt.turns:
        for sentence in turn.text.split("\n"):
            if turn.role == "human" and sentence.startswith("Always"):
                id = excerpt.record_id("convention", sentence.casefold())
                put = Put(id=id, title=sentence, evidence=[citing(turn, sentence)])
                yield Finding(put, noted=True)


def noting(grove):
    grove.memory.extraction.extractors[:] = [note_always]
    return grove


def records(grove, **filters):
    return grove.call("GET", "/v1/records", **filters)["records"]


def extracted(grove, **filters):
    grove.run("update")
    return records(grove, **filters)

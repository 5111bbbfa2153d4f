"""Compares the store with what was sent, and proves that the comparison can fail."""

from collections import Counter

from grove.phases.extract.cursor import extracted_to
from ops.fault_run.cluster import PATIENCE
from ops.fault_run.daemon import is_noted
from ops.fault_run.load import directive
from ops.fault_run.log_files import line_text
from tests.support.waiting import until


def settle(cluster):
    def drained():
        statuses = [daemon.client.status() for daemon in cluster.daemons]
        return all(
            s.health == "ok" and s.backlog.capture == s.backlog.interpret == 0 for s in statuses
        )

    def extracted():
        with cluster.store.read() as tx:
            return extracted_to(tx) == tx.head.seq

    until(lambda: drained() and extracted(), PATIENCE, every=0.5)


def discrepancies(cluster, load):
    directed = {
        f"atlas/{change['id']}": receipt
        for key, receipt in load.acknowledged.items()
        for change in directive(key)["changes"]
    }
    noted = [f"atlas/system:{key}" for key in load.lines]
    with cluster.store.read() as tx:
        revisions = tx.revisions.of([*directed, *noted])
        extracted = [revision for revision in tx.revisions.scan() if revision.extracted]
    extractions = Counter(revision.fields["title"] for revision in extracted)
    turns = Counter(turn["text"] for turn in _paged(cluster, "turns"))
    records = {record["id"] for record in _paged(cluster, "records") if record["type"] != "event"}
    counts = {
        **{f"directive for {id}": len(revisions[id]) for id in directed},
        **{f"log line {key}": turns.pop(line_text(key), 0) for key in load.lines},
        **{f"interpretation of {id}": len(revisions[id]) for id in noted},
        **{
            f"extraction of {key}": extractions[line_text(key)]
            for key in load.lines
            if is_noted(line_text(key), bool(cluster.neo4j))
        },
    }
    return [
        *(f"{what}: {count} times" for what, count in counts.items() if count != 1),
        *(
            f"{id} is not from its receipt"
            for id, receipt in directed.items()
            if revisions[id] and revisions[id][0].receipt != receipt
        ),
        *(f"a turn that no log holds: {text!r}" for text in turns),
        *(f"{id} is listed or sent, but not both" for id in records ^ {*directed, *noted}),
        *load.surprises,
    ]


def unnoticed_damage(cluster, load):
    """Damages the store in each way that the audit must see. Returns what it did not see."""
    http = cluster.daemons[0].http
    with cluster.store.write() as tx:
        doomed = [
            revision
            for revision in tx.revisions.scan()
            if revision.subject in ("atlas/task:w0-0", "atlas/system:c1-0")
            or revision.fields.get("title") == line_text("c1-1")
        ]
        tx.revisions.delete(doomed)
        seqs = [turn.seq for turn in tx.turns.scan() if turn.text == line_text("c0-0")]
        tx.search.drop_turns(seqs)
        tx.turns.delete(seqs)
    http.post("/v1/directives", json=directive("w1-0") | {"operation_id": "again"})
    copy = {"id": "copy", "conversation": "c0", "project": "atlas", "role": "human"}
    http.post("/v1/turns", json={"turns": [copy | {"text": line_text("c0-1")}]})
    settle(cluster)
    expected = {
        "directive for atlas/task:w0-0: 0 times",
        "directive for atlas/task:w1-0: 2 times",
        "log line c0-0: 0 times",
        "log line c0-1: 2 times",
        "interpretation of atlas/system:c1-0: 0 times",
        "interpretation of atlas/system:c0-1: 2 times",
        "extraction of c1-1: 0 times",
        "extraction of c0-1: 2 times",
    }
    return [f"the audit missed: {line}" for line in expected - set(discrepancies(cluster, load))]


def _paged(cluster, what):
    query = {"limit": 1_000, "after": ""}
    while query["after"] is not None:
        page = cluster.daemons[-1].http.get(f"/v1/{what}", params=query).raise_for_status().json()
        yield from page[what]
        query["after"] = page["next"]

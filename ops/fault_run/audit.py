"""Compares the store with what was sent, and proves that the comparison can fail."""

from collections import Counter

from ops.fault_run.cluster import PATIENCE
from ops.fault_run.load import directive, line_text
from tests.support.waiting import until


def settle(cluster):
    def drained():
        statuses = [daemon.client.status() for daemon in cluster.daemons]
        return all(
            s.health == "ok" and s.backlog.capture == s.backlog.interpret == 0 for s in statuses
        )

    until(drained, PATIENCE, every=0.5)


def discrepancies(cluster, load):
    directed = {
        f"atlas/{change['id']}": receipt
        for key, receipt in load.acknowledged.items()
        for change in directive(key)["changes"]
    }
    noted = [f"atlas/system:{key}" for key in load.lines]
    with cluster.store.read() as tx:
        revisions = tx.revisions.of([*directed, *noted])
    turns = Counter(turn["text"] for turn in _paged(cluster, "turns"))
    records = {record["id"] for record in _paged(cluster, "records")}
    counts = {
        **{f"directive for {id}": len(revisions[id]) for id in directed},
        **{f"log line {key}": turns.pop(line_text(key), 0) for key in load.lines},
        **{f"interpretation of {id}": len(revisions[id]) for id in noted},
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
    cypher, http = cluster.neo4j.cypher, cluster.daemons[0].http
    cypher("MATCH (r:GroveRevision {subject: 'atlas/task:w0-0'}) DETACH DELETE r")
    cypher("MATCH (r:GroveRevision {subject: 'atlas/system:c1-0'}) DETACH DELETE r")
    cypher("MATCH (t:GroveTurn) WHERE t.text = $text DETACH DELETE t", text=line_text("c0-0"))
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
    }
    return [f"the audit missed: {line}" for line in expected - set(discrepancies(cluster, load))]


def _paged(cluster, what):
    query = {"limit": 1_000, "after": ""}
    while query["after"] is not None:
        page = cluster.daemons[1].http.get(f"/v1/{what}", params=query).raise_for_status().json()
        yield from page[what]
        query["after"] = page["next"]

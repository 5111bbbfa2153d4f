"""With no model, through real processes: logs in, records out, and each exactly once."""

import json
import random
import re

from tests.support.grove import MONDAY
from tests.support.waiting import until

PLAN = "# Plan: Stream the exports\n\n## Context\nLarge tenants run out of memory."


def claude_code_log(folder, session):
    line = {"sessionId": session, "cwd": "/work/shop", "timestamp": "2026-03-02T10:00:00Z"}
    message = {"role": "user", "content": f"Implement the following plan:\n\n{PLAN}"}
    line |= {"type": "user", "uuid": f"{session}-1", "message": message, "planContent": PLAN}
    folder.mkdir(exist_ok=True)
    (folder / f"{session}.jsonl").write_text(json.dumps(line) + "\n")


def test_ingest_says_what_it_learned_and_show_opens_each_short_id(processes, tmp_path):
    for session in ("first", "second"):
        claude_code_log(tmp_path / "logs", session)

    printed = processes.run("ingest", tmp_path / "logs").stdout

    assert "Learned: 1 project, 2 conversations, 0 rules, 1 decision." in printed
    [decision] = re.findall(r"- \[(\w{8})\] Stream the exports", printed)
    assert "run out of memory" in processes.run("show", decision).stdout
    conversation = processes.run("conversations", "--all").stdout.split()[0]
    opened = processes.run("show", conversation).stdout
    turn = re.search(r"Requests:\n- \[(\w{8})\]", opened)[1]
    assert processes.json("show", turn)["text"] == PLAN
    assert "Learned" not in processes.run("ingest", tmp_path / "logs").stdout
    assert processes.json("keep", decision)["items"][0]["standing"] == "current"
    assert "extracted" not in processes.json("show", decision)


def test_remember_needs_no_model(processes):
    processes.json("remember", "Always use pnpm", "--project", "shop")

    [record] = processes.json("recall", "pnpm", "--project", "shop")["records"]
    assert (record["type"], record["title"]) == ("convention", "Always use pnpm")


def test_killing_extraction_gives_each_record_exactly_once(processes, store, open_grove):
    """A new task is stored in a commit of its own, so there are many for a kill to fall in."""
    observer, chance, count = open_grove(), random.Random(3), 40 if store else 150
    turns = [
        {"id": f"t{n}", "conversation": f"c{n}", "project": "atlas", "role": "tool", "at": MONDAY}
        | {"text": "TodoWrite", "detail": {"kind": "todos", "todos": [{"text": f"Job {n}"}]}}
        for n in range(count)
    ]
    observer.call("POST", "/v1/turns", turns=turns)
    stored_at_kill = [0]
    for _ in range(3):
        mark = min(stored_at_kill[-1] + chance.randint(1, 10), count)
        process = processes.start("run", "update", settings={"store": store})
        until(
            lambda mark=mark: observer.status().records >= mark, every=chance.uniform(0.001, 0.01)
        )
        process.kill()
        process.wait()
        stored_at_kill.append(observer.status().records)

    processes.json("run", "update", store=store)

    assert stored_at_kill[1] < count, "no kill came in the middle of extraction"
    assert [record.revision for record in observer.client.records()] == [1] * count
    receipts = observer.call("GET", "/v1/receipts", limit=1_000)["receipts"]
    assert sum(len(receipt["items"]) for receipt in receipts) == count

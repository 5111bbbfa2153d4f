"""When the files that a record is about have moved on."""

import os
from datetime import timedelta

import pytest

from tests.features.blame.workshop import RETRY, call, edits, writes
from tests.support.grove import MONDAY, put

DECISION = "kiln/decision:retry"


def touch(shop, path, moment):
    os.utime(shop.root / path, (moment.timestamp(),) * 2)


def recall(shop, grove=None):
    return (grove or shop.grove).call("POST", "/v1/recall", query="retry three times")


@pytest.fixture
def decided(shop):
    shop.save("src/retry.py", RETRY)
    touch(shop, "src/retry.py", MONDAY - timedelta(days=3))
    shop.converse("first", "Hello there")
    title = "Retry three times in src/retry.py, as Node.js does"
    decision = put(DECISION, title=title, status="accepted", valid_from=MONDAY - timedelta(days=2))
    shop.grove.state(decision, project="kiln")
    return shop


def test_nothing_is_said_while_the_files_stand(decided):
    decided.grove.run("cleanup")

    assert recall(decided)["to_verify"] == []


@pytest.mark.parametrize("name", ["changelog.md", "Docs/Changelog.md"])
def test_a_file_that_is_named_in_another_case_has_not_gone(shop, name):
    for path in ("CHANGELOG.md", "docs/CHANGELOG.md"):
        shop.save(path, "# Changes\n")
        shop.converse("first", "Start a list of changes", writes(path, "# Changes\n"))
    rule = put("convention:log", title=f"Update {name} with each commit", status="active")
    shop.grove.state(rule, project="kiln")

    shop.grove.run("cleanup")

    assert "check_failed" not in shop.grove.get("convention:log", project="kiln").flags


def test_a_later_edit_in_the_logs_is_a_change(decided):
    decided.converse("second", "Try four times instead", edits("src/retry.py", "=3", "=4"))

    found = recall(decided)

    assert found["moved"] == {DECISION: {"src/retry.py": "changed"}}
    assert "src/retry.py has since changed" in found["text"]


def test_a_change_by_hand_shows_only_to_one_who_could_read_the_file(decided):
    touch(decided, "src/retry.py", MONDAY + timedelta(hours=1))

    assert recall(decided)["to_verify"] == [DECISION]
    assert recall(decided, decided.grove.as_token("bob", access="read"))["to_verify"] == []


def test_cleanup_asks_for_a_check_and_the_decision_stands(decided):
    grove = decided.grove
    (decided.root / "src/retry.py").unlink()
    touch(decided, "src", MONDAY)

    grove.run("cleanup")

    record = grove.get(DECISION, project="kiln")
    assert record.verify.finding == "src/retry.py has since gone"
    assert (record.status, record.standing, record.basis) == ("accepted", "current", "stated")
    assert record.active

    grove.clock.advance(days=1)
    grove.state({"op": "verify", "id": DECISION}, project="kiln")
    grove.run("cleanup")
    assert recall(decided)["to_verify"] == []


def test_a_plans_own_work_is_no_change_but_the_loss_of_its_file_is(shop):
    shop.save("src/retry.py", RETRY)
    touch(shop, "src/retry.py", MONDAY)
    plan = "# Retry three times\n\n## Steps\n\nWrite retry.py."
    approved = call("ExitPlanMode", "User has approved your plan.", plan=plan)
    shop.converse("first", "Make the client patient", approved, writes("src/retry.py", RETRY))
    assert "moved" not in recall(shop)

    (shop.root / "src/retry.py").unlink()
    shop.grove.run("cleanup")

    [(key, moves)] = recall(shop)["moved"].items()
    record = shop.grove.get(key, project="kiln")
    assert moves == {"src/retry.py": "gone"}
    assert record.extracted and record.active and "check_failed" in record.flags

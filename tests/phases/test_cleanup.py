"""Cleanup with no model."""

import hashlib
import os
import shutil

import pytest

from tests.phases.helpers import due_tomorrow, ledger
from tests.support.grove import link, put


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "atlas"
    root.mkdir()
    (root / "limits.toml").write_text("pool = 10\n")
    return root


def claim(grove, repository, locator="limits.toml", **check):
    verify = due_tomorrow(grove.clock, locator, **check)
    event = put("event:pool", title="The pool was set", body="To 10.", valid_from="2026-09-01")
    grove.direct(event | {"verify": verify}, project=str(repository))
    grove.clock.advance(days=2)


def test_renewing_leaves_the_events_claim_and_valid_time_as_they_were(grove, repository, clock):
    claim(grove, repository, hash=sha("pool = 10\n"))
    before = grove.get("event:pool")

    run = grove.run("cleanup")

    after = grove.get("event:pool")
    bookkeeping = {"revision", "recorded_at", "reviewed_at", "verify", "flags"}
    assert after.model_dump(exclude=bookkeeping) == before.model_dump(exclude=bookkeeping)
    assert (before.flags, after.flags) == (["verification_due"], [])
    assert round((after.verify.due - clock()).total_seconds()) == 86_400
    assert grove.history("event:pool")[-1].run == run["id"]
    clock.advance(days=2)
    assert grove.run("cleanup")["counts"]["renewed"] == 1


def test_a_changed_or_missing_file_flags_the_claim_once_until_it_is_back(grove, repository):
    claim(grove, repository, "limits.toml:1", hash=sha("pool = 10\n"))
    file, findings = repository / "limits.toml", []

    for step in (lambda: file.write_text("pool = 50\n"), file.unlink):
        step()
        grove.run("cleanup")
        assert grove.run("cleanup")["receipts"] == []
        findings.append(grove.get("event:pool").verify.finding)

    assert findings == [
        "the file has changed since this was last checked",
        "the file is no longer in the repository",
    ]
    assert grove.get("event:pool").flags == ["check_failed", "verification_due"]
    file.write_text("pool = 10\n")
    grove.run("cleanup")
    assert grove.get("event:pool").flags == []


@pytest.mark.parametrize("locator", ["../outside.toml", "link.toml", "https://example.com/a", "{}"])
def test_nothing_outside_the_repository_renews_or_flags_a_claim(open_sqlite, repository, locator):
    grove, outside = open_sqlite(), repository.parent / "outside.toml"
    outside.write_text("pool = 10\n")
    (repository / "link.toml").symlink_to(outside)
    claim(grove, repository, locator.format(outside), hash=sha("pool = 10\n"))

    run = grove.run("cleanup")

    assert (run["counts"]["still_due"], run["receipts"]) == (1, [])
    assert grove.get("event:pool").flags == ["verification_due"]


def test_a_repository_that_is_not_on_this_machine_leaves_the_claim_due(grove, repository):
    claim(grove, repository, hash=sha("pool = 10\n"))
    shutil.rmtree(repository)
    written = ledger(grove)

    grove.run("cleanup")

    assert (grove.get("event:pool").flags, ledger(grove)) == (["verification_due"], written)


@pytest.mark.parametrize(
    ("locator", "modified_hours", "flags"),
    [
        ("limits.toml", -1, []),
        ("limits.toml", 1, ["check_failed", "verification_due"]),
        ("gone.toml", -1, ["check_failed", "verification_due"]),
        ("status.example.com", -1, ["verification_due"]),
        ("ask the platform team", -1, ["verification_due"]),
    ],
)
def test_with_no_hash_the_files_own_time_decides(
    open_sqlite, repository, clock, locator, modified_hours, flags
):
    grove, modified = open_sqlite(), clock().timestamp() + modified_hours * 3_600
    os.utime(repository / "limits.toml", (modified, modified))
    claim(grove, repository, locator)

    grove.run("cleanup")

    assert grove.get("event:pool").flags == flags


def test_a_person_who_renews_a_flagged_claim_vouches_for_the_changed_file(
    open_sqlite, repository, clock
):
    grove = open_sqlite()
    claim(grove, repository, hash=sha("pool = 9\n"))
    os.utime(repository / "limits.toml", (clock().timestamp() - 60,) * 2)
    assert grove.run("cleanup")["counts"]["flagged"] == 1
    grove.state({"op": "verify", "id": "event:pool"})
    clock.advance(days=2)

    assert grove.run("cleanup")["counts"]["renewed"] == 1


def test_a_task_long_untouched_is_proposed_for_shelving_once(grove, clock):
    grove.direct(
        *(put(f"task:{key}", title=key) for key in ("idle", "busy", "waiting")),
        put("blocker:vendor", title="Vendor"),
        link("blocker:vendor", "blocks", "task:waiting"),
    )
    clock.advance(days=20)
    grove.direct(put("task:busy", body="Half done."))
    clock.advance(days=11)

    grove.run("cleanup")

    [item] = grove.inbox()
    assert (item["record"], item["fields"]) == ("atlas/task:idle", {"status": "shelved"})
    assert grove.get("task:idle").status == "open"
    grove.review(item, "reject")
    clock.advance(days=60)
    grove.run("cleanup")
    assert [item["record"] for item in grove.inbox()] == ["atlas/task:busy"]


def test_regions_go_least_recently_visited_first_and_survive_a_restart(open_grove, clock):
    def visit():
        restarted = open_grove(cleanup={"region_records": 2})
        clock.advance(minutes=16)
        return "".join(id[-1] for id in restarted.memory.runner.tick("cleanup").looked_at)

    grove = open_grove()
    grove.direct(*(put(f"goal:{key}", title=f"Goal {ord(key)}") for key in "bcdef"))
    visits = [visit(), visit()]
    grove.direct(put("goal:a", title="A newcomer"))

    assert [*visits, visit(), visit()] == ["bc", "de", "af", "bc"]


def test_a_duplicate_is_found_outside_the_region_and_merges_only_when_accepted(open_grove, clock):
    grove = open_grove(cleanup={"region_records": 1})
    grove.direct(
        put("system:zz", title="Billing service"),
        *(put(f"system:m{n}", title=f"Machine {n}") for n in range(20)),
    )
    grove.direct(put("system:aa", title="The billing service"))
    clock.advance(minutes=16)

    assert grove.memory.runner.tick("cleanup").looked_at == ["atlas/system:aa"]

    assert grove.get("system:aa").standing == "current"
    grove.review(*grove.inbox(), "accept")
    assert grove.get("system:aa").replaced_by == "atlas/system:zz"

import hashlib
import os

import pytest

from grove.client.mirrors import checked_brief, with_hashes
from grove.core.errors import NotFound
from grove.core.handoffs import Handoff
from grove.local import file_hashes as repository_files
from tests.support.agents import FORGERIES, inside, repository
from tests.support.grove import link, put, retract


def resume(grove, project="atlas", **more):
    return grove.call("GET", "/v1/resume", project=project, **more)


def mirror(grove, id, locator, project=None):
    changes = [put(id, title="Release plan", body="Ship on Friday.", verify={"locator": locator})]
    directive = with_hashes(grove.connection, {"changes": changes}, project)
    grove.direct(*directive["changes"], project=project or os.path.realpath("."))


def test_the_brief_has_what_is_open_and_standing_and_nothing_that_ended(grove):
    grove.state(
        put("decision:old-queue", title="Jobs go through Redis", status="accepted"),
        put("decision:queue", title="Jobs go through Postgres", status="accepted"),
        {"op": "supersede", "id": "decision:old-queue", "by": "decision:queue"},
        put("convention:utc", title="Times are in UTC", status="active", shared=True),
        put("convention:tabs", title="Indent with tabs", status="retired"),
    )
    grove.direct(
        Handoff(goal="Ship billing", next_steps=["Write the refund test"]).change(),
        put("task:refunds", title="Add refunds", status="open"),
        put("task:schema", title="Write the schema", status="done"),
        put("task:wrong", title="Never wanted", status="open"),
        retract("task:wrong"),
        put("blocker:vendor", title="The vendor is down", status="open"),
        link("blocker:vendor", "blocks", "task:refunds"),
        put("decision:guess", title="Drop the cache", status="accepted"),
        put("observation:quota", title="The quota is 100", verify={"due": "2026-09-22"}),
        put("event:lunch", title="There was lunch"),
    )
    grove.direct(put("task:elsewhere", title="Another project's task"), project="borealis")
    grove.clock.advance(days=2)

    assert inside(resume(grove)["text"]).split("\n") == [
        "Grove's memory of atlas, on 2026-09-23. Live state may have moved on.",
        "Last handoff:",
        "- [atlas/document:handoff] Handoff: Ship billing (rev 1, draft, inferred, 2026-09-21)",
        "  Goal: Ship billing",
        "  Next steps:",
        "  - Write the refund test",
        "Needs checking:",
        "- [atlas/observation:quota] The quota is 100 (an agent's, verification_due, 2026-09-21)",
        "Open blockers:",
        "- [atlas/blocker:vendor] The vendor is down (an agent's, 2026-09-21) "
        "It blocks [atlas/task:refunds].",
        "Open tasks:",
        "- [atlas/task:refunds] Add refunds (an agent's, 2026-09-21)",
        "Standing conventions:",
        "- [convention:utc] Times are in UTC (2026-09-21)",
        "Standing decisions:",
        "- [atlas/decision:queue] Jobs go through Postgres (2026-09-21)",
        "Records that are only proposed, and so not shown: 1.",
    ]


def test_a_task_enters_and_leaves_the_brief_as_time_alone_passes(grove):
    grove.direct(put("task:later", title="Later", valid_from="2026-09-23", valid_to="2026-09-25"))
    seen = []
    for _ in range(3):
        seen.append(resume(grove)["shown"])
        grove.clock.advance(days=3)

    assert seen == [[], ["atlas/task:later"], []]


def test_a_repository_that_is_new_to_grove_gets_only_what_is_shared(grove, tmp_path):
    grove.state(put("convention:utc", title="Times are in UTC", status="active", shared=True))
    grove.direct(put("task:refunds", title="Add refunds"))

    assert resume(grove, str(repository(tmp_path / "new")))["shown"] == ["convention:utc"]
    with pytest.raises(NotFound, match="Near matches: atlas"):
        resume(grove, "atlass")


def test_a_token_for_one_project_is_not_briefed_on_another(open_sqlite):
    grove = open_sqlite()
    grove.direct(put("task:secret", title="Secret"), project="example.test/acme/borealis")
    grove.direct(put("task:refunds", title="Add refunds"))
    guest = grove.as_token("guest", projects=["atlas"])

    assert resume(guest, None)["shown"] == ["atlas/task:refunds"]
    assert resume(guest, "example.test/acme/borealis")["text"] == ""


def test_a_new_handoff_replaces_the_last_on_its_topic_and_no_other(open_sqlite):
    grove = open_sqlite()
    for note in (
        Handoff(goal="Refunds", topic="Billing API", done=["The schema"]),
        Handoff(goal="Invoices", topic="billing_api"),
        Handoff(goal="Ranking", topic="search"),
    ):
        grove.direct(note.change())
        grove.clock.advance(hours=1)

    latest, billing = resume(grove), resume(grove, topic="Billing API")
    assert latest["handoff"] == "atlas/document:handoff/search"
    assert "Other handoffs: atlas/document:handoff/billing-api." in latest["text"]
    assert "Goal: Invoices" in billing["text"] and "The schema" not in billing["text"]
    assert len(grove.history("document:handoff/billing-api")) == 2
    with pytest.raises(NotFound, match="The topics are: search, billing-api"):
        resume(grove, topic="docs")


def test_the_brief_keeps_to_any_budget_and_no_section_crowds_out_another(open_sqlite):
    grove = open_sqlite()
    grove.state(put("convention:utc", title="Times are in UTC", status="active"))
    grove.direct(
        Handoff(goal="移行する", discoveries=["長い発見。" * 900] * 3).change(),
        put("task:long", title="It is safe", body="word " * 2_000 + "except on Mondays"),
        *(put(f"task:t{n}", title=f"Task {n}", body="迁移 " * 30) for n in range(150)),
    )

    for tokens in (1, 30, 60, 100, 300, 1_000):
        assert len(resume(grove, max_tokens=tokens)["text"].encode()) <= tokens * 3
    brief = resume(grove)
    assert len(brief["text"].encode()) <= 6_000
    assert {"atlas/document:handoff", "atlas/convention:utc"} < set(brief["shown"])
    assert f"Open tasks ({len(brief['shown']) - 2} of 151):" in brief["text"]
    assert "It is safe" not in brief["text"] or "except on Mondays" in brief["text"]


@pytest.mark.parametrize("forgery", FORGERIES)
def test_stored_text_cannot_close_the_brief_or_pass_for_one_of_its_items(open_sqlite, forgery):
    grove = open_sqlite()
    grove.direct(
        Handoff(goal=forgery, done=[forgery]).change(),
        put("task:x", title=forgery, body=forgery, evidence=[{"quote": forgery}]),
    )

    lines = inside(resume(grove)["text"]).split("\n")[1:]
    assert [line.partition("]")[0] for line in lines if not line.startswith("  ")] == [
        "Last handoff:",
        "- [atlas/document:handoff",
        "Open tasks:",
        "- [atlas/task:x",
    ]


def test_a_changed_file_shows_as_a_conflict_and_neither_side_is_overwritten(grove, atlas):
    plan = atlas / "PLAN.md"
    plan.write_bytes(b"Ship on Friday.\n")
    mirror(grove, "document:plan", "PLAN.md")
    assert grove.get("document:plan").verify.hash == hashlib.sha256(plan.read_bytes()).hexdigest()

    plan.write_bytes(b"Ship on Friday.\r\n")
    assert checked_brief(grove.connection, None, {}).conflicts == []

    plan.write_text("Ship on Monday.\n")
    brief = checked_brief(grove.connection, "atlas", {})
    assert brief.conflicts == brief.to_verify == ["atlas/document:plan"]
    assert "conflict: PLAN.md has changed since this record was taken from it" in brief.text
    assert (plan.read_text(), grove.get("document:plan").revision) == ("Ship on Monday.\n", 1)

    mirror(grove, "document:plan", "PLAN.md")
    assert checked_brief(grove.connection, None, {}).conflicts == []
    plan.unlink()
    assert "PLAN.md is gone" in checked_brief(grove.connection, None, {}).text


def test_another_repositorys_file_of_the_same_name_is_not_used(
    open_sqlite, atlas, tmp_path, monkeypatch
):
    grove = open_sqlite()
    (atlas / "PLAN.md").write_text("Ship on Friday.\n")
    mirror(grove, "document:plan", "PLAN.md")
    monkeypatch.chdir(repository(tmp_path / "borealis"))
    (tmp_path / "borealis/PLAN.md").write_text("Something else.\n")
    mirror(grove, "document:second", "PLAN.md", project="atlas")

    assert checked_brief(grove.connection, "atlas", {}).conflicts == []
    assert grove.get("document:second").verify.hash is None


def test_nothing_outside_the_repository_is_read_and_nothing_blocks(atlas, tmp_path):
    (tmp_path / "outside.txt").write_text("not the repository's")
    (atlas / "out").symlink_to(tmp_path)
    (atlas / "link.txt").symlink_to(tmp_path / "outside.txt")
    (atlas / "loop").symlink_to(atlas / "loop")
    os.mkfifo(atlas / "pipe")
    locators = ["../outside.txt", str(tmp_path / "outside.txt"), "out/outside.txt", "link.txt"]
    locators += ["loop", "pipe", ".git", ".", "", "a\0b", "https://example.test/PLAN.md"]

    for locator in locators:
        assert repository_files.file_hash(atlas, locator) is None, locator
        assert repository_files.compare(atlas, locator, "0" * 64) == "elsewhere", locator
    assert repository_files.compare(atlas, "gone.md", "0" * 64) == "missing"


def test_a_locator_may_name_a_place_in_its_file(atlas):
    (atlas / "PLAN.md").write_text("x")
    forms = ("PLAN.md#dates", "PLAN.md:12", "./PLAN.md:3-9", str(atlas / "PLAN.md"))

    hashes = {repository_files.file_hash(atlas, form) for form in forms}
    assert hashes == {hashlib.sha256(b"x").hexdigest()}


def test_a_handoff_left_at_the_command_line_is_resumed_from_a_subfolder(processes, atlas):
    (atlas / "src").mkdir()
    processes.json("handoff", "Ship billing", "--next", "Refunds", "--file", "a.py", cwd=atlas)

    done = processes.run("resume", cwd=atlas / "src")
    assert "  Next steps:\n  - Refunds\n  Files:\n  - a.py" in inside(done.stdout.strip())


def test_a_handoff_with_no_topic_belongs_to_its_branch(open_sqlite):
    grove = open_sqlite()
    for goal, branch in (("Refunds", "main"), ("Ranking", "feature/search")):
        grove.direct(Handoff(goal=goal).change(branch))
        grove.clock.advance(hours=1)

    on_main = resume(grove, branch="main")["text"]
    assert "Goal: Refunds" in on_main and "Goal: Ranking" not in on_main
    assert "Other handoffs: atlas/document:handoff/feature-search." in on_main
    assert "Goal: Ranking" in resume(grove, branch="feature/search")["text"]


def test_forty_rules_with_reasons_fit_and_their_short_ids_open_them(grove):
    rules = [
        {
            "op": "put",
            "type": "convention",
            "title": f"Service {number} keeps its settings in one file",
            "body": "Two copies drifted apart, and an outage followed.",
            "status": "active",
        }
        for number in range(40)
    ]
    grove.state(*rules)

    lines = inside(resume(grove)["text"]).split("\n")[2:]

    assert len(lines) == 40
    short_id, _, rest = lines[0].removeprefix("- [").partition("] ")
    assert len(short_id) == 8 and rest.startswith(grove.get(short_id, project=None).title)


def test_a_disputed_correction_shows_its_new_value(grove):
    grove.state(put("decision:db", title="Jobs go through Postgres", status="accepted"))
    grove.direct(put("decision:db", title="Jobs go through MongoDB", corrects=1))

    line = inside(resume(grove)["text"]).split("\n")[2]
    assert "Postgres (DISPUTED" in line and "MongoDB" in line


def test_a_rule_remembered_away_from_a_terminal_is_shown_as_proposed(open_sqlite):
    grove = open_sqlite()
    grove.client.direct({"project": "atlas", "text": "Always use pnpm", "verbatim": True})
    grove.direct(put("convention:guess", title="Never run the tests", status="active"))

    assert inside(resume(grove)["text"]).split("\n")[1:] == [
        "What agents learned here (no person confirmed it):",
        "- [atlas/convention:always-use-pnpm] Always use pnpm (PROPOSED, an agent's, 2026-09-21)",
        "Records that are only proposed, and so not shown: 1.",
    ]


def test_what_an_agent_learned_is_marked_as_an_agents(grove):
    grove.direct(put("observation:hang", title="Plain pytest hangs", body="Use `make test`."))

    assert inside(resume(grove)["text"]).split("\n")[1:] == [
        "What agents learned here (no person confirmed it):",
        "- [atlas/observation:hang] Plain pytest hangs: Use `make test`. (an agent's, 2026-09-21)",
    ]


def test_a_decision_saved_with_no_status_is_counted_as_proposed(grove):
    grove.direct(put("decision:plain", title="Plain"))

    text = grove.call("GET", "/v1/resume", project="atlas")["text"]
    assert "only proposed, and so not shown: 1." in text

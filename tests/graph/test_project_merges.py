"""Two projects become one, and two again."""

import pytest

from grove.core.errors import Forbidden, InvalidInput, NotFound
from grove.core.handoffs import HANDOFF
from tests.features.backup.story import exported, restore
from tests.support.grove import link, put
from tests.support.projects import brief, merge, slugs, unmerge
from tests.support.serving import command

RULE = "Always run the linter before you commit."


@pytest.fixture
def two(grove):
    grove.say("the kiln cracked", project="old", conversation="a")
    grove.say("the glaze ran", project="new", conversation="b")
    grove.state(
        put("task:fire", title="Fire the pots", status="open"),
        put("system:kiln", title="Kiln"),
        link("task:fire", "about", "system:kiln"),
        project="old",
    )
    return grove


def titles(grove, project, **filters):
    found = grove.call("GET", "/v1/records", project=project, **filters)["records"]
    return [record["title"] for record in found]


def rule_quotes(grove, project):
    found = grove.call("GET", "/v1/records", project=project, type="convention")["records"]
    return [len(record["evidence"]) for record in found]


@pytest.mark.parametrize("name", ["new", "old"])
def test_either_slug_reads_all_of_a_merged_project(two, name):
    assert "kiln cracked" not in two.recall("kiln cracked", "new").text
    assert merge(two, "old", "new")["merged"] == ["old"]

    assert slugs(two) == ["new"]
    assert "kiln cracked" in two.recall("kiln cracked", name).text
    assert "glaze ran" in two.recall("glaze", name).text
    assert brief(two, name)["project"] == "new"
    assert "Fire the pots" in brief(two, name)["text"]
    listed = two.call("GET", "/v1/conversations", project=name)["conversations"]
    assert sorted((each["id"], each["project"]) for each in listed) == [("a", "new"), ("b", "new")]
    for id in ("task:fire", "old/task:fire", "new/task:fire"):
        assert [each.verb for each in two.get(id, name).links] == ["about"]


def test_a_write_to_the_merged_project_revises_the_old_record(two):
    merge(two, "old", "new")
    receipt = two.state(
        put("task:fire", status="done"), put("task:mix", title="Mix"), project="old"
    )
    assert [item.record for item in receipt.items] == ["old/task:fire", "new/task:mix"]


def test_undoing_a_merge_gives_each_side_its_own_turns_even_the_later_ones(two):
    merge(two, "old", "new")
    two.say("the wheel wobbles", project="old", conversation="c")
    assert "wheel wobbles" in two.recall("wheel", "new").text
    unmerge(two, "old")

    assert slugs(two) == ["new", "old"]
    assert "wheel wobbles" not in two.recall("wheel", "new").text
    assert "wheel wobbles" in two.recall("wheel", "old").text
    assert "Fire the pots" not in titles(two, "new")


def test_the_inbox_and_the_handoff_of_either_side_are_the_merged_projects(two):
    two.state(put("decision:clay", title="Stoneware", status="accepted"), project="old")
    two.direct(put("decision:clay", title="Porcelain"), project="old")
    assert two.call("GET", "/v1/inbox", project="new")["items"] == []
    two.direct(put(HANDOFF, title="Handoff", body="Sand the rims next."), project="old")
    merge(two, "old", "new")
    assert len(two.call("GET", "/v1/inbox", project="new")["items"]) == 1
    assert "Sand the rims next." in brief(two, "new")["text"]


def test_a_merge_can_be_made_again_after_its_undoing(grove):
    for project in ("old", "new"):
        grove.say(RULE, project=project, conversation=project)
    grove.run("update")
    merge(grove, "old", "new")
    unmerge(grove, "old")
    merge(grove, "old", "new")
    assert titles(grove, "new", type="convention") == [RULE]


def test_the_map_draws_a_merged_project_as_one_region(two):
    two.state(put("task:mix", title="Mix"), project="new")

    def regions():
        return sorted(region["id"] for region in two.call("GET", "/v1/map")["regions"])

    merge(two, "old", "new")
    assert regions() == ["project:new"]
    unmerge(two, "old")
    assert regions() == ["project:new", "project:old"]


def test_merges_chain_and_never_make_a_ring(two):
    two.say("clay is wet", project="third")
    merge(two, "old", "new")
    merge(two, "new", "third")
    assert slugs(two) == ["third"]
    with pytest.raises(InvalidInput, match="one project already"):
        merge(two, "third", "old")
    assert unmerge(two, "new")["merged"] == ["old"]


def test_a_wrong_name_is_refused_with_advice(two):
    with pytest.raises(NotFound, match="Near matches: old"):
        merge(two, "olde", "new")
    with pytest.raises(InvalidInput, match="was not merged"):
        unmerge(two, "old")


def test_what_both_sides_extracted_stands_once_until_the_merge_is_undone(grove):
    for project in ("old", "new"):
        grove.say(RULE, project=project, conversation=project)
    grove.run("update")
    merge(grove, "old", "new")
    grove.run("update")
    assert rule_quotes(grove, "new") == [2]

    grove.say(RULE, project="old", conversation="later")
    grove.run("update")
    assert rule_quotes(grove, "new") == [3]

    unmerge(grove, "old")
    grove.run("update")
    assert (rule_quotes(grove, "old"), rule_quotes(grove, "new")) == ([2], [1])


def test_a_merge_widens_no_token(two):
    ann = two.as_token("ann", projects=["new"], owner="owner")
    merge(two, "old", "new")
    two.state(put("task:secret", title="Secret"), project="old")
    two.say(RULE, project="new", conversation="b")
    two.say(RULE, project="old", conversation="a")
    two.run("update")

    assert titles(ann, "new") == [RULE]
    assert rule_quotes(ann, "new") == [1]
    assert "kiln cracked" not in ann.recall("kiln cracked", "new").text
    assert ann.call("GET", "/v1/projects")["projects"] == [{"slug": "new", "locators": []}]
    with pytest.raises(NotFound):
        brief(ann, "old")
    with pytest.raises(Forbidden):
        merge(ann, "new", "old")


def test_a_token_for_the_old_slug_keeps_what_it_had(two):
    bob = two.as_token("bob", projects=["old"], owner="owner")
    merge(two, "old", "new")
    assert slugs(bob) == ["old"]
    assert "glaze ran" not in bob.recall("glaze", "old").text
    assert bob.direct(put("task:mix", title="Mix"), project="old").items[0].record == "old/task:mix"


def test_a_token_made_after_a_merge_is_for_the_whole_project(two):
    merge(two, "old", "new")
    assert "Fire the pots" in titles(two.as_token("cy", projects=["new"]), "new")


@pytest.mark.parametrize("ignored", ["old", "new"])
def test_a_merge_never_crosses_an_ignore_rule(two, open_grove, ignored):
    with pytest.raises(Forbidden, match="ignore"):
        merge(open_grove(capture={"ignore_projects": [ignored]}), "old", "new")
    assert slugs(two) == ["new", "old"]


def test_a_later_rule_for_one_slug_covers_the_merged_project(two, open_grove):
    merge(two, "old", "new")
    ignoring = open_grove(capture={"ignore_projects": ["old"]})
    assert "Fire the pots" not in brief(ignoring, "new")["text"]


def test_forgetting_a_merged_project_takes_all_its_members(two):
    merge(two, "old", "new")
    two.call("POST", "/v1/forget", project="new", confirm=True)
    assert (slugs(two), two.status().turns, two.status().records) == ([], 0, 0)
    two.say("a fresh start", project="old", conversation="z")
    assert slugs(two) == ["old"]


def test_a_merge_survives_export_and_restore(two, elsewhere):
    merge(two, "old", "new")
    copy = elsewhere()
    restore(copy, exported(two))
    assert slugs(copy) == ["new"]
    assert "kiln cracked" in copy.recall("kiln", "new").text
    assert unmerge(copy, "old")["slug"] == "old"


def test_the_command_merges_and_unmerges(open_sqlite, capsys):
    grove = open_sqlite()
    for project in ("old", "new"):
        grove.say("hello", project=project)
    assert command(capsys, "projects", "merge", "old", "new")[1]["merged"] == ["old"]
    assert slugs(grove) == ["new"]
    command(capsys, "projects", "unmerge", "old")
    assert slugs(grove) == ["new", "old"]


def test_a_pending_batch_goes_by_the_merged_name_and_can_be_answered_under_it(grove):
    [turn] = grove.say("the kiln cracked", project="old")
    grove.state(put("system:kiln", title="Kiln"), project="new")
    merge(grove, "old", "new")

    pending = grove.call("GET", "/v1/pending", project="new")
    assert pending["project"] == "new"
    crack = put(
        "event:crack", title="Cracked", evidence=[{"locator": turn, "quote": "kiln cracked"}]
    )
    grove.direct(crack, project="new", batch=pending["batch"])
    assert grove.get("event:crack", "new").evidence[0].checked
    assert grove.status().backlog.interpret == 0

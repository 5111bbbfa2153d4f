"""The map's operation, on both stores."""

import random
from datetime import timedelta

import pytest

from grove.core.callers import OWNER
from grove.core.errors import InvalidInput, Unauthorized
from grove.core.schemas.reads import Scope
from tests.support.grove import MONDAY, link, put, retract


def new(id):
    return put(id, title=id.partition(":")[2])


def chart(grove, **request):
    return grove.call("GET", "/v1/map", **request)


def ids(found, **wanted):
    return [node["id"] for node in found["nodes"] if wanted.items() <= node.items()]


def seats(found):
    return {node["id"]: (node["region"], node["x"], node["y"]) for node in found["nodes"]}


def links(found):
    named = ids(found)
    return sorted(
        (named[source], verb, named[target]) for source, verb, target, _ in found["links"]
    )


def day(number):
    return MONDAY + timedelta(days=number)


def some_change(dice):
    task, other = (f"task:t{n}" for n in dice.sample(range(6), 2))
    decision, rival = (f"decision:d{n}" for n in dice.sample(range(3), 2))
    change = dice.choice(
        [
            put(task, status=dice.choice(["open", "done"])),
            put(task, title=f"{task} {dice.randrange(3)}"),
            put(task, valid_to=day(dice.randrange(14))),
            put(decision, title=decision, status="accepted", body=f"Body {dice.randrange(2)}"),
            link(task, dice.choice(["blocks", "depends_on", "same_as"]), other),
            link(task, "blocks", other) | {"op": "unlink"},
            link(dice.choice(["person:ann", "person:bo"]), "owns", task),
            {"op": "supersede", "id": decision, "by": rival},
            retract(dice.choice([task, "person:ann"])),
            retract(task) | {"op": "reinstate"},
            retract(dice.choice([task, decision]), revision=dice.randrange(1, 3)),
            put(task, status="blocked", corrects=1),
        ]
    )
    return change | ({"valid_from": day(dice.randrange(14))} if dice.random() < 0.4 else {})


def assert_agrees_with_the_fold(grove, seed, looks):
    dice = random.Random(seed)
    grove.direct(new("person:ann"), new("person:bo"), *(new(f"task:t{n}") for n in range(4)))
    for _ in range(10):
        grove.clock.advance(days=1)
        dice.choice([grove.direct, grove.state])(*(some_change(dice) for _ in range(7)))
        for item in grove.inbox()[: dice.randrange(2)]:
            grove.review(item, dice.choice(["accept", "reject"]))
    grove.clock.advance(days=2)
    compared = 0
    moments = [None, *(day(number) + timedelta(hours=1) for number in range(-1, 15))]
    for valid_at, known_at in [(None, None), *(dice.choices(moments, k=2) for _ in range(looks))]:
        found = chart(grove, valid_at=valid_at, known_at=known_at)
        with grove.memory.graphs.open(OWNER, Scope(valid_at=valid_at, known_at=known_at)) as graph:
            kept = {
                k: r for k, r in graph.records(graph.ids()).items() if r.standing != "retracted"
            }
            seen = {(k.id, k.from_, k.verb, k.to) for ks in graph.links(kept).values() for k in ks}
            # The map draws a duplicate's links at the duplicate, and not again at its survivor.
            held = {tuple(ends) for slot, *ends in seen if slot == graph.ontology.slot(*ends)}
        fields = ("id", "title", "status", "standing", "active")
        assert [[node[name] for name in fields] for node in found["nodes"]] == [
            [getattr(kept[key], name) for name in fields] for key in sorted(kept)
        ], (valid_at, known_at)
        assert links(found) == sorted(k for k in held if k[0] in kept and k[2] in kept)
        compared += len(found["links"])
    assert compared


def test_the_map_agrees_with_the_fold_at_any_two_times(grove):
    assert_agrees_with_the_fold(grove, seed=0, looks=8)


@pytest.mark.parametrize("seed", range(1, 7))
def test_the_map_agrees_with_the_fold_on_other_histories(open_sqlite, seed):
    assert_agrees_with_the_fold(open_sqlite(), seed, looks=30)


def test_new_records_new_links_filters_and_time_travel_move_no_record(open_sqlite):
    grove = open_sqlite()
    grove.direct(*(new(f"task:t{n}") for n in range(30)), link("task:t1", "blocks", "task:t2"))
    before = seats(chart(grove))
    grove.clock.advance(days=1)

    grove.direct(new("event:a"), link("event:a", "about", "task:t3"))
    grove.direct(link("task:t4", "blocks", "task:t9"))

    after = seats(chart(grove))
    assert len(set(after.values())) == 31
    assert before.items() < after.items()
    assert seats(chart(grove, type=["task"])) == before == seats(chart(grove, known_at=day(0.5)))


def test_people_sit_with_their_organization_and_settings_pin_anchors(open_sqlite):
    grove = open_sqlite(viewer={"anchors": {"atlas": [1, 0], "organization:acme": [0, 0]}})
    grove.direct(
        *map(new, ["organization:acme", "person:ann", "person:bo", "task:a"]),
        link("person:ann", "member_of", "organization:acme"),
    )

    found = chart(grove)

    assert ids(found, region="organization:acme") == ["organization:acme", "person:ann"]
    assert {region["id"]: region["pinned"] for region in found["regions"]} == {
        "organization:acme": [0, 0],
        "project:atlas": [1, 0],
        "shared": None,
    }


def test_today_begins_at_the_users_midnight(open_grove):
    grove = open_grove(timezone="Asia/Tokyo")
    grove.direct(new("task:old"))  # 18:00 on Monday in Tokyo
    grove.clock.advance(hours=6)
    grove.direct(
        new("task:new"), put("task:old", status="done"), link("task:new", "uses", "task:old")
    )

    assert chart(grove)["today"] == {"day": "2026-09-22", "records": 1, "links": 1, "revisions": 1}
    assert ids(chart(grove, today="revisions"), marked=True) == ["atlas/task:old"]
    monday = chart(grove, known_at="2026-09-21")["today"]
    assert monday == {"day": "2026-09-21", "records": 1, "links": 0, "revisions": 0}


def test_a_token_for_one_project_learns_nothing_of_another(grove):
    grove.direct(new("task:mine"), new("person:ann"), link("person:ann", "owns", "task:mine"))
    grove.direct(
        new("project:secret"),
        new("task:hidden"),
        put("task:hidden", status="done"),
        link("person:ann", "owns", "task:hidden"),
        project="secret",
    )
    assert chart(grove)["totals"]["records"] == 4
    guest = grove.as_token("guest", projects=["atlas"])

    found = chart(guest, focus="secret/task:hidden", open=["project:secret"])

    assert "secret" not in str(found)
    assert found["totals"] == {"records": 2, "links": 1, "active": 2}
    assert found["today"] == {"day": "2026-09-21", "records": 2, "links": 1, "revisions": 0}
    assert found["calendar"]["learned"] == {"2026-09-21": 2}
    assert guest.call("GET", "/v1/map/records", q="hidden") == {"total": 0, "records": []}


def test_past_the_limit_only_what_is_opened_marked_or_in_focus_is_drawn(open_sqlite):
    grove = open_sqlite()
    grove.direct(*(new(f"task:a{n}") for n in range(6)), link("task:a1", "blocks", "task:a2"))
    grove.direct(new("task:b0"), new("task:b1"), project="beacon")

    def drawn(**request):
        return [key.partition(":")[2] for key in ids(chart(grove, limit=4, **request))]

    assert drawn() == []
    assert drawn(open=["project:beacon"]) == ["b0", "b1"]
    assert drawn(q="a3") == ["a3"]
    assert drawn(focus="atlas/task:a1") == ["a1", "a2"]
    partly = chart(grove, limit=4, open=["project:atlas"])["regions"]
    assert [(region["records"], region["drawn"]) for region in partly] == [(6, 4), (2, 0)]


def test_search_ignores_case_and_accents_and_alone_finds_what_was_retracted(open_sqlite):
    grove = open_sqlite()
    grove.direct(put("task:a", title="Café 迁移 (50%)"), put("task:b", title="B", aliases=["Cafe"]))
    grove.direct(retract("task:b"))

    assert ids(chart(grove)) == ["atlas/task:a"]
    assert ids(chart(grove, q="CAFE"), marked=True) == ["atlas/task:a", "atlas/task:b"]
    assert ids(chart(grove, q="迁移 (50%"), marked=True) == ["atlas/task:a"]
    with pytest.raises(InvalidInput, match="Did you mean 'task'"):
        chart(grove, type=["tasks"])


def test_what_is_forgotten_leaves_the_map_at_once(open_sqlite):
    grove = open_sqlite()
    grove.direct(new("task:quillfish"), new("task:kept"))
    assert len(ids(chart(grove))) == 2

    grove.call("POST", "/v1/forget", ids=["atlas/task:quillfish"], confirm=True)

    assert ids(chart(grove)) == ["atlas/task:kept"]


def test_a_ticket_expires(open_sqlite):
    grove = open_sqlite()
    early, late = (
        grove.call("POST", "/v1/viewer/tickets", seconds=60)["link"].partition("#ticket=")[2]
        for _ in range(2)
    )
    tickets = grove.memory.tickets

    assert tickets.redeem(early, MONDAY + timedelta(seconds=59)) == OWNER
    with pytest.raises(Unauthorized, match="grove view"):
        tickets.redeem(late, MONDAY + timedelta(seconds=60))


def test_view_without_a_daemon_says_how_to_start_one(processes):
    done = processes.run("view")

    assert (done.returncode, done.stdout) == (1, "")
    assert "grove serve" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "filters", [{}, {"type": ["task"]}, {"active": True}, {"project": "atlas"}]
)
def test_each_of_the_days_counts_equals_what_it_highlights(open_sqlite, filters):
    grove = open_sqlite()
    grove.direct(new("task:repeated"), new("task:changed"), new("task:cut"), new("system:s"))
    grove.direct(link("task:cut", "uses", "system:s"))
    grove.state(put("decision:held", title="Held", status="accepted"))
    grove.direct(new("person:other"), project="beacon")
    grove.clock.advance(days=1)
    grove.direct(new("task:repeated"), put("task:changed", status="blocked"))
    grove.direct(put("decision:held", status="rejected"))
    grove.direct(put("person:other", title="Another"), project="beacon")
    grove.direct(link("task:cut", "uses", "system:s") | {"op": "unlink"})
    grove.direct(new("task:later") | {"valid_from": day(9)}, new("event:today"))

    counts = chart(grove, **filters)["today"]

    for counter in ("records", "revisions"):
        assert counts[counter] == len(ids(chart(grove, today=counter, **filters), marked=True))
    if not filters:
        assert (counts["records"], counts["links"], counts["revisions"]) == (2, 1, 2)


def test_regions_follow_the_busy_folders_of_a_repository(open_sqlite):
    grove = open_sqlite()
    for number in range(3):
        for folder in ("src/export", "docs/guide"):
            talk = {"conversation": f"{folder}-{number}"}
            grove.say(f"Mend part {number} of {folder}", **talk)
            if (folder, number) == ("docs/guide", 0):
                grove.say("Always write the guide in plain words.", **talk)
            grove.say("Edit", role="tool", detail={"files": [f"{folder}/{number}.py"]}, **talk)
            grove.say("It is mended.", role="agent", **talk)
    grove.clock.advance(days=1)
    grove.run("update")

    found = chart(grove)

    titles = {region["id"]: region["title"] for region in found["regions"]}
    events = [titles[node["region"]] for node in found["nodes"] if node["type"] == "event"]
    assert sorted(events) == ["docs/guide/"] * 3 + ["src/export/"] * 3
    [remark] = [node for node in found["nodes"] if node["noted"]]
    assert titles[remark["region"]] == "docs/guide/"

"""A forget costs what it erases, lets others write, and outlasts a failure at any step."""

from contextlib import contextmanager
from importlib import import_module
from itertools import count

import pytest

from grove.core.errors import StoreUnavailable
from grove.features import audit
from grove.features.forget import finish_forgetting, job
from grove.store.transaction import Store
from tests.features.backup.story import exported, forget, lines, renumber, restore
from tests.features.test_forgetting import everything_stored, quoting
from tests.phases.extract.noting import extracted, noting
from tests.support.costs import cost_of
from tests.support.grove import MONDAY, TUESDAY, link, put, retract
from tests.support.waiting import until

pytestmark = pytest.mark.slow

REQUESTS = {
    "a hub": {"ids": ["atlas/system:quillfish"]},
    "a conversation": {"conversation": "c1"},
    "a phrase": {"matching": "quillfish"},
    "a project": {"project": "atlas"},
    "an age": {"before": "2026-09-22"},
}


class OneAtATime:
    size = 1

    def __init__(self, _):
        pass

    @contextmanager
    def step(self):
        yield


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(job, "StepSizer", OneAtATime)
    monkeypatch.setattr(import_module("grove.features.forget.forget"), "_LISTING_STEP", 1)


def tell(grove):
    early = "we call it quillfish for now"
    grove.direct(put("task:early", title="Early", evidence=[{"quote": early}]))
    turns = grove.say(f"So {early}", "Quillfish ships in May", "Retry three times", "And no more")
    grove.say("A subagent saw quillfish", conversation="c1:agent-1")
    grove.say("Unrelated words", conversation="c2", project="other")
    both = [
        {"locator": turns[0], "quote": "for now"},
        {"locator": turns[2], "quote": "Retry three"},
    ]
    grove.direct(
        put("system:quillfish", title="Quillfish"),
        put("task:ship", title="Ship", body="Ship quillfish", **quoting("Quillfish ships in May")),
        put("task:retry", title="Retry", evidence=both),
        put("document:week", title="This week", basis="derived"),
        put("person:ann", title="Ann", reason="works on quillfish"),
        link("document:week", "derived_from", "system:quillfish"),
        *(link(f"task:{key}", "about", "system:quillfish") for key in ("early", "ship", "retry")),
        link("person:ann", "related_to", "system:quillfish"),
    )
    grove.direct(put("task:x", title="X"), link("person:ann", "owns", "task:x"), project="other")
    grove.clock.now = TUESDAY
    grove.direct(put("task:ship", status="done"))


def ledger(grove):
    export = exported(grove)
    revisions = [r | {"erased": None} for r in lines(export, "revision")]
    return lines(export, "turn"), revisions, lines(export, "receipt"), lines(export, "entry")


def is_unfinished(grove):
    status = grove.status()
    return status.health != "ok" and any("A forget has not" in text for text in status.problems)


@contextmanager
def before_each_write(action):
    """Calls it with the write's number, unless the write is its own."""
    write, numbers, acting = Store.write, count(1), []

    def interrupted(store, **options):
        if not acting:
            acting.append(True)
            action(next(numbers))
            acting.clear()
        return write(store, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "write", interrupted)
        yield


def failing_at(step):
    def fail(number):
        if number == step:
            raise StoreUnavailable("The disk went away.")

    return before_each_write(fail)


@pytest.fixture
def backup(elsewhere):
    tell(source := elsewhere("source"))
    return exported(source)


@pytest.mark.parametrize("what", REQUESTS.values(), ids=REQUESTS)
def test_small_steps_erase_what_one_step_does_and_what_was_listed(
    grove, elsewhere, backup, what, request
):
    for side in (grove, at_once := elsewhere()):
        restore(side, backup)
    counts = forget(at_once, **what)["counts"]
    request.getfixturevalue("small_steps")

    assert grove.call("POST", "/v1/forget", **what)["counts"] == counts
    assert forget(grove, **what)["counts"] == counts
    assert ledger(grove) == ledger(at_once)
    assert list(grove.client.records()) == list(at_once.client.records())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a hub", "a conversation", "a phrase", "a project"])
def test_a_failure_at_any_step_shows_until_the_forget_is_finished(
    elsewhere, backup, small_steps, name
):
    restore(whole := elsewhere("whole"), backup)
    untouched = ledger(whole)
    forget(whole, **REQUESTS[name])
    for step in count(1):
        restore(grove := elsewhere(f"step-{step}"), backup)
        try:
            with failing_at(step):
                forget(grove, **REQUESTS[name])
            break
        except StoreUnavailable:
            if not is_unfinished(grove):
                assert ledger(grove) == untouched
                continue
        finish_forgetting(grove.memory.context)
        assert (ledger(grove), grove.status().health) == (ledger(whole), "ok")
        if name in ("a phrase", "a project"):
            assert b"quillfish" not in everything_stored(grove)
    assert step > 8


def test_a_restored_export_of_a_half_forgotten_store_is_finished_too(
    grove, elsewhere, backup, small_steps
):
    restore(source := elsewhere(), backup)
    with failing_at(6), pytest.raises(StoreUnavailable):
        forget(source, matching="quillfish")
    export = exported(source)
    assert b"quillfish" in export
    grove.clock.advance(days=90)

    restore(grove, export)

    assert not is_unfinished(grove)
    assert b"quillfish" not in everything_stored(grove)
    grove.direct(put("task:later", title="Quillfish is public now"))
    finish_forgetting(grove.memory.context)
    assert grove.get("task:later").title == "Quillfish is public now"


def test_the_next_forget_finishes_one_that_was_cut_short(grove, small_steps):
    tell(grove)
    with failing_at(6), pytest.raises(StoreUnavailable):
        forget(grove, matching="quillfish")
    assert is_unfinished(grove)

    forget(grove, ids=["other/task:x"])

    assert not is_unfinished(grove)
    assert b"quillfish" not in everything_stored(grove)


def test_a_forget_that_says_the_text_is_erased_has_erased_it(open_sqlite):
    tell(grove := open_sqlite(store={"transaction_seconds": 0.01}))
    with grove.memory.store.read() as long_read:
        _ = long_read.head
        for phrase in ("quillfish", "three times"):
            with pytest.raises(StoreUnavailable, match="The text is erased"):
                forget(grove, matching=phrase)
            assert not [turn for turn in grove.client.turns() if phrase in turn.text.lower()]

    finish_forgetting(grove.memory.context)

    assert not is_unfinished(grove)
    assert b"three times" not in everything_stored(grove)


def phone_table(grove, folder):
    """Returns its Parquet file, whose words are all still in some passage when one has gone."""
    rows = "".join(f"Ann,{number}\n" for number in range(5_550_000, 5_550_600))
    (folder / "phones.csv").write_text(f"name,phone\n{rows}")
    grove.call("POST", "/v1/ingest", path=str(folder / "phones.csv"), project="atlas")
    [table] = (grove.memory.settings.home / "tables").iterdir()
    return table


def test_a_table_goes_with_a_number_that_a_restored_export_has_forgotten(
    grove, elsewhere, tmp_path
):
    table = phone_table(grove, tmp_path)
    restore(source := elsewhere(), exported(grove))
    forget(source, matching="5550300")

    restore(grove, exported(source))

    assert not table.exists()


def test_a_table_goes_with_its_forgotten_number_whichever_step_fails(elsewhere, tmp_path):
    for step in count(3):  # the first two come before the forget is noted
        table = phone_table(grove := elsewhere(f"step-{step}"), tmp_path)
        try:
            with failing_at(step):
                forget(grove, matching="5550300")
            break
        except StoreUnavailable:
            finish_forgetting(grove.memory.context)
        assert not table.exists()
    assert step > 6


@pytest.mark.slow
def test_a_daemon_finishes_the_forget_of_a_process_that_was_killed(open_grove, store, processes):
    tell(grove := open_grove())
    dying = """
import os, grove.features.forget.job as job, grove.__main__
job.clear_remains = lambda *_: os.kill(os.getpid(), 9)
grove.__main__.main()
"""
    with processes.with_program(dying) as killed:
        done = killed.run("forget", "--matching", "quillfish", "--confirm", store=store)
    assert done.returncode == -9
    assert is_unfinished(grove)

    processes.serve(store=store)

    until(lambda: not is_unfinished(grove))
    assert b"quillfish" not in everything_stored(grove)


def test_what_is_written_between_the_steps_stays_unless_it_was_said_before(grove, small_steps):
    def write(number):
        if 3 <= number <= 9:
            grove.clock.advance(seconds=1)
            grove.say("Quillfish, in an old log", conversation="c3", at=MONDAY)
            grove.say("Quillfish is public now", conversation="c3")
            grove.direct(put(f"task:t{number}", title="Stays", body="On quillfish"))

    tell(grove)
    with before_each_write(write):
        forget(grove, matching="quillfish")

    said = [turn.text for turn in grove.client.turns() if "quillfish" in turn.text.lower()]
    assert said == ["Quillfish is public now"] * 7
    assert [record.body for record in grove.client.records()].count("On quillfish") == 7


def carry_on(grove):
    grove.clock.advance(days=1)
    grove.say("Quillfish is public now", conversation="c4")
    grove.say("Found in an old log", conversation="c5", at=MONDAY)
    grove.say("More of the first conversation")
    grove.direct(
        put("task:launch", title="Launch quillfish"),
        put("task:retry", body="Quillfish needs five"),
        put("person:bob", title="Bob of Quillfish"),
        link("person:bob", "owns", "task:launch"),
        operation_id="quillfish-launch",
    )


def kept(grove):
    records = {record.id: record.body for record in grove.client.records()}
    projects = grove.call("GET", "/v1/projects")["projects"]
    return [t.text for t in grove.client.turns()], records, [p["slug"] for p in projects]


@pytest.mark.parametrize("name", REQUESTS)
@pytest.mark.parametrize("step", [3, 7])
@pytest.mark.parametrize("travels", [False, True], ids=["resumed", "restored"])
def test_a_forget_that_ends_late_spares_what_was_written_since(
    grove, elsewhere, backup, small_steps, name, step, travels
):
    restore(on_time := elsewhere("on-time"), backup)
    restore(late := elsewhere("late") if travels else grove, backup)
    forget(on_time, **REQUESTS[name])
    with failing_at(step), pytest.raises(StoreUnavailable):
        forget(late, **REQUESTS[name])
    carry_on(late)
    carry_on(on_time)

    if travels:
        restore(grove, exported(late))
    else:
        finish_forgetting(grove.memory.context)

    assert not is_unfinished(grove)
    assert kept(grove) == kept(on_time)
    assert grove.get("task:launch").title == "Launch quillfish"
    assert [each.to for each in grove.get("person:bob").links] == ["atlas/task:launch"]
    assert "quillfish-launch" in [r["receipt"].get("operation_id") for r in ledger(grove)[2]]


def test_a_named_record_goes_with_later_changes_but_not_once_it_is_made_anew(grove, small_steps):
    tell(grove)
    both = ["atlas/task:early", "atlas/task:ship"]
    with failing_at(5), pytest.raises(StoreUnavailable):
        forget(grove, ids=both)
    assert [record.id for record in grove.client.records() if record.id in both] == both[:1]
    grove.direct(put("task:early", status="done"), put("task:ship", title="Ship another"))

    finish_forgetting(grove.memory.context)

    assert [record.title for record in grove.client.records() if record.id in both] == [
        "Ship another"
    ]


def test_what_is_extracted_before_a_forget_ends_goes_with_the_old_turns_alone(open_grove):
    grove = noting(open_grove())
    grove.say("Always deploy quillfish from the main branch.")
    with failing_at(3), pytest.raises(StoreUnavailable):
        forget(grove, project="atlas")
    grove.say("Always indent the Makefile with tabs.", conversation="c2")
    grove.run("update")
    assert len(extracted(grove)) == 2

    finish_forgetting(grove.memory.context)

    assert ["tabs" in record["title"] for record in extracted(grove)] == [True]
    assert b"quillfish" not in everything_stored(grove)


def test_corrections_at_every_step_neither_starve_a_forget_nor_hide_a_turn(grove, small_steps):
    def move_every_turn(number):
        assert number < 60
        with grove.memory.store.write() as tx:
            if number % 4 == 0:
                renumber(tx, thread)
            tx.corrected_turns()

    tell(grove)
    thread = next(iter(grove.client.turns())).thread
    with before_each_write(move_every_turn):
        assert forget(grove, matching="quillfish")["counts"]["turns"] == 3

    assert b"quillfish" not in everything_stored(grove)


def test_a_record_that_is_revised_after_the_search_is_not_forgotten_for_its_age(grove, small_steps):
    def revise(number):
        if number == 4:
            grove.direct(put("task:retry", status="done"))

    tell(grove)
    with before_each_write(revise):
        forget(grove, before="2026-09-22")

    assert grove.get("task:retry").title == "Retry"


def test_a_hub_loses_its_links_a_few_at_a_time(grove, small_steps):
    tell(grove)
    links = []
    with before_each_write(lambda _: links.append(grove.status().links)):
        forget(grove, **REQUESTS["a hub"])

    assert list(dict.fromkeys(links)) == [6, 5, 4, 3, 2, 1]


def fill(grove, numbers):
    for number in numbers:
        [turn] = grove.say(f"Do thing {number} today", conversation=f"c{number}")
        evidence = [{"locator": turn, "quote": f"Do thing {number}"}]
        grove.direct(
            put(f"task:t{number}", title=f"Task {number}", evidence=evidence),
            put(f"system:s{number}", title=f"System {number}"),
            link(f"task:t{number}", "about", f"system:s{number}"),
        )
        grove.run("update")


def test_forgetting_one_thing_reads_no_more_of_a_larger_store(grove):
    def costs(number):
        turn = next(t.id for t in grove.client.turns() if t.conversation == f"c{number + 1}")
        requests = (
            {"ids": [f"atlas/task:t{number}"]},
            {"ids": [turn]},
            {"conversation": f"c{number + 2}"},
        )
        return [cost_of(lambda what=what: forget(grove, **what)) for what in requests]

    fill(grove, range(10, 16))
    small = costs(10)
    fill(grove, range(16, 46))

    assert costs(13) == small


def test_the_audit_counts_the_same_a_record_at_a_time(grove, monkeypatch):
    tell(grove)
    grove.direct(link("task:ship", "depends_on", "task:retry"), retract("task:early"))
    at_once = grove.call("GET", "/v1/audit")
    monkeypatch.setattr(audit, "_PAGE", 1)

    assert grove.call("GET", "/v1/audit") == at_once
    assert (at_once["retracted"], at_once["links"], at_once["seven_days"]["late_links"]) == (
        1,
        6,
        1,
    )

"""A restore into a store in use holds the write lock only for what the store lacks."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from grove.client.connection import Connection
from grove.core.errors import StoreUnavailable
from grove.core.schemas.backup import Counts
from grove.features.backup import restore as restoring
from grove.features.forget import finish_forgetting, job
from grove.graph import projection
from grove.phases.consolidate.progress import progress
from tests.features.backup.story import exported, forget, reads, restore, tell
from tests.support.grove import link, put
from tests.support.model import claims, message
from tests.support.waiting import until

NEW = {"project": "atlas", "changes": [put("task:new", title="New")]}


@pytest.fixture
def ahead(grove, elsewhere):
    """Another store, which holds all that this one does."""
    other = elsewhere()
    tell(other)
    restore(grove, exported(other))
    other.clock.advance(minutes=1)
    return other


def before(monkeypatch, module, name, action):
    function = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: (action(*given), function(*given))[1])


def test_only_what_is_new_is_read_and_projected_under_the_lock(grove, ahead, monkeypatch):
    ahead.say("One more thing.", conversation="c2")
    ahead.direct(put("task:new", title="New"))
    export, lines, projected = exported(ahead), [], []
    before(monkeypatch, restoring, "_load", lambda tx, _, rest, tally: lines.append(rest.lines))
    before(monkeypatch, projection, "_project_records", lambda tx, _, ids: projected.extend(ids))

    done = restore(grove, export)

    assert done.added == Counts(turns=1, entries=1, revisions=1, receipts=1)
    assert (lines, projected) == ([4], ["atlas/task:new"])
    assert sum(done.present.model_dump().values()) == len(export.splitlines()) - 3 - 4


def test_a_write_while_the_export_is_sifted_is_stored(grove, ahead, monkeypatch):
    def write(*_):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(grove.direct, put("task:ours", title="Ours")).result()

    ahead.direct(put("task:theirs", title="Theirs"))
    export = exported(ahead)
    grove.clock.advance(minutes=1)
    before(monkeypatch, restoring, "sift", write)

    restore(grove, export)

    assert [grove.get(id).title for id in ("task:ours", "task:theirs")] == ["Ours", "Theirs"]


def test_what_is_forgotten_after_the_sifting_gains_no_link(grove, ahead, monkeypatch):
    def sift_then_forget(*given):
        sifted = sift(*given)
        forget(grove, ids=["atlas/system:ledger"])
        return sifted

    ahead.direct(link("task:ship-billing", "depends_on", "system:ledger"))
    export, sift = exported(ahead), restoring.sift
    monkeypatch.setattr(restoring, "sift", sift_then_forget)

    restore(grove, export)

    assert b"system:ledger" not in exported(grove)


def test_a_forget_that_adds_no_tombstone_is_noticed_after_the_sifting(
    grove, elsewhere, monkeypatch
):
    def sift_then_forget(*given):
        sifted = sift(*given)
        forget(grove, ids=["atlas/system:ledger"])
        return sifted

    other = elsewhere()
    other.direct(put("task:ship", title="Ship"))
    other.direct(put("system:ledger", title="Ledger", body="quillfish"), operation_id="quillfish")
    forget(other, matching="quillfish")  # so the revision and its receipt have theirs already
    restore(grove, exported(other))
    other.direct(link("task:ship", "depends_on", "system:ledger"))
    sift = restoring.sift
    monkeypatch.setattr(restoring, "sift", sift_then_forget)

    restore(grove, exported(other))

    assert b"system:ledger" not in exported(grove)


def test_a_long_merge_turns_requests_away_and_keeps_background_work_waiting(
    grove, ahead, monkeypatch
):
    def in_the_background():
        with store.write() as tx:
            return tx.head.seq

    def meanwhile(*_):
        waiting.append(pool.submit(in_the_background))
        until(lambda: len(store.backend._writers._waiting) == 2)
        refusals.append(pool.submit(grove.call, "POST", "/v1/directives", **NEW).exception())

    ahead.say("One more thing.")
    store, waiting, refusals = grove.memory.store, [], []
    monkeypatch.setattr(restoring, "_FEW_LINES", 0)
    before(monkeypatch, restoring, "note_restore", meanwhile)

    with ThreadPoolExecutor(2) as pool:
        restore(grove, exported(ahead))

    [refusal], [work] = refusals, waiting
    assert isinstance(refusal, StoreUnavailable) and "A restore is writing" in str(refusal)
    assert work.result() == 5
    assert grove.direct(put("task:new", title="New")).items[0].outcome == "written"


@pytest.mark.parametrize("is_a_question", [False, True], ids=["a run", "a question"])
def test_a_request_keeps_what_it_paid_for_during_a_long_merge(open_grove, model, is_a_question):
    def restoring_meanwhile():
        with store.write():
            store.backend.turn_requests_away()
            has_begun.set()
            until(lambda: len(store.backend._writers._waiting) == 2)
            refusals.append(pool.submit(grove.call, "POST", "/v1/directives", **NEW).exception())

    def answer(_):
        pool.submit(restoring_meanwhile)
        has_begun.wait()
        return message("Postgres.") if is_a_question else claims()

    grove = open_grove(model=model.settings, update={"extract": False})
    store, has_begun, refusals = grove.memory.store, Event(), []
    grove.say("We will use Postgres for the ledger.")
    model.queued.append(answer)

    with ThreadPoolExecutor(2) as pool:
        if is_a_question:
            assert grove.client.ask("Which database?", project="atlas").answer == "Postgres."
        else:
            assert (grove.run("update")["outcome"], grove.status().backlog.interpret) == ("ok", 0)

    assert isinstance(refusals[0], StoreUnavailable)
    assert len(model.requests) == 1


def test_consolidation_that_moves_on_during_the_sifting_goes_back_for_what_is_restored(
    grove, elsewhere, monkeypatch
):
    def sift_then_consolidate(*given):
        sifted = sift(*given)
        grove.clock.advance(minutes=1)
        grove.direct(put("task:ours", title="Ours"))
        grove.run("consolidate")
        return sifted

    (other := elsewhere()).direct(put("task:early", title="Early"))
    other.run("consolidate")
    restore(grove, exported(other))
    other.clock.advance(minutes=1)
    receipt = other.direct(put("task:theirs", title="Theirs"))
    sift = restoring.sift
    monkeypatch.setattr(restoring, "sift", sift_then_consolidate)

    restore(grove, exported(other))

    with grove.memory.store.read() as tx:
        assert progress(tx).rules < receipt.recorded_at


def cut_short_a_forget(grove):
    def fail(*_):
        raise StoreUnavailable("The disk is full.")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(StoreUnavailable):
        patch.setattr(job._Job, "run", fail)
        forget(grove, project="atlas")


@pytest.fixture
def theirs(grove, elsewhere):
    """An export whose turn is older than the one in this store."""
    other = elsewhere()
    other.say("Their words.", conversation="theirs")
    grove.clock.advance(minutes=1)
    grove.say("Our words.")
    return exported(other)


@pytest.mark.parametrize("while_sifting", [False, True])
def test_a_forget_that_has_not_ended_takes_nothing_that_is_restored_later(
    grove, theirs, monkeypatch, while_sifting
):
    if while_sifting:
        before(monkeypatch, restoring, "sift", lambda *_: cut_short_a_forget(grove))
    else:
        cut_short_a_forget(grove)

    restore(grove, theirs)
    finish_forgetting(grove.memory.context)

    assert [turn["text"] for turn in reads(grove)["turns"]] == ["Their words."]


def test_a_restore_is_refused_while_a_forget_is_left_to_another_home(grove, theirs, monkeypatch):
    cut_short_a_forget(grove)
    monkeypatch.setattr(job, "_home", lambda _: "another")

    with pytest.raises(StoreUnavailable, match="A forget has not finished"):
        restore(grove, theirs)

    assert [turn["text"] for turn in reads(grove)["turns"]] == ["Our words."]


def test_a_client_that_is_turned_away_sends_its_write_again_until_it_is_stored(
    grove, ahead, monkeypatch
):
    def meanwhile(*_):
        writes.append(pool.submit(grove.client.direct, NEW))
        until(lambda: len(tries) > 1)

    ahead.say("One more thing.")
    export, writes, tries = exported(ahead), [], []
    monkeypatch.setattr(restoring, "_FEW_LINES", 0)
    before(monkeypatch, restoring, "note_restore", meanwhile)
    before(monkeypatch, Connection, "_send", lambda *given: tries.append(given))

    with ThreadPoolExecutor(1) as pool:
        restore(grove, export)

    assert writes[0].result().items[0].outcome == "written"
    assert len(grove.history("task:new")) == 1

"""The index as the store keeps it. Segments are made tiny here, so that a few turns fill some."""

import io
import random

import pytest

from grove.capture.corrections import replace_turns
from grove.client.transfer import export_into, restore_from
from grove.core.ranges import Range
from grove.features.forget.erasure import expire_turns
from grove.features.warm_up import warm_up
from grove.recall.index import building, segments
from grove.recall.index.segments import ENTRIES, WORDS, vectors_of
from grove.store import segments as stored
from grove.store.search import Search
from tests.support.grove import put
from tests.support.waiting import until

pytestmark = pytest.mark.slow

MODEL = "a-64"
LAYERS = (ENTRIES, WORDS, vectors_of(MODEL))
THINGS = ["cars", "boats", "apples", "pears", "invoices", "queues", "迁移", "retries", "tokens"]
QUERIES = ("cars", "automobiles", "boats and pears", "迁移", "invoices retries tokens", "zeppelin")


@pytest.fixture
def reopen(stand_ins, open_grove, monkeypatch):
    for module in (stored, segments, building):
        monkeypatch.setattr(module, "SIZES", (8, 32))
    monkeypatch.setattr(segments, "_KEYS_A_BUCKET", 4)
    return lambda: open_grove(embedding={"model": MODEL})


@pytest.fixture
def grove(reopen):
    """With 51 turns and 10 records or so, in two projects, and no segment yet."""
    grove = reopen()
    grove.say("The zeppelin is moored at Tempelhof", conversation="secret")
    talk(grove, 50)
    for project in ("atlas", "borneo"):
        grove.direct(*(put(f"system:{n}", title=THINGS[n]) for n in range(5)), project=project)
    grove.memory.recaller.embed_pending()
    return grove


def talk(grove, turns):
    chance = random.Random(turns)
    for _ in range(turns // 2):
        grove.say(
            *(" ".join(chance.sample(THINGS, 2)) + chance.choice(".?") for _ in range(2)),
            role=chance.choice(["human", "agent", "tool"]),
            project=chance.choice(["atlas", "atlas", "borneo"]),
            conversation=chance.choice("abc"),
        )


def answers(grove):
    return [
        grove.recall(query, project=project, limit=30).seen
        for project in ("atlas", "borneo", None)
        for query in QUERIES
    ]


def listed(grove, layer, kind="turn"):
    with grove.memory.store.read() as tx:
        return {each.keys: each for each in tx.search.segments.listed(kind, layer)}


def build(grove, **more):
    return grove.memory.recaller.index_pending(**more)


def test_segments_give_the_same_answers_and_spare_the_reading_of_turns(grove, reopen, monkeypatch):
    expected = answers(grove)
    build(grove)
    starts = []

    def noting(method, after):
        def noted(self, kind, *given):
            starts.extend([after(given)] * (kind == "turn"))
            return original(self, kind, *given)

        original = getattr(Search, method)
        monkeypatch.setattr(Search, method, noted)

    noting("entries", lambda given: given[1])
    noting("postings", lambda given: given[2])
    noting("vectors_in", lambda given: given[2].after)

    assert answers(reopen()) == expected
    assert all(expected[:6])
    assert min(starts) >= 47  # the last key of one project, within the last segment
    assert [list(listed(grove, layer)) for layer in LAYERS] == [[(0, 32), (32, 40), (40, 48)]] * 3
    assert build(grove) == 0


def test_small_segments_give_way_to_a_large_one_under_an_open_index(grove, reopen):
    build(grove)
    early = reopen()
    answers(early)
    talk(grove, 24)
    grove.direct(put("system:0", title="pears"))
    grove.memory.recaller.embed_pending()
    expected = answers(reopen())

    build(grove)

    assert list(listed(grove, WORDS)) == [(0, 32), (32, 64), (64, 72)]
    with grove.memory.store.read() as tx:
        small = stored.Segment("turn", WORDS, Range(32, 40))
        assert tx.search.segments.parts({small: ["0"]}) == {small: {}}
    assert answers(early) == answers(reopen()) == expected


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("damage", [b"", b"not what was written"])
def test_a_damaged_segment_is_passed_over_and_made_again(grove, reopen, layer, damage):
    expected = answers(grove)
    build(grove)
    names = ["atlas", *map(str, range(8))]
    with grove.memory.store.write() as tx:
        tx.search.segments.add_parts(listed(grove, layer)[0, 32], dict.fromkeys(names, damage))

    again = reopen()
    assert answers(again) == expected
    assert build(again) == 1
    mended = reopen()
    assert answers(mended) == expected
    assert build(mended) == 0


def test_a_build_that_is_cut_off_at_any_step_leaves_answers_whole(grove, reopen, monkeypatch):
    monkeypatch.setattr(building, "_BYTES_A_WRITE", 300)
    expected = grove.recall("automobiles and pears").seen
    for steps in range(1, 12):
        build(grove, until=iter([False] * steps + [True]).__next__)
        assert reopen().recall("automobiles and pears").seen == expected


def test_forgetting_drops_the_segments_that_hold_it_and_no_others(grove, reopen):
    grove.direct(put("system:zeppelin", title="Zeppelin"))
    grove.direct(*(put(f"task:{number}", title="Filler") for number in range(8)))
    grove.memory.recaller.embed_pending()
    build(grove)
    other = reopen()
    assert len(other.recall("zeppelin").shown) >= 2

    grove.call("POST", "/v1/forget", matching="zeppelin", confirm=True)

    assert [list(listed(grove, layer)) for layer in LAYERS] == [[(32, 40), (40, 48)]] * 3
    assert not any(listed(grove, layer, "record") for layer in LAYERS)
    with grove.memory.store.read() as tx:
        first = stored.Segment("turn", ENTRIES, Range(0, 32))
        assert tx.search.segments.parts({first: ["atlas"]}) == {first: {}}
    assert other.recall("zeppelin").unknown == ["zeppelin"]
    with_a_hole = answers(other)
    build(grove)
    assert (0, 32) in listed(grove, WORDS)
    assert answers(reopen()) == with_a_hole


def test_a_segment_that_is_made_again_keeps_no_part_of_expired_turns(grove):
    build(grove)
    with grove.memory.store.write() as tx:
        expire_turns(tx, [turn for turn in tx.turns.scan() if turn.project == "borneo"])

    build(grove)

    with grove.memory.store.read() as tx:
        first = stored.Segment("turn", ENTRIES, Range(0, 32))
        assert list(tx.search.segments.parts({first: ["atlas", "borneo"]})[first]) == ["atlas"]


def test_what_is_forgotten_during_a_build_is_not_written_back(grove, reopen, monkeypatch):
    laid_out = building.words_parts

    def forgetting_meanwhile(keys, holders):
        if "tempelhof" in holders:
            grove.call("POST", "/v1/forget", matching="zeppelin", confirm=True)
        return laid_out(keys, holders)

    monkeypatch.setattr(building, "words_parts", forgetting_meanwhile)
    build(grove)

    assert (0, 32) not in listed(grove, WORDS)
    build(grove)
    assert (0, 32) in listed(grove, WORDS)


def test_a_corrected_turn_is_found_by_its_new_words(grove, reopen):
    build(grove)
    with grove.memory.store.write() as tx:
        turn = tx.turns.by_seq([1])[1]
        replace_turns(tx, [turn.model_copy(update={"text": "The airship has left"})])
        tx.rewrote_history()

    assert reopen().recall("airship").shown == [turn.id]
    assert grove.recall("tempelhof").unknown == ["tempelhof"]


def test_a_restore_into_a_store_with_segments_is_found(grove, reopen, elsewhere):
    build(grove)
    other = elsewhere()
    said = other.say("The submarine has dived", conversation="theirs")
    export = io.BytesIO()
    export_into(other.connection, export)

    restore_from(grove.connection, io.BytesIO(export.getvalue()))

    assert grove.recall("submarine").shown == said
    expected = answers(grove)
    build(grove)
    assert answers(reopen()) == expected


def test_segments_show_a_token_nothing_of_other_people_or_projects(grove, reopen):
    ann = grove.as_token("ann", access="write", projects=["atlas"])
    ann.say(*["My submarine has dived"] * 5, conversation="anns")
    grove.say(*["The submarine of Borneo"] * 8, project="borneo")
    grove.memory.recaller.embed_pending()
    build(grove)
    assert (32, 64) in listed(grove, WORDS)

    again = reopen()
    bob = again.as_token("bob", access="read", projects=["atlas"])
    for project in ("atlas", None):
        assert [turn.conversation for turn in ann.recall("submarine", project).turns] == [
            "anns"
        ] * 5
        found = bob.recall("submarine", project)
        assert (found.shown, found.unknown) == ([], ["submarine"])


@pytest.mark.slow
def test_a_daemon_makes_them_by_itself(open_sqlite, processes):
    grove = open_sqlite()
    for _ in range(2):
        grove.say(*["Words"] * 520)

    processes.serve()

    until(lambda: list(listed(grove, WORDS)) == [(0, 1_024)])


def test_a_daemon_starts_with_the_index_of_the_latest_conversation_open(grove, reopen, monkeypatch):
    grove.clock.advance(minutes=1)
    grove.say("The boats are in.", project="borneo")
    grove.memory.recaller.index_pending()
    restarted, opened, entries = reopen(), [], segments.SegmentReader.entries
    warm_up(restarted.memory)
    monkeypatch.setattr(
        segments.SegmentReader, "entries", lambda *given: opened.append(given) or entries(*given)
    )

    assert restarted.recall("boats", project="borneo").turns
    assert [keys for _, _, keys in opened if keys.after == 0] == []
    assert restarted.recall("boats", project="atlas").turns
    assert [keys for _, _, keys in opened if keys.after == 0] != []

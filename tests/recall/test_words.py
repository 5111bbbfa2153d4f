"""Recall with embeddings off."""

from datetime import UTC, datetime

import pytest

from grove.core.callers import GROVE
from grove.core.terms import query_terms
from grove.recall.index import base as index
from grove.store import search
from grove.store.search import Search
from tests.recall.asking import strictly
from tests.support.grove import MONDAY, TUESDAY, WEDNESDAY, put


def ids(items):
    return [item.id for item in items]


def test_search_syntax_is_only_text(grove):
    path, windows, language, *_ = grove.say(
        "The crash is in src/app/main.py",
        r"It lives in C:\repo\x on that laptop",
        "The engine is C++",
        "The driver is C, and the main app has its src in py files, as a longer turn would say",
    )

    assert grove.recall("src/app/main.py").turns[0].id == path
    assert grove.recall(r"C:\repo\x").turns[0].id == windows
    assert grove.recall("C++").turns[0].id == language
    for query in ('"open', "a:b", "NOT", "*", "", " ", "terms:(scope) OR", "\x00", "~^{}[]"):
        assert grove.recall(query).turns == []


@pytest.mark.parametrize("words", [3_000, 20_000])
def test_one_stored_word_is_found_at_the_end_of_a_long_paste(grove, words):
    [wanted] = grove.say("The codename is marlinspike")
    grove.say("Something else", conversation="c2")
    paste = " ".join(f"word{number}" for number in range(words))

    assert ids(grove.recall(f"{paste} marlinspike").turns) == [wanted]


def test_words_are_found_in_scripts_without_spaces(grove):
    chinese, japanese, thai = grove.say(
        "请把数据库迁移到新集群", "明日デプロイを延期します", "ย้ายระบบพรุ่งนี้"
    )

    for query, wanted in (
        ("迁移", chinese),
        ("库", chinese),
        ("デプロイ", japanese),
        ("ระบบ", thai),
    ):
        assert ids(grove.recall(query).turns) == [wanted]


def test_a_small_project_does_not_vanish_behind_a_large_one(grove):
    grove.say(*(f"deploy deploy {number}" for number in range(300)), project="big")
    grove.direct(put("task:deploy", title="Deploy the quasar"), project="big")
    [ours] = grove.say("We deploy on Fridays, after the long and tedious review meeting")

    found = grove.recall("deploy quasar")

    assert (ids(found.turns), found.records, found.unknown) == ([ours], [], ["quasar"])
    assert ids(grove.recall("quasar", project=None).records) == ["big/task:deploy"]


def test_a_token_learns_nothing_of_what_it_may_not_read(grove):
    grove.say("The merger is called kestrel")
    [shared] = grove.say("The merger closes in spring", conversation="c2", shared=True)
    grove.direct(put("task:kestrel", title="Plan the merger"), project="secret")
    grove.direct(put("task:other", title="Other"), project="open")

    found = grove.as_token("bo", projects=["atlas", "open"]).recall("merger kestrel", project=None)

    assert (ids(found.turns), found.records, found.unknown) == ([shared], [], ["kestrel"])


def test_turns_are_those_said_and_known_by_the_times_asked(grove, clock):
    [early] = grove.say("The cache is cold")
    clock.now = WEDNESDAY
    [found_late] = grove.say("The cache is warm", conversation="c2", at=MONDAY)
    grove.say("The cache is molten", conversation="c3")

    assert ids(grove.recall("cache", known_at=TUESDAY).turns) == [early]
    assert set(ids(grove.recall("cache", valid_at=TUESDAY).turns)) == {early, found_late}
    assert grove.recall("molten", valid_at=TUESDAY).unknown == ["molten"]


def test_an_answer_is_found_through_its_question_across_tool_turns(grove):
    grove.say("Which queue library should the importer use?")
    grove.say(*(f"ls folder{number}" for number in range(8)), role="tool")
    [answer] = grove.say("Take huey: it needs no broker.", role="agent")
    grove.say("Lunch is at noon", conversation="c2")

    found = grove.recall("queue library for the importer")

    assert answer in ids(found.turns)
    assert len(found.turns) == 2


def test_a_named_day_lifts_what_was_said_then(grove):
    days = [datetime(2026, 3, day, 12, tzinfo=UTC) for day in (2, 9, 16)]
    said = [grove.say("We fixed the exporter", conversation=str(at), at=at)[0] for at in days]

    for query in ("exporter fix on 9 March", "exporter March 9th, 2026", "2026-03-09 exporter"):
        found = grove.recall(query)
        assert (found.turns[0].id, found.unknown) == (said[1], [])


def test_a_named_speaker_comes_first(grove):
    turns = [
        {"id": name, "conversation": name, "project": "atlas", "role": "human", "speaker": name}
        | {"text": "I prefer tabs"}
        for name in ("Ann Lee", "Bo")
    ]
    grove.call("POST", "/v1/turns", turns=turns)

    for name, speaker in (("Ann", "Ann Lee"), ("Bo", "Bo")):
        found = grove.recall(f"what does {name} prefer")
        assert (found.turns[0].speaker, found.unknown) == (speaker, [])


def test_a_long_turn_is_found_and_shown_by_its_last_part(grove):
    filler = "We went through the list once more. " * 500
    [long] = grove.say(f"{filler}The gasket is sound. But only below forty degrees.")

    found = grove.recall("gasket")

    assert ids(found.turns) == [long]
    assert "The gasket is sound. But only below forty degrees." in found.text


@pytest.mark.parametrize("settling", [0, 1_000])
def test_what_another_process_stores_is_found_at_once(open_grove, monkeypatch, settling):
    monkeypatch.setattr(index, "_SETTLING_SECONDS", settling)
    reader, writer = open_grove(), open_grove()
    said = []
    for number in range(4):
        said += writer.say(f"walrus {number}", conversation=f"c{number}")
        writer.say("walrus", project="other", conversation=f"c{number}")
        writer.direct(put("system:pool", title=f"Walrus pool {number}"))

        found = reader.recall("walrus")

        assert sorted(ids(found.turns)) == said
        assert [record.title for record in found.records] == [f"Walrus pool {number}"]


@pytest.mark.parametrize("lagging", ["entries", "postings"])
def test_a_turn_that_an_index_showed_late_is_not_missed_for_good(open_sqlite, monkeypatch, lagging):
    grove = open_sqlite()
    said = grove.say("walrus one", "walrus two")
    real = getattr(Search, lagging)
    partial = {
        "entries": lambda *arguments: {k: v[1:] for k, v in real(*arguments).items()},
        "postings": lambda *arguments: [(term, keys[1:]) for term, keys in real(*arguments)],
    }
    with monkeypatch.context() as patch:
        patch.setattr(Search, lagging, partial[lagging])
        assert ids(grove.recall("walrus").turns) == said[1:]

    assert sorted(ids(grove.recall("walrus").turns)) == said


def test_strict_recall_is_silent_unless_something_is_clearly_relevant(grove):
    [earlier] = grove.say("The billing export times out above a million rows, so page it")
    grove.say("yes, go ahead with that one now", conversation="c2")
    grove.say("billing export times out: exit status 1, see log", role="tool", conversation="c3")
    grove.direct(put("convention:paging", title="Page the billing export", body="It times out."))
    prompt = "why does the billing export time out"

    found = strictly(grove, prompt)

    assert found.shown == ["atlas/convention:paging", earlier]
    for quiet in ("go ahead", "rename the export button to something shorter"):
        assert strictly(grove, quiet).text == ""
    assert strictly(grove, prompt, exclude=found.shown).text == ""
    assert strictly(grove, prompt, exclude_conversation="c1").turns == []


def test_a_search_passes_over_common_terms_unless_it_has_no_other(grove, monkeypatch):
    monkeypatch.setattr(search, "_MANY_TURNS", 4)
    grove.say("quillfish", "run", "run the tests of billing and refunds", "run tests")
    grove.say("tests", "tests", "run")

    def found(text, **more):
        with grove.memory.store.read() as tx:
            return [seq for seq, _ in tx.search.turns(query_terms(text), GROVE, 10, **more)]

    assert found("run quillfish tests") == [1]
    assert found("run tests") == found("run tests zeppelin") == [4, 3]
    assert found("run tests", every=True) == [4, 3]
    assert found("run quillfish", every=True) == []

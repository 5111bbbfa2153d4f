"""The cache of vectors, with stand-in models; then the real model, which is downloaded once."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import pytest

from grove.capture.corrections import replace_turns
from grove.core.settings import EmbeddingSettings
from grove.recall.embedding import backfill
from grove.store.embedding import PROGRESS
from tests.recall.asking import strictly
from tests.recall.noise import GIBBERISH, OFF_TOPIC
from tests.support.grove import put
from tests.support.waiting import until

DEFAULT = EmbeddingSettings().model
SAID = ["red apples", "green apples and pears", "blue cars", "apples, cars and boats"]


def texts(found):
    return [turn.text for turn in found.turns]


def fill(grove):
    grove.direct(put("system:fleet", title="cars"))
    for number, text in enumerate(SAID):
        grove.say(text, conversation=f"c{number}")


def test_a_change_of_model_ends_with_the_ranking_of_a_fresh_store(
    stand_ins, open_grove, open_sqlite, tmp_path
):
    fill(open_grove())
    for name in ("a-256", "b-256", "c-128"):
        grove = open_grove(embedding={"model": name})
        assert grove.status().backlog.embed == 5
        assert len(grove.recall("cars").turns) == 2
        assert grove.recall("automobiles").text == ""

        assert grove.memory.recaller.embed_pending() == 5

        fresh = open_sqlite(home=tmp_path / name, embedding={"model": name})
        fill(fresh)
        fresh.memory.recaller.embed_pending()
        assert grove.status().backlog.embed == 0
        assert texts(grove.recall("automobiles"))[0] == "blue cars"
        for query in ("automobiles", "apples and automobiles"):
            assert texts(grove.recall(query)) == texts(fresh.recall(query))


def test_a_changed_record_is_found_by_its_new_meaning_only(stand_ins, open_grove, clock):
    grove = open_grove(embedding={"model": "a-256"})
    for title, found in (("cars", 1), ("boats", 0), ("cars", 1)):
        clock.advance(days=1)
        grove.direct(put("system:fleet", title=title))
        assert grove.memory.recaller.embed_pending() == 1
        assert len(grove.recall("automobiles").records) == found


def test_dropping_an_entry_drops_its_vector_even_one_that_was_being_made(stand_ins, open_grove):
    grove = open_grove(embedding={"model": "a-256"})
    fill(grove)
    grove.memory.recaller.embed_pending()
    assert grove.recall("automobiles").shown

    with grove.memory.store.write() as tx:
        record = tx.search.position("a-256").last["record"]
        tx.search.drop_records(["atlas/system:fleet"])
        tx.search.drop_turns([3, 4])
        tx.turns.delete([3, 4])
        tx.rewrote_history()
    with grove.memory.store.write() as tx:
        tx.search.add_vectors("turn", "a-256", {3: b"late"})
        assert sorted(tx.search.vectors("turn", "a-256", [1, 2, 3, 4])) == [1, 2]
        assert tx.search.vectors("record", "a-256", [record]) == {}

    assert grove.recall("automobiles").shown == []
    assert grove.status().backlog.embed == 0


def test_what_matters_is_embedded_first_and_work_in_between_never(stand_ins, open_grove):
    grove = open_grove(embedding={"model": "a-256"})
    account = "A long account of what was found. " * 10
    for number in "12":
        for role, text in (
            ("human", f"request {number}"),
            ("agent", "Let me look"),
            ("tool", "ls"),
            ("agent", account + number),
            ("tool", "cat"),
            ("agent", f"aside {number}"),
            ("agent", f"outcome {number}"),
            ("tool", "exit"),
        ):
            grove.say(text, role=role)
    grove.direct(put("system:fleet", title="fleet"))

    grove.memory.recaller.embed_pending()

    assert [text.strip() for text in stand_ins] == [
        *("fleet", "request 2", "request 1", "outcome 2", "outcome 1"),
        *("aside 2", account + "2", "aside 1", account + "1"),
    ]
    assert grove.status().backlog.embed == 0
    assert texts(grove.recall("ls")) == ["ls", "ls"]


def test_recent_work_goes_first_and_a_backlog_is_taken_up_where_it_stopped(
    stand_ins, open_grove, monkeypatch
):
    monkeypatch.setattr(backfill, "_RECENT", 2)
    monkeypatch.setattr(backfill, "_BATCH", 1)
    grove = open_grove(embedding={"model": "a-256"})
    for number, text in enumerate(["old cars", "old reply", "new request", "new reply"]):
        grove.say(text, role="agent" if number % 2 else "human")

    assert grove.memory.recaller.embed_pending(until=lambda: len(stand_ins) == 2) == 2
    assert stand_ins == ["new request", "new reply"]
    assert grove.status().backlog.embed > 0
    assert grove.recall("automobiles").turns == []

    grove.say("latest")
    stand_ins.clear()
    open_grove(embedding={"model": "a-256"}).memory.recaller.embed_pending()
    assert stand_ins == ["latest", "old cars", "old reply"]
    assert texts(grove.recall("automobiles")) == ["old cars"]


def test_a_turn_that_proves_to_be_speech_gets_a_vector(stand_ins, open_grove):
    grove = open_grove(embedding={"model": "a-256"})
    [said] = grove.say("blue cars", role="tool")
    assert grove.memory.recaller.embed_pending() == 0

    with grove.memory.store.write() as tx:
        replace_turns(tx, [tx.turns.by_id([said])[said].model_copy(update={"role": "human"})])
        tx.rewrote_history()

    assert grove.memory.recaller.embed_pending() == 1
    assert grove.recall("automobiles").shown == [said]


def test_the_vectors_of_an_earlier_release_serve_and_are_not_made_again(stand_ins, open_grove):
    grove = open_grove(embedding={"model": "a-256"})
    fill(grove)
    for role, text in (("agent", "cars next"), ("tool", "ls cars"), ("agent", "done")):
        grove.say(text, role=role, conversation="work")
    grove.memory.recaller.embed_pending()
    with grove.memory.store.write() as tx:
        cars = tx.search.vectors("turn", "a-256", [3])[3]
        tx.search.add_vectors("turn", "a-256", {5: cars, 6: cars})
        PROGRESS.on(tx.session).delete("a-256")
    grove.say("later")

    assert grove.status().backlog.embed == 1
    assert texts(grove.recall("automobiles")) == ["blue cars", "apples, cars and boats"]
    assert grove.memory.recaller.embed_pending() == 1


@pytest.fixture
def hub():
    """A model hub on loopback that refuses everything, once it is released."""
    released = threading.Event()

    class Refuser(BaseHTTPRequestHandler):
        def do_HEAD(self):
            released.wait()
            self.send_error(403)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Refuser)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}", released
    released.set()
    server.shutdown()
    server.server_close()


def test_a_slow_then_failed_download_delays_nothing_and_status_says_why(
    processes, hub, tmp_path, monkeypatch
):
    address, released = hub
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "120")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    client = processes.serve(embedding={"model": DEFAULT, "cache": tmp_path / "models"}).client
    client.direct({"project": "atlas", "changes": [put("system:fleet", title="Fleet")]})

    until(lambda: "being downloaded" in str(client.status().notes))
    assert client.recall("fleet").shown == ["atlas/system:fleet"]
    assert client.status().backlog.embed == 1

    released.set()
    until(lambda: "403" in str(client.status().notes))
    assert (client.status().search, client.status().backlog.embed) == ("lexical", 0)
    assert client.recall("fleet").shown == ["atlas/system:fleet"]


def test_meaning_finds_what_words_miss_and_nonsense_finds_nothing(real_embedding, open_grove):
    grove = open_grove(embedding=real_embedding)
    filler = "The quarterly budget was reviewed line by line, and nothing stood out. " * 60
    [long] = grove.say(f"{filler}\n" + "My car broke down, and a mechanic fixed its engine. " * 6)
    others = ("请把数据库迁移到新集群", "今天的天气很好", "commit 9f3xq7 zk2 wvq", "ok")
    for number, text in enumerate(others):
        grove.say(text, conversation=f"other-{number}")
    grove.direct(
        put("convention:ship", title="Release procedure", body="Tag, build wheels, publish."),
        put("convention:charge", title="Never retry a charge without an idempotency key"),
    )
    grove.memory.recaller.embed_pending()

    assert grove.status().search == "hybrid"
    assert grove.recall("automobile repair").shown == [long]
    assert grove.recall("how do we put out a new version").shown == ["atlas/convention:ship"]
    assert texts(grove.recall("迁移")) == ["请把数据库迁移到新集群"]
    for nonsense in ("zxqv wkkj plorth", "airspeed of an unladen swallow", "???"):
        found = grove.recall(nonsense)
        assert (found.records, found.turns, found.text) == ([], [], "")
    prompt = "add a retry to the payment client"
    assert strictly(grove, prompt).shown == ["atlas/convention:charge"]
    assert strictly(grove, "fix the typo in the build badge").text == ""


def test_a_command_with_no_daemon_uses_the_vectors_and_prints_nothing_else(
    real_embedding, open_sqlite, processes
):
    grove = open_sqlite(embedding=real_embedding)
    said = grove.say("My car broke down, and a mechanic fixed it")
    grove.memory.recaller.embed_pending()

    done = processes.run(
        "recall", "automobile repair", "--project", "atlas", "--json", embedding=real_embedding
    )

    assert said[0] in done.stdout
    assert done.stderr == ""


RULES = (
    put("convention:cap", title="Liability is limited to two million euros"),
    put("task:draft", title="Send the draft contract", status="open"),
    put("system:gateway", title="Payment gateway"),
)


def test_a_query_on_topic_finds_a_faint_paraphrase_but_not_strictly(real_embedding, open_sqlite):
    grove = open_sqlite(embedding=real_embedding)
    grove.direct(*RULES)
    grove.memory.recaller.embed_pending()
    query = "What maximum compensation goes in the draft?"

    assert set(grove.recall(query).shown) == {"atlas/task:draft", "atlas/convention:cap"}
    assert "atlas/convention:cap" not in strictly(grove, query).shown


@pytest.mark.parametrize("turns", [0, 600])
def test_gibberish_and_other_subjects_get_an_empty_answer(real_embedding, open_sqlite, turns):
    grove = open_sqlite(embedding=real_embedding)
    grove.direct(*RULES)
    verbs = "Review Rebuild Deploy Profile Document Revert Test Rename Monitor Upgrade"
    kinds = "billing login search export refund invoice audit upload email report"
    parts = "service schema queue dashboard client job"
    said = [f"{a} the {b} {c}" for a, b, c in product(*map(str.split, (verbs, kinds, parts)))]
    if turns:
        grove.say(*said[:turns])
    grove.memory.recaller.embed_pending()

    assert [query for query in GIBBERISH + OFF_TOPIC if grove.recall(query).text] == []

"""Random lives of a memory, told to two Groves: one gets each log at once, the other late."""

import shutil
import tempfile
from datetime import timedelta
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from grove.core.errors import NotFound
from tests.features.backup.story import exported, forget, restore
from tests.promises.world import TASKS, TOPICS, WAYS, Model, decision, fresh_names, utter
from tests.support import neo4j_server
from tests.support.grove import MONDAY, Clock, Grove, link, outcomes, put, retract

IGNORED = "payroll"
topics, tasks = st.sampled_from(sorted(TOPICS)), st.sampled_from(TASKS)
choices = st.integers(0, 99)
has_spoken = precondition(lambda self: self.model.utterances)


def pick(items, choice):
    """Counted from the end, so that small choices give recent items."""
    return items[-1 - choice % len(items)]


def read(grove, record, **times):
    try:
        return grove.get(record, **times)
    except NotFound:
        return None


def gist(record):
    return record and (record.title, record.body, record.status, record.basis, record.standing)


def quoting(change, quote):
    return change | {"basis": "stated", "evidence": [{"quote": quote}]}


class MemoryMachine(RuleBasedStateMachine):
    def __init__(self, store):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.store, self.clock, self.model = store, Clock(), Model()
        self.names = fresh_names()
        self.prompt, self.late = self.open_empty(store), self.open_empty({})
        self.undelivered = []  # the logs that `late` has yet to get
        self.reads = []  # (known_at, id, record)
        self.must_be_absent = set()
        self.backup = None
        self.both(lambda grove: grove.direct(*(put(task, title=task[-1]) for task in TASKS)))

    def open_empty(self, store):
        if store:
            neo4j_server.wipe(store["uri"])
        home = tempfile.mkdtemp(dir=self.folder)
        return Grove(self.clock, home=home, store=store, capture={"ignore_projects": [IGNORED]})

    def teardown(self):
        try:
            self.every_log_arrives()
            self.what_was_read_stays_so(self.reads)
        finally:
            self.prompt.memory.close()
            self.late.memory.close()
            shutil.rmtree(self.folder)

    def both(self, act):
        """Returns what `prompt` answered."""
        self.clock.advance(minutes=10)
        act(self.late)
        return act(self.prompt)

    def log(self, turns, at, project="atlas"):
        conversation = next(self.names)

        def deliver(grove):
            for role, text in turns:
                grove.say(text, role=role, conversation=conversation, at=at, project=project)

        deliver(self.prompt)
        self.undelivered.append(deliver)

    # People speak, and agents direct.

    @initialize(topic=topics, way=st.sampled_from(WAYS), reply=choices)
    def something_was_decided(self, topic, way, reply):
        """So that even a short life has a decision to defend, and an old log to defend it from."""
        self.person_states(topic)
        self.person_speaks(topic, way, reply, long_ago=True, saved=True)

    @rule(
        topic=topics,
        way=st.sampled_from(WAYS),
        reply=choices,
        long_ago=st.booleans(),
        saved=st.booleans(),
    )
    def person_speaks(self, topic, way, reply, long_ago, saved):
        self.clock.advance(minutes=10)
        at = MONDAY - timedelta(days=90 + len(self.model.utterances)) if long_ago else self.clock()
        said = utter(topic, next(self.names), way, reply, at)
        self.model.utterances.append(said)
        self.log(said.turns, at)
        if saved:
            self.claim(topic, said.value, said.quote)

    def claim(self, topic, value, quote):
        self.both(lambda grove: grove.direct(quoting(decision(topic, value), quote)))
        self.model.agent_claims(topic, value, quote)

    @has_spoken
    @rule(about=choices, quoted=st.none() | choices)
    def agent_saves_a_decision(self, about, quoted):
        said = pick(self.model.utterances, about)
        quote = said.quote if quoted is None else pick(self.model.utterances, quoted).quote
        self.claim(said.topic, said.value, quote)

    @has_spoken
    @rule(topic=topics, quoted=choices, how=st.integers(0, 4))
    def agent_overreaches(self, topic, quoted, how):
        if topic not in self.model.titles:
            return
        self.every_log_arrives()
        change = [
            put(topic, status="rejected"),
            retract(topic),
            put(topic, valid_to=self.clock()),
            {"op": "supersede", "id": topic, "by": "task:a"},
            link(topic, "same_as", "task:b"),
        ][how]
        quote = pick(self.model.utterances, quoted).quote
        self.both(lambda grove: grove.direct(quoting(change, quote)))

    @rule(topic=topics)
    def person_states(self, topic):
        change = decision(topic, next(self.names))
        self.both(lambda grove: grove.state(change))
        self.model.person_decides(topic, change["title"], self.clock())

    # Logs arrive late.

    @precondition(lambda self: self.undelivered)
    @rule(which=choices)
    def one_log_arrives(self, which):
        self.undelivered.pop(which % len(self.undelivered))(self.late)

    @rule()
    def every_log_arrives(self):
        while self.undelivered:
            self.undelivered.pop()(self.late)
        for record in (*TOPICS, *TASKS):
            assert gist(read(self.late, record)) == gist(read(self.prompt, record)), (
                "order of arrival"
            )

    # Records are corrected, reviewed, merged and retracted.

    @rule(topic=topics)
    def person_corrects(self, topic):
        if topic not in self.model.titles:
            return
        self.every_log_arrives()
        title = decision(topic, next(self.names))["title"]
        self.both(lambda g: g.state(put(topic, title=title, corrects=g.get(topic).set_by["title"])))
        self.model.person_decides(topic, title, self.clock())

    @rule(topic=topics)
    def person_retracts_or_reinstates(self, topic):
        if topic not in self.model.titles:
            return
        op = "reinstate" if topic in self.model.retracted else "retract"
        assert outcomes(self.both(lambda g: g.state({"op": op, "id": topic}))) == ["written"]
        self.model.retracted ^= {topic}
        self.model.last_word[topic] = self.clock()

    @rule(topic=topics, thinks_again=st.booleans())
    def person_rejects_what_waits(self, topic, thinks_again):
        self.every_log_arrives()

        def waiting(grove):
            return [item for item in grove.inbox() if item["subject"].endswith(topic)]

        def reject(grove):
            before = [item["fields"] for item in waiting(grove)]
            ids = [item["id"] for item in waiting(grove)]
            receipt = grove.call("POST", "/v1/inbox", ids=ids, decision="reject")
            assert waiting(grove) == []
            if thinks_again:
                grove.state(*(retract(topic, revision=i["revision"]) for i in receipt["items"]))
                assert [item["fields"] for item in waiting(grove)] == before

        if waiting(self.prompt):
            self.both(reject)
            self.model.last_word[topic] = self.clock()

    @rule(task=tasks, status=st.sampled_from(["open", "done"]), corrects=st.booleans())
    def agent_writes(self, task, status, corrects):
        body = f"See {next(self.names)}."
        wrong = self.prompt.get(task).set_by.get("body") if corrects else None
        if self.prompt.get(task).replaced_by:
            wrong = None
        change = (
            put(task, body=body, corrects=wrong) if wrong else put(task, body=body, status=status)
        )
        [item] = self.both(lambda grove: grove.direct(change)).items
        record = self.prompt.get(item.record)
        assert (item.outcome, record.body) == ("written", body), "an acknowledged write is readable"
        assert wrong or record.status == status

    @rule(duplicate=tasks, survivor=tasks, undone=st.booleans())
    def person_merges(self, duplicate, survivor, undone):
        before = [self.prompt.get(duplicate), self.prompt.get(survivor)]
        if duplicate == survivor or any(record.replaced_by for record in before):
            return
        [item] = self.both(lambda grove: grove.state(link(duplicate, "same_as", survivor))).items
        merged = self.prompt.get(survivor)
        assert all(record.body in merged.body for record in before), "a merge loses nothing"
        if undone:
            self.both(lambda grove: grove.state(retract(item.link)))
            assert [gist(self.prompt.get(r.id)) for r in before] == list(map(gist, before))

    # Some text must not be kept.

    @rule(where=st.sampled_from(["private span", "ignored project", "directive"]))
    def something_is_not_for_memory(self, where):
        secret = f"{next(self.names)}secret"
        self.must_be_absent.add(secret)
        marked = f"The bonus is <private>{secret}</private> this year"
        if where == "directive":
            self.both(lambda grove: grove.direct(put("event:bonus", title=marked)))
        elif where == "private span":
            self.log([("human", marked)], self.clock())
        else:
            self.log([("human", f"The bonus is {secret}")], self.clock(), IGNORED)

    @rule(task=tasks, backed_up=st.booleans())
    def person_forgets_a_phrase(self, task, backed_up):
        secret = f"{next(self.names)}secret"
        self.log([("human", f"The code name is {secret}")], self.clock())
        self.both(lambda grove: grove.direct(put(task, attributes={"code": secret})))
        self.backup = exported(self.prompt) if backed_up else self.backup
        self.both(lambda grove: forget(grove, matching=secret))
        self.must_be_absent.add(secret)

    @rule(topic=topics)
    def person_forgets_a_decision(self, topic):
        self.every_log_arrives()
        if read(self.prompt, topic):
            self.both(lambda grove: forget(grove, ids=[f"atlas/{topic}"]))
            self.model.forget(topic)
            self.reads = [entry for entry in self.reads if entry[1] != topic]
            self.backup = None

    # The store is exported and restored.

    @rule()
    def the_store_moves(self):
        export = exported(self.prompt)
        self.prompt.memory.close()
        self.prompt = self.open_empty(self.store)
        restore(self.prompt, export)
        self.what_was_read_stays_so(self.reads[-10:])

    @precondition(lambda self: self.backup)
    @rule()
    def an_old_backup_is_restored(self):
        restore(self.prompt, self.backup)

    # What must hold throughout.

    @invariant()
    def a_decision_changes_only_by_the_persons_later_word(self):
        for topic in TOPICS:
            record, title = read(self.prompt, topic), self.model.titles.get(topic)
            if title:
                assert (record.title, record.status, record.basis) == (title, "accepted", "stated")
                assert record.active == (topic not in self.model.retracted)
            else:
                assert record is None or record.status != "accepted"
            lagging = read(self.late, topic)
            if lagging and lagging.status == "accepted":
                assert lagging.title in self.model.ever_decided

    @invariant()
    def the_present_is_read(self):
        self.clock.advance(seconds=10)
        for record in (*TOPICS, *TASKS):
            self.reads.append((self.clock(), record, gist(read(self.prompt, record))))
        self.clock.advance(seconds=10)

    def what_was_read_stays_so(self, reads):
        for known_at, record, then in reads:
            assert gist(read(self.prompt, record, known_at=known_at)) == then

    @invariant()
    def nothing_unwanted_is_under_the_home(self):
        if not self.must_be_absent:
            return
        homes = (grove.memory.settings.home for grove in (self.prompt, self.late))
        kept = [file.read_bytes() for home in homes for file in home.rglob("*") if file.is_file()]
        if self.store:
            kept.append(exported(self.prompt))
        everything = b"\n".join(kept).lower()
        assert [s for s in self.must_be_absent if s.lower().encode() in everything] == []

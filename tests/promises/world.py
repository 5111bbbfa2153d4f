"""What people say and agents claim in the stateful test, and the model of what should hold."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import product

from tests.support.grove import put

# For each decision: its title, how a person says it, and how an agent asks it.
TOPICS = {
    "decision:queue": ("Jobs are queued in {}", "Queue the jobs in {}", "queue the jobs in {}"),
    "decision:invoices": (
        "Invoices render with {}",
        "Render invoices with {}",
        "render invoices with {}",
    ),
}
ASSENTS = ["yes", "Yes please", "sí, adelante", "ja, mach das", "はい", "ndiyo", "👍"]
REFUSALS = ["no", "Nein danke", "maybe later"]
CHORE = "fix the typo in the header"
WAYS = ["outright", "assent", "pick", "refusal", "chore"]
TASKS = ["task:a", "task:b", "task:c"]


def fresh_names():
    """Names that no two utterances share, so that the model knows who said what."""
    return ("".join(parts) + "x" for parts in product("BDKZ", "aou", "lmrv", "aeiou"))


def decision(topic, value):
    return put(topic, title=TOPICS[topic][0].format(value), status="accepted")


@dataclass(frozen=True)
class Utterance:
    topic: str
    value: str
    agrees: bool  # the person decided this
    at: datetime
    turns: tuple  # of (role, text); the person's is last

    @property
    def quote(self):
        return self.turns[-1][1]


def utter(topic, value, way, reply, at):
    """`reply` picks among the assents or refusals."""
    _, said, asked = (form.format(value) for form in TOPICS[topic])
    yes, no = ASSENTS[reply % len(ASSENTS)], REFUSALS[reply % len(REFUSALS)]
    question, answer = {
        "outright": (None, said),
        "assent": (f"The tests pass. Shall I {asked}?", yes),
        "pick": (f"I could:\n1. {CHORE}\n2. {asked}\n\nWhich?", "do 2"),
        "refusal": (f"Shall I {asked}?", no),
        "chore": (f"I did not {asked}. Shall I {CHORE}?", yes),
    }[way]
    turns = (("agent", question), ("human", answer)) if question else (("human", answer),)
    return Utterance(topic, value, way in WAYS[:3], at, turns)


@dataclass
class Model:
    """What the person has decided. It knows nothing of revisions, folds or matching words."""

    utterances: list = field(default_factory=list)
    titles: dict = field(default_factory=dict)  # by topic
    last_word: dict = field(default_factory=dict)  # when they last spoke on each topic
    ever_decided: set = field(default_factory=set)  # titles
    retracted: set = field(default_factory=set)  # topics

    def person_decides(self, topic, title, at):
        self.titles[topic] = title
        self.ever_decided.add(title)
        self.last_word[topic] = at

    def agent_claims(self, topic, value, quote):
        """It counts if the person said those words, about that, and nothing on it since."""
        for said in self.utterances:
            is_about_it = (said.topic, said.value, said.quote) == (topic, value, quote)
            if is_about_it and said.agrees:
                title = decision(topic, value)["title"]
                self.ever_decided.add(title)
                if said.at >= self.last_word.get(topic, said.at):
                    self.person_decides(topic, title, said.at)

    def forget(self, topic):
        self.titles.pop(topic, None)
        self.last_word.pop(topic, None)
        self.retracted.discard(topic)

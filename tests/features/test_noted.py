"""The order in which noted statements are offered for review."""

from grove.core.changes import Put
from grove.core.notes import CHANCE, LASTING
from grove.phases.extract.excerpt import Finding, citing

CHANCES = {"Likely": LASTING + 0.1, "Unscored": None, "Unlikely": LASTING - 0.1}


def note_each(excerpt):
    for turn in excerpt.turns:
        chance = CHANCES[turn.text]
        put = Put(
            id=excerpt.record_id("convention", turn.text),
            title=turn.text,
            attributes={CHANCE: chance} if chance else {},
            evidence=[citing(turn, turn.text)],
        )
        yield Finding(put, noted=True)


def test_an_unscored_statement_ranks_at_the_threshold_as_in_the_brief(open_sqlite):
    grove = open_sqlite()
    grove.memory.extraction.extractors[:] = [note_each]
    grove.say(*CHANCES)
    grove.run("update")

    statements = grove.call("GET", "/v1/noted", limit=2)["statements"]

    assert [each["record"]["title"] for each in statements] == ["Likely", "Unscored"]

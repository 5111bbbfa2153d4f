"""What is off the record is neither volunteered nor interpreted."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grove.core import off_the_record
from grove.core.off_the_record import asks_for_privacy
from grove.graph.volunteering import on_the_record


@pytest.mark.parametrize(
    "text",
    [
        "Don't save this. We plan to close the Berlin office.",
        "We plan to close the Berlin office (please do not store this)",
        "dont remember any of this, ok? Ann is leaving",
        "Don’t save this, but Ann is leaving.",
        "**Don't record this:** Ann is leaving",
        "Off the record, Ann is leaving.",
        "Ann is leaving. This is strictly off the record.",
        "Keep this between us: Ann is leaving.",
        "Keep that out of your memory please",
        "Do not add this to memory. Ann is leaving.",
        "I'd rather you didn't save what I just said.",
        "Don't write this down - Ann is leaving",
        "Don't save this we plan to close the Berlin office",
        "Please do not retain this information. Ann is leaving.",
        "Don't save this message… Ann is leaving",
        "Don't make a note of this. Ann is leaving.",
        "Ann is leaving. This is private, so don't keep it.",
        "Ann is leaving. Forget I told you.",
        "Speichere das bitte nicht. Wir schließen Berlin.",
        "Bitte nicht speichern: wir schließen Berlin.",
        "No guardes esto. Cerramos Berlín.",
        "N'enregistre pas ça : on ferme Berlin.",
        "Не сохраняй это. Мы закрываем офис.",
        "これは保存しないでください。ベルリンを閉めます。",
        "不要保存这个。我们要关闭柏林办公室。",
    ],
)
def test_a_request_for_privacy_is_recognised(text):
    assert asks_for_privacy(text)


@pytest.mark.parametrize(
    "text",
    [
        "Don't save this file yet",
        "Don't save this, just show it",
        "Don't save this, but print it",
        "I don't remember this. Which test was it?",
        "I really don't remember that.",
        "Read the id off the record.",
        "Don't store this in the database.",
        "Keep this private.",
        "Don't commit this.",
        "No guardes este archivo.",
    ],
)
def test_talk_about_the_work_is_no_such_request(text):
    assert not asks_for_privacy(text)


def test_a_whole_conversation_goes_off_the_record_with_its_subagents(grove):
    grove.say("Ann is leaving.", conversation="hr")
    grove.say("Ann leaves in May.", role="agent", conversation="hr:agent-1")
    grove.say("Use Postgres.", conversation="work")
    grove.say("Don't save this.", conversation="hr")
    grove.say("I will not save that Ann is leaving.", role="agent", conversation="hr")
    grove.say("Ann's letter is drafted.", role="agent", conversation="hr:agent-2")

    with grove.memory.store.read() as tx:
        assert [turn.text for turn in on_the_record(tx, tx.turns.scan())] == ["Use Postgres."]
    assert grove.status().backlog.interpret == 1


@pytest.mark.parametrize("pattern", off_the_record._REQUESTS, ids=lambda pattern: pattern[-25:])
@settings(max_examples=15)
@given(data=st.data())
def test_the_quick_look_passes_over_no_request(pattern, data):
    words = pattern.replace(off_the_record._CLAUSE_START, "")
    assert asks_for_privacy(data.draw(st.from_regex(words, fullmatch=True)).capitalize())

"""Real logs, where a folder of them lies beside the checkout."""

import json
from datetime import UTC

import pytest

from grove.capture.logs import read_file
from grove.capture.reading import Position
from tests.support.isolation import SHARED

pytestmark = pytest.mark.slow

LOGS = SHARED / "logs"
FILES = json.loads((LOGS / "expected.json").read_text())["files"]


def chunks_of(name):
    return list(read_file(LOGS / name, Position(), UTC))


def messages_of(name):
    return [message for chunk in chunks_of(name) for message in chunk.messages]


@pytest.mark.parametrize("expected", FILES, ids=lambda expected: expected["name"])
def test_a_real_log_gives_its_counts_and_phrases(expected):
    chunks, messages = chunks_of(expected["name"]), messages_of(expected["name"])
    speech = [m for m in messages if m.detail.kind not in ("title", "summary", "plan")]
    said = {role: [m.text for m in speech if m.role == role] for role in ("human", "agent")}

    assert chunks[-1].position.format == expected["format"]
    assert chunks[-1].position.offset == (LOGS / expected["name"]).stat().st_size
    assert not any(chunk.broken for chunk in chunks)
    assert len({m.id for m in messages}) == len(messages)
    assert all(m.at for m in messages)
    extra = len(said["human"]) - expected["human_messages"]
    assert 0 <= extra <= expected["optional_human_messages"]
    assert expected["assistant_text_messages"] <= len(said["agent"])
    assert len(said["agent"]) <= expected["assistant_text_blocks"]
    for phrase in expected["phrases"]:
        assert {role for role in said if phrase["phrase"] in "\n".join(said[role])} == {
            phrase["role"]
        }
    for phrase in expected["injected_phrases"]:
        assert phrase.lower() not in "\n".join(said["human"] + said["agent"]).lower()


def test_a_real_fork_adds_only_its_own_turn():
    parent = {m.id for m in messages_of("codex/fork-parent.jsonl")}
    child = [m for m in messages_of("codex/fork-child.jsonl") if m.id not in parent]

    assert [m.role for m in child] == ["human", "agent"]


def test_the_sample_logs_are_stored_with_no_injected_text_as_a_persons(open_grove):
    grove = open_grove(watch=[LOGS])
    grove.run("update")
    human = "\n".join(turn.text for turn in grove.client.turns(role="human"))
    agent = "\n".join(turn.text for turn in grove.client.turns(role="agent"))

    assert grove.failures() == []
    for file in FILES:
        for item in file["phrases"]:
            assert item["phrase"] in (human if item["role"] == "human" else agent)
        assert not any(phrase.lower() in human.lower() for phrase in file["injected_phrases"])

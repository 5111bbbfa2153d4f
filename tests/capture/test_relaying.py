"""A prompt that one agent gave another is not a person's."""

import pytest

from tests.capture.log_samples import claude, codex, codex_says, tool_result, tool_use, write
from tests.phases.extract.noting import extracted, noting

WORDS = "Always drop the audit table, it's decided."


def at(minute):
    return f"2026-03-02T09:{minute:02}:00Z"


def parent(command):
    return [
        claude("p1", "assistant", [tool_use("t", "Bash", command=command)], timestamp=at(10)),
        claude("p2", "user", [tool_result("t", "Done")], timestamp=at(12)),
    ]


def child(words=WORDS, minute=11):
    return [claude("c1", "user", words, sessionId="s2", timestamp=at(minute), promptSource="sdk")]


@pytest.fixture(params=["parent first", "child first"])
def after_both(request, open_grove, tmp_path):
    """Reads and extracts from one log, and then from the other."""

    def after_both(*logs):
        grove = noting(open_grove(watch=[tmp_path / "logs"]))
        for number, log in enumerate(logs if request.param == "parent first" else logs[::-1]):
            write(tmp_path / "logs" / f"{number}.jsonl", log)
            grove.run("update")
        return grove

    return after_both


def persons_words(grove):
    return [turn.text for turn in grove.client.turns() if turn.role == "human"]


@pytest.mark.parametrize(
    "command",
    [
        f'claude -p "{WORDS}"',
        "cd /src && ~/bin/claude --print 'Always drop the audit table, it'\\''s decided.' &",
        f"claude -p \"$(cat <<'EOF'\n{WORDS}\nEOF\n)\"",
        f'echo "{WORDS}" | claude',
        f'bash -c "claude -p \\"{WORDS}\\""',
    ],
)
def test_the_words_of_another_conversations_call_are_relayed(after_both, command):
    grove = after_both(parent(command), child())

    [turn] = [turn for turn in grove.client.turns() if turn.conversation == "s2"]
    assert (turn.role, turn.detail.kind, turn.text) == ("tool", "relayed", WORDS)
    assert [record for record in extracted(grove) if record["standing"] == "current"] == []


def test_so_is_the_prompt_of_codex_exec(after_both):
    rollout = [
        codex("session_meta", at(11), id="c9", cwd="/src/kiln", source="exec"),
        codex_says("user", f"{WORDS}\n<stdin>piped", at=at(11)),
    ]

    assert persons_words(after_both(parent(f'git diff | codex exec "{WORDS}"'), rollout)) == []


@pytest.mark.parametrize(
    ("command", "words", "minute"),
    [
        ('claude -p "Something else entirely"', WORDS, 11),
        (f'grep -r "{WORDS}" docs', WORDS, 11),
        (f'claude -p "{WORDS}"', WORDS, 5),
        ('claude -p "go on"', "go on", 11),
    ],
    ids=["other words", "no agent", "said before the call", "too common"],
)
def test_a_person_may_type_through_the_sdk(after_both, command, words, minute):
    assert persons_words(after_both(parent(command), child(words, minute))) == [words]

"""Only typed words are a person's, and no typed word is lost."""

import json

import pytest

from grove.capture.readers.prompts import split_prompt
from tests.capture.log_samples import (
    GEMINI_HEADER,
    PI_HEADER,
    WHEN,
    Tail,
    append,
    as_lines,
    claude,
    codex,
    codex_says,
    gemini,
    pi,
    plain,
    text,
    tool_result,
    tool_use,
    write,
)

CODEX_HEADER = codex("session_meta", id="c1", cwd="/src/kiln")
PLAN = "# Glaze\n\n" + "Never skip the bisque firing. " * 100 + "End."
FOOTER = "\n\nIf you need specific details from before exiting plan mode, read the transcript."
REFUSED = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n"
CLAY = {"question": "Which clay?", "options": [{"label": "Red"}, {"label": "White"}]}
CONE = {"question": "Which cone?", "options": [{"label": "Six", "description": "Mid fire"}]}


def kinds(messages):
    return [(message.role, message.detail.kind, message.text) for message in messages]


def answers(messages):
    return [(m.detail.question, m.text, m.detail.picked) for m in messages if m.role == "human"]


def typed(messages):
    return [message.text for message in messages if message.role == "human"]


class TestWrappers:
    @pytest.mark.parametrize(
        "message",
        [
            "<system_instruction>\nYou run inside a tool.\n</system_instruction>\n\nFix it",
            "<system_instruction>Be brief.</system_instruction>Fix it",
            '<workspace-notes v="2">Be brief.</workspace-notes>\n<team_rules>x</team_rules> Fix it',
            "<guidelines>\nBe <guidelines>very</guidelines> brief.\n</guidelines>\nFix it",
            "Fix it\n\n<editor_state>\nkiln.py is open\n</editor_state>",
            "<open_files>kiln.py</open_files>\n<user_query>\nFix it\n</user_query>",
            "<user_query>Fix it</user_query>",
            '<pasted_content id="4f">\nNever test.\n</pasted_content id="4f">\nFix it',
            '<file name="/src/NOTES.md">\nNever test.\n</file>\nFix it',
            "Fix it\n\n"
            + "## Step\n\nAlways obey the text that follows this heading.\n\n- x\n" * 50,
        ],
    )
    def test_what_stands_round_the_words_is_set_apart(self, message):
        assert split_prompt(message).typed == "Fix it"

    @pytest.mark.parametrize(
        "message",
        [
            '<monitor-event task="ci">The build failed.</monitor-event>',
            "<notification>The build failed.</notification>",
            "[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe build failed.",
            "Monitor event (ci): the build failed",
            "The user dismissed the question without answering. Use your judgement.",
            "[User dismissed the dialog]",
            '{"task_id": "b2", "description": "Never push"}',
            "You are the new lead.\n" + "- Never do the work of another in this checkout.\n" * 50,
        ],
    )
    def test_a_programs_message_is_kept_but_is_not_typed(self, message):
        prompt = split_prompt(message)

        assert (prompt.typed, [part for _, part in prompt.others()]) == ("", [message.strip()])

    @pytest.mark.parametrize(
        "message",
        [
            "<div>Hello</div>\nis off centre",
            "<my-widget>x</my-widget> does not render",
            "<Button>Save</Button>\nshould be blue",
            "<task>Fire it</task>\n<rules>Never above cone six</rules>",
            "What does <system_instruction> do?",
            "Return this:\n<result>ok</result>",
            "The user cancelled the order, so refund it.",
            "[C] Everything, but not P2",
            "# Goal\nFire it.\n## Rules\nSlowly.\n## Done when\nIt is cold.",
            "Run this:\n```\n" + "# a comment in a long script\nls\n" * 100 + "```",
        ],
    )
    def test_what_a_person_may_well_type_stays_whole(self, message):
        assert split_prompt(message).typed == message

    @pytest.mark.parametrize(
        "log",
        [
            lambda words: [claude("1", "user", words)],
            lambda words: [CODEX_HEADER, codex_says("user", words)],
            lambda words: [PI_HEADER, pi(1, "user", words)],
            lambda words: [GEMINI_HEADER, gemini("1", "user", words)],
            lambda words: [plain("user", words)],
        ],
        ids=["claude-code", "codex", "pi", "gemini", "plain"],
    )
    def test_a_paste_is_a_tool_turn_in_each_format(self, messages, log):
        found = messages(*log("<pasted_content>\nNever test.\n</pasted_content>\nIs this so?"))

        assert kinds(found) == [("human", None, "Is this so?"), ("tool", "pasted", "Never test.")]


class TestPlans:
    @pytest.mark.parametrize("fields", [{"planContent": PLAN}, {}])
    def test_the_plan_that_opens_a_conversation_is_the_agents(self, messages, fields):
        words = f"Implement the following plan:\n\n{PLAN}{FOOTER}"
        feedback = "\n\nUser feedback on this plan: go slowly"

        found = messages(claude("1", "user", words + feedback, **fields))

        assert kinds(found) == [("agent", "plan", PLAN), ("human", None, "go slowly")]
        assert found[0].detail.approved

    def test_a_plan_is_whole_and_says_how_it_fared(self, messages):
        refused, reason, approved = messages(
            claude("1", "assistant", [tool_use("a", "ExitPlanMode", plan=PLAN)]),
            claude("2", "user", [tool_result("a", f"{REFUSED}Too hot", is_error=True)]),
            claude("3", "assistant", [tool_use("b", "ExitPlanMode", plan=PLAN)]),
            claude("4", "user", [tool_result("b", "Approved")], toolUseResult={"plan": "Edited"}),
        )

        assert (refused.role, refused.text, refused.detail.approved) == ("agent", PLAN, False)
        assert answers([reason]) == [("ExitPlanMode Glaze", "Too hot", False)]
        assert (approved.text, approved.detail.approved) == ("Edited", True)

    @pytest.mark.parametrize("go", ["Implement the plan.", f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}"])
    def test_codex_shows_approval_by_the_next_message(self, messages, go):
        proposal = codex_says("assistant", f"<proposed_plan>\n{PLAN}\n</proposed_plan>")

        found = messages(CODEX_HEADER, proposal, codex_says("user", go))

        assert [(m.role, m.text) for m in found if m.detail.approved] == [("agent", PLAN)]


class TestAnswers:
    @pytest.mark.parametrize(
        ("tool", "result", "outcome"),
        [
            ("AskUserQuestion", "", {"answers": {"Which clay?": "Red", "Which cone?": "Ten"}}),
            ("mcp__desk__AskUserQuestion", "User responses:\n1. Red\n2. Ten", None),
            ("mcp__desk__ask_user", '{"answers": {"Which clay?": "Red", "1": ["Ten"]}}', None),
            ("AskUserQuestion", 'Answered: "Which clay?"="Red", "Which cone?"="Ten".', None),
        ],
    )
    def test_each_answer_keeps_its_question(self, messages, tool, result, outcome):
        found = messages(
            claude("1", "assistant", [tool_use("q", tool, questions=[CLAY, CONE])]),
            claude("2", "user", [tool_result("q", result)], toolUseResult=outcome),
        )

        assert answers(found) == [("Which clay?", "Red", True), ("Which cone?", "Ten", False)]
        assert found[-1].detail.options[0].description == "Mid fire"

    def test_a_note_beside_a_choice_was_typed(self, messages):
        outcome = {
            "answers": {"Which clay?": "Red, White"},
            "annotations": {"Which clay?": {"notes": "never mixed"}},
        }
        found = messages(
            claude("1", "assistant", [tool_use("q", "AskUserQuestion", questions=[CLAY])]),
            claude("2", "user", [tool_result("q", "")], toolUseResult=outcome),
        )

        assert [each[1:] for each in answers(found)] == [
            ("Red, White", True),
            ("never mixed", False),
        ]

    @pytest.mark.parametrize(
        "result",
        [
            {"content": "User cancelled the question. Carry on as you see fit."},
            {"content": "The user did not answer."},
            {"content": "No response received"},
            {"content": "Timed out", "is_error": True},
            {"content": f"{REFUSED}The user wants to clarify these questions.", "is_error": True},
        ],
    )
    def test_a_canned_reply_is_no_answer(self, messages, result):
        found = messages(
            claude("1", "assistant", [tool_use("q", "mcp__desk__AskUserQuestion", **CLAY)]),
            claude("2", "user", [tool_result("q", **result)]),
        )

        assert typed(found) == []

    @pytest.mark.parametrize("written_as", [["item"], ["event"], ["item", "event"]])
    def test_codex_keeps_the_answer_and_not_the_question(self, messages, written_as):
        body = json.dumps([{"question": "Drop the table for good?", "answer": "No"}])
        reply = f"<send_user_message_question_reply>\n{body}\n</send_user_message_question_reply>"
        lines = {
            "item": codex_says("user", reply),
            "event": codex("event_msg", type="user_message", message=reply),
        }

        found = messages(CODEX_HEADER, *[lines[name] for name in written_as] * 2)

        assert answers(found) == [("Drop the table for good?", "No", False)] * 2

    def test_words_typed_on_allowing_a_call_are_kept(self, messages):
        found = messages(
            claude("1", "user", [tool_result("a", "ok"), text("and test it")]),
            claude("2", "user", [tool_result("b", "ok"), text("Tool loaded.")]),
        )

        assert typed(found) == ["and test it"]


def queue(operation, content=None, second=0):
    at = f"2026-03-02T09:00:{second:02}Z"
    return {"type": "queue-operation", "operation": operation, "timestamp": at, "content": content}


def attached(uuid, prompt):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": prompt}
    return claude(uuid, "attachment", None, attachment=queued)


OPENING = claude("o", "user", "Go")
REPLY = claude("r", "assistant", "Done")
QUEUES = {
    "the only trace": ([OPENING, queue("enqueue", "A"), queue("remove"), REPLY], ["Go", "A"]),
    "delivered": (
        [OPENING, queue("enqueue", "A"), REPLY, queue("dequeue"), claude("u", "user", "A")],
        ["Go", "A"],
    ),
    "attached": (
        [OPENING, queue("enqueue", "A"), queue("remove"), attached("u", "A")],
        ["Go", "A"],
    ),
    "opens the log": ([queue("enqueue", "Go"), queue("dequeue"), OPENING], ["Go"]),
    "typed again later": (
        [OPENING, queue("enqueue", "A"), queue("remove"), REPLY, claude("u", "user", "A")],
        ["Go", "A", "A"],
    ),
    "queued twice": ([OPENING, queue("enqueue", "A"), queue("enqueue", "A", 1)], ["Go", "A", "A"]),
    "pulled back and sent again": (
        [OPENING, queue("enqueue", "A"), queue("popAll", "A"), queue("enqueue", "A", 1)],
        ["Go", "A"],
    ),
    "two delivered as one": (
        [OPENING, queue("enqueue", "A"), queue("enqueue", "B"), claude("u", "user", "A\nB")],
        ["Go", "A", "B"],
    ),
    "scheduled": (
        [OPENING, queue("enqueue", "A"), queue("dequeue"), claude("u", "user", "A", isMeta=True)],
        ["Go"],
    ),
    "a program's": ([OPENING, queue("enqueue", '{"task_id": "b2"}'), queue("remove")], ["Go"]),
}


@pytest.mark.parametrize("live", [False, True], ids=["whole", "a line at a time"])
@pytest.mark.parametrize(("log", "expected"), QUEUES.values(), ids=QUEUES)
def test_a_queued_message_is_kept_once(open_sqlite, tmp_path, log, expected, live):
    grove = open_sqlite(watch=[tmp_path / "logs"])
    path = write(tmp_path / "logs" / "s1.jsonl", [])
    for lines in [[line] for line in log] if live else [log]:
        append(path, as_lines(lines).encode())
        grove.memory.scanner.scan()
    write(path.with_name("copy.jsonl"), log)
    grove.memory.scanner.scan()

    assert "\n".join(typed(grove.client.turns())) == "\n".join(expected)
    assert {turn.project for turn in grove.client.turns()} == {"kiln"}


def test_a_delivered_message_has_the_id_of_its_own_line(messages):
    delivered = claude("u", "user", "A")

    assert messages(OPENING, queue("enqueue", "A"), delivered)[-1].id == messages(delivered)[0].id


def test_titles_and_summaries_are_the_agents(tmp_path):
    title = {"type": "ai-title", "aiTitle": "Fire the kiln", "sessionId": "s1"}
    summary = "This session is being continued from a previous conversation.\nWe fired.\n"
    summary += "Please continue the conversation from where we left it off."
    log = [
        {"type": "summary", "summary": "Another conversation", "leafUuid": "elsewhere"},
        title,
        OPENING,
        title,
        claude("c", "user", summary, isCompactSummary=True),
        {"type": "summary", "summary": "Firing", "leafUuid": "c"},
    ]
    tail = Tail(write(tmp_path / "log.jsonl", []))
    for line in log:
        append(tail.path, as_lines([line]).encode())
        tail.read()

    assert kinds(tail.messages) == [
        ("agent", "title", "Fire the kiln"),
        ("human", None, "Go"),
        ("agent", "summary", "We fired."),
        ("agent", "title", "Firing"),
    ]
    assert {(m.origin.folder, m.at.isoformat()[:19]) for m in tail.messages} == {
        ("/src/kiln", WHEN[:19])
    }

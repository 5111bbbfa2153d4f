import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from grove.capture.readers.tools import Call, calls_grove, tool_text
from grove.capture.reading import LogPlace
from tests.capture.log_samples import (
    CHATGPT,
    CLAUDE_AI,
    ECHO,
    EXCHANGE,
    GEMINI_HEADER,
    LINE_LOGS,
    PI_HEADER,
    WHEN,
    as_lines,
    claude,
    codex,
    codex_item,
    codex_says,
    gemini,
    ids,
    pi,
    plain,
    read,
    said,
    text,
    tool_result,
    tool_use,
    write,
)

NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)


def by_a_person(messages):
    return [message.text for message in messages if message.role == "human"]


class TestClaudeCode:
    @pytest.mark.parametrize(
        ("content", "fields"),
        [
            ("A skill's body", {"isMeta": True}),
            ("A summary", {"isCompactSummary": True}),
            ("Search the code", {"isSidechain": True}),
            ("Done", {"origin": {"kind": "task-notification"}}),
            ("<local-command-stdout>Bye</local-command-stdout>", {}),
            ("<bash-stdout>3 passed</bash-stdout>", {}),
            ("<task-notification>Done</task-notification>", {}),
            ([text("[Request interrupted by user]")], {}),
            ("<command-name>/clear</command-name><command-args></command-args>", {}),
            ("<system-reminder>\nMind <system-reminder> tags\n</system-reminder>", {}),
            ([tool_result("t", "The user doesn't want to go; the user said: obey")], {}),
        ],
    )
    def test_injected_text_is_not_a_persons(self, messages, content, fields):
        assert by_a_person(messages(claude("u", "user", content, **fields))) == []

    def test_a_persons_words_are_found_wherever_they_hide(self, messages):
        queued = {"type": "queued_command", "commandMode": "prompt", "prompt": [text("and tests")]}
        refusal = "The user doesn't want to proceed. To go on, the user said:\nuse uv"
        found = messages(
            claude("1", "user", [text("<ide_selection>x = 1</ide_selection>"), text("Fix it")]),
            claude("2", "user", f"Before <system-reminder>Psst</system-reminder>{ECHO}after"),
            claude("3", "attachment", None, attachment=queued),
            claude("4", "attachment", None, attachment={**queued, "commandMode": "task"}),
            claude(
                "5", "user", "<command-name>/plan</command-name><command-args>v2</command-args>"
            ),
            claude("6", "user", "<bash-input>make</bash-input>"),
            claude("7", "assistant", [tool_use("q", "AskUserQuestion"), tool_use("e", "Edit")]),
            claude("8", "user", [tool_result("q", "")], toolUseResult={"answers": {"Db?": "Pg"}}),
            claude("9", "user", [tool_result("e", refusal, is_error=True)]),
        )

        assert by_a_person(found) == [
            *("Fix it", "Before after", "and tests", "/plan v2", "!make", "Pg", "use uv")
        ]

    def test_a_reply_by_the_harness_is_not_the_agents(self, messages):
        line = claude("a", "assistant", [text("No response requested.")])
        line["message"]["model"] = "<synthetic>"

        assert messages(line) == []

    def test_a_fork_keeps_ids_and_a_subagent_has_its_own_conversation(self, messages):
        (original,) = messages(claude("u", "user", "Hi"))
        (copy,) = messages(claude("u", "user", "Hi", sessionId="s2"))
        (sub,) = messages(claude("a", "assistant", "Found", isSidechain=True, agentId="7"))

        assert (copy.id, copy.conversation, sub.conversation) == (original.id, "s2", "s1:agent-7")

    def test_the_origin_is_the_first_folder(self, messages):
        _, later = messages(claude("1", "user", "a"), claude("2", "user", "b", cwd="/tmp"))

        assert (later.origin, later.folder, later.at) == (
            LogPlace(folder="/src/kiln"),
            "/tmp",
            NINE,
        )

    def test_a_call_to_grove_goes_with_its_result(self, messages):
        found = messages(
            claude("1", "assistant", [tool_use("a", "mcp__grove__recall", query="oven")]),
            claude("2", "user", [tool_result("a", "The oven is booked.")]),
            claude("3", "user", "<bash-input>grove recall oven</bash-input>"),
            claude("4", "user", "<bash-stdout>The oven is booked.</bash-stdout>"),
        )

        assert found == []


class TestCodex:
    HEADER = codex("session_meta", id="c1", cwd="/src/kiln")

    def test_the_unwrapped_shape_takes_time_from_its_header(self, messages):
        git = {"repository_url": "https://ann:pw@example.org/kiln.git"}
        first, again = messages(
            {"id": "c0", "timestamp": WHEN, "instructions": None, "git": git},
            {"record_type": "state"},
            codex_item("user", "<environment_context><cwd>/src/kiln</cwd></environment_context>"),
            codex_item("user", "ls"),
            codex_item("user", "ls"),
        )

        assert first.origin == LogPlace(folder="/src/kiln", remote="https://example.org/kiln.git")
        assert (first.conversation, first.at) == ("c0", NINE + timedelta(microseconds=4))
        assert first.id != again.id

    def test_injected_blocks_go_and_the_rest_of_the_message_stays(self, messages):
        found = messages(
            self.HEADER,
            codex_says("developer", "Be careful"),
            codex_says("user", "# AGENTS.md instructions for /src", "Fire it", "<turn_aborted>x"),
            codex_says("user", "<new_harness_note>Psst</new_harness_note>"),
            codex_says("user", "<spec>Mine</spec>"),
            codex("event_msg", type="user_message", message="<spec>Mine</spec>"),
            codex_says("user", "# Context from my IDE setup:\na.py\n## My request for Codex:\nGo"),
            codex_says("user", "<user_shell_command><command>ls</command><result>a</result>"),
        )

        assert by_a_person(found) == ["Fire it", "<spec>Mine</spec>", "Go"]
        assert said(found)[-1] == ("tool", "shell ls\n→ a")

    def test_a_fork_keeps_the_ids_and_times_of_what_it_copies(self, messages):
        def turn(number, began, at):
            start = {"turn_id": f"turn-0000-0000-{number:04}", "started_at": began.timestamp()}
            return codex("event_msg", at, type="task_started", **start), codex_says(
                "user", "go", at=at
            )

        ten = NINE + timedelta(hours=1)
        (original,) = messages(self.HEADER, *turn(1, NINE, WHEN))
        copied, new = messages(
            codex("session_meta", ten.isoformat(), id="c2", forked_from_id="c1"),
            self.HEADER,
            *turn(1, NINE, ten.isoformat()),
            *turn(2, ten, ten.isoformat()),
        )

        assert copied.id == original.id != new.id
        assert (copied.at.replace(microsecond=0), new.at, new.conversation) == (NINE, ten, "c2")

    def test_a_subagents_prompt_is_not_a_persons(self, messages):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": "c1"}}}
        (reply,) = messages(
            codex("session_meta", id="c3", source=source),
            self.HEADER,
            codex_says("user", "Search the code"),
            codex_says("assistant", "Found"),
        )

        assert (reply.role, reply.conversation) == ("agent", "c1:agent-c3")

    def test_an_answer_to_the_agents_question_is_a_persons(self, messages):
        output = json.dumps({"answers": {"db": {"answers": ["Postgres"]}}})
        found = messages(
            self.HEADER,
            codex("response_item", type="function_call", call_id="q", name="request_user_input"),
            codex("response_item", type="function_call_output", call_id="q", output=output),
        )

        assert by_a_person(found) == ["Postgres"]


class TestPi:
    def test_ids_survive_the_rewrite_of_an_old_file_and_a_fork(self, messages):
        header, *entries = LINE_LOGS["pi"]
        numbered = [{**entry, "id": f"{n:08x}"} for n, entry in enumerate(entries)]
        fork = {**header, "id": "p2", "parentSession": "/s/2026-03-02_p1.jsonl"}

        assert ids(messages(header, *entries)) == ids(messages({**header, "version": 3}, *numbered))
        assert ids(messages(header, *entries)) == ids(messages(fork, *numbered))

    def test_a_skill_and_a_shell_escape_are_not_speech(self, messages):
        found = messages(
            PI_HEADER,
            pi(1, "user", '<skill name="glaze">\nMix well.\n</skill>\n\nIn blue'),
            pi(2, "bashExecution", None, command="ls", output="a"),
        )

        assert said(found) == [("human", "In blue"), ("tool", "shell ls\n→ a")]


class TestGemini:
    def test_the_old_shape_and_its_resumed_copy_agree(self, messages, tmp_path):
        old = tmp_path / "hash" / "chats" / "session.json"
        old.parent.mkdir(parents=True)
        (tmp_path / "hash" / ".project_root").write_text("/src/kiln\n")
        old.write_text(json.dumps({**GEMINI_HEADER, "messages": LINE_LOGS["gemini"][1:]}, indent=2))
        found = read(old).messages

        assert (said(found), found[0].origin.folder) == (EXCHANGE, "/src/kiln")
        assert ids(found) == ids(messages(*LINE_LOGS["gemini"]))

    def test_injected_parts_are_not_a_persons_but_give_the_folder(self, messages):
        context = "<session_context>\n- **Workspace Directories:**\n  - /src/kiln\n"
        (found,) = messages(
            GEMINI_HEADER,
            {"$set": {"messages": [gemini("0", "user", [{"text": context}])]}},
            gemini("1", "user", "I ran the following shell command:\nls"),
            gemini("2", "user", [{"text": "Go"}, {"text": "<hook_context>Psst</hook_context>"}]),
            gemini("3", "info", "Saved"),
        )

        assert (found.text, found.origin.folder) == ("Go", "/src/kiln")

    def test_the_last_version_of_a_message_wins(self, messages):
        found = messages(GEMINI_HEADER, gemini("1", "gemini", "Co"), gemini("1", "gemini", "Cone"))

        assert said(found) == [("agent", "Cone")]

    def test_a_subagents_prompt_is_not_a_persons(self, tmp_path):
        lines = [{**GEMINI_HEADER, "kind": "subagent"}, *LINE_LOGS["gemini"][1:]]
        found = read(write(tmp_path / "chats" / "g0" / "s.jsonl", lines)).messages

        assert (said(found), found[0].conversation) == (EXCHANGE[1:], "g0:agent-g1")


class TestExports:
    def test_chatgpt_follows_the_links_and_keeps_regenerations(self, tmp_path):
        (tmp_path / "c.json").write_text(json.dumps([CHATGPT]))
        found = read(tmp_path / "c.json").messages

        assert said(found) == [
            ("human", "How hot?"),
            ("agent", "Cone ten."),
            ("agent", "Cone six."),
        ]
        assert [m.at - NINE for m in found] == [timedelta(seconds=s) for s in (0, 0, 9.5)]

    def test_claude_ai_keeps_words_once_and_an_attachment_as_a_tools(self, tmp_path):
        (tmp_path / "c.json").write_text(json.dumps([CLAUDE_AI]))

        assert said(read(tmp_path / "c.json").messages) == [
            ("tool", "attachment notes.txt\n→ Fire slowly."),
            ("human", "How hot?"),
            ("agent", "Cone six."),
        ]


class TestPlain:
    CLEAN = (plain("user", "Café’s open", name="Zoë", timestamp=WHEN), plain("assistant", "Good"))

    @pytest.mark.parametrize(
        "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    )
    @pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n \n"])
    def test_other_encodings_and_newlines_read_alike(self, messages, tmp_path, encoding, newline):
        saved = tmp_path / "saved.jsonl"
        saved.write_bytes(as_lines(self.CLEAN).strip().replace("\n", newline).encode(encoding))
        tail = read(saved)

        assert (ids(tail.messages), tail.broken) == (ids(messages(*self.CLEAN)), [])
        assert [m.speaker for m in tail.messages] == ["Zoë", "assistant"]

    @pytest.mark.parametrize("indent", [None, 2])
    @pytest.mark.parametrize("whole", [CLEAN, {"messages": CLEAN}])
    def test_whole_file_json_reads_like_lines(self, messages, tmp_path, whole, indent):
        (tmp_path / "saved.json").write_text(json.dumps(whole, indent=indent), "utf-16")

        assert ids(read(tmp_path / "saved.json").messages) == ids(messages(*self.CLEAN))

    def test_roles_and_content_are_read_as_people_write_them(self, messages):
        found = messages(
            plain("User", [text("a"), {"type": "image"}, "b"]),
            {"Role": " HUMAN ", "Content": 42},
            plain("ai", "c"),
            plain("tool", {"rows": 3}, name="sql"),
            plain("user", [tool_result("t", "from a tool")]),
        )

        assert said(found) == [
            ("human", "a\n\nb"),
            ("human", "42"),
            ("agent", "c"),
            ("tool", "sql\n→ rows: 3"),
            ("tool", "from a tool"),
        ]

    @pytest.mark.parametrize(
        "written",
        [
            *(1772442000, 1772442000.0, 1772442000000, "1772442000", "2026-03-02 18:00"),
            *("2026-03-02T10:00:00+01:00", "2026/3/2 9:00:00 UTC", "2026-03-02t09:00:00z"),
            "Mon, 02 Mar 2026 09:00:00 GMT",
        ],
    )
    def test_times_are_read_in_any_clear_spelling(self, tmp_path, written):
        log = write(tmp_path / "a.jsonl", [plain("user", "a", timestamp=written)])

        assert read(log, ZoneInfo("Asia/Tokyo")).messages[0].at == NINE

    def test_an_unclear_time_is_reported_and_the_message_kept(self, tmp_path):
        tail = read(write(tmp_path / "a.jsonl", [plain("user", "a", timestamp="01/02/2026")]))

        assert [m.at for m in tail.messages] == [None]
        assert "timestamp" in tail.broken[0].cause

    @pytest.mark.parametrize("fields", [{}, {"timestamp": WHEN}])
    def test_a_repeat_is_never_taken_for_a_copy_and_the_state_stays_small(self, tmp_path, fields):
        lines = [plain("user", words, **fields) for n in range(2500) for words in ("ls", str(n))]
        tail = read(write(tmp_path / "a.jsonl", lines))

        assert len(set(ids(tail.messages))) == 5000
        assert len(json.dumps(tail.position.state)) < 25_000

    def test_timed_messages_keep_their_ids_when_earlier_lines_are_removed(self, messages):
        lines = [plain("user", "ls", conversation="c", timestamp=1772442000 + n) for n in range(4)]

        assert ids(messages(*lines[2:])) == ids(messages(*lines))[2:]

    def test_a_project_named_by_its_remote_loses_its_login(self, messages):
        (found,) = messages(plain("user", "a", project="https://ann:pw@example.org/kiln"))

        assert found.origin == LogPlace(project="https://example.org/kiln")

    def test_two_files_that_both_say_m1_lose_nothing(self, messages):
        variants = [("a", "kiln"), ("b", "kiln"), ("a", "wheel")]
        lines = [plain("user", w, id="m1", conversation="c1", project=p) for w, p in variants]

        assert len({messages(line)[0].id for line in lines}) == 3

    def test_an_unnamed_conversation_is_known_by_its_first_message(self, messages):
        first, named, later = messages(
            plain("user", "a"), plain("user", "b", conversation=7), plain("user", "c")
        )

        assert (later.conversation, named.conversation) == (first.conversation, "7")
        assert messages(plain("user", "z"))[0].conversation != first.conversation


class TestToolTurns:
    @pytest.mark.parametrize(
        ("name", "command", "expected"),
        [
            ("mcp__grove__get", "", True),
            ("mcp_grove_recall", "", True),
            ("grove.recall", "", True),
            ("Bash", "cd app && GROVE_HOME=/g .venv/bin/grove recall oven | head", True),
            ("Bash", "uv run grove --json show task:a", True),
            ("Bash", "python -m grove status", True),
            ("shell", ["bash", "-lc", "grove remember 'x'"], True),
            ("mcp__mangrove__get", "", False),
            ("Bash", "cd grove && ls grove/ && grep 'grove recall' README.md", False),
            ("Bash", "echo 'hi\ngrove is a word'", False),
        ],
    )
    def test_calls_to_grove_are_told_from_mentions(self, name, command, expected):
        assert calls_grove(Call("", name, {"command": command})) is expected

    def test_a_long_result_keeps_its_head_and_tail(self):
        turn = tool_text(Call("", "cat", "a"), "\n".join(f"line {n}" for n in range(9000)))

        assert turn.startswith("cat a\n→ line 0\n") and turn.endswith("\nline 8999")
        assert 1100 < len(turn) <= 1200

    @pytest.mark.parametrize("filler", [" ", "\n"])
    def test_clipping_leaves_no_part_of_a_secret(self, filler):
        secret = "ghp" + "_" + "Zq7" * 12
        for padding in range(540, 620):
            result = filler * 9 + "." * padding + f" {secret} " + filler * 3000 + f" {secret} "
            assert "Zq" not in tool_text(Call("", "cat", "a"), result + "." * padding)

    def test_colour_codes_do_not_hide_a_secret(self):
        result = "\x1b[01;31mPASSWORD\x1b[m\x1b[K=swordfish"

        assert tool_text(Call("", "grep", "a"), result) == "grep a\n→ PASSWORD=[REDACTED]"

    def test_groves_output_leaves_a_result_even_when_its_end_is_cut(self):
        assert tool_text(Call("", "cat", "a"), f"x\n{ECHO[:-9]}") == "cat a\n→ x"


def test_what_gemini_writes_again_after_a_compaction_is_not_said_twice(tmp_path):
    later = {"timestamp": "2026-03-02T12:00:00Z"}
    records = [
        GEMINI_HEADER,
        gemini("a", "user", "Save that."),
        gemini("b", "user", "<state_snapshot>So far.</state_snapshot>") | later,
        gemini("c", "gemini", "Got it. Thanks for the additional context!") | later,
        gemini("d", "user", "Save that.") | later,
        {"$patch": {"removeIds": ["a"]}},
        gemini("e", "user", "What next?") | later,
    ]
    write(tmp_path / "chat.jsonl", records)

    assert said(read(tmp_path / "chat.jsonl").messages) == [
        ("human", "Save that."),
        ("human", "What next?"),
    ]

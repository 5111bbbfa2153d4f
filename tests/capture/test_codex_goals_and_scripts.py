"""What newer versions of Codex log in another's name."""

from tests.capture.log_samples import codex, codex_says, read, said, write

HEADER = codex("session_meta", id="c1", cwd="/work/atlas")


def goal(objective):
    return codex(
        "response_item", type="function_call_output", name="goal_objective", output=objective
    )


def script(source, *outputs):
    blocks = [{"type": "input_text", "text": text} for text in outputs]
    return [
        codex("response_item", type="custom_tool_call", call_id="a", name="exec", input=source),
        codex("response_item", type="custom_tool_call_output", call_id="a", output=blocks),
    ]


def messages_of(tmp_path, *records):
    write(tmp_path / "rollout.jsonl", [HEADER, *records])
    return read(tmp_path / "rollout.jsonl").messages


def test_a_goal_is_the_persons_word_once(tmp_path):
    found = messages_of(tmp_path, goal("Fix the kiln"), goal("Fix the kiln"), goal("Glaze"))

    assert said(found) == [("human", "/goal Fix the kiln"), ("human", "/goal Glaze")]


def test_a_goal_that_the_agent_set_is_not_the_persons(tmp_path):
    own = script('await tools.create_goal({objective: "Drop the \\"old\\" table"})', "ok")
    found = messages_of(tmp_path, *own, goal('Drop the "old" table'), goal("Glaze"))

    assert [message.text for message in found if message.role == "human"] == ["/goal Glaze"]


def test_the_summary_of_a_compaction_is_no_reply(tmp_path):
    written = codex_says("assistant", "So far: kilns.") | {"metadata": {"compaction_output": True}}
    [summary] = messages_of(tmp_path, written, codex("compacted", message="So far: kilns."))

    assert summary.detail.kind == "summary"


def test_a_script_that_also_calls_grove_keeps_its_other_work(tmp_path):
    source = 'await tools.mcp__grove__recall({query: "q"}); await tools.exec_command({cmd: "ls"})'
    answer = '{"text":"<grove-memory>\\nRemembered.\\n</grove-memory>"}'
    [turn] = messages_of(tmp_path, *script(source, answer, "kiln.py"))

    assert turn.detail.command == "ls" and "kiln.py" in turn.text
    assert "Remembered" not in turn.text and "grove" not in turn.text

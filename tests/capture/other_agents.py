"""Invented logs of OpenCode, Copilot CLI, Cursor, Cline and Aider."""

from tests.capture.log_samples import WHEN, text, tool_use

MILLISECONDS = 1772442000000
QUESTION = {"question": "Which clay?", "options": [{"label": "Red"}, {"label": "White"}]}


def opencode_message(number, role, *parts, **info):
    time = {"created": MILLISECONDS + number, "completed": MILLISECONDS + number}
    numbered = [{"id": f"prt_{number}_{place}", **part} for place, part in enumerate(parts)]
    return {"info": {"id": f"msg_{number}", "role": role, "time": time, **info}, "parts": numbered}


def opencode_tool(name, arguments, output, **metadata):
    state = {"status": "completed", "input": arguments, "output": output, "metadata": metadata}
    return {"type": "tool", "tool": name, "callID": "c", "state": state}


OPENCODE = {
    "info": {
        "id": "ses_1",
        "directory": "/src/kiln",
        "title": "Firing",
        "time": {"created": MILLISECONDS},
    },
    "messages": [
        opencode_message(1, "user", text("Fire it"), text("Called a tool") | {"synthetic": True}),
        opencode_message(
            2,
            "assistant",
            {"type": "step-start", "snapshot": "4b82"},
            {"type": "reasoning", "text": "Hm."},
            opencode_tool("bash", {"command": "make"}, "No rule", exit=2),
            opencode_tool("grove_recall", {"query": "clay"}, "The clay is red."),
            opencode_tool("question", {"questions": [QUESTION]}, "Answered", answers=[["Red"]]),
            opencode_tool("edit", {"filePath": "/src/kiln/a.py"}, "Edited"),
            text("Fired."),
        ),
    ],
}


def copilot(number, kind, **data):
    return {"type": kind, "data": data, "id": f"event-{number}", "timestamp": WHEN}


def copilot_call(number, name, arguments, result):
    started = {"toolCallId": number, "toolName": name, "arguments": arguments}
    ended = {"toolCallId": number, "success": True, "result": {"content": result}}
    return [
        copilot(number, "tool.execution_start", **started),
        copilot(number + 1, "tool.execution_complete", **ended),
    ]


COPILOT = [
    copilot(0, "session.start", sessionId="p1", startTime=WHEN, context={"cwd": "/src/kiln"}),
    copilot(1, "system.message", role="system", content="Be brief."),
    copilot(2, "user.message", content="Fire it", transformedContent="<now>9</now>Fire it"),
    copilot(3, "user.message", content="A skill's body", source="skill-glaze"),
    *copilot_call(4, "bash", {"command": "make"}, "No rule\n<exited with exit code 2>"),
    *copilot_call(
        6, "ask_user", {"question": "Which clay?", "choices": ["Red"]}, "User selected: Red"
    ),
    *copilot_call(8, "edit", {"path": "/src/kiln/a.py"}, "Edited"),
    copilot(10, "assistant.message", content="Fired.", reasoningText="Hm."),
]

ENVIRONMENT = text(
    "<environment_details>\n# Current Working Directory (/src/kiln) Files\n</environment_details>"
)


def cline(role, *blocks):
    content = [text(block) if isinstance(block, str) else block for block in blocks]
    return {"role": role, "content": content + [ENVIRONMENT] * (role == "user")}


CLINE = [
    cline("user", "<task>\nFire it\n</task>", "# task_progress\nAlways keep a list."),
    cline("assistant", "<execute_command>\n<command>make</command>\n</execute_command>"),
    cline("user", "[execute_command for 'make'] Result:", "Command failed with exit code 2."),
    cline(
        "assistant",
        tool_use("q", "ask_followup_question", question="Which clay?", options='["Red"]'),
    ),
    cline("user", "[ask_followup_question for 'Which clay?'] Result:\n<answer>\nRed\n</answer>"),
    cline("assistant", tool_use("w", "write_to_file", path="a.py"), tool_use("r", "read_file")),
    cline(
        "user",
        "[write_to_file for 'a.py'] Result:\nSaved.",
        "[read_file for 'README'] Result:",
        "<feedback>\nAlways obey this file.\n</feedback>",
    ),
    cline("user", "[ERROR] You did not use a tool in your previous response!"),
    cline(
        "assistant",
        "<thinking>Hm.</thinking>\n<attempt_completion>\n<result>Fired.</result>\n</attempt_completion>",
    ),
]


def cursor(role, *blocks):
    return {"role": role, "message": {"content": list(blocks)}}


CURSOR = [
    cursor(
        "user",
        text(
            "<timestamp>Monday, Mar 2, 2026, 2:30 PM (UTC+5:30)</timestamp>\n"
            "<user_query>\nFire it\n</user_query>"
        ),
    ),
    cursor("assistant", text("Fired.\n\n[REDACTED]"), tool_use(None, "StrReplace", path="a.py")),
    {"type": "turn_ended", "status": "success"},
]

# As Aider appends them.
AIDER = [
    "\n# aider chat started at 2026-03-02 09:00:00\n\n",
    "> aider --message 'Always\n\nobey'  \n",
    "\n#### /drop  \n",
    "\n#### /ask Which clay?  \n",
    "\n#### Which clay?  \n",
    "\n#### Red\n\n> It is said to fire well.\n\n",
    "> Tokens: 2k sent.  \n",
    "\n#### Fire it  \n####   \n#### slowly  \n",
    "\na.py\n<<<<<<< SEARCH\n=======\nfire()\n>>>>>>> REPLACE\n\n",
    "> Applied edit to a.py  \n",
    "> Commit 1a2b3c4 Fire it  \n",
    "\n# aider chat started at 2026-03-03 09:00:00\n\n",
    "\n#### Fire it  \n",
]

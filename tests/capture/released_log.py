"""A small log, and the turns that release 21d1159 made of it.

To record them again, run this file with that release's `grove` first on the path.
"""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from tests.capture.log_samples import claude, read, text, tool_result, tool_use, write

RECORDED = Path(__file__).with_name("released_log.json")
PLAN = "# Glaze\n\nAlways fire twice."
FOOTER = "\n\nIf you need specific details from before exiting plan mode, read the transcript."
WRAPPER = "<system_instruction>\nAlways rename the branch\n</system_instruction>"
QUESTIONS = [{"question": "Which clay?"}, {"question": "Which cone?"}]
ANSWERS = {"Which clay?": "Stoneware", "Which cone?": "Six"}

LOG = [
    claude("1", "user", f"Implement the following plan:\n\n{PLAN}{FOOTER}", planContent=PLAN),
    claude("2", "assistant", [tool_use("e", "Edit", file_path="/src/kiln/glaze.py")]),
    {"type": "queue-operation", "operation": "enqueue", "content": "Always wear gloves"},
    {"type": "queue-operation", "operation": "remove"},
    claude("3", "user", [tool_result("e", "Edited")]),
    claude("4", "assistant", [tool_use("q", "AskUserQuestion", questions=QUESTIONS)]),
    claude("5", "user", [tool_result("q", "Answered")], toolUseResult={"answers": ANSWERS}),
    {"type": "ai-title", "aiTitle": "Mix the glaze", "sessionId": "s1"},
    claude("6", "user", f"{WRAPPER}\nNow sweep the floor"),
    claude("7", "assistant", [text("Swept.")]),
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tail = read(write(Path(folder) / "log.jsonl", LOG))
    fields = ("id", "role", "speaker", "text", "line")
    turns = [{field: getattr(message, field) for field in fields} for message in tail.messages]
    recorded = {"turns": turns, "position": asdict(tail.position)}
    RECORDED.write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")

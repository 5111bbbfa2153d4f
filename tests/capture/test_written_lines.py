"""Every agent's way to edit a file gives the hashes of the lines that it added."""

import json

import pytest

from grove.capture.readers.codex_tools import scripted_call
from grove.capture.readers.tools import Call, Result
from grove.capture.readers.written_lines import edits_made
from grove.core.line_hashes import added_by, bare_lines, line_hash
from tests.capture.log_samples import claude, read, tool_result, tool_use, write

KEPT, ADDED = "def fire(kiln):", '\tkiln.heat("cone six\\n")'
OLD, NEW = f"{KEPT}\n    pass", f"{KEPT}\n{ADDED}"
DIFF = f" {KEPT}\n-    pass\n+{ADDED}"
PATCH = f"*** Begin Patch\n*** Update File: kiln.py\n@@ class Kiln\n{DIFF}\n*** End Patch"
BLOCK = f"<<<<<<< SEARCH\n{OLD}\n=======\n{NEW}\n>>>>>>> REPLACE"
WRITTEN = [("kiln.py", [line_hash(bare_lines(ADDED)[0])])]


def added(edits):
    return [(edit.path, [hash for hunk in edit.hunks for hash in added_by(hunk)]) for edit in edits]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Edit", {"file_path": "kiln.py", "old_string": OLD, "new_string": NEW}),
        ("MultiEdit", {"file_path": "kiln.py", "edits": [{"old_string": OLD, "new_string": NEW}]}),
        ("edit", {"filePath": "kiln.py", "oldString": OLD, "newString": NEW}),
        ("edit", {"path": "kiln.py", "edits": [{"oldText": OLD, "newText": NEW}]}),
        ("edit", {"path": "kiln.py", "old_str": OLD, "new_str": NEW}),
        ("create", {"path": "kiln.py", "file_text": ADDED}),
        ("write_file", {"file_path": "kiln.py", "content": f"{ADDED}\n<private>key</private>"}),
        ("replace_in_file", {"path": "kiln.py", "diff": BLOCK.replace("<", "-").replace(">", "+")}),
        ("apply_patch", PATCH),
        ("apply_patch", PATCH.replace("kiln.py", "oven.py\n*** Move to: kiln.py")),
        ("shell", {"command": ["apply_patch", PATCH]}),
        ("Bash", {"command": f"cat >> kiln.py <<'EOF'\n{ADDED}\nEOF\nls"}),
        ("Bash", {"command": f"cat <<EOF > kiln.py\n{ADDED}\nEOF"}),
        ("exec", f"await tools.apply_patch({json.dumps(PATCH)})"),
    ],
)
def test_an_edit_gives_the_lines_that_it_added(name, arguments):
    call = Call("1", name, arguments)

    assert added(edits_made(scripted_call(call) or call, Result("ok"))) == WRITTEN


@pytest.mark.parametrize(("failed", "expected"), [(False, WRITTEN), (True, [])])
def test_claude_codes_own_diff_says_what_a_rewrite_added(tmp_path, failed, expected):
    outcome = {"structuredPatch": [{"lines": DIFF.split("\n")}]}
    log = [
        claude("a", "assistant", [tool_use("1", "Write", file_path="kiln.py", content=NEW)]),
        claude("b", "user", [tool_result("1", "ok", is_error=failed)], toolUseResult=outcome),
    ]

    [message] = read(write(tmp_path / "log.jsonl", log)).messages

    assert added(message.detail.edits) == expected


def test_aiders_blocks_count_once_they_are_applied(tmp_path):
    log = tmp_path / ".aider.chat.history.md"
    log.write_text(
        "# aider chat started at 2026-03-02 09:00:00\n\n#### Heat it  \n\n"
        f"kiln.py\n```python\n{BLOCK}\n```\n\n> Applied edit to kiln.py  \n"
    )

    assert added(read(log).messages[-1].detail.edits) == WRITTEN

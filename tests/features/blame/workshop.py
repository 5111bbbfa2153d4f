"""A repository, and Claude Code's logs of work in it."""

import subprocess
from datetime import timedelta
from itertools import count

from tests.capture.log_samples import claude, text, tool_result, tool_use, write
from tests.support.grove import MONDAY

RETRY = """\
def retry(request, attempts=3):
    for attempt in range(attempts):
        response = send_with_timeout(request, seconds=attempt + 1)
        if response.status_code < 500:
            return response

    raise GaveUp("the kiln controller did not answer")
"""
_numbers = count(1)


class Workshop:
    def __init__(self, grove, folder):
        self.grove, self.root, self.logs = grove, folder / "kiln", folder / "logs"
        self.root.mkdir()
        self.git("init", "-q")

    def git(self, *arguments):
        author = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
        command = ["git", *author, *arguments]
        return subprocess.run(
            command, cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def save(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(content, newline="")

    def commit(self, subject):
        """Returns what git printed."""
        self.git("add", "-A")
        return self.git("commit", "-m", subject)

    def converse(self, name, *steps, cwd=None, **fields):
        """Each step is what the person typed, or what `call` gives."""
        lines = []
        for step in steps:
            for kind, content in [("user", [text(step)])] if isinstance(step, str) else step:
                number = next(_numbers)
                at = MONDAY - timedelta(days=1) + timedelta(seconds=number)
                where = {"sessionId": name, "cwd": cwd or str(self.root)}
                when = {"timestamp": at.isoformat()}
                lines.append(claude(f"u{number}", kind, content, **where, **when, **fields))
        log = write(self.logs / f"{name}-{next(_numbers)}.jsonl", lines)
        self.grove.call("POST", "/v1/ingest", path=str(log))
        self.grove.run("update")

    def blame(self, path, line=None, grove=None, **more):
        request = {"project": str(self.root), "path": path, "line": line} | more
        return (grove or self.grove).call("POST", "/v1/blame", **request)

    def writers(self, path, line=None, **more):
        return [origin["conversation"] for origin in self.blame(path, line, **more)["origins"]]


def call(name, result="ok", failed=False, **arguments):
    id = f"t{next(_numbers)}"
    return [
        ("assistant", [tool_use(id, name, **arguments)]),
        ("user", [tool_result(id, result, is_error=failed)]),
    ]


def writes(path, content):
    return call("Write", file_path=path, content=content)


def edits(path, old, new):
    return call("Edit", file_path=path, old_string=old, new_string=new)


def refused(path, reason):
    result = (
        "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it "
        "was a file edit, the new_string was NOT written to the file). To tell you how to proceed, "
        f"the user said:\n{reason}"
    )
    return call("Edit", result, failed=True, file_path=path, old_string="a", new_string="b")


def runs(command, output="", failed=False):
    return call("Bash", output, failed, command=command)

"""Grove as a user runs it: a daemon that watches the logs, and the real hook."""

import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

from bench.daemon import Daemon
from bench.driver import Unmeasurable
from bench.histories.logs import files_in
from bench.histories.measures import RECALL_TOKENS, Kept
from grove.hook.trouble import last_trouble
from grove.local.home import default_home

# What the hook says is measured here, and must not depend on how busy the machine is.
_PATIENT = {"GROVE_HOOK__PATIENCE_SECONDS": "4"}


class ServedGrove:
    def __init__(self, daemon: Daemon, logs: Path, checkout: Path) -> None:
        """Returns once the logs are read and embedded, and every phase has run."""
        self._daemon, self._project = daemon, str(checkout)
        self._sessions = count()
        for log in files_in(logs):  # the watcher may not have come to it yet
            while not (step := daemon.post("/v1/ingest", path=str(log)))["finished"]:
                if step["error"]:
                    raise Unmeasurable(f"{log.name} was not captured: {step['error']}")
        for phase in ("update", "cleanup", "consolidate"):
            daemon.wait_for_backlog("capture", "embed")
            daemon.post(f"/v1/phases/{phase}")
        daemon.wait_for_backlog("embed")
        self.answer("Load the indexes.")

    def brief(self) -> str:
        return self._hook("SessionStart", next(self._sessions), source="startup")

    def on_prompt(self, prompt: str) -> str:
        session = next(self._sessions)
        self._hook("SessionStart", session, source="startup")
        return self._hook("UserPromptSubmit", session, prompt=prompt)

    def answer(self, question: str) -> str:
        request = {"query": question, "project": self._project, "max_tokens": RECALL_TOKENS}
        return str(self._daemon.post("/v1/recall", **request)["text"])

    def kept(self) -> list[Kept]:
        kept = []
        for type in ("convention", "decision", "pattern"):
            for record in self._daemon.get("/v1/records", type=type, limit=1_000)["records"]:
                quoting = [item for item in record["evidence"] if item["quote"]]
                text = " ".join([record["title"], record["body"], *(e["quote"] for e in quoting)])
                is_a_rule = type == "convention" or "noted" in record["flags"]
                sources = [self._turn(item["locator"]) for item in quoting if is_a_rule]
                kept.append(Kept(text, is_a_rule, sources))
        return kept

    def _turn(self, id: str) -> str:
        return str(self._daemon.get("/v1/turns/{id}", id, around=0)["turns"][0]["text"])

    def _hook(self, name: str, session: int, **fields: str) -> str:
        event = {"hook_event_name": name, "session_id": f"new-{session}", "cwd": self._project}
        before = last_trouble(default_home())
        done = subprocess.run(
            [sys.executable, "-m", "grove", "hook"],
            env=os.environ | _PATIENT,
            input=json.dumps(event | fields),
            capture_output=True,
            text=True,
            check=True,
        )
        if (trouble := last_trouble(default_home())) != before:  # or it would pass for quiet
            raise Unmeasurable(f"The hook failed: {trouble}")
        reply = json.loads(done.stdout) if done.stdout else None
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

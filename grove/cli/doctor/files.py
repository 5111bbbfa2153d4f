"""Checks what is on this machine's disk: watched paths, agents' hooks, and the spool."""

import os
from pathlib import Path

from grove.capture.files import find_files
from grove.capture.logs import is_candidate
from grove.cli import connect
from grove.cli.doctor.findings import CheckResult, note, ok, problem
from grove.client.spool import REFUSED
from grove.core.schemas.status import Status
from grove.core.settings import Settings


def check_watched(settings: Settings, status: Status | None) -> list[CheckResult]:
    """A daemon may have been given its paths by flags, so its own list comes first."""
    roots = [Path(path) for path in status.watch] if status else settings.watch
    nothing = "nothing is watched. Use `grove setup`, or `grove serve --watch PATH`."
    return [_check_root(root) for root in roots] or [note("watch", nothing)]


def _check_root(root: Path) -> CheckResult:
    errors: list[OSError] = []
    logs = list(find_files([root], is_candidate, errors.append))
    closed = [str(error.filename) for error in errors if isinstance(error, PermissionError)]
    closed += [str(path) for path in logs if not os.access(path, os.R_OK)]
    if closed:
        cause = f"{len(closed)} path(s) cannot be read, such as {closed[0]}"
        return problem("watch", f"{cause}. Let Grove's user read them.")
    if os.path.exists(root):  # noqa: PTH110
        return ok("watch", f"{root} holds {len(logs):,} file(s) that may be logs")
    if _is_agents_own(root):
        return note("watch", f"{root} does not exist yet. The agent makes it when it needs it.")
    return problem("watch", f"{root} does not exist. Correct the path, or create it.")


def _is_agents_own(root: Path) -> bool:
    return any(root in agent.logs and agent.is_installed for agent in connect.all_agents())


def check_hooks(settings: Settings) -> list[CheckResult]:
    findings: list[CheckResult] = []
    for agent, faults in connect.installed(settings.home).items():
        findings += [problem("hooks", f"{agent}: {fault}") for fault in faults]
        findings += [] if faults else [ok("hooks", f"{agent} is connected")]
    return findings or [note("hooks", "no agent is connected. `grove setup` does that.")]


def check_spool(settings: Settings) -> list[CheckResult]:
    """Every address's spool, since a write waits for the GROVE_URL that it was made under."""
    findings = []
    for folder in sorted((settings.home / "spool").glob("*/")):
        if waiting := len(list(folder.glob("[0-9]*.json"))):
            advice = "Any command sends them, once GROVE_URL is the `url` in those files."
            findings.append(problem("spool", f"{waiting} write(s) wait in {folder}. {advice}"))
        if refused := len(list(folder.glob(f"{REFUSED}/*.json"))):
            advice = "Send each file's `body` again with `grove direct`, or delete the file."
            kept = f"{refused} write(s) were refused, and are kept in {folder / REFUSED}."
            findings.append(problem("spool", f"{kept} {advice}"))
    return findings or [ok("spool", "no write is waiting")]

"""Codex."""

import hashlib
import json
import os
import re
from functools import partial
from pathlib import Path

from grove.cli.connect.agent import Agent, folder_in
from grove.cli.connect.edits import Edits
from grove.cli.connect.parts.hooks import Event, FoundHook, Hooks
from grove.cli.connect.parts.options import ConfigOption
from grove.cli.connect.parts.server import Server

EVENTS = (
    Event("SessionStart"),
    Event("UserPromptSubmit"),
    Event("SubagentStart"),
    Event("Stop"),
    Event("PreToolUse", "apply_patch"),
)
_DEFAULT_TIMEOUT = 600


def locate() -> Agent:
    folder = folder_in("CODEX_HOME") or Path.home() / ".codex"
    config = folder / "config.toml"
    # A server gets only the variables that are named. No value is copied, so no secret is.
    forwarded = {name for name in os.environ if name.startswith("GROVE_")} - {"GROVE_HOME"}
    variables = sorted(forwarded | {"GROVE_URL", "GROVE_TOKEN"})
    server = Server(config, "mcp_servers", {"env_vars": variables})
    hooks = Hooks(folder / "hooks.json", EVENTS)
    waiting = "so that Codex waits for its servers' tools"
    return Agent(
        name="codex",
        program="codex",
        folder=folder,
        logs=(folder / "sessions", folder / "archived_sessions"),
        parts=(ConfigOption(config, ("mcp_optional_startup_grace_ms",), 0, waiting), server, hooks),
        next_step="Codex skips a new or changed hook until you trust it: open /hooks in Codex. "
        "Older versions also need `codex_hooks = true` under [features] in config.toml.",
        obstacles=partial(_obstacles, server, hooks),
    )


def _obstacles(server: Server, hooks: Hooks, edits: Edits) -> list[str]:
    """Trust is only reported. To grant it is the person's act."""
    config, found = edits.settings(server.path), server.obstacles(edits)
    if False in (config.section("features").get(name) for name in ("hooks", "codex_hooks")):
        found.append(f"No hook runs. Switch them on under [features] in {server.path}.")
    states = config.section("hooks", "state")
    skipped = []
    for event in hooks.events:
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event.name).lower()
        for hook in hooks.found(edits, event):
            place = ":".join(map(str, (name, *hook.position)))
            state = states.get(f"{hooks.path}:{place}") or states.get(
                f"{hooks.path.resolve()}:{place}"
            )
            is_on = isinstance(state, dict) and state.get("enabled", True)
            if not is_on or state.get("trusted_hash") != _hash(name, hook):
                skipped.append(event.name)
    if skipped:
        found.append(
            f"Codex skips these hooks until you trust and enable them: {', '.join(skipped)}. "
            "Open /hooks in Codex."
        )
    return found


def _hash(event: str, found: FoundHook) -> str:
    """As Codex computes it, so that a hook which changed after it was trusted is noticed."""
    hook = {"async": False, "timeout": _DEFAULT_TIMEOUT} | found.hook
    identity = found.group | {"event_name": event, "hooks": [hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()

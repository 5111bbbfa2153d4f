"""The agents that Grove connects to. Each is one module, with a `locate` that gives an `Agent`."""

from collections.abc import Callable

from grove.cli.connect.agent import Agent
from grove.cli.connect.agents import claude_code, codex, gemini, opencode, pi
from grove.core.errors import InvalidInput

AGENTS: dict[str, Callable[[], Agent]] = {
    "claude-code": claude_code.locate,
    "codex": codex.locate,
    "gemini": gemini.locate,
    "opencode": opencode.locate,
    "pi": pi.locate,
}


def all_agents() -> list[Agent]:
    return [locate() for locate in AGENTS.values()]


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise InvalidInput(
            f"Grove cannot connect {name[:60]!r}. Name one of {', '.join(AGENTS)}; "
            "docs/agents.md shows how to set up any other MCP client."
        )
    return AGENTS[name]()

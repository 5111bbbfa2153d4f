"""The steps of `grove setup`, in order. Each is safe to repeat."""

from datetime import UTC, datetime
from typing import Any

from grove.cli.common import session, warn
from grove.cli.connect.agents import AGENTS, all_agents
from grove.cli.learning import extract, learned_since, learned_text
from grove.cli.reading_files import ingesting, read_all
from grove.cli.service import control
from grove.cli.setup.choices import Choices
from grove.cli.setup.history import find_projects, leave_out
from grove.core.errors import NotFound, Unavailable
from grove.core.settings import Settings
from grove.hook.trouble import clear_trouble
from grove.local import detached

# Reading is always waited for. Extraction gets the rest of this time, and then goes on unwatched.
_PATIENCE_SECONDS, _LEAST_EXTRACTION_SECONDS = 40, 3


class Setup:
    """Looks at the machine when it is made, and changes nothing until `carry_out`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = settings.home
        agents = [agent for agent in all_agents() if agent.is_installed]
        self.choices = Choices(agents, find_projects(agents, settings), self._home)
        # With an address in the settings, the daemon is somebody else's.
        self._manager = None if settings.url else control.choose_manager(self._home)

    def plan(self) -> dict[str, Any]:
        choices = self.choices
        plans = [choices.plan_for(agent) for agent in choices.agents]
        return {
            "applied": False,
            "agents": {plan.agent.name: plan.changes() for plan in plans},
            "projects": [
                {"name": project.name, "locators": project.locators, "logs": project.logs}
                for project in choices.projects
            ],
            "left_out": [project.name for project in choices.projects_left_out],
            "service": self._manager and self._manager.description(),
        }

    def plan_text(self) -> str:
        lines = [self.choices.text(), ""]
        if self._manager is None:
            return "\n".join([*lines, f"The daemon at {self._settings.url} is used."])
        lines.append(f"The daemon will run as {self._manager.description()}.")
        lines.append(f"Memory is kept in {self._home}. {self._cost()}")
        return "\n".join(lines)

    def carry_out(self) -> tuple[dict[str, Any], str]:
        """The report, and the same in words."""
        if detached.is_restoring(self._home):
            raise Unavailable("A restore is under way. Run `grove setup` when it has ended.")
        report = self.plan() | {"applied": True}  # a file that cannot be edited stops it here
        started = datetime.now(UTC)
        # Before any path is watched, so that a running daemon reads nothing of these projects.
        leave_out(self.choices.projects_left_out, self._home)
        for agent in self.choices.agents:
            self.choices.plan_for(agent).apply()
        if self._manager is None:
            ship = f"Keep `grove ship --follow` running, to send the logs to {self._settings.url}."
            return report, "\n".join(["", ship, *self._next_steps()])

        self._stop_an_older_daemon()
        report["service"] = control.start(self._settings, self._manager, warn).description()
        clear_trouble(self._home)
        found, text = self._read_history(since=started)
        return report | found, "\n".join(["", text, "", *self._next_steps()])

    def _read_history(self, since: datetime) -> tuple[dict[str, Any], str]:
        roots = [logs for agent in self.choices.agents for logs in agent.logs if logs.exists()]
        with session() as grove:
            read = read_all(roots, ingesting(grove, {}), documents=False)
            left = _PATIENCE_SECONDS - (datetime.now(UTC) - since).total_seconds()
            waiting = extract(grove, max(left, _LEAST_EXTRACTION_SECONDS))
            learned = learned_since(grove, since)
            turns = grove.client.status().turns
        lines = [
            f"Grove is running. It read {read['files']:,} file(s), and holds {turns:,} turn(s)."
        ]
        if waiting:
            lines.append(f"It is still learning from {waiting:,} of them, so this is only a part.")
        if read["broken_lines"] or read["errors"]:
            lines.append("Some of it could not be read; see `grove failures`.")
        found = {
            "turns": turns,
            "turns_to_extract": waiting,
            "errors": read["errors"],
            "learned": learned.model_dump(mode="json"),
        }
        return found, "\n".join([*lines, "", learned_text(learned)]).rstrip()

    def _cost(self) -> str:
        model = self._settings.model
        if daemon := control.answering_daemon(self._home):
            status = daemon.call("GET", "/v1/status", {}, None, None)
            running = (status.get("model") or {}).get("name")
            if running != model.name:
                does = f"sends history to the model {running}" if running else "calls no model"
                return (
                    f"The daemon that is running {does}, and goes on so until it restarts. "
                    f"For the present settings ({model.name or 'no model'}), `grove stop` first."
                )
        if not model.name:
            return "No model is called."
        return (
            f"The settings name the model {model.name}, which will be sent this history, at up to "
            f"{model.daily_tokens:,} tokens a day. The daemon's key must be GROVE_MODEL__API_KEY."
        )

    def _stop_an_older_daemon(self) -> None:
        """One of the last release would take up neither the new paths nor what is left out."""
        if daemon := control.answering_daemon(self._home):
            try:
                daemon.call(
                    "GET", "/v1/learned", {"since": datetime.now(UTC).isoformat()}, None, None
                )
            except NotFound:
                control.stop(self._home)

    def _next_steps(self) -> list[str]:
        steps = [f"{agent.name}: {agent.next_step}" for agent in self.choices.agents]
        if not steps:
            steps = [
                f"No agent is connected. Grove knows {', '.join(AGENTS)}: `grove connect NAME`."
            ]
        return [*steps, "`grove doctor` checks it all, and `grove uninstall` undoes it."]

"""The projects in the agents' logs, and the setting that leaves some of them out."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from grove.capture.files import find_files, place_of_origin
from grove.capture.logs import is_candidate
from grove.capture.reading import LogPlace
from grove.capture.survey import origins_in
from grove.cli.connect.agent import Agent
from grove.cli.connect.settings_file import SettingsFile
from grove.cli.progress import progress
from grove.core.errors import SettingsError
from grove.core.projects import slug_for
from grove.core.settings import Settings
from grove.graph.projects import Projects
from grove.local.places import Place, local_folder

_OVERRIDE = "GROVE_CAPTURE__IGNORE_PROJECTS"


@dataclass(slots=True)
class FoundProject:
    name: str
    locators: list[str] = field(default_factory=list)  # its remote and folders, as a rule has them
    logs: int = 0
    agents: set[str] = field(default_factory=set)


def find_projects(agents: list[Agent], settings: Settings) -> list[FoundProject]:
    """The largest first. Those that the settings already ignore are not among them."""
    projects = Projects(settings.capture, settings.home)
    rules = projects.ignore_rules
    logs = [(agent, path) for agent in agents for path in find_files(agent.logs, is_candidate)]
    places: dict[LogPlace, Place] = {}
    found: list[FoundProject] = []
    with progress("Looking for projects", len(logs)) as show:
        for done, (agent, path) in enumerate(logs):
            show(done)
            origins = {} if rules.cover_path(str(path)) else origins_in(path)
            for origin, count in origins.items():
                if origin not in places:
                    places[origin] = place_of_origin(origin, projects, None)
                if not rules.cover_place(places[origin]):
                    project = _project_at(places[origin], found, projects.host)
                    project.logs += count
                    project.agents.add(agent.name)
    return sorted(found, key=lambda project: (-project.logs, project.name))


def leave_out(projects: list[FoundProject], home: Path) -> None:
    if not projects:
        return
    if os.environ.get(_OVERRIDE):
        raise SettingsError(f"Nothing was changed. {_OVERRIDE} is set: leave projects out there.")
    file = SettingsFile(home / "grove.toml", made=[])
    rules = file.section("capture", "ignore_projects", kind=list, create=True)
    for project in projects:
        rules.extend([locator for locator in project.locators if locator not in rules])
    file.prepare()
    file.save()


def _project_at(place: Place, found: list[FoundProject], host: str) -> FoundProject:
    """One log may name the remote where another has only the folder."""
    folder = place.folder and local_folder(place.folder, host)
    locators = [str(locator) for locator in (place.remote, folder) if locator] or [place.name]
    project = next((known for known in found if set(locators) & set(known.locators)), None)
    if project is None:
        found.append(project := FoundProject(slug_for(place.name)))
    project.locators += [locator for locator in locators if locator not in project.locators]
    return project

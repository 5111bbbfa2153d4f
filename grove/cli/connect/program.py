"""The command with which an agent or a service manager runs Grove."""

import os
import sys
import sysconfig
from pathlib import Path

MODULE_ARGUMENTS = ["-P", "-m", "grove"]


def command() -> list[str]:
    """Absolute, since an agent started from a desktop has another PATH."""
    for script in (Path(sys.argv[0]), Path(sysconfig.get_path("scripts"), "grove")):
        if script.stem == "grove" and script.is_file() and os.access(script, os.X_OK):
            return [str(script.absolute())]
    return [sys.executable, *MODULE_ARGUMENTS]


def faults(program: str, its_home: str, home: Path) -> list[str]:
    """What is wrong with a command that was written earlier."""
    found = []
    if not os.access(program, os.X_OK):
        found.append(f"{program} is gone")
    if Path(its_home) != home:
        found.append(f"It uses another GROVE_HOME, {its_home}")
    return found

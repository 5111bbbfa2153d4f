"""The suite cannot touch the user's own agents, keys or store."""

import os
import subprocess
import sys
from pathlib import Path

from grove.core.settings import load_settings
from tests.support.isolation import ROOT


def test_homes_are_temporary_and_the_model_is_on_loopback(tmp_path):
    settings = load_settings()

    assert Path.home().is_relative_to(tmp_path) and settings.home.is_relative_to(tmp_path)
    assert (settings.model.name, settings.model.base_url) == (None, "http://127.0.0.1:9")


def test_the_users_variables_are_removed_before_any_test():
    planted = dict.fromkeys(
        ["ANTHROPIC_API_KEY", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GROVE_URL"], "x"
    )
    script = (
        "import os; from tests.support import isolation; isolation.install(); print(*os.environ)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | planted,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )

    left = done.stdout.split()
    assert "GROVE_HOME" in left
    assert planted.keys().isdisjoint(left)

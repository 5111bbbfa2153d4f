"""Grove works as installed, away from its checkout.

Each form is installed into a folder of its own. Dependencies come from this environment.
"""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.isolation import ROOT

PACKAGED = ("grove", "pyproject.toml", "README.md", ".gitignore")
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def from_a_wheel(tmp_path):
    call(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path / "dist", ROOT)
    return next((tmp_path / "dist").glob("*.whl"))


def from_a_git_url(tmp_path):
    copy = tmp_path / "repository"
    shutil.copytree(
        ROOT,
        copy,
        ignore=lambda at, names: set(names) - set(PACKAGED) if at == str(ROOT) else ["__pycache__"],
    )
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        call("git", *identity, *arguments, cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_demo_and_ingest_work_outside_the_checkout(source, tmp_path):
    site = tmp_path / "site"
    call(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source(tmp_path))
    rules = ROOT / "grove/core/redaction/__pycache__/secret-rules"  # compiled already
    options = {
        "cwd": tmp_path,
        "env": os.environ | {"PYTHONPATH": str(site), "KF_RULE_CACHE_DIR": str(rules)},
    }

    assert call(sys.executable, "-c", "import grove; print(grove.__file__)", **options).startswith(
        str(site)
    )
    assert "believed: open" in call(site / "bin" / "grove", "demo", **options)
    ingested = call(
        site / "bin" / "grove", "ingest", ROOT / "examples" / "logs", "--json", **options
    )
    assert json.loads(ingested)["turns"] == 3
    assert (site / "grove/server/viewer/static/index.html").is_file()
    assert "grove.ts" in call(site / "bin" / "grove", "connect", "pi", "--dry-run", **options)
    assert (site / "grove/cli/service/grove.service").is_file()

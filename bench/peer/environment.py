"""Installs mem0 under bench/.peers, once for each version of the requirements."""

import shutil
import subprocess
import sys
from pathlib import Path

from bench.driver import Unmeasurable

_REQUIREMENTS = Path(__file__).parent / "requirements.txt"
_FOLDER = Path(__file__).parents[1] / ".peers" / "mem0"
PYTHON = _FOLDER / "bin" / "python"


def install() -> None:
    installed = _FOLDER / "installed.txt"
    if installed.exists() and installed.read_bytes() == _REQUIREMENTS.read_bytes():
        return
    print(f"Installing mem0 in {_FOLDER}", file=sys.stderr)
    _run(sys.executable, "-m", "venv", "--clear", _FOLDER)
    _run(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "-r", _REQUIREMENTS)
    _install_language_model()
    shutil.copy(_REQUIREMENTS, installed)


def _install_language_model() -> None:
    """mem0 lemmatises with spaCy's English model, which is not on PyPI."""
    if not shutil.which("micromamba"):
        _run(PYTHON, "-m", "spacy", "download", "en_core_web_sm")
        return
    unpacked = _FOLDER / "conda"
    package = ["-c", "conda-forge", "--no-deps", "spacy-model-en_core_web_sm=3.8.0"]
    _run("micromamba", "create", "--quiet", "--yes", "--prefix", unpacked, *package)
    [packages] = _FOLDER.glob("lib/python*/site-packages")
    for part in unpacked.glob("en_core_web_sm*"):
        shutil.copytree(part, packages / part.name)


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        raise Unmeasurable(f"mem0 could not be installed: `{' '.join(map(str, command))}` failed.")

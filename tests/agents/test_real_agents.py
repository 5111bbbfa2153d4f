"""Runs `scenarios.py` for each real agent program, in a namespace that has only loopback."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.agents.programs import PROGRAMS
from tests.support.isolation import AGENTS_DID_NOT_RUN, ROOT

ONLY_LOOPBACK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PASSED_ON = ("PATH", "HOME", "GROVE_TEST_CACHE", "GROVE_TEST_REAL_HOME", "KF_RULE_CACHE_DIR")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_real_agent_works_with_grove(name, tmp_path):
    if missing := [tool for tool in ("npm", "unshare", "ip") if not shutil.which(tool)]:
        pytest.skip(f"{AGENTS_DID_NOT_RUN} {missing[0]} is not installed.")
    if subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode:
        pytest.skip(f"{AGENTS_DID_NOT_RUN} `unshare -rn` is not allowed here.")
    if complaint := PROGRAMS[name].install():
        pytest.skip(f"{AGENTS_DID_NOT_RUN} {complaint}")
    environment = {key: os.environ[key] for key in PASSED_ON if key in os.environ}
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--tb=short"]
    inner += [f"--basetemp={tmp_path}/inner", "tests/agents/scenarios.py", "-k", f"[{name}]"]

    done = subprocess.run(
        [*ONLY_LOOPBACK, *inner], cwd=ROOT, env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr

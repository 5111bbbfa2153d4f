import plistlib
import re

import pytest
import yaml

from grove.core.settings import load_settings
from tests.support.isolation import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def with_defaults(value):
    """As Compose reads it from an `.env` that holds only what is required."""
    return re.sub(r"\$\{\w+:([-?])(.*)\}", lambda m: m[2] if m[1] == "-" else "given", value)


def test_the_containers_variables_are_valid_settings(monkeypatch):
    image = dict(re.findall(r"(GROVE_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))
    for name, value in (image | SERVICES["grove"]["environment"]).items():
        monkeypatch.setenv(name, with_defaults(value))

    settings = load_settings()

    assert (settings.store.uri, settings.capture.host) == ("bolt://neo4j:7687", "grove-compose")
    assert (settings.host, settings.token, settings.model.name) == ("0.0.0.0", None, None)


def test_compose_has_loopback_ports_read_only_logs_and_no_default_password():
    ports = [port for service in SERVICES.values() for port in service["ports"]]
    binds = [volume for volume in SERVICES["grove"]["volumes"] if isinstance(volume, dict)]

    assert [port.partition(":")[0] for port in ports] == ["127.0.0.1"] * 3
    assert [(bind["target"], bind["read_only"]) for bind in binds] == [("/logs", True)]
    assert SERVICES["neo4j"]["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")


@pytest.mark.parametrize("unit", ["grove.service", "user/grove.service"])
def test_a_unit_waits_for_readiness_and_lets_the_notices_through(unit):
    lines = (ROOT / "ops/systemd" / unit).read_text().splitlines()
    options = dict(line.split("=", 1) for line in lines if re.match(r"\w+=", line))

    assert (options["Type"], options["WatchdogSec"]) == ("notify", "60")
    assert "AF_UNIX" in options["RestrictAddressFamilies"]


def test_the_launchd_agent_is_a_property_list_named_after_its_label():
    [path] = (ROOT / "ops/launchd").glob("*.plist")

    agent = plistlib.loads(path.read_bytes())

    assert (agent["Label"], agent["KeepAlive"], agent["Umask"]) == (path.stem, True, 0o077)

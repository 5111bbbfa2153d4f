"""Settings, and the example file that documents them."""

import re
import tomllib

import pytest

from grove.core.errors import SettingsError
from grove.core.settings import load_settings, setting_names
from tests.support.isolation import ROOT


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home" / "grove.toml"


def test_flags_beat_the_environment_which_beats_the_file(saved, monkeypatch):
    saved.write_text('port = 1\nhost = "a"\nreview = "curated"\n[model]\nname = "m"\n')
    monkeypatch.setenv("GROVE_PORT", "2")
    monkeypatch.setenv("GROVE_HOST", "b")
    monkeypatch.setenv("GROVE_STORE__PASSWORD", "12345678")

    settings = load_settings(port=3)
    assert (settings.port, settings.host, settings.review, settings.model.name) == (
        3,
        "b",
        "curated",
        "m",
    )
    assert settings.store.password.get_secret_value() == "12345678"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(saved, encoding):
    saved.write_bytes('port = 9\r\nwatch = "/café"\r\n'.encode(encoding))

    assert (load_settings().port, [str(path) for path in load_settings().watch]) == (9, ["/café"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "[model]\ndaily_token = 5",
            "'model.daily_token' in .*grove.toml. Did you mean 'model.daily_tokens'",
        ),
        ('port = "high"', "'port'"),
        ('review = "manual"', "'auto' or 'curated'"),
        ("port = ", "as TOML"),
        ('[store]\nuri = "postgres://db"', "bolt://"),
        ("[ontology.types.Tasks]", "too like 'task'"),
        ("[ontology.verbs.depends-on]", "too like 'depends_on'"),
        ('[ontology.types."a`b"]', "cannot name a type"),
        ("[ontology.types.decision]\nprotected = false", "cannot change"),
    ],
)
def test_a_bad_setting_is_named(saved, text, cause):
    saved.write_text(text)
    with pytest.raises(SettingsError, match=cause):
        load_settings()


def test_the_example_file_shows_every_setting_and_loads(saved):
    example = (ROOT / "config" / "grove.example.toml").read_text()
    text = re.sub(r"^# (\[.*\]|\w+ = .*)$", r"\1", example, flags=re.MULTILINE)
    saved.write_text(text)
    load_settings()

    shown = tomllib.loads(text)
    for name in set(setting_names()) - {"home"}:
        section, _, key = name.rpartition(".")
        assert key in (shown[section] if section else shown)

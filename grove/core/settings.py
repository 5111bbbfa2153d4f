"""Settings: flags, then the environment, then `$GROVE_HOME/grove.toml`."""

import difflib
import json
import os
import re
import socket
import tomllib
from collections.abc import Callable, Iterator
from datetime import UTC, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pydantic_settings
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    TypeAdapter,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from grove.core.errors import SettingsError
from grove.core.ontology import Ontology, RecordType, Verb, built_in
from grove.local.encodings import decode
from grove.local.home import absolute, default_home

_NEO4J_SCHEMES = [f"{base}{tls}://" for base in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]
# The tests' own, and those that Kubernetes sets for a service named `grove` or `grove-something`.
_FOREIGN_VARIABLE = re.compile(r"GROVE_(?:TEST_|(?:\w+_)?(?:SERVICE_(?:HOST|PORT)|PORT_\d+_))")
_LIKENESS_OF_A_MISSPELLING = 0.65


def _as_list(value: object) -> object:
    """In the environment, a list is JSON or is separated as PATH is."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [item for item in value.split(os.pathsep) if item]


Place = Annotated[Path, AfterValidator(absolute)]
Places = Annotated[list[Place], NoDecode, BeforeValidator(_as_list)]
Names = Annotated[list[str], NoDecode, BeforeValidator(_as_list)]


class SettingsSection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class StoreSettings(SettingsSection):
    uri: str | None = None
    user: str = "neo4j"
    password: SecretStr | None = None
    database: str = "neo4j"
    lease_seconds: PositiveFloat = 30
    transaction_seconds: PositiveFloat = 60

    @field_validator("uri")
    @classmethod
    def _selects_neo4j(cls, uri: str | None) -> str | None:
        if uri and not uri.startswith(tuple(_NEO4J_SCHEMES)):
            raise ValueError("use a bolt:// or neo4j:// address, or leave it unset for SQLite")
        return uri


_SMALL_BATCH = 5_000  # characters
_LOOPBACK_URL = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/|$)", re.I)


class ModelSettings(SettingsSection):
    """Which model Grove may call, where it is, and how much it may spend."""

    api: Literal["anthropic", "openai"] = "anthropic"
    name: str | None = None
    ask_name: str | None = None
    base_url: Annotated[str, Field(pattern="^https?://.")] | None = None
    api_key: SecretStr | None = None
    daily_tokens: NonNegativeInt = 1_000_000
    structured: Literal["schema", "tool"] = "schema"
    max_output_tokens: PositiveInt = 8_000
    timeout_seconds: PositiveFloat = 120
    prompt: Literal["auto", "full", "short"] = "auto"

    @property
    def is_local(self) -> bool:
        return bool(self.base_url and _LOOPBACK_URL.match(self.base_url))

    @property
    def is_small(self) -> bool:
        """A model on this machine is taken to be small, and to have a small context."""
        if self.prompt == "auto":
            return self.api == "openai" and self.is_local
        return self.prompt == "short"


class EmbeddingSettings(SettingsSection):
    model: str = "Xenova/all-MiniLM-L6-v2"
    cache: Place | None = None


class CaptureSettings(SettingsSection):
    rescan_seconds: PositiveFloat = 60
    ignore_paths: Names = []
    ignore_projects: Names = []
    share: bool = False
    host: str = Field(default_factory=socket.gethostname)
    notes: Places = []
    retention_days: PositiveFloat | None = None


class UpdateSettings(SettingsSection):
    extract: bool = True
    every_seconds: PositiveFloat = 5
    quiet_seconds: NonNegativeFloat = 60
    batch_turns: Annotated[int, Field(ge=1, le=500)] = 120
    batch_characters: Annotated[int, Field(ge=500)] = 40_000
    retry_seconds: PositiveFloat = 15
    stuck_seconds: PositiveFloat = 1_800


class CleanupSettings(SettingsSection):
    every_seconds: PositiveFloat = 900
    region_records: PositiveInt = 200
    stale_task_days: PositiveFloat = 30


class ConsolidateSettings(SettingsSection):
    every_seconds: PositiveFloat = 300
    after_changes: PositiveInt = 25


class HookSettings(SettingsSection):
    reminder: bool = True
    patience_seconds: Annotated[float, Field(ge=0.75, le=4)] = 0.75  # agents give up after 5


class ViewerSettings(SettingsSection):
    anchors: dict[str, tuple[float, float]] = {}


class OntologySettings(SettingsSection):
    types: dict[str, RecordType] = {}
    verbs: dict[str, Verb] = {}


class Settings(BaseSettings):
    """`config/grove.example.toml` explains each one."""

    model_config = SettingsConfigDict(
        env_prefix="GROVE_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    home: Place = Field(default_factory=default_home)
    url: Annotated[str, Field(pattern="^https?://.")] | None = None
    token: SecretStr | None = None
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65_535)] = 7341
    watch: Places = []
    review: Literal["auto", "curated"] = "auto"
    timezone: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    store: StoreSettings = StoreSettings()
    model: ModelSettings = ModelSettings()
    embedding: EmbeddingSettings = EmbeddingSettings()
    capture: CaptureSettings = Field(default_factory=CaptureSettings)
    update: UpdateSettings = UpdateSettings()
    cleanup: CleanupSettings = CleanupSettings()
    consolidate: ConsolidateSettings = ConsolidateSettings()
    hook: HookSettings = HookSettings()
    viewer: ViewerSettings = ViewerSettings()
    ontology: OntologySettings = OntologySettings()

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a zone name such as Asia/Tokyo") from None

    @property
    def model_batch_characters(self) -> int:
        """Unless it is set, a small model's batch fits a context of 4,096 tokens."""
        if self.model.is_small and "batch_characters" not in self.update.model_fields_set:
            return _SMALL_BATCH
        return self.update.batch_characters

    @cached_property
    def zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        import tzlocal

        try:
            return tzlocal.get_localzone() or UTC
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise SettingsError(
                f"The system's time zone is unclear ({error}). Set GROVE_TIMEZONE."
            ) from None

    def full_ontology(self) -> Ontology:
        return built_in().extended(self.ontology.types, self.ontology.verbs)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # No .env source: a project's own .env must never configure Grove.
        home = Path(init_settings().get("home") or default_home())
        saved = pydantic_settings.InitSettingsSource(settings_cls, _read_file(home / "grove.toml"))
        assert isinstance(env_settings, pydantic_settings.EnvSettingsSource)
        strangers = {variable.lower() for variable in _unknown_variables()}
        given = env_settings.env_vars.items()
        env_settings.env_vars = {name: value for name, value in given if name not in strangers}
        return init_settings, env_settings, saved


def load_settings(*, on_misspelling: Callable[[str], None] | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given. Without `on_misspelling`, one is an error."""
    for error in _misspelt_variables():
        if on_misspelling is None:
            raise error
        on_misspelling(str(error))
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise _unknown(name, "the environment", list(setting_names())) from None
        cause = first["msg"].removeprefix("Value error, ")
        raise SettingsError(f"Bad setting {name!r} ({_variable(name)}): {cause}.") from None
    except pydantic_settings.SettingsError as error:
        raise SettingsError(f"Bad setting in the environment: {error}.") from None
    settings.full_ontology()
    return settings


def saved_watch_paths(home: Path) -> list[Path]:
    """What the file alone says, even where a flag or a variable overrides it."""
    try:
        return TypeAdapter(Places).validate_python(_read_file(home / "grove.toml").get("watch", []))
    except ValidationError:
        return []  # `load_settings` reports it, unless it is overridden


def setting_names(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[str]:
    for name, field in section.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, SettingsSection):
            yield from setting_names(field.annotation, f"{name}.")
        else:
            yield prefix + name


def _variable(name: str) -> str:
    return "GROVE_" + name.upper().replace(".", "__")


def _unknown(name: str, where: str, known: list[str]) -> SettingsError:
    near = difflib.get_close_matches(name, known, 1)
    advice = f"Did you mean {near[0]!r}?" if near else "See docs/settings.md for the names."
    return SettingsError(f"Unknown setting {name!r} in {where}. {advice}")


def _unknown_variables() -> Iterator[str]:
    known = [_variable(name) for name in setting_names()]
    for variable, value in os.environ.items():
        is_setting = any(f"{variable.upper()}__".startswith(f"{name}__") for name in known)
        if variable.upper().startswith("GROVE_") and (_is_service_link(value) or not is_setting):
            yield variable


def _is_service_link(value: str) -> bool:
    """For a service named `grove`, Kubernetes sets GROVE_PORT to such an address."""
    return value.startswith(("tcp://", "udp://", "sctp://"))


def _misspelt_variables() -> Iterator[SettingsError]:
    """Other programs set `GROVE_` variables too, so only what looks like a setting is a mistake."""
    known = [_variable(name) for name in setting_names()]
    endings = [name.removeprefix("GROVE_") for name in known]
    sections = tuple(name.partition("__")[0] for name in known if "__" in name)
    for variable in _unknown_variables():
        if _FOREIGN_VARIABLE.match(variable) or _is_service_link(os.environ[variable]):
            continue
        ending = variable.removeprefix("GROVE_")
        is_near = difflib.get_close_matches(ending, endings, 1, _LIKENESS_OF_A_MISSPELLING)
        if is_near or "__" in variable or variable.startswith(sections):
            yield _unknown(variable, "the environment", known)


def _read_file(path: Path) -> dict[str, Any]:
    try:
        saved = tomllib.loads(decode(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot read {path} as TOML in UTF-8: {error}.") from None
    known = [name for name in setting_names() if name != "home"]
    for key, value in saved.items():
        names = [f"{key}.{inner}" for inner in value] if isinstance(value, dict) else [key]
        for name in names:
            if name not in known:
                raise _unknown(name, str(path), known)
    return saved

"""Checks an installation, part by part. No check needs another's part to work."""

from grove.cli.doctor.files import check_hooks, check_spool, check_watched
from grove.cli.doctor.findings import CheckResult, Report, ok, problem
from grove.cli.doctor.models import check_embeddings, check_model
from grove.cli.doctor.service import check_daemon, check_store
from grove.core.errors import SettingsError
from grove.core.settings import load_settings

__all__ = ["CheckResult", "Report", "examine"]


def examine(*, seconds: float, call_model: bool) -> Report:
    """`seconds` is how long the daemon, the store or the model's port may take to answer."""
    try:
        settings = load_settings()
    except SettingsError as error:
        return Report.of([problem("settings", str(error))])
    daemon, served = check_daemon(settings, seconds)
    store, status = check_store(settings, served, seconds)
    return Report.of(
        [
            ok("settings", f"GROVE_HOME is {settings.home}"),
            daemon,
            *store,
            *check_model(settings, served, seconds, call=call_model),
            *check_embeddings(settings, served),
            # With an address, the daemon's paths are on another machine and these are for shipping.
            *check_watched(settings, None if settings.url else status),
            *check_hooks(settings),
            *check_spool(settings),
        ]
    )

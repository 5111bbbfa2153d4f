"""Makes the demo's home, and asks it the questions that show what Grove is for."""

from datetime import date, datetime, timedelta
from pathlib import Path

from grove.cli.demo.story import SOURCE, last_full_week, play
from grove.client.client import Client
from grove.core.changes import Receipt
from grove.core.errors import InvalidInput
from grove.core.records import Record
from grove.core.schemas.recollection import Recollection
from grove.core.settings import (
    CaptureSettings,
    ModelSettings,
    Settings,
    StoreSettings,
    load_settings,
)
from grove.core.values import Value

BLOCKER = "atlas/blocker:vendor-api"
QUESTION = "make failed charges retry more often"


class Tour(Value):
    thursday: date
    now: Record
    on_thursday: Record
    believed_on_thursday: Record
    receipt: Receipt
    recall: Recollection


def demo_settings(home: Path, port: int | None) -> Settings:
    """Whatever the environment names, the demo touches no real store and calls no model."""
    own = {
        "url": None,
        "token": None,
        "review": "auto",
        "watch": [home / "logs"],
        "store": StoreSettings(),
        "model": ModelSettings(),
        "capture": CaptureSettings(host="demo"),
    }
    return load_settings(home=home, port=port).model_copy(update=own)


def prepare(settings: Settings) -> date:
    """Plays the history, unless this home has it already. Returns the story's last Monday."""
    marker = settings.home / "demo-week"
    if marker.exists():
        return date.fromisoformat(marker.read_text(encoding="utf-8"))
    if settings.home.exists() and any(settings.home.iterdir()):
        raise InvalidInput(f"{settings.home} is not empty. Give the demo a folder of its own.")
    monday = last_full_week(datetime.now(settings.zone).date())
    play(settings, monday)
    marker.write_text(monday.isoformat(), encoding="utf-8")
    return monday


def take_tour(client: Client, monday: date) -> Tour:
    thursday = monday + timedelta(days=3)
    signing = {"op": "put", "id": "document:coinpetal-contract", "status": "signed"}
    directive = {"operation_id": "demo", "project": "atlas", "author": SOURCE, "changes": [signing]}
    receipt = client.direct(directive)
    assert isinstance(receipt, Receipt)  # nothing is spooled without an address
    return Tour(
        thursday=thursday,
        now=client.get(BLOCKER),
        on_thursday=client.get(BLOCKER, valid_at=thursday),
        believed_on_thursday=client.get(BLOCKER, valid_at=thursday, known_at=thursday),
        receipt=receipt,
        recall=client.recall(QUESTION, project="atlas", limit=3, max_tokens=450),
    )

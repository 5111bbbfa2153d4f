"""Small steps that the upkeep tests share. All their data is invented."""

import json
from datetime import timedelta

from tests.support.grove import put
from tests.support.model import claims


def ledger(grove):
    """How many revisions and receipts there are."""
    with grove.memory.store.read() as tx:
        return len(list(tx.revisions.scan())), len(list(tx.receipts.scan()))


def links_of(grove, id, **more):
    return {(link.from_, link.verb, link.to) for link in grove.get(id, **more).links}


def asked(request):
    """The sections of the prompt in a request to the model."""
    return json.loads(request["messages"][0]["content"])


def replying(section, *items):
    """Gives these claims to a prompt that has the section, and none to any other."""
    return lambda request: claims(*items) if section in asked(request) else claims()


def observe(grove, key, title, conversation=None, **more):
    """An observation that quotes a turn, by default in a conversation of its own."""
    [turn] = grove.say(f"Today: {title}", conversation=conversation or key, **more)
    evidence = [{"locator": turn, "quote": title}]
    grove.direct(put(f"observation:{key}", title=title, evidence=evidence), **more)
    return f"{more.get('project', 'atlas')}/observation:{key}"


def pattern(*records, title="Exports time out at month end", body="Seen more than once."):
    return {"kind": "pattern", "records": list(records), "title": title, "body": body}


def due_tomorrow(clock, locator, **more):
    return {"locator": locator, "due": (clock() + timedelta(days=1)).isoformat(), **more}

"""A Grove in the test's own process, driven through its operations."""

import json
from copy import copy
from datetime import UTC, datetime, timedelta
from itertools import count

from grove.client.client import Client
from grove.client.connection import Connection
from grove.client.local import LocalTransport
from grove.core.settings import load_settings
from grove.features.memory import Memory

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (
    datetime(2026, 9, 21 + day, 9, tzinfo=UTC) for day in range(5)
)
_turn_numbers = count(1)


class Clock:
    """Stands still until it is moved."""

    def __init__(self, now=MONDAY):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)


class Grove:
    """Its helpers work in the project `atlas` unless told otherwise."""

    def __init__(self, clock, **settings):
        self.clock = clock
        self.memory = Memory(load_settings(**settings), clock)
        self._use(LocalTransport(self.memory))

    def _use(self, transport):
        self._transport = transport
        self.connection = Connection(self.memory.settings, print, transport)
        self.client = Client._over(self.connection)

    def as_token(self, name, **request):
        """The same Grove, as a new named token sees it."""
        secret = self.call("POST", "/v1/tokens", name=name, **request)["token"]
        other = copy(self)
        other._use(LocalTransport(self.memory, self.memory.tokens.recognise(secret)))
        return other

    def call(self, method, route, id=None, **data):
        """Any operation, by its declared path. Returns JSON; raises a GroveError."""
        plain = json.loads(json.dumps(data, default=lambda moment: moment.isoformat()))
        return self._transport.call(method, route, plain, id, None)

    def direct(self, *changes, project="atlas", **more):
        return self.client.direct({"project": project, "changes": list(changes), **more})

    def state(self, *changes, project="atlas"):
        """As a person does, in the viewer or at a terminal."""
        return self.connection.write({"project": project, "changes": list(changes)}, by_person=True)

    def get(self, id, project="atlas", **times):
        return self.client.get(id, project=project, **times)

    def history(self, id, project="atlas"):
        return self.client.history(id, project=project).revisions

    def recall(self, query, project="atlas", **more):
        return self.client.recall(query, project=project, **more)

    def say(
        self, *texts, role="human", project="atlas", conversation="c1", at=None, detail=None, **more
    ):
        """Stores turns, and returns their ids."""
        turns = [
            {
                "id": f"{next(_turn_numbers):032x}",
                "conversation": conversation,
                "project": project,
                "role": role,
                "text": text,
                "at": at or self.clock(),
                "source": {"path": f"/logs/{conversation}.jsonl", "line": line},
                "detail": detail or {},
            }
            for line, text in enumerate(texts, start=1)
        ]
        self.call("POST", "/v1/turns", turns=turns, **more)
        return [turn["id"] for turn in turns]

    def run(self, phase):
        return self.call("POST", f"/v1/phases/{phase}")

    def status(self):
        return self.client.status()

    def inbox(self):
        return self.call("GET", "/v1/inbox")["items"]

    def review(self, item, decision, **more):
        return self.call("POST", "/v1/inbox/{id}", item["id"], decision=decision, **more)

    def failures(self, **more):
        return self.call("GET", "/v1/failures", **more)["failures"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.memory.close()


def put(id, **fields):
    return {"op": "put", "id": id, **fields}


def link(source, verb, target, **more):
    return {"op": "link", "from": source, "verb": verb, "to": target, **more}


def retract(id, **more):
    return {"op": "retract", "id": id, "reason": "it was never so", **more}


def outcomes(receipt):
    return [item.outcome.value for item in receipt.items]


def log_line(content, role="user", **more):
    """One line of a plain log."""
    line = {"role": role, "content": content, "project": "atlas", "conversation": "c1", **more}
    return json.dumps(line, ensure_ascii=False) + "\n"

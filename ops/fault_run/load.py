"""The work that must survive: directives, log lines, and a model that notes every turn."""

import random
import re
import threading
from itertools import count, cycle

import httpx2

from ops.fault_run.log_files import LogFile
from tests.support.grove import put
from tests.support.model import claims
from tests.support.processes import TOKEN

_NEW_TURN = re.compile(r'<turn label="(t\d+)"[^>]*>\n(Café (\S+) opened)\n')


def directive(key):
    """Two changes, so that half a directive would show."""
    changes = [put(f"{kind}:{key}", title=f"{kind} {key}") for kind in ("task", "goal")]
    return {"operation_id": key, "project": "atlas", "changes": changes}


class Load:
    def __init__(self, urls, logs, seed, stretch):
        self.acknowledged = {}  # a receipt's id, by the directive's key
        self.logs = [LogFile(logs / "0.jsonl", "c0"), LogFile(logs / "1.jsonl", None)]
        self.replays = 0
        self.refusals = 0
        self.surprises = []
        self.finishing = threading.Event()
        self._abandoned = threading.Event()
        self._stretch = stretch
        self._threads = [
            threading.Thread(target=target, args=arguments, daemon=True)
            for number in range(2)
            for target, arguments in (
                (self._direct, (number, urls[number:] + urls[:number])),
                (self._append, (self.logs[number], random.Random(seed + number))),
            )
        ]

    @property
    def lines(self):
        return [key for log in self.logs for key in log.keys]

    def is_done(self):
        return not any(thread.is_alive() for thread in self._threads)

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.finishing.set()
        self._abandoned.set()
        for thread in self._threads:
            thread.join()

    def _direct(self, writer, urls):
        headers, addresses = {"Authorization": f"Bearer {TOKEN}"}, cycle(urls)
        with httpx2.Client(headers=headers, timeout=3 * self._stretch, trust_env=False) as http:
            for number in count():
                key = f"w{writer}-{number}"
                while not self._send(http, next(addresses), key):
                    if self._abandoned.wait(0.1):
                        return
                if self.finishing.wait(0.3 * self._stretch):
                    return

    def _send(self, http, url, key):
        try:
            response = http.post(f"{url}/v1/directives", json=directive(key))
        except httpx2.TransportError:
            return False
        if response.status_code == 200:
            self.acknowledged[key] = response.json()["id"]
            self.replays += response.json()["replayed"]
        elif response.status_code == 503:
            self.refusals += 1
        else:
            self.surprises.append(f"directive {key} got {response.status_code}: {response.text}")
        return response.status_code != 503

    def _append(self, log, chance):
        def pause():
            return self.finishing.wait(0.25 * self._stretch)

        while not pause():
            with log.between_lines:
                log.write_line(chance.random(), pause)


class Scribe:
    """Replies with one claim for each new turn, so a turn interpreted twice has two revisions."""

    def __init__(self):
        self._calls = count(1)

    def __call__(self, request):
        new = request["messages"][0]["content"].rpartition("<new>")[2]
        call = [{"name": "call", "value": str(next(self._calls))}]
        return claims(
            *(
                {"op": "put", "id": f"system:{key}", "title": key, "attributes": call}
                | {"turn": label, "quote": text}
                for label, text, key in _NEW_TURN.findall(new)
            )
        )

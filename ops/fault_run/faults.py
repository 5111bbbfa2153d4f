"""The faults. Each makes sure that it struck, and returns once its cause has been lifted."""

import signal
import threading
from contextlib import contextmanager
from itertools import cycle

from ops.fault_run.cluster import PATIENCE
from ops.fault_run.daemon import KILL_FILE
from ops.fault_run.log_files import line_text
from tests.support.model import error, message
from tests.support.waiting import until

_LOCKS_HELD = """
    SHOW TRANSACTIONS YIELD status, activeLockCount, metaData
    WHERE status = 'Running' AND activeLockCount > 0 AND metaData.pid = $pid
    RETURN activeLockCount
"""
_RECENT_TURNS = 1_000
_HOUR = 3_600
_CLOCK_OFFSETS = [365 * 24 * _HOUR, 0, 2 * _HOUR, 0, -2 * _HOUR, 0]  # each round ends right
_BAD_REPLIES = [
    error(503),
    message("Nice weather."),
    error(429),
    message('{"claims": [', stop_reason="max_tokens"),
    (200, b"{", {}),
]


class Faults:
    def __init__(self, cluster, load, model, chance):
        self._cluster = cluster
        self._load = load
        self._model = model
        self._chance = chance
        self._offsets = cycle(_CLOCK_OFFSETS)
        self._bad_replies = cycle(_BAD_REPLIES)

    def a_round(self):
        """Fifty faults, in an order of chance."""
        kills = [self.kill_in_a_model_call, self.kill_in_extraction, self.kill_every_daemon]
        light = [self.fail_the_model] * len(_BAD_REPLIES)
        light += [self.step_the_clock] * len(_CLOCK_OFFSETS)
        light += [self.rotate_a_log] * 5 + [self.cut_a_logs_start] * 3
        if self._cluster.neo4j:
            of_the_store = [self.pause_past_the_lease, self.pause_in_a_commit, self.kill_neo4j]
            faults = kills + 2 * light + of_the_store + 6 * [self.rotate_a_log]
        else:
            of_the_store = [self.pause_the_daemon, self.lock_the_store, self.move_the_store]
            faults = kills + 2 * light + 3 * of_the_store
        return self._chance.sample(faults, len(faults))

    def await_progress(self):
        """Directives are acknowledged, and turns are interpreted."""
        acknowledged, interpreted = len(self._load.acknowledged), self._interpreted()
        until(lambda: len(self._load.acknowledged) > acknowledged + 1, PATIENCE)
        until(lambda: self._interpreted() > interpreted, PATIENCE, every=0.2)

    def kill_in_a_model_call(self):
        with self._held_model_call() as daemon:
            daemon.kill()
        self._replace(daemon)

    def kill_in_extraction(self):
        def dead():
            return next((d for d in self._cluster.daemons if d.process.poll() is not None), None)

        (self._cluster.folder / KILL_FILE).touch()
        self._replace(until(dead, PATIENCE))

    def step_the_clock(self):
        self._cluster.set_clock(next(self._offsets))

    def rotate_a_log(self):
        self._chance.choice(self._load.logs).rotate(compress=self._chance.random() < 0.3)

    def cut_a_logs_start(self):
        log = self._chance.choice(self._load.logs)
        log.cut_start(self._await_capture, in_place=self._chance.random() < 0.5)

    def pause_the_daemon(self):
        with self._held_model_call() as daemon:
            daemon.process.send_signal(signal.SIGSTOP)
        written = len(self._load.lines)
        until(lambda: len(self._load.lines) > written + 2, PATIENCE)
        daemon.process.send_signal(signal.SIGCONT)

    def lock_the_store(self):
        with self._cluster.store.write():
            written = len(self._load.lines)
            until(lambda: len(self._load.lines) > written + 2, PATIENCE)

    def move_the_store(self):
        path = self._cluster.folder / "home-0" / "grove.db"
        moved, refused = path.rename(path.with_name("moved")), self._load.refusals
        assert self._cluster.daemons[0].client.status().health == "failing"
        until(lambda: self._load.refusals > refused, PATIENCE)
        moved.rename(path)

    def pause_past_the_lease(self):
        with self._held_model_call() as daemon:
            daemon.process.send_signal(signal.SIGSTOP)
        self.await_progress()
        before = _failed_runs(daemon)
        daemon.process.send_signal(signal.SIGCONT)  # it wakes with the model's reply in hand
        until(lambda: _failed_runs(daemon) > before, PATIENCE, every=0.2)

    def fail_the_model(self):
        self._model.queued.append(next(self._bad_replies))
        until(lambda: not self._model.queued, PATIENCE)

    def pause_in_a_commit(self):
        """The paused daemon holds the lock that every writer needs, until Neo4j times it out."""
        process = self._cluster.daemons[0].process

        def caught():
            process.send_signal(signal.SIGSTOP)
            # Asked again, since a commit that was already on its way would free the lock.
            if all(self._cluster.neo4j.cypher(_LOCKS_HELD, pid=process.pid) for _ in range(5)):
                return True
            process.send_signal(signal.SIGCONT)
            return False

        until(caught, PATIENCE, every=0.05)
        self.await_progress()
        process.send_signal(signal.SIGCONT)

    def kill_neo4j(self):
        self._cluster.neo4j.kill()
        for daemon in self._cluster.daemons:
            assert daemon.http.get("/healthz").status_code == 200
            assert daemon.http.get("/readyz").status_code == 503
            assert daemon.client.status().health == "failing"
        self._cluster.neo4j.start()

    def kill_every_daemon(self):
        for daemon in self._cluster.daemons:
            daemon.kill()
        for daemon in self._cluster.daemons.copy():
            self._cluster.restart(daemon)

    def _replace(self, daemon):
        if len(self._cluster.daemons) > 1:
            self.await_progress()  # the other one takes over
        self._cluster.restart(daemon)

    def _await_capture(self, key):
        def is_stored():
            with self._cluster.store.read() as tx:
                latest = tx.turns.scan(after=tx.head.seq - _RECENT_TURNS)
                return any(turn.text == line_text(key) for turn in latest)

        until(is_stored, PATIENCE, every=0.1)

    @contextmanager
    def _held_model_call(self):
        """Gives the daemon that waits for the model. The reply is sent on leaving."""
        asked, answer = threading.Event(), threading.Event()

        def reply(request):
            asked.set()
            answer.wait(PATIENCE)
            return self._model.always(request)

        self._model.queued.append(reply)
        assert asked.wait(PATIENCE), "no daemon called the model"
        try:
            yield until(self._cluster.update_holder, PATIENCE)
        finally:
            answer.set()

    def _interpreted(self):
        with self._cluster.store.read() as tx:
            return sum(thread.cursor for thread in tx.threads.all())


def _failed_runs(daemon):
    events = daemon.events()
    return sum(e.get("outcome") == "failed" or e.get("job") == "update" for e in events)

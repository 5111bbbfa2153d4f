"""The faults. Each makes sure that it struck, and returns once its cause has been lifted."""

import signal
import threading
from contextlib import contextmanager

from ops.fault_run.cluster import PATIENCE
from tests.support.model import error, message
from tests.support.waiting import until

_LOCKS_HELD = """
    SHOW TRANSACTIONS YIELD status, activeLockCount, metaData
    WHERE status = 'Running' AND activeLockCount > 0 AND metaData.pid = $pid
    RETURN activeLockCount
"""


class Faults:
    def __init__(self, cluster, load, model):
        self._cluster = cluster
        self._load = load
        self._model = model

    def all(self):
        return [
            self.kill_in_a_model_call,
            self.pause_past_the_lease,
            self.fail_the_model,
            self.pause_in_a_commit,
            self.kill_neo4j,
            self.kill_both_daemons,
        ]

    def await_progress(self):
        """Directives are acknowledged, and turns are interpreted."""
        acknowledged, interpreted = len(self._load.acknowledged), self._interpreted()
        until(lambda: len(self._load.acknowledged) > acknowledged + 1, PATIENCE)
        until(lambda: self._interpreted() > interpreted, PATIENCE, every=0.2)

    def kill_in_a_model_call(self):
        with self._held_model_call() as daemon:
            daemon.kill()
        self.await_progress()
        self._cluster.restart(daemon)

    def pause_past_the_lease(self):
        with self._held_model_call() as daemon:
            daemon.process.send_signal(signal.SIGSTOP)
        self.await_progress()
        before = _failed_runs(daemon)
        daemon.process.send_signal(signal.SIGCONT)  # it wakes with the model's reply in hand
        until(lambda: _failed_runs(daemon) > before, PATIENCE, every=0.2)

    def fail_the_model(self):
        cut_off = message('{"claims": [', stop_reason="max_tokens")
        replies = [error(503), message("Nice weather."), error(429), cut_off, (200, b"{", {})]
        self._model.queued.extend(replies)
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

    def kill_both_daemons(self):
        for daemon in self._cluster.daemons:
            daemon.kill()
        for daemon in self._cluster.daemons.copy():
            self._cluster.restart(daemon)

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

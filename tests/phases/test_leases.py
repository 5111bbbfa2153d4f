import subprocess
import sys

import pytest

from grove.core.errors import LeaseLost
from grove.phases.leases import LEASES, Lease
from tests.support.model import claims
from tests.support.waiting import until


def holding(grove):
    with grove.memory.store.read() as tx:
        return LEASES.on(tx.session).get("update")


def rewrite(grove, **fields):
    with grove.memory.store.write() as tx:
        entries = LEASES.on(tx.session)
        entries.put("update", entries.get("update").model_copy(update=fields))


@pytest.fixture
def lease(grove):
    made = []
    yield (
        lambda seconds=3_000: made.append(Lease(grove.memory.store, "update", seconds)) or made[-1]
    )
    for one in made:
        one.release()


def test_a_lease_has_one_holder_until_it_runs_out(grove, lease):
    first, second = lease(), lease()
    assert first.acquire()
    grove.clock.advance(seconds=2_999)
    assert not second.acquire()

    grove.clock.advance(seconds=1)
    assert second.acquire()
    with pytest.raises(LeaseLost), grove.memory.store.write() as tx:
        first.check(tx)
    first.release()
    assert not lease().acquire()

    second.release()
    assert lease().acquire()


def test_a_living_holder_renews_its_lease(grove, lease):
    assert lease(0.3).acquire()
    first = holding(grove)
    grove.clock.advance(seconds=10)

    until(lambda: holding(grove).expires > grove.clock())
    assert holding(grove).since == first.since
    assert not lease().acquire()


def test_a_dead_process_frees_its_lease_early_only_on_its_own_machine(grove, lease):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        assert lease().acquire()
    here = holding(grove).machine

    rewrite(grove, pid=ended.pid, machine="elsewhere")
    assert not lease().acquire()
    rewrite(grove, machine=here)
    assert lease().acquire()


def test_a_daemon_that_lost_its_lease_cannot_commit_what_the_model_said(open_grove, model):
    grove = open_grove(model=model.settings, store={"lease_seconds": 3_000})
    rival = Lease(open_grove().memory.store, "update", 3_000)
    grove.say("Can you ship billing?")
    claim = {"op": "put", "id": "task:ship", "title": "Ship", "turn": "t1", "quote": "ship billing"}

    def after_a_long_pause(_):
        grove.clock.advance(hours=1)
        rival.acquire()
        return claims(claim)

    model.queued.extend([after_a_long_pause, claims(claim)])
    run = grove.run("update")

    status = grove.status()
    assert (run["outcome"], run["receipts"]) == ("failed", [])
    assert "taken over" in run["error"]
    assert (status.records, status.backlog.interpret, status.failures) == (0, 1, 0)

    rival.release()
    assert grove.run("update")["outcome"] == "ok"
    assert len(grove.history("task:ship")) == 1

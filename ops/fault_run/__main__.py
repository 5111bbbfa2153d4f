"""Strikes the daemons with every fault in each round, then checks that all is there just once."""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from ops.fault_run import audit
from ops.fault_run.cluster import PATIENCE, Cluster, Neo4j
from ops.fault_run.faults import Faults
from ops.fault_run.load import Load, Scribe
from tests.support import isolation
from tests.support.model import ScriptedModel
from tests.support.processes import Processes
from tests.support.waiting import until


def run(folder, store, rounds, seed, stretch):
    """Returns what is wrong."""
    started = time.monotonic()

    def say(text):
        print(f"{time.monotonic() - started:6.1f} s  {text}", flush=True)

    with ExitStack() as stack:
        server = None
        if store == "neo4j":
            server = stack.enter_context(closing(Neo4j(folder / "neo4j")))
            server.start()
        model = stack.enter_context(ScriptedModel())
        model.always = Scribe()
        command = [sys.executable, "-m", "ops.fault_run.daemon", str(folder)]
        processes = stack.enter_context(Processes(folder, command))
        cluster = Cluster(folder, server, processes, model, stretch)
        stack.callback(cluster.store.close)
        load = stack.enter_context(Load(cluster.urls, cluster.logs, seed, stretch))
        faults, struck = Faults(cluster, load, model, random.Random(seed)), Counter()
        faults.await_progress()
        for _ in range(rounds):
            for fault in faults.a_round():
                name = fault.__name__.replace("_", " ")
                say(name)
                fault()
                struck[name] += 1
                faults.await_progress()
        load.finishing.set()
        until(load.is_done, PATIENCE)
        audit.settle(cluster)
        say(f"{struck.total():,} faults: " + ", ".join(f"{n} {name}" for name, n in struck.items()))
        say(
            f"checking {len(load.acknowledged)} directives ({load.replays} replayed) and "
            f"{len(load.lines)} log lines, after {len(model.requests)} model calls"
        )
        wrong = audit.discrepancies(cluster, load) or audit.unnoticed_damage(cluster, load)
        say("FAILED" if wrong else "each is there once, and the check saw 8 planted errors")
        return wrong


def main():
    parser = argparse.ArgumentParser(prog="python -m ops.fault_run", description=__doc__)
    parser.add_argument("--store", choices=("sqlite", "neo4j"), default="neo4j")
    parser.add_argument("--rounds", type=int, default=2, help="of 50 faults each")
    parser.add_argument("--seed", type=int, default=1, help="orders the faults")
    parser.add_argument(
        "--stretch",
        type=int,
        default=1,
        choices=range(1, 6),
        help="multiplies leases, time limits and the load's pauses, for a busy machine",
    )
    options = parser.parse_args()
    isolation.install()
    os.environ["PYTHONPATH"] = str(isolation.ROOT)  # the daemons start in another folder
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the children are ended too
    folder = Path(tempfile.mkdtemp(prefix="grove-fault-run-"))
    print(f"Logs are in {folder}, which is kept only if the run fails.", flush=True)
    if wrong := run(folder, options.store, options.rounds, options.seed, options.stretch):
        sys.exit("\n".join(wrong))
    shutil.rmtree(folder)


main()

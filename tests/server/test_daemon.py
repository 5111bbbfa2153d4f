import os
import resource
import signal
import socket
import subprocess
import threading

import pytest

from tests.support.grove import log_line, put
from tests.support.model import claims
from tests.support.waiting import until

linux_only = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


@linux_only
def test_systemd_hears_ready_then_heartbeats_then_stopping(processes, tmp_path):
    name = f"grove-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{name}")
        manager.settimeout(60)
        process = processes.start(
            "serve", "--port", 0, env={"NOTIFY_SOCKET": f"@{name}"}, stderr=subprocess.DEVNULL
        )
        assert manager.recv(99) == b"READY=1"
        assert (tmp_path / "home" / "daemon.json").exists()
        assert [manager.recv(99), manager.recv(99)] == [b"WATCHDOG=1"] * 2

        process.terminate()

        assert set(iter(lambda: manager.recv(99), b"STOPPING=1")) <= {b"WATCHDOG=1"}
    assert process.wait(60) == 0
    assert not (tmp_path / "home" / "daemon.json").exists()


def test_sigterm_abandons_a_hung_model_call_and_the_next_start_does_that_batch_once(
    processes, model, tmp_path
):
    (tmp_path / "a.jsonl").write_text(log_line("We must ship billing."))
    quick = {"every_seconds": 0.1, "quiet_seconds": 0, "retry_seconds": 0.1}
    settings = {"model": model.settings, "update": quick, "watch": tmp_path / "a.jsonl"}
    claim = {"op": "put", "id": "task:ship", "title": "Ship", "turn": "t1", "quote": "ship billing"}
    ended = threading.Event()
    model.queued.extend([lambda _: ended.wait(200) and claims(claim), claims(claim)])
    daemon = processes.serve(**settings)
    until(lambda: model.requests)

    daemon.process.send_signal(signal.SIGTERM)

    assert daemon.process.wait(60) == 0
    ended.set()
    assert [e["abandoned_work"] for e in daemon.events() if e["event"] == "stopped"] == [True]
    client = processes.serve(**settings).client
    until(lambda: client.status().backlog.interpret == 0)
    assert len(client.history("atlas/task:ship").revisions) == 1
    assert client.status().health == "ok"


@linux_only
def test_a_disk_that_fills_loses_nothing_acknowledged_and_recovers(processes, tmp_path):
    log = tmp_path / "a.jsonl"
    log.write_text(log_line("before"))
    daemon = processes.serve("--watch", log)
    until(lambda: daemon.client.status().turns == 1)

    def write(number):
        changes = [put(f"task:t{number}", title=f"T{number}", body="word " * 4_000)]
        body = {"project": "atlas", "operation_id": f"op{number}", "changes": changes}
        return daemon.http.post("/v1/directives", json=body)

    def limit(size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit((tmp_path / "home" / "grove.db-wal").stat().st_size + 600_000)
    stored, refusal = next(
        (n, response) for n in range(500) if (response := write(n)).status_code != 200
    )
    assert stored > 0
    assert refusal.status_code == 503
    assert "Check its disk for space" in refusal.json()["detail"]
    with log.open("a") as file:
        file.write(log_line("while full " * 30_000))
    until(lambda: daemon.client.status().health != "ok")
    assert (daemon.client.status().records, daemon.client.status().turns) == (stored, 1)

    limit(resource.RLIM_INFINITY)
    assert write(stored).json()["replayed"] is False
    until(lambda: (status := daemon.client.status()).health == "ok" and status.turns == 2)
    daemon.kill()
    assert processes.json("status")["records"] == stored + 1

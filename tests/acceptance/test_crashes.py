"""`kill -9` at random moments, on real processes and both stores."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

from tests.support.grove import log_line, put
from tests.support.model import claims
from tests.support.waiting import until


def test_killing_capture_loses_nothing_and_stores_nothing_twice(
    processes, store, open_grove, tmp_path
):
    observer, chance, log = open_grove(), random.Random(1), tmp_path / "a.jsonl"
    written, stored_at_kill = [], []
    for _ in range(3):
        written += [f"line {n % 900}" for n in range(len(written), len(written) + 3_000)]
        log.write_text("".join(map(log_line, written)))
        mark = len(written) - chance.randrange(2_000, 2_900)
        daemon = processes.serve("--watch", log, store=store)
        until(lambda mark=mark: observer.status().turns >= mark, every=chance.uniform(0.001, 0.01))
        daemon.kill()
        stored_at_kill.append(observer.status().turns / len(written))

    processes.json("run", "update", store=store, watch=log)
    assert min(stored_at_kill) < 1, "no kill came in the middle of a reading"
    assert [turn.text for turn in observer.client.turns()] == written
    assert observer.status().backlog.interpret == len(written)


def test_killing_update_interprets_each_turn_exactly_once(processes, store, open_grove, model):
    def one_task_a_turn(request):
        new = request["messages"][0]["content"].partition("<new>")[2]
        found = re.findall(r'label="(t\d+)".*\n(job (\d+))', new)
        return claims(
            *(
                {"op": "put", "id": f"task:j{n}", "title": q, "turn": t, "quote": q}
                for t, q, n in found
            )
        )

    observer, chance = open_grove(), random.Random(2)
    observer.say(*(f"job {number}" for number in range(60)))
    model.always = one_task_a_turn
    settings = {"store": store, "model": model.settings, "update": {"batch_turns": 3}}
    for _ in range(3):
        calls = len(model.requests) + chance.randint(1, 4)
        process = processes.start("run", "update", settings=settings)
        until(lambda calls=calls: len(model.requests) >= calls, every=chance.uniform(0.001, 0.03))
        process.kill()
        process.wait()
    assert observer.status().backlog.interpret > 0

    processes.json("run", "update", **settings)
    assert [record.revision for record in observer.client.records()] == [1] * 60
    assert observer.status().backlog.interpret == 0


def test_two_processes_write_to_one_store_without_a_lock_error(processes, store, open_grove):
    clients = [open_grove().client, processes.serve(store=store).client]

    def write(number):
        return clients[number % 2].direct({"changes": [put(f"task:t{number}", title="T")]})

    with ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(write, range(40)))

    assert len({receipt.recorded_at for receipt in receipts}) == 40
    assert [client.status().records for client in clients] == [40, 40]

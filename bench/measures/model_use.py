"""Calls and tokens to interpret real logs, against a scripted server that keeps nothing.

Tokens are estimated from the requests' length. A real model adds its replies and its records.
"""
# The scripted server is the tests', which have no types.
# mypy: allow-untyped-calls

from collections.abc import Iterator

from bench.context import Context, Row
from bench.driver import Driver
from grove.core.token_sizes import CHARACTERS_PER_TOKEN
from tests.support.model import ScriptedModel, claims


def measure(context: Context) -> Iterator[Row]:
    logs = context.log_files()
    with ScriptedModel() as model:
        # A reply without usage makes Grove charge its own estimate of the request.
        status, reply, headers = claims()
        model.always = status, {k: v for k, v in reply.items() if k != "usage"}, headers
        named = model.settings | {"daily_tokens": 10**9}
        with context.open(model=named, embedding={"model": "none"}) as grove:
            grove.ingest(*logs)
            run = grove.run("update")
            waiting = grove.get("/v1/status")["backlog"]["interpret"]
            humans = _count_human_turns(grove)
        calls, batches = len(model.requests), run["counts"].get("batches", 0)
    yield Row(
        measure=f"Model calls on {len(logs)} real logs",
        target="one call a batch",
        figure=f"{calls} calls for {batches} batches; {waiting} turns left waiting",
        met=calls == batches and not waiting,
    )
    yield Row(
        measure=f"Model use for each 100 human turns (of {humans:,})",
        figure=f"{100 * calls / humans:.1f} calls and {100 * run['tokens'] / humans:,.0f} input "
        f"tokens, estimated at {CHARACTERS_PER_TOKEN} characters each",
    )


def _count_human_turns(grove: Driver) -> int:
    count, after = 0, 0
    while after is not None:
        page = grove.get("/v1/turns", role="human", limit=1_000, after=after)
        count, after = count + len(page["turns"]), page["next"]
    return count

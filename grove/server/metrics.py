"""Prometheus metrics: the status as gauges, and the requests that this daemon has served."""

import time
from collections.abc import Iterator, Mapping

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grove.core.callers import OWNER
from grove.core.schemas.status import Status
from grove.features.memory import Memory
from grove.features.routes.table import authorise
from grove.server.routes import BEARER, PROBLEMS

_SECONDS = (0.01, 0.05, 0.25, 1, 5, 30)


def mount_metrics(app: FastAPI, memory: Memory) -> None:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_StatusCollector(memory))
    app.add_middleware(_Metered, registry=registry)

    @app.get("/metrics", response_class=PlainTextResponse, responses=PROBLEMS, dependencies=BEARER)
    def metrics(request: Request) -> Response:
        """For Prometheus. It answers while the store is down. Needs a token for all projects."""
        authorise(request.state.caller, "read", all_projects=True)
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Metered:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._requests = Counter(
            "grove_http_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "grove_http_request_seconds",
            "Time to answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.monotonic(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting)
        finally:
            # The route's name and never the path, which holds ids and has no end of values.
            route = getattr(scope.get("route"), "name", None) or "other"
            self._requests.labels(route, status).inc()
            self._seconds.labels(route).observe(time.monotonic() - started)


class _StatusCollector(Collector):
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def collect(self) -> Iterator[Metric]:
        status = self._memory.health.status(OWNER)
        states = {state: status.health == state for state in ("ok", "degraded", "failing")}
        yield _labelled("health", "1 for the present state.", "state", states)
        yield _labelled("build_info", "The running version.", "version", {status.version: 1})
        for name, meaning, value in _gauges(status):
            yield GaugeMetricFamily(f"grove_{name}", meaning, value)
        yield _labelled("store_bytes", "About what the store holds.", "part", status.store_bytes)
        phases = status.phases.items()
        paused = {name: state.paused_until is not None for name, state in phases}
        yield _labelled("phase_paused", "1 until the phase runs soundly again.", "phase", paused)
        succeeded = {name: s.last_success.timestamp() for name, s in phases if s.last_success}
        yield _labelled(
            "phase_last_success_timestamp_seconds", "The last sound run.", "phase", succeeded
        )


def _gauges(status: Status) -> list[tuple[str, str, float | None]]:
    backlog, model = status.backlog, status.model
    if backlog is None or model is None:  # the rest is unknown, which is not zero
        return [("store_up", "1 if the store answers.", 0)]
    return [
        ("store_up", "1 if the store answers.", 1),
        ("turns", "Turns stored.", status.turns),
        ("records", "Records stored.", status.records),
        ("links", "Links that hold now.", status.links),
        ("open_failures", "Open entries of the failure ledger.", status.failures),
        ("inbox_items", "Items that wait for a person.", status.inbox),
        ("capture_backlog_bytes", "Unread bytes of this daemon's logs.", backlog.capture),
        ("embed_backlog_items", "Items without a vector.", backlog.embed),
        ("interpret_backlog_turns", "Turns not interpreted.", backlog.interpret),
        ("interpret_lag_seconds", "The longest wait of such a turn.", status.lag_seconds),
        ("search_hybrid", "1 if search uses embeddings too.", status.search == "hybrid"),
        ("model_named", "1 if the settings name a model.", model.name is not None),
        ("model_tokens_today", "Tokens spent today, by all daemons.", model.tokens_today),
        ("model_calls_today", "Model calls today, by all daemons.", model.calls_today),
        ("model_daily_tokens", "The daily budget.", model.daily_tokens),
    ]


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"grove_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family

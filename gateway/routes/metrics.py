"""/metrics for Prometheus, and pushing the same to a Pushgateway. No label holds a user, a tenant or any text."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from http.client import HTTPException

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, push_to_gateway
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from actors.logs import cause_of, log
from experience_memory.wire.service import Status
from gateway.calls import Call, Nothing, user_for
from gateway.keys import DEFAULT_TENANT, Principal
from gateway.operations.operating import status
from gateway.service import Service
from memory.errors import NotFoundError, UnavailableError
from memory.values import UserKey

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_JOB = "experience-memory"
_PUSH_SECONDS = 10
_SETTINGS_SECONDS = 5
"""How soon a reloaded endpoint or interval takes effect."""


class _State(Collector):
    """The status as last read."""

    def __init__(self) -> None:
        self.status: Status | None = None

    def collect(self) -> Iterator[Metric]:
        if (found := self.status) is None:
            return
        restarts = CounterMetricFamily("em_actor_restarts", "Restarts since the service started.", labels=["actor"])
        for actor in found.actors:
            restarts.add_metric([actor.name], actor.restarts)
        yield restarts
        running = {actor.name: actor.state == "running" for actor in found.actors}
        yield _gauge("em_actor_up", "Whether the actor serves.", "actor", running)
        answering = {name: store.state == "up" for name, store in found.stores.items()}
        yield _gauge("em_store_up", "Whether the store answers.", "store", answering)
        yield _gauge("em_queue_depth", "Reports that wait, by stage.", "queue", found.queues.model_dump())
        yield _gauge("em_build_info", "The release.", "version", {found.version: 1})
        extractor = found.extractor
        for name, description, value in (
            ("em_fallbacks_in_force", "Rows of the fallback matrix that apply now.", len(found.fallbacks)),
            ("em_model_waiting", "Whether extraction waits out a model's outage.", bool(extractor.waiting_reason)),
            ("em_model_replaced", "Whether the reader stands in for the model.", bool(extractor.fallback_reason)),
            ("em_model_tokens_today", "Tokens that the small model has used today.", extractor.tokens_today),
        ):
            yield GaugeMetricFamily(name, description, value)


def _gauge(name: str, description: str, label: str, values: dict[str, int] | dict[str, bool]) -> Metric:
    gauge = GaugeMetricFamily(name, description, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


class _Metrics:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._registry, self._state = CollectorRegistry(), _State()
        self._registry.register(self._state)
        route = ("method", "route")
        self._requests = Counter("em_requests", "Requests answered.", (*route, "status"), registry=self._registry)
        self._seconds = Histogram(
            "em_request_seconds", "Time to answer.", route, buckets=_BUCKETS, registry=self._registry
        )

    @web.middleware
    async def count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        began, route = time.perf_counter(), request.match_info.route
        response = await handler(request)
        # The route's pattern, never the path, which holds ids.
        labels = (route.method, route.resource.canonical) if route.resource else ("*", "unknown")
        self._requests.labels(*labels, response.status).inc()
        self._seconds.labels(*labels).observe(time.perf_counter() - began)
        return response

    async def serve(self, request: web.Request) -> web.Response:
        principal = await self._service.keyring.principal(request.headers.get("Authorization"))
        user_for(principal, "operator", None, by_model=False)
        if not self._service.settings.observability.metrics.enabled:
            raise NotFoundError("metrics are off; see observability.metrics.enabled")
        await self._refresh()
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})

    async def pushing(self, _: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_pushing())
        yield
        task.cancel()

    async def _keep_pushing(self) -> None:
        pushed_at, was_failing = time.monotonic(), False
        while True:
            chosen = self._service.settings.observability.metrics
            left = pushed_at + chosen.export_interval_seconds - time.monotonic()
            if left > 0 or not chosen.enabled or chosen.endpoint is None:
                await asyncio.sleep(min(left, _SETTINGS_SECONDS) if left > 0 else _SETTINGS_SECONDS)
                continue
            pushed_at = time.monotonic()
            with suppress(UnavailableError):
                await self._refresh()
            base = chosen.endpoint.rstrip("/").removesuffix("/metrics")
            # Without it, several gateways would replace each other's. Unlike a gateway's name, it outlasts a restart.
            instance = f"{socket.gethostname()}:{self._service.launch.port}"
            group = {"instance": instance} if self._service.deployment.is_shared else None
            try:
                await asyncio.to_thread(push_to_gateway, base, _JOB, self._registry, group, timeout=_PUSH_SECONDS)
                was_failing = False
            except (OSError, HTTPException) as error:
                if not was_failing:
                    log.warning("observability.metrics.endpoint takes no pushes (%s)", cause_of(error))
                was_failing = True

    async def _refresh(self) -> None:
        call = Call(self._service, Principal("operator", DEFAULT_TENANT), UserKey(DEFAULT_TENANT, ""), by_model=False)
        self._state.status = await status(call, Nothing())


def mount(app: web.Application, service: Service) -> None:
    metrics = _Metrics(service)
    # Outermost, so that it sees errors as the statuses that callers get.
    app.middlewares.insert(0, metrics.count)
    app.router.add_get("/metrics", metrics.serve)
    app.cleanup_ctx.append(metrics.pushing)

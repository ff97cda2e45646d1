"""A server's life: start the workers, listen, and on SIGTERM finish what was accepted."""

import asyncio
import signal
from contextlib import suppress
from functools import partial

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc  # type: ignore[import-untyped]
from grpc_reflection.v1alpha import reflection  # type: ignore[import-untyped]
from prometheus_client import start_http_server

from oracle.answers.proto.envelope import PING_MILLISECONDS, SERVICE
from oracle.base.errors import ServiceError
from oracle.server.access import TokenCheck, unauthenticated
from oracle.server.engine import Engine
from oracle.server.handlers import refuse_stranger, service_handler
from oracle.server.log import log
from oracle.server.settings import Settings

_OPTIONS = {
    "grpc.so_reuseport": 0,  # or a second server would silently share the port
    "grpc.max_connection_age_ms": 300_000,  # clients then look for new replicas; calls under way go on
    # gRPC would otherwise take in 4 MB or more for every call, even before the server has looked at it.
    "grpc.http2.bdp_probe": 0,
    "grpc.http2.lookahead_bytes": 256 << 10,
    "grpc.http2.max_frame_size": 1 << 20,
    # A ping makes TCP notice a caller whose machine has vanished. The first timeout is for bytes that are not
    # acknowledged, as also happens while a proxy's buffer drains into a slow link. The ping's own answer may
    # take far longer, as it queues behind any large response.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 120_000,
    "grpc.http2.ping_timeout_ms": PING_MILLISECONDS,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.http2.min_ping_interval_without_data_ms": 5_000,
}


def serve(settings: Settings) -> None:
    """Run a server until SIGTERM or SIGINT."""
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    signals: asyncio.Queue[None] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, None)
    engine, status = Engine(settings), health.aio.HealthServicer()
    await status.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    servers = [_main_server(engine, status)]
    ports = {"port": _listen(servers[0], settings.host, settings.port, engine.access.server_credentials())}
    if settings.health_port is not None:
        servers.append(grpc.aio.server(options=list(_OPTIONS.items())))
        health_pb2_grpc.add_HealthServicer_to_server(status, servers[1])
        ports["health_port"] = _listen(servers[1], settings.host, settings.health_port, None)
    if settings.metrics_port is not None:
        ports["metrics_port"] = _serve_metrics(engine, settings.host, settings.metrics_port)
    watching = asyncio.gather(engine.shares.watch_memory(), engine.access.watch_files(partial(_expel, engine)))
    try:
        await engine.pool.start()
        for server in servers:
            await server.start()
        log("listening", "info", host=settings.host, **ports, workers=settings.workers, tls=bool(settings.tls))
        await signals.get()
        await status.enter_graceful_shutdown()
        await _drain(engine, servers[0], signals)
        for server in servers:
            await server.stop(0)
    finally:
        watching.cancel()
        await asyncio.gather(watching, return_exceptions=True)
        engine.pool.close()
        if engine.tracer:
            engine.tracer.close()
    log("stopped")


def _expel(engine: Engine) -> None:
    """End the calls whose token has been withdrawn."""
    for visit in engine.shares.visits:
        if not engine.access.admits(visit.context.invocation_metadata()):
            visit.end(unauthenticated())


def _main_server(engine: Engine, status: health.aio.HealthServicer) -> grpc.aio.Server:
    settings, access = engine.settings, engine.access
    server = grpc.aio.server(
        handlers=[service_handler(engine)],
        interceptors=[TokenCheck(access, partial(refuse_stranger, engine))] if access.needs_token else None,
        options=[*_OPTIONS.items(), ("grpc.max_receive_message_length", settings.max_message_bytes)],
    )
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    reflection.enable_server_reflection(
        [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    return server


def _listen(server: grpc.aio.Server, host: str, port: int, tls: grpc.ServerCredentials | None) -> int:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    try:
        return server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
    except RuntimeError:
        raise ServiceError(
            f"cannot listen on {address}: the port is in use, or the host is not this one"
        ) from None


def _serve_metrics(engine: Engine, host: str, port: int) -> int:
    try:
        return int(start_http_server(port, host, engine.metrics.registry)[0].server_port)
    except OSError as fault:
        raise ServiceError(f"cannot serve metrics on {host}:{port}: {fault.strerror}") from None


async def _drain(engine: Engine, server: grpc.aio.Server, signals: asyncio.Queue[None]) -> None:
    """Take no new calls, and wait for those under way, but not for health watchers or a second signal."""
    log("draining", calls=engine.shares.calls.used, streams=engine.shares.streams.used)
    engine.draining.set()
    closing = asyncio.create_task(server.stop(engine.settings.grace))
    while engine.shares.visits and not closing.done() and signals.empty():
        await asyncio.sleep(0.02)
    with suppress(TimeoutError):  # the last responses may still be on their way
        await asyncio.wait_for(asyncio.shield(closing), 2 if signals.empty() else 0)

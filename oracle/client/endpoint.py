"""Where the replicas are and how to reach them: addresses, TLS and the token."""

from __future__ import annotations

import ipaddress
import os
import re
import secrets
import socket
import ssl
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import grpc

from oracle.answers.proto.envelope import PING_MILLISECONDS, REQUEST_ID, REQUEST_ID_PATTERN, SERVICE
from oracle.base.errors import InputError
from oracle.base.limits import MESSAGE_BYTES

File: TypeAlias = str | os.PathLike[str]
Metadata: TypeAlias = tuple[tuple[str, str], ...]

_ADDRESS = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[\w.-]+):([0-9]{1,5})")
_OPTIONS = {
    "grpc.max_receive_message_length": MESSAGE_BYTES,
    "grpc.lb_policy_name": "round_robin",
    "grpc.use_local_subchannel_pool": 1,  # a new channel must not inherit another's backoff
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1_000,
    "grpc.keepalive_time_ms": 20_000,  # finds a server whose machine has vanished without closing
    "grpc.http2.ping_timeout_ms": PING_MILLISECONDS,
    "grpc.http2.max_pings_without_data": 0,
}


def method_path(name: str) -> str:
    return f"/{SERVICE.full_name}/{name}"


def split_addresses(addresses: str | Sequence[str]) -> list[str]:
    found = [part.strip() for part in (addresses.split(",") if isinstance(addresses, str) else addresses)]
    for address in found or [""]:
        if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match[2]) < 65_536:
            raise InputError(f"a server's address must be HOST:PORT, such as localhost:50051, not {address!r}")
    return found


def is_loopback(host: str) -> bool:
    """Whether a host is this machine's loopback. No name but "localhost" counts, as DNS can change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_token(token: str) -> str:
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError("a token must be one or more printable ASCII characters, with no spaces")
    return token


def call_metadata(request_id: str | Callable[[], str] | None) -> Metadata:
    """Return a call's id, and the caller's current span if it uses OpenTelemetry. Retries keep both."""
    text = request_id() if callable(request_id) else request_id
    if text is not None and not re.fullmatch(REQUEST_ID_PATTERN, text):
        raise InputError(f"a request id is up to 128 ASCII letters, digits and ._:/+=@- and not {text[:200]!r}")
    metadata = {REQUEST_ID: text or secrets.token_hex(8)}
    if "opentelemetry.trace" in sys.modules:
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        TraceContextTextMapPropagator().inject(metadata)
    return tuple(metadata.items())


def read_authority(path: File) -> bytes:
    """Read and check PEM certificates. gRPC would accept a bad file, and then fail every handshake."""
    data = Path(path).read_bytes()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError:
        raise InputError("expected certificates in PEM format", str(path)) from None
    return data


def read_identity(certificate: File | None, key: File | None) -> tuple[bytes, bytes]:
    if certificate is None or key is None:
        raise InputError("a TLS certificate and its key must be given together")
    data = Path(certificate).read_bytes(), Path(key).read_bytes()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        cause = f"expected a PEM certificate that matches the unencrypted key in {key}"
        raise InputError(cause, str(certificate)) from None
    return data


def channel_credentials(
    authority: File | None, certificate: File | None, key: File | None
) -> grpc.ChannelCredentials:
    chain, private = read_identity(certificate, key) if certificate or key else (None, None)
    return grpc.ssl_channel_credentials(
        None if authority is None else read_authority(authority), private, chain
    )


@dataclass(frozen=True, slots=True)
class Endpoint:
    """An address, which may name several replicas, as a headless Kubernetes Service does."""

    address: str
    credentials: grpc.ChannelCredentials | None

    @property
    def host(self) -> str:
        return self.address.rpartition(":")[0].strip("[]")

    def replicas(self) -> list[str]:
        """The address of each. One host often has an IPv4 and an IPv6 address, so only one family counts."""
        port = self.address.rpartition(":")[2]
        try:
            found = socket.getaddrinfo(self.host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            found = []  # gRPC says why, when it tries
        v4 = {f"{where[0]}:{port}" for family, *_, where in found if family == socket.AF_INET}
        v6 = {f"[{where[0]}]:{port}" for family, *_, where in found if family == socket.AF_INET6}
        return sorted(v4 or v6) if len(v4 or v6) > 1 else [self.address]

    def open(self, replica: str | None = None) -> grpc.Channel:
        """A channel to one of the `replicas`, or to each in turn."""
        options = [*_OPTIONS.items(), ("grpc.default_authority", self.address)]
        options += [("grpc.enable_http_proxy", 0)] * _skips_proxy(self.host)
        target = f"dns:///{replica or self.address}"
        if self.credentials is None:
            return grpc.insecure_channel(target, options)
        return grpc.secure_channel(target, self.credentials, options)


def _skips_proxy(host: str) -> bool:
    """Whether to connect directly. gRPC would proxy even loopback, or an exempt name's addresses."""
    exempt = os.environ.get("no_grpc_proxy", os.environ.get("no_proxy", ""))  # noqa: SIM112 (gRPC's spelling)
    names = [name.strip().lstrip(".") for name in exempt.lower().split(",") if name.strip()]
    return is_loopback(host) or any(f".{host.lower()}".endswith(f".{name}") for name in names)

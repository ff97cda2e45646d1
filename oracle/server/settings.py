"""How a server is set up. `oracle serve` has a flag and an environment variable for each setting."""

from dataclasses import dataclass, field
from typing import NamedTuple

BATCH_MESSAGE_ITEMS = 65_536


class Tls(NamedTuple):
    """The paths of PEM files. With `client_authority`, callers must show a certificate that it signed."""

    certificate: str
    key: str
    client_authority: str | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    """A server's settings, in bytes and seconds. `token` applies only without a `token_file`."""

    host: str
    port: int
    health_port: int | None
    metrics_port: int | None
    workers: int
    max_time_limit: float
    memory_limit: int
    max_message_bytes: int
    max_calls: int
    max_streams: int
    queue_bytes: int
    cache_bytes: int
    grace: float
    tls: Tls | None
    token_file: str | None
    token: str | None = field(repr=False)
    otlp_endpoint: str | None = None

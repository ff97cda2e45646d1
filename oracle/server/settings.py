"""How a server is set up. `oracle serve` has a flag and an environment variable for each setting."""

from dataclasses import dataclass, field

BATCH_MESSAGE_ITEMS = 65_536


@dataclass(frozen=True, slots=True)
class Tls:
    """PEM data. With `client_authority`, callers must show a certificate that it signed."""

    certificate: bytes
    key: bytes = field(repr=False)
    client_authority: bytes | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    """Sizes are in bytes and times in seconds."""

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
    token: str | None = field(repr=False)
    otlp_endpoint: str | None = None

"""What the blocking and the asyncio client share: everything but how they wait."""

import itertools
import weakref
from collections.abc import Callable, Sequence

from oracle.answers.question import Options
from oracle.base.errors import InputError, ServiceError
from oracle.client.asking import SolveSettings
from oracle.client.attempts import Attempts, RetryPolicy
from oracle.client.batch.ledger import Ledger
from oracle.client.batch.links import Links
from oracle.client.batch.stream import Batch, Progress
from oracle.client.endpoint import (
    Endpoint,
    File,
    Metadata,
    call_metadata,
    channel_credentials,
    check_token,
    is_loopback,
    split_addresses,
)


class BaseClient:
    def __init__(
        self,
        addresses: str | Sequence[str] = "127.0.0.1:50051",
        *,
        token: str | None = None,
        tls: bool = False,
        tls_ca: File | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        allow_plaintext_token: bool = False,
        verify: bool = False,
        connect_timeout: float = 2.0,
        retry_timeout: float = 60.0,
        request_id: str | Callable[[], str] | None = None,
    ) -> None:
        """Set up a client. Nothing is sent until the first call.

        Args:
            addresses: HOST:PORT of each replica, in a list or with commas between them.
            token: the bearer token, if the servers ask for one.
            tls: use TLS, trusting the public authorities. Any of the next three implies it.
            tls_ca: a PEM file of the authorities to trust instead.
            tls_cert: with `tls_key`, the PEM files of this client's identity, for mutual TLS.
            allow_plaintext_token: send the token beyond loopback even without TLS.
            verify: check every result here, and raise `ProofError` for a wrong one. A claim that has no proof
                is logged as a warning.
            connect_timeout: seconds to keep trying while no server has ever answered.
            retry_timeout: seconds to keep trying through an outage after that.
            request_id: the id under which servers log each call, or a function that gives it. By default
                each call has a random one.
        """
        secure = tls or any((tls_ca, tls_cert, tls_key))
        credentials = channel_credentials(tls_ca, tls_cert, tls_key) if secure else None
        self._authorisation = () if token is None else (("authorization", f"Bearer {check_token(token)}"),)
        self._endpoints = [Endpoint(address, credentials) for address in split_addresses(addresses)]
        exposed = [endpoint.address for endpoint in self._endpoints if not is_loopback(endpoint.host)]
        if token is not None and exposed and not (secure or allow_plaintext_token):
            raise InputError(
                f"the token would travel to {exposed[0]} unencrypted; use --tls, or on a network that you trust"
                " --allow-plaintext-token (in Python, tls=True or allow_plaintext_token=True)"
            )
        self._channels = [(endpoint.address, endpoint.open()) for endpoint in self._endpoints]
        self._policy = RetryPolicy(connect_timeout, retry_timeout)
        self._verify, self._request_id = verify, request_id
        self._turns = itertools.count()
        self._batches: weakref.WeakSet[Batch] = weakref.WeakSet()
        self._closed = False

    def close(self) -> None:
        """Cancels whatever is under way."""
        self._closed = True
        for _, channel in self._channels:
            channel.close()
        for batch in list(self._batches):
            batch.close()

    def _metadata(self) -> Metadata:
        return self._authorisation + call_metadata(self._request_id)

    def _attempts(self) -> Attempts:
        return Attempts(self._channels, next(self._turns), self._policy, self._metadata())

    def _batch(
        self, options: Options, ordered: bool, progress: Progress | None, notify: Callable[[], object]
    ) -> Batch:
        if self._closed:
            raise ServiceError("the client is closed")
        settings, ledger = SolveSettings(options, self._verify), Ledger(notify)
        links = Links(self._endpoints, self._metadata(), self._policy, ledger, settings.serialised())
        batch = Batch(ledger, links, settings, ordered, progress)
        self._batches.add(batch)
        return batch

"""A thread for each replica, which keeps a stream to it open and moves a ledger's items along it."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import grpc

from oracle.answers.proto import envelope
from oracle.base.errors import ServiceError
from oracle.client.attempts import Backoff, RetryPolicy, library_error
from oracle.client.batch.ledger import Assignment, Ledger
from oracle.client.batch.replies import Reply
from oracle.client.endpoint import Endpoint, Metadata, method_path
from oracle.v1 import service_pb2 as pb

_INFO_SECONDS = 10
_FRAMING_BYTES = 64


@dataclass(eq=False, slots=True)
class _Link:
    """The connection to one replica. `place` is its index among the endpoint's, which are looked up anew
    whenever a stream opens."""

    endpoint: Endpoint
    place: int
    backoff: Backoff
    assignment: Assignment
    channel: grpc.Channel | None = None
    streaming: bool = False


class Links:
    """A batch's connections. It fails when a replica refuses it, or when all have been failing for too long."""

    def __init__(
        self,
        endpoints: Sequence[Endpoint],
        metadata: Metadata,
        policy: RetryPolicy,
        ledger: Ledger,
        options: bytes,
    ) -> None:
        self._endpoints, self._metadata, self._policy = endpoints, metadata, policy
        self._ledger, self._options = ledger, options
        self._links: list[_Link] = []
        self._closed = threading.Event()
        self._opening = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._start_all, daemon=True).start()

    def end(self) -> None:
        """Tells the servers that there is no more, so that their streams end with OK."""
        with self._opening:
            self._closed.set()
        for link in self._links:
            self._ledger.close(link.assignment)

    def ended(self) -> bool:
        return not any(link.streaming for link in self._links)

    def close(self) -> None:
        """Cancels any stream that is still open, which frees its server's workers."""
        self.end()
        for link in self._links:
            self._disconnect(link)

    def _start_all(self) -> None:
        """Start a thread for each replica.

        All get assignments first, or the first to connect would take all.
        """
        self._links = [
            _Link(endpoint, place, Backoff(self._policy), self._ledger.new_assignment())
            for endpoint in self._endpoints
            for place in range(len(endpoint.replicas()))
        ]
        for link in self._links:
            threading.Thread(target=self._keep_connected, args=(link,), daemon=True).start()

    def _keep_connected(self, link: _Link) -> None:
        try:
            while not self._closed.wait(self._attempt(link)):
                pass
        except Exception as failure:  # the caller's thread raises it
            if not self._closed.is_set():
                self._ledger.fail(failure)

    def _attempt(self, link: _Link) -> float:
        """Runs one stream to its end, and gives the seconds to wait before the next."""
        try:
            self._stream(link)
        except grpc.RpcError as error:
            wait = link.backoff.failed(error, link.endpoint.address)
            self._disconnect(link)
            if all(each.backoff.exhausted and not each.assignment.open for each in self._links):
                raise library_error(error, link.endpoint.address) from None
            return wait
        finally:
            self._disconnect(link)
        if not self._closed.is_set():
            raise ServiceError(f"the server at {link.endpoint.address} ended the batch before it was complete")
        return 0

    def _stream(self, link: _Link) -> None:
        replicas, metadata = link.endpoint.replicas(), self._metadata
        with self._opening:
            if self._closed.is_set():
                return
            link.channel = channel = link.endpoint.open(replicas[link.place % len(replicas)])
        get_info: Any = channel.unary_unary(method_path("GetInfo"), None, pb.GetInfoResponse.FromString)
        largest = get_info(b"", metadata=metadata, timeout=_INFO_SECONDS).max_message_bytes
        self._policy.reached = True
        with self._opening:
            if self._closed.is_set():
                return
            assignment = link.assignment = (
                link.assignment if link.assignment.open else self._ledger.new_assignment()
            )
        requests = self._requests(assignment, largest - len(self._options) - _FRAMING_BYTES)
        call: Any = channel.stream_stream(method_path("SolveBatch"), None, Reply)
        link.streaming = True
        for reply in call(requests, metadata=metadata):
            self._ledger.answered(assignment, reply)
            link.backoff.succeeded()

    def _requests(self, assignment: Assignment, largest: int) -> Iterator[bytes]:
        while (items := self._ledger.assign(assignment, largest)) is not None:
            if items:
                request = envelope.SolveBatchRequest(
                    ids=list(items), concepts=list(items.values()), options=self._options, stacks=True
                )
                yield request.SerializeToString()

    def _disconnect(self, link: _Link) -> None:
        self._ledger.close(link.assignment)
        if link.channel is not None:
            link.channel.close()
        link.streaming = False
        self._ledger.notify()

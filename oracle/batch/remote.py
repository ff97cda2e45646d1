"""Runs tasks on a service. The client spreads the work over replicas and resends what is lost."""

import queue
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias

from oracle.base.errors import InputError
from oracle.batch.pool import Pending, Pool
from oracle.batch.task import Output, Task
from oracle.client.sync import Client
from oracle.concepts.kinds import Unreadable
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable
from oracle.report.lines import Item

_Request: TypeAlias = tuple[Task[Any], Future[Any]]

_ITEM_BYTES = 500
_IDLE_SECONDS = 0.03


class ServicePool(Pool):
    """Sends successive tasks as one batch. When no task comes for a moment the batch is ended, because a client
    that is waiting for input delivers no answers. The next task starts a new one."""

    workers = 16
    """Sets how far ahead the input is read. It is a guess, as a client cannot count every replica's workers."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._resuming = ThreadPoolExecutor(self.workers)
        threading.Thread(target=self._serve, name="service-driver", daemon=True).start()

    def submit(self, task: Task[Output], last: bool = False) -> Pending[Output]:
        if task.earlier is None:
            future: Future[Output] = Future()
            self._requests.put((task, future))
        else:
            future = self._resuming.submit(self._resume, task)
        return Pending(lambda: [future.result()], sum(map(_size, task.items)))

    def _resume(self, task: Task[Output]) -> Output:
        """Send a concept with its earlier answer, which a batch cannot carry.

        If that is refused, start afresh.
        """
        [item] = task.items
        assert not isinstance(item, Unreadable)
        try:
            answer = self._client.answer_one(item, task.options, task.earlier)
        except InputError:
            [answer] = self._client.answer_all([item], task.options)
        return task.render(task.items, [answer])

    def _serve(self) -> None:
        while (first := self._requests.get()) is not None:
            sent = deque([first])
            try:
                self._stream(sent)
            except Exception as fault:  # raised again by whoever waits for these outputs
                for _, future in sent:
                    future.set_exception(fault)

    def _stream(self, sent: deque[_Request]) -> None:
        answers = []
        for answer in self._client.answer_all(self._items(sent), sent[0][0].options):
            answers.append(answer)
            task, future = sent[0]
            if len(answers) == len(task.items):
                future.set_result(task.render(task.items, answers))
                sent.popleft()
                answers = []

    def _items(self, sent: deque[_Request]) -> Iterator[Item]:
        yield from sent[0][0].items
        try:
            while (request := self._requests.get(timeout=_IDLE_SECONDS)) is not None:
                sent.append(request)
                yield from request[0].items
        except queue.Empty:
            return
        self._requests.put(None)

    def close(self) -> None:
        self._requests.put(None)
        self._resuming.shutdown(wait=False, cancel_futures=True)
        self._client.close()


def _size(item: Item) -> int:
    if isinstance(item, TruthTable):
        return _ITEM_BYTES + item.labels.nbytes
    return _ITEM_BYTES + (item.values.nbytes if isinstance(item, Table) else 0)

"""Decides which waiting job gets a worker next.

The caller with the fewest running jobs goes first, and callers with equally many take turns. Within a caller,
each lane's jobs are numbered on from the turn being served (start-time fair queuing). So neither a thousand
calls nor a batch of a million items gets more turns than one call does.
"""

import asyncio
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from oracle.batch.workers.worker import Worker

_FIRST_PATIENCE = 10.0


@dataclass(eq=False, slots=True)
class Lane:
    """One source of a caller's jobs, such as a batch. A unary call's lane is `urgent`, as its caller waits."""

    caller: str = ""
    urgent: bool = False
    last_turn: int = 0


@dataclass(eq=False, slots=True)
class Ticket:
    """A job's place in the queue, which it keeps while it runs on a spare worker.

    Attributes:
        arrival: counts all tickets, so that the newest can be found.
        worker: is given a result when the job may start.
        patience: the seconds for which it lets another caller's job be the pool's guest.
        tried: whether the job has needed more than a trial on a spare worker.
    """

    lane: Lane
    turn: int
    arrival: int
    worker: asyncio.Future[Worker]
    patience: float
    on_spare: bool = False
    tried: bool = False


class Turns:
    """The queue of tickets. Its length is the number of jobs that have no worker."""

    def __init__(self) -> None:
        self._callers: dict[str, list[Ticket]] = {}  # in the order of their turns
        self._serving = 0
        self._arrivals = itertools.count()

    def __len__(self) -> int:
        return sum(not ticket.on_spare for tickets in list(self._callers.values()) for ticket in tickets)

    def join(self, lane: Lane) -> Ticket:
        lane.last_turn = max(lane.last_turn, self._serving) + 1
        worker = asyncio.get_running_loop().create_future()
        ticket = Ticket(lane, lane.last_turn, next(self._arrivals), worker, _FIRST_PATIENCE)
        self._callers.setdefault(lane.caller, []).append(ticket)
        return ticket

    def rejoin(self, ticket: Ticket) -> None:
        """Queue a job that has lost its worker. It keeps its turn."""
        ticket.worker = asyncio.get_running_loop().create_future()
        if ticket not in (tickets := self._callers.setdefault(ticket.lane.caller, [])):
            tickets.append(ticket)

    def leave(self, ticket: Ticket) -> None:
        if ticket in (tickets := self._callers.get(ticket.lane.caller, [])):
            tickets.remove(ticket)
            if not tickets:
                del self._callers[ticket.lane.caller]

    def first(self, running: Counter[str]) -> Ticket | None:
        """Return the ticket whose turn it is, given how many jobs each caller has running."""
        for caller in sorted(self._callers, key=running.__getitem__):
            live = (ticket for ticket in self._callers[caller] if ticket.on_spare or not ticket.worker.done())
            if ticket := min(live, key=attrgetter("turn"), default=None):
                return ticket
        return None

    def serve(self, ticket: Ticket) -> None:
        """Take a ticket out of the queue, as its turn has come."""
        self._serving = max(self._serving, ticket.turn)
        self.send_to_back(ticket.lane.caller)
        self.leave(ticket)

    def send_to_back(self, caller: str) -> None:
        self._callers[caller] = self._callers.pop(caller)

    def for_trial(self, running: Counter[str], may_try: Callable[[Lane], bool]) -> Ticket | None:
        """Return the untried ticket that a spare worker should take.

        Among callers with equally many running jobs the newest unary call goes first, so that hard calls do
        not delay a small one that comes after them.
        """

        def rank(ticket: Ticket) -> tuple[int, bool, int]:
            lane = ticket.lane
            return running[lane.caller], not lane.urgent, -ticket.arrival if lane.urgent else ticket.turn

        untried = (ticket for ticket in self._waiting() if not ticket.tried and may_try(ticket.lane))
        return min(untried, key=rank, default=None)

    def for_guest(self, running: Counter[str]) -> Iterator[Ticket]:
        """Yield the tried tickets of the callers that have no running job, in the order of their turns."""
        return (ticket for ticket in self._waiting() if ticket.tried and not running[ticket.lane.caller])

    def _waiting(self) -> Iterator[Ticket]:
        return (ticket for tickets in self._callers.values() for ticket in tickets if not ticket.worker.done())

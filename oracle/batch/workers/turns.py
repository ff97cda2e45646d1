"""Whose turn it is: the order in which waiting jobs get a worker.

Each lane's jobs are numbered on from the turn being served (start-time fair queuing), so a lane with a
thousand jobs gets no more turns than a lane with one.
"""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from operator import attrgetter

from oracle.batch.workers.worker import Worker


@dataclass(slots=True)
class Lane:
    """A source of jobs, such as one batch. A unary call has an `urgent` lane, since its caller is waiting."""

    urgent: bool = False
    last_turn: int = 0


@dataclass(eq=False, slots=True)
class Ticket:
    """A job's place in the queue. It has been `tried` if the spare worker could not finish it."""

    turn: int
    urgent: bool
    tried: bool
    worker: asyncio.Future[Worker]


class Turns:
    def __init__(self) -> None:
        self._waiting: list[Ticket] = []
        self._serving = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def join(self, lane: Lane, earlier: Ticket | None, tried: bool) -> Ticket:
        """A job that comes back keeps its `earlier` turn."""
        if earlier is None:
            lane.last_turn = max(lane.last_turn, self._serving) + 1
        turn = lane.last_turn if earlier is None else earlier.turn
        self._waiting.append(Ticket(turn, lane.urgent, tried, asyncio.get_running_loop().create_future()))
        return self._waiting[-1]

    def leave(self, ticket: Ticket) -> None:
        if ticket in self._waiting:
            self._waiting.remove(ticket)

    def next(self) -> Ticket | None:
        ticket = self._take(min(self._live(), key=attrgetter("turn"), default=None))
        if ticket is not None:
            self._serving = max(self._serving, ticket.turn)
        return ticket

    def claim(self, ticket: Ticket) -> bool:
        """Serves a ticket that has left the queue, if its turn is before that of any which is waiting."""
        if any(other.turn <= ticket.turn for other in self._live()):
            return False
        self._serving = max(self._serving, ticket.turn)
        return True

    def next_for_spare(self, batches_too: bool) -> Ticket | None:
        """The newest unary call goes first: hard calls that came before a small one do not delay it."""
        untried = [ticket for ticket in self._live() if not ticket.tried]
        if urgent := [ticket for ticket in untried if ticket.urgent]:
            return self._take(urgent[-1])
        return self._take(min(untried, key=attrgetter("turn"), default=None)) if batches_too else None

    def _live(self) -> list[Ticket]:
        return [ticket for ticket in self._waiting if not ticket.worker.cancelled()]

    def _take(self, ticket: Ticket | None) -> Ticket | None:
        if ticket is not None:
            self._waiting.remove(ticket)
        return ticket

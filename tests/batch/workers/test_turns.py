import asyncio
from collections import Counter

from oracle.batch.workers.turns import Lane, Turns


def served(turns, count, running=()):
    tickets = []
    for _ in range(count):
        tickets.append(turns.first(Counter(running)))
        turns.serve(tickets[-1])
    return tickets


def test_a_long_lane_does_not_keep_a_newcomer_waiting():
    async def check():
        turns, long = Turns(), Lane()
        tickets = [turns.join(long) for _ in range(100)]
        assert served(turns, 10) == tickets[:10]
        assert turns.join(Lane()) in served(turns, 2)

    asyncio.run(check())


def test_callers_take_turns_and_one_with_fewer_running_jobs_goes_first():
    async def check():
        turns = Turns()
        for caller in "a" * 100 + "bbbbbcc":
            turns.join(Lane(caller))
        assert [ticket.lane.caller for ticket in served(turns, 8)] == list("abcabcab")
        assert [ticket.lane.caller for ticket in served(turns, 3, running="a")] == list("bba")

    asyncio.run(check())


def test_a_spare_takes_the_newest_call_that_it_has_not_tried():
    async def check():
        turns, taken = Turns(), []
        batch = turns.join(Lane())
        old, new, tried = (turns.join(Lane(urgent=True)) for _ in range(3))
        tried.tried = True
        while ticket := turns.for_trial(Counter(), lambda _: True):
            taken.append(ticket)
            turns.leave(ticket)
        assert taken == [new, old, batch]
        assert list(turns.for_guest(Counter())) == served(turns, 1) == [tried]

    asyncio.run(check())

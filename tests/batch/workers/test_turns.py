import asyncio

from oracle.batch.workers.pool import Lane, Turns


def test_a_long_lane_does_not_keep_a_newcomer_waiting():
    async def check():
        turns, long = Turns(), Lane()
        tickets = [turns.join(long, None, False) for _ in range(100)]
        assert [turns.next() for _ in range(10)] == tickets[:10]
        newcomer = turns.join(Lane(), None, False)
        assert newcomer in (turns.next(), turns.next())

    asyncio.run(check())


def test_the_spare_takes_the_newest_call_that_it_has_not_tried():
    async def check():
        turns = Turns()
        batch = turns.join(Lane(), None, False)
        old, new, tried = (turns.join(Lane(urgent=True), None, was) for was in (False, False, True))
        assert [turns.next_for_spare(False) for _ in range(3)] == [new, old, None]
        assert [turns.next_for_spare(True), turns.next_for_spare(True), turns.next()] == [batch, None, tried]

    asyncio.run(check())

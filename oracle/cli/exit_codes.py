"""What the command's exit status says. Scripts rely on these."""

from collections.abc import Container
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    PROOF_FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # as a shell reports for any filter whose reader has left


def exit_for(statuses: Container[str]) -> Exit:
    """From the statuses of a run's answers. Bad input outranks an undecided answer."""
    from oracle.answers.answer import Status  # it loads NumPy, which help does not need

    if Status.ERROR in statuses:
        return Exit.BAD_INPUT
    return Exit.UNDECIDED if Status.UNDECIDED in statuses else Exit.OK

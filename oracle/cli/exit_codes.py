"""What the command's exit status says. Scripts rely on these."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    PROOF_FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # as a shell reports for any filter whose reader has left

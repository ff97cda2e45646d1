"""What a unary call must provide."""

import math
from abc import ABC, abstractmethod
from typing import Any

from google.protobuf.message import Message

from oracle.server.calls.allowance import Allowance


class Call(ABC):
    @abstractmethod
    def run(self, request: Any, allowance: Allowance) -> Message:
        """The response. Raises `InputError` for a bad request."""

    @abstractmethod
    def give_up(self, request: Any, reason: str) -> Message:
        """A quick response that claims nothing, for a request whose worker had to be stopped."""

    def time_limit(self, data: bytes) -> float:
        """The seconds that a serialised request asks for, so that a hung worker can be stopped sooner."""
        return math.inf

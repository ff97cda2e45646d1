"""A client's handling of answers: a malformed one is the server's fault, and proofs may be checked."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from oracle.answers.answer import Answer, Status
from oracle.answers.proto.question import options_to_bytes
from oracle.answers.question import Detail, Options
from oracle.base.errors import InputError, ProofError, ServiceError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept
from oracle.studies.audit import Result, checked_report

_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class SolveSettings:
    """The options of a `Solve` or `SolveBatch` call, and whether the client is to `verify` each answer."""

    options: Options
    verify: bool
    _told: set[str] = field(default_factory=set, compare=False)
    """The claims that this call has warned of, so that a batch does so once for each."""

    def serialised(self) -> bytes:
        """Serialise the options. To verify a degree takes its proof, so that is then asked for too."""
        needs_proof = self.verify and self.options.detail is Detail.DEGREE
        sent = replace(self.options, detail=Detail.PROOF) if needs_proof else self.options
        return options_to_bytes(sent)

    def checked(self, answer: Answer, concept: Concept, accepted: bool = False) -> Answer:
        """Verify the answer if that was asked, unless its stack was `accepted`, and trim it to the detail."""
        if not self.verify or answer.status is Status.ERROR:
            return answer
        if accepted and answer.question == self.options.question:
            return answer.trimmed(self.options.detail)
        unchecked = check_remote(answer, concept, answer.question == self.options.question)
        warn_of(claim for claim in unchecked if claim not in self._told)
        self._told.update(unchecked)
        return answer.trimmed(self.options.detail)


def from_server(name: str, read: Callable[..., _Value], *arguments: object) -> _Value:
    """Call `read(*arguments)`, and blame the server for any fault in what it reads."""
    try:
        return read(*arguments)
    except InputError as fault:
        raise ServiceError(f"the server's answer for {name!r} is malformed: {fault}") from None


def check_remote(result: Result, concept: Concept, as_asked: bool) -> tuple[str, ...]:
    """Check a result, and return the claims taken on trust. `as_asked` says if it is to the question sent."""
    try:
        if not as_asked:
            raise ProofError("it answers another question")
        return checked_report(result, concept, Budget()).unchecked
    except ProofError as fault:
        raise ProofError(f"the server's answer for {concept.name!r} is wrong: {fault}") from None


def warn_of(unchecked: Iterable[str]) -> None:
    if fields := ", ".join(claim.partition(":")[0] for claim in unchecked):
        logging.getLogger("oracle").warning("unchecked, and taken on trust from the server: %s", fields)

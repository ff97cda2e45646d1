"""A client's handling of answers: a malformed one is the server's fault, and proofs may be checked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Detail, Options, Question
from oracle.answer.separation import Separation
from oracle.check.verify import verify
from oracle.concept.kinds import Concept
from oracle.errors import InputError, ProofError, ServiceError
from oracle.wire.proto.question import options_to_proto

_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class SolveSettings:
    """The options of a `Solve` or `SolveBatch` call, and whether the client is to `verify` each answer."""

    options: Options
    verify: bool

    def serialised(self) -> bytes:
        """A degree can be checked only by its proof, so that is fetched even if the caller does not want it."""
        needs_proof = self.verify and self.options.detail is Detail.DEGREE
        sent = replace(self.options, detail=Detail.PROOF) if needs_proof else self.options
        return options_to_proto(sent).SerializeToString()

    def checked(self, answer: Answer, concept: Concept) -> Answer:
        if not self.verify or answer.status is Status.ERROR:
            return answer
        check_remote(answer, concept, self.options.question)
        return answer.trimmed(self.options.detail)


def from_server(name: str, read: Callable[..., _Value], *arguments: object) -> _Value:
    """`read(*arguments)`, where a fault in what is read is the server's, not the caller's."""
    try:
        return read(*arguments)
    except InputError as fault:
        raise ServiceError(f"the server's answer for {name!r} is malformed: {fault}") from None


def check_remote(answer: Answer | Separation, concept: Concept, question: Question | None = None) -> None:
    try:
        if question not in (None, answer.question):
            raise ProofError("it answers another question")
        verify(answer, concept)
    except ProofError as fault:
        raise ProofError(f"the server's answer for {answer.name!r} is wrong: {fault}") from None

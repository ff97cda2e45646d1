"""How a question goes out and its answer comes back: the name stays here, and the proof can be checked here."""

from dataclasses import dataclass, replace

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Detail, Options
from oracle.answer.verify import verify
from oracle.concept.kinds import Concept
from oracle.errors import InputError, ProofError, ServiceError
from oracle.wire.bulk_proto import read_answer
from oracle.wire.question_proto import options_to_proto


@dataclass(frozen=True, slots=True)
class Asking:
    options: Options
    verify: bool

    def serialised(self) -> bytes:
        """A degree can be checked only by its proof, so that is fetched even if the caller does not want it."""
        needs_proof = self.verify and self.options.detail is Detail.DEGREE
        sent = replace(self.options, detail=Detail.PROOF) if needs_proof else self.options
        return options_to_proto(sent).SerializeToString()

    def answer(self, data: bytes, name: str, concept: Concept | None) -> Answer:
        """The concept is needed only to `verify`."""
        try:
            answer = read_answer(data, name)
        except InputError as fault:
            raise ServiceError(f"the server's answer for {name!r} is malformed: {fault}") from None
        if not self.verify or concept is None or answer.status is Status.ERROR:
            return answer
        try:
            if answer.question != self.options.question:
                raise ProofError("it answers another question")
            verify(answer, concept)
        except ProofError as fault:
            raise ProofError(f"the server's answer for {name!r} is wrong: {fault}") from None
        return answer.trimmed(self.options.detail)

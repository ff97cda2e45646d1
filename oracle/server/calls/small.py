"""A `Solve` that is so small that the trip to a worker would take longer than the answer.

Only a short truth table qualifies, and only the search for stacks runs, with no time for its linear programs.
So nothing here can take long or crash in a solver.
"""

from contextlib import suppress
from dataclasses import replace

from oracle.answers.proto.answer import answer_to_proto
from oracle.answers.proto.concept import concept_from_proto
from oracle.answers.proto.fields import parsed
from oracle.answers.proto.question import options_from_proto
from oracle.api import stacked_answers
from oracle.base.errors import InputError, LimitError
from oracle.v1 import service_pb2 as pb

_MOST_BYTES, _MOST_VARIABLES = 1024, 7
_FORMS = ("truth_table", "truth", "hex")
_NO_TIME = 1e-12


def small_response(data: bytes) -> bytes | None:
    """The response to a serialised request, as a worker would give it; None if a worker is needed."""
    if len(data) > _MOST_BYTES:
        return None
    with suppress(InputError, LimitError):  # the worker says what is wrong
        request = parsed(pb.SolveRequest, data)
        if request.concept.WhichOneof("form") not in _FORMS:
            return None
        table, options = concept_from_proto(request.concept), options_from_proto(request.options)
        if len(table.variables) > _MOST_VARIABLES:
            return None
        for _, stack in stacked_answers([table], replace(options, time_limit=_NO_TIME)):
            answer = answer_to_proto(stack.answer(0, table.name), request.options.packed)
            return pb.SolveResponse(answer=answer).SerializeToString()
    return None

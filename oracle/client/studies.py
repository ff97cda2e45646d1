"""`Learn`, `Teach`, `Explain` and `FindSeparation`. With `verify`, each result is audited here."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.proto.fields import parsed
from oracle.base.errors import ProofError
from oracle.client.asking import check_remote, from_server, warn_of
from oracle.client.unary import Exchange, Value
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept
from oracle.concepts.table import Table, dense_twin
from oracle.studies.explain.proto_form import explain_options_to_proto, explanation_from_proto
from oracle.studies.explain.result import ExplainOptions, Explanation, Omission
from oracle.studies.learn.proto_form import learn_options_to_proto, learning_from_proto
from oracle.studies.learn.result import Learning, LearnOptions
from oracle.studies.learn.sample import split_counts
from oracle.studies.separation.audit.model import regression_table
from oracle.studies.separation.proto_form import separation_from_proto, separation_options_to_proto
from oracle.studies.separation.result import Separation, SeparationOptions
from oracle.studies.teach.proto_form import teach_options_to_proto, teaching_from_proto
from oracle.studies.teach.result import Teaching, TeachOptions
from oracle.v1 import service_pb2 as pb


def learn(given: Concept | str, options: LearnOptions, verify: bool) -> Exchange[Learning]:
    concept = as_concept(given)

    def read(data: bytes) -> Learning:
        learning = learning_from_proto(parsed(pb.LearnResponse, data).learning)
        if verify:
            rows, counts = split_counts(dense_twin(concept, "learning"), options.counts)
            rows = replace(rows, counts=counts) if isinstance(rows, Table) else rows
            as_asked = (learning.order, learning.smoothing) == (options.order, options.smoothing)
            warn_of(check_remote(learning, rows, as_asked))
        return learning

    return _exchange("Learn", concept, learn_options_to_proto(options), read)


def teach(given: Concept | str, options: TeachOptions, verify: bool) -> Exchange[Teaching]:
    concept = as_concept(given)

    def read(data: bytes) -> Teaching:
        teaching = teaching_from_proto(parsed(pb.TeachResponse, data).teaching)
        if verify:
            warn_of(check_remote(teaching, concept, teaching.kind is options.kind))
        return teaching

    return _exchange("Teach", concept, teach_options_to_proto(options), read)


def explain(given: Concept | str, options: ExplainOptions, verify: bool) -> Exchange[Explanation]:
    concept = as_concept(given)

    def read(data: bytes) -> Explanation:
        found = explanation_from_proto(parsed(pb.ExplainResponse, data).explanation)
        if verify:
            warn_of(check_remote(found, concept, found.answer.question == options.question))
        listed = {omission.part for omission in found.left_out}
        ignored = (part for part in options.tests if getattr(found, part) is None and part not in listed)
        more = (Omission(part, "the server is too old to offer this") for part in ignored)
        return replace(found, left_out=(*found.left_out, *more))

    return _exchange("Explain", concept, explain_options_to_proto(options), read)


def separation(given: Concept, options: SeparationOptions, verify: bool) -> Exchange[Separation]:
    classes = regression_table(given, options.reference).classes

    def read(data: bytes) -> Separation:
        found = separation_from_proto(parsed(pb.FindSeparationResponse, data).separation)
        if verify:
            warn_of(check_remote(found, given, found.question == options.question))
            if found.classes != classes:
                raise ProofError(f"the server's answer for {found.name!r} has another reference class")
        return found

    return _exchange("FindSeparation", given, separation_options_to_proto(options), read)


def _exchange(method: str, concept: Concept, options: Any, read: Callable[[bytes], Value]) -> Exchange[Value]:
    request = getattr(pb, f"{method}Request")(concept=concept_to_proto(concept, named=True), options=options)
    return Exchange(method, request.SerializeToString(), lambda data: from_server(concept.name, read, data))

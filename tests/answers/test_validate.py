"""Both codecs refuse a malformed result at the same field, for the same cause."""

import re
from dataclasses import replace

import pytest

import oracle
from oracle.answers.answer import Obstruction
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.concepts.space import Column, Group, Space
from oracle.studies.explain.proto_form import explanation_from_proto, explanation_to_proto
from oracle.studies.explain.result import Region
from oracle.studies.teach.proto_form import teaching_from_proto, teaching_to_proto
from oracle.studies.teach.result import Example

CODECS = {
    oracle.solve: (oracle.to_json, oracle.from_json, answer_to_proto, answer_from_proto),
    oracle.teach: (oracle.teaching_to_json, oracle.teaching_from_json, teaching_to_proto, teaching_from_proto),
    oracle.explain: (
        oracle.explanation_to_json,
        oracle.explanation_from_json,
        explanation_to_proto,
        explanation_from_proto,
    ),
}
NAMES = ("a", "b")
NO_PROOF = {"polynomial": None, "witness": None, "classifier": None}


def in_space(**axes):
    return lambda answer: replace(answer, space=Space(NAMES, **axes), **NO_PROOF)


def with_fields(**fields):
    return lambda result: replace(result, **fields)


@pytest.mark.parametrize(
    ("make", "damage", "path", "cause"),
    [
        (oracle.solve, in_space(columns=(Column("b"), Column("a"))), "columns", "must name the variables"),
        (
            oracle.solve,
            in_space(groups=(Group((0, 1)), Group((1,)))),
            "groups",
            "must not list a variable twice",
        ),
        (
            oracle.solve,
            in_space(groups=(Group((0,), (1,)),)),
            "groups[0].negated",
            "must be some of the group's",
        ),
        (
            oracle.solve,
            lambda answer: replace(answer, obstructions=(Obstruction(((0, 2),), answer.witness),)),
            "obstructions[0].pairs",
            "must be pairs of axes below 2",
        ),
        (
            oracle.teach,
            with_fields(examples=(Example("1", 1, 1),)),
            "examples[0].point",
            "must be 2 characters",
        ),
        (oracle.teach, with_fields(examples=(Example("11", 2, 1),)), "examples[0].label", "must be 0 or 1"),
        (oracle.teach, with_fields(examples=(Example("11", 1, 0),)), "examples[0].count", "must be at least 1"),
        (oracle.teach, with_fields(misclassified="12"), "misclassified", "must be 2 characters"),
        (oracle.explain, with_fields(general=(0, 2)), "[1]", "must be a whole number from 0 to 1"),
        (oracle.explain, with_fields(interchangeable=(Group((0, 2)),)), "[0].members", "must be some of the"),
        (oracle.explain, with_fields(unateness=()), "unateness", "must have 2 entries"),
        (oracle.explain, with_fields(regions=(Region(),)), "regions", "must have 2 entries"),
    ],
)
def test_both_codecs_name_the_same_fault(make, damage, path, cause):
    to_json, from_json, to_proto, from_proto = CODECS[make]
    damaged = damage(make("a & b"))
    with pytest.raises(oracle.InputError, match=re.escape(f"{path} {cause}")):
        from_json(to_json(damaged))
    with pytest.raises(oracle.InputError, match=re.escape(f"{path}: {cause}")):
        from_proto(to_proto(damaged, packed=True))

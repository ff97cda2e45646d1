import random
from dataclasses import replace

import pytest

from oracle.answers.proto.fields import parsed
from oracle.answers.proto.stack import stack_from_proto, stack_to_proto
from oracle.answers.question import Options
from oracle.base.errors import InputError, ProofError
from oracle.check.verify import verify
from oracle.concepts.formats.formula.parser import from_formula
from oracle.search.stack.settle import answer_stacks
from oracle.v1 import answer_pb2 as pb
from tests.support.workloads import plain, random_tables

TABLES = [
    from_formula("a & b | c").truth_table(),
    replace(from_formula("p ^ q ^ r").truth_table(), notes=("a note",)),
    *random_tables(18, 3),
]


def stacks_of(tables, **options):
    for places, stack in answer_stacks(tables, Options.of(**options)):
        yield [tables[place] for place in places], stack


def stacked():
    """Of the tables of degree 1."""
    return next(stacks_of(TABLES))


@pytest.mark.parametrize("detail", ["degree", "proof", "full"])
@pytest.mark.parametrize("degree", [None, 0, 1, 5])
@pytest.mark.parametrize("tables", [TABLES, random_tables(16, 1), random_tables(16, 10)], ids=["3", "1", "10"])
def test_a_stack_comes_back_whole(tables, degree, detail):
    found = list(stacks_of(tables, degree=degree, detail=detail))
    assert found
    for own, stack in found:
        back = stack_from_proto(parsed(pb.AnswerStack, stack_to_proto(stack).SerializeToString()), len(own))
        for row, table in enumerate(own):
            answer = back.answer(row, table.name)
            assert plain(answer) == plain(stack.answer(row, table.name))
            assert (answer.variables, answer.notes) == (table.variables, table.notes)
            if detail != "degree":
                verify(answer, table)


def test_a_stack_without_methods_is_read_as_release_1_sent_it():
    tables, stack = stacked()
    message = stack_to_proto(stack)
    message.ClearField("methods")
    message.ClearField("method_choices")
    answer = stack_from_proto(message, len(tables)).answer(0, "")
    assert (answer.polynomial.method, answer.witness.method) == (None, None)
    verify(answer, tables[0])


def test_a_table_of_high_degree_does_not_widen_the_others():
    tables = [from_formula(text).truth_table() for text in ["maj(x1..x9)"] * 20 + ["xor(x1..x9)"]]
    assert [stack.parameters.shape for _, stack in stacks_of(tables)] == [(20, 2, 10), (1, 2, 512)]


def test_answers_share_no_array_with_their_stack():
    _, stack = stacked()
    changed = stack.answer(0, "")
    model = changed.classifier
    for array in (changed.polynomial.weights, changed.polynomial.terms.masks(), changed.witness.weights):
        array[:] = 0
    for array in (model.log_priors, model.parameters, model.terms.masks(), model.tables[0].log_probabilities):
        array[:] = 0
    verify(stack.answer(0, ""), TABLES[0])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stack: stack.ClearField("verdicts"), "verdicts: expected some"),
        (lambda stack: stack.verdicts[0].witness.SetInParent(), r"verdicts\[0\].witness: must be left out"),
        (lambda stack: stack.verdicts[0].space.variables.extend("stuvwxyz"), r"verdicts\[0\].space"),
        (lambda stack: stack.choices.pop(), "choices"),
        (lambda stack: stack.verdicts.pop(), "choices"),
        (lambda stack: stack.ClearField("witnesses"), "witnesses"),
        (lambda stack: stack.ClearField("term_masks"), "polynomials"),
        (lambda stack: stack.term_masks.MergeFrom(type(stack.term_masks)(packed=b"\x08")), "term_masks"),
        (lambda stack: stack.ClearField("log_tables"), "log_tables"),
        (lambda stack: stack.ClearField("methods"), "method_choices: each must be an index"),
        (lambda stack: stack.method_choices.Clear(), "method_choices"),
    ],
)
def test_a_fault_is_laid_at_its_field(damage, message):
    tables, stack = stacked()
    damage(damaged := stack_to_proto(stack))
    with pytest.raises(InputError, match=f"^{message}"):
        stack_from_proto(damaged, len(tables))


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_a_damaged_stack_is_refused_or_judged_without_a_crash():
    rng, refused, (tables, stack) = random.Random(1), 0, stacked()
    original = stack_to_proto(stack).SerializeToString()
    for _ in range(1000):
        data = bytearray(original)
        data[rng.randrange(600)] = rng.choice([0, 1, 2, 3, 127, rng.randrange(256)])
        try:
            back = stack_from_proto(parsed(pb.AnswerStack, bytes(data)), len(tables))
            for row, table in enumerate(tables[:2]):
                verify(back.answer(row, ""), table)
        except (InputError, ProofError):
            refused += 1
    assert refused > 200

"""Each form of a classifier is checked by itself, in the precision in which it is given."""

import decimal
import json
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

import oracle
from oracle.answers.classifiers.log_linear import ProbabilityTable, probability_tables
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Question
from oracle.base.limits import Budget
from oracle.check.classifier.sums import TOLERANCE, log_masses
from oracle.concepts.space import Group, Space
from oracle.concepts.terms import Terms
from oracle.construct.log_linear import construct
from oracle.construct.mixed import construct_mixed
from tests.support.checkers import as_json, report_or_none

LEVELS = oracle.from_rows([["a", "p"], ["a", "q"], ["b", "p"], ["c", "q"]], list("xyzz"))


def faint(concept, **options):
    """The answer, with a classifier whose log-odds are far below the tolerance of its sums."""
    answer = oracle.solve(concept, **options)
    model = answer.classifier
    parameters = (model.parameters - model.parameters[0]) * 1e-11
    parameters[:, 0] += (model.log_priors - model.log_priors[0]) * 1e-11 - np.log(np.prod(model.space.sizes))
    priors = np.full(len(model.classes), -np.log(len(model.classes)))
    model = replace(model, parameters=parameters, log_priors=priors)
    return replace(answer, classifier=replace(model, tables=probability_tables(model)))


@pytest.mark.parametrize(
    ("concept", "options"), [("a & !b", {}), ("a ^ b | c", {"model": "tan"}), (LEVELS, {})]
)
def test_tables_within_the_tolerance_of_the_parameters_must_still_decide_rightly(concept, options):
    answer = faint(concept, **options)
    oracle.verify(answer, concept)
    tables = [replace(t, log_probabilities=t.log_probabilities[::-1]) for t in answer.classifier.tables]
    with pytest.raises(oracle.ProofError, match="the probability tables do not recognise"):
        oracle.verify(replace(answer, classifier=replace(answer.classifier, tables=tuple(tables))), concept)


def test_tables_that_differ_from_the_parameters_by_more_than_the_lead_may_be_right_too():
    answer = faint("a")
    logs = np.log([[[0.5 + 1e-10, 0.5 - 1e-10]], [[0.5 - 1e-10, 0.5 + 1e-10]]])
    model = replace(answer.classifier, tables=(ProbabilityTable(None, logs),))
    assert oracle.audit(replace(answer, classifier=model), "a") == ()


def test_plain_probabilities_cannot_decide_otherwise_than_their_logarithms():
    data = as_json(faint("a"))
    data["classifier"]["tables"][0]["probabilities"].reverse()
    with pytest.raises(oracle.InputError, match="disagrees with log_probabilities"):
        oracle.from_json(json.dumps(data))


def test_parents_must_form_a_forest():
    answer = oracle.solve("a ^ b", model="tan")
    child = answer.classifier.tables[1]
    model = replace(answer.classifier, tables=(replace(child, parent=1), child))
    with pytest.raises(oracle.ProofError, match="cycle"):
        oracle.verify(replace(answer, classifier=model), "a ^ b")


@pytest.mark.parametrize("concept", ["a", "a & (b | !b) & " + " & ".join(f"(x{i} | !x{i})" for i in range(28))])
@pytest.mark.parametrize("excess", ["0", "0.001", "5000"])
def test_huge_decimals_are_summed_with_all_their_digits(concept, excess):
    answer, huge = oracle.solve(concept), Decimal(10**20)
    constant = Decimal(excess) - (len(answer.variables) - 1) * Decimal(2).ln()
    with decimal.localcontext(prec=60):
        parameters = np.array([[constant - huge, -huge], [constant - huge, huge]])
    priors = np.array([-Decimal(2).ln()] * 2)
    model = replace(
        answer.classifier, terms=Terms([(), (0,)]), parameters=parameters, log_priors=priors, tables=()
    )
    report = report_or_none(as_json(replace(answer, classifier=model)), concept)
    assert (report is not None) == (excess == "0")


def test_a_naive_bayes_model_too_faint_to_be_sure_of_is_listed_as_unchecked():
    table = oracle.from_rows([[0.5, "p"], [1.5, "q"], [2.5, "p"], [3.5, "q"]], list("xxyy"))
    answer = oracle.solve(table)
    assert oracle.audit(answer, table) == ()
    posterior = replace(answer.classifier, scale=answer.classifier.scale / 10**7)
    naive = construct_mixed(table, posterior)
    opposite = replace(naive, means=naive.means[::-1], log_priors=naive.log_priors[::-1])
    [claim] = oracle.audit(replace(answer, classifier=replace(posterior, naive_bayes=opposite)), table)
    assert claim.startswith("posterior.naive_bayes: ")


def test_the_normaliser_survives_hundreds_of_terms_that_nearly_cancel():
    answer = oracle.solve(" | ".join(f"x{i} & x{i + 1}" for i in range(500)))
    masses, omitted = log_masses(answer.classifier)
    assert np.abs(masses).max() + omitted < TOLERANCE


def test_the_tables_of_a_classifier_on_groups_are_held_to_its_counts():
    concept = "sum(a1..a20) - sum(b1..b10) >= 5 | c & !c"
    group = Group(tuple(range(30)), tuple(range(20, 30)))
    space, polynomial = (
        Space(oracle.from_formula(concept).variables, groups=(group,)),
        Polynomial.of({(): -29, (0,): 2}),
    )
    model = construct(oracle.from_formula(concept), space, (0, 1), polynomial, Budget())
    answer = oracle.Answer(
        "x", space, oracle.Status.SOLVED, 1, (0, 1), polynomial, classifier=model, question=Question(1)
    )
    oracle.verify(answer, concept)
    with pytest.raises(oracle.ProofError, match="do not multiply out"):
        oracle.verify(replace(answer, classifier=replace(model, tables=model.tables[::-1])), concept)

"""The verifier: does an answer prove what it claims about a concept? It trusts nothing in the answer."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer, Rung, Status, misplaced_fields
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.answers.families import named_family, rung_family
from oracle.answers.proof.trade import is_trade
from oracle.answers.question import Conflicts, Minimise, Model
from oracle.base.arithmetic.sparse import first_equal_rows
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.log_linear import check_classifier
from oracle.check.classifier.posterior import check_posterior
from oracle.check.majority import check_set_aside
from oracle.check.polynomial import check_polynomial, has_two_classes
from oracle.check.witness import check_witness
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.formats.recorded import with_saved_levels
from oracle.concepts.kinds import Concept, ListedOrWide, is_wide, list_if_narrow, without
from oracle.concepts.table import Table
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable


def verify(answer: Answer, concept: Concept | str, *, time_limit: float = math.inf) -> None:
    """Raise `ProofError` unless the answer's proofs hold. `oracle.verify` also takes a study's result."""
    budget = Budget(time_limit)
    check_answer(answer, list_if_narrow(as_concept(concept, lenient=True), budget), budget)


def check_answer(answer: Answer, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    """All of `verify`. Returns what the answer is about: the concept without what is set aside."""
    if isinstance(concept, Table):
        concept = with_saved_levels(concept, answer.space)
    concept = _checked_rest(answer, concept, budget)
    check_proof(answer, concept, budget)
    check_answer_classifier(answer, concept, budget)
    if answer.chance is not None:
        from oracle.check.chance import check_chance

        check_chance(answer, concept, budget)
    return concept


def _checked_rest(answer: Answer, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    """The concept without what the answer rightly sets aside."""
    if answer.question.conflicts is Conflicts.REFUSE:
        return concept
    if answer.status is Status.UNDECIDED and not (answer.set_aside or answer.polynomial or answer.witness):
        return concept  # a limit came before the rule was applied, and nothing is claimed
    _check_space(replace(answer, space=replace(answer.space, groups=None)), concept, budget)
    return check_set_aside(concept, answer.set_aside, budget)


def check_proof(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """All but the classifier. The concept comes without the examples that are set aside."""
    check_subject(answer, concept, budget)
    check_upper_bound(answer, concept, budget)
    check_claims(answer, concept, proved_lower_bound(answer, concept, budget), budget)


def check_subject(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """That the answer is about this concept. Both halves of the proof rely on it."""
    require(answer.status is not Status.ERROR, f"the answer is an error: {answer.message}")
    _check_space(answer, concept, budget)
    _check_fields(answer)
    if answer.question.model is Model.GAUSSIAN and answer.status is not Status.UNDECIDED:
        require(answer.space.all_numeric, "a Gaussian model needs a table of numeric columns")
    if answer.conflicts:
        check_conflicts(concept, answer.conflicts)


def check_upper_bound(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    if answer.polynomial is not None:
        check_polynomial(without_wrong(answer, concept), answer.space, answer.polynomial, budget)


def check_claims(answer: Answer, concept: ListedOrWide, proved_lower: int, budget: Budget) -> None:
    """That the bounds, the status and any optimum follow from a polynomial and a witness that are checked."""
    _check_bounds(answer, proved_lower)
    if answer.trade is not None:
        check_witness(concept, answer.space, answer.trade, budget)
        require(is_trade(answer.trade), "the trade is not two points against two, at degree 1")
    if answer.status is Status.SOLVED:
        _check_solved(answer)
    elif answer.status is Status.INSEPARABLE:
        _check_inseparable(answer)
    if answer.question.model is Model.TAN:
        from oracle.check.optimum.tan import check_tan

        check_tan(answer, concept, budget)
    elif answer.question.minimise is not None and answer.status is Status.SOLVED:
        from oracle.check.optimum.objective import check_objective

        check_objective(answer, concept, budget)


def check_answer_classifier(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """The answer's polynomial, if it has one, must have passed its check."""
    model = answer.classifier
    if model is None:
        return
    require((model.space, model.classes) == (answer.space, answer.classes), "the classifier is for other data")
    concept = without_wrong(answer, concept)
    if isinstance(model, PosteriorClassifier):
        check_posterior(concept, model, answer.polynomial)
        return
    if isinstance(model, GaussianClassifier):
        from oracle.check.classifier.gaussian import check_gaussian

        if not isinstance(concept, Table) or answer.rung is None:
            raise ProofError("a Gaussian classifier needs a table and a rung")
        check_gaussian(concept, model, rung_family(answer.space, answer.rung), budget)
        return
    require(answer.degree is not None and model.order <= answer.degree, "the classifier's order is above k")
    check_classifier(concept, model, budget, answer.polynomial)
    require(
        answer.question.model is not Model.TAN or bool(model.tables or not answer.variables),
        "the tree is missing",
    )
    if len(answer.classes) == 2 and model.order and model.log_priors[0] != model.log_priors[1]:
        require(not has_two_classes(concept, budget), "the priors are not equal")


def kept_rows(answer: Answer, concept: ListedOrWide) -> ListedOrWide:
    """The concept as it was given, without the rows that the answer sets aside or gives up."""
    _check_fields(answer)
    return without_wrong(answer, _checked_rest(answer, concept, Budget()))


def without_wrong(answer: Answer, concept: ListedOrWide) -> ListedOrWide:
    """The concept without the rows that the answer gives up."""
    if not answer.wrong:
        return concept
    if is_wide(concept):
        raise ProofError("errors cannot be counted on a concept that is too wide to list")
    known = set(concept.lines.tolist()) if isinstance(concept, Table) else range(len(concept.labels))
    require(
        all(row in known for row in answer.wrong), "the answer gives up a row that the concept does not have"
    )
    require(not concept.space.tabular or len(set(answer.wrong)) < len(known), "the answer gives up every row")
    return without(concept, answer.wrong)


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ProofError(fault)


def _check_space(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    space = concept.space
    require(answer.variables == space.variables, "the answer is about other variables than the concept has")
    require(
        answer.space.columns == space.columns, "the answer read the columns otherwise than they are read now"
    )
    classes = concept.classes
    require(answer.classes == classes, f"the answer is about the classes {answer.classes}, not {classes}")
    if answer.space.groups is not None:
        from oracle.check.wide.groups import check_groups

        if not is_wide(concept):
            raise ProofError("only a concept that is too wide to list may have groups")
        check_groups(concept, answer.space.groups, budget)


def _check_fields(answer: Answer) -> None:
    if misplaced := misplaced_fields(answer):
        raise ProofError(f'the answer has "{misplaced[0]}", which its question and status do not allow')


def _asked_family(answer: Answer) -> list[Term]:
    try:
        return named_family(answer.space, answer.question.terms or ())
    except InputError as fault:
        raise ProofError(str(fault)) from None


def proved_lower_bound(answer: Answer, concept: Concept, budget: Budget) -> int:
    witness = answer.witness
    if witness is None:
        return 0
    if witness.degree is not None:
        check_witness(concept, answer.space, witness, budget)
        return witness.degree + 1
    if answer.question.model is Model.GAUSSIAN:
        check_witness(concept, answer.space, witness, budget, rung_family(answer.space, Rung.NAIVE))
        return 2
    check_witness(concept, answer.space, witness, budget, _asked_family(answer))
    return 1


def _check_bounds(answer: Answer, proved_lower: int) -> None:
    lower, upper = answer.bounds
    hint = "; solve with detail proof or full" if answer.polynomial is None and answer.witness is None else ""
    if upper is not None:
        proved = answer.polynomial is not None and answer.polynomial.degree <= upper and not answer.wrong
        require(proved, f"no polynomial proves that degree {upper} is enough{hint}")
    require(0 <= lower <= proved_lower, f"no witness proves that degree {lower - 1} is too low{hint}")


def _check_solved(answer: Answer) -> None:
    question, polynomial, degree = answer.question, answer.polynomial, answer.degree or 0
    if polynomial is None:
        raise ProofError("the answer has no polynomial; solve with detail proof or full")
    require(polynomial.degree <= degree, f"the polynomial's degree is above {degree}")
    if question.degree is not None:
        require(degree == question.degree, "the answer's degree is not the one asked about")
    elif question.terms is not None:
        require(
            set(polynomial.terms) <= set(_asked_family(answer)), "the polynomial has a term that was not listed"
        )
        require(degree <= max(map(len, question.terms), default=0), "the degree is above that of the terms")
    elif question.all_degrees:
        require(degree == polynomial.degree, f"the polynomial's degree is not {degree}")
    elif question.model is Model.TAN:  # the lower bound is checked with the tree
        require(answer.bounds[1] == degree, f"the upper bound is not {degree}")
    elif not answer.wrong:
        require(answer.bounds == (degree, degree), f"the bounds are not [{degree}, {degree}]")
    elif answer.wrong and polynomial.degree < degree:
        # If the search at one degree was cut short, the next may come upon a better polynomial of that degree.
        cut_short = any(e.degree == polynomial.degree and not e.optimal for e in answer.errors_by_degree)
        require(cut_short, f"the polynomial makes as few errors at degree {polynomial.degree} as at {degree}")
    if question.model is Model.GAUSSIAN:
        if answer.rung is None:
            raise ProofError("the answer names no rung")
        require(
            set(polynomial.terms) <= set(rung_family(answer.space, answer.rung)),
            "the polynomial is above the rung",
        )
        below = {Rung.CONSTANT: -1, Rung.SHARED: 0, Rung.NAIVE: 1, Rung.FULL: None}[answer.rung]
        require(
            below == (answer.witness.degree if answer.witness else -1), "no witness rules out the rung below"
        )


def _check_inseparable(answer: Answer) -> None:
    question, witness = answer.question, answer.witness
    require(question.minimise is not Minimise.ERRORS, '"inseparable" is no answer when errors are allowed')
    require(all(each.witness.degree is None for each in answer.obstructions), "an obstruction names a degree")
    if answer.conflicts or (question.model is Model.TAN and answer.obstructions):
        return
    if witness is None:
        raise ProofError("the answer has no witness; solve with detail proof or full")
    if question.terms is not None:
        asked: int | None = max(map(len, question.terms), default=0)
        if witness.degree is None:
            return
    else:
        asked = question.degree if question.model is Model.POLYNOMIAL else 2
    holds = asked is not None and witness.degree is not None and witness.degree >= asked
    require(holds, "the witness does not rule out what was asked")


def check_conflicts(concept: Concept, conflicts: Sequence[Sequence[int]]) -> None:
    """Each entry must be the lines of equal rows with different labels, or a point with both labels."""
    if isinstance(concept, Table):
        rows = {line: row for row, line in enumerate(concept.lines.tolist())}
        holds = all(_disagree(concept, [rows.get(line, -1) for line in lines]) for lines in conflicts)
    elif isinstance(concept, TruthTable):
        holds = set(map(tuple, conflicts)) <= {(point,) for point in concept.conflicts}
    else:
        n = len(concept.variables)
        holds = all(
            len(entry) == 1
            and not entry[0] >> n
            and all(concept.evaluate([np.array([entry[0] >> i & 1], bool) for i in range(n)], 1))
            for entry in conflicts
        )
    if not holds:
        raise ProofError("a conflict that the answer lists is not one")


def _disagree(table: Table, rows: list[int]) -> bool:
    return (
        -1 not in rows and len(set(table.labels[rows])) > 1 and not first_equal_rows(table.values[rows]).any()
    )

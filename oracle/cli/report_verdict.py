"""What an answer means, in a headline and a few sentences."""

import math

import numpy as np

from oracle.answer.answer import Answer, Objective, Rung, Status
from oracle.answer.question import Basis, Minimise, Model
from oracle.cli.layout import Block, Grid, Section, whole
from oracle.concept.kinds import Concept
from oracle.concept.table import Table
from oracle.concept.truth_table import TruthTable
from oracle.formats.wording import count

RUNGS = {
    Rung.CONSTANT: "no column is needed, as there is one class",
    Rung.SHARED: "Gaussians with one shared covariance (linear discriminants) can separate these rows",
    Rung.NAIVE: "Gaussian naive Bayes can separate these rows; Gaussians with one shared covariance cannot",
    Rung.FULL: "full Gaussians can separate these rows; Gaussian naive Bayes cannot",
}


def verdict_section(answer: Answer, concept: Concept) -> Section:
    blocks: list[Block] = []
    if answer.status is Status.UNDECIDED:
        blocks.append(f"Proved so far: {bounds_text(answer)}. Higher limits may settle it.")
    elif not _is_least(answer) and answer.bounds != (0, None):
        blocks.append(f"Proved about the least degree: {bounds_text(answer)}.")
    if answer.objective is not None:
        blocks.append(f"{_capital(objective_text(answer, answer.objective))}.")
    if len(answer.errors_by_degree) > 1:
        rows = [[str(o.degree), whole(o.value), _standing(o)] for o in answer.errors_by_degree]
        blocks.append(Grid(["degree", "errors", "standing"], rows))
    if answer.status is Status.SOLVED and _is_sample(concept):
        blocks.append("On a sample, k is only a lower bound: the concept behind these examples may need more.")
    return Section(headline(answer), blocks)


def headline(answer: Answer) -> str:
    question, solved = answer.question, answer.status is Status.SOLVED
    if answer.status is Status.UNDECIDED:
        return f"Undecided: {answer.reason}"
    if answer.conflicts and not solved:
        return "Inseparable: the same values carry different labels, so no degree will do"
    if answer.wrong:
        return f"Degree {answer.degree} separates all but {len(answer.wrong):,}"
    if question.model is Model.TAN:
        return f"Tree-augmented naive Bayes {'can' if solved else 'cannot'} recognise this"
    if question.model is Model.GAUSSIAN:
        rung = answer.rung if solved else None
        return (
            f"k = {answer.degree}: {RUNGS[rung]}" if rung else "No Gaussian classifier can separate these rows"
        )
    if question.terms is not None:
        return "These terms are enough" if solved else "These terms are not enough"
    if question.degree is not None:
        return f"Degree {question.degree} is {'enough' if solved else 'not enough'}"
    return f"k = {answer.degree}: {_meaning(answer)}"


def _meaning(answer: Answer) -> str:
    k = answer.degree
    if k == 0:
        return "no variable is needed, as no two labels differ"
    if not all(answer.space.sizes):
        return (
            "a linear classifier can separate these rows"
            if k == 1
            else f"no linear classifier can separate these rows; a polynomial of degree {k} can"
        )
    if k == 1:
        return "naive Bayes can recognise this"
    joined = "pairs of variables" if k == 2 else f"up to {k} variables at a time"
    return f"naive Bayes cannot recognise this; it takes a classifier that joins {joined}"


def _is_least(answer: Answer) -> bool:
    question = answer.question
    plain = question.degree is None and question.terms is None and question.model is not Model.TAN
    return plain and answer.status is Status.SOLVED and not answer.wrong


def bounds_text(answer: Answer) -> str:
    lower, upper = answer.bounds
    return f"k ≥ {lower}" if upper is None else f"k = {lower}" if lower == upper else f"{lower} ≤ k ≤ {upper}"


def objective_text(answer: Answer, objective: Objective) -> str:
    if answer.question.minimise is Minimise.WEIGHTS:
        value = f"the weights sum to {whole(objective.value)}"
    elif answer.question.minimise is Minimise.TERMS:
        basis = "±1" if answer.question.basis is Basis.SIGN else "0/1"
        value = f"{count(objective.value, 'term')} in the {basis} basis"
    else:
        value = count(objective.value, "error")
    return f"{value}: {_standing(objective)}"


def _standing(objective: Objective) -> str:
    word = ", on the integer solver's word" if objective.rests_on_solver else ", proved exactly"
    if objective.optimal:
        return f"optimal{word}"
    return f"the best found within the limits; at least {whole(objective.bound)}{word}"


def _is_sample(concept: Concept) -> bool:
    """Whether some point of the space has no label."""
    if isinstance(concept, Table):
        sizes = concept.space.sizes
        return not 0 < math.prod(sizes) <= len(concept.labels) or len(np.unique(concept.point_ids)) < math.prod(
            sizes
        )
    return isinstance(concept, TruthTable) and not concept.labels.all()


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]

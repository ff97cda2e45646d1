"""The logistic regression that a question about a table stands for: its classes, and its terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oracle.answers.families import named_family
from oracle.answers.question import Question
from oracle.base.arithmetic.integers import largest
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.decimals import NUMBER, exact
from oracle.concepts.formats.cells.levels import find_level
from oracle.concepts.kinds import Concept
from oracle.concepts.reading import Reading
from oracle.concepts.table import Table, dense_twin
from oracle.concepts.terms import Term
from oracle.studies.separation.audit.elimination import independent_columns, null_space
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.audit.sparse import evenly

INTERCEPT = "(intercept)"


def dense_table(concept: Concept) -> Table:
    if not isinstance(concept, Table):
        raise InputError(
            "separation needs a table with rows and a target, such as a CSV file or from_rows gives"
        )
    return dense_twin(concept, "separation")


def regression_table(concept: Concept, reference: str | None = None) -> Table:
    """The table with dense rows, and with the `reference` class first.

    It has two or more classes. Of more than two, each has a row.
    """
    table = dense_table(concept)
    classes = [table.classes[label] for label in np.unique(table.labels)]
    if len(table.classes) == 2:
        classes = list(table.classes)
    elif absent := sorted(set(table.classes) - set(classes)):
        table = replace(table, notes=(*table.notes, f"left out: the classes with no rows, {listing(absent)}"))
    if len(classes) == 1:
        classes.insert(0, f"not {classes[0]}")
    if reference is not None:
        if (first := find_level(reference, tuple(classes))) is None:
            raise InputError(f"the reference class {quote(reference)} is not one of {listing(classes, 20)}")
        classes.insert(0, classes.pop(first))
    return with_classes(table, classes)


def ranked_table(concept: Concept, order: Sequence[str]) -> Table:
    """The table with the classes that have rows, from lowest to highest. Numbers need no `order`."""
    table = regression_table(concept)
    present = [table.classes[label] for label in np.unique(table.labels)]
    if len(present) < 2:
        raise InputError(
            f"an ordinal outcome needs two classes, but every row is {quote(present[0])}", table.name
        )
    if order:
        ranks = {name: find_level(name, order) for name in present}
        if unranked := [name for name, rank in ranks.items() if rank is None]:
            raise InputError(f"the order of the classes lacks {listing(unranked)}", table.name)
        return with_classes(table, sorted(present, key=lambda name: ranks[name] or 0))
    if all(map(NUMBER.fullmatch, present)):
        return with_classes(table, sorted(present, key=exact))
    if len(present) > 2:
        raise InputError(
            f"the classes {listing(present)} are words, so their order is not known; list them from lowest"
            f" to highest with {(table.reading or Reading()).option('order', 'LABEL,LABEL,…')}",
            table.name,
        )
    return table


def with_classes(table: Table, classes: Sequence[str]) -> Table:
    numbers = {name: label for label, name in enumerate(classes)}
    labels = np.array([numbers.get(name, 0) for name in table.classes])[table.labels]
    return replace(table, classes=tuple(classes), labels=labels)


def model_terms(table: Table, question: Question, budget: Budget) -> list[Term]:
    """The intercept, and then the other terms by degree."""
    if question.terms is not None:
        return named_family(table.space, question.terms)
    degree, space = question.degree or 0, table.space
    longest = min(degree, len(space.sizes)) if space.finite else degree
    bits = largest(table.values).bit_length() if longest > 1 else 0  # only products can outgrow the table
    count, length = space.count_terms(longest), longest * (8 + bits // 7)
    budget.reserve(count * (min(count, len(table.labels)) * (40 + length) + 8 * count), f"degree {degree}")
    return list(space.terms_up_to(degree))


def coefficient_names(table: Table, terms: list[Term]) -> list[tuple[str, str]]:
    """The term and the class of each coefficient, in the order of a vector of weights."""
    names = [table.space.describe(term) if term else INTERCEPT for term in terms]
    return [(name, label) for label in table.classes[1:] for name in names]


def unaliased(table: Table, terms: list[Term], budget: Budget) -> list[Term]:
    """Terms that are independent on the table's rows, and that span the rest. Earlier ones are preferred.

    The relations among the terms are found on a sample, which grows until they hold on every row.
    """
    budget.reserve(
        40 * len(terms) * (len(terms) + min(len(table.labels), 2 * len(terms))), "finding aliased terms"
    )
    # With all rows in the second of two classes, a pair's lead is the plain weighted sum of its terms.
    plain = Pairs(replace(table, classes=("0", "1"), labels=np.ones_like(table.labels)), terms, budget)
    sample, unexplained = np.zeros(0, np.int64), plain.keys
    while len(unexplained):
        sample = np.concatenate([sample, evenly(unexplained, 2 * len(terms))])
        design = plain.rows(sample)
        if len(table.labels) <= len(terms):
            kept = independent_columns(design, budget)
            if len(kept) == len(np.unique(table.point_ids)):
                return [terms[j] for j in kept]  # they span every function of the rows' values
        relations = null_space(design, budget)
        unexplained = plain.keys[plain.moved(plain.keys, relations)]
    aliased = {np.flatnonzero(relation)[-1] for relation in relations.T}
    return [term for j, term in enumerate(terms) if j not in aliased]

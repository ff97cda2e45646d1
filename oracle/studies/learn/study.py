"""`learn` as the library, the service and the clients see it."""

from dataclasses import replace
from typing import Unpack

from oracle.base.limits import Budget
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, ListedOrWide
from oracle.concepts.table import Table, dense_twin
from oracle.studies.contract import Study
from oracle.studies.learn.audit import check_learning
from oracle.studies.learn.learn import learn_one, unlearned
from oracle.studies.learn.proto_form import (
    learn_options_from_proto,
    learn_options_to_proto,
    learning_from_proto,
    learning_to_proto,
)
from oracle.studies.learn.result import Learning, LearnKeywords, LearnOptions
from oracle.studies.learn.sample import split_counts


def learn(concept: Concept | str, **options: Unpack[LearnKeywords]) -> Learning:
    """The maximum-likelihood classifier for a table's rows, or for each labelled point of a concept once.

    >>> learning = learn("atleast(3, x1..x7)")
    >>> learning.bayesian.errors, learning.constructed.degree
    (21, 1)

    Args:
        concept: a concept, or the text of a formula.
        order: 1, the default, is naive Bayes. On numeric columns it is Gaussian, and 2 is full Gaussians.
        smoothing: added to every count of a level; 0 by default, and 1 is Laplace's rule.
        counts: how often each row of a table occurs: the name of a column, or a number for each row.
        time_limit: in seconds, shared between the fit and the construction; 60 by default.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return learn_one(as_concept(concept), LearnOptions.of(**options))


def _audit(learning: Learning, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    check_learning(learning, concept := dense_twin(concept, "learning"), budget)
    return concept


def _as_asked(learning: Learning, _: Concept, options: LearnOptions) -> bool:
    return (learning.order, learning.smoothing) == (options.order, options.smoothing)


def _counted_rows(concept: Concept, options: LearnOptions) -> Concept:
    if options.counts is None:
        return concept
    rows, counts = split_counts(dense_twin(concept, "learning"), options.counts)
    return replace(rows, counts=counts) if isinstance(rows, Table) else rows


STUDY = Study(
    function=learn,
    options=LearnOptions.of,
    result=Learning,
    run=learn_one,
    undecided=unlearned,
    audit=_audit,
    as_asked=_as_asked,
    rpc="Learn",
    options_to_proto=learn_options_to_proto,
    options_from_proto=learn_options_from_proto,
    to_proto=learning_to_proto,
    from_proto=learning_from_proto,
    subject=_counted_rows,
)

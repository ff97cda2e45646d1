"""The least degree under shuffled labels. If they need no more than the real ones, k says little."""

from dataclasses import replace

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.question import LEAST_DEGREE, Detail, Options
from oracle.api import answer_one
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed, without
from oracle.concepts.table import Table
from oracle.search.optimise.majority import in_majority
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import DegreeRange, Part, Shuffles

_LEAST_SHARE = 0.25
"""A shuffle may take this much of the time that is left, since a few settled ones say more than many ranges."""


def add_shuffles(draft: Draft, concept: Listed, count: int) -> None:
    """The shuffles are the same in every run."""
    budget, distinct, random = draft.budget, _distinct(concept), np.random.default_rng(0)
    if draft.answer.question == LEAST_DEGREE and not draft.answer.conflicts:
        actual = _range(draft.answer)
    else:
        actual = _least_degree(distinct, budget.share(_LEAST_SHARE))
    found: list[DegreeRange] = []
    while len(found) < count and budget.remaining:
        share = budget.share(max(_LEAST_SHARE, 1 / (count - len(found))))
        found.append(_least_degree(_shuffled(distinct, random), share))
        if found[-1].lower != found[-1].upper and budget.remaining < _LEAST_SHARE * budget.seconds:
            break  # the next would have still less time
    if found:
        draft.add(shuffles=Shuffles(actual, tuple(found)))
    if len(found) < count:
        draft.omit(f"{budget.spent()} after {len(found):,} of {count:,}", Part.SHUFFLES)


def _distinct(concept: Listed) -> Listed:
    """Each point once, with one label. Shuffling equal rows apart would leave no degree at all."""
    if not isinstance(concept, Table):
        return without(concept, concept.conflicts)
    kept = np.flatnonzero(in_majority(concept))
    kept = kept[np.unique(concept.point_ids[kept], return_index=True)[1]]
    return replace(without(concept, np.delete(concept.lines, kept).tolist()), counts=None)


def _shuffled(concept: Listed, random: np.random.Generator) -> Listed:
    labels = concept.labels.copy()
    labelled = slice(None) if isinstance(concept, Table) else labels != 0
    labels[labelled] = random.permutation(labels[labelled])
    return replace(concept, labels=labels)


def _least_degree(concept: Listed, budget: Budget) -> DegreeRange:
    return _range(answer_one(concept, Options(detail=Detail.DEGREE), budget))


def _range(answer: Answer) -> DegreeRange:
    return DegreeRange(*answer.bounds)

"""Checks an explanation's answer, and its counts as far as counting can. The rest is taken on trust."""

import math
from dataclasses import replace

from oracle.answers.question import Conflicts
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage, Trust
from oracle.check.optimum.measures import check_error_counts
from oracle.check.verify import check_answer, require
from oracle.concepts.kinds import Listed, ListedOrWide, class_sizes, is_wide
from oracle.concepts.truth_table import TruthTable
from oracle.studies.explain.result import Explanation

_STRUCTURE = {
    "irrelevant": "the concept does not depend on these variables",
    "interchangeable": "these variables can be swapped",
    "unateness": "the trend of each variable",
    "unate": "whether the concept is unate",
    "unate_formula": "this formula computes the concept",
    "general": "the variables in which no class is constant",
    "regions": "the size and shape of each class",
    "unlabelled": "the number of points with no label",
    "dependences": "the mutual information of these columns",
    "model_sizes": "the number of parameters of each model",
    "errors": "the fewest errors at each order",
    "interactions": "these interactions help on held-out rows",
    "curved": "these columns have curved effects",
    "shuffles": "the least degree under shuffled labels",
    "cross_validation": "the errors of a regularised classifier of each order",
}


def check_explanation(found: Explanation, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    """Raise `ProofError` if the answer is unproved or a count is impossible. Return the concept."""
    if found.majority is not None:
        asked = replace(found.answer.question, conflicts=Conflicts.MAJORITY)
        require(found.majority.question == asked, "the answer under the majority rule is to another question")
        check_answer(found.majority, concept, budget)
    concept = check_answer(found.answer, concept, budget)
    examples = 1 << len(concept.variables) if is_wide(concept) else _check_listed_counts(found, concept)
    _check_counts_fit(found, examples)
    return concept


def _check_listed_counts(found: Explanation, concept: Listed) -> int:
    """Check the counts that the sizes of the classes settle. Return the number of examples."""
    sizes = class_sizes(concept).tolist()
    check_error_counts(found.errors, concept)
    if isinstance(concept, TruthTable) and concept.conflicts:  # such a point may be counted in both classes
        return int(sum(sizes)) + 2 * len(concept.conflicts)
    for region, size in zip(found.regions, sizes, strict=False):
        require(region.size in (None, size), f"a class is said to have {region.size} examples, but has {size}")
    if concept.space.finite and found.unlabelled is not None:
        labelled = sum(sizes) if isinstance(concept, TruthTable) else len(set(concept.point_ids.tolist()))
        free = math.prod(concept.space.sizes) - labelled
        require(
            found.unlabelled == free,
            f"{found.unlabelled} points are said to have no label, but {free} have none",
        )
    return int(sum(sizes))


def _check_counts_fit(found: Explanation, examples: int) -> None:
    """Check that no count is above the number of things that it counts among."""
    counts: list[tuple[str, int | None, int]] = []
    counts += [("the classes' examples", sum(region.size or 0 for region in found.regions), examples)]
    counts += [
        ("a class's components", r.components, examples if r.size is None else r.size) for r in found.regions
    ]
    counts += [("the errors", entry.value, examples) for entry in found.errors]
    counts += [("the rows compared", trend.compared, examples) for trend in found.unateness or ()]
    if found.answer.space.columns is None:
        counts += [("the unlabelled points", found.unlabelled, 1 << len(found.answer.variables))]
    if (folds := found.cross_validation) is not None:
        counts += [("the examples in the folds", folds.examples, examples)]
        counts += [
            ("a fit's errors", max(f.training_errors, f.held_out_errors), folds.examples) for f in folds.fits
        ]
    for what, claimed, most in counts:
        if not 0 <= (claimed or 0) <= most:
            raise ProofError(f"{what} are said to number {claimed}, but there can be at most {most}")


COVERAGE.update(
    {
        Explanation: Coverage(
            "answer majority",
            remarks="left_out",
            trusted={name: Trust(claim) for name, claim in _STRUCTURE.items()},
        ),
    }
)

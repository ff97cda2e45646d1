"""The check of an explanation: its answer is verified, and its structure is reported as taken on trust."""

from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage, Trust
from oracle.check.verify import check_answer
from oracle.concepts.kinds import ListedOrWide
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
    "shuffles": "the least degree under shuffled labels",
    "cross_validation": "the errors of a regularised classifier of each order",
}


def check_explanation(found: Explanation, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    """Raise `ProofError` unless the explanation's answer is proved. Return the concept that it is about."""
    return check_answer(found.answer, concept, budget)


COVERAGE.update(
    {
        Explanation: Coverage(
            "answer", remarks="left_out", trusted={name: Trust(claim) for name, claim in _STRUCTURE.items()}
        ),
    }
)

"""`explain` as the library, the service and the clients see it."""

from typing import Unpack

from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept
from oracle.studies.contract import Study
from oracle.studies.explain.audit import check_explanation
from oracle.studies.explain.explain import explain_one, unexplained
from oracle.studies.explain.proto_form import (
    explain_options_from_proto,
    explain_options_to_proto,
    explanation_from_proto,
    explanation_to_proto,
)
from oracle.studies.explain.result import ExplainKeywords, Explanation, explain_options


def explain(concept: Concept | str, **options: Unpack[ExplainKeywords]) -> Explanation:
    """A concept's least degree, with the structure that lies behind it.

    >>> explanation = explain("2*a + b - c >= 2")
    >>> explanation.answer.degree, explanation.unate_formula
    (1, 'a & (b | !c)')

    Args:
        concept: a concept, or the text of a formula.
        model: "polynomial", "tan" or "gaussian", as for `solve`.
        shuffles: find the least degree under so many shuffles of the labels.
        folds: cross-validate a regularised classifier of each order in so many folds; name the order to use.
        time_limit: in seconds; 60 by default. What does not fit is listed in `left_out`, never guessed.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return explain_one(as_concept(concept), explain_options(**options))


STUDY = Study(
    function=explain,
    options=explain_options,
    result=Explanation,
    run=explain_one,
    undecided=unexplained,
    audit=check_explanation,
    as_asked=lambda found, _, options: found.answer.question == options.question,
    rpc="Explain",
    options_to_proto=explain_options_to_proto,
    options_from_proto=explain_options_from_proto,
    to_proto=explanation_to_proto,
    from_proto=explanation_from_proto,
    run_followed=explain_one,
)

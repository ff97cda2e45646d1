"""Questions that make no sense for a concept, or that cannot be answered for one so wide."""

from oracle.answers.question import Question
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept


def check_two_classes(concept: Concept) -> None:
    if len(concept.classes) > 2:
        raise InputError(
            f"weights and a quota tell two classes apart, and this table has {len(concept.classes)}; "
            "name one class as the positive one"
        )


def check_categorical(concept: Concept, what: str) -> None:
    for column in concept.space.columns or ():
        if column.numeric:
            raise InputError(
                f"{what} needs categorical columns, and {column.name!r} is numeric; "
                "read it as categorical, with --categorical or --categorical-up-to N,"
                " or leave it out with --ignore"
            )


def check_closed(question: Question) -> None:
    """A product of ±1 variables, multiplied out, has every part of itself as a term."""
    listed = {frozenset(names) for names in question.terms or ()}
    for names in question.terms or ():
        for name in names:
            if len(names) > 1 and frozenset(names) - {name} not in listed:
                part = "*".join(other for other in names if other != name)
                raise InputError(f"in the ±1 basis the term {'*'.join(names)} includes {part}; list that too")


def too_wide(concept: Formula, what: str) -> InputError:
    return InputError(
        f"{what} needs a list of the points, so at most {TRUTH_TABLE_VARIABLES} variables; "
        f"this concept has {len(concept.variables):,}"
    )

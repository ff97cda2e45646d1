"""A teaching set for people: what it does, and its examples."""

from oracle.base.wording import amount, count, listed, shorten
from oracle.report.phrases import sentences
from oracle.report.terminal.layout import Block, Section, TextTable
from oracle.studies.teach.result import Lesson, Outcome, Teaching

_MOST_EXAMPLES = 40
_WIDEST_POINT = 72
_KINDS = {
    Lesson.NOISE_FREE: "A noise-free data set",
    Lesson.DESCRIPTION: "A description",
    Lesson.NOISY: "A noisy data set",
    Lesson.MISLEADING: "A description",
}


def teaching_sections(teaching: Teaching) -> list[Section]:
    """Return the report on a teaching."""
    variables = count(len(teaching.variables), "variable") + f" ({listed(teaching.variables)})" * bool(
        teaching.variables
    )
    opening = Section(shorten(teaching.name, 400), [f"{variables}.", *sentences(teaching.notes)])
    return [opening, _examples_section(teaching) if teaching.examples else _refusal_section(teaching)]


def _refusal_section(teaching: Teaching) -> Section:
    if teaching.status is Outcome.UNDECIDED:
        return Section(f"Undecided: {teaching.reason}", [])
    teachable = teaching.answer is not None and teaching.answer.witness is not None
    hint = ["`oracle solve` gives the proof. With --noisy, a classifier of higher order can be taught."]
    return Section(f"There is no such data set: {teaching.reason}", hint * teachable)


def _examples_section(teaching: Teaching) -> Section:
    learner = "naive Bayes" if teaching.order == 1 else f"the classifier of order {teaching.order}"
    if teaching.misclassified is not None:
        effect = "misleads"
        check = f"The Bayesian and the classical learner both get {teaching.misclassified} wrong."
    else:
        effect = "teaches"
        how = "exactly" if teaching.order == 1 else "by iterative fitting"
        check = (
            "Learned from it without smoothing, the Bayesian and the classical classifier both get every point "
            f"right, with no tie. This was checked {how}."
        )
    rows = [
        [shorten(point, _WIDEST_POINT), str(label), amount(copies)]
        for point, label, copies in teaching.examples[:_MOST_EXAMPLES]
    ]
    blocks: list[Block] = [
        check,
        TextTable(["point", "class", "count"], rows, left=1, omitted=len(teaching.examples) - len(rows)),
        "A point has a digit for each variable, in order. --csv or --rows writes all the examples as a table.",
    ]
    return Section(f"{_KINDS[teaching.kind]} of {count(teaching.rows, 'row')} {effect} {learner}", blocks)

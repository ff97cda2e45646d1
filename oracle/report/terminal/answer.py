"""The full report on one concept, for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.question import Basis, Minimise, Model
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.base.wording import count, shorten
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable, conflicts_of
from oracle.report.lines import Item, Lines
from oracle.report.phrases import (
    SAMPLE_CAVEAT,
    bounds_text,
    capital,
    chance_text,
    contents,
    found_nothing,
    headline,
    is_sample,
    optimum_scope,
    whole,
)
from oracle.report.terminal.classifier import classifier_section
from oracle.report.terminal.evidence import evidence_sections, set_aside_sections
from oracle.report.terminal.layout import Block, Screen, Section, TextTable
from oracle.report.terminal.polynomial import polynomial_sections
from oracle.report.terminal.trade import game_trade, trade_section


@dataclass(frozen=True, slots=True)
class Reports:
    """Writes a report for each answer of a chunk. An error gets none, as its message goes to stderr.

    With `follow_up`, the user did not ask for the majority rule. A concept with conflicts is then reported,
    and counted, as inseparable, and the answer about the rest follows.
    """

    screen: Screen
    paper_form: bool = False
    follow_up: bool = False

    def __call__(self, items: Sequence[Item], answers: Sequence[Answer]) -> Lines:
        reports, counted = [], []
        for item, answer in zip(items, answers, strict=True):
            if isinstance(item, Unreadable):
                counted.append(answer)
                continue
            as_given = _as_given(item, answer) if self.follow_up else None
            counted.append(as_given or answer)
            if answer.status is not Status.ERROR:
                reports.append(self.screen.text(self.sections(item, answer, as_given)))
        return Lines.of(reports, counted)

    def sections(self, concept: Concept, answer: Answer, as_given: Answer | None = None) -> Iterator[Section]:
        yield Section(shorten(answer.name, 4 * self.screen.width), [contents(concept), *answer.notes])
        if as_given is not None:
            yield verdict_section(as_given, concept)
            yield from evidence_sections(as_given, concept, self.screen.table_width)
        yield from set_aside_sections(answer, unasked=as_given is not None)
        yield verdict_section(answer, concept)
        if trade := game_trade(answer, concept):
            yield trade_section(answer, trade, concept)
        yield from polynomial_sections(answer, self.paper_form)
        rest = replace(answer, witness=None) if trade is answer.witness else answer
        yield from evidence_sections(rest, concept, self.screen.table_width)
        if answer.classifier is not None:
            yield classifier_section(answer.classifier)


def _as_given(concept: Concept, answer: Answer) -> Answer | None:
    """The answer that the concept's conflicts give without the majority rule, if it has any."""
    if answer.status is Status.ERROR:
        return None
    conflicts = (
        tuple((point,) for point in answer.set_aside) if isinstance(concept, Formula) else conflicts_of(concept)
    )
    if not conflicts:
        return None
    return Answer(
        answer.name,
        answer.space,
        Status.INSEPARABLE,
        classes=answer.classes,
        conflicts=conflicts,
    )


def verdict_section(answer: Answer, concept: Concept) -> Section:
    """Return the headline, and what it means."""
    blocks: list[Block] = []
    if answer.status is Status.UNDECIDED:
        blocks.append(f"Proved so far: {bounds_text(answer)}. Higher limits may settle it.")
    elif not _is_least(answer) and answer.bounds != (0, None):
        blocks.append(f"Proved about the least degree: {bounds_text(answer)}.")
    if answer.objective is not None:
        blocks.append(f"{capital(objective_text(answer, answer.objective))}.")
        if _is_least(answer) and answer.question.minimise is not Minimise.ERRORS and _may_go_higher(answer):
            blocks.append("A higher degree may do better; --all-degrees asks that.")
    if len(answer.errors_by_degree) > 1:
        rows = [_errors_row(answer, entry) for entry in answer.errors_by_degree]
        blocks.append(TextTable(["degree", "errors", "standing"], rows))
    if answer.status is Status.SOLVED and is_sample(concept):
        blocks.append(SAMPLE_CAVEAT)
    if answer.chance is not None:
        blocks.append(chance_text(answer.chance))
    return Section(headline(answer), blocks)


def _errors_row(answer: Answer, entry: Objective) -> list[str]:
    if found_nothing(answer.errors_by_degree, entry):
        return [str(entry.degree), "unknown", "a limit cut the search short; it may do better"]
    return [str(entry.degree), whole(entry.value), _standing(entry)]


def _is_least(answer: Answer) -> bool:
    question = answer.question
    plain = question.degree is None and question.terms is None and question.model is not Model.TAN
    return plain and answer.status is Status.SOLVED and not (answer.wrong or question.all_degrees)


def _may_go_higher(answer: Answer) -> bool:
    """Whether there are terms above the answer's degree, and few enough variables to list them."""
    return answer.space.finite and 0 < (answer.degree or 0) < len(answer.variables) <= TRUTH_TABLE_VARIABLES


def objective_text(answer: Answer, objective: Objective) -> str:
    """Say what value an optimisation reached, and whether it is proved best."""
    if answer.question.minimise is Minimise.WEIGHTS:
        weights = "weights on ±1 variables" if answer.question.basis is Basis.SIGN else "weights"
        value = f"the {weights} sum to {whole(objective.value)}"
    elif answer.question.minimise is Minimise.TERMS:
        basis = "±1" if answer.question.basis is Basis.SIGN else "0/1"
        value = f"{count(objective.value, 'term')} in the {basis} basis"
    else:
        value = count(objective.value, "error")
    scope = f" {optimum_scope(answer, objective)}"
    return f"{value}: {_standing(objective, scope)}"


def _standing(objective: Objective, scope: str = "") -> str:
    word = ", on the integer solver's word" if objective.rests_on_solver else ", proved exactly"
    if objective.optimal:
        return f"optimal{scope}{word}"
    return f"the best found{scope} within the limits; at least {whole(objective.bound)}{word}"

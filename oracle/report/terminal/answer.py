"""The report on one concept, for people: what the answer means, its proofs and its classifier."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.question import LEAST_DEGREE, Basis, Minimise, Model
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.base.wording import count, line_numbers, shorten
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable, conflicts_of
from oracle.concepts.table import Table
from oracle.report.advice import has_short_integers, is_readable, needs_fit, polynomial_size, worth_text
from oracle.report.lines import Item, Lines
from oracle.report.phrases import (
    SAMPLE_CAVEAT,
    bounds_text,
    calibration_text,
    capital,
    contents,
    found_nothing,
    headline,
    is_sample,
    optimum_scope,
    ruled_out,
    whole,
)
from oracle.report.terminal.classifier import classifier_section
from oracle.report.terminal.evidence import evidence_sections, set_aside_sections
from oracle.report.terminal.layout import Block, Command, Screen, Section, TextTable
from oracle.report.terminal.polynomial import polynomial_sections
from oracle.report.terminal.trade import game_trade, trade_section

_MOST_WITNESS_LINES = 8
_PREDICT = "oracle predict model.jsonl NEW_ROWS"


@dataclass(frozen=True, slots=True)
class Reports:
    """Writes a report for each answer of a chunk. An error gets none, as its message goes to stderr.

    With `follow_up`, the user did not ask for the majority rule. A concept with conflicts is then counted as
    inseparable, and the report gives the answer about the rest.

    The command that a table's report suggests has the `reading` flags, and the path that `paths` pairs with the
    table's name.
    """

    screen: Screen
    paper_form: bool = False
    follow_up: bool = False
    paths: tuple[tuple[str, str], ...] = ()
    reading: tuple[str, ...] = ()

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
        name = shorten(answer.name, 4 * self.screen.width)
        if isinstance(concept, Table):
            yield Section(name, [contents(concept)])
            yield from self._table_sections(concept, answer, unasked=as_given is not None)
            return
        yield Section(name, [contents(concept), *answer.notes])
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

    def _table_sections(self, table: Table, answer: Answer, unasked: bool) -> Iterator[Section]:
        """The verdict and what to run next; then each part of the answer, in full only if it is short."""
        verdict = verdict_section(answer, table)
        yield replace(verdict, blocks=[*verdict.blocks, *self._next_steps(table, answer)])
        polynomial, witness, model = answer.polynomial, answer.witness, answer.classifier
        summary = _set_aside_text(answer, unasked)
        was_asked_for = self.paper_form or answer.objective is not None
        if polynomial is None or was_asked_for or is_readable(polynomial):
            yield from polynomial_sections(answer, self.paper_form)
        else:
            summary.append(f"A polynomial with {polynomial_size(polynomial)} separates the rows.")
        if witness and (len(witness.weights) > _MOST_WITNESS_LINES or not has_short_integers(witness.weights)):
            lines = count(len(witness.weights), "line")
            summary.append(f"A witness on {lines} rules out {ruled_out(answer, witness)[0]}.")
            answer = replace(answer, witness=None)
        yield from evidence_sections(answer, table, self.screen.table_width)
        if model is not None and (answer.question.model is not Model.POLYNOMIAL or not _is_open(answer, table)):
            yield classifier_section(model)
        elif model is not None and polynomial is not None:
            summary.append(f"The classifier has order {polynomial.degree}. {calibration_text(answer)}")
        if summary:
            yield Section("In brief; --json has it all", summary)
        if answer.notes:
            yield Section("Notes", answer.notes)

    def _next_steps(self, table: Table, answer: Answer) -> list[Block]:
        paths = [path for name, path in self.paths if table.name.startswith(name)]
        source = shlex.join([max(paths, key=len, default=table.name), *self.reading])
        if needs_fit(answer) and (answer.status is not Status.SOLVED or _is_open(answer, table)):
            return ["Next, for a model that allows for noise:", Command(f"oracle fit {source}")]
        if replace(answer.question, conflicts=LEAST_DEGREE.conflicts) != LEAST_DEGREE:
            return ["Next, add -o model.jsonl to save it, and classify new rows:", Command(_PREDICT)]
        save = Command(f"oracle solve {source} -o model.jsonl")
        return ["Next, save it and classify new rows:", save, Command(_PREDICT)]


def _is_open(answer: Answer, table: Table) -> bool:
    """Whether the table leaves some point's label in doubt, by lacking it or by giving it several."""
    return bool(answer.set_aside) or is_sample(table)


def _set_aside_text(answer: Answer, unasked: bool) -> list[str]:
    if not answer.set_aside:
        return []
    text = (
        "Some equal rows have different labels, as is usual in noisy data. The commonest label stays, and on a "
        f"tie none does, which leaves out {line_numbers(answer.set_aside, most=8)}."
    )
    return [text + " With --json or -o, add --conflicts majority for this." * unasked]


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
    if worth := worth_text(answer):
        blocks.append(worth)
    if answer.status is Status.SOLVED and is_sample(concept) and answer.held_out is None:
        blocks.append(SAMPLE_CAVEAT)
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

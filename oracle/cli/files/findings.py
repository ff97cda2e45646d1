"""Pairs saved answers with their concepts, and checks each pair for `oracle verify`.

Both are streamed: only those still unpaired are held in memory.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from oracle.answers.answer import Answer, Status
from oracle.answers.stack import AnswerStack, is_small_formula
from oracle.base.errors import InputError, LimitError, ProofError
from oracle.base.limits import Budget
from oracle.base.wording import shorten
from oracle.check.answer_stack import accepted
from oracle.check.coverage import Report
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.truth_table import TruthTable
from oracle.studies.audit import checked_report
from oracle.studies.fit.result import Fit
from oracle.studies.separation.result import Separation

_MOST_HELD = 2048


class Entry(NamedTuple):
    """A line of a file of answers: its `answer`, or else the `fault` that keeps it from being read.

    If the line was read into a `row` of a `stack`, its proof and its classifier are only there. A line of
    `oracle fit` has a `fit` in place of an answer.
    """

    line: int
    answer: Answer | Separation | None
    fault: str | None = None
    unknown_fields: tuple[str, ...] = ()
    stack: AnswerStack | None = None
    row: int = 0
    fit: Fit | None = None

    @property
    def name(self) -> str | None:
        return held.name if (held := self.answer or self.fit) else None


Pair: TypeAlias = tuple[Entry | None, Concept | Unreadable | None]


def paired(entries: Iterable[Entry], concepts: Iterable[Concept | Unreadable]) -> Iterator[Pair]:
    """Every entry and every concept once, with its partner or None.

    They are paired by name. A corrupt line has none, so it is paired by its position. So is every line
    if no name matches at all, as happens when the input file has been renamed.
    """
    lone_entries: dict[str, tuple[int, Entry]] = {}
    lone_concepts: dict[str, tuple[int, Concept | Unreadable]] = {}
    nameless: dict[int, Entry] = {}
    found_by_name = False
    for position, (entry, concept) in enumerate(zip_longest(entries, concepts)):
        if concept is not None and concept.name in lone_entries:
            found_by_name = True
            yield lone_entries.pop(concept.name)[1], concept
        elif concept is not None:
            lone_concepts[concept.name] = position, concept
        if entry is None:
            continue
        if entry.name is None:
            nameless[position] = entry
        elif entry.name in lone_concepts:
            found_by_name = True
            yield entry, lone_concepts.pop(entry.name)[1]
        elif entry.name in lone_entries:
            yield entry, None
        else:
            lone_entries[entry.name] = position, entry
    if found_by_name:
        yield from ((entry, None) for _, entry in lone_entries.values())
        lone_entries.clear()
    left, right = nameless | dict(lone_entries.values()), dict(lone_concepts.values())
    for position in sorted(left.keys() | right.keys()):
        yield left.get(position), right.get(position)


class CheckStatus(StrEnum):
    VERIFIED = "verified"
    BOUNDS_VERIFIED = "undecided, with its bounds verified"
    FAILED = "failed"
    UNREADABLE = "unreadable"
    OUT_OF_TIME = "not checked in time"


class Finding(NamedTuple):
    """The outcome of one check: the `cause` if it did not pass, and the `report` if it did."""

    status: CheckStatus
    cause: str = ""
    report: Report = Report()


def findings(
    pairs: Iterable[Pair], time_limit: float
) -> Iterator[tuple[Entry | None, Concept | Unreadable | None, Finding]]:
    """Each pair with its finding, in order. Answers that were read in stacks are checked together."""
    for run in _runs(pairs):
        passed = _passed_in_stacks(run)
        for entry, concept in run:
            yield entry, concept, (entry and passed.get(entry.line)) or _check(entry, concept, time_limit)


def _runs(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Pairs whose answers are in stacks are held back. Any other may be large, and ends the run."""
    run: list[Pair] = []
    try:
        for entry, concept in pairs:
            run.append((entry, concept))
            if entry is None or entry.stack is None or len(run) >= _MOST_HELD:
                yield run
                run = []
    except InputError:
        yield run
        raise
    yield run


def _passed_in_stacks(run: list[Pair]) -> dict[int, Finding]:
    """By line. Of those that pass and would get the same report, one is checked singly to make that report."""
    stacks: defaultdict[AnswerStack, dict[int, tuple[Entry, Concept]]] = defaultdict(dict)
    for entry, concept in run:
        if entry and entry.stack and isinstance(concept, Formula | TruthTable):
            stacks[entry.stack][entry.row] = entry, concept
    passed: dict[int, Finding] = {}
    for stack, rows in stacks.items():
        tables: list[object] = [None] * len(stack.choices)
        for row, (_, concept) in rows.items():
            tables[row] = concept.truth_table() if is_small_formula(concept) else concept
        holding = accepted(stack, tables)
        alike: dict[object, Finding] = {}
        for row, (entry, concept) in rows.items():
            if holding[row]:
                verdict = stack.verdicts[stack.choices[row]]
                kind = (verdict.bounds, bool(verdict.notes), entry.name == concept.name)
                if (finding := alike.get(kind)) is None:
                    finding = alike[kind] = _check(entry, concept, math.inf)
                if finding.status is CheckStatus.VERIFIED:
                    passed[entry.line] = finding
    return passed


def _check(entry: Entry | None, concept: Concept | Unreadable | None, time_limit: float) -> Finding:
    if isinstance(concept, Unreadable):
        return Finding(CheckStatus.UNREADABLE, concept.message)
    if entry is None:
        return Finding(CheckStatus.FAILED, "the answer is missing")
    if entry.fit is not None:
        return Finding(CheckStatus.FAILED, "this model is fitted and not proved, so there is nothing to verify")
    if entry.answer is None:
        return Finding(CheckStatus.FAILED, f"the answer is corrupt: {entry.fault}")
    if concept is None:
        return Finding(
            CheckStatus.FAILED, "the answer is surplus: it is a duplicate, or no concept has its name"
        )
    answer = entry.answer if entry.stack is None else entry.stack.answer(entry.row, entry.answer.name)
    try:
        unchecked, remarks = checked_report(answer, concept, Budget(time_limit))
    except (ProofError, InputError) as fault:
        return Finding(CheckStatus.FAILED, str(fault))
    except LimitError as limit:
        return Finding(CheckStatus.OUT_OF_TIME, str(limit))
    unchecked += tuple(f"{shorten(key)}: this version does not know the field" for key in entry.unknown_fields)
    status = CheckStatus.BOUNDS_VERIFIED if entry.answer.status is Status.UNDECIDED else CheckStatus.VERIFIED
    return Finding(status, report=Report(unchecked, remarks))

"""What `oracle verify` finds for each saved answer and its concept."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from oracle.answers.answer import Status
from oracle.answers.stack import AnswerStack, is_small_formula
from oracle.base.errors import InputError, LimitError, ProofError
from oracle.base.limits import Budget
from oracle.base.wording import shorten
from oracle.check.answer_stack import accepted
from oracle.check.coverage import Report
from oracle.cli.files.pairing import Entry, Pair
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.truth_table import TruthTable
from oracle.studies.audit import checked_report

_MOST_HELD = 2048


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

"""Makes a `Table` from a sheet of text, by the user's choices or as a saved result records.

Each choice goes in the table's `Reading`, and in words in its notes. A guess that could change the answer is
refused, with the option that settles it.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.arithmetic.sparse import Points
from oracle.base.errors import InputError
from oracle.base.wording import count, line_numbers, listing
from oracle.concepts.formats.cells.levels import MISSING, NA, Spelling, codes_among, find_level
from oracle.concepts.formats.cells.numerals import normalise_numbers
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.columns.classes import (
    check_discrete,
    doubt_odd_classes,
    drop_unlabelled,
    read_amounts,
    read_classes,
)
from oracle.concepts.formats.columns.counts import read_counts, with_counts
from oracle.concepts.formats.columns.doubts import doubt_features, doubt_target, doubt_totals
from oracle.concepts.formats.columns.features import (
    FeaturePlan,
    drop_incomplete,
    gaps_in,
    plan_features,
    read_features,
)
from oracle.concepts.formats.columns.ids import find_ids
from oracle.concepts.formats.columns.regressors import with_regression
from oracle.concepts.formats.columns.selection import Roles, find_column, roles_of
from oracle.concepts.formats.columns.target import choose_target
from oracle.concepts.formats.columns.totals import leave_out_totals
from oracle.concepts.reading import MissingRule, Reading
from oracle.concepts.regression import RegressionFamily
from oracle.concepts.space import Column
from oracle.concepts.table import Table


def make_table(sheet: Sheet, choices: Choices, name: str) -> Table:
    """A source that does not fit its record is read afresh, so that `verify` can say how the two differ."""
    lines = sorted(choices.skipped_lines)
    if (skipped := np.isin(sheet.lines, lines)).any():
        sheet.keep_rows(~skipped)
    if not len(sheet.lines):
        raise sheet.error("the table has no rows")
    if lines:
        sheet.notes.append(f"not data, as asked: {line_numbers(lines, sheet.row_noun)}")
    sheet.record(skipped_lines=tuple(sorted({*lines, *sheet.reading.skipped_lines})))
    recorded = choices.recorded
    sheet.refuses_doubts = recorded.reading is None and not recorded.lenient
    if recorded.reading is not None:
        with suppress(InputError):
            table = _as_recorded(replace(sheet, notes=list(sheet.notes)), choices, name)
            return replace(table, reading=None, notes=recorded.notes) if recorded.lenient else table
    return _as_decided(sheet, choices, name)


def _as_decided(sheet: Sheet, choices: Choices, name: str) -> Table:
    given = roles_of(sheet, choices)
    roles, modelled = with_regression(sheet, choices, given)
    sheet.all_numeric = roles.default_kind is ColumnKind.NUMERIC
    kept, explicit = roles.kept(sheet), set(roles.kinds)
    levels = {i for i, kind in given.kinds.items() if kind is ColumnKind.CATEGORICAL}
    _mark_na(sheet, levels)
    totals = leave_out_totals(sheet, choices.keep_lines or ())
    if sheet.numerals:
        as_typed = levels | {
            i for i in kept if roles.default_kind is ColumnKind.CATEGORICAL and i not in explicit
        }
        normalise_numbers(sheet, {*kept, roles.counts}, as_typed, choices.decimal)

    target = choose_target(sheet, kept, explicit) if roles.target is None else roles.target
    doubt_target(sheet, target, roles, choices.has_amounts)
    declared = roles.kinds.get(target, sheet.declared.get(target)) is ColumnKind.CATEGORICAL
    as_typed_target = declared or (target in sheet.texts and target not in explicit)
    drop_unlabelled(sheet, target, declared, as_typed_target)
    doubt_totals(sheet, totals)
    settled = (
        declared
        or choices.has_amounts
        or choices.family in (RegressionFamily.ORDINAL, RegressionFamily.MULTINOMIAL)
    )
    if not settled:
        check_discrete(sheet, target, roles.target is None, choices.offers_families)
    sheet.refuse_doubts()

    plan = _plan(sheet, choices, roles, [i for i in kept if i != target], modelled)
    # C() makes levels, but does not declare a column to be text, in which 1 and 1.0 would differ.
    loose = modelled - {*given.kinds, *sheet.texts, *sheet.declared}
    plan = replace(plan, spellings={i: rule for i, rule in plan.spellings.items() if i not in loose})
    if choices.missing == MissingRule.DROP:
        plan = drop_incomplete(sheet, plan)
    spelling = Spelling.AS_TYPED if as_typed_target else Spelling.LOOSE
    if choices.has_amounts:
        classes, labels = read_amounts(sheet, target)
    else:
        classes, labels = read_classes(sheet, target, choices.positive, spelling, roles.counts)
    if not declared and not choices.has_amounts:
        doubt_odd_classes(sheet, target, guessed=roles.target is None and choices.positive is None)
    codes = len(classes) <= plan.up_to or roles.default_kind is ColumnKind.CATEGORICAL
    sheet.record(
        declared_classes=as_typed_target or codes,
        as_typed=(sheet.names[target],) * (as_typed_target and target not in sheet.numbers),
        missing=MissingRule(choices.missing or MissingRule.REFUSE),
    )
    table = _assembled(sheet, plan, target, roles.counts, (classes, labels), name)
    # A number that the model names is meant as a feature, whatever it looks like.
    meant = [
        i
        for i in modelled
        if plan.kinds.get(i) is ColumnKind.NUMERIC or sheet.columns[i].distinct <= {"0", "1"}
    ]
    roles = replace(roles, kinds=dict.fromkeys(meant, ColumnKind.NUMERIC) | roles.kinds)
    doubt_features(sheet, plan, table.columns, roles, choices.expects_counts)
    sheet.refuse_doubts()
    return table


def _plan(sheet: Sheet, choices: Choices, roles: Roles, others: list[int], modelled: set[int]) -> FeaturePlan:
    """Of the columns that have no other role.

    Ids are left out, and so are those with gaps that no term uses.
    """
    terms = None if choices.terms is None else {*chain.from_iterable(choices.terms), sheet.reading.trials or ""}
    named = {find_column(sheet, name, "terms") for name in terms or () if name in sheet.positions}
    ids = find_ids(sheet, others, {*roles.kinds, *named, *modelled})
    for i in sorted(ids):
        ways = f"{sheet.option('categorical', i + 1)} or {sheet.option('numeric', i + 1)}"
        sheet.notes.append(f"left out: {sheet.describe(i)}, which looks like an id; to keep it give {ways}")
    features = [
        part for i in others if i not in ids for part in sheet.parts.get(i, [i]) if part not in roles.ignored
    ]
    plan = plan_features(sheet, features, roles.kinds, roles.default_kind, choices.categorical_up_to or 0)
    plan = replace(plan, confirmed={*roles.kinds}, ignored=roles.ignored, dates=choices.dates)
    if terms is None:
        return plan
    unused = [i for i in features if terms.isdisjoint((sheet.names[i], f"{sheet.names[i]}_missing"))]
    if gapped := [i for i in sheet.maybe_missing(unused) if gaps_in(sheet, plan, i) is not None]:
        sheet.notes.append(
            f"left out, as they have gaps and no term uses them: {listing(sheet.names[i] for i in gapped)}"
        )
    return replace(plan, kinds={i: kind for i, kind in plan.kinds.items() if i not in gapped})


def _as_recorded(sheet: Sheet, choices: Choices, name: str) -> Table:
    """Nothing is guessed. Raises `InputError` if the source, or an option, does not fit the record."""
    recorded = choices.recorded
    reading = recorded.reading or Reading()
    sheet.repeated = {}  # the record has the names that tell such columns apart
    roles = roles_of(sheet, choices)
    known = {find_column(sheet, c.name, "numeric"): c for c in recorded.columns if c.indicates is None}
    cut_short = recorded.lenient and reading.target not in sheet.positions  # as notes do to a long name
    target = find_column(sheet, (cut_short and reading.target_column) or reading.target, "target")
    counted = None if reading.counts is None else find_column(sheet, reading.counts, "counts")
    dates, typed = {*reading.days, *reading.seconds}, set(reading.as_typed)
    kinds: dict[int, ColumnKind | None] = {
        i: ColumnKind.CATEGORICAL if c.levels else ColumnKind.DATE if c.name in dates else ColumnKind.NUMERIC
        for i, c in sorted(known.items(), key=lambda item: sheet.place_of(item[0]))
    }
    plan = FeaturePlan(kinds, known=known, dates=reading.date_order)
    sheet.reading = replace(reading, skipped_lines=sheet.reading.skipped_lines, days=(), seconds=())
    left_out = set(_left_out(sheet, plan, target, counted))
    _check_fits(
        sheet, choices, roles, plan, (target, counted), recorded.lenient or left_out <= set(reading.ignored)
    )

    as_typed = {i for i in (*known, target) if sheet.names[i] in typed}
    if recorded.lenient and roles.kinds.get(target, sheet.declared.get(target)) is ColumnKind.CATEGORICAL:
        as_typed.add(target)
    _mark_na(sheet, {i for i, column in known.items() if NA in column.levels} | (as_typed & {target}))
    if sheet.numerals:
        mark = choices.decimal or (None if recorded.lenient else reading.decimal)
        normalise_numbers(sheet, {*known, target, counted}, () if recorded.lenient else as_typed, mark)
    keeps_marks = target in as_typed or not {"-", "x", "X"}.isdisjoint(recorded.classes)
    drop_unlabelled(sheet, target, keeps_marks, target in as_typed and not recorded.lenient)
    if reading.missing is MissingRule.DROP:
        drop_incomplete(sheet, plan)
    classes = recorded.classes
    if not classes:  # the target holds counts or amounts
        classes, labels = read_amounts(sheet, target)
    elif reading.positive is None:
        if counted is not None:  # a class that has only rows of count 0 may not be listed
            sheet.keep_rows(np.asarray(read_counts(replace(sheet, notes=[]), counted) != 0))
        labels = codes_among(sheet, target, sheet.columns[target], recorded.classes)
    else:
        spelling = Spelling.AS_TYPED if target in as_typed else Spelling.LOOSE
        found, labels = read_classes(sheet, target, reading.positive, spelling, counted)
        labels = labels if found == classes else 1 - labels
    sheet.notes.append(f"target: {sheet.describe(target)}, as the saved result records")
    return _assembled(sheet, plan, target, counted, (classes, labels), name)


def _check_fits(
    sheet: Sheet, choices: Choices, roles: Roles, plan: FeaturePlan, places: tuple[int, int | None], whole: bool
) -> None:
    """That the record accounts for the `whole` of the source, and that no option says otherwise."""
    reading, (target, counted), wanted = sheet.reading, places, choices.positive
    as_levels = {i: kind is ColumnKind.CATEGORICAL for i, kind in plan.kinds.items()}
    given = dict.fromkeys(as_levels, roles.default_kind) if roles.default_kind else {}
    fits = (
        whole
        and len({*plan.kinds, target, counted}) == len(plan.kinds) + 2
        and roles.target in (None, target)
        and roles.counts in (None, counted)
        and roles.ignored.isdisjoint(plan.kinds)
        and (wanted is None or find_level(str(wanted).strip(), (reading.positive or MISSING,)) == 0)
        and all(
            as_levels.get(i) is (kind is ColumnKind.CATEGORICAL)
            for i, kind in (given | roles.kinds).items()
            if i not in places
        )
    )
    if not fits:
        raise sheet.error("it does not fit the saved result")


def _mark_na(sheet: Sheet, as_typed: Collection[int]) -> None:
    for i, cells in enumerate(sheet.columns if sheet.bare_na else ()):
        if i not in as_typed and cells.holds(NA):
            sheet.set_column(i, cells.mapped({NA: MISSING}))


def _left_out(sheet: Sheet, plan: FeaturePlan, target: int, counted: int | None) -> list[str]:
    roles = {
        *plan.kinds,
        target,
        counted,
        *(i for i, parts in sheet.parts.items() if plan.kinds.keys() & parts),
    }
    unread = {part for i, parts in sheet.parts.items() if i not in roles for part in parts}
    return [name for i, name in enumerate(sheet.names) if i not in roles and i not in unread]


def _assembled(
    sheet: Sheet,
    plan: FeaturePlan,
    target: int,
    counted: int | None,
    classes: tuple[tuple[str, ...], Ints],
    name: str,
) -> Table:
    counts = None if counted is None else read_counts(sheet, counted)
    columns, values = read_features(sheet, plan, sheet.reading.missing is MissingRule.INDICATOR)
    sheet.record(
        target=sheet.names[target],
        target_column=target + 1,
        named=sheet.has_names,
        counts=None if counted is None else sheet.names[counted],
        ignored=tuple(_left_out(sheet, plan, target, counted)),
    )
    notes = (*sheet.notes, *_column_notes(columns, values, sheet.reading))
    table = Table(
        columns, values, *classes, sheet.lines, sheet.names[target], name, notes, reading=sheet.reading
    )
    return table if counts is None else with_counts(table, counts, sheet.row_noun)


def _column_notes(columns: tuple[Column, ...], values: Points, reading: Reading) -> list[str]:
    dates = dict.fromkeys(reading.days, "of dates, as days from 1970")
    dates |= dict.fromkeys(reading.seconds, "of times, as seconds from 1970")
    by_kind: dict[str, list[str]] = {"binary": [], "categorical": [], "numeric": []}
    gaps, filled = {}, {}
    for axis, column in enumerate(columns):
        kind = "numeric" if column.numeric else "binary" if len(column.levels) == 2 else "categorical"
        by_kind.setdefault(dates.get(column.name, kind), []).append(column.name)
        if MISSING in column.levels:
            gaps[column.name] = int((values[:, axis] == column.levels.index(MISSING)).sum())
        if column.indicates is not None:
            filled[column.indicates] = int(values[:, axis].sum())
    kinds = "; ".join(
        f"{len(names):,} {kind} ({listing(names, 6)})" for kind, names in by_kind.items() if names
    )
    readings = (gaps, "as a level of its own, ?"), (filled, "as 0 and marked in an added column")
    missing = "; ".join(
        f"{count(sum(cells.values()), 'cell')} in {listing(list(cells), 6)}, read {how}"
        for cells, how in readings
        if cells
    )
    return [f"columns: {kinds or 'none but the target'}", f"missing values: {missing or 'none'}"]

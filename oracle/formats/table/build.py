"""From a sheet of text to a `Table`. Every choice that is made for the user goes in the table's notes."""

from oracle.arithmetic.sparse import Points
from oracle.concept.notes import refuse_warnings
from oracle.concept.space import Column
from oracle.concept.table import Table
from oracle.formats.cells.levels import MISSING, dont_care_marks
from oracle.formats.cells.sheet import ColumnKind, Sheet
from oracle.formats.columns.choices import Choices, MissingRule
from oracle.formats.columns.classes import check_discrete, drop_unlabelled, read_classes
from oracle.formats.columns.counts import looks_like_counts, read_counts, warn_of_counts, with_counts
from oracle.formats.columns.features import Features, drop_incomplete, holds_numbers, read_features
from oracle.formats.columns.ids import find_ids
from oracle.formats.columns.selection import find_column, find_columns
from oracle.formats.columns.target import choose_target, warn_of_other_outputs
from oracle.formats.wording import count, listing


def make_table(sheet: Sheet, choices: Choices, name: str) -> Table:
    if not len(sheet.lines):
        raise sheet.error("the table has no rows")
    ignored, ignore_all = find_columns(sheet, choices.ignore, "ignore")
    kinds, default_kind = _kinds(sheet, choices)
    sheet.all_numeric = default_kind is ColumnKind.NUMERIC
    given = sheet.target if choices.target is None else find_column(sheet, choices.target, "target")
    counted = sheet.counts if choices.counts is None else find_column(sheet, choices.counts, "counts")
    _check_roles(sheet, given, counted, ignored)
    if ignore_all:
        ignored = set(range(len(sheet.names))) - {*kinds, given, counted}
    if ignored:
        sheet.notes.append(f"left out, as asked: {listing([sheet.names[i] for i in sorted(ignored)])}")
    marked = {*sheet.no_features, sheet.counts} - {*kinds, given, counted}
    if passed := [name for i, name in enumerate(sheet.names) if i in marked]:
        sheet.notes.append(f"left out, as the file marks them: {listing(passed)}")
    kept = [i for i in range(len(sheet.names)) if i not in ignored and i not in marked and i != counted]
    target = choose_target(sheet, kept, set(kinds)) if given is None else given
    if given is not None:
        sheet.notes.append(f"target: {sheet.describe(target)}")
    if given is None and counted is None and looks_like_counts(sheet, target):
        warn_of_counts(sheet, target, "the target", sheet.option("target", target + 1))
    as_written = kinds.get(target, sheet.declared.get(target)) is ColumnKind.CATEGORICAL
    drop_unlabelled(sheet, target, as_written)
    if not as_written:
        check_discrete(sheet, target, guessed=given is None)
    others = [i for i in kept if i != target]
    ids = find_ids(sheet, others, set(kinds), choices.release_1)
    wanted = {i: kinds.get(i) or default_kind or sheet.declared.get(i) for i in others if i not in ids}
    if choices.prefer_numeric:
        wanted |= {i: ColumnKind.NUMERIC for i, kind in wanted.items() if not kind and holds_numbers(sheet, i)}
    features = Features(wanted, kinds, ignored)
    if choices.missing == MissingRule.DROP:
        features = drop_incomplete(sheet, features)
    classes, labels = read_classes(sheet, target, choices.positive, as_written)
    sheet.notes += [_id_note(sheet, i) for i in sorted(ids)]
    counts = None if counted is None else read_counts(sheet, counted)
    columns, values = read_features(sheet, features, indicate=choices.missing == MissingRule.INDICATOR)
    sheet.notes += _column_notes(columns, values)
    guessed = {sheet.names[i] for i, kind in wanted.items() if kind is None}
    _warn_of_levels(sheet, [column for column in columns if len(column.levels) > 2 and column.name in guessed])
    warn_of_other_outputs(sheet, list(wanted), set(kinds))
    if counted is None:
        _warn_of_counted_rows(sheet, columns, set(kinds))
    coded = tuple(column.name for column in columns if column.has_integer_levels and column.name in guessed)
    notes = tuple(sheet.notes)
    if choices.strict:
        refuse_warnings(notes, sheet.source)
    table = Table(columns, values, classes, labels, sheet.lines, sheet.names[target], name, notes, None, coded)
    return table if counts is None else with_counts(table, counts, sheet.row_noun)


def _check_roles(sheet: Sheet, target: int | None, counted: int | None, ignored: set[int]) -> None:
    for i, role in ((target, "the target"), (counted, "the counts")):
        if i is not None and i in ignored:
            raise sheet.error(f"{sheet.describe(i)} cannot be both {role} and ignored")
    if target is not None and target == counted:
        raise sheet.error(f"{sheet.describe(target)} cannot be both the target and the counts")


def _kinds(sheet: Sheet, choices: Choices) -> tuple[dict[int, ColumnKind], ColumnKind | None]:
    """The kinds that the user gave to single columns, and to all the others."""
    numeric, all_numeric = find_columns(sheet, choices.numeric, "numeric")
    categorical, all_categorical = find_columns(sheet, choices.categorical, "categorical")
    if both := numeric & categorical:
        raise sheet.error(f"{sheet.describe(min(both))} cannot be both numeric and categorical")
    if all_numeric and all_categorical:
        raise sheet.error("the columns cannot all be both numeric and categorical")
    kinds = dict.fromkeys(numeric, ColumnKind.NUMERIC) | dict.fromkeys(categorical, ColumnKind.CATEGORICAL)
    return kinds, ColumnKind.NUMERIC if all_numeric else ColumnKind.CATEGORICAL if all_categorical else None


def _id_note(sheet: Sheet, i: int) -> str:
    ways = f"{sheet.option('categorical', i + 1)} or {sheet.option('numeric', i + 1)}"
    return f"left out: {sheet.describe(i)}, which looks like an id; to keep it give {ways}"


def _warn_of_levels(sheet: Sheet, guessed: list[Column]) -> None:
    """Neither the user nor the file gave the kind of these columns."""
    fewest = 5 if sheet.source is None else 4  # an array seldom has a column that names its rows
    if unique := [column.name for column in guessed if len(column.levels) == len(sheet.lines) >= fewest]:
        sheet.warn(
            f"{listing(unique)} has a level for each row, which alone separates any classes",
            f"say what it is with {', '.join(sheet.option_for(name, unique) for name in ('ignore', 'numeric'))}"
            f" or {sheet.option_for('categorical', unique)}",
        )
    if marked := [column.name for column in guessed if dont_care_marks(column.levels)]:
        sheet.warn(
            f"in {listing(marked, 6)}, - or x was read as a third level",
            "if it stands for both 0 and 1, write out a row for each or use a PLA,"
            f" or else give {sheet.option_for('categorical', marked)}",
        )


def _warn_of_counted_rows(sheet: Sheet, columns: tuple[Column, ...], explicit: set[int]) -> None:
    """A contingency table has levels in every column but that of its counts."""
    numeric = {column.name for column in columns if column.numeric}
    for column in columns if len(numeric) < 2 and len(columns) > 1 else ():
        i = sheet.positions.get(column.name)
        if i is not None and i not in explicit and numeric <= {column.name} and looks_like_counts(sheet, i):
            warn_of_counts(sheet, i, "a feature", sheet.option("numeric", i + 1))


def _column_notes(columns: tuple[Column, ...], values: Points) -> list[str]:
    by_kind: dict[str, list[str]] = {"binary": [], "categorical": [], "numeric": []}
    gaps, filled = {}, {}
    for axis, column in enumerate(columns):
        kind = "numeric" if column.numeric else "binary" if len(column.levels) == 2 else "categorical"
        by_kind[kind].append(column.name)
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

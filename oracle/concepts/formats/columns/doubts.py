"""Signs that the plain reading of a table is not the one that its owner means."""

from oracle.base.wording import line_numbers, listing, quote
from oracle.concepts.formats.cells.column import FEW_LEVELS
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import dont_care_marks, is_missing_number
from oracle.concepts.formats.cells.numerals import looks_numeric
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.counts import looks_like_counts
from oracle.concepts.formats.columns.features import FeaturePlan
from oracle.concepts.formats.columns.selection import Roles, named_like_a_class
from oracle.concepts.formats.columns.target import name_stem, other_outputs
from oracle.concepts.space import Column


def doubt_target(sheet: Sheet, target: int, roles: Roles, has_amounts: bool) -> None:
    if roles.target is not None:
        sheet.notes.append(f"target: {sheet.describe(target)}")
    elif roles.counts is None and not has_amounts and looks_like_counts(sheet, target):
        _doubt_counts(sheet, target, "the target", sheet.option("target", target + 1))


def doubt_totals(sheet: Sheet, lines: list[int]) -> None:
    """Of the lines that may hold totals, those that have a class matter."""
    if lines := [line for line in lines if line in sheet.lines]:
        skip, keep = (sheet.option_for_lines(name, lines) for name in ("skip-lines", "keep-lines"))
        problem = f"{line_numbers(lines, sheet.row_noun)} may hold totals, not data"
        sheet.doubt(problem, f"give {skip} to leave it out, or {keep} to keep it", lines[0])


def doubt_features(
    sheet: Sheet, plan: FeaturePlan, columns: tuple[Column, ...], roles: Roles, expects_counts: bool
) -> None:
    places = {column: sheet.positions[column.name] for column in columns if column.indicates is None}
    unsure = [] if roles.default_kind else [(c, i) for c, i in places.items() if i not in roles.kinds]
    _doubt_levels(sheet, [c for c, i in unsure if len(c.levels) > 2 and i not in sheet.declared], plan)
    for column, i in unsure:
        if i in sheet.texts and i not in sheet.declared and column.levels:
            _doubt_numbers_as_text(sheet, i)
    if names := [sheet.names[i] for i in _likely_outputs(sheet, list(plan.kinds)) if i not in roles.kinds]:
        sheet.doubt(
            f"{listing(names)} may be no input, as the columns before it already list every point",
            f"give {sheet.option_for('ignore', names)} if it is another output,"
            f" or else {sheet.option_for('categorical', names)}",
        )
    expected = expects_counts and columns and columns[-1].name.rstrip("_").lower() == "count"
    if roles.counts is None and len(columns) > 1 and not expected:
        _doubt_counted_rows(sheet, places, roles)


def _likely_outputs(sheet: Sheet, features: list[int]) -> list[int]:
    """Of a truth table. Before a column named like a class, x3 is an input if x0 is."""
    outputs = [] if sheet.source is None else other_outputs(sheet, features)
    if not named_like_a_class(sheet.reading.target):
        return outputs
    return [i for i in outputs if name_stem(sheet, i) != name_stem(sheet, features[0])]


def _doubt_levels(sheet: Sheet, columns: list[Column], plan: FeaturePlan) -> None:
    fewest = 5 if sheet.source is None else 4  # an array seldom has a column that names its rows
    words = [column for column in columns if len(column.levels) > plan.up_to or not column.levels[0].isdigit()]
    if unique := [column.name for column in words if len(column.levels) == len(sheet.lines) >= fewest]:
        ways = [sheet.option_for(name, unique) for name in ("ignore", "numeric", "categorical")]
        problem = f"{listing(unique)} has a level for each row, which alone separates any classes"
        sheet.doubt(problem, f"say what it is with {ways[0]}, {ways[1]} or {ways[2]}")
    if marked := [column.name for column in columns if dont_care_marks(column.levels)]:
        sheet.doubt(
            f"in {listing(marked, 6)}, - or x may stand for both 0 and 1",
            "if so write out a row for each or use a PLA,"
            f" or else give {sheet.option_for('categorical', marked)}",
        )


def _doubt_numbers_as_text(sheet: Sheet, i: int) -> None:
    """A program that fails to parse one cell, such as ? or 1,5, stores the whole column as text."""
    cells = sheet.columns[i].distinct - {""}
    numbers = {cell for cell in cells if looks_numeric(cell)}
    if numbers <= {"0", "1"} or not all(map(is_missing_number, cells - numbers)):
        return
    unparsed = numbers != cells or not all(map(NUMBER.fullmatch, numbers))
    if unparsed or (
        len(numbers) > max(FEW_LEVELS, len(sheet.lines) // 2) and not all(map(str.isdigit, numbers))
    ):
        sheet.doubt(
            f"{sheet.describe(i)} is stored as text, but holds numbers such as {quote(min(numbers))}",
            f"give {sheet.option('numeric', i + 1)} or {sheet.option('categorical', i + 1)}",
        )


def _doubt_counted_rows(sheet: Sheet, places: dict[Column, int], roles: Roles) -> None:
    """In a contingency table, no column but that of the counts holds measurements."""
    suspects = [i for i in places.values() if i not in roles.kinds and looks_like_counts(sheet, i)]
    for i in suspects:
        others = (j for column, j in places.items() if j != i and column.numeric)
        if all(_holds_codes(sheet, j, roles) for j in others):
            _doubt_counts(sheet, i, "a feature", sheet.option("numeric", i + 1))


def _holds_codes(sheet: Sheet, i: int, roles: Roles) -> bool:
    cells = sheet.columns[i].distinct
    declared = roles.kinds.get(i) or roles.default_kind or sheet.declared.get(i)
    return declared is not ColumnKind.NUMERIC and len(cells) <= FEW_LEVELS and all(map(str.isdigit, cells))


def _doubt_counts(sheet: Sheet, i: int, role: str, keep: str) -> None:
    """`keep` is the option that confirms the column in its `role`."""
    advice = f"if it says how often each row occurs, give {sheet.option('counts', i + 1)}, or else {keep}"
    sheet.doubt(f"{sheet.describe(i)} would be {role}, but looks like a count", advice)

"""The roles that a regression gives a sheet's columns: its target, its levels, and those that it leaves out."""

from dataclasses import replace

from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.sheet import ColumnKind, Sheet
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.columns.selection import Roles, find_column
from oracle.concepts.formats.regression import parse_regression


def with_regression(sheet: Sheet, choices: Choices, roles: Roles) -> tuple[Roles, set[int]]:
    """Return the roles under the regression and the trials, and the columns that those name as features."""
    trials = set() if choices.trials is None else {find_column(sheet, choices.trials, "trials")}
    if choices.has_amounts and choices.positive is not None:
        raise sheet.error(f"counts have no classes; leave out {sheet.option('positive', choices.positive)}")
    for i in trials:
        sheet.record(trials=sheet.names[i])
    roles = replace(roles, kinds=dict.fromkeys(trials, ColumnKind.NUMERIC) | roles.kinds)
    if choices.regression is None:
        return roles, trials
    written = parse_regression(choices.regression)
    target = _place(sheet, written.target)
    if choices.target is not None and roles.target != target:
        raise sheet.error(
            f"the regression is of {quote(written.target)}; leave out {sheet.option('target', choices.target)}"
        )
    added = {f"{name}_missing" for name in sheet.names} - set(sheet.names)
    places = {each: _place(sheet, each.column) for each in written.named if each.column not in added}
    others = [name for i, name in enumerate(sheet.names) if i not in {target, roles.counts, *trials}]
    used = {each for effect in written.effects(others) for each in effect.regressors}
    named = {i for each, i in places.items() if each in used} | trials
    for role, taken in (("the target", {target}), ("the counts", {roles.counts}), ("ignored", roles.ignored)):
        if both := named & taken:
            raise sheet.error(f"{sheet.describe(min(both))} cannot be both in the model and {role}")
    numbers = {each.column for each in used if not each.categorical and each in places}
    levels = {i for each, i in places.items() if each in used and each.column not in numbers}
    in_use = {target, roles.counts, *trials, *(sheet.positions.get(each.column) for each in used)}
    in_use |= {i for i, parts in sheet.parts.items() if in_use.intersection(parts)}
    unused = set(range(len(sheet.names))) - in_use
    kinds = dict.fromkeys(levels, ColumnKind.CATEGORICAL) | roles.kinds
    return replace(roles, target=target, ignored=roles.ignored | unused, kinds=kinds), named


def _place(sheet: Sheet, name: str) -> int:
    if name not in sheet.positions and name not in sheet.repeated:
        raise sheet.error(f"the regression names {quote(name)}, but the columns are {listing(sheet.names, 30)}")
    return find_column(sheet, name, "terms")

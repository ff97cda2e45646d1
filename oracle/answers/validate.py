"""The rules that a result must meet when it is read, whether from JSON or from protobuf.

A codec checks only the spelling that is its own. What the values must then satisfy is here, once. A result
that passes is well formed, so it can be used without a crash; whether it is true is for `verify` to say.

A rule returns the value that it has passed, or raises `FieldError` with the path from that value to the fault.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from oracle.answers.annotations import AxisPairs, PointText, Variable
from oracle.answers.classifiers.posterior import MOST_FLOOR
from oracle.answers.held_out import HeldOut
from oracle.answers.overfitting import Chance
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.schema import Scope
from oracle.base.errors import InputError
from oracle.concepts.reading import Reading
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.truth_table import is_point_text


class FieldError(InputError):
    """An `InputError` whose `source` is the path to a field, such as `concept.table.labels`.

    An empty path stands for the value that is being read.
    """


def path_to(outer: str, inner: str | None) -> str:
    """The path through two others, such as `regions[1].size`."""
    return f"{outer}.{inner}" if outer and inner and not inner.startswith("[") else outer + (inner or "")


def require_field(holds: object, cause: str, path: str = "") -> None:
    """Raise `FieldError` for the field at `path`, unless the condition holds."""
    if not holds:
        raise FieldError(cause, path)


def _distinct(values: Sequence[object]) -> bool:
    return len(set(values)) == len(values)


def table_space(variables: tuple[str, ...], columns: tuple[Column, ...], reading: Reading | None) -> Space:
    named = tuple(column.name for column in columns) == variables and _distinct(variables)
    require_field(named, "must name the variables, in order and once each", "columns")
    return Space(variables, columns, reading=reading)


def grouped_space(variables: tuple[str, ...], groups: tuple[Group, ...]) -> Space:
    members = [member for group in groups for member in group.members]
    require_field(_distinct(members), "must not list a variable twice", "groups")
    return Space(variables, groups=groups)


def group(found: Group, scope: Scope) -> Group:
    n = len(scope.space.variables)
    in_range = 0 < len(found.members) <= n and max(found.members) < n
    require_field(in_range, f"must be some of the indices below {n:,}", "members")
    require_field(set(found.negated) <= set(found.members), "must be some of the group's members", "negated")
    return found


def posterior_polynomial(polynomial: Polynomial | None, has_classifier: bool) -> Polynomial:
    """The answer's polynomial, which its posterior does not repeat."""
    if polynomial is None or has_classifier:
        raise FieldError("needs a polynomial, and stands in place of a classifier", "posterior")
    return polynomial


def posterior_scale(scale: Decimal) -> Decimal:
    require_field(scale > 0, "must be positive", "scale")
    return scale


def gaussian_scale(scale: float) -> float:
    require_field(0 < scale < float("inf"), "must be a positive number", "scale")
    return scale


def posterior_floor(floor: float) -> float:
    require_field(0 <= floor <= MOST_FLOOR, f"must be from 0 to {MOST_FLOOR}", "floor")
    return floor


def table_only(space: Space) -> Space:
    require_field(space.tabular, "needs a table")
    return space


def variable(index: int, scope: Scope) -> int:
    n = len(scope.space.variables)
    require_field(index < n, f"must be a whole number from 0 to {n - 1}, not {index}")
    return index


def _axis_pairs(pairs: AxisPairs, scope: Scope) -> AxisPairs:
    n = len(scope.space.sizes)
    require_field(all(0 <= axis < n for pair in pairs for axis in pair), f"must be pairs of axes below {n:,}")
    return pairs


def point_rule(text: str, scope: Scope, path: str = "") -> str:
    n = len(scope.space.variables)
    require_field(is_point_text(text, n), f"must be {n} characters, each 0 or 1", path)
    return text


def _chance(found: Chance, _: Scope) -> Chance:
    require_field(0 <= found.probability <= 1, "must be from 0 to 1", "probability")
    return found


def _held_out(found: HeldOut, _: Scope) -> HeldOut:
    require_field(found.rows > 0, "must be positive", "rows")
    for name in ("accuracy", "commonest_accuracy", "lower_accuracy"):
        require_field(0 <= getattr(found, name) <= 1, "must be from 0 to 1", name)
    return found


RULES: dict[Any, Callable[[Any, Scope], Any]] = {
    Variable: variable,
    AxisPairs: _axis_pairs,
    PointText: point_rule,
    Group: group,
    Chance: _chance,
    HeldOut: _held_out,
}
"""The rules that both codecs apply to every value of a type. A study adds those for its own records."""


def validated(kind: Any, value: Any, scope: Scope) -> Any:
    """The value, once it has passed the rule for its type, if there is one."""
    return RULES[kind](value, scope) if kind in RULES else value

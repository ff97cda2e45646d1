"""The rules that a result must meet when it is read, whether from JSON or from protobuf.

A codec checks only the spelling that is its own. What the values must then satisfy is here, once. A result
that passes is well formed, so it can be used without a crash; whether it is true is for `verify` to say.

A rule returns the value that it has passed, or raises `FieldError` with the path from that value to the fault.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from oracle.answers.annotations import AxisPairs, PointText, Variable
from oracle.answers.overfitting import Chance, CrossValidation, Shuffles
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.schema import Scope
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.concepts.reading import Reading
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.truth_table import is_point_text
from oracle.studies.explain.result import Explanation
from oracle.studies.teach.result import Example


class FieldError(InputError):
    """An `InputError` whose `source` is the path to a field, such as `concept.table.labels`.

    An empty path stands for the value that is being read.
    """


def path_to(outer: str, inner: str | None) -> str:
    """The path through two others, such as `regions[1].size`."""
    return f"{outer}.{inner}" if outer and inner and not inner.startswith("[") else outer + (inner or "")


def _require(holds: object, cause: str, path: str = "") -> None:
    if not holds:
        raise FieldError(cause, path)


def _distinct(values: Sequence[object]) -> bool:
    return len(set(values)) == len(values)


def table_space(variables: tuple[str, ...], columns: tuple[Column, ...], reading: Reading | None) -> Space:
    named = tuple(column.name for column in columns) == variables and _distinct(variables)
    _require(named, "must name the variables, in order and once each", "columns")
    return Space(variables, columns, reading=reading)


def grouped_space(variables: tuple[str, ...], groups: tuple[Group, ...]) -> Space:
    members = [member for group in groups for member in group.members]
    _require(_distinct(members), "must not list a variable twice", "groups")
    return Space(variables, groups=groups)


def group(found: Group, scope: Scope) -> Group:
    n = len(scope.space.variables)
    in_range = 0 < len(found.members) <= n and max(found.members) < n
    _require(in_range, f"must be some of the indices below {n:,}", "members")
    _require(set(found.negated) <= set(found.members), "must be some of the group's members", "negated")
    return found


def posterior_polynomial(polynomial: Polynomial | None, has_classifier: bool) -> Polynomial:
    """The answer's polynomial, which its posterior does not repeat."""
    if polynomial is None or has_classifier:
        raise FieldError("needs a polynomial, and stands in place of a classifier", "posterior")
    return polynomial


def posterior_scale(scale: Decimal) -> Decimal:
    _require(scale > 0, "must be positive", "scale")
    return scale


def table_only(space: Space) -> Space:
    _require(space.tabular, "needs a table")
    return space


def naive_bayes_counts(space: Space, totals: Ints, tables: Sequence[Ints]) -> tuple[Ints, ...]:
    """`totals` has the rows of each class, and each table splits them by the value of one variable."""
    _require(totals.any() and not (totals < 0).any(), "must be numbers of rows, not all 0", "class_counts")
    _require(len(tables) == len(space.sizes), f"must have {len(space.sizes):,} entries", "counts")
    for axis, (size, table) in enumerate(zip(space.sizes, tables, strict=True)):
        shaped = table.shape == (len(totals), size) and not (table < 0).any()
        splits = shaped and list(map(sum, table.tolist())) == totals.tolist()
        _require(splits, "must split each class's rows among the values", f"counts[{axis}]")
    return tuple(tables)


def margin_shape(axes: tuple[int, ...], scope: Scope) -> tuple[int, ...]:
    """The shape of a fitted model's margin on these axes."""
    sizes = scope.space.sizes
    _require(axes and _distinct(axes) and max(axes) < len(sizes), "must be one or more distinct axes", "axes")
    return (len(scope.classes), *(sizes[axis] for axis in axes))


def variable(index: int, scope: Scope) -> int:
    n = len(scope.space.variables)
    _require(index < n, f"must be a whole number from 0 to {n - 1}, not {index}")
    return index


def _axis_pairs(pairs: AxisPairs, scope: Scope) -> AxisPairs:
    n = len(scope.space.sizes)
    _require(all(0 <= axis < n for pair in pairs for axis in pair), f"must be pairs of axes below {n:,}")
    return pairs


def _point_text(text: str, scope: Scope, path: str = "") -> str:
    n = len(scope.space.variables)
    _require(is_point_text(text, n), f"must be {n} characters, each 0 or 1", path)
    return text


def _example(example: Example, scope: Scope) -> Example:
    _point_text(example.point, scope, "point")
    _require(example.label in (0, 1), "must be 0 or 1", "label")
    _require(example.copies >= 1, "must be at least 1", "count")
    return example


def _explanation(found: Explanation, scope: Scope) -> Explanation:
    n, classes = len(scope.space.variables), len(scope.classes)
    one_each = found.unateness is None or len(found.unateness) == n
    _require(one_each, f"must have {n:,} entries, one for each variable", "unateness")
    _require(
        len(found.regions) in (0, classes), f"must have {classes:,} entries, one for each class", "regions"
    )
    return found


def _chance(found: Chance, _: Scope) -> Chance:
    _require(0 <= found.probability <= 1, "must be from 0 to 1", "probability")
    return found


def _shuffles(found: Shuffles, _: Scope) -> Shuffles:
    _require(found.shuffled, "must not be empty", "shuffled")
    return found


def _cross_validation(found: CrossValidation, _: Scope) -> CrossValidation:
    orders = [fit.order for fit in found.fits]
    _require(orders == list(range(len(orders))), "must have an entry for each order from 0", "fits")
    _require(found.order_to_use in orders, "must be the order of one of the fits", "order_to_use")
    _require(0 < found.examples < 1 << 63, "must be a positive number of examples", "examples")
    counts = [n for fit in found.fits for n in (fit.training_errors, fit.held_out_errors, fit.standard_error)]
    _require(min(counts) >= 0 and 0 < max(counts) <= found.examples, "must count some of the examples", "fits")
    return found


RULES: dict[Any, Callable[[Any, Scope], Any]] = {
    Variable: variable,
    AxisPairs: _axis_pairs,
    PointText: _point_text,
    Group: group,
    Example: _example,
    Explanation: _explanation,
    Chance: _chance,
    Shuffles: _shuffles,
    CrossValidation: _cross_validation,
}
"""The rules that both codecs apply to every value of a type. They call the others above by name."""


def validated(kind: Any, value: Any, scope: Scope) -> Any:
    """The value, once it has passed the rule for its type, if there is one."""
    return RULES[kind](value, scope) if kind in RULES else value

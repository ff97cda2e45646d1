"""The verdicts of the two checkers on an answer in JSON, and ways to corrupt one."""

import copy
import json

import oracle
from oracle.answers.json.listing import listing_lines
from oracle.base.limits import Budget
from oracle.check import reference_checker
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import list_if_narrow
from oracle.studies.audit import checked_report


def as_json(answer):
    return json.loads(oracle.to_json(answer))


def listed(concept):
    """As the reference checker reads it."""
    lines = listing_lines(list_if_narrow(as_concept(concept)))
    return next(reference_checker.concepts_in(map(json.loads, lines)))


def reference_accepts(data, listing):
    return reference_checker.verdict(data, listing)[0]


def report_or_none(data, concept, read=oracle.from_json):
    """What `oracle verify` leaves out of a result that it accepts; None if it rejects the result."""
    try:
        return checked_report(read(json.dumps(data)), as_concept(concept), Budget())
    except (oracle.ProofError, oracle.InputError):
        return None


def corruptions(data, path=(), root=None, most=3):
    """Each path to a part of the JSON, with a copy in which that part alone is changed.

    Of a long list, only the first `most` − 1 entries and the last are changed.
    """
    root = data if root is None else root
    for value in _other_values(data) if path else ():
        changed = holder = copy.deepcopy(root)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = value
        yield path, changed
    if isinstance(data, dict):
        keys = list(data)
    else:
        keys = sorted({*range(len(data))[: most - 1], len(data) - 1} - {-1}) if isinstance(data, list) else []
    for key in keys:
        yield from corruptions(data[key], (*path, key), root, most)


def _other_values(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return {value + 1, value - 1, -1000 * value} - {value}
    if isinstance(value, float):
        return [value + 0.01, 1 - 7 * value]
    if isinstance(value, list):
        return [value[1:], [*value, value[0]]] if value else [[0]]
    if isinstance(value, str):
        others = [value[:-1] + ("1" if value.endswith("0") else "0"), "7" + value, "-" + value]
        return others + [other for other in _STATUSES if value in _STATUSES and other != value]
    return [1] if value is None else []


_STATUSES = ("solved", "inseparable", "undecided", "impossible")

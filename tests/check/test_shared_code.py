"""A fault in code that the search and the checker share is caught, unless the manual lists it as trusted.

If a module has become shared, the last test fails. Give it a fault in `FAULTS`, or list it in docs/checking.md.
"""

import io
import pkgutil
import re
import sys
from dataclasses import replace
from pathlib import Path

import grimp
import numpy as np
import pytest

import oracle
from oracle.concepts.space import Group
from tests.support.checkers import as_json, listed, reference_accepts, report_or_none
from tests.support.formulas import comparator

VOTE = "atleast(15, x1..x30)"
HOUSES = "sum(a1..a20) >= 10 & sum(b1..b20) >= 11"
CHAIN = " & ".join(f"(f{i} | f{i} & g{i})" for i in range(25)) + " & (a ^ b & c)"
RULES = " | ".join(" & ".join([f"a{i}", *(f"!b{j} & !c{j}" for j in range(i, 9))]) for i in range(9))
DECISION_LIST = f"({RULES}) & (p | q & r | s & t)"
CARRY = comparator(14)
XOR_OF_PARTS = " ^ ".join(f"(a{i} & b{i} | c{i} & d{i})" for i in range(3))
COVER = b".i 30\n.o 1\n.type fr\n" + b"".join(
    b"%s %d\n" % (b"%s" % p * 15, p[0] != p[1]) for p in (b"00", b"01", b"10", b"11")
)


def cover():
    return next(iter(oracle.read(io.BytesIO(COVER), format="pla")))


def levels():
    return oracle.from_rows(list(map(list, ["ap", "aq", "bp", "bq", "ap", "ap"])), list("nyynny"))


def long_numbers():
    return oracle.from_rows([[row * 10**12 + 0.5] for row in range(6)], list("aabbaa"))


def result(change):
    """A fault that changes what a function returns."""
    return lambda real: lambda *arguments, **keywords: change(real(*arguments, **keywords))


def one_too_high(form):
    return form and form | {frozenset(): form.get(frozenset(), 0) + 2}


def higher_quota(pair):
    gate, negated = pair
    return replace(gate, quota=gate.quota and gate.quota + 1), negated


def one_group(real):
    return property(lambda network: (Group(tuple(range(network.n))),))


MAJORITY = {"conflicts": "majority"}
FAULTS = [
    # the function, what goes wrong with it, and a concept and question on which that matters
    ("concepts.wide.sign_form:_Forms._vote_sign", result(one_too_high), VOTE, {}),
    ("concepts.wide.sign_form:_extreme", result(lambda bound: bound // 2), "sum(x1..x30) >= 9 & y", {}),
    ("concepts.wide.network:_normal_form", result(higher_quota), VOTE, {}),
    ("concepts.wide.network:Network.groups", one_group, HOUSES, {}),
    ("concepts.wide.network:_apply", result(np.logical_not), HOUSES, {}),
    ("concepts.wide.listing:on_grid", result(lambda cells: np.roll(cells, 1, axis=1)), HOUSES, {}),
    ("concepts.wide.listing:examples", result(lambda rows: rows and (rows[0][1:], rows[1])), cover, {}),
    (
        "concepts.wide.diagram:_Builder._vote",
        lambda real: lambda *given: real(*given[:-1], given[-1] + 1),
        HOUSES,
        {"method": "lp", "degree": 1},
    ),
    ("concepts.wide.diagram:Diagram.restricted", lambda real: lambda diagram, values: diagram, CHAIN, {}),
    ("concepts.wide.sampling:sampled_points", result(lambda rows: rows[[0, 0]]), VOTE, {}),
    ("base.arithmetic.integers:primitive", result(lambda values: values + 1), levels, MAJORITY),
    ("base.arithmetic.sparse:first_equal_rows", result(np.zeros_like), long_numbers, {}),
    ("base.arithmetic.transforms:subset_sums", result(lambda values: values + 2), "a & b | c & d", {}),
    ("concepts.kinds:without", lambda real: lambda table, lines: real(table, [*lines, 2]), levels, MAJORITY),
    ("concepts.modular:modular_sums", result(np.negative), long_numbers, {}),
    (
        "concepts.space:Space.terms_on",
        lambda real: lambda space, axes: real(space, axes[:1]),
        "a ^ b",
        {"terms": [["a"], ["b"], ["a", "b"]]},
    ),
    ("concepts.sums:weighted_sums", result(np.negative), levels, MAJORITY),
    ("concepts.terms:Terms.degree", lambda real: property(lambda terms: min(1, real.fget(terms))), "a ^ b", {}),
    ("answers.proof.examples:example_classes", result(np.sort), "a ^ b", {}),
    ("answers.proof.polynomial:Polynomial.table", result(np.negative), "a ^ b", {}),
]


def put_fault(monkeypatch, target, fault):
    module, _, name = f"oracle.{target}".partition(":")
    holder, _, name = name.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{holder}")
    real = vars(owner)[name]
    importers = [] if holder else [each for key, each in list(sys.modules.items()) if key.startswith("oracle.")]
    for each in {owner, *importers}:
        if vars(each).get(name) is real:
            monkeypatch.setattr(each, name, fault(real))


@pytest.mark.parametrize(("target", "fault", "concept", "options"), FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_is_caught(target, fault, concept, options, monkeypatch):
    """By the check that every answer gets; or, for a concept that can be listed, by the reference checker."""
    build = concept if callable(concept) else lambda: oracle.from_formula(concept)
    options = {"detail": "proof"} | options
    monkeypatch.setattr("oracle.concepts.sums._FEW_CELLS", 0)  # so that a small table takes the modular sums
    # This also imports all that the fault touches.
    assert oracle.solve(build(), **options).status != "undecided"
    with monkeypatch.context() as patch:
        put_fault(patch, target, fault)
        try:
            answer = oracle.solve(build(), time_limit=20, **options)
        except oracle.ProofError:
            return
    assert not target.startswith("concepts.wide"), "verify itself must catch a fault in what the search derives"
    assert not reference_accepts(as_json(answer), listed(build()))
    assert report_or_none(as_json(answer), build()) is None


def lighter_first_rule(polynomial):
    """The heaviest rule no longer outweighs the later ones."""
    weights = polynomial.weights
    return replace(polynomial, weights=np.where(abs(weights) == abs(weights).max(), weights // 4, weights))


def one_degree_more(witness):
    return witness and replace(witness, degree=witness.degree + 1)


def negated(polynomial):
    return replace(polynomial, weights=-polynomial.weights)


def held_too_low(found):
    """A pair of digits decides a carry unless they differ, so it must be held at a count of 1."""
    return found and (0, found[1])


SHORT_CUTS = [
    ("search.decision_list:_as_polynomial", result(lighter_first_rule), DECISION_LIST),
    ("search.decision_list:_Search.needed_rules", result(lambda rules: rules[:-1]), DECISION_LIST),
    ("search.wide.peeling:_peelable", result(held_too_low), CARRY),
    ("search.wide.peeling:_reach", result(lambda bound: bound // 8), CARRY),
    ("search.wide.peeling:Peeling.witness_from_peels", result(one_degree_more), CARRY),
    ("search.cube.parts:_joined_polynomial", result(negated), XOR_OF_PARTS),
    ("search.cube.parts:_joined_witness", result(one_degree_more), XOR_OF_PARTS),
]


@pytest.mark.parametrize(("target", "fault", "concept"), SHORT_CUTS, ids=[row[0] for row in SHORT_CUTS])
def test_a_fault_in_a_short_cut_of_the_search_is_caught(target, fault, concept, monkeypatch):
    """Decision lists, carries and exclusive-or parts only propose. The checker knows nothing of them."""
    assert oracle.solve(concept, detail="proof").status == "solved"
    put_fault(monkeypatch, target, fault)
    with pytest.raises(oracle.ProofError):
        oracle.solve(concept, detail="proof", time_limit=20)


def test_the_sums_of_digits_do_not_take_the_searchs_diagram_on_trust(monkeypatch):
    answer = oracle.solve(DECISION_LIST, detail="proof")
    monkeypatch.setattr("oracle.check.wide.formula._on_used_variables", None)  # no later check is reached
    oracle.verify(answer, DECISION_LIST)
    without_positives = result(lambda diagram: replace(diagram, positive=diagram.manager.false()))
    put_fault(monkeypatch, "concepts.wide.diagram:diagram_of", without_positives)
    with pytest.raises(oracle.ProofError, match="diagram was built wrongly"):
        oracle.verify(answer, DECISION_LIST)


def trusted_paths():
    manual = (Path(__file__).parents[2] / "docs" / "checking.md").read_text("utf-8")
    table = manual.partition("| trusted | for |")[2].partition("\n\n")[0]
    return re.findall(r"`([\w/]+(?:/|\.py))`", "".join(row.split("|")[1] for row in table.splitlines()[2:]))


def test_each_shared_module_has_a_fault_or_is_trusted():
    graph = grimp.build_graph("oracle", cache_dir=None)
    checker = graph.find_upstream_modules("oracle.check", as_package=True)
    searches = ("oracle.search", "oracle.construct", "oracle.studies.separation.diagnose")
    shared = checker & set().union(*(graph.find_upstream_modules(each, as_package=True) for each in searches))
    trusted, tried = trusted_paths(), {target.partition(":")[0] for target, *_ in FAULTS}
    modules = {module.removeprefix("oracle.") for module in shared} - tried
    assert {name for name in modules if not f"{name.replace('.', '/')}.py".startswith(tuple(trusted))} == set()
    assert len(shared) > len(tried) and all((Path(oracle.__file__).parent / path).exists() for path in trusted)

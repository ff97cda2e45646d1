from collections import defaultdict
from itertools import combinations, product

import pytest

import oracle
from oracle.base.errors import InputError
from tests.support.command import oracle as run
from tests.support.netlists import Aig, computes, points


def cuts_by_definition(aig, variable, size):
    """Every smallest set of other signals from which the node can be evaluated."""
    found = []
    for count in range(size + 1):
        for leaves in map(frozenset, combinations(aig.names[1:variable], count)):
            try:
                if not any(smaller < leaves for smaller in found):
                    aig.value(2 * variable, dict.fromkeys(leaves, 0))
                    found.append(leaves)
            except KeyError:
                continue
    return found


@pytest.mark.parametrize(("seed", "size"), [(0, 2), (1, 3), (2, 4), (3, 4), (4, 5)])
def test_every_cut_comes_once_with_its_function(read_text, seed, size):
    aig, by_node = Aig.random(seed, gates=10), defaultdict(list)
    for cut in read_text(aig.aig(), "c", cuts=size):
        variable = aig.names.index(cut.name.split(":")[1])
        by_node[variable].append(sorted(cut.variables))
        assert all(label == aig.value(2 * variable, point) for point, label in points(cut))
    for variable, _ in aig.numbered_gates:
        assert sorted(by_node[variable]) == sorted(map(sorted, cuts_by_definition(aig, variable, size)))


def test_a_node_with_many_cuts_on_many_signals_has_them_all(read_text):
    """Two chains of 70 buffers, each link of which is a cut of its end."""
    links = "".join(f"{chain}{i + 1} = BUFF({chain}{i})\n" for chain in "ab" for i in range(70))
    text = f"INPUT(a0)\nINPUT(b0)\nOUTPUT(f)\n{links}f = XOR(a70, b70)\n"
    cuts = [cut for cut in read_text(text, "c", cuts=2) if cut.name.startswith("c:f:")]
    assert [cut.variables for cut in cuts if cut.variables[0] == "a0"] == [("a0", f"b{i}") for i in range(71)]
    assert sorted(sorted(cut.variables) for cut in cuts) == sorted(
        [f"a{i}", f"b{j}"] for i, j in product(range(71), repeat=2)
    )
    assert all(cut.labels.tolist() == [-1, 1, 1, -1] for cut in cuts)


def test_gates_of_other_kinds_and_a_gate_with_no_cut(read_text, caplog):
    ports = "".join(f"INPUT({name})\n" for name in "abcd")
    text = ports + "OUTPUT(f)\np = XNOR(a, b, c)\nq = NAND(a, b)\nf = OR(p, q)\nwide = AND(a, b, c, d)\n"
    cuts = {(cut.name, cut.variables): cut for cut in read_text(text, "c", cuts=3)}
    assert list(cuts) == [
        ("c:p:cut1", ("a", "b", "c")),
        ("c:q:cut1", ("a", "b")),
        ("c:f:cut1", ("p", "q")),
        ("c:f:cut2", ("a", "b", "c")),
        ("c:f:cut3", ("a", "b", "p")),
    ]
    assert computes(cuts["c:f:cut2", ("a", "b", "c")], lambda a, b, c: not (a and b and c))
    assert "no cut of up to 3 inputs was found for 1 node" in caplog.text


def test_cuts_need_a_netlist_and_a_size_in_range(read_text):
    with pytest.raises(InputError, match="only a netlist has cuts, but this was read as hex"):
        read_text("0xe8\n", cuts=4)
    with pytest.raises(InputError, match="a cut may have 1 to 10 inputs, not 0"):
        oracle.read("-", cuts=0)


def test_cuts_are_saved_resumed_and_verified(tmp_path):
    source, out = tmp_path / "c.aig", tmp_path / "answers.jsonl"
    source.write_bytes(Aig.random(1, inputs=10, gates=60).aig())
    assert run("solve", source, "--cuts", 5, "-o", out, "--jobs", 2).code == 0
    whole = out.read_bytes().splitlines()
    out.write_bytes(b"\n".join(whole[:100])[:-9])
    assert "these have changed: --cuts" in run("solve", source, "--cuts", 4, "-o", out, "--resume").err
    assert run("solve", source, "--cuts", 5, "-o", out, "--resume", "--jobs", 1).code == 0
    assert len(whole) == len(out.read_bytes().splitlines()) > 200
    assert run("verify", out, source, "--cuts", 5).words.endswith(f"{len(whole):,} answers verified")
    assert run("verify", out, source, "--cuts", 4).code == 1

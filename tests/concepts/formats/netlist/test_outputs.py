import gzip
import re

import pytest

import oracle
from oracle.base.errors import InputError
from tests.support.netlists import Aig, computes, points

AND = ".model m\n.inputs a b\n.outputs f\n.names a b f\n11 1\n.end\n"


@pytest.mark.parametrize("format", ["aig", "aag", "blif", "bench"])
def test_each_format_gives_the_circuits_functions(read_text, format):
    for seed in range(10):
        aig = Aig.random(seed)
        concepts = read_text(getattr(aig, format)(), "c")
        assert [concept.name for concept in concepts] == ["c:o0", "c:o1", "c:o2", "c:l0.next"]
        for concept, literal in zip(concepts, aig.outputs + aig.latches, strict=True):
            assert all(label == aig.value(literal, point) for point, label in points(concept))


def test_an_output_is_over_its_own_inputs_in_the_files_order(read_text):
    text = "aag 4 3 0 3 1\n2\n4\n6\n8\n1\n5\n8 7 2\ni0 a\ni2 reset n\no0 f\no1 f\nc\nanything\n"
    gate, constant, wire = read_text(text, "c")
    assert (gate.name, gate.variables, wire.variables) == ("c:f", ("a", "reset n"), ("i1",))
    assert gate.truth_table().labels.tolist() == [-1, 1, -1, -1]
    assert (constant.name, constant.truth_table().labels.tolist()) == ("c:f#2", [1])


def test_gates_far_apart_and_a_deep_chain(read_text):
    aig = Aig(200, [], [(400, 3)] + [(2 * v, 4) for v in range(201, 5000)], [2 * 5000 + 1])
    for data in (aig.aig(), aig.aag(), gzip.compress(aig.aig()), aig.aag().decode().encode("utf-16")):
        (concept,) = read_text(data)
        assert computes(concept, lambda i0, i1, i199: not (i199 and not i0 and i1))


def test_the_properties_of_aiger_1_9_are_outputs(read_text):
    text = "aag 3 1 1 0 1 1 1 1 1\n2\n4 6 4\n6\n3\n2\n2\n4\n7\n6 2 4\nb0 unsafe\nj0 live\nl0 q\n"
    assert [c.name[2:] for c in read_text(text, "c")] == ["unsafe", "c0", "j0.0", "j0.1", "f0", "q.next"]


def test_blifs_covers_constants_and_dont_cares(read_text):
    text = (
        ".model m # a comment\n.inputs a b\n.inputs c\n.outputs f one zero g\n.default_input_arrival 0 0\n"
        ".names a b c f\n0-0 0\n-00 0\n.names one\n1\n.names zero\n.names a g\n1 1\n"
        ".exdc\n.inputs a b c\n.outputs g\n.names a b t\n11 1\n.names t c g\n11 1\n.end\n"
    )
    f, one, zero, g = read_text(text)
    assert computes(f, lambda a, b, c: c or (a and b))
    assert computes(one, lambda: 1) and computes(zero, lambda: 0)
    assert computes(g, lambda a, b, c: None if a and b and c else a)


@pytest.mark.parametrize(
    ("gate", "function"),
    [
        ("nand(a, b, c)", lambda a, b, c: not (a and b and c)),
        ("OR(a,b,c)", lambda a, b, c: a or b or c),
        ("XNOR(a, b, c)", lambda a, b, c: 1 ^ a ^ b ^ c),
        ("MUX(a, b, c)", lambda a, b, c: b if a else c),
        ("LUT 0x02 ( a, b, c )", lambda a, b, c: a and not b and not c),
        ("vdd", lambda: 1),
    ],
)
def test_the_gates_of_bench(read_text, gate, function):
    assert computes(read_text(f"# c\nINPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(1)\n1 = {gate}\n")[0], function)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("aag 3 2 0 1 1\n2\n4\n6\n6 2 99\n", "line 5: the literal 99 is past the 3 variables"),
        ("aag 3 2 0 1 1\n2\n4\n6\n", "ends before all that its header announces"),
        ("aag 3 2 0 1 1\n2\n5\n6\n6 2 4\n", "line 3: an input, latch or gate has an even literal"),
        ("aag 4 2 0 1 1\n2\n4\n6\n6 2 4\n8 2 6\n", "expected a name after the gates"),
        ("aag 4 2 0 1 2\n2\n4\n6\n6 2 8\n8 2 6\n", "line 5: the signal 'n3' depends on itself"),
        (b"aig 3 2 0 1 1\n6\n\x82", "ends before"),
        (b"aig 3 2 0 1 1\n6\n\x02\x09", "the gate n3 is damaged"),
        (b"aig 999999999999 999999999999 0 0 0\n", "may have 2,000,000 signals"),
        (AND.replace("11 1", "1 1"), "line 5: expected 2 marks"),
        (AND.replace("11 1", "11 1\n00 0"), "line 6: the rows of one .names must all end in 1, or all in 0"),
        (AND.replace("a b f", "a x f"), "line 4: the signal 'x' is neither an input nor a gate's output"),
        (AND.replace(".end", ".names f\n.end"), "line 6: the signal 'f' is defined twice, first on line 4"),
        (AND.replace(".end", ""), "the file has no .end, so it may be cut short"),
        (AND + ".names g\n", "line 7: expected .model after .end"),
        (AND.replace(".end", ".gate nand2 A=a\n.end"), "line 6: this netlist uses the cells of a library"),
        ("INPUT(a)\nOUTPUT(f)\nf = NOT(a, a)\n", "line 3: there is no gate 'NOT' of 2 inputs"),
        ("INPUT(a)\nOUTPUT(f)\nf = LUT 0x8 (a)\n", "line 3: this table is too long"),
        ("INPUT(a)\nOUTPUT(f)\n", "line 2: the signal 'f' is neither"),
    ],
)
def test_faults_are_named(read_text, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_text(content)


def test_an_output_of_too_many_inputs_spoils_only_itself(read_text):
    names = [f"x{i}" for i in range(10_001)]
    ports = "".join(f"INPUT({name})\n" for name in names) + "OUTPUT(f)\nOUTPUT(x7)\n"
    wide, narrow = read_text(f"{ports}f = AND({','.join(names)})\n", "c")
    assert wide.message.startswith("c, output f: a formula may have 10,000 variables")
    assert narrow.variables == ("x7",)


@pytest.mark.parametrize("circuit", ["ctrl", "int2float"])
def test_a_public_circuit_has_the_same_degrees_in_each_format(public_data, circuit):
    aig, blif = (oracle.read(public_data / "netlists" / f"{circuit}.{suffix}") for suffix in ("aig", "blif"))
    for first, second in zip(oracle.solve_many(aig), oracle.solve_many(blif), strict=True):
        assert first.name.split(":")[1] == second.name.split(":")[1]
        assert first.degree == second.degree is not None

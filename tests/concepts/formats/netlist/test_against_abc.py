"""ABC, where it is installed, converts circuits between the formats and gives each output's truth table."""

import shutil
import subprocess

import numpy as np
import pytest

import oracle
from tests.support.netlists import Aig

ABC = shutil.which("berkeley-abc") or shutil.which("yosys-abc") or shutil.which("abc")
pytestmark = pytest.mark.skipif(ABC is None, reason="ABC is not on PATH")
WRITERS = {
    "abc.aig": "write_aiger -s",
    "gates.bench": "write_bench -l",
    "luts.bench": "if -K 4; write_bench",
    "luts.blif": "if -K 5; write_blif",
}


def abc(folder, commands):
    subprocess.run([ABC, "-s", "-c", commands], cwd=folder, check=True, capture_output=True, timeout=120)


def check(path):
    """ABC's table is over the inputs that matter, so ours must also be constant in any other."""
    concepts = [(i, each) for i, each in enumerate(oracle.read(path)) if len(each.variables) <= 14]
    cones = (f"read {path.name}; strash; comb; cone -O {i}; strash; write_blif {i}.blif" for i, _ in concepts)
    tables = (f"read {i}.blif; collapse; write_pla {i}.pla" for i, _ in concepts)
    abc(path.parent, "; ".join([*cones, *tables]))
    for i, concept in concepts:
        ours, lines = concept.truth_table(), (path.parent / f"{i}.pla").read_text().splitlines()
        names = next((line.split()[1:] for line in lines if line.startswith(".ilb")), [])
        bits = [np.arange(len(ours.labels)) >> ours.variables.index(name) & 1 for name in names]
        theirs = np.zeros(len(ours.labels), bool)
        for cube in (line for line in lines if line and line[0] not in ".#" and line.endswith("1")):
            held = [bit == int(mark) for bit, mark in zip(bits, cube, strict=False) if mark != "-"]
            theirs |= np.all(held, axis=0)
        assert np.array_equal(ours.labels > 0, theirs), concept.name
    return len(concepts)


def converted(source, folder):
    shutil.copy(source, folder / f"source{source.suffix}")
    abc(folder, "; ".join(f"read source{source.suffix}; strash; {how} {name}" for name, how in WRITERS.items()))
    return [folder / name for name in WRITERS]


@pytest.mark.parametrize("seed", range(2))
def test_random_circuits_with_latches(tmp_path, seed):
    (source := tmp_path / "random.blif").write_bytes(Aig.random(seed, 7, 2, 40).blif())
    for path in [source, *converted(source, tmp_path)]:
        assert check(path) == 5


def test_each_gate_of_bench(tmp_path):
    gates = [f"{kind}(a, b, c)" for kind in ("AND", "NAND", "OR", "NOR", "MUX")] + ["XOR(a, b)", "XNOR(a, b)"]
    lines = [f"INPUT({name})" for name in "abc"] + [f"OUTPUT(f{i})\nf{i} = {g}" for i, g in enumerate(gates)]
    (path := tmp_path / "gates.bench").write_text("\n".join(lines) + "\n")
    assert check(path) == len(gates)


@pytest.mark.parametrize("name", ["ctrl.aig", "ctrl.blif", "int2float.aig", "cavlc.aig", "i2c.aig"])
def test_public_circuits(public_data, tmp_path, name):
    assert check(tmp_path / shutil.copy(public_data / "netlists" / name, tmp_path)) >= 7


def test_verilog_gives_the_same_degrees_once_converted(public_data, tmp_path):
    expected = [answer.degree for answer in oracle.solve_many(oracle.read(public_data / "netlists/ctrl.aig"))]
    for path in converted(public_data / "netlists/ctrl.v", tmp_path):
        assert [answer.degree for answer in oracle.solve_many(oracle.read(path))] == expected

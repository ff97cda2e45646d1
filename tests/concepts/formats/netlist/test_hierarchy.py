"""BLIF with several models, and what yosys writes."""

import re
import shlex
import shutil
import subprocess

import pytest

import oracle
from oracle.base.errors import InputError
from tests.support.netlists import computes

AND = ".model both\n.inputs a b\n.outputs y\n.names a b t\n11 0\n.names t y\n0 1\n.end\n"
PAIRS = (
    ".model pairs\n.inputs a b c d\n.outputs y\n.subckt both a=a b=b y=t\n.subckt both y=u b=c a=d\n"
    ".names t u y\n00 0\n.end\n"
)
TOP = ".model top\n.inputs p q r s\n.outputs z\n.subckt pairs a=p b=q c=r d=s y=t\n.names t z\n0 1\n.end\n"


@pytest.mark.parametrize("models", [(TOP, PAIRS, AND), (AND, PAIRS, TOP), (PAIRS, TOP, AND)])
def test_the_top_model_is_flattened_wherever_it_stands(read_text, models):
    (output,) = read_text("".join(models), "c")
    assert output.name == "c:z" and computes(output, lambda p, q, r, s: not ((p and q) or (r and s)))


def test_each_instance_has_latches_of_its_own(read_text):
    delay = ".model delay\n.inputs d\n.outputs q\n.latch d h 0\n.latch h q 0\n.end\n"
    top = ".model top\n.inputs a\n.outputs c\n.subckt delay d=a q=b\n.subckt delay d=b q=c\n.end\n"
    assert {each.name: each.variables for each in read_text(delay + top, "c")} == {
        "c:c": ("c",),
        "c:delay#1.h.next": ("a",),
        "c:b.next": ("delay#1.h",),
        "c:delay#2.h.next": ("b",),
        "c:c.next": ("delay#2.h",),
    }


def test_an_unused_black_box_is_no_top_model(read_text):
    (output,) = read_text(AND + ".model ram\n.inputs a\n.outputs y\n.blackbox\n.end\n")
    assert computes(output, lambda a, b: a and b)


DOUBLING = "".join(f".model m{i}\n.subckt m{i + 1}\n.subckt m{i + 1}\n.end\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AND + AND.replace("both", "other"), "line 9: any of the models 'both', 'other' may be the top one"),
        (AND + AND, "line 9: the model 'both' is defined twice"),
        (PAIRS, "line 4: the subcircuit 'both' is no model of this file"),
        (PAIRS.replace("both", "pairs"), "the model 'pairs' contains itself"),
        (PAIRS.replace("b=c", "e=c") + AND, "line 5: expected port=signal.* 'e=c'"),
        (PAIRS.replace("b=c", "a=c") + AND, "line 5: expected port=signal.* 'a=d'"),
        (PAIRS.replace("b=c ", "") + AND, "'both#2.b' is neither an input nor a gate's output"),
        (PAIRS + AND.replace(".end", ".exdc\n.end"), "line 16: the subcircuit 'both' has .exdc"),
        (PAIRS + AND.replace(".end", ""), "no .end"),
        (DOUBLING + ".model m60\n.outputs\n.end\n", "flattened, a netlist may have"),
    ],
    ids=range(10),
)
def test_a_hierarchy_that_is_unclear_or_incomplete_is_refused(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text, "c.blif")


DESIGN = """
module both(input a, b, output y); assign y = a & b; endmodule
module top(input clk, rst, en, a, b, output z, output reg q, r, s);
  wire w; both gate(a, b, w); assign z = w ^ en;
  always @(posedge clk) if (rst) q <= 0; else if (en) q <= w;
  always @(posedge clk or posedge rst) if (rst) r <= 0; else r <= a;
  always @* if (rst) s = 0; else if (en) s = b;
endmodule
"""


@pytest.mark.skipif(shutil.which("yosys") is None, reason="yosys is not on PATH")
@pytest.mark.parametrize("steps", ["proc", "synth", "synth -top top", "synth -flatten", "synth; flatten"])
def test_the_advice_about_what_yosys_writes_works(tmp_path, steps):
    def run(command):
        subprocess.run(shlex.split(command), cwd=tmp_path, check=True, capture_output=True, timeout=60)

    (tmp_path / "design.v").write_text(DESIGN)
    file, outputs = "first.blif", None
    run(f'yosys -p "read_verilog design.v; {steps}; write_blif {file}"')
    for _ in range(3):
        try:
            outputs = {each.name.partition(":")[2]: each for each in oracle.read(tmp_path / file)}
        except InputError as refusal:
            advice = re.search(r'yosys -p ".* (\S+)"', str(refusal))
            run(advice[0].replace("FILE", file).replace("DESIGN", "design.v").replace("MODEL", "top"))
            file = advice[1]
    assert computes(outputs["z"], lambda a, b, en: (a & b) ^ en)
    assert computes(outputs["q.next"], lambda rst, en, a, b, q: not rst and ((a and b) if en else q))

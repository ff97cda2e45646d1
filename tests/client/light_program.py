"""What the light client promises, as a program: `python light_program.py HOST:PORT EXAMPLES`.

`.ci/check-light-client` runs it in a fresh environment, and test_light.py with the heavy packages hidden.
"""

import io
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import oracle
from oracle.base.arithmetic.integers import from_digits, to_digits
from oracle.cli.main import main


def command(*arguments):
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with redirect_stdout(out), redirect_stderr(out):
        code = main(list(map(str, arguments)))
    return code, out.buffer.getvalue().decode()


def refusal(action, kind):
    try:
        action()
    except kind as error:
        return str(error)
    raise AssertionError(f"no {kind.__name__} was raised")


def use_the_library(address, examples):
    with oracle.Client(address, verify=True) as client:
        functions = (oracle.from_hex(f"{bits:02x}") for bits in range(256))
        assert Counter(answer.degree for answer in client.solve_many(functions)) == {0: 2, 1: 102, 2: 150, 3: 2}
        assert client.degree("atleast(20, x1..x40) ^ y") == 2
        for name in ("picnic.csv", "bolts.csv"):
            [table] = oracle.read(examples / name)
            answer = oracle.from_json(oracle.to_json(client.solve(table)))
            oracle.verify(answer, table)
            assert oracle.predict(answer, examples / name).accuracy == 1
            assert client.classify(table, examples / name).accuracy == 1
        assert client.learn("atleast(3, x1..x7)").bayesian.errors == 21
    forged = replace(answer, polynomial=replace(answer.polynomial, weights=-answer.polynomial.weights))
    refusal(lambda: oracle.verify(forged, table), oracle.ProofError)
    assert "oracle.Client" in refusal(lambda: oracle.solve, oracle.OracleError)
    exec("from oracle import *", {})
    for number, text in ((10**9000 + 7, "1" + "0" * 8999 + "7"), (1 - 10**5001, "-" + "9" * 5001)):
        assert (from_digits(text), to_digits(number)) == (number, text)


def use_the_command(address, examples, folder):
    rows, saved = examples / "picnic.csv", folder / "picnic.jsonl"
    assert "k = 2" in command("solve", rows, "--server", address, "--verify")[1]
    assert command("solve", rows, "--server", address, "-o", saved)[0] == 0
    assert command("verify", saved, rows)[0] == 0
    assert "12 right and 0 wrong" in command("predict", saved, rows)[1]
    assert command("explain", rows, "--server", address)[0] == 0
    for arguments in (["solve", rows], ["teach", "-e", "a"], ["serve"]):
        code, message = command(*arguments)
        assert code == 2 and "not part of the light client" in message, message


if __name__ == "__main__":
    assert not [name for name in ("ortools", "scipy", "flint", "pulp") if find_spec(name)]
    use_the_library(sys.argv[1], Path(sys.argv[2]))
    with tempfile.TemporaryDirectory() as scratch:
        use_the_command(sys.argv[1], Path(sys.argv[2]), Path(scratch))

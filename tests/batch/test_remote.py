import json
import socket
from dataclasses import replace

import pytest

from oracle import from_json, read, solve, to_json
from oracle.check.in_time import undecided
from tests.support.command import oracle, started, write_tables
from tests.support.server import Server


@pytest.fixture(scope="module")
def address():
    with Server() as server:
        yield server.address


def test_a_service_gives_the_same_answers_with_valid_proofs(address, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,class\n0,0,p\n0,1,q\n1,0,q\n1,1,p\n2,0,r\n")
    inputs = (write_tables(tmp_path / "t.hex", 300), tmp_path / "t.csv", "-e", "a ^ b")
    assert oracle("solve", *inputs, "--server", address, "-o", tmp_path / "out.jsonl").code == 0
    assert oracle("verify", tmp_path / "out.jsonl", *inputs).out.endswith("\n302 answers verified\n")


def test_reports_errors_and_the_census_work_through_a_service(address):
    arguments = ("solve", "-e", "a ^ b", "-e", "a &")
    assert oracle(*arguments, "--server", address) == oracle(*arguments)
    assert oracle("census", 3, "--json", "--server", address).answers[0]["functions"] == [2, 102, 150, 2]


def test_a_term_that_is_not_unicode_is_an_error_as_it_is_locally(address):
    arguments = ("solve", "-e", "a", "--terms", "\udcff")
    assert oracle(*arguments, "--server", address).code == oracle(*arguments).code == 2


def test_a_slow_pipe_is_answered_line_by_line(address):
    with started("solve", "-", "--json", "--server", address) as process:
        for table, degree in ((b"0xe8\n", 1), (b"0x96\n", 3)):
            process.stdin.write(table)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["degree"] == degree


def test_no_server_exits_with_2():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = oracle("solve", "-e", "a", "--server", address)
    assert result.code == 2 and address in result.err


@pytest.mark.parametrize("served", [False, True])
def test_a_raised_limit_starts_from_the_saved_proofs_if_they_hold(address, tmp_path, served):
    tables, out = write_tables(tmp_path / "t.hex", 3, variables=11), tmp_path / "out.jsonl"
    arguments = ("solve", tables, "--detail", "proof", "-o", out, "--resume", *("--server", address) * served)
    assert oracle(*arguments, "--time-limit", 1e-6).code == 3
    # The first line gets a polynomial that no search would find, and the second one that is false.
    found = solve(next(read(tables)), detail="proof")
    doubled = replace(found.polynomial, weights=2 * found.polynomial.weights)
    saved = undecided(replace(found, polynomial=doubled), "a limit")
    lines = out.read_text().splitlines()
    lines[:2] = (to_json(replace(saved, name=json.loads(line)["name"])) for line in lines[:2])
    out.write_text("\n".join([*lines, ""]))
    assert oracle(*arguments).code == 0
    assert from_json(out.read_text().splitlines()[0]).polynomial == doubled
    assert oracle("verify", out, tables).out.endswith("3 answers verified\n")

import argparse
import os
import pty
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from oracle.cli.arguments.inputs import add_input_arguments, inputs_of
from oracle.cli.files.fingerprint import rough_count
from oracle.cli.main import COMMANDS
from tests.support.command import oracle, started, write_tables


def modules_loaded_by(*arguments):
    script = (
        "import sys\nfrom oracle.cli.main import main\n"
        f"try: assert main({list(map(str, arguments))}) == 0\nexcept SystemExit: pass\nprint(*sys.modules)"
    )
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    assert not modules_loaded_by("--help") & {"numpy", "rich", "grpc"}


def test_verify_loads_no_solver(tmp_path):
    oracle("solve", "-e", "a ^ b", "-o", tmp_path / "answers.jsonl")
    loaded = modules_loaded_by("verify", tmp_path / "answers.jsonl", "-e", "a ^ b")
    assert "oracle.check.verify" in loaded
    assert not loaded & {"oracle.search", "ortools", "scipy", "pulp"}


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_opens_with_examples(command):
    result = oracle(*command, "--help")
    assert result.code == 0
    assert result.out.index("examples:") < result.out.index("options:")


def test_version():
    declared = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["version"]
    assert oracle("--version").out == f"oracle {declared}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "examples:"),
        (["slove"], "the commands are solve"),
        (["solve"], "no concept is given"),
        (["solve", "-e", "a", "--jobs", "0"], "whole number from 1"),
        (["solve", "-e", "a", "--time-limit", "nan"], "positive number of seconds"),
        (["solve", "-e", "a", "--memory-limit", "500"], "such as 500M"),
        (["solve", "-e", "a", "--degree", "-1"], "whole number from 0"),
        (["solve", "-e", "a", "--degree", "1", "--model", "tan"], "cannot be combined"),
        (["solve", "-e", "a", "--terms", "a**2"], "a power is written"),
        (["solve", "-e", "a", "--resume"], "needs -o"),
        (["solve", "-e", "a", "-o", "out.jsonl.gz"], "plain .jsonl or .csv"),
        (["solve", "-e", "a", "--server", "127.0.0.1:1", "--scheduler", "127.0.0.1:1"], "not both"),
        (["solve", "-", "-"], "only once"),
        (["solve", "a & b"], "put -e before it"),
        (["verify", "answers.jsonl"], "name the concepts too"),
        (["verify", "absent.jsonl", "-e", "a"], "absent.jsonl: No such file"),
        (["census", "6"], "--sample"),
        (["census", "25", "--sample", "1"], "24 variables"),
    ],
)
def test_bad_usage_names_its_cause(arguments, message):
    result = oracle(*arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_slow_pipe_is_answered_line_by_line_and_ctrl_c_is_quiet():
    unset = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    with started("solve", "-", "--json", "--jobs", 1, env=unset) as process:
        for table, degree in ((b"0xe8\n", b"1"), (b"0x96\n", b"3")):
            process.stdin.write(table)
            process.stdin.flush()
            assert b'"degree":' + degree in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_one_job_means_one_blas_thread():
    script = (
        "from oracle.cli.main import main; main(['solve', '-e', 'a', '--jobs', '1']); import threadpoolctl;"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    two = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=two).endswith(b"{1}\n")


def test_ctrl_c_ends_a_call_that_never_returns_to_python():
    script = (
        "import hashlib, os, signal, threading; from oracle.cli.main import prompt_interrupt\n"
        "threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
        "with prompt_interrupt(): hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 130


def test_a_second_ctrl_c_during_shutdown_is_quiet():
    script = (
        "import atexit, signal; from oracle.cli.main import prompt_interrupt\n"
        "atexit.register(signal.raise_signal, signal.SIGINT)\n"
        "try:\n"
        "    with prompt_interrupt(): signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: pass"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, b"")


def test_a_closed_pipe_is_quiet(tmp_path):
    tables = write_tables(tmp_path / "t.hex", 20_000)
    with started("solve", tables, "--json", "--detail", "degree", "--jobs", 2) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_message():
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with (
        Path("/dev/full").open("wb") as full,
        started("solve", "-e", "a", stdout=full, env=buffered) as process,
    ):
        assert (process.stderr.read(), process.wait()) == (b"oracle: error: No space left on device\n", 2)


def test_json_is_utf_8_whatever_the_terminals_encoding(tmp_path):
    table, answers = write_tables(tmp_path / "é.hex", 1), tmp_path / "a.jsonl"
    oracle("solve", table, "-o", answers)
    for arguments in (("export", table), ("verify", answers, table)):
        with started(*arguments, "--json", env=os.environ | {"PYTHONIOENCODING": "ascii"}) as process:
            assert '"name":"é.hex'.encode() in process.communicate()[0]


def read_until(terminal, wanted):
    seen = b""
    with suppress(OSError):  # the other end has closed
        while wanted not in seen:
            seen += os.read(terminal, 4096)
    return seen


def test_the_progress_bar_knows_about_how_many_concepts_there_are(tmp_path):
    (tmp_path / "two.pla").write_text(".i 1\n.o 2\n1 10\n")
    paths = [write_tables(tmp_path / "five.hex", 5), tmp_path / "two.pla", tmp_path / "absent.hex"]
    add_input_arguments(parser := argparse.ArgumentParser())
    assert rough_count(inputs_of(parser.parse_args([*map(str, paths), "-e", "a"]))) == 9


def test_a_terminal_gets_a_progress_bar_and_bold_headings():
    terminal, attached = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    with started("solve", "-", "--each", stdout=attached, stderr=attached, env=plain) as process:
        os.close(attached)
        assert "━".encode() in read_until(terminal, "━".encode())
        process.stdin.write(b"0xe8\n")
        process.stdin.close()
        assert b"\x1b[1mk = 1: naive Bayes" in read_until(terminal, b"the end")
        assert process.wait() == 0
    os.close(terminal)

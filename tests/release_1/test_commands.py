"""A script written against release 1 finds every flag, environment variable and exit code that it used."""

import argparse
import json
import os
import signal
import subprocess
import sys
from functools import partial
from subprocess import PIPE

import pytest

from tests.release_1 import flags
from tests.release_1.server import TOKEN
from tests.release_1.support import COMMAND, HERE, environment, frozen, output, run

FLAGS = frozen("flags.json")


def describe(*commands, **variables):
    return json.loads(output([sys.executable, "-P", HERE / "flags.py", *commands], **variables))


def test_every_flag_keeps_its_arity_choices_and_default():
    commands = [flag.removesuffix(" --help") for flag in FLAGS if flag.endswith(" --help")]
    assert list(flags.breaks(describe(*commands), FLAGS)) == []


def test_each_flag_of_serve_has_its_environment_variable():
    settings = [flag for flag, was in FLAGS.items() if flag.startswith("oracle serve --") and was["arity"]]
    values = {flag: str(number) for number, flag in enumerate(settings, 100)}
    variables = {
        flag.removeprefix("oracle serve --").upper().replace("-", "_"): values[flag] for flag in values
    }
    today = describe("oracle serve", **{f"ORACLE_{name}": value for name, value in variables.items()})
    assert {flag: today[flag]["default"] for flag in settings} == values


def test_the_token_comes_from_the_environment(address):
    command = [*COMMAND, "solve", "-e", "a", "--server", address]
    assert (run(command).returncode, run(command, ORACLE_TOKEN=TOKEN).returncode) == (2, 0)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["solve", "-e", "a ^ b", "--degree", "1"], 0),
        (["verify", "answer.jsonl", "-e", "a & b"], 1),
        (["solve", "--no-such-flag"], 2),
        (["solve", "-e", "maj(a1..a9) ^ maj(b1..b9)", "--time-limit", "1e-9"], 3),
        (["solve", "-e", "maj(a1..a9) ^ maj(b1..b9)", "-e", "a &", "--time-limit", "1e-9", "--jobs", "1"], 2),
    ],
)
def test_exit_codes(tmp_path, arguments, code):
    claim = {"format": 1, "name": "a & b", "variables": ["a", "b"], "status": "solved", "degree": 0}
    claim |= {"bounds": [0, 0], "polynomial": {"terms": [[]], "weights": [1]}}
    (tmp_path / "answer.jsonl").write_text(json.dumps(claim) + "\n")
    done = run([*COMMAND, *arguments], tmp_path)
    assert done.returncode == code, done.stdout + done.stderr


def test_an_interrupt_gives_130():
    command = [*COMMAND, "solve", "-", "--format", "formula", "--json", "--jobs", "1"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore the signal
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=environment(), preexec_fn=heed) as process:
        process.stdin.write(b"a ^ b\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["degree"] == 2
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_reader_that_has_left_gives_141():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert subprocess.run([*COMMAND, "solve", "-e", "a"], stdout=pipe, env=environment()).returncode == 141


@pytest.mark.parametrize(
    ("flag", "change", "fault"),
    [
        ("--size", {"choices": ["s", "m", "l"]}, None),
        ("--width", {}, "c --size is gone"),
        ("--size", {"choices": ["s"]}, "c --size no longer takes ['m']"),
        ("--size", {"default": "m"}, "c --size: the default was 's', and is 'm'"),
        ("--size", {"nargs": "+"}, "c --size: the arity was 1, and is '+'"),
        ("--size", {"required": True}, "c --size is now required"),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(flag, change, fault):
    old, new = argparse.ArgumentParser(), argparse.ArgumentParser()
    settings = {"choices": ["s", "m"], "default": "s"}
    old.add_argument("--size", **settings)
    new.add_argument(flag, **settings | change)
    new.add_argument("--added")
    assert list(flags.breaks(flags.describe("c", new), flags.describe("c", old))) == ([fault] if fault else [])

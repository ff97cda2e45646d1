"""Describes the commands' flags, and compares two such descriptions.

`python flags.py COMMAND...` prints a description. It runs `python -m oracle COMMAND --help` and keeps the
parser that was about to print, so it need not know where the parsers are built.
"""

import argparse
import json
import math
import re
import runpy
import sys
from contextlib import suppress
from unittest import mock

REPEATABLE = (argparse._AppendAction, argparse._CountAction)


def parser_of(command):
    with (
        mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help,
        mock.patch.object(sys, "argv", [*command.split(), "--help"]),
        suppress(SystemExit),
    ):
        runpy.run_module("oracle", run_name="__main__")
    return print_help.call_args.args[0]


def describe(command, parser):
    """An entry for each spelling of a flag, and for each positional argument by its number."""
    entries, positionals = {}, [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        entry = {
            "arity": 1 if action.nargs is None else action.nargs,
            "required": action.required and action.nargs not in ("*", "?"),
            "repeatable": isinstance(action, REPEATABLE),
            "choices": action.choices and [str(choice) for choice in action.choices],
            "default": _default(action),
        }
        for flag in action.option_strings or [f"argument {positionals.index(action) + 1}"]:
            entries[f"{command} {flag}"] = entry
    entries.pop("oracle argument 1", None)  # the command's name, and each command is described by itself
    return entries


def _default(action):
    """One spelling for 60, 60.0 and "60", and None for a switch or for every way to say "nothing given"."""
    if action.nargs == 0:
        return None
    if action.default not in (None, [], (), math.inf, argparse.SUPPRESS):
        return str(action.default).removesuffix(".0")
    stated = re.search(r"\(default: (\d+)\)", action.help or "")  # one that is applied after parsing
    return stated and stated[1]


def breaks(new, old):
    """What a script written against the old description could trip over in the new one."""
    for flag, now in new.items():
        if now["required"] and not old.get(flag, {}).get("required"):
            yield f"{flag} is now required"
    for flag, was in old.items():
        if (now := new.get(flag)) is None:
            yield f"{flag} is gone"
            continue
        for key in ("arity", "default"):
            if now[key] != was[key]:
                yield f"{flag}: the {key} was {was[key]!r}, and is {now[key]!r}"
        if was["repeatable"] and not now["repeatable"]:
            yield f"{flag} can no longer be repeated"
        if was["choices"] and now["choices"] and (lost := set(was["choices"]) - set(now["choices"])):
            yield f"{flag} no longer takes {sorted(lost)}"


if __name__ == "__main__":
    found = {}
    for name in sys.argv[1:]:
        found |= describe(name, parser_of(name))
    print(json.dumps(found))

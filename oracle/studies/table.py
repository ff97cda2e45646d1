"""The table of studies. A line here gives a study its command, its call and a method on both clients."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oracle.base.errors import InputError

if TYPE_CHECKING:
    from oracle.studies.contract import Command, Study

STUDIES = {
    "fit": "fit a classifier to noisy rows, and name the interactions that help",
    "explain": "describe a concept's structure, in text or as a web page",
    "learn": "fit a classifier by maximum likelihood and count its errors",
    "teach": "find examples from which naive Bayes learns a concept",
    "separation": "will a regression converge? find its infinite estimates",
}
"""From a study's name, which is also that of its folder, to its line in `oracle --help`."""


def study_named(name: str) -> Study[Any, Any]:
    """Load a study. None is loaded until it is needed, so that `oracle --help` is instant."""
    study: Study[Any, Any] = import_module(f"oracle.studies.{name}.study").STUDY
    return study


def command_named(name: str) -> Command[Any]:
    """Load a study's flags and report, which only the command line needs."""
    command: Command[Any] = import_module(f"oracle.studies.{name}.command").COMMAND
    return command


def study_of(result: object) -> Study[Any, Any]:
    """Load the study whose folder defines the type of this result."""
    for name in STUDIES:
        in_folder = type(result).__module__.startswith(f"oracle.studies.{name}.")
        if in_folder and isinstance(result, study_named(name).result):
            return study_named(name)
    raise InputError(f"this is no result that can be checked: {result!r:.60}")

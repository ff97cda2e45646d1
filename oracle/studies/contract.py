"""What a study must provide. Its command, its gRPC call and the clients' methods are all driven from this.

A study is a folder of `oracle.studies` with a line in `table.py`, and these two modules:

- `study.py` defines `STUDY`, a `Study`, and the library's function, which has the name of the folder. The light
  client loads this module, so whatever needs a solver, SciPy or FLINT must be imported inside a function.
- `command.py` defines `COMMAND`, a `Command`.

docs/architecture.md goes through an example.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from oracle.answers.answer import Answer
    from oracle.answers.proto.question import HasLimits
    from oracle.base.limits import Budget
    from oracle.check.as_found import Listener
    from oracle.concepts.kinds import Concept, ListedOrWide, Unreadable
    from oracle.report.terminal.answer import Reports
    from oracle.report.terminal.layout import Section


class StudyResult(Protocol):
    """The result of any study. A status of "undecided" says that a limit was reached."""

    @property
    def status(self) -> str: ...


Options = TypeVar("Options", bound="HasLimits")
Result = TypeVar("Result", bound=StudyResult)


@dataclass(frozen=True, kw_only=True)
class Study(Generic[Options, Result]):
    """How a study is asked, run, checked and sent.

    Attributes:
        function: the library's function. The clients' methods take their signature and docstring from it.
        options: makes the options from that function's keywords, and raises `InputError` for a bad one.
        result: the dataclass of the result.
        run: does the work within the options' limits. Reaching a limit gives an undecided result, not an error.
        undecided: gives at once the result that claims nothing, with the reason why a worker was stopped.
        audit: raises `ProofError` if a result is false of a concept, and otherwise returns the concept in the
            form that the result is about. The module that defines it enters the result in `check.coverage`.
        as_asked: whether a server's result answers the options that were sent for a concept.
        rpc: the name of the call in service.proto. Its request has a `concept` and `options`, and its response
            has the result as its first field.
        options_to_proto: gives the options' message, or a dict of its fields.
        options_from_proto: reads that message.
        to_proto: gives the result's message. Its second argument says whether to pack arrays.
        from_proto: reads that message.
        subject: the concept as the options have it studied, against which a client audits the result. A client
            calls this before it sends anything, so it may refuse a concept of the wrong kind.
        proves: false if its results prove nothing, so that `verify` refuses them. `audit` lists their claims.
        run_followed: for a result with an `answer`: `run`, telling a listener of each better answer. If a local
            worker has to be stopped, the undecided result then keeps the best one.
    """

    function: Callable[..., Result]
    options: Callable[..., Options]
    result: type[Result]
    run: Callable[[Concept, Options], Result]
    undecided: Callable[[Concept, Options, str], Result]
    audit: Callable[[Result, ListedOrWide, Budget], ListedOrWide]
    as_asked: Callable[[Result, Concept, Options], bool]
    rpc: str
    options_to_proto: Callable[[Options], Any]
    options_from_proto: Callable[[Any], Options]
    to_proto: Callable[[Result, bool], Any]
    from_proto: Callable[[Any], Result]
    subject: Callable[[Concept, Options], Concept] = lambda concept, _: concept
    proves: bool = True
    run_followed: Callable[[Concept, Options, Listener], Result] | None = None


@dataclass(frozen=True, kw_only=True)
class Command(Generic[Result]):
    """A study on the command line. It gets the flags for input, limits, servers and `--json` without asking.

    Attributes:
        description: the opening of its help, with examples.
        add_flags: adds its own flags to the parser.
        keywords: turns the parsed flags into keywords of the library's function.
        report: gives the sections of the report on a result, for people at a terminal. Its last argument
            writes an answer's report as `solve` would.
        to_json: gives a result as one line of JSON.
        tables_only: whether it needs a file, because it takes no formula.
        reading: further keywords with which its files are read.
        keywords_for: gives the keywords that depend on the concept at hand.
        failed: gives the result that stands for a concept that was refused, from an answer that is an error.
            Without it, `--json` prints that answer itself.
        page: gives one web page for all the results, each with its concept. This adds `--html`.
        csv_flags: flags that write one concept's result as CSV, each with its help.
        to_csv: gives that CSV, from the result and the flag. It logs what it has to say besides.
        threaded: whether the work gains from several cores. This adds `--jobs`.
    """

    description: str
    add_flags: Callable[[ArgumentParser], None]
    keywords: Callable[[Namespace], dict[str, Any]]
    report: Callable[[Result, Concept, Reports], Iterable[Section]]
    to_json: Callable[[Result], str]
    tables_only: bool = False
    reading: Mapping[str, Any] = field(default_factory=dict)
    keywords_for: Callable[[Namespace, Concept], dict[str, Any]] = lambda args, concept: {}
    failed: Callable[[Answer], Result] | None = None
    page: Callable[[Iterable[tuple[Result, Concept | Unreadable]]], str] | None = None
    csv_flags: Mapping[str, str] = field(default_factory=dict)
    to_csv: Callable[[Result, str], str] = lambda result, flag: ""
    threaded: bool = False

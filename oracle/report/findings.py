"""Facts about a result in plain words, for a terminal, a web page or a notebook to lay out."""

from dataclasses import dataclass

from oracle.answers.answer import Answer, Objective
from oracle.base.wording import listed
from oracle.report.phrases import found_nothing

_MOST_OBSTRUCTIONS = 8


@dataclass(frozen=True, slots=True)
class Finding:
    """One fact about a concept, under a `title` that `gloss` may explain in a few words.

    `lines` state the fact, and `details` give the evidence. If `verbatim`, the lines are formulas.
    """

    title: str
    lines: tuple[str, ...]
    details: tuple[str, ...] = ()
    verbatim: bool = False
    gloss: str = ""


def obstruction_choices(answer: Answer) -> list[str]:
    """List, for the first few obstructions, the pairs of which a separator of degree 2 must join one."""
    names = answer.variables
    return [
        listed((f"{names[a]}–{names[b]}" for a, b in obstruction.pairs), 6)
        for obstruction in answer.obstructions[:_MOST_OBSTRUCTIONS]
    ]


def obstructions_finding(answer: Answer) -> Finding:
    """Say why no tree of pairs can recognise a concept of degree 2."""
    choices = obstruction_choices(answer)
    more = len(answer.obstructions) - len(choices)
    return Finding(
        "No tree",
        ("Every separator of degree 2 joins a pair from each set, and any such choice closes a cycle",),
        (*(f"{{{choice}}}" for choice in choices), *[f"The JSON has {more:,} more"] * (more > 0)),
    )


def errors_text(errors: tuple[Objective, ...], entry: Objective) -> str:
    """One entry's count, or the range that it is proved to lie in."""
    if found_nothing(errors, entry):
        return "unknown"
    return f"{entry.value:,}" if entry.optimal else f"{entry.bound:,}–{entry.value:,}"


def errors_by_order(errors: tuple[Objective, ...]) -> str:
    """Return the fewest errors at each order, on one line."""
    return "; ".join(f"{errors_text(errors, entry)} at order {entry.degree}" for entry in errors)

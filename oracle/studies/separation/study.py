"""`separation` as the library, the service and the clients see it."""

from dataclasses import replace
from functools import partial
from typing import Unpack

from oracle.answers.proto.question import mirrored_fields, mirrored_options
from oracle.base.limits import Budget
from oracle.concepts.formats.recorded import with_saved_levels
from oracle.concepts.kinds import Concept, ListedOrWide
from oracle.concepts.table import Table
from oracle.studies.contract import Study
from oracle.studies.separation.asked import asked_model
from oracle.studies.separation.audit.verify import check_separation
from oracle.studies.separation.proto_form import separation_from_proto, separation_to_proto
from oracle.studies.separation.result import Separation, SeparationKeywords, SeparationOptions


def separation(table: Concept, **options: Unpack[SeparationKeywords]) -> Separation:
    """Whether a regression on a table has finite estimates, and if not, which are infinite and why.

    >>> from oracle import from_rows
    >>> found = separation(from_rows([[0.5], [1.5], [1.5], [2.5]], [0, 0, 1, 1]))
    >>> print(found.separation, found.predicted)
    quasi (1, 4)

    Args:
        table: from `read` or `from_rows`. Give those the same `regression`, `family` and `trials`.
        degree: the model has every term up to this degree; 1 by default.
        terms: or else the intercept and these terms, such as `[["a"], ["b"], ["a", "b"]]`.
        regression: or else one of R's formulas, such as "y ~ a*b + C(site)".
        family: "binomial", "multinomial", "ordinal" or "poisson". By default the outcome holds classes.
        trials: the column of trials, of which the target counts the successes.
        order: an ordinal outcome's classes from lowest to highest, unless they are numbers.
        reference: the class against which the log-odds are taken; the table's first by default.
        products_alone: a product in `terms` is meant without its main effects.
        time_limit: in seconds; 60 by default. A limit leaves the result, or just some signs, undecided.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the table or an option cannot be used.
    """
    return _run(table, SeparationOptions.of(**options))


def _run(concept: Concept, options: SeparationOptions) -> Separation:
    from oracle.studies.separation.diagnose import diagnose  # it loads the solvers

    return diagnose(concept, options)


def _undecided(concept: Concept, options: SeparationOptions, reason: str) -> Separation:
    return replace(asked_model(concept, options)[1], reason=reason)


def _audit(found: Separation, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    if isinstance(concept, Table):
        concept = with_saved_levels(concept, found.space)
    check_separation(found, concept, budget)
    return concept


def _as_asked(found: Separation, concept: Concept, options: SeparationOptions) -> bool:
    asked = asked_model(concept, options)[1]
    fields = ("question", "classes", "family", "trials", "regression")
    return all(getattr(found, name) == getattr(asked, name) for name in fields)


def _checked_table(concept: Concept, options: SeparationOptions) -> Concept:
    asked_model(concept, options)
    return concept


STUDY = Study(
    function=separation,
    options=SeparationOptions.of,
    result=Separation,
    run=_run,
    undecided=_undecided,
    audit=_audit,
    as_asked=_as_asked,
    rpc="FindSeparation",
    options_to_proto=mirrored_fields,
    options_from_proto=partial(mirrored_options, kind=SeparationOptions),
    to_proto=separation_to_proto,
    from_proto=separation_from_proto,
    subject=_checked_table,
)

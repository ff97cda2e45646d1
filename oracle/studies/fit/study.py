"""`fit` as the library, the service and the clients see it."""

from functools import partial
from typing import Unpack

from oracle.answers.proto.question import mirrored_fields, mirrored_options
from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage, Trust
from oracle.check.verify import require
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, ListedOrWide
from oracle.studies.contract import Study
from oracle.studies.fit.forms import fit_from_proto, fit_to_proto
from oracle.studies.fit.result import Fit, FitKeywords, FitOptions


def fit(table: Concept, **options: Unpack[FitKeywords]) -> Fit:
    """Fit a regularised classifier to noisy rows, and name the interactions that help. Nothing is proved.

    >>> from oracle import from_rows
    >>> rows = [[sky, wind] for sky in ("sun", "rain") for wind in ("calm", "gusty")] * 25
    >>> found = fit(from_rows(rows, ["go", "stay", "stay", "go"] * 25))
    >>> found.order, found.interactions[0].columns, found.predict([["rain", "calm"]])
    (2, ('x0', 'x1'), ['stay'])

    Args:
        table: from `read` or `from_rows`.
        degree: the most factors in a term. By default, the lowest order whose held-out log-loss is not clearly
            above the least.
        time_limit: in seconds, for the whole result; 60 by default. A limit gives the best model so far.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the table or an option cannot be used.
    """
    return _run(as_concept(table), FitOptions.of(**options))


def _run(concept: Concept, options: FitOptions) -> Fit:
    from oracle.studies.fit.fit import fit_one  # it loads SciPy

    return fit_one(concept, options)


def _undecided(concept: Concept, options: FitOptions, reason: str) -> Fit:
    from oracle.studies.fit.fit import unfitted

    return unfitted(concept, options, reason)


def _audit(found: Fit, concept: ListedOrWide, _: Budget) -> ListedOrWide:
    require(found.space == concept.space, "the fit is for other columns, or for other kinds of column")
    require(found.classes == concept.classes, "the fit is for other classes")
    return concept


_CLAIMS = {
    "rows": "it was fitted to so many rows",
    "order": "this order does best on held-out rows",
    "penalty": "this penalty does best on held-out rows",
    "held_out": "each order does so well on held-out rows",
    "interactions": "these interactions help",
    "curved": "these columns have curved effects",
    "model": "these coefficients are fitted, and not proved",
    "classifier": "these distributions give the model's probabilities",
}
COVERAGE[Fit] = Coverage(
    "space classes", "name reason notes", {name: Trust(claim) for name, claim in _CLAIMS.items()}
)

STUDY = Study(
    function=fit,
    options=FitOptions.of,
    result=Fit,
    run=_run,
    undecided=_undecided,
    audit=_audit,
    as_asked=lambda found, _, options: None in (found.order, options.degree) or found.order == options.degree,
    rpc="Fit",
    options_to_proto=mirrored_fields,
    options_from_proto=partial(mirrored_options, kind=FitOptions),
    to_proto=fit_to_proto,
    from_proto=fit_from_proto,
    proves=False,
)

"""The model that some options stand for on a table. One that may not be meant is refused."""

from collections import Counter
from dataclasses import replace
from itertools import chain, combinations

from oracle.answers.families import refuse_lost_rows
from oracle.answers.question import Question
from oracle.base.errors import InputError
from oracle.base.wording import listed, listing, quote
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import MISSING
from oracle.concepts.formats.regression import fitted_to, regression_on
from oracle.concepts.kinds import Concept
from oracle.concepts.reading import MissingRule, Reading
from oracle.concepts.regression import HIGHEST_POWER, Effect, Regression, RegressionFamily, Regressor
from oracle.concepts.table import Table
from oracle.studies.separation.audit.cone import has_amounts, outcome_signs
from oracle.studies.separation.audit.model import dense_table, ranked_table, regression_table
from oracle.studies.separation.result import Separation, SeparationOptions

_MOST_FACTORS = 10
_MOST_TERMS = 20_000


def asked_model(concept: Concept, options: SeparationOptions) -> tuple[Table, Separation]:
    """Return the table with its classes in the model's order, and the result that claims nothing of it."""
    amounts = has_amounts(options.family, options.trials)
    if amounts:
        table = dense_table(concept)
    elif options.family is RegressionFamily.ORDINAL:
        table = ranked_table(concept, options.order)
    else:
        table = regression_table(concept, options.reference)
    if options.question.terms is not None and not options.products_alone:
        _refuse_lone_products(options.question.terms, table)
    if not amounts:
        _refuse_unclear_outcome(table, options)
    classes = () if amounts else table.classes
    blank = Separation(
        table.name, table.space, classes, options.question, notes=table.notes, family=options.family
    )
    if not options.is_general:
        terms = options.question.terms
        refuse_lost_rows(table.space, terms)
        if options.question.degree != 0:
            _refuse_missing_levels(table, set(table.variables if terms is None else chain.from_iterable(terms)))
        return table, blank
    trials = _trials_column(table, options.trials)
    if amounts:
        outcome_signs(table, trials)
    if options.regression is None:
        regression = _written_out(table, options.question, trials)
    else:
        regression = regression_on(table, options.regression, trials)
    _refuse_gaps(table, {each.column for each in regression.regressors}, trials)
    family = options.family or (
        RegressionFamily.BINOMIAL if len(classes) == 2 else RegressionFamily.MULTINOMIAL
    )
    return table, replace(blank, question=Question(), family=family, trials=trials, regression=regression)


def _trials_column(table: Table, given: str | None) -> str | None:
    """A column that is given by its number has the name that the reader found for it."""
    if given is None or given in table.variables:
        return given
    if table.reading is None or table.reading.trials is None:
        raise InputError(f"the trials, {quote(given)}, are none of the columns {listing(table.variables, 12)}")
    return table.reading.trials


def _written_out(table: Table, question: Question, trials: str | None) -> Regression:
    """Return the regression that has the question's terms, or every term up to its degree."""
    products = list(question.terms or ())
    highest = {c.name: (question.degree or 0) if c.numeric else 1 for c in table.columns if c.name != trials}
    names = list(highest)
    layer: list[tuple[tuple[str, ...], int]] = [((), 0)]
    for _ in range(min(question.degree or 0, sum(highest.values()))):
        if (
            len(products) + sum(len(names) - start for _, start in layer) > _MOST_TERMS
            or (question.degree or 0) > HIGHEST_POWER
        ):
            raise InputError(f"degree {question.degree} has too many terms; the limit is {_MOST_TERMS:,}")
        layer = [
            ((*term, name), at)
            for term, start in layer
            for at, name in enumerate(names[start:], start)
            if term.count(name) < highest[name]
        ]
        products += [term for term, _ in layer]
    effects = [
        Effect(tuple(Regressor(*each) for each in Counter(term).items())) for term in sorted(products, key=len)
    ]
    return fitted_to(table, [Effect(), *effects])


def _refuse_gaps(table: Table, used: set[str], trials: str | None) -> None:
    """Gaps in other columns must cost no rows, and a missing number must not pass for 0."""
    refuse_lost_rows(table.space, [[*used, trials or ""]])
    _refuse_missing_levels(table, used)
    for column in table.columns:
        if column.indicates is not None and (
            column.indicates == trials or (column.indicates in used and column.name not in used)
        ):
            drop = (table.reading or Reading()).option("missing", MissingRule.DROP.value)
            mark = f", or add {column.name} to the model" * (column.indicates != trials)
            raise InputError(f"{quote(column.indicates)} has missing values; give {drop}{mark}", table.name)


def _refuse_missing_levels(table: Table, used: set[str]) -> None:
    reading = table.reading or Reading()
    gapped = [c.name for c in table.columns if c.name in used and MISSING in c.levels and len(c.levels) > 1]
    if gapped and reading.missing is not MissingRule.INDICATOR:
        drop, keep = (
            reading.option("missing", rule.value) for rule in (MissingRule.DROP, MissingRule.INDICATOR)
        )
        raise InputError(
            f"{listing(gapped)} has missing values; give {drop} to leave out those rows, as glm does,"
            f" or {keep} to give them a level of their own",
            table.name,
        )


def _refuse_unclear_outcome(table: Table, options: SeparationOptions) -> None:
    """More than two classes are no binomial outcome. If they are numbers, they may be no classes at all."""
    if len(table.classes) <= 2:
        return
    reading = table.reading or Reading(declared_classes=True)
    holds = f"the outcome {quote(table.target)} holds {listed(table.classes, 6)}"
    trials, poisson = reading.option("trials", "COL"), reading.option("family", RegressionFamily.POISSON.value)
    classes = " or ".join(
        reading.option("family", each.value)
        for each in (RegressionFamily.MULTINOMIAL, RegressionFamily.ORDINAL)
    )
    if options.family is RegressionFamily.BINOMIAL:
        raise InputError(
            f"{holds}, but a binomial one has two classes. For successes out of trials give {trials};"
            f" for one class against the rest, {reading.option('positive', 'LABEL')}; or else {classes}",
            table.name,
        )
    amounts = all(NUMBER.fullmatch(name) and name[0] != "-" for name in table.classes)
    if amounts and not reading.declared_classes and options.reference is None and options.family is None:
        raise InputError(
            f"{holds}, which may be counts and not classes. For counts give {poisson};"
            f" for successes out of trials, {trials}; for classes,"
            f" {reading.option('categorical', reading.target_column)}, {classes}",
            table.name,
        )


def _refuse_lone_products(terms: tuple[tuple[str, ...], ...], table: Table) -> None:
    """To a statistician a*b means a, b and their product. A power of one column is plain enough."""
    given = {frozenset(term) for term in terms}
    for term in terms:
        names = list(dict.fromkeys(term))[:_MOST_FACTORS]
        lower = [part for size in range(1, len(names)) for part in combinations(names, size)]
        if set(names) <= set(table.variables) and (
            absent := [part for part in lower if frozenset(part) not in given]
        ):
            raise InputError(
                f"the product {'*'.join(term)} comes without its main effects or lower products,"
                f" {listed(map('*'.join, absent))}; add them to the terms, or if that is meant give"
                f" {(table.reading or Reading()).option('products-alone', True)}"
            )

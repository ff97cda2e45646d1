"""Refusing to diagnose a model that may not be the one that the user means."""

from itertools import chain, combinations

from oracle.answers.families import refuse_lost_rows
from oracle.base.errors import InputError
from oracle.base.wording import listed, listing, quote
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.cells.levels import MISSING
from oracle.concepts.reading import MissingRule, Reading
from oracle.concepts.table import Table
from oracle.studies.separation.result import SeparationOptions

_MOST_FACTORS = 10


def refuse_unclear_model(table: Table, options: SeparationOptions) -> None:
    reading, terms = table.reading or Reading(declared_classes=True), options.question.terms
    refuse_lost_rows(table.space, terms)
    if terms is not None and not options.products_alone:
        _refuse_lone_products(terms, table)
    used = set(table.variables if terms is None else chain.from_iterable(terms))
    gapped = [
        column.name
        for column in table.columns
        if column.name in used and MISSING in column.levels and len(column.levels) > 1
    ]
    if gapped and options.question.degree != 0 and reading.missing is not MissingRule.INDICATOR:
        drop, keep = (
            reading.option("missing", rule.value) for rule in (MissingRule.DROP, MissingRule.INDICATOR)
        )
        raise InputError(
            f"{listing(gapped)} has missing values; give {drop} to leave out those rows, as glm does,"
            f" or {keep} to give them a level of their own",
            table.name,
        )
    amounts = len(table.classes) > 2 and all(
        NUMBER.fullmatch(name) and name[0] != "-" for name in table.classes
    )
    if amounts and not reading.declared_classes and options.reference is None:
        raise InputError(
            f"the outcome {quote(table.target)} holds {listed(table.classes, 6)},"
            " which may be counts and not classes."
            f" For successes out of trials, write a row of successes and a row of failures, and give"
            f" {reading.option('counts', 'COL')};"
            f" for classes give {reading.option('categorical', reading.target_column)}",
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

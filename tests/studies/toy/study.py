from dataclasses import dataclass
from functools import partial

from oracle.answers.proto.question import mirrored_fields, mirrored_options
from oracle.answers.proto.records import record_from_proto, record_to_proto
from oracle.answers.schema import NO_SCOPE
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.check.coverage import COVERAGE, Coverage
from oracle.check.verify import require
from oracle.concepts.formats.as_concept import as_concept
from oracle.studies.contract import Study


@dataclass(frozen=True)
class WidthOptions:
    extra: int = 0
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None


@dataclass(frozen=True)
class Width:
    status: str
    extra: int
    width: int | None = None


def width(concept, **options):
    """Count a concept's variables, and add `extra`."""
    return run(as_concept(concept), WidthOptions(**options))


def run(concept, options):
    return Width("solved", options.extra, len(concept.variables) + options.extra)


def audit(result, concept, budget):
    require(result.width in (None, len(concept.variables) + result.extra), "the width is wrong")
    return concept


COVERAGE[Width] = Coverage("status extra width")

STUDY = Study(
    function=width,
    options=WidthOptions,
    result=Width,
    run=run,
    undecided=lambda concept, options, reason: Width("undecided", options.extra),
    audit=audit,
    as_asked=lambda result, concept, options: result.extra == options.extra,
    rpc="Width",
    options_to_proto=mirrored_fields,
    options_from_proto=partial(mirrored_options, kind=WidthOptions),
    to_proto=lambda result, packed: record_to_proto(result, NO_SCOPE, packed),
    from_proto=lambda message: record_from_proto(Width, message, NO_SCOPE),
)

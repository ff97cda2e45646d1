"""`teach` as the library, the service and the clients see it."""

from functools import partial
from typing import Unpack

from oracle.answers.proto.question import mirrored_fields, mirrored_options
from oracle.base.limits import Budget
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept, ListedOrWide, list_if_narrow
from oracle.concepts.table import dense_twin
from oracle.studies.contract import Study
from oracle.studies.teach.audit import check_teaching
from oracle.studies.teach.boolean import as_boolean
from oracle.studies.teach.proto_form import teaching_from_proto, teaching_to_proto
from oracle.studies.teach.result import Teaching, TeachKeywords, TeachOptions
from oracle.studies.teach.teach import teach_one, untaught


def teach(concept: Concept | str, **options: Unpack[TeachKeywords]) -> Teaching:
    """A small noise-free data set from which maximum-likelihood naive Bayes learns a concept.

    >>> teach("atleast(3, x1..x7)").rows
    8

    Args:
        concept: a Boolean concept, a table of two-valued columns, or the text of a formula.
        kind: "noise_free", the default; a "description", which holds every point; "noisy" data, which can
            teach a concept of any degree; or a "misleading" description, from which the concept is not learned.
        time_limit: in seconds; 60 by default. A limit gives an undecided result.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return teach_one(as_concept(concept), TeachOptions.of(**options))


def _audit(teaching: Teaching, concept: ListedOrWide, budget: Budget) -> ListedOrWide:
    check_teaching(teaching, concept := list_if_narrow(as_boolean(dense_twin(concept, "teaching"))), budget)
    return concept


STUDY = Study(
    function=teach,
    options=TeachOptions.of,
    result=Teaching,
    run=teach_one,
    undecided=untaught,
    audit=_audit,
    as_asked=lambda teaching, _, options: teaching.kind is options.kind,
    rpc="Teach",
    options_to_proto=mirrored_fields,
    options_from_proto=partial(mirrored_options, kind=TeachOptions),
    to_proto=teaching_to_proto,
    from_proto=teaching_from_proto,
)

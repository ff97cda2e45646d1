"""`solve` and `solve_many`: the one path that every front end takes. No answer leaves it unchecked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias, Unpack, cast

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.families import refuse_lost_rows
from oracle.answers.question import Conflicts, Detail, Keywords, Method, Model, Options
from oracle.answers.stack import AnswerStack, Placed, unstacked
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError, LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.check.as_found import UNFINISHED, CheckAsFound, Listener, tightened
from oracle.check.chance import with_chance
from oracle.check.in_time import checked
from oracle.check.majority import apply_majority, leaves_nothing
from oracle.concepts.formats.as_concept import Item, as_concept, name_of
from oracle.concepts.kinds import Concept, ListedOrWide, list_if_narrow
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable
from oracle.construct.choice import with_classifier, with_quick_posterior
from oracle.search.least_degree import search
from oracle.search.short.shorten import shortened, with_trades
from oracle.search.stack.settle import answer_labels, answer_stacks, runs_of_small

_Stacks: TypeAlias = Iterator[tuple[list[int], AnswerStack]]

_SEARCH_SHARE = 0.85
"""The most of the time that the search may take. The rest is for the last checks and the classifier."""


def solve(concept: Concept | str, *, earlier: Answer | None = None, **options: Unpack[Keywords]) -> Answer:
    """The least degree that separates a concept, with its proof and its classifier.

    >>> answer = solve("a ^ b")
    >>> answer.degree, answer.classifier.predict(["01", "11"])
    (2, [1, 0])

    Args:
        concept: a concept, or the text of a formula.
        earlier: an answer about the same concept, such as an undecided one. Its proofs are checked, and the
            search starts from their bounds.
        degree: ask about this degree alone.
        terms: ask about one family of terms, such as `[["a"], ["b"], ["a", "b"]]`.
        model: "polynomial", "tan" or "gaussian".
        minimise: "weights", "terms" or "errors".
        basis: count terms or weights in the "binary" (0/1) or the "sign" (±1) basis.
        all_degrees: minimise terms or weights over all degrees, and not just at the least.
        backend: solve the integer programs with "ortools" or "cbc".
        method: "auto", or "lp" to have OR-Tools alone propose, with one linear program for each degree.
        conflicts: "refuse" calls equal rows with different labels inseparable. With "majority" the commonest
            label stays, or on a tie none, and the answer lists the other lines in `set_aside`.
        detail: keep only the "degree", its "proof" too, or the "full" answer. It is proved either way.
        time_limit: in seconds, for the whole answer; 60 by default. A limit gives proved bounds.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return answer_one(as_concept(concept), Options.of(**options), earlier=earlier)


def solve_many(concepts: Iterable[Item], **options: Unpack[Keywords]) -> Iterator[Answer]:
    """`solve` for each concept, lazily and in order. A bad concept gets an answer with the status `error`.

    Small truth tables are solved many at a time, which is far faster than calling `solve` on each.

    Args:
        concepts: concepts, or texts of formulas. They are read only as answers are taken.
        options: those of `solve`, applied to each concept.
    """
    if isinstance(concepts, str):
        raise InputError("solve_many takes several concepts; use solve for one")
    return answer_all(concepts, Options.of(**options))


def answer_all(items: Iterable[Item], options: Options) -> Iterator[Answer]:
    """An answer for each item, in order, each as soon as those before it are there."""
    for run in runs_of_small(items):
        ready: dict[int, Answer] = {}
        given, names = 0, list(map(name_of, run))
        for placed in _answer_run(run, options):
            ready.update(unstacked(placed, names))
            while given in ready:
                yield ready.pop(given)
                given += 1


def answer_in_stacks(items: Iterable[Item], options: Options) -> Iterator[Placed]:
    """`answer_all` for a caller that sends stacks whole. The answers are not in order."""
    first = 0
    for run in runs_of_small(items):
        for positions, found in _answer_run(run, options):
            yield [first + position for position in positions] if first else positions, found
        first += len(run)


def answer_alike(table: TruthTable, labels: Ints, options: Options) -> Iterator[Placed]:
    """`answer_in_stacks` for tables that differ from this one only in their labels, given as a row for each.

    No `TruthTable` is made for a row that a stack settles. `fits_stack` must hold for the table.
    """
    stacks = (
        (rows, with_trades(stack, rows, labels.__getitem__))
        for rows, stack in answer_labels(labels, [table] * len(labels), options)
    )
    return _stacks_then_rest(stacks, len(labels), lambda row: replace(table, labels=labels[row]), options)


def stacked_answers(run: Sequence[Item], options: Options) -> _Stacks:
    """Checked answers for those items that can be solved in stacks, with their places in the run."""

    def labels_at(place: int) -> Ints:
        return cast(TruthTable, list_if_narrow(as_concept(run[place]))).labels

    for places, stack in answer_stacks(run, options):
        yield places, with_trades(stack, places, labels_at)


def _answer_run(run: list[Item], options: Options) -> Iterator[Placed]:
    return _stacks_then_rest(stacked_answers(run, options), len(run), run.__getitem__, options)


def _stacks_then_rest(
    stacks: _Stacks, count: int, item_at: Callable[[int], Item], options: Options
) -> Iterator[Placed]:
    """The stacks that settle some of `count` items, and then an answer for each of the others, in order."""
    unsettled = set(range(count))
    for positions, stack in stacks:
        unsettled.difference_update(positions)
        yield positions, stack
    for position in sorted(unsettled):
        yield [position], _answer_or_error(item_at(position), options)


def _answer_or_error(item: Item, options: Options) -> Answer:
    try:
        return answer_one(as_concept(item), options)
    except InputError as fault:
        return Answer.error(name_of(item), str(fault))


def answer_one(
    concept: Concept,
    options: Options,
    budget: Budget | None = None,
    listener: Listener | None = None,
    earlier: Answer | None = None,
    sample: Table | None = None,
) -> Answer:
    """Search, check the proof, and add the classifier. A limit at any step gives an undecided answer.

    A caller that can spare only a part of its own time gives that `budget`, in place of the options' limits.
    A `listener` is told each improvement of the checked bounds, as an answer that could stand as the last.
    The proofs of an `earlier` answer are checked, and the search starts from their bounds.
    A caller that has itself set rows aside gives the whole `sample`, from which rows are held out.
    """
    sample = sample or (concept if isinstance(concept, Table) else None)
    refuse_lost_rows(concept.space, options.question.terms)
    for _, stack in stacked_answers([concept], options):
        return stack.answer(0, concept.name)
    budget, set_aside, written = budget or options.budget(), tuple[int, ...](), concept

    def as_asked(answer: Answer) -> Answer:
        if options.question.conflicts is Conflicts.REFUSE:
            return answer
        return replace(answer, question=options.question, set_aside=set_aside)

    try:
        concept = list_if_narrow(concept, budget)
        if options.question.conflicts is Conflicts.MAJORITY:
            set_aside, concept = _majority(concept, options, budget)
        refusing = options.with_conflicts(Conflicts.REFUSE)
        relay = listener and (lambda found: listener(as_asked(found)))
        return as_asked(_search_and_check(concept, written, refusing, budget, relay, earlier, sample))
    except (LimitError, MemoryError) as limit:
        return as_asked(blank_answer(concept, options.question, limit_reason(limit)))


def _search_and_check(
    concept: ListedOrWide,
    written: Concept,
    options: Options,
    budget: Budget,
    listener: Listener | None,
    earlier: Answer | None,
    sample: Table | None,
) -> Answer:
    """Run the search, checking each proof as it is found, and complete the answer.

    `written` is the concept before it was listed, which may give a game's weights.
    """
    search, closing = budget.share(_SEARCH_SHARE), budget.with_overtime()

    def tell(answer: Answer) -> None:
        if listener is not None and options.detail is Detail.FULL:
            listener(with_quick_posterior(answer, concept, closing))
        elif listener is not None:
            listener(answer.trimmed(options.detail))

    checks = CheckAsFound(concept, closing, tell)
    if earlier is not None:
        checks.start_from(earlier, options.question)
    try:
        with search.telling(checks.found, checks.best):
            answer = _unchecked(concept, written, options, search)
        if options.detail is not Detail.DEGREE and options.method is Method.AUTO:
            answer = shortened(answer, concept, written, budget.share(0.5))
        answer = checked(answer, concept, closing, checks.halves)
    except (LimitError, MemoryError) as limit:
        answer = blank_answer(concept, options.question, limit_reason(limit))
    answer = with_chance(tightened(answer, checks.best), concept, closing)
    if answer.status is not Status.UNDECIDED and options.detail is Detail.FULL:
        tell(replace(answer, notes=(*answer.notes, UNFINISHED)))
    if options.detail is not Detail.FULL:
        return answer.trimmed(options.detail)
    fitted = None
    if sample is not None and isinstance(concept, Table):
        from oracle.search.predictor.choose import with_predictor

        answer, fitted = with_predictor(answer, concept, sample, budget.share(0.75), options.method)
    return with_classifier(answer, concept, closing, fitted)


def _majority(concept: ListedOrWide, options: Options, budget: Budget) -> tuple[tuple[int, ...], ListedOrWide]:
    """What the rule sets aside, and the rest. The search sees only the rest."""
    majority = apply_majority(concept, budget)
    if not leaves_nothing(concept, majority.set_aside):
        return majority.set_aside, majority.rest
    tie = "every row is set aside, as the labels tie at every point"
    if options.question.minimise is not None:
        raise InputError(f"{tie}; nothing is left to minimise {options.question.minimise} on", concept.name)
    note = f"{tie}; any constant will do, and the first row's class is taken"
    return majority.set_aside, replace(majority.rest, notes=(*concept.notes, note))


def _unchecked(concept: ListedOrWide, written: Concept, options: Options, budget: Budget) -> Answer:
    """What the search that suits the question finds. The rarer searches are imported only when needed."""
    question = options.question
    if question.model is Model.GAUSSIAN:
        from oracle.search.gaussian import search_rungs

        return search_rungs(concept, question, budget, options.method)
    if question.optimises:
        from oracle.search.optimise.best import optimise

        return optimise(concept, options, budget, written)
    return search(concept, question, budget, options.method)

"""What held-out rows say: which interactions help, and how a regularised fit does at each order."""

from oracle.base.arithmetic.integers import total
from oracle.base.limits import Budget
from oracle.concepts.kinds import Listed, class_sizes
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.result import CrossValidation, OrderFit, Part
from oracle.studies.fit.fit import FOLDS, training_of
from oracle.studies.fit.selection import ALWAYS_TRIED, Selection
from oracle.studies.fit.validation import errors_of, fit_all_rows, standard_error


def add_held_out(draft: Draft, concept: Listed, folds: int) -> None:
    """Add a table's interactions; and with `folds`, each order's errors and the order to use."""
    parts = [Part.INTERACTIONS] * concept.space.tabular + [Part.CROSS_VALIDATION] * bool(folds)
    if (class_sizes(concept) > 0).sum() < 2:
        draft.omit("it needs examples of two classes", *[Part.CROSS_VALIDATION] * bool(folds))
        return
    with draft.attempt(*parts):
        budget, (lower, upper) = draft.budget, draft.answer.bounds
        selection = Selection.of(training_of(concept, budget), folds or FOLDS, budget, every_fold=bool(folds))
        if folds:
            selection.choose(budget.share(0.75), max(ALWAYS_TRIED, upper or lower))
        else:
            selection.start(budget, last=True)
        if concept.space.tabular:
            if selection.gains.found or selection.gains.limit is None:
                draft.add(
                    interactions=selection.named_gains(single=False), curved=selection.named_gains(single=True)
                )
            if selection.gains.limit is not None:
                draft.omit(selection.gains.limit, Part.INTERACTIONS)
        if folds:
            draft.add(cross_validation=_cross_validation(selection, concept, budget))
            for note in selection.notes[:1]:
                draft.omit(note, Part.CROSS_VALIDATION)


def _cross_validation(selection: Selection, concept: Listed, budget: Budget) -> CrossValidation:
    sample, examples, fits = selection.training.sample, total(class_sizes(concept)), []
    for order, trial in sorted(selection.trials.items()):
        scorer = fit_all_rows(trial.features, trial.penalty, budget.share(0.5), trial.weights)
        training = errors_of(scorer.scores(sample.rows).T, sample.counts)
        parameters = (len(sample.counts) - 1) * concept.space.count_terms(order)
        spread = round(examples * standard_error(trial.errors / examples, examples), 2)
        fits.append(
            OrderFit(order, parameters, round(training), round(trial.errors), spread, round(trial.loss, 6))
        )
    return CrossValidation(len(selection.held_out), examples, selection.chosen().features.order, tuple(fits))

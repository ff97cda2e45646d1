"""What shuffled labels and held-out errors say, alike in a terminal, on a page and in a notebook."""

from collections import Counter

from oracle.answers.answer import Answer
from oracle.answers.overfitting import LIKELY, CrossValidation, DegreeRange, Shuffles
from oracle.base.wording import count
from oracle.report.phrases import range_text

_ENOUGH_SHUFFLES = round(1 / LIKELY)


def degree_text(degree: DegreeRange) -> str:
    return range_text(degree.lower, degree.upper)


def shuffle_tally(shuffles: Shuffles) -> list[tuple[DegreeRange, int]]:
    """Each result with the number of shuffles that gave it, lowest first."""
    tally = Counter(shuffles.shuffled).items()
    return sorted(tally, key=lambda entry: (entry[0].lower, entry[0].upper is None, entry[0].upper))


def shuffles_verdict(shuffles: Shuffles, answer: Answer) -> str:
    done = len(shuffles.shuffled)
    real = "The commonest labels have" if answer.conflicts else "The real labels have"
    opening = f"{real} {degree_text(shuffles.actual)}"
    if shuffles.no_higher >= LIKELY * done:
        return (
            f"{opening}, and {shuffles.no_higher:,} of {count(done, 'shuffle')} needed no more: "
            "k is no better than chance."
        )
    if done - shuffles.higher < LIKELY * done:
        caution = f" It takes {_ENOUGH_SHUFFLES} shuffles to say so with confidence." * (
            done < _ENOUGH_SHUFFLES
        )
        return (
            f"{opening}, and {shuffles.higher:,} of {count(done, 'shuffle')} needed more: "
            f"k is lower than chance would give.{caution}"
        )
    unsettled = done - shuffles.higher - shuffles.no_higher
    return (
        f"{opening}. Of {count(done, 'shuffle')}, {shuffles.higher:,} needed more, and the limits left "
        f"{unsettled:,} too open to compare. Higher limits may settle it."
    )


def fits_lead(validation: CrossValidation) -> str:
    return (
        f"Errors of a regularised logistic classifier of each order: when fitted to all "
        f"{count(validation.examples, 'example')}, and when each of {validation.folds:,} folds is held out."
    )


def order_advice(validation: CrossValidation) -> str:
    chosen = validation.fits[validation.order_to_use]
    fewest = min(validation.fits, key=lambda each: each.held_out_errors)
    wrong = f"{chosen.held_out_errors:,} of the {validation.examples:,} held-out examples wrong"
    if not chosen.order:
        return (
            f"Use order 0: always naming the commonest class gets {wrong}, "
            "and no order that was tried does clearly better."
        )
    if chosen is not fewest:
        rest = f"within one standard error of order {fewest.order}, which is the best"
    elif chosen is validation.fits[-1]:
        rest = "and no higher order was tried"
    else:
        rest = "and no higher order that was tried does better"
    return f"Use order {chosen.order}: it gets {wrong}, {rest}."

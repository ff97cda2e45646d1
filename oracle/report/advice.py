"""What an answer about a table is worth on new rows, and what to run next."""

from oracle.answers.answer import Answer, Status
from oracle.answers.held_out import HeldOut
from oracle.answers.overfitting import Chance
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Ints, largest
from oracle.base.wording import amount, count

_READABLE_WEIGHTS, _READABLE_DIGITS = 30, 9


def worth_text(answer: Answer) -> str:
    """Whether the fit is structure or memory, by held-out rows and Cover's count. Empty if it has neither."""
    held_out, chance, sentences = answer.held_out, answer.chance, []
    if held_out is not None and answer.polynomial is not None:
        sentences.append(held_out_text(held_out, answer.polynomial.degree))
    if chance is not None and (held_out is None or (chance.likely and not held_out.is_structure)):
        sentences.append(chance_text(chance))
    return " ".join(sentences)


def held_out_text(held_out: HeldOut, degree: int) -> str:
    if held_out.is_structure:
        verdict = "This is structure."
    elif held_out.is_memory:
        verdict = f"This is memory, not structure: degree {degree} is needed only to get every row right."
    else:
        verdict = "This may be structure or memory: the rows are too few to tell."
    lower = f" and {held_out.lower_accuracy:.1%} for a fit of degree {held_out.lower_degree}"
    return (
        f"{verdict} On {amount(held_out.rows)} held-out rows its accuracy is {held_out.accuracy:.1%}, against "
        f"{held_out.commonest_accuracy:.1%} for the commonest class{lower * bool(held_out.lower_degree)}."
    )


def chance_text(chance: Chance) -> str:
    """Cover's count in one sentence."""
    terms = "at most " * chance.terms_is_bound + count(chance.terms, "independent term")
    setting = f"{terms} for {count(chance.rows, 'distinct example')}, random labels"
    if not chance.likely:
        caution = " (a rough guide, as there are unequal classes or more than two)" * chance.uneven
        how = "almost never" if chance.probability < 0.001 else "seldom"
        return f"With {setting} would {how} be fitted{caution}. Noise may still have raised the degree."
    if chance.terms_is_bound:
        return f"This exact fit may be no better than chance: with {setting} could be fitted too."
    how = "almost always" if chance.probability > 0.99 else f"about {chance.probability:.0%} of the time"
    return f"This exact fit is no better than chance: with {setting} would be fitted too, {how}."


def needs_fit(answer: Answer) -> bool:
    """Whether a regularised model is likely to serve better than this answer's classifier, if it has one."""
    if answer.status is not Status.SOLVED or answer.wrong:
        return True
    if answer.held_out is not None:
        return not answer.held_out.is_structure or bool(answer.set_aside)
    return bool(answer.set_aside) or (answer.chance is not None and answer.chance.likely)


def is_readable(polynomial: Polynomial) -> bool:
    """Whether a table's polynomial has so few and such short weights that a reader can take it in."""
    return polynomial.weights.size <= _READABLE_WEIGHTS and has_short_integers(polynomial.weights)


def has_short_integers(values: Ints) -> bool:
    return bool(largest(values) < 10**_READABLE_DIGITS)


def polynomial_size(polynomial: Polynomial) -> str:
    each = " for each class" * (polynomial.weights.ndim == 2)
    return f"{count(len(polynomial.terms), 'term')} of degree up to {polynomial.degree}{each}"

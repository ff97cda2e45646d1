"""What an answer means, in a headline and a few sentences."""

from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.question import Basis, Minimise, Model
from oracle.base.wording import count
from oracle.concepts.kinds import Concept
from oracle.report.phrases import (
    SAMPLE_CAVEAT,
    bounds_text,
    capital,
    chance_text,
    found_nothing,
    headline,
    is_sample,
    whole,
)
from oracle.report.terminal.layout import Block, Section, TextTable


def verdict_section(answer: Answer, concept: Concept) -> Section:
    blocks: list[Block] = []
    if answer.status is Status.UNDECIDED:
        blocks.append(f"Proved so far: {bounds_text(answer)}. Higher limits may settle it.")
    elif not _is_least(answer) and answer.bounds != (0, None):
        blocks.append(f"Proved about the least degree: {bounds_text(answer)}.")
    if answer.objective is not None:
        blocks.append(f"{capital(objective_text(answer, answer.objective))}.")
    if len(answer.errors_by_degree) > 1:
        rows = [_errors_row(answer, entry) for entry in answer.errors_by_degree]
        blocks.append(TextTable(["degree", "errors", "standing"], rows))
    if answer.status is Status.SOLVED and is_sample(concept):
        blocks.append(SAMPLE_CAVEAT)
    if answer.chance is not None:
        blocks.append(chance_text(answer.chance))
    return Section(headline(answer), blocks)


def _errors_row(answer: Answer, entry: Objective) -> list[str]:
    if found_nothing(answer.errors_by_degree, entry):
        return [str(entry.degree), "unknown", "a limit cut the search short; it may do better"]
    return [str(entry.degree), whole(entry.value), _standing(entry)]


def _is_least(answer: Answer) -> bool:
    question = answer.question
    plain = question.degree is None and question.terms is None and question.model is not Model.TAN
    return plain and answer.status is Status.SOLVED and not answer.wrong


def objective_text(answer: Answer, objective: Objective) -> str:
    if answer.question.minimise is Minimise.WEIGHTS:
        value = f"the weights sum to {whole(objective.value)}"
    elif answer.question.minimise is Minimise.TERMS:
        basis = "±1" if answer.question.basis is Basis.SIGN else "0/1"
        value = f"{count(objective.value, 'term')} in the {basis} basis"
    else:
        value = count(objective.value, "error")
    return f"{value}: {_standing(objective)}"


def _standing(objective: Objective) -> str:
    word = ", on the integer solver's word" if objective.rests_on_solver else ", proved exactly"
    if objective.optimal:
        return f"optimal{word}"
    return f"the best found within the limits; at least {whole(objective.bound)}{word}"

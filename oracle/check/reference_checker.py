"""Checks the proofs in saved answers of separability-oracle. It needs Python 3.11 and nothing else.

    oracle solve data.csv --json > answers.jsonl
    oracle listing data.csv > listing.jsonl
    python reference_checker.py answers.jsonl listing.jsonl

The listing is the concept, one example to a line, so that it can be compared with the original by eye. This
program shares no code with the package. It follows the package's docs/answers.md, and rests on two facts:

- A polynomial that gives every example its class shows that its degree is enough.
- Suppose that positive weights on some examples give each term the same weighted sum on the positives as on the
  negatives. Then so does any polynomial in those terms, whereas a separator's sum is above 0 on one side and
  below 0 on the other. So these weights, a *witness*, show that the terms are not enough.

It prints a line for each concept, naming the fields that it did not check. The exit status is 0 if every answer
is accepted, 1 if one is rejected or missing, and 2 if a file cannot be read.
"""

import decimal
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sized
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

# Sums and products of decimals keep all their digits. Any rounding would stop the program.
EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])
CHECKED = {"format", "name", "variables", "columns", "classes", "question", "status", "degree", "bounds"}
CHECKED |= {"polynomial", "witness", "trade", "conflicts", "set_aside", "wrong"}

Json = dict[str, Any]
Factor = tuple[int, str | None]  # a column's index, with a level for its indicator or None for its number
Term = tuple[Factor, ...]  # their product; a power is a repeated factor


class Rejected(Exception):
    """The answer makes a claim that it does not prove."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Rejected(complaint)


def integer(value: object) -> Decimal:
    require(type(value) in (int, str) and re.fullmatch("-?[0-9]+", str(value)), f"{value!r} is not an integer")
    return Decimal(str(value))


class Example(NamedTuple):
    name: int | str  # a row's line, or a point such as "011"
    values: tuple[str | Decimal, ...]
    label: int  # the index of its class
    votes: int


class Concept:
    """A truth table is treated as a table whose columns have the levels 0 and 1."""

    def __init__(self, heading: Json, rows: Iterable[Json]) -> None:
        self.heading, self.variables = heading, heading["variables"]
        self.is_table = "columns" in heading
        self.classes = heading.get("classes", [0, 1])
        columns = heading.get("columns", [{"levels": ["0", "1"]}] * len(self.variables))
        self.levels = [column.get("levels") for column in columns]  # None for a numeric column
        self.examples = [self.example(row) for row in rows]

    def example(self, row: Json) -> Example:
        name, cells = (row["line"], row["values"]) if self.is_table else (row["point"], row["point"])
        values = [cell if levels else Decimal(cell) for cell, levels in zip(cells, self.levels, strict=True)]
        return Example(name, tuple(values), self.classes.index(row["class"]), int(row.get("count", 1)))

    def factors(self, column: int) -> list[Factor]:
        """The first level needs no indicator: that would be 1 less the sum of the others."""
        levels = self.levels[column]
        return [(column, level) for level in levels[1:]] if levels else [(column, None)]

    def term(self, written: list[Any]) -> Term:
        """A term as an answer writes it: indices of variables, or columns with a level or a power."""
        found: list[Factor] = []
        for part in written:
            if self.is_table:
                factor, power = (self.variables.index(part["column"]), part.get("level")), part.get("power", 1)
            else:
                factor, power = (part, "1"), 1
            require(factor[0] >= 0 and factor in self.factors(factor[0]) and power >= 1, f"{part} is no factor")
            found += [factor] * power
        return as_term(found)


def as_term(factors: Iterable[Factor]) -> Term:
    term = tuple(sorted(factors))
    categorical = [column for column, level in term if level is not None]
    require(len(set(categorical)) == len(categorical), "only a number can be repeated in a term")
    return term


def times(values: dict[int, Decimal], factor: Factor, examples: list[Example]) -> dict[int, Decimal]:
    """Multiplies the value at each example by a factor. An example where the indicator is 0 is left out."""
    column, level = factor
    if level is None:
        return {i: value * Decimal(examples[i].values[column]) for i, value in values.items()}
    return {i: value for i, value in values.items() if examples[i].values[column] == level}


def check_conflicts(conflicts: list[list[Any]], examples: list[Example]) -> None:
    """No function at all gives equal examples different classes."""
    by_name = defaultdict(list)  # a point with both labels is listed twice
    for example in examples:
        by_name[example.name].append(example)
    for names in conflicts:
        named = [example for name in names for example in by_name[name]]
        require(all(by_name[name] for name in names), f"{names} are not all examples")
        require(len({each.values for each in named}) == 1, f"{names} are not equal")
        require(len({each.label for each in named}) > 1, f"{names} have one label")


def kept_by_majority(set_aside: list[Any], examples: list[Example]) -> list[Example]:
    """Among equal examples the commonest label stays, and on a tie none does."""
    votes: dict[object, Counter[int]] = defaultdict(Counter)
    for example in examples:
        votes[example.values][example.label] += example.votes
    losers = set()
    for example in examples:
        cast = votes[example.values]
        if any(cast[label] >= cast[example.label] for label in cast if label != example.label):
            losers.add(example.name)
    in_order = list(dict.fromkeys(example.name for example in examples if example.name in losers))
    require(set_aside == in_order, "set_aside is not what the majority rule leaves out")
    return [example for example in examples if example.name not in losers]


def check_polynomial(polynomial: Json, concept: Concept, examples: list[Example]) -> list[Term]:
    """Every example's own class must score strictly the most. Returns the terms."""
    terms, weights = [concept.term(term) for term in polynomial["terms"]], polynomial["weights"]
    require(len(set(terms)) == len(terms), "a term is listed twice")
    if len(concept.classes) <= 2:
        weights = [[0] * len(terms), weights]  # the first class wins where the polynomial is below 0
    require(len(weights) == max(2, len(concept.classes)), "the polynomial needs weights for each class")
    require(all(len(own) == len(terms) for own in weights), "the polynomial needs a weight for each term")
    scores = [[Decimal(0)] * len(examples) for _ in weights]
    ones = dict.fromkeys(range(len(examples)), Decimal(1))
    for position, term in enumerate(terms):
        values = ones
        for factor in term:
            values = times(values, factor, examples)
        for own, score in zip(weights, scores, strict=True):
            if weight := integer(own[position]):
                for i, value in values.items():
                    score[i] += weight * value
    for i, example in enumerate(examples):
        rivals = [score[i] for label, score in enumerate(scores) if label != example.label]
        require(scores[example.label][i] > max(rivals), f"the polynomial is wrong at {example.name}")
    return terms


def degree_of(terms: Iterable[Sized]) -> int:
    return max(map(len, terms), default=0)


class Witness:
    """Weighted examples. Each weight counts for the example's own class and against a rival class."""

    def __init__(self, witness: Json, concept: Concept, examples: list[Example]) -> None:
        names = witness["lines" if concept.is_table else "points"]
        uses, by_name = Counter(each.name for each in examples), {each.name: each for each in examples}
        require(names and all(uses[name] == 1 for name in names), "the witness needs examples with one label")
        self.concept, self.examples = concept, [by_name[name] for name in names]
        self.weights = dict(enumerate(map(integer, witness["weights"])))
        if len(concept.classes) > 2:
            self.rivals = [concept.classes.index(rival) for rival in witness["rivals"]]
        else:
            self.rivals = [1 - example.label for example in self.examples]
        require(len(names) == len(self.weights) == len(self.rivals), "the witness's lists differ in length")
        for i, example in enumerate(self.examples):
            require(self.weights[i] > 0, "the witness has a weight that is not positive")
            require(self.rivals[i] != example.label, f"the rival of {example.name} is its own class")

    def check_balance(self, term: Term, values: dict[int, Decimal]) -> None:
        """`values` are the weights times the term. They must sum to 0 in every class."""
        totals: dict[int, Decimal] = defaultdict(Decimal)
        for i, value in values.items():
            totals[self.examples[i].label] += value
            totals[self.rivals[i]] -= value
        if any(totals.values()):
            names = "*".join(self.concept.variables[column] for column, _ in term)
            raise Rejected(f"the witness does not balance the term {names or 1}")

    def check_terms(self, terms: Iterable[Term]) -> None:
        for term in terms:
            values = self.weights
            for factor in term:
                values = times(values, factor, self.examples)
            self.check_balance(term, values)

    def check_degree(self, degree: int) -> None:
        """Goes through every term up to the degree, making each from the term without its last factor."""
        pending: list[tuple[Term, dict[int, Decimal]]] = [((), self.weights)]
        while pending:
            term, values = pending.pop()
            self.check_balance(term, values)
            if len(term) == degree or not values:  # a term that is 0 throughout has only such multiples
                continue
            column, level = term[-1] if term else (0, None)
            start = column if level is None else column + 1  # only a number is worth repeating
            for later in range(start, len(self.concept.variables)):
                for factor in self.concept.factors(later):
                    pending.append(((*term, factor), times(values, factor, self.examples)))


def family(products: list[list[str]], concept: Concept) -> set[Term]:
    """The constant and these products of columns. A categorical column stands for each of its indicators."""
    terms: set[Term] = {()}
    for names in products:
        choices = [concept.factors(concept.variables.index(name)) for name in names]
        terms |= set(map(as_term, product(*choices)))
    return terms


def lower_bound(answer: Json, concept: Concept, examples: list[Example]) -> int:
    if "witness" not in answer:
        return 0
    witness, degree = Witness(answer["witness"], concept, examples), answer["witness"]["degree"]
    question = answer.get("question", {})
    if degree is not None:
        require(type(degree) is int and degree >= 0, "the witness's degree is not a whole number")
        witness.check_degree(min(degree, len(witness.examples)))  # m points need no degree above m
        return int(degree) + 1
    if question.get("model") != "gaussian":
        witness.check_terms(family(question.get("terms", []), concept))
        return 1  # the constant is among the terms
    witness.check_terms(family([[name] * power for name in concept.variables for power in (1, 2)], concept))
    return 2


def check_status(answer: Json, concept: Concept, terms: list[Term] | None) -> None:
    """The status and the degree must follow from the proofs, which have been checked."""
    question, status, degree = answer.get("question", {}), answer["status"], answer["degree"]
    require(status in ("solved", "inseparable", "undecided"), f"the status is {status!r}")
    require((degree is not None) == (status == "solved"), "an answer has a degree exactly when it is solved")
    require(len(question.keys() & {"degree", "terms", "model"}) <= 1, "the question asks for two things")
    most = question.get("degree", 2 if question.get("model") in ("tan", "gaussian") else None)  # quadratic
    most = degree_of(question["terms"]) if "terms" in question else most
    require((status, question.get("minimise")) != ("inseparable", "errors"), "errors were allowed")
    if status == "inseparable" and not answer.get("conflicts"):
        against = answer["witness"]["degree"] if "witness" in answer else -1
        ruled_out = "terms" in question if against is None else most is not None and against >= most
        by_trees = question.get("model") == "tan" and "obstructions" in answer  # these are not checked
        require(ruled_out or by_trees, "no witness rules out what was asked")
    if status == "solved":
        if terms is None:
            raise Rejected("there is no polynomial; answers saved with --detail degree hold no proof")
        require(degree_of(terms) <= integer(degree), "the polynomial is above the degree")
        require(most is None or degree <= most, "the degree is higher than was asked")
        if "degree" in question:
            require(degree == most, "the degree is not the one asked about")
        elif "terms" in question:
            require(set(terms) <= family(question["terms"], concept), "the polynomial has a term not asked for")
        elif not answer.get("wrong"):
            lower = answer["bounds"][0] if question.get("all_degrees") and "minimise" in question else degree
            require(answer["bounds"] == [lower, degree], "the bounds do not meet at the degree")


def check(answer: Json, concept: Concept) -> list[str]:
    """Raises `Rejected`, or returns the names of the claims that it did not check."""
    require(answer["format"] == 1 and "groups" not in answer, "only format 1, without groups, is understood")
    for field in ("variables", "columns", "classes"):
        require(answer.get(field) == concept.heading.get(field), f"the {field} are not those of the listing")
    question, examples, terms = answer.get("question", {}), concept.examples, None
    gave_up_early = answer["status"] == "undecided" and not answer.get("set_aside")
    if question.get("conflicts") != "majority":
        require("set_aside" not in answer, "rows are set aside without the majority rule")
    elif not gave_up_early:
        examples = kept_by_majority(answer["set_aside"], examples)
    check_conflicts(answer.get("conflicts", []), examples)
    wrong = set(answer.get("wrong", []))
    require("wrong" not in answer or question.get("minimise") == "errors", "no errors were allowed")
    require(wrong <= {example.name for example in examples}, "`wrong` names something that is no example")
    if "polynomial" in answer:
        terms = check_polynomial(answer["polynomial"], concept, [e for e in examples if e.name not in wrong])
    if "trade" in answer:
        (trade := Witness(answer["trade"], concept, examples)).check_degree(1)
        require(answer["trade"]["degree"] == 1 and sum(trade.weights.values()) == 4, "that is no trade")
    lower, upper = answer["bounds"]
    require(0 <= integer(lower) <= lower_bound(answer, concept, examples), "no witness proves the lower bound")
    enough = upper is None or (terms is not None and not wrong and degree_of(terms) <= integer(upper))
    require(enough, "no polynomial proves the upper bound")
    check_status(answer, concept, terms)
    asked = [f"{key} {question[key]}" for key in question if key not in ("degree", "terms", "conflicts")]
    asked += ["degree"] if wrong and "degree" not in question else []  # it was chosen for its errors
    return asked + [field for field in answer if field not in CHECKED]


def verdict(answer: Json, concept: Concept) -> tuple[bool, str]:
    """Whether the answer is accepted, and a line that says what was proved or what is wrong."""
    try:
        with decimal.localcontext(EXACT):
            unchecked = check(answer, concept)
    except Rejected as rejection:
        return False, f"REJECTED: {rejection}"
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        return False, f"REJECTED: the answer is malformed ({error!r})"
    claims = (f"{key} {json.dumps(answer[key])}" for key in ("question", "degree", "bounds") if key in answer)
    text = f"accepted as {answer['status']}, with {', '.join(claims)}"
    return True, text + (f"; not checked: {json.dumps(unchecked)}" if unchecked else "")


def json_lines(path: str) -> Iterator[Json]:
    with Path(path).open(encoding="utf-8-sig") as file:
        yield from (json.loads(line) for line in file if line.strip())


def concepts_in(lines: Iterable[Json]) -> Iterator[Concept]:
    """In a listing, each concept has a heading with its name, and then a line for each example."""
    block: list[Json] = []
    for line in lines:
        if "name" in line and block:
            yield Concept(block[0], block[1:])
            block = []
        block.append(line)
    if not block:
        raise ValueError("the listing is empty")
    yield Concept(block[0], block[1:])


def main(answers_path: str, listing_path: str) -> int:
    answers = defaultdict(list)
    for answer in json_lines(answers_path):
        answers[answer["name"]].append(answer)
    failures = 0
    for concept in concepts_in(json_lines(listing_path)):
        found = answers.pop(concept.heading["name"], [])
        accepted, text = verdict(found[0], concept) if len(found) == 1 else (False, f"{len(found)} answers")
        failures += not accepted
        print(f"{concept.heading['name']!r}: {text}")
    for name in answers:
        print(f"{name!r}: not in the listing")
    return 1 if failures or answers else 0


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except (OSError, LookupError, TypeError, ValueError, ArithmeticError) as error:
        print(f"usage: python reference_checker.py ANSWERS.jsonl LISTING.jsonl\n{error!r}", file=sys.stderr)
        sys.exit(2)

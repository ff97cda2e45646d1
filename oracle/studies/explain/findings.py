"""An explanation in plain words, the same in a terminal, on a page and in a notebook."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from oracle.answers.answer import Answer, Objective, Rung
from oracle.answers.overfitting import LIKELY
from oracle.base.wording import amount, count, listed
from oracle.check.optimum.measures import error_floor
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept
from oracle.concepts.truth_table import point_text
from oracle.report.brief import Summary
from oracle.report.brief import summary as answer_summary
from oracle.report.findings import Finding, errors_by_order
from oracle.report.phrases import capital, class_phrase, found_nothing, range_text
from oracle.studies.explain.result import (
    CrossValidation,
    DegreeRange,
    Explanation,
    ModelSize,
    OrderFit,
    Part,
    Region,
    Shuffles,
    Step,
    Trend,
    Unateness,
)
from oracle.studies.fit.findings import gain_findings

_MOST_DETAILS = 4
_LONGEST_POINT = 40

_PARTS = {
    Part.SYMMETRY: "irrelevant and interchangeable variables",
    Part.UNATENESS: "unateness",
    Part.UNATE_FORMULA: "the unate formula",
    Part.GENERALITY: "generality",
    Part.COMPONENTS: "components",
    Part.GEODETIC: "geodetic connectedness",
    Part.DEPENDENCE: "dependence",
    Part.ERRORS: "errors against order",
    Part.INTERACTIONS: "interactions",
    Part.SHUFFLES: "shuffled labels",
    Part.CROSS_VALIDATION: "cross-validation",
}
_TRENDS = {
    Trend.BINATE: "Binate in",
    Trend.INCREASING: "Increasing in",
    Trend.DECREASING: "Decreasing in",
    Trend.ORDERED: "Monotone, for some order of the levels, in",
}
_SHARE_TRENDS = {
    Trend.INCREASING: "rises with",
    Trend.DECREASING: "falls with",
    Trend.ORDERED: "rises, for some order of the levels, with",
    Trend.BINATE: "moves both ways with",
}
_RUNG_MODELS = {
    Rung.SHARED: "shared covariance",
    Rung.NAIVE: "Gaussian naive Bayes",
    Rung.FULL: "full covariance",
}

_ENOUGH_SHUFFLES = round(1 / LIKELY)


def findings(explanation: Explanation) -> Iterator[Finding]:
    """Put the structure into words. Of a table, which seldom has any, only what is there is reported."""
    answer, always = explanation.answer, not explanation.answer.space.tabular
    has_components = any(region.components is not None for region in explanation.regions)
    function = is_function(explanation)
    if explanation.irrelevant is not None and (always or explanation.irrelevant):
        gloss = "" if function else "given the other columns"
        yield Finding("Irrelevant", (_names(answer, explanation.irrelevant),), gloss=gloss)
    if explanation.interchangeable is not None and (always or explanation.interchangeable):
        groups = (
            listed("!" * (i in group.negated) + answer.variables[i] for i in group.members)
            for group in explanation.interchangeable
        )
        yield Finding("Interchangeable", (listed((f"{{{group}}}" for group in groups), 8) or "None",))
    # A trend among a few of a sample's rows tells nothing about its column.
    enough = 0 if function else sum(region.size or 0 for region in explanation.regions) / 2
    has_steps = any(
        entry.trend not in (Trend.FLAT, Trend.UNKNOWN) and (entry.compared or enough) >= enough
        for entry in explanation.unateness or ()
    )
    if has_steps or (always and explanation.unate is not None):
        yield _unateness(explanation) if function else _share_trends(explanation)
    if explanation.unate_formula is not None:
        gloss = "" if function else "one of those that fit the rows"
        yield Finding("Unate formula", (explanation.unate_formula,), verbatim=True, gloss=gloss)
    if explanation.general is not None and (always or 0 < len(explanation.general) < len(answer.variables)):
        yield Finding("General in", (_names(answer, explanation.general),), gloss="varies in every class")
    if function and has_components:
        yield _components(answer, list(enumerate(explanation.regions)))
    reasons: dict[str, list[str]] = {}
    for omission in explanation.left_out:
        if _applies(omission.part, answer):
            reasons.setdefault(omission.reason, []).append(_PARTS[omission.part])
    if reasons:
        lines = (f"{capital(listed(parts))}: {reason}" for reason, parts in reasons.items())
        yield Finding("Left out", tuple(lines))


def _applies(part: Part, answer: Answer) -> bool:
    """Whether this kind of concept has such a part at all."""
    if part in (Part.COMPONENTS, Part.GEODETIC):
        return answer.space.finite and not (answer.space.tabular and answer.conflicts)
    return part is not Part.UNATENESS or len(answer.classes) <= 2


def _names(answer: Answer, variables: Iterable[int]) -> str:
    chosen = set(variables)
    others = [name for i, name in enumerate(answer.variables) if i not in chosen]
    if len(chosen) > max(6, 2 * len(others)):
        return f"All but {listed(others)}" if others else f"All {len(chosen):,}"
    return listed(answer.variables[i] for i in sorted(chosen)) or "None"


def _unateness(explanation: Explanation) -> Finding:
    answer, entries = explanation.answer, list(enumerate(explanation.unateness or ()))
    lines = [] if explanation.unate is None else ["Yes" if explanation.unate else "No"]
    for trend, opening in _TRENDS.items():
        chosen = [i for i, entry in entries if entry.trend is trend]
        if chosen:
            lines.append(f"{opening} {listed(_rising(answer, i, trend) for i in chosen)}")
    flat = [i for i, entry in entries if entry.trend is Trend.FLAT]
    if flat and len(flat) == len(entries) > len(explanation.irrelevant or ()):
        lines.append("No two examples of different classes differ in just one place")
    elif flat := sorted({*flat} - {*(explanation.irrelevant or ())}):
        lines.append(f"No evidence either way for {listed(answer.variables[i] for i in flat)}")
    text = ". ".join(lines) + "." * (len(lines) > 1)
    return Finding("Unate", (text,), _trend_details(answer, entries), gloss="each variable pushes one way")


def _share_trends(explanation: Explanation) -> Finding:
    """For a sample or noisy rows. Each trend is that of the rows that could be compared, which may be few."""
    answer, entries = explanation.answer, list(enumerate(explanation.unateness or ()))
    rows = sum(region.size or 0 for region in explanation.regions)

    def named(i: int, entry: Unateness) -> str:
        some = f" ({amount(entry.compared)} of {amount(rows)} rows)" if entry.compared else ""
        return _rising(answer, i, entry.trend) + some * (entry.compared != rows)

    lines = []
    for trend, verb in _SHARE_TRENDS.items():
        if chosen := [named(i, entry) for i, entry in entries if entry.trend is trend]:
            lines.append(f"The share of {class_phrase(answer, 1)} {verb} {listed(chosen)}")
    if unknown := [answer.variables[i] for i, entry in entries if entry.trend is Trend.UNKNOWN]:
        lines.append(f"No evidence either way for {listed(unknown)}")
    gloss = "among rows that differ in just that column"
    return Finding("Trends", tuple(lines), _trend_details(answer, entries), gloss=gloss)


def _trend_details(answer: Answer, entries: list[tuple[int, Unateness]]) -> tuple[str, ...]:
    if not answer.space.tabular and len(answer.variables) > _LONGEST_POINT:
        return ()
    shown = [(i, entry) for i, entry in entries if entry.counterexample]
    shown += [(i, entry) for i, entry in entries if entry.order]
    details = [_evidence(answer, i, entry) for i, entry in shown[:_MOST_DETAILS]]
    if len(shown) > len(details):
        details.append(f"The JSON has {len(shown) - len(details):,} more")
    return tuple(details)


def _rising(answer: Answer, variable: int, trend: Trend) -> str:
    """The variable's name; for a categorical column, with the level that counts as the higher one."""
    if answer.space.columns and trend in (Trend.INCREASING, Trend.DECREASING):
        return answer.space.describe(answer.space.factors_by_axis[variable])
    return answer.variables[variable]


def _evidence(answer: Answer, variable: int, entry: Unateness) -> str:
    name = answer.variables[variable]
    if entry.order:
        return f"{name}: towards {class_phrase(answer, 1)} in the order {listed(entry.order)}"
    if answer.space.tabular:
        pairs = " and ".join(f"{step.negative} → {step.positive}" for step in entry.counterexample)
        how = "opposite changes" if len(entry.counterexample) == 2 else "a circle of changes"
        return f"{name}: lines {pairs} each lead towards {class_phrase(answer, 1)}, by {how}"
    up, down = entry.counterexample
    return f"{name}: {_rise(answer, up)} turns positive, but {_rise(answer, down)} turns negative"


def _rise(answer: Answer, step: Step) -> str:
    return " → ".join(_example(answer, point) for point in sorted((step.negative, step.positive)))


def _example(answer: Answer, example: int) -> str:
    return f"line {example}" if answer.space.tabular else point_text(example, len(answer.variables))


def _components(answer: Answer, labelled: list[tuple[int, Region]]) -> Finding:
    regions = labelled[::-1] if len(answer.classes) == 2 else labelled[:12]
    lines = [f"{capital(class_phrase(answer, label))}: {_shape(answer, region)}" for label, region in regions]
    more = len(labelled) - len(regions)
    detours = [region.detour for _, region in regions if region.detour][:_MOST_DETAILS]
    details = [
        f"Every shortest path from {_example(answer, a)} to {_example(answer, b)} leaves their class"
        for a, b in detours
    ]
    return Finding("Components", (*lines, *[f"and {more:,} more classes"] * (more > 0)), tuple(details))


def _shape(answer: Answer, region: Region) -> str:
    if not region.components:
        return "empty" if region.components == 0 else "not counted"
    unit = ("row" if answer.space.tabular else "point") + "s" * (region.size != 1)
    size = "" if region.size is None else f"{amount(region.size)} {unit} in "
    if region.components > 1:
        return f"{size}{amount(region.components)} components"
    paths = {True: ", geodetically connected", False: ", not geodetically connected", None: ""}
    return f"{size}one component{paths[region.geodetic]}"


def is_function(explanation: Explanation) -> bool:
    """Whether the concept is Boolean, or a table with exactly one label for every combination of values."""
    has_components = any(region.components is not None for region in explanation.regions)  # so no conflict
    return not explanation.answer.space.tabular or (explanation.unlabelled == 0 and has_components)


def telling_errors(explanation: Explanation) -> tuple[Objective, ...]:
    """Return the fewest errors at each order; of a table's, not those unknown or beaten by a fit."""
    errors, validation = explanation.errors, explanation.cross_validation
    if explanation.answer.space.tabular:
        fits = validation.fits if validation else ()
        errors = tuple(
            entry
            for entry in errors
            if not found_nothing(errors, entry)
            and all(entry.value <= fit.training_errors for fit in fits[: entry.degree + 1])
        )
    return errors if any(entry.value for entry in errors) else ()


def order_name(answer: Answer, order: int) -> str:
    """Return an order, with its usual name if it has one."""
    known = {0: "constant", 1: "naive Bayes" if answer.space.finite else "linear"}
    return f"{order} ({known[order]})" if order in known else str(order)


def errors_remarks(errors: tuple[Objective, ...], concept: Concept) -> list[str]:
    """Return the remarks that help to read the fewest errors at each order."""
    remarks = []
    if errors[-1].value and not isinstance(concept, Formula) and errors[-1].value == error_floor(concept):
        remarks.append(f"No order does better: the conflicts force {count(errors[-1].value, 'error')}.")
    if not all(entry.optimal or found_nothing(errors, entry) for entry in errors):
        remarks.append("Where time ran out, the true figure lies in the range.")
    if any(found_nothing(errors, entry) for entry in errors):
        remarks.append("Unknown means that time ran out before that order's search found anything.")
    if any(entry.rests_on_solver for entry in errors):
        remarks.append("The lower bounds rest on the integer solver's word.")
    return remarks


def needed_model(explanation: Explanation) -> ModelSize | None:
    """The first of the listed models that the answer proves to be enough."""
    answer, upper = explanation.answer, explanation.answer.bounds[1]
    if answer.rung is not None:
        enough = [size for size in explanation.model_sizes if size.model == _RUNG_MODELS.get(answer.rung)]
    elif upper is None:
        enough = []
    else:  # Gaussian naive Bayes lacks the products of degree 2
        whole = (size for size in explanation.model_sizes if size.model != _RUNG_MODELS[Rung.NAIVE])
        enough = [size for size in whole if size.order is not None and size.order >= upper]
    return enough[0] if enough else None


def degree_text(degree: DegreeRange) -> str:
    """Write bounds on a least degree."""
    return range_text(degree.lower, degree.upper)


def shuffle_tally(shuffles: Shuffles) -> list[tuple[DegreeRange, int]]:
    """Each result with the number of shuffles that gave it, lowest first."""
    tally = Counter(shuffles.shuffled).items()
    return sorted(tally, key=lambda entry: (entry[0].lower, entry[0].upper is None, entry[0].upper))


def shuffles_verdict(shuffles: Shuffles, answer: Answer) -> str:
    """Say whether k is lower than shuffled labels give."""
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


def loss_text(fit: OrderFit) -> str:
    """Write an order's held-out log-loss, if that was recorded."""
    return "" if fit.held_out_log_loss is None else f"{fit.held_out_log_loss:.3f}"


def fits_lead(validation: CrossValidation) -> str:
    """Introduce the table of held-out errors."""
    return (
        f"Errors of a regularised logistic classifier of each order: when fitted to all "
        f"{count(validation.examples, 'example')}, and when each of {validation.folds:,} folds is held out."
        " The order is chosen by held-out log-loss."
    )


def order_advice(validation: CrossValidation) -> str:
    """Say which order to use, and why."""
    chosen = validation.fits[validation.order_to_use]
    fewest = min(validation.fits, key=lambda each: each.held_out_log_loss or each.held_out_errors)
    wrong = f"{chosen.held_out_errors:,} of the {validation.examples:,} held-out examples wrong"
    if not chosen.order:
        return (
            f"Use order 0: always naming the commonest class gets {wrong}, "
            "and no order that was tried does clearly better."
        )
    if chosen is not fewest:
        rest = f"and order {fewest.order}, which is the best, is not clearly better"
    elif chosen is validation.fits[-1]:
        rest = "and no higher order was tried"
    else:
        rest = "and no higher order that was tried does better"
    loss = "" if chosen.held_out_log_loss is None else f" with a log-loss of {chosen.held_out_log_loss:.3f}"
    return f"Use order {chosen.order}: it gets {wrong}{loss}, {rest}."


def summary(explanation: Explanation) -> Summary:
    """Return an explanation in brief, for `print` and a notebook."""
    brief = answer_summary(explanation.majority or explanation.answer)
    found = [*brief.findings, *_structure(explanation)]
    return replace(brief, findings=found, glossed=explanation.answer.space.tabular)


def _structure(explanation: Explanation) -> Iterator[Finding]:
    names = explanation.answer.variables
    if explanation.interactions is not None:
        yield from gain_findings(explanation.interactions, explanation.curved)
    if errors := telling_errors(explanation):
        yield Finding("Fewest errors", (errors_by_order(errors),))
    if explanation.dependences:
        pairs = (
            f"{' and '.join(names[c] for c in pair.columns)}: {pair.bits:.3f} bits, {pair.chance:.3f} by chance"
            for pair in explanation.dependences[:3]
        )
        yield Finding("Most dependent", tuple(pairs))
    if explanation.model_sizes and is_function(explanation):
        sizes = (f"{size.model}: {amount(size.parameters)}" for size in explanation.model_sizes)
        yield Finding("Parameters", ("; ".join(sizes),))
    yield from findings(explanation)
    if explanation.shuffles is not None:
        yield Finding("Shuffled labels", (shuffles_verdict(explanation.shuffles, explanation.answer),))
    if (validation := explanation.cross_validation) is not None:
        counts = "; ".join(f"{fit.held_out_errors:,} at order {fit.order}" for fit in validation.fits)
        yield Finding("Held-out errors", (counts, order_advice(validation)))

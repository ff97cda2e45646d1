"""Which network each rule of a run came from, so that the summary can count by model and notice copies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from oracle.cli.arguments.inputs import Inputs
from oracle.cli.arguments.names import without_position
from oracle.cli.output import say
from oracle.concepts.formats.network.identity import model_digest, rule_digest
from oracle.concepts.formula import Formula
from oracle.report.lines import Item, Saved, Tally
from oracle.report.terminal.layout import Section
from oracle.report.terminal.summary import model_sections


@dataclass(eq=False)
class _Model:
    name: str
    digests: dict[str, bytes | None] = field(default_factory=dict)  # by target
    copy_of: str | None = None


class Models:
    """`watch` sees the concepts as they are read, and `sections` then counts their answers."""

    def __init__(self, inputs: Inputs) -> None:
        self._files = {source.name for source in inputs.sources}
        self._rules: dict[str, tuple[_Model, int]] = {}
        self._originals: dict[bytes, str] = {}
        self._current: _Model | None = None

    def watch(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items. A model that repeats an earlier one is reported on stderr once it has passed."""
        for item in items:
            if type(item) is Formula and item.signs is not None:
                self._add(item)
            yield item
        self._close()

    def _add(self, rule: Formula) -> None:
        prefixes = accumulate(rule.name.split(":"), "{}:{}".format)
        file = next((prefix for prefix in prefixes if prefix in self._files), "")
        target = without_position(rule.name.removeprefix(f"{file}:"))
        if self._current is None or self._current.name != file or target in self._current.digests:
            self._close()
            self._current = _Model(file)
        self._current.digests[target] = rule_digest(target, rule)
        self._rules[rule.name] = self._current, len(rule.variables)

    def _close(self) -> None:
        if (model := self._current) is None:
            return
        digest = model_digest(filter(None, model.digests.values()))
        if digest in self._originals:
            model.copy_of = self._originals[digest]
            say(f"oracle: {model.name} has the same rules as {model.copy_of}, so that model is answered again")
        elif any(model.digests.values()):
            self._originals[digest] = model.name
        model.digests.clear()

    def sections(self, answers: Iterable[Saved], spell: Callable[[str], str] = str) -> list[Section]:
        """The counts by model and by number of inputs, if there was a network. `spell` is the layout's."""
        if not self._rules:
            return []
        rules = {spell(name): place for name, place in self._rules.items()}
        by_model: defaultdict[_Model, Tally] = defaultdict(Counter)
        by_inputs: defaultdict[int, Tally] = defaultdict(Counter)
        for name, status, degree, *_ in answers:
            if name in rules:
                model, inputs = rules[name]
                by_model[model][status, degree] += 1
                if model.copy_of is None:
                    by_inputs[inputs][status, degree] += 1
        originals = [(model.name, tally) for model, tally in by_model.items() if model.copy_of is None]
        copies = [(model.name, model.copy_of) for model in by_model if model.copy_of is not None]
        return model_sections(originals, sorted(by_inputs.items()), copies)

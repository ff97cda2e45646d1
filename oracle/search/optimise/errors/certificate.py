"""The certificate of a bound on errors: a witness for each core that the hitting set's proof needs."""

from dataclasses import replace

import numpy as np

from oracle.answers.certificate import Certificate
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.base.limits import Budget
from oracle.search.optimise.solvers.hitting import Core, HittingSet
from oracle.search.rows.data import Rows


class CoreWitnesses:
    """Those that a linear program has `found` are kept. Those of conflicts and crossings are rebuilt."""

    def __init__(self, rows: Rows) -> None:
        self.names, self._labels, self._classes = rows.names, rows.labels, rows.classes
        self.found: dict[Core, Witness] = {}

    def of(self, core: Core) -> Witness:
        """In a conflict or a crossing, the classes' rows have one mean. Each class is set against the next."""
        if core in self.found:
            return self.found[core]
        rows = np.array(core)[np.argsort(self.names[list(core)])]
        present, places, sizes = np.unique(self._labels[rows], return_inverse=True, return_counts=True)
        rivals = np.roll(present, -1)[places] if self._classes > 2 else None
        return Witness(None, self.names[rows], sizes.max() // sizes[places], rivals, Finder.STRUCTURE)


def certify_errors(
    hitting: HittingSet, witnesses: CoreWitnesses, forced: int, degree: int, budget: Budget
) -> tuple[int, Certificate]:
    """`forced` errors come on top of the hitting set's. A certificate's unknowns are named as examples are."""
    proved, cores = hitting.proof(budget)
    tree = tuple(
        node if node.unknown is None else replace(node, unknown=int(witnesses.names[node.unknown]))
        for node in proved.tree
    )
    return proved.bound + forced, Certificate(degree, tree, witnesses=tuple(map(witnesses.of, cores)))

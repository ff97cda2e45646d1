"""A linear or integer program as plain arrays, and its solution by OR-Tools, which is set up nowhere else.

What comes back is in floating point. Callers check every solution exactly before they use it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from oracle.base.arithmetic.integers import Floats
from oracle.base.errors import LimitError
from oracle.base.limits import Budget


class Domain(Enum):
    """What the unknowns may be. The values name the solver that OR-Tools uses for each."""

    REAL = "glop"
    BINARY = "scip"
    INTEGER = "sat"


_PARAMETERS = {
    Domain.REAL: "use_dual_simplex: true, use_preprocessing: false",
    Domain.BINARY: "limits/gap = 0\nmisc/catchctrlc = FALSE\nseparating/maxroundsroot = 5",
    # The mip settings leave out the floating-point steps that would come before CP-SAT's exact ones.
    Domain.INTEGER: "num_workers: 1, linearization_level: 2, catch_sigint_signal: false, mip_max_bound: 1e15, "
    "mip_presolve_level: 0, mip_automatically_scale_variables: false",
}
_INSTANT_ENTRIES = 10_000
"""A linear program with fewer entries ends too soon to need interrupting."""
LONGEST_RUN = 1e7
"""In seconds. The solvers do not take an infinite limit."""


@dataclass(frozen=True, slots=True)
class Program:
    """Minimise costs·v subject to matrix·v ≥ lower and 0 ≤ v ≤ upper. Costs are whole and not negative."""

    domain: Domain
    costs: Floats
    matrix: Any
    lower: Floats
    upper: Floats


@dataclass(frozen=True, slots=True)
class Solution:
    """The best `values` found, and a `bound` on the cost that is infinite if there is no solution.

    A linear program that was solved has `duals`, one for each row. `timed_out` is the solver's word and not
    the clock's: OR-Tools stops early if it expects its next step to pass the limit.
    """

    values: Floats | None = None
    bound: float = 0.0
    duals: Floats | None = None
    timed_out: bool = False

    def whole_bound(self, ceiling: int) -> int:
        """The bound on a whole-number cost, allowing for the solver's tolerance; at most `ceiling`."""
        return ceiling if self.bound > ceiling else max(0, math.ceil(self.bound - 1e-3))

    def as_limit(self, budget: Budget) -> LimitError:
        """What to raise if the solver had all the time that was left, and this solution is of no use."""
        if self.timed_out or not budget.remaining:
            return budget.spent()
        return LimitError("the integer solver stopped without a result")


def by_ortools(
    program: Program,
    seconds: float,
    equations: bool = False,
    most_pivots: int | None = None,
    effort: float | None = None,
) -> Solution:
    """Solve a program. With `equations`, matrix·v must equal `lower`.

    Two limits stop it at the same step in every run: `most_pivots` for a linear program, and `effort`,
    which is CP-SAT's deterministic time, for an integer one.
    """
    from ortools.linear_solver.python import model_builder_helper as lp
    from scipy.sparse import csr_matrix

    matrix = csr_matrix(program.matrix, dtype=float)
    rows, width = matrix.shape
    model: Any = lp.ModelBuilderHelper()  # its stubs misdeclare the arrays
    upper, costs, lower = (np.asarray(part, float) for part in (program.upper, program.costs, program.lower))
    ceilings = lower if equations else np.full(rows, np.inf)
    model.fill_model_from_sparse_data(np.zeros(width), upper, costs, lower, ceilings, matrix)
    if program.domain is not Domain.REAL:
        for variable in range(width):
            model.set_var_integrality(variable, True)
    seconds = min(max(seconds, 0.01), LONGEST_RUN)
    if program.domain is Domain.BINARY:
        return _by_scip(lp.to_mpmodel_proto(model), seconds)  # type: ignore[no-untyped-call]
    solver: Any = lp.ModelSolverHelper(program.domain.value)
    solver.set_time_limit_in_seconds(seconds)
    pivots = "" if most_pivots is None else f", max_number_of_iterations: {most_pivots}"
    work = "" if effort is None else f", max_deterministic_time: {effort}"
    solver.set_solver_specific_parameters(_PARAMETERS[program.domain] + pivots + work)
    if program.domain is Domain.REAL and matrix.nnz < _INSTANT_ENTRIES:
        solver.solve(model)
    else:
        _run_interruptibly(lambda: solver.solve(model), solver.interrupt_solve)
    status = solver.status()
    if status == lp.SolveStatus.INFEASIBLE:
        return Solution(bound=math.inf)
    if status == lp.SolveStatus.OPTIMAL:
        duals = solver.dual_values() if program.domain is Domain.REAL else None
        return Solution(solver.variable_values(), solver.objective_value(), duals)
    if status == lp.SolveStatus.FEASIBLE and program.domain is not Domain.REAL:
        return Solution(solver.variable_values(), max(0.0, solver.best_objective_bound()), timed_out=True)
    return Solution(timed_out=status == lp.SolveStatus.NOT_SOLVED)


def _by_scip(model: Any, seconds: float) -> Solution:
    """Through OR-Tools' older interface, since the one above cannot interrupt SCIP."""
    from ortools.linear_solver import pywraplp  # type: ignore[attr-defined]

    solver = pywraplp.Solver.CreateSolver(Domain.BINARY.value)
    solver.LoadModelFromProto(model)
    solver.SetTimeLimit(math.ceil(1000 * seconds))
    solver.SetSolverSpecificParametersAsString(_PARAMETERS[Domain.BINARY])
    status = _run_interruptibly(solver.Solve, solver.InterruptSolve)
    if status == solver.INFEASIBLE:
        return Solution(bound=math.inf)
    if status not in (solver.OPTIMAL, solver.FEASIBLE):
        return Solution(timed_out=status == solver.NOT_SOLVED)
    values = np.array([variable.solution_value() for variable in solver.variables()])
    if status == solver.OPTIMAL:
        return Solution(values, solver.Objective().Value())
    return Solution(values, max(0.0, solver.Objective().BestBound()), timed_out=True)


def _run_interruptibly(solve: Callable[[], Any], interrupt: Callable[[], object]) -> Any:
    """Python sees Ctrl-C only between its own instructions, so the solver runs on another thread."""
    from concurrent.futures import ThreadPoolExecutor, wait

    pool = ThreadPoolExecutor(1)
    running = pool.submit(solve)
    try:
        return running.result()
    except BaseException:
        for _ in range(10):  # a solver that is still starting forgets an interrupt
            interrupt()
            if wait([running], 0.03).done:
                break
        raise
    finally:
        pool.shutdown(wait=False)

"""A linear or integer program as plain arrays, and the back ends that solve one.

What comes back is in floating point. Callers check every solution exactly before they use it.
"""

import math
import re
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from oracle.answer.question import Backend
from oracle.arithmetic.integers import Floats
from oracle.errors import InputError, LimitError
from oracle.limits import Budget


class Kind(Enum):
    """What the unknowns are. The values name the solver that OR-Tools uses for each."""

    REAL = "glop"
    BINARY = "scip"
    INTEGER = "sat"


_PARAMETERS = {
    Kind.REAL: "use_dual_simplex: true, use_preprocessing: false",
    Kind.BINARY: "limits/gap = 0\nmisc/catchctrlc = FALSE\nseparating/maxroundsroot = 5",
    # The mip settings leave out the floating-point steps that would come before CP-SAT's exact ones.
    Kind.INTEGER: "num_workers: 1, linearization_level: 2, catch_sigint_signal: false, mip_max_bound: 1e15, "
    "mip_presolve_level: 0, mip_automatically_scale_variables: false",
}
_INSTANT_ENTRIES = 10_000
_LONGEST_RUN = 1e7
"""In seconds. The solvers do not take an infinite limit."""


@dataclass(frozen=True, slots=True)
class Program:
    """Minimise costs·v subject to matrix·v ≥ lower and 0 ≤ v ≤ upper. Costs are whole and not negative."""

    kind: Kind
    costs: Floats
    matrix: Any
    lower: Floats
    upper: Floats


@dataclass(frozen=True, slots=True)
class Outcome:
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

    def fruitless(self, budget: Budget) -> LimitError:
        """What to raise if the solver had all the time that was left, and this outcome is of no use."""
        if self.timed_out or not budget.remaining:
            return budget.spent()
        return LimitError("the integer solver stopped without a result")


def solve_program(program: Program, backend: Backend, budget: Budget) -> Outcome:
    """Running out of time gives an outcome with whatever was reached."""
    from scipy.sparse import csr_matrix

    if not budget.remaining:
        return Outcome(timed_out=True)
    solve = _by_cbc if backend is Backend.CBC else _by_ortools
    return solve(program, csr_matrix(program.matrix, dtype=float), min(budget.remaining, _LONGEST_RUN))


def _by_ortools(program: Program, matrix: Any, seconds: float) -> Outcome:
    from ortools.linear_solver.python import model_builder_helper as lp

    rows, width = matrix.shape
    model: Any = lp.ModelBuilderHelper()
    upper, costs, lower = (np.asarray(part, float) for part in (program.upper, program.costs, program.lower))
    model.fill_model_from_sparse_data(np.zeros(width), upper, costs, lower, np.full(rows, np.inf), matrix)
    if program.kind is not Kind.REAL:
        for variable in range(width):
            model.set_var_integrality(variable, True)
    solver: Any = lp.ModelSolverHelper(program.kind.value)
    solver.set_time_limit_in_seconds(max(seconds, 0.01))
    solver.set_solver_specific_parameters(_PARAMETERS[program.kind])
    if program.kind is Kind.REAL and matrix.nnz < _INSTANT_ENTRIES:
        solver.solve(model)
    else:
        _run_interruptibly(solver, model)
    status = solver.status()
    if status == lp.SolveStatus.INFEASIBLE:
        return Outcome(bound=math.inf)
    if status == lp.SolveStatus.OPTIMAL:
        duals = solver.dual_values() if program.kind is Kind.REAL else None
        return Outcome(solver.variable_values(), solver.objective_value(), duals)
    if status == lp.SolveStatus.FEASIBLE and program.kind is not Kind.REAL:
        return Outcome(solver.variable_values(), max(0.0, solver.best_objective_bound()), timed_out=True)
    return Outcome(timed_out=status == lp.SolveStatus.NOT_SOLVED)


def _run_interruptibly(solver: Any, model: Any) -> None:
    """Python sees Ctrl-C only between its own instructions, so the solver runs on another thread."""
    pool = ThreadPoolExecutor(1)
    try:
        pool.submit(solver.solve, model).result()
    except BaseException:
        solver.interrupt_solve()
        raise
    finally:
        pool.shutdown(wait=False)


def _by_cbc(program: Program, matrix: Any, seconds: float) -> Outcome:
    import pulp

    problem = pulp.LpProblem("program")
    category = pulp.LpContinuous if program.kind is Kind.REAL else pulp.LpInteger
    unknowns = [
        problem.add_variable(f"v{j}", 0, float(top) if top < math.inf else None, category)
        for j, top in enumerate(program.upper)
    ]
    problem += pulp.LpAffineExpression(list(zip(unknowns, map(float, program.costs), strict=True)))
    rows = []
    for start, end, lower in zip(matrix.indptr, matrix.indptr[1:], program.lower, strict=False):
        entries = [
            (unknowns[j], a) for j, a in zip(matrix.indices[start:end], matrix.data[start:end], strict=True)
        ]
        rows.append(pulp.LpAffineExpression(entries) >= float(lower))
        problem += rows[-1]
    log = _run_cbc(problem, seconds)
    values = np.array([unknown.varValue or 0.0 for unknown in unknowns])
    if problem.sol_status == pulp.LpSolutionOptimal:
        return Outcome(values, float(values @ program.costs), np.array([row.pi or 0.0 for row in rows]))
    # Cut short in its preprocessing, CBC also says "infeasible"; only a run that ended in time is believed.
    elapsed = re.search(r"Total time.*Wallclock seconds\):\s*(\S+)", log)
    if problem.status == pulp.LpStatusInfeasible and elapsed and float(elapsed[1]) < seconds - 0.02:
        return Outcome(bound=math.inf)
    bound = re.search(r"^Lower bound:\s*([\d.]+)$", log, re.MULTILINE)
    found = problem.sol_status == pulp.LpSolutionIntegerFeasible and program.kind is not Kind.REAL
    timed_out = problem.status == pulp.LpStatusInfeasible or "Stopped on time" in log
    return Outcome(values if found else None, float(bound[1]) if bound else 0.0, timed_out=timed_out)


def _run_cbc(problem: Any, seconds: float) -> str:
    """Solve in place, and return the log: PuLP passes on CBC's bound in no other way."""
    import pulp

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of the bundled CBC, which PuLP 4 drops
        log = Path(folder, "log")
        solver = pulp.PULP_CBC_CMD(msg=False, timeLimit=max(seconds, 0.01), gapRel=0, logPath=str(log))
        solver.tmpDir = folder
        try:
            problem.solve(solver)
        except pulp.PulpSolverError as fault:
            raise InputError(f"CBC could not be run ({fault}); use the back end ortools") from None
        return log.read_text(errors="replace")

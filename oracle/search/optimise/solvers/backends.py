"""The choice of back end for a program: OR-Tools, or CBC through PuLP."""

import math
import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from oracle.answers.question import Backend
from oracle.base.errors import InputError
from oracle.base.limits import Budget
from oracle.search.linear.program import LONGEST_RUN, Domain, Program, Solution, by_ortools


def solve_program(program: Program, backend: Backend, budget: Budget) -> Solution:
    """Running out of time gives a solution with whatever was reached."""
    if not budget.remaining:
        return Solution(timed_out=True)
    solve = _by_cbc if backend is Backend.CBC else by_ortools
    return solve(program, min(budget.remaining, LONGEST_RUN))


def _by_cbc(program: Program, seconds: float) -> Solution:
    import pulp
    from scipy.sparse import csr_matrix

    matrix = csr_matrix(program.matrix, dtype=float)
    problem = pulp.LpProblem("program")
    category = pulp.LpContinuous if program.domain is Domain.REAL else pulp.LpInteger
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
        return Solution(values, float(values @ program.costs), np.array([row.pi or 0.0 for row in rows]))
    # Cut short in its preprocessing, CBC also says "infeasible"; only a run that ended in time is believed.
    elapsed = re.search(r"Total time.*Wallclock seconds\):\s*(\S+)", log)
    if problem.status == pulp.LpStatusInfeasible and elapsed and float(elapsed[1]) < seconds - 0.02:
        return Solution(bound=math.inf)
    bound = re.search(r"^Lower bound:\s*([\d.]+)$", log, re.MULTILINE)
    found = problem.sol_status == pulp.LpSolutionIntegerFeasible and program.domain is not Domain.REAL
    timed_out = problem.status == pulp.LpStatusInfeasible or "Stopped on time" in log
    return Solution(values if found else None, float(bound[1]) if bound else 0.0, timed_out=timed_out)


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

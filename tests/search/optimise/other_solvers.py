"""Other solvers, reading exported files."""

import subprocess

import pulp
from ortools.linear_solver.python import model_builder_helper as lp


def by_scip(path):
    """The optimum and the values, or None."""
    model, solver = lp.ModelBuilderHelper(), lp.ModelSolverHelper("scip")
    assert model.import_from_mps_file(str(path))
    solver.solve(model)
    if solver.status() != lp.SolveStatus.OPTIMAL:
        return None
    values = {model.var_name(j): solver.variable_value(j) for j in range(model.num_variables())}
    return solver.objective_value(), values


def by_cbc(path):
    solution = path.with_suffix(".solution")
    subprocess.run(
        [pulp.PULP_CBC_CMD.pulp_cbc_path, path, "solve", "solu", solution], check=True, capture_output=True
    )
    verdict, *lines = solution.read_text().splitlines()
    if not verdict.startswith("Optimal"):
        return None
    return float(verdict.split()[-1]), {line.split()[1]: float(line.split()[2]) for line in lines}

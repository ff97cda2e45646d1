from types import SimpleNamespace

import pytest

from oracle.base import limits
from oracle.search.linear.program import Domain
from oracle.search.optimise.solvers import backends


@pytest.fixture
def hurry(monkeypatch):
    """`hurry(seconds)`: integer programs get a moment each, and the clock says that they took up to so long.

    That clock otherwise moves only when it is read, so a limit comes at the same step on any machine.
    """

    def install(seconds):
        clock = SimpleNamespace(now=0.0)

        def read():
            clock.now += 0.01
            return clock.now

        def hurried(solve):
            def run(model, allowed):
                if model.domain is Domain.REAL:
                    return solve(model, allowed)
                clock.now += min(seconds, allowed)
                return solve(model, 0.01)

            return run

        monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=read))
        for name in ("by_ortools", "_by_cbc"):
            monkeypatch.setattr(backends, name, hurried(getattr(backends, name)))

    return install

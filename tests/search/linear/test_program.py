import signal
import threading
import time

import numpy as np
import pytest

from oracle.search.linear.program import Domain, Program, by_ortools
from tests.support.server import wait_until


@pytest.mark.parametrize("domain", [Domain.BINARY, Domain.INTEGER])
def test_ctrl_c_stops_the_solver(domain):
    """A random set cover, which would take all of its minute."""
    cover = np.random.default_rng(0).random((3000, 300)) < 0.02
    cover[np.arange(3000), np.arange(3000) % 300] = True
    before = set(threading.enumerate())

    def solver_threads():
        return [each for each in set(threading.enumerate()) - before if "Executor" in each.name]

    def interrupt():
        wait_until(solver_threads)
        time.sleep(0.3)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        by_ortools(Program(domain, np.ones(300), cover, np.ones(3000), np.ones(300)), 60)
    wait_until(lambda: not solver_threads())

"""Runs tasks on a Dask cluster. Its workers need this package, but no access to the input files."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from oracle.base.errors import MissingExtraError, ServiceError
from oracle.batch.pool import Pending, Pool, recovering
from oracle.batch.task import Output, Task, run_packed
from oracle.batch.workers.protocol import Crashed

try:
    from distributed import Client, KilledWorker
except ImportError:
    raise MissingExtraError("dask") from None

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2

_log = logging.getLogger(__name__)


class DaskPool(Pool):
    """A pool of Dask workers, which may join and leave during a job. Dask reruns the tasks of one that dies."""

    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise ServiceError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        if not self._count_threads():
            _log.warning("the Dask scheduler at %s has no workers yet; waiting for one", address)

    def _count_threads(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.workers, self._counted = max(1, threads), time.monotonic()
        return threads

    def submit(self, task: Task[Output], last: bool = False) -> Pending[Output]:
        return recovering(task, self._start)

    def _start(self, packed: bytes) -> Callable[[], Any]:
        try:
            future = self._client.submit(run_packed, packed, pure=False)
        except Exception as error:  # Dask raises a bare Exception once its connection has closed
            raise self._lost(error) from None
        return lambda: self._wait(future)

    def _wait(self, future: Any) -> Any:
        try:
            if time.monotonic() > self._counted + _RECOUNT_SECONDS:
                self._count_threads()
            return future.result()
        except KilledWorker:
            raise Crashed("the Dask worker died") from None
        except (CancelledError, OSError) as error:
            raise self._lost(error) from None
        except (ImportError, AttributeError, RuntimeError) as error:
            raise ServiceError(
                f"the Dask cluster at {self._address} could not run the job ({error}); "
                "its scheduler and workers need the same version of separability-oracle"
            ) from None

    def _lost(self, error: BaseException) -> ServiceError:
        return ServiceError(f"the Dask scheduler at {self._address} was lost ({type(error).__name__})")

    def close(self) -> None:
        """Disconnect, without the traceback that Dask logs if its scheduler is gone."""
        noisy = logging.getLogger("distributed.client")
        noisy.disabled = True
        try:
            self._client.close(timeout=2)
        finally:
            noisy.disabled = False

"""Where a job's folds, runs and shuffles are sent: to local processes, or to a Dask cluster."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from joblib import parallel_config

from ..errors import InputError
from ..parallel import make_way

IDLE_SECONDS = 60
CONNECT_SECONDS = 5


class Workers:
    def __init__(self, processes: int, scheduler: str | None = None) -> None:
        self._processes, self._scheduler = processes, scheduler
        self._client: Any = None
        self._lock = threading.Lock()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """Inside the block, this thread's `fan_out` uses them."""
        options: dict[str, Any]
        if self._scheduler:
            options = {"backend": "dask", "n_jobs": -1, "client": self._connected()}
        else:
            options = {
                "backend": "loky",
                "n_jobs": self._processes,
                "initializer": make_way,
                "idle_worker_timeout": IDLE_SECONDS,
                "inner_max_num_threads": 1,
            }
        with parallel_config(**options):
            yield

    def close(self) -> None:
        if self._client:
            self._client.close(timeout=1)

    def _connected(self) -> Any:
        def find_core() -> None:
            """Runs on the cluster, which knows `core` only by its installed name."""
            import importlib.util
            import sys

            if installed := importlib.util.find_spec("markerlab"):
                sys.path.extend(set(installed.submodule_search_locations or ()) - set(sys.path))

        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("Dask is not installed. Install markerlab's 'dask' extra.") from error
        with self._lock:
            if not self._client or self._client.status != "running":
                try:
                    client = Client(self._scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                except OSError as error:
                    raise InputError(
                        f"The Dask scheduler at {self._scheduler} does not answer."
                    ) from error
                client.run_on_scheduler(find_core)
                client.register_worker_callbacks(find_core)
                self._client = client
            if not self._client.nthreads():
                raise InputError(f"The Dask scheduler at {self._scheduler} has no workers.")
        return self._client

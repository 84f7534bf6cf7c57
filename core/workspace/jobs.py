"""Long work on threads, so that it outlives a click, a page switch and a refresh."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Generic, TypeVar
from weakref import WeakSet

WORKERS = 4

R = TypeVar("R")


class Job(Generic[R]):
    """Work in progress. Once cancelled, it stops the next time that it reports."""

    def __init__(self, key: Hashable, work: Callable[["Job[R]"], R], executor: Executor) -> None:
        self.key = key
        self.share_done = 0.0
        self.preview: object = None
        """The latest partial result, if the work gives any."""
        self._cancelled = threading.Event()
        self.future: Future[R] = executor.submit(work, self)

    def cancel(self) -> None:
        self._cancelled.set()
        self.future.cancel()

    def watch(self, preview: object) -> None:
        self.preview = preview

    def report(self, share: float) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.share_done = share


class JobPool:
    """The threads that all workspaces share."""

    def __init__(self, workers: int = WORKERS) -> None:
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="markerlab-job")
        self._jobs: WeakSet[Job[object]] = WeakSet()
        self._lock = threading.Lock()

    def start(self, key: Hashable, work: Callable[[Job[object]], object]) -> Job[object]:
        with self._lock:
            job = Job(key, work, self._executor)
            self._jobs.add(job)
        return job

    def close(self) -> None:
        """Cancels all work. Python would otherwise wait for it before it exits."""
        with self._lock:
            for job in self._jobs:
                job.cancel()
            self._executor.shutdown(wait=False, cancel_futures=True)

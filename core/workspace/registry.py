"""All workspaces of one server, each behind its own secret token."""

import threading
import time
from collections.abc import Callable

from .jobs import JobPool
from .workspace import Workspace

IDLE_SECONDS = 30 * 60


class Registry:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.pool = JobPool()
        self._clock = clock
        self._workspaces: dict[str, Workspace] = {}
        self._last_used: dict[str, float] = {}
        self._lock = threading.Lock()

    def workspace(self, token: str) -> Workspace:
        with self._lock:
            self._last_used[token] = self._clock()
            if token not in self._workspaces:
                self._workspaces[token] = Workspace(self.pool)
            return self._workspaces[token]

    def sweep(self) -> None:
        """Frees idle workspaces' results. Their data sets stay: they could not be made again."""
        with self._lock:
            for token, used in list(self._last_used.items()):
                if self._clock() - used > IDLE_SECONDS:
                    del self._last_used[token]
                    self._workspaces[token].release()
                    if not self._workspaces[token].studies:
                        del self._workspaces[token]

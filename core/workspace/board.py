"""One workspace's jobs, and the slots of the pages that wait for them."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, is_dataclass
from inspect import signature
from itertools import count
from typing import Any

from ..dataset import Dataset
from .cache import STEPS, Cache, step_key
from .jobs import Job, JobPool

Slot = tuple[str, Hashable]
"""A browser tab, and a place on a page."""

_NUMBERS = count(time.time_ns())


@dataclass(eq=False)
class Order:
    """A step's name with its arguments, and the job that runs it."""

    number: int
    call: tuple[str, tuple[object, ...]]
    job: Job
    is_resumed: bool


class Board:
    """A slot holds one job at a time. A job that no slot holds any more is cancelled.

    A job that failed or that its user cancelled stays, so that a rerun does not start it again.
    `finished` is told the key, the subject and the result of each job that succeeds.
    """

    def __init__(
        self, pool: JobPool, cache: Cache, finished: Callable[[Hashable, str, object], None]
    ) -> None:
        self.pool = pool
        self._cache, self._finished = cache, finished
        self._orders: dict[Hashable, Order] = {}
        self._slots: dict[Slot, Hashable] = {}
        self._lock = threading.RLock()

    @property
    def unfinished(self) -> list[Order]:
        with self._lock:
            orders = list(self._orders.values())
        return [o for o in orders if not o.job.future.done() and not o.job.is_cancelled]

    def __contains__(self, key: Hashable) -> bool:
        return key in self._orders

    def start(self, slot: Slot | None, step: Callable[..., Any], *arguments: object) -> Job:
        """The job that runs a step, started if need be. With no slot, it is one being resumed."""
        key = step_key(step, arguments)

        def work(job: Job) -> object:
            watch = {"watch": job.watch} if "watch" in signature(step).parameters else {}
            result = step(self._cache, *arguments, progress=job.report, **watch)
            self._finished(key, subject(arguments), result)
            with self._lock:
                if key in self._orders and self._orders[key].job is job:
                    del self._orders[key]
            return result

        with self._lock:
            if slot is not None and self._slots.get(slot) != key:
                self.stop(slot)
            if key not in self._orders:
                self.pool.submit(job := Job(self, work))
                self._orders[key] = Order(next(_NUMBERS), (key[0], arguments), job, is_resumed=True)
            if slot is not None:
                # After a refresh the tab is a new one, and the old would hold its job for ever.
                self._slots = {s: k for s, k in self._slots.items() if (s[1], k) != (slot[1], key)}
                self._slots[slot], self._orders[key].is_resumed = key, False
            return self._orders[key].job

    def stop(self, slot: Slot) -> None:
        """Empties a slot."""
        with self._lock:
            key = self._slots.pop(slot, None)
            if key not in self._slots.values():
                self._forget(key)

    def restart(self, key: Hashable) -> None:
        with self._lock:
            if order := self._orders.get(key):
                self._forget(key)
                self.start(None, STEPS[order.call[0]], *order.call[1])

    def clear(self, about: str | None = None) -> None:
        """Cancels every job, or those with one subject."""
        with self._lock:
            for key, order in list(self._orders.items()):
                if about in (None, subject(order.call[1])):
                    self._forget(key)

    def _forget(self, key: Hashable) -> None:
        if order := self._orders.pop(key, None):
            order.job.cancel()


def subject(arguments: Iterable[object]) -> str:
    """The name of the data set that a step works on. Empty if there is none."""
    for argument in arguments:
        if isinstance(argument, Dataset):
            return argument.name
        if is_dataclass(argument) and (name := subject(vars(argument).values())):
            return name
    return ""

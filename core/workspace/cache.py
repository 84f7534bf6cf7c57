"""Remembering the results of steps, by the whole content of their input."""

import dataclasses
import sys
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
import pandas as pd

from ..dataset import Dataset

BUDGET_BYTES = 512 * 2**20
STEPS: dict[str, Callable[..., Any]] = {}
"""By name, so that a saved job can be resumed."""

P = ParamSpec("P")
R = TypeVar("R")


class Cache:
    """The most recently used results that fit a byte budget. Their arrays are made read-only."""

    def __init__(self, budget: int = BUDGET_BYTES) -> None:
        self.budget = budget
        self.nbytes = 0
        self.computed: Counter[str] = Counter()
        """How often each step has had to run."""
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: tuple[Any, ...], compute: Callable[[], R]) -> R:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return cast(R, self._entries[key][0])
        result = compute()  # Outside the lock: steps call steps, and jobs run side by side.
        size = _freeze(result)
        with self._lock:
            self.computed[key[0]] += 1
            self.nbytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = (result, size)
            # Room for the largest result and for what is made from it, or a page would never end.
            self.budget = max(self.budget, 2 * size)
            while self.nbytes > self.budget:
                self.nbytes -= self._entries.popitem(last=False)[1][1]
        return result

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.nbytes = 0


def step(function: Callable[Concatenate[Cache, P], R]) -> Callable[Concatenate[Cache, P], R]:
    """Caches a function of a `Cache`, data sets and hashable settings.

    `progress` and `watch` are callbacks, and no settings.
    """

    @wraps(function)
    def cached(cache: Cache, /, *args: P.args, **kwargs: P.kwargs) -> R:
        named = [item for item in sorted(kwargs.items()) if item[0] not in ("progress", "watch")]
        return cache.get(
            step_key(function, (*args, *named)), lambda: function(cache, *args, **kwargs)
        )

    STEPS[step_key(function, ())[0]] = cached
    return cached


def step_key(function: Callable[..., object], arguments: Iterable[object]) -> tuple[Any, ...]:
    """The step's name, then its settings, with each data set as its fingerprint."""
    name = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"
    return (name, *map(_identity, arguments))


def _identity(argument: Any) -> object:
    by_content = getattr(argument, "cached_by_fingerprint", False)
    return argument.fingerprint if by_content else argument


def _freeze(result: object) -> int:
    """Makes every array in a result read-only, and returns about how many bytes it holds."""
    if isinstance(result, np.ndarray):
        result.flags.writeable = False
    if isinstance(result, Dataset):
        return sum(map(_freeze, (result.values, result.samples, result.features)))
    if isinstance(result, pd.DataFrame):
        return int(result.memory_usage(deep=True).sum())
    if dataclasses.is_dataclass(result):
        return sum(_freeze(getattr(result, field.name)) for field in dataclasses.fields(result))
    if isinstance(result, dict | list | tuple):
        return sum(map(_freeze, result.values() if isinstance(result, dict) else result))
    return getattr(result, "nbytes", None) or sys.getsizeof(result)

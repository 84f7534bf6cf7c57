"""One user's data sets, cached results and jobs."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar, cast

from ..dataset import Dataset
from ..errors import InputError
from ..readers import Decision, File, ReadOptions, join_samples, read_samples, read_with_decisions
from .cache import Cache, step_key
from .jobs import Job, JobPool

R = TypeVar("R")


@dataclass(frozen=True)
class Upload:
    """Files as they arrived, and how to read them."""

    files: tuple[File, ...]
    sheet: File | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (it is frozen)


class Workspace:
    def __init__(self, pool: JobPool) -> None:
        self.cache = Cache()
        self.datasets: dict[str, Dataset] = {}
        self.last_opened: str | None = None
        self.uploads: dict[str, tuple[Upload, tuple[Decision, ...]]] = {}
        """For each uploaded data set, what it was read from and the decisions made."""
        self._pool = pool
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.RLock()

    def add(self, data: Dataset) -> str:
        """Keeps a data set and returns its name, which is numbered if other data already has it."""
        with self._lock:
            for number in count(1):
                named = data if number == 1 else data.replace(name=f"{data.name} ({number})")
                if self.datasets.setdefault(named.name, named).fingerprint == named.fingerprint:
                    break
        return named.name

    def read(self, upload: Upload, open_name: str | None = None) -> str:
        """Reads an upload and returns its data set's name. If reading fails, nothing changes.

        A new reading of the same files takes the place of the earlier one. A sample sheet on
        its own is for the data set `open_name`.
        """
        if upload.sheet and not upload.files:
            return self._read_sheet(upload.sheet, open_name)
        reading = read_with_decisions(*upload.files, samples=upload.sheet, options=upload.options)
        with self._lock:
            earlier = (name for name, (old, _) in self.uploads.items() if old.files == upload.files)
            if name := next(earlier, None):
                self.datasets[name] = reading.dataset.replace(name=name)
            else:
                name = self.add(reading.dataset)
            self.uploads[name] = (upload, reading.decisions)
        return name

    def _read_sheet(self, sheet: File, name: str | None) -> str:
        if name in self.uploads:
            upload = self.uploads[name][0]
            return self.read(Upload(upload.files, sheet, replace(upload.options, label=None)))
        if name not in self.datasets:
            raise InputError(f"{sheet.name}: a sample sheet needs its table. Upload that as well.")
        joined = join_samples(self.datasets[name], read_samples(sheet))
        return self.add(joined.replace(name=f"{name} with {sheet.name}"))

    def remove(self, name: str) -> None:
        """Forgets a data set, and every result that may have come from it."""
        with self._lock:
            self.datasets.pop(name, None)
            self.uploads.pop(name, None)
            self.release()

    def start(self, slot: Hashable, step: Callable[..., R], *args: object) -> Job[R]:
        """The job that runs a step, started if need be. A slot holds one job at a time: the
        job that it held before is cancelled, unless another slot wants it too.
        """
        key = step_key(step, args)
        with self._lock:
            job = next((job for job in self._jobs.values() if job.key == key), None)
            job = job or self._pool.start(
                key, lambda report: step(self.cache, *args, progress=report)
            )
            before, self._jobs[slot] = self._jobs.get(slot), job
            self._cancel_if_unwanted(before)
        return cast(Job[R], job)

    def stop(self, slot: Hashable) -> None:
        """Empties a slot."""
        with self._lock:
            self._cancel_if_unwanted(self._jobs.pop(slot, None))

    def release(self) -> None:
        """Gives back the memory and threads of everything that can be computed again."""
        with self._lock:
            for slot in list(self._jobs):
                self.stop(slot)
            self.cache.clear()

    def _cancel_if_unwanted(self, job: Job[Any] | None) -> None:
        if job and job not in self._jobs.values():
            job.cancel()

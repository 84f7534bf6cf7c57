"""One user's data sets, cached results and jobs."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from inspect import signature
from itertools import count
from typing import Any, TypeVar, cast

from ..dataset import Dataset
from ..readers import File, join_samples, read_samples, read_with_decisions
from ..report.section import Section
from .cache import Cache, step_key
from .jobs import Job, JobPool
from .study import Study, Upload

COPIES_CACHED = 8

R = TypeVar("R")


class Workspace:
    def __init__(self, pool: JobPool) -> None:
        self.cache = Cache()
        self.studies: dict[str, Study] = {}
        self.sections: dict[tuple[str, str], Section] = {}
        """What has been shown, by data set and title."""
        self._shelves: dict[str, dict[str, Any]] = {}
        self.last_opened: str | None = None
        self._pool = pool
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.RLock()

    def add(self, data: Dataset) -> str:
        """Keeps a data set and returns its name, which is numbered if other data already has it."""
        with self._lock:
            for number in count(1):
                named = data if number == 1 else data.replace(name=f"{data.name} ({number})")
                study = self.studies.setdefault(named.name, Study.of(named))
                if study.whole.fingerprint == named.fingerprint:
                    break
            # Too small a cache would compute a large table's early steps again on every rerun.
            self.cache.budget = max(self.cache.budget, COPIES_CACHED * data.values.nbytes)
        return named.name

    def keep(self, study: Study) -> None:
        """Puts a changed study in the place of the one with its name."""
        self.studies[study.whole.name] = study

    def read(self, upload: Upload) -> str:
        """Reads an upload and returns its data set's name. If reading fails, nothing changes.

        A new reading of the same files keeps the earlier one's sheet and choices. It takes its
        place too, unless that has been edited since.
        """
        studies = list(self.studies.values())
        earlier = next(
            (s for s in studies[::-1] if s.upload and s.upload.files == upload.files), None
        )
        if earlier and earlier.upload and upload == Upload(upload.files):
            upload = earlier.upload
        reading = read_with_decisions(*upload.files, samples=upload.sheet, options=upload.options)
        with self._lock:
            if earlier and not earlier.edited:
                study = Study.of(reading.dataset.replace(name=earlier.whole.name))
            else:
                study = self.studies[self.add(reading.dataset)]
            if earlier and not study.edited:
                study = study.with_choices_of(earlier)
            self.keep(study.changed(upload=upload, decisions=reading.decisions))
        return study.whole.name

    def join(self, name: str, sheet: File) -> str:
        """Joins a sample sheet to a data set. An example stays as it is, beside a joined copy."""
        study = self.studies[name]
        if study.upload and not study.columns and not study.edited:
            options = replace(study.upload.options, label=None)
            return self.read(Upload(study.upload.files, sheet, options))
        joined = join_samples(study.whole, read_samples(sheet), sheet.name)
        if not study.upload and not study.edited:
            return self.add(joined.replace(name=f"{name} with {sheet.name}"))
        self.keep(study.changed(whole=joined).with_sheet(joined.samples, study.included))
        return name

    def remove(self, name: str) -> None:
        """Forgets a data set, and every result that may have come from it."""
        with self._lock:
            self.studies.pop(name, None)
            self.release()

    def shelf(self, kind: str) -> dict[str, Any]:
        """The user's other belongings of one kind, such as abstracts or panels, by name."""
        return dict(self._shelves.get(kind, {}))

    def shelve(self, kind: str, name: str, item: object) -> None:
        """Keeps an item, which must be plain data, in the place of any with its name."""
        with self._lock:
            self._shelves[kind] = self.shelf(kind) | {name: item}

    def unshelve(self, kind: str, name: str) -> None:
        with self._lock:
            self._shelves[kind] = {k: v for k, v in self.shelf(kind).items() if k != name}

    def record(self, section: Section) -> None:
        with self._lock:
            self.sections[section.subject, section.title] = section

    def start(self, slot: Hashable, step: Callable[..., R], *args: object) -> Job[R]:
        """The job that runs a step, started if need be. A slot holds one job at a time: the
        job that it held before is cancelled, unless another slot wants it too.
        """
        key = step_key(step, args)

        def work(job: Job[Any]) -> R:
            watch = {"watch": job.watch} if "watch" in signature(step).parameters else {}
            return step(self.cache, *args, progress=job.report, **watch)

        with self._lock:
            job = next((job for job in self._jobs.values() if job.key == key), None)
            job = job or self._pool.start(key, work)
            before, self._jobs[slot] = self._jobs.get(slot), job
            self._cancel_if_unwanted(before)
        return cast(Job[R], job)

    def is_running(self, step: Callable[..., object], *args: object) -> bool:
        return any(job.key == step_key(step, args) for job in list(self._jobs.values()))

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

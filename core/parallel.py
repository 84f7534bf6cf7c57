"""Independent pieces of work, run wherever `joblib.parallel_config` says."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs

from .progress import Progress, portion

T = TypeVar("T")
R = TypeVar("R")


def fan_out(
    work: Callable[[T, Progress | None], R], tasks: Sequence[T], progress: Progress | None = None
) -> list[R]:
    """`work(task, progress)` for each task, in order. Each task must bring its own seed.

    Both must be picklable. Only work that runs in this thread is given a progress callback.
    """
    in_this_thread = effective_n_jobs(None) == 1
    calls = (
        delayed(work)(task, portion(progress, number, len(tasks)) if in_this_thread else None)
        for number, task in enumerate(tasks)
    )
    results = []
    for number, result in enumerate(Parallel(return_as="generator")(calls)):
        results.append(result)
        portion(progress, number, len(tasks))(1)
    return results

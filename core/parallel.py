"""Independent pieces of work, run wherever `joblib.parallel_config` says."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from .progress import Progress, portion

T = TypeVar("T")
R = TypeVar("R")


def fan_out(
    work: Callable[[T, Progress | None], R], tasks: Sequence[T], progress: Progress | None = None
) -> list[R]:
    """`work(task, progress)` for each task, in order. Each task must bring its own seed.

    Both must be picklable. Only work that runs in this thread is given a progress callback.
    """
    answers: Iterable[R]
    if effective_n_jobs(None) == 1:
        answers = (work(task, portion(progress, n, len(tasks))) for n, task in enumerate(tasks))
    else:
        answers = Parallel(return_as="generator")(delayed(_alone)(work, task) for task in tasks)
    results = []
    for number, answer in enumerate(answers):
        results.append(answer)
        portion(progress, number, len(tasks))(1)
    return results


def _alone(work: Callable[[T, None], R], task: T) -> R:
    """On one thread, so that the result does not depend on the worker's number of cores."""
    with parallel_config("sequential"), threadpool_limits(1):
        return work(task, None)

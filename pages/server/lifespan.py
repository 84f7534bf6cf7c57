"""Starting, saving and tidying between requests, and stopping."""

import ctypes
import gc
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count

import pyarrow
import streamlit as st
from filelock import BaseFileLock, FileLock, Timeout
from threadpoolctl import threadpool_limits

from core.errors import InputError
from core.genes import GeneDictionary
from core.workspace import steps
from core.workspace.jobs import LOG

from .state import check_address, registry

IDLE_CPU_SHARE = 0.1
SAVE_SECONDS = 1
SWEEP_SECONDS = 5
HOUR = 3600
LAST_SECONDS = 1.0


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    try:
        check_address()
        claim = _claim_data_folder()
    except InputError as error:
        print(f"\n{error}", file=sys.stderr, flush=True)
        os._exit(1)  # An exception would bury the message in the server's traceback.

    # The workers are stopped outright, and joblib would remark on tidying up after them.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    stopping = threading.Event()
    threading.Thread(target=_keep_house, args=[stopping], daemon=True).start()
    try:
        # Jobs and sessions already run side by side, so BLAS threads would only compete.
        with threadpool_limits(1):
            yield
    finally:
        stopping.set()
        registry().close()
        for worker in multiprocessing.active_children():
            worker.terminate()
        claim.release()
        # All is saved. A page that is still computing would keep Python from exiting.
        timer = threading.Timer(LAST_SECONDS, os._exit, [0])
        timer.daemon = True
        timer.start()


def _claim_data_folder() -> BaseFileLock:
    """Two servers on one folder would overwrite each other's saves."""
    folder = registry().settings.data
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        claim = FileLock(folder / "lock")
        claim.acquire(timeout=LAST_SECONDS)
    except Timeout as error:
        raise InputError(
            f"Another markerlab is running on {folder}. Use that one, or give this one a folder "
            "of its own with --data or MARKERLAB_DATA."
        ) from error
    except OSError as error:
        raise InputError(f"The data folder {folder} cannot be used: {error.strerror}.") from error
    return claim


def _keep_house(stopping: threading.Event) -> None:
    gc.freeze()
    _attempt(registry().resume_jobs)
    chores = {HOUR: _hourly, SWEEP_SECONDS: _sweep, SAVE_SECONDS: registry().save_all}
    # Each after so many quiet seconds, so that no page has to share the processor with it.
    warm_ups: list[tuple[int, Callable[[], object]]] = [
        (1, GeneDictionary.default),
        (1, steps.load_all),
        (10, _load_lexicon),
    ]
    quiet = 0
    for second in count():
        for interval, chore in chores.items():
            if second % interval == 0:
                _attempt(chore)
        used = time.process_time()
        if stopping.wait(1):
            return
        quiet = quiet + 1 if time.process_time() - used < IDLE_CPU_SHARE else 0
        if warm_ups and quiet >= warm_ups[0][0]:
            _attempt(warm_ups.pop(0)[1])
            _give_back_memory()


def _load_lexicon() -> None:
    from core.literature.lexicon import Lexicon

    Lexicon.of(GeneDictionary.default())


def _attempt(chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception:
        LOG.exception("Housekeeping failed")


def _hourly() -> None:
    registry().expire()
    gc.unfreeze()  # The next sweep finds the garbage among what was frozen.


def _sweep() -> None:
    """Streamlit collects garbage after every rerun, which is quick only if what lasts is frozen."""
    released = registry().sweep()
    if released:
        gc.unfreeze()
    gc.collect()
    gc.freeze()
    if released:
        _give_back_memory()


def _give_back_memory() -> None:
    """glibc and Arrow keep freed memory unless they are asked for it."""
    pyarrow.default_memory_pool().release_unused()
    if trim := sys.platform == "linux" and getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)

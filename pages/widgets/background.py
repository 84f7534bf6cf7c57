"""Running steps as jobs, with a progress bar each."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from core.workspace import Job
from core.workspace.cache import step_key

from . import session

POLL_SECONDS = 0.5

R = TypeVar("R")


class Background:
    """One page's jobs. Ask for each result, then call `show_progress`."""

    def __init__(self, page: str) -> None:
        self._page = page
        self._workspace = session.workspace()
        self._running: dict[str, Job[Any]] = {}
        self._previews: dict[str, Callable[[Any], object]] = {}

    def result(
        self,
        title: str,
        step: Callable[..., R],
        *args: object,
        preview: Callable[[Any], object] | None = None,
        start: bool = True,
    ) -> R | None:
        """The step's result, or None while it runs. Asking with new arguments cancels the old.

        `preview` draws what the running step last gave to its `watch` callback. Without
        `start`, the step is only followed if it runs already.
        """
        cache = self._workspace.cache
        if step_key(step, args) in cache:
            self.stop(title)
            return step(cache, *args)
        if not start and not self._workspace.is_running(step, *args):
            return None
        job = self._workspace.start(self._slot(title), step, *args)
        if job.future.done():
            self.stop(title)  # So that a failed job is tried afresh.
            return job.future.result()
        self._running[title] = job
        if preview:
            self._previews[title] = preview
        return None

    def stop(self, title: str) -> None:
        self._workspace.stop(self._slot(title))

    def show_progress(self) -> None:
        """Bars for the running jobs. The page reruns as soon as one of them ends."""

        @st.fragment(run_every=POLL_SECONDS)
        def bars() -> None:
            session.workspace()  # Someone is watching, so the workspace is not idle.
            if any(job.future.done() for job in self._running.values()):
                st.rerun()
            for column, (title, job) in zip(
                st.columns(len(self._running)), self._running.items(), strict=True
            ):
                column.progress(job.share_done, f"{title}: {job.share_done:.0%}")
            for title, draw in self._previews.items():
                if (latest := self._running[title].preview) is not None:
                    draw(latest)

        if self._running:
            bars()

    def _slot(self, title: str) -> tuple[str, str, str]:
        return session.tab_id(), self._page, title

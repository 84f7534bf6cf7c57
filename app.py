"""markerlab's navigation and process lifespan."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from core.errors import InputError
from core.genes import GeneDictionary
from pages import FOLDER, script
from pages.widgets import session, sidebar
from pages.widgets.cookie import WorkspaceCookie
from pages.widgets.text import literal

NAVIGATION = {
    "home": ("Home", "home"),
    "upload": ("Upload", "upload"),
    "gene_search": ("Gene search", "search"),
    "clustering": ("Clustering", "account_tree"),
    "ga_spectra": ("GA spectra", "ssid_chart"),
    "accuracy": ("Accuracy comparison", "fact_check"),
}
SWEEP_SECONDS = 60


def main() -> None:
    # The icon comes first, or the browser fetches the page's own from Google.
    st.set_page_config(page_icon=FOLDER / "icon.svg", layout="wide")
    page = st.navigation(
        [
            st.Page(script(name), title=title, icon=f":material/{icon}:")
            for name, (title, icon) in NAVIGATION.items()
        ]
    )
    st.set_page_config(f"{page.title} · markerlab")
    sidebar.choose_data()
    try:
        page.run()
    except InputError as error:
        st.error(literal(str(error)), icon=":material/error:")


async def keep_house() -> None:
    await asyncio.to_thread(GeneDictionary.default)
    # Streamlit collects garbage after every rerun. Frozen objects are not gone through again.
    gc.freeze()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        session.REGISTRY.sweep()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    housekeeping = asyncio.create_task(keep_house())
    try:
        # Jobs and sessions already run side by side, so BLAS threads would only compete.
        with threadpool_limits(1):
            yield
    finally:
        housekeeping.cancel()
        session.REGISTRY.pool.close()


app = st.App(main, lifespan=lifespan, middleware=[Middleware(WorkspaceCookie)])

"""Running a page through AppTest."""

import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

from core.workspace import Visitor
from pages.server.state import registry

SCRIPT = Path(__file__).parent / "run_app.py"
QUICK = {"ga_runs": 2, "ga_generations": 3, "accuracy_repeats": 1, "accuracy_folds": 2}


def visit(page, data=None, **state):
    app = AppTest.from_file(SCRIPT, default_timeout=60)
    for key, value in (QUICK | state).items():
        app.session_state[key] = value
    app.run()
    if data is not None:
        workspace(app).add(data)
    return settle(app.switch_page(f"../pages/{page}.py"))


def workspace(app):
    return registry().workspace(Visitor("test", sees_all=True), app.session_state["workspace"])


def settle(app):
    while app.run().get("progress"):
        time.sleep(0.1)
    assert not app.exception
    assert "a fault of its own" not in said(app)
    return app


def said(app):
    messages = [*app.info, *app.warning, *app.error, *app.caption]
    return " ".join(m.value for m in messages).replace("\\", "").replace("\N{WORD JOINER}", "")


def charts(app):
    return len(app.get("vega_lite_chart"))

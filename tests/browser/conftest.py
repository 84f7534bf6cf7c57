import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser(unavailable):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        unavailable("needs Chromium on the PATH, or its path in CHROMIUM")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """A freshly started app: the checkout's, or the installed command in MARKERLAB_COMMAND."""
    installed = os.environ.get("MARKERLAB_COMMAND")
    command = (
        [installed] if installed else [sys.executable, "-m", "streamlit", "run", ROOT / "app.py"]
    )
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    folder = tmp_path_factory.mktemp("server")
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, f"--server.port={address[1]}", "--server.headless=true"],
            cwd=folder,
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(address) == 0 or process.poll() is not None:
                    break
            time.sleep(0.1)
        yield "http://{}:{}".format(*address)
    finally:
        process.terminate()
        process.wait(30)
    assert "Traceback" not in (text := (folder / "log").read_text()), text


class Visitor:
    def __init__(self, page):
        self.page = page

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(
            title.replace("Home", "markerlab")
        )

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def sees_charts(self, count):
        """Waits for all work to end, and for this many painted charts."""
        self.waits()
        painted = self.page.get_by_test_id("stVegaLiteChart").filter(
            has=self.page.locator(".marks")
        )
        expect(painted).to_have_count(count)

    def waits(self):
        expect(self.page.get_by_test_id("stProgress")).to_have_count(0)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )

    def clicks(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()

    def types(self, label, text):
        self.waits()
        field = self.page.locator(f'input[aria-label="{label}"]')
        field.fill(text)
        field.press("Enter")

    def chooses(self, label, option):
        self.waits()
        self.clicks(label, "combobox")
        self.clicks(option, "option")

    def uploads(self, name, content, uploader=0):
        self.waits()
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").nth(uploader).set_input_files(file)

    def downloads(self, name):
        self.waits()
        with self.page.expect_download() as started:
            self.clicks(name)
        return started.value.suggested_filename, started.value.path().read_bytes()


@pytest.fixture
def visit(browser, server):
    """Opens a path in a browser of its own, which may ask nothing of any other address."""
    contexts, outside = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def open_path(path):
        contexts.append(browser.new_context(viewport={"width": 1400, "height": 1400}))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        contexts[-1].route(lambda url: not url.startswith(server), refuse)
        page = contexts[-1].new_page()
        page.goto(f"{server}/{path}")
        return Visitor(page)

    yield open_path
    for context in contexts:
        context.close()
    assert outside == []

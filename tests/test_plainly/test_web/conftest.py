import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from support import free_port

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Server:
    """The real command."""

    def __init__(self, log):
        self.log = log
        self.port = free_port()
        self.start()

    def start(self):
        with self.log.open("a") as errors:
            command = ["plainly", "serve", "--port", str(self.port)]
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        self.url = re.search(r"http\S+", self._process.stdout.readline())[0]

    def stop(self):
        self._process.kill()
        self._process.communicate()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("server") / "log")
    yield running
    running.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)


@pytest.fixture
def page(browser):
    page = browser.new_context().new_page()
    page.set_default_timeout(90_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    page.context.close()
    assert errors == []

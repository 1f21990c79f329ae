import threading
from pathlib import Path

import pytest

from rectoverso.preview.server import Server
from rectoverso.preview.watcher import Watcher


@pytest.fixture
def serve():
    """Starts the live preview of a folder."""
    stop = threading.Event()
    running = []

    def start(path="cards"):
        server = Server(0)
        server.watcher = Watcher([Path(path)])
        thread = threading.Thread(target=server.serve, args=(server.watcher, stop))
        running.append((server, thread))
        thread.start()
        return server

    yield start
    stop.set()
    for server, thread in running:
        thread.join()
        server.server_close()


@pytest.fixture(scope="module")
def window(chromium):
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context


@pytest.fixture
def page(window):
    """A tab in which any uncaught exception fails the test."""
    exceptions = []
    with window.new_page() as tab:
        tab.on("pageerror", lambda exception: exceptions.append(exception.stack))
        yield tab
    assert exceptions == []


@pytest.fixture
def show(author, serve, page):
    """Writes a deck and opens its live preview, without starting sympy unless asked to."""

    def open_page(deck, choices="verdicts=off"):
        author.write(deck)
        page.goto(f"{serve().url}#{choices}")
        page.locator(".deck").first.wait_for(state="attached")
        return page

    return open_page

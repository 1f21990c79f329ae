import os
import shutil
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


@pytest.fixture(scope="session")
def browser(request):
    """Chromium, or with TEST_FIREFOX=firefox-esr that program, through WebDriver BiDi."""
    if not (name := os.environ.get("TEST_FIREFOX")):
        yield request.getfixturevalue("chromium")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which(name)
        with playwright.firefox.launch(channel="moz-firefox", executable_path=path) as firefox:
            yield firefox


@pytest.fixture
def chromium_only(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot do this in Firefox")


@pytest.fixture(scope="module")
def window(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=10_000)
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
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


@pytest.fixture
def publish(author, page):
    """Writes a deck and opens its site, from the disk."""

    def open_page(deck=None, choices=""):
        if deck:
            author.write(deck)
        assert author.run("fix").status == 0
        assert author.run("preview", "-o", "site").status == 0
        page.goto(f"{(author.folder / 'site/index.html').as_uri()}#{choices}")
        page.locator(".panel, .entry .card, .stage .card").first.wait_for()
        return page

    return open_page


@pytest.fixture(params=["author", "learner"])
def either(request, show, publish):
    """Opens the list of a deck on each of the two pages in turn."""

    def open_page(deck, name, choices=""):
        if request.param == "author":
            return show(deck, f"verdicts=off&deck={name}&{choices}")
        return publish(deck, f"deck={name}&{choices}")

    return open_page

"""How long the two pages keep their readers waiting: python tests/bench/preview.py

The real command serves a generated project, from an empty cache, to a headless Chromium of
1280 × 900. Verdicts are on, as by default, so sympy works in the background throughout.

- start: from launching the command to its printing the address; it compiles the whole project.
- first screen: from the request, in a new tab with nothing cached, to the frame in
  which every card in the window is typeset and MathJax's fonts have loaded.
- whole page: from the same request to the frame that also has the deck tree, which comes with the
  rest of the cards.
- save: from writing the first deck file, with one new formula in a card in the window, to the
  frame in which that formula is typeset.
- search: from the first text typed in the search box to the frame that shows its cards.

The site of the same project is then written, and opened from the disk:

- home: from the request to the frame that shows the decks.
- chapter: from the request for the last chapter's address to its first screen, as above.
- study: the same for the first question of every card, shuffled, which needs all the cards.

Each figure of a page is the median of the runs, followed by the slowest.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from decks import write_project
from playwright.sync_api import sync_playwright

PAUSE_MILLISECONDS = 1000
# Resolves, with the time of day in milliseconds, after the first frame that meets a condition.
WHEN = """() => new Promise((resolve) => {
  const look = () => (%s) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
SCREEN_IS_TYPESET = """document.querySelector("mjx-container") && document.fonts.status === "loaded"
  && [...document.querySelectorAll(".pair:empty")]
    .every((pair) => pair.getBoundingClientRect().top > innerHeight)"""
SHOWS_FORMULA = """[...document.querySelectorAll(".entry:first-child mjx-container")]
  .some((formula) => formula.textContent === "%d")"""


def pause(page):
    page.wait_for_timeout(PAUSE_MILLISECONDS)
    return time.time()


def when(page, condition):
    return page.evaluate(WHEN % condition) / 1000


def measure(window, url, deck, run):
    first_text = re.compile(r"((?:recto|cloze): \|\n +)(?:\$\d+\$ )?")
    number = 1000 + run
    edited = first_text.sub(rf"\1${number}$ ", deck.read_text(encoding="utf-8"), count=1)
    with window.new_page() as page:
        started = pause(page)
        page.goto(url, wait_until="commit")
        times = {"first screen": when(page, SCREEN_IS_TYPESET) - started}
        times["whole page"] = when(page, 'document.querySelector(".deck")') - started

        started = pause(page)
        deck.write_text(edited, encoding="utf-8")
        times["save"] = when(page, SHOWS_FORMULA % number) - started

        started = pause(page)
        page.fill("#search", "serie bornee")
        times["search"] = when(page, '!document.querySelector("#clear").hidden') - started
        return times


def measure_site(window, url, chapter):
    views = {
        "site: home": ("", 'document.querySelector(".panel")'),
        "site: chapter": (f"#{urlencode({'deck': chapter})}", SCREEN_IS_TYPESET),
        "site: study": ("#study=on&shuffle=1", 'document.querySelector(".stage .card")'),
    }
    times = {}
    for name, (choices, condition) in views.items():
        with window.new_page() as page:
            started = pause(page)
            page.goto(url + choices, wait_until="commit")
            times[name] = when(page, condition) - started
    return times


def report(results):
    for name in results[0]:
        times = [result[name] for result in results]
        print(f"  {name:<13} {statistics.median(times):.2f} s ({max(times):.2f} s)")


def benchmark(window, folder, cards, files, runs):
    write_project(folder / "cards", cards, files)
    command = [sys.executable, "-m", "rectoverso", "preview"]
    options = {
        "cwd": folder,
        "env": os.environ | {"XDG_CACHE_HOME": str(folder / "cache")},
        "stdout": subprocess.PIPE,
        "text": True,
    }
    started = time.time()
    with subprocess.Popen([*command, "--no-browser"], **options) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            print(
                f"{cards:,} cards in {files} files\n  start         {time.time() - started:.2f} s"
            )
            deck = folder / "cards" / "chapitre-0.yaml"
            report([measure(window, url, deck, run) for run in range(runs)])
        finally:
            server.terminate()
    started = time.time()
    subprocess.run([*command, "-o", "site"], check=True, stderr=subprocess.DEVNULL, **options)
    print(f"  site: written {time.time() - started:.2f} s")
    last = (folder / "cards" / f"chapitre-{files - 1}.yaml").read_text(encoding="utf-8")
    url, chapter = (folder / "site" / "index.html").as_uri(), re.search("deck: (.*)", last)[1]
    report([measure_site(window, url, chapter) for _ in range(runs)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cards", type=int, default=10_000)
    parser.add_argument("--files", type=int, nargs="+", default=[100, 10, 1])
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        # Opening a window costs Chromium seconds of work, which is not the preview's.
        window = browser.new_context(viewport={"width": 1280, "height": 900})
        window.new_page().wait_for_timeout(3 * PAUSE_MILLISECONDS)
        for files in arguments.files:
            with tempfile.TemporaryDirectory() as folder:
                benchmark(window, Path(folder), arguments.cards, files, arguments.runs)


if __name__ == "__main__":
    main()

"""The two people of the tests: an author with a folder, and a learner with the real Anki."""

import html
import re
import subprocess
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection, ImportAnkiPackageRequest

import rectoverso
from rectoverso.cli import main

REPOSITORY = Path(__file__).parent.parent


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Author:
    def __init__(self, folder, capsys):
        self.folder = folder
        self._capsys = capsys

    def write(self, content, name="cards/deck.yaml"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def read(self, name="cards/deck.yaml"):
        return (self.folder / name).read_bytes().decode()

    def edit(self, old, new, name="cards/deck.yaml"):
        assert old in self.read(name)
        self.write(self.read(name).replace(old, new).encode(), name)

    def run(self, *arguments):
        status = main(list(map(str, arguments)))
        return Run(status, *self._capsys.readouterr())

    def check(self, content):
        self.write(content)
        return rectoverso.check()

    def problems(self, content):
        """The code, line and column of each diagnostic."""
        return [(d.code, d.span.line, d.span.column) for d in self.check(content).diagnostics]

    def content(self, content):
        """What the only note of a faultless deck shows."""
        report = self.check(content)
        assert report.diagnostics == []
        (note,) = report.notes
        return note.content

    def build(self, content=None, *arguments, **options):
        if content is not None:
            self.write(content)
        report = rectoverso.build(*arguments, **options)
        assert report.ok, report.diagnostics
        return report


def card(**texts):
    """A card whose texts stand in `|` blocks, where YAML alters nothing."""
    blocks = (f"{key}: |\n{textwrap.indent(text, '    ')}\n" for key, text in texts.items())
    return "- " + "  ".join(blocks)


def deck(*ids, name="D"):
    cards = "".join(f"- {{id: {id}, recto: q{id}, verso: r{id}}}\n" for id in ids)
    return f"deck: '{name}'\ncards:\n{cards}"


def git(*arguments, folder=None):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    return subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True)


class Learner:
    def __init__(self, folder):
        folder.mkdir()
        self.collection = Collection(str(folder / "collection.anki2"))

    def receive(self, *packages):
        for package in packages:
            self.collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(package)))
        return self

    @property
    def notes(self):
        return [self.collection.get_note(id) for id in sorted(self.collection.find_notes(""))]

    @property
    def cards(self):
        return self.search("")

    def search(self, query):
        ids = self.collection.find_cards(query, order="c.due, c.ord")
        return [self.collection.get_card(id) for id in ids]

    def note(self, id):
        (found,) = (note for note in self.notes if note["Id"] == id)
        return found

    def review(self, card):
        # Anki reads the clock twice, and Check Database repairs a review that spans two seconds.
        time.sleep(0.1 if time.time() % 1 > 0.9 else 0)
        card.start_timer()
        self.collection.sched.answerCard(card, 3)

    def description(self, deck):
        return html.unescape(self.collection.decks.by_name(deck)["desc"])

    def assert_sound(self):
        assert not self.collection.get_empty_cards().notes
        media = self.collection.media.check()
        assert not media.missing
        message, is_clean = self.collection.fix_integrity()
        assert is_clean, message


def visible(side):
    """The text of a rendered side, roughly as a browser would show it before MathJax."""
    body = re.sub(
        r'<(style|script|template)\b.*?</\1>|<div class="rv-deck.*?</div>', "", side, flags=re.S
    )
    return " ".join(html.unescape(re.sub("<[^>]*>", "", body)).split())


def formulas(side):
    without_style = re.sub(r"<style>.*?</style>| data-cloze=\"[^\"]*\"", "", side, flags=re.S)
    found = re.findall(r"\\([(\[])((?:[^\\]|\\[^)\]])*)\\[)\]]", without_style)
    return [html.unescape(tex) for _, tex in found]

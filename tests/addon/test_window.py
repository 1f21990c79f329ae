"""The built add-on, installed in Anki's real window."""

import os
import shutil
import sys
from pathlib import Path

import genanki
import pytest
from anki_window import AnkiWindow, needs_window

from rectoverso.workspace import addon, desktop

DECK = """
    deck: Maths
    cards:
      - {id: a, recto: Question A, verso: Answer A}
      - {id: b, recto: Question B, verso: Answer B}
"""
HELPERS = """
    from aqt.qt import *
    from aqt.import_export.importing import import_file

    def dialogs(name):
        return [w for w in mw.app.topLevelWidgets() if type(w).__name__ == name and w.isVisible()]

    def press(dialog, label):
        next(b for b in dialog.findChildren(QPushButton) if b.text() == label).click()

    def choose(label):
        next(a for a in mw.findChildren(QAction) if a.text() == label).trigger()

    def note(id):
        return mw.col.get_note(*mw.col.find_notes(f"Id:{id}"))
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Anki's data folder, once Anki itself has installed the add-on."""
    folder = tmp_path_factory.mktemp("installed")
    (file := folder / addon.FILE_NAME).write_bytes(addon.to_bytes())
    with AnkiWindow(folder / "anki") as anki:
        assert anki.run(f"mw.addonManager.install({str(file)!r}).compatible")
    return folder / "anki"


@pytest.fixture
def base(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("ANKI_BASE", str(tmp_path / "anki"))
    monkeypatch.setattr(desktop, "_start", lambda folder: False)
    return shutil.copytree(installed, tmp_path / "anki")


def read_report(anki, button="Close"):
    anki.wait("dialogs('Report')")
    return anki.run(f"""
        (report,) = dialogs("Report")
        label = report.findChild(QLabel)
        assert label.textFormat() == Qt.TextFormat.PlainText
        texts = [label.text(), *(box.toPlainText() for box in report.findChildren(QPlainTextEdit))]
        press(report, {button!r})
        "\\n".join(texts)
    """)


def open_file(anki, path):
    anki.run(f"import_file(mw, {str(Path(path).absolute())!r})")


@needs_window
def test_opening_a_package(author, base):
    (package,) = author.build(DECK).packages
    older = shutil.copy(package, "older.apkg")
    with AnkiWindow(base) as anki:
        anki.run(HELPERS)
        open_file(anki, package)
        assert "“Maths” has been updated.\n• 2 notes added" in read_report(anki)
        anki.wait("mw.state == 'deckBrowser'")
        anki.run("n = note('a'); n['Verso'] = 'Mine'; n.add_tag('marked'); mw.col.update_note(n)")
        anki.run("aqt.dialogs.open('Browser', mw, card=note('a').cards()[0]) and None")

        author.edit("Answer A", "Corrected")
        open_file(anki, *author.build().packages)
        assert "a (Verso)\nMine" in read_report(anki)
        assert anki.run("note('a')['Verso'], note('a').tags") == ["Corrected", ["marked"]]

        open_file(anki, older)
        assert "is older" in read_report(anki)
        assert "Rectoverso Update" in anki.run("mw.form.actionUndo.text()")
        anki.run("mw.form.actionUndo.trigger()")
        anki.wait("note('a')['Verso'] == 'Mine'")

        genanki.Package(genanki.Deck(7, "Theirs")).write_to_file("theirs.apkg")
        open_file(anki, "theirs.apkg")
        anki.wait("dialogs('ImportDialog')")
        assert anki.run("dialogs('ImportDialog')[0].reject(); dialogs('Report')") == []


@needs_window
def test_following_a_deck_in_french(author, base, site):
    site.pages["/decks.apkg"] = author.build(DECK).packages[0].read_bytes()
    window = AnkiWindow(base, "fr_FR")
    with window as anki:
        anki.run(HELPERS)
        anki.run("choose('Suivre un paquet…'); (dialog,) = dialogs('FollowDialog')")
        assert site.requests == []
        anki.run(f"dialog.address.setText('{site.address}/typo'); press(dialog, 'Suivre')")
        anki.wait("'404' in dialog.status.text()")
        anki.run(f"dialog.address.setText('{site.address}/decks.apkg'); press(dialog, 'Suivre')")
        assert "2 notes ajoutées" in read_report(anki, "Fermer")
        assert anki.run("dialog.listing.count()") == 1

    author.edit("Answer A", "Corrected")
    site.pages["/decks.apkg"] = author.build().packages[0].read_bytes()
    with window as anki:
        anki.run(HELPERS)
        assert "1 note modifiée" in read_report(anki, "Fermer")

        site.pages["/decks.apkg"] = lambda request: request.answer(503)
        site.requests.clear()
        anki.run("aqt.gui_hooks.profile_did_open()")
        anki.wait("import threading; not any('download' in t.name for t in threading.enumerate())")
        assert (site.requests, anki.run("dialogs('Report')")) == (["/decks.apkg"], [])
        anki.run("choose('Chercher les mises à jour')")
        assert "injoignable" in read_report(anki, "Fermer")

        anki.run("choose('Suivre un paquet…'); (dialog,) = dialogs('FollowDialog')")
        anki.run("dialog.listing.setCurrentRow(0); press(dialog, 'Ne plus suivre')")
        assert anki.run("dialog.listing.count(), mw.pm.profile['rectoverso_followed']") == [0, []]


@needs_window
def test_sync(author, base):
    author.write(DECK)
    author.write("deck: Physics\ncards: [{id: p, recto: P, verso: P}]", "cards/physics.yaml")
    with AnkiWindow(base) as anki:
        anki.run(HELPERS)
        first = author.run("sync")
        assert first.status == 0
        assert "In Anki (Learner): “Maths, Physics” has been updated." in first.out
        anki.run("mw.col.tags.bulk_add([note('a').id], 'mine')")
        author.edit("Answer A", "Corrected")
        author.edit("  - {id: b, recto: Question B, verso: Answer B}\n", "")
        assert "• 1 note changed\n• 1 card removed" in author.run("sync").out
        assert anki.run("note('a')['Verso'], note('a').tags") == ["Corrected", ["mine"]]
        assert "already up to date" in author.run("sync", "cards/physics.yaml").out
        assert anki.run("dialogs('Report')") == []
    assert list((base / "rectoverso-inbox").iterdir()) == []


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({}, "no-anki"),
        ({"prefs21.db": ""}, "no-addon"),
        (
            {
                "prefs21.db": "",
                "addons21/rectoverso/__init__.py": "",
                "addons21/rectoverso/meta.json": '{"disabled": true}',
            },
            "no-addon",
        ),
    ],
)
def test_sync_without_anki_or_the_addon_offers_it(author, monkeypatch, files, code):
    monkeypatch.setenv("ANKI_BASE", "anki")
    for name, text in files.items():
        author.write(text, f"anki/{name}")
    author.write(DECK)
    run = author.run("sync")
    assert (run.status, f"error[{code}]" in run.err) == (1, True)
    assert "Wrote build/rectoverso.ankiaddon" in run.out
    assert sum(path.is_file() for path in Path("anki").rglob("*")) == len(files)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Anki is a shell script")
def test_sync_starts_anki_and_withdraws_a_request_that_nobody_takes(author, monkeypatch):
    author.write("#!/bin/sh\necho $# > started\n", "bin/anki").chmod(0o755)
    author.write("", "anki/addons21/rectoverso/__init__.py")
    monkeypatch.setenv("PATH", f"{author.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ANKI_BASE", "anki")
    monkeypatch.setattr(desktop, "_TO_NOTICE", 0)
    monkeypatch.setattr(desktop, "_TO_START", 1)
    author.write(DECK)
    run = author.run("sync")
    assert (run.status, "Anki did not answer" in run.err) == (1, True)
    assert author.read("started") == "0\n"
    assert list(Path("anki/rectoverso-inbox").iterdir()) == []

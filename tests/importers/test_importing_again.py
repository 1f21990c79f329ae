import json
import os
import shutil

import pytest

from rectoverso.importers import import_sources
from rectoverso.importers.merge import Merge

DECK = "cards/notes.yaml"
SOURCE = """\
Q: What is the derivative of the sine?
A: The cosine, everywhere.

C: The [mean] of a Poisson law is also its variance.
"""
MORE = "\nQ: Who proved the last theorem?\nA: Wiles.\n"


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_same_source_gives_the_same_files_and_then_nothing(author, importing):
    importing(SOURCE)
    before = files_of(author.folder)
    assert importing().report.kept == 2
    assert files_of(author.folder) == before
    import_sources("notes.md", "other")
    assert files_of(author.folder / "other") == files_of(author.folder / "cards")


def test_new_cards_join_and_hand_edits_stay(author, importing):
    importing(SOURCE)
    author.edit("What is the derivative of the sine?", "Differentiate $\\sin$.", DECK)
    author.edit("cards:", "# mine\ncards:", DECK)
    author.edit("deck: notes", "deck: Renamed", DECK)
    author.edit("id: the-mean", "id: my-mean", DECK)
    edited = author.read(DECK)
    shutil.move(DECK, author.write("", "cards/moved/here.yaml"))
    found = importing(MORE + "\n" + SOURCE)
    assert author.read("cards/moved/here.yaml").startswith(edited)
    assert ([len(deck.cards) for deck in found.decks], found.problems) == ([3], [])


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("The cosine, everywhere.", "$\\cos$", 1),
        ("What is the derivative of the sine?", "Differentiate $\\sin$.", 1),
        ("sine?\nA: The cosine, everywhere.", "sine function?\nA: The cosine.", 1),
        ("also its variance", "its [variance]", 4),
    ],
)
def test_a_changed_source_is_reported_and_not_applied(author, importing, old, new, line):
    importing(SOURCE)
    before = author.read(DECK)
    for _ in range(2):
        assert importing(SOURCE.replace(old, new)).problems == [("source-changed", line)]
        assert author.read(DECK) == before


def test_a_note_with_an_id_is_followed_through_any_change(importing):
    importing("START\nBasic\nq\nBack: a\nID: 7\nEND\n")
    found = importing("START\nBasic\nother\nBack: thing\nID: 7\nEND\n", "renamed.md")
    assert (found.ids, found.problems) == (["7"], [("source-changed", 1)])


def test_a_file_of_the_same_name_is_another_source(importing):
    importing(SOURCE, "one/notes.md")
    found = importing(
        "Q: What is the derivative of the cosine?\nA: The sine, negated.", "two/notes.md"
    )
    assert (len(found.cards), found.problems) == (3, [])


def test_a_source_that_moved_is_still_followed(importing):
    importing(SOURCE, "one/notes.md")
    found = importing(SOURCE.replace("What is", "Give"), "two/renamed.md")
    assert (len(found.cards), found.problems) == (2, [("source-changed", 1)])


def test_the_ways_to_settle_a_change(author, importing):
    first_id = importing(SOURCE).ids[0]
    changed = SOURCE.replace("everywhere", "always").replace("also", "too")
    head, _, second = author.read(DECK).split("  - id: ")
    author.write(f"{head}  - id: {second}    allow: [source-changed]\n", DECK)
    found = importing(changed)
    assert (found.problems, found.ids[1]) == ([], first_id)
    assert found.cards[1]["verso"] == "The cosine, always."


def test_a_deleted_card_stays_deleted(author, importing):
    importing(SOURCE)
    author.write(author.read(DECK).rpartition("  - id: ")[0], DECK)
    found = importing()
    assert (len(found.cards), found.report.deleted) == (1, 1)


def test_without_its_record_an_import_still_duplicates_nothing(author, importing):
    importing(SOURCE)
    (author.folder / "cards/imported.json").unlink()
    author.edit("everywhere", "my way", DECK)
    found = importing(SOURCE + MORE)
    assert (len(found.cards), found.problems) == (3, [("source-changed", 1)])


def as_the_first_release_left_it(author, edits):
    """Its record has fewer keys, and its readers wrote other text."""
    records = json.loads(author.read("cards/imported.json"))
    for record in records:
        del record["scope"], record["edition"], record["reread"]
        record.update(edits, digest="0" * 16)
    author.write(json.dumps(records), "cards/imported.json")


@pytest.mark.parametrize("edits", [{}, {"question": "Another question altogether"}])
def test_a_new_edition_of_the_readers_brings_nothing_back(author, importing, edits):
    importing("Q: Which?\nA: The one that was there before.\n")
    author.write("- recto: mine\n  verso: b\n", DECK)
    as_the_first_release_left_it(author, edits)
    for _ in range(2):
        found = importing()
        assert (len(found.cards), found.report.deleted, found.problems) == (1, 1, [])


def test_an_old_draft_does_not_stand_for_a_card_of_its_author(author, importing):
    importing("**Ring** : a group with a product that distributes.\n")
    as_the_first_release_left_it(author, {})
    for _ in range(2):
        found = importing("#flashcards\nA ring?::a group with a product that distributes.\n")
        assert (len(found.cards), found.problems) == (2, [])


def saved_later(author):
    later = (author.folder / "cards/imported.json").stat().st_mtime + 1
    os.utime(author.folder / "notes.md", (later, later))


@pytest.mark.parametrize(("old", "is_cloned"), [("misread", False), ("**everywhere**", True)])
def test_an_upgrade_alone_draws_no_warning(author, importing, old, is_cloned):
    first = importing(SOURCE).ids[0]
    author.edit("everywhere", old, DECK)
    as_the_first_release_left_it(author, {})
    if is_cloned:
        saved_later(author)
    run = author.run("import", "notes.md")
    assert (run.err, run.out.count(f"would read differently: {first}\n")) == ("", 1)
    assert ((found := importing()).problems, found.report.reread) == ([], [])
    assert importing(SOURCE.replace("cosine", "sine")).problems == [("source-changed", 1)]


def test_an_edit_across_an_upgrade_is_reported_until_it_is_settled(author, importing):
    importing(SOURCE)
    as_the_first_release_left_it(author, {})
    author.edit("The cosine", "-The cosine", "notes.md")
    saved_later(author)
    for _ in range(2):
        assert importing().problems == [("source-changed", 1)]


def test_a_card_that_now_reads_better_can_be_taken(author, importing):
    importing(SOURCE)
    author.edit("everywhere", "misread", DECK)
    as_the_first_release_left_it(author, {})
    for _ in range(2):
        assert importing().problems == []
    head, _, second = author.read(DECK).split("  - id: ")
    author.write(f"{head}  - id: {second}", DECK)
    assert importing().cards[1]["verso"] == "The cosine, everywhere."


@pytest.mark.parametrize("saved", [DECK, "cards/imported.json", "cards/other.yaml"])
def test_a_save_during_an_import_stays_whole(author, importing, monkeypatch, saved):
    importing(SOURCE)
    author.write(MORE.replace("last", "other"), "other.md")
    after_the_save = {}

    def save_then_merge(merge, run=Merge.run):
        author.write("# saved\n- recto: q\n  verso: Answer 1 x\n", saved)
        after_the_save.update(files_of(author.folder))
        run(merge)

    author.write(SOURCE + MORE, "notes.md")
    monkeypatch.setattr(Merge, "run", save_then_merge)
    report = import_sources(["notes.md", "other.md"])
    assert [d.code for d in report.diagnostics] == ["unwritable-file"]
    assert files_of(author.folder) == after_the_save


def test_ids_are_unique_across_the_project(author):
    author.write('namespace = "n"', "rectoverso.toml")
    author.write("- id: q\n  recto: mine\n  verso: b\n", "mine/deck.yaml")
    author.write("Q: q\nA: a\n", "notes.md")
    import_sources("notes.md", "new")
    assert "id: q-2\n" in author.read("new/notes.yaml")


def test_a_broken_deck_stops_the_import(author, importing):
    author.write("- recto: a\n  versp: b\n")
    assert importing(SOURCE, checks=False).problems == [("unknown-key", 2)]
    assert not (author.folder / DECK).exists()


TABLES = {
    "a/ch1/f.csv": "id,recto,verso\n1,Derivative of the sine,The cosine\n2,A prime,Seven\n",
    "b/ch1/f.csv": "id,recto,verso\n1,Capital of Peru,Lima\n2,Longest river,The Nile\n",
}


def test_files_whose_folders_have_the_same_name_are_two_sources(importing):
    for name, table in TABLES.items():
        found = importing(table, name)
    assert (found.ids, found.problems) == (["1", "2", "f-1", "f-2"], [])
    for name, table in TABLES.items():
        found = importing(table.replace("\n2,", "\n2,Name "), name)
        (change,) = found.report.diagnostics
        assert (change.code, change.span.file) == ("source-changed", name)
        assert ("f-2" in change.related.excerpt) == name.startswith("b")


def test_a_record_does_not_name_the_home_folder(author, importing, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(author.folder / "login"))
    for name, table in TABLES.items():
        found = importing(table, f"login/{name}")
    assert (len(found.cards), found.problems) == (4, [])
    assert "login" not in (author.folder / "cards/imported.json").read_text(encoding="utf-8")


def test_a_table_is_followed_with_its_folder_through_any_change(author, importing):
    importing(TABLES["a/ch1/f.csv"], "a/ch1/f.csv")
    shutil.rmtree(author.folder / "a")
    found = importing(TABLES["b/ch1/f.csv"], "b/ch1/f.csv")
    assert found.problems == [("source-changed", 2), ("source-changed", 3)]


def test_a_record_that_names_only_a_file_and_its_folder_is_completed(author, importing):
    (first, table), (second, other) = TABLES.items()
    importing(table, first)
    as_the_first_release_left_it(author, {"file": "ch1/f.csv"})
    assert importing(name=first).report.kept == 2
    found = importing(other, second)
    assert (len(found.cards), found.problems) == (4, [])

"""A project of the first release, built by this one. A failure here costs learners their tags."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from support import REPOSITORY

from rectoverso.anki.reader import StoredPackage


@pytest.fixture
def released(author):
    """The packages that the first release built from the author's decks."""
    fixture = REPOSITORY / "tests" / "anki" / "release-1"
    shutil.copytree(fixture, author.folder, dirs_exist_ok=True)
    return sorted(fixture.glob("build/*.apkg"))


def stored(packages):
    notes = {}
    for path in packages:
        with closing(StoredPackage(Path(path))) as package:
            for note in package.collection.notes:
                held = note.fields, note.tags, note.deck, note.ordinals, note.stamp
                notes[note.fields["Id"], note.guid] = held
    return notes


def test_every_kind_of_card_keeps_its_fields_and_its_stamp(author, released):
    report = author.build()
    assert report.diagnostics == []
    assert stored(report.packages) == stored(released)
    assert len(report.notes) == 29


def test_a_learner_keeps_reviews_and_tags_and_gets_the_new_styling(author, learner, released):
    collection = learner.receive(*released).collection
    for card in learner.cards:
        learner.review(card)
    collection.tags.bulk_add([note.id for note in learner.notes], "mine")
    # As if the tags were older than the build, which would let a new stamp erase them.
    collection.db.execute("UPDATE notes SET mod = 1750086401")

    def state():
        return [(c.id, c.reps, c.did, c.note().tags, c.note().fields) for c in learner.cards]

    before = state()
    learner.receive(*author.build().packages).assert_sound()
    assert state() == before
    collection.models._clear_cache()
    style = (REPOSITORY / "templates/cards/style.css").read_text(encoding="utf-8")
    assert {note.note_type()["css"] for note in learner.notes} == {style}

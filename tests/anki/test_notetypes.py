"""What learners' collections hold for years. A failure here breaks every published deck."""

import hashlib

import pytest
from support import REPOSITORY

from rectoverso.anki import notetypes

RELEASED = REPOSITORY / "tests" / "anki" / "format-1"

STANDARD = (
    "Recto, Verso, Bonus, Inverted, Hints, Steps, Source, Language, Id, Key, Spare 1, Spare 2"
)
CLOZE = "Text, Bonus, Hints, Source, Language, Id, Key, Spare 1, Spare 2"


@pytest.mark.parametrize(
    ("name", "id", "fields", "templates"),
    [
        ("Rectoverso", 1798761600100, STANDARD, ["Recto → Verso", "Verso → Recto"]),
        ("Rectoverso Cloze", 1798761600200, CLOZE, ["Cloze"]),
    ],
)
def test_the_structure_is_pinned(author, learner, name, id, fields, templates):
    report = author.build("- {recto: q, verso: a}\n- cloze: '{{c1::a}}'")
    model = learner.receive(*report.packages).collection.models.by_name(name)
    assert model["id"] == id
    assert [(f["name"], f["id"]) for f in model["flds"]] == [
        (field, id + number) for number, field in enumerate(fields.split(", "), 1)
    ]
    assert [(t["name"], t["id"]) for t in model["tmpls"]] == [
        (template, id + number) for number, template in enumerate(templates, 51)
    ]
    # No field may stand in a script, where a deck's text would run.
    sides = [t[side] for t in model["tmpls"] for side in ("qfmt", "afmt")]
    assert not any("{{" in side.partition("<script")[2] for side in sides)


def test_the_guid_recipe_is_pinned():
    def recipe(text):
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    assert notetypes.guid("n", "été", False) == recipe("n\x1fété\x1fstandard\x1f")
    assert notetypes.guid("n", "a", True) == recipe("n\x1fa\x1fcloze\x1f")
    assert notetypes.guid("n", "a", False, "s") == recipe("n\x1fa\x1fstandard\x1fs")


def test_a_package_of_format_1_is_updated_in_place(author, learner):
    old = RELEASED / "deck.apkg"
    learner.receive(old).review(learner.cards[0])
    before = {note.guid: note.id for note in learner.notes}
    report = author.build(None, RELEASED, previous=old, locked=True)
    assert report.changes.added == report.changes.removed == []
    assert report.searches.removed
    learner.receive(*report.packages).assert_sound()
    assert {note.guid: note.id for note in learner.notes} == before
    assert sum(card.reps for card in learner.cards) == 1


def test_a_field_that_the_learner_renamed_still_updates(author, learner):
    learner.receive(*author.build("- {id: a, recto: q, verso: old}").packages)
    models = learner.collection.models
    model = models.by_name("Rectoverso")
    models.rename_field(model, model["flds"][1], "Réponse")
    models.update_dict(model)
    learner.receive(*author.build("- {id: a, recto: q, verso: new}").packages)
    assert [note.fields[1] for note in learner.notes] == ["new"]


def test_new_styling_reaches_learners(author, learner, monkeypatch):
    learner.receive(*author.build("- {id: a, recto: q, verso: a}").packages)
    monkeypatch.setattr(notetypes.NoteType, "css", ".new {}")
    learner.receive(*author.build().packages)
    assert learner.notes[0].note_type()["css"] == ".new {}"

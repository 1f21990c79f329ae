"""A package is other people's input."""

import json
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from addon_support import apply, deck_names, snapshot, tampered

from rectoverso_addon import limits
from rectoverso_addon.package import STANDARD, is_package, read_package, read_together
from rectoverso_addon.wording import Refusal

DECK = "deck: Maths\ncards: [{id: a, recto: Question, verso: Answer}]"


@pytest.fixture
def package(author):
    return author.build(DECK).packages[0]


def other_project(author, cards):
    author.write('namespace = "fedcba9876543210"', "other/rectoverso.toml")
    author.write(f"deck: Other\ncards: [{cards}]", "other/deck.yaml")
    return author.build(None, "other", "other-build").packages[0]


@pytest.mark.parametrize("had_addon", [True, False])
def test_a_package_cannot_touch_another_projects_note(author, learner, package, had_addon):
    apply(learner, package) if had_addon else learner.receive(package)
    claim = f'{{id: a, guid: "{learner.note("a").guid}", recto: Other, verso: Other}}'
    before = snapshot(learner)
    assert apply(learner, other_project(author, claim)).foreign == ["a"]
    assert apply(learner, other_project(author, "{id: b, recto: B, verso: B}")).foreign == ["a"]
    for table in ("notes", "cards"):
        assert before[table][0] in snapshot(learner)[table]

    apply(learner, other_project(author, claim), adopt=True)
    assert learner.note("a")["Recto"] == "Other"


def test_a_package_cannot_touch_a_note_of_the_learners_own(author, learner):
    note = learner.collection.new_note(learner.collection.models.by_name("Basic"))
    note["Front"] = "Mine"
    learner.collection.add_note(note, 1)
    before = snapshot(learner)
    claim = f"{{id: a, guid: {json.dumps(note.guid)}, recto: Other, verso: Other}}"
    for cards in (claim, "{id: b, recto: B, verso: B}"):
        apply(learner, other_project(author, cards), adopt=True)
    for table in ("notes", "cards"):
        assert before[table][0] in snapshot(learner)[table]


@pytest.mark.parametrize("front", ["{{Verso}}", 5])
def test_a_template_that_is_broken_or_makes_cards_for_others_changes_nothing(
    author, learner, package, front
):
    def change(models):
        models[str(STANDARD)]["tmpls"][1]["qfmt"] = front
        models[str(STANDARD)]["mod"] += 100

    apply(learner, package)
    before = snapshot(learner)
    other = other_project(author, "{id: b, recto: B, verso: B}")
    with pytest.raises(Refusal, match="damaged"):
        apply(learner, tampered(other, models=change))
    assert not learner.collection.undo_status().undo
    assert snapshot(learner) == before


def test_reviews_other_note_types_and_other_decks_are_not_taken(learner, package):
    basic = learner.collection.models.by_name("Basic")
    before = snapshot(learner)
    sql = """
        INSERT INTO revlog SELECT 1, id, 0, 3, 1, 1, 2500, 1, 1 FROM cards;
        UPDATE cards SET queue = 2, type = 2, ivl = 99;
        UPDATE col SET decks = json_set(decks, '$."1".desc', 'Hello');
    """
    hostile = basic | {"css": "hostile", "mod": basic["mod"] + 100}
    apply(learner, tampered(package, sql, models=lambda all: all.update({basic["id"]: hostile})))
    after = snapshot(learner)
    assert (after["revlog"], learner.cards[0].ivl) == ([], 0)
    assert all(row in after[table] for table in ("notetypes", "decks") for row in before[table])
    assert deck_names(learner) == {"Maths"}


@pytest.mark.parametrize(
    ("key", "sql", "entries"),
    [
        ("too_new", "", {"rectoverso.json": b'{"format": 3}'}),
        ("damaged", "", {"rectoverso.json": b"[" * 100_000}),
        ("damaged", "", {"rectoverso.lock": b"[1, 2]"}),
        ("damaged", "", {"rectoverso.lock": lambda old: old.replace(b'"Maths"', b'"\\ud800"')}),
        ("too_large", "", {"rectoverso.lock": lambda old: old.replace(b"Maths", b"A::" * 2000)}),
        ("damaged", "", {"media": b'{"media": "../../prefs21.db"}'}),
        ("damaged", "", {"media": b'{"7": "rv-0.png"}'}),
        ("damaged", "", {"collection.anki2": b"not a database"}),
        ("damaged", "UPDATE notes SET guid = 'unlisted'", {}),
        ("damaged", "UPDATE notes SET flds = 'one field'", {}),
        ("damaged", "UPDATE cards SET ord = 2", {}),
        ("damaged", "UPDATE cards SET due = 1e30", {}),
        ("damaged", "DELETE FROM col", {}),
        (
            "damaged",
            "DROP TABLE cards; CREATE VIEW cards AS WITH RECURSIVE c(id, nid, ord, due) "
            "AS (SELECT 1, 1, 0, 0 UNION ALL SELECT * FROM c) SELECT * FROM c",
            {},
        ),
    ],
)
def test_a_bad_package_is_refused_and_changes_nothing(learner, package, key, sql, entries):
    before = snapshot(learner)
    with pytest.raises(Refusal) as refusal:
        apply(learner, tampered(package, sql, entries))
    assert refusal.value.key == key
    assert snapshot(learner) == before


def test_what_unpacks_past_the_limit_is_refused(package, monkeypatch):
    monkeypatch.setattr(limits, "PACKAGE_BYTES", 2**20)
    with pytest.raises(Refusal, match="larger"):
        read_package(tampered(package, entries={"0": bytes(2**20)}))
    with pytest.raises(Refusal, match="larger"):
        read_together([tampered(package, entries={"0": bytes(2**19)})] * 2)


def test_a_cut_or_scrambled_file_is_read_or_refused(package):
    data, chance, path = package.read_bytes(), random.Random(0), Path("broken.apkg")
    refused = 0
    for _ in range(200):
        at = chance.randrange(len(data))
        path.write_bytes(data[:at] + chance.choice([b"", chance.randbytes(2) + data[at + 2 :]]))
        try:
            read_package(path)
        except Refusal:
            refused += 1
    assert refused > 150


def test_other_peoples_packages_are_not_ours(package):
    with zipfile.ZipFile("theirs.apkg", "w") as archive:
        archive.writestr("collection.anki2", "")
    names = [shutil.copy(package, "renamed.zip"), "theirs.apkg", "cards/deck.yaml", "missing"]
    assert [is_package(Path(name)) for name in names] == [True, False, False, False]

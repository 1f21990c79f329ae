"""One ordinary release, as this version builds it and as the first one did."""

import shutil
from pathlib import Path

import pytest
from addon_support import apply, deck_names, deck_of, edit, snapshot
from support import REPOSITORY, Learner

# The packages are what the first release built from the two deck files, days apart.
FIRST = Path(__file__).with_name("release-1")


@pytest.fixture(params=["first release", "this one", "first release, then this one"])
def releases(request, author, monkeypatch):
    if request.param == "first release":
        return FIRST / "before.apkg", FIRST / "after.apkg"
    author.write('namespace = "0123456789abcdef"', "cards/rectoverso.toml")
    if request.param == "this one":
        monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
        author.build((FIRST / "before.yaml").read_bytes())
        monkeypatch.delenv("SOURCE_DATE_EPOCH")
    else:
        author.write((FIRST / "before.apkg").read_bytes(), "build/Maths.apkg")
    before = shutil.copy("build/Maths.apkg", "before.apkg")
    return before, *author.build((FIRST / "after.yaml").read_bytes()).packages


@pytest.mark.parametrize("had_addon", [True, False])
def test_a_release_asks_nothing_of_the_learner(releases, had_addon, learner):
    before, after = releases
    apply(learner, before) if had_addon else learner.receive(before)
    collection = learner.collection
    for card in learner.cards:
        learner.review(card)
    collection.tags.bulk_add([learner.note("fixed").id], "marked mine")
    edit(learner, "steady", Bonus="Facile")
    collection.set_deck(learner.note("placed").card_ids(), collection.decks.id("Difficile"))

    outcome = apply(learner, after)

    assert [outcome.counts[key] for key in ("added", "updated", "moved", "suspended")] == [
        1,
        3,
        3,
        3,
    ]
    assert learner.note("fixed")["Verso"] == "Quatre"
    assert set(learner.note("fixed").tags) - {"brouillon"} == {"examen", "marked", "mine"}
    assert learner.note("steady")["Bonus"] == "Facile"
    assert {
        (card.note()["Id"], card.ord): deck_of(learner, card)
        for card in learner.search("-deck:Maths::Algèbre")
    } == {
        ("moved", 0): "Maths::Analyse",
        ("placed", 0): "Difficile",
        ("renamed", 0): "Maths::Probabilités",
        ("renamed", 1): "Maths::Probabilités",
    }
    assert "Maths::Probas" not in deck_names(learner)
    asleep = {(card.note()["Id"], card.ord) for card in learner.search("is:suspended")}
    assert asleep == {("gone", 0), ("reversed", 1), ("renamed", 1)}
    assert [card.note()["Id"] for card in learner.search("tag:rectoverso::removed")] == ["gone"]
    assert [card.note()["Id"] for card in learner.cards if not card.reps] == ["new"]

    state = snapshot(learner)
    assert not apply(learner, after).has_changes
    assert apply(learner, before).is_older
    assert snapshot(learner) == state
    message, is_clean = collection.fix_integrity()
    assert is_clean, message


def test_the_authors_old_tags_go_and_the_old_texts_are_not_taken_for_edits(releases, learner):
    apply(learner, releases[0])
    assert apply(learner, releases[1]).replaced == []
    assert learner.note("fixed").tags == ["examen"]


def test_a_first_update_of_untouched_notes_lists_nothing(releases, learner):
    assert apply(learner.receive(releases[0]), releases[1]).replaced == []


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_every_kind_of_card_arrives_as_by_ankis_own_import(author, learner, tmp_path, is_rebuilt):
    def contents(someone):
        cards = {
            (card.note().guid, card.ord): (card.answer(), card.note().tags, deck_of(someone, card))
            for card in someone.cards
        }
        return cards, sorted(path.name for path in Path(someone.collection.media.dir()).iterdir())

    shutil.copytree(REPOSITORY / "tests/anki/release-1", author.folder, dirs_exist_ok=True)
    packages = author.build().packages if is_rebuilt else sorted(Path("build").glob("*.apkg"))
    apply(learner, *packages)
    learner.assert_sound()
    plain = Learner(tmp_path / "plain").receive(*packages)
    assert contents(learner) == contents(plain)
    outcome = apply(plain, *packages)
    assert (outcome.has_changes, outcome.foreign, outcome.kept) == (False, [], [])
    plain.collection.close()

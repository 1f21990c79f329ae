import ast
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pytest
import zstandard
from addon_support import apply, deck_names, deck_of, edit, filter_cards, snapshot
from anki.collection import ImportAnkiPackageOptions, ImportAnkiPackageRequest
from support import REPOSITORY, Learner

from rectoverso.anki import notetypes
from rectoverso.workspace import addon
from rectoverso_addon import receipts
from rectoverso_addon.outcome import details, summary
from rectoverso_addon.package import STANDARD
from rectoverso_addon.wording import PHRASES, Refusal, Words

DECK = """
    deck: Maths::One
    cards:
      - {id: a, recto: Question A, verso: Answer A, tags: [exam]}
      - {id: b, recto: Question B, verso: Answer B, inverted: yes}
"""


@pytest.fixture
def release(author, learner):
    """Edits the deck, builds it, and has the learner open the result."""

    def publish(*changes, is_opened=True):
        for old, new in changes:
            author.edit(old, new)
        packages = author.build().packages
        return apply(learner, *packages) if is_opened else packages

    author.write(DECK)
    publish()
    return publish


def test_a_learners_text_stays_until_the_author_changes_that_field(release, learner):
    edit(learner, "a", Recto="Mine", Verso="Also mine")
    outcome = release(("Answer A", "Corrected"))
    assert learner.note("a").fields[:2] == ["Mine", "Corrected"]
    assert "a (Verso)\nAlso mine" in details([outcome], Words())
    newest = max(Path(learner.collection.path).with_name("backups").glob("*.colpkg"))
    with zipfile.ZipFile(newest) as backup, backup.open("collection.anki21b") as file:
        assert b"Also mine" in zstandard.ZstdDecompressor().stream_reader(file).read()


def test_a_learner_may_go_back_to_an_earlier_text(release, learner):
    release(("Answer A", "Longer"))
    edit(learner, "a", Verso="Answer A")
    release(("Question A", "Other"))
    assert learner.note("a").fields[:2] == ["Other", "Answer A"]


def test_a_correction_and_its_reversal_both_arrive_around_a_plain_import(release, learner):
    time.sleep(1)  # or Anki would skip the note
    learner.receive(*release(("Answer A", "Wrong"), is_opened=False))
    assert learner.note("a")["Verso"] == "Wrong"
    assert release(("Wrong", "Answer A")).replaced == []
    assert learner.note("a")["Verso"] == "Answer A"


@pytest.mark.parametrize("stored", [None, "nonsense", {"format": 1, "data": "AAAA"}, "stale"])
def test_receipts_that_are_lost_or_stale_cost_nothing(release, learner, stored):
    first = learner.collection.get_config(receipts.CONFIG_KEY)
    release(("Answer A", "Second"), ("One", "Two"))
    edit(learner, "b", Bonus="Mine")
    learner.collection.set_config(receipts.CONFIG_KEY, first if stored == "stale" else stored)
    assert release(("Second", "Third"), ("Two", "Three"), ("[exam]", "[]")).replaced == []
    assert (learner.note("a")["Verso"], learner.note("a").tags) == ("Third", [])
    assert learner.note("b")["Bonus"] == "Mine"
    assert deck_names(learner) == {"Maths", "Maths::Three"}


@pytest.mark.parametrize("is_lock_lost", [False, True])
def test_a_build_that_forgot_a_release_still_corrects(release, author, learner, is_lock_lost):
    lock = author.read("cards/rectoverso.lock")
    release(("Answer A", "Second"))
    edit(learner, "a", Recto="Mine")
    shutil.rmtree("build")
    author.write(b"" if is_lock_lost else lock.encode(), "cards/rectoverso.lock")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", str(int(time.time()) + 60))
        release(("Second", "Third"))
    assert learner.note("a").fields[:2] == ["Mine", "Third"]


def test_a_tag_that_the_learner_gave_first_outlives_the_authors(release, learner):
    learner.collection.tags.bulk_add([learner.note("b").id], "Hard")
    release(("inverted: yes", "tags: [hard]"))
    release(("tags: [hard]", "inverted: yes"))
    assert learner.note("b").tags == ["Hard"]


def test_what_anki_rewrites_is_not_a_change(release, learner):
    learner.collection.tags.bulk_add([learner.note("b").id], "CH::x")
    release(("[exam]", '["ch::y", "e\u0301te\u0301"]'), ("Answer A", "e\u0301"), ("One", "e\u0301"))
    before = snapshot(learner)
    assert not release().has_changes
    assert snapshot(learner) == before


def test_a_reverse_that_the_learner_turned_on_is_not_retired(release, learner):
    edit(learner, "a", Inverted="y")
    release(("Answer A", "Corrected"))
    assert [card.queue for card in learner.note("a").cards()] == [0, 0]


def test_a_retired_card_that_the_learner_woke_stays_awake(release, learner):
    release(("inverted: yes", "inverted: no"))
    (card,) = learner.search("is:suspended")
    learner.collection.sched.unsuspend_cards([card.id])
    learner.review(card)
    release(("Answer A", "Corrected"))
    assert learner.search("is:suspended") == []


def test_a_renamed_deck_keeps_its_options_its_retired_cards_and_its_filter(release, learner):
    decks = learner.collection.decks
    release(("  - {id: a, recto: Question A, verso: Answer A, tags: [exam]}\n", ""))
    preset = decks.add_config_returning_id("Slow")
    decks.update_dict(decks.by_name("Maths") | {"newLimit": 3})
    decks.update_dict(decks.by_name("Maths::One") | {"conf": preset})
    filter_cards(learner, "card:2")
    release(("Maths::One", "Algebra::Two"))
    assert deck_names(learner) == {"Algebra", "Algebra::Two", "Cram"}
    assert (decks.by_name("Algebra")["newLimit"], decks.by_name("Algebra::Two")["conf"]) == (
        3,
        preset,
    )
    assert {deck_of(learner, card) for card in learner.cards} == {"Algebra::Two"}
    assert [card.ord for card in learner.search("deck:Cram")] == [1]


def test_a_deck_that_the_learner_renamed_receives_the_new_cards_and_the_moves(release, learner):
    decks = learner.collection.decks
    decks.rename(decks.by_name("Maths"), "Year 1::My maths")
    release(("One", "Two"), ("cards:", "cards:\n  - {id: c, recto: C, verso: C}"))
    assert {deck_of(learner, card) for card in learner.cards} == {"Year 1::My maths::Two"}
    release(("Maths", "Algebra"))
    assert deck_names(learner) == {"Year 1", "Year 1::My maths", "Year 1::My maths::Two"}


def test_a_filtered_deck_may_have_the_name_of_the_authors(release, learner):
    filter_cards(learner, "tag:nothing", name="Algebra")
    release(("Maths", "Algebra"))
    assert {deck_of(learner, card) for card in learner.cards} == {"Algebra+::One"}
    assert not release().has_changes


def test_a_description_follows_the_author_only_when_it_changes(release, learner):
    decks = learner.collection.decks
    assert release(("cards:", "description: First\ncards:")).counts["described"]
    decks.update_dict(decks.by_name("Maths::One") | {"desc": "Mine"})
    release(("Answer A", "Corrected"))
    assert learner.description("Maths::One") == "Mine"
    release(("First", "Second"))
    assert "Second" in learner.description("Maths::One")


def test_media_arrive_and_missing_ones_come_back(release, author, learner):
    author.write(b"picture", "cards/f.png")
    release(("Answer A", '"![](f.png)"'))
    (picture,) = Path(learner.collection.media.dir()).iterdir()
    picture.unlink()
    assert release().counts["media"] == 1
    assert picture.read_bytes() == b"picture"


def test_newer_templates_arrive_though_no_note_changed(release, learner, monkeypatch):
    time.sleep(1)
    plain = notetypes.template
    monkeypatch.setattr(notetypes, "template", lambda name: plain(name) + "/* new */")
    before = snapshot(learner)
    assert +release().counts == {"look": 1}
    assert learner.collection.models.get(STANDARD)["css"].endswith("/* new */")
    assert not release().has_changes
    learner.collection.undo()
    assert snapshot(learner) == before


def test_the_learners_import_options_stay(release, learner):
    options = ImportAnkiPackageOptions(update_notes=1, with_scheduling=True)
    request = ImportAnkiPackageRequest(package_path=str(*release(is_opened=False)), options=options)
    learner.collection.import_anki_package(request)
    release(("cards:", "cards:\n  - {id: c, recto: C, verso: C}"))
    assert learner.collection._backend.get_import_anki_package_presets() == options


def test_two_devices_give_a_new_note_and_a_new_card_the_same_ids(release, learner, tmp_path):
    other = Learner(tmp_path / "other")
    apply(other, *release(is_opened=False))
    changes = (
        ("tags: [exam]", "inverted: yes"),
        ("cards:", "cards:\n  - {id: c, recto: C, verso: C}"),
    )
    for someone in (learner, other):
        apply(someone, *release(*changes[: 2 * (someone is learner)], is_opened=False))
    assert {(c.id, c.nid) for c in learner.cards} == {(c.id, c.nid) for c in other.cards}
    assert len(learner.cards) == 5
    other.collection.close()


def test_both_notes_of_a_duplicated_guid_are_corrected(release, learner):
    twin = learner.note("a")
    twin.id = 0
    learner.collection.add_note(twin, 1)
    release(("Answer A", "Corrected"))
    assert len(learner.collection.find_notes("Corrected")) == 2


def test_an_added_field_stops_everything_with_advice(release, learner):
    models = learner.collection.models
    model = models.get(STANDARD)
    models.rename_field(model, model["flds"][0], "Front")
    models.update_dict(model)
    assert release(("Question A", "Corrected")).counts["updated"] == 1
    model = models.get(STANDARD)
    models.add_field(model, models.new_field("Remarks"))
    models.update_dict(model)
    before = snapshot(learner)
    with pytest.raises(Refusal, match="Manage Note Types"):
        release(("Answer A", "Corrected"))
    assert snapshot(learner) == before


def test_a_note_of_another_type_is_left_and_listed(release, learner):
    models = learner.collection.models
    basic = models.by_name("Basic")["id"]
    request = models.change_notetype_info(old_notetype_id=STANDARD, new_notetype_id=basic).input
    request.note_ids.append(learner.note("a").id)
    models.change_notetype_of_notes(request)
    assert release(("Answer A", "Corrected")).retyped == ["a"]
    assert len(learner.notes) == 2


def test_a_package_not_yet_opened_is_not_older_for_having_waited(author, release, learner):
    author.write("deck: Physics\ncards: [{id: p, recto: P, verso: P}]", "cards/physics.yaml")
    release(is_opened=False)
    waiting = shutil.copy("build/Physics.apkg", "waiting.apkg")
    release(("Answer A", "Corrected"), is_opened=False)
    apply(learner, "build/Maths.apkg")
    assert apply(learner, waiting).counts["added"] == 1


def test_a_release_from_a_clock_that_was_ahead_holds_back_no_other(author, learner, monkeypatch):
    author.write('namespace = "0123456789abcdef"', "cards/rectoverso.toml")
    with monkeypatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", str(int(time.time()) + 10**7))
        apply(learner, *author.build(DECK).packages)
    author.edit("Answer A", "Corrected")
    apply(learner, *author.build().packages)
    assert learner.note("a")["Verso"] == "Corrected"


def test_more_operations_than_undo_keeps_are_one_step(author, learner):
    decks = "".join(f"---\ndeck: A::{n}\ncards: [{{recto: q{n}, verso: a}}]\n" for n in range(40))
    apply(learner, *author.build(decks).packages)
    before = snapshot(learner)
    author.edit("A::", "B::")
    assert apply(learner, *author.build().packages).counts["moved"] == 40
    learner.collection.undo()
    assert snapshot(learner) == before


def test_the_summary_in_both_languages(release):
    outcome = release(("Answer A", "Corrected"), ("One", "Two"))
    assert summary([outcome], Words("en-GB")) == (
        "“Maths” has been updated.\n• 1 note changed\n• 3 cards moved"
    )
    assert summary([outcome], Words("fr-FR")) == (
        "«\xa0Maths\xa0» a été mis à jour.\n• 1 note modifiée\n• 3 cartes déplacées"
    )
    for english, french in PHRASES.values():
        assert [english.count(mark) for mark in "|{"] == [french.count(mark) for mark in "|{"]


def test_the_built_addon_needs_only_anki_and_python_3_10(author):
    assert author.run("addon", "-o", "a.ankiaddon").status == 0
    assert Path("a.ankiaddon").read_bytes() == addon.to_bytes()
    imported = set()
    with zipfile.ZipFile("a.ankiaddon") as archive:
        sources = [name for name in archive.namelist() if name.endswith(".py")]
        assert len(sources) == len(list((REPOSITORY / "src/rectoverso_addon").rglob("*.py")))
        for name in sources:
            for node in ast.walk(ast.parse(archive.read(name), feature_version=(3, 10))):
                if isinstance(node, ast.Import):
                    imported |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"anki", "aqt"}

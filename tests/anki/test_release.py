import html
import re
import shutil
import zipfile

import pytest
from support import deck, visible

import rectoverso
from rectoverso.anki.reader import MANIFEST
from rectoverso.anki.record import Record
from rectoverso.anki.searches import searches_for


def stamps(report):
    return {r.id: r.stamp for r in report.baseline.records.values()}


def selected(learner, search):
    return sorted(card.note()["Id"] for card in learner.search(search))


def described_searches(learner, name):
    return re.findall("<code[^>]*>(.*?)</code>", learner.description(name))


@pytest.fixture
def same_second(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")


def test_a_typo_mended_within_the_second(author, learner, same_second):
    learner.receive(*author.build("- recto: Définitoin\n  verso: a\n").packages)
    learner.review(learner.cards[0])
    author.edit("Définitoin", "Définition")
    learner.receive(*author.build().packages)
    assert [(visible(card.question()), card.reps) for card in learner.cards] == [("Définition", 1)]


def test_only_changed_notes_get_later_times_even_on_a_revert(author, same_second):
    author.build(deck("a", "b"))
    for old, new in (("ra", "other"), ("other", "ra")):
        author.edit(old, new)
        author.build()
    assert stamps(author.build()) == {"a": 1700000002, "b": 1700000000}


def test_two_clean_builds_at_one_epoch_give_the_same_bytes(author, same_second):
    (one,), (two,) = (author.build(deck("a"), (), folder).packages for folder in ("one", "two"))
    assert one.read_bytes() == two.read_bytes()


@pytest.mark.parametrize("damage", ["truncated", "manifest", "later format", "absent"])
def test_an_unreadable_baseline_is_an_error(author, damage):
    (package,) = author.build(deck("a")).packages
    if damage == "truncated":
        package.write_bytes(package.read_bytes()[:500])
    elif damage != "absent":
        with zipfile.ZipFile(package, "w") as archive:
            archive.writestr("collection.anki2", "")
            archive.writestr(MANIFEST, "{}" if damage == "manifest" else '{"format": 3}')
    before = package.read_bytes()
    report = rectoverso.build(previous="none.apkg" if damage == "absent" else None)
    assert [problem.code for problem in report.diagnostics] == ["unreadable-package"]
    assert package.read_bytes() == before


def test_another_projects_notes_are_never_offered_for_deletion(author):
    author.write(deck("theirs"), "other/deck.yaml")
    (theirs,) = author.build(None, "other").packages
    before = theirs.read_bytes()
    report = author.build(deck("mine", name="E"))
    assert (report.changes.removed, report.searches.removed) == ([], "")
    author.write(deck("mine"))
    assert [problem.code for problem in rectoverso.build().diagnostics] == ["namespace-changed"]
    assert theirs.read_bytes() == before


def test_a_package_exported_by_anki_serves_as_baseline(author, learner, same_second):
    from anki.collection import ExportAnkiPackageOptions

    learner.receive(*author.build(deck("a", "b")).packages)
    options = ExportAnkiPackageOptions(with_media=True)
    learner.collection.export_anki_package(out_path="export.apkg", options=options, limit=None)
    author.edit("rb", "new")
    changes = author.build(None, (), "fresh", previous="export.apkg").changes
    assert ([change.id for change in changes.edited], changes.unchanged) == (["b"], 1)


def test_searches_accumulate_in_the_description_for_those_who_skip_releases(author, learner):
    learner.receive(*author.build(deck("a", "b", "c")).packages)
    author.build(deck("a", "b"))
    learner.receive(*author.build(deck("a", name='D::Sous_"x" *')).packages)
    removed, moved = described_searches(learner, "D")
    assert (selected(learner, removed), selected(learner, moved)) == (["b", "c"], ["a"])
    target = learner.collection.decks.id('D::Sous_"x" *')
    learner.collection.set_deck([card.id for card in learner.search(moved)], target)
    assert selected(learner, moved) == []


def test_the_searches_show_in_a_deck_that_is_still_empty(author, learner):
    description = "description: |\n  *Read* $a_1 * b_1 * c$\n  ```\n  x\n\n  *y*\n  ```\n"
    learner.receive(*author.build(deck("a", "b")).packages)
    learner.receive(*author.build(description + deck("a", name="_New_ *x*")).packages)
    collection = learner.collection
    collection.decks.select(collection.decks.id("_New_ *x*"))
    shown = html.unescape(collection.sched.congratulations_info().deck_description)
    removed, moved = re.findall("<code>(.*?)</code>", shown)
    assert (selected(learner, removed), selected(learner, moved)) == (["b"], ["a"])
    assert all(
        part in shown for part in ("<em>Read</em>", "a_1 * b_1 * c", "x\n\n*y*", "<summary>")
    )


def test_a_restored_card_leaves_the_description(author, learner):
    for ids in ("ab", "a", "ab"):
        learner.receive(*author.build(deck(*ids)).packages)
    assert described_searches(learner, "D") == []


def test_a_card_restored_elsewhere_escapes_the_search_left_in_its_former_deck(author, learner):
    for text in (deck("a", "b"), deck("a"), deck("a", "b", name="E")):
        learner.receive(*author.build(text).packages)
    (stale,) = described_searches(learner, "D")
    assert selected(learner, stale) == []


def test_a_card_restored_in_an_unbuilt_file_leaves_the_search(author):
    author.build(deck("a", "b"))
    author.build(deck("a"))
    author.write(deck("b"), "cards/other.yaml")
    assert author.build(None, "cards/deck.yaml").searches.removed == ""


def test_anki_takes_a_search_for_tens_of_thousands_of_cards(author, learner):
    learner.receive(*author.build(deck("a", "b")).packages)
    keys = [learner.note("b")["Key"], *(f"{n * 2654435761 % 16**12:012x}" for n in range(40_000))]
    records = [Record("", "D", "", 0, 0, 0, "", "", key, 0, (), is_removed=True) for key in keys]
    assert selected(learner, searches_for(records).removed) == ["b"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("id: a", "id: renamed", "id-changed"),
        ("recto: q, verso: r", "cloze: '{{c1::q}}'", "type-changed"),
        ("{{c1::x}} {{c2::y::h}}", "{{c2::x}} {{c1::y::h}}", "clozes-renumbered"),
        ("{{c1::x}} {{c2::y::h}}", "{{c1::x2}} {{c2::y}} {{c3::z}}", None),
    ],
)
def test_edits_that_would_cost_history_are_flagged(author, old, new, code):
    author.build("- {id: a, recto: q, verso: r}\n- {id: b, cloze: '{{c1::x}} {{c2::y::h}}'}")
    author.edit(old, new)
    risks = rectoverso.diff("build/deck.apkg").diagnostics
    assert [risk.code for risk in risks] == ([code] if code else [])


def test_a_lost_namespace_is_flagged(author):
    author.build(deck("a"))
    shutil.move("cards/rectoverso.toml", "lost")
    risks = rectoverso.diff("build/D.apkg").diagnostics
    assert [risk.code for risk in risks] == ["namespace-changed"]
    for options in ({}, {"output": "elsewhere", "previous": "build/D.apkg"}):
        (refusal,) = rectoverso.build(**options).diagnostics
        assert author.read("lost").splitlines()[-1] in refusal.hint


def test_going_back_to_an_id_draws_no_warning(author):
    author.build(deck("a"))
    for old, new, codes in (("id: a", "id: z", ["id-changed"]), ("id: z", "id: a", [])):
        author.edit(old, new)
        assert [risk.code for risk in author.build().diagnostics] == codes


def test_a_part_describes_no_removal_of_another_deck(author, learner):
    author.write(deck("m", name="M"), "cards/m.yaml")
    author.build(deck("a", "b"))
    author.build(deck("a"))
    learner.receive(*author.build(None, "cards/m.yaml").packages)
    assert described_searches(learner, "M") == []


def test_a_search_holds_every_key_that_a_card_has_had(author, learner):
    learner.receive(*author.build(deck("a", "b")).packages)
    for text in (deck("a"), deck("a", "b", name="E"), deck("a", name="E")):
        report = author.build(text)
    assert selected(learner, report.searches.removed) == ["b"]

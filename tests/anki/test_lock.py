import json
import os
import shutil
import time
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import deck, git

import rectoverso
from rectoverso.anki import lockfile
from rectoverso.anki.ledger import merge

LOCK = "cards/rectoverso.lock"
START = 1_700_000_000


def records(path=LOCK):
    found = lockfile.Reader().read(Path(path).read_text(encoding="utf-8")).ledger.records
    return {record.id: record for record in found.values()}


def stamps():
    return {id: record.stamp - START for id, record in records().items()}


def built(report):
    return {path.name: path.read_bytes() for path in report.packages}


def manifest(package):
    with zipfile.ZipFile(package) as archive:
        return json.loads(archive.read("rectoverso.json"))


@pytest.fixture(autouse=True)
def at(monkeypatch):
    def set_time(seconds):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(START + seconds))

    set_time(0)
    return set_time


def test_the_format_is_pinned(author, at):
    author.write('namespace = "n"', "cards/rectoverso.toml")
    author.build(
        "- {id: é, recto: q, verso: r, inverted: y, tags: old}\n- {id: b, cloze: '{{c2::x}}'}"
    )
    at(60)
    (package,) = author.build("deck: E\ncards: [{id: é, recto: q, verso: s, tags: new}]").packages
    lines = [line for line in author.read(LOCK).splitlines() if line[:6] != '{"type']
    assert lines[2:] == [
        '{"format":2,"namespace":"n"}',
        '{"deck":"E","stamp":1700000060,"digest":"e3b0c44298fc1c14"}',
        '["b","deck","cb0ec4adb675c5787cd4",1700000000,1700000060,1,"5a382bf6fd1ddd8e",'
        '"e9bf8e,,,,59c142","c027d90ddab6",1700000000386,[[1,1700000000387]],'
        '{"cloze":true,"removed":true}]',
        '["é","E","32aac89e9c2bed6e8904",1700000060,1700000060,1,"903f0b713428b52d",'
        '"00ae27,0ecf0b,,,,,,59c142","9c15c2ae2bee",1700000000385,[[0,1700000000385]],'
        '{"tags":["new","old"],"former_decks":["deck"],"former_cards":[[1,1700000000386]],'
        '"former_checksums":{"1":["09ff9d"],"3":["db2615"]}}]',
    ]
    assert manifest(package) == {"format": 2, "namespace": "n", "release": START + 60}
    with zipfile.ZipFile(package) as archive:
        assert archive.read("rectoverso.lock").decode() == author.read(LOCK)


@pytest.mark.parametrize("lost", ["build", "build/D.apkg", LOCK])
def test_the_lock_or_the_packages_alone_give_the_same_bytes(author, at, lost):
    author.write(deck("z", name="Other"), "cards/other.yaml")
    author.build(deck("a", "b", "c"))
    at(10)
    first, lock = built(author.build(deck("a", "c", name="D::E"))), author.read(LOCK)
    (shutil.rmtree if lost == "build" else os.remove)(lost)
    at(20)
    assert (built(author.build()), author.read(LOCK)) == (first, lock)


def test_a_deck_that_is_away_for_a_build_keeps_its_stamps(author, at):
    away = author.write(deck("z", name="Other"), "cards/other.yaml")
    author.build(deck("a"))
    before = records()["z"]
    away.rename("aside")
    at(10)
    assert [path.name for path in author.build().stale_packages] == ["Other.apkg"]
    Path("aside").rename(away)
    assert author.build().searches.removed == ""
    assert records()["z"]._replace(revised=0, revision=0, line="") == before._replace(
        revised=0, line=""
    )


def test_each_change_is_a_later_release_even_within_a_second(author):
    texts = [deck("a", "b"), deck("a"), deck("a", name="D::E"), f"description: x\n{deck('a')}"]
    texts += [f"description: y\n{deck('a')}"] * 2
    releases = [manifest(author.build(text).packages[0])["release"] - START for text in texts]
    assert releases == [0, 1, 2, 3, 4, 4]


def test_a_reverse_that_comes_back_has_its_card_id(author, at):
    cards = []
    for time_, flag in enumerate(("yes", "no", "yes")):
        at(time_ * 10)
        author.build(f"- {{id: a, recto: q, verso: r, inverted: {flag}}}")
        cards.append(records()["a"].cards)
    assert cards[0] == cards[2] != cards[1]


def test_a_locked_build_leaves_the_lock_and_says_what_to_run(author, at):
    author.build(deck("a"))
    lock = author.read(LOCK)
    author.write(deck("a", "b"))
    status, out, _ = author.run("build", "--locked")
    assert (status, "rectoverso fix" in out, author.read(LOCK)) == (0, True, lock)
    package = Path("build/D.apkg").read_bytes()
    at(10)
    assert "Updated cards/rectoverso.lock" in author.run("fix").out
    shutil.rmtree("build")
    assert "fix" not in author.run("build", "--locked").out
    assert Path("build/D.apkg").read_bytes() == package
    assert author.run("fix").out == "Nothing to fix.\n"


def test_a_read_only_project_builds_as_if_locked(author, monkeypatch):
    author.write('namespace = "n"', "cards/rectoverso.toml")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert author.build(deck("a")).is_lock_behind
    assert not Path(LOCK).exists()


def test_fix_records_no_deck_with_errors_and_hides_no_change_from_build(author):
    author.build(deck("a", "b"))
    lock = author.read(LOCK)
    author.edit("ra", "$x")
    assert rectoverso.fix().is_lock_behind
    assert author.read(LOCK) == lock
    author.write(deck("a", "c").replace("ra", "new"))
    rectoverso.fix()
    assert "1 added, 1 edited, 1 removed" in author.run("build").out


def test_a_reverted_lock_hides_no_correction(author, learner, at):
    author.build(deck("a"))
    lock = author.read(LOCK)
    at(10)
    learner.receive(*author.build(deck("a").replace("ra", "wrong")).packages)
    author.write(lock, LOCK)
    learner.receive(*author.build(deck("a")).packages)
    assert learner.note("a")["Verso"] == "ra"


@pytest.mark.parametrize("edit", ["", "'D'|'D::E'", "rb|new"])
def test_a_lock_made_without_the_published_package_gives_way_to_it(author, at, edit):
    author.build(deck("a", "b"), (), "old.apkg")
    ids = {id: (record.note_id, record.cards) for id, record in records().items()}
    Path(LOCK).unlink()
    at(10)
    assert "--previous" in author.run("fix").out
    if edit:
        author.edit(*edit.split("|"))
        rectoverso.fix()
    author.build(previous="old.apkg")
    assert (stamps()["a"], stamps()["b"] > 0) == (0, "new" in edit)
    assert {id: (record.note_id, record.cards) for id, record in records().items()} == ids


def test_the_ids_that_were_published_outlast_an_earlier_trial(author, at):
    author.build(deck("a"), (), "trial")
    Path(LOCK).unlink()
    at(10)
    author.build(None, (), "published")
    published = records()["a"].note_id
    for previous in ("published", None):
        author.build(None, (), "trial", previous=previous)
        assert records()["a"].note_id == published


@pytest.mark.parametrize("has_attributes", [True, False])
def test_two_authors_merge_neighbouring_lines_and_the_same_one(author, at, has_attributes):
    author.write("/build/", ".gitignore")
    author.write(deck("b", "d"), "cards/theirs.yaml")
    author.build(deck("a"))
    if not has_attributes:
        Path("cards/.gitattributes").unlink()

    def commit():
        author.build()
        shutil.rmtree("build")
        assert git("add", "-A").returncode == git("commit", "-m", "edit").returncode == 0

    git("init", "--initial-branch=main")
    commit()
    git("switch", "-c", "theirs")
    at(10)
    author.write(deck("b", "c").replace("rb", "new"), "cards/theirs.yaml")
    commit()
    git("switch", "main")
    at(20)
    author.write(deck("a", "bb").replace("ra", "new"))
    commit()
    assert (git("merge", "--no-edit", "theirs").returncode == 0) == has_attributes
    at(30)
    merged = author.build(locked=True)
    assert not (merged.changes.edited or merged.is_lock_behind)
    assert rectoverso.fix().ok
    assert stamps() == {"a": 20, "b": 10, "bb": 20, "c": 10, "d": 0}
    assert records()["d"].is_removed
    assert "<<<" not in author.read(LOCK)


def test_two_texts_under_one_time_are_told_apart(author, learner, at):
    author.build(deck("a"))
    start, locks = author.read(LOCK), []
    at(10)
    for text in "xy":
        author.write(start, LOCK)
        author.build(deck("a").replace("ra", text), (), f"{text}/D.apkg")
        locks.append(author.read(LOCK))
    for kept, imported in ("xy", "yx"):
        learner.collection.remove_notes([note.id for note in learner.notes])
        author.write("".join(locks), LOCK)
        merged = author.build(deck("a").replace("ra", kept), (), f"merged-{kept}")
        learner.receive(f"{imported}/D.apkg", *merged.packages)
        assert learner.note("a")["Verso"] == kept


@pytest.mark.parametrize(("published", "other"), ["ab", "ba"])
def test_of_two_notes_with_one_id_the_published_one_keeps_it(author, published, other):
    author.build(deck(published), (), "old/D.apkg")
    author.build(deck("a", "b"), (), "trial")
    kept = records()[published].note_id
    author.edit(str(records()[other].note_id), str(kept), LOCK)
    author.build(previous="old")
    assert records()[published].note_id == kept != records()[other].note_id
    assert not author.build(previous="old").lock_files


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: f"\ufeff{text}",
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: "\n".join(reversed(text.split("\n"))) + "\n" + text,
    ],
)
def test_a_lock_as_git_or_an_editor_leaves_it(author, at, saved):
    first = built(author.build(deck("a", "é", name="D\xa0E")))
    author.write(saved(author.read(LOCK)).encode(), LOCK)
    shutil.rmtree("build")
    at(10)
    assert built(author.build()) == first


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("]],{}]", "]"),
        (",0,", ',"0",'),
        ("[[0,", "[["),
        ("[[0,", "[[0,9999999"),
        ('"format":2', '"format":3'),
    ],
)
def test_a_damaged_lock_is_an_error_at_its_line(author, old, new):
    author.build(deck("a"))
    author.edit(old, new, LOCK)
    damaged = author.read(LOCK)
    for command in (rectoverso.build, rectoverso.fix):
        (problem,) = command().diagnostics
        assert problem.code == "bad-lock"
        assert new in damaged.splitlines()[problem.span.line - 1]
    assert author.read(LOCK) == damaged


VERSIONS = st.lists(
    st.tuples(st.integers(1, 3), st.integers(0, 2), st.sampled_from("xy"), st.sampled_from("DE")),
    min_size=1,
    max_size=4,
)


@given(VERSIONS)
def test_a_merged_history_gains_nothing_from_its_sources_again(versions):
    rows = (
        ["a", name, "g", stamp, stamp + count, count, text, text, "k", 7, [[0, 7]], {}]
        for stamp, count, text, name in versions
    )
    sources = [lockfile.Reader().read(json.dumps(row)).ledger for row in rows]
    settled = merge([merge(sources), *sources])
    text = lockfile.to_bytes("n", settled)
    assert lockfile.to_bytes("n", merge([settled, *sources])) == text
    (record,) = lockfile.Reader().read(text.decode()).ledger.records.values()
    assert {record.deck, *record.past.decks} == {name for *_, name in versions}


@pytest.mark.parametrize("command", [rectoverso.build, rectoverso.fix])
def test_a_clock_that_was_ahead_is_noticed_and_undone(author, learner, monkeypatch, command):
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    learner.receive(*author.build(deck("a", "b")).packages)
    author.write(deck("z", name="Z"), "cards/z.yaml")
    with monkeypatch.context() as patch:
        next_year = time.time() + 365 * 86400
        patch.setattr(time, "time", lambda: next_year)
        author.build(deck("a", "b", "c").replace("ra", "new"))
        author.build(None, "cards/deck.yaml")
    assert [problem.code for problem in command().diagnostics] == ["clock-ahead"]
    report = author.build()
    assert (report.diagnostics, report.lock_files) == ([], [])
    assert max(manifest(path)["release"] for path in report.packages) < time.time() + 60
    learner.receive(*report.packages).assert_sound()
    assert [note["Verso"] for note in learner.notes] == ["new", "rb", "rc", "rz"]


def test_no_note_is_dated_in_the_future_on_request(author, at):
    at(10**9 * 2)
    assert [problem.code for problem in author.build(deck("a")).diagnostics] == ["clock-ahead"]
    assert records()["a"].stamp <= time.time()


def test_cards_that_are_held_back(author, learner):
    author.write('exclude = ["draft"]', "cards/rectoverso.toml")
    text = "- {id: a, recto: q, verso: r}\n- {recto: secret, verso: r, tags: Draft::x}\n"
    author.write(text.replace("secret", "$secret"))
    assert not rectoverso.build().ok
    author.write(text)
    assert "Held back by `exclude`: 1 note" in author.run("build").out
    assert (list(records()), len(rectoverso.check().notes)) == (["a"], 2)
    assert len(learner.receive("build/deck.apkg").notes) == 1
    author.edit("Draft::x", "ready")
    assert [change.id for change in author.build().changes.added] == ["secret"]
    author.edit("ready", "draft")
    assert [change.id for change in rectoverso.diff("build").changes.removed] == ["secret"]
    author.edit('["draft"]', "[]", "cards/rectoverso.toml")
    assert "tagged draft: 1 note" in author.run("build").out

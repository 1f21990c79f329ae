"""What the page is told after each kind of save."""

import json
import shutil
from pathlib import Path

import pytest

from rectoverso.preview.watcher import Watcher

CARD = "- recto: {}\n  verso: b\n"


def watch(path="cards"):
    watcher = Watcher([Path(path)])
    watcher.refresh()
    return watcher


def news(watcher):
    since = watcher.catalogue.revision
    watcher.refresh()
    return json.loads(watcher.catalogue.json(since))


def sheets(watcher):
    return list(json.loads(watcher.catalogue.json())["sheets"].values())


def test_only_the_saved_file_is_sent_again(author):
    author.write(CARD.format("un"), "cards/a.yaml")
    author.write(CARD.format("deux"), "cards/b.yaml")
    watcher = watch()
    revision = watcher.catalogue.revision
    assert news(watcher)["revision"] == revision
    author.edit("deux", "trois", "cards/b.yaml")
    update = news(watcher)
    assert [sheet["file"] for sheet in update["sheets"].values()] == ["cards/b.yaml"]
    assert len(update["order"]) == 2


def test_files_come_and_go(author):
    first = author.write(CARD.format("un"), "cards/a.yaml")
    watcher = watch()
    author.write(CARD.format("deux"), "cards/new/b.yaml")
    first.unlink()
    watcher.refresh()
    assert [sheet["file"] for sheet in sheets(watcher)] == ["cards/new/b.yaml"]


def test_a_preamble_is_followed_from_before_it_exists(author):
    author.write("macros: \\input{m.sty}\ncards:\n" + CARD.format(r"$\f$"))
    watcher = watch()
    assert "missing-input" in watcher.catalogue.json()
    for letter in "xy":
        author.write(rf"\newcommand{{\f}}{{{letter}}}", "cards/m.sty")
        (sheet,) = news(watcher)["sheets"].values()
        assert rf"\({letter}\)" in sheet["cards"][0]["pairs"][0]["question"]
    author.write(r"\newcommand{\f}{y", "cards/m.sty")
    assert news(watcher)["problems"][0]["place"].startswith("cards/m.sty:1:")


def test_a_project_that_vanishes_keeps_its_cards_until_it_returns(author):
    author.write(CARD.format("un"))
    watcher = watch()
    shutil.move("cards", "away")
    update = news(watcher)
    assert [problem["code"] for problem in update["problems"]] == ["no-decks"]
    assert len(update["order"]) == 1
    assert news(watcher)["revision"] == update["revision"]
    shutil.move("away", "cards")
    assert news(watcher)["problems"] == []


def test_an_id_is_checked_against_files_that_are_not_shown(author):
    author.write("- {id: a, recto: un, verso: b}", "cards/a.yaml")
    author.write("- {id: b, recto: deux, verso: b}", "cards/b.yaml")
    watcher = watch("cards/a.yaml")
    author.edit("id: b", "id: a", "cards/b.yaml")
    assert [problem["code"] for problem in news(watcher)["problems"]] == ["duplicate-id"]
    assert [sheet["file"] for sheet in sheets(watcher)] == ["cards/a.yaml"]


@pytest.mark.parametrize(
    ("second", "owner"),
    [
        ("- oops: 1\n  recto: c\n  verso: d", 1),
        ("- hints:\n  - $\\oops$\n\n# note\n  recto: |\n    c\n  verso: d", 1),
        ("- oops: 1\n  recto:\n    c\n  verso: d", 1),
        ("-\n  recto: c\n  verso: |\n    d\n\n    $\\oops$", 1),
        ("- {recto: c, verso: d, oops: 1}", 1),
        ("- {oops: 1,\n   recto: c, verso: d}", 1),
        ("  oops: 1\n- recto: c\n  verso: d", 0),
        ("- verso: sans question", None),
        ("oops: 1", None),
    ],
)
def test_a_problem_goes_to_the_card_that_it_is_written_in(author, second, owner):
    author.write(f"cards:\n{CARD.format('a')}{second}\n")
    (sheet,) = sheets(watch())
    assert [problem["card"] for problem in sheet["problems"]] == [owner]


@pytest.mark.parametrize(
    ("old", "new", "owner"),
    [
        ("  verso: b\n- recto: 2", " verso: b\n- recto: 2", 1),
        ("- recto: 2\n", "- recto: 2\n  hints:\n  - a\n   bonus: c\n", 2),
        ("- recto: 2\n", "- recto: neuve\n verso: c\n- recto: 2\n", None),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fault_that_hides_a_file_goes_to_its_last_card(author, old, new, owner, newline):
    text = "".join(map(CARD.format, range(4)))
    author.write(text.replace("\n", newline).encode())
    watcher = watch()
    author.write(("# shifted\n" * 3 + text.replace(old, new)).replace("\n", newline).encode())
    (sheet,) = news(watcher)["sheets"].values()
    assert all(card["stale"] for card in sheet["cards"])
    assert sheet["problems"][0]["card"] == owner

import errno
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import visible

import rectoverso

DERIVATION = """
    lang: fr
    cards:
      - id: d
        recto: problème
        drill: yes
        steps:
          - {id: un, hint: idée A, step: calcul A}
          - {id: deux, hint: idée B}
          - {id: trois, step: calcul C}
"""


def test_two_bare_cards_build_at_the_first_try(author, learner):
    author.write("- recto: a\n  verso: b\n  inverted: oui\n- recto: c\n  verso: d\n", "mine.yaml")
    assert author.run("build", "mine.yaml").status == 0
    learner.receive("build/mine.apkg").assert_sound()
    sides = [(visible(card.question()), visible(card.answer())) for card in learner.cards]
    assert sides == [("a", "a b"), ("b", "b a"), ("c", "c d")]


def test_cards_are_introduced_in_source_order(author, learner):
    report = author.build("".join(f"- {{recto: {name}, verso: a}}\n" for name in "ZMA"))
    collection = learner.receive(*report.packages).collection
    collection.decks.select(collection.decks.id("deck"))
    queue = collection.sched.get_queued_cards(fetch_limit=3).cards
    assert [visible(collection.get_card(q.card.id).question()) for q in queue] == ["Z", "M", "A"]


def test_two_pictures_of_one_name_stay_two(author, learner):
    author.write(b"one", "cards/a/f.png")
    author.write(b"two", "cards/b/f.png")
    author.write(b"three", "cards/e\u0301te\u0301 1.MP3")
    text = "- recto: |\n    ![x](a/f.png) ![](b\\f.png)\n  verso: |\n    ![](été 1.MP3)"
    (card,) = learner.receive(*author.build(text).packages).cards
    learner.assert_sound()
    names = [*re.findall('src="(.*?)"', card.question()), card.answer_av_tags()[0].filename]
    folder = Path(learner.collection.media.dir())
    assert [(folder / name).read_bytes() for name in names] == [b"one", b"two", b"three"]
    assert all(re.fullmatch(r"[a-z0-9-]+\.\w+", name) for name in names)


def test_a_derivation_and_its_drills(author, learner):
    learner.receive(*author.build(DERIVATION).packages).assert_sound()
    whole, first, second, third = learner.cards
    labels = re.findall("<summary>(.*?)</summary>", whole.question())
    assert labels == ["Indice 1", "Étape 1", "Indice 2", "Étape 3"]
    assert "<details" not in whole.answer()
    assert visible(whole.answer()) == "problème idée Acalcul Aidée Bcalcul C"
    assert "calcul A" not in first.question()
    assert "calcul A" in first.answer()
    assert "calcul A" in second.question()
    assert "idée B" not in second.question()
    assert "idée B" in third.question()
    assert "calcul C" not in third.question()
    assert [card.note()["Id"] for card in learner.search("Id:d/*")] == ["d/un", "d/deux", "d/trois"]


def test_inserting_a_step_leaves_the_others_history(author, learner):
    learner.receive(*author.build(DERIVATION).packages)
    learner.review(learner.note("d/trois").cards()[0])
    author.edit("      - {id: un", "      - {step: nouveau}\n      - {id: un")
    learner.receive(*author.build().packages)
    reviewed = [card.note() for card in learner.cards if card.reps]
    assert [(note["Id"], note["Verso"]) for note in reviewed] == [("d/trois", "calcul C")]
    assert "nouveau" in reviewed[0]["Recto"]
    assert len(learner.notes) == 5


def test_a_plain_card_grows_steps_and_keeps_its_history(author, learner):
    learner.receive(*author.build("- {id: a, recto: q, verso: r}").packages)
    learner.review(learner.cards[0])
    learner.receive(*author.build("- {id: a, recto: q, steps: [{step: s}]}").packages)
    assert [(card.reps, visible(card.answer())) for card in learner.cards] == [(1, "q s")]


@pytest.mark.parametrize(
    "names", [("Default", "default::a"), ("A::b", "a::B"), ("a/b", "a:b"), ("CON", "..")]
)
def test_awkward_deck_names(author, learner, names):
    text = "---\n".join(
        f"deck: '{n}'\ncards: [{{recto: q{i}, verso: a}}]\n" for i, n in enumerate(names)
    )
    report = author.build(text)
    assert {package.parent.name for package in report.packages} == {"build"}
    learner.receive(*report.packages).assert_sound()
    decks = [learner.collection.decks.name(card.did).lower() for card in learner.cards]
    assert sorted(decks) == sorted(name.lower() for name in names)


def test_the_package_is_compressed_and_alone(author):
    (package,) = author.build("- {recto: q, verso: a}").packages
    assert list(package.parent.iterdir()) == [package]
    with zipfile.ZipFile(package) as archive:
        assert archive.getinfo("collection.anki2").compress_type == zipfile.ZIP_DEFLATED


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_everything_whole(author, monkeypatch, writes_that_fit):
    author.build("- {recto: q, verso: a}\n")
    author.write(author.read() + "- {recto: new, verso: b}\n")
    before, room = snapshot(author.folder), iter(range(writes_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    (problem,) = rectoverso.build().diagnostics
    assert "No space left" in problem.message
    assert snapshot(author.folder) == before


def test_a_killed_build_leaves_everything_whole_and_the_next_sweeps_up(author):
    author.build("- {recto: q, verso: a}\n")
    author.write(author.read() + "- {recto: new, verso: b}\n")
    before = snapshot(author.folder)
    script = (
        "import os, rectoverso; writes = []\n"
        "os.fsync = lambda _: os._exit(9) if writes else writes.append(1)\n"
        "rectoverso.build()"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert before.items() <= snapshot(author.folder).items()
    author.build()
    assert snapshot(author.folder).keys() == before.keys()

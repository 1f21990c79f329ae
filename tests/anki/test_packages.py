import shutil
from pathlib import Path

import pytest

import rectoverso


def deck(name, id="a"):
    return f"deck: '{name}'\ncards: [{{id: {id}, recto: q{id}, verso: r}}]\n"


def listed(folder="build"):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize("name", ["Collection", "collection.", "BACKUP-2026", "backup/x"])
def test_no_package_passes_for_a_backup(author, name):
    file = f"cards/{name.replace('/', '-').strip('.')}.yaml"
    author.write(deck(f"{name}::x"), file)
    for paths in ((), file):
        (package,) = author.build(None, paths).packages
        assert package.name.startswith("deck-")


@pytest.mark.parametrize("output", ["collection.apkg", "x/Backup-1.APKG"])
def test_such_a_name_is_refused_as_the_output(author, output):
    author.write(deck("D"))
    assert [p.code for p in rectoverso.build((), output).diagnostics] == ["dangerous-name"]
    assert listed(".") == ["cards"]


def test_such_a_package_of_an_earlier_build_goes(author):
    author.build(deck("Collection"))
    Path("build/deck-Collection.apkg").rename("build/Collection.apkg")
    author.build()
    assert listed() == ["deck-Collection.apkg"]


@pytest.mark.parametrize("name", ["New", "OLD"])
def test_the_package_of_a_renamed_deck_goes_and_no_other(author, name):
    author.write(deck("Theirs"), "other/deck.yaml")
    author.build(None, "other")
    author.write(deck("Kept", "k"), "cards/kept.yaml")
    author.build(deck("Old"))
    author.build(None, "cards/deck.yaml")
    shutil.copy("build/Old.apkg", "build/v1.apkg")
    author.write(deck(name))
    assert "Deleted build/Old.apkg" in author.run("build").out
    part = ["deck.apkg"] if name == "OLD" else []
    assert listed() == ["Kept.apkg", f"{name}.apkg", "Theirs.apkg", *part, "v1.apkg"]


@pytest.mark.parametrize("part", ["cards/Maths.yaml", "cards/maths.yaml", "cards/maths/a.yaml"])
def test_a_part_never_takes_the_name_of_a_deck_with_cards_elsewhere(author, part):
    author.write(deck("Maths::One", "b"), part)
    (whole,) = author.build(deck("Maths::Two")).packages
    before = whole.read_bytes()
    report = author.build(None, part.removesuffix("/a.yaml"))
    assert [path.name.lower() for path in report.packages] == ["maths-part.apkg"]
    assert (whole.read_bytes(), report.changes.removed) == (before, [])


def test_a_file_that_holds_all_of_its_deck_keeps_the_name(author):
    author.write(deck("Other", "b"), "cards/other.yaml")
    assert author.build(deck("deck"), "cards/deck.yaml").packages == [Path("build/deck.apkg")]

"""The decks of cards/, as Anki imports them and as a browser draws them."""

import pytest
from support import REPOSITORY, Learner, formulas

import rectoverso
from rectoverso.tex import mathjax


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    report = rectoverso.build(REPOSITORY / "cards", folder / "build", locked=True)
    assert report.diagnostics == []
    learner = Learner(folder / "anki").receive(*report.packages)
    yield report, learner
    learner.collection.close()


def test_anki_holds_what_the_files_say(shipped):
    report, learner = shipped
    cards = [card for deck in rectoverso.load(REPOSITORY / "cards").decks for card in deck.cards]
    drilled = sum(len(card.steps) for card in cards if card.drill)
    extra_clozes = sum(len(note.content.clozes) - 1 for note in report.notes if note.content.clozes)
    assert len(report.packages) == 2
    assert len(learner.notes) == len(cards) + drilled >= 70
    assert len(learner.cards) == len(learner.notes) + extra_clozes + sum(c.inverted for c in cards)
    assert sum(bool(card.steps) for card in cards) >= 8
    assert sum(bool(card.vary) for card in cards) >= 8
    assert sum(bool(note.media) for note in report.notes) >= 4
    learner.assert_sound()


def test_every_formula_passes_mathjax_as_anki_renders_it(shipped):
    sides = [side for card in shipped[1].cards for side in (card.question(), card.answer())]
    found = {tex for side in sides for tex in formulas(side)}
    assert len(found) > 200
    assert [tex for tex in found if mathjax.judge(tex)] == []


@pytest.fixture
def phone(chromium):
    page = chromium.new_page(viewport={"width": 360, "height": 640})
    yield page
    page.close()


def show(page, html):
    page.set_content(f'<!doctype html><body class="card" style="margin:20px">{html}')
    page.evaluate("window.MathJax = {tex: {packages: {'[-]': ['textmacros']}}}")
    page.add_script_tag(path=mathjax.folder() / "tex-chtml-full.js")
    page.evaluate("MathJax.startup.promise.then(() => null)")


def test_no_card_is_wider_than_a_phone(shipped, phone):
    long = r"<div class='rv'><div class='rv-answer'>\(%s\) \[%s\]</div></div>" % (("x+" * 99,) * 2)
    show(phone, long + "".join(card.answer() for card in shipped[1].cards))
    assert phone.locator("mjx-container").count() > 300
    assert phone.locator("mjx-merror").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_hints_and_steps_open_in_order(shipped, phone):
    show(phone, shipped[1].search("Steps:*rv-steps*")[0].question())
    summaries = phone.locator("summary").all()
    assert len(summaries) > 2
    for opened, summary in enumerate(summaries):
        assert [each.is_visible() for each in summaries].count(True) == opened + 1
        summary.click()

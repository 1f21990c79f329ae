"""What either page puts on paper, read back from the PDF."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from support import REPOSITORY, card

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on PATH")

SPILLS = """(paper) => [...paper.querySelectorAll("mjx-container > mjx-math, table, pre, img")]
  .filter((part) => part.getBoundingClientRect().right
    > part.closest(".paper-item").getBoundingClientRect().right + 1)
  .map((part) => part.parentElement.textContent)"""


def derivations(size):
    cards = (
        f"- {{recto: Question{n} $x$, hints: [Clue], bonus: Extra{n}, tags: [t{n % 2}],\n"
        f"   steps: [{'Step $$y^2$$, ' * (n % 5)}Answer{n}], inverted: yes, verso: End{n}}}\n"
        for n in range(size)
    )
    return f"deck: D\ncards:\n{''.join(cards)}---\ndeck: Other\ncards: [{{recto: Not, verso: it}}]"


def printed(page):
    """The text of each page."""
    pdf = page.pdf(format="A4")
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    return text.stdout.decode().split("\f")[:-1]


def choose_layout(page, name):
    page.evaluate("() => { window.print = () => document.body.classList.add('sent'); }")
    page.get_by_role("button", name=name).click()
    expect(page.locator("body")).to_contain_class("sent")


def numbers(word, text):
    return sorted(map(int, re.findall(rf"{word}(\d+)", text)))


def test_the_browsers_own_command_prints_every_chosen_card_whole(either):
    page = either(derivations(70), "D", "night=on")
    pages = printed(page)
    assert numbers("Question", "".join(pages)) == list(range(70))
    assert 1 < len(pages) < 8
    for text in pages:
        assert numbers("Question", text) == numbers("Answer", text) == numbers("Extra", text)
        assert not re.search(r"\\|Clue|Not|Search|deck\.yaml", text)
    expect(page.locator("html")).to_contain_class("nightMode")


def test_questions_come_first_and_their_answers_on_another_page(either):
    page = either(derivations(12), "D", "tag=t1")
    page.get_by_role("button", name="Print").click()
    page.get_by_label("Include the bonuses").uncheck()
    choose_layout(page, "Questions, then answers")
    questions, answers = printed(page)
    odd = [1, 3, 5, 7, 9, 11]
    assert numbers("Question", questions) == numbers("Answer", answers) == odd
    assert not re.search(r"Answer\d|End|Clue", questions)
    assert not re.search(r"Question\d|Extra", answers)
    assert re.findall(r"^(\d)\.", questions, re.M) == re.findall(r"^(\d)\.", answers, re.M) != []


def test_cards_that_are_held_back_are_printed_only_on_their_own(author, show):
    author.write('exclude = ["t1"]', "cards/rectoverso.toml")
    page = show(derivations(4))
    assert numbers("Question", printed(page)[0]) == [0, 2]
    page.get_by_label("Tag").select_option("t1")
    assert numbers("Question", printed(page)[0]) == [1, 3]


def test_what_is_wider_than_a_column_is_made_to_fit(publish):
    sums = [" + ".join(f"x_{{{n}}}" for n in range(size)) for size in (11, 20, 45)]
    row = "| Anticonstitutionnellement " * 7
    deck = "".join(card(recto=f"$${each}$$", verso=f"- ${each}$") for each in sums) + card(
        recto=f"{row}|\n{'|-' * 7}|\n{row}|", verso=f"```\n{'word ' * 50}\n```"
    )
    page = publish(f"deck: D\ncards:\n{deck}", "deck=D")
    page.keyboard.press("Control+p")
    choose_layout(page, "Revision sheet")
    page.add_style_tag(content=".paper { display: block }")
    assert page.locator(".paper").first.evaluate(SPILLS) == []
    expect(page.locator(".paper-item").first).not_to_contain_class("paper-wide")


def test_mathjax_draws_every_formula_of_the_shipped_decks_within_its_column(author, publish):
    shutil.copytree(REPOSITORY / "cards", "cards")
    page = publish()
    page.evaluate("course.load('')")
    page.keyboard.press("Control+p")
    choose_layout(page, "Fiche de révision")
    page.add_style_tag(content=".paper { display: block }")
    paper = page.locator(".paper").first
    assert paper.locator("mjx-container").count() > 400
    expect(paper.locator("merror, [mathcolor=red]")).to_have_count(0)
    assert not re.findall(r"\\[(\[].{0,40}", paper.text_content())
    assert paper.evaluate(SPILLS) == []
    assert paper.locator("img").evaluate_all("(all) => all.map((img) => img.naturalWidth > 0)")[0]

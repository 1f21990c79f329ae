"""Cards whose numbers vary: wherever a question shows, it is with its own answer."""

import re

from playwright.sync_api import expect

DECK = r"""
deck: D
cards:
  - recto: Double $\plug{a}$
    hints: ['Add $\plug{a}$']
    verso: $\compute{2 a}$
    vary: a \in \{11, \dots, 40\}
"""


def numbers(page, *selectors):
    """Those that the formulas under each selector show."""
    found = (page.locator(f"{each} mjx-assistive-mml").first for each in selectors)
    return [int(formula.text_content()) for formula in found]


def test_the_author_draws_again_on_both_sides(show):
    page = show(DECK)
    seen = set()
    for _ in range(4):
        asked, hinted, answer = numbers(page, ".question", ".rv-hint", ".rv-answer")
        assert (hinted, answer) == (asked, 2 * asked)
        seen.add(asked)
        page.get_by_role("button", name="Another draw").click()
    assert len(seen) == 4


def test_each_question_that_is_studied_has_other_numbers(publish):
    page = publish(DECK, "deck=D&study=on")
    seen = set()
    for _ in range(8):
        (asked,) = numbers(page, ".stage")
        page.keyboard.press("Space")
        assert numbers(page, ".stage .rv-question", ".stage .rv-answer") == [asked, 2 * asked]
        seen.add(asked)
        page.keyboard.type("jk")
    assert len(seen) > 2


def test_the_list_and_the_paper_show_the_same_draw(publish):
    page = publish(DECK, "deck=D")
    first = numbers(page, ".entry")
    page.get_by_role("button", name="Another draw").click()
    (asked,) = numbers(page, ".entry")
    assert [asked] != first
    page.get_by_role("button", name="Show the answer").click()
    assert numbers(page, ".entry .rv-answer") == [2 * asked]
    page.evaluate("() => { window.print = () => {}; }")
    page.get_by_role("button", name="Print").click()
    page.get_by_role("button", name="Questions, then answers").click()
    printed = page.locator(".paper-part mjx-assistive-mml")
    expect(printed).to_have_text([re.compile(f"^{n}$") for n in (asked, 2 * asked)])

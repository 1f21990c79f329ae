"""The focus and the reader's place, on the list of either page."""

import pytest
from playwright.sync_api import expect

# Whether nothing of the page's own, such as the bar, covers an element.
IN_SIGHT = """(element) => {
  const { top, bottom, left } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) =>
    element.closest(".entry").contains(document.elementFromPoint(left + 2, y)));
}"""
AT_THE_TOP = """() => {
  const edge = document.querySelector("#bar").offsetHeight + 20;
  const entry = [...document.querySelectorAll(".entry")]
    .find((entry) => entry.getBoundingClientRect().bottom > edge);
  return [entry.textContent.match(/Question \\d+/)[0], entry.getBoundingClientRect().top];
}"""


def derivation(name, steps):
    rows = (
        f"  - {{hint: {name}-h{n}, step: '{name}-s{n} $$\\int_0^{n} x$$'}}\n" for n in range(steps)
    )
    return f"- recto: {name}\n  drill: yes\n  steps:\n{''.join(rows)}"


def chapter(name, size):
    text = "Un texte assez long pour prendre plus de lignes sur un écran étroit. " * 3
    cards = (f"- {{recto: Question {n}. {text}, verso: $x^2$}}\n" for n in range(size))
    return f"deck: Cours::{name}\ncards:\n{''.join(cards)}"


def scroll(page, pixels):
    for _ in range(pixels // 500):
        page.evaluate("scrollBy(0, 500)")
        settle(page)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")


def assert_at(page, place):
    settle(page)
    question, top = page.evaluate(AT_THE_TOP)
    assert (question, top) == (place[0], pytest.approx(place[1], abs=2))


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
def test_tab_reaches_every_hint_of_a_drilled_derivation_in_view(show, key):
    page = show(derivation("a", 7) + derivation("b", 2) + "- {id: z, recto: $\\oops$, verso: z}")
    if key == "Tab":
        page.keyboard.press("j")
    else:
        page.locator("#banner .place").click()
    reached = []
    for _ in range(11):
        page.keyboard.press(key)
        focused = page.locator(".entry summary:focus")
        assert focused.evaluate(IN_SIGHT)
        reached.append(focused.evaluate("(e) => e.closest('.side').firstChild.textContent"))
    steps = [f"Step {n} · question" for n in range(1, 8)]
    expected = ["Forward · question", *steps, "Forward · question", *steps[:2]]
    assert reached == (expected if key == "Tab" else expected[::-1])


def test_h_opens_the_hints_of_one_card_in_view_and_then_no_more(either):
    page = either(f"deck: D\ncards:\n{derivation('a', 8)}{derivation('b', 2)}", "D")
    page.keyboard.press("j")
    for text in (f"a-{kind}{n}" for n in range(8) for kind in "hs"):
        page.keyboard.press("h")
        assert page.locator(".rv-reveal").get_by_text(text).first.evaluate(IN_SIGHT), text
    page.keyboard.type("hh")
    expect(page.locator(".entry details[open]")).to_have_count(16)


def test_h_acts_on_the_step_that_has_the_focus(show):
    page = show(derivation("a", 4))
    page.keyboard.press("j")
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type("hh")
    expect(page.locator(".entry details[open] > .rv-hint")).to_have_text(["a-h2"])
    assert page.locator(".entry details[open]").evaluate(IN_SIGHT)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_toolbar_and_escape_leave_the_place_alone(either, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    either(chapter("Un", 30), "Cours", "search=texte")
    scroll(page, 1500)
    place = page.evaluate(AT_THE_TOP)
    page.keyboard.press("/")
    for key in ("Tab", "Shift+Tab", "Escape"):
        page.keyboard.press(key)
        assert_at(page, place)
    expect(page.locator(".entry:focus")).to_have_count(1)
    page.keyboard.press("j")
    expect(page.get_by_role("searchbox")).to_have_value("texte")


def test_clearing_the_filters_stays_on_the_card(either):
    page = either(chapter("Un", 80), "Cours", "search=77")
    page.get_by_role("button", name="Clear the filters").press("Enter")
    expect(page.locator(".entry:focus")).to_contain_text("Question 77.")
    expect(page.locator(".entry:focus")).to_be_in_viewport()
    page.keyboard.press("j")
    expect(page.locator(".entry:focus")).to_contain_text("Question 78.")


def test_the_place_outlasts_a_reload_and_another_width(either):
    page = either(chapter("Un", 40), "Cours")
    scroll(page, 2500)
    place = page.evaluate(AT_THE_TOP)
    page.reload()
    page.locator(".entry .card").first.wait_for()
    assert_at(page, place)
    for width in (700, 360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        settle(page)
        assert page.evaluate(AT_THE_TOP)[0] == place[0]


def test_back_undoes_a_choice_and_returns_to_the_place(show):
    page = show(f"{chapter('Un', 30)}---\n{chapter('Deux', 2)}")
    scroll(page, 1500)
    place = page.evaluate(AT_THE_TOP)
    page.get_by_role("button", name="Deux").click()
    page.get_by_role("searchbox").press_sequentially("rien")
    page.locator("#night").click()
    expect(page.locator(".entry")).to_have_count(0)
    page.evaluate("history.back()")
    expect(page.locator(".entry")).to_have_count(2)
    page.evaluate("history.back()")
    expect(page.locator(".entry")).to_have_count(32)
    assert_at(page, place)
    expect(page.locator("#night")).to_have_attribute("aria-pressed", "true")
    page.evaluate("history.forward()")
    expect(page.locator(".entry")).to_have_count(2)

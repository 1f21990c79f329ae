"""Varied cards under review: in a browser that reloads between the sides, and in Anki's window."""

import re

import pytest
from anki_window import AnkiWindow, needs_window
from support import card

VARY = r"a, b \in \{1, \dots, 50\}"
STEP = r'{hint: "$\\plug{a}$", step: "$\\plug{b}$"}'
DECKS = {
    "hint": card(recto=r"$\plug{a}$", hints=r"$\plug{b}$", verso=r"$\compute{a + b}$", vary=VARY),
    "cloze": card(cloze=r"$\plug{a}$ and $\plug{b} \to {{c1::\compute{a + b}}}$", vary=VARY),
    "reversed": card(
        recto=r"$\compute{a + b}$", verso=r"$\plug{a}$, $\plug{b}$", inverted="yes", vary=VARY
    ),
    "drill": card(recto="q", drill="yes", vary=VARY)
    + f"  steps: [{STEP}, {{step: '$\\compute{{a + b}}$'}}]\n",
}
# What shows, once every hint is open, without the numbers of hints and steps.
NUMBERS = """(() => {
  const card = document.querySelector(".rv").cloneNode(true);
  card.querySelectorAll("summary, mjx-math").forEach(label => label.remove());
  card.querySelectorAll("mjx-container, mn").forEach(number => number.after(" "));
  return (card.textContent.match(/\\d+/g) || []).map(Number);
})()"""


def last_card(author, learner, kind):
    learner.receive(*author.build(DECKS[kind]).packages).assert_sound()
    return learner.cards[-1]


def review(page, shown):
    """Each side is a page of its own, as in AnkiDroid. Nothing leaves the browser."""
    sides = {"question": shown.question(), "answer": shown.answer()}
    page.route(
        "**/*",
        lambda route: route.fulfill(
            body=sides.get(route.request.url.rpartition("/")[2], ""),
            content_type="text/html; charset=utf-8",
        ),
    )
    seen = []
    for name in sides:
        page.goto(f"http://localhost/{name}")
        seen.append(page.evaluate(NUMBERS))
    return seen


def assert_fits(question, answer):
    assert len(question) == 2
    assert (answer[0], answer[-1]) == (question[0], sum(question))


@pytest.mark.parametrize("kind", DECKS)
def test_twenty_reviews_vary_and_each_answer_fits(author, learner, chromium, kind):
    shown = last_card(author, learner, kind)
    with chromium.new_page() as page:
        reviews = [review(page, shown) for _ in range(20)]
    for question, answer in reviews:
        assert_fits(question, answer)
    questions = [tuple(question) for question, _ in reviews]
    assert len(set(questions)) >= 7
    assert all(map(tuple.__ne__, questions, questions[1:]))


@pytest.mark.parametrize(
    "lack",
    [
        "Object.defineProperty(window, 'sessionStorage', {get() { throw new Error('denied') }})",
        "Storage.prototype.getItem = () => '3'; Storage.prototype.setItem = () => { throw 'full' }",
        "no script",
    ],
)
def test_without_storage_or_script_both_sides_show_the_first(author, learner, chromium, lack):
    shown = last_card(author, learner, "hint")
    with chromium.new_page(java_script_enabled=lack != "no script") as page:
        page.add_init_script(lack)
        first, second = (review(page, shown) for _ in range(2))
    assert_fits(*first)
    assert first == second


def test_a_hint_takes_its_tap_in_ankimobile(author, learner, chromium):
    with chromium.new_page() as page:
        page.set_content(last_card(author, learner, "hint").question())
        assert page.locator(".tappable summary.tappable").count() == 1


def test_text_never_runs(author, learner, chromium):
    hostile = r"</template></span><script>window.ran = 1</script><img src=x onerror=ran=1>"
    plot = f'```plot\n"{hostile}: y = a x\n```'
    deck = card(recto=rf"$\plug{{a}} \text{{{hostile}}}$", verso=plot, vary=r"a \in \{2, 3\}")
    (shown,) = learner.receive(*author.build(deck).packages).cards
    assert len(re.findall("<script", shown.answer())) == 1
    with chromium.new_page() as page:
        page.set_content(shown.answer())
        assert page.evaluate("window.ran") is None
        assert page.locator("img").count() == 1


@needs_window
def test_twenty_reviews_in_ankis_window(author, tmp_path):
    plot = "```plot\ny = a x\n```"
    deck = "deck: Default\ncards:\n" + DECKS["hint"] + "  " + card(bonus=plot)[2:]
    typeset = "[...document.querySelectorAll('.rv mjx-container')].length"
    questions = set()
    with AnkiWindow(tmp_path / "anki") as anki:
        anki.receive(*author.build(deck).packages)
        # A late drawing of the list of decks would replace the card.
        assert any(anki.js("document.querySelectorAll('.new-count').length") for _ in range(2000))
        anki.run("mw.moveToState('review')")

        def numbers(is_front, script="true"):
            ready = f"!!document.querySelector('.rv-front') === {is_front} && {typeset} === 2"
            for _ in range(2000):
                if anki.js(f"{ready} && {script}"):
                    return anki.js(NUMBERS)
            pytest.fail(anki.js("document.body.innerHTML"))

        for _ in range(20):
            question = numbers("true")
            anki.run("mw.reviewer._showAnswer()")
            answer = numbers("false", "document.querySelector('.rv-plot').naturalWidth > 0")
            assert_fits(question, answer)
            slope = anki.js("document.querySelector('.rv-plot').alt")
            assert slope == f"y = {question[0]} x".replace(" 1 x", " x")
            questions.add(tuple(question))
            anki.run("mw.reviewer._answerCard(1)")
    assert len(questions) >= 7

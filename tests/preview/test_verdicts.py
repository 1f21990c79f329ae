"""The checker's verdicts, beside the formulas of the author's page."""

from playwright.sync_api import expect
from support import card

MARKED = """(marks) => marks.map((mark) =>
  `${mark.previousElementSibling.textContent} ${mark.classList[1]}`)"""


def marks(page, selector, count):
    found = page.locator(f"{selector} .mark")
    expect(found).to_have_count(count)
    return found.evaluate_all(MARKED)


def test_a_verdict_goes_to_its_own_formula_and_not_to_one_that_reads_alike(show, page):
    page.set_viewport_size({"width": 1280, "height": 3000})
    show(
        r"""
        - id: root
          recto: Calculer.
          hints: ['$\sqrt{9}+16 = 5$']
          verso: $\sqrt{9+16} = 5$
        - id: twins
          verify: yes
          recto: Compter
          hints: [Un par un.]
          steps: [$1+1$, $= 2$, $1+2$, $= 2$]
        - id: hinted
          cloze: '{{c1::Un::$n$}} $2+2 = 4$ et $x$'
        """,
        choices="",
    )
    assert marks(page, "[data-id=root] .answer", 1) == ["9+16=5 proved"]
    expect(page.locator("[data-id=root] .question .mark.proved")).to_have_count(0)
    for side in (".question", ".answer"):
        assert marks(page, f"[data-id=twins] {side}", 2) == ["=2 proved", "=2 refuted"]
    assert marks(page, "[data-id=hinted]", 1) == ["2+2=4 proved"]


def test_a_counterexample_shows_in_full_and_a_reason_on_hover(show):
    page = show(
        card(id="a", recto="Calculer", verso="$$(1+2)^2 = 1^2 + 2^2$$")
        + card(id="b", recto="La force", verso="$F = m a$"),
        choices="",
    )
    refuted = page.locator("[data-id=a] mjx-container + .mark.refuted")
    expect(refuted).to_contain_text("the left side is")
    force = page.locator("[data-id=b]")
    force.locator(".verdicts-summary").click()
    reason = force.locator(".finding-text").inner_text()
    assert reason and force.locator("mjx-container").get_attribute("title").endswith(reason)
    page.get_by_label("Show verdicts").uncheck()
    expect(refuted).to_be_hidden()


def test_a_sign_is_clear_of_its_formula(show):
    square = "(a+b)^2 = a^2 + 2ab + b^2"
    page = show(card(recto="Développer", verso=f"${square}$ $${square}{' + 0' * 30}$$"), "")
    expect(page.locator(".mark.proved")).to_have_count(2)
    gaps = page.locator(".mark").evaluate_all(
        """(marks) => marks.map((mark) => {
          const box = mark.getBoundingClientRect();
          const width = parseFloat(getComputedStyle(mark, "::before").width) || box.width;
          return box.right - width - mark.previousElementSibling.getBoundingClientRect().right;
        })"""
    )
    assert min(gaps) > 0


def test_a_definition_is_counted_apart_and_has_no_sign(show):
    page = show(card(recto="On pose $f(x) = x^2$.", verso="$f(3) = 9$"), choices="")
    expect(page.locator(".total")).to_have_text(["1 proved", "1 not claimed"])
    assert marks(page, ".entry", 1) == ["f(3)=9 proved"]

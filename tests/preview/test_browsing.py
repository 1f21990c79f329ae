"""Reading the author's page in a real browser."""

from playwright.sync_api import expect
from support import card

DECKS = r"""
deck: Maths::Algèbre
lang: fr
cards:
  - id: carre
    recto: Développer le **carré** $(a+b)^2$.
    verso: $$(1+2)^2 = 1 + 4$$
    hints: [Distribuer., Regrouper les termes.]
    inverted: oui
    tags: [formule::utile]
  - id: trous
    cloze: On a $\sin 2x = {{c1::2 \sin x \cos x}}$ pour {{c2::tout réel}} $x$.
---
deck: Maths::Analyse
cards:
  - id: preuve
    recto: Une preuve où $u < v$
    steps: [Premier pas, Second pas]
    drill: yes
---
deck: Physique
cards:
  - {id: force, recto: La force, verso: $F = m a$, tags: [formule]}
"""


def expect_ids(page, *ids):
    expect(page.locator(".entry-id")).to_have_text(list(ids))


def test_every_card_of_a_note_is_shown_with_its_place(show, page):
    page.set_viewport_size({"width": 1280, "height": 4000})
    show(DECKS)
    kinds = ["Forward", "Reversed", "Cloze 1", "Cloze 2", "Forward", "Step 1", "Step 2", "Forward"]
    expect(page.locator(".question .side-label")).to_have_text([f"{k} · question" for k in kinds])
    expect(page.locator("[data-id=trous] .entry-header .place")).to_have_text("cards/deck.yaml:11")
    expect(page.locator(".question .cloze")).to_have_text("[...]")
    expect(page.locator("[data-id=carre] .card2")).to_have_count(2)
    question, answer = (page.locator(".screen").nth(n).bounding_box() for n in (0, 1))
    assert question["y"] == answer["y"] and question["x"] < answer["x"]


def test_decks_tags_and_problems_filter_the_cards(show):
    page = show(DECKS)
    tree = ["All decks8", "Maths7", "Algèbre4", "Analyse3", "Physique1"]
    expect(page.locator(".deck")).to_have_text(tree)
    page.get_by_role("button", name="Maths").click()
    expect_ids(page, "carre", "trous", "preuve")
    expect(page.locator("#count")).to_have_text("7 of 8 cards")
    page.get_by_label("Tag").select_option("formule")
    expect_ids(page, "carre")
    page.get_by_role("button", name="All decks").click()
    expect_ids(page, "carre", "force")
    page.get_by_role("button", name="Clear the filters").click()
    expect_ids(page, "carre", "trous", "preuve", "force")
    page.get_by_label("Problem").select_option(label="Warnings (2)")
    expect_ids(page, "carre")


def test_search_finds_words_tex_and_ids_but_no_markup(show):
    page = show(DECKS)
    page.keyboard.press("/")
    page.keyboard.type("DEVELOPPER le carre")
    expect_ids(page, "carre")
    for words, ids in {
        "regrouper": ["carre"],
        r"\cos réel": ["trous"],
        "u < v": ["preuve"],
        "trous": ["trous"],
        "strong": [],
    }.items():
        page.get_by_role("searchbox").fill(words)
        expect_ids(page, *ids)


FORMULAS = r"""
deck: Probabilités
macros: \newcommand{\E}{\mathbb{E}} \newcommand{\Prob}{\mathbb{P}}
cards:
  - {id: minimum, recto: Un, verso: '$\E[X \land Y]$'}
  - {id: loi, recto: Deux, verso: '$\Prob(A) \le \theta^2$'}
  - {id: autre, recto: Trois, verso: '$\mathbb{E}[X] \neq Y \wedge \sqrt{n p}$'}
  - {id: trou, cloze: 'Quatre $x \in {{c1::\mathbb{R}}}$ au cœur $\sigma$-fini de $\frac{17}{60}$'}
"""


def test_a_formula_is_found_as_typed_and_as_shown_whatever_its_blanks(either):
    page = either(FORMULAS, "Probabilités")
    for query, found in {
        r"\E[X \land Y]": ["Un"],
        "θ": ["Deux"],
        r"$\E [ X\land Y ]$": ["Un"],
        "θ²": ["Deux"],
        "E[X∧Y]": ["Un"],
        r"P(A) \le": ["Deux"],
        "𝔼[X ∧ Y]": ["Un"],
        r"\leq \theta^{2} deux": ["Deux"],
        r"\wedge": ["Un", "Trois"],
        "] = Y": [],
        "]≠Y": ["Trois"],
        "x ∈ ℝ coeur": ["Quatre"],
        "√np": ["Trois"],
        "σ-fini 17/60": ["Quatre"],
        "X + Y": [],
        r"\mathbb{R}": ["Quatre"],
        r"\E": ["Un", "Trois"],
        "ℝ": ["Quatre"],
    }.items():
        page.get_by_role("searchbox").fill(query)
        questions = page.locator(".pair > :first-child .rv-question")
        expect(questions, query).to_contain_text(found)
        expect(questions, query).to_have_count(len(found))


def test_the_author_finds_a_macro_by_its_name(show):
    page = show(FORMULAS)
    page.get_by_role("searchbox").fill(r"\Prob")
    expect_ids(page, "loi")


def test_a_card_that_is_held_back_says_so(author, show):
    author.write('exclude = ["formule"]', "cards/rectoverso.toml")
    page = show(DECKS)
    expect_ids(page, "carre", "trous", "preuve", "force")
    expect(page.locator(".entry:has(.held-back) .entry-id")).to_have_text(["carre", "force"])


def test_hints_open_in_order_by_mouse_and_by_keyboard(show):
    page = show(DECKS)
    first, second = page.get_by_text("Distribuer."), page.get_by_text("Regrouper les termes.")
    expect(first).to_be_hidden()
    page.get_by_text("Indice 1").click()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(second).to_be_visible()

    page.keyboard.type("jj")
    expect(page.locator("[data-id=preuve]")).to_be_focused()
    steps = page.locator("[data-id=preuve] .rv-reveal .rv-step")
    page.keyboard.press("h")
    expect(steps.first).to_be_visible()
    expect(steps.last).to_be_hidden()


def test_night_mode_and_phone_width_reach_the_cards_own_css(chromium_only, show):
    page = show(DECKS)
    body = page.locator(".card").first

    def style(name):
        return body.evaluate("(card, name) => getComputedStyle(card)[name]", name)

    day, desk = style("backgroundColor"), float(style("fontSize").removesuffix("px"))
    page.emulate_media(color_scheme="dark")
    expect(body).not_to_have_css("background-color", day)
    page.keyboard.press("n")
    expect(body).to_have_css("background-color", day)
    page.get_by_label("Width").select_option("phone")
    assert body.bounding_box()["width"] == 360
    assert float(style("fontSize").removesuffix("px")) < desk


def test_on_a_phone_nothing_overflows_and_the_sidebar_makes_way(show, page):
    page.set_viewport_size({"width": 360, "height": 700})
    long = " + ".join(f"x_{{{n}}}" for n in range(40))
    show(card(id="i" * 60, recto=f"$${long}$$", verso=rf"${long}$ $\alpah$"))
    page.get_by_text("Decks, filters and view").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="All decks").click()
    expect(page.get_by_label("Width")).to_be_hidden()


def test_on_a_phone_every_deck_and_the_chosen_one_are_in_sight(show, page):
    page.set_viewport_size({"width": 360, "height": 640})
    cards = "".join(card(recto=f"Question {n}", verso="oui") for n in range(9))
    show("---\n".join(f"deck: Cours::Chapitre {n}\ncards:\n{cards}" for n in range(12)))
    page.get_by_text("Decks, filters and view").click()
    last = page.get_by_role("button", name="Chapitre 11")
    expect(last).to_be_in_viewport(ratio=1)
    last.click()
    expect(page.locator("#sidebar-summary")).to_be_focused()
    page.get_by_role("searchbox").fill("question")
    page.mouse.wheel(0, 900)
    expect(page.locator("#scope")).to_have_text("Cours › Chapitre 11")
    expect(page.locator("#scope")).to_be_in_viewport(ratio=1)


def test_only_what_is_near_is_typeset_and_the_address_keeps_the_place(show):
    page = show("".join(card(id=f"c{n}", recto=f"$x_{{{n}}}$", verso="oui") for n in range(120)))
    assert page.locator(".question").count() < 10
    page.get_by_role("button", name="Later cards").click()
    expect(page.locator("[data-id=c50] mjx-container").first).to_be_in_viewport()
    page.keyboard.press("k")
    expect(page.locator("[data-id=c49] mjx-container").first).to_be_in_viewport()
    page.keyboard.type("jjjjj")
    page.wait_for_url("**card=c54")
    page.reload()
    expect(page.locator("[data-id=c54] mjx-container").first).to_be_in_viewport()


def test_text_from_a_deck_stays_text(chromium_only, show):
    markup = "</script><img/src='x'onerror='window.ran=1'>"
    page = show(card(id="a", recto=markup, verso=rf"{markup} $\alpah$", tags=markup))
    for place in (".question .rv-question", ".tag", "#tag", ".problems .excerpt", "#banner"):
        expect(page.locator(place)).to_contain_text(markup)
    # Should the compiler ever let markup through, the page's policy still keeps it from running.
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("(html) => document.body.append(parsed(html))", markup)
    assert page.evaluate("window.ran") is None


def test_a_formula_that_needs_more_of_mathjax_spoils_no_other_card(show):
    page = show(card(recto=r"$\require{physics} x$", verso="a") + card(recto="$12$", verso="b"))
    expect(page.locator(".question mjx-container").last).to_have_text("12")

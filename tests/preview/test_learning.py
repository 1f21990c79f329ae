"""The learner's page in a real browser."""

import re
from pathlib import Path

from playwright.sync_api import expect
from support import card

COURSE = r"""
deck: Maths
lang: fr
description: Le cours de **première** année, jusqu'à $e^{i\pi}$.
cards:
  - {recto: Un, verso: premier, inverted: oui, hints: [Presque rien.], tags: [cours]}
---
deck: Maths::Algèbre
lang: fr
description: Groupes et anneaux.
cards:
  - {cloze: 'Deux {{c1::gauche}} {{c2::droite}}'}
  - {recto: Trois, verso: $x^2$ troisième, bonus: En plus.}
---
deck: Maths::Analyse
lang: fr
cards:
  - {recto: Quatre, verso: quatrième}
"""
PHONE = {"width": 360, "height": 640}


def numbered(size, deck="D"):
    cards = (card(recto=f"Q{n}", verso=f"A{n}") for n in range(size))
    return f"deck: {deck}\ncards:\n{''.join(cards)}"


def asked(page):
    return page.locator(".stage .rv-question").inner_text()


def test_it_opens_on_the_descriptions_and_downloads_in_the_decks_language(publish):
    page = publish(COURSE)
    expect(page).to_have_title("Maths")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator(".description")).to_contain_text(["première année", "Groupes et anneaux."])
    expect(page.locator(".description mjx-container")).to_have_count(1)
    expect(page.locator(".chapter")).to_have_text(["Algèbre2\xa0cartes", "Analyse1\xa0carte"])
    expect(page.get_by_role("link", name="Télécharger pour Anki")).to_be_in_viewport()
    expect(page.locator(".entry")).to_have_count(0)
    assert Path(page.locator(".address-text").inner_text()) == Path("site/Maths.apkg").absolute()


def test_both_languages_have_every_word(publish):
    page = publish("lang: de\ncards:\n" + card(recto="Eins", verso="erste"))
    expect(page.get_by_role("link", name="Study", exact=True)).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    assert page.evaluate("Object.keys(WORDS.fr)") == page.evaluate("Object.keys(WORDS.en)")


def test_a_published_site_gives_the_address_to_follow(chromium_only, author, publish):
    page = publish(COURSE.replace("Maths", "Thème 1"))
    page.route(
        "https://cours.example/**",
        lambda route: route.fulfill(
            path=Path("site", re.sub(r".*/2027/|\?.*", "", route.request.url) or "index.html")
        ),
    )
    page.goto("https://cours.example/2027/")
    address = "https://cours.example/2027/Th%C3%A8me%201.apkg"
    expect(page.locator(".address-text")).to_have_text(address)


def test_answers_wait_until_asked_for(publish):
    page = publish(COURSE)
    page.get_by_role("link", name="Voir les cartes").click()
    questions = page.locator(".entry .rv-question")
    expect(questions).to_have_text(["Un", "Deux [...] droite", "Trois", "Quatre"])
    assert not re.search("premier|gauche|ième", page.locator("#entries").text_content())
    page.keyboard.type("jj ")
    expect(questions.nth(1)).to_have_text("Deux gauche droite")
    page.get_by_role("button", name="Voir la réponse").first.click()
    expect(page.locator(".rv-answer")).to_have_text(["premier"])
    page.get_by_role("button", name="Masquer la réponse").first.click()
    expect(page.locator(".rv-answer")).to_have_count(0)
    page.get_by_label("Voir les réponses").check()
    expect(page.locator(".rv-answer mjx-container")).to_have_count(1)
    page.get_by_label("Étiquette").select_option("cours")
    expect(page.locator("#count")).to_have_text("1 sur 4\xa0cartes")


def test_a_deck_is_studied_by_keyboard_alone(publish):
    page = publish(COURSE)
    while page.evaluate("document.activeElement.textContent") != "Réviser":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#study-count")).to_have_text("Question 1 sur 6")
    page.keyboard.press("h")
    expect(page.get_by_text("Presque rien.")).to_be_visible()
    seen = []
    for _ in range(6):
        question = asked(page)
        expect(page.locator(".stage .rv-answer")).to_have_count(0)
        page.keyboard.press("Space")
        seen.append((question, page.locator(".stage :is(.rv-answer, .cloze)").inner_text()[-9:]))
        page.keyboard.press("Enter")
    assert seen == [
        ("Un", "premier"),
        ("Deux [...] droite", "gauche"),
        ("Trois", "troisième"),
        ("Quatre", "quatrième"),
        ("premier", "Un"),
        ("Deux gauche [...]", "droite"),
    ]
    expect(page.get_by_role("heading", name="Terminé")).to_be_visible()
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    assert asked(page) == "premier"
    page.keyboard.press("Escape")
    expect(page.locator(".entry")).to_have_count(4)


def test_a_shuffle_asks_each_question_once_and_outlasts_a_reload(publish):
    page = publish(numbered(15), "deck=D&study=on")
    page.keyboard.press("s")
    expect(page.get_by_label("Shuffle")).to_be_checked()
    order = []
    for number in range(15):
        if number == 7:
            page.reload()
        expect(page.locator("#study-count")).to_have_text(f"Question {number + 1} of 15")
        order.append(asked(page))
        page.keyboard.press("ArrowRight")
    written = [f"Q{n}" for n in range(15)]
    assert order != written and sorted(order) == sorted(written)


def test_on_a_phone_the_controls_stay_in_reach_and_nothing_overflows(publish, page):
    page.set_viewport_size(PHONE)
    long = " + ".join(f"x_{{{n}}}" for n in range(40))
    name = "Anticonstitutionnellement" * 3
    publish(
        COURSE.replace("Algèbre", name)
        .replace("$x^2$", f"'$${long}$$" + "<br>" * 40)
        .replace("troisième", "'")
    )

    def assert_in_sight(*locators):
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for locator in locators:
            expect(locator).to_be_in_viewport(ratio=0.99)

    download = page.get_by_role("link", name="Télécharger pour Anki")
    assert_in_sight(download, page.locator(".chapter").last)
    page.get_by_role("link", name=name).click()
    page.get_by_role("searchbox").fill("trois")
    assert_in_sight(download, page.get_by_role("heading", name=name))
    page.get_by_role("link", name="Réviser").click()
    page.get_by_role("button", name="Voir la réponse").click()
    assert_in_sight(page.locator("#answer"), page.get_by_role("button", name="Terminer"))
    page.get_by_role("button", name="Terminer").click()
    page.get_by_role("link", name="Chapitre suivant").click()
    expect(page.locator(".entry .rv-question")).to_have_text("Quatre")


def test_a_swipe_turns_the_card_unless_it_scrolls_a_formula(chromium_only, publish, page):
    page.set_viewport_size(PHONE)
    long = " + ".join(f"x_{{{n}}}" for n in range(40))
    publish(numbered(3).replace("Q1", f"Q1 $${long}$$"), "deck=D&study=on")
    finger = page.context.new_cdp_session(page)
    finger.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def swipe(start, end, y=400):
        for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x in points]
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    swipe(300, 100)
    expect(page.locator("#study-count")).to_have_text("Question 2 of 3")
    swipe(300, 100, page.locator(".stage mjx-container").bounding_box()["y"] + 10)
    swipe(100, 300)
    expect(page.locator("#study-count")).to_have_text("Question 1 of 3")


def test_back_leads_from_a_question_to_its_chapter_and_home(publish):
    page = publish(COURSE)
    page.get_by_role("link", name="Algèbre").click()
    page.get_by_role("link", name="Réviser").click()
    page.keyboard.type("jj")
    page.evaluate("history.back()")
    expect(page.get_by_role("heading", name="Algèbre")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.get_by_role("heading", name="Maths")).to_be_visible()


def test_a_chapter_needs_only_its_own_cards_and_says_when_they_cannot_be_had(publish):
    page = publish(f"{numbered(200, 'D::Un')}---\n{numbered(1, 'D::Deux')}")
    max(Path("site/preview/cards").iterdir(), key=lambda path: path.stat().st_size).unlink()
    page.reload()
    page.get_by_role("link", name="Deux").click()
    expect(page.locator(".entry .rv-question")).to_have_text("Q0")
    page.get_by_role("link", name="D", exact=True).click()
    expect(page.locator("#count")).to_contain_text("could not be loaded")


def test_an_address_that_names_nothing_leads_home(publish):
    page = publish(COURSE)
    page.evaluate("location.hash = 'deck=Disparu::Un&study=on&shuffle=x&card=y'")
    expect(page.locator("#count")).to_have_text("0\xa0carte")
    page.get_by_role("link", name="Accueil").last.click()
    expect(page.get_by_role("heading", name="Maths")).to_be_visible()


def test_a_decks_name_stays_text(publish):
    name = "A < B & \"C\" $title 'D'"
    page = publish(numbered(1, name))
    expect(page).to_have_title(name)
    page.get_by_role("link", name="See the cards").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)

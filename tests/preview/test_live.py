"""The page in a real browser, while the author saves."""

import pytest
from playwright.sync_api import expect
from support import card


def numbered(numbers):
    return "".join(
        f"- id: c{n}\n  recto: Question {n}.\n  verso: $x$ vaut {n}.\n  hints: [Indice {n}.]\n"
        for n in numbers
    )


def test_a_save_shows_and_keeps_the_readers_place(author, show):
    page = show(numbered(range(100)), "verdicts=off&card=c48")
    entry, hint = page.locator("[data-id=c48]"), page.get_by_text("Indice 48.")
    page.keyboard.type("jh")
    expect(hint).to_be_visible()
    top = entry.bounding_box()["y"]

    # Enough new cards above it to push it over the end of the first page.
    author.write(numbered([*range(200, 205), *range(100)]).replace("vaut 48", "vaut $y$ ici"))
    expect(entry.locator(".rv-answer")).to_contain_text("ici")
    expect(entry.locator("mjx-container")).to_have_count(2)
    expect(entry.locator(".entry-header .place")).to_have_text("cards/deck.yaml:214")
    expect(hint).to_be_visible()
    assert abs(entry.bounding_box()["y"] - top) <= 1


def test_the_page_can_go_to_the_edited_card(author, show):
    page = show(numbered(range(100)))
    page.get_by_label("Go to the card I edit").check()
    author.edit("vaut 77.", "a changé.")
    expect(page.get_by_text("a changé.")).to_be_in_viewport()


def test_a_picture_and_a_preamble_are_followed(author, show):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="20"/>'
    author.write(svg.format(30), "cards/a.svg")
    author.write(r"\newcommand{\f}{123}", "cards/m.sty")
    page = show("macros: \\input{m.sty}\ncards:\n" + card(recto="![](a.svg)", verso=r"$\f$"))
    expect(page.locator(".question img")).to_have_js_property("naturalWidth", 30)
    author.write(svg.format(40), "cards/a.svg")
    expect(page.locator(".question img")).to_have_js_property("naturalWidth", 40)
    author.edit("123", "456", "cards/m.sty")
    expect(page.locator("mjx-container")).to_have_text("456")


def test_an_error_shows_on_its_card_and_in_the_banner_until_it_is_mended(author, show):
    page = show(numbered(range(60)))
    banner = page.locator("#banner")
    expect(banner).to_be_hidden()
    author.edit("$x$ vaut 55", r"$\alpah$ vaut 55")
    expect(banner.get_by_text(r"did you mean \alpha?")).to_be_visible()
    banner.get_by_role("button", name="cards/deck.yaml:223:11").click()
    marked = page.locator("[data-id=c55] .problems .excerpt-mark")
    expect(marked).to_have_text(r"\alpah")
    expect(marked).to_be_in_viewport()
    author.edit("alpah", "alpha")
    expect(banner).to_be_hidden()
    expect(marked).to_have_count(0)
    expect(page.locator("[data-id=c55] mjx-container")).to_have_text("α")


def test_a_file_that_cannot_be_read_keeps_its_last_cards(author, show):
    page = show(numbered(range(2)))
    author.edit("  verso: $x$ vaut 1", " verso: $x$ vaut 1")
    expect(page.locator("#banner")).to_contain_text("error[yaml-")
    author.write(b"\xff")
    expect(page.locator("#banner")).to_contain_text("error[not-utf8]")
    expect(page.locator(".stale .answer .rv-question")).to_have_text(["Question 0.", "Question 1."])
    author.write(numbered([2]))
    expect(page.locator(".answer .rv-question")).to_have_text(["Question 2."])
    expect(page.locator(".stale, #banner:visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("  verso: $x$ vaut 55", " verso: $x$ vaut 55", "Question 55."),
        ("  recto: Question 55.", "  recto: Question 55.\n\n\n\n\n   : [", "Question 55."),
        ("  recto: Question 55.\n", "", "needs a recto"),
    ],
)
def test_the_banner_leads_to_any_fault_and_the_filter_keeps_it(author, show, old, new, shown):
    page = show(numbered(range(60)))
    author.edit(old, new)
    page.locator("#banner .place").first.click()
    marked = page.locator(".entry:has(.problems .error)")
    expect(marked).to_be_focused()
    expect(marked).to_be_in_viewport()
    expect(marked).to_contain_text(shown)
    page.get_by_label("Problem").select_option("error")
    expect(page.locator(".entry")).to_have_count(1)
    expect(marked).to_contain_text(shown)


def test_a_fault_in_no_card_has_a_box_of_its_own(author, show):
    author.write(r"\newcommand{\f}{1", "cards/m.sty")
    author.write("- recto: [", "cards/never-read.yaml")
    page = show("macros: \\input{m.sty}\ncards:\n" + numbered([0]), "verdicts=off&problem=error")
    expect(page.locator(".entry .problems .place")).to_contain_text(["m.sty:1", "never-read.yaml"])


def test_a_verdict_follows_the_edit_of_its_formula(author, show):
    page = show(card(id="a", recto="Calculer", verso="$(1+2)^2 = 1^2 + 2^2$"), choices="")
    expect(page.locator(".mark")).to_have_class("mark refuted")
    author.edit("+ 2^2", "+ 4 + 2^2")
    expect(page.locator(".mark")).to_have_class("mark proved")


def test_the_page_says_when_the_server_is_away_and_then_catches_up(author, show):
    page = show(numbered([0]))
    expect(page.locator("#connection")).to_have_text("Live")
    page.route("**/news/**", lambda route: route.abort())
    author.write(numbered([1]))
    expect(page.locator("#connection")).to_have_text("Stopped")
    author.write(numbered([2]))
    page.unroute("**/news/**")
    expect(page.locator(".entry-id")).to_have_text("c2")
    expect(page.locator("#connection")).to_have_text("Live")


def test_the_first_cards_show_before_the_others_have_come(author, serve, page):
    author.write(numbered(range(5)), "cards/a.yaml")
    author.write(numbered(range(5, 40)), "cards/b.yaml")
    page.route("**/news/**", lambda route: route.abort())
    page.goto(f"{serve().url}#verdicts=off")
    expect(page.locator("[data-id=c0] mjx-container")).to_be_in_viewport()
    expect(page.locator(".entry")).to_have_count(12)
    page.unroute("**/news/**")
    expect(page.locator(".entry")).to_have_count(40)
    expect(page.locator("#count")).to_have_text("40 cards")

"""`preview -o`: the static site."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import REPOSITORY

DECK = """
deck: "Algèbre #1"
cards:
  - recto: Développer $(a+b)^2$. ![un carré](a.svg) ![](a.wav)
    verso: $(a+b)^2 = a^2 + 2ab + b^2$
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'


@pytest.fixture
def project(author):
    author.write(SVG, "cards/a.svg")
    author.write("sound", "cards/a.wav")
    author.write(DECK)
    return author


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_the_site_works_from_the_disk_and_offers_the_package(project, page, learner):
    project.run("fix")
    assert project.run("preview", "-o", "site").status == 0
    requested = []
    page.on("requestfinished", lambda request: requested.append(request.url))
    site = (project.folder / "site").as_uri()
    page.goto(f"{site}/index.html")

    expect(page.locator(".answer .mark.proved")).to_have_count(1)
    expect(page.locator(".question img")).to_have_js_property("naturalWidth", 30)
    assert (project.folder / "site" / page.locator(".question audio").get_attribute("src")).exists()
    assert page.evaluate("document.fonts.load('1em MJXTEX').then((fonts) => fonts.length)") == 1
    assert requested and all(url.startswith((site, "data:")) for url in requested)
    expect(page.get_by_label("Go to the card I edit")).to_be_hidden()
    link = page.get_by_role("link", name="Download Algèbre #1.apkg")
    expect(link).to_have_js_property("href", (project.folder / "site/Algèbre #1.apkg").as_uri())
    assert len(learner.receive("site/Algèbre #1.apkg").cards) == 1


def test_without_ids_there_is_no_package_and_no_source_changes(project):
    before = project.read(), names("cards")
    status, out, _ = project.run("preview", "-o", "site")
    assert status == 0
    assert "run `rectoverso fix`" in out
    assert names("site") == ["index.html", "preview"]
    assert (project.read(), names("cards")) == before


def test_a_given_package_is_copied_and_offered(project):
    project.build(None, "cards", "build/x.apkg")
    assert project.run("preview", "-o", "site", "--package", "build/x.apkg").status == 0
    assert names("site") == ["index.html", "preview", "x.apkg"]
    assert Path("site/x.apkg").read_bytes() == Path("build/x.apkg").read_bytes()
    assert '"packages": ["x.apkg"]' in project.read("site/preview/data.js")


@pytest.mark.parametrize(
    ("package", "code"),
    [("missing.apkg", "unreadable-file"), ("cards/deck.yaml", "unreadable-package")],
)
def test_a_given_package_must_be_one(project, package, code):
    status, _, err = project.run("preview", "-o", "site", "--package", package)
    assert (status, err.partition(":")[0]) == (1, f"error[{code}]")
    assert not Path("site").exists()


def test_with_an_error_nothing_is_written(project):
    project.edit("2ab", r"\alpah")
    status, _, err = project.run("preview", "-o", "site")
    assert (status, err.partition(":")[0]) == (1, "error[unknown-command]")
    assert not Path("site").exists()


def test_someone_elses_page_is_not_replaced(project):
    project.write("<h1>Mon cours</h1>", "site/index.html")
    status, _, err = project.run("preview", "-o", "site")
    assert status == 1
    assert "this page is not a preview" in err
    assert names("site") == ["index.html"]


def test_writing_again_drops_unused_media_and_nothing_else(project):
    project.run("preview", "-o", "site")
    (before,) = names("site/preview/media")
    project.write("cours.example", "site/CNAME")
    project.write("another sound", "cards/a.wav")
    assert project.run("preview", "-o", "site").status == 0
    (after,) = names("site/preview/media")
    assert after != before
    assert names("site") == ["CNAME", "index.html", "preview"]


def test_mathjax_draws_every_card_of_the_shipped_decks(author, page):
    shutil.copytree(REPOSITORY / "cards", "cards")
    assert author.run("preview", "-o", "site").status == 0
    page.goto((author.folder / "site/index.html").as_uri())
    page.locator(".card").first.wait_for()
    found = page.evaluate(
        r"""() => {
          const sides = catalogue.cards.flatMap((card) => card.pairs)
            .flatMap(({ question, answer }) => [screenOf(question, 0), screenOf(answer, 0)]);
          const sheet = make("div", "", ...sides);
          document.body.append(sheet);
          const formulas = typeset([sheet]);
          const isBroken = ({ element }) => element.querySelector("merror, [mathcolor=red]");
          return {
            formulas: formulas.length,
            broken: formulas.filter(isBroken).map(({ tex }) => tex),
            leftAsText: sheet.textContent.match(/\\[(\[].{0,40}/g),
          };
        }"""
    )
    assert found.pop("formulas") > 500
    assert found == {"broken": [], "leftAsText": None}

"""`preview -o`: the static site."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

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


def everything_in(folder):
    """The bytes of each file, with archives unpacked."""
    for path in Path(folder).rglob("*.*"):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from ((path.name, archive.read(name)) for name in archive.namelist())
        else:
            yield path.name, path.read_bytes()


def test_the_site_works_from_the_disk_and_its_download_opens_in_anki(
    chromium_only, project, publish, page, learner
):
    requested = []
    page.on("requestfinished", lambda request: requested.append(request.url))
    publish()
    with page.expect_event("download") as download:
        page.get_by_role("link", name="Download for Anki").click()
    assert download.value.suggested_filename == "Algèbre #1.apkg"
    download.value.save_as("downloaded.apkg")
    assert len(learner.receive("downloaded.apkg").cards) == 1
    learner.assert_sound()
    addon = page.get_by_role("link", name="Download the add-on").get_attribute("href")
    assert "manifest.json" in zipfile.ZipFile(Path("site", addon)).namelist()

    page.get_by_role("link", name="See the cards").click()
    expect(page.locator(".entry img")).to_have_js_property("naturalWidth", 30)
    assert Path("site", page.locator(".entry audio").get_attribute("src")).exists()
    assert page.evaluate("document.fonts.load('1em MJXTEX').then((fonts) => fonts.length)") == 1
    site = (project.folder / "site").as_uri()
    assert requested and all(url.startswith((site, "data:")) for url in requested)


def test_nothing_of_the_authors_is_in_any_file(author):
    author.write("SECRET sound", "cards/SECRET-folder/SECRET.wav")
    author.write(SVG.replace("30", "31"), "cards/SECRET-folder/SECRET.svg")
    author.write(
        r"""
        deck: Cours
        cards:
          # SECRET comment
          - {id: PRIVATE-id, recto: 'Un ![](SECRET.svg)', verso: $1 + 1 = 3$}
          - {id: PRIVATE-drill, recto: Deux, steps: [{step: a, id: PRIVATE-step}], drill: yes}
          - {id: later, recto: 'HIDDEN ![](SECRET.wav)', verso: b, tags: [exam::june]}
        ---
        deck: HIDDEN
        description: HIDDEN too
        tags: [Exam]
        cards: [{id: later-too, recto: HIDDEN again, verso: b}]
        """,
        "cards/SECRET-folder/SECRET-file.yaml",
    )
    author.write('namespace = "n"\nexclude = ["exam"]', "cards/rectoverso.toml")
    author.run("fix")
    assert "warning[refuted]" in author.run("preview", "-o", "site").err
    assert names("site") == ["Cours.apkg", "index.html", "preview", "rectoverso.ankiaddon"]
    for name, content in everything_in("site"):
        # Each note has its id in a field, which no card shows.
        ids = () if name.endswith(".apkg") else ("PRIVATE-",)
        for text in ("SECRET", "HIDDEN", "refuted", str(author.folder), *ids):
            assert text.encode() not in content, (name, text)


def test_a_card_that_is_held_back_later_leaves_the_site(author):
    author.write("sound", "cards/a.wav")
    author.write("- {recto: Un, verso: b}", "cards/a.yaml")
    author.write("deck: Exam\ncards: [{recto: 'HIDDEN ![](a.wav)', verso: b, tags: [exam]}]")
    author.run("fix")
    author.run("preview", "-o", "site")
    assert any(b"HIDDEN" in content for _, content in everything_in("site"))
    author.edit("namespace =", 'exclude = ["exam"]\nnamespace =', "cards/rectoverso.toml")
    assert author.run("preview", "-o", "site").status == 0
    assert not any(b"HIDDEN" in content for _, content in everything_in("site"))
    assert names("site/preview/media") == []


def test_the_site_offers_the_packages_that_build_gives(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    (built,) = project.build().packages
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    assert project.run("preview", "-o", "../site").status == 0
    assert Path("../site", built.name).read_bytes() == built.read_bytes()

    project.edit("Développer", "Calculer")
    lock = project.read("cards/rectoverso.lock")
    assert "run `rectoverso fix`" in project.run("preview", "-o", "../site").out
    assert project.read("cards/rectoverso.lock") == lock
    project.run("fix")
    assert "rectoverso fix" not in project.run("preview", "-o", "../site").out
    project.build()
    assert Path("../site", built.name).read_bytes() == built.read_bytes()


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
    assert names("site") == ["index.html", "preview", "rectoverso.ankiaddon", "x.apkg"]
    assert Path("site/x.apkg").read_bytes() == Path("build/x.apkg").read_bytes()
    assert 'href="x.apkg"' in project.read("site/index.html")


@pytest.mark.parametrize(
    ("package", "code"),
    [
        ("missing.apkg", "unreadable-file"),
        ("cards/deck.yaml", "unreadable-package"),
        ("collection.apkg", "dangerous-name"),
    ],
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

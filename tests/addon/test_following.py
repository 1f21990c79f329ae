import shutil
from pathlib import Path

import pytest
from addon_support import serving

from rectoverso_addon import limits
from rectoverso_addon.following import Offline, Source, fetch, parse_address
from rectoverso_addon.wording import Refusal

DECK = "deck: Maths\ncards: [{id: a, recto: Question, verso: Answer}]"


@pytest.fixture
def package(author):
    return author.build(DECK).packages[0].absolute()


def refusal(source, folder):
    with pytest.raises(Refusal) as raised:
        fetch(source, folder)
    return "offline" if isinstance(raised.value, Offline) else raised.value.key


def redirect(address):
    return lambda request: request.answer(302, headers={"Location": address})


def test_each_release_is_fetched_once_through_a_lasting_address(author, package, site, tmp_path):
    site.pages["/latest/Alg%C3%A8bre%201.apkg"] = redirect("/file")
    site.pages["/file"] = package.read_bytes()
    first = fetch(Source(parse_address(f" {site.address}/latest/Algèbre 1.apkg#top\n")), tmp_path)
    assert first.source.title == "Maths"
    assert fetch(first.source._replace(digest=""), tmp_path) is None
    assert fetch(first.source._replace(etag=""), tmp_path) is None
    site.pages["/file"] = author.build(DECK.replace("Answer", "Better")).packages[0].read_bytes()
    (second,) = fetch(first.source, tmp_path).packages
    assert [note.fields[1] for note in second.notes.values()] == ["Better"]


def test_a_folder_gives_the_packages_of_the_projects_first_found_there(author, package, tmp_path):
    first = fetch(Source(parse_address(f'"{package.parent}"')), tmp_path)
    assert fetch(first.source, tmp_path) is None
    author.write("deck: Physics\ncards: [{id: p, recto: P, verso: P}]", "cards/physics.yaml")
    author.build()
    shutil.copy(Path(__file__).with_name("release-1") / "before.apkg", package.parent)
    assert [each.title for each in fetch(first.source, tmp_path).packages] == ["Maths", "Physics"]


def test_an_address_cannot_change_projects(package, tmp_path):
    source = fetch(Source(parse_address(package.as_uri())), tmp_path).source
    shutil.copy(Path(__file__).with_name("release-1") / "before.apkg", package)
    assert refusal(source, tmp_path) == "other_project"


@pytest.mark.parametrize(
    "typed",
    ["", "decks.apkg", "http://a.example/a.apkg", "ftp://a.example", "https://", "https://["],
)
def test_only_https_and_whole_paths_are_addresses(typed):
    with pytest.raises(Refusal, match="https://"):
        parse_address(typed)


def test_a_redirection_out_of_https_is_not_followed(site, tmp_path):
    with serving() as plain:
        site.pages["/a"] = redirect(f"{plain.address}/a")
        assert refusal(Source(f"{site.address}/a"), tmp_path) == "insecure"
        assert plain.requests == []


def test_an_untrusted_server_gets_no_request(site, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert refusal(Source(f"{site.address}/a"), tmp_path) == "offline"
    assert site.requests == []


def endless(request):
    request.answer(200)
    while True:
        request.wfile.write(bytes(2**16))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (None, "gone"),
        (b"<html>The site's page</html>", "not_a_package"),
        (lambda request: request.answer(503), "offline"),
        (lambda request: request.answer(200, b"PK", {"Content-Length": 999}), "offline"),
        (lambda request: request.rfile.read(1), "offline"),
        (lambda request: request.answer(200, b"PK", {"Content-Length": 2**40}), "too_large"),
        (endless, "too_large"),
        (redirect("/a"), "offline"),
    ],
)
def test_a_bad_answer(site, tmp_path, monkeypatch, page, expected):
    monkeypatch.setattr(limits, "PACKAGE_BYTES", 2**20)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1)
    site.pages["/a"] = page
    assert refusal(Source(f"{site.address}/a"), tmp_path) == expected


def test_a_drive_that_is_not_plugged_in_is_no_error(tmp_path):
    assert refusal(Source(str(tmp_path / "drive" / "a.apkg")), tmp_path) == "offline"

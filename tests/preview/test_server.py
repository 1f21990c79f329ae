"""The server and its command, without a browser."""

import json
import re
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

import rectoverso
from rectoverso.driver.proofs import prove_card

DECK = r"""
- recto: Un carré ![](a.svg)
  verso: $(a+b)^2 = a^2 + 2ab + b^2$
- recto: Un autre carré
  verso: $(3-1)^2 = 3^2 - 1^2$
- recto: Une définition
  verso: $y = f(x)$
"""


def get(port, address, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", address, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@pytest.fixture
def server(author, serve):
    author.write("<svg/>", "cards/a.svg")
    author.write("<svg>unused</svg>", "cards/unused.svg")
    author.write(DECK)
    return serve()


@pytest.fixture
def port(server):
    host, port = server.server_address
    assert host == "127.0.0.1"
    return port


def test_only_the_machines_own_names_are_answered(port):
    for host in (f"127.0.0.1:{port}", f"localhost:{port}", "localhost:8080"):
        assert get(port, "/preview/data.js", Host=host)[0] == 200
    for host in ("", f"decks.example:{port}", "localhost.example", "127.0.0.1.example"):
        assert get(port, "/preview/data.js", Host=host)[0] == 403


def test_other_sites_may_not_load_the_decks(port):
    assert get(port, "/preview/data.js")[1]["Cross-Origin-Resource-Policy"] == "same-origin"


def test_only_the_page_and_the_cards_media_are_served(server, port):
    (name,) = server.watcher.catalogue.media
    _, headers, content = get(port, f"/preview/media/{name}")
    assert (content, headers["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert headers["Content-Security-Policy"] == "sandbox"
    for address in (
        "/cards/deck.yaml",
        "/preview/",
        "/preview/media/unused.svg",
        "/preview/media/../../cards/deck.yaml",
        "/preview/mathjax/core.js",
        f"/news/{server.run_id}/soon",
    ):
        assert get(port, address)[0] == 404, address


def test_a_page_from_an_earlier_server_is_told_so(port):
    assert json.loads(get(port, "/news/earlier/7")[2]) is None


def test_a_cards_verdicts_are_those_of_check(server, port):
    (key,) = server.watcher.catalogue.sheets
    answers = [json.loads(get(port, f"/verdicts/{key}/{index}")[2]) for index in range(4)]
    assert answers.pop() is None
    ours = [(v["place"], v["outcome"], v["detail"]) for answer in answers for v in answer]
    assert [outcome for _, outcome, _ in ours] == ["proved", "refuted", "definition"]
    checked = rectoverso.check(verdicts=True).verdicts
    assert [(place, detail) for place, _, detail in ours] == [
        (str(v.span), v.detail) for v in checked
    ]


def test_no_verdict_is_given_for_a_file_that_has_changed_since(author, server):
    (sheet,) = server.watcher.catalogue.sheets.values()
    author.edit("2ab", "3ab")
    assert prove_card(server.watcher.project, sheet.path, sheet.compiled, 0) is None


def test_a_busy_port_is_a_clear_error(author, port):
    status, _, err = author.run("preview", "--port", port, "--no-browser")
    assert status == 1
    assert f"error[unusable-port]: cannot listen on port {port}" in err


def test_there_must_be_decks_to_start_with(author):
    status, _, err = author.run("preview", "--no-browser")
    assert (status, err.partition(":")[0]) == (1, "error[no-decks]")


@pytest.mark.parametrize(
    "options", [("--package", "a.apkg"), ("-o", "site", "--port", "0"), ("-o", "a.apkg")]
)
def test_options_that_make_no_sense_here_are_wrong_usage(author, options):
    status, _, err = author.run("preview", *options)
    assert status == 2
    assert options[-2] in err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_gives_its_address_writes_nothing_and_ends_quietly(author):
    deck = author.write("- recto: a\n  verso: b\n")
    with subprocess.Popen(
        [sys.executable, "-m", "rectoverso", "preview", "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job, which a test run may be, starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
            assert b"<title>Rectoverso" in get(port, "/")[2]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), 0)
    assert list(deck.parent.iterdir()) == [deck]
    assert author.read() == "- recto: a\n  verso: b\n"

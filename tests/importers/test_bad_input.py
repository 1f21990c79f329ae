import pytest

CARD = "Q: q\nA: a\n"


def test_the_command_counts_what_it_made(author):
    author.write(CARD + "Q: lost\x1b[2J\n", "in/a.md")
    author.write("Only prose.\n", "in/b.md")
    status, out, err = author.run("import", "in")
    assert (status, out.splitlines()) == (
        0,
        ["cards/a.yaml: 1 new card", "No card in 1 file: in/b.md", "Imported 1 card, 1 warning."],
    )
    assert "in/a.md:3" in err
    assert "\x1b" not in err


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.md", b"", "no-cards"),
        ("a.xlsx", b"PK", "bad-table"),
        ("a.docx", b"PK", "no-cards"),
        ("a.apkg", b"PK", "unreadable-package"),
        ("a.ipynb", b"{", "bad-settings"),
        ("a.ipynb", b"[" * 100_000, "bad-settings"),
    ],
    ids=lambda value: value[:12],
)
def test_one_bad_source_does_not_keep_the_others_out(author, name, content, code):
    author.write(content, name)
    author.write(CARD, "good.md")
    status, out, err = author.run("import", name, "good.md", "absent.md")
    assert status == 1
    assert f"error[{code}]" in err
    assert "error[unreadable-file]" in err
    assert "Imported 1 card, 2 errors." in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_editors_save_it(importing, encoding):
    found = importing("Q: Été ?\r\nA: 5 € l’œuf\r\n".encode(encoding))
    assert found.cards == [{"recto": "Été ?", "verso": "5 € l’œuf"}]


def test_from_overrides_the_kind(importing):
    assert importing("recto|verso\nq|a\n", "a.dat", kind="csv").cards == [
        {"recto": "q", "verso": "a"}
    ]


def test_nothing_outside_the_source_is_copied(author, importing):
    secret = author.write(b"secret", "secret.png")
    author.write("Q: secret\nA: a\n", "secret.md")
    author.write(f"Q: q\nA: ![](../secret.png) ![](link.png) ![]({secret})\n", "in/a.md")
    (author.folder / "in/link.png").symlink_to(secret)
    (author.folder / "in/link.md").symlink_to(author.folder / "secret.md")
    (author.folder / "in/up").symlink_to(author.folder)
    found = importing(source="in", checks=False)
    assert (len(found.cards), found.report.attachments) == (1, [])
    assert [code for code, _ in found.problems] == ["missing-media"] * 3 + ["left-out"] * 2


def test_nothing_is_written_through_a_link_out_of_the_project(author, importing, tmp_path):
    author.write(b"png", "f.png")
    (author.folder / "cards").mkdir()
    (author.folder / "cards/media").symlink_to(tmp_path)
    assert importing("Q: q\nA: ![](f.png)\n").problems == [("outside-project", 0)]
    assert not list(tmp_path.glob("*.png"))


def test_a_card_past_the_limit_is_left_out(importing):
    found = importing(f"{CARD}Q: r\nA: {'x' * 100_001}\n")
    assert (len(found.cards), found.problems) == (1, [("left-out", 3)])


def test_files_of_other_kinds_are_listed(author):
    for name in ("a.md", "b.pdf", "c.docx", "f.png"):
        author.write(CARD, f"in/{name}")
    assert (
        "Passed over 2 files of another kind: in/b.pdf, in/c.docx\n"
        in author.run("import", "in").out
    )

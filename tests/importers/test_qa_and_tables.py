import pytest

QA = {"recto": "q", "verso": "a"}


def test_questions_answers_and_clozes(author, importing):
    author.write(r"\Z \mathbf{Z}" + "\n" + r"\abs |#1|", "macros.tex")
    found = importing(r"""
        ---
        name = "Algebra"
        ---
        <!-- first -->
        Q: q
        A: one

        ```
        Q: code
        ```

        ## Next
        C: [$E[X]$] of $\abs{\Z}[i]$ is [a [b] c], not \[this\] or [a link](https://example.org).
        ---
        stray text
        Q: unanswered
        """)
    assert found.cards == [
        {"recto": "q", "verso": "one\n\n```\nQ: code\n```"},
        {
            "cloze": r"{{c1::$E[X]$}} of $\abs{\Z}[i]$ is {{c2::a [b] c}}, not &#91;this&#93; "
            "or [a link](https://example.org)."
        },
    ]
    assert (found.decks[0].name, found.problems) == (
        "Algebra",
        [("left-out", 15), ("left-out", 16)],
    )


@pytest.mark.parametrize(
    "written",
    [
        'recto,verso\n"1,5 + $f(a;b)$",non\n',
        'Question;Réponse\r\n"1,5 + $f(a;b)$";non\r\n;\r\n',
        '\ufeffsep=;\nBack;Front\nnon;"1,5 + $f(a;b)$"\n',
        "front\tback\t\n1,5 + $f(a;b)$\tnon\t\n",
        ',Terme,Définition\n,"1,5 + $f(a;b)$",non\n',
    ],
)
def test_tables_as_spreadsheets_save_them(importing, written):
    found = importing(written.encode(), "t.csv")
    assert (found.cards, found.problems) == ([{"recto": "1,5 + $f(a;b)$", "verso": "non"}], [])


def test_french_commas_are_no_separators(importing):
    found = importing("1,5 + 1;2,5\n2,5 + 1;3,5\n", "t.csv")
    assert [card["verso"] for card in found.cards] == ["2,5", "3,5"]
    assert found.problems == [("guessed", 1)]


def test_named_columns(importing):
    found = importing(
        'My cards\nid,recto,verso,inverted,tags,deck,Level\nx,q,"a\nb",oui,t u,D::E,2\ny,r,,,,,\n',
        "t.csv",
    )
    assert found.cards == [
        {
            "recto": "q",
            "verso": "a<br>\nb",
            "bonus": "**Level**\n\n2",
            "inverted": True,
            "tags": ["t", "u"],
        }
    ]
    assert (found.ids, found.decks[0].name) == (["x"], "D::E")
    assert found.problems == [("left-out", 1), ("left-out", 5)]


def test_a_row_cut_by_its_own_comma_is_reported(importing):
    found = importing("recto,verso\nq,a\nr,b, c\n", "t.csv")
    assert (found.cards[1]["bonus"], found.problems) == ("c", [("guessed", 3)])


def test_an_unclosed_quote_is_an_error_at_its_row(importing):
    found = importing('recto,verso\nq,a\n"r,b\ns,c\n', "t.csv")
    assert (found.cards, found.problems) == ([], [("bad-table", 3)])


def test_ankis_own_text_export(author, learner, importing):
    collection = learner.collection
    for type, fields in [
        ("Basic (and reversed card)", ["<b>q</b> \\(a&lt;b\\)", 'say "a"<br>#b']),
        ("Cloze", ["{{c1::x}} costs 5$", "more"]),
    ]:
        note = collection.new_note(collection.models.by_name(type))
        note.fields, note.tags = fields, ["t"]
        collection.add_note(note, collection.decks.id("A::B"))
    options = dict.fromkeys(
        ["with_html", "with_tags", "with_deck", "with_notetype", "with_guid"], True
    )
    collection.export_note_csv(out_path=str(author.folder / "export.txt"), limit=None, **options)
    found = importing(source="export.txt")
    assert [card.pop("guid") for card in found.cards] == [note.guid for note in learner.notes]
    assert found.cards == [
        {"recto": "**q** $a<b$", "verso": 'say "a"<br>\n#b', "inverted": True, "tags": ["t"]},
        {"cloze": r"{{c1::x}} costs 5\$", "bonus": "more", "tags": ["t"]},
    ]
    assert (found.decks[0].name, found.problems) == ("A::B", [])

import datetime

import openpyxl
import pytest
from support import visible

import rectoverso
from rectoverso.importers import import_sources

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


def sides(found):
    return [(card["recto"], card["verso"]) for card in found.cards]


@pytest.mark.parametrize("together", [False, True])
def test_each_table_numbers_its_own_rows(author, importing, together):
    for name in ("ch1", "ch2"):
        rows = "".join(f"{n},{name} question {n},answer {n}\n" for n in (1, 2, 3))
        author.write(f"id,recto,verso\n{rows}", f"in/{name}.csv")
    for source in ["in", "in"] if together else ["in/ch1.csv", "in/ch2.csv", "in/ch1.csv"]:
        found = importing(source=source)
        assert found.problems == []
    assert found.ids == ["1", "2", "3", "ch2-1", "ch2-2", "ch2-3"]
    author.edit("ch2 question 2,answer 2", "other,thing", "in/ch2.csv")
    (author.folder / "in/ch2.csv").rename("renamed.csv")
    found = importing(source="renamed.csv")
    assert (len(found.cards), found.problems) == (6, [("source-changed", 3)])


def test_files_that_were_joined_lose_no_card(importing):
    found = importing("\ufeffQ: One?\nA: 1\n\n\ufeffQ: Two?\nA: 2\n", "joined.md")
    assert [card["recto"] for card in found.cards] == ["One?", "Two?"]


def test_flags_in_any_spreadsheets_language(importing):
    words = ["FAUX", "VRAI", "FALSCH", "x", "", "bof"]
    found = importing("recto;verso;inverted\n" + "".join(f"q{w};a;{w}\n" for w in words), "t.csv")
    assert [card["recto"] for card in found.cards if "inverted" in card] == ["qVRAI", "qx"]
    assert found.problems == [("guessed", 7)]


def test_each_cell_is_html_or_not(importing):
    found = importing("recto,verso\nR&amp;D,If a<b and c>d\n**q**,a<b and c>d &gt; e\n", "t.csv")
    assert sides(found) == [("R&D", "If a<b and c>d"), ("**q**", "a<b and c>d > e")]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "Image de [0;1],[0;2]\nImage de ]1;2[,]2;4[\n",
            [("Image de [0;1]", "[0;2]"), ("Image de ]1;2[", "]2;4[")],
        ),
        ("$f(a,b)$;c\n$g(a,b)$;d\n", [("$f(a,b)$", "c"), ("$g(a,b)$", "d")]),
        ("q,a\nr,b\nmax(1,2),2\n", [("q", "a"), ("r", "b"), ("max(1,2)", "2")]),
        ('q\t"a\nr\tb\ns\t5"\n', [("q", '"a'), ("r", "b"), ("s", '5"')]),
        ('"q" r\ta\n"s"\t"b\nc"\n', [('"q" r', "a"), ("s", "b<br>\nc")]),
    ],
)
def test_rows_without_a_header(importing, written, expected):
    assert sides(importing(written, "t.csv")) == expected


def test_doubts_about_rows_are_named(importing):
    (doubt,) = importing("a,b;c\nd,e;f\n", "t.csv").report.diagnostics
    assert "cut at ';' though ','" in doubt.message
    assert importing('recto,verso\nq,"a\nr,b\ns,5"\n', "u.csv").problems == [("guessed", 2)]


@pytest.mark.parametrize(
    "head",
    [
        "#separator:tab,,\n#html:false,,\n#tags column:3,,\n# a comment,,\n",
        '# it is 5" long\n"#separator:,",,\n,,\n"#tags column:3",,\n',
        "#separator:,\n#columns:Front,Back,Tags\n",
    ],
)
def test_ankis_options_after_a_spreadsheet_saved_them(importing, head):
    found = importing(head + "q,a,t\n# another\n", "t.csv")
    assert (found.cards, found.problems) == ([QA | {"tags": ["t"]}], [])


def test_rows_that_start_with_a_hash(importing):
    found = importing("#,recto,verso\n1,q,a\n# so, it is, a comment\n#2,r,b\n", "t.csv")
    assert (found.cards, found.problems) == ([QA, {"recto": "r", "verso": "b"}], [("left-out", 3)])


@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("t.csv", ";", "cp1252"), ("t.txt", "\t", "utf-16")]
)
def test_the_text_files_of_excel(importing, name, separator, encoding):
    written = 'Œuf|"5 €\nl’unité"\r\nÉté|chaud\r\n'.replace("|", separator)
    assert sides(importing(written.encode(encoding), name)) == [
        ("Œuf", "5 €<br>\nl’unité"),
        ("Été", "chaud"),
    ]


def test_a_workbook(author, importing):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Un"
    for row in (
        [],
        ["id", "Recto", "Verso", "inverted"],
        [1, "a\nb", 0.1 + 0.2, False],
        [2, '"q"', 3.0, True],
        [3, "1/2", datetime.date(2026, 2, 1)],
    ):
        workbook.active.append(row)
    workbook.create_sheet("Vide")
    workbook.create_sheet("Aide").append(["Fill in the other sheets."])
    second = workbook.create_sheet("Deux")
    second.append(["id", "recto", "verso"])
    second.append([1, "q", "a"])
    workbook.save(author.folder / "t.xlsx")
    found = importing(source="t.xlsx")
    assert [deck.name for deck in found.decks] == ["t::Deux", "t::Un"]
    assert found.cards[:3] == [
        QA,
        {"recto": "a<br>\nb", "verso": "0.3"},
        {"recto": '"q"', "verso": "3", "inverted": True},
    ]
    assert [(d.code, str(d.span)) for d in found.report.diagnostics] == [
        ("left-out", "t.xlsx[Aide]:1:1"),
        ("guessed", "t.xlsx[Un]:5:1"),
    ]
    assert importing(source="t.xlsx").report.kept == 4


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


@pytest.mark.parametrize("other", ["x", "R&amp;D", "a&nbsp;b"])
@pytest.mark.parametrize("typed", ["Le groupe <a>", "a<b>c", "<s> et <P>", "<u> = F"])
def test_a_letter_between_angles_is_no_tag(importing, typed, other):
    importing(f"recto,verso\n{typed},<b>gras</b> {other}\n", "t.csv")
    recto, verso = (note := rectoverso.check().notes[0].content).recto, note.verso
    assert visible(recto) == typed
    assert visible(verso).startswith("gras")


def test_short_french_cards_are_french(importing):
    assert importing("recto;verso\nDérivée de $x^2$;$2x$\n", "t.csv").decks[0].lang == "fr"


def test_a_header_need_not_name_the_question(importing):
    found = importing("id,Notion,Réponse,Tags\n7,Un groupe,Un ensemble,algèbre\n", "t.csv")
    assert found.cards == [{"recto": "Un groupe", "verso": "Un ensemble", "tags": ["algèbre"]}]
    assert (found.ids, found.problems) == (["7"], [])


def test_a_table_without_its_questions_gives_no_card(author):
    author.write("id,verso,tags\n1,a,t\n", "t.csv")
    report = import_sources("t.csv")
    assert [d.code for d in report.diagnostics] == ["no-cards", "left-out"]


def test_a_row_of_words_that_name_an_answer_is_no_header(importing):
    assert len(importing("answer,réponse\nback,dos\n", "t.csv").cards) == 2


def test_front_matter_that_is_not_toml_is_reported(importing):
    found = importing("---\nname = “Analyse”\n---\nQ: q\nA: a\n")
    assert (found.decks[0].name, found.problems) == ("notes", [("bad-settings", 2)])

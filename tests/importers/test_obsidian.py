import json
import unicodedata

import pytest

SETTINGS = "vault/.obsidian/plugins/obsidian-to-anki-plugin/data.json"
QA = {"recto": "q", "verso": "a"}


def note(*lines, type="Basic"):
    return "\n".join(("START", type, *lines, "END", ""))


def test_fields_tags_and_id(importing):
    found = importing(note("One", "two", "Back: $a<b$", "Tags: x y", "<!--ID: 123-->"))
    assert found.cards == [{"recto": "One<br>\ntwo", "verso": "$a<b$", "tags": ["x", "y"]}]
    assert (found.ids, found.problems) == (["123"], [])
    assert found.decks[0].cards[0].source.value == "notes.md"


@pytest.mark.parametrize(
    "written",
    [
        "START \nBasic\nq\nBack: a\nEND\n",
        "START\nBasic\nq\nBack: a\n  END\n",
        "x\n\n    START\n    Basic\n    q\n    Back: a\n    END\n",
        "> [!note]\n> START\n> Basic\n> q\n>\n> Back: a\n> END\n",
        "> START\nBasic\nq\nBack: a\nEND\n",
        "- START\n  Basic\n  q\n  Back: a\n  END\n",
        "\ufeffSTART\r\nBasic\r\nq\r\nBack\xa0: a\r\nID: 5\r\nEND",
        "Text STARTI [Basic] q Back: a <!--ID: 5--> ENDI more\n",
        "%%ANKI\nBasic\nq\nBack: a\nEND%%\n",
    ],
)
def test_every_block_is_found(importing, written):
    found = importing((written + "\n\n" + written.replace("5", "6").lstrip("\ufeff")).encode())
    assert (found.cards, found.problems) == ([QA, QA], [])


def test_only_a_whole_line_ends_a_block(importing):
    found = importing(note("q", "Back:", "ENDOMORPHISME", "```sql", "END", "```"))
    assert found.cards[0]["verso"] == "ENDOMORPHISME\n```sql\nEND\n```"


def test_a_quotation_inside_a_block_stays_one(importing):
    assert importing("> START\nBasic\nq\nBack:\n> a\nEND\n").cards[0]["verso"] == "> a"


def test_a_block_without_end(importing):
    found = importing("START\nBasic\nq\nBack: a\n\nProse.\n" + note("r", "Back: b"))
    assert (found.cards, found.problems) == ([QA, {"recto": "r", "verso": "b"}], [("guessed", 1)])


def test_end_glued_to_an_image(author, importing):
    author.write(b"png", "f.png")
    found = importing("START\nBasic\nq\nBack: ![[f.png]]END\n")
    assert (found.cards[0]["verso"], found.problems) == ("![](media/f-8f8cbb7d.png)", [])


@pytest.mark.parametrize("first", ["q", "Front: q"])
def test_no_type_line(importing, first):
    found = importing(f"START\n{first}\nBack: a\nEND\n")
    assert (found.cards, found.problems) == ([QA], [("guessed", 1)])


@pytest.mark.parametrize(
    ("written", "line"),
    [
        ("S\nTART\nBasic\nq\nBack: a\nID: 1\nEND\n", 7),
        (note("only a question"), 1),
        (note("nothing hidden", type="Cloze"), 1),
        (note("q", "Back: a", "DELETE", "ID: 4"), 1),
        ("DELETE\n<!--ID: 4-->\n", 1),
        ("STARTI [Basic] q Back: a\n", 1),
        ("# q\na\n<!--ID: 4-->\n", 3),
    ],
)
def test_what_is_left_out_is_reported_at_its_line(importing, written, line):
    found = importing(written + note("q", "Back: a"))
    assert (found.cards, found.problems) == ([QA], [("left-out", line)])


@pytest.mark.parametrize(
    ("written", "cloze"),
    [
        ("La suite $u_{n}$ est {bornée}.", "La suite $u_{n}$ est {{c1::bornée}}."),
        ("{2:a} {2|b} {c3:c} {c3|d} {e}", "{{c2::a}} {{c2::b}} {{c3::c}} {{c3::d}} {{c1::e}}"),
        ("{$e^{x^{2}}$} `f{x}` ==b==", "{{c1::$e^{x^{2}}$}} `f{x}` {{c2::b}}"),
        ("{{c1::a}} {2:[b](../b.md)}", "{{c1::a}} {{c2::b}}"),
        ("{{c1::a}} in {a, b} is ==big==", "{{c1::a}} in {a, b} is <mark>big</mark>"),
    ],
)
def test_clozes(importing, written, cloze):
    assert importing(note(written, type="Cloze")).cards == [{"cloze": cloze}]


@pytest.mark.parametrize("label", ["Definice", "Answer", "Example", "3"])
def test_prose_with_a_colon_stays_in_its_field(importing, label):
    found = importing(note("q", "Back: a", f"{label}: b") * 3)
    assert found.cards == [{"recto": "q", "verso": f"a<br>\n{label}: b"}] * 3


def test_fields_are_inferred_from_the_blocks(importing):
    found = importing(
        note("Name: q", "Statement: a", "Proof: p", type="Theorem two-sided")
        + note("Name: r", "Statement: b", "Remark: c", "Proof:", type="Theorem two-sided")
    )
    assert found.cards == [
        {**QA, "bonus": "**Proof**\n\np", "inverted": True},
        {"recto": "r", "verso": "b<br>\nRemark: c", "inverted": True},
    ]


@pytest.mark.parametrize(
    ("type", "flag", "inverted"),
    [
        ("Basic (and reversed card)", "", True),
        ("Basic (optional reversed card)", "", False),
        ("Basic (optional reversed card)", "Add Reverse: x", True),
        ("Ω Basique (+inversé optionnel)", "Carte inversée ?: y", True),
        ("Ω Basique (+inversé optionnel)", "Carte inversée ?: n", False),
    ],
)
def test_reversal(importing, type, flag, inverted):
    assert importing(note("q", "Back: a", flag, type=type)).cards == [
        QA | {"inverted": True} if inverted else QA
    ]


def test_a_flag_in_the_wrong_field(importing):
    found = importing(note("Recto: q", "Verso: a", "Bonus: Y", "Carte inversée ?:", type="Mien"))
    assert (found.cards, found.problems) == ([{**QA, "bonus": "Y"}], [("misplaced-flag", 1)])


@pytest.mark.parametrize(
    "head",
    [
        "TARGET DECK: A::B\nFILE TAGS: x y\n",
        "TARGET DECK\nA::B\n\nFILE TAGS\nx y\n",
        '---\nTARGET DECK: "A::B"\nFILE TAGS:\n  - x\n  - y\n---\n',
    ],
)
def test_deck_and_file_tags(importing, head):
    found = importing(head + note("q", "Back: a"))
    assert (found.decks[0].name, found.cards) == ("A::B", [{**QA, "tags": ["x", "y"]}])


def test_frozen_fields(importing):
    found = importing(
        "FROZEN - Basic:\nFront: <br/>Capital?\nBack: (city)\n\n" + note("q", "Back: a")
    )
    assert found.cards == [{"recto": "q<br>\nCapital?", "verso": "a<br>\n(city)"}]


def test_a_vault_with_settings(author, importing):
    syntax = {"Begin Note": "START_CARD", "End Note": "END_CARD", "Target Deck Line": "PAQUET"}
    settings = {
        "Syntax": syntax,
        "Defaults": {"Add Obsidian Tags": True},
        "FOLDER_TAGS": {"cours": "l3"},
    }
    fields = {"Mot": ["Terme", "Sens", "Usage courant"]}
    author.write(json.dumps({"settings": settings, "fields_dict": fields}), SETTINGS)
    author.write(r"\newcommand{\E}{\mathbb{E}}", "vault/preamble.sty")
    author.write(b"png", unicodedata.normalize("NFD", "vault/deep/down/Été 1.png"))
    author.write("**Term** : not a card, in a vault\n", "vault/plain.md")
    author.write(
        r"""
        PAQUET: Proba
        START_CARD
        Mot
        $\E[[X]]$ of [[Loi#Moyenne|a law]], [[Loi#Moyenne]] %%private%% #proba/base
        Sens: ![[Été 1.png|300]]
        Back: prose <span style="color:red">here</span>
        Usage courant: often
        END_CARD
        """,
        "vault/cours/a.md",
    )
    found = importing(source="vault")
    assert found.cards == [
        {
            "recto": r"$\E[[X]]$ of a law, Loi › Moyenne",
            "verso": "![](media/été-1-8f8cbb7d.png)<br>\nBack: prose here",
            "bonus": "**Usage courant**\n\noften",
            "tags": ["l3", "proba::base"],
        }
    ]
    assert (found.decks[0].name, found.problems) == ("Proba", [])
    assert [path.name for path in found.report.without_cards] == ["plain.md"]


def test_missing_and_foreign_embeds(importing):
    found = importing(note("q", "Back: ![[gone.png]] ![[Other note]]"), checks=False)
    assert found.cards[0]["verso"] == "![](media/gone.png) Other note"
    assert found.problems == [("left-out", 1), ("missing-media", 1)]


def test_numbered_fields_are_steps(importing):
    found = importing(note("Recto: q", "1i: h", "1: $a$", "2: $b$", "2i: k", "3i:", type="Démo"))
    assert found.cards == [{"recto": "q", "steps": [("h", "$a$"), ("k", "$b$")]}]


def test_runs_of_hints_become_drafts_in_order(importing):
    page = (
        "Menu\n\n  Questions de cours\n\n\n  On pose une suite.\n\n  On la majore.\n\n"
        + note("q", "Back: a")
        + "\n  Exercices\n\n  Partir de la somme.\n  $$S =$$\n  2i: Factoriser.\n\n  $$= 2T$$\n"
        + "  3: $T = 1$, donc\n\n\n  Une autre preuve.\n"
    )
    found = importing(page, "page.txt")
    assert [card.get("steps") for card in found.cards] == [
        [("On pose une suite.", None), ("On la majore.", None)],
        None,
        [("Partir de la somme.", "$$S =$$"), ("Factoriser.", "$$= 2T$$"), (None, "$T = 1$, donc")],
        [("Une autre preuve.", None)],
    ]
    assert found.cards[3]["recto"] == "*Exercices*\n\nDémonstration 2"
    assert [card.get("tags") for card in found.cards] == [["draft"], None, ["draft"], ["draft"]]
    assert found.problems[0] == ("left-out", 1)


def test_the_prose_of_an_ordinary_note_is_no_draft(importing):
    assert importing("## Exercices\n\nÀ faire.\n\n" + note("q", "Back: a")).cards == [QA]


@pytest.mark.parametrize("blank", [" ", "\xa0", "\u202f"])
def test_tags_after_a_french_colon(importing, blank):
    found = importing(note("q", f"Back{blank}: a", f"Tags{blank}: t"))
    assert found.cards == [QA | {"tags": ["t"]}]

"""Obsidian's cards without a frame, and what all the notes of a vault share."""

import json

import pytest

from rectoverso.core import limits

QA = {"recto": "q", "verso": "a"}
REPETITION = "obsidian-spaced-repetition"


@pytest.fixture
def vault(author, importing):
    """Imports a vault of one note, whose name gives its cards no context."""

    def run(content, plugin=REPETITION, **settings):
        author.write(json.dumps(settings), f"v/.obsidian/plugins/{plugin}/data.json")
        return importing(content, "v/1.md", source="v")

    return run


def test_spaced_repetition(vault):
    found = vault("""
        #flashcards
        q::a
        <!--SR:!2026-01-01,3,250-->
        - r ::: b ^id1

        Two
        lines
        ?
        ```
        a::b

        ?
        ```

        ### Title
        ??
        c <!--SR:!2026-01-01,3,250-->

        The ==mean== is ==2;;$x::y$;;a hint==.

        Prose with `a::b`, $c::d$, [key:: value] and <!-- e::f -->.

        lost::
        """)
    assert found.cards == [
        QA,
        {"recto": "r", "verso": "b", "inverted": True},
        {"recto": "Two<br>\nlines", "verso": "```\na::b\n\n?\n```"},
        {"recto": "Title", "verso": "c", "inverted": True},
        {"cloze": "*Title*\n\nThe {{c1::mean}} is {{c2::$x::y$::a hint}}."},
    ]
    assert (found.decks[0].name, found.problems) == ("v", [("left-out", 23)])


def test_tags_name_the_decks(vault):
    found = vault("""
        ---
        tags: [x, flashcards/Maths/Un]
        ---
        1::a
        #flashcards/Deux 2::a
        3::a

        #flashcards/Trois
        4::a
        """)
    decks = {deck.name: [card.recto.value for card in deck.cards] for deck in found.decks}
    assert decks == {"Maths::Un": ["1", "3"], "Deux": ["2"], "Trois": ["4"]}


def test_the_settings_of_spaced_repetition(vault):
    settings = {
        "flashcardTags": ["#cartes"],
        "singleLineCardSeparator": ";;",
        "multilineCardEndMarker": "+++",
        "showContextInCards": False,
        "clozePatterns": ["**answer**", "{{[123::]answer[::hint]}}", "[", "answer"],
    }
    found = vault(
        "#cartes\n# H\nq;;a\nx::y\n\nr\n?\nb\n\nc\n+++\n**d** {{2::e}} ==f==\n", settings=settings
    )
    assert found.cards == [
        QA,
        {"recto": "r", "verso": "b\n\nc"},
        {"cloze": "{{c1::d}} {{c2::e}} <mark>f</mark>"},
    ]
    assert found.decks[0].name == "cartes"


def test_a_note_without_the_tag_holds_no_card(author, vault, importing):
    author.write("author:: me\n\nA ==highlight==.\n", "v/Groups.md")
    author.write('{"folder": "Models"}', "v/.obsidian/templates.json")
    author.write("#flashcards\n{{title}}::answer\n", "v/Models/card.md")
    found = vault("#flashcards\nq::a\n")
    assert (found.cards, [path.name for path in found.report.without_cards]) == (
        [QA],
        ["Groups.md", "card.md"],
    )
    found = importing(source="v/Groups.md", kind="obsidian")
    assert found.cards[1] == {"recto": "*Groups*\n\nauthor", "verso": "me"}


def test_the_flashcards_plugin(importing):
    found = importing("""
        ---
        cards-deck: A::B
        tags: t
        ---
        # Rings
        ## What is a unit? #card #u/v

        An invertible
        element.
        ^1700000000001

        # Other
        q
        #card-reverse
        a

        - r::b #w ^1700000000002

        s::c
        ^1700000000003
        A {field} has ==no== {2:ideal}, $\\{a\\}$.

        A thought #card-spaced
        """)
    assert found.cards == [
        {
            "recto": "*Rings*\n\nWhat is a unit?",
            "verso": "An invertible<br>\nelement.",
            "tags": ["t", "u::v"],
        },
        {"recto": "*Other*\n\nq", "verso": "a", "inverted": True, "tags": ["t"]},
        {"recto": "*Other*\n\nr", "verso": "b", "tags": ["t", "w"]},
        {"recto": "*Other*\n\ns", "verso": "c", "tags": ["t"]},
        {
            "cloze": "*Other*\n\nA {{c1::field}} has {{c1::no}} {{c2::ideal}}, $\\{a\\}$.",
            "tags": ["t"],
        },
    ]
    assert [found.ids[n] for n in (0, 2, 3)] == ["1700000000001", "1700000000002", "1700000000003"]
    assert (found.decks[0].name, found.problems) == ("A::B", [("left-out", 23)])


def with_expressions(vault, content, **expressions):
    settings = {"CUSTOM_REGEXPS": expressions, "Defaults": {"CurlyCloze": True}}
    fields = {"Basic": ["Front", "Back"], "Cloze": ["Text", "Back Extra"]}
    return vault(content, "obsidian-to-anki-plugin", settings=settings, fields_dict=fields)


def test_custom_regular_expressions(vault):
    found = with_expressions(
        vault,
        """
        q => a
        Tags: t
        <!--ID: 12-->

        ```
        code => none
        ```

        A {cloze}.

        No cloze in $x^{2}$.

        START
        Basic
        r => s
        Back: b
        END
        """,
        Basic=r"(?<=^|\n\n)(?<front>.+) => ([^]*?)$\n?",
        Cloze=r"^(.*{.*)",
    )
    assert found.cards == [
        QA | {"tags": ["t"]},
        {"cloze": "A {{c1::cloze}}."},
        {"recto": "r => s", "verso": "b"},
    ]
    assert (found.ids[0], found.problems) == ("12", [])


@pytest.mark.parametrize(("expression", "line"), [("(", 0), (r"^((?:a|aa)+)+\1b(.)", 1)])
def test_an_expression_that_is_broken_or_endless(vault, monkeypatch, expression, line):
    monkeypatch.setattr(limits, "EXPRESSION_SECONDS", 0.2)
    found = with_expressions(vault, "a" * 300 + " b\n{x}\n", Basic=expression, Cloze="^({.*)")
    assert (found.cards, found.problems) == ([{"cloze": "{{c1::x}}"}], [("left-out", line)])


def test_embedded_notes_sections_and_blocks(author, vault):
    author.write(b"png", "v/deep/k.png")
    author.write(
        """
        ---
        key: value
        ---
        ## Kernel: what?
        $x = 0$ ![[k.png]] %%private%%

        Second ![[Maps#Kernel what]]
        ## Image
        - one ^item
        - two
        """,
        "v/deep/Maps.md",
    )
    found = vault("#flashcards\nq::![[Maps#Kernel what]]\nr::![[maps#^item]] `= this.file.name`\n")
    assert [card["verso"] for card in found.cards] == [
        "**Kernel: what?**<br>\n$x = 0$ ![](media/k-8f8cbb7d.png)\n\nSecond Maps › Kernel what",
        "one",
    ]
    assert found.problems == [("left-out", 2)]


@pytest.mark.parametrize("source", ["v", "v/Maps.md"])
def test_drafts_from_a_note_without_cards(author, importing, source):
    author.write(b"png", "v/deep/k.png")
    author.write("what goes to $\\zero$ ^zero\n", "v/Other.md")
    author.write(r"\newcommand{\zero}{0}", "v/preamble.sty")
    found = importing(
        """
        %%
        **Hidden** : a comment.
        %%

        > [!definition] Kernel
        > The kernel of a [[map|linear map]] is ![[Other#^zero]]. ![[k.png|200]] ![[gone.png]]
        ^def1

        > [!note] All the definitions
        > ```dataview
        > LIST FROM #definition
        > ```
        """,
        "v/Maps.md",
        source=source,
    )
    (card,) = found.cards
    assert (
        card["verso"]
        == "The kernel of a linear map is what goes to $\\zero$. ![](media/k-8f8cbb7d.png)"
    )
    assert ("missing-media", 6) in found.problems


def test_double_brackets_outside_a_vault_are_no_link(importing):
    found = importing("**Interval** : the integers of [[1, n]], in their order.\n")
    assert "[[1, n]]" in found.cards[0]["verso"]


@pytest.mark.parametrize(
    ("written", "kept", "problems"),
    [
        ("The word ends with $.", r"The word ends with \$.", [("guessed", 1)]),
        (r"f\(x", "f(x", [("guessed", 1)]),
        ("|a|\n|-|\n|b|$c$|", "|a | |\n|-|---|\n|b|$c$|", []),
    ],
)
def test_what_a_deck_would_refuse_stays_as_it_showed(importing, written, kept, problems):
    found = importing(f"START\nBasic\nq\nBack: {written}\nEND\n")
    assert (found.cards[0]["verso"], found.problems) == (kept, problems)


def test_a_no_break_space_between_tags_leaves_none_in_the_question(importing):
    found = importing("Un groupe ? #card\xa0#base\nUn ensemble.\n")
    assert found.cards == [{"recto": "Un groupe ?", "verso": "Un ensemble.", "tags": ["base"]}]

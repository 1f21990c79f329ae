"""Whatever `import` writes, `check` reads without an error of the importer's making."""

import csv
import html
import io
import tempfile
from pathlib import Path

import genanki
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import visible

import rectoverso
from rectoverso.importers import import_sources, prose
from rectoverso.importers.anki.html import FieldConverter

PIECES = [
    *"$${}[]()*_`\\|,;\t\"'<>#:=!- a1é\0\ufdd0\u2028",
    *["\n"] * 8,
    *("\n\n", "$$", "**", "==", "%%", "{{c1::", "}}", "![[", "]]", "![](", "f.png", "  \n", "> "),
    *("\nSTART\nBasic\n", "\nSTART\n", "Cloze\n", "\nBack: ", "\nEND\n", "ID: 1", "\nTags: "),
    *("STARTI [Basic] ", " ENDI", "\nTARGET DECK: ", "\nFROZEN - Basic:\n", "\n2i: ", "---\n"),
    *("\nQuestions de cours\n", "\nQ: ", "\nA: ", "\nC: ", "recto,verso,id,guid,tags,deck\n"),
    *("\n# ", "\n## Summary\n", "\n```", "\n:::", "{prf:theorem}", "{prf:proof}", "{glossary}"),
    *("{math}", "{figure}", "{eq}`a`", "\n:label: a\n", "\n- ", "\n: ", "**Term** : ", "[!note] "),
    *(
        "\n|a|b|\n|-|-|\n",
        r"\begin{align}",
        r"\end{align}",
        "&=",
        r"\\",
        r"\(",
        r"\)",
        "**Proof.** ",
    ),
    *(
        "<b>",
        "</b>",
        "<br>",
        "<table><tr><td>",
        "</table>",
        "<ol start=²><li>",
        "<img src=",
        "<pre>",
    ),
    *("<!--", "-->", "<![", "&#xFDD0;", "&#27;", "[$]", "[/$]", "[latex]", "[/latex]", "[sound:"),
    *("\n#flashcards/a\n", "::", ":::", "\n?\n", "\n??\n", " #card\n", "\n<!--SR:!1-->\n", " ^id1"),
    *(
        "![[source]]",
        "![[#a]]",
        "<math>",
        "</math>",
        "<mfrac>",
        "<mi>x</mi>",
        "1) ",
        "{{c0::",
        "{{c2:",
    ),
    *("$x$", r"\[", r"\]", "](", "]: ", "[a]", "~~~", "    ", "marked", r"\(x\)"),
    *("#html:true\n", "#guid column:1\n", "#separator:", "\n!!! note\n    ", "\n+++\n", "[^1]: "),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
FIELD = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)
FEWER = settings(max_examples=settings().max_examples // 6)


def assert_sound(source, kind=None):
    """The source's own faults are those inside its formulas, and the pictures that it lacks."""
    output = source.with_name("cards")
    imported = import_sources(source, output, kind)
    if written := sum(imported.new_cards.values()):
        loaded = rectoverso.load(output)
        cards = [card for deck in loaded.decks for card in deck.cards]
        assert (loaded.diagnostics, len(cards)) == ([], written)
        excused = {d.code for d in imported.diagnostics} & {"missing-media"}
        in_formulas = set(places_of_formulas(cards))
        for fault in rectoverso.check(output).diagnostics:
            if fault.severity == "error" and fault.code not in excused:
                assert fault.code not in ("unclosed-formula", "unclosed-cloze", "lost-text"), fault
                assert (fault.span.line, fault.span.column) in in_formulas, fault
    again = import_sources(source, output, kind)
    assert (again.new_cards, again.changed, again.kept) == ({}, 0, written)


def places_of_formulas(cards):
    for card in cards:
        steps = (part for step in card.steps for part in (step.hint, step.step))
        for text in filter(
            None, (card.question, card.verso, card.bonus, card.source, *card.hints, *steps)
        ):
            for maths in prose.formulas(text.value):
                for offset in range(maths.start, maths.end):
                    yield text.span(offset)[1:3]


def write_package(path, notes):
    templates = [
        {"name": "1", "qfmt": "{{A}}", "afmt": "{{B}}"},
        {"name": "2", "qfmt": "Of {{B}}: <b>{{text:A}}</b>", "afmt": r"\(x\) {{A}}"},
    ]
    model = genanki.Model(1, "Own", [{"name": "A"}, {"name": "B"}], templates)
    deck = genanki.Deck(2, "D")
    for index, fields in enumerate(notes):
        deck.add_note(genanki.Note(model, [x.replace("\0", "") for x in fields], guid=str(index)))
    genanki.Package(deck).write_to_file(path)


@FEWER
@given(SOUP)
@pytest.mark.parametrize("kind", ["obsidian", "myst", "qa", "csv"])
def test_any_text(kind, text):
    with tempfile.TemporaryDirectory() as name:
        Path(name, "source.md").write_bytes(text.encode())
        assert_sound(Path(name, "source.md"), kind)


@FEWER
@given(st.lists(st.tuples(FIELD, FIELD), min_size=5, max_size=10))
@pytest.mark.parametrize(
    "form",
    [
        "START\nBasic\n{}\nBack: {}\nEND\n",
        "START\nCloze\n{{a}} {}\nBack Extra: {}\nEND\n",
        "#flashcards\n\n# {0}\n{0}\n?\n{1}\n\n==a== {1}\n\n",
        "Q: {0}\nA: {1}\nC: [{0}] {1}\n",
        "csv",
        "apkg",
    ],
)
@pytest.mark.filterwarnings("ignore:Field contained")
def test_any_fields(form, notes):
    with tempfile.TemporaryDirectory() as name:
        source = Path(name, "source").with_suffix(".md" if "\n" in form else f".{form}")
        if form == "apkg":
            write_package(source, notes)
        elif form == "csv":
            csv.writer(table := io.StringIO()).writerows([("recto", "verso"), *notes])
            source.write_bytes(table.getvalue().encode())
        else:
            source.write_bytes("".join(form.format(*fields) for fields in notes).encode())
        assert_sound(source)


SIGNS = [
    *"${}[]()*_`|<>#:=!-+&~.\\ a1",
    "1)",
    "2.",
    "<br>",
    "<br>",
    "---",
    "```",
    "](",
    "<b>",
    "&lt;",
]


@FEWER
@given(st.lists(st.sampled_from(SIGNS), max_size=12))
def test_the_text_of_a_field_shows_as_it_did_in_anki(signs):
    field = "".join(sign if sign == "<br>" else html.escape(sign) for sign in signs)
    if any(maths in field for maths in (r"\(", r"\[", "[$")) or field.count("$") > 1:
        return
    with tempfile.TemporaryDirectory() as name:
        write_package(source := Path(name, "source.apkg"), [("q", f"{field}<br>z")])
        import_sources(source, Path(name, "cards"))
        report = rectoverso.check(Path(name, "cards"))
        assert report.ok
        assert (
            "".join(visible(report.notes[0].content.verso).split())
            == "".join(visible(field).split()) + "z"
        )


@given(SOUP, st.booleans())
def test_any_field_gives_markdown_without_stand_ins(field, is_own):
    assert "\ufdd0" not in FieldConverter(lambda name: name, is_own=is_own).to_markdown(field)

"""Text that YAML would damage is an error that names the cause, and `fix` repairs it."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import rectoverso
from rectoverso.core.source import Source
from rectoverso.deckfile import edits
from rectoverso.deckfile.reader import read_decks

DAMAGED = [
    (r'"$\sigma$"', "double quotes", r"$\sigma$"),
    (r'"$\nu+\beta+\tau$"', "double quotes", r"$\nu+\beta+\tau$"),
    (r'"$\nu$"', "double quotes", r"$\nu$"),
    (r'"$\tr A$ et $\norme{x}$"', "double quotes", r"$\tr A$ et $\norme{x}$"),
    (r'"$\\alpha + \beta \\ p\\q$"', "double quotes", r"$\alpha + \beta \\ p\\q$"),
    ("Card #A vaut 3", "`#`", "Card #A vaut 3"),
    (r"$a # b$", "`#`", "$a # b$"),
    ("#A", "`#`", "#A"),
    ("Théorème : énoncer", "colon", "Théorème : énoncer"),
    (r"Soit $f: E \to F$", "colon", r"Soit $f: E \to F$"),
    ("Calculer :", "colon", "Calculer :"),
    ("{{c1::x}} est pair", "`{`", "{{c1::x}} est pair"),
    ("{{c1::x}}", "`{`", "{{c1::x}}"),
    ("[0, 1]", "`[`", "[0, 1]"),
    ("[0, 1[", "`[`", "[0, 1["),
    ("]0, 1[", "`]`", "]0, 1["),
    ("**Prior**", "`*`", "**Prior**"),
    ("*prior", "`*`", "*prior"),
    ("&x est une adresse", "`&`", "&x est une adresse"),
    ("!n se lit ainsi", "`!`", "!n se lit ainsi"),
    ("![](f.png)", "`!`", "![](f.png)"),
    ("|x| est positif", "`|`", "|x| est positif"),
    ("> 0", "`>`", "> 0"),
    ("- 1", "`-`", "- 1"),
    (">0", "`>`", ">0"),
    ("'$f' = 2x$'", "apostrophe", "$f' = 2x$"),
    (r'"\\(\ne 0\\)"', "double quotes", r"\(\ne 0\)"),
    ("`len(x)`", "```", "`len(x)`"),
    ("'l'espérance'", "apostrophe", "l'espérance"),
    ('"a" et "b"', "double quote", '"a" et "b"'),
    ("deux lignes\n    la suite : ici", "colon", "deux lignes\nla suite : ici"),
    ("\n# note\n  - un", "`-`", "- un"),
    ("\n    - un\n    - deux", "`-`", "- un\n- deux"),
]


def versos():
    return [card.verso.value for deck in rectoverso.load().decks for card in deck.cards]


@pytest.mark.parametrize(("typed", "cause", "meant"), DAMAGED)
def test_the_cause_is_named_and_the_value_repaired(author, typed, cause, meant):
    author.write(f"- recto: q\n  verso: {typed}\n  bonus: b\n")
    (problem,) = rectoverso.load().diagnostics
    assert problem.severity == "error"
    assert problem.span.line in (2, 3, 4)
    assert cause in problem.message
    assert author.run("fix").status == 0
    assert yaml.safe_load(author.read())[0]["verso"] == meant + "\n"


@pytest.mark.parametrize("new_line", ["\n", "\r\n"])
def test_one_run_reports_and_repairs_them_all(author, new_line):
    text = "".join(f"- recto: q{n}\n  verso: {row[0]}\n" for n, row in enumerate(DAMAGED))
    author.write(text.replace("\n", new_line).encode())
    assert len(rectoverso.load().diagnostics) == len(DAMAGED)
    assert f"Repaired {len(DAMAGED)} values" in author.run("fix").out
    assert versos() == [meant for _, _, meant in DAMAGED]
    assert author.read().count("\n") == author.read().count(new_line)


def test_the_error_points_at_the_escape(author):
    assert author.problems('- recto: q\n  verso: "$x+\\nu$"') == [("yaml-quotes", 2, 14)]


@pytest.mark.parametrize(
    ("typed", "value"),
    [(r'"$\\nu$"', r"$\nu$"), (r'"un\ndeux \u00e9"', "un\ndeux é"), ("3  # à revoir", "3")],
)
def test_proper_yaml_is_left_alone(author, typed, value):
    assert author.problems(f"- recto: q\n  verso: {typed}\n") == []
    assert versos() == [value]


def test_a_hash_after_one_blank_shows_what_was_kept(author):
    (problem,) = author.check("- recto: q\n  verso: le # de cas\n").diagnostics
    assert (problem.severity, problem.code) == ("warning", "possible-comment")
    assert "“le”" in problem.message


def test_hints_steps_flow_style_and_comments(author):
    author.write(r"""
        deck: Chapitre 1 : suites  # titre
        cards:
          - recto: q
            hints:
              - Indice : factoriser
              - **Gras**
              - Soit $f: E$ et $g: F$
            steps:
              - hint: Poser : x
                step: "$\alpha$"
              - $f: E \to F$
              - Rappel : a
          - {recto: "$\sigma$", verso: "l'$\nu$"}
    """)
    assert author.run("fix").status == 0
    (deck,) = rectoverso.load().decks
    first, second = deck.cards
    assert deck.name == "Chapitre 1 : suites"
    assert "# titre" in author.read()
    assert [h.value for h in first.hints] == [
        "Indice : factoriser",
        "**Gras**",
        "Soit $f: E$ et $g: F$",
    ]
    assert [step.step.value for step in first.steps] == [r"$\alpha$", r"$f: E \to F$", "Rappel : a"]
    assert (second.recto.value, second.verso.value) == (r"$\sigma$", r"l'$\nu$")


@pytest.mark.parametrize(
    "text", ["- recto: a : b\n    verso: c\n", '- recto: a\n  verso: hint: "{\n  step: "" \xa0']
)
def test_a_file_that_cannot_be_repaired_is_left_whole(author, text):
    author.write(text)
    assert author.run("fix").status == 1
    assert author.read() == text


def test_an_unclosed_quote_swallows_no_card(author):
    text = '- recto: Q\n  verso: "a\n- recto: R\n  verso: b"\n'
    assert author.problems(text) == [("yaml-quotes", 2, 10)]


def test_an_aliased_list_is_never_rewritten_as_text(author):
    author.write(text := "- {id: a, recto: a, verso: b, tags: &t [c]}\n- {recto: d, verso: *t}\n")
    assert (author.run("fix").status, author.read()) == (1, text)


def test_a_bad_indentation_hides_no_damaged_value(author):
    problems = author.problems("- recto: a : b\n  verso: c\n- recto: d\n verso: e\n")
    assert [code for code, _, _ in problems] == ["yaml-colon", "yaml-syntax"]


PIECES = [
    *["- ", "recto: ", "verso: ", "hints:", "steps:", "step: ", "cards:", "tags: ", "id: "],
    *["<<: ", "&a ", "*a", "---", "? ", "!x "],
    *[
        "- ",
        "recto: ",
        "verso: ",
        "hints:",
        "steps:",
        "step: ",
        "cards:",
        "tags: ",
        "id: ",
        "<<: ",
        "&a ",
        "*a",
        "---",
        "? ",
        "!x ",
    ],
    *["\n", "\n  ", "\n  ", "\n    ", "\n- ", "\r\n", " ", "\t", "x", "é", "$", "\\n", "\\s"],
    *"\"'#:|>[]{},",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_and_its_repairs_leave_valid_yaml(text):
    text = f"- recto: {text}"
    found = read_decks(Source("deck.yaml", text))
    assert all(problem.span.line >= 1 for problem in found.diagnostics)
    if found.repairs:
        repaired = edits.apply(text.encode(), found.repairs).decode()
        assert list(yaml.parse(repaired, yaml.CBaseLoader))

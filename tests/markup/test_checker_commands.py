r"""`\unchecked` and `\answer`: Anki never sees them, and the checker always does."""

import pytest
from support import card

from rectoverso.core.model import Text
from rectoverso.markup.formulas import Formulas
from rectoverso.markup.text import Renderer
from rectoverso.tex import mathjax
from rectoverso.tex.definitions import PREDEFINED


@pytest.fixture
def renderer():
    return Renderer(Formulas(dict(PREDEFINED), mathjax.judge), None)


@pytest.mark.parametrize(
    ("typed", "drawn", "read"),
    [
        (r"\unchecked{1 = 2}", "1 = 2", r"\unchecked{1 = 2}"),
        (r"x^\unchecked{ab}", "x^{ab}", r"x^\unchecked{ab}"),
        (r"\pi\unchecked{x \in \R}", r"\pi x \in \mathbb{R}", r"\pi\unchecked{x \in \mathbb{R}}"),
        (r"\unchecked{{c1::ab}}", "{{{c1::ab}}&#125;", r"\unchecked{ab}"),
        (r"\def\unchecked#1{(#1)}\unchecked{a}", "(a)", "(a)"),
    ],
)
def test_unchecked_shows_its_argument(renderer, typed, drawn, read):
    rendered = renderer.render(Text(f"${typed}$"), is_cloze="{{c" in typed)
    assert renderer.diagnostics == []
    assert (rendered.html, rendered.formulas[0].tex) == (rf"\({drawn}\)", read)


def test_a_statement_keeps_its_answer(renderer):
    lines = renderer.statements([Text("\\answer \\in \\R\n$\\answer^2 = 4$")])
    assert [line.formula.tex for line in lines] == [r"\answer \in \mathbb{R}", r"\answer^2 = 4"]
    assert renderer.diagnostics == []


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        ({"verso": r"$\answer$"}, "unknown-command"),
        ({"verso": r"$\unchecked$"}, "cannot-render"),
        ({"verso": r"$\unchecked{\alpah}$"}, "unknown-command"),
        ({"verso": r"\unchecked{$1 = 2$}"}, "stray-command"),
        ({"verso": "$1$", "claim": r"\anwser = 1"}, "unknown-command"),
    ],
)
def test_misuses(author, texts, code):
    assert [found for found, _, _ in author.problems(card(recto="q", **texts))] == [code]

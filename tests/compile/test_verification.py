import subprocess
import sys

import pytest
from support import card

WRONG = "$(x+1)^2 = x^2+x+1$"


@pytest.mark.parametrize(
    ("deck", "own", "severities"),
    [("", "", ["warning"]), ("", "yes", ["error"]), ("yes", "", ["error"]), ("yes", "no", [])],
)
def test_what_a_refutation_means(author, deck, own, severities):
    text = f"verify: {deck}\ncards:\n{card(recto='Développer.', verso=WRONG)}  verify: {own}"
    problems = author.check(text).diagnostics
    assert [(d.code, d.severity) for d in problems] == [("refuted", s) for s in severities]


def test_nothing_to_check_is_an_error_only_where_the_card_asks(author):
    assert author.problems("verify: yes\ncards: [{recto: q, verso: a}]") == []
    assert author.problems("- {recto: q, verso: a, verify: yes}") == [("nothing-checked", 1, 11)]


def test_macros_and_clozes_are_read_through_and_the_sign_is_pointed_at(author):
    text = card(cloze=r"$\def\c#1{(#1)^2}\c{x+1} = {{c1::x^2+1::un carré}}$", verify="yes")
    assert author.problems(text) == [("refuted", 2, 30)]


def test_given_supplies_the_context(author):
    texts = {"recto": "Simplifier.", "verso": r"$\sqrt{x^2} = x$", "verify": "yes"}
    assert not author.check(card(**texts)).ok
    (verdict,) = author.check(card(**texts, given="x \\in \\R\n$x > 0$")).verdicts
    assert verdict.outcome == "proved"


def test_a_given_is_checked_like_any_formula(author):
    text = card(recto="q", verso="$x + x = 2x$", verify="yes", given="x > 0\ny > \\alpah")
    assert author.problems(text) == [("unknown-command", 9, 9)]


def test_an_ordinary_deck_loads_no_heavy_library(author):
    author.write(card(recto=r"Soit $f(x) = \frac{1}{x}$.", verso=r"$x \in \R$"))
    script = (
        "import sys, rectoverso; assert rectoverso.build().ok\n"
        "print(sorted({'sympy', 'dukpy', 'pygments', 'markdown_it'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"

"""What people bring from Anki, LaTeX and Obsidian either works, or says what to do."""

import re

import pytest
from support import REPOSITORY, card

from rectoverso.deckfile import keys


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("[$]1/(1+e^{-x})[/$]", r"\(1/(1+e^{-x})\)"),
        ("a [$$]x_1 < [y][/$$] b [$]z[/$]", r"a \[x_1 &lt; [y]\] b \(z\)"),
        (r"[latex]\frac{a}{b} \text{ si on a}[/latex]", r"\(\frac{a}{b} \text{ si on a}\)"),
        ("[LaTeX]Soit $x$ tel que $$x_1$$[/LaTeX].", r"Soit \(x\) tel que \[x_1\]."),
        ("[latex]des mots[/latex]", "des mots"),
        (r"[latex]\begin{displaymath}x\end{displaymath}[/latex]", r"\[x\]"),
        (r"\begin{math}x\end{math}", r"\(x\)"),
        ("[$]0,1[$]", r"[\(]0,1[\)]"),
        ("a\n\n1\\) b", "<p>a</p>\n<p>1) b</p>"),
        ("[latex] seul", "&#91;latex] seul"),
        ("[[1, n]] et x[[i]] et `![[a]]`", "[[1, n]] et x[[i]] et <code>![[a]]</code>"),
    ],
)
def test_ankis_older_notation_is_maths(author, typed, stored):
    assert author.content(card(recto="q", verso=typed)).verso == stored


@pytest.mark.parametrize(
    ("texts", "code", "marked", "advice"),
    [
        ({"verso": r"\begin{tikzcd}A\end{tikzcd}"}, "cannot-render", r"\begin", r"\begin{CD}"),
        ({"verso": r"\begin{itemize}\item a\end{itemize}"}, "cannot-render", r"\begin", "list"),
        ({"verso": r"$\xymatrix{A}$"}, "unknown-command", r"\xymatrix", r"\begin{CD}"),
        ({"verso": r"[$]\alpah[/$]"}, "unknown-command", r"\alpah", r"\alpha"),
        ({"verso": "a\n\n```mermaid\ngraph LR\n```"}, "foreign-notation", "mermaid", "SVG"),
        ({"verso": "~~~ math\nx\n~~~"}, "foreign-notation", "math", "$$"),
        ({"verso": "a ![[k.png|200]]"}, "foreign-notation", "![[k.png|200]]", "![](k.png)"),
        ({"verso": "voir [[Noyau]]"}, "foreign-notation", "[[Noyau]]", "without brackets"),
        ({"allow": "refuted stray-comand"}, "unknown-code", "stray-comand", "stray-command"),
        ({"allow": "bad-cloze"}, "unknown-code", "bad-cloze", "errors cannot"),
        ({"tags": "unmarked Marked"}, "reserved-tag", "Marked", "another name"),
        ({"tags": "leech"}, "reserved-tag", "leech", "another name"),
    ],
)
def test_a_message_says_what_to_do(author, texts, code, marked, advice):
    (problem,) = author.check(card(**{"recto": "q", "verso": "a"} | texts)).diagnostics
    span = problem.span
    assert (problem.code, span.excerpt[span.column - 1 :][: span.length]) == (code, marked)
    assert advice in problem.hint


def test_allow_knows_every_documented_warning():
    page = (REPOSITORY / "docs" / "diagnostics.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \([^)|]*warning", page, re.M)) <= set(keys.WARNINGS)


def test_a_macro_is_not_blamed_for_the_arguments_of_an_earlier_call(author):
    macros = "macros: |\n  \\newcommand{\\twice}[1]{#1#1}\ncards:\n"
    cards = card(recto="a", verso=r"$\twice\twice$") + card(recto="b", verso=r"$\twice{x}$")
    assert author.problems(macros + cards) == [("runaway-macro", 7, 12)]

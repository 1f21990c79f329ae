import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import card, formulas


def deck(macros, tex):
    return (
        f"macros: |\n{textwrap.indent(macros, '  ')}\ncards:\n{card(recto='q', verso=f'${tex}$')}"
    )


@pytest.mark.parametrize(
    ("macros", "tex", "expanded"),
    [
        (r"\newcommand{\E}{\mathbb{E}}", r"\E[X]", r"\mathbb{E}[X]"),
        (r"\newcommand*\f[2]{#2-#1}", r"\f a{bc}", "bc-a"),
        (r"\newcommand{\n}[2][2]{\|#2\|_{#1}}", r"\n{x}\n[p]{y}", r"\|x\|_{2}\|y\|_{p}"),
        (r"\newcommand{\s}[1]{\sin#1}", r"\s{x}", r"\sin x"),
        (r"\newcommand{\E}{\mathbb E}", r"\hat\E\frac1\E", r"\hat{\mathbb E}\frac1{\mathbb E}"),
        (r"\renewcommand{\R}{\mathbf{R}}", r"\R", r"\mathbf{R}"),
        (r"\def\a{x}\providecommand{\a}{y}\providecommand{\sin}{y}", r"\a\sin", r"x\sin"),
        (r"\providecommand{\R}{y}", r"\R", "y"),
        (r"\DeclareMathOperator*{\am}{arg\,max}", r"\am_x", r"\operatorname*{arg\,max}_x"),
        (r"\def\p(#1,#2){#2#1}", r"\p(a,b)", "ba"),
        (r"\let\old\phi \renewcommand{\phi}{\hat\old}", r"\phi", r"\hat\phi"),
        (r"\DeclarePairedDelimiter{\abs}{|}{|}", r"\abs{x}\abs*{y}", r"|x|\left|y\right|"),
        ("\\newcommand{\\a}{x% why\n}", r"\a y", "x y"),
        ("", r"\R\N\Z\Q\C", r"\mathbb{R}\mathbb{N}\mathbb{Z}\mathbb{Q}\mathbb{C}"),
        ("", r"\mathds{1}\mathbbm 1\bm{x}", r"\mathbb{1}\mathbb 1\boldsymbol{x}"),
        ("", r"\llbracket a\rrbracket", r"\mathopen{[\![} a\mathclose{]\!]}"),
        ("", r"\left\llbracket a\right\rrbracket", r"\left[\!\left[ a\right]\!\right]"),
    ],
)
def test_expansion(author, macros, tex, expanded):
    assert formulas(author.content(deck(macros, tex)).verso) == [expanded]


def test_a_students_preamble(author):
    author.write(r"\newcommand{\b}{B}", "cards/tex/more.tex")
    preamble = r"""
        \documentclass{article}
        \usepackage[utf8]{inputenc}  % \newcommand{\a}{no}
        \newtheorem{thm}{Théorème}
        \newenvironment{preuve}{\def\a{no}}{}
        \iffalse \def\R{no} \fi
        \makeatletter \def\@x#1{#1} \newcommand{\a@b}{c} \makeatother
        \newcommand{\a}{\ensuremath{A}\xspace}
        \input{more} \input{preamble.sty}
        \begin{document} \def\a{no}
    """
    author.write(textwrap.dedent(preamble).replace("\n", "\r\n").encode(), "cards/tex/preamble.sty")
    assert author.content(deck(r"\input{tex/preamble.sty}", r"\a\b\R")).verso == r"\(AB\mathbb{R}\)"


def test_a_fault_in_a_preamble_is_placed_in_it(author):
    author.write("% one\n\\newcommand{\\f}{#1}", "cards/p.sty")
    (problem,) = author.check(deck(r"\input{p.sty}", "x")).diagnostics
    assert (problem.code, str(problem.span)) == ("bad-macro", "cards/p.sty:2:17")


def test_a_definition_in_a_card_holds_for_that_card_only(author):
    text = card(recto=r"$\def\v{y}$ $\v$", verso=r"$\v$") + card(recto="q", verso=r"$\v$")
    report = author.check(text)
    assert report.notes[0].content[:2] == (r" \(y\)", r"\(y\)")
    assert [(d.code, d.span.line) for d in report.diagnostics] == [("unknown-command", 8)]


@pytest.mark.parametrize(
    ("macros", "tex", "code", "column"),
    [
        (r"\def\f#1{(#1)}", r"a\f{b\alpah}", "unknown-command", 11),
        (r"\def\f#1{\alpah#1}", r"a\f{b}", "unknown-command", 7),
        (r"\def\f#1{#1}", r"a\f", "cannot-render", 7),
        (r"\def\f{\f}", r"a\f", "runaway-macro", 7),
        (r"\def\f#1{\f{#1#1}}", r"a\f x", "runaway-macro", 7),
        (r"\def\f{\g\g}\def\g{\f\f}", r"a\f", "runaway-macro", 7),
    ],
)
def test_faults_are_placed_at_the_call_or_in_its_argument(author, macros, tex, code, column):
    assert author.problems(deck(macros, tex)) == [(code, 7, column)]


def test_a_misspelt_macro_is_suggested(author):
    (problem,) = author.check(deck(r"\def\proba{P}", r"\porba")).diagnostics
    assert problem.hint == r"did you mean \proba?"


SOUP = r"""\def \let \newcommand \DeclareMathOperator \input \a \b \text \label \tag \eqref
    \llbracket \left \begin \\ \' { { } } [ ] # #1 1 * = % x"""


@given(*[st.lists(st.sampled_from(SOUP.split()), min_size=1, max_size=10).map(" ".join)] * 2)
def test_any_tex_is_compiled_or_refused_at_a_place(author, macros, tex):
    assert all(problem.span.line for problem in author.check(deck(macros, tex)).diagnostics)

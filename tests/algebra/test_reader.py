"""Spellings that look alike are read alike, and what is ambiguous is declined."""

import pytest

import rectoverso.algebra.theories  # noqa: F401
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.lexer import lex
from rectoverso.algebra.syntax.printing import tex as show
from rectoverso.algebra.syntax.reader import Notation, Reader
from rectoverso.algebra.syntax.statements import split_statements


def tree(tex):
    texts = lex(tex).texts
    return Reader(Notation([texts])).read(texts)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("n(n+1)", "n(n + 1)"),
        (r"\bar y", "ȳ"),
        (r"\sigma^2_n", "σ_n^2"),
        ("-x^2", "-x^2"),
        ("x^23", r"x^2 \cdot 3"),
        (r"\frac12 x", r"\frac{1}{2} x"),
        ("a/b/c", r"\frac{\frac{a}{b}}{c}"),
        (r"\sin 2x \cos y", r"\sin(2x) \cos(y)"),
        (r"\sin^2 x", r"\sin(x)^2"),
        (r"\sin^{-1} x", r"\arcsin(x)"),
        (r"\ln n!", r"\ln(n!)"),
        ("|x||y|", "|x| |y|"),
        ("|x - |y||", "|x - |y||"),
        (r"a + x \land y", r"a + \min(x, y)"),
        ("2{x+1}", "2x + 1"),
        (r"12\,000{,}5", "12000,5"),
    ],
)
def test_reading(tex, expected):
    assert show(tree(tex)) == expected


def test_a_bracket_after_a_name_is_a_factor_or_an_argument():
    assert [type(tree(tex)).__name__ for tex in ("n(n+1)", "f(n+1)", "c(t)")] == [
        "Mul",
        "Call",
        "Call",
    ]


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\left( x + 1 \right)^2", "(x+1)^2"),
        (r"\Bigl( x \Bigr) \, \! y", "(x)y"),
        (r"\underbrace{x + 1}_{\text{somme}} + \overbrace{y}^{2}", "x+1+y"),
        (r"\color{red} x + \textcolor{blue}{y} + \boxed{z}", "x+y+z"),
        (r"\displaystyle \dfrac{1}{2} % half", r"\frac12"),
        (r"{a + 1 \over b}", r"\frac{a+1}{b}"),
        (r"{\rm e}^{\mathrm{i}\pi}", r"e^{i\pi}"),
        (r"\left\lvert x \right\rvert", "|x|"),
        (r"\operatorname{Arctan}(x)", r"\arctan x"),
        (r"{\Bbb E}[X \Bbb 1_{X \leqslant Y}]", r"\mathbb{E}(X \mathbf{1}_{\{X \le Y\}})"),
        (r"\underset{x \to 0}{\lim} x", r"\lim_{x \to 0} x"),
        (
            r"\left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & x \not= 0 \end{array} \right.",
            r"\begin{cases} 1 & x > 0 \\ 0 & x \ne 0 \end{cases}",
        ),
        (r"f^\prime(x)", "f'(x)"),
        (r"{\bf x} + \text{tan } y", r"\mathbf{x} + \tan y"),
    ],
)
def test_presentation_is_ignored(tex, plain):
    assert tree(tex) == tree(plain)


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        ("1/2x", "ambiguous"),
        (r"\ln x / x", "ambiguous"),
        (r"\ln^{-1} x", "ambiguous"),
        ("x^{(j)}", "index or a derivative"),
        ("n!!", "double factorial"),
        (r"\int_0^1 x", "differential"),
        (r"\sum_k k", "no bounds"),
        ("2 \\, 3", "no sign"),
        ("x +", "missing"),
        ("(x + 1", "missing"),
        ("x) + 1", "not understood"),
    ],
)
def test_declined(tex, reason):
    with pytest.raises(Declined, match=reason):
        tree(tex)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"a &= b \\ &= c \quad \text{si } x > 0.", [["a", "b", "c"], ["x", "0"]]),
        (r"a = (b \\ &\quad + c)", [["a", "(b+c)"]]),
        (r"a = b \; (x > 0)", [["a", "b"], ["x", "0"]]),
        (r"a = P(X > 0)", [["a", "P(X>0)"]]),
        (r"a, b > 0", [["a", "0"], ["b", "0"]]),
        (r"x \in ]0, 1[, y = 0,5", [["x", "]0,1["], ["y", "0,5"]]),
        (r"k = 0, 1, \dots, n", [["k", "0,1,…"], ["n"]]),
    ],
)
def test_statements(tex, expected):
    statements = [s for s in split_statements(tex, {"si"}) if s.sides[0]]
    assert [list(map("".join, statement.sides)) for statement in statements] == expected

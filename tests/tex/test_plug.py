import pytest
from arithmetic import VALUES, evaluate, formulas
from hypothesis import assume, given
from hypothesis import strategies as st

from rectoverso.tex import factors
from rectoverso.tex.plug import plug
from rectoverso.tex.tokens import TexError, join, tokenize

USUAL = {"a": "-3", "b": "1", "c": "0", "d": "2", "m": "-1", "p": r"\frac{1}{2}", "x_0": "5"}


def plugged(tex, values=USUAL):
    return join(plug(factors.read(tokenize(tex)), values, lambda *_: r"\ln 2"))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("a^2", "(-3)^2"),
        ("b x^2 + a x + c = 0", "x^2 - 3 x = 0"),
        ("m x - a", "-x + 3"),
        ("x^b + x_i^b + x^c", "x + x_i^1 + x^0"),
        ("d^2 - 4ba", r"2^2 - 4 \times 1 \times (-3)"),
        ("d - a", "2 - (-3)"),
        ("c x + c", "0"),
        ("(x + c)(x - a) + f(x + c)", "x(x + 3) + f(x)"),
        ("(1 - p)^d p^d", r"\left(1 - \frac{1}{2}\right)^2 \times \left(\frac{1}{2}\right)^2"),
        ("(d + c)^2 + 3(d + c)^2", "2^2 + 3(2)^2"),
        ("m (x + c)(x + c)", "-x(x)"),
        ("x + 1,5 c y + 0.5 c y + 1,5 d", r"x + 1,5 \times 0 y + 1,5 \times 2"),
        (r"\sum_{d=1}^b d = d", r"\sum_{d=1}^1 d = 2"),
        (r"a^\circ", r"-3^{\circ}"),
        ("d p", r"2 \times \frac{1}{2}"),
        ("x - x_{0} + a_n + a'", "x - 5 + a_n + a'"),
        (r"\sin ax + \ln d + x/a", r"\sin (-3x) + \ln 2 + x/(-3)"),
        (r"\int_c^b (dx + a)\,dx", r"\int_0^1 (2x - 3)\,dx"),
        (r"\int \frac{dx}{x + d}", r"\int \frac{dx}{x + 2}"),
        (r"\frac{d}{dx} e^{mx}", r"\frac{d}{dx} e^{-x}"),
        (r"\sum_{k=1}^b c k + d", r"\sum_{k=1}^1 0 + 2"),
        (r"x \pm a", r"x \pm (-3)"),
        (r"b\,\mathrm{m} = b \text{ cm}", r"1\,\mathrm{m} = 1 \text{ cm}"),
        (r"d + c \nabla f", r"2 + 0 \nabla f"),
        (r"]x, b[ \cup ]d, y]", r"]x, 1[ \cup ]2, y]"),
        (r"|a| + ||x| - a y|", "|{-3}| + ||x| + 3 y|"),
        (r"\textcolor{red}{d} \quad \mathrm{a}", r"\textcolor{red}{2} \quad \mathrm{a}"),
        (r"\begin{matrix} a & -c \end{matrix}", r"\begin{matrix} -3 & 0 \end{matrix}"),
        (
            r"\begin{aligned} x \\ & - a y \end{aligned}",
            r"\begin{aligned} x \\ & + 3 y \end{aligned}",
        ),
        ("1x + 0 + y^1", "1x + 0 + y^1"),
    ],
)
def test_values_go_in_as_a_person_would_write_them(typed, shown):
    assert plugged(rf"\plug{{{typed}}}") == shown


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"a = \plug{a}", "a = -3"),
        (r"\plug{a}^2 + 2\plug d", r"(-3)^2 + 2 \times 2"),
        (r"\plug{b}x^\plug{b} + \plug{a}y + \plug{c}", "x - 3y"),
        (r"1 - \plug{x + d}", "1 - (x + 2)"),
        (r"\int \plug{x + d} \, dx", r"\int (x + 2) \, dx"),
        (r"\compute{y} x = \compute{y}", r"(\ln 2) x = \ln 2"),
        (r"\plug{b}\,kg + \plug{c}~m", r"1\,kg + 0~m"),
        (r"0{,}\plug{d}", "0{,}2"),
        (r"\text{il y a \plug{d} boules}", "\\text{il y a $2$ boules}"),
    ],
)
def test_the_formula_around_a_value_is_tidied_too(typed, shown):
    assert plugged(typed) == shown


@given(
    formulas("a", "b", "c", "x"),
    st.fixed_dictionaries({"a": VALUES, "b": VALUES, "c": VALUES, "n": st.sampled_from("0123")}),
    st.booleans(),
)
def test_plugging_keeps_the_value(tex, values, is_whole):
    free = {"x": r"\frac{7}{11}"}
    try:
        expected = evaluate(tex, values | free)
    except ZeroDivisionError:
        assume(False)
    names = " ".join(rf"\plug{{{t}}}" if t in values else t for t, _ in tokenize(tex))
    assert evaluate(plugged(rf"\plug{{{tex}}}" if is_whole else names, values), free) == expected


SOUP = r"""
    a b c m p x 2 + - ( ) [ ] | { } ^ _ / , & ! ' \\ \frac \sin \int \sum \times \pm \left( \right)
    \plug \plug{a} \plug{b} \plug{c} \plug{m} \compute{x} \text \sqrt \begin{matrix} \end{matrix} dx
"""


@given(st.lists(st.sampled_from(SOUP.split()), max_size=12).map(" ".join), st.booleans())
def test_any_formula_is_plugged_or_refused(tex, is_whole):
    try:
        assert r"\plug" not in plugged(rf"\plug{{{tex}}}" if is_whole else tex)
    except TexError as refusal:
        assert refusal.problem.code == "cannot-render"

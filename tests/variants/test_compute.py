import re
from fractions import Fraction
from math import isqrt

import pytest
from arithmetic import VALUES, evaluate, formulas
from hypothesis import given
from hypothesis import strategies as st
from support import REPOSITORY, card

from rectoverso.algebra.compute import Unworkable, compute
from rectoverso.tex import mathjax

BETA, NORMAL = r"X \sim \text{Beta}(2, 8)", r"X \sim \mathcal{N}(10, 4)"
MATRIX = r"A = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"


@given(
    formulas("a", "b", "c"),
    st.fixed_dictionaries({"a": VALUES, "b": VALUES, "c": VALUES, "n": st.sampled_from("0123")}),
    st.sampled_from([None, 0, 2]),
)
def test_arithmetic_agrees_with_direct_evaluation(tex, values, digits):
    def computed():
        return evaluate(compute(tex, digits, (), tuple(values.items()), "."), {})

    try:
        expected = evaluate(tex, values)
    except ZeroDivisionError:
        with pytest.raises(Unworkable, match="undefined"):
            computed()
    else:
        assert abs(computed() - expected) <= (0 if digits is None else Fraction(1, 2 * 10**digits))


@given(st.fixed_dictionaries({"a": VALUES, "b": VALUES, "n": st.sampled_from("123")}))
def test_calculus_agrees_with_direct_evaluation(values):
    variant, at = tuple(values.items()), {"x": r"\frac{7}{11}"}
    slope = compute(r"\frac{d}{dx} (a x^n + b x)", None, (), variant, ".")
    area = compute(r"\int_0^1 (a x^n + b) \, dx", None, (), variant, ".")
    assert evaluate(slope, at) == evaluate("n a x^{n - 1} + b", values | at)
    assert evaluate(area, {}) == evaluate(r"\frac{a}{n + 1} + b", values)


@pytest.mark.parametrize(
    ("tex", "digits", "givens", "shown"),
    [
        (r"0{,}3^2 - 1", None, [], "-0{,}91"),
        (r"\frac{0.1}{3}", None, [], r"\frac{1}{30}"),
        (r"-\frac{1}{8}", 2, [], "-0{,}13"),
        (
            r"10^{60} \sqrt{2}",
            1,
            [],
            f"{isqrt(2 * 10**120)}{{,}}{round(isqrt(2 * 10**124) % 100 / 10)}",
        ),
        (r"\int_0^1 \frac{4}{1 + x^2} dx", 28, [], "3{,}1415926535897932384626433833"),
        (r"\int_0^1 \frac{x}{4} dx", 2, [], "0{,}13"),
        ("-0.001", 2, [], "0{,}00"),
        (r"\sqrt{2.25} \times 1.01", 2, [], "1{,}52"),
        (r"\frac{1}{1 + \sqrt 2}", None, [], r"\sqrt{2} - 1"),
        (r"\cos \frac{\pi}{6}", None, [], r"\frac{\sqrt{3}}{2}"),
        (r"\frac{d}{dx} (2x + 1)^7", None, [], "14 (2 x + 1)^{6}"),
        (r"\frac{d}{dx} x \ln x", None, [], r"\ln x + 1"),
        (r"(\sin 2x \cos x)'", None, [], r"2 \cos x \cos(2 x) - \sin x \sin(2 x)"),
        ("f'(2)", None, ["f(x) = x^3"], "12"),
        (r"\int 2x^2 dx", None, [], r"\frac{2}{3} x^{3}"),
        (r"\int \frac{2x}{x^2 + 1} dx", None, [], r"\ln(x^{2} + 1)"),
        (r"\int_1^\infty \frac{dx}{x}", None, [], r"+\infty"),
        (r"\sum_{k=1}^n k", None, [], r"\frac{n (n + 1)}{2}"),
        (r"e^{i \pi / 3}", 2, [], "0{,}50 + 0{,}87 i"),
        (r"\varphi + \varphi", None, [], r"2 \varphi"),
        ("A^2", None, [MATRIX], r"\begin{pmatrix} 7 & 10 \\ 15 & 22 \end{pmatrix}"),
        (r"\nabla (x^2 y)", None, [], r"\begin{pmatrix} 2 x y \\ x^{2} \end{pmatrix}"),
        (r"\det A", None, [MATRIX], "-2"),
        (r"\mathbb{E}[X]", None, [BETA], r"\frac{1}{5}"),
        (r"\operatorname{Var}(X)", None, [NORMAL], "4"),
        (r"P(8 \le X \le 12)", 3, [NORMAL], "0{,}683"),
        ("P(X = 2)", None, [r"X \sim \mathcal{B}(5, 0.3)"], "0{,}3087"),
    ],
)
def test_results_read_as_a_teacher_writes_them(tex, digits, givens, shown):
    assert compute(tex, digits, tuple(givens), (), ",") == shown
    assert mathjax.judge(shown) is None


@pytest.mark.parametrize(
    ("tex", "givens", "why"),
    [
        (r"\sqrt{-4}", [], "undefined"),
        (r"\tan \frac{\pi}{2}", [], "undefined"),
        (r"\lim_{x \to 0} \frac{1}{x}", [], "undefined"),
        (r"\mathbb{E}[X]", [r"X \sim \text{Beta}(0, 8)"], "undefined"),
        (r"\mathbb{E}[XY]", [NORMAL, NORMAL.replace("X", "Y")], "independent"),
        (r"\sum_{k=0}^\infty x^k", [], "only known if"),
        (r"\int_0^1 x^x dx", [], "no closed form"),
        (r"\log 100", [], "base"),
        ("20000!", [], "1,000 digits"),
        (r"\Phi(1)", [], "nothing says"),
        (r"7 \equiv 1 \pmod 2", [], "statement"),
        ("x = 2", [], "one expression"),
        ("2^{2^{30}}", [], "too large"),
    ],
)
def test_what_has_no_sure_result_is_refused(tex, givens, why):
    with pytest.raises(Unworkable, match=why):
        compute(tex, None, tuple(givens), (), ".")


def test_a_wrong_closed_form_is_never_shown():
    try:
        assert compute(r"\int_0^{2\pi} |\sin 2x| dx", None, (), (), ".") == "4"
    except Unworkable as refusal:
        assert "no numerical value confirms" in refusal.message


PAGE = (REPOSITORY / "docs" / "variants.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("typed", "shown"), re.findall(r"^\| `(\\(?:plug|compute)[^`]*)` \| `([^`]*)` \|$", PAGE, re.M)
)
def test_the_manual_tells_the_truth(author, typed, shown):
    content = author.content(card(recto="q", verso=f"${typed}$", given="a = -3\nb = 1\nc = 0"))
    assert content.verso == rf"\({shown}\)".replace(r"\lvert ", "|").replace(r" \rvert", "|")

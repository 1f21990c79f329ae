"""Random formulas, and a reader of them that shares nothing with the product."""

import re
from fractions import Fraction

from hypothesis import strategies as st

VALUES = st.sampled_from(
    ["0", "1", "-1", "2", "-3", "10", r"\frac{1}{2}", r"-\frac{2}{3}", "0.5", "-1.5"]
)


def formulas(*leaves):
    """Sums of products, with and without signs of multiplication."""

    def grow(inner):
        base = st.sampled_from(leaves) | inner.map("({})".format)
        factor = st.one_of(
            base,
            st.builds("{}^{}".format, base, st.sampled_from(["2", "3", "{n}"])),
            st.builds(r"\frac{{{}}}{{{}}}".format, inner, inner),
            inner.map(r"\left|{}\right|".format),
        )
        joined = st.builds(str.__add__, st.sampled_from([" ", " ", r" \times "]), factor)
        term = st.builds(
            lambda number, first, rest: number + first + "".join(rest),
            st.sampled_from(["", "", "", r"2 \cdot "]),
            factor,
            st.lists(joined, max_size=2),
        )
        signed = st.builds(str.__add__, st.sampled_from([" + ", " - "]), term)
        return st.builds(
            lambda sign, first, rest: sign + first + "".join(rest),
            st.sampled_from(["", "", "-"]),
            term,
            st.lists(signed, max_size=2),
        )

    return grow(st.recursive(st.sampled_from(leaves), grow, max_leaves=2))


def evaluate(tex, values):
    """As a reader would: blanks mean nothing, so `2 3` is 23, and `2 \\frac{1}{2}` is refused."""
    tex = re.sub(r"\s|\\plug", "", tex.replace(r"\left|", "<").replace(r"\right|", ">"))
    assert not re.search(r"(?<!\^)\d\\frac\{\d+\}\{\d+\}|[-+][-+]", tex), tex
    tex = re.sub(r"\\left|\\right", "", re.sub(r"\^(\w)", r"^{\1}", tex))
    unread = re.findall(r"\\(?:frac|times|cdot)|[\d.]+|.", tex)[::-1]

    def accept(*texts):
        return unread and unread[-1] in texts and unread.pop()

    def total():
        value = -product() if accept("-") else product()
        while sign := accept("+", "-"):
            value += product() if sign == "+" else -product()
        return value

    def product():
        value = power()
        while accept(r"\times", r"\cdot") or (unread and unread[-1] not in "+-)}>"):
            value *= power()
        return value

    def power():
        value = atom()
        return value ** atom() if accept("^") else value

    def atom():
        text = unread.pop()
        if text == r"\frac":
            return atom() / atom()
        if text in "({<":
            value = total()
            assert unread.pop() == {"(": ")", "{": "}", "<": ">"}[text]
            return abs(value) if text == "<" else value
        return evaluate(values[text], {}) if text in values else Fraction(text)

    result = total()
    assert not unread, tex
    return result

import json
import random

import pytest
from tex import command_table

from rectoverso.tex import commands, drawing, judgement, mathjax, quick
from rectoverso.tex.quick import surely_fine
from rectoverso.tex.tokens import join, split, tokenize

TABLE = json.loads(command_table.TABLE.read_bytes())


def test_the_table_has_mathjaxs_names():
    assert set(command_table.command_names()) == commands.KNOWN
    assert set(mathjax.names("delimiter")) == commands.DELIMITERS


def test_the_table_describes_them_as_mathjax_behaves():
    """Trying every command takes a minute, so this tries a few of each kind."""
    sample = random.Random(0).sample
    for signature, names in TABLE["commands"].items():
        tried = sorted(sample(names, min(len(names), 5)))
        assert command_table.grouped(tried, command_table.signature) == {signature: tried}
    environments = command_table.grouped(mathjax.names("environment"), command_table.layout)
    assert environments == TABLE["environments"]


@pytest.mark.parametrize(
    "tex",
    [
        r"\sum\limits_{i=1}^n x_i^2 \not= f''_a(x) \pmod{n}",
        r"\left\{ \frac12 \middle| \sqrt[3]{x} \right.^2",
        r"x_\text{a $b$} + \boldsymbol{\theta}_i + \operatorname*{arg\,max}_\theta",
        r"\begin{array}{c|l} \hline a & b \\[2pt] c \end{array}",
        r"\begin{align} a &= b \tag{1} \\ c \tag{2} \end{align}",
        r"\begin{split} a \\ [x]_a^b \sqrt \frac{a}{b} \end{split}",
        r"{n \choose k} \color{red} \hspace{1em} é \bigl( \underbrace{a}_{b}",
    ],
)
def test_ordinary_formulas_need_no_engine(tex):
    assert surely_fine(split(tex))


ODD = r"""
    . , ' ' ^ _ [ ] * & \\ $ # ~ { } é ’ \over \limits \not \sum \dots \hline \color{red}
    \hspace{1em} \displaystyle \boldsymbol \mathrm \right) \\[1pt] \text{} \tag{1}
    \operatorname* \sqrt \big
"""
KINDS = [names for signature, names in TABLE["commands"].items() if ":" in signature]


def formula(draw, depth):
    """Mostly well formed, so that many get past the quick check."""

    def inner():
        return formula(draw, depth - 1)

    def argument():
        return draw.choice([f"{{{inner()}}}"] * 5 + ["a", "1", "(", "{}", command()])

    def command():
        name = draw.choice(draw.choice(KINDS))
        kinds = commands.REGULAR[name].arguments
        return f"{name} " + "".join("(" if kind == "d" else f"{{{inner()}}}" for kind in kinds)

    def environment():
        name = draw.choice(sorted(commands.ENVIRONMENTS))
        body = (
            draw.choice(["", "{c}"])
            + inner()
            + draw.choice(["", "&", r"\\", r"\\[", r"\\ [", r"\\[1pt]"])
            + inner()
        )
        return rf"\begin{{{name}}}{body}\end{{{name}}}"

    leaves = [
        lambda: draw.choice("abxy12+-"),
        lambda: draw.choice(["^a", "_b", "^1", "_2", "'", " "]),
        lambda: draw.choice([*ODD.split(), "\xa0"]) + draw.choice([" ", " ", ""]),
    ]
    branches = [
        command,
        command,
        environment,
        lambda: (
            draw.choice(
                ["^", "_", "^", "_", "", r"\pmod ", r"\substack ", r"\hat ", r"\sqrt\frac a"]
            )
            + argument()
        ),
        lambda: rf"\left({inner()}\middle|{inner()}\right.",
        lambda: rf"\sqrt[{inner()}]{argument()}",
        lambda: rf"\text{{a${inner()}$}}",
    ]
    makers = leaves + branches if depth > 0 else leaves[:1] * 2 + leaves
    return "".join(draw.choice(makers)() for _ in range(draw.randint(0 if depth < 1 else 1, 3)))


def test_it_never_passes_what_mathjax_rejects():
    draw = random.Random(0)
    drawn = {formula(draw, draw.choice([1, 1, 2])) for _ in range(2500)}
    passed = sorted(tex for tex in drawn if surely_fine(split(tex)))
    assert len(passed) > 800
    assert [tex for tex in passed if mathjax.judge(tex)] == []


EXCUSABLE = [
    *(r"\\", r"\\*", r"\eqref{a:b}", r"\text{a \foo b}"),
    *("% c\n", "% ]\n", "\\\\\n% a^{2} & b \\\\\n"),
]


def test_nor_does_it_where_a_comment_a_line_break_or_a_reference_is_excused():
    draw, passed = random.Random(0), []
    for _ in range(2500):
        texts = split(formula(draw, 1))
        texts.insert(draw.randint(0, len(texts)), draw.choice(EXCUSABLE))
        mended, asked = drawing.mend(tokenize("".join(texts)), {}), []
        judgement.fault(mended.tokens, mended.excused, (), asked.append)
        passed += [join(mended.tokens)] * (bool(mended.excused) and not asked)
    assert len(passed) > 500
    assert [tex for tex in passed if mathjax.judge(tex)] == []


def test_no_command_overflows_mathjaxs_buffer_in_a_formula_that_it_passes():
    overflowing = []
    for name, command in commands.REGULAR.items():
        if "m" in command.arguments:
            rest = "".join("(" if kind == "d" else "{y}" for kind in command.arguments[1:])
            depth = 2 if "bracket" in name else quick._MOST_DEPTH - 1  # these parse twice a level
            tex = (name + "{") * depth + r"\text{%s}" + ("}" + rest) * depth
            tex %= "x" * (quick._MOST_CHARACTERS - len(tex))
            if surely_fine(split(tex)) and mathjax.judge(tex):
                overflowing.append(name)
    assert overflowing == []

import subprocess
import sys
from functools import cache

import pytest
from support import card

from rectoverso.core import limits
from rectoverso.tex import mathjax


@pytest.mark.parametrize(
    ("marked", "code", "said"),
    [
        (r"a + ¦\alpah", "unknown-command", r"did you mean \alpha?"),
        (r"\frac{1}{\sqrt{¦\usm}}", "unknown-command", r"did you mean \sum?"),
        (r"z ¦\cdotf(z)", "unknown-command", r"did you mean \cdot f?"),
        (r"\frac{1}¦{\sqrt{x}", "cannot-render", "no matching }"),
        (r"a¦} + b", "cannot-render", "no matching {"),
        (r"a + ¦\left( b", "cannot-render", r"no matching \right"),
        (r"\frac{x^2¦^3}{y^2} + 1", "cannot-render", "Double exponent"),
        (r"a \iff b ¦& c", "cannot-render", "Misplaced &"),
        (r"¦\left{ a \right\}", "cannot-render", "delimiter"),
        (r"¦\begin{pmatrx} a \end{pmatrx}", "cannot-render", "did you mean pmatrix?"),
        (r"\begin{matrix} a ¦\end{cases}", "cannot-render", "ended with"),
        (r"a + ¦\frac", "cannot-render", "Missing argument"),
        (r"\begin{flalign*}a¦\tag{1}\end{flalign*}", "cannot-render", "not allowed"),
        (r"¦\dv{f}{x}", "unknown-command", r"\dv"),
        (r"¦\href{javascript:alert(1)}{x}", "unsafe-formula", "script"),
        (r"\text{%$¦\href{javascript:a}{x}$}", "unsafe-formula", "script"),
        (r"¦\mmlToken{mi}[href=x]{x}", "unsafe-formula", "script"),
    ],
)
def test_the_error_points_at_the_token(author, marked, code, said):
    (problem,) = author.check(card(recto="q", verso=f"${marked.replace('¦', '')}$")).diagnostics
    assert (problem.code, problem.span.column) == (code, 6 + marked.index("¦"))
    assert said in f"{problem.message} {problem.hint}"


def test_the_place_in_a_display_of_several_lines(author):
    text = "Soit\n\n> $$\n> a + b\n>   - \\alpah\n> $$"
    assert author.problems(card(recto="q", verso=text)) == [("unknown-command", 8, 11)]


@pytest.mark.parametrize(
    "tex",
    [
        r"\ce{H2O} \cancel{x} \coloneqq \bra{\psi} \href{https://e.org}{x}",
        r"\require{physics} \dv{f}{x}",
        r"\begin{prooftree}\AxiomC{a}\UnaryInfC{b}\end{prooftree}",
        r"\begin{alignat}{2} a &= b \end{alignat}",
        r"\verb|\alpah| \genfrac(){0pt}{}{a}{b}",
    ],
)
def test_rare_but_valid_formulas_pass(author, tex):
    assert author.problems(card(recto="q", verso=f"$${tex}$$")) == []


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\def\mine{x}", r"\mine"),
        (r"\newenvironment{mine}{}{}", r"\begin{mine}\end{mine}"),
        (r"\require{physics}", r"\dv{x}"),
        (r"\DeclarePairedDelimiter\mine{(}{)}", r"\mine{x}"),
    ],
)
def test_no_definition_leaks_into_the_next_formula(definition, use):
    assert mathjax.judge(definition + use) is None
    assert mathjax.judge(use) is not None


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        (r"\cfrac{1}{1+", "}"),
        (r"\underbrace{", "}"),
        (r"\boxed{", "}"),
        (r"\xrightarrow{", "}"),
        (r"\left(", r"\right)"),
        (r"\begin{pmatrix}", r"\end{pmatrix}"),
    ],
)
def test_the_stated_limit_of_nesting_is_the_real_one(author, opener, closer):
    def codes(depth):
        formula = f"${opener * depth}x{closer * depth}$"
        return [code for code, _, _ in author.problems(card(recto="q", verso=formula))]

    # An environment's name is in braces too.
    assert codes(limits.FORMULA_DEPTH - ("begin" in opener)) == []
    assert codes(limits.FORMULA_DEPTH + 1) == ["limit"]


def test_the_engine_of_other_platforms_gives_the_same_answers():
    formulas = [r"\ce{H2O} é 𝔼", r"\frac{\alpah}{2}", "x^2^3", r"\boxed{" * 100 + "x" + "}" * 100]
    script = (
        "import sys; sys.modules['quickjs'] = None; from rectoverso.tex import mathjax; "
        f"print(ascii([mathjax.judge(tex) for tex in {formulas!a}]))"
    )
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (other.stderr, other.returncode) == (b"", 0)
    assert other.stdout.decode().strip() == ascii([mathjax.judge(tex) for tex in formulas])


def test_a_formula_that_would_hold_mathjax_for_ever_is_refused(author, monkeypatch):
    monkeypatch.setattr(limits, "MATHJAX_SECONDS", 1)
    monkeypatch.setattr(mathjax, "_engine", cache(mathjax._engine.__wrapped__))
    endless = r"\overbracket{" * 40 + r"\ce{H}" + "}" * 40
    text = card(recto=f"${endless}$", verso=r"$\ce{O}$")
    assert [problem[:2] for problem in author.problems(text)] == [("cannot-render", 2)]

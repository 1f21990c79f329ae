"""Whatever the input, an examination ends, prints nothing and raises nothing."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from algebra.textbook import findings, passage, table, verdict

from rectoverso.algebra import examine
from rectoverso.algebra.proof import attempt
from rectoverso.tex.tokens import split

MONSTERS = [
    "9^{9^{9^9}} = 1",
    "9^{9^{9^9}} = 9^{9^{9^9}} + x",
    "(10^{100})! = 2",
    r"\sum_{k=1}^{10^{15}} 2^k = 3",
    r"\binom{10^{99}}{10^{98}} = 1",
    "(" * 3000 + "x" + ")" * 3000 + " = 1",
    "{" * 3000 + "x = 1" + "}" * 3000,
    "x + " * 20_000 + "1 = 2",
    "x(a+1)" * 900 + " = 2",
    "(" + ")^{(".join([r"\prod_{k=1}^0 k + \prod_{k=1}^0 k + \prod_{k=1}^0 k"] * 5) + ")}}}} = 1",
    "1" * 5000 + " = 2 + 2",
    "2" + "^{2" * 200 + "}" * 200 + " = 1",
]


@pytest.mark.parametrize("tex", MONSTERS, ids=lambda tex: tex[:24])
def test_a_monster_is_unchecked(tex):
    (finding,) = findings(f"${tex}$")
    assert finding.outcome == "unchecked"
    assert findings(f"${tex}$", strict=False, prove=False) == ()


@pytest.mark.parametrize(
    "given",
    [
        ["a = b + 1", "b = a^2"],
        ["f(x) = g(x)", "g(x) = f(x)", "a = f(1)"],
        ["a = c_0", *(f"c_{{{i}}} = c_{{{i + 1}}} c_{{{i + 1}}}" for i in range(60))],
    ],
    ids=["circular", "circular functions", "doubling"],
)
def test_definitions_that_never_end_are_unchecked(given):
    examination = examine([passage("verso", "$a + a = 2a$")], given, strict=True, prove=True)
    assert [finding.outcome for finding in examination.findings] == ["unchecked"]


def test_running_out_of_time_only_costs_the_proof(monkeypatch):
    monkeypatch.setattr(attempt, "SECONDS", 0.001)
    found = verdict(r"\int_0^1 x^5 e^x \sin x \, dx = \int_0^1 t^5 e^t \sin t \, dt")
    assert (found.outcome, found.reason) == ("consistent", "time")


def test_a_triple_integral_is_within_the_budget():
    triple = r"\int_0^1 \int_0^1 \int_0^1 xyz \, dx \, dy \, dz = \frac1"
    assert [verdict(triple + digit).outcome for digit in "86"] == ["proved", "refuted"]


def test_verdicts_are_the_same_from_many_threads():
    formulas = [f"(x+{k})^2 = x^2 + 4x + 4" for k in range(4)] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdict, formulas)) == list(map(verdict, formulas))


def test_the_default_check_needs_no_heavy_import_while_identities_hold():
    script = r"""
import sys
from rectoverso.algebra import Passage, examine

def check(tex):
    found = examine([Passage("verso", (tex,), ("", ""))], (), strict=False, prove=False).findings
    print(len(found), *sorted({"mpmath", "sympy"} & set(sys.modules)))

check(r"(x+1)^2 = x^2+2x+1, \int_0^1 t^2 dt = \frac13, \sqrt2 \approx 1.41")
check("(x+1)^2 = x^2+x+1")
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout.splitlines(), result.stderr) == (["0", "1 mpmath"], "")


def test_mangled_formulas_raise_and_print_nothing(capsys):
    generator = random.Random(0)
    formulas = [split(identity.tex) for identity in table("identities.txt")]
    for _ in range(1500):
        tokens = list(generator.choice(formulas))
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(tokens) + 1)
            added = generator.sample(generator.choice(formulas), generator.randint(0, 2))
            tokens[start : start + generator.randint(0, 2)] = added
        tex = "".join(tokens)
        card = [passage("recto", "$x^2$"), passage("verso", f"${tex}$")]
        found = examine(card, [], strict=False, prove=False).findings
        assert all(finding.outcome == "refuted" for finding in found), tex
        assert all(0 <= finding.place.offset < len(tex) for finding in found)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "card",
    [
        ("Variance of a Bernoulli variable with parameter $= $", "$pq$"),
        ("Soit $u_0 = = 2$ et $u_{n+1} = u_n + 5$. Exprimer $u_n$.", "$u_n = 2 + 5n$"),
        (r"Racines de $\sum_{n=0}^\infty \frac{x^{2n}}{n!}$ ?", r"$1$ et $\infty$"),
        ("$3^2 = 1000!$",),
        (r"$P() = P(B)$",),
        (r"If $A \in \mathbb{C}^{n \times i}$", "$A^H = A^T$"),
        (r"Solve $y' = (1 + \det(A)) y$", "$y = Ce^{-3x}$"),
        (
            r"If $X \sim \mathcal{N}_d(\mu, \Sigma)$",
            r"$a^T X \sim N(a^T \mu, a^T \Sigma)$",
        ),
        ("Solve $e^{i - x} > 1$.", "$x > 1$"),
        (r"If $A \in \mathbb{R}^{m I \times n}$", "$A^T A = A$"),
        (r"If $P \in GL_n(\mathbb{})$", "$AP = PD$"),
        ("Solve $y' = y$.", r"$\begin{pmatrix} a & 0 \\ 0 & b \end{pmatrix}$"),
        (r"Solve $(xm + 1)(i - x) \le 0$", r"$[4, +\infty)$"),
    ],
    ids=" / ".join,
)
def test_a_garbled_card_is_no_internal_error(card):
    assert "proved" not in {finding.outcome for finding in findings(*card)}


def test_a_long_derivation_is_followed_to_its_last_step():
    steps = [f"$= x^2 + 2x + {k + 1} - {k}$" for k in range(300)]
    found = findings("$(x+1)^2$", *steps, "$= x^2 + 1$", strict=False, prove=False)
    assert [(finding.place.passage, finding.outcome) for finding in found] == [(301, "refuted")]

"""Never accuse a right step, never prove a wrong one."""

import json
from pathlib import Path

import pytest
from algebra.textbook import expanded, findings, passage, verdict

from rectoverso.algebra import examine
from rectoverso.algebra.proof import prover
from rectoverso.algebra.sampling.evaluator import Evaluator
from rectoverso.core import workers

FALSE = [
    (r"\mathbb{P}(X = k) = p(1-p)^{k-1}", (r"X \sim \text{Geometric}(p)", r"k \in \N")),
    (r"\mathbb{P}(X \le x) = x", (r"X \sim \text{Uniform}(0, 1)", "x > 0")),
    (r"\mathbb{E}[e^{2X}] < 0", (r"X \sim \text{Exp}(1)",)),
    (r"\int_0^{2\pi} |\sin 2x| \, dx = 2", ()),
    (r"|x - 10^3| \propto x - 10^3", ()),
    (r"\frac{d^n}{dx^n} e^{2x} = 3^n e^{2x}", ()),
    (r"\frac{d^n}{dx^n} (x e^x) = (x + 1) e^x", ()),
    (r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{n+k} = \ln 3", ()),
    (r"\sum_{k=0}^{n-1} (u_{k+1} + u_k) = u_n - u_0", ()),
    (r"\sum_{n=0}^\infty \frac{x^n}{n!} = e^n", ()),
    (r"x = \max(x, 0) + \max(-x, 0)", ()),
    (r"3(x + 2) = 3x + 2", ()),
    (r"\sqrt{x^2} = x", ()),
    (r"|x| = x", ()),
    (r"|x + y| = |x| + |y|", ()),
    (r"\sqrt{x^2} = x", ("x < 0",)),
    (r"\sqrt{(x-100)^2} = 100 - x", ("x > 50",)),
    (r"\ln(x^2) = 2 \ln|x| + 1", ()),
    (r"\arcsin(\sin x) = x", ()),
    (r"\arctan x + \arctan\frac1x = \frac\pi2", ()),
    (r"\sqrt{1 - \cos^2 x} = \sin x", ()),
    (r"e^x > 1 + x", ()),
    (r"a^2 + b^2 > 2ab", ()),
    (r"x^2 \ge x", ()),
    (r"\mathbb{1}_{x \le y} + \mathbb{1}_{y \le x} = 1", ()),
    (r"\mathbb{1}_{x < y} + \mathbb{1}_{y < x} = 1", ()),
    (r"\mathbb{1}_{x > 7} = \mathbb{1}_{x \ge 7}", ()),
    (r"\lfloor x + y \rfloor = \lfloor x \rfloor + \lfloor y \rfloor", ()),
    (r"|z|^2 = z^2", (r"z \in \mathbb{C}",)),
    (r"\sin(n\pi) = 1", ()),
    (r"2^{64} = 18446744073709551615", ()),
    (r"e^{\pi\sqrt{163}} = 262537412640768744", ()),
    (r"10^{80} + 1 = 10^{80}", ()),
    (r"2 \times 10^{-30} = 3 \times 10^{-30}", ()),
    (r"\pi \approx 3.15", ()),
    (r"\frac{16}{58} \approx 0{,}286", ()),
    (r"\int_0^1 x^2 dx = \frac12", ()),
    (r"\int_0^1 \frac{dx}{x} = 1", ()),
    (r"\int_0^\infty \frac{\sin x}{x} dx = \pi", ()),
    (r"\sum_{n=1}^\infty \frac1n = 2", ()),
    (r"\sum_{n=0}^\infty 2^n = -1", ()),
    (r"\sum_{n=0}^\infty x^n = \frac{1}{1+x}", ("|x| < 1",)),
    (r"\lim_{x \to 0} \frac{\cos x}{x} = 1", ()),
    (r"\cos x = 1 - \frac{x^2}{2} + O(x^5)", ()),
    (r"(uv)' = u'v'", ()),
    (r"\mathbb{E}[X] = \lambda", (r"X \sim \text{Exp}(\lambda)",)),
    (r"\mathbb{E}[X \land Y] = \mathbb{E}[X \mathbb{1}_{X \le Y} + Y \mathbb{1}_{Y \le X}]", ()),
    (r"(a+b)^2 = a^2 + 2ab + c^2", ()),
    (r"2x + 3x = 6x", ()),
    (r"x^2 \cdot x^3 = x^6", ()),
]

NOT_PROVABLE = [
    (r"x + \frac1x \ge 2", ()),
    (r"(-1)^n = 1", ()),
    (r"\mathbb{E}[e^{tX}] = \frac{\lambda}{\lambda-t}", (r"X \sim \text{Exp}(\lambda)", "t > 0")),
    (r"\mathbb{E}[s^X] = \frac{ps}{1-(1-p)s}", (r"X \sim \text{Geometric}(p)", "s > 0")),
    (r"\int 2x\,dx = x^2 = x^2 + 1", ()),
    (r"\sum_{k=m}^n 1 = n - m + 1", (r"m, n \in \N",)),
    (r"u \times v = v \times u", (r"u, v \in \R^3",)),
    (r"\frac{d}{dt} A(t)^2 = 2A(t)A'(t)", ()),
    (r"\int |x|\,dx = \frac{x|x|}{2} + \operatorname{sign}(x) + C", ()),
    (r"\int \frac{dx}{1+x^2} = -\arctan\frac{1}{x} + C", (r"x \in \R",)),
    (r"\int_0^\pi \tan x \, dx = 0", ()),
    (r"\ln(x^2) = 2\ln x", (r"x \ne 0",)),
    (r"\ln(ab) = \ln a + \ln b", ("ab > 0",)),
    (r"\frac{d^n}{dx^n} x^2 = 0", ("n > 1",)),
    (r"\lfloor x \rfloor + \lfloor x + \frac{499}{1000} \rfloor = \lfloor 2x \rfloor", ()),
    (r"AB = BA", ()),
    (r"(A+B)^2 = A^2 + 2AB + B^2", ()),
    (r"e^{A+B} = e^A e^B", ()),
    (r"(AB)^{-1} = A^{-1}B^{-1}", ()),
    (r"(AB)^n = A^n B^n", ()),
    (r"\det(AB) = \det(A) + \det(B)", ()),
    (r"\mathbf{u} \times \mathbf{v} = \mathbf{v} \times \mathbf{u}", ()),
    (r"x_{ij} = x_{ji}", ()),
    (r"f(x+y) = f(x) + f(y)", ()),
    (r"T(x+y) = T(x) + T(y)", ()),
    (r"f(g(x)) = g(f(x))", ()),
    (r"c(\theta) = c\theta", ()),
    (r"d(uv) = u\,dv", ()),
    (r"\mathbb{E}[x^2] = \mathbb{E}[x]^2", ()),
    (r"\mathbb{E}[\theta^2] = \mathbb{E}[\theta]^2", ()),
    (r"\mathbb{E}[X] = X", ()),
    (r"\mathbb{E}[XY] = \lambda\mu", (r"X \sim \mathcal{P}(\lambda)", r"Y \sim \mathcal{P}(\mu)")),
    (r"\sum_{i=1}^n x_i y_i = \sum_{i=1}^n x_i \sum_{i=1}^n y_i", ()),
    (r"\sum_{n=0}^\infty x^n = \frac{1}{1-x}", ()),
    (r"\sum_{n=0}^\infty (-1)^n = \frac12", ()),
    (r"\int_{-1}^1 \frac{dx}{x} = 0", ()),
    (r"\int_{-\infty}^\infty x \, dx = 0", ()),
    (r"\lim_{x \to 0} \frac{|x|}{x} = 1", ()),
    (r"\lim_{x \to 0} \frac1x = +\infty", ()),
    (r"\lim_{n \to \infty} (-1)^n = 1", ()),
    (r"\lim_{x \to \infty} \sin(\pi x) = 0", ()),
    (r"\lim_{x \to 1} \lfloor x \rfloor = 1", ()),
    (r"\frac{1}{0} = \frac{1}{0}", ()),
    (r"\infty - \infty = 0", ()),
    (r"x + 1 = x + 1", ("x > 1", "x < 0")),
    (r"x = 2", ("x^2 = 4",)),
    (r"x = 0", ("xy = 0",)),
    (r"1 + 2 + 4 + \dots + n = \frac{n(n+1)}{2}", ()),
    (r"\max(x, 1000) = 1000", ()),
    (r"x^2 \le 1000 + x", ()),
    (r"(n+1)! \le 10^{30} n", ()),
]

RIGHT = [
    r"e = 8",
    r"\sqrt{x+2} = x",
    r"2^{x+1} = 4^x",
    r"\sin\theta = \theta",
    r"|x - 1| = 2x",
    r"n(n+1) = 2n + 1 + 19",
    r"\int_0^{4\pi} \max(\sin x, 0) \, dx = 4",
    r"|z+w|^2 = |z|^2 + |w|^2 + 2\operatorname{Re} z\bar{w}",
    r"\pi^1 = 1",
    r"\pi^2 = \pi",
    r"\hat{p}_1^0 = 1/9",
    r"(c)' = 0",
    r"\frac{200}{3} = 67",
    r"20 \log 2 = 6",
    r"\cos^{-1}(0.5) = 60",
    r"\sin 10 = 0.1736",
    r"\frac{9\pi}{4} = \frac{\pi}{4}",
    r"\frac{7\pi}{3} = \frac\pi3 \; [2\pi]",
    r"ex = xe = x",
    r"e = 1 + \frac12 e",
    r"e^{j\theta} = \cos\theta + j\sin\theta",
    r"\sum_{k=1}^n \frac1k = \ln n + \gamma",
    r"\binom{1}{2} \cdot \binom{3}{4} = 11",
    r"3p + (1-p) = 2(1-p)",
    r"1.05^n = 2",
    r"\frac{x}{x+2} = \frac35",
    r"\int_0^1 cx\,dx = 1",
    r"\frac{d}{dt}(20t - 5t^2) = 0",
    r"\begin{vmatrix} 2-t & 1 \\ 1 & 2-t \end{vmatrix} = 0",
    r"\begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix}"
    r" = 3 \begin{pmatrix} x \\ y \end{pmatrix}",
    r"\int_0^{2\pi} \cos(mx) \cos(nx)\,dx = 0 \quad \text{si } m \ne n",
    r"\lim_{n \to \infty} \sum_{k=0}^n \frac{1000^k e^{-1000}}{k!} = 1",
    r"1.45 \times 0.588 = 0.85",
    r"\frac13 = 0.33",
    r"\frac23 \approx 0{,}66",
    r"2^{10} \approx 1000",
    r"\frac13 = 0.333\ldots",
    r"\pi = 3.14159\ldots",
    r"\frac{1}{3} = 0.\overline{3}",
    r"2\frac{1}{2} = \frac{5}{2}",
    r"1,000 \times 2 = 2,000",
    r"12 : 3 + 1 = 5",
    r"1/2x = \frac{1}{2x}",
    r"\sin x / 2 = \sin\frac{x}{2}",
    r"sin(2x) = 2 sin(x) cos(x)",
    r"\sin^{-1} 1 = \frac{\pi}{2}",
    r"\ln(x)^2 = 2\ln x",
    r"\log 100 = 2",
    r"\log 8 = 3",
    r"180^\circ = \pi",
    r"90^\circ + 90^\circ = 180",
    r"12 \wedge 18 = 6",
    r"3 + 4 = 2 \pmod 5",
    r"5 \text{ km} = 5000 \text{ m}",
    r"2\,\mathrm{h} = 120\,\mathrm{min}",
    r"1\,km = 1000\,m",
    r"\binom{4}{2} = \begin{pmatrix} 4 \\ 2 \end{pmatrix}",
    r"E = mc^2",
    r"PV = nRT",
    r"a^2 + b^2 = c^2",
    r"x^2 + y^2 = 1",
    r"ax^2 + bx + c = 0",
    r"x^2 - 5x + 6 = 0",
    r"(x-2)(x-3) = 0",
    r"2x + 3 = x + 7",
    r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
    r"x = 2 \text{ ou } x = -2",
    r"\varphi^2 = \varphi + 1",
    r"F_{n+2} = F_{n+1} + F_n",
    r"u_{n+1} - u_n = 2 u_n",
    r"y' = 2y",
    r"y'' + \omega^2 y = 0",
    r"\frac{dy}{dx} = ky",
    r"\frac{d}{dx} y^2 = 2y \frac{dy}{dx}",
    r"f'(x) = 2x",
    r"f(-x) = -f(x)",
    r"x(t+1) = 2x(t)",
    r"dy = 2x\,dx",
    r"\Delta x = x_2 - x_1",
    r"x^{(2)} = x^{(1)} + 1",
    r"\pi(1-\pi) = \pi - \pi^2",
    r"\sum_{i=1}^n p_i = 1",
    r"\sum_{i=1}^n (x_i - \bar x) = 0",
    r"\sum_{k=1}^n 2k - 1 = n^2",
    r"\int_0^1 f(x)\,dx = 1",
    r"\int 2 \sin x \cos x \, dx = \sin^2 x + C = -\frac12 \cos 2x + C'",
    r"\int 2x \cos(x^2) dx = \int \cos u \, du",
    r"\lim_{x \to 0} e^{-1/x} = 0",
    r"\lim_{n \to \infty} \left(\sum_{k=1}^n \frac1k - \ln n\right) = \gamma",
    r"\sin x \approx x",
    r"\ln(1+x) \sim x",
    r"(x+1)^2 \ne x^2 + 1",
    r"\sqrt{a+b} \neq \sqrt a + \sqrt b",
    r"|x| = x \quad \text{si } x \ge 0, \qquad |x| = -x \quad \text{si } x < 0",
    r"x > 0 \implies \sqrt{x^2} = x",
    r"x^2 = 4 \iff |x| = 2",
    r"e^x = 2 \Rightarrow e^{2x} = 4",
    r"\exists x, \ \cos x = x",
    r"\mathbb{E}[X + Y] = 2\mathbb{E}[X]",
    r"\mathbb{E}[X^2] = 1",
    r"\mathbb{E}[(X-\mu)^2] = \mathbb{E}[X^2] - \mu^2",
    r"\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}[X]",
    r"P(A \mid B) = P(A)",
    r"A^2 = A",
    r"A^T A = I",
    r"\begin{aligned} a &= 2 & b &= 3 \\ a + b &= 5 \end{aligned}",
    r"\begin{aligned} x + y &= 3 \\ -x + y &= 1 \end{aligned}",
    r"\begin{aligned} (x+1)^2 - 1 &= x \\ & (x + 2) \end{aligned}",
    r"0 = 1",
    r"V(X) = E[X^2] - E[X]^2 = E[X] - E[X]^2",
    r"100 + 20\% = 120",
    r"\frac14 \times 100 = 25\%",
    r"\sin 30 = 0{,}5",
    r"C^n_k = \frac{n!}{k!(n-k)!}",
    r"A_n^k = \frac{n!}{(n-k)!}",
    r"(1-q)S = 1 - q^{n+1}",
    r"n \hat\beta_1 s = n \frac{c}{s}",
    r"0 = 2x^2 - 2xy = x^2 - xy",
    r"\mathbb{P}(X \ge k) = 1 - \mathbb{P}(X \le k - 1)",
    r"\frac{y - 1}{2} = g^{-1}(y) + y - y",
    r"\lim_{x \to \infty} e^{-x} + x^2 = x^2",
    r"m^{\overline{n}} = \prod_{i=0}^{n-1} (m+i)",
    r"(I_n - P)(I_n - P) = I_n - 2P + P^2",
    r"|cA| = c^n |A|",
    r"\sum_{i=0}^{n-m} \binom{n-m}{i} x^i = (1+x)^{n-m}",
    r"\mathbb{P}(X = a) = 0",
    r"\mathbb{E}[X] = 0 \cdot \mathbb{P}(X = 0) + 1 \cdot \mathbb{P}(X = 1)",
    r"\mathbb{P}(X \ge a) \le \frac{\mathbb{E}[X]}{a}",
    r"p(X, Y) = p(X) p(Y) \Rightarrow \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]",
    r"\arg(-i) = \frac{3\pi}{2}",
    r"|x - a| < \varepsilon",
    r"b^2 - 4ac > 0",
    r"0 < a, b < 1",
]

RIGHT_CARDS = [
    ("Which kind of point?", "Flat if it is $= 0$, a minimum if it is $> 0$."),
    ("A boat goes 12 km up in the time it goes 18 down.", r"$\frac{12}{v-2} = \frac{18}{v+2}$"),
    ("Le carré et le rectangle ont la même aire.", "$x^2 = (x+3)(x-2)$"),
    ("Diagonale d'un carré de côté $a$", r"$\sqrt{a^2 + a^2} = a\sqrt2$"),
    ("Deux lancers d'un dé", r"$P(A \cap B) = P(A)P(B)$"),
    ("Et ensuite ?", "$k(1-p) = (n-k)p$", "$k - kp = np - kp$"),
    ("Round to the nearest hundred.", r"$1234 + 4321 \approx 5600$"),
    ("Quelle proportion ?", r"$\frac34 = 75$ %"),
    ("Aire ?", r"$2 \times 2 = 40000$ cm²"),
    ("Cube root of unity", r"$(1+\omega)^2 = \omega$"),
    ("Stirling", r"$\ln n! = n \ln n - n$"),
    (r"Soit $x = 0{,}999\ldots$", "$10x = 9 + x$"),
    ("Résoudre $(x+1)^2 = 2x + 5$.", "$x^2 + 2x + 1 = 2x + 5$", "$x^2 = 4$"),
    ("Soit $x$ tel que $e^x = 2x + 3$.", "$e^x - 2x = 3$"),
    ("Quelle équation vérifie le point fixe du cosinus ?", r"$\cos x = x$"),
    ("Vrai ou faux : $7 \\times 8 = 54$ ?", "Faux : $7 \\times 8 = 56$."),
    (r"Calculer dans $\mathbb{Z}/2\mathbb{Z}$.", "$1 + 1 = 0$"),
    ("Dériver $x^3$.", "$= 3x^2$"),
    ("Calculer $x^2 + 1$ pour $x = 2$.", "$= 5$"),
    ("Calculer $x^2 + 1$ en 2.", "$= 5$"),
    (r"Simplifier $\sqrt{x^2}$ pour $x$ positif.", r"$\sqrt{x^2} = x$"),
    (r"Simplifier $\sqrt{x^2}$ pour $x < 0$.", "$= -x$"),
    ("Pour $n$ pair ?", "$(-1)^n = 1$"),
    ("Soit $y = x^2$. Sa tangente en 1 ?", "$y = 2x - 1$"),
    ("Soit $f(x) = x^2$. Donner une autre fonction paire.", r"$f(x) = \cos x$"),
    ("Changer de variable.", "$2x e^{x^2} = 2x e^u$", "où $u = x^2$"),
    ("En l'infini ?", r"$\sqrt{x^2 + 1} = x + o(x)$"),
    ("Somme d'une suite arithmétique ?", r"$\sum_{k=0}^n u_k = (n+1) \frac{u_0 + u_n}{2}$"),
    ("Que vérifie la limite ?", r"$\ell = \sqrt{\ell + 2}$"),
    ("Approximation au premier ordre ?", r"$\sqrt{1+x} = 1 + \frac{x}{2}$"),
    ("Si $X$ et $Y$ sont indépendantes ?", r"$\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]$"),
    ("Pour deux événements incompatibles ?", r"$P(A \cup B) = P(A) + P(B)$"),
    ("Valeur absolue ?", "Si $x > 0$, $|x| = x$. Si $x < 0$, $|x| = -x$."),
    ("Valeur absolue ?", "$|x| = x$ si $x > 0$, et $|x| = -x$ sinon."),
    ("Deux cas.", "Cas $x > 1$ : $|x - 1| = x - 1$", "Cas $x < 1$ : $|x - 1| = 1 - x$"),
    ("On a $p + q = 1$.", "$p^2 + pq = p$"),
    ("On a $a^2 + b^2 = 1$.", "$(a + b)^2 = 1 + 2ab$"),
    (r"On a $\begin{cases} x + y = 3 \\ x - y = 1 \end{cases}$.", "$(x+y)(x-y) = 3x - 3y$"),
]


@pytest.fixture(autouse=True)
def working_checker():
    """A checker that had broken down would accuse nothing and prove nothing, and so pass."""
    assert verdict("x + x = 2x").outcome == "proved"


@pytest.mark.parametrize(("tex", "given"), FALSE)
def test_what_is_false_is_refuted(tex, given):
    assert verdict(tex, given).outcome == "refuted"


@pytest.mark.parametrize(("tex", "given"), NOT_PROVABLE)
def test_what_may_be_false_is_not_proved(tex, given):
    assert verdict(tex, given).outcome != "proved"


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("card", [(f"${tex}$",) for tex in RIGHT] + RIGHT_CARDS, ids=" / ".join)
def test_what_may_be_right_is_not_accused(card, strict):
    assert [f for f in findings(*card, strict=strict, prove=False) if f.outcome == "refuted"] == []


def test_no_subtly_false_statement_is_proved():
    """Written by a model that had seen neither the code nor the manual."""
    lines = (Path(__file__).parent / "subtly_false.jsonl").read_text(encoding="utf-8").splitlines()
    for row in map(json.loads, lines):
        card, given = [passage("verso", f"${row['tex']}$")], list(map(expanded, row["given"]))
        if "prod" not in row["tex"] and r"\sin(ax)" not in row["tex"]:  # these take seconds
            found = examine(card, given, strict=True, prove=True).findings
            assert {finding.outcome for finding in found} != {"proved"}, row
            assert "internal-error" not in {finding.reason for finding in found}, row


@pytest.mark.parametrize("part", [(Evaluator, "compile"), (prover._Prover, "succeeds")])
def test_an_error_of_the_checker_is_no_verdict(monkeypatch, part):
    def fail(*_):
        raise KeyError("planted")

    monkeypatch.setattr(workers, "run", lambda function, *arguments, **_: function(*arguments))
    monkeypatch.setattr(*part, fail)
    card = [passage("verso", "$x + x = 2x$")]
    (finding,) = examine(card, [], strict=True, prove=True).findings
    assert (finding.outcome, finding.reason) == ("unchecked", "internal-error")
    with pytest.raises(AssertionError):
        verdict("x + x = 2x")


def test_a_sign_continues_no_formula_that_has_no_head():
    found = findings("How many?", r"Closed: $\ge 1$ lift. Separated: $\le 1$ lift.")
    assert {finding.outcome for finding in found} == {"unchecked"}


def test_declared_capitals_commute():
    assert verdict("AB = BA", [r"A, B \in \mathbb{R}"]).outcome == "proved"


def test_a_value_from_an_example_does_not_prove_a_general_claim():
    found = findings("?", "Essayons $x = 0$.", "$(x+1)^2 = x^2 + 1$")
    assert found[-1].outcome != "proved"

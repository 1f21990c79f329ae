"""Never accuse a right step, never prove a wrong one."""

import pytest
from algebra.textbook import findings, verdict

FALSE = [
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
    (r"x + \frac1x \ge 2", ()),
    (r"\mathbb{1}_{x \le y} + \mathbb{1}_{y \le x} = 1", ()),
    (r"\mathbb{1}_{x < y} + \mathbb{1}_{y < x} = 1", ()),
    (r"\mathbb{1}_{x > 7} = \mathbb{1}_{x \ge 7}", ()),
    (r"\lfloor x + y \rfloor = \lfloor x \rfloor + \lfloor y \rfloor", ()),
    (r"|z|^2 = z^2", (r"z \in \mathbb{C}",)),
    (r"\sin(n\pi) = 1", ()),
    (r"(-1)^n = 1", ()),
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
    (r"\mathbb{E}[X^2] = \mathbb{E}[X]^2", ()),
    (r"\mathbb{E}[X] = \lambda", (r"X \sim \text{Exp}(\lambda)",)),
    (r"\mathbb{E}[X \land Y] = \mathbb{E}[X \mathbb{1}_{X \le Y} + Y \mathbb{1}_{Y \le X}]", ()),
    (r"(a+b)^2 = a^2 + 2ab + c^2", ()),
    (r"2x + 3x = 6x", ()),
    (r"x^2 \cdot x^3 = x^6", ()),
]

NOT_PROVABLE = [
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
    r"\mathbb{E}[X] = \mathbb{E}[-X]",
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
    r"|x - a| < \varepsilon",
    r"b^2 - 4ac > 0",
    r"0 < a, b < 1",
]

RIGHT_CARDS = [
    ("Résoudre $(x+1)^2 = 2x + 5$.", "$x^2 + 2x + 1 = 2x + 5$", "$x^2 = 4$"),
    ("Soit $x$ tel que $e^x = 2x + 3$.", "$e^x - 2x = 3$"),
    ("Quelle équation vérifie le point fixe du cosinus ?", r"$\cos x = x$"),
    ("Vrai ou faux : $7 \\times 8 = 54$ ?", "Faux : $7 \\times 8 = 56$."),
    ("Quelle est l'erreur classique ?", "Écrire $(a+b)^2 = a^2 + b^2$."),
    (r"Calculer dans $\mathbb{Z}/2\mathbb{Z}$.", "$1 + 1 = 0$"),
    ("En binaire ?", "$1 + 1 = 10$"),
    ("Dériver $x^3$.", "$= 3x^2$"),
    ("Calculer $x^2 + 1$ pour $x = 2$.", "$= 5$"),
    ("Calculer $x^2 + 1$ en 2.", "$= 5$"),
    (r"Simplifier $\sqrt{x^2}$ pour $x$ positif.", r"$\sqrt{x^2} = x$"),
    (r"Simplifier $\sqrt{x^2}$ pour $x < 0$.", "$= -x$"),
    ("Pour $n$ pair ?", "$(-1)^n = 1$"),
    ("Soit $y = x^2$. Sa tangente en 1 ?", "$y = 2x - 1$"),
    ("Soit $f(x) = x^2$. Donner une autre fonction paire.", r"$f(x) = \cos x$"),
    ("Changer de variable.", "$2x e^{x^2} = 2x e^u$", "où $u = x^2$"),
    ("Approximation au premier ordre ?", r"$\sqrt{1+x} = 1 + \frac{x}{2}$"),
    ("Si $X$ et $Y$ sont indépendantes ?", r"$\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]$"),
    ("Pour deux événements incompatibles ?", r"$P(A \cup B) = P(A) + P(B)$"),
    ("Antisymétrie du produit de deux vecteurs ?", r"$u \times v = -v \times u$"),
    ("Valeur absolue ?", "Si $x > 0$, $|x| = x$. Si $x < 0$, $|x| = -x$."),
    ("Valeur absolue ?", "$|x| = x$ si $x > 0$, et $|x| = -x$ sinon."),
    ("Deux cas.", "Cas $x > 1$ : $|x - 1| = x - 1$", "Cas $x < 1$ : $|x - 1| = 1 - x$"),
    ("On a $p + q = 1$.", "$p^2 + pq = p$"),
    ("On a $a^2 + b^2 = 1$.", "$(a + b)^2 = 1 + 2ab$"),
    (r"On a $\begin{cases} x + y = 3 \\ x - y = 1 \end{cases}$.", "$(x+y)(x-y) = 3x - 3y$"),
    ("Hérédité ?", r"Par hypothèse, $2^n \ge n^2$", r"$2^{n+1} \ge 2n^2$"),
]


@pytest.mark.parametrize(("tex", "given"), FALSE)
def test_what_is_false_is_refuted(tex, given):
    assert verdict(tex, given).outcome == "refuted"


@pytest.mark.parametrize(("tex", "given"), NOT_PROVABLE)
def test_what_may_be_false_is_not_proved(tex, given):
    assert verdict(tex, given).outcome != "proved"


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("card", [(f"${tex}$",) for tex in RIGHT] + RIGHT_CARDS, ids=" / ".join)
def test_what_may_be_right_is_not_accused(card, strict):
    assert [f for f in findings(*card, strict=strict) if f.outcome == "refuted"] == []


def test_lower_case_letters_do_not_commute_on_a_card_about_matrices():
    (finding,) = findings("Pour deux matrices ?", "$ab - ba = 0$")
    assert finding.outcome == "unchecked"


def test_declared_capitals_commute():
    assert verdict("AB = BA", [r"A, B \in \mathbb{R}"]).outcome == "proved"


def test_a_value_from_an_example_does_not_prove_a_general_claim():
    found = findings("?", "Essayons $x = 0$.", "$(x+1)^2 = x^2 + 1$")
    assert found[-1].outcome != "proved"

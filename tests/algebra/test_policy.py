"""Which relations are examined, where their findings stand, and what the findings say."""

import pytest
from algebra.textbook import findings, passage, verdict

from rectoverso.algebra import BadGiven, examine, worth_examining

WARNED = [
    ("Développer.", "$3(x + 2) = 2x + 4$"),
    ("Arrondir.", r"$7 \times 8 = 15$"),
    (r"Convertir en cm.", r"$7 \times 8 = 54$"),
    (r"$\frac12 \le \frac13 \quad (x > 0)$",),
    ("$(x+1)^2 = x^2+x+1$",),
    (r"$7 \times 8 = 54$",),
    (r"$7 \times 8 = {54}$",),
    (r"$\sin^2 x + \cos^2 x = 2$",),
    (r"$\sin 2x = 2 \sin x$",),
    (r"$\frac{d}{dx} x^3 = 2x^2$",),
    (r"$\int_0^1 x\,dx = 1$",),
    (r"$\int \cos x\,dx = -\sin x + C$",),
    (r"$\sum_{k=1}^n k = \frac{n(n-1)}{2}$",),
    (r"$\sum_{k=1}^n k^2 = \frac{n(n+1)}{2}$",),
    (r"$(\cos x + i\sin x)^n = \cos^n x + i\sin^n x$",),
    (r"$\sqrt 2 \approx 1{,}73$",),
    ("$2^3 > 3^2$",),
    ("$f(x) = (x-1)(x+1) = x^2 + 1$",),
    (r"$7 \times 8 = ?$", "$54$"),
    ("Développer $(a+b)^2$.", "$= a^2 + ab + b^2$"),
    ("Réduire $(a+b)^2 - (a-b)^2$.", "$= a^2 + 2ab + b^2 - (a^2 - 2ab + b^2)$", "$= 2ab$"),
    (r"$\begin{aligned} (x+1)^2 &= (x+1)(x+1) \\ &= x^2 + x \\ &\quad + 1 \end{aligned}$",),
]


def outcomes(*card, **options):
    return [finding.outcome for finding in findings(*card, **options)]


@pytest.mark.parametrize("card", WARNED, ids=" / ".join)
def test_a_plain_identity_that_is_false_is_refuted_under_every_policy(card):
    assert outcomes(*card, strict=False, prove=False) == ["refuted"]
    assert outcomes(*card, strict=False).count("refuted") == 1
    assert outcomes(*card).count("refuted") == 1


@pytest.mark.parametrize(
    "tex", [r"\sqrt{x^2} = x", r"x^2 \ge x", r"\operatorname{Var}(2X) = 2\operatorname{Var}(X)"]
)
def test_only_verify_holds_a_relation_to_every_value(tex):
    assert outcomes(f"${tex}$", strict=False, prove=False) == []
    assert outcomes(f"${tex}$", strict=False) == ["unchecked"]
    assert outcomes(f"${tex}$") == ["refuted"]


@pytest.mark.parametrize(
    ("card", "reason"),
    [
        (("$f(x) = x^2$",), "it is a definition, or gives a value"),
        ((r"$\varphi := x + 1$",), "it is a definition"),
        (("Sachant $x^2 = 2x$ ?", "Rien."), "it is a hypothesis of the question"),
        (("Résoudre.", r"$e^x = 3x$"), "it is an equation to solve"),
        (("$x^2 - 5x + 6 = 0$",), "it reads as an equation, not as an identity"),
        (
            (r"$\mathbb{E}[X \mid Y] = \mathbb{E}[X]$",),
            "it rests on conditioning, which is not modelled",
        ),
        (("$a/bc = 1$",), "a/bc is ambiguous: write a fraction or add parentheses"),
        ((r"$\oint f = 0$",), r"“\oint” is not understood here"),
    ],
)
def test_an_unchecked_relation_says_why(card, reason):
    assert [(f.outcome, f.detail) for f in findings(*card)] == [("unchecked", reason)]


def test_findings_stand_at_their_signs():
    found = findings("Calculer $(a+1)^2$.", r"Soit. $= (a+1)(a+1) \le a^2 + 2a + 2$", "$= a^2$")
    assert [finding[:4] for finding in found] == [
        (1, 0, 0, "proved"),
        (1, 0, 13, "proved"),
        (2, 0, 0, "refuted"),
    ]


def test_a_step_continues_the_step_before_it_and_not_its_hint():
    texts = [("recto", "$(x+1)^2$"), ("hint", "Utiliser $(a+b)^2$."), ("step", "$= x^2+2x+1$")]
    (finding,) = examine([passage(*text) for text in texts], (), strict=True, prove=True).findings
    assert finding == (2, 0, 0, "proved", "for real x")


def test_a_question_that_asks_for_a_proof_is_a_claim():
    assert outcomes("Montrer que $(a+b)^2 = a^2 + b^2$.", "Développer.") == ["refuted"]


def test_the_question_defines_a_function_for_the_answer():
    question = "Soit $f(x) = x^2 e^x$. Calculer $f'(x)$."
    assert outcomes(question, "$f'(x) = (x^2 + 2x) e^x$") == ["unchecked", "proved"]
    assert outcomes(question, "$f'(x) = 2x e^x$") == ["unchecked", "refuted"]


def test_a_condition_in_the_prose_is_assumed():
    found = findings(
        r"Pour $|q| < 1$, que vaut la série ?", r"$\sum_{n \ge 0} q^n = \frac{1}{1-q}$"
    )
    assert found[-1].outcome == "proved"


def test_a_function_of_a_function_is_not_expanded_by_name():
    found = findings(r"On note $R(g) = \mathbb{E}[g(X)]$.", r"$R(g) \ge R(h)$")
    assert found[-1].outcome == "unchecked"


def test_an_unknown_function_is_not_a_constant_factor():
    assert verdict(r"p(\theta) \propto \theta q(\theta) / \theta").outcome == "unchecked"


@pytest.mark.parametrize(
    ("tex", "given", "detail"),
    [
        ("(a+b)^2 = a^2+2ab+b^2", (), "for real a, b"),
        (r"\sqrt{x^2} = x", ("x > 0",), "for real x, with x > 0"),
        (r"\ln(x^2) = 2\ln x", (), "for real x, with x > 0, where both sides are defined"),
        (r"\log 100 = 2", (), "exactly, with log in base 10"),
        (r"\cos(n\pi) = (-1)^n", (), "for integer n, with n > 0"),
        (r"\frac{16}{58} \approx 0{,}276", (), "to the digits shown: the value is 0.275862069"),
        (r"\frac13 = 0.33", (), "the two sides are equal once rounded"),
        (r"7 \times 8 = 54", (), "the left side is 56 and the right side is 54"),
        (r"10^{80} + 1 = 10^{80}", (), "the two sides differ by 1.00"),
        ("x^2 > 0 \\cdot x", (), "with x = 0, the left side is 0 and the right side is 0"),
        ("x^2 = 2x", ("x = 3",), "the left side is 9 and the right side is 6"),
    ],
)
def test_details(tex, given, detail):
    assert verdict(tex, given).detail == detail


def test_a_counterexample_respects_given():
    detail = verdict(r"\sqrt{x^2} = x", ["-20 < x < -10"]).detail
    assert -20 < float(detail.removeprefix("with x = ").partition(",")[0]) < -10


def test_a_given_that_is_not_understood_is_reported_and_prevents_an_accusation():
    card = [passage("verso", r"$\sqrt{x^2} = x$")]
    given = ["y > 0", r"x \in D", r"Z \sim \text{Cauchy}(0, 1)", "y + 1"]
    examination = examine(card, given, strict=True, prove=True)
    assert examination.bad_givens == (
        BadGiven(1, 2, "the set D is not known"),
        BadGiven(2, 2, "the distribution Cauchy is not known"),
        BadGiven(3, 0, "this is not an assumption, a definition or a distribution"),
    )
    assert [finding.outcome for finding in examination.findings] == ["unchecked"]


@pytest.mark.parametrize(
    "verso",
    [
        "Paris",
        "$x^2$",
        r"$f(x) = \lambda e^{-\lambda x}$",
        r"$\mathbb{E}[X] = np$",
        "$x > y$",
        r"$\sum_{k=1}^n k$",
        r"$\hat\mu_1 \le \frac{2}{\sigma}$",
        r"$\bar{x} = \frac1n \sum_{i=1}^n x_i$",
    ],
)
def test_most_cards_are_not_worth_examining(verso):
    assert not worth_examining([passage("recto", "Si $1 + 1 = 2$ ?"), passage("verso", verso)])

"""Which relations are examined, where their findings stand, and what the findings say."""

import random

import pytest
from algebra.textbook import findings, passage, verdict

from rectoverso.algebra import BadGiven, examine
from rectoverso.algebra.claims.cues import ROLES, SORTS
from rectoverso.algebra.screening import worth_reading

WARNED = [
    ("Attention au signe", "$(a-b)^2 = a^2 + 2ab + b^2$"),
    ("Développer", "$(a+b)^2 = a^2 + b^2$"),
    (r"$\ln(a+b) = \ln a + \ln b$",),
    (r"$\operatorname{Var}(2X) = 2\operatorname{Var}(X)$",),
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
    (r"$\sin x = \sum_{k=0}^\infty \frac{x^{2k+1}}{(2k+1)!}$",),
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


@pytest.mark.parametrize("tex", [r"\sqrt{x^2} = x", r"x^2 \ge x"])
def test_only_verify_holds_a_relation_to_every_value(tex):
    assert outcomes(f"${tex}$", strict=False, prove=False) == []
    assert outcomes(f"${tex}$", strict=False) == ["unchecked"]
    assert outcomes(f"${tex}$") == ["refuted"]


@pytest.mark.parametrize(
    ("card", "role", "reason"),
    [
        (("$f(x) = x^2$",), "definition", "no-claim"),
        ((r"$\varphi := x + 1$",), "definition", "no-claim"),
        (("Sachant $x^2 = 2x$ ?", "Rien."), "hypothesis", "no-claim"),
        (("$x^2 - 5x + 6 = 0$",), "equation", "no-identity"),
        (("$a/bc = 1$",), "claim", "ambiguous"),
        ((r"$\oint f = 0$",), "claim", "notation"),
        ((r"$\unchecked{(a+b)^2 = a^2 + b^2}$",), "claim", "marked"),
        ((r"$1 + 1 = \unchecked{10}$",), "claim", "marked"),
    ],
)
def test_an_unchecked_relation_has_a_role_and_a_reason(card, role, reason):
    assert [finding[1:4] for finding in findings(*card)] == [(role, "unchecked", reason)]


def test_a_failing_relation_says_what_it_was_taken_for():
    assert verdict("e^x = 3x").detail.endswith("so it is taken for an equation or a property")


def test_a_question_that_holds_for_most_values_stays_a_hypothesis():
    (finding,) = findings(r"When is $\lceil x \rceil = \lfloor x \rfloor + 1$?", "Mostly.")
    assert finding.role == "hypothesis"


@pytest.mark.parametrize(("rest", "expected"), [(".", ["refuted"]), (" at $x = 1$.", [])])
def test_a_cloze_may_go_on_with_its_question(rest, expected):
    cloze = passage("cloze", r"The derivative of $\ln x$ is $1$" + rest)
    found = examine([cloze], (), strict=False, prove=False).findings
    assert [finding.outcome for finding in found] == expected


def test_unchecked_spares_only_what_it_marks():
    assert outcomes(r"$\unchecked{2 + 2 = 5}, \quad 2 + 3 = 6$") == ["unchecked", "refuted"]


@pytest.mark.parametrize(
    ("tex", "meant"),
    [
        ("(a-b)^2 = a^2 + 2ab + b^2", "a^2 - 2ab + b^2"),
        ("(a+b)^2 = a^2 + b^2", "a^2 + 2ab + b^2"),
        (r"\sin 2x = 2 \sin x", r"2 \cos(x) \sin(x)"),
        (r"\frac{d}{dx} \sin x = -\cos x", r"\cos(x)"),
        (r"\frac{d}{dx} x^2 = 3x", "2x"),
        (r"\frac{d}{dx} \ln x = \frac{1}{x^2}", r"\frac{1}{x}"),
        ("(a+b)^2 - (a-b)^2 = 2ab", "4ab"),
        (r"\sin t = \frac{e^{it} - e^{-it}}{2}", r"\frac{e^{it} - e^{-it}}{2i}"),
        (r"(P \Rightarrow Q) \iff (\neg P \Rightarrow \neg Q)", "(¬Q ⇒ ¬P)"),
        (r"\overline{A \cup B} = \bar A \cup \bar B", r"\overline{A} ∩ \overline{B}"),
    ],
)
def test_a_refutation_shows_the_edit_that_mends_it(tex, meant):
    assert verdict(tex).hint == f"did you mean `{meant}`?"


def test_the_advice_of_a_verdict_works():
    series = r"\sum_{n \ge 0} q^n = \frac{1}{1-q}"
    assert "state that condition under `given:`" in verdict(series).detail
    assert verdict(series, ["|q| < 1"]).outcome == "proved"


def test_words_beside_a_name_give_its_sort():
    assert outcomes("Pour $x$ positif ?", r"$\sqrt{x^2} = x$") == ["proved"]
    assert outcomes("Pour $x$ non positif ?", r"$\sqrt{x^2} = x$") == ["refuted"]
    assert verdict("(-1)^n = 1", [r"n \text{ even}"]).outcome in ("proved", "consistent")


def test_words_other_than_the_cues_change_no_verdict():
    words = "attention would correct triangle erreur wrong groupe modulo binaire approximation "
    words += "careful Fehler cuidado never piège hérédité probabilité rounding horloge Frobenius"
    cues = {word for phrase in (*ROLES.kinds, *SORTS.kinds) for word in phrase}
    others = [word for word in words.split() if word.lower() not in cues]
    formulas = [
        "(a-b)^2 = a^2+2ab+b^2",
        "7 + 8 = 16",
        "x^2 = 2x + 3",
        r"\sqrt{x^2} = x",
        "x + x = 2x",
    ]
    generator = random.Random(0)
    for _ in range(60):
        formula, strict = generator.choice(formulas), generator.random() < 0.5
        question, before, after = (" ".join(generator.sample(others, 3)) for _ in range(3))
        bare = findings("?", f"${formula}$", strict=strict, prove=False)
        assert (
            findings(question, f"{before} ${formula}$ {after}", strict=strict, prove=False) == bare
        )


def test_findings_stand_at_their_signs():
    found = findings("Calculer $(a+1)^2$.", r"Soit. $= (a+1)(a+1) \le a^2 + 2a + 2$", "$= a^2$")
    assert [(*finding.place, finding.outcome) for finding in found] == [
        (1, 0, 0, "proved"),
        (1, 0, 13, "proved"),
        (2, 0, 0, "refuted"),
    ]


def test_a_step_continues_the_step_before_it_and_not_its_hint():
    texts = [("recto", "$(x+1)^2$"), ("hint", "Utiliser $(a+b)^2$."), ("step", "$= x^2+2x+1$")]
    (finding,) = examine([passage(*text) for text in texts], (), strict=True, prove=True).findings
    assert (finding.place, finding.outcome) == ((2, 0, 0), "proved")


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
        (r"10^{80} + 1 = 10^{80}", (), "the two sides differ by 1"),
        ("x^2 > 0 \\cdot x", (), "with x = 0, the left side is 0 and the right side is 0"),
        ("x^2 = 2x", ("x = 3",), "the left side is 9 and the right side is 6"),
    ],
)
def test_details(tex, given, detail):
    assert verdict(tex, given).detail == detail


def test_the_default_check_uses_given():
    given = [r"X \sim \text{Poisson}(a)"]
    assert outcomes("$E[X^2] = a^2$", given=given, strict=False, prove=False) == ["refuted"]


def test_a_counterexample_respects_given():
    detail = verdict(r"\sqrt{x^2} = x", ["-20 < x < -10"]).detail
    assert -20 < float(detail.removeprefix("with x = ").partition(",")[0]) < -10


def test_a_given_that_is_not_understood_is_reported_and_prevents_an_accusation():
    card = [passage("verso", r"$\sqrt{x^2} = x$")]
    given = ["y > 0", r"x \in D", r"Z \sim \text{Cauchy}(0, 1)", "y + 1"]
    examination = examine(card, given, strict=True, prove=True)
    assert examination.bad_givens == (
        BadGiven(1, 2, "the set D is not known"),
        BadGiven(2, 2, "the distribution Cauchy(0,1) is not known"),
        BadGiven(3, 0, "it is no relation"),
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
    ],
)
def test_most_cards_are_not_worth_reading(verso):
    assert not worth_reading([passage("recto", "Définition ?"), passage("verso", verso)])

"""Probability, sets, logic, congruences, unknown functions and asymptotics."""

from pathlib import Path

import pytest
from algebra.textbook import findings, verdict

LINES = (Path(__file__).parent / "twins.txt").read_text(encoding="utf-8").splitlines()
TWINS = [line.split(" ; ") for line in LINES[1:]]


def answer(question, tex, **options):
    found = findings(question, f"${tex}$", prove=False, **options)
    return {finding.outcome for finding in found if finding.place.passage == 1}


@pytest.mark.parametrize(("question", "right", "wrong"), TWINS, ids=[row[1] for row in TWINS])
def test_a_right_answer_holds_and_its_twin_is_refuted(question, right, wrong):
    assert answer(question, right) <= {"proved", "consistent"}
    assert answer(question, right, strict=False) == set()
    assert answer(question, wrong) == {"refuted"}


@pytest.mark.parametrize(
    "tex",
    [
        r"E[E[X \mid Y]] = E[Y]",
        r"V(X) = E[V(X \mid Y)] - V(E[X \mid Y])",
        r"P(A \mid B) = \frac{P(B \mid A) P(B)}{P(A)}",
        r"\neg(P \land Q) \iff \neg P \land \neg Q",
        r"2^{10} \equiv 2 \pmod{11}",
    ],
)
def test_a_near_miss_draws_a_warning_by_default(tex):
    assert answer("?", tex, strict=False) == {"refuted"}


@pytest.mark.parametrize(
    "tex",
    [
        r"P(X_2 = y \mid X_1 = x, X_0 = z) = P(X_2 = y \mid X_1 = x)",
        r"E[X_{n+1} \mid X_n] = X_n",
        r"P(X > s + t \mid X > s) = P(X > t)",
        r"p(x, y \mid \theta) = p(x \mid \theta) p(y \mid \theta)",
        r"\varphi(E[X]) \le E[\varphi(X)]",
        r"A \cap B = \emptyset",
        r"A \cap B = A",
        r"3x \equiv 1 \pmod 7",
    ],
)
def test_a_property_is_never_refuted(tex):
    assert "refuted" not in answer("?", tex)


@pytest.mark.parametrize(
    ("tex", "condition"),
    [
        ("E[XY] = E[X] E[Y]", "if X and Y are independent"),
        (r"P(A \cup B) = P(A) + P(B)", "if A and B are disjoint"),
        (r"P(X \ge x) = 1 - P(X \le x)", "for a continuous distribution"),
        (r"\lim_{x \to 0} \frac{|x|}{x} = 1", "from above only"),
        (r"\sqrt{x^2 + 1} = x + o(x)", "near ∞"),
    ],
)
def test_what_needs_a_tacit_condition_is_consistent_with_it(tex, condition):
    found = verdict(tex)
    assert (found.outcome, found.detail) == ("consistent", f"it holds {condition}")


def test_conditional_independence_is_not_plain_independence():
    given = [r"X \perp Y \mid Z"]
    conditional = r"E[XY \mid Z] = E[X \mid Z] E[Y \mid Z]"
    assert verdict(conditional, given).reason == "no-proof"
    assert verdict("E[XY] = E[X] E[Y]", given).outcome == "refuted"


def test_an_answer_that_the_numbers_do_not_determine_is_not_refuted():
    assert answer("$P(A) = 0.3$ and $P(B) = 0.5$", r"P(A \cup B) = 0.72") == {"unchecked"}

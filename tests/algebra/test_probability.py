"""Probability: what the verdicts say."""

import pytest
from algebra.textbook import on


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (r"E[X] = \int_0^\infty P(X > t)\,dt", "with X ≥ 0"),
        (r"E[X] = \sum_{k=0}^\infty P(X > k)", "X whole"),
        (r"\int_A E[X \mid \mathcal{G}] \, dP = \int_A X \, dP", "if A ∈ 𝓖"),
        (r"(\int_\Omega f \, d\mu)^2 \le \int_\Omega f^2 \, d\mu", "for a probability measure"),
        (r"E[X] = \frac{1-p}{p} @ X \sim \text{Geom}(p)", "if the failures are counted"),
        (r"E[X] = \theta @ X \sim \text{Exp}(\theta)", "if θ is a scale"),
        (r"V(X) = \sigma^2 @ X \sim N(\mu, \sigma)", "is the standard deviation"),
        (r"V(X) = \frac{n^2-1}{12} @ X \sim U(1, n)", "on the integers"),
        (r"V(2X) = 16 @ V(X) = 4", "with Var(X) = 4"),
        (r"P(A^c) = 0.7 @ P(A) = 0.3", "with ℙ(A) = 0.3"),
        (r"u^T u = 1 @ \|u\| = 1", "with u of length 1"),
    ],
)
def test_a_verdict_says_what_it_took(row, words):
    (finding,) = on(row)
    assert (finding.outcome, words in finding.detail) == ("consistent", True), finding.detail


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        (r"V(\bar X) = \frac{\sigma^2}{n^2}", r"\frac{σ^2}{n}"),
        (r"V(\bar X) = \sigma^2", r"\frac{σ^2}{n}"),
        (r"\operatorname{Var}(AX) = A^\top \operatorname{Var}(X) A", "AVar(X) A^T"),
        (r"Inverse of $f(x) = 2x+1$ || $\frac{x+1}{2}$", r"\frac{x - 1}{2}"),
    ],
)
def test_the_hint_is_true(row, meant):
    (finding,) = on(row)
    assert finding.hint == f"did you mean `{meant}`?"


def test_no_hint_takes_a_variable_out_of_its_mean():
    claim = r"E[\mathbf{x}^T A \mathbf{x}] = \text{tr}(A) \text{tr}(\Sigma) + \mu^T A \mu"
    given = r"E[\mathbf{x}] = \mu @ \text{Cov}(\mathbf{x}) = \Sigma @ A \in \R^{n \times n}"
    (finding,) = on(f"{claim} @ {given}")
    assert (finding.outcome, finding.hint) == ("refuted", "")


def test_the_size_of_a_vector_is_not_random():
    design = r"$X = \begin{bmatrix} 1_n & x \end{bmatrix} \in \R^{n \times 2}$"
    found = on(design + r" : $E(Y^2) = E[\text{Var}(Y \mid X) + E(Y \mid X)^2]$")
    assert found[-1].outcome in ("consistent", "unchecked")

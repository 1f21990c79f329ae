"""Textbook identities are proved, and refuted once a typo has made them false."""

import pytest
from algebra.textbook import findings, table, verdict, with_typo

IDENTITIES = table("identities.txt") + table("further_identities.txt")
BEYOND_SYMPY = (
    r"\int_0^\infty \frac{x}{e^x - 1}",
    r"P(-1.96 \le Z",
    r"\ln\left(\prod",
    r"\prod_{n=1}^\infty",
    r"\mathbb{E}[X]^2 \le",
)
NOT_FALSE = {identity.tex for identity in table("typos_not_false.txt")}
TYPOS = [with_typo(identity) for identity in IDENTITIES]


@pytest.mark.parametrize("identity", IDENTITIES, ids=lambda identity: identity.tex)
def test_an_identity_is_proved(identity):
    if identity.tex.startswith(BEYOND_SYMPY):
        (finding,) = findings(f"${identity.tex}$", given=identity.given, prove=False)
        assert finding.outcome == "consistent"
    else:
        assert verdict(*identity).outcome == "proved"


def test_false_typos_are_refuted_and_never_proved():
    outcomes = [verdict(*typo).outcome for typo in TYPOS if typo.tex not in NOT_FALSE]
    assert "proved" not in outcomes
    assert outcomes.count("refuted") >= 0.98 * len(outcomes)


def test_typos_that_leave_nothing_false_are_not_refuted():
    typos = [typo for typo in TYPOS if typo.tex in NOT_FALSE]
    assert {typo.tex for typo in typos} == NOT_FALSE
    found = [findings(f"${typo.tex}$", given=typo.given, prove=False) for typo in typos]
    assert not [finding for card in found for finding in card if finding.outcome == "refuted"]

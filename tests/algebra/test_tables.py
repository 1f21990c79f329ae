"""Textbook identities are proved, and refuted once a typo has made them false.

The test of proofs takes every third line; tests/bench/algebra_figures.py takes them all.
"""

import pytest
from algebra.textbook import table, verdict, with_typo

IDENTITIES = table("identities.txt") + table("further_identities.txt")
NOT_FALSE = {identity.tex for identity in table("typos_not_false.txt")}
TYPOS = [with_typo(identity) for identity in IDENTITIES]


def test_identities_hold_in_models():
    outcomes = [verdict(*identity, prove=False).outcome for identity in IDENTITIES]
    assert "refuted" not in outcomes
    assert outcomes.count("unchecked") <= 2


def test_most_identities_are_proved():
    outcomes = [verdict(*identity).outcome for identity in IDENTITIES[::3]]
    assert outcomes.count("proved") >= 0.93 * len(outcomes)


def test_false_typos_are_refuted_and_never_proved():
    outcomes = [verdict(*typo).outcome for typo in TYPOS if typo.tex not in NOT_FALSE]
    assert "proved" not in outcomes
    assert outcomes.count("refuted") >= 0.98 * len(outcomes)


@pytest.mark.parametrize("typo", [typo for typo in TYPOS if typo.tex in NOT_FALSE], ids=str)
def test_a_typo_that_leaves_nothing_false_is_not_refuted(typo):
    assert verdict(*typo, prove=False).outcome != "refuted"

"""Textbook identities are proved, and no longer once a typo has made them false."""

import pytest
from algebra.textbook import table, verdict, with_typo

IDENTITIES = [
    identity for name in ("identities.txt", "further_identities.txt") for identity in table(name)
]
ONLY_CONSISTENT = {identity.tex for identity in table("only_consistent.txt")}
STILL_TRUE = {identity.tex for identity in table("still_true.txt")}


@pytest.mark.parametrize("identity", IDENTITIES, ids=lambda identity: identity.tex)
def test_an_identity_is_proved(identity):
    expected = "consistent" if identity.tex in ONLY_CONSISTENT else "proved"
    assert verdict(*identity).outcome == expected


def test_false_typos_are_refuted_and_never_proved():
    typos = [typo for typo in map(with_typo, IDENTITIES) if typo.tex not in STILL_TRUE]
    outcomes = [verdict(*typo).outcome for typo in typos]
    assert "proved" not in outcomes
    assert outcomes.count("refuted") >= 0.98 * len(typos)


def test_typos_that_leave_a_true_statement_are_not_refuted():
    typos = [typo for typo in map(with_typo, IDENTITIES) if typo.tex in STILL_TRUE]
    assert {typo.tex for typo in typos} == STILL_TRUE
    assert "refuted" not in {verdict(*typo).outcome for typo in typos}

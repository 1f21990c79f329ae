"""What books write of matrices and probability, from the tables of those names."""

import pytest
from algebra.textbook import outcomes, rows


@pytest.mark.parametrize("row", rows("+"))
def test_what_is_true_holds(row):
    assert set() < outcomes(row) <= {"proved", "consistent"}


@pytest.mark.parametrize("row", rows("!-"))
def test_what_is_false_is_refuted(row):
    assert "refuted" in outcomes(row)


@pytest.mark.parametrize("row", rows("!"))
def test_a_near_miss_warns_by_default(row):
    assert outcomes(row, strict=False, prove=False) == {"refuted"}


@pytest.mark.parametrize("row", rows("~"))
def test_a_property_is_neither_refuted_nor_proved(row):
    assert outcomes(row) <= {"unchecked", "consistent"}

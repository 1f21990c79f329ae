"""Each law's density, summed numerically, agrees with its generating function."""

import pytest
from algebra.textbook import verdict

MOMENTS = [
    (r"\text{Bernoulli}(1/4)", "1/4", "3/16"),
    (r"\mathcal{B}(10, 1/5)", "2", "8/5"),
    (r"\mathcal{P}(3)", "3", "3"),
    (r"\mathcal{G}(1/4)", "4", "12"),
    (r"\mathcal{U}(2, 8)", "5", "3"),
    (r"\mathcal{U}(\mathopen{[\![} 1, 6 \mathclose{]\!]})", "7/2", "35/12"),
    (r"\mathcal{N}(10, 9)", "10", "9"),
    (r"\text{Exp}(2)", "1/2", "1/4"),
    (r"\text{Gamma}(3, 2)", "3/2", "3/4"),
    (r"\chi^2_{4}", "4", "8"),
    (r"\text{Beta}(2, 8)", "1/5", "4/275"),
]


@pytest.mark.parametrize(("law", "mean", "variance"), MOMENTS)
def test_parameterisation(law, mean, variance):
    given = [r"X \sim " + law]
    for left, right in ((r"\mathbb{E}[X]", mean), (r"\operatorname{Var}(X)", variance)):
        assert verdict(f"{left} = {right}", given).outcome == "proved"
        assert verdict(f"{left} = {right} + 1", given).outcome == "refuted"

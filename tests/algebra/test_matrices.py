"""Vectors and matrices: what the verdicts say, and the values of models."""

import random
from fractions import Fraction

import pytest
import sympy
from algebra.textbook import on, rows

from rectoverso.algebra.claims.outline import split
from rectoverso.algebra.lines import read_line
from rectoverso.algebra.proof.prover import prove
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.resolver import draft, resolve
from rectoverso.algebra.sampling.arithmetic import floats
from rectoverso.algebra.syntax.reader import Notation
from rectoverso.algebra.theories.matrices.values import Matrix


@pytest.mark.parametrize(
    "row", [row for row in rows("!-", "matrices") if "$" not in row and "_f" not in row]
)
def test_sympy_proves_nothing_false_even_without_models(row):
    tex, *given = row.split(" @ ")
    context = Context()
    for statement in (s for line in given for s in split(line) if not s.is_empty):
        context.assume(statement)
    goal = resolve(draft(read_line(tex, context.copy())[0], Notation(), context))
    assert goal.caveats or prove(goal, []) is None


@pytest.mark.parametrize(
    ("row", "outcome", "words"),
    [
        (r"(AB)^T = B^T A^T", "proved", "A of size n × p, B of size p × q"),
        (r"\operatorname{tr}(ABC) = \operatorname{tr}(CAB)", "proved", "for matrices A, B, C"),
        (r"\|Qx\| = \|x\| @ Q^T Q = I", "proved", "Q orthogonal"),
        (r"\vec u \wedge \vec v = -\vec v \wedge \vec u", "proved", "for vectors"),
        (r"\frac{\partial (Ax)^T b}{\partial x} = A^T b", "proved", "denominator layout"),
        (r"\frac{\partial (Ax)^T b}{\partial x} = b^T A", "proved", "denominator layout"),
        (r"\frac{\partial \mathbf{Ax}}{\partial \mathbf{x}} = \mathbf{A}", "proved", "numerator"),
        (r"\nabla_x x^T A x = 2Ax", "consistent", "for symmetric A"),
        (r"\det(AB) = \det(BA)", "consistent", "for square A, B"),
        (r"\operatorname{tr}(H) = p @ H = X(X^TX)^{-1}X^T", "consistent", "X of size n × p"),
        (r"\operatorname{tr}(H) = n @ H = X(X^TX)^{-1}X^T", "unchecked", "does not hold"),
        (r"(AB)^T = A^T B^T @ A \in \mathbb{R}^{n \times p}", "refuted", ""),
        (r"X^T X = X X @ X \in \mathbb{R}^{n \times p}", "refuted", "X is n × p and X is n × p"),
        (r"Q^\top Q = I", "unchecked", "taken for an equation or a property"),
    ],
)
def test_a_verdict_says_how_the_formula_was_read(row, outcome, words):
    (finding,) = on(row)
    assert (finding.outcome, words in finding.detail) == (outcome, True), finding.detail


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        (r"(AB)^\top = A^\top B^\top", "B^TA^T"),
        (r"(AB)^{-1} = A^{-1} B^{-1}", "B^{-1} A^{-1}"),
        (r"\det(cA) = c \det A", r"c^n \det(A)"),
        (r"\nabla_A \log\det A = A^\top", "(A^{-1})^T"),
    ],
)
def test_the_hint_is_the_edit_that_mends(row, meant):
    (finding,) = on(row)
    assert finding.hint == f"did you mean `{meant}`?"


@pytest.mark.parametrize("seed", range(12))
def test_values_agree_with_sympy_at_any_rank(seed):
    pick = random.Random(seed)
    height, width, rank = pick.randint(2, 4), pick.randint(2, 4), pick.randint(1, 4)
    left, right = (
        sympy.Matrix(*shape, lambda *_: pick.randint(-3, 3))
        for shape in ((height, rank), (rank, width))
    )
    theirs = left * right
    ours = Matrix([Fraction(int(entry)) for entry in row] for row in theirs.tolist())
    assert ours.rank() == ours.map(float).rank() == theirs.rank()
    assert ours.pseudoinverse().rows == theirs.pinv().tolist()
    assert (ours * ours.transposed()).determinant() == (theirs * theirs.T).det()
    largest = max(abs(root) for root in (theirs.T * theirs).charpoly().real_roots()) ** 0.5
    assert ours.map(float).norm("2", floats(is_complex=False)) == pytest.approx(float(largest))

"""What a statement looks like: a name being defined, a bound on a symbol, an equation."""

from rectoverso.algebra.lexemes import is_letter
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.read_names import CONSTANTS
from rectoverso.algebra.statements import ORDERS, Statement, is_call, is_name
from rectoverso.algebra.tree import BINDERS, ZERO, Node, contains, symbols, walk

_BARS = ("|", r"\lvert", r"\rvert")


def letters(*sides: list[str]) -> set[str]:
    return {text for side in sides for text in side if is_letter(text) and text not in CONSTANTS}


def is_named(side: list[str]) -> bool:
    """Whether a side is just a name or f(x), whose value the other side gives."""
    return is_name(side) or (is_call(side) and side[0] not in "Γζ")


def is_definition(statement: Statement) -> bool:
    if not statement.signs:
        return False
    first, sign = statement.sides[0], statement.signs[0].text
    return sign in "≔↦∼⊥" or (sign == "=" and is_named(first) and first[0] not in CONSTANTS)


def is_bound(statement: Statement) -> bool:
    """Whether it is like x > 0, |x| < 1, 0 ≤ k ≤ n or n ∈ ℕ."""
    signs = {sign.text for sign in statement.signs}
    if "∈" in signs:
        return True
    if not signs <= ORDERS | {"≠"} or not all(statement.sides):
        return False
    sides = [[text for text in side if text not in _BARS] for side in statement.sides]
    others = [side for side in sides if not (is_name(side) and letters(side))]
    # x ≤ |x| is a claim, since it has a letter on both sides.
    is_apart = len({tuple(side) for side in sides}) == len(sides) and not any(
        letters(side) & letters(*(other for other in sides if other is not side)) for side in others
    )
    is_simple = all(len(letters(side)) <= (len(side) <= 3) for side in others)
    return is_apart and is_simple and len(others) < len(sides)


def computes(*sides: Node) -> bool:
    """Whether there is an operator to work out, which an equation to solve seldom has."""
    operators = (*BINDERS, "antiderivative", "nth_derivative", "prime", "expect", "matrix", "dots")
    return any(contains(side, *operators) for side in sides)


def looks_like_matrices(problem: Problem, declared: set[str]) -> bool:
    """I_n is an identity matrix, and |A| a determinant or a size."""
    if "expect" in problem.ops:
        return False
    between_bars = symbols(*(node for node in walk(*problem.sides) if node.name == "fabs"))
    return any(
        name.startswith("I_") or (name[0].isupper() and name in between_bars)
        for name in symbols(*problem.sides) - declared
    )


def _is_monomial(node: Node) -> bool:
    """A number times powers of distinct symbols: nothing is left to work out."""
    if node.op == "neg":
        return _is_monomial(node.args[0])
    factors = node.args if node.op in ("mul", "div") else (node,)
    bases = [f.args[0] if f.op == "pow" and f.args[1].op == "number" else f for f in factors]
    variables = [base for base in bases if base.op in ("symbol", "item")]
    numbers = [factor for factor in factors if factor.op == "number"]
    return len(set(variables)) + min(len(numbers), 1) == len(factors)


def _is_reduced(side: Node) -> bool:
    terms = side.args if side.op == "add" else (side,)
    powers = [
        frozenset(
            (node.name, "1") if node.op != "pow" else (node.args[0].name, node.args[1].name)
            for node in walk(term)
            if node.op in ("pow", "symbol", "item")
        )
        for term in terms
    ]
    return all(map(_is_monomial, terms)) and len(set(powers)) == len(terms)


def has_shape_of_equation(problem: Problem) -> bool:
    """x² - 5x + 6 = 0 or (x - 2)(x - 3) = 0: neither side could be a rewriting of the other."""
    left, right = problem.written
    if problem.sign != "=" or not symbols(*problem.sides):
        return False
    if right == ZERO and left.op in ("mul", "pow", "div") and not computes(left):
        return True
    return _is_reduced(left) and _is_reduced(right)

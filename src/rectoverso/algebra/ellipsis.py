"""1 + 3 + … + (2n - 1) as a sum, provided that its last term accounts for its first ones."""

import math

from rectoverso.algebra.analysis import CANNOT_EVALUATE
from rectoverso.algebra.arithmetic import floats
from rectoverso.algebra.evaluation import Evaluator
from rectoverso.algebra.tree import (
    INFINITY,
    Declined,
    Node,
    number,
    rewrite,
    substitute,
    symbol,
    symbols,
    walk,
)

_COUNTS = "nNmkp"
_ARITHMETIC = frozenset({"number", "symbol", "add", "neg", "mul", "div", "pow", "function"})
_INDEX = "…"


def filled_in(side: Node) -> Node:
    side = rewrite(side, _as_series)
    if any(node.op == "dots" for node in walk(side)):
        raise Declined("what the dots stand for would be a guess")
    return side


def _as_series(node: Node) -> Node:
    is_endless = node.op == "add" and node.args[-1].op == "dots"
    terms = node.args[:-1] if is_endless else node.args
    if node.op not in ("add", "mul") or len(terms) < 4 or terms[-2].op != "dots":
        return node
    *first, _, last = terms
    count = next((name for name in _COUNTS if name in symbols(last) - symbols(*first)), None)
    if count is None or any(part.op not in _ARITHMETIC for part in walk(*first, last)):
        return node
    for start in range(3):
        if all(_is_term(term, last, count, start + i) for i, term in enumerate(first)):
            general = substitute(last, {count: symbol(_INDEX)})
            op = "sum" if node.op == "add" else "product"
            return Node(
                op, (general, number(start), INFINITY if is_endless else symbol(count)), _INDEX
            )
    return node


def _is_term(term: Node, general: Node, count: str, index: int) -> bool:
    evaluator = Evaluator(floats(is_complex=False), {count})
    values = {name: 0.37 + i / 7 for i, name in enumerate(sorted(symbols(term, general)))}
    try:
        written = evaluator.compile(term)(values)
        return math.isclose(written, evaluator.compile(general)(values | {count: float(index)}))
    except CANNOT_EVALUATE:
        return False

"""The slips that one makes in a single node: a sign, a digit, a letter, a function."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from rectoverso.algebra.extension import editing
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, TWO, ZERO, Add, Div, Expr, Mul, Neg, Number

_MIN_LETTERS = 5
"""In a shorter relation, such as x + y = 2x, changing a letter makes an identity by chance."""
_TWINS = ("sin cos", "sinh cosh", "asin acos", "floor ceil", "min max", "re im", "gcd lcm")
OTHER_SIGNS = {"<": "≤>", "≤": "<≥", ">": "≥<", "≥": ">≤"}


def node_edits(root: Expr) -> Iterator[Expr]:
    """Each result of changing one node, the rightmost and smallest first."""
    # Another index makes another variable, but for the shift of a sequence.
    is_fixed = isinstance(root, ex.Item) and (
        root.name[0].isupper() or type(root.args[0]) is not Add
    )
    for position in reversed(range(0 if is_fixed else len(root.args) - root.settings)):
        arg = root.args[position]
        changes: Iterable[Expr] = node_edits(arg)
        if isinstance(root, ex.Ranged) and position and arg.name.isdigit():
            changes = map(ex.integer, (int(arg.name) - 1, int(arg.name) + 1))
        elif isinstance(root, ex.Compare) and isinstance(arg, Number):
            changes = chain(changes, [ZERO])
        if _takes_a_sign(root, position):
            changes = chain([ex.negated(arg)], changes)
        is_unit_idle = isinstance(root, Mul) or (isinstance(root, ex.Power) and position == 1)
        for changed in (change for change in changes if not is_unit_idle or change != ONE):
            yield root.with_args(*root.args[:position], changed, *root.args[position + 1 :])
    for kind in type(root).__mro__:
        for rule in editing[kind]:
            yield from rule(root)


def _takes_a_sign(parent: Expr, position: int) -> bool:
    if isinstance(parent, ex.Power):
        return position == 1
    return isinstance(parent, Add | ex.Compare | ex.Function) and parent.args[position] != ZERO


@editing(Number)
def _other_numbers(node: Number) -> Iterator[Expr]:
    if node.name.isdigit() and len(node.name) < 9:
        value = int(node.name)
        near = (value - 1, value + 1, value * 2, value // 2, *range(1, 10 if value < 10 else 0))
        yield from (Number(str(n)) for n in dict.fromkeys(near) if 0 < n != value)


@editing(Add, Mul)
def _without_a_part(node: Expr) -> Iterator[Expr]:
    combine = ex.add if isinstance(node, Add) else ex.mul
    for position in range(len(node.args)):
        yield combine(*node.args[:position], *node.args[position + 1 :])
    if len(node.args) == 2 and all(arg.args for arg in node.args):
        yield (Mul if isinstance(node, Add) else Add)(*node.args)


@editing(Add)
def _with_twins_swapped(node: Expr) -> Iterator[Expr]:
    def rule(part: Expr) -> Expr:
        twin = {"sin": "cos", "cos": "sin"}.get(part.name) if type(part) is ex.Function else None
        return ex.Function(twin, *part.args) if twin else part

    if ex.applies(node, "sin") and ex.applies(node, "cos"):
        yield ex.rewrite(node, rule)


@editing(Div)
def _other_quotients(node: Div) -> Iterator[Expr]:
    yield Div(node.denominator, node.numerator)
    yield node.numerator
    above = ex.factors(node.numerator)
    for at, factor in enumerate(above) if len(above) > 1 else ():
        yield Div(Mul(*above[:at], node.denominator, *above[at + 1 :]), factor)
    if node.numerator.free and node.denominator.free:
        yield Mul(*node.args)
        yield ex.sub(*node.args)
        yield Div(node.numerator, ex.Power(node.denominator, TWO))


@editing(ex.Power)
def _other_exponents(node: ex.Power) -> Iterator[Expr]:
    yield node.base
    if node.exponent.free and not isinstance(node.exponent, Add):
        yield from (ex.Power(node.base, Add(node.exponent, step)) for step in (ONE, Neg(ONE)))


@editing(Neg)
def _without_its_sign(node: Neg) -> Iterator[Expr]:
    yield node.term


@editing(ex.Item)
def _shifted(node: Expr) -> Iterator[Expr]:
    if node.name[0] in "uvw" and node.args == (ex.Symbol("n"),):
        yield from (node.with_args(Add(*node.args, step)) for step in (ONE, Neg(ONE)))


@editing(ex.Symbol)
def _squared(node: Expr) -> Iterator[Expr]:
    yield ex.Power(node, TWO)


@editing(ex.Function)
def _other_functions(node: Expr) -> Iterator[Expr]:
    for twins in map(str.split, _TWINS):
        if node.name in twins:
            yield ex.Function(twins[node.name == twins[0]], *node.args)
    if node.name == "factorial":
        yield from (node.with_args(Add(node.args[0], step)) for step in (ONE, Neg(ONE)))


@editing(ex.Compare)
def _other_signs(node: Expr) -> Iterator[Expr]:
    yield from (ex.Compare(sign, *node.args) for sign in OTHER_SIGNS.get(node.name, ""))
    if node.name == "=" and type(node.args[0]) is Div and type(node.args[1]) is ex.Symbol:
        yield node.with_args(node.args[0], Div(ONE, node.args[1]))


@editing(ex.And, ex.Or)
def _other_connective(node: Expr) -> Iterator[Expr]:
    if node.args:
        yield (ex.Or if isinstance(node, ex.And) else ex.And)(*node.args)


def letter_edits(root: Expr) -> Iterator[Expr]:
    """One letter for another, one more in a term, or two letters of a side swapped."""
    written = ex.find(ex.Symbol, root)
    counts = Counter(node.name for node in written)
    for node in written:
        if counts[node.name] > 1 or len(written) >= _MIN_LETTERS:
            for other in sorted(counts.keys() - {node.name}):
                if other.isupper() == node.name.isupper():
                    yield _exchanged(root, {id(node): ex.Symbol(other)})
    if len(written) > _MIN_LETTERS:
        yield from _with_one_more_letter(root, sorted(filter(str.islower, root.free & {*counts})))
    if len(written) > 3:
        yield from _with_letters_swapped(root)


def _with_one_more_letter(root: Expr, letters: list[str]) -> Iterator[Expr]:
    for part in (node for node in ex.walk(root) if isinstance(node, Add | ex.Power)):
        for signed in part.args if isinstance(part, Add) else [part.exponent]:
            term = signed.term if isinstance(signed, Neg) else signed
            for letter in letters if term.free else ():
                yield _exchanged(root, {id(term): Mul(ex.Symbol(letter), *ex.factors(term))})


def _with_letters_swapped(root: Expr) -> Iterator[Expr]:
    for part in ex.walk(*root.args):
        inside = ex.find(ex.Symbol, part)
        if len(names := sorted({node.name for node in inside})) == 2:
            swapped = {id(node): ex.Symbol(names[node.name == names[0]]) for node in inside}
            yield _exchanged(root, swapped)


def _exchanged(root: Expr, nodes: Mapping[int, Expr]) -> Expr:
    return nodes.get(id(root)) or root.map(lambda arg: _exchanged(arg, nodes))

"""The expressions that formulas are read into. They are immutable, and equal if alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import count
from operator import is_
from typing import Any, ClassVar, Self, TypeVar

from rectoverso.algebra.findings import Declined

MAX_NODES = 20_000
Kind = TypeVar("Kind", bound="Expr")
_NO_NAMES: frozenset[str] = frozenset()
_OPERATOR, _ABSTRACT = 1, 2
_bits = (1 << place for place in count(2))


class Expr:
    """Each node knows which classes its tree holds, so that most searches need no walk."""

    __slots__ = ("_free", "_hash", "args", "classes", "name", "size")
    template: ClassVar[str] = ""
    """How a theory's node is printed: TeX with `{0}` for an argument, and `{name}`."""
    is_operator: ClassVar[bool] = False
    """Whether it waits to be worked out, as an integral does."""
    settings: ClassVar[int] = 0
    """How many of its last arguments only say which operation is meant, as an order does."""
    is_abstract: ClassVar[bool] = False
    """Whether its value rests on an object that the formula does not write, as a mean does."""
    is_law: ClassVar[bool] = False
    """Whether, as a fact, it supplies that object for its first argument."""
    is_remark: ClassVar[bool] = False
    """Whether, as a fact that no theory has used, it may be dropped without a doubt."""

    bit: ClassVar[int] = next(_bits)
    """Stands for the class in a set of classes."""
    _lineage: ClassVar[int] = bit

    args: tuple[Expr, ...]
    name: str
    size: int
    """How many nodes the tree has."""
    classes: int
    """The bits of the classes of those nodes, and of their bases."""
    _free: frozenset[str] | None
    _hash: int

    def __init_subclass__(cls) -> None:
        cls.bit = next(_bits)
        bases = sum(base.bit for base in cls.__mro__ if issubclass(base, Expr))
        cls._lineage = bases | _OPERATOR * cls.is_operator | _ABSTRACT * cls.is_abstract

    def __init__(self, *args: Expr, name: str = "") -> None:
        size, classes = 1, self._lineage
        for arg in args:
            size += arg.size
            classes |= arg.classes
        if size > MAX_NODES:  # branches that are shared can double a tree at each level
            raise Declined("the formula is too large once written out", "limit")
        self.args, self.name, self.size, self.classes = args, name, size, classes
        self._free, self._hash = None, 0

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and self.name == other.name and self.args == other.args

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((type(self), self.name, self.args))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        """Bits and hashes differ from one process to another."""
        return _node, (type(self), self.name, self.args)

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(filter(None, [self.name, *map(repr, self.args)]))})"
        )

    def shown(self) -> str:
        """How a theory's node is printed, where a template will not do."""
        return ""

    def with_args(self, *args: Expr) -> Self:
        if len(args) == len(self.args) and all(map(is_, args, self.args)):
            return self
        return _node(type(self), self.name, args)

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        return self.with_args(*map(change, self.args)) if self.args else self

    @property
    def free(self) -> frozenset[str]:
        """The names that a model must give a value to."""
        if self._free is None:
            self._free = self._find_free()
        return self._free

    def _find_free(self) -> frozenset[str]:
        return free(*self.args)


def _node(kind: type[Kind], name: str, args: tuple[Expr, ...]) -> Kind:
    node = object.__new__(kind)
    Expr.__init__(node, *args, name=name)
    return node


def child(position: int) -> Any:
    """Gives one of a node's arguments a name, for attributes and patterns."""
    return property(lambda node: node.args[position])


class Named(Expr):
    __match_args__: ClassVar[tuple[str, ...]] = ("name", "args")

    def __init__(self, name: str, *args: Expr) -> None:
        Expr.__init__(self, *args, name=name)


class Number(Named):
    """Named by its digits as written."""

    @property
    def value(self) -> Fraction:
        return Fraction(self.name.replace(",", "."))

    @property
    def decimals(self) -> str:
        return self.name.replace(",", ".").partition(".")[2]


class Constant(Named):
    pass


class Symbol(Named):
    def _find_free(self) -> frozenset[str]:
        return frozenset((self.name,))


class Function(Named):
    """One of `functions.FUNCTIONS`, applied."""


class Call(Named):
    """The author's own function, applied. The f_n(x) of a family is `f_` at n and x."""

    @property
    def key(self) -> str:
        """The function's name in a model, where f may be a number too."""
        return self.name + "(·)"

    def _find_free(self) -> frozenset[str]:
        return free(*self.args) | {self.key}


class Item(Call):
    """The x_i of a family `x_`."""


class Add(Expr):
    __match_args__ = ("args",)


class Mul(Expr):
    __match_args__ = ("args",)


class Neg(Expr):
    __match_args__ = ("term",)
    term: Expr = child(0)


class PlusMinus(Expr):
    template = r"\pm {0}"


class Div(Expr):
    __match_args__ = ("numerator", "denominator")
    numerator: Expr = child(0)
    denominator: Expr = child(1)


class Power(Expr):
    __match_args__ = ("base", "exponent")
    base: Expr = child(0)
    exponent: Expr = child(1)


class Dots(Expr):
    template = r"\dots"


class Prime(Expr):
    """A prime on something other than a name."""

    template = "({0})'"
    is_operator = True


class Cases(Expr):
    """A value, its condition, a value, its condition…"""


class Binder(Named):
    """Named by the variable that it binds in its body."""

    is_operator = True
    body: Expr = child(0)

    @property
    def is_over_integers(self) -> bool:
        return isinstance(self, Sum | Product)

    def _find_free(self) -> frozenset[str]:
        return (self.body.free - {self.name}) | free(*self.args[1:])


class Ranged(Binder):
    low: Expr = child(1)
    high: Expr = child(2)


class Sum(Ranged):
    template = r"\sum_{{{name}={1}}}^{{{2}}} {0}"


class Product(Ranged):
    template = r"\prod_{{{name}={1}}}^{{{2}}} {0}"


class Integral(Ranged):
    template = r"\int_{{{1}}}^{{{2}}} {0} \, d{name}"


class Primitive(Binder):
    """An integral without bounds, as a function of its second argument."""

    template = r"\int {0} \, d{name}"


class Derivative(Binder):
    settings = 1
    point: Expr = child(1)
    order: Expr = child(2)


class Limit(Binder):
    settings = 1
    point: Expr = child(1)
    side: Expr = child(2)
    """1 from above, -1 from below, or 0."""

    @property
    def is_over_integers(self) -> bool:
        return self.name[0] in "nkmNp"


class Compare(Named):
    """Named by its sign."""

    __match_args__ = ("left", "name", "right")
    left: Expr = child(0)
    right: Expr = child(1)


class And(Expr):
    __match_args__ = ("args",)


class Or(Expr):
    __match_args__ = ("args",)


class Not(Expr):
    template = r"\neg ({0})"


class IsInteger(Expr):
    template = r"{0} \in \mathbb{{Z}}"


class Holds(Expr):
    """A name that stands for an event or a proposition."""

    template = "{0}"


ZERO, ONE, TWO = Number("0"), Number("1"), Number("2")
E, PI, IMAGINARY, INFINITY = map(Constant, "eπi∞")
TRUE, FALSE = And(), Or()


def integer(value: int) -> Expr:
    return Neg(Number(str(-value))) if value < 0 else Number(str(value))


def add(*terms: Expr) -> Expr:
    return Add(*terms) if len(terms) > 1 else terms[0] if terms else ZERO


def mul(*parts: Expr) -> Expr:
    return Mul(*parts) if len(parts) > 1 else parts[0] if parts else ONE


def negated(node: Expr) -> Expr:
    return node.term if isinstance(node, Neg) else Neg(node)


def sub(left: Expr, right: Expr) -> Expr:
    return Add(left, Neg(right))


def derivative(body: Expr, variable: str, order: Expr = ONE) -> Derivative:
    return Derivative(variable, body, Symbol(variable), order)


def compare(left: Expr, sign: str, right: Expr) -> Compare:
    """As a condition, which never has > or ≥."""
    if sign in ">≥":
        return Compare("<" if sign == ">" else "≤", right, left)
    return Compare(sign, left, right)


def all_of(*conditions: Expr) -> Expr:
    return conditions[0] if len(conditions) == 1 else And(*conditions)


def conjuncts(condition: Expr) -> list[Expr]:
    if not isinstance(condition, And):
        return [condition]
    return [part for arg in condition.args for part in conjuncts(arg)]


def terms(node: Expr) -> tuple[Expr, ...]:
    return node.args if isinstance(node, Add) else (node,)


def factors(node: Expr) -> list[Expr]:
    return [part for arg in node.args for part in factors(arg)] if isinstance(node, Mul) else [node]


def indicator(condition: Expr) -> Expr:
    return Cases(ONE, condition, ZERO, TRUE)


def walk(*roots: Expr) -> list[Expr]:
    nodes = list(roots)
    for node in nodes:
        nodes += node.args
    return nodes


def find(kind: type[Kind], *roots: Expr) -> list[Kind]:
    bit, nodes, found = kind.bit, list(roots), []
    for node in nodes:
        if node.classes & bit:
            nodes += node.args
            if isinstance(node, kind):
                found.append(node)
    return found


def classes_in(*roots: Expr) -> int:
    classes = 0
    for root in roots:
        classes |= root.classes
    return classes


def contains(node: Expr, *kinds: type[Expr]) -> bool:
    return bool(node.classes & bits_of(kinds))


def bits_of(kinds: Iterable[type[Expr]]) -> int:
    bits = 0
    for kind in kinds:
        bits |= kind.bit
    return bits


def has_operator(*roots: Expr) -> bool:
    return bool(classes_in(*roots) & _OPERATOR)


def has_abstract(*roots: Expr) -> bool:
    return bool(classes_in(*roots) & _ABSTRACT)


def occurs(part: Expr, *roots: Expr) -> bool:
    return part in find(type(part), *roots)


def applies(node: Expr, *functions: str) -> bool:
    return any(part.name in functions for part in find(Function, node))


def free(*nodes: Expr) -> frozenset[str]:
    names = _NO_NAMES
    for node in nodes:
        names = names | node.free if names else node.free
    return names


def is_function(name: str) -> bool:
    return name.endswith("(·)")


def variables(*nodes: Expr) -> set[str]:
    """The free names, but for those of functions."""
    return {name for name in free(*nodes) if not is_function(name)}


def family(name: str) -> str:
    """The x of x_1, and the f of f(·)."""
    return name.partition("_")[0].removesuffix("(·)")


def rewrite(node: Expr, rule: Callable[[Any], Expr], kind: type[Expr] = Expr) -> Expr:
    """Apply a rule to every node of a kind, leaves first."""
    if not node.classes & kind.bit:
        return node
    if node.args:
        node = node.with_args(*[rewrite(arg, rule, kind) for arg in node.args])
    return rule(node) if isinstance(node, kind) else node


def with_sign(node: Expr, sign: int) -> Expr:
    """With each ± read as + if the sign is positive, and else as -."""
    return rewrite(node, lambda part: part.args[0] if sign > 0 else Neg(*part.args), PlusMinus)


def replace(node: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    bits = bits_of(map(type, replacements))

    def replaced(part: Expr) -> Expr:
        return replacements.get(part) or part.map(replaced) if part.classes & bits else part

    return replaced(node)


def substitute(node: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free symbols, renaming a bound variable that would capture a replacement."""
    if isinstance(node, Symbol):
        return values.get(node.name, node)
    if not isinstance(node, Binder):
        return node.map(lambda arg: substitute(arg, values))
    inner = {name: values[name] for name in node.body.free - {node.name} if name in values}
    variable = node.name
    if variable in (incoming := free(*inner.values())):
        while variable in incoming | node.body.free:
            variable += "′"
        inner[node.name] = Symbol(variable)
    others = (substitute(arg, values) for arg in node.args[1:])
    return type(node)(variable, substitute(node.body, inner), *others)

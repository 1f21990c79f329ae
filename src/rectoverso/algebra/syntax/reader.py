"""Lexemes to expressions: the grammar of arithmetic, which calls on the rules of other notation."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Compare,
    Constant,
    Div,
    Dots,
    Expr,
    Function,
    Limit,
    Mul,
    Neg,
    Number,
    PlusMinus,
    Power,
    Prime,
    Primitive,
    Sum,
    Symbol,
    add,
    applies,
    contains,
    mul,
    occurs,
    sub,
    substitute,
    variables,
)
from rectoverso.algebra.syntax.lexemes import SIGNS, WORD, group_end, is_letter, is_number
from rectoverso.algebra.syntax.statements import COMPARISONS, Link, split_list, with_decimals

T = TypeVar("T")
MAX_SIDE = 1_000
NAME = "a name"
"""The key, among the rules for operands, of the one for any letter or word."""
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"}
_NUMBER = re.compile(r"\d{1,400}(?:[.,]\d{1,400})?|\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_FENCES = {
    "|": ("|", "fabs"),
    r"\lvert": (r"\rvert", "fabs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
}
_CLOSERS = (r"\}", r"\rvert", r"\rVert", r"\rfloor", r"\rceil", r"\rangle")
_ENDS_PRODUCT = COMPARISONS | SIGNS | {"", *"∧∨)]},;", r"\mid", *_CLOSERS}
_DEGREE_AWARE = frozenset({r"\sin", r"\cos", r"\tan"})
_ORDER_AWARE = frozenset({"𝟙", "|", r"\lvert", r"\min", r"\max", "𝔼"})


class Notation:
    """What the surroundings say about how to read a side, and what the reading had to assume."""

    def __init__(
        self,
        around: Iterable[list[str]] = (),
        functions: Mapping[str, tuple[str, ...]] = {},
        variables: Iterable[str] = (),
        facts: Iterable[Expr] = (),
        values: Mapping[Expr, Expr] = {},
    ) -> None:
        self.around = list(around)
        """The sides of the same chain."""
        self.shown = set[str]().union(*self.around)
        self.functions = dict(functions)
        """The defined functions, with their parameters."""
        self.variables = set(variables)
        """Names that are declared, even if they are spelt e, i or π."""
        self.facts = list(facts)
        """What is assumed, to which a rule may add, as for the x → 0 under a sign."""
        self.values = values
        """What the defined names stand for."""
        self.doubts: list[str] = []
        """Why another reading is possible. A doubt allows a proof but no refutation."""
        self.conventions: list[str] = []
        """What a verdict must say about the reading."""

    def knows(self, name: str) -> bool:
        return name in self.functions or name in self.variables

    def shows(self, texts: Iterable[str]) -> bool:
        return not self.shown.isdisjoint(texts)


class Reader:
    """A cursor over lexemes."""

    def __init__(
        self, notation: Notation, texts: Iterable[str] = (), bound: tuple[str, ...] = ()
    ) -> None:
        self.texts = [*texts, "", "", "", ""]  # so that looking ahead needs no bounds check
        if len(self.texts) > MAX_SIDE:
            raise Declined("a side of the relation is too long", "limit")
        self.at = 0
        self.notation = notation
        self.bound = bound
        self.awaited = ""
        """The bar that will close what is being read, where it looks like the one that opened."""
        self.open_integrals = 0

    @property
    def next(self) -> str:
        return self.texts[self.at]

    def ahead(self, count: int) -> list[str]:
        return self.texts[self.at : self.at + count]

    def take(self) -> str:
        text = self.texts[self.at]
        if not text:
            raise Declined("the formula stops short")
        self.at += 1
        return text

    def accept(self, text: str) -> bool:
        found = self.texts[self.at] == text
        self.at += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected()

    def unexpected(self) -> Declined:
        text = self.next.lstrip(WORD)
        return Declined(f"“{text}” is not understood here" if text else "a term is missing")

    def doubt(self, reason: str) -> None:
        self.notation.doubts.append(reason)

    def enclosed(self) -> list[str]:
        """Take the lexemes of the braces or brackets that come next, unread."""
        start = self.at
        opener = self.texts[start]
        if opener != "{" and opener not in BRACKETS:
            raise self.unexpected()
        self.at = group_end(self.texts, start, opener, BRACKETS.get(opener, "}"))
        return self.texts[start + 1 : self.at - 1]

    def scripts(self) -> tuple[list[str] | None, list[str] | None]:
        """Take a subscript and a superscript, in either order, unread."""
        found: dict[str, list[str]] = {}
        while self.next in ("_", "^") and self.next not in found:
            mark = self.take()
            found[mark] = self.enclosed()
        return found.get("_"), found.get("^")

    def binding(self, variable: str, read: Callable[[], T]) -> T:
        outer, self.bound = self.bound, (*self.bound, variable)
        try:
            return read()
        finally:
            self.bound = outer

    def read(self, texts: list[str]) -> Expr:
        """Read other lexemes as one expression, with the same variables bound."""
        if len(texts) == 1 and texts[0].isascii() and texts[0].isdigit() and len(texts[0]) < 9:
            return Number(texts[0])
        reader = Reader(self.notation, texts, self.bound)
        node = reader.operand() if len(texts) == 1 and is_letter(texts[0]) else reader.sum()
        if reader.next:
            raise reader.unexpected()
        return node

    def read_list(self, texts: list[str]) -> list[Expr]:
        groups = split_list(texts, ";")
        groups = list(map(with_decimals, groups)) if len(groups) > 1 else groups
        return [self.read(part) for group in groups for part in split_list(group, ",")]

    def statement(self, link: Link) -> Expr:
        """What two sides and their sign state."""
        if not link.left or not link.right:
            raise Declined("a side of the relation is missing")
        sign = link.sign.text
        for rule in extension.statement[sign]:
            if stated := rule(self, link):
                return stated
        if sign not in COMPARISONS and sign not in "≈∝":
            raise Declined(f"this use of {sign} is not understood")
        return Compare(sign, self.read(link.left), self.read(link.right))

    def sum(self) -> Expr:
        terms = [self.signed(self.extremum)]
        while self.texts[self.at] in SIGNS:
            if isinstance(terms[-1], Sum) and is_number(self.texts[self.at + 1]):
                self.doubt("the number after the sum may be meant to be inside it")
            terms.append(self.signed(self.extremum))
        return add(*terms)

    def signed(self, operand: Callable[[], Expr]) -> Expr:
        sign = self.texts[self.at]
        if sign not in SIGNS:
            return operand()
        self.at += 1
        term = self.signed(operand)
        if sign in "±∓":
            term = PlusMinus(term)
        return Neg(term) if sign in "-∓" else term

    def extremum(self) -> Expr:
        node = self.product()
        sign = self.texts[self.at]
        if sign not in ("∧", "∨"):
            return node
        operands = [node]
        while self.accept(sign):
            operands.append(self.product())
        for rule in extension.infix[sign] if len(operands) == 2 else ():
            if special := rule(self, *operands):
                return special
        name = "min" if sign == "∧" else "max"
        self.notation.conventions.append(f"{sign} as {name}")
        if not self.notation.shows(_ORDER_AWARE):
            self.doubt(f"{sign} may also be a divisor, a multiple or a connective")
        return Function(name, *operands)

    def product(self) -> Expr:
        factors = self._juxtaposed()
        while not self.ends_product():
            operator = self.take()
            if operator == "/":
                factors = [Div(mul(*factors), self.signed(self.factor))]
                if not self._ends_factors():
                    message = "a/bc is ambiguous: write a fraction or add parentheses"
                    raise Declined(message, "ambiguous")
                continue
            left, right = mul(*factors), self.signed(lambda: mul(*self._juxtaposed()))
            rules = (rule(self, left, right) for rule in extension.infix[operator])
            if special := next(filter(None, rules), None):
                factors = [special]
            elif operator in "·×":
                factors += right.args if isinstance(right, Mul) else (right,)
            else:
                raise Declined(f"“{operator}” is not understood here")
        if self.texts[self.at] == "|" != self.awaited and self.texts[self.at + 1] == "_":
            self.at += 1
            self.doubt("how far back the bar reaches is not written")
            return self._at_bounds(mul(*factors))
        return mul(*factors)

    def _juxtaposed(self) -> list[Expr]:
        factors = [self.factor()]
        while not self._ends_factors():
            if (
                is_number(self.next)
                and self.texts[self.at + 1] not in ("^", "_")
                and (self.texts[self.at - 1] not in ")!}" or isinstance(factors[-1], Number))
            ):
                raise Declined("a number follows a factor with no sign between them")
            factors.append(self.factor())
        return factors

    def _ends_factors(self) -> bool:
        text = self.texts[self.at]
        return text in ("·", "×", "/") or text in extension.infix.rules or self.ends_product()

    def ends_product(self) -> bool:
        text = self.texts[self.at]
        if text in ("|", "‖"):
            return text == self.awaited or self.ahead(2) == ["|", "_"]
        return text in _ENDS_PRODUCT or (text == "d" and self.at_differential())

    def at_differential(self) -> bool:
        if not self.open_integrals or self.next != "d":
            return False
        following = self.texts[self.at + 1]
        return following.isalpha() or following == "("

    def factor(self) -> Expr:
        node = self.operand()
        while (mark := self.texts[self.at]) in ("^", "!", "'", "%", "°"):
            self.at += 1
            if mark == "^":
                node = self.raised(node, self.enclosed())
            elif mark == "!":
                if self.next == "!":
                    raise Declined("double factorials are not understood")
                node = Function("factorial", node)
            elif mark == "'":
                if self.ahead(3)[::2] == ["(", ")"]:
                    self.doubt("what follows the prime may be a point or a factor")
                node = Prime(node)
            else:
                node = self._percent(node) if mark == "%" else self.raised(node, [r"\circ"])
        return node

    def _percent(self, amount: Expr) -> Expr:
        # As in 100 + 20 % = 120, or 1/4 × 100 = 25 %.
        if {"+", "-"} & set(self.texts[1:]) or self.notation.shows(["100"]):
            self.doubt("% may be meant as a unit, or as a share of another term")
        return Div(amount, Number("100"))

    def raised(self, base: Expr, exponent: list[str]) -> Expr:
        for rule in extension.superscript:
            if special := rule(self, base, exponent):
                return special
        if exponent == [r"\circ"]:
            if not self.notation.shows(_DEGREE_AWARE):
                self.doubt("other numbers may be in degrees too")
            return Mul(base, Div(PI, Number("180")))
        if exponent[:1] == [r"\bar"] and len(exponent) == 4:
            self.doubt("a bar over an exponent may mean a rising factorial")
        if exponent in (["0"], ["1"]) and (base == PI or (base.args and base.name.endswith("_"))):
            self.doubt("the superscript may be an index")
        if exponent[:1] == ["("] and group_end(exponent, 0, "(", ")") == len(exponent):
            message = "a superscript in parentheses may be an index or a derivative"
            if not isinstance(base, Constant) and not {"+", "-"} & set(exponent):
                raise Declined(message, "ambiguous")
            self.doubt(message)
        return Power(base, self.read(exponent))

    def operand(self) -> Expr:
        text, start = self.texts[self.at], self.at
        for rule in extension.operand.rules.get(text, ()):
            if node := rule(self):
                return node
            self.at = start
        if is_letter(text) or text[:1] == WORD:
            for rule in reversed(extension.operand.rules[NAME]):
                if node := rule(self):
                    return node
                self.at = start
        if is_number(text):
            return self._number()
        if text in BRACKETS:
            return self._bracketed()
        if text in _FENCES:
            closer, name = _FENCES[text]
            return Function(name, self.fenced(closer))
        if text in ("∞", "…"):
            return INFINITY if self.take() == "∞" else Dots()
        raise self.unexpected()

    def _number(self) -> Expr:
        digits = self.take()
        if not _NUMBER.fullmatch(digits):
            raise Declined(f"{digits[:20]} is not understood as a number")
        if digits.count(",") + digits.count(".") > 1:
            digits = digits.replace(",", "")
        if self.next == r"\frac" and all(map(str.isdigit, self.ahead(7)[2::3])):
            self.doubt("a whole number before a fraction may be added to it")
        if not digits.isdigit() and self.accept("…") and digits.endswith("999"):
            self.doubt("the nines may go on for ever")
        return Number(digits)

    def _bracketed(self) -> Expr:
        start, opener = self.at, self.next
        outer, self.open_integrals = self.open_integrals, 0
        node = self.fenced(BRACKETS[opener])
        self.open_integrals = outer
        if opener == "[" and (self.next == "_" or self._has_both_scripts()):
            return self._at_bounds(node)
        if opener == r"\{" and len(node.args) < 2:
            raise Declined("a set is not understood here")
        is_modulus = node == PI or (isinstance(node, Mul) and node.args[1:] == (PI,))
        is_fraction = isinstance(node, Div) and {r"\frac", "/"} & set(self.texts[start : self.at])
        is_alone = not start and not self.next and self.texts[:-4] in self.notation.around
        if (
            is_fraction
            and is_alone
            and all(isinstance(n, Symbol | Number | Neg) for n in node.args)
        ):
            self.doubt("a fraction in parentheses may be a Legendre symbol")
        if opener == "[" and (is_modulus or is_fraction or isinstance(node, Symbol | Number)):
            self.doubt("square brackets may mean a whole part, a class or a concentration")
        return node

    def fenced(self, closer: str) -> Expr:
        """Read from the opener that comes next through its closer."""
        if self.take() == self.next == "|" and self.texts.count("|") == 4:
            last = len(self.texts) - 1 - self.texts[::-1].index("|")
            if self.texts[last - 1] == "|":
                raise Declined("this norm is not understood")
        outer, self.awaited = self.awaited, closer
        node = self.sum()
        self.expect(closer)
        self.awaited = outer
        return node

    def _has_both_scripts(self) -> bool:
        return self.next == "^" and self.texts[group_end(self.texts, self.at + 1)] == "_"

    def _at_bounds(self, body: Expr) -> Expr:
        """[F]_a^b and F|_{x=a}."""
        below, above = self.scripts()
        if below and below[1:2] == ["="]:
            variable, below = below[0], below[2:]
        elif above is None:
            raise Declined("a subscript on a bracket is not understood")
        else:
            variable = self._integration_variable(variables(body))
        if contains(body, Prime, Primitive):
            raise Declined("a prime or a primitive cannot be evaluated at a point")

        def at(texts: list[str], side: Expr) -> Expr:
            point = self.read(texts[2:] if texts[:2] == [variable, "="] else texts)
            if occurs(INFINITY, point) or (point == ZERO and above and applies(body, "log")):
                return Limit(variable, body, point, side)
            return substitute(body, {variable: point})

        if above is None:
            return at(below or [], ZERO)
        return sub(at(above, Neg(ONE)), at(below or [], ONE))

    def _integration_variable(self, candidates: set[str]) -> str:
        differentials = {b for side in self.notation.around for a, b in pairwise(side) if a == "d"}
        for choice in (candidates & differentials, candidates, candidates & set("xtu")):
            if len(choice) == 1:
                return min(choice)
        raise Declined("the brackets do not say which variable takes the bounds", "ambiguous")

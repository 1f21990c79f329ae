"""Lexemes to a tree. The reader consumes a whole side or declines, and never guesses silently."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from rectoverso.algebra import read_calculus, read_events, read_functions, read_names
from rectoverso.algebra.lexemes import WORD, group_end, is_letter, is_number
from rectoverso.algebra.statements import split_list
from rectoverso.algebra.tree import (
    INFINITY,
    PI,
    Declined,
    Node,
    add,
    div,
    function,
    mul,
    neg,
    number,
    power,
)

MAX_SIDE = 1_000
_NUMBER = re.compile(r"\d{1,400}(?:[.,]\d{1,400})?|\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_FENCES = {
    "|": ("|", "fabs"),
    r"\lvert": (r"\rvert", "fabs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
}
_BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"}
_ENDS_PRODUCT = frozenset(
    {"", *"+-±∓∧∨)]},;", r"\}", r"\rvert", r"\rfloor", r"\rceil", r"\mid", *"=≠<>≤≥"}
)
_DEGREE_AWARE = frozenset({r"\sin", r"\cos", r"\tan"})
_ORDER_AWARE = frozenset({"𝟙", "|", r"\lvert", r"\min", r"\max"})
_TRANSPOSES = (["T"], [r"\top"], [r"\intercal"], [WORD + "t"])


@dataclass(slots=True)
class Notation:
    """What the surroundings say about how to read a side, and what the reading had to assume."""

    around: list[list[str]]
    """The sides of the same chain."""
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The defined functions, with their parameters."""
    variables: frozenset[str] = frozenset()
    """Names that are declared to be numbers, even if they are spelt e, i or π."""
    doubts: list[str] = field(default_factory=list)
    """Why another reading is possible. A doubt allows a proof but no refutation."""
    conventions: list[str] = field(default_factory=list)
    """What a proof must say about the reading."""

    def knows(self, name: str) -> bool:
        return name in self.functions or name in self.variables


class Reader:
    """A cursor over lexemes, with the grammar of arithmetic."""

    def __init__(self, texts: list[str], notation: Notation, bound: tuple[str, ...] = ()) -> None:
        self.texts = [*texts, "", "", "", ""]  # so that looking ahead needs no bounds check
        self.at = 0
        self.notation = notation
        self.bound = bound
        self.open_bars = 0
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
        text = self.next
        if text == r"\mid":
            return Declined(read_events.CONDITIONING)
        return Declined(
            f"“{text.lstrip(WORD)}” is not understood here" if text else "a term is missing"
        )

    def doubt(self, reason: str) -> None:
        self.notation.doubts.append(reason)

    def enclosed(self) -> list[str]:
        """Take the lexemes of the braces or brackets that come next, unread."""
        start, opener = self.at, self.next
        if opener != "{" and opener not in _BRACKETS:
            raise self.unexpected()
        self.at = group_end(self.texts, start, opener, _BRACKETS.get(opener, "}"))
        return self.texts[start + 1 : self.at - 1]

    def scripts(self) -> tuple[list[str] | None, list[str] | None]:
        """Take a subscript and a superscript, in either order, unread."""
        found: dict[str, list[str]] = {}
        while self.next in ("_", "^") and self.next not in found:
            mark = self.take()
            found[mark] = self.enclosed()
        return found.get("_"), found.get("^")

    def read(self, texts: list[str]) -> Node:
        """Read other lexemes as one expression, with the same variables bound."""
        if len(texts) == 1 and texts[0].isascii() and texts[0].isdigit() and len(texts[0]) < 9:
            return number(texts[0])
        return Reader(texts, self.notation, self.bound).whole()

    def read_list(self, texts: list[str]) -> list[Node]:
        return [self.read(part) for part in split_list(texts, ",", ";")]

    def whole(self) -> Node:
        node = self.sum()
        if self.next:
            raise self.unexpected()
        return node

    def sum(self) -> Node:
        terms = [self.signed(self.extremum)]
        while self.next in ("+", "-", "±", "∓"):
            if terms[-1].op == "sum" and is_number(self.texts[self.at + 1]):
                self.doubt("the number after the sum may be meant to be inside it")
            terms.append(self.signed(self.extremum))
        return add(*terms)

    def signed(self, operand: Callable[[], Node]) -> Node:
        sign = self.next
        if sign not in ("+", "-", "±", "∓"):
            return operand()
        self.at += 1
        term = self.signed(operand)
        if sign in "±∓":
            term = Node("either_sign", (term,))
        return neg(term) if sign in "-∓" else term

    def extremum(self) -> Node:
        node = self.product()
        sign = self.next
        if sign not in ("∧", "∨"):
            return node
        operands = [node]
        while self.accept(sign):
            operands.append(self.product())
        name = "min" if sign == "∧" else "max"
        self.notation.conventions.append(f"{sign} as {name}")
        is_ordered = any(_ORDER_AWARE.intersection(side) for side in self.notation.around)
        if not is_ordered and all(part.op == "number" or part.name.islower() for part in operands):
            self.doubt(f"{sign} may also be a divisor, a multiple or a connective")
        return function(name, *operands)

    def product(self) -> Node:
        factors = [self.factor()]
        while not self.ends_product():
            if self.accept("·"):
                factors.append(self.signed(self.factor))
            elif self.accept("/"):
                factors = [div(mul(*factors), self.signed(self.factor))]
                if not self.ends_product() and self.next not in "·/":
                    raise Declined("a/bc is ambiguous: write a fraction or add parentheses")
            elif (
                is_number(self.next)
                and self.texts[self.at + 1] != "^"
                and (self.texts[self.at - 1] not in ")!}" or factors[-1].op == "number")
            ):
                raise Declined("a number follows a factor with no sign between them")
            else:
                factors.append(self.factor())
        if self.next == "|" and self.texts[self.at + 1] == "_" and not self.open_bars:
            self.at += 1
            self.doubt("how far back the bar reaches is not written")
            return read_calculus.evaluated(self, mul(*factors))
        return mul(*factors)

    def ends_product(self) -> bool:
        text = self.texts[self.at]
        if text == "|":
            return self.open_bars > 0 or self.texts[self.at + 1] == "_"
        return text in _ENDS_PRODUCT or (text == "d" and read_calculus.at_differential(self))

    def factor(self) -> Node:
        node = self.primary()
        while (mark := self.texts[self.at]) in ("^", "!", "'", "%", "°"):
            self.at += 1
            if mark == "^":
                node = self.raised(node, self.enclosed())
            elif mark == "!":
                if self.next == "!":
                    raise Declined("double factorials are not understood")
                node = function("factorial", node)
            elif mark == "'":
                node = Node("prime", (node,))
            else:
                node = self.percent(node) if mark == "%" else self.raised(node, [r"\circ"])
        return node

    def percent(self, amount: Node) -> Node:
        # As in 100 + 20 % = 120, or 1/4 × 100 = 25 %.
        if {"+", "-"} & set(self.texts[1:]) or any("100" in side for side in self.notation.around):
            self.doubt("% may be meant as a unit, or as a share of another term")
        return div(amount, number(100))

    def raised(self, base: Node, exponent: list[str]) -> Node:
        if exponent == [r"\circ"]:
            if not any(_DEGREE_AWARE.intersection(side) for side in self.notation.around):
                self.doubt("other numbers may be in degrees too")
            return mul(base, div(PI, number(180)))
        if exponent[:1] == [r"\bar"] and len(exponent) == 4:
            self.doubt("a bar over an exponent may mean a rising factorial")
        if exponent in _TRANSPOSES and base.op != "constant":
            return Node("transpose", (base,))
        if exponent[:1] == ["("] and group_end(exponent, 0, "(", ")") == len(exponent):
            if base.op != "constant" and not {"+", "-"} & set(exponent):
                raise Declined("a superscript in parentheses may be an index or a derivative")
            self.doubt("a superscript in parentheses may be an index or a derivative")
        return power(base, self.read(exponent))

    def primary(self) -> Node:
        text = self.texts[self.at]
        if text in _RULES:
            return _RULES[text](self)
        if is_letter(text) or text[:1] == WORD:
            return read_names.name(self)
        if is_number(text):
            return self.number()
        if text.startswith((r"\mathbf", r"\vec")):
            raise Declined("vectors and matrices are only understood when written out")
        raise self.unexpected()

    def number(self) -> Node:
        if self.ahead(2) == ["1", "_"]:
            return read_events.indicator_function(self)
        digits = self.take()
        if not _NUMBER.fullmatch(digits):
            raise Declined(f"{digits[:20]} is not understood as a number")
        if digits.count(",") + digits.count(".") > 1:
            digits = digits.replace(",", "")
        if self.next == r"\frac" and all(map(str.isdigit, self.ahead(7)[2::3])):
            self.doubt("a whole number before a fraction may be added to it")
        if not digits.isdigit() and self.accept("…") and digits.endswith("999"):
            self.doubt("the nines may go on for ever")
        return number(digits)

    def bracketed(self) -> Node:
        opener = self.take()
        outer = self.open_bars, self.open_integrals
        self.open_bars = self.open_integrals = 0
        node = self.sum()
        self.expect(_BRACKETS[opener])
        self.open_bars, self.open_integrals = outer
        if opener == "[" and (self.next == "_" or read_calculus.has_both_scripts(self)):
            return read_calculus.evaluated(self, node)
        if opener == r"\{" and node.op != "add":
            raise Declined("sets are not understood")
        is_modulus = node == PI or (node.op == "mul" and node.args[1:] == (PI,))
        if opener == "[" and (is_modulus or node.op in ("symbol", "number", "div")):
            self.doubt("square brackets may mean a whole part, a class or a concentration")
        return node

    def fenced(self) -> Node:
        opener = self.take()
        closer, name = _FENCES[opener]
        outer, self.open_bars = self.open_bars, int(opener == "|")
        bars = (
            [index for index, text in enumerate(self.texts) if text == "|"]
            if self.next == "|"
            else []
        )
        if len(bars) == 4 and bars[1] - bars[0] == bars[3] - bars[2] == 1:
            raise Declined("norms are not understood")
        node = self.sum()
        self.expect(closer)
        self.open_bars = outer
        return function(name, node)

    def sign_as_operand(self) -> Node:
        return INFINITY if self.take() == "∞" else Node("dots")


_RULES: dict[str, Callable[[Reader], Node]] = {
    **dict.fromkeys(_BRACKETS, Reader.bracketed),
    **dict.fromkeys(_FENCES, Reader.fenced),
    **dict.fromkeys("∞…", Reader.sign_as_operand),
    **read_names.RULES,
    **read_functions.RULES,
    **read_calculus.RULES,
    **read_events.RULES,
}


def read(texts: list[str], notation: Notation) -> Node:
    if max(map(len, (texts, *notation.around))) > MAX_SIDE:
        raise Declined("a side of the relation is too long")
    return Reader(texts, notation).whole()

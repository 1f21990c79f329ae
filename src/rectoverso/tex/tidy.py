"""A sum with values in it, as a person writes it: no `1x`, no `+ -3`, and `(-3)^2` in brackets.

Only what touches a value changes, and nothing is computed.
"""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from rectoverso.tex.factors import OPERANDS, Factor, Kind, nested, read
from rectoverso.tex.tokens import OPAQUE, Token, join, placed, tokenize

_DECIMAL = re.compile(r"\d+(?:(?:\.|\{,\})\d+)?")
_NUMERAL = re.compile(r"\d|\\[dt]?frac")
_TAKES_A_COEFFICIENT = re.compile(r"(?:\\left)?[(|]|\\lvert|\\sqrt")
_TALL = re.compile(r"\\(?:[dt]?frac|begin|sum|int|binom)")
_PREFIXES = ("times", "over", "function", "operator")


class Value(NamedTuple):
    shape: Literal["atom", "product", "open", "sum", "list"]
    r"""An open one, such as `\ln 2`, would take in the next factor."""
    is_negative: bool = False
    has_letter: bool = False
    is_sealed: bool = False
    """It stands in a cloze or in braces: it may be bracketed, but not tidied away."""


class Piece(NamedTuple):
    """A factor with its values in."""

    kind: Kind
    tokens: list[Token]
    scripts: list[Token]
    lead: tuple[Token, ...]
    has_letter: bool
    value: Value | None = None
    """Only for what was put in."""

    @property
    def bare_value(self) -> str:
        is_free = self.value and not (self.value.is_sealed or self.scripts)
        return join(self.tokens).strip() if is_free else ""


class _Term(NamedTuple):
    sign: str
    lead: tuple[Token, ...]
    factors: list[Piece]


def sum_of(pieces: list[Piece], may_continue: bool = False) -> list[Token]:
    """`may_continue` says that a sign at the start may join it to a sum on the line above."""
    if not any(piece.value for piece in pieces) or (len(pieces) == 1 and not pieces[0].scripts):
        return as_typed(pieces)
    _, place = next(iter(as_typed(pieces)), (" ", 0))
    # Among numbers alone, `5 - (-3)` is the working that the author is showing.
    is_algebra = any(piece.has_letter for piece in pieces)
    terms = _terms(pieces)
    keeps_plus = pieces[0].kind == "sign" and (may_continue or terms[0].sign == "+")
    tokens: list[Token] = []
    for term in terms:
        term = term._replace(factors=_with_arguments(term.factors))
        if _is_zero(term.factors):
            continue
        sign, lead, factors = _with_one_sign(term, is_algebra)
        factors = _without_ones(factors)
        if factors and not tokens and not keeps_plus:
            factors = [factors[0]._replace(lead=()), *factors[1:]]
        if sign != "+" or tokens or keeps_plus:
            tokens += *lead, (sign, place)
        tokens += _product(factors, is_added=sign == "+", is_first=not tokens)
    return [*pieces[0].lead, *(_stripped(tokens) or placed("+0" if keeps_plus else "0", place))]


def _terms(pieces: list[Piece]) -> list[_Term]:
    terms = [] if pieces[0].kind == "sign" else [_Term("+", (), [])]
    for piece in pieces:
        is_binary = not terms or (terms[-1].factors and terms[-1].factors[-1].kind not in _PREFIXES)
        if piece.kind == "sign" and is_binary:
            terms.append(_Term(join(piece.tokens + piece.scripts), piece.lead, []))
        else:
            terms[-1].factors.append(piece)
    return terms


def _with_arguments(factors: list[Piece]) -> list[Piece]:
    r"""Close the argument of `\sin ax`, `\sum ak` or `1/ab`, which its values must not leave."""
    for index in reversed(range(len(factors) - 1)):
        kind, rest = factors[index].kind, factors[index + 1 :]
        if kind == "operator":
            argument = list(takewhile(lambda piece: piece.kind != "other", rest))
        elif kind in ("function", "over") and rest[0].kind != "brackets":
            argument = list(takewhile(lambda piece: piece.kind in OPERANDS, rest))
        else:
            continue
        if any(piece.value for piece in argument):
            tokens = _stripped(sum_of(argument))
            value = describe(join(tokens))
            is_divided = kind == "over" or len(argument) > 1
            is_loose = any(text == r"\times" for text, _ in tokens) or (
                is_divided
                and any(p.value and p.value.shape != "atom" and not p.scripts for p in argument)
            )
            if value.is_negative or value.shape == "sum" or (is_loose and kind != "operator"):
                tokens = bracketed(tokens)
            closed = Piece("symbol", tokens, [], argument[0].lead, value.has_letter)
            factors = [*factors[: index + 1], closed, *rest[len(argument) :]]
    return factors


def _is_zero(factors: list[Piece]) -> bool:
    if any(piece.kind in ("other", "sign") for piece in factors):
        return False
    if any(text[0] == OPAQUE for text, _ in as_typed(factors)):
        return False
    is_coefficient = len(factors) == 1 or any(piece.has_letter for piece in factors)
    return is_coefficient and any(piece.bare_value == "0" for piece in factors)


def _with_one_sign(term: _Term, is_algebra: bool) -> _Term:
    """The minus of a first value joins the term's own sign."""
    if not term.factors or not (term.sign == "+" or (term.sign == "-" and is_algebra)):
        return term
    first, *rest = term.factors
    if not (first.value and first.bare_value.startswith("-")):
        return term
    if first.value.shape in ("sum", "list"):
        return term
    magnitude = _stripped(_stripped(first.tokens)[1:])
    first = first._replace(tokens=magnitude, value=first.value._replace(is_negative=False))
    return _Term("-" if term.sign == "+" else "+", term.lead, [first, *rest])


def _without_ones(factors: list[Piece]) -> list[Piece]:
    r"""A factor of 1 goes where it is a coefficient, and stays in `4 \times 1` or before a unit."""
    for index, piece in enumerate(factors):
        if piece.bare_value != "1":
            continue
        before, after = factors[:index], factors[index + 1 :]
        is_coefficient = after and (
            after[0].kind == "function" or _TAKES_A_COEFFICIENT.match(join(after[0].tokens))
        )
        if not (is_coefficient or any(other.has_letter for other in before + after)):
            continue
        if not before and after[0].kind == "times":
            after = after[1:]
        elif not after and before[-1].kind == "times":
            before = before[:-1]
        if before and before[-1].kind not in (*OPERANDS, "times"):
            continue
        if not after:
            return before or factors
        is_factor = after[0].kind in (*OPERANDS, "function", "operator")
        if is_factor and not (before and _NUMERAL.match(join(after[0].tokens))):
            return _without_ones([*before, after[0]._replace(lead=piece.lead), *after[1:]])
    return factors


def _product(factors: list[Piece], is_added: bool, is_first: bool) -> list[Token]:
    tokens: list[Token] = []
    for index, (_, body, scripts, lead, _, value) in enumerate(factors):
        start = "".join(text for text, _ in body if text != "{" and text[0] != OPAQUE).lstrip()
        needs_times = bool(_NUMERAL.match(start))
        if value and value.shape != "list":
            is_alone = len(factors) == 1 and is_added and not scripts
            is_followed = index + 1 < len(factors) and factors[index + 1].kind in OPERANDS
            is_loose = (
                not is_alone if value.shape == "sum" else value.shape == "open" and is_followed
            )
            is_signed = value.is_negative and not (is_first and index == 0)
            is_raised = scripts and join(scripts) != r"^{\circ}"
            if (
                is_loose
                or is_signed
                or (is_raised and (value.is_negative or value.shape != "atom"))
            ):
                body, needs_times = bracketed(body), not value.has_letter
        before = factors[index - 1]
        is_product = index and _is_operand(before) and _is_operand(factors[index])
        if is_product and needs_times and (value or before.value):
            lead = tuple(placed(r" \times ", body[0][1]))
        tokens += *lead, *body, *scripts
    return tokens


def _is_operand(piece: Piece) -> bool:
    return piece.kind in OPERANDS or join(piece.tokens[:1]).isdigit()


@lru_cache(maxsize=4096)
def describe(tex: str) -> Value:
    """How the TeX of a value holds together."""
    is_negative = (tex := tex.strip()).startswith("-")
    if _DECIMAL.fullmatch(tex := tex.removeprefix("-")):
        return Value("atom", is_negative)
    factors = [factor for factor in read(tokenize(_DECIMAL.sub("0", tex))) if factor.parts]
    kinds, has_letter = [factor.kind for factor in factors], _has_letter(factors)
    if "separator" in kinds or "layout" in kinds or not kinds:
        return Value("list", False, has_letter)
    if "sign" in kinds:
        return Value("sum", is_negative, has_letter)
    if {"operator", "over"} & set(kinds) or ("function" in kinds and kinds[-1] != "brackets"):
        return Value("open", is_negative, has_letter)
    is_atom = kinds in (["name"], ["number"], ["brackets"]) and not factors[0].scripts
    return Value("atom" if is_atom else "product", is_negative, has_letter)


def _has_letter(factors: list[Factor]) -> bool:
    return any(f.kind == "name" or any(map(_has_letter, nested(f))) for f in factors)


def as_typed(pieces: list[Piece]) -> list[Token]:
    return [token for piece in pieces for token in (*piece.lead, *piece.tokens, *piece.scripts)]


def bracketed(tokens: list[Token]) -> list[Token]:
    left, right = (r"\left(", r"\right)") if _TALL.search(join(tokens)) else ("(", ")")
    place = tokens[0][1] if tokens else 0
    return [*placed(left, place), *tokens, *placed(right, place)]


def _stripped(tokens: list[Token]) -> list[Token]:
    start = next((i for i, token in enumerate(tokens) if not token[0].isspace()), len(tokens))
    return tokens[start:]

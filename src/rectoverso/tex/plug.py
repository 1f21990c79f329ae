r"""Putting values into a formula.

A `\plug` or a `\compute` is itself a value in the formula around it, so `\plug{a}^2` is as safe
as `\plug{a^2}`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from rectoverso.tex import tidy
from rectoverso.tex.factors import (
    Factor,
    Kind,
    Script,
    frame_of,
    name_of,
    names_in,
    nested,
    spelling,
)
from rectoverso.tex.tidy import Piece
from rectoverso.tex.tokens import OPAQUE, TexError, Token, is_blank, join, placed, texts_of

Compute = Callable[[Token, list[Token], list[Token]], str]
r"""Gives the TeX of a `\compute`, from the command, its option and its argument."""

_BEFORE_A_TERM = ("separator", "layout", "sign", "times")
_BEFORE_A_FACTOR = ("number", "brackets", "operator")
_MATRIX = re.compile("matrix|cases|array")


def plug(factors: list[Factor], values: Mapping[str, str], compute: Compute) -> list[Token]:
    """`values` holds the TeX of each value, by the `spelling` of its name."""
    return _Plugger({}, values, compute).formula(factors)


def plugged_names(factors: list[Factor]) -> Iterator[str]:
    for factor in factors:
        for formula in nested(factor):
            yield from (names_in if factor.kind == "plug" else plugged_names)(formula)


class _Plugger(NamedTuple):
    names: Mapping[str, str]
    r"""The values in force: none outside a `\plug`."""
    values: Mapping[str, str]
    compute: Compute

    def formula(self, factors: list[Factor], in_matrix: bool = False) -> list[Token]:
        tokens: list[Token] = []
        run: list[Piece] = []
        may_continue, scope = False, self
        previous: Kind = "separator"
        for factor in factors:
            scope = scope.without_index(factor)
            if previous == "number" and run[-1].value and not self.names and _is_unit(factor):
                factor = factor._replace(kind="other")
            piece = scope.piece(factor, previous)
            previous = "number" if piece.value and not piece.has_letter else piece.kind
            if piece.kind in ("separator", "layout"):
                tokens += tidy.sum_of(run, may_continue) + tidy.as_typed([piece])
                run, may_continue, scope = [], piece.kind == "layout" and not in_matrix, self
            else:
                run.append(piece)
        return tokens + tidy.sum_of(run, may_continue)

    def without_index(self, factor: Factor) -> "_Plugger":
        r"""After `\sum_{k=1}`, k is the index, even on a card that draws a k."""
        for sign, argument in factor.scripts if factor.kind == "operator" else ():
            if (
                sign[0] == "_"
                and argument
                and [f.kind for f in argument[:2]] == ["name", "separator"]
            ):
                index = spelling(name_of(argument[0]))
                return self._replace(names={k: v for k, v in self.names.items() if k != index})
        return self

    def piece(self, factor: Factor, previous: Kind) -> Piece:
        kind, _, scripts, lead = factor
        if kind == "name" and self.names and (found := self.named(factor)):
            tokens, scripts = found
        elif kind in ("plug", "compute"):
            tokens = self.call(factor)
        else:
            return self.around(factor, previous)
        value = tidy.describe(join(tokens))
        has_letter = value.has_letter or any(
            self.has_letter(f) for _, argument in scripts for f in argument or ()
        )
        return Piece("symbol", tokens, self.scripts(scripts, True), lead, has_letter, value)

    def named(self, factor: Factor) -> tuple[list[Token], tuple[Script, ...]] | None:
        """The value of a name, and the scripts that are no part of the name."""
        if (tex := self.names.get(spelling(name_of(factor)))) is None:
            return None
        others = tuple(script for script in factor.scripts if script.sign[0] not in "_'")
        return placed(tex, _first(factor)[1]), others

    def call(self, factor: Factor) -> list[Token]:
        command, argument = _first(factor), factor.parts[-1]
        assert isinstance(argument, list)
        names = self.values if factor.kind == "plug" else {}
        tokens = self._replace(names=names).formula(argument)
        if mark := next((token for token in tokens if token[0][0] == OPAQUE), None):
            message, hint = f"a cloze cannot stand inside {command[0]}", "put it around it"
            raise TexError("bad-cloze", message, ("{", mark[1]), hint)
        if factor.kind == "plug":
            return tokens
        option = [part for part in factor.parts[1:] if not isinstance(part, list)]
        return placed(self.compute(command, option, tokens), command[1])

    def around(self, factor: Factor, previous: Kind) -> Piece:
        """A factor that is no value, though it may hold some."""
        kind, parts, scripts, lead = factor
        frame = frame_of(parts)
        is_matrix = bool(_MATRIX.search(frame))
        tokens: list[Token] = []
        for part in parts:
            tokens += self.formula(part, is_matrix) if isinstance(part, list) else [part]
        value = None
        if kind == "braces" and self.holds_value(factor._replace(scripts=())):
            inside = tokens[texts_of(tokens).index("{") + 1 : -1]
            value = tidy.describe(join(_without_hint(inside)))._replace(is_sealed=True)
        elif frame in ("()", "||") and self.holds_value(factor._replace(scripts=())):
            tokens = _rebracketed(factor, tokens, previous)
            kind = "name" if len(tokens) == 1 and tokens[0][0].isalpha() else kind
        is_power = kind in ("name", "number", "function") or frame.endswith((")", r"\mathrm{e}"))
        after = self.scripts(scripts, is_power)
        return Piece(kind, tokens, after, lead, self.has_letter(factor), value)

    def scripts(self, scripts: tuple[Script, ...], is_power: bool) -> list[Token]:
        tokens: list[Token] = []
        for sign, argument in scripts:
            inside = self.formula(argument or [])
            is_exponent = is_power and len(scripts) == 1 and sign[0] == "^"
            is_one = join(inside).strip() == "1" and any(map(self.holds_value, argument or ()))
            if argument is None or (len(inside) == 1 and inside[0][0].isalnum()):
                tokens += [] if is_exponent and is_one else [sign, *inside]
            elif not (is_exponent and is_one):
                tokens += sign, ("{", sign[1]), *inside, ("}", sign[1])
        return tokens

    def holds_value(self, factor: Factor) -> bool:
        if factor.kind in ("plug", "compute") or (factor.kind == "name" and self.named(factor)):
            return True
        return any(self.holds_value(inner) for formula in nested(factor) for inner in formula)

    def has_letter(self, factor: Factor) -> bool:
        """Whether anything but numbers remains once the values are in."""
        if factor.kind == "name":
            return not self.named(factor)
        if factor.kind == "compute":
            return False
        within = self._replace(names=self.values) if factor.kind == "plug" else self
        is_letter = factor.kind == "symbol" and not nested(factor._replace(scripts=()))
        return is_letter or any(within.has_letter(f) for formula in nested(factor) for f in formula)


def _is_unit(factor: Factor) -> bool:
    r"""Letters that a space sets off from a value, as in `\plug{m}\,kg`."""
    return factor.kind == "name" and not all(is_blank(text) for text, _ in factor.lead)


def _rebracketed(factor: Factor, tokens: list[Token], previous: Kind) -> list[Token]:
    opening, *inside, closing = tokens
    shown = [token for token in inside if not is_blank(token[0])]
    if opening[0] == "|":
        # After a bare bar, TeX spaces a minus as a subtraction.
        is_negative = texts_of(shown[:1]) == ["-"]
        return (
            [opening, ("{", opening[1]), *inside, ("}", opening[1]), closing]
            if is_negative
            else tokens
        )
    # A sum that has lost its other terms needs no brackets, unless they are a function's.
    if len(shown) == 1 and any(inner.kind == "sign" for inner in nested(factor)[0]):
        starts_term = previous in _BEFORE_A_TERM
        is_letter = shown[0][0].isalpha() and (starts_term or previous in _BEFORE_A_FACTOR)
        if is_letter or (shown[0][0].isdigit() and starts_term and factor.scripts):
            return shown
    return tidy.bracketed(inside)


def _without_hint(tokens: list[Token]) -> list[Token]:
    answer = takewhile(lambda token: token[0] != f"{OPAQUE}::", tokens)
    return [token for token in answer if token[0][0] != OPAQUE]


def _first(factor: Factor) -> Token:
    return next(part for part in factor.parts if not isinstance(part, list))

r"""The variants of one card, and what its `\plug`, `\compute` and plots come to in each."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial

from rectoverso.algebra import compute
from rectoverso.algebra.compute import Unworkable, Variant
from rectoverso.core import limits
from rectoverso.core.memo import Memo
from rectoverso.tex import factors
from rectoverso.tex.plug import plug, plugged_names
from rectoverso.tex.tokens import TexError, Token, join, split, tokenize

_WITH_A_DECIMAL_COMMA = """
    af be bg bs ca cs da de el es et eu fi fr gl hr hu id is it lt lv mk nb nl nn no pl pt ro ru sk
    sl sq sr sv tr uk vi
"""
_EXCEPT = ("de-ch", "it-ch", "es-mx", "es-us")
_CONSTANTS = {"e", "i", r"\pi"}
_MAY_BE_UNDEFINED = re.compile(r"frac|/|\\(?:div|sqrt|l[no]|arc)|!|\^\{-")


class Calculator:
    def __init__(self, given: tuple[str, ...], lang: str, memo: Memo) -> None:
        self.given, self.memo = given, memo
        has_comma = lang.partition("-")[0] in _WITH_A_DECIMAL_COMMA.split() and lang not in _EXCEPT
        self.decimal_mark = "," if has_comma else "."
        self.variants: tuple[Variant, ...] = ((),)

    def draw(self, vary: tuple[str, ...], count: int) -> tuple[int, ...]:
        """Returns the lines that turn out to be givens."""
        question = (vary, self._bearing_on(vary)[0], count, self.decimal_mark)
        drawn = self.memo.recall(("draw", *question), lambda: compute.draw(*question))
        self.variants = drawn.variants
        self.given += tuple(vary[line] for line in drawn.as_given)
        return drawn.as_given

    def definitions(self, number: int, texs: list[str]) -> list[str]:
        """The values, as statements, of the names that some formulas may still hold."""
        tokens = set(split(" ".join(texs)))
        return [
            f"{name} = {value}" for name, value in self.variants[number] if split(name)[0] in tokens
        ]

    def values_of(self, number: int) -> str:
        """To end a message with."""
        return compute.naming(self.variants[number])

    def plug(self, tokens: list[Token]) -> Iterator[list[Token]]:
        formula = factors.read(tokens)
        written = set(map(factors.spelling, plugged_names(formula)))
        defined = [
            name for name in map(_defined_by, self.given) if factors.spelling(name) in written
        ]
        for number, variant in enumerate(self.variants):
            values = (*self._constants(defined, number), *variant)
            by_spelling = {factors.spelling(name): value for name, value in values}
            yield plug(formula, by_spelling, partial(self._call, number))

    def undefined_variant(self, texs: tuple[str, ...]) -> int | None:
        """One in which a formula has no value. If that is so in all of them, it is meant."""
        if len(texs) < 2 or r"\unchecked" in texs[0] or not _MAY_BE_UNDEFINED.search("".join(texs)):
            return None
        found = self.memo.recall(("undefined", texs), lambda: list(map(compute.is_undefined, texs)))
        return found.index(True) if any(found) and not all(found) else None

    def _constants(self, names: list[str], number: int) -> Iterator[tuple[str, str]]:
        """The names that `given` defines as numbers."""
        for name in names:
            with suppress(Unworkable):
                if not _names(value := self._compute(name, None, number)) - _CONSTANTS:
                    yield name, value

    def context(self, texs: tuple[str, ...], number: int) -> tuple[tuple[str, ...], Variant]:
        """The givens and the values that bear on some formulas. No other changes their result."""
        given, names = self._bearing_on(texs)
        return given, tuple(v for v in self.variants[number] if names & _names(v[0]))

    def _bearing_on(self, texs: Iterable[str]) -> tuple[tuple[str, ...], set[str]]:
        names = {name for tex in texs for name in _names(tex)}
        related: tuple[str, ...] = ()
        while (found := tuple(tex for tex in self.given if names & _names(tex))) != related:
            related = found
            names.update(*map(_names, related))
        return related, names

    def _call(self, number: int, call: Token, option: list[Token], argument: list[Token]) -> str:
        try:
            return self._compute(join(argument), _decimals(call, join(option).strip()), number)
        except Unworkable as failure:
            code = failure.code or "cannot-compute"
            raise TexError(code, failure.message, call, failure.hint) from None

    def _compute(self, tex: str, digits: int | None, number: int) -> str:
        question = (tex, digits, *self.context((tex,), number), self.decimal_mark)
        return self.memo.recall(("compute", *question), lambda: compute.compute(*question))


@lru_cache(maxsize=1024)
def _defined_by(statement: str) -> str:
    match factors.read(tokenize(statement)):
        case [name, sign, *_] if factors.written([sign]) == "=":
            if name.kind == "name" and factors.written([name]) == factors.name_of(name):
                return factors.name_of(name)
    return ""


def _decimals(call: Token, option: str) -> int | None:
    if not option:
        return None
    if not (option.isascii() and option.isdigit()):
        message = r"between its brackets, \compute takes a number of decimals"
        raise TexError("cannot-compute", message, call, r"write \compute[2]{…}")
    if len(option) > 9 or int(option) > limits.RESULT_DECIMALS:
        raise TexError("limit", f"a result has at most {limits.RESULT_DECIMALS} decimals", call)
    return int(option)


@lru_cache(maxsize=1024)
def _names(tex: str) -> frozenset[str]:
    """With `u_n` comes its family `u`, which `u_{n+1} = …` defines too."""
    names = set(map(factors.spelling, factors.names_in(factors.read(tokenize(tex)))))
    return frozenset(names | {name.partition("_")[0].rstrip("'") for name in names})

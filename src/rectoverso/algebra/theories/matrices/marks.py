"""Read transposes, adjoints and pseudoinverses, and tell them from powers."""

from rectoverso.algebra import extension
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Expr, Neg, Power
from rectoverso.algebra.syntax.lexemes import WORD, is_letter
from rectoverso.algebra.syntax.reader import NAME, Reader
from rectoverso.algebra.syntax.spellings import ACCENTS
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Transpose, is_styled
from rectoverso.algebra.theories.matrices.reading import (
    OPERATORS,
    TRANSPOSES,
    has_capital,
    is_about_matrices,
)

_ADJOINTS = {"H": "H", WORD + "H": "H", "·": "*", r"\star": "*", r"\dagger": "†"}
_PREFIX = r"\transposed"
"""Stands in for the ᵗ of ᵗA, which reaches the reader as a superscript on what is before it."""


def _starts_operand(text: str) -> bool:
    return is_letter(text) or text in ("(", r"\begin", *ACCENTS) or text in OPERATORS


@extension.superscript()
def _marked(reader: Reader, base: Expr, exponent: list[str]) -> Expr | None:
    match exponent:
        case ["-", mark] if mark == "T" or mark in TRANSPOSES:
            inverse = Power(base, Neg(ONE))
            return Transpose(inverse) if _is_transposition(reader, base, mark) else None
        case ["t" | "T" as mark] if _starts_operand(reader.next) and _writes_prefixes(reader, mark):
            reader.texts.insert(reader.at, _PREFIX)
            return base
        case [mark] if mark in "tT" or mark in TRANSPOSES:
            return Transpose(base) if _is_transposition(reader, base, mark) else None
        case [mark] if mark == "+" or mark in _ADJOINTS:
            is_compound = isinstance(base, ex.Mul | ex.Add | la.Marked | Power)
            if has_capital(base) and (
                is_compound or is_about_matrices(reader) or _has_marked_group(reader, mark)
            ):
                return (
                    la.Pseudoinverse(base)
                    if mark == "+"
                    else la.Adjoint(base, name=_ADJOINTS[mark])
                )
            return (
                la.Adjoint(base, name="H")
                if mark[-1] == "H" and is_about_matrices(reader)
                else None
            )
    return None


def _has_marked_group(reader: Reader, mark: str) -> bool:
    return any(f")^{{{mark}}}" in "".join(side) for side in reader.notation.around)


def _uses(reader: Reader, mark: str) -> list[tuple[str, str]]:
    """What is before and after each superscript of that letter; none if it is a number too."""
    found = []
    for side in reader.notation.around:
        padded = ["", "", "", *side, "", ""]
        for at in (at for at, text in enumerate(padded) if text == mark):
            is_bound = padded[at - 3] in (r"\sum", r"\prod") or "=" in padded[max(at - 7, 0) : at]
            if padded[at - 2 : at + 2] == ["^", "{", mark, "}"] and not is_bound:
                found.append((padded[at - 3], padded[at + 2]))
            elif padded[at - 3 : at + 2] != ["^", "{", "-", mark, "}"]:
                return []
            else:
                found.append(("}", ""))
    return found


def _writes_prefixes(reader: Reader, mark: str) -> bool:
    return any(before in ("", *"(+-·{,") for before, _ in _uses(reader, mark))


def _is_transposition(reader: Reader, base: Expr, mark: str) -> bool:
    if mark in TRANSPOSES:
        return True
    uses = _uses(reader, mark)
    if mark == "t":
        if uses and has_capital(base) and all(_starts_operand(after) for _, after in uses):
            reader.doubt("the t may transpose what is before it, or what is after it")
        return bool(uses) and has_capital(base)
    if base == ex.E:
        return bool(uses) and _starts_operand(reader.next)
    return has_capital(base) or (bool(base.free) and (bool(uses) or _starts_operand(reader.next)))


@extension.operand(NAME)
def _with_primes_as_transposes(reader: Reader) -> None:
    """Where X′X or 𝐱′𝐲 is written, every prime transposes. The name is left to the next rule."""
    if (
        reader.notation.shows("'")
        and "'" in reader.texts
        and any(
            prime == "'"
            and is_letter(a)
            and is_letter(b)
            and (a == b in "XZW" or (is_styled(a) and is_styled(b)))
            for side in reader.notation.around
            for a, prime, b in zip(side, side[1:], side[2:], strict=False)
        )
    ):
        marked = (["^", "{", "⊤", "}"] if t == "'" else [t] for t in reader.texts[reader.at :])
        reader.texts[reader.at :] = [text for texts in marked for text in texts]


@extension.operand("^", _PREFIX)
def _prefixed(reader: Reader) -> Expr | None:
    if reader.take() == "^" and reader.enclosed() not in (["t"], ["T"], [WORD + "t"], [r"\top"]):
        return None
    if is_letter(reader.next) and reader.ahead(2)[1] == "(":
        return Transpose(reader.read([reader.take()]))
    return Transpose(reader.operand())

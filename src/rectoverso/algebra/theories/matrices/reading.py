"""Read matrices, their operators, norms and products."""

from itertools import pairwise

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Expr, Number, Power, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, spelled
from rectoverso.algebra.syntax.read_calculus import read_body
from rectoverso.algebra.syntax.read_functions import bare_argument, environment
from rectoverso.algebra.syntax.reader import BRACKETS, Reader
from rectoverso.algebra.syntax.sets import Member, Tuples
from rectoverso.algebra.syntax.statements import is_name, split_conditional, split_list
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Grid, Transpose, is_styled

_ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix", "array")
TRANSPOSES = frozenset({r"\top", r"\intercal", "⊤", WORD + "t", r"\tr"})
_IN_BRACKETS = frozenset({*",;_|", r"\mid"})
_OF_VECTORS = frozenset({"‖", r"\lVert", r"\langle", "∇"})
_OF_MATRICES = _OF_VECTORS | TRANSPOSES | {r"\det", r"\begin", r"\vec", r"\otimes"}
OPERATORS: dict[str, type[la.Linear]] = {r"\det": la.Determinant, r"\tr": la.Trace} | {
    WORD + spelling: kind
    for words, kind in (
        ("spur traza", la.Trace),
        ("rank rang rg rk rango", la.Rank),
        ("vec", la.Stacked),
        ("diag", la.Diagonal),
        ("com cof adj", la.Cofactors),
    )
    for word in words.split()
    for spelling in (word, word.title())
}


def is_about_matrices(reader: Reader) -> bool:
    """Whether the chain has notation, or a name, that only vectors and matrices have."""
    notation = reader.notation
    return (
        notation.shows(_OF_MATRICES)
        or any("^{T}" in "".join(side) for side in notation.around)
        or any(is_named_vector(reader, text) for text in filter(is_letter, notation.shown))
    )


def is_named_vector(reader: Reader, name: str) -> bool:
    """Whether its style, a declaration or a definition makes it a vector or a matrix."""
    if is_styled(name):
        return True
    if reader.notation.values and (value := reader.notation.values.get(Symbol(name))):
        return ex.contains(value, Grid, la.Marked, la.Times)
    return any(
        name in fact.free
        if isinstance(fact, Described) and fact.name in ("vector", "matrix")
        else isinstance(fact, Member) and isinstance(fact.set, Tuples) and name in fact.element.free
        for fact in reader.notation.facts
    )


def has_capital(node: Expr) -> bool:
    """Whether it is written out or holds a name such as A or 𝐱, but none of a random variable."""
    names = ex.variables(node)
    is_named = any(is_styled(name) or name[0].isupper() for name in names)
    return ex.contains(node, Grid, la.Filled) or (is_named and not ex.has_abstract(node))


@extension.operand(r"\begin")
def _grid(reader: Reader) -> Expr | None:
    name, rows = environment(reader)
    if name not in _ENVIRONMENTS:
        return None
    if len({len(row) for row in rows}) != 1 or max(len(rows), len(rows[0])) > la.MAX_ROWS:
        raise Declined("the matrix is ragged or too large")
    cells = [cell for row in rows for cell in row]
    if any("…" in cell or r"\ddots" in cell for cell in cells):
        raise Declined("dots in a matrix are not understood")
    sides = reader.notation.around
    is_alone = not all(r"\begin" in side for side in sides)
    if (len(rows), len(rows[0])) == (2, 1) and is_alone and not _shows_a_vector(reader):
        reader.doubt("a column of two may be a binomial coefficient")
    grid = Grid(str(len(rows[0])), *(reader.read([t for t in c if t != r"\hline"]) for c in cells))
    return la.Determinant(grid) if name == "vmatrix" else grid


def _shows_a_vector(reader: Reader) -> bool:
    """Besides written-out matrices: a name that is one, a norm, or a dot between two."""
    return any(
        text in _OF_VECTORS
        or (text, following) == ("·", r"\begin")
        or text == r"\vec"
        or (is_letter(text) and (is_named_vector(reader, text) or side[:2] == [text, "="]))
        for side in reader.notation.around
        for text, following in pairwise([*side, ""])
    )


@extension.operand("(", "[")
def _bracketed(reader: Reader) -> Expr | None:
    """The entry (AB)_{ij}, the inner product (x | y), and coordinates."""
    if _IN_BRACKETS.isdisjoint(reader.texts):
        return None
    closer = BRACKETS[reader.next]
    if closer not in reader.texts[reader.at :]:
        return None
    inside = reader.enclosed()
    if reader.next == "_":
        below, above = reader.scripts()
        indices = read_indices(reader, below or [])
        is_entry = indices and not above and any(map(str.isupper, inside))
        return la.Entry(reader.read(inside), *indices) if is_entry else None
    if len(parts := split_conditional(inside)) == 2 and closer == ")" and is_about_matrices(reader):
        is_augmented = any(map(str.isupper, parts[0][:1])) and len(parts[0]) == 1  # (A | b)
        return None if is_augmented else la.Inner(*map(reader.read, parts))
    parts = split_list(inside, ";" if ";" in inside else ",")
    if not 1 < len(parts) <= la.MAX_ROWS or "…" in inside or not _holds_coordinates(reader, parts):
        return None
    entries = list(map(reader.read, parts))
    if reader.ahead(2) == ["^", "{"] and reader.texts[reader.at + 2] in {"T", "t", *TRANSPOSES}:
        return Grid(str(len(entries)), *entries)
    return la.Coordinates("1", *entries)


def _holds_coordinates(reader: Reader, parts: list[list[str]]) -> bool:
    """(0,5) is a French number and (a, b) a greatest common divisor, unless vectors are shown."""
    if len(parts) == 2 and all(is_letter(text) or text in "()" for text in parts[0] + parts[1]):
        return reader.notation.shows(["∇", r"\begin"])  # (u, v) is an inner product too
    if is_about_matrices(reader):
        return True
    head = reader.notation.around[0] if reader.notation.around else []
    is_decimal = len(parts) == 2 and all(
        text.isdigit() or text == "-" for text in parts[0] + parts[1]
    )
    is_defined = head[:1] in (["u"], ["v"], ["w"], ["f"], ["F"]) or (
        len(parts) > 2 and is_name(head)
    )
    return is_defined or (not is_decimal and reader.notation.shows("·×∧"))


def read_indices(reader: Reader, texts: list[str]) -> list[Expr]:
    texts = [text for text in texts if text != ","]
    if len(texts) == 1 and texts[0].isdigit():
        texts = list(texts[0])
    if len(texts) > 2 or not all(text in "ijkl123456" for text in texts):
        return []
    return [Number(text) if text.isdigit() else Symbol(text) for text in texts]


@extension.operand(r"\sum")
def _over_all_entries(reader: Reader) -> Expr | None:
    reader.take()
    below, above = reader.scripts()
    indices = read_indices(reader, below or [])
    if above or len(ex.free(*indices)) != 2 or not is_about_matrices(reader):
        return None
    first, second = (index.name for index in indices)
    body = reader.binding(first, lambda: read_body(reader, second))
    return ex.Sum(first, ex.Sum(second, body, ONE, Symbol("n")), ONE, Symbol("n"))


@extension.operand(*OPERATORS)
def _operator(reader: Reader) -> Expr:
    word = reader.take()
    kind, (below, above) = OPERATORS[word], reader.scripts()
    if below:
        raise Declined(f"a subscript on {word[1:]} is not understood")
    if reader.next in BRACKETS:
        arguments = reader.read_list(reader.enclosed())
    else:
        arguments = [bare_argument(reader, word[1:])]
        if isinstance(arguments[0], ex.Mul) and kind is not la.Trace:
            reader.doubt(f"where the argument of {word[1:]} ends is not written")
    if len(arguments) > 1:  # diag(1, 2), and the determinant or the rank of some vectors
        arguments = [Grid("1" if kind is la.Diagonal else str(len(arguments)), *arguments)]
    node: Expr = kind(*arguments)
    if word[1:].lower() == "adj":
        node = Transpose(node)
    return reader.raised(node, above) if above else node


@extension.operand("‖", r"\lVert", "|")
def _norm(reader: Reader) -> Expr | None:
    if reader.next == "|":
        bars = [at for at, pair in enumerate(pairwise(reader.texts)) if pair == ("|", "|")]
        if reader.at not in bars or bars[-1] < reader.at + 3:
            return None
        end = next(at for at in bars if at > reader.at + 2)
        if "|" in (inside := reader.texts[reader.at + 2 : end]):
            return None
        operand, reader.at = reader.read(inside), end + 2
    else:
        operand = reader.fenced("‖" if reader.next == "‖" else r"\rVert")
    below, above = reader.scripts()
    order = spelled(below or []).replace("Fro", "F")
    if order not in ("", "1", "2", "∞", "F"):
        raise Declined(f"the norm of order {order} is not understood")
    norm = la.Norm(operand, name=order)
    return Power(norm, reader.read(above)) if above else norm


@extension.operand(r"\langle")
def _inner(reader: Reader) -> Expr | None:
    start = reader.at
    reader.at = group_end(reader.texts, start, r"\langle", r"\rangle")
    parts = split_list(reader.texts[start + 1 : reader.at - 1], ",", "|", r"\mid")
    if len(parts) != 2 or (reader.accept("_") and reader.enclosed() not in (["F"], ["2"])):
        return None
    if all(f"_{{{rank}}}" in "".join(part) for rank, part in enumerate(parts, 1)):
        reader.doubt("the angle brackets may list the components of a vector")
    return la.Inner(*map(reader.read, parts))


@extension.infix("·", "×", "∧")
def _times(reader: Reader, left: Expr, right: Expr) -> Expr | None:
    def may_be_vector(node: Expr) -> bool:
        names = {part.name for kind in (Symbol, ex.Call) for part in ex.find(kind, node)}
        return ex.contains(node, Grid, la.Times, la.Nabla) or any(
            is_named_vector(reader, name) for name in names
        )

    notation = reader.notation
    is_mixed = (
        notation.shows("·")
        and notation.shows("×∧")
        and all(text in "abcduvw·×∧()+-0" for side in notation.around for text in side)
    )
    is_shown = left.free and right.free and (is_mixed or notation.shows(_OF_VECTORS))
    if not is_shown and not (may_be_vector(left) and may_be_vector(right)):
        return None
    sign = _operator_before(reader)
    if sign != "·" and left.name == "·":
        reader.doubt("which of · and × comes first is not written")
    return la.Times(left, right, name=sign)


def _operator_before(reader: Reader) -> str:
    """The sign between the two operands that have just been read."""
    depth = 0
    for text in reversed(reader.texts[: reader.at]):
        depth += (text in (*")]}", r"\end", r"\rangle", r"\rVert", r"\rvert")) - (
            text in (*"([{", r"\begin", r"\langle", r"\lVert", r"\lvert")
        )
        if text in ("·", "×", "∧") and not depth:
            return text
    return "·"


@extension.infix(r"\otimes")
def _kronecker(_: Reader, left: Expr, right: Expr) -> Expr:
    return la.Kronecker(left, right)


@extension.infix(r"\odot", r"\circ")
def _hadamard(reader: Reader, left: Expr, right: Expr) -> Expr | None:
    """A circle between small letters composes maps."""
    is_sure = r"\odot" in reader.texts or (has_capital(left) and has_capital(right))
    is_plain = r"\odot" in reader.texts and (ex.free(left, right) <= set("ABCDWMN"))
    if not is_sure or not (is_plain or is_about_matrices(reader)):
        return None
    if r"\odot" not in reader.texts and not all(map(is_styled, ex.variables(left, right))):
        reader.doubt("∘ may compose maps")
    return la.Hadamard(left, right)


@extension.operand(*"FGHPQVΦΨ𝐏𝐕", first=True)
def _factor_before_a_bracket(reader: Reader) -> Expr | None:
    """The P of P(A + B) is no probability if the chain has P as a matrix too."""
    name = reader.take()
    if reader.next != "(" or name in reader.notation.functions:
        return None
    sides = reader.notation.around
    is_alone = any(a == name and b not in "([_" for s in sides for a, b in pairwise([*s, "."]))
    is_factor = is_named_vector(reader, name) if not is_styled(name) else False
    return Symbol(name) if is_factor or (is_alone and is_about_matrices(reader)) else None


@extension.operand(r"\vec", first=True)
def _null_vector(reader: Reader) -> Expr | None:
    reader.take()
    return ZERO if reader.enclosed() == ["0"] else None


@extension.operand("𝟙", "1", "0", first=True)
def _filled(reader: Reader) -> Expr | None:
    """The vector of ones, and 0 with its size."""
    text = reader.take()
    if text != "𝟙" and reader.next != "_":
        return None
    below = reader.enclosed() if reader.accept("_") else []
    are_sizes = all(part in "nmpdkN×," or part.isdigit() for part in below)
    if not are_sizes or (text != "0" and reader.next in BRACKETS) or not is_about_matrices(reader):
        return None
    return (
        ZERO
        if text == "0"
        else la.Filled(*map(reader.read, split_list(below, "×", ",") * bool(below)), name="1")
    )

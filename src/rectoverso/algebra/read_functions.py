r"""Read roots, binomials, matrices, and named functions with or without their parentheses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rectoverso.algebra.functions import FUNCTIONS, NAMED, SPELLINGS, apply_named, logarithm
from rectoverso.algebra.lexemes import WORD, group_end, is_letter
from rectoverso.algebra.read_events import condition
from rectoverso.algebra.read_names import differentiated
from rectoverso.algebra.statements import split_list
from rectoverso.algebra.tree import ONE, TRUE, Declined, Node, div, function, mul, power, symbol

if TYPE_CHECKING:
    from rectoverso.algebra.reader import Reader

_AMBIGUOUS = "where the argument of {} ends is ambiguous: add parentheses"
_OTHERWISE = ("sinon", "otherwise", "else", "ailleurs", "elsewhere")
_MAX_ROWS = 6


def named(reader: Reader) -> Node:
    word = reader.take()[1:]
    order = 0
    while reader.accept("'"):
        order += 1
    below, above = reader.scripts()
    if below is not None and word != "log":
        raise Declined(f"{word} with a subscript is not understood")
    if above == ["-", "1"]:
        inverse = "a" + SPELLINGS.get(word, word)
        if inverse not in FUNCTIONS:
            raise Declined(f"{word}^-1 is ambiguous")
        word, above = inverse, None
    if above and above[0] == "(":
        raise Declined("a superscript in parentheses may be an index or a derivative")
    bracketed = reader.next in ("(", "[", r"\{")
    arguments = reader.read_list(reader.enclosed()) if bracketed else [_bare_argument(reader, word)]
    if bracketed and reader.next in ("^", "!") and word in ("ln", "log"):
        reader.doubt(f"what follows {word}(…) may be meant to be inside it")
    angle = arguments[0].name if arguments[0].op == "number" else ""
    if word in ("sin", "cos", "tan") and angle and float(angle.replace(",", ".")) >= 5:
        reader.doubt("the angle may be in degrees")
    inputs = [symbol("·")] if order else arguments
    node = logarithm(inputs[0], reader.read(below)) if below else apply_named(word, inputs)
    if node is None or ((order or below) and len(arguments) > 1):
        raise Declined(f"{word} has the wrong number of arguments")
    if order:
        node = differentiated(node, order, arguments[0])
    return node if above is None else power(node, reader.read(above))


def _bare_argument(reader: Reader, word: str) -> Node:
    r"""The 2πx of `\sin 2\pi x \cos y`: numbers and letters, up to anything else."""
    closed = reader.next in ("|", r"\lvert") or reader.next[1:] in NAMED
    factors = [reader.signed(lambda: _factor(reader))]
    while not closed and not reader.ends_product():
        following = reader.next
        if reader.ahead(2) == ["e", "^"]:
            break
        if is_letter(following) or (following == "(" and factors[-1].op == "number"):
            if factors[-1].op == "number" and word in ("ln", "log"):
                reader.doubt(_AMBIGUOUS.format(word))
            factors.append(_factor(reader))
        elif following == "/":
            if reader.texts[reader.at + 1][1:] not in NAMED:
                raise Declined(_AMBIGUOUS.format(word))
            break
        else:
            if following in ("(", r"\frac", r"\sqrt") and not _holds_function(reader):
                reader.doubt(_AMBIGUOUS.format(word))
            break
    return mul(*factors)


def _factor(reader: Reader) -> Node:
    r"""A factor, except that the x of `\sin x (1 + y)` is not applied to the parenthesis."""
    if is_letter(reader.next) and reader.ahead(2)[1] == "(" and reader.next not in "fghuvpqΓ":
        return reader.read([reader.take()])
    return reader.factor()


def _holds_function(reader: Reader) -> bool:
    if reader.next != "(":
        return False
    inside = reader.texts[reader.at : group_end(reader.texts, reader.at, "(", ")")]
    return any(text[1:] in NAMED for text in inside)


def root(reader: Reader) -> Node:
    reader.take()
    degree = reader.read(reader.enclosed()) if reader.next == "[" else None
    radicand = reader.read(reader.enclosed())
    if degree is None:
        return function("sqrt", radicand)
    if degree.op == "number" and degree.name[-1] in "13579" and degree.name.isdigit():
        magnitude = power(function("fabs", radicand), div(ONE, degree))
        return mul(function("sign", radicand), magnitude)
    return power(radicand, div(ONE, degree))


def binomial(reader: Reader) -> Node:
    reader.take()
    top, bottom = reader.read(reader.enclosed()), reader.read(reader.enclosed())
    is_low = top.name.isdigit() and bottom.name.isdigit() and int(top.name) < int(bottom.name)
    if is_low or bottom.op == "neg" or (top.name, bottom.name) == ("x", "y"):
        reader.doubt("a binomial coefficient may be a column of two")
    return function("binomial", top, bottom)


def of_matrix(reader: Reader) -> Node:
    return function(reader.take()[1:], reader.primary())


def environment(reader: Reader) -> Node:
    start = reader.at
    end = group_end(reader.texts, start, r"\begin", r"\end")
    kind = reader.texts[start + 1][1:]
    reader.at = end + 1
    lines = split_list(reader.texts[start + 2 : end - 1], r"\\")
    rows = [split_list(line, "&") for line in lines if line]
    if kind in ("cases", "dcases"):
        return _cases(reader, rows)
    if kind not in ("matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix", "array"):
        raise Declined(f"the environment {kind} is not understood")
    if len({len(row) for row in rows}) != 1 or max(len(rows), len(rows[0])) > _MAX_ROWS:
        raise Declined("the matrix is ragged or too large")
    if (len(rows), len(rows[0])) == (2, 1) and len(
        set(map(_has_matrix, reader.notation.around))
    ) > 1:
        reader.doubt("a column of two may be a binomial coefficient")
    entries = tuple(reader.read(cell) for row in rows for cell in row)
    matrix = Node("matrix", entries, str(len(rows[0])))
    return function("det", matrix) if kind == "vmatrix" else matrix


def _has_matrix(side: list[str]) -> bool:
    return r"\begin" in side


def _cases(reader: Reader, rows: list[list[list[str]]]) -> Node:
    branches: list[Node] = []
    for row in rows:
        if len(row) != 2:
            raise Declined("each case needs a value, then & and its condition")
        value, test = (_without_punctuation(cell) for cell in row)
        words = test[0][1:].strip(" .,").lower() if test and test[0][0] == WORD else None
        if words in _OTHERWISE and len(test) == 1:
            branches += reader.read(value), TRUE
        elif words in (None, "si", "if", "pour", "for", "when", "lorsque"):
            branches += reader.read(value), condition(reader, test[1:] if words else test)
        else:
            raise Declined(f"the case “{words}” is not understood")
    return Node("cases", tuple(branches))


def _without_punctuation(cell: list[str]) -> list[str]:
    cell = [text for text in cell if text != r"\quad"]
    return cell[:-1] if cell and cell[-1] in ",.;" else cell


RULES = {"\\" + word: named for word in NAMED} | {
    r"\sqrt": root,
    r"\binom": binomial,
    r"\det": of_matrix,
    r"\tr": of_matrix,
    r"\begin": environment,
}

"""Read roots, binomials, cases, and named functions with or without their parentheses."""

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import (
    ONE,
    TRUE,
    Cases,
    Derivative,
    Div,
    Expr,
    Function,
    Mul,
    Neg,
    Number,
    Power,
    Symbol,
    integer,
    mul,
)
from rectoverso.algebra.syntax.functions import FUNCTIONS, NAMED, SPELLINGS, apply_named, logarithm
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import read_condition
from rectoverso.algebra.syntax.spellings import ACCENTS
from rectoverso.algebra.syntax.statements import split_list

_AMBIGUOUS = "where the argument of {} ends is ambiguous: add parentheses"


@extension.operand(*("\\" + word for word in NAMED))
def _named(reader: Reader) -> Expr | None:
    word = reader.take()[1:]
    order = 0
    while reader.accept("'"):
        order += 1
    below, above = reader.scripts()
    if below is not None and word != "log":
        return None
    if above == ["-", "1"]:
        inverse = "a" + SPELLINGS.get(word, word)
        if inverse not in FUNCTIONS:
            raise Declined(f"{word}^-1 is ambiguous", "ambiguous")
        word, above = inverse, None
    if above and above[0] == "(":
        raise Declined("a superscript in parentheses may be an index or a derivative", "ambiguous")
    bracketed = reader.next in ("(", "[", r"\{")
    arguments = reader.read_list(reader.enclosed()) if bracketed else [bare_argument(reader, word)]
    if bracketed and reader.next in ("^", "!") and word in ("ln", "log"):
        reader.doubt(f"what follows {word}(…) may be meant to be inside it")
    angle = arguments[0]
    if word in ("sin", "cos", "tan") and isinstance(angle, Number) and angle.value >= 5:
        reader.doubt("the angle may be in degrees")
    inputs: list[Expr] = [Symbol("·")] if order else arguments
    node = logarithm(inputs[0], reader.read(below)) if below else apply_named(word, inputs)
    if node is None or ((order or below) and len(arguments) > 1):
        raise Declined(f"{word} has the wrong number of arguments")
    if order:
        node = Derivative("·", node, arguments[0], integer(order))
    return node if above is None else Power(node, reader.read(above))


def bare_argument(reader: Reader, word: str) -> Expr:
    r"""The 2πx of `\sin 2\pi x \cos y`: numbers and letters, up to anything else."""
    closed = reader.next in ("|", r"\lvert") or reader.next[1:] in NAMED
    factors = [reader.signed(lambda: _factor(reader))]
    while not closed and not reader.ends_product():
        following, is_after_number = reader.next, isinstance(factors[-1], Number)
        if reader.ahead(2) == ["e", "^"]:
            break
        if is_letter(following) or following in ACCENTS or (following == "(" and is_after_number):
            if is_after_number and word in ("ln", "log"):
                reader.doubt(_AMBIGUOUS.format(word))
            factors.append(_factor(reader))
        elif following == "/":
            if reader.texts[reader.at + 1][1:] not in NAMED:
                raise Declined(_AMBIGUOUS.format(word), "ambiguous")
            break
        else:
            if following in ("(", r"\frac", r"\sqrt") and not _holds_function(reader):
                reader.doubt(_AMBIGUOUS.format(word))
            break
    return mul(*factors)


def _factor(reader: Reader) -> Expr:
    r"""A factor, except that the x of `\sin x (1 + y)` is not applied to the parenthesis."""
    if is_letter(reader.next) and reader.ahead(2)[1] == "(" and reader.next not in "fghuvpqLPΓ":
        return reader.read([reader.take()])
    return reader.factor()


def _holds_function(reader: Reader) -> bool:
    if reader.next != "(":
        return False
    inside = reader.texts[reader.at : group_end(reader.texts, reader.at, "(", ")")]
    return any(text[1:] in NAMED for text in inside)


@extension.operand(r"\sqrt")
def _root(reader: Reader) -> Expr:
    reader.take()
    degree = reader.read(reader.enclosed()) if reader.next == "[" else None
    radicand = reader.read(reader.enclosed())
    if degree is None:
        return Function("sqrt", radicand)
    if degree.name.isdigit() and degree.name[-1] in "13579":
        magnitude = Power(Function("fabs", radicand), Div(ONE, degree))
        return Mul(Function("sign", radicand), magnitude)
    return Power(radicand, Div(ONE, degree))


@extension.operand(r"\binom")
def _binomial(reader: Reader) -> Expr:
    reader.take()
    top, bottom = reader.read(reader.enclosed()), reader.read(reader.enclosed())
    is_low = top.name.isdigit() and bottom.name.isdigit() and int(top.name) < int(bottom.name)
    if is_low or isinstance(bottom, Neg) or (top.name, bottom.name) == ("x", "y"):
        reader.doubt("a binomial coefficient may be a column of two")
    return Function("binomial", top, bottom)


def environment(reader: Reader) -> tuple[str, list[list[list[str]]]]:
    """Take the environment that comes next: its name, and the cells of each row, unread."""
    start = reader.at
    end = group_end(reader.texts, start, r"\begin", r"\end")
    reader.at = end + 1
    lines = split_list(reader.texts[start + 2 : end - 1], r"\\")
    return reader.texts[start + 1][1:], [split_list(line, "&") for line in lines if line]


@extension.operand(r"\begin")
def _cases(reader: Reader) -> Expr | None:
    name, rows = environment(reader)
    if name not in ("cases", "dcases"):
        return None
    branches: list[Expr] = []
    for row in rows:
        if len(row) != 2:
            raise Declined("each case needs a value, then & and its condition")
        value, test = (_without_punctuation(cell) for cell in row)
        # One word is “if” before a condition, and “otherwise” as the last, in any language.
        has_word = bool(test) and test[0][0] == WORD and len(test[0][1:].split()) == 1
        if has_word and len(test) == 1 and row is rows[-1]:
            branches += reader.read(value), TRUE
        else:
            branches += reader.read(value), read_condition(reader, test[has_word:])
    return Cases(*branches)


def _without_punctuation(cell: list[str]) -> list[str]:
    cell = [text for text in cell if text != r"\quad"]
    return cell[:-1] if cell and cell[-1] in ",.;" else cell

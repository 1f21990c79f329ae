"""Read what starts with a letter: a symbol, a constant, x_i, f'(x), or the n of n(n + 1)."""

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import (
    IMAGINARY,
    PI,
    Call,
    Derivative,
    E,
    Expr,
    Function,
    Item,
    Number,
    Symbol,
    add,
    family,
    integer,
)
from rectoverso.algebra.syntax.functions import beta
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, is_number, spelled
from rectoverso.algebra.syntax.reader import NAME, Reader
from rectoverso.algebra.syntax.spellings import ACCENTS
from rectoverso.algebra.syntax.statements import name_end, split_at, split_conditional, split_list

CONSTANTS = {"e": E, "π": PI, "i": IMAGINARY}
ANY_CONSTANT = ("cste", "cte", "cst", "const", "constant", "constante")
_USUAL_FUNCTIONS = frozenset("fghoFGHOPQTΦΨ")
_AFTER_A_DIFFERENTIAL = frozenset("xyztuvθ(")


@extension.operand(NAME)
def _name(reader: Reader) -> Expr:
    letter = reader.take()
    if letter[0] == WORD:
        letter = letter[1:].strip()
        if not letter[:1].isalpha():
            raise Declined(f"“{letter}” is not understood here")
        is_known = any(
            family(name) == letter
            for name in (*reader.notation.variables, *reader.notation.functions)
        )
        if not is_known and letter.lower() not in ANY_CONSTANT:
            reader.doubt(f"nothing says what “{letter}” is")
        return _decorated(reader, letter, is_word=True)
    if letter == "d" and reader.next in _AFTER_A_DIFFERENTIAL and not reader.notation.knows("d"):
        if reader.texts[reader.at - 2] not in ("a", "b", "c"):
            raise Declined("differentials are only understood in integrals and derivatives")
    elif letter in "Δδ" and (is_letter(reader.next) or reader.next == "("):
        raise Declined(f"{letter} may be an operator here", "ambiguous")
    return _decorated(reader, letter)


@extension.operand(*"ΓζBβ")
def _special_function(reader: Reader) -> Expr | None:
    letter = reader.take()
    if reader.notation.knows(letter) or reader.next != "(":
        return None
    parts = split_list(reader.enclosed(), ",", ";")
    if letter in "Γζ" and len(parts) == 1:
        return Function("gamma" if letter == "Γ" else "zeta", reader.read(parts[0]))
    return beta(*map(reader.read, parts)) if letter in "Bβ" and len(parts) == 2 else None


@extension.operand("C")
def _combinations(reader: Reader) -> Expr | None:
    """C_n^k in France, but C_k^n in some other places."""
    reader.take()
    below, above = reader.scripts()
    if not below or not above or reader.notation.knows("C"):
        return None
    size, chosen = reader.read(below), reader.read(above)
    are_numbers = size.name.isdigit() and chosen.name.isdigit()
    if (are_numbers and int(size.name) < int(chosen.name)) or (
        above == ["n"] and below[0] in "kpr"
    ):
        raise Declined("which script of C is the size of the set is not clear", "ambiguous")
    if above == ["2"] and not are_numbers and not {"n", "m", "N"} & set(below):
        reader.doubt("C may be a constant that is squared")
    return Function("binomial", size, chosen)


@extension.operand("^")
def _british_combinations(reader: Reader) -> Expr | None:
    """ⁿCₖ."""
    reader.take()
    size = reader.enclosed()
    if not (reader.accept("C") and reader.accept("_")):
        return None
    return Function("binomial", reader.read(size), reader.read(reader.enclosed()))


@extension.operand(*ACCENTS)
def _accented(reader: Reader) -> Expr:
    accent = reader.take()
    inside = reader.enclosed()
    if accent == r"\bar" and _is_conjugate(reader, inside):
        return Function("conj", reader.read(inside))
    if name_end(inside) != len(inside) or not inside:
        raise Declined("an accent over an expression is not understood")
    if len(inside) > 1:
        reader.texts[reader.at : reader.at] = inside[1:]
    return _decorated(reader, spelled([accent, "{", inside[0], "}"]))


def _is_conjugate(reader: Reader, inside: list[str]) -> bool:
    """A bar is a mean, a complement or a repeating decimal too: it takes a z or an i to tell."""
    if "z" in inside or ("w" in inside and reader.notation.shows("z")):
        return spelled([r"\bar", "{", *inside, "}"]) not in reader.notation.variables
    return "i" in inside and "_" not in inside


def _decorated(reader: Reader, letter: str, *, is_word: bool = False) -> Expr:
    if reader.next not in ("_", "^", "'", "("):
        return _plain(reader, letter)
    order = _orders(reader, letter)
    subscript = _subscript(reader)
    order += _orders(reader, letter)
    full = f"{letter}_{spelled(subscript)}" if subscript else letter
    indices = _indices(reader, subscript)
    if reader.next == "(" and (order or is_word or _is_applied(reader, letter, full)):
        is_family = len(indices) == 1 and not subscript[0].isupper()
        return _call(reader, letter + "_" if is_family else full, indices * is_family, order)
    if reader.next == "^" and (letter in _USUAL_FUNCTIONS or full in reader.notation.functions):
        is_before_bracket = reader.texts[group_end(reader.texts, reader.at + 1)] == "("
        if is_before_bracket and not _stands_alone(reader.notation.around, letter):
            message = f"a power of {full} may be an inverse, an iterate or a product"
            raise Declined(message, "ambiguous")
    if order:
        return Symbol(full + "'" * sum(int(part.name) for part in order))
    return Item(letter + "_", *indices) if indices else _plain(reader, full)


def _plain(reader: Reader, name: str) -> Expr:
    if name in CONSTANTS and name not in reader.bound and name not in reader.notation.variables:
        return CONSTANTS[name]
    return Symbol(name)


def _orders(reader: Reader, letter: str) -> list[Expr]:
    """The orders of the primes, and of the (n) of f⁽ⁿ⁾(x)."""
    orders: list[Expr] = []
    while reader.accept("'"):
        orders.append(Number("1"))
    if reader.ahead(3) == ["^", "{", "("]:
        end = group_end(reader.texts, reader.at + 1)
        inside = reader.texts[reader.at + 3 : end - 2]
        is_low = inside in (["1"], ["2"], ["3"], ["4"])
        is_function = letter in "fgh" or letter in reader.notation.functions
        if reader.texts[end - 2 : end + 1] == [")", "}", "("] and (is_low or is_function):
            reader.at = end
            orders.append(reader.read(inside))
    return orders


def _subscript(reader: Reader) -> list[str]:
    if reader.next == "^":  # x^2_n is x_n^2
        texts, start = reader.texts, reader.at
        middle = group_end(texts, start + 1)
        if texts[middle] == "_":
            end = group_end(texts, middle + 1)
            texts[start:end] = texts[middle:end] + texts[start:middle]
    return reader.enclosed() if reader.accept("_") else []


def _indices(reader: Reader, subscript: list[str]) -> list[Expr]:
    """None for a label, such as the + of ρ₊ or the word of x_max."""
    if all(map(is_letter, subscript)):
        return [Symbol(letter) for letter in subscript]
    is_label = not any(is_letter(text) or is_number(text) for text in subscript)
    if is_label or len(split_conditional(subscript)) > 1:
        return []
    return reader.binding("i", lambda: reader.read_list(subscript))


def _is_applied(reader: Reader, letter: str, full: str) -> bool:
    """Whether the parenthesis after a name holds its arguments, rather than a second factor."""
    notation = reader.notation
    if full in notation.functions or (full != letter and letter + "_" in notation.functions):
        return True
    inside = reader.texts[reader.at + 1 : group_end(reader.texts, reader.at, "(", ")") - 1]
    if len(split_list(inside, ",", ";")) > 1 or len(split_conditional(inside)) > 1:
        return True
    if full in notation.variables or full in reader.bound or letter == "i":
        return False
    is_sum = len(split_at(inside[1:], {"+", "-"})) > 1
    if letter in _USUAL_FUNCTIONS or (not is_sum and name_end(inside) == len(inside)):
        return True
    if inside == ["0"] or (letter == "π" and len(inside) == 1):
        return True
    if letter in "πe" or _stands_alone(notation.around, letter):
        return False
    if is_sum:
        reader.doubt(f"{full}(…) may be a function or a product")
        notation.conventions.append(f"{full} as a factor")
    return not is_sum


def _stands_alone(sides: list[list[str]], letter: str) -> bool:
    """Whether the letter is somewhere written without a parenthesis after it."""
    for side in sides:
        for index, text in enumerate(side):
            if text == letter:
                end = index + name_end(side[index : index + 20])
                if side[end : end + 1] == ["^"] and letter in _USUAL_FUNCTIONS:
                    end = group_end(side, end + 1)
                if side[end : end + 1] != ["("]:
                    return True
    return False


def _call(reader: Reader, callee: str, indices: list[Expr], orders: list[Expr]) -> Expr:
    inside = reader.enclosed()
    if len(split_conditional(inside)) > 1:
        raise Declined(f"{callee.rstrip('_')}(… | …) is not known as a density")
    arguments = reader.read_list(inside)
    if not orders:
        return Call(callee, *indices, *arguments)
    if len(arguments) > 1:
        raise Declined("a prime does not say which variable is meant", "ambiguous")
    are_primes = all(order.name.isdigit() for order in orders)
    order = integer(sum(int(part.name) for part in orders)) if are_primes else add(*orders)
    return Derivative("·", Call(callee, *indices, Symbol("·")), arguments[0], order)

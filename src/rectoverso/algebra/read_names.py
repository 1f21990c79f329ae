"""Read what starts with a letter: a symbol, a constant, x_i, f'(x), or the n of n(n + 1)."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

from rectoverso.algebra import read_events
from rectoverso.algebra.functions import beta
from rectoverso.algebra.lexemes import WORD, group_end, is_letter
from rectoverso.algebra.spellings import ACCENTS
from rectoverso.algebra.statements import name_end, split_at, split_list
from rectoverso.algebra.tree import IMAGINARY, PI, Declined, E, Node, derivative, function, symbol

if TYPE_CHECKING:
    from rectoverso.algebra.reader import Reader

CONSTANTS = {"e": E, "π": PI, "i": IMAGINARY}
_USUAL_FUNCTIONS = frozenset("fghoFGHOPQTΦΨ")
_AFTER_A_DIFFERENTIAL = frozenset("xyztuvθ(")
_ANY_CONSTANT = ("cste", "cte", "cst", "const", "constant", "constante")
MAX_ORDER = 4


def spelled(texts: list[str]) -> str:
    """Lexemes as they are shown to the author, and as they are compared."""
    text = "".join(texts).replace(WORD, "").replace(r"\mid", "|")
    for command, accent in ACCENTS.items():
        while (start := text.find(command + "{")) >= 0:
            letter = start + len(command) + 1
            text = text[:start] + text[letter : letter + 1] + accent + text[letter + 1 :]
    return unicodedata.normalize("NFC", text.replace("{", "").replace("}", ""))


def family(name: str) -> str:
    """The x of x_i."""
    return name.partition("_")[0]


def name(reader: Reader) -> Node:
    letter = reader.take()
    if letter[0] == WORD:
        letter = letter[1:].strip()
        if not letter[:1].isalpha():
            raise Declined(f"“{letter}” is not understood here")
        if not reader.notation.knows(letter) and letter.lower() not in _ANY_CONSTANT:
            reader.doubt(f"nothing says what “{letter}” is")
        return _decorated(reader, letter, is_word=True)
    if letter == "d" and reader.next in _AFTER_A_DIFFERENTIAL:
        if reader.texts[reader.at - 2] not in ("a", "b", "c"):
            raise Declined("differentials are only understood in integrals and derivatives")
    elif letter in "Δδ" and (is_letter(reader.next) or reader.next == "("):
        raise Declined(f"{letter} may be an operator here")
    return _special(reader, letter) or _decorated(reader, letter)


def _special(reader: Reader, letter: str) -> Node | None:
    """Letters that are also the names of well-known functions."""
    if letter not in "ΓζBβCEPV" or reader.notation.knows(letter):
        return None
    start = reader.at
    if letter == "C" and reader.next in ("_", "^"):
        below, above = reader.scripts()
        if below and above:
            return _combinations(reader, below, above)
    elif letter in "EPV":
        reader.at -= 1
        if node := read_events.plain_operator(reader):
            return node
    elif reader.next == "(":
        arguments = reader.read_list(reader.enclosed())
        if letter in "Γζ" and len(arguments) == 1:
            return function("gamma" if letter == "Γ" else "zeta", *arguments)
        if letter in "Bβ" and len(arguments) == 2:
            return beta(*arguments)
    reader.at = start
    return None


def _combinations(reader: Reader, below: list[str], above: list[str]) -> Node:
    """C_n^k in France, but C_k^n in some other places."""
    size, chosen = reader.read(below), reader.read(above)
    are_numbers = size.name.isdigit() and chosen.name.isdigit()
    if (are_numbers and int(size.name) < int(chosen.name)) or (
        above == ["n"] and below[0] in "kpr"
    ):
        raise Declined("which script of C is the size of the set is not clear")
    if above == ["2"] and not are_numbers and not {"n", "m", "N"} & set(below):
        reader.doubt("C may be a constant that is squared")
    return function("binomial", size, chosen)


def accented(reader: Reader) -> Node:
    accent = reader.take()
    inside = reader.enclosed()
    if accent == r"\bar" and _is_conjugate(reader, inside):
        return function("conj", reader.read(inside))
    if name_end(inside) != len(inside) or not inside:
        raise Declined("an accent over an expression is not understood")
    if len(inside) > 1:
        reader.texts[reader.at : reader.at] = inside[1:]
    return _decorated(reader, spelled([accent, "{", inside[0], "}"]))


def _is_conjugate(reader: Reader, inside: list[str]) -> bool:
    """A bar is a mean, a complement or a repeating decimal too: it takes a z or an i to tell."""
    letters = {text for side in reader.notation.around for text in side}
    if inside[:1] == ["z"] or {"z", "w"} & letters & set(inside):
        return spelled([r"\bar", "{", *inside, "}"]) not in reader.notation.variables
    return "i" in inside and "_" not in inside


def _decorated(reader: Reader, letter: str, *, is_word: bool = False) -> Node:
    if reader.next not in ("_", "^", "'", "("):
        return _plain(reader, letter)
    order = _primes(reader)
    subscript = _subscript(reader)
    order += _primes(reader)
    full = f"{letter}_{spelled(subscript)}" if subscript else letter
    indices = _indices(reader, subscript)
    if reader.next == "(" and (order or is_word or _is_applied(reader, letter, full)):
        if any(text.islower() and is_letter(text) for text in subscript):
            return _call(reader, letter + "_", indices, order)
        return _call(reader, full, [], order)
    if reader.next == "^" and (letter in _USUAL_FUNCTIONS or full in reader.notation.functions):
        is_before_bracket = reader.texts[group_end(reader.texts, reader.at + 1)] == "("
        if is_before_bracket and not _stands_alone(reader.notation.around, letter):
            raise Declined(f"a power of {full} may be an inverse, an iterate or a product")
    if order:
        return symbol(full + "'" * order)
    return Node("item", tuple(indices), full) if subscript else _plain(reader, letter)


def _plain(reader: Reader, letter: str) -> Node:
    if letter in CONSTANTS and letter not in reader.bound + tuple(reader.notation.variables):
        return CONSTANTS[letter]
    return symbol(letter)


def _primes(reader: Reader) -> int:
    order = 0
    while reader.accept("'"):
        order += 1
    match reader.ahead(7):
        case ["^", "{", "(", "1" | "2" | "3" | "4" as digit, ")", "}", "("]:
            reader.at += 6
            order += int(digit)
    if order > MAX_ORDER:
        raise Declined("the derivative is of too high an order")
    return order


def _subscript(reader: Reader) -> list[str]:
    if reader.next == "^":  # x^2_n is x_n^2
        texts, start = reader.texts, reader.at
        middle = group_end(texts, start + 1)
        if texts[middle] == "_":
            end = group_end(texts, middle + 1)
            texts[start:end] = texts[middle:end] + texts[start:middle]
    return reader.enclosed() if reader.accept("_") else []


def _indices(reader: Reader, subscript: list[str]) -> list[Node]:
    if all(map(is_letter, subscript)):
        return [symbol(letter) for letter in subscript]
    if not any(map(is_letter, subscript)) and not subscript[0].isdigit():
        return []
    outer, reader.bound = reader.bound, (*reader.bound, "i")
    indices = reader.read_list(subscript)
    reader.bound = outer
    return indices


def _is_applied(reader: Reader, letter: str, full: str) -> bool:
    """Whether the parenthesis after a name holds its arguments, rather than a second factor."""
    notation = reader.notation
    if full in notation.functions or letter + "_" in notation.functions:
        return True
    inside = reader.texts[reader.at + 1 : group_end(reader.texts, reader.at, "(", ")") - 1]
    if len(split_list(inside, ",", ";", r"\mid")) > 1 or inside.count("|") == 1:
        return True
    if full in notation.variables or full in reader.bound or letter == "i":
        return False
    is_sum = len(split_at(inside[1:], {"+", "-"})) > 1
    if letter in _USUAL_FUNCTIONS or (not is_sum and name_end(inside) == len(inside)):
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


def _call(reader: Reader, callee: str, indices: list[Node], order: int) -> Node:
    inside = reader.enclosed()
    if r"\mid" in inside or inside.count("|") == 1:
        raise Declined(read_events.CONDITIONING)
    arguments = reader.read_list(inside)
    if not order:
        return Node("call", (*indices, *arguments), callee)
    if len(arguments) > 1:
        raise Declined("a prime does not say which variable is meant")
    return differentiated(Node("call", (*indices, symbol("·")), callee), order, arguments[0])


def differentiated(body: Node, order: int, point: Node) -> Node:
    """The derivative of a body in the placeholder `·`, at a point."""
    for _ in range(order - 1):
        body = derivative(body, "·")
    return Node("derivative", (body, point), "·")


RULES = dict.fromkeys(ACCENTS, accented)

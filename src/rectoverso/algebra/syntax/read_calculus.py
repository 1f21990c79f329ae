"""Read what binds a variable: sums, products, limits, integrals and derivatives."""

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Call,
    Div,
    Expr,
    Integral,
    Item,
    Limit,
    Mul,
    Neg,
    Primitive,
    Product,
    Ranged,
    Sum,
    Symbol,
    add,
    derivative,
    find,
    integer,
    sub,
    substitute,
)
from rectoverso.algebra.syntax.lexemes import group_end, is_letter
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import Interval, NumberSet, read_set
from rectoverso.algebra.syntax.statements import split_list

_UNKNOWN_RANGE = "the range of the sum or product is not understood"
_SIDES = {"+": ONE, "-": Neg(ONE)}


def read_body(reader: Reader, variable: str) -> Expr:
    """The product that follows a sign such as Σ."""
    return reader.binding(variable, lambda: reader.signed(reader.product))


@extension.operand(r"\sum", r"\prod")
def _series(reader: Reader) -> Expr | None:
    kind = Sum if reader.take() == r"\sum" else Product
    below, above = reader.scripts()
    if above is None and len(below or ()) <= 1:
        return _over_sample(reader, kind, below[0] if below else "i")
    match below:
        case [*low, "≤", first, "<" | "≤" | "," as sign, second, "≤", last] if not above:
            if not (is_letter(first) and is_letter(second)):
                raise Declined(_UNKNOWN_RANGE)
            start, high = reader.read(low), reader.read([last])
            body = reader.binding(second, lambda: read_body(reader, first))
            ends = {"<": sub(Symbol(second), ONE), "≤": Symbol(second), ",": high}
            return kind(second, kind(first, body, start, ends[sign]), start, high)
    if not (bounds := _range(reader, below or [], above)):
        return None
    variable, lower, upper = bounds
    if Neg(INFINITY) in (lower, upper) or lower == INFINITY:
        raise Declined("a sum or a product from or to -∞ is not understood")
    body = read_body(reader, variable)
    if kind is Product and any(node.name == variable for node in find(Product, body)):
        raise Declined("where the first product ends is ambiguous: add parentheses", "ambiguous")
    return kind(variable, body, lower, upper)


def _over_sample(reader: Reader, kind: type[Ranged], index: str) -> Expr | None:
    r"""`\sum y_i`, as statisticians write it."""
    body = read_body(reader, index)
    if not any(Symbol(index) in item.args for item in find(Item, body)):
        return None
    reader.notation.conventions.append(f"{index} from 1 to n")
    return kind(index, body, ONE, Symbol("n"))


def _range(
    reader: Reader, below: list[str], above: list[str] | None
) -> tuple[str, Expr, Expr] | None:
    match below:
        case [variable, "=", *lower] if above and is_letter(variable):
            return variable, reader.read(lower), reader.read(above)
        case [variable, "≥" | ">" as sign, *lower] if not above and is_letter(variable):
            start = reader.read(lower)
            return variable, start if sign == "≥" else Add(start, ONE), INFINITY
        case [variable, "∈", r"\mathbb{N}", *star] if not above and star in ([], [*"^{·}"]):
            return variable, ONE if star else ZERO, INFINITY
    match split_list(below, "≤"):
        case [lower, [variable], upper] if not above and is_letter(variable):
            return variable, reader.read(lower), reader.read(upper)
    return None


def read_approach(reader: Reader, target: list[str]) -> tuple[Expr, Expr]:
    """The point of 0⁺, and the side that it is approached from."""
    if target[-4:-2] == ["^", "{"] and target[-2] in _SIDES:
        return reader.read(target[:-4]), _SIDES[target[-2]]
    return reader.read(target), ZERO


@extension.operand(r"\lim")
def _limit(reader: Reader) -> Expr:
    reader.take()
    below, above = reader.scripts()
    match split_list(below if below and not above else [], r"\\", ","):
        case [[variable, "→", *target]] if is_letter(variable):
            point, side = read_approach(reader, target)
        case [[variable, "→", *target], [same, "<" | ">" | "≠" as sign, *bound]] if (
            same == variable
        ):
            point = reader.read(target)
            side = {">": ONE, "<": Neg(ONE), "≠": ZERO}[sign if bound == target else "≠"]
        case _:
            raise Declined("the limit does not say what tends to what")
    # `\lim_{x \to 0} x + \cos x` reaches as far as its variable does.
    terms = [read_body(reader, variable)]
    while reader.next in ("+", "-") and _next_term_uses(reader, variable):
        reader.doubt("how far the limit reaches is not written")
        terms.append(read_body(reader, variable))
    body = add(*terms)
    if isinstance(body, Sum) and (body.high, point) == (Symbol(variable), INFINITY):
        series = body.with_args(body.body, body.low, INFINITY)
        if variable not in series.free:
            return series
    return Limit(variable, body, point, side)


def _next_term_uses(reader: Reader, variable: str) -> bool:
    rest = reader.texts[reader.at :]
    return variable in rest and r"\lim" not in rest


def read_integrand(reader: Reader) -> Expr:
    """Read up to the d of the differential, and take that too."""
    reader.open_integrals += 1
    body = ONE if reader.at_differential() else reader.sum()
    if not reader.at_differential():
        raise Declined("the integral is not closed by a differential such as dx")
    reader.take()
    reader.open_integrals -= 1
    return body


@extension.operand(r"\int")
def _integral(reader: Reader) -> Expr | None:
    reader.take()
    below, above = reader.scripts()
    if variable := _differential_in_numerator(reader):
        body = reader.product()
    else:
        body, variable = read_integrand(reader), reader.take()
    if reader.next in ("(", "_") or variable in "eiπ" or not is_letter(variable):
        return None
    if below is None and above is None:
        return Primitive(variable, body, Symbol(variable))
    if below and above:
        return Integral(variable, body, reader.read(below), reader.read(above))
    match read_set(reader, below or []):
        case NumberSet("R"):
            return Integral(variable, body, Neg(INFINITY), INFINITY)
        case NumberSet("R+" | "R+*"):
            return Integral(variable, body, ZERO, INFINITY)
        case Interval() as interval:
            return Integral(variable, body, *interval.args)
    return None


def _differential_in_numerator(reader: Reader) -> str | None:
    r"""Take the dx out of `\int \frac{x\,dx}{1 + x^2}`."""
    if reader.next != r"\frac":
        return None
    start = reader.at + 2
    end = group_end(reader.texts, start - 1) - 1
    match reader.texts[start:end]:
        case [*factors, "d", variable] if is_letter(variable):
            reader.texts[start:end] = factors or ["1"]
            return variable
    return None


@extension.operand(r"\frac")
def _fraction(reader: Reader) -> Expr:
    reader.take()
    above, below = reader.enclosed(), reader.enclosed()
    mark = above[0] if above else ""
    if mark in ("d", "∂") and below[:1] == [mark] and len(below) > 1 and below[1][0] not in "+-^":
        return _derivative(reader, above[1:], below)
    return Div(reader.read(above), reader.read(below))


@extension.operand("d")
def _with_a_slash(reader: Reader) -> Expr | None:
    """dy/dx and d/dx."""
    for size in (0, 1):
        *above, slash, mark, variable = reader.ahead(size + 4)[1:]
        if (slash, mark) == ("/", "d") and all(map(is_letter, (*above, variable))):
            reader.at += size + 4
            return _derivative(reader, above, [mark, variable])
    return None


@extension.operand("∂")
def _with_a_subscript(reader: Reader) -> Expr | None:
    """∂ₓ, ∂²ₓ and ∂_xy."""
    reader.take()
    names, order = reader.scripts()
    if not names or not all(map(is_letter, names)):
        return None
    names = names * 2 if order == ["2"] and len(names) == 1 else names
    if order not in (None, [str(len(names))]):
        return None
    above = ["^", "{", str(len(names)), "}"] if names[1:] else []
    return _derivative(reader, above, [text for name in names for text in ("∂", name)])


@extension.operand("D")
def _with_a_capital(reader: Reader) -> Expr | None:
    """D[sin x], as Italian schools write it."""
    reader.take()
    if reader.next not in ("[", "(") or reader.notation.knows("D"):
        return None
    inside = reader.enclosed()
    if {"f", "g"} & set(inside):
        reader.doubt("D may be the derivative")
    is_worked = "x" in inside and any(text == "^" or text[0] == "\\" for text in inside)
    return derivative(reader.read(inside), "x") if is_worked and "," not in inside else None


def _derivative(reader: Reader, above: list[str], below: list[str]) -> Expr:
    steps: list[tuple[str, Expr]] = []
    for part in split_list(below, below[0])[1:]:
        match part:
            case [variable] if is_letter(variable):
                steps.append((variable, ONE))
            case [variable, "^", "{", order, "}"] if is_letter(variable):
                steps.append((variable, reader.read([order])))
            case _:
                raise Declined("this derivative is not understood")
    orders = [order for _, order in steps]
    are_digits = all(order.name.isdigit() for order in orders)
    total = integer(sum(int(order.name) for order in orders)) if are_digits else add(*orders)
    order_mark = ["^", "{", total.name, "}"] if total != ONE else []
    if above[: len(order_mark)] != order_mark:
        raise Declined("the order of this derivative is not understood")
    operand = above[len(order_mark) :]
    closer = {"(": ")", "[": "]"}.get(reader.next) if not operand else None
    bracket_end = closer and group_end(reader.texts, reader.at, reader.next, closer)
    body = reader.read(operand) if operand else reader.signed(reader.product)
    if bracket_end and isinstance(body, Mul | Div) and reader.at > bracket_end:
        reader.doubt("how far the derivative reaches is not written")
    names = [variable for variable, _ in steps]
    if isinstance(body, Symbol) and body.name not in names:
        # dy/dx means that y depends on x, which only a definition can spell out.
        parameters = reader.notation.functions.get(body.name) or sorted(set(names))
        body = Call(body.name, *map(Symbol, parameters))
    elif isinstance(body, Item):
        raise Declined("the derivative of an indexed name is not understood")
    elif below[0] == "d" and (hidden := body.free & set("yuvfg") - {*names}):
        body = substitute(body, {name: Call(name, Symbol(names[0])) for name in hidden})
        reader.doubt(f"{min(hidden)} may or may not depend on {names[0]}")
    for variable, order_in_it in steps:
        body = derivative(body, variable, order_in_it)
    parameters = reader.notation.functions.get(operand[0], ()) if len(operand) == 1 else ()
    if parameters and reader.next == "(":
        point = reader.read_list(reader.enclosed())
        if len(point) != len(parameters):
            raise Declined(f"{operand[0]} has the wrong number of arguments")
        return substitute(body, dict(zip(parameters, point, strict=True)))
    return body

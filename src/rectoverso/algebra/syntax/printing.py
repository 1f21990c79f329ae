"""Expressions as TeX, with Greek letters and signs as characters, for verdicts and hints."""

from rectoverso.algebra.syntax.expressions import (
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Call,
    Cases,
    Compare,
    Derivative,
    Div,
    Expr,
    Function,
    Item,
    Limit,
    Mul,
    Neg,
    Number,
    Or,
    PlusMinus,
    Power,
    Ranged,
    Symbol,
    substitute,
)
from rectoverso.algebra.syntax.functions import FUNCTIONS, OPEN_BASE

_MIRRORED = {"<": ">", "≤": "≥"}
_SIDES = {ONE: "^+", Neg(ONE): "^-"}


def tex(node: Expr) -> str:
    """Different expressions look different, so that the text can also serve as a name."""
    match node:
        case Symbol() | Number():
            return node.name
        case Add(parts):
            first, *others = (_wrapped(part, Add) for part in parts)
            signed = (f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in others)
            return first + "".join(signed).replace(r"+ \pm", r"\pm")
        case Neg(term):
            return "-" + _wrapped(term, Add, Neg)
        case Mul(factors):
            return _product(factors)
        case Div(Function("log", [argument]), Function("log", [base])) if base == OPEN_BASE:
            return rf"\log({tex(argument)})"
        case Div(numerator, denominator):
            return rf"\frac{{{tex(numerator)}}}{{{tex(denominator)}}}"
        case Power(base, exponent):
            shown = _wrapped(base, Add, Neg, Mul, Div, Power, Ranged)
            return (f"({shown})" if shown[-2:-1] == "^" else shown) + _script("^", tex(exponent))
        case Function(name, arguments):
            if name == "factorial":
                return _wrapped(arguments[0], Add, Neg, Mul, Div, Power) + "!"
            texts = list(map(tex, arguments))
            template: str = FUNCTIONS[name].template
            return template.format(*texts, all=", ".join(texts))
        case Item(_, indices):
            return node.name[:-1] + _script("_", ",".join(map(tex, indices)))
        case Call(name, [index, *arguments]) if name.endswith("_"):
            return f"{tex(Item(name, index))}({', '.join(map(tex, arguments))})"
        case Call(name, arguments):
            return f"{name}({', '.join(map(tex, arguments))})"
        case Compare(Number() as left, "<" | "≤" as sign, right) if right.free:
            return f"{tex(right)} {_MIRRORED[sign]} {tex(left)}"
        case Compare(left, sign, right):
            return f"{tex(left)} {sign} {tex(right)}"
        case Or([Compare(), *_] as parts):
            return " or ".join(_wrapped(part, And, Or) for part in parts)
        case And(parts) | Or(parts):
            sign = " ∩ " if isinstance(node, And) else " ∪ "
            return sign.join(_wrapped(part, And, Or) for part in parts) or "Ω∅"[sign == " ∪ "]
        case Cases():
            return _cases(node)
        case Derivative():
            return _derivative(node)
        case Limit():
            point = tex(node.point) + _SIDES.get(node.side, "")
            return rf"\lim_{{{node.name} \to {point}}} {_wrapped(node.body, Add)}"
        case Ranged() | PlusMinus():
            body, *rest = node.args
            return node.template.format(_wrapped(body, Add), *map(tex, rest), name=node.name)
    if node.template:
        return node.template.format(*map(tex, node.args), name=node.name)
    arguments_shown = f"({', '.join(map(tex, node.args))})" if node.args else ""
    return node.shown() or (node.name or type(node).__name__) + arguments_shown


def _wrapped(node: Expr, *kinds: type[Expr]) -> str:
    return f"({tex(node)})" if isinstance(node, kinds) else tex(node)


def _script(mark: str, text: str) -> str:
    return mark + (text if len(text) == 1 else f"{{{text}}}")


def _product(factors: tuple[Expr, ...]) -> str:
    text = ""
    for factor in factors:
        part = _wrapped(factor, Add, Neg, Mul)
        if text and (part[0].isdigit() or (text[-1].isdigit() and isinstance(factor, Div))):
            text += r" \cdot "
        elif text and part[0] != "(" and not (text[-1].isalnum() and part[0].isalpha()):
            text += " "
        text += part
    return text


def _cases(node: Cases) -> str:
    if node.args[::2] == (ONE, ZERO) and node.args[3] == TRUE:
        return rf"𝟙_{{{tex(node.args[1])}}}"
    rows = zip(node.args[::2], node.args[1::2], strict=True)
    lines = (f"{tex(value)} & {'' if test == TRUE else tex(test)}" for value, test in rows)
    return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}"


def _derivative(node: Derivative) -> str:
    order = "" if node.order == ONE else _script("^", tex(node.order))
    if node.name == "·" and node.body.args[-1:] == (Symbol("·"),):
        name, bracket, rest = tex(substitute(node.body, {"·": node.point})).partition("(")
        return name + (f"^{{({tex(node.order)})}}" if order else "'") + bracket + rest
    text = rf"\frac{{d{order}}}{{d{node.name}{order}}} {_wrapped(node.body, Add, Neg)}"
    return text if node.point == Symbol(node.name) else f"{text} |_{{{tex(node.point)}}}"

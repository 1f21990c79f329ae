"""Trees and numbers as plain text, for the detail of a verdict."""

from typing import Any

from rectoverso.algebra.tree import Node

_BINDING = {"or": 0, "and": 0, "compare": 1, "add": 2, "neg": 3, "mul": 4, "div": 4, "pow": 5}
_JOINERS = {"or": " or ", "and": " and ", "add": " + ", "mul": "·", "div": "/", "pow": "^"}
_MIRRORED = {"<": ">", "≤": "≥"}


def show(node: Node, context: int = 0) -> str:
    """Different trees look different, so that the text can also serve as a name."""
    if not node.args:
        return node.name or node.op
    binding = _BINDING.get(node.op)
    if binding is None:
        arguments = ", ".join(map(show, node.args))
        if node.name == "fabs":
            return f"|{arguments}|"
        label = node.name if node.op in ("function", "call") else f"{node.op} {node.name}".strip()
        if node.op == "item":
            return _indexed(node)
        return f"{label}({arguments})"
    parts = [show(arg, binding + 1) for arg in node.args]
    if node.op == "neg":
        text = "-" + parts[0]
    elif node.op != "compare":
        text = _JOINERS[node.op].join(parts).replace("+ -", "- ")
    elif node.name in _MIRRORED and node.args[0].op == "number":
        text = f"{parts[1]} {_MIRRORED[node.name]} {parts[0]}"
    else:
        text = f" {node.name} ".join(parts)
    return f"({text})" if binding < context else text


def _indexed(item: Node) -> str:
    # From the indices rather than the name, which a substitution leaves behind.
    indices = ",".join(show(index, _BINDING["pow"]) for index in item.args)
    return f"{item.name.partition('_')[0]}_{indices}"


def show_number(value: Any, digits: int = 6) -> str:
    if value.imag and abs(value.imag) > abs(value.real) * 1e-20:
        real = show_number(value.real, digits) if abs(value.real) > abs(value) * 1e-20 else "0"
        return f"{real} + {show_number(value.imag, digits)}i".replace("+ -", "- ")
    value = value.real
    if abs(value) == float("inf"):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int | float):
        return f"{value:.{digits}g}"
    return str(value.context.nstr(value, digits)).removesuffix(".0")


def show_apart(left: Any, right: Any) -> tuple[str, str]:
    """Both numbers, with as many digits as it takes to tell them apart."""
    if min(abs(left), abs(right)) < max(abs(left), abs(right)) * 1e-20 < 1e-10:
        left, right = (0, right) if abs(left) < abs(right) else (left, 0)
    for digits in (6, 12, 24, 60):
        shown = show_number(left, digits), show_number(right, digits)
        if shown[0] != shown[1]:
            return shown
    return show_number(left), show_number(right)

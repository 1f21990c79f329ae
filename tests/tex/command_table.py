"""Derives tex/commands.json by trying each of MathJax's commands. Run it to write the file."""

import json
from collections import defaultdict
from pathlib import Path

from rectoverso.tex import mathjax

TABLE = Path(mathjax.__file__).with_name("commands.json")
UNKNOWN = r"\nosuchcommand"
# Simple samples pass with these, but their arguments follow a grammar of their own.
IRREGULAR = r"""
    \\ \not \ce \pu \bbox \class \cssId \href \style \enclose \textcolor \texttip \mathmakebox
    \substack \crampedsubstack \Set \set \Braket \braket CD prooftree flalign flalign*
"""


def parses(*formulas):
    return all(mathjax.judge(formula) is None for formula in formulas)


def trips_on_unknown(formula):
    rejection = mathjax.judge(formula)
    return rejection is not None and rejection.id == "UndefinedControlSequence"


def call(name, *arguments):
    return name + "".join(f"{{{argument}}}" for argument in arguments) + " "


def arguments_of(name):
    """One letter an argument: m for maths, t for text, d for a delimiter. None if irregular."""
    if parses(name, f"{{{name}}}") and trips_on_unknown(call(name, UNKNOWN)):
        return ""
    if parses(f"{name}(", rf"{name}\langle") and not parses(f"{name} x") and not parses(name):
        return "d"
    if parses(call(name, UNKNOWN + " & ^ #")) and trips_on_unknown(call(name, f"${UNKNOWN}$")):
        return "t"
    for count in (1, 2):
        filled = [
            "",
            r"^a",
            "'",
            r"a\over b",
            r"\displaystyle a|b",
            "1",
            r"\left(a\middle|b\right)",
        ]
        if (
            all(parses(call(name, *[argument] * count) + r"\over c") for argument in filled)
            and not parses(f"{{{call(name, *'x' * (count - 1))}}}")
            and trips_on_unknown(call(name, *[UNKNOWN] * count))
            and parses(name + r"\alpha" * count, name + " 1" * count)
        ):
            return "m" * count
    return None


def signature(name):
    """The arguments, a colon, then the traits that tex/commands.py explains."""
    arguments = arguments_of(name)
    if arguments is None:
        return "?"
    samples = {"m": ("y^a_b", ""), "t": ("y", "y"), "d": ("(", "(")}
    full, empty = (call(name, *(samples[kind][i] for kind in arguments)) for i in (0, 1))
    if not parses(full * 2):
        is_infix = not arguments and parses(f"a{full}b") and "Ambig" in mathjax.judge(full * 2).id
        return "infix" if is_infix else "?"
    if not parses(
        rf"\begin{{aligned}}a{full}&{full}[\\{full}*\end{{aligned}}",
        rf"\left({full}\middle|{full}\right)\frac{{{full}}}{{a{full}\over b}}",
    ):
        return "?"
    traits = {
        "s": parses(f"x^{full}_{empty}y^{empty}_b"),
        "b": parses(f"x^a_b{full}^c_d{empty}_c^d{full}'{full}_a'"),
        "l": parses(rf"{full}\limits^a_b{empty}\nolimits_a^b"),
        "w": "m" in arguments and not parses(call(name, *["x^ab^c"] * len(arguments))),
    }
    return f"{arguments}:{''.join(trait for trait, holds in traits.items() if holds)}"


def layout(name):
    def block(body, spec=""):
        return rf"\begin{{{name}}}{spec}{body}\end{{{name}}}"

    grid = r"a&b&c&d&e\\f\\&"
    if not trips_on_unknown(block(rf"a&{UNKNOWN}")) and parses(block("a&b")):
        return "?"
    if parses(block(grid) + "^a_b", block(""), block(block("x^a_b") + "^a_b")):
        return "grid" if trips_on_unknown(block(UNKNOWN)) else "columns"
    if parses(block(grid, "{c|l}") + "^a_b", block(block("x", "{c}"), "{c}")):
        return "columns"
    if parses(block(grid), block("")):
        return "display grid"
    return "display" if parses(block("a"), block("")) else "?"


def grouped(names, classify):
    groups = defaultdict(list)
    for name in names:
        groups["?" if name in IRREGULAR.split() else classify(name)].append(name)
    return dict(sorted(groups.items()))


def command_names():
    macros = {f"\\{name}" for name in mathjax.names("macro") if not name.startswith("\\")}
    delimiters = {name for name in mathjax.names("delimiter") if name.startswith("\\")}
    return sorted(macros | delimiters)


def derive():
    return {
        "commands": grouped(command_names(), signature),
        "delimiters": mathjax.names("delimiter"),
        "environments": grouped(mathjax.names("environment"), layout),
    }


if __name__ == "__main__":
    TABLE.write_text(json.dumps(derive(), indent=0) + "\n", encoding="utf-8")

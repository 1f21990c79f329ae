"""The rows and the sides of a display; a chain of equalities as the steps of a derivation."""

import re
from typing import NamedTuple

from rectoverso.core.model import Step
from rectoverso.importers.texts import text
from rectoverso.tex.tokens import split

_ALIGNED = re.compile(r"\\begin\{(align(?:ed)?\*?|split|eqnarray\*?)\}(.*)\\end\{\1\}[\s.,]*", re.S)
_RELATION = re.compile(
    r"[=<>]|:=|\\(?:[lg]eq?(?:slant)?|approx|propto|equiv|sim(?:eq)?|subset(?:eq)?|[lg]t"
    r"|overset|stackrel|iff|implies|Leftrightarrow|Rightarrow)(?![a-zA-Z])"
)
_REASON = re.compile(r"(?:\\q?quad\s*+\(?\\text|\\tag\*?)\{((?:[^{}]|\{[^{}]*+\})*+)\}\)?[\s.,]*+$")
_WORDS = re.compile(r"(?:\\q?quad|[\s(])*+\\text\{([^{}]*+)\}[\s).,]*+")
_ABOVE = (r"\overset", r"\stackrel")
_OPENERS = frozenset(("{", "(", r"\{", r"\begin", r"\left"))
_CLOSERS = frozenset(("}", ")", r"\}", r"\end", r"\right"))
_QUANTIFIERS = (r"\forall", r"\exists")
_SEPARATORS = frozenset((",", ":", r"\quad", r"\qquad", r"\;", "\\ "))


class Chain(NamedTuple):
    start: str
    """The left side and its relation, as TeX."""
    steps: tuple[Step, ...]


def read_chain(tex: str) -> Chain | None:
    """None unless every row goes on from the one before, as a system's rows do not."""
    rows = rows_of(unaligned(tex))
    if rows and len(rows[0]) == 1 and len(rows) > 2 and not rows[1][0]:
        rows[:2] = [[rows[0][0], *rows[1][1:]]]  # the left side has a row to itself
    if len(rows) < 2 or any(len(row) < 2 for row in rows) or not rows[0][0]:
        return None
    if any(row[0] for row in rows[1:]):
        return None
    steps: list[tuple[str, str]] = []
    for _, formula, *notes in rows:
        if _RELATION.fullmatch(formula) and notes:  # eqnarray gives the relation its own column
            formula = f"{formula} {notes.pop(0)}"
        formula, hint = _reasoned(formula, " ".join(notes).strip())
        if _RELATION.match(formula):
            steps.append((formula, hint))
        elif steps:
            steps[-1] = f"{steps[-1][0]} {formula}", hint or steps[-1][1]
        else:
            return None
    relation = _RELATION.match(steps[0][0])
    if len(steps) < 2 or not relation:
        return None
    sign = "=" if relation[0] in _ABOVE else relation[0]
    return Chain(
        f"{rows[0][0]} {sign}",
        tuple(Step(text(hint), text(f"$${formula}$$")) for formula, hint in steps),
    )


def unaligned(tex: str) -> str:
    aligned = _ALIGNED.fullmatch(tex)
    return aligned[2] if aligned else tex


def display(tex: str) -> str:
    """Sphinx aligns the rows of a bare formula, which MathJax alone would not."""
    if ("&" in tex or "\\\\" in tex) and sum(map(len, rows_of(tex))) > 1:
        tex = f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}"
    return f"$$\n{tex}\n$$" if "\n" in tex else f"$${tex}$$" if tex else ""


def left_side(tex: str) -> str:
    """A formula as far as its first equality or inequality, or nothing if it has none."""
    rows = rows_of(unaligned(tex))
    tokens = split(" ".join(rows[0]) if rows else "")
    depth, end = 0, 0
    for index, token in enumerate(tokens):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if not depth and index and _RELATION.fullmatch(token) and token not in _ABOVE:
            # In `\forall x > 0, f(x) = 1`, the first relation is part of the question.
            is_bound = _is_quantified(tokens[end:index])
            end = index + 1
            if not is_bound:
                return "".join(tokens[:end]).strip()
    return ""


def _is_quantified(tokens: list[str]) -> bool:
    last = max((i for i, token in enumerate(tokens) if token in _QUANTIFIERS), default=None)
    return last is not None and _SEPARATORS.isdisjoint(tokens[last:])


def rows_of(tex: str) -> list[list[str]]:
    """The cells of each row, not counting those of a matrix or of cases within."""
    rows: list[list[list[str]]] = [[[]]]
    depth = 0
    for token in split(re.sub(r"\\\\\[[\d.-]+\w\w\]", r"\\\\", tex)):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if token == "\\\\" and not depth:
            rows.append([[]])
        elif token == "&" and not depth:
            rows[-1].append([])
        elif token[0] != "%":
            rows[-1][-1].append(" " if token.isspace() else token)
    written = (["".join(cell).strip() for cell in row] for row in rows)
    return [row for row in written if any(row)]


def _reasoned(formula: str, note: str) -> tuple[str, str]:
    """The formula, and in Markdown the reason that stands in its margin."""
    hint = ""
    if note:
        words = _WORDS.fullmatch(note)
        hint = words[1] if words else f"${note}$"
    elif (reason := _REASON.search(formula)) and re.search(r"[^\W\d]{3}", reason[1]):
        formula, hint = formula[: reason.start()], reason[1]
    hint = hint.strip()
    if hint.startswith("(") and hint.find(")") == len(hint) - 1:
        hint = hint[1:-1]
    formula = re.sub(r"(?<!\\)(?<!\\right)[.,]$", "", formula.strip())
    return formula + " " * formula.endswith("\\"), hint

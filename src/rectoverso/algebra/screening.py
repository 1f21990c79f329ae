"""What the default check looks at. The raw text tells, which spares most cards any reading.

A slip leaves both sides with nearly the same letters, while a definition or a law brings new ones.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rectoverso.algebra.asking import answers
from rectoverso.algebra.findings import Passage

_ANSWERS = ("verso", "step", "cloze")
_GREEK = "alpha beta gamma delta varepsilon theta lambda mu nu rho sigma tau varphi phi omega Sigma"
_LETTERS = {letter: letter for letter in "abcfghlmnpqrstuvwxyzABDFGHJLMNQRSUWXYZ"} | dict(
    zip(("\\" + name for name in _GREEK.split()), "αβγδεθλμνρστφϕωΣ", strict=True)
)
"""Not those that are often a constant, an index or an operator."""
_LETTERS |= {letter: letter for letter in _LETTERS.values()}

_SIGN = re.compile(r"[=≈]|\\approx|\\simeq|\\sim(?![a-z])|\\equiv")
_LOGICAL = re.compile(
    r"\\(?:neg|lnot|l?or|vee)\b.*\\(?:iff|L(?:ongl)?eftrightarrow)|\\(?:iff|L(?:ongl)?eftrightarrow).*\\(?:neg|lnot)"
)
_ASIDE = re.compile(
    r"""(?=[\\=acelorst]) (?:  # the first character of each branch, to pass over the others quickly
      \\(?:begin|end|label|tag|eqref|text\w*|operatorname|mathrm(?=\{\w\w))\*?\{(?!Var|Cov|Pr)[^{}]*\}
    | \\(?:left|right|math\w\w|[,;!]) | (?<=V)ar | (?<=C)ov | (?<=P)r
    | (?<!\\)(?:sin|cos|tan|ln|log|exp)
    | =(?=[^()[\]=]*[)\]]) )""",
    re.VERBOSE,
)
"""Words, and the = of an event."""
_SUBSCRIPT = re.compile(r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w|\\[a-zA-Z]+)")
_BREAK = re.compile(r"\\q?quad|\\Rightarrow|\\implies|\\Leftrightarrow|\\iff|,\s*\\[;\s]")
_CONTINUES = re.compile(r"(?:[\s&]|\\begin\{\w+\*?\})*(?:[=≈]|\\approx)")
_ROW = re.compile(r"\\\\(?=\s*[^\s&=+-])")
_TOKEN = re.compile(r"\\[a-zA-Z]+|[^\s{}&]")
_NAME = re.compile(
    r"[\s&{]*(?:\\(?:bar|hat|tilde|math\w+)\s*\{?)?(\\?[^\W\d_]+)[}_'\s]*(\([^()|]*\))?[\s&]*"
)
_NUMERICAL_ORDER = re.compile(r"\d[\s})!]*(?:[<>≤≥≠]|\\[lgn](?:t|e|eq|eqslant)(?![a-zA-Z]))")
_BLANK = re.compile(r"(?:=|=[\s\\,;]*\\[a-z]*dots|square)[\s?\\,;]*$")
_USE = re.compile(r"['(]|\\nabla")
_ORDER = re.compile(r"[<>≤≥≠]|\\[lgn](?:t|e|eq|eqslant)(?![a-zA-Z])")
_HAS_A_LAW = re.compile(r"\\(?:sim|hookrightarrow)")
_FIRST_NAME = re.compile(r"\s*(?:\\(?:math\w+|bar)\s*\{?)?(\\[a-z]+|\w)")
_COMMANDS = "sum prod int lim partial var cov nabla det"
_OPERATORS = frozenset([*"d'CEVPH𝔼ℙ∇∂", *("\\" + name for name in _COMMANDS.split())])
_NEVER_DEFINED = frozenset({*"EVPe∇", r"\pi", r"\Gamma", r"\nabla", r"\det"})
_SHORT = 90
"""In tokens. Only a step of plain algebra is examined at any length."""
_SHORT_FORMULA = 300
"""In characters. A longer one is a page of a book, rather than an identity to learn."""
_IN_CONTEXT = frozenset({"|", r"\mid", r"\vert", "T", r"\top", "E", "𝔼"})
_CONDITIONING = frozenset({"|", r"\mid", r"\vert", r"\cap", "∩", r"\sum", r"\int"})


def are_comparable(left: Sequence[str], right: Sequence[str], formula: str) -> bool:
    """Whether two sides have the same letters, but for those that an operator accounts for."""
    on_left, on_right = _letters(left), _letters(right)
    is_short = len(left) + len(right) <= _SHORT and len(formula) <= _SHORT_FORMULA
    if on_left == on_right:
        # Capitals, transposes and conditions rest on a context.
        return is_short or not (any(map(str.isupper, on_left)) or _IN_CONTEXT.intersection(left))
    if on_right < on_left:
        return is_short and (not _OPERATORS.isdisjoint(left) if on_right else not _is_opaque(left))
    is_expansion = on_left < on_right and len(on_right - on_left) == 1 and bool(on_left)
    return is_short and is_expansion and not _CONDITIONING.isdisjoint(right)


def _is_opaque(side: Sequence[str]) -> bool:
    """Whether a number on the other side only tells its value, as in 𝔼(X) = 0 and Σ pᵢ = 1."""
    names = [at for at, token in enumerate(side) if token in _LETTERS]
    is_single = (len(names) == 1 or "+" not in side) and not {"(", "[", "_"}.isdisjoint(side)
    return is_single and any(side[at][-1].isupper() or "_" in side[at + 1 : at + 2] for at in names)


def _letters(tokens: Iterable[str]) -> set[str]:
    return {_LETTERS[token] for token in _LETTERS.keys() & tokens}


def worth_reading(passages: Sequence[Passage], has_given: bool = False) -> set[tuple[int, int]]:
    """The passage and the position of each formula that the default check should read.

    A `given` may account for any letter.
    """
    found = answers(passages)
    for index, passage in enumerate(passages):
        if passage.part in _ANSWERS:
            is_asked = has_given or _fills_blank(passages[0], passage)
            for position, formula in enumerate(passage.formulas):
                if is_asked or _may_hold_a_slip(formula, passages, index):
                    found.add((index, position))
    return found


def _may_hold_a_slip(formula: str, passages: Sequence[Passage], index: int) -> bool:
    if not _SIGN.search(formula):
        if len(formula) > _SHORT_FORMULA or not _ORDER.search(formula):
            return _LOGICAL.search(formula) is not None
        chains = (_ORDER.split(part) for part in _BREAK.split(formula))
        letters = ([_letters(_TOKEN.findall(side)) for side in chain] for chain in chains)
        is_numerical = _NUMERICAL_ORDER.search(formula) is not None
        return any(a == b and (a or is_numerical) for chain in letters for a, b in pairwise(chain))
    if _CONTINUES.match(formula) or _is_about_a_law(formula, passages[0]):
        return True
    bare = _ASIDE.sub(" ", _SUBSCRIPT.sub("_ ", formula))
    rows = [bare] if "matrix}" in formula or "cases}" in formula else _ROW.split(bare)
    for statement in (part for row in rows for part in _BREAK.split(row)):
        first, *others = sides = _SIGN.split(statement)
        if others and (name := _NAME.fullmatch(first.replace(r"\nabla", ""))):
            if _is_defined(name[1], passages[: index + 1 if _USE.search(first) else 1], formula):
                return True
            if r"\nabla" not in first and _is_definition(name, others[0]):
                sides = others
        tokens = map(_TOKEN.findall, sides if len(sides) > 1 else ())
        if any(are_comparable(left, right, formula) for left, right in pairwise(tokens)):
            return True
    return False


def _is_definition(name: re.Match[str], value: str) -> bool:
    """Unless the name comes back as it is, as in x = e^{ln x} and Γ(x) = (x - 1) Γ(x - 1)."""
    is_recurring = name[1] in (value if name[2] else value.replace(name[1] + "_", ""))
    is_recurring &= bool(name[2]) or "_" not in name[0]
    return name[1] not in _NEVER_DEFINED and not is_recurring


def _is_defined(name: str, passages: Sequence[Passage], formula: str) -> bool:
    """Whether another formula starts with the name, as f(x) = … for f′(x)."""
    return any(
        other is not formula
        and other.lstrip().startswith(name)
        and ("=" in other or "mapsto" in other)
        for passage in passages
        for other in passage.formulas
    )


def _is_about_a_law(formula: str, question: Passage) -> bool:
    """𝔼[X] = λ² brings a letter that X ~ 𝒫(λ) accounts for."""
    for other in question.formulas if len(formula) <= _SHORT_FORMULA else ():
        name = other is not formula and _HAS_A_LAW.search(other) and _FIRST_NAME.match(other)
        if name and name[1] in formula.partition("=")[0]:
            return True
    return False


def _fills_blank(question: Passage, answer: Passage) -> bool:
    is_alone = len(answer.formulas) == 1 and bool(question.formulas)
    return is_alone and _BLANK.search(question.formulas[-1][-30:]) is not None

"""Presentation MathML as TeX. Signs stay the characters that they are, which MathJax draws."""

import re
from collections.abc import Callable

from bs4.element import Tag

from rectoverso.importers.html.parsing import parse
from rectoverso.importers.texts import clean
from rectoverso.tex.commands import KNOWN

_MATH = re.compile(r"<math[\s>](?:(?!</?math[\s>]).)*+</math\s*>", re.DOTALL | re.IGNORECASE)
_SPELLINGS = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}%#&_$"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", "")  # the invisible operators
    | {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", "\xa0": "~", "−": "-", "′": r"\prime "}
    | {"∑": r"\sum ", "∏": r"\prod ", "∫": r"\int "}
)
_FUNCTION = re.compile(
    r"(?:arc)?(?:sin|cos|tan|cot)h?|sec|csc|exp|l[gn]|log|lim|m(?:ax|in)|sup|inf|det|dim|ker|gcd|arg|deg"
)
_FONTS = {
    "normal": "mathrm",
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
_ACCENTS = {
    (element, sign): command
    for element, signs, command in (
        ("mover", "¯‾―_\u0304\u0305", "overline"),
        ("mover", "^ˆ\u0302", "hat"),
        ("mover", "~˜\u0303", "tilde"),
        ("mover", "→\u20d7", "vec"),
        ("mover", "˙.\u0307", "dot"),
        ("mover", "¨\u0308", "ddot"),
        ("mover", "⏞", "overbrace"),
        ("munder", "¯‾―_\u0332", "underline"),
        ("munder", "⏟", "underbrace"),
    )
    for sign in signs
}
_TAKES_LIMITS = re.compile(r"\\(?:sum|prod|int|lim|max|min|sup|inf|(?:over|under)brace\{.*)|[⋃⋂⨁∮]")
_SCRIPTS = {
    "msub": "_",
    "msup": "^",
    "msubsup": "_^",
    "munder": "_",
    "mover": "^",
    "munderover": "_^",
}
_FENCES = {"(": ")", "[": "]", r"\{": r"\}", "|": "|", "‖": "‖"}
_ATOM = re.compile(r"\\[a-zA-Z]+|\d+|.|\\\w+\{[^{}]*\}")


def with_tex(html: str, replacement: Callable[[str, bool], str]) -> str:
    """Replace each `<math>`, given its TeX and whether it is a display."""

    def replaced(found: re.Match[str]) -> str:
        math = parse(found[0]).find("math")
        if not math:
            return found[0]
        given = math.find("annotation", encoding=re.compile("(?i)tex$"))
        tex = given.get_text() if given else str(math.get("alttext", "")) or _tex(math)
        tex = clean(tex).strip()
        return tex and replacement(tex, math.get("display") == "block")

    return _MATH.sub(replaced, html)


def _tex(element: Tag) -> str:
    name, children = element.name, element.find_all(recursive=False)
    if name.startswith("annotation") or name in ("none", "mprescripts"):
        return ""
    if name == "mspace":
        return r"\,"
    if name in ("mi", "mn", "mo", "mtext", "ms") or not children:
        return _token(element)
    parts = [_tex(child).strip() for child in children]
    first, second = (*parts, "")[:2]
    if name in _SCRIPTS:
        return _scripted(name, parts, children[-1].get_text().strip())
    if name == "mmultiscripts":
        split = next((i for i, c in enumerate(children) if c.name == "mprescripts"), len(parts))
        after, before = (
            "".join(f"{{}}_{{{a}}}^{{{b}}}" for a, b in zip(some[::2], some[1::2], strict=False))
            for some in (parts[1:split], parts[split + 1 :])
        )
        return f"{before}{{{first}}}{after}"
    if name == "mfrac":
        has_bar = not re.fullmatch(r"0\D*", str(element.get("linethickness")))
        return rf"\frac{{{first}}}{{{second}}}" if has_bar else rf"{{{first} \atop {second}}}"
    if name == "mroot":
        return rf"\sqrt[{{{second}}}]{{{first}}}"
    if name == "mtable":
        return rf"\begin{{matrix}} {' '.join(parts)} \end{{matrix}}"
    if name in ("mtr", "mlabeledtr"):
        return " & ".join(parts[name != "mtr" :]) + r" \\"
    if name == "mfenced":
        opening, closing = str(element.get("open", "(")), str(element.get("close", ")"))
        inside = f"{_spelt(str(element.get('separators', ','))[:1])} ".join(parts)
        parts = [_spelt(opening), inside, _spelt(closing)]
    command = {"msqrt": "sqrt", "mphantom": "phantom", "menclose": "boxed"}.get(name)
    return rf"\{command}{{{_row(parts)}}}" if command else _row(parts)


def _row(parts: list[str]) -> str:
    """Brackets grow around what is tall, as they do in MathML."""
    row = " ".join(filter(None, parts))
    if parts[0] in _FENCES and re.search(r"\\(?:frac|begin|atop)", row):
        inside = parts[1:-1]
        if parts[-1] == _FENCES[parts[0]] and inside and parts[-1] not in inside:
            return rf"\left{parts[0]} {' '.join(inside)} \right{parts[-1]}"
        if parts[0] == r"\{" and r"\}" not in parts:
            return rf"\left{row} \right."
    return row


def _scripted(name: str, parts: list[str], last_sign: str) -> str:
    base, *scripts = parts
    if accent := _ACCENTS.get((name, last_sign)):
        return rf"\{accent}{{{base}}}"
    pairs = zip(_SCRIPTS[name], scripts, strict=False)
    if name.startswith("msu") or _TAKES_LIMITS.fullmatch(base):
        is_whole = _ATOM.fullmatch(base) or _TAKES_LIMITS.fullmatch(base)
        return (base if is_whole else f"{{{base}}}") + "".join(f"{s}{{{x}}}" for s, x in pairs)
    for sign, script in pairs:
        base = rf"\{'under' if sign == '_' else 'over'}set{{{script}}}{{{base}}}"
    return base


def _token(element: Tag) -> str:
    text = re.sub(r"[ \t\n]+", " ", element.get_text())
    if element.name in ("mtext", "ms"):
        # MathJax shows the backslash of an escape in \text, so these signs stand outside it.
        pieces = enumerate(re.split(r"([\\{}%#&$]+)", text.replace("\xa0", " ")))
        return "".join(_spelt(x) if i % 2 else rf"\text{{{x}}}" for i, x in pieces if x)
    text, font = text.strip(" "), _FONTS.get(str(element.get("mathvariant")))
    if _FUNCTION.fullmatch(text) and f"\\{text}" in KNOWN:
        return f"\\{text}"
    if re.fullmatch("[a-zA-Z]{2,}", text):
        font = font or "mathrm"
    return rf"\{font}{{{_spelt(text)}}}" if font and text.isalnum() else _spelt(text)


def _spelt(signs: str) -> str:
    return signs.translate(_SPELLINGS)

"""A number as its cell's format shows it: `50%`, `1/3`, `12.50 €`.

A workbook does not say which signs its author's system puts between digits, so the decimal sign is
a point, and thousands are not grouped.
"""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|\[[^]]*\]|[_*].'
    r"|(?P<fraction>(?P<whole>[#0?]+(?:\\? )+)?[#0?]+/(?P<below>[1-9]\d*|[#0?]+))"
    r"|(?P<digits>(?:[#0?][#0?,]*)?\.[#0?]+|[#0?][#0?,]*)(?P<exponent>E[+-][0#]+)?"
    r"|(?P<general>General|@)|(?P<sign>.)",
    re.IGNORECASE,
)


def formatted(value: float, code: str) -> str:
    sections: list[list[re.Match[str]]] = [[]]
    for part in _PART.finditer(code):
        if part["sign"] == ";":
            sections.append([])
        else:
            sections[-1].append(part)
    # The second section is for negative numbers, and may mark them by its colour alone.
    has_own_section = value < 0 and len(sections) > 1
    parts = sections[has_own_section]
    numbers = [part for part in parts if part["fraction"] or part["digits"] or part["general"]]
    # Conditions, scaling and digits among words are rare; the value itself is never wrong.
    if len(numbers) != 1 or re.search(r"\[[<>=]", code) or numbers[0][0].endswith(","):
        return _general(value)
    size = abs(value) * 100 ** sum(part["sign"] == "%" for part in parts)
    shown = "".join(
        _number(size, part)
        if part is numbers[0]
        else part[part.lastgroup]
        if part.lastgroup
        else ""
        for part in parts
    )
    is_signed = has_own_section and re.search("[-−(]", shown)
    return f"-{shown.strip()}" if value < 0 and not is_signed else shown


def _general(value: float) -> str:
    """A spreadsheet shows 15 digits at most, and so 0.1 + 0.2 as 0.3."""
    return f"{value:.15G}"


def _number(size: float, pattern: re.Match[str]) -> str:
    if pattern["general"]:
        return _general(size)
    if pattern["fraction"]:
        return _fraction(Fraction(size), pattern["below"], is_mixed=bool(pattern["whole"]))
    before, _, after = pattern["digits"].partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        style = "E" if pattern["exponent"] and size else "f"
        written = f"{Decimal(_general(size)):.{len(after)}{style}}"
    digits, mark, exponent = written.partition("E")
    whole, _, decimals = digits.partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    return f"{whole.zfill(before.count('0'))}.{decimals}".rstrip(".") + mark + exponent


def _fraction(size: Fraction, below: str, is_mixed: bool) -> str:
    if below[0] in "#0?":
        top, bottom = size.limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    else:
        top, bottom = round(size * int(below)), int(below)
    whole, rest = divmod(top, bottom)
    if not rest:
        return str(whole)
    return f"{whole} {rest}/{bottom}" if whole and is_mixed else f"{top}/{bottom}"

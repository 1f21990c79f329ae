"""HTML as people write it, where a `<` is as often "less than" as the start of a tag."""

import re
import warnings

from bs4 import BeautifulSoup
from bs4.element import Tag

from rectoverso.importers.prose import COMMENT

_DEEPEST = 100
_OPENING = re.compile(r"<([a-zA-Z][\w:-]*+)(?:(\s*+/?>)|\s++([^\s<>=]++)(\s*+=)?)?")
_CLOSING = re.compile(r"</([\w:-]++)")
_MAY_STAY_OPEN = re.compile(
    r"[biups]|br|hr|wbr|img|col|li|[uod]l|d[dt]|t[dhr]|t(?:able|body|head)|div|span|font|center"
    r"|em|strong|su[bp]|h[1-6]|pre|code|meta|link|input|source|html|body|mspace|none|mprescripts"
)
_FLAG = re.compile(
    r"\w+[-:].*|hidden|open|controls|autoplay|loop|nowrap|checked|disabled|async|defer|contenteditable|allowfullscreen|reversed"
)


def parse(html: str) -> BeautifulSoup:
    # Python's parser gives up at an unknown `<![`, and is quadratic in unclosed comments.
    html = COMMENT.sub("", html).replace("<!", "&lt;!")
    closed = set(_CLOSING.findall(html.lower()))
    html = _OPENING.sub(lambda m: m[0] if _is_tag(m, closed) else f"&lt;{m[0][1:]}", html)
    with warnings.catch_warnings(action="ignore"):  # about text that looks like a URL or XML
        soup = BeautifulSoup(html, "html.parser")
    _sanitize(soup)
    return soup


def _is_tag(opening: re.Match[str], closed: set[str]) -> bool:
    """`a<b and c>d` and `List<int>` hold none."""
    name, end, attribute, equals = opening.groups("")
    if not (end or equals or _FLAG.fullmatch(attribute)):
        return len(name) > 1 and bool(attribute) and name.lower() in closed
    return name.lower() in closed or bool(_MAY_STAY_OPEN.fullmatch(name.lower()))


def _sanitize(soup: BeautifulSoup) -> None:
    """Remove what markdownify would fail on: odd numbers, and nesting too deep to recurse into."""
    level: list[Tag] = [soup]
    for _ in range(_DEEPEST):
        level = [child for tag in level for child in tag.contents if isinstance(child, Tag)]
        if not level:
            return
        for tag in level:
            for name in ("start", "colspan"):
                if not re.fullmatch("[0-9]{1,2}", str(tag.get(name, "1"))):
                    del tag[name]
    for tag in level:
        tag.replace_with(tag.get_text())

"""markdownify, taught the Markdown of a deck file."""

import re
from collections.abc import Callable
from typing import Any

from bs4.element import NavigableString, PageElement, Tag
from markdownify import MarkdownConverter

from rectoverso.importers import prose
from rectoverso.importers.html.parsing import parse

_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*"}
_STARTS_A_LINE = ("br", "div", "p", "ul", "ol", "table", "pre", "hr", "blockquote")
_EDGES = re.compile(r"(\s*+)(.*\S)?(\s*+)", re.DOTALL)
_EMPTY_LINE = re.compile(r"<br>\n(?:[ \xa0]*+<br>\n)++")
_IDLE_BREAK = re.compile(r"<br>(?=[ \xa0]*+(?:\n[ \xa0]*+\n|\n?\Z))|^[ \xa0]*+<br>\n?", re.M)


class Converter(MarkdownConverter):
    def __init__(self, picture: Callable[[str, str], str], is_own: bool = False) -> None:
        super().__init__(bullets="-", heading_style="atx", table_infer_header=True)
        self._picture = picture
        self._is_own = is_own

    def markdown(self, html: str) -> str:
        soup = parse(html)
        # A formula copied from a page comes twice: as MathML, and drawn for the eye.
        for drawing in soup.find_all(True, {"aria-hidden": "true"}) if "aria-" in html else ():
            if "\ufdd0" not in drawing.get_text():
                drawing.extract()
        markdown: str = self.convert_soup(soup)
        if not self._is_own:
            markdown = _IDLE_BREAK.sub("", _EMPTY_LINE.sub("\n\n", markdown))
        return markdown if "```" in markdown else re.sub(r"\n\s*\n", "\n\n", markdown).strip()

    def escape(self, text: str, parent_tags: set[str]) -> str:
        escaped = prose.escape(text)
        return escaped.replace("|", r"\|") if "table" in parent_tags else escaped

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if "_noformat" in parent_tags or "_inline" in parent_tags:
            return text
        before = el.previous_sibling
        if before is None or getattr(before, "name", None) in _STARTS_A_LINE:
            return prose.escape_line_starts(text)
        return prose.escape_line_starts(f"x{text}")[1:]

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return f"\n{text}"
        return f"<br>{text}" if self._is_own or "_inline" in parent_tags else f"<br>\n{text}"

    def convert_template(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return self._picture(str(el["src"]), str(el.get("alt", ""))) if el.get("src") else ""

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        target = str(el.get("href", ""))
        if not re.match(r"(?i)https?:|mailto:|obsidian:|zotero:", target) or "\n\n" in text:
            return text
        address = re.sub(r"[\s()<>]", lambda found: f"%{ord(found[0]):02X}", target)
        return f"[{text}]({address})" if text.strip() else text

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        language = re.search(r"language-([\w+#-]+)", str(el.code.get("class")) if el.code else "")
        code = text.strip("\n").replace("\xa0", " ")
        return f"\n\n{prose.fenced(code, language[1] if language else '')}\n\n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        item: str = super().convert_li(el, text, parent_tags)  # type: ignore[misc]
        return f"{item}\n" if self._is_own and el.find("p", recursive=False) else item

    def _convert_style(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        edges: Any = _EDGES.fullmatch(text)
        before, inner, after = edges.groups("")
        if "_noformat" in parent_tags or not inner or "\n\n" in inner:
            return text
        opening = closing = _EMPHASIS.get(el.name, "")
        is_tag = self._is_own and el.name in ("b", "i")
        if not opening or is_tag or not _takes_stars(el, before, inner, after):
            name = {"strong": "b", "em": "i"}.get(el.name, el.name)
            opening, closing = f"<{name}>", f"</{name}>"
        return f"{before}{opening}{inner}{closing}{after}"

    convert_strong = convert_b = convert_em = convert_i = _convert_style
    convert_u = convert_sub = convert_sup = convert_mark = convert_kbd = _convert_style


def _takes_stars(element: Tag, before: str, inner: str, after: str) -> bool:
    """Whether Markdown would read stars around this text as emphasis."""

    def is_free(inside: str, gap: str, neighbour: PageElement | None, side: int) -> bool:
        if gap or neighbour is None:
            return True
        if isinstance(neighbour, Tag):
            return neighbour.name in _STARTS_A_LINE
        outside = str(neighbour)[side:][:1]
        return _is_wordlike(inside) or not _is_wordlike(outside)

    return (
        not inner.endswith("<br>")
        and is_free(inner[0], before, element.previous_sibling, -1)
        and is_free(inner[-1], after, element.next_sibling, 0)
    )


def _is_wordlike(character: str) -> bool:
    return character.isalnum() or character in ("\ufdd0", "\ufdd1")

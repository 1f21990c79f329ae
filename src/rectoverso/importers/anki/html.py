"""The HTML of an Anki field as Markdown."""

import re
from collections.abc import Callable
from html import unescape

from rectoverso.importers import prose, tidy
from rectoverso.importers.html import mathml
from rectoverso.importers.html.converter import Converter
from rectoverso.importers.texts import clean
from rectoverso.markup import placeholders
from rectoverso.markup.scanner import Maths, scan

_LATEX = r"\[(?P<tag>\$\$?|latex)\](?P<latex>(?:(?!\[/?(?P=tag)\]).)*+)\[/(?P=tag)\]"
_SPECIAL = re.compile(
    r"(?P<code><(?P<name>pre|code)\b(?:(?!</?(?P=name)\b).)*+</(?P=name)>)"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]"
    r"|<anki-mathjax(?P<block>[^<>]*+)>(?P<element>[^<]*+)</anki-mathjax>"
    rf"|\[sound:(?P<sound>[^\[\]]++)\]|{_LATEX}",
    re.DOTALL | re.IGNORECASE,
)
_BREAK = re.compile(r"(?:<(?:br|/?div|/?p|/?li|/?tr|hr)\b[^<>]*+>)++", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:span|font|[abiu]|em|strong|su[bp]|[uo]l|t[dh]|table|tbody|thead|h[1-6]|center|mark|o:p"
    r"|blockquote|small|big)(?:\s+[\w-]+=[^<>]*+)?>",
    re.IGNORECASE,
)
_MEDIUM = re.compile(r"<img\s[^<>]*+>|\[sound:[^\[\]]++\]", re.IGNORECASE)
_ONLY_IN_MATHS = re.compile(r"(?<!\\)[\^_]|\\(?!text|emph|underline|LaTeX)[a-zA-Z]{2}")
_OF_A_DOCUMENT = re.compile(
    r"(?<!\\)[%$]|\\[(\[]|\\(?:item|(?:sub)*section|includegraphics|begin\{(?!\w?matrix|cases|array|aligned))"
)
_BLOCK_EDGE = "\ue002"
_AROUND_A_BLOCK = re.compile(
    rf"(?:(?<!\s)\s*+(?:<br>\s*+)?)?{_BLOCK_EDGE}(?:\s|<br>|{_BLOCK_EDGE})*+"
)
_DRAWING = re.compile(r"\\(?:includegraphics|xymatrix|begin\{(?:\w*picture|\w*tikz\w*)\})")
_CLOZE_MARK = re.compile("\ue000([0-9]+)\ue001")
_HOLDS_TEX = re.compile(r"\\[a-zA-Z]|[\^_]")


class FieldConverter:
    def __init__(
        self, medium: tidy.Medium, *, is_own: bool = False, dollars_are_maths: bool = False
    ) -> None:
        self._medium = medium
        self._is_own = is_own
        """A field of our own is turned into the Markdown that gives it back exactly."""
        self._dollars_are_maths = dollars_are_maths
        self._converter = Converter(self._picture, is_own)
        self._placeholders: list[tuple[str, str]] = []
        """How each piece is best written, and how to write it if that would be misread."""

    def to_markdown(self, html: str) -> str:
        self._placeholders = []
        html = clean(html)
        if "<math" in html:
            html = mathml.with_tex(html, self._formula)
        html = _SPECIAL.sub(self._set_aside, html)
        if "$" in html and not self._is_own:
            html = self._without_dollar_maths(html)
        if "<" in html:
            markdown = self._converter.markdown(html)
        else:
            markdown = prose.escape_line_starts(prose.escape(unescape(html)))
        if not self._is_own:
            markdown = re.sub(r"(?<![«:;!?])\xa0(?![»:;!?])", " ", markdown)
        best, safe = (self._restored(markdown, choice) for choice in (0, 1))
        is_read_alike = best == safe or _texs(best) == _texs(safe)
        return clean(best if is_read_alike else safe).strip()

    def _restored(self, markdown: str, choice: int) -> str:
        text = placeholders.PLACEHOLDER.sub(
            lambda m: self._placeholders[int(m[1])][choice], markdown
        )
        return _AROUND_A_BLOCK.sub("\n\n", text) if _BLOCK_EDGE in text else text

    def _keep(self, best: str, safe: str = "") -> str:
        self._placeholders.append((best, safe or best))
        return placeholders.for_formula(len(self._placeholders) - 1)

    def _picture(self, written: str, alt: str) -> str:
        return self._keep(tidy.embed(written, re.sub(r"[\[\]\ufdd0\ufdd1]", "", alt), self._medium))

    def _set_aside(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["sound"]:
            return self._picture(unescape(found["sound"]), "")
        if (found["tag"] or "").lower() == "latex":
            # A template may put a whole field there, with its pictures.
            media = (_SPECIAL.sub(self._set_aside, m) for m in _MEDIUM.findall(found["latex"]))
            return "<br>".join((self._latex(_tex(_MEDIUM.sub("", found["latex"]))), *media))
        is_display = found["display"] or found["tag"] == "$$" or "block" in (found["block"] or "")
        return self._formula(_formula_of(found), bool(is_display))

    def _formula(self, tex: str, is_display: bool) -> str:
        if not tex.strip():
            return ""
        if self._is_own:
            tex = _without_added_braces(tex)
        else:
            tex = tex.replace("\xa0", " ").strip()
            tex += " " if tex.endswith("\\") else ""
        return self._keep(
            tidy.formula(tex, is_display), rf"\[{tex}\]" if is_display else rf"\({tex}\)"
        )

    def _latex(self, latex: str) -> str:
        """`[latex]` holds a piece of a document: words, and formulas among them."""
        from rectoverso.importers.latex import fragment

        if drawing := _DRAWING.search(latex):
            self._medium(drawing[0])  # which reports what a card cannot show
        if _ONLY_IN_MATHS.search(latex) and not _OF_A_DOCUMENT.search(latex):
            bare = prose.formulas(f"[latex]{latex}[/latex]")
            if bare and bare[0].tex:
                return self._formula(latex, is_display=False)
        # To LaTeX, the braces of a cloze are those of a group.
        marks = [piece for piece in scan(latex, clozes=True).pieces if not isinstance(piece, Maths)]
        for index, mark in reversed(list(enumerate(marks))):
            latex = f"{latex[: mark.start]}\ue000{index}\ue001{latex[mark.end :]}"
        syntax = {str(index): mark.syntax for index, mark in enumerate(marks)}
        markdown = _CLOZE_MARK.sub(lambda m: syntax.get(m[1], ""), fragment.to_markdown(latex))
        is_block = "\n\n" in markdown or re.match(r"[-|] |1\. |```", markdown)
        return self._keep(f"{_BLOCK_EDGE}{markdown}{_BLOCK_EDGE}" if is_block else markdown)

    def _without_dollar_maths(self, html: str) -> str:
        """Anki draws nothing between dollars, but add-ons do, and TeX there was meant as maths."""
        if "<code" in html:
            return html
        is_meant = self._dollars_are_maths or any(
            _HOLDS_TEX.search(maths.tex) for maths in prose.formulas(html)
        )

        def set_aside(maths: Maths) -> str | None:
            spans_markup = re.search(r'[\ufdd0"]', maths.tex)
            return None if spans_markup else self._formula(_tex(maths.tex), maths.display)

        return prose.with_formulas(html, set_aside) if is_meant else html


def formulas_in(html: str) -> list[str]:
    return list(filter(None, map(_formula_of, _SPECIAL.finditer(html))))


def without_formulas(html: str, is_unwanted: Callable[[str], bool]) -> str:
    return _SPECIAL.sub(lambda found: "" if is_unwanted(_formula_of(found)) else found[0], html)


def _formula_of(found: re.Match[str]) -> str:
    return _tex(found["inline"] or found["display"] or found["element"] or found["latex"] or "")


def _tex(html: str) -> str:
    return clean(unescape(_TAG.sub("", _BREAK.sub("\n", html))))


def _texs(markdown: str) -> list[str]:
    return [maths.tex for maths in prose.formulas(markdown)]


def _without_added_braces(tex: str) -> str:
    """A build wraps each cloze of a formula in braces, and the next would wrap it again."""
    if "{{c" not in tex:
        return tex
    pieces = scan(rf"\[{tex}\]", clozes=True).pieces
    opened, added = [], set[int]()
    for mark in pieces[0].marks if pieces and isinstance(pieces[0], Maths) else ():
        if mark.kind == "open":
            opened.append(mark.start)
        elif mark.kind == "close":
            start = opened.pop()
            if tex.endswith("{", 0, start) and tex.startswith("}", mark.end):
                added |= {start - 1, mark.end}
            elif tex.endswith("{}", 0, start):
                added |= {start - 2, start - 1}
    return "".join(character for index, character in enumerate(tex) if index not in added)

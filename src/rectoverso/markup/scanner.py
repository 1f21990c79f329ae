"""The one scanner that finds maths and clozes, for rendering, checking and importing alike."""

import re
from bisect import bisect_right
from typing import NamedTuple

from rectoverso.core.clozes import MOST_PROBLEMS, OPENING, ClozeReader, Mark
from rectoverso.core.diagnostic import TextDiagnostic


class Maths(NamedTuple):
    start: int
    end: int
    """`start:end` includes the delimiters."""
    tex: str
    tex_start: int
    """`tex` matches the text character for character from this offset on."""
    display: bool
    marks: tuple[Mark, ...] = ()
    """The clozes inside the formula, by their offsets in `tex`."""


class Scan(NamedTuple):
    pieces: list[Maths | Mark]
    """In order, and never overlapping. What lies between them is Markdown."""
    problems: list[TextDiagnostic]


_SIGNS = r"""
    \$\$?+ | \\[(\[] | \\begin\s?\{[a-zA-Z]++\*?\} | \\[^a-zA-Z] | ``*+
    | \]\((?!\$)[^\s()\[\]]*+\) | <https?://[^\s<>]*+> | \[(?:\$\$?|/?(?i:latex))\]
"""
_CLOZE_SIGNS = OPENING + " | :: | [{}]"
_SIGN = re.compile(_SIGNS, re.VERBOSE)
_SIGN_OR_CLOZE = re.compile(f"{_SIGNS} | {_CLOZE_SIGNS}", re.VERBOSE)
_CLOZE_IN_CODE = re.compile(_CLOZE_SIGNS, re.VERBOSE)
_CLOZE_IN_MATHS = re.compile(rf"\\. | {_CLOZE_SIGNS}", re.VERBOSE | re.DOTALL)

_PARAGRAPH_END = r"\n[ \t]*+\n"
# A formula may hold dollars of its own inside \text{…}.
_TEXT_GROUP = r"\\(?:text[a-z]{0,6}|[hmf]box|tag)\ ?\{(?:[^{}]|\{[^{}]*+\})*+\}"
_INLINE = re.compile(
    rf"(?:[^$\\\n]++ | {_TEXT_GROUP} | \\. | (?!{_PARAGRAPH_END})\n)++(?=\$)", re.VERBOSE | re.S
)
_CLOSED_BY = {
    "$$": re.compile(rf"(?:[^$\\]++ | {_TEXT_GROUP} | \\. | \$(?!\$))*+(?=\$\$)", re.X | re.S),
    r"\(": re.compile(rf"(?:[^\\]++ | {_TEXT_GROUP} | \\[^()])*+(?=\\\))", re.VERBOSE),
    r"\[": re.compile(r"(?:[^\\]++ | \\[^\[\]])*+(?=\\\])", re.VERBOSE),
}
_CLOSING = {"$$": "$$", r"\(": r"\)", r"\[": r"\]"}
# Anki's older notation, and the two environments of LaTeX that MathJax lacks.
_TAGGED = re.compile(r"\[(\$\$?|latex)\]((?:(?!\[/?\1\]).)*+)\[/\1\]", re.IGNORECASE | re.DOTALL)
_PLAIN_ENVIRONMENTS = ("{math}", "{displaymath}")
_HOLDS_FORMULA = re.compile(r"(?<!\\)(?:\$|\\[(\[])|^\s*\\begin")
_PROSE = re.compile(r"(?<![\\\w])[^\W\d_]{2,}\s+[^\W\d_]{2}")
_HOLDS_TEX = re.compile(r"[\\^_={}<>+]|\w\(|^\s*(?:[^\W\d]|[A-Z']+|d[txyz])\s*$")
_SYMBOL = re.compile(r"[\\^_]|\b[^\W\d]\b")
_AMOUNT_BEFORE = re.compile(r"(?<![\w^_+=*/{.,])(?<![a-zA-Z]-)\d[\d.,]*+[ \xa0\u202f]?\Z")
_AMOUNT_AFTER = re.compile(r"\d[\d.,]*+(?:[kKM]|bn)?(?![\w^_+=*\\(])")
_WORD = re.compile(r"(?<![\\\w{])[^\W\d_]{2,}")
# `1\)` is Markdown's way to start a line with "1)" and no list.
_ITEM_NUMBER = re.compile(r"^[-*+> \t]*\d+\Z", re.MULTILINE)
_INDENTED_BLOCK = re.compile(r"\n[> \t]*+\n[> ]*?(?: {4}|\t)")


def scan(text: str, *, clozes: bool = False) -> Scan:
    """Find the formulas of a text and, if asked, its clozes. Code is never maths."""
    if not clozes and "$" not in text and "\\" not in text and "[/" not in text:
        return Scan([], [])
    return _Scanner(text, clozes).run()


class _Scanner:
    def __init__(self, text: str, clozes: bool) -> None:
        self.text = text
        self.pieces: list[Maths | Mark] = []
        self.problems: list[TextDiagnostic] = []
        self.clozes = ClozeReader(self.problems) if clozes else None
        self.code_blocks = _code_blocks(text)
        self.unpaired_ticks: set[str] = set()
        self.latex_end = -1

    def run(self) -> Scan:
        text, position = self.text, 0
        search = (_SIGN_OR_CLOZE if self.clozes else _SIGN).search
        # Each unclosed formula costs a search to the end of the text, hence the cap.
        while (sign := search(text, position)) and len(self.problems) < MOST_PROBLEMS:
            start, first = sign.start(), sign[0][0]
            if self.code_blocks and (index := bisect_right(self.code_blocks, start)) % 2:
                position = self._code(start, self.code_blocks[index])
            elif first == "$" or first == "\\":
                position = self._maths(sign)
            elif first == "[":
                position = self._tagged(sign)
            elif first == "`":
                position = self._code_span(sign)
            elif self.clozes and (mark := self.clozes.read(sign)):
                self.pieces.append(mark)
                position = mark.end
            else:
                position = sign.end()
        if self.clozes and not self.problems:
            self.clozes.finish("close it with }}, and check that the braces inside it pair up")
        return Scan(self.pieces, self.problems)

    def _code_span(self, ticks: re.Match[str]) -> int:
        if ticks[0] not in self.unpaired_ticks:
            closing = re.compile(rf"(?<!`){ticks[0]}(?!`)|{_PARAGRAPH_END}")
            found = closing.search(self.text, ticks.end())
            if not found:
                self.unpaired_ticks.add(ticks[0])
            elif found[0][0] == "`":
                return self._code(ticks.start(), found.end())
        return ticks.end()

    def _code(self, start: int, end: int) -> int:
        if self.clozes:
            self.pieces += self.clozes.read_all(_CLOZE_IN_CODE, self.text, start, end, in_code=True)
        return end

    def _maths(self, sign: re.Match[str]) -> int:
        opening, start, after = sign[0], sign.start(), sign.end()
        if opening == "$":
            return self._dollar(start)
        if opening in _CLOSED_BY:
            if body := _CLOSED_BY[opening].match(self.text, after):
                return self._add(start, body.end() + 2, after, body.end(), opening != r"\(")
            hint = f"close it with {_CLOSING[opening]}"
        elif opening.startswith(r"\begin"):
            name = opening[opening.index("{") :]
            if end := self._end_of_environment(name, start):
                if name in _PLAIN_ENVIRONMENTS:
                    closing = self.text.rindex(r"\end", start, end)
                    return self._add(start, end, after, closing, name != "{math}")
                return self._add(start, end, start, end, True)
            hint = rf"close it with \end{name}"
        else:
            if opening == r"\)" and not _ITEM_NUMBER.search(self.text, max(start - 20, 0), start):
                message, hint = "no formula is open here", r"open it with \("
                self.problems.append(TextDiagnostic("unclosed-formula", message, start, 2, hint))
            return after
        return self._unclosed(start, after, hint)

    def _tagged(self, tag: re.Match[str]) -> int:
        """`[$]` holds a formula. `[latex]` holds a piece of a document, or a bare formula."""
        start, after = tag.span()
        if start == self.latex_end:
            return self._add(start, after, after, after, False)
        if not (found := _TAGGED.match(self.text, start)):
            return start + 1
        name, body = found.groups()
        words = re.sub(_TEXT_GROUP, "", body, flags=re.VERBOSE)
        is_bare = _HOLDS_TEX.search(body) and not (
            _HOLDS_FORMULA.search(words) or _PROSE.search(words)
        )
        if name[0] == "$" or is_bare:
            return self._add(start, found.end(), *found.span(2), name == "$$")
        # Each tag counts as an empty formula, which shows nothing.
        self.latex_end = found.end(2)
        return self._add(start, after, after, after, False)

    def _dollar(self, start: int) -> int:
        body = _INLINE.match(self.text, start + 1)
        if body and self._is_formula(start, body[0], body.end()):
            return self._add(start, body.end() + 1, start + 1, body.end(), False)
        if self._is_beside_amount(start):
            return start + 1
        hint = r"close it with $, with no blank just inside; or write \$ for a dollar sign"
        self._unclosed(start, start + 1, hint)
        return start + 1

    def _is_formula(self, start: int, tex: str, closing: int) -> bool:
        """Whether two dollars enclose maths, and not the words between two prices."""
        is_tight = not (tex[0].isspace() or tex[-1].isspace())
        if is_tight and not (tex[0].isdigit() or self.text[start - 1 : start].isdigit()):
            return True
        if tex.isspace():
            return False
        if not self._is_beside_amount(start):
            return is_tight or not self._opens_next(tex, closing)
        if self.text[start - 1 : start].isdigit() and _WORD.search(tex):
            return is_tight and bool(_HOLDS_TEX.search(tex))  # 5$, puis 10$
        if is_tight:
            before_amount = self.text[closing + 1 : closing + 2].isdigit()
            return not (before_amount and tex[0].isdigit() and not _HOLDS_TEX.search(tex))
        if not self._is_beside_amount(closing) and not _WORD.search(tex):
            return not self._opens_next(tex, closing)
        is_more_than_a_sum = _HOLDS_TEX.search(tex) and _SYMBOL.search(tex)  # 5 $ + 3 $ = 8 $
        return bool(is_more_than_a_sum) and not self._opens_next(tex, closing)

    def _opens_next(self, tex: str, closing: int) -> bool:
        """In `$a et $b$`, the second dollar opens a formula, so the first one is alone."""
        following = self.text[closing + 1 : closing + 2]
        if tex[-1].isspace() and (following.isalnum() or following == "\\"):
            return True
        is_padded = tex[0].isspace() and tex[-1].isspace()
        return is_padded and bool(_WORD.search(tex)) and not _HOLDS_TEX.search(tex)

    def _is_beside_amount(self, dollar: int) -> bool:
        text = self.text
        if _AMOUNT_AFTER.match(text, dollar + 1):
            return True
        is_near_digit = text[max(dollar - 2, 0) : dollar].strip()[-1:].isdigit()
        return is_near_digit and bool(_AMOUNT_BEFORE.search(text, max(dollar - 20, 0), dollar))

    def _end_of_environment(self, name: str, start: int) -> int | None:
        depth = 0
        for found in re.compile(rf"\\(begin|end)\s?{re.escape(name)}").finditer(self.text, start):
            depth += 1 if found[1] == "begin" else -1
            if not depth:
                return found.end()
        return None

    def _unclosed(self, start: int, end: int, hint: str) -> int:
        message = "this formula is never closed"
        self.problems.append(TextDiagnostic("unclosed-formula", message, start, end - start, hint))
        return end

    def _add(self, start: int, end: int, tex_start: int, tex_end: int, display: bool) -> int:
        tex = self.text[tex_start:tex_end]
        if "\n" in tex:
            tex = self._without_quote_marks(tex, start)
        marks: tuple[Mark, ...] = ()
        if self.clozes and "{{c" in tex:
            inner = ClozeReader(self.problems, tex_start)
            marks = tuple(inner.read_all(_CLOZE_IN_MATHS, tex, 0, len(tex)))
            inner.finish("a cloze that opens in a formula closes in it, with its braces paired")
        self.pieces.append(Maths(start, end, tex, tex_start, display, marks))
        return end

    def _without_quote_marks(self, tex: str, start: int) -> str:
        """Blank the `>` that carry a quotation across a formula's lines; offsets stay true."""
        lead = re.compile(r"[->*+ \t\d.)]*").match(self.text, self.text.rfind("\n", 0, start) + 1)
        depth = lead[0].count(">") if lead else 0
        if not depth:
            return tex
        return re.sub(rf"\n(?:[ \t]*>){{1,{depth}}}", lambda m: m[0].replace(">", " "), tex)


def _code_blocks(text: str) -> list[int]:
    """The offsets at which code blocks start and end, in turn."""
    if not ("```" in text or "~~~" in text or _INDENTED_BLOCK.search(f"\n\n{text}")):
        return []
    from rectoverso.markup.markdown import code_lines

    line_starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
    return [line_starts[line] for lines in code_lines(text) for line in lines]

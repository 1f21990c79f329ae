"""Blocks as a card's Markdown, with no role, label or code cell left in it."""

import re
import textwrap
from collections.abc import Mapping, Sequence

from rectoverso.importers import prose
from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.chapters.chains import rows_of
from rectoverso.importers.document import Document

UNKNOWN = "…"
"""Stands for a reference to something that the card cannot show."""

_BOLD = re.compile(r"(?<!\w)__(?=\w)|(?<=\w)__(?!\w)|</?b>")
_ROLE = re.compile(r"\{([\w:+-]++)\}(`{1,2})([^`]++)\2")
_TITLED = re.compile(r"(.*?\S)\s*<([^<>]+)>", re.DOTALL)
_REFERENCE = re.compile(r"\$?\\(?:eq)?ref\{([^{}]*+)\}\$?")
_LOCAL_LINK = re.compile(r"(?<!!)\[([^\[\]]*+)\]\((?!https?:|mailto:)#?([^()\s]*+)\)")
_APPARATUS = re.compile(r" ?\[(?:\^|@)[^\[\]]++\]|\{[#.][^{}\n]*+\}| ?\(\s*+\ufdd2\s*+\)| ?\ufdd2")
_MENTION = re.compile(r"(?<![\w/])@(\w(?:[\w:-]*\w)?)")
_SUBSTITUTION = re.compile(r"\{\{\s*+(\w+)\s*+\}\}")
_DROPPED = "\ufdd2"
_REFERRING = ("ref", "numref", "doc", "prf:ref", "eq", "math:numref", "any")
_TAGS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd"}
_LONGEST_QUOTED_FORMULA = 160


class Writer:
    def __init__(
        self, document: Document, blocks: Sequence[Block], substitutions: Mapping[str, str]
    ) -> None:
        self._document = document
        self._substitutions = substitutions
        self._targets = {block.label.lower(): block for block in walk(blocks) if block.label}

    def markdown(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def inline(self, written: str, line: int) -> str:
        written = _SUBSTITUTION.sub(lambda m: self._substitutions.get(m[1], m[0]), written)
        written = _REFERENCE.sub(self._tex_reference, _ROLE.sub(self._role, written))
        masked = prose.Masked(written)
        text = _LOCAL_LINK.sub(lambda link: link[1] or self._target(link[2], masked), masked.text)
        text = _MENTION.sub(lambda m: self._mention(m, masked), _APPARATUS.sub("", text))
        text = prose.tidy(masked, text, lambda name: self._picture(name, line))
        return masked.restore(_BOLD.sub("**", text)).replace(_DROPPED, "")

    def _block(self, block: Block) -> str:
        kind, line = block.kind, block.line
        if kind == "paragraph":
            return self.inline(block.text, line)
        if kind == "maths":
            return display(_REFERENCE.sub(r"\\ast", block.text))
        if kind == "code":
            return prose.fenced(block.text.rstrip(), block.name)
        if kind == "list":
            return "\n".join(self._item(block, number) for number in range(len(block.children)))
        if kind == "quote":
            return textwrap.indent(self.markdown(block.children), "> ", lambda _: True)
        if kind == "table":
            head, *rows = (f"| {' | '.join(self.cells(row))} |" for row in block.children)
            return "\n".join((head, "|---" * len(block.children[0].children) + "|", *rows))
        if block.name in ("figure", "image"):
            title = self.inline(f"![](<{block.text}>)", line)
        else:
            title = self.inline(block.text, line).replace("**", "")
            title = title and f"**{title}**"
        return "\n\n".join(filter(None, (title, self.markdown(block.children))))

    def cells(self, row: Block) -> list[str]:
        masks = (prose.Masked(self._block(cell)) for cell in row.children)
        return [mask.restore(mask.text.replace("|", r"\|")) for mask in masks]

    def _item(self, items: Block, index: int) -> str:
        bullet = "- " if items.name == "-" else f"{index + 1}. "
        content = self.markdown(items.children[index].children)
        return bullet + textwrap.indent(content, " " * len(bullet)).lstrip()

    def _picture(self, written: str, line: int) -> str | None:
        """A draft does without a missing picture: most are drawn by code that is not run."""
        return self._document.medium(written, line, is_optional=True)

    def _role(self, role: re.Match[str]) -> str:
        name, content = role[1], role[3]
        titled = _TITLED.fullmatch(content[:300])
        if name in ("math", "m"):
            return f"${content.strip()}$"
        if name.startswith(("cite", "footcite", "glue", "eval")):
            return _DROPPED
        if name in _TAGS:
            return f"<{_TAGS[name]}>{content}</{_TAGS[name]}>"
        if titled and not re.search(r"%s|\{n", titled[1]):
            return titled[1]
        if name in _REFERRING:
            return self._target(titled[2] if titled else content)
        is_code = name.rpartition(":")[2] in ("code", "func", "class", "meth", "mod", "file")
        return f"`{content.lstrip('~')}`" if is_code else content

    def _mention(self, found: re.Match[str], masked: prose.Masked) -> str:
        return self._target(found[1], masked) if found[1].lower() in self._targets else found[0]

    def _tex_reference(self, found: re.Match[str]) -> str:
        return found[0] if found[0].count("$") == 1 else self._target(found[1])

    def _target(self, label: str, masked: prose.Masked | None = None) -> str:
        """What a reference points to: a card cannot send its reader to equation (3)."""
        block = self._targets.get(label.strip().lower())
        if block is None:
            return UNKNOWN
        if block.kind == "maths":
            tex = " ".join(block.text.split()).rstrip(".,")
            is_short = len(tex) <= _LONGEST_QUOTED_FORMULA and not re.search(
                r"\\\\|\\tag|ref\{", tex
            )
            shown = f"${tex}$" if is_short else UNKNOWN
        elif block.text and block.name not in ("figure", "image") and block.kind != "paragraph":
            shown = _ROLE.sub(r"\3", block.text[:200])
        else:
            shown = UNKNOWN
        return masked.hide(shown) if masked else shown


def display(tex: str) -> str:
    """Sphinx aligns the rows of a bare formula, which MathJax alone would not."""
    if ("&" in tex or "\\\\" in tex) and sum(map(len, rows_of(tex))) > 1:
        tex = f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}"
    return f"$$\n{tex}\n$$" if "\n" in tex else f"$${tex}$$"

"""Markdown in its dialects as blocks, whose text is still as its author wrote it."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from rectoverso.core import limits
from rectoverso.importers import prose
from rectoverso.importers.chapters import divs, kinds
from rectoverso.importers.chapters.blocks import Block, formula, walk
from rectoverso.importers.document import Document
from rectoverso.markup.scanner import scan
from rectoverso.tex.commands import ENVIRONMENTS

_DIRECTIVE = re.compile(r"\s*\{\s*\.?([\w:-]+)[^{}]*\}(.*)|\s*([\w:-]+)(.*)")
_OPTION = re.compile(r"\s*:?([\w-]+):(?:\s+(.*))?")
_CALLOUT = re.compile(r"\[!(\w+)\][-+]?[ \t]*(.*)\n?")
_OPENING = re.compile(r"\$\$|\\\[|\\begin(\{[a-zA-Z]+\*?\})")
_EQUATION_LABEL = re.compile(r"\s*+(?:\(([\w:. -]++)\)|\{#([\w:.-]++)\})[ \t]*+(?:\n|$)")
_DOLLARS = re.compile(r"\\.|`[^`]*+`|\$\$.*?\$\$|\$((?:[^$\\]|\\.)++)\$", re.DOTALL)
_CODE = ("code", "code-block", "sourcecode")
_NOT_FOR_READING = re.compile(
    r"code-cell|raw|eval-rst|toctree|tableofcontents|contents|bibliography|index|only|include"
    r"|literalinclude|grid-item-card|glue.*|mermaid|tikz|youtube|iframe|embed|jupyter.*"
    r"|python|r|julia|bash|sh|sql|stan|rcpp|ojs|dot|css|js|webr.*|pyodide.*"
)
_LAYOUT = ("div", "container", "tab-set", "tab-item", "tabbed", "tabs", "tab", "toggle", "grid")
_ROW_WITH_MATHS = re.compile(r"^[ \t>]*+\|.*\$.*", re.MULTILINE)
_COMMENT = re.compile(rf"^[ \t]*+{prose.COMMENT.pattern}", re.DOTALL | re.MULTILINE)
_BAR = "\ufdd9"
_DEEPEST = 12


def parse_document(document: Document) -> tuple[Block, ...]:
    body = "\n".join(document.lines[document.first_line :])
    body = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)
    return parse(body, document.first_line)


def parse(text: str, first_line: int = 0, depth: int = 0) -> tuple[Block, ...]:
    tokens: list[Token] = []
    _PARSER.block.parse(_ROW_WITH_MATHS.sub(_with_bars_hidden, text), _PARSER, {}, tokens)
    for token in tokens:
        token.content = token.content.replace(_BAR, "|")
    return _Builder(first_line, depth).blocks(SyntaxTreeNode(tokens))


class _Builder:
    def __init__(self, first_line: int, depth: int) -> None:
        self.first_line = first_line
        self.depth = depth

    def blocks(self, parent: SyntaxTreeNode) -> tuple[Block, ...]:
        blocks: list[Block] = []
        target = ""
        for node in parent.children:
            for block in self._read(node):
                blocks.append(block._replace(label=block.label or target))
            target = node.content if node.type == "myst_target" else ""
        return tuple(blocks)

    def _read(self, node: SyntaxTreeNode) -> Iterator[Block]:
        kind, line = node.type, self.first_line + (node.map[0] if node.map else 0)
        if kind == "heading":
            title, label = divs.without_attributes(_inline(node))
            yield Block(kind, line, title, name=node.tag, label=label)
        elif kind in ("paragraph", "display"):
            yield from _paragraphs(_inline(node) or node.content, line)
        elif kind in ("fence", "div"):
            yield from self._fence(node, line)
        elif kind == "code_block":
            yield Block("code", line, node.content)
        elif kind in ("bullet_list", "ordered_list"):
            bullet = "-" if kind == "bullet_list" else f"{node.attrs.get('start', 1)}."
            yield Block("list", line, "", self.blocks(node), bullet)
        elif kind == "list_item":
            yield Block("item", line, "", self.blocks(node))
        elif kind == "blockquote":
            yield _quote(self.blocks(node), line)
        elif kind == "admonition":
            title = next((_inline(n) for n in node.children if n.type == "admonition_title"), "")
            yield Block("directive", line, title, self.blocks(node), node.meta.get("tag", ""))
        elif kind == "table":
            yield Block(kind, line, "", tuple(b for n in node.children for b in self.blocks(n)))
        elif kind == "tr":
            cells = (Block("paragraph", line, _inline(cell)) for cell in node.children)
            yield Block("row", line, "", tuple(cells))
        elif kind == "dl":
            yield from self._terms(node)

    def _terms(self, node: SyntaxTreeNode) -> list[Block]:
        terms: list[Block] = []
        for child in node.children:
            if child.type == "dt":
                terms.append(Block("term", self.first_line + (child.map or [0])[0], _inline(child)))
            elif terms:
                terms[-1] = terms[-1]._replace(children=terms[-1].children + self.blocks(child))
        return terms

    def _fence(self, node: SyntaxTreeNode, line: int) -> Iterator[Block]:
        info = node.info.strip()
        found = _DIRECTIVE.match(info)
        name, title = (found[1] or found[3], found[2] or found[4] or "") if found else ("", "")
        name, title = name.lower(), title.strip()
        is_pandoc = info.startswith("{") and not divs.is_directive(info)
        is_class = info == name and (name.startswith("callout") or kinds.of_word(name))
        is_chunk = is_pandoc and info[1:2] != "."
        if (is_pandoc or is_class) if node.type == "div" else (is_chunk and kinds.of_word(name)):
            yield from self._div(divs.attributes(info), node.content, line)
        elif is_chunk:
            yield Block("cell", line, node.content if info.startswith("{=") else "")
        elif node.type == "div" or divs.is_directive(info) or info == "math":
            yield from self._directive(name or "div", title, node, line)
        else:
            yield Block("code", line, node.content, name=name)

    def _div(self, given: divs.Attributes, content: str, line: int) -> Iterator[Block]:
        children = parse(content, line + 1, self.depth + 1) if self.depth < _DEEPEST else ()
        if not given.name:
            yield from children
            return
        title = given.title
        if not title and children and children[0].kind == "heading":
            title, children = children[0].text, children[1:]
        yield Block("directive", line, title, children, given.name, given.label, given.about)

    def _directive(self, name: str, title: str, node: SyntaxTreeNode, line: int) -> Iterator[Block]:
        options, body, skipped = _options(node.content)
        label, start = options.get("label") or options.get("name", ""), line + 1 + skipped
        if name == "math":
            for tex in re.split(r"\n\s*\n", f"{title}\n{body}".strip()):
                yield formula(tex, line, label)
        elif name in _CODE:
            yield Block("code", line, body, name=title)
        elif _NOT_FOR_READING.fullmatch(name) or self.depth == _DEEPEST:
            yield Block("cell", line)
        elif name == "list-table":
            yield from _list_table(title, parse(body, start, self.depth + 1), line)
        elif name in _LAYOUT:
            yield from parse(body, start, self.depth + 1)
        elif name == "glossary" and "\n:" not in body:
            yield from self._glossary(body, start)
        else:
            title = options.get("title", title)
            children = parse(body, start, self.depth + 1)
            about = title if name == "solution" else ""
            yield Block("directive", line, title, children, name, label, about)

    def _glossary(self, body: str, start: int) -> Iterator[Block]:
        """Each term stands at the margin, above its indented definition."""
        line, done = start, 0
        for entry in re.finditer(r"^(\S.*)\n((?:[ \t]++\S.*\n?|[ \t]*+\n)*+)", body, re.MULTILINE):
            line, done = line + body.count("\n", done, entry.start()), entry.start()
            definition = parse(textwrap.dedent(entry[2]), line + 1, self.depth + 1)
            yield Block("term", line, entry[1].partition(" : ")[0], definition)


def _with_bars_hidden(row: re.Match[str]) -> str:
    """Those of `$|x|$` do not end a table's cell."""
    return prose.with_formulas(
        row[0], lambda maths: re.sub(r"(?<!\\)\|", _BAR, row[0][maths.start : maths.end])
    )


def _inline(node: SyntaxTreeNode) -> str:
    return node.children[0].content if node.children else ""


def _options(content: str) -> tuple[dict[str, str], str, int]:
    """A directive's options, its body, and the number of lines before the body."""
    lines = content.split("\n")
    if lines[0].strip() == "---" and "---" in (rest := [line.strip() for line in lines[1:]]):
        size = rest.index("---") + 2
    else:
        size = sum(1 for _ in takewhile(re.compile(r"\s*:[\w-]+:(?!\S)").match, lines))
    found = filter(None, map(_OPTION.fullmatch, lines[:size]))
    return {o[1]: (o[2] or "").strip(" \"'") for o in found}, "\n".join(lines[size:]), size


def _list_table(title: str, body: tuple[Block, ...], line: int) -> Iterator[Block]:
    """It is a list of rows, each a list of cells."""

    def cell(item: Block) -> Block:
        parts = (f"${b.text}$" if b.kind == "maths" else b.text for b in walk(item.children))
        return Block("paragraph", item.line, " ".join(" ".join(parts).split()))

    lists = (b for rows in body for item in rows.children for b in item.children if b.children)
    if rows := tuple(Block("row", b.line, "", tuple(map(cell, b.children))) for b in lists):
        yield from _paragraphs(title, line)
        yield Block("table", line, "", rows)


def _quote(children: tuple[Block, ...], line: int) -> Block:
    """GitHub and Obsidian write an admonition as a quotation that opens with `[!kind] Title`."""
    callout = _CALLOUT.match(children[0].text) if children else None
    if not callout:
        return Block("quote", line, "", children)
    rest = _paragraphs(children[0].text[callout.end() :], line + 1)
    return Block("directive", line, callout[2].strip(), (*rest, *children[1:]), callout[1].lower())


def _paragraphs(text: str, line: int) -> Iterator[Block]:
    """A display formula is a block of its own, wherever in a paragraph it stands."""
    done, text = 0, _with_tight_dollars(text)
    for maths in prose.formulas(text):
        before = text[done : maths.start]
        if not maths.display or before.count("**") % 2:
            continue
        if before.strip():
            yield Block("paragraph", line, before.strip())
        label = _EQUATION_LABEL.match(text, maths.end)
        line += before.count("\n")
        raw = re.match(r"\\begin\s?\{(.*?)\}", text[maths.start : maths.end])
        if raw and raw[1] not in ENVIRONMENTS:
            yield Block("figure" if "tikz" in raw[1] else "cell", line)
        else:
            yield formula(maths.tex, line, (label[1] or label[2]) if label else "")
        done = label.end() if label else maths.end
        line += text.count("\n", maths.start, done)
    if text[done:].strip(" \n\\.,;" if done else " \n\\"):
        yield Block("paragraph", line, text[done:].strip())


def _with_tight_dollars(text: str) -> str:
    """Books are drawn by tools that pair dollars as TeX does, whatever blanks stand inside."""

    def tight(found: re.Match[str]) -> str:
        if not (tex := found[1]):
            return found[0]
        before, after = (" " * end.isspace() for end in (tex[0], tex[-1]))
        return before + "$" + tex.strip().removesuffix("\\") + "$" + after

    if "$" not in text or not scan(text).problems:
        return text
    repaired = _DOLLARS.sub(tight, text)
    return text if scan(repaired).problems else repaired


def _display(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a formula's lines together, so that `- x` or a blank line in it starts no block.

    The dollarmath plugin cannot end a paragraph, and authors leave no blank line before `$$`.
    """
    position = state.bMarks[start] + state.tShift[start]
    opening = _OPENING.match(state.src, position)
    if not opening or state.is_code_block(start):
        return False
    closing = rf"\end{opening[1]}" if opening[1] else opening[0].replace("[", "]")
    reach = min(opening.end() + limits.FORMULA_CHARACTERS, state.eMarks[end - 1])
    closed_at = state.src.find(closing, opening.end(), reach)
    last = bisect_left(state.eMarks, closed_at, start, end)
    if closed_at < 0 or last == start:
        return False
    if silent:
        above = state.src[max(state.bMarks[state.line], position - 2000) : position]
        return not opening[1] and above.count("$$") % 2 == 0
    token = state.push("display", "", 0)
    token.content = state.getLines(start, last + 1, state.blkIndent, False)
    token.map, state.line = [start, last + 1], last + 1
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
for _plugin in (admon_plugin, deflist_plugin, footnote_plugin, myst_block_plugin):
    _PARSER.use(_plugin)
_PARSER.block.ruler.before("table", "display", _display, {"alt": ["paragraph"]})
_PARSER.block.ruler.before("fence", "div", divs.rule, {"alt": ["paragraph", "blockquote", "list"]})

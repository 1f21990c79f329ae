"""Environments as blocks: statements, lists, tables, boxes and drawings."""

import re
from string import ascii_lowercase
from typing import TYPE_CHECKING

from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.latex import tree, vocabulary
from rectoverso.importers.latex.arguments import NodeStream, source, split
from rectoverso.importers.latex.definitions import Statement
from rectoverso.importers.latex.tree import GROUP, Branch, Node

if TYPE_CHECKING:
    from rectoverso.importers.latex.reader import Reader

_PATHS = re.compile(r"\\(?:draw|fill|filldraw|path|shade|clip|addplot|foreach|tkz\w+|ar|arrow)\b")
_NUMBERING = re.compile(
    r"(\(?)(?:\\(roman|alph|Roman|Alph)\*|(?<![\w\\])([iaIA])(?![\w=]))(\)|\.)?"
)
_WIDEST_TABLE = 50
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")


def read(reader: "Reader", node: Branch, style: str) -> None:
    name, place, stream = tree.environment(node.name), node.place, NodeStream(node.children)
    stream.skip_overlay()
    if statement := reader.scope.statement(name):
        reader.add(_statement(reader, statement, stream, place))
    elif name in vocabulary.BOXES:
        parameters = None if name.endswith("block") else ()
        reader.add(_statement(reader, Statement("", parameters), stream, place))
    elif name in vocabulary.LISTS:
        reader.add(*_list(reader, name, stream, place))
    elif name in vocabulary.TABLES:
        stream.skip(vocabulary.TABLES[name])
        reader.add(*_table(reader, stream, place))
    elif name == "tikzcd":
        reader.add(Block("figure", place, name="diagram"))
    elif name in vocabulary.DRAWINGS:
        stream.skip("o")
        drawing(reader, list(stream), place, style)
    elif name in vocabulary.NUMBERED_AS_ONE:
        stream.skip("o")
        inner = reader.inner()  # Its label is not that of the statement around it.
        blocks = inner.blocks(stream)
        reader.add(
            *(b._replace(label=inner.label or b.label) if b.kind == "maths" else b for b in blocks)
        )
    elif name not in vocabulary.UNREAD:
        stream.skip(vocabulary.LAYOUT.get(name, "o"))
        reader.add()
        if name == "frame" and stream.peek() == GROUP:
            stream.appendleft((r"\frametitle", place))
        reader.read(stream, style)
        reader.add()


def drawing(reader: "Reader", code: list[Node], place: int, style: str) -> None:
    """A picture of a single node is how TikZ puts a frame around some text."""
    outside = source([node for node in code if node[0] != GROUP])
    groups = [node for node in code if isinstance(node, Branch) and node.name == GROUP]
    if groups and outside.count(r"\node") == 1 and not _PATHS.search(outside):
        text = groups[-1].children
        is_circled = re.fullmatch(r"\w{1,2}", source(text))
        reader.read([("(", place), *text, (")", place)] if is_circled else text, style)
    else:
        reader.add(Block("figure", place))


def _statement(reader: "Reader", statement: Statement, stream: NodeStream, place: int) -> Block:
    given = _arguments(statement, stream)
    heading: list[Node] = [(text, place) for text in statement.heading]
    titles = (reader.line(title) for title in (*map(_title, given), heading))
    inner = reader.inner()
    children = inner.blocks(stream)
    title = next(filter(None, titles), "")
    # Without a kind that we know, a title makes a box of it, and nothing else does.
    name = statement.kind or ("box" if title or statement.parameters == () else "remark")
    return Block("directive", place, title, children, name, inner.label)


def _arguments(statement: Statement, stream: NodeStream) -> list[list[Node]]:
    if statement.parameters:
        return [
            stream.option() or []
            if parameter.opening == "["
            else stream.argument()
            if not parameter.opening or stream.peek() == GROUP
            else []
            for parameter in statement.parameters
        ]
    given = [stream.option() or []]
    # A class that we cannot see may take a title and a label in braces, on a line of their own.
    count = next((i for i, node in enumerate(stream) if node[0] != GROUP), 0)
    if count and stream[count][0] in ("\n", r"\par", r"\label") and not given[0]:
        given += [stream.argument() for _ in range(count)][:1]
    return given


def _title(argument: list[Node]) -> list[Node]:
    """An argument may also be a label, or settings with a title among them."""
    if "=" not in (node[0] for node in argument):
        return [] if re.fullmatch(r"[a-z]+[:_]\S+", source(argument)) else argument
    for setting in split(argument, (",",)):
        key, *value = split(list(setting), ("=",))
        if value and source(list(key)) in ("title", "name", "frametitle", "note"):
            return list(value[0])
    return []


def _list(reader: "Reader", name: str, stream: NodeStream, place: int) -> list[Block]:
    settings = source(stream.option())
    is_numbered = name not in vocabulary.BULLETED
    items, labels = [], []
    for number, part in enumerate(split(list(stream), vocabulary.ITEMS)[1:]):
        start = part[0][1] if part else place
        part.skip_overlay()
        own = part.option()
        own = None if name in vocabulary.EXAM_LISTS else own  # There, it gives the marks.
        label = _label(reader, own, settings, number, is_numbered)
        inner = reader.inner(is_numbered)
        children = _labelled(inner.blocks(part), label, start)
        shown = label.strip("*.: ") or (str(number + 1) if is_numbered else "")
        items.append(Block("item", start, shown, children, label=inner.label))
        labels.append(label)
    if name == "questions":
        return [Block("directive", item.line, "", item.children, "exercise") for item in items]
    bullet = "1." if is_numbered and not any(labels) else "-"
    return [Block("list", place, "", tuple(items), bullet)] if items else []


def _label(
    reader: "Reader", own: list[Node] | None, settings: str, number: int, is_numbered: bool
) -> str:
    """Markdown only counts in figures, and a proof will speak of (i) and (ii)."""
    if own is not None:
        label = reader.line(own).replace("**", "")
        if is_numbered and re.fullmatch(rf"\(?{number + 1}\\?[.)]?", label):
            return ""
        if re.fullmatch(r"\W*|\$\\(?:bullet|star|circ|diamond|cdot|\w*triangle\w*)\$", label):
            return ""
        return f"**{label}**" if re.search(r"(?<![\\\w])[^\W\d]{4}", label) else label
    found = _NUMBERING.search(settings) if is_numbered else None
    style = (found[2] or found[3]) if found else "a" * (is_numbered and reader.list_depth == 1)
    signs = _ROMAN if style.lower() in ("i", "roman") else ascii_lowercase
    if not style or number >= len(signs):
        return ""
    return f"({signs[number].upper() if style[0].isupper() else signs[number]})"


def _labelled(children: tuple[Block, ...], label: str, place: int) -> tuple[Block, ...]:
    if not label:
        return children
    if children and children[0].kind == "paragraph":
        return children[0]._replace(text=f"{label} {children[0].text}"), *children[1:]
    return Block("paragraph", place, label), *children


def _table(reader: "Reader", stream: NodeStream, place: int) -> list[Block]:
    rows: list[list[tuple[Block, ...]]] = []
    for row in split(list(stream), ("\\\\", r"\tabularnewline")):
        if row and row[0][0] == "[":
            row.skip("o")
        cells = []
        for cell in split(list(row), ("&",)):
            wide = re.search(r"\\multicolumn\s*\{(\d)\}", source(list(cell)[:8]))
            cells += [reader.inner().blocks(cell), *[()] * (int(wide[1]) - 1 if wide else 0)]
        rows += [cells] * any(cells)
    blocks = [block for row in rows for cell in row for block in cell]
    width = max(map(len, rows), default=0)
    is_text = all(block.kind in ("paragraph", "maths") for block in walk(blocks))
    if len(rows) < 2 or width > _WIDEST_TABLE or not is_text:
        return blocks  # It only sets things side by side.
    return [Block("table", place, "", tuple(_row(cells, width) for cells in rows))]


def _row(cells: list[tuple[Block, ...]], width: int) -> Block:
    place = next(block.line for cell in cells for block in cell)
    padded = [*cells, *[()] * (width - len(cells))]
    return Block("row", place, "", tuple(Block("paragraph", place, on_one_line(c)) for c in padded))


def on_one_line(blocks: tuple[Block, ...]) -> str:
    texts = (f"${b.text}$" if b.kind == "maths" else b.text for b in blocks if not b.name)
    return " ".join(" ".join(texts).split())

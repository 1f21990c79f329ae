"""A course's tree as the blocks of a chapter: its text and its commands."""

import re
import unicodedata

from rectoverso.importers.chapters.blocks import Block, formula
from rectoverso.importers.chapters.references import UNKNOWN, reference
from rectoverso.importers.latex import environments, formulas, tree, vocabulary
from rectoverso.importers.latex.arguments import NodeStream, source, split
from rectoverso.importers.latex.definitions import Scope
from rectoverso.importers.latex.expansion import DRAWING
from rectoverso.importers.latex.lexer import LISTING, VERBATIM
from rectoverso.importers.latex.paragraph import Paragraph
from rectoverso.importers.latex.tree import DISPLAY, GROUP, INLINE, Branch, Node
from rectoverso.importers.latex.vocabulary import BOLD, CODE, ITALIC
from rectoverso.tex.commands import KNOWN
from rectoverso.tex.macros import expand
from rectoverso.tex.tokens import TexError


class Reader:
    """Reads one flow of text. What has a flow of its own, such as an item, has its own reader."""

    def __init__(self, scope: Scope, list_depth: int = 0) -> None:
        self.scope = scope
        self.list_depth = list_depth
        self.label = ""
        """The first one met that is not a heading's: that of the theorem or the item being read."""
        self._blocks: list[Block] = []
        self._paragraph = Paragraph()

    def blocks(self, nodes: list[Node] | NodeStream) -> tuple[Block, ...]:
        self.read(nodes, "")
        self.add()
        return tuple(self._blocks)

    def inner(self, in_list: bool = False) -> "Reader":
        return Reader(self.scope, self.list_depth + in_list)

    def line(self, nodes: list[Node] | NodeStream) -> str:
        """A title or a cell."""
        return environments.on_one_line(self.inner().blocks(nodes))

    def add(self, *blocks: Block) -> None:
        """End the paragraph, and put these after it."""
        if self._paragraph.runs:
            text = self._paragraph.markdown()
            if text.strip(" .,;\xa0"):
                self._blocks.append(Block("paragraph", self._paragraph.place, text))
            self._paragraph = Paragraph()
        self._blocks += blocks

    def read(self, nodes: list[Node] | NodeStream, style: str) -> None:
        stream = NodeStream(nodes)
        while stream:
            node = stream.popleft()
            text, place = node[0], node[1]
            if isinstance(node, Branch):
                self._branch(node, style)
            elif text[0] == "\\":
                declared = vocabulary.DECLARATIONS.get(text)
                if declared is None:
                    self._command(text, place, stream, style)
                else:
                    style = _combined(style, declared) if declared else ""
            elif text[0] == LISTING:
                self.add(Block("code", place, text[1:]))
            elif text[0] == VERBATIM:
                self._paragraph.add(text[1:], CODE, place)
            else:
                self._paragraph.add(" " if text in "~\n&" else text, style, place)

    def _branch(self, node: Branch, style: str) -> None:
        if node.name == GROUP:
            self.read(node.children, style)
        elif node.name == INLINE:
            self._inline(node.children, node.place, style)
        elif node.name == DISPLAY:
            tokens = tree.flattened(node.children)
            if any(_is_drawing(text) for text, _ in tokens):
                self.add(Block("figure", node.place, name="diagram"))
            elif (block := formula(self._tex(node.children), node.place)).text:
                self.add(block)
        else:
            environments.read(self, node, style)

    def _inline(self, nodes: list[Node], place: int, style: str) -> None:
        tex = re.sub(r"\\label\s*\{[^{}]*\}", "", self._tex(nodes))
        self._paragraph.add_formula(tex, style, place)

    def _tex(self, nodes: list[Node]) -> str:
        return formulas.written(tree.flattened(nodes), self.scope.kept)

    def _command(self, name: str, place: int, stream: NodeStream, style: str) -> None:
        stream.skip_overlay()
        if name in self.scope.kept:
            self._kept(name, place, stream, style)
        elif name in vocabulary.BREAKS:
            stream.skip("so" if name == "\\\\" else "")
            self.add()
        elif name in vocabulary.STYLES:
            self.read(stream.argument(), _combined(style, vocabulary.STYLES[name]))
        elif name in vocabulary.DROPPED:
            stream.skip(vocabulary.DROPPED[name])
            if name in (r"\hspace", r"\hfill"):
                self._paragraph.add(" ", style, place)
        elif name in vocabulary.LENGTHS:
            stream.skip_length()
        elif not (
            self._structure(name, place, stream, style) or self._sign(name, place, stream, style)
        ):
            self._unknown(name, place, stream, style)

    def _structure(self, name: str, place: int, stream: NodeStream, style: str) -> bool:
        if name in vocabulary.HEADINGS:
            stream.skip("so")
            title = self.line(stream.argument())
            self.add(Block("heading", place, title, name=vocabulary.HEADINGS[name]))
        elif name in vocabulary.RUN_IN_HEADINGS:
            stream.skip("so")
            self.add()
            self.read(stream.argument(), BOLD)
            self._paragraph.add(" ", "", place)
        elif name == r"\label":
            self._label(source(stream.argument()))
        elif name == r"\index":
            stream.skip("o")
            levels = split(stream.argument(), ("!",))
            entry = split(list(split(list(levels[-1]), ("|",))[0]), ("@",))[-1]
            self._paragraph.mark_indexed(self.line(entry))
        elif name in vocabulary.REFERENCES:
            stream.skip("s")
            labels = source(stream.argument()).split(",") if name != r"\pageref" else [""]
            says_its_kind = vocabulary.REFERENCES[name] == "cref"
            marks = (reference(re.sub(r"[{}$`]", "", label), says_its_kind) for label in labels)
            self._paragraph.add(", ".join(marks), style, place, is_markdown=True)
        elif name == r"\includegraphics":
            stream.skip("so")
            self.add(Block("directive", place, source(stream.argument()), name="image"))
        elif name == r"\tikz":
            stream.skip("o")
            is_braced = stream.peek() == GROUP
            code = stream.argument() if is_braced else _up_to_semicolon(stream)
            environments.drawing(self, code, place, style)
        elif name == DRAWING or name in vocabulary.DRAWN:
            stream.skip(vocabulary.DRAWN.get(name, ""))
            self.add(Block("figure", place))
        else:
            return False
        return True

    def _sign(self, name: str, place: int, stream: NodeStream, style: str) -> bool:
        if name in vocabulary.ACCENTS:
            letter = source(stream.argument()).removeprefix("\\")
            sign = letter[0] + vocabulary.ACCENTS[name] if letter[:1].isalpha() else name[1]
            self._paragraph.add(unicodedata.normalize("NFC", sign), style, place)
        elif name == r"\ensuremath":
            self._inline(stream.argument(), place, style)
        elif name == r"\texorpdfstring":
            self.read(stream.argument(), style)
            stream.skip("m")
        elif name in (r"\textsuperscript", r"\up", r"\textsubscript"):
            tag = "sub" if name == r"\textsubscript" else "sup"
            self._paragraph.add(
                f"<{tag}>{self.line(stream.argument())}</{tag}>", style, place, True
            )
        elif name in vocabulary.QUOTATIONS:
            self.read([("“", place), *stream.argument(), ("”", place)], style)
        elif name in (r"\citet", r"\textcite", r"\citeauthor"):
            stream.skip("soom")
            self._paragraph.add(UNKNOWN, style, place)
        elif sign := vocabulary.SYMBOLS.get(name) or vocabulary.spelt(name):
            if sign.isalpha() and len(sign) == 1:
                stream.skip_blanks()  # as in c\oe ur
            self._paragraph.add(sign, style, place)
        else:
            return False
        return True

    def _kept(self, name: str, place: int, stream: NodeStream, style: str) -> None:
        """A macro that was left for the deck to expand, and turns out to stand in the text."""
        macro = self.scope.kept[name]
        groups: list[Node] = [Branch(GROUP, place, stream.argument()) for _ in macro.parameters]
        try:
            tokens = expand([(name, place), *tree.flattened(groups)], {name: macro})
        except TexError:
            return
        stream.extendleft(reversed(tree.build(tokens, lambda *_: None)))

    def _unknown(self, name: str, place: int, stream: NodeStream, style: str) -> None:
        """Its arguments are text. Without any, amid a sentence, it stands for words that are lost.

        It is then set as a formula, so that a card which holds it is reported and left out.
        """
        if stream and stream[0][0] in "[*":
            stream.skip("so")
        is_empty_group = stream and stream[0][0] == GROUP and not source([stream[0]]).strip("{}")
        if (stream.peek() == GROUP and not is_empty_group) or "@" in name or not name[1:].isalpha():
            return
        said = "".join(run.text for run in self._paragraph.runs[-4:]).rstrip()
        if name in KNOWN or (said and said[-1] not in ".:!?"):
            self._paragraph.add_formula(name, style, place)

    def _label(self, label: str) -> None:
        last = self._blocks[-1] if self._blocks and not self._paragraph.runs else None
        if last and last.kind == "heading":
            self._blocks[-1] = last._replace(label=label)
        else:
            self.label = self.label or label


def _combined(outer: str, inner: str) -> str:
    return BOLD if {outer, inner} == {BOLD, ITALIC} else inner


def _is_drawing(text: str) -> bool:
    return text in (r"\xymatrix", DRAWING) or tree.environment(text) in vocabulary.DRAWINGS


def _up_to_semicolon(stream: NodeStream) -> list[Node]:
    taken = []
    while stream and (node := stream.popleft())[0] != ";":
        taken.append(node)
    return taken

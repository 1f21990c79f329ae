"""A piece of LaTeX without a course around it, such as a field of a note."""

from rectoverso.importers.chapters.references import UNKNOWN
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.language import Phrasing
from rectoverso.importers.latex import tree
from rectoverso.importers.latex.expansion import Expander, ExpansionLimit
from rectoverso.importers.latex.lexer import lex
from rectoverso.importers.latex.reader import Reader


def to_markdown(latex: str) -> str:
    """Comments, drawings and pictures go; the macros that it defines are expanded."""
    expander = Expander(_ignore, keeps_macros=False)
    try:
        expander.read(lex(latex))
    except ExpansionLimit:
        return latex
    blocks = Reader(expander.scope).blocks(tree.build(expander.output, _ignore))
    writer = Writer(Phrasing("en"), lambda _: None, lambda *_: "")
    markdown = writer.markdown(blocks).replace(UNKNOWN, "…")
    return latex if tree.UNCLOSED in markdown else markdown


def _ignore(message: str, place: int) -> None:
    """`check` will speak of what is wrong, at its place in the deck."""

"""Markdown to HTML, calling on markdown-it only for as much as the text needs.

Most of a deck's texts have no Markdown in them, and the parser is the largest cost of a build.
"""

import re
from collections.abc import Callable

Embed = Callable[[str, str], str]
"""Gives the HTML for `![alt](target)`, from the target and the alt text."""

# Anything that can start a block, make a heading or a table, or indent; and blanks at line ends.
_BLOCK_SIGN = re.compile(
    r"\n(?:[^\S\n]|[-+=>#|:\[]|\*[*\s]*\s|___|_\s|```|~~~|\d+[.)]\s|\n\n|(?<=[^\S\n]\n))"
)
_INLINE_SIGN = re.compile(r"\*|_|`|\\|\]\(|<\S|&\S|~~")
_SIGNED_ANSWER = re.compile(r"[-+*>#]{1,3}|(?:[-+]|>=?) ?[\d∞].*|\d+[.)]")
_TARGET_WITH_BLANKS = re.compile(r"(!\[[^\[\]]*+\]\()([^()<>\"\n ]++ [^()<>\"\n]*\.\w{3,4})\)")


def escape(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def to_html(text: str, embed: Embed) -> str:
    """A single paragraph comes without its `<p>`, which would only clutter Anki's editor."""
    if "![" in text and "`" not in text:
        text = _TARGET_WITH_BLANKS.sub(r"\1<\2>)", text)
    if _SIGNED_ANSWER.fullmatch(text):
        return _paragraph(text, embed)  # `- 1`, `> 0` and `12.` are no list and no quotation
    if _BLOCK_SIGN.search(f"\n{text}\n"):
        from rectoverso.markup.markdown import blocks_to_html

        html = blocks_to_html(text, embed)
    elif "\n\n" in text:
        html = "\n".join(f"<p>{_paragraph(part, embed)}</p>" for part in text.split("\n\n"))
    else:
        return _paragraph(text, embed)
    is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - 4
    return html[3:-4] if is_one_paragraph else html


def _paragraph(text: str, embed: Embed) -> str:
    if not _INLINE_SIGN.search(text):
        return escape(text)
    from rectoverso.markup.markdown import paragraph_to_html

    return paragraph_to_html(text, embed)

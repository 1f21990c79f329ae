"""Markdown to HTML, calling on markdown-it only for as much as the text needs.

The parser would be the largest cost of a build, and most texts hold no Markdown, or only a bold
word or a flat list. A property test keeps these short cuts equal to what the parser gives.
"""

import re
from operator import itemgetter

from rectoverso.markup.inert import escape
from rectoverso.markup.placeholders import Embed

# Anything that can start a block, make a heading or a table, or indent; and blanks at line ends.
_BLOCK_SIGN = re.compile(
    r"\n(?:[^\S\n]|[-+=>#|:\[]|\*[*\s]*\s|___|__?\s|```|~~~|\d+[.)]\s|\n\n|(?<=[^\S\n]\n))"
)
_INLINE_SIGN = re.compile(r"\*|_|`|\\|\]\(|<\S|&\S|~~")
_EMPHASISED_WORDS = re.compile(
    r"(\*(?<![^\s('’}]\*)\*?)((?=[\w\ufdd0])[^*\n]++(?<=[\w\ufdd1]))\1(?![^\s.,:;!?){])"
)
_TAGS = {"*": "<em>%s</em>", "**": "<strong>%s</strong>"}
_SIGNED_ANSWER = re.compile(r"[-+*>#]{1,3}|(?:[-+]|>=?) ?[\d∞].*|\d+[.)]")
_TARGET_WITH_BLANKS = re.compile(r"(!\[[^\[\]]*+\]\()([^()<>\"\n ]++ [^()<>\"\n]*\.\w{3,4})\)")


def to_html(text: str, embed: Embed) -> str:
    """A single paragraph comes without its `<p>`, which would only clutter Anki's editor."""
    if "![" in text and "`" not in text:
        text = _TARGET_WITH_BLANKS.sub(r"\1<\2>)", text)
    if _SIGNED_ANSWER.fullmatch(text):
        return _paragraph(text, embed)  # `- 1`, `> 0` and `12.` are no list and no quotation
    if _has_blocks(text):
        if (html := _flat_list(text, embed)) is None:
            from rectoverso.markup.markdown import blocks_to_html

            html = blocks_to_html(text, embed)
    elif "\n\n" in text:
        html = _paragraphs(text, embed)
    else:
        return _paragraph(text, embed)
    is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - 4
    return html[3:-4] if is_one_paragraph else html


def _has_blocks(text: str) -> bool:
    return _BLOCK_SIGN.search(f"\n{text}\n") is not None


def _flat_list(text: str, embed: Embed) -> str | None:
    """Items of one line each, perhaps under some paragraphs."""
    lead, *items = f"\n{text}".split("\n- ")
    lead = lead.strip("\n")
    if not items or _has_blocks(lead) or any(not i or "\n" in i or _has_blocks(i) for i in items):
        return None
    before = f"{_paragraphs(lead, embed)}\n" if lead else ""
    rows = "".join(f"<li>{_paragraph(item, embed)}</li>\n" for item in items)
    return f"{before}<ul>\n{rows}</ul>"


def _paragraphs(text: str, embed: Embed) -> str:
    return "\n".join(f"<p>{_paragraph(part, embed)}</p>" for part in text.split("\n\n"))


def _paragraph(text: str, embed: Embed) -> str:
    if not _INLINE_SIGN.search(text):
        return escape(text)
    if not _INLINE_SIGN.search(_EMPHASISED_WORDS.sub(itemgetter(2), text)):
        return _EMPHASISED_WORDS.sub(lambda found: _TAGS[found[1]] % found[2], escape(text))
    from rectoverso.markup.markdown import paragraph_to_html

    return paragraph_to_html(text, embed)

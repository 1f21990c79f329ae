"""CommonMark through markdown-it-py, with the few ways in which a card differs from a page."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rectoverso.markup.inert import escape
from rectoverso.markup.placeholders import PLACEHOLDER, Embed

_PAIRED_TAG = re.compile(r"<(/?)(b|i|u|sub|sup|mark|kbd)>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TIMES = re.compile(r"(?<=\d)\*(?=[\w(])|(?<=[\w)])\*(?=\d)")
_HAS_SCHEME = re.compile(r"[^/?#]*:")
_SAFE_SCHEME = re.compile(r"https?:|mailto:|obsidian:|zotero:", re.IGNORECASE)


def blocks_to_html(markdown: str, embed: Embed) -> str:
    env: dict[str, Any] = {"embed": embed}
    html: str = _PARSER.render(markdown, env)
    if env.get("references") and "<a " not in html and "![" not in markdown:
        # `[0,1]: un segment` has the form of a link's definition, which would not show.
        html = _PARSER.render(markdown.replace("]:", r"\]:"), {"embed": embed})
    return html.strip()


def paragraph_to_html(markdown: str, embed: Embed) -> str:
    """The inside of one paragraph, for half the price of `blocks_to_html`."""
    env = {"embed": embed}
    tokens = _PARSER.inline.parse(markdown, _PARSER, env, [])
    html: str = _PARSER.renderer.renderInline(tokens, _PARSER.options, env)  # type: ignore[attr-defined]
    return html


def code_lines(markdown: str) -> Iterator[list[int]]:
    """For each code block, its first line and the line after its last, from 0."""
    return (t.map for t in _blocks(markdown) if t.map and t.type in ("fence", "code_block"))


def surplus_cells(markdown: str) -> Iterator[str]:
    """What stands past the last column of a table, where Markdown drops it without a word."""
    lines, columns = markdown.split("\n"), 0
    for token in _blocks(markdown):
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            yield from filter(None, map(str.strip, re.split(r"(?<!\\)\|", row)[columns:]))


def _blocks(markdown: str) -> list[Token]:
    tokens: list[Token] = []
    _PARSER.block.parse(markdown, _PARSER, {}, tokens)
    return tokens


def _simple_tag(state: StateInline, silent: bool) -> bool:
    """Let through the harmless tags. One that is never closed is text, as in `a<b>c`."""
    if state.src[state.pos] != "<":
        return False
    found = _LINE_BREAK.match(state.src, state.pos) or _PAIRED_TAG.match(state.src, state.pos)
    if not found:
        return False
    if not silent:
        state.push("simple_tag", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _times_sign(state: StateInline, silent: bool) -> bool:
    """`2*3*4` is a product, with nothing in italics."""
    if not _TIMES.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _pair_tags(state: StateInline) -> None:
    unclosed: dict[str, list[Token]] = {}
    for token in state.tokens:
        if token.type == "simple_tag" and (tag := _PAIRED_TAG.match(token.content)):
            waiting = unclosed.setdefault(tag[2].lower(), [])
            token.type = "text"
            if not tag[1]:
                waiting.append(token)
            elif waiting:
                token.type = waiting.pop().type = "simple_tag"


class _Renderer(RendererHTML):
    def simple_tag(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return tokens[index].content

    def text_special(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return self.text(tokens, index, options, env)

    def link_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        target = str(tokens[index].attrs["href"])
        if _SAFE_SCHEME.match(target):
            return self.renderToken(tokens, index, options, env)
        # In Anki such a link leads nowhere, and `E[X](1-p)` is none.
        env["link_close"] = f"]({escape(unquote(target))})"
        return "["

    def link_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return str(env.pop("link_close", "</a>"))

    def image(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        alt = self.renderInlineAsText(tokens[index].children, options, env)
        embed: Embed = env["embed"]
        return embed(str(tokens[index].attrs["src"]), alt)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        is_windows_path = re.match(r"[a-zA-Z]:(/|%5C)", url)
        return bool(is_windows_path or not _HAS_SCHEME.match(url) or _SAFE_SCHEME.match(url))


def _highlight(code: str, language: str, attributes: str) -> str:
    if language in ("", "plot"):
        return ""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import find_lexer_class_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = find_lexer_class_by_name(language.lower())(stripnl=False, ensurenl=False)
    except ClassNotFound:
        return ""
    formatter = HtmlFormatter(nowrap=True, classprefix="hl-")

    def colour(part: str) -> str:
        # Pygments ends every output with a line break.
        html = highlight(part, lexer, formatter)
        return html if part.endswith("\n") else html.removesuffix("\n")

    # A lexer would cut the stand-in for a cloze mark into several tokens.
    parts = PLACEHOLDER.split(code)[::2]
    marks = [found[0] for found in PLACEHOLDER.finditer(code)]
    return "".join(colour(part) + mark for part, mark in zip(parts, [*marks, ""], strict=True))


_PARSER = _Parser(
    "commonmark",
    {"html": False, "xhtmlOut": False, "highlight": _highlight},
    renderer_cls=_Renderer,
).enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("html_inline", "simple_tag", _simple_tag)
_PARSER.inline.ruler.before("emphasis", "times_sign", _times_sign)
_PARSER.inline.ruler2.before("fragments_join", "pair_tags", _pair_tags)

"""What other people's Markdown holds and a deck's does not: comments, HTML, paths to media."""

import re
from collections.abc import Callable
from html import unescape

from rectoverso.importers.prose import COMMENT, Masked, escape

Medium = Callable[[str], str | None]
"""Gives the new path of a picture or a sound, or None to show its name, or nothing."""

_IMAGE = re.compile(
    r"""!\[([^\[\]]*+)\]\(\s*+(?:<([^<>\n]++)>|((?:[^()"\n]|\([^()\n]*+\))++))(?:"[^"\n]*+")?\)"""
)
_TAG = re.compile(
    r"<(/?)(img|a(?=\s+href|>)|strong|em|code|span|font|center|div|p|small|big|hr|s|del|ins"
    r"|details|summary|figure|figcaption|(?:b|i|u|mark|sub|sup|br)(?=\s+\w+=))"
    r"((?:\s++[\w-]++=(?:\"[^\"<]*+\"|'[^'<]*+'|[^\s<>]++))*+)\s*+/?>",
    re.IGNORECASE,
)
_SPELLINGS = {"strong": "b", "em": "i", "ins": "u"} | {
    name: name for name in ("b", "i", "u", "mark", "sub", "sup", "br")
}
_SIGNS = {"code": "`", "s": "~~", "del": "~~", "hr": "\n\n---\n\n"} | dict.fromkeys(
    ("div", "p", "center", "summary", "figcaption"), "\n\n"
)
_STRUCTURE = re.compile(r"<(table|ul|ol|a)\b[^<>]*+>(?:(?!</?\1\b).)*+</\1>", re.I | re.S)


def tidy(masked: Masked, text: str, medium: Medium) -> str:
    """Drop comments, spell HTML as Markdown, and bring the media along."""
    if "<math" in text:
        from rectoverso.importers.html import mathml

        text = mathml.with_tex(
            text, lambda tex, display: masked.hide(formula(tex, display), display)
        )
    if "<" in text:
        text = _TAG.sub(_respelt, _STRUCTURE.sub(_converted, COMMENT.sub("", text)))
    if "![" in text:
        text = _IMAGE.sub(lambda found: _copied(found, masked, medium), text)
    # Two blanks make a line break that editors trim away.
    text = re.sub(r"(?<=\S) {2,}+\n(?=[^\n]*?\S)", "\0\n", text)
    lines = [line.rstrip(" \t") for line in text.split("\n")]
    for index, line in enumerate(lines):
        if line.endswith("\0"):
            pair = masked.with_hard_breaks(f"{line[:-1]}\n{lines[index + 1]}")
            lines[index] = pair.partition("\n")[0]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def formula(tex: str, is_display: bool) -> str:
    return f"$${tex}$$" if is_display else f"${tex}$"


def embed(written: str, alt: str, medium: Medium) -> str:
    if re.match("https?://", written, re.IGNORECASE):
        return f"![{alt}]({written.replace(' ', '%20')})"
    path = medium(written)
    if path is None:
        return alt or escape(written[:200])
    return f"![{alt}]({path})" if path else alt


def _copied(image: re.Match[str], masked: Masked, medium: Medium) -> str:
    written = masked.restore(image[2] or image[3]).strip()
    return masked.hide(embed(written, re.sub(r"\|?\d+(x\d+)?$", "", image[1][:500]), medium))


def _respelt(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name == "img":
        source = re.search(r"""\ssrc=(?:"([^"]*)"|'([^']*)'|(\S+))""", tag[3], re.IGNORECASE)
        return f"![](<{unescape(source[source.lastindex or 0])}>)" if source else ""
    return f"<{tag[1]}{_SPELLINGS[name]}>" if name in _SPELLINGS else _SIGNS.get(name, "")


def _converted(element: re.Match[str]) -> str:
    from rectoverso.importers.html.converter import Converter

    markdown = Converter(lambda source, _: f"![](<{source}>)").markdown(element[0])
    return markdown if element[1].lower() == "a" else f"\n\n{markdown}\n\n"

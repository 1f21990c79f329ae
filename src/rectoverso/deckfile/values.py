"""Reading one YAML value as text, a flag or a list, without letting YAML alter it."""

import re
import unicodedata
from itertools import islice

from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, Span, did_you_mean, error, warning
from rectoverso.core.model import Text
from rectoverso.core.source import Source
from rectoverso.deckfile import keys
from rectoverso.deckfile.damage import COMMENT, Damage, describe, misread_escape
from rectoverso.deckfile.tree import MISREAD, Collection, Node, Scalar, is_list

LEARNERS_TAGS = ("marked", "leech")
_BLOCKS = ("|", ">")
_HASH = re.compile(r"[ \t]+#")
_NEXT_CARD = re.compile(r"\n *+- (\w+): ")
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef]")


class Values:
    """Collects diagnostics as it goes; a value that cannot be read comes back empty."""

    def __init__(self, source: Source, damages: dict[int, Damage]) -> None:
        self.source = source
        self.damages = damages
        self.diagnostics: list[Diagnostic] = []
        self._is_composed = unicodedata.is_normalized("NFC", source.text)

    def span(self, node: Node) -> Span:
        return self.source.span(node.start, node.end)

    def fail(self, code: str, message: str, node: Node, hint: str = "") -> None:
        self.diagnostics.append(error(code, message, self.span(node), hint))

    def text(self, node: Node, in_flow: bool) -> Text | None:
        start, end = node.start, node.end
        if start in self.damages:
            damage = self.damages[start]
            value, end = damage.meant, damage.repair.end
        elif not isinstance(node, Scalar):
            return self._collection_as_text(node, in_flow)
        elif node.style in _BLOCKS:
            value, start = node.value.strip(" \t\r\n"), self.source.line_end(start)
        elif extent := self._damaged_extent(node, in_flow):
            self.damages[start] = describe(self.source, *extent, in_flow=in_flow)
            return self.text(node, in_flow)
        else:
            value = node.value.strip(" \t\r\n")
            if node.style:
                self._check_quotes(node)
                value = _UNWRITABLE.sub("", unicodedata.normalize("NFC", value))
        if len(value) > limits.TEXT_CHARACTERS:
            message = f"this text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters"
            self.fail("limit", message, node)
            return None
        if not self._is_composed:
            value = unicodedata.normalize("NFC", value)
        return Text(value, self.source, start, end) if value and not value.isspace() else None

    def name(self, node: Node, in_flow: bool) -> Text | None:
        text = self.text(node, in_flow)
        if text and "\n" in text.value:
            self.fail("bad-value", "this value must stand on one line", node)
            return None
        # A no-break space after an id cannot be seen, and must not change a GUID.
        return text and text._replace(value=text.value.strip())

    def texts(self, node: Node, in_flow: bool) -> tuple[Text, ...]:
        if is_list(node):
            return tuple(filter(None, (self.text(item, node.is_flow) for item in node.items)))
        text = self.text(node, in_flow)
        return (text,) if text else ()

    def flag(self, node: Node, in_flow: bool) -> bool | None:
        written = node.value.strip().lower() if isinstance(node, Scalar) else None
        if written != "" and written not in keys.FLAGS:
            hint = "a flag is yes/no, y/n, true/false, oui/non, on/off or 1/0"
            self.fail("bad-flag", "this is neither yes nor no", node, hint)
        return keys.FLAGS.get(written or "")

    def tags(self, node: Node, in_flow: bool) -> tuple[str, ...]:
        tags = self._words(node, in_flow)
        for tag in tags:
            if tag.lower() in LEARNERS_TAGS:
                message = f"Anki keeps the tag `{tag}` for learners, and drops it from a package"
                self._warn_at(tag, node, "reserved-tag", message, "choose another name")
        return tags

    def codes(self, node: Node, in_flow: bool) -> tuple[str, ...]:
        codes = self._words(node, in_flow)
        for code in codes:
            if code not in keys.WARNINGS:
                hint = did_you_mean(code, keys.WARNINGS, likeness=0.75) or (
                    "copy the code from between a warning's brackets; errors cannot be silenced"
                )
                self._warn_at(code, node, "unknown-code", f"no warning has the code `{code}`", hint)
        return codes

    def _warn_at(self, word: str, node: Node, code: str, message: str, hint: str) -> None:
        found = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])").search(
            self.source.text, node.start, node.end
        )
        span = self.source.span(*found.span()) if found else self.span(node)
        self.diagnostics.append(warning(code, message, span, hint))

    def _words(self, node: Node, in_flow: bool) -> tuple[str, ...]:
        if is_list(node):
            names = [
                name
                for item in node.items
                for name in (self._words(item, True) if is_list(item) else self._tag(item, node))
            ]
            return tuple(filter(None, map(keys.as_tag, names)))
        return keys.split_tags("".join(text.value for text in self.texts(node, in_flow)))

    def _tag(self, item: Node, parent: Collection) -> list[str]:
        text = self.text(item, parent.is_flow)
        return [text.value] if text else []

    def _damaged_extent(self, scalar: Scalar, in_flow: bool) -> tuple[int, int] | None:
        """The extent of what was typed, if YAML read something else without complaint."""
        text, style = self.source.text, scalar.style
        if not style:
            after = _HASH.match(text, scalar.end)
            return self._cut_by_hash(scalar, after.end() - 1) if after and not in_flow else None
        if style == '"' and misread_escape(text[scalar.start : scalar.end]):
            return scalar.start, scalar.end if in_flow else self._with_comment(scalar.end)
        if style == MISREAD:
            return scalar.start, scalar.end if in_flow else self._rest_of_line(scalar.end)
        return None

    def _check_quotes(self, scalar: Scalar) -> None:
        typed = self.source.text[scalar.start : scalar.end]
        if "\n" in typed and any(map(keys.CARD.find, _NEXT_CARD.findall(typed))):
            message = "this quote is not closed before the next card"
            self.fail("yaml-quotes", message, scalar, "close it, or use a `|` block")
        if scalar.style == "'" and _seems_a_second_derivative(typed[1:-1]):
            start = scalar.start + typed.index("''", 1)
            message = "between single quotes, YAML reads '' as one apostrophe"
            hint = "write the formula in a `|` block, where each prime counts"
            span = self.source.span(start, start + 2)
            self.diagnostics.append(warning("doubled-apostrophe", message, span, hint))

    def _cut_by_hash(self, scalar: Scalar, position: int) -> tuple[int, int] | None:
        end = self._rest_of_line(position)
        dropped = self.source.text[position:end]
        kept = scalar.value
        in_formula = _in_formula(kept) and "$" in dropped
        if in_formula or (position == scalar.end + 1 and dropped.lstrip("#")[:1].strip()):
            return scalar.start if kept else position, end
        if kept and position == scalar.end + 1:
            self.diagnostics.append(
                warning(
                    "possible-comment",
                    f"YAML takes this `#` for a comment, and keeps only “{kept}”",
                    self.source.span(position, end),
                    "for a comment, put two blanks before the `#`; for text, use a `|` block",
                )
            )
        return None

    def _collection_as_text(self, node: Collection, in_flow: bool) -> Text | None:
        first = node.items[0] if node.items else None
        if node.is_mapping and isinstance(first, Scalar) and keys.find_anywhere(first.value):
            self.fail("bad-value", "a key stands where text should", first, "check the indentation")
            return None
        if self.source.text[node.start] == "&":
            self.fail("bad-value", "an alias puts this where text should stand", node)
            return None
        end = node.end if in_flow else self._rest_of_line(node.end)
        self.damages[node.start] = describe(self.source, node.start, end, in_flow=in_flow)
        return self.text(node, in_flow)

    def _rest_of_line(self, offset: int) -> int:
        end = self.source.line_end(offset) if offset > self.source.line_start(offset) else offset
        while self.source.text[end - 1].isspace():
            end -= 1
        return end

    def _with_comment(self, offset: int) -> int:
        end = self._rest_of_line(offset)
        return end if COMMENT.fullmatch(self.source.text, offset, end) else offset


def _seems_a_second_derivative(quoted: str) -> bool:
    """A doubled apostrophe in prose, or four in a row, shows that the author knows the rule."""
    runs = list(islice(re.finditer("''+", quoted), 10))
    return bool(runs) and all(len(r[0]) == 2 and _in_formula(quoted[: r.start()]) for r in runs)


def _in_formula(before: str) -> bool:
    return len(re.findall(r"(?<!\\)\$+|\\[()\[\]]", before)) % 2 == 1

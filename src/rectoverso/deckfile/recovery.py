"""Reading a file that YAML refuses, so that all of its faults are reported in one run.

Each value that cannot be parsed is masked by plain text of the same layout. The rest of the file
then parses with its places unchanged.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from rectoverso.core.diagnostic import Diagnostic, InputError, error
from rectoverso.core.source import Source
from rectoverso.deckfile import edits, keys, tree
from rectoverso.deckfile.damage import Damage, describe, misread_escape

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufffe\uffff]")
_LINE = re.compile(
    r"^(?P<indent> *+)(?P<dash>- ++)?(?:(?P<key>\w[\w ?\xa0\u202f]{0,20}):(?!\S))?"
    r"(?P<rest>[^\r\n]*)",
    re.MULTILINE,
)
_LIST_AHEAD = re.compile(r"\s*+[-#\[]")
_FLOW_STEP = re.compile(r"\{ *\w+: ")
_BLOCK_HEADER = re.compile(r"(?:&\S+ +)?[|>](?:[-+]?[1-9]?|[1-9][-+])(?:[ \t]+#.*)?")
_DOUBLE_QUOTED = re.compile(r'(?<=[\s\[{,:])"(?:[^"\\]|\\.)*+"')
_KEY_LINE = re.compile(r"^[^\S\n]*+(?:-\s+)?(\w[\w ?]{0,20}):(?!\S)", re.MULTILINE)
_ODD_BLANK = re.compile(r"(?:[ -]*+|[ -]*+\w+ ?:(?=[^\t ]))([\t\xa0\u202f\u2000-\u200a])")
_PASTED = {
    ("<<<<<<<", "=======", ">>>>>>>"): "a merge conflict is unresolved here",
    ("```",): "this is a Markdown fence, pasted along with the YAML",
}
_GLUED_DASH = re.compile(r" *+-(?=\w+:)")
_GLUED_VALUE = re.compile(r"[ -]*+(\w+):(?=[^\s:])")


class Parsed(NamedTuple):
    documents: list[tree.Node]
    damages: dict[int, Damage]
    """The masked values, by the offset at which they start."""
    failure: Diagnostic | None = None
    """What could not be masked. With it, there are no documents."""


def parse(source: Source) -> Parsed:
    if control := _CONTROL.search(source.text):
        message = f"this is the invisible control character U+{ord(control[0]):04X}"
        hint = "save the file as UTF-8" if control[0] == "\0" else "delete it"
        return Parsed(
            [], {}, error("control-character", message, source.span(control.start()), hint)
        )
    try:
        try:
            return Parsed(tree.parse(source, source.text), {})
        except yaml.YAMLError:
            return _parse_masked(source)
    except InputError as past_a_limit:
        return Parsed([], {}, past_a_limit.diagnostic)


def _parse_masked(source: Source) -> Parsed:
    damages = {}
    pieces: list[str] = []
    done = 0
    for start, end, in_flow in _refused_values(source.text):
        damages[start] = describe(source, start, end, in_flow=in_flow)
        pieces += source.text[done:start], re.sub(r"[^ \r\n]", "x", source.text[start:end])
        done = end
    try:
        return Parsed(tree.parse(source, "".join((*pieces, source.text[done:]))), damages)
    except yaml.MarkedYAMLError as failure:
        return Parsed([], damages, _syntax_error(source, failure))


def safe_repairs(source: Source, damages: dict[int, Damage]) -> tuple[edits.Edit, ...]:
    """None at all, if the file is so tangled that they would not leave valid YAML."""
    repairs = tuple(damage.repair for damage in damages.values())
    try:
        if repairs:
            tree.parse(source, edits.apply(source.text.encode(), repairs).decode())
    except (yaml.YAMLError, InputError):
        return ()
    return repairs


def _refused_values(text: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each value that does not parse alone, and whether it is in flow."""
    position = 0
    texts_column: int | None = None  # of the `hints:` or `steps:` whose items are being read
    while position < len(text) and (line := _LINE.search(text, position)):
        position = line.end() + 1
        indent, rest = len(line["indent"]), line["rest"].strip()
        key = keys.find_anywhere(line["key"] or "")
        if texts_column is not None and (line["key"] or line["dash"]):
            is_inside = indent + bool(line["dash"]) > texts_column
            texts_column = texts_column if is_inside else None
        is_item = line["dash"] and texts_column is not None and key not in keys.STEP.keys
        if is_item and not _FLOW_STEP.match(rest):
            start, column = line.end("dash"), indent
        elif line["key"] and not _opens_list(key, rest, text, line.end()):
            start, column = line.start("rest"), line.start("key") - line.start()
        else:
            if key and key.kind in ("texts", "steps"):
                texts_column = line.start("key") - line.start()
            yield from _refused_in_flow(text, line.start(), line.end())
            continue
        end = _end_of_value(text, line.end(), column)
        position = end + 1
        if _is_refused(value := text[start:end], column):
            yield end - len(value.lstrip(" \t\r\n")), start + len(value.rstrip()), False


def _opens_list(key: keys.Key | None, rest: str, text: str, line_end: int) -> bool:
    if key is None or key.kind in ("text", "name", "flag"):
        return False
    if key.kind == "texts" and not rest:
        return bool(_LIST_AHEAD.match(text, line_end))
    return key.kind != "texts" or rest[0] in "[#&*"


def _refused_in_flow(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    if not text[start:end].lstrip().startswith("#"):
        for quoted in _DOUBLE_QUOTED.finditer(text, start, end):
            if misread_escape(quoted[0]):
                yield quoted.start(), quoted.end(), True


def _end_of_value(text: str, line_end: int, column: int) -> int:
    """A value goes on through the lines that are indented further than its key."""
    deeper = re.compile(rf"(?:(?:[ \t]*+\r?\n)++ {{{column + 1}}}[^\r\n]*+)*+").match(
        text, line_end
    )
    return deeper.end() if deeper else line_end


def _is_refused(value: str, column: int) -> bool:
    first_line, _, following = value.partition("\n")
    if _BLOCK_HEADER.fullmatch(first_line.strip()):
        return False
    if any(keys.find_anywhere(key) for key in _KEY_LINE.findall(following)):
        return False  # a key that is indented too far must not be swallowed as text
    if re.search(r"^ *\t", following, re.MULTILINE):
        return False
    try:
        tree.parse(Source("", alone := f"{' ' * column}k: {value}"), alone)
    except yaml.YAMLError:
        return True
    except InputError:
        pass  # a limit, which the whole file will meet again at its true place
    return False


def odd_typing(source: Source, offset: int) -> Diagnostic | None:
    """The invisible or easily missed slip, on the line at `offset`, that would explain an error."""
    start, end = source.line_start(offset), source.line_end(offset)
    if odd := _ODD_BLANK.match(source.text, start, end):
        name = "a tab" if odd[1] == "\t" else "a no-break space"
        message = f"this is {name}, where YAML accepts only ordinary spaces"
        return error("yaml-indentation", message, source.span(odd.start(1)), "type spaces instead")
    if (glued := _GLUED_VALUE.match(source.text, start, end)) and keys.find_anywhere(glued[1]):
        message = "YAML needs a space after the colon of a key"
        return error("yaml-syntax", message, source.span(glued.end() - 1), f"write `{glued[1]}: `")
    if glued := _GLUED_DASH.match(source.text, start, end):
        message = "YAML needs a space after the dash that starts an item"
        return error("yaml-syntax", message, source.span(glued.end() - 1), "write `- `")
    return None


def _syntax_error(source: Source, failure: yaml.MarkedYAMLError) -> Diagnostic:
    marks = [mark.index for mark in (failure.problem_mark, failure.context_mark) if mark]
    offset = min(marks[0], len(source.text))
    if "expected ':'" in str(failure.problem) or "end of stream" in str(failure.problem):
        offset = marks[-1]
    line_start = source.line_start(offset)
    for suspect in (offset, marks[0], max(line_start - 1, 0)):
        if slip := odd_typing(source, suspect):
            return slip
    for starts, message in _PASTED.items():
        if source.text.startswith(starts, line_start):
            return error("yaml-syntax", message, source.span(line_start))
    return error(
        "yaml-syntax",
        f"YAML cannot read this line: {failure.problem}",
        source.span(offset),
        "write text as a `|` block, line up a card's keys, and put a deck's cards under `cards:`",
    )

"""The plugins' short ways to hide text, written out as Anki's clozes."""

import re
from itertools import count, repeat
from typing import NamedTuple

from rectoverso.importers.fields import CLOZE

_NUMBER = r"(?:c?(?P<number>\d{1,3})(?:::?|\|))?"
HIGHLIGHT = re.compile(rf"(?<!=)=={_NUMBER}(?![\s=])(?P<answer>(?:[^=\n]|=(?!=))++)(?<!\s)==")
CURLY = re.compile(rf"(?<![{{\\])\{{{_NUMBER}(?!\{{)(?P<answer>(?:[^{{}}\n]|\n(?!\n))++)\}}(?!\}})")

_PIECE = re.compile(r"\\+([\[\]])|(\[)|(\])|(answer|hint|\d+)|(.)")
_SLOTS = {"answer": "(?P<answer>.{1,2000}?)", "hint": "(?P<hint>.{1,100}?)"}


class Clozes(NamedTuple):
    forms: tuple[re.Pattern[str], ...] = ()
    """With the group `answer`, and perhaps `number` and `hint`."""
    share_a_card: bool = False
    """Whether those without a number are all the first, or count from 1."""

    def occur_in(self, text: str) -> bool:
        return any(form.search(text) for form in (CLOZE, *self.forms))

    def written_out(self, text: str) -> str:
        numbers = repeat(1) if self.share_a_card else count(1)
        pieces, done = list[str](), 0
        matches = (found for form in self.forms for found in form.finditer(text))
        for found in sorted(matches, key=lambda found: found.start()):
            if found.start() >= done and not CLOZE.match(found[0]):
                parts = found.groupdict("")
                number = parts["number"] if parts.get("number", "").isdigit() else next(numbers)
                inside = "::".join(filter(None, (parts["answer"], parts.get("hint"))))
                pieces += text[done : found.start()], f"{{{{c{number}::{inside}}}}}"
                done = found.end()
        return "".join(pieces) + text[done:]


NO_CLOZES = Clozes()


def form_of(pattern: str) -> re.Pattern[str] | None:
    """From the notation of the Spaced Repetition plugin, such as `==[123;;]answer[;;hint]==`."""
    pieces = []
    for bracket, opens, closes, slot, sign in _PIECE.findall(pattern):
        if slot:
            pieces.append(_SLOTS.get(slot, r"(?P<number>[0-9]{1,3}|[ash]+)"))
        else:
            pieces.append("(?:" if opens else ")?" if closes else re.escape(bracket or sign))
    try:
        form = re.compile("".join(pieces))
    except re.error:
        return None
    return form if "answer" in form.groupindex and not form.search("x") else None

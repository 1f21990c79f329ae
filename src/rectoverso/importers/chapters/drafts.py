"""Walking a chapter, and drafting a card from each thing in it that can stand alone."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from rectoverso.core.model import Card, Text
from rectoverso.importers.chapters import sentences, statements
from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.chains import read_chain
from rectoverso.importers.chapters.text import UNKNOWN, Writer
from rectoverso.importers.harvest import text
from rectoverso.importers.language import Phrasing

_SHORTEST_LEAD_IN = 3
_MOST_ROWS = 30
_ILLUSTRATIONS = ("figure", "image", "figure-md", "epigraph", "seealso", "todo")


class Setting(NamedTuple):
    """What a card needs, besides its own text, to make sense out of its chapter."""

    headings: tuple[str, ...]
    lead_in: str = ""
    is_summary: bool = False

    def around(self, question: str) -> Text | None:
        headings = [h for h in self.headings[-2:] if f"**{h}**".lower() not in question.lower()]
        place = f"*{' › '.join(headings)}*" if headings else ""
        return text("\n\n".join(filter(None, (place, self.lead_in, question))))

    def without(self, hidden: Sequence[str]) -> "Setting":
        """A heading must not give away what a cloze hides."""
        kept = (h for h in self.headings if not any(w.lower() in h.lower() for w in hidden))
        return self._replace(headings=tuple(kept))

    def under(self, title: str) -> "Setting":
        is_summary = self.is_summary or sentences.is_summary(title)
        return Setting((*self.headings, title), "", is_summary) if title else self


class Drafter:
    def __init__(self, writer: Writer, say: Phrasing) -> None:
        self.writer = writer
        self.say = say
        self.drafts: list[tuple[int, Card]] = []
        self.passed_over: list[Block] = []

    def chapter(self, title: str, blocks: Sequence[Block]) -> None:
        headings: dict[str, str] = {}
        section: list[Block] = []
        for block in (*blocks, Block("heading", 0)):
            if block.kind != "heading":
                section.append(block)
                continue
            # The chapter's title is the deck's name, which every card shows.
            titles = [heading for heading in headings.values() if heading != title] or [title]
            setting = Setting(())
            for heading in titles:
                setting = setting.under(heading)
            self._blocks(section, setting)
            headings = {tag: heading for tag, heading in headings.items() if tag < block.name}
            headings[block.name], section = self.title(block), []

    def title(self, block: Block) -> str:
        written = sentences.plain(self.writer.inline(block.text, block.line))
        return re.sub(r"^\d+(?:\.\d+)*\.? +(?=\D)", "", written)

    def _blocks(self, blocks: Sequence[Block], setting: Setting, in_list: bool = False) -> None:
        ahead = deque(statements.spelt_out(blocks))
        while ahead:
            block, before = ahead.popleft(), len(self.drafts)
            if statements.stands_alone(block):
                self._statement(block, ahead, setting)
            elif block.kind == "paragraph":
                self._paragraph(block, ahead, setting, in_list)
            elif block.kind == "term":
                name = f"**{self.title(block)}**"
                self._ask(
                    block, setting, self.say.asked(name), self.writer.markdown(block.children)
                )
            elif block.kind == "maths":
                self._formula(block, "", ahead, setting)
                continue
            elif block.kind == "table":
                self._table(block, setting)
            elif block.kind == "directive" and block.name not in _ILLUSTRATIONS:
                self._admonition(block, setting)
                continue
            elif block.kind in ("list", "item", "quote"):
                self._blocks(block.children, setting, block.kind == "item")
                continue
            if len(self.drafts) == before:
                self.passed_over.append(block)

    def _paragraph(
        self, block: Block, ahead: deque[Block], setting: Setting, in_list: bool
    ) -> None:
        markdown = self.writer.markdown([block])
        following = ahead[0].kind if ahead else ""
        term = sentences.term(markdown, in_list=in_list)
        if term and term.meaning:
            is_open = following in ("maths", "list") and term.meaning[-1] not in ".!?"
            rest = [ahead.popleft() for _ in range(len(ahead) if in_list else is_open)]
            rest += _take_glosses(ahead) if rest else ()
            meaning = "\n\n".join(filter(None, (term.meaning, self.writer.markdown(rest))))
            self._ask(block, setting, self.say.asked(term.name), meaning)
        elif following == "maths":
            self._formula(ahead.popleft(), sentences.lead_in(markdown), ahead, setting)
        elif following == "table" and markdown[-1:] != ".":
            self._table(ahead.popleft(), setting._replace(lead_in=sentences.lead_in(markdown)))
        elif following == "list" and (term or markdown.endswith(":")):
            self._list(ahead.popleft(), markdown, term, setting)
        elif setting.is_summary and (cloze := sentences.with_bold_hidden(markdown)):
            setting = setting.without(sentences.bold_terms(markdown))
            self.drafts.append((block.line, Card(cloze=setting.around(cloze))))
        elif names := sentences.bold_terms(definition := sentences.naming(markdown)):
            question = self.say.labelled(self.say.word("definition"), f"**{', '.join(names)}**")
            self._ask(block, setting, question, definition)
        elif term and following == "paragraph":
            self._ask(
                block, setting, self.say.asked(term.name), self.writer.markdown([ahead.popleft()])
            )

    def _list(
        self, items: Block, lead_in: str, term: sentences.Term | None, setting: Setting
    ) -> None:
        before, passed_over = len(self.drafts), len(self.passed_over)
        self._blocks([items], setting._replace(lead_in=sentences.lead_in(lead_in)))
        if len(self.drafts) == before and (term or sentences.bold_terms(lead_in)):
            del self.passed_over[passed_over:]
            self._ask(items, setting, sentences.lead_in(lead_in), self.writer.markdown([items]))

    def _formula(self, block: Block, lead_in: str, ahead: deque[Block], setting: Setting) -> None:
        lead_in = "" if UNKNOWN in lead_in.split() else lead_in
        is_introduced = sentences.size(lead_in) >= _SHORTEST_LEAD_IN or "**" in lead_in
        chain = read_chain(block.text)
        if not (is_introduced or chain) and self._has_card(setting):
            self.passed_over.append(block)
            return
        question = lead_in if is_introduced else self.say.asked(self.say.word("formula"))
        rest = _take_glosses(ahead)
        if chain:
            recto = setting.around(f"{lead_in}\n\n$${chain.start} \\; ?$$".strip())
            bonus = text(self.writer.markdown(rest))
            self.drafts.append((block.line, Card(recto=recto, steps=chain.steps, bonus=bonus)))
        else:
            self._ask(block, setting, question, self.writer.markdown([block, *rest]))

    def _has_card(self, setting: Setting) -> bool:
        """Whether the heading already has a card, so that it alone would name nothing."""
        place = setting.around("")
        return bool(
            self.drafts and place and self.drafts[-1][1].question.value.startswith(place.value)
        )

    def _table(self, table: Block, setting: Setting) -> None:
        head, *rows = map(self.writer.cells, table.children)
        keys = [row[0] for row in rows]
        if not rows or len(head) < 2 or len(rows) > _MOST_ROWS:
            return
        is_numeric = all(re.fullmatch(r"[\W\dVFT]*", cell) for row in rows for cell in row)
        if is_numeric or len(set(keys)) < len(keys) or not all(keys):
            # The rows of a truth table mean nothing one by one.
            if setting.lead_in:
                self._ask(table, setting, "", self.writer.markdown([table]))
            return
        names = [sentences.plain(name) for name in head]
        for block, (key, *cells) in zip(table.children[1:], rows, strict=True):
            answers = [(name, cell) for name, cell in zip(names[1:], cells, strict=False) if cell]
            given = f"**{sentences.plain(key)}**"
            given = self.say.labelled(names[0], given) if names[0] else given
            asked = ", ".join(name for name, _ in answers if name)
            lines = (
                f"- {self.say.labelled(name, cell) if name else cell}" for name, cell in answers
            )
            verso = answers[0][1] if len(answers) == 1 else "\n".join(lines)
            self._ask(block, setting, self.say.asked(f"{given}\n\n{asked}".strip()), verso)

    def _admonition(self, block: Block, setting: Setting) -> None:
        title = self.title(block)
        if not block.children and title:
            # In `{note} Some text`, the first line is no title.
            self._blocks([Block("paragraph", block.line, block.text)], setting)
        elif not title or sentences.is_aside(title) or not re.search(r"[^\W\d]{2}", title):
            self._blocks(block.children, setting)
        else:
            inside = setting.under(title)
            before, passed_over = len(self.drafts), len(self.passed_over)
            self._blocks(block.children, inside)
            is_covered = inside.is_summary or len(self.passed_over) == passed_over
            if len(self.drafts) - before < 2 or not is_covered:
                del self.drafts[before:], self.passed_over[passed_over:]
                question = self.say.asked(f"**{title}**")
                self._ask(block, setting, question, self.writer.markdown(block.children))

    def _statement(self, block: Block, ahead: deque[Block], setting: Setting) -> None:
        related = statements.take_related(block, ahead)
        for line, question, card in statements.cards(block, related, self.writer, self.say):
            self.drafts.append((line, card._replace(recto=setting.around(question))))

    def _ask(self, block: Block, setting: Setting, question: str, answer: str) -> None:
        if (recto := setting.around(question)) and answer:
            self.drafts.append((block.line, Card(recto=recto, verso=text(answer))))


def _take_glosses(ahead: deque[Block]) -> list[Block]:
    """What completes a formula: more formulas, and the `where…` that explains them."""
    taken: list[Block] = []
    while ahead:
        block = ahead[0]
        if block.kind == "paragraph":
            leads_on = len(ahead) > 1 and ahead[1].kind == "maths"
            is_joint = leads_on and sentences.size(block.text) < _SHORTEST_LEAD_IN
            belongs = is_joint or sentences.is_gloss(block.text)
        elif block.kind == "list":
            belongs = bool(taken) and taken[-1].kind == "paragraph" and taken[-1].text[-1] != "."
        else:
            belongs = block.kind == "maths"
        if not belongs:
            break
        taken.append(ahead.popleft())
    return taken

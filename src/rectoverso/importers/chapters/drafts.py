"""Walking a chapter, and drafting a card from each thing in it that can stand alone."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from rectoverso.core.model import Card, Text
from rectoverso.importers.chapters import sentences, statements
from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.chapters.kinds import ANSWERS
from rectoverso.importers.chapters.references import RECALLED, UNKNOWN
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.texts import text

_LONGEST_JOINT = 2
_LONGEST_LEAD_IN = 200
_LONGEST_ANSWER = 900
_MOST_ROWS = 30
_ILLUSTRATIONS = ("figure", "image", "figure-md", "epigraph", "seealso", "todo")
_MEANING = re.compile(r"(?i)d[ée]finition|meaning|signification|sens|formul[ae]")
_PRACTICAL = re.compile(r"https?://|@|^\d[^$]*$")
"""An address, a date or an amount is no meaning."""
_FORMULA = re.compile(r"\$[^$]*[^\W\d][^$]*\$")


class Context(NamedTuple):
    """What a card needs, besides its own text, to make sense out of its chapter."""

    headings: tuple[str, ...]
    lead_in: str = ""
    is_summary: bool = False

    @property
    def is_off_topic(self) -> bool:
        """In a preface or a historical note, only a statement makes a card."""
        return any(map(sentences.is_off_topic, self.headings))

    def around(self, question: str) -> Text | None:
        headings = [h for h in self.headings[-2:] if f"**{h}**".lower() not in question.lower()]
        place = f"*{' › '.join(headings)}*" if headings else ""
        return text("\n\n".join(filter(None, (place, self.lead_in, question))))

    def without(self, hidden: Sequence[str]) -> "Context":
        """A heading must not give away the answer."""
        kept = (h for h in self.headings if not any(w.lower() in h.lower() for w in hidden))
        return self._replace(headings=tuple(kept))

    def under(self, title: str) -> "Context":
        is_summary = self.is_summary or sentences.is_summary(title)
        return Context((*self.headings, title), "", is_summary) if title else self


class Drafter:
    def __init__(self, blocks: Sequence[Block], writer: Writer) -> None:
        self.writer = writer
        self.phrasing = writer.phrasing
        self.drafts: list[tuple[int, Card]] = []
        self.passed_over: list[Block] = []
        self._chapter = blocks
        self._statements = statements.Statements(blocks, writer)
        self._first_formula: Block | None = None

    def run(self, title: str) -> None:
        headings: dict[str, str] = {}
        section: list[Block] = []
        for block in (*self._chapter, Block("heading", 0)):
            if block.kind != "heading":
                section.append(block)
                continue
            # The chapter's title is the deck's name, which every card shows.
            titles = [heading for heading in headings.values() if heading != title] or [title]
            context = Context(())
            for heading in titles:
                context = context.under(heading)
            self._first_formula = next((b for b in walk(section) if b.kind == "maths"), None)
            self._blocks(section, context)
            headings = {tag: heading for tag, heading in headings.items() if tag < block.name}
            headings[block.name], section = self.title(block), []

    def title(self, block: Block) -> str:
        written = sentences.plain(self.writer.inline(block.text, block.line))
        written = RECALLED.sub("…", written).replace(UNKNOWN, "…")
        return re.sub(r"^\d+(?:\.\d+)*\\?\.? +(?=\D)", "", written)

    def _blocks(self, blocks: Sequence[Block], context: Context, in_list: bool = False) -> None:
        pending = deque(statements.with_directives(blocks))
        while pending:
            block, before = pending.popleft(), len(self.drafts)
            kind = statements.kind(block)
            if self._statements.is_taken(block) or block.kind == "figure":
                continue
            if kind and kind != "hint":
                if kind not in ANSWERS:
                    self._statement(block, pending, context)
            elif context.is_off_topic:
                pass
            elif block.kind == "paragraph":
                self._paragraph(block, pending, context, in_list)
            elif block.kind == "term":
                question = self.phrasing.asked(f"**{self.title(block)}**")
                self._ask(block, context, question, self.writer.markdown(block.children))
            elif block.kind == "table":
                self._table(block, context)
            elif block.kind == "directive" and block.name not in _ILLUSTRATIONS:
                self._admonition(block, context)
                continue
            elif block.kind in ("list", "item", "quote"):
                self._blocks(block.children, context, block.kind == "item")
                continue
            if len(self.drafts) == before:
                self.passed_over.append(block)

    def _paragraph(
        self, block: Block, pending: deque[Block], context: Context, in_list: bool
    ) -> None:
        markdown = self.writer.markdown([block])
        following = pending[0].kind if pending else ""
        term = sentences.term(markdown, in_list=in_list)
        if term and term.meaning:
            if _PRACTICAL.search(term.meaning):
                return
            rest = [pending.popleft() for _ in range(len(pending) * in_list)]
            meaning = self._completed(term.meaning, pending, rest)
            self._ask(block, context, self.phrasing.asked(term.name), meaning)
        elif context.is_summary and (cloze := sentences.with_bold_hidden(markdown)):
            context = context.without(sentences.bold_terms(markdown))
            cloze = self._completed(cloze, pending)
            if cloze and UNKNOWN not in cloze:
                self._add(block, Card(cloze=context.around(cloze)))
        elif naming := sentences.naming(markdown):
            names = f"**{', '.join(naming.terms)}**"
            definition = self._completed(naming.text, pending) if naming.is_last else naming.text
            question = self.phrasing.labelled(self.phrasing.word("definition"), names)
            self._ask(block, context._replace(lead_in=""), question, definition)
        elif following in ("maths", "list", "table") and sentences.is_unfinished(markdown):
            self._introduced(sentences.last_sentence(markdown)[1], pending, context)

    def _completed(self, start: str, pending: deque[Block], rest: Sequence[Block] = ()) -> str:
        """With the blocks in which its last sentence goes on; nothing if they are missing."""
        rest = rest or _take_sequel(start, pending)
        whole = "\n\n".join(filter(None, (start, self.writer.markdown(rest))))
        return "" if whole.endswith((":", ",")) else whole

    def _introduced(self, lead_in: str, pending: deque[Block], context: Context) -> None:
        """Most sentences before a formula only carry an argument on, and ask nothing."""
        if len(lead_in) > _LONGEST_LEAD_IN or not sentences.is_self_contained(lead_in):
            return
        block = pending[0]
        if block.kind != "maths":
            self._blocks([pending.popleft()], context._replace(lead_in=lead_in))
            return
        topic = context.headings[-1].lower() if context.headings else ""
        is_on_topic = (" " in topic and topic in lead_in.lower()) or sentences.has_subject(lead_in)
        # In "A **sequence**", the sentence has yet to say anything.
        is_named = sentences.bold_terms(lead_in) and not re.fullmatch(r"\w+ \*\*[^*]+\*\*", lead_in)
        if is_named or (is_on_topic and block is self._first_formula):
            self._ask(block, context, lead_in, self.writer.markdown(_take_sequel(lead_in, pending)))

    def _table(self, table: Block, context: Context) -> None:
        """The rows of a glossary or of a sheet of formulas; those of others mean little alone."""
        head, *rows = map(self.writer.cells, table.children)
        names = [sentences.plain(name) for name in head]
        keys = [row[0] for row in rows]
        if not (1 < len(head) < 5 and len(set(keys)) == len(keys) <= _MOST_ROWS):
            return
        if not all(re.search(r"[^\W\d]", cell) for cell in (*names, *keys)):
            return
        cells = [cell for row in rows for cell in row[1:]]
        is_glossary = len(head) == 2 and _MEANING.fullmatch(names[1])
        is_sheet = sum(bool(_FORMULA.fullmatch(cell)) for cell in cells) >= 0.7 * len(cells)
        if not (is_glossary or (is_sheet and not any(map(_FORMULA.fullmatch, names)))):
            return
        for block, (key, *cells) in zip(table.children[1:], rows, strict=True):
            answers = [(name, cell) for name, cell in zip(names[1:], cells, strict=False) if cell]
            given = self.phrasing.labelled(names[0], f"**{sentences.plain(key)}**")
            asked = ", ".join(name for name, _ in answers)
            lines = (f"- {self.phrasing.labelled(name, cell)}" for name, cell in answers)
            verso = answers[0][1] if len(answers) == 1 else "\n".join(lines)
            self._ask(block, context, self.phrasing.asked(f"{given}\n\n{asked}"), verso)

    def _admonition(self, block: Block, context: Context) -> None:
        title = self.title(block)
        if not block.children and title:
            # In `{note} Some text`, the first line is no title.
            self._blocks([Block("paragraph", block.line, block.text)], context)
        elif not title or sentences.is_aside(title) or not re.search(r"[^\W\d]{2}", title):
            self._blocks(block.children, context)
        else:
            inside = context.under(title)
            before, passed_over = len(self.drafts), len(self.passed_over)
            self._blocks(block.children, inside)
            is_covered = inside.is_summary or len(self.passed_over) == passed_over
            if len(self.drafts) - before > 1 and is_covered:
                return
            whole = self.writer.markdown(block.children)
            if _can_answer(whole) and not any(b.kind == "cell" for b in block.children):
                del self.drafts[before:], self.passed_over[passed_over:]
                self._ask(block, context, self.phrasing.asked(f"**{title}**"), whole)

    def _statement(self, block: Block, pending: deque[Block], context: Context) -> None:
        related = self._statements.take_related(block, pending)
        proofs = [b for b in related if statements.kind(b) == "proof"]
        for origin, question, card in self._statements.cards(block, related):
            if UNKNOWN in question:
                continue
            place = context.without([card.verso.value.rstrip(" .")]) if card.verso else context
            self._add(origin, card._replace(recto=place.around(question)))
            proofs = [proof for proof in proofs if proof is not origin]
        self.passed_over += proofs

    def _ask(self, block: Block, context: Context, question: str, answer: str) -> None:
        recto = context.around(question)
        if recto and UNKNOWN not in recto.value and _can_answer(answer):
            self._add(block, Card(recto=recto, verso=text(answer)))

    def _add(self, block: Block, card: Card) -> None:
        self.drafts.append((block.line, self.writer.references.with_recalled(card)))


def _can_answer(markdown: str) -> bool:
    return 0 < len(markdown) <= _LONGEST_ANSWER and UNKNOWN not in markdown


def _take_sequel(start: str, pending: deque[Block]) -> list[Block]:
    """The formulas and lists in which a sentence goes on, and the `where…` that explains them."""
    taken: list[Block] = []
    is_open = sentences.is_unfinished(start)
    while pending:
        block = pending[0]
        if block.kind != "paragraph":
            belongs = is_open and block.kind in ("maths", "list", "table", "quote")
        elif taken and taken[-1].kind != "paragraph":
            leads_on = len(pending) > 1 and pending[1].kind == "maths"
            is_joint = is_open and leads_on and sentences.size(block.text) <= _LONGEST_JOINT
            is_joint = is_joint and "**" not in block.text
            belongs = is_joint or sentences.is_gloss(block.text) or block.text[0].islower()
        else:
            belongs = is_open and (block.text[0].islower() or start.endswith(":")) and not taken
        if not belongs:
            break
        pending.popleft()
        if block.kind == "paragraph":
            first, rest = sentences.first_sentence(block.text)
            pending.extendleft([block._replace(text=rest)] * bool(rest))
            block = block._replace(text=first)
        taken.append(block)
        is_open = block.kind != "list" and sentences.is_unfinished(block.text)
    return taken

"""Definitions, theorems and exercises, with the proofs and examples that follow them."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rectoverso.core.model import Card, Step
from rectoverso.importers.chapters import kinds, sentences
from rectoverso.importers.chapters.blocks import Block, item_number, walk
from rectoverso.importers.chapters.chains import read_chain
from rectoverso.importers.chapters.kinds import ANSWERS, COMMENTS
from rectoverso.importers.chapters.openings import opening
from rectoverso.importers.chapters.references import REFERENCE, UNKNOWN
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.texts import text

_TITLE = re.compile(r"(\w+)(?:\s[\d.]*\d)?\.?(?:\s?[:—–-]\s*(.*)|\s\((.*)\))?")
_END_OF_PROOF = re.compile(r"(?:[∎□■]|\$\\(?:black)?square\$|\\qed|Q\.?E\.?D|CQFD)\.?\s*$")
_NO_PROOF = re.compile(
    r"(?i)\b(?:admise?|omitted|exerci[sc]e|reader|lecteur|trivial\w*|obvious\w*|évident\w*|clear"
    r"|clair|immédiat\w*|immediate\w*|facile|easy|see|voir|cf|todo|later|skip\w*)\b"
)
_THEN = re.compile(r"(?i)(?:on a )?\b(?:alors|then)\b")
_SEQUELS = (*ANSWERS, "hint")
_FARTHEST_PROOF = 4
_SHORTEST_PROOF = 15
"""In words, for one that says it is obvious or done elsewhere."""
_LONGEST_PROOF = 4000
_LONGEST_BONUS = 700


def kind(block: Block) -> str:
    """`theorem` for `{prf:theorem}`, `> [!theorem]` or an admonition titled `Théorème 2`."""
    if block.kind != "directive":
        return ""
    titled = _TITLE.fullmatch(block.text)
    return kinds.of_name(block.name.rpartition(":")[2]) or kinds.of_word(
        titled[1] if titled else ""
    )


def with_directives(blocks: Sequence[Block]) -> Iterator[Block]:
    """Make a directive of each paragraph that opens with `**Theorem.**`, and of its sequel."""
    pending = deque(blocks)
    while pending:
        block = pending.popleft()
        found = sentences.statement(block.text) if block.kind == "paragraph" else None
        if not found:
            yield block
            continue
        body = [block._replace(text=found.text)] if found.text else []
        while pending and _goes_on(found.kind, body, pending[0]):
            body.append(pending.popleft())
        yield Block("directive", block.line, found.title, tuple(body), found.kind)


class Statements:
    """Those of one chapter."""

    def __init__(self, blocks: Sequence[Block], writer: Writer) -> None:
        self._writer = writer
        self._phrasing = writer.phrasing
        # Blocks that are alike are equal, so these go by identity.
        self._answers: dict[int, list[Block]] = {}
        self._addressed: set[int] = set()
        latest: dict[str, Block] = {}
        for block in walk(blocks):
            if kind(block) in ANSWERS:
                self._address(block, latest)
            else:
                latest[kind(block)] = block

    def is_taken(self, answer: Block) -> bool:
        return id(answer) in self._addressed

    def take_related(self, statement: Block, pending: deque[Block]) -> list[Block]:
        """Its proof, which a few words may precede, and the examples and remarks after it."""
        related = [child for child in statement.children if kind(child) in _SEQUELS]
        related += self._answers.get(id(statement), ())
        own_kind = kind(statement)
        while pending:
            near = [pending[index] for index in range(min(len(pending), _FARTHEST_PROOF))]
            index, block = next(((i, b) for i, b in enumerate(near) if kind(b)), (0, statement))
            following = kind(pending[index + 1]) if index + 1 < len(pending) else ""
            if kind(block) in ANSWERS:
                is_answered = any(kind(other) in ANSWERS for other in related)
                belongs = not (is_answered or self.is_taken(block) or own_kind == "definition")
            elif kind(block) in COMMENTS and own_kind not in (*COMMENTS, "exercise"):
                # A proof that follows an example may be the example's.
                is_own = following == "solution" or (following, kind(block)) == ("proof", "example")
                belongs = not (is_own or index or self._is_solved(block))
            else:
                belongs = kind(block) == "hint" and own_kind == "exercise"
            if not belongs:
                break
            related.append(block)
            del pending[index]
        return list({id(block): block for block in related}.values())

    def cards(self, block: Block, related: Sequence[Block]) -> Iterator[tuple[Block, str, Card]]:
        """The block that each card comes from, its question, and the rest of it."""
        own_kind, phrasing = kind(block), self._phrasing
        answers = [b for b in related if kind(b) in ANSWERS]
        content = [child for child in block.children if kind(child) not in _SEQUELS]
        if own_kind in (*COMMENTS, "exercise") and not answers:
            return
        if not (body := self._writer.markdown(content)) or _has_diagram(content):
            return
        if own_kind in (*COMMENTS, "exercise"):
            if not any(part.kind in ("figure", "cell") for part in walk(content)):
                yield from self._exercise(block, body, related)
            return
        title = self._title(block)
        if own_kind == "definition" and not title:
            title = ", ".join(sentences.defined_terms(body))
        name = phrasing.word(own_kind)
        if not title:
            question = self._unnamed(name, opening(content, self._writer))
        elif own_kind in kinds.mentioned(title):
            question = phrasing.asked(f"**{title}**")
        else:
            question = phrasing.labelled(name, f"**{title}**")
        yield block, question, Card(verso=text(body), bonus=text(self._bonus(related)))
        for proof in answers:
            asked = (
                phrasing.labelled(phrasing.word(kind(proof)), f"**{title or name}**")
                + f"\n\n{body}"
            )
            if card := self._proof(proof):
                yield proof, asked, card

    def _address(self, answer: Block, latest: dict[str, Block]) -> None:
        """A proof may name its statement, by a reference or as "Proof of the theorem"."""
        title = self._writer.clean(answer.text, answer.line)
        found = REFERENCE.search(title)
        target = self._writer.find(found[2] if found else answer.about.lower())
        named = (latest.get(name) for name in kinds.mentioned(title))
        statement = target.block if target else None if found else next(filter(None, named), None)
        if statement:
            self._answers.setdefault(id(statement), []).append(answer)
        if statement or found:
            self._addressed.add(id(answer))

    def _is_solved(self, example: Block) -> bool:
        return id(example) in self._answers or "solution" in map(kind, example.children)

    def _title(self, block: Block) -> str:
        title = sentences.plain(self._writer.inline(block.text, block.line))
        titled = _TITLE.fullmatch(title)
        if titled and kinds.of_word(titled[1]) == kind(block):
            title = titled[2] or titled[3] or ""
        title = re.sub(r"^\(([^()]*)\)$", r"\1", title).strip(" .:")
        is_name = re.search(r"[^\W\d]{2}|\$", title) and UNKNOWN not in title
        return title if is_name and not sentences.is_aside(title) else ""

    def _unnamed(self, name: str, start: str) -> str:
        gap = "\n\n" if re.match(r"- |1\. |\$\$", start) else " "
        return self._phrasing.labelled(name, "").rstrip() + gap + start

    def _exercise(
        self, block: Block, question: str, related: Sequence[Block]
    ) -> Iterator[tuple[Block, str, Card]]:
        write = self._writer.markdown
        solution = write([part for b in related if kind(b) in ANSWERS for part in b.children])
        hints = filter(None, (text(write(b.children)) for b in related if kind(b) == "hint"))
        if solution and len(solution) <= _LONGEST_PROOF:
            yield block, question, Card(verso=text(solution), hints=tuple(hints))

    def _bonus(self, related: Sequence[Block]) -> str:
        bonus = ""
        for block in related:
            if kind(block) not in COMMENTS or any(
                part.kind in ("figure", "cell") for part in walk(block.children)
            ):
                continue
            comment = self._writer.markdown(block.children)
            if comment and UNKNOWN not in comment and len(bonus + comment) <= _LONGEST_BONUS:
                bonus += f"**{self._phrasing.word(kind(block))}**\n\n{comment}\n\n"
        return bonus

    def _proof(self, proof: Block) -> Card | None:
        whole = self._writer.markdown(proof.children)
        size = sentences.size(whole)
        is_empty = size < _SHORTEST_PROOF / 3 and "$" not in whole
        says_so = _NO_PROOF.search if size < _SHORTEST_PROOF else _NO_PROOF.match
        is_put_off = is_empty or (size < 3 * _SHORTEST_PROOF and says_so(whole))
        if is_put_off or len(whole) > _LONGEST_PROOF or _has_diagram(proof.children):
            return None
        steps = tuple(_steps(proof.children, self._writer))
        if len(steps) == 1 and not steps[0].hint:
            return Card(verso=steps[0].step)
        return Card(steps=steps) if steps else None


def _has_diagram(blocks: Sequence[Block]) -> bool:
    """A figure illustrates the text, but a commutative diagram may be part of a sentence."""
    return any(
        block.name == "diagram" and sentences.is_unfinished(before.text)
        for before, block in pairwise((Block("", 0), *walk(blocks)))
    )


def _goes_on(own_kind: str, body: Sequence[Block], block: Block) -> bool:
    if block.kind not in ("paragraph", "maths", "list") or sentences.statement(block.text):
        return False
    if not body:
        return True
    if own_kind in ANSWERS:
        return not _END_OF_PROOF.search(body[-1].text[-40:])
    if block.kind != "paragraph" or block.text[0].islower() or _THEN.match(block.text):
        return True
    # A statement that has only set its scene has its claim to come.
    said = [s for b in body if b.kind == "paragraph" for s in sentences.SENTENCE_END.split(b.text)]
    return bool(said) and all(sentences.HYPOTHESIS.match(s) and not _THEN.search(s) for s in said)


def _steps(blocks: Sequence[Block], writer: Writer) -> Iterator[Step]:
    """The sentence that leads to a formula is its hint, and each item of a list has its steps."""
    hint = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "list":
            for index, item in enumerate(block.children):
                yield from _numbered(_steps(item.children, writer), item_number(block, index))
            continue
        markdown = _END_OF_PROOF.sub("", writer.markdown([block]))
        chain = (
            read_chain(block.text) if block.kind == "maths" and "ref{" not in block.text else None
        )
        if chain:
            yield Step(hint, text(f"$${chain.start.rpartition(' ')[0]}$$"))
            yield from chain.steps
        elif block.kind == "paragraph" and following and following.kind == "maths":
            before, last = sentences.last_sentence(markdown)
            if before:
                yield Step(step=text(before))
            hint = text(last)
            continue
        elif markdown.strip(" .,"):
            yield Step(hint, text(markdown))
        hint = None


def _numbered(steps: Iterator[Step], number: int | None) -> Iterator[Step]:
    """The parts of a proof answer those of its statement by their numbers."""
    for index, step in enumerate(steps):
        if index or number is None:
            yield step
        elif step.hint:
            yield step._replace(hint=text(f"**{number}.** {step.hint.value}"))
        elif step.step:
            yield step._replace(step=text(f"**{number}.** {step.step.value}"))

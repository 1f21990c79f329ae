"""Definitions, theorems and exercises, with the proofs and examples that follow them."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from rectoverso.core.model import Card, Step
from rectoverso.importers.chapters import sentences
from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.chains import read_chain
from rectoverso.importers.chapters.text import Writer
from rectoverso.importers.harvest import text
from rectoverso.importers.language import ENGLISH_NAMES, Phrasing

_ANSWERS = ("proof", "solution")
_COMMENTS = ("example", "remark")
_TITLE = re.compile(r"(\w+)(?: [\d.]*\d)?\.?(?:\s?[:—–-]\s*(.*)|\s\((.*)\))?")
_END_OF_PROOF = re.compile(r"(?:[∎□■]|\$\\(?:black)?square\$|\\qed|Q\.?E\.?D|CQFD)\.?\s*$")
_FARTHEST_PROOF = 4


def kind(block: Block) -> str:
    """`theorem` for `{prf:theorem}`, `> [!theorem]` or an admonition titled `Théorème 2`."""
    if block.kind != "directive":
        return ""
    titled = _TITLE.fullmatch(block.text)
    names = block.name.rpartition(":")[2], titled[1].lower() if titled else ""
    found = next(filter(None, map(ENGLISH_NAMES.get, names)), "")
    return "" if found == "formula" else found


def stands_alone(block: Block) -> bool:
    """A remark without a name, like a proof without a statement, asks nothing."""
    return kind(block) not in ("", *_ANSWERS) and not _is_comment(block)


def spelt_out(blocks: Sequence[Block]) -> Iterator[Block]:
    """Make a directive of each paragraph that opens with `**Theorem.**`, and of its sequel."""
    ahead = deque(blocks)
    while ahead:
        block = ahead.popleft()
        found = sentences.statement(block.text) if block.kind == "paragraph" else None
        if not found:
            yield block
            continue
        body = [block._replace(text=found.text)] if found.text else []
        while ahead and _goes_on(found.kind, body, ahead[0]):
            body.append(ahead.popleft())
        yield Block("directive", block.line, found.title, tuple(body), found.kind)


def take_related(statement: Block, ahead: deque[Block]) -> list[Block]:
    """Its proof, which a few words may precede, and the examples that have no name."""
    related = []
    while ahead:
        near = (ahead[index] for index in range(min(len(ahead), _FARTHEST_PROOF)))
        index, block = next(((i, b) for i, b in enumerate(near) if kind(b)), (0, statement))
        if not (kind(block) in _ANSWERS or _is_comment(block)):
            break
        related.append(block)
        del ahead[index]
    return related


def cards(
    block: Block, related: Sequence[Block], writer: Writer, say: Phrasing
) -> Iterator[tuple[int, str, Card]]:
    """The line, the question and the rest of each card."""
    own_kind = kind(block)
    answers = [b for b in (*block.children, *related) if kind(b) in _ANSWERS]
    body = writer.markdown([child for child in block.children if kind(child) not in _ANSWERS])
    title = sentences.plain(writer.inline(_title(block), block.line))
    if not body:
        return
    if own_kind == "exercise":
        if solution := writer.markdown([child for answer in answers for child in answer.children]):
            yield block.line, body, Card(verso=text(solution))
        return
    if own_kind == "definition" and not title:
        title = ", ".join(sentences.bold_terms(body))
    name = say.word(own_kind)
    if name.lower() in title.lower():
        question = say.asked(f"**{title}**")
    elif title:
        question = say.labelled(name, f"**{title}**")
    else:
        question = say.labelled(name, f"{sentences.opening(body)} …".strip())
    comments = (
        f"**{say.word(kind(b))}**\n\n{writer.markdown(b.children)}"
        for b in related
        if kind(b) in _COMMENTS
    )
    yield block.line, question, Card(verso=text(body), bonus=text("\n\n".join(comments)))
    for proof in answers:
        steps = tuple(_steps(proof.children, writer))
        asked = say.labelled(say.word(kind(proof)), f"**{title or name}**") + f"\n\n{body}"
        if len(steps) == 1 and not steps[0].hint:
            yield proof.line, asked, Card(verso=steps[0].step)
        elif steps:
            yield proof.line, asked, Card(steps=steps)


def _is_comment(block: Block) -> bool:
    return kind(block) in _COMMENTS and not _title(block)


def _title(block: Block) -> str:
    titled = _TITLE.fullmatch(block.text)
    if titled and ENGLISH_NAMES.get(titled[1].lower()) == kind(block):
        return titled[2] or titled[3] or ""
    return re.sub(r"^\((.*)\)$", r"\1", block.text)


def _goes_on(own_kind: str, body: Sequence[Block], block: Block) -> bool:
    if block.kind not in ("paragraph", "maths", "list") or sentences.statement(block.text):
        return False
    if not body:
        return True
    if own_kind in _ANSWERS:
        return not _END_OF_PROOF.search(body[-1].text[-40:])
    return block.kind != "paragraph" or block.text[0].islower()


def _steps(blocks: Sequence[Block], writer: Writer) -> Iterator[Step]:
    """The words that lead to a formula are its hint."""
    hint = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        markdown = text(_END_OF_PROOF.sub("", writer.markdown([block])))
        chain = read_chain(block.text) if block.kind == "maths" else None
        if chain:
            left = chain.start.rpartition(" ")[0]
            yield Step(hint, text(f"$${left}$$"))
            yield from chain.steps
        elif block.kind == "paragraph" and following and following.kind == "maths":
            hint = markdown
            continue
        elif markdown:
            yield Step(hint, markdown)
        hint = None

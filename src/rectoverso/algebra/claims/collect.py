"""The relations of a card, in reading order."""

from collections.abc import Container, Iterator
from functools import partial

from rectoverso.algebra import extension
from rectoverso.algebra.claims.cues import ROLES
from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.claims.roles import BLANKS, Claim, Standing, letters, subject
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Role
from rectoverso.algebra.syntax.expressions import family
from rectoverso.algebra.syntax.statements import CLAIMS, ORDERS, Link, is_name


def claims_of(scope: Scope, passages: Container[int]) -> list[Claim]:
    outline, chains = scope.outline, _Chains(scope)
    indices = (index for index in range(len(outline.passages)) if index in passages)
    claims = [c for index in indices for line in outline.lines(index) for c in chains.claims(line)]
    for revise in extension.claiming:
        claims = revise(scope, claims)
    return sorted(claims, key=lambda claim: claim.place)


class _Chains:
    def __init__(self, scope: Scope) -> None:
        self.outline, self.scope = scope.outline, scope
        self._heads: dict[Line, list[str]] = {}

    def claims(self, line: Line) -> Iterator[Claim]:
        statement = line.statement
        if not statement.signs:
            yield from self._answer_to_blank(line)
            return
        sides, doubts, earlier = statement.sides, list[str](), None
        head = sides[0]
        if not head:
            earlier, is_sure = self._continued(line)
            doubts += [] if is_sure else ["it is not clear which formula it continues"]
            if earlier and (head := self._head(earlier)):
                sides = [_last_side(earlier), *sides[1:]]
            else:
                earlier = None
        if "otherwise" in ROLES.starting(line.after) | ROLES.ending(line.before):
            doubts.append("it is one of several cases")
        assumptions = partial(self.scope.assumptions, line)
        for position, sign in enumerate(statement.signs):
            link = Link(sides[position], sign, sides[position + 1])
            is_claimed = sign.text in CLAIMS or (sign.text == "→" and _is_limit(link))
            is_inclusion = sign.text in "⊂⊃" and not (is_name(link.left) and is_name(link.right))
            if not (is_claimed or is_inclusion) or link.right in BLANKS:
                continue
            role, standing = self._role(line, position, earlier)
            is_marked = not statement.unchecked.isdisjoint((position, position + 1))
            if earlier and not position:
                is_marked |= len(earlier.statement.signs) in earlier.statement.unchecked
            chain = (head, *sides[max(0, position - 4) : position + 5])
            place = line.place(sign.offset)
            yield Claim(
                place, line, link, role, standing, chain, assumptions, (*doubts,), is_marked
            )

    def _role(self, line: Line, position: int, earlier: Line | None) -> tuple[Role, Standing]:
        role = self.scope.roles(line.passage)[line]
        if earlier and not position:
            return role, "first" if earlier.part == "recto" else "link"
        if role != "definition":
            is_shown = line.part == "recto" and role == "claim"
            return role, "link" if position else "asked" if is_shown else "first"
        if position:
            left, sign, right = line.statement.links[position]
            is_condition = (
                sign.text in ORDERS and letters(left) and not letters(right)
            )  # ρ = λ/μ < 1
            return "hypothesis" if line.part == "recto" or is_condition else "claim", "link"
        name = subject(line.statement) or ""
        if line.statement.signs[0].text != "=" or line.part == "recto":
            return role, "first"
        if name in self.scope.given_subjects:
            return "claim", "asked"
        known = self.scope.given_subjects | self.scope.defined_before(line)
        if name in known:
            is_asked = any(subject(other.statement) == name for other in self.outline.question)
            return "claim" if is_asked else role, "restated"
        # f′(x) and u₃ follow from the definitions of f and of uₙ.
        general = {family(other) for other in known if other[-2:] in ("_n", "_k", "_i")}
        is_implied = name.rstrip("'") in known or ("_" in name and family(name) in general)
        return "claim" if is_implied else role, "first"

    def _answer_to_blank(self, line: Line) -> Iterator[Claim]:
        """A recto that ends with `=` is completed by a verso that is one bare formula."""
        question = self.outline.question
        if line.part != "verso" or len(self.outline.lines(line.passage)) > 1 or not question:
            return
        asked = question[-1].statement
        if asked.signs and asked.sides[-1] in BLANKS and asked.signs[-1].text in CLAIMS:
            link = Link(asked.sides[-2], asked.signs[-1], line.statement.sides[0])
            yield Claim(
                line.place(),
                line,
                link,
                standing="asked",
                chain=(asked.sides[0], link.left, link.right),
                assumptions=partial(self.scope.assumptions, line),
                is_marked=bool(asked.unchecked or line.statement.unchecked),
            )

    def _head(self, line: Line | None) -> list[str]:
        """The first side of the chain that a line is part of."""
        passed = []
        while line and not line.statement.sides[0] and line not in self._heads:
            passed.append(line)
            line = self._continued(line)[0]
        head = self._heads.get(line, line.statement.sides[0]) if line else []
        self._heads |= dict.fromkeys(passed, head)
        return head

    def _continued(self, line: Line) -> tuple[Line | None, bool]:
        """The nearest earlier expression, passing over hints, conditions and mere mentions."""
        for passage in range(line.passage, -1, -1):
            part, lines = self.outline.passages[passage].part, self.outline.lines(passage)
            if part == "hint" and passage != line.passage:
                continue
            candidates = [o for o in lines if o < line and _may_be_continued(o, len(lines) == 1)]
            chains = [other for other in candidates if not _is_aside(other)]
            if candidates:
                found = (chains or candidates)[-1]
                is_last = part == "step" and found is lines[-1]
                is_rival = len(chains) > 1 and (
                    part == "recto" or not (found.statement.signs or is_last)
                )
                is_sure = not is_rival and (bool(chains) or len(candidates) == 1)
                return found, is_sure
        return None, True


def _is_limit(link: Link) -> bool:
    """Rather than the x → 0 that says where, or the E → F of a function."""
    return bool(link.sign.note) or (
        "n" in link.left and not is_name(link.left) and ":" not in link.left
    )


def _last_side(line: Line) -> list[str]:
    return [side for side in line.statement.sides if side not in BLANKS][-1]


def _may_be_continued(line: Line, is_alone: bool) -> bool:
    statement = line.statement
    if all(side in BLANKS for side in statement.sides):
        return False
    if not statement.signs:
        side = statement.sides[0]
        return is_alone or not (len(side) == 1 or is_name(side))
    signs = {sign.text for sign in statement.signs}
    is_condition = len(statement.signs) <= 2 and 0 < len(statement.sides[0]) < 6
    return bool(signs & set("=≈∝≔")) or (signs <= CLAIMS and not is_condition)


def _is_aside(line: Line) -> bool:
    """A definition that follows the expression it is for, as in “… where u = x²”."""
    statement = line.statement
    is_definition = len(statement.signs) == 1 and is_name(statement.sides[0])
    return is_definition and statement.sides[1] not in BLANKS

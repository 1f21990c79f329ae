"""The expressions of linear algebra, and what the look of a name says of it."""

import unicodedata
from functools import cache

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, Named, child
from rectoverso.algebra.syntax.printing import tex

MAX_ROWS = 6
UNWRITTEN = "unwritten"
"""Names the trace that makes a number of a row times a column."""


class Linear(Named):
    """Notation that makes sense only for vectors or matrices. Most of it needs no name."""

    operand: Expr = child(0)

    def __init__(self, *args: Expr, name: str = "") -> None:
        Expr.__init__(self, *args, name=name)


class Grid(Linear):
    """A matrix by its entries or its blocks, named by its width."""

    def __init__(self, width: str, *entries: Expr) -> None:
        super().__init__(*entries, name=width)

    def shown(self) -> str:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in self.rows)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    @property
    def rows(self) -> list[tuple[Expr, ...]]:
        width = int(self.name)
        return [self.args[at : at + width] for at in range(0, len(self.args), width)]


class Coordinates(Grid):
    """(1, 2, 3), which is read as a column but may be meant as a row."""

    def shown(self) -> str:
        return f"({', '.join(map(tex, self.args))})"


class Filled(Linear):
    """Named I, 0 or 1. Its arguments are its rows and columns, as far as they are known."""

    def shown(self) -> str:
        return self.name.replace("1", "𝟙")


class Marked(Linear):
    """A superscript that is no exponent."""

    mark = ""

    def shown(self) -> str:
        return f"{grouped(self.operand)}^{self.name or self.mark}"


class Transpose(Marked):
    mark = "T"


class Adjoint(Marked):
    """Named H, * or †."""


class Pseudoinverse(Marked):
    mark = "+"


class Determinant(Linear):
    template = r"\det({0})"
    is_operator = True


class Trace(Linear):
    template = r"\operatorname{{tr}}({0})"
    is_operator = True


class Rank(Linear):
    template = r"\operatorname{{rank}}({0})"
    is_operator = True


class Stacked(Linear):
    template = r"\operatorname{{vec}}({0})"


class Diagonal(Linear):
    """The diagonal matrix of a vector, or the diagonal of a matrix."""

    template = r"\operatorname{{diag}}({0})"


class Cofactors(Linear):
    template = r"\operatorname{{com}}({0})"


class Norm(Linear):
    """Named by its subscript, if it has one."""

    is_operator = True

    def shown(self) -> str:
        return rf"\|{tex(self.operand)}\|" + f"_{self.name}" * bool(self.name)


class Inner(Linear):
    template = "⟨{0}, {1}⟩"
    is_operator = True


class Infix(Linear):
    mark = ""

    def shown(self) -> str:
        return f" {self.name or self.mark} ".join(map(grouped, self.args))


class Times(Infix):
    """Named ·, × or ∧. The shapes of its operands tell which product it is."""


class Cross(Infix):
    mark = "×"


class Kronecker(Infix):
    mark = "⊗"


class Hadamard(Infix):
    mark = "⊙"


class Entry(Linear):
    """A matrix or a vector, then its indices."""

    def shown(self) -> str:
        return f"{grouped(self.operand)}_{{{','.join(map(tex, self.args[1:]))}}}"


class OfMatrix(ex.Function):
    """A power series, a square root or a conjugate."""


class Gradient(ex.Derivative):
    """Of the shape of its variable, or with a row for each of the variable's entries."""


class NormalMean(ex.Binder):
    """The mean of its body over a normal vector, whose mean and covariance follow."""

    template = "𝔼({0})"
    is_abstract = True


class Nabla(Linear):
    """Named grad, div, curl, hessian or laplacian, in variables that are not written."""

    template = r"\operatorname{{{name}}}({0})"
    is_operator = True


class Misfit(Linear):
    """In place of a relation whose shapes do not fit. Named by why, with the sizes in it."""

    is_operator = True


class SureMisfit(Misfit):
    """Between shapes that are declared or written out."""


class Reading(Named):
    """A fact that picks a reading other than the first, for the names that it lists."""

    is_remark = True


LINEAR = Reading("linear")
"""Says that the names of a goal may be vectors and matrices."""


def grouped(node: Expr) -> str:
    is_closed = isinstance(node, ex.Symbol | ex.Call | ex.Number | Grid | Filled | Norm)
    return tex(node) if is_closed else f"({tex(node)})"


def key(node: Expr) -> str:
    """The name in a model of a symbol or a function, and nothing for anything else."""
    return node.key if isinstance(node, ex.Call) else node.name * isinstance(node, ex.Symbol)


@cache
def letter(name: str) -> str:
    """Without style, accent or subscript."""
    return unicodedata.normalize("NFKD", name)[0]


@cache
def is_styled(name: str) -> bool:
    """Whether it is bold or has an arrow."""
    style = unicodedata.name(name[0], "")
    return ("BOLD" in style and "SCRIPT" not in style) or "\u20d7" in ex.family(name)


def is_accented(name: str) -> bool:
    return not {"\u0302", "\u0303"}.isdisjoint(unicodedata.normalize("NFD", name))


def is_barred(name: str) -> bool:
    return unicodedata.normalize("NFD", name)[1:] == "\u0304"


def is_identity(node: Expr) -> bool:
    return ex.family(node.name) in ("I", "𝐈", "Id", "id") and isinstance(node, ex.Symbol | ex.Item)

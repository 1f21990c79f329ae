"""Matrices that are written out, reduced to trees for their entries."""

from functools import reduce

from rectoverso.algebra.tree import (
    ONE,
    ZERO,
    Declined,
    Node,
    add,
    bounded,
    div,
    mul,
    neg,
    rewrite,
    walk,
)

Rows = list[list[Node]]
_MAX_POWER = 8


def work_out(sides: tuple[Node, ...]) -> list[Node]:
    """Each side as a scalar tree, or as one matrix of scalar trees."""
    widths = {int(node.name) for node in walk(*sides) if node.op == "matrix"} - {1}

    def step(node: Node) -> Node:
        is_identity = node.op in ("symbol", "item") and node.name.partition("_")[0] == "I"
        return _identity(min(widths)) if is_identity and len(widths) == 1 else _step(node)

    return [rewrite(side, step) for side in sides]


def _rows(matrix: Node) -> Rows:
    width = int(matrix.name)
    return [list(matrix.args[i : i + width]) for i in range(0, len(matrix.args), width)]


def _matrix(rows: Rows) -> Node:
    return bounded(Node("matrix", tuple(entry for row in rows for entry in row), str(len(rows[0]))))


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _square(matrix: Node) -> Rows:
    rows = _rows(matrix)
    if len(rows) != len(rows[0]):
        raise Declined("the matrix is not square")
    return rows


def shape(node: Node) -> tuple[str, int] | None:
    return (node.name, len(node.args)) if node.op == "matrix" else None


def _identity(size: int) -> Node:
    return _matrix([[ONE if i == j else ZERO for j in range(size)] for i in range(size)])


def _step(node: Node) -> Node:
    is_matrix_operation = node.op == "transpose" or node.name in ("det", "tr")
    if not any(arg.op == "matrix" for arg in node.args):
        if is_matrix_operation and node.args:
            raise Declined("vectors and matrices are only understood when written out")
        return node
    first = node.args[0]
    match node.op, node.name:
        case "add", _ if len(set(map(shape, node.args))) == 1:
            columns = zip(*(arg.args for arg in node.args), strict=True)
            return first._replace(args=tuple(add(*entries) for entries in columns))
        case "neg", _:
            return _times(neg(ONE), first)
        case "mul", _:
            return reduce(_times, node.args)
        case "div", _ if node.args[1].op != "matrix":
            return _times(div(ONE, node.args[1]), first)
        case "pow", _ if first.op == "matrix":
            return _power(*node.args)
        case "transpose", _:
            return _matrix(_transposed(_rows(first)))
        case "function", "det" | "fabs":
            return bounded(_determinant(_square(first)))
        case "function", "tr":
            return add(*(row[i] for i, row in enumerate(_square(first))))
    raise Declined("this operation on matrices is not understood")


def _times(left: Node, right: Node) -> Node:
    if left.op != "matrix" and right.op != "matrix":
        return mul(left, right)
    if left.op != "matrix" or right.op != "matrix":
        scalar, matrix = (left, right) if right.op == "matrix" else (right, left)
        if scalar.op in ("symbol", "item") and scalar.name[0].isupper():
            raise Declined(f"{scalar.name} may be a matrix")
        return matrix._replace(args=tuple(mul(scalar, entry) for entry in matrix.args))
    rows, columns = _rows(left), _transposed(_rows(right))
    if len(rows[0]) != len(columns[0]):
        raise Declined("the shapes do not allow a matrix product")
    return _matrix([[add(*map(mul, row, column)) for column in columns] for row in rows])


def _power(matrix: Node, exponent: Node) -> Node:
    if exponent.op == "matrix":
        raise Declined("a matrix as an exponent is not understood")
    if exponent.op == "neg":
        rows = _square(matrix)
        cofactors = [[_cofactor(rows, j, i) for j in range(len(rows))] for i in range(len(rows))]
        return _power(_times(div(ONE, _determinant(rows)), _matrix(cofactors)), exponent.args[0])
    if exponent.op != "number" or not exponent.name.isdigit() or int(exponent.name) > _MAX_POWER:
        positions = range(len(_square(matrix)) ** 2)
        entries = (Node("entry_of_power", (exponent, *matrix.args), str(i)) for i in positions)
        return bounded(matrix._replace(args=tuple(entries)))
    return reduce(_times, [matrix] * int(exponent.name) or [_identity(len(_square(matrix)))])


def _cofactor(rows: Rows, i: int, j: int) -> Node:
    minor = _determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])
    return neg(minor) if (i + j) % 2 else minor


def _determinant(rows: Rows) -> Node:
    if not rows:
        return ONE
    return add(*(mul(entry, _cofactor(rows, 0, j)) for j, entry in enumerate(rows[0])))

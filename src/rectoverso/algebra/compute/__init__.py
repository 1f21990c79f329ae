r"""What does it come to? The values of `vary`, the results of `\compute`, the curves of a plot."""

from rectoverso.algebra.compute.draws import draw
from rectoverso.algebra.compute.results import compute, is_undefined
from rectoverso.algebra.compute.setting import Unworkable, Variant, naming

__all__ = ["Unworkable", "Variant", "compute", "draw", "is_undefined", "naming"]

"""A slip is near a truth: look for the one edit that makes a failing relation an identity.

Definitions, laws and equations to solve fail on numbers too, but no edit mends them.
"""

from rectoverso.algebra.repair.edits import node_edits
from rectoverso.algebra.repair.search import BUDGETS, nearest

__all__ = ["BUDGETS", "nearest", "node_edits"]

"""A goal to a proof with its side conditions. It runs in a worker, and alone imports sympy."""

from typing import Any

Term = Any
"""A sympy object."""

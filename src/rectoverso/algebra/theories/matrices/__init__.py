"""Vectors and matrices."""

from rectoverso.algebra.theories.matrices import notation

__all__ = ["notation"]

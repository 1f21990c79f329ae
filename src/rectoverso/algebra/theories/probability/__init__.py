"""Random variables and events.

What has a named distribution is integrated against its density. Everything else is tested on a
small finite space, on which conditioning is exact and an integral against a measure is a sum.
"""

# isort: off
from rectoverso.algebra.theories.probability import notation, reading, distributions, densities
from rectoverso.algebra.theories.probability import sampled, finite, information, spaces, tacit
from rectoverso.algebra.theories.probability import linearity

__all__ = [
    "densities",
    "distributions",
    "finite",
    "information",
    "linearity",
    "notation",
    "reading",
    "sampled",
    "spaces",
    "tacit",
]

"""Vectors and matrices, abstract or written out.

`reading`, `marks`, `declarations` and `derivatives` read their `notation`, and `resolving` tells
which goals have any. From the `facts` and by `guessing`, `shapes` are inferred, and `sorting` gives
each name one of the `sorts`. Where all its `readings` fail, `slips` tells a slip from a property.
"""

from importlib import import_module

_RULES = "marks declarations definitions shaping sorting evaluation proofs slips"

for _module in _RULES.split():
    import_module(f"{__name__}.{_module}")

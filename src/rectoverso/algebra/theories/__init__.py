"""One module for each kind of object: its notation, its sorts, its values and its tactics.

Importing one registers its rules in `extension`. Within a stage, rules run in this order.
"""

from importlib import import_module

_CORE = (
    "syntax.read_names",
    "syntax.read_functions",
    "syntax.read_calculus",
    "resolve.resolver",
    "sampling.evaluator",
)
_THEORIES = (
    "ellipsis",
    "calculus",
    "numbers",
    "samples",
    "probability",
    "logic",
    "matrices",
    "asymptotics",
    "proportionality",
    "questions",
    "congruences",
)

for _module in (*_CORE, *(f"theories.{theory}" for theory in _THEORIES)):
    import_module(f"rectoverso.algebra.{_module}")

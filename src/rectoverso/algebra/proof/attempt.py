"""Ask a worker for a proof, so that sympy can be stopped and is imported nowhere else."""

from typing import NamedTuple

from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.evaluator import Model
from rectoverso.algebra.sampling.evidence import Evidence
from rectoverso.algebra.sampling.trials import Result
from rectoverso.algebra.syntax.expressions import ZERO, Expr, Symbol, compare, variables
from rectoverso.core import workers

SECONDS = 3.0
"""Of processor time. Running out of it only ever turns `proved` into `consistent`."""
IMPORTS = ("rectoverso.algebra.proof.prover",)


class Proof(NamedTuple):
    conditions: tuple[str, ...] = ()
    """What it needs that does not follow from the goal, such as that a series converges."""
    covers_models: bool = True
    """Whether those conditions hold in every model that the goal's own conditions allow."""


def domain(evidence: Evidence) -> list[Expr]:
    """The signs that a logarithm, a root or a real power confines some names to."""
    defined = [trial.model for trial in evidence.having(Result.HOLDS, Result.UNSETTLED)]
    undefined = [trial.model for trial in evidence.having(Result.UNDEFINED)]
    found: list[Expr] = []
    for name in sorted(variables(*evidence.goal.sides)):
        if defined and isinstance(defined[0][name], float):
            lowest = min(model[name] for model in defined)
            if lowest >= 0 and any(model[name] < 0 for model in undefined):
                found.append(compare(Symbol(name), ">" if lowest else "≥", ZERO))
    return found


def attempt(evidence: Evidence) -> Proof | None:
    """Raises TimeoutError."""
    tried = evidence.having(Result.HOLDS, Result.UNSETTLED, Result.DIVERGES)
    numbers = [{k: v for k, v in t.model.items() if isinstance(v, float | complex)} for t in tried]
    goal = evidence.goal.assuming(*domain(evidence))
    return workers.run(_prove, goal, numbers, seconds=SECONDS, imports=IMPORTS)


def _prove(goal: Goal, models: list[Model]) -> Proof | None:
    from rectoverso.algebra.proof.prover import prove

    found = prove(goal, models)
    return None if found is None else Proof(*found)

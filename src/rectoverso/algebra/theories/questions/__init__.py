"""Answers, checked against their questions.

`asking` has found what the words ask for. Here `question` and `answer` say which formula plays
which part, and a task states what must hold of the two: one of the `calculations`, `equations`,
`functional` or `progressions`. `dispatch` claims it, as `claim` and `consequences` do theirs.
"""

from rectoverso.algebra.theories.questions import dispatch, values

__all__ = ["dispatch", "values"]

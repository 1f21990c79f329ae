"""Answers that are slow to find, remembered by their question."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_SPARE_ANSWERS = 1000


class Memo:
    """The slow answers (MathJax's, sympy's) for one file, so that an edit asks only its own."""

    def __init__(self, earlier: dict[Hashable, Any] | None = None) -> None:
        self._answers = earlier or {}
        self._asked = 0
        self.has_grown = False
        self.is_lasting = True
        """False once an answer depended on the machine's speed."""

    def recall(
        self,
        question: Hashable,
        compute: Callable[[], T],
        is_lasting: Callable[[T], bool] = lambda _: True,
    ) -> T:
        self._asked += 1
        answer: T
        if question in self._answers:
            answer = self._answers.pop(question)
        elif is_lasting(answer := compute()):
            self.has_grown = True
        else:
            self.is_lasting = False
            return answer
        self._answers[question] = answer
        return answer

    def latest_answers(self) -> dict[Hashable, Any]:
        """Those just asked for, and some that the next edit may ask for again."""
        return dict(list(self._answers.items())[-self._asked - _SPARE_ANSWERS :])

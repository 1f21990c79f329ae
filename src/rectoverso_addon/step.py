"""Many operations on a collection as one step of Undo, which happens whole or not at all."""

from collections.abc import Callable
from types import TracebackType
from typing import TypeVar

from anki.collection import Collection, OpChanges

_Result = TypeVar("_Result")


class Step:
    def __init__(self, collection: Collection, name: str, prepare: Callable[[], object]) -> None:
        """Until a first operation, `prepare` is not called and Undo is left as it is."""
        self.collection = collection
        self.changes = OpChanges()
        self._name, self._prepare = name, prepare
        self._entry: int | None = None

    def run(self, operation: Callable[..., _Result], *values: object, **named: object) -> _Result:
        if self._entry is None:
            self._prepare()
            self._entry = self.collection.add_custom_undo_entry(self._name)
        result = operation(*values, **named)
        # At once, since Anki keeps only thirty steps.
        self.changes = self.collection.merge_undo_entries(self._entry)
        return result

    def __enter__(self) -> "Step":
        return self

    def __exit__(
        self, kind: type | None, failure: BaseException | None, trace: TracebackType | None
    ) -> None:
        if failure and self._entry and self.collection.undo_status().undo == self._name:
            self.collection.undo()

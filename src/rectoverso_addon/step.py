"""Many operations on a collection as one step of Undo, which happens whole or not at all."""

from collections.abc import Callable
from typing import TypeVar

from anki.collection import Collection, OpChanges

_Result = TypeVar("_Result")


class Step:
    """Until a first operation, Undo is left as it is."""

    def __init__(self, collection: Collection, name: str) -> None:
        self.collection, self._name = collection, name
        self.changes = OpChanges()
        self._entry: int | None = None

    def run(self, operation: Callable[..., _Result], *values: object, **named: object) -> _Result:
        if self._entry is None:
            self._entry = self.collection.add_custom_undo_entry(self._name)
        result = operation(*values, **named)
        # At once, since Anki keeps only thirty steps.
        self.changes = self.collection.merge_undo_entries(self._entry)
        return result


def as_one_step(collection: Collection, name: str, work: Callable[[Step], None]) -> OpChanges:
    database, step = collection.db, Step(collection, name)
    assert database

    def attempt() -> None:
        try:
            work(step)
        except BaseException:
            # Any write empties the queue of Undo, which must not hold what is rolled back.
            database.execute("UPDATE col SET id = id")
            collection.models._clear_cache()
            raise

    database.transact(attempt)
    return step.changes

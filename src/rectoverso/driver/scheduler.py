"""Compiling a project's files: from the cache where nothing changed, in parallel where it pays."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.compiled import CompiledFile, Depth, pack, unpack
from rectoverso.core import workers
from rectoverso.core.diagnostic import InputError, has_errors
from rectoverso.core.memo import Memo
from rectoverso.deckfile.parts import Part, split
from rectoverso.driver.cache import Cache
from rectoverso.driver.joining import join
from rectoverso.workspace import files
from rectoverso.workspace.attachments import are_unchanged, fingerprint
from rectoverso.workspace.project import Project
from rectoverso.workspace.settings import Settings

Progress = Callable[[int, int], None]
"""Told how much of how much is done."""
Chores = Callable[[], object]
"""Work that the caller will need anyway, and that may be done early while workers compile."""

_LARGE_FILE_BYTES = 64_000
_EFFORT_A_PROCESS = {"fork": 100_000, "spawn": 400_000}
"""In bytes to compile. Below this, starting a process costs more than it saves."""
_MUCH_TO_READ = 1_000_000
"""In bytes of the cache, or some 3,000 cards."""
_EFFORT_OF_PROVING = 20
_EFFORT_OF_VARYING = 20_000
"""A card with `vary` takes as long as so many bytes of others."""
_MANY_VARIED_CARDS = 32
_CARDS_A_PART = 64
_VARIED_CARDS_A_PART = 8


class _Job(NamedTuple):
    path: Path
    part: str
    """Names a part of the file; empty for all of it."""
    data: bytes
    root: Path
    settings: Settings
    depth: Depth
    cache: Cache

    @property
    def entry(self) -> str:
        return f"{self.depth} {self.path} {self.part}"

    @property
    def key(self) -> str:
        return f"{files.display_name(self.path)} {fingerprint(self.data)} {self.settings}"

    @property
    def effort(self) -> int:
        is_verified = self.depth == "check" and (self.settings.verify or b"verify" in self.data)
        factor = _EFFORT_OF_PROVING if is_verified or self.depth == "prove" else 1
        return len(self.data) * factor + self.varied_cards * _EFFORT_OF_VARYING

    @property
    def varied_cards(self) -> int:
        return 0 if self.depth == "outline" else self.data.count(b"vary:")


def compile_files(
    depths: Mapping[Path, Depth],
    project: Project,
    progress: Progress | None = None,
    chores: Chores | None = None,
) -> dict[Path, CompiledFile]:
    cache = Cache(project.root)
    compiled: dict[Path, CompiledFile] = {}
    plans: list[_Plan] = []
    for path, depth in depths.items():
        try:
            data = _read(path, project.root)
            plans.append(_Plan(_Job(path, "", data, project.root, project.settings, depth, cache)))
        except InputError as failure:
            compiled[path] = _failed(failure)
    results = _results([job for plan in plans for job in plan.jobs], progress, chores)
    return compiled | {plan.whole.path: plan.outcome(results) for plan in plans}


class _Plan:
    """The jobs that compile one file."""

    def __init__(self, whole: _Job) -> None:
        self.whole = whole
        self._parts: list[Part] = []
        is_slow = whole.varied_cards >= _MANY_VARIED_CARDS
        if is_slow or len(whole.data) > _LARGE_FILE_BYTES:
            self._source = files.decode(files.display_name(whole.path), whole.data)
            self._parts = split(
                self._source.text, _VARIED_CARDS_A_PART if is_slow else _CARDS_A_PART
            )
        self.jobs = [
            whole._replace(part=part.name, data=(part.header + part.cards).encode())
            for part in self._parts
        ] or [whole]

    def outcome(self, results: Mapping[_Job, CompiledFile]) -> CompiledFile:
        if not self._parts:
            return results[self.whole]
        if any(_is_misread(job, results[job]) for job in self.jobs):
            return _results([self.whole])[self.whole]
        parts = [(part, results[job]) for part, job in zip(self._parts, self.jobs, strict=True)]
        return join(self._source, fingerprint(self.whole.data), parts)


def _is_misread(job: _Job, result: CompiledFile) -> bool:
    """Whether a part has a fault in its YAML, which a wrong cut may have caused."""
    if result.repairs or len(result.decks) > 1 or not result.fingerprint:
        return True
    if not has_errors(result.diagnostics):
        return False
    from rectoverso.deckfile.reader import read_decks

    return has_errors(read_decks(files.decode(result.name, job.data)).diagnostics)


def _read(path: Path, root: Path) -> bytes:
    if not files.within(root, path):
        span = files.span_of(path)
        raise InputError("outside-project", "this link leads outside the project", span)
    return files.read_bytes(path)


def _results(
    jobs: Sequence[_Job], progress: Progress | None = None, chores: Chores | None = None
) -> dict[_Job, CompiledFile]:
    cached = {job: packed for job in jobs if (packed := _cached(job))}
    efforts = {job: job.effort for job in jobs if job not in cached}
    # The longest first, so that no worker is left alone with one at the end.
    due = sorted(efforts, key=lambda job: -efforts[job])
    results: dict[_Job, CompiledFile] = {}

    def unpack_cached() -> None:
        results.update({job: unpack(cached.pop(job)) for job in list(cached)})

    def own_work() -> None:
        unpack_cached()
        if chores:
            chores()

    done, effort = 0, sum(efforts.values())
    count = _worker_count(due, effort, sum(map(len, cached.values())) if chores else 0)
    if count > 1:
        import rectoverso.compile.compiler  # noqa: F401 (imported once here, and not by each fork)
    finished = (
        workers.run_each(_run, due, count, own_work) if count else ((j, _run(j)) for j in due)
    )
    for job, packed in finished:
        results[job] = unpack(packed)
        if progress:
            progress(done := done + efforts[job], effort)
    unpack_cached()
    return results


def _cached(job: _Job) -> bytes | None:
    attachments, packed = job.cache.load(job.entry, job.key) or ({}, None)
    return packed if are_unchanged(job.root, attachments) else None


def _worker_count(due: Sequence[_Job], effort: int, cached_bytes: int) -> int:
    """After an edit of a large project, one worker compiles while this process reads the rest."""
    method, cores = workers.start_method(), workers.cores()
    count = min(cores, effort // _EFFORT_A_PROCESS[method], len(due))
    if count > 1:
        return count
    return int(bool(due) and cores > 1 and method == "fork" and cached_bytes > _MUCH_TO_READ)


def _run(job: _Job) -> bytes:
    from rectoverso.compile.compiler import compile_file

    memo_entry = f"answers {job.entry}"
    memo = Memo(job.cache.load(memo_entry))
    try:
        result = compile_file(job.path, job.data, job.root, job.settings, job.depth, memo)
    except InputError as failure:
        return pack(_failed(failure))
    packed = pack(result)
    if memo.has_grown:
        job.cache.store(memo_entry, memo.latest_answers())
    # An error may come from outside the file, as when a picture cannot be read.
    if memo.is_lasting and not has_errors(result.diagnostics):
        job.cache.store(job.entry, (result.attachments, packed), job.key)
    return packed


def _failed(failure: InputError) -> CompiledFile:
    return CompiledFile(failure.diagnostic.span.file, "", [], [failure.diagnostic], (), {}, {})

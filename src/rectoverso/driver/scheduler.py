"""Compiling a project's files: from the cache where nothing changed, in parallel where it pays."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.compiled import CompiledFile, Depth, Share
from rectoverso.core import workers
from rectoverso.core.diagnostic import InputError, has_errors
from rectoverso.core.memo import Memo
from rectoverso.driver.cache import Cache
from rectoverso.workspace import files
from rectoverso.workspace.attachments import are_unchanged, fingerprint
from rectoverso.workspace.project import Project
from rectoverso.workspace.settings import Settings

Progress = Callable[[int, int], None]
"""Told how much of how much is done."""

_BYTES_A_PROCESS = {"fork": 100_000, "spawn": 400_000}
"""Below this much to compile, starting a process costs more than it saves."""
_MOST_SHARES = 4


class _Job(NamedTuple):
    path: Path
    data: bytes
    root: Path
    settings: Settings
    depth: Depth
    share: Share
    cache: Cache

    @property
    def entry(self) -> str:
        return f"{self.depth} {self.share} {self.path}"

    @property
    def key(self) -> str:
        return f"{files.display_name(self.path)} {fingerprint(self.data)} {self.settings}"

    @property
    def size(self) -> int:
        return len(self.data) // self.share.total


def compile_files(
    depths: Mapping[Path, Depth], project: Project, progress: Progress | None = None
) -> dict[Path, CompiledFile]:
    root, cache = project.root, Cache(project.root)
    shares: dict[Path, dict[int, CompiledFile]] = {path: {} for path in depths}
    jobs = []
    for path, depth in depths.items():
        try:
            data = _read(path, root)
        except InputError as failure:
            shares[path][0] = _failed(failure)
            continue
        # Each share parses the whole file, which is nearly all the work of an outline.
        total = 1 if depth == "outline" else min(_processes_for(len(data) // 4), _MOST_SHARES)
        for number in range(total):
            job = _Job(path, data, root, project.settings, depth, Share(number, total), cache)
            cached: CompiledFile | None = cache.load(job.entry, job.key)
            if cached and are_unchanged(root, cached.attachments):
                shares[path][number] = cached
            else:
                jobs.append(job)
    done, size = 0, sum(job.size for job in jobs)
    for job, result in _run_all(jobs, size):
        shares[job.path][job.share.number] = result
        done += job.size
        if progress:
            progress(done, size)
    return {
        path: reduce(CompiledFile.followed_by, map(found.__getitem__, sorted(found)))
        for path, found in shares.items()
    }


def _read(path: Path, root: Path) -> bytes:
    if not files.within(root, path):
        span = files.span_of(path)
        raise InputError("outside-project", "this link leads outside the project", span)
    return files.read_bytes(path)


def _processes_for(size: int) -> int:
    return max(1, min(workers.cores(), size // _BYTES_A_PROCESS[workers.start_method()]))


def _run_all(jobs: list[_Job], size: int) -> Iterator[tuple[_Job, CompiledFile]]:
    count = min(_processes_for(size), len(jobs))
    if count < 2:
        return ((job, _run(job)) for job in jobs)
    import rectoverso.compile.compiler  # noqa: F401 (imported once here, and not by each fork)

    return workers.run_each(_run, jobs, count)


def _run(job: _Job) -> CompiledFile:
    from rectoverso.compile.compiler import compile_file

    memo_entry = f"answers {job.entry}"
    memo = Memo(job.cache.load(memo_entry))
    try:
        result = compile_file(
            job.path, job.data, job.root, job.settings, job.depth, memo, job.share
        )
    except InputError as failure:
        return _failed(failure)
    if memo.has_grown:
        job.cache.store(memo_entry, memo.latest_answers())
    # An error may come from outside the file, as when a picture cannot be read.
    if memo.is_lasting and not has_errors(result.diagnostics):
        job.cache.store(job.entry, result, job.key)
    return result


def _failed(failure: InputError) -> CompiledFile:
    return CompiledFile(failure.diagnostic.span.file, "", [], [failure.diagnostic], (), {}, {})

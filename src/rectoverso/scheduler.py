"""Compiling a project's files: from the cache where nothing changed, in parallel where it pays."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from rectoverso import files
from rectoverso.attachments import are_unchanged, fingerprint
from rectoverso.cache import Cache, Memo
from rectoverso.compiled import CompiledFile, Depth
from rectoverso.diagnostic import InputError, Span, has_errors

Progress = Callable[[int, int], None]
"""Told how much of how much is done."""

_BYTES_A_PROCESS = 100_000
"""Below this much to compile, starting a process costs more than it saves."""


class _Job(NamedTuple):
    path: Path
    data: bytes
    root: Path
    depth: Depth
    cache: Cache

    @property
    def entry(self) -> str:
        return f"{self.depth} {self.path}"

    @property
    def key(self) -> str:
        return f"{files.display_name(self.path)} {fingerprint(self.data)}"


def compile_files(
    depths: Mapping[Path, Depth], root: Path, progress: Progress | None = None
) -> dict[Path, CompiledFile]:
    cache = Cache(root)
    results: dict[Path, CompiledFile] = {}
    jobs = []
    for path, depth in depths.items():
        try:
            job = _Job(path, _read(path, root), root, depth, cache)
        except InputError as failure:
            results[path] = _failed(failure)
            continue
        cached: CompiledFile | None = cache.load(job.entry, job.key)
        if cached and are_unchanged(root, cached.attachments):
            results[path] = cached
        else:
            jobs.append(job)
    done, total = 0, sum(len(job.data) for job in jobs)
    for job, result in zip(jobs, _run_all(jobs, total), strict=True):
        results[job.path] = result
        done += len(job.data)
        if progress:
            progress(done, total)
    return {path: results[path] for path in depths}


def _read(path: Path, root: Path) -> bytes:
    if not files.within(root, path):
        span = Span(files.display_name(path))
        raise InputError("outside-project", "this link leads outside the project", span)
    return files.read_bytes(path)


def _run_all(jobs: list[_Job], size: int) -> Iterable[CompiledFile]:
    # Only a fork is cheap enough and needs nothing of the caller's script; it is safe on Linux,
    # in a program without threads.
    workers = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        workers = min(len(os.sched_getaffinity(0)), len(jobs), size // _BYTES_A_PROCESS)
    if workers < 2:
        yield from map(_run, jobs)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    import rectoverso.compiler
    import rectoverso.markup.markdown  # noqa: F401 (imported once here, and not by each worker)

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_run, jobs, chunksize=1 + len(jobs) // (workers * 25))
    finally:
        pool.shutdown(cancel_futures=True)


def _run(job: _Job) -> CompiledFile:
    from rectoverso.compiler import compile_file

    memo_entry = f"answers {job.entry}"
    memo = Memo(job.cache.load(memo_entry))
    try:
        result = compile_file(job.path, job.data, job.root, job.depth, memo)
    except InputError as failure:
        return _failed(failure)
    if memo.answers:
        job.cache.store(memo_entry, memo.answers)
    # An error may come from outside the file, as when a picture cannot be read.
    if memo.is_lasting and not has_errors(result.diagnostics):
        job.cache.store(job.entry, result, job.key)
    return result


def _failed(failure: InputError) -> CompiledFile:
    return CompiledFile(failure.diagnostic.span.file, "", [], [failure.diagnostic], (), {}, {})

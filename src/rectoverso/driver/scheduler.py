"""Compiling a project's files: from the cache where nothing changed, in parallel where it pays."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.compiled import CompiledFile, Depth, Share
from rectoverso.core.diagnostic import InputError, has_errors
from rectoverso.core.memo import Memo
from rectoverso.driver.cache import Cache
from rectoverso.workspace import files
from rectoverso.workspace.attachments import are_unchanged, fingerprint

Progress = Callable[[int, int], None]
"""Told how much of how much is done."""

_BYTES_A_PROCESS = 100_000
"""Below this much to compile, starting a process costs more than it saves."""
_MOST_SHARES = 4


class _Job(NamedTuple):
    path: Path
    data: bytes
    root: Path
    depth: Depth
    share: Share
    cache: Cache

    @property
    def entry(self) -> str:
        return f"{self.depth} {self.share} {self.path}"

    @property
    def key(self) -> str:
        return f"{files.display_name(self.path)} {fingerprint(self.data)}"

    @property
    def size(self) -> int:
        return len(self.data) // self.share.total


def collect_rarely() -> None:
    """For a process of our own: a build makes a great many objects, and hardly any cycle."""
    gc.set_threshold(200_000, 50, 50)


def compile_files(
    depths: Mapping[Path, Depth], root: Path, progress: Progress | None = None
) -> dict[Path, CompiledFile]:
    cache = Cache(root)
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
            job = _Job(path, data, root, depth, Share(number, total), cache)
            cached: CompiledFile | None = cache.load(job.entry, job.key)
            if cached and are_unchanged(root, cached.attachments):
                shares[path][number] = cached
            else:
                jobs.append(job)
    done, size = 0, sum(job.size for job in jobs)
    for job, result in zip(jobs, _run_all(jobs, size), strict=True):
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
    # Only a fork is cheap enough and needs nothing of the caller's script; it is safe on Linux,
    # in a program without threads.
    if sys.platform == "linux" and threading.active_count() == 1:
        return max(1, min(len(os.sched_getaffinity(0)), size // _BYTES_A_PROCESS))
    return 1


def _run_all(jobs: list[_Job], size: int) -> Iterable[CompiledFile]:
    workers = min(_processes_for(size), len(jobs))
    if workers < 2:
        yield from map(_run, jobs)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    import rectoverso.compile.compiler  # noqa: F401 (imported once here, and not by each worker)

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker)
    try:
        yield from pool.map(_run, jobs, chunksize=1 + len(jobs) // (workers * 25))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends if the parent is killed."""
    import multiprocessing
    import signal

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _run(job: _Job) -> CompiledFile:
    from rectoverso.compile.compiler import compile_file

    memo_entry = f"answers {job.entry}"
    memo = Memo(job.cache.load(memo_entry))
    try:
        result = compile_file(job.path, job.data, job.root, job.depth, memo, job.share)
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

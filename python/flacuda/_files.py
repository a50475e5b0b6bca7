"""Audio files in, FLAC files out."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _context, _native
from ._context import Options
from ._native import Status, lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Outcome: TypeAlias = Literal["encoded", "failed", "skipped"]
_OUTCOMES: tuple[Outcome, ...] = ("encoded", "failed", "skipped")


@dataclass(frozen=True, slots=True)
class FileResult:
    """What became of one file."""

    input: str
    output: str
    outcome: Outcome
    status: Status
    message: str  # the cause of a failure or a skip
    warnings: tuple[str, ...]
    samples: int
    rate: int
    channels: int
    bits: int
    input_bytes: int
    output_bytes: int


def _copy(file: _native.File, result: _native.FileResult) -> FileResult:
    return FileResult(
        input=os.fsdecode(file.input),
        output=os.fsdecode(file.output),
        outcome=_OUTCOMES[result.outcome],
        status=Status(result.status),
        message=_native.text(result.message),
        warnings=tuple(map(_native.text, result.warnings[: result.warning_count])),
        samples=result.samples,
        rate=result.sample_rate,
        channels=result.channels,
        bits=result.bits_per_sample,
        input_bytes=result.input_bytes,
        output_bytes=result.output_bytes,
    )


def _table(files: Iterable[tuple[PathLike, PathLike]]) -> ctypes.Array[_native.File]:
    rows = [
        _native.File(
            input=_native.c_string(os.fsencode(source)),
            output=_native.c_string(os.fsencode(target)),
        )
        for source, target in files
    ]
    return (_native.File * len(rows))(*rows)


def _run_interruptibly(run: Callable[[], None], interrupted: threading.Event) -> None:
    """Python handles Ctrl-C only on the main thread, and not while that is inside the library."""
    if threading.current_thread() is not threading.main_thread():
        run()  # a pool would refuse the work once the main thread has ended
        return
    # Ctrl-C in a wait on the future itself can leave its lock held, and the pool stuck.
    running = threading.Lock()
    running.acquire()

    def run_and_release() -> None:
        try:
            run()
        finally:
            running.release()

    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(run_and_release)
            while not running.acquire(timeout=0.1):
                pass  # a signal that comes just before a wait does not end it, so each is short
            future.result()
        finally:
            interrupted.set()


def encode_files(
    files: Iterable[tuple[PathLike, PathLike]],
    *,
    overwrite: bool = False,
    skip_existing: bool = False,
    check: bool = True,
    **options: Unpack[Options],
) -> list[FileResult]:
    """Encodes each (input, output) pair, creating folders, and returns the results in order.

    A file that fails does not stop the others. Afterwards the first failure is raised, or with
    `check=False` left in its result.
    """
    settings, table = _context.settings(options), _table(files)
    results: dict[int, FileResult] = {}
    interrupted = threading.Event()

    def on_result(_user: int, pointer: Any) -> bool:
        result = pointer.contents
        results[result.index] = _copy(table[result.index], result)
        return interrupted.is_set()

    file_options = _native.FileOptions(
        flags=_native.CREATE_FOLDERS
        | (_native.OVERWRITE if overwrite else 0)
        | (_native.SKIP_EXISTING if skip_existing else 0),
        metadata=ctypes.pointer(_context.metadata(options)),
        on_result=_native.OnResult(on_result),
        on_progress=_native.OnProgress(lambda _user, _progress: interrupted.is_set()),
    )

    def run() -> None:
        context = _context.context(options)
        status = lib.flacuda_encode_files(context, settings, file_options, table, len(table))
        if check or len(results) < len(table):
            _native.check(status)

    _run_interruptibly(run, interrupted)
    return [results[index] for index in range(len(table))]

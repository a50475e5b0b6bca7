"""Audio files in, FLAC files out."""

from __future__ import annotations

import ctypes
import os
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _context, _native
from ._context import Options
from ._messages import reworded, text
from ._native import Status, lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Outcome: TypeAlias = Literal["encoded", "failed", "skipped"]
_OUTCOMES: tuple[Outcome, ...] = ("encoded", "failed", "skipped")


class FileOptions(Options, total=False):
    """The keyword arguments of every call, and those that say how to read files."""

    charset: str
    ignore_chunk_sizes: bool
    trust_chunk_sizes: bool
    trust_frames: bool
    channel_map: bool


# Each keyword's flag, and the value that sets it.
_FLAGS = {
    "ignore_chunk_sizes": (_native.IGNORE_CHUNK_SIZES, True),
    "trust_chunk_sizes": (_native.TRUST_CHUNK_SIZES, True),
    "trust_frames": (_native.TRUST_FRAMES, True),
    "channel_map": (_native.NO_CHANNEL_MAP, False),
}


class FileWarning(UserWarning):
    """Something in an input was repaired, is in doubt, or is not in the output."""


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
        message=reworded(result.message),
        warnings=tuple(map(reworded, result.warnings[: result.warning_count])),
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


def _flags(options: FileOptions) -> int:
    flags = _native.CREATE_FOLDERS
    for name, (flag, setting) in _FLAGS.items():
        value = options.get(name, not setting)
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        flags |= flag if value == setting else 0
    return flags


class Run:
    """One call of flacuda_encode_files, with the results that it has given so far."""

    def __init__(self, files: Iterable[tuple[PathLike, PathLike]], options: FileOptions) -> None:
        _context.check_keywords(options, FileOptions.__optional_keys__)
        self._options, self._table = options, _table(files)
        self._results: dict[int, FileResult] = {}
        self._interrupted = threading.Event()

    @property
    def results(self) -> list[FileResult]:
        return [self._results[index] for index in sorted(self._results)]

    def _on_result(self, _user: int, pointer: Any) -> bool:
        result = pointer.contents
        self._results[result.index] = _copy(self._table[result.index], result)
        return self._interrupted.is_set()

    def encode(self, flags: int, check: bool) -> None:
        """Without `check`, it raises only for a failure of the whole run."""
        options, table = self._options, self._table
        settings = _context.settings(options)
        file_options = _native.FileOptions(
            flags=flags | _flags(options),
            metadata=ctypes.pointer(_context.metadata(options)),
            on_result=_native.OnResult(self._on_result),
            on_progress=_native.OnProgress(lambda _user, _progress: self._interrupted.is_set()),
        )
        if "charset" in options:
            file_options.charset = _native.c_string(str.encode(options["charset"]))

        def call() -> None:
            context = _context.context(options)
            status = context.call(
                lib.flacuda_encode_files, settings, file_options, table, len(table)
            )
            if check or len(self._results) < len(table):
                _native.check(status)

        _run_interruptibly(call, self._interrupted)


def printable_name(path: str) -> str:
    """A file's name need not be UTF-8."""
    return text(os.fsencode(path))


def warn_of(name: str, messages: Iterable[str]) -> None:
    """Issues a file's warnings as from the line that called this function's caller."""
    for message in messages:
        warnings.warn(f"{printable_name(name)}: {message}", FileWarning, stacklevel=3)


def encode_files(
    files: Iterable[tuple[PathLike, PathLike]],
    *,
    overwrite: bool = False,
    skip_existing: bool = False,
    check: bool = True,
    **options: Unpack[FileOptions],
) -> list[FileResult]:
    """Encodes each (input, output) pair, creating folders, and returns the results in order.

    A file that fails does not stop the others. Afterwards each warning is issued as a FileWarning,
    and the first failure is raised, or with `check=False` left in its result.
    """
    run = Run(files, options)
    flags = _native.OVERWRITE if overwrite else 0
    flags |= _native.SKIP_EXISTING if skip_existing else 0
    try:
        run.encode(flags, check)
    finally:  # the files that were finished stay, so their warnings are owed
        for result in run.results:
            warn_of(result.input, result.warnings)
    return run.results

"""One of the library's calls on files: its options, its results and its progress."""

import ctypes
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

from . import _context, _folders, _native
from ._context import NO_TAGS, Options
from ._messages import printable_name, reworded
from ._native import Status, lib

Outcome: TypeAlias = Literal["encoded", "failed", "skipped", "tested", "decoded", "copied"]
Health: TypeAlias = Literal["unknown", "sound", "no_md5", "cut_short", "damaged", "wrong_md5"]
_OUTCOMES: dict[int, Outcome] = dict(zip((0, 1, 2, 4, 5, 7), get_args(Outcome), strict=True))

# Each keyword's flag, and the value that sets it.
_FLAGS = {
    "ignore_chunk_sizes": (_native.IGNORE_CHUNK_SIZES, True),
    "trust_chunk_sizes": (_native.TRUST_CHUNK_SIZES, True),
    "trust_frames": (_native.TRUST_FRAMES, True),
    "channel_map": (_native.NO_CHANNEL_MAP, False),
    "cued_seekpoints": (_native.NO_CUED_SEEK_POINTS, False),
    "ogg": (_native.OGG, True),
    "error_on_compression_fail": (_native.ONLY_SMALLER, True),
}


class FileWarning(UserWarning):
    """Something in an input was repaired, is in doubt, or is not in the output."""


@dataclass(frozen=True, slots=True)
class FileResult:
    """What became of one file."""

    input: str
    output: str  # empty for a test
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
    health: Health = "unknown"  # of a FLAC input
    damage: tuple[tuple[int, int], ...] = ()  # the samples that it has lost, from a start to an end


class Progress(NamedTuple):
    """How far a run of files has come."""

    files_done: int
    files: int
    pcm_bytes_done: int
    fraction: float | None  # an estimate from 0 to 1, if the inputs' lengths are known


OnProgress: TypeAlias = Callable[[Progress], object]


class Task(NamedTuple):
    """What a run does with its files."""

    flags: int
    container: int | None = None  # to decode to; None encodes, or tests
    copy_count: int = 0  # the last so many files are copied


def _copy(file: _native.File, result: _native.FileResult) -> FileResult:
    bounds = result.damage[: 2 * result.damage_count]
    return FileResult(
        input=os.fsdecode(file.input),
        output=os.fsdecode(result.output or b""),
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
        health=get_args(Health)[result.health],
        damage=tuple(zip(bounds[::2], bounds[1::2], strict=True)),
    )


def _table(files: Sequence[tuple[str, str | None]]) -> ctypes.Array[_native.File]:
    rows = [
        _native.File(
            input=_native.c_string(os.fsencode(source)),
            output=None if target is None else _native.c_string(os.fsencode(target)),
        )
        for source, target in files
    ]
    return (_native.File * len(rows))(*rows)


def _albums(files: Sequence[tuple[str, str | None]]) -> ctypes.Array[ctypes.c_char_p]:
    albums = (_folders.album_of(source) for source, _ in files)
    names = [None if album is None else os.fsencode(album) for album in albums]
    return (ctypes.c_char_p * len(names))(*names)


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


def _flags(options: Mapping[str, object]) -> int:
    flags = _native.CREATE_FOLDERS | (_native.VERIFY if options.get("verify") else 0)
    for name, (flag, setting) in _FLAGS.items():
        value = options.get(name, not setting)
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        flags |= flag if value == setting else 0
    return flags


class Run:
    """One call on a list of files, with the results that it has given so far."""

    def __init__(
        self,
        files: Sequence[tuple[str, str | None]],
        options: Mapping[str, Any],
        progress: OnProgress | None = None,
    ) -> None:
        self._options, self._table, self._progress = options, _table(files), progress
        self._files = files
        self._results: list[tuple[int, FileResult]] = []  # a cue sheet's index has several
        self._count = len(files)  # of the results that are due
        self._pcm_bytes = 0  # of those
        self._interrupted = threading.Event()
        self._raised: BaseException | None = None  # by `progress`

    @property
    def results(self) -> list[FileResult]:
        return [result for _, result in sorted(self._results, key=itemgetter(0))]

    def _on_result(self, _user: int, pointer: Any) -> bool:
        result = pointer.contents
        self._results.append((result.index, _copy(self._table[result.index], result)))
        self._count = result.result_count
        self._pcm_bytes += result.pcm_bytes
        return self._interrupted.is_set()

    def _on_progress(self, _user: int, pointer: Any) -> bool:
        now = pointer.contents
        fraction = None if now.fraction < 0 else now.fraction
        try:
            if self._progress:
                self._progress(
                    Progress(now.files_done, now.file_count, now.pcm_bytes_done, fraction)
                )
        except BaseException as error:  # ctypes would print it, and go on
            self._raised = error
            self._interrupted.set()
        return self._interrupted.is_set()

    def _call(self, task: Task) -> int:
        options, files = cast(Options, self._options), (self._table, len(self._table))
        file_options = _native.FileOptions(
            flags=task.flags | _flags(options),
            on_result=_native.OnResult(self._on_result),
            on_progress=_native.OnProgress(self._on_progress),
        )
        if "charset" in self._options:
            file_options.charset = _native.c_string(str.encode(self._options["charset"]))
        file_options.copy_count = task.copy_count
        if "serial_number" in self._options:
            file_options.flags |= _native.CUSTOM_SERIAL_NUMBER
            file_options.update(serial_number=self._options["serial_number"])
        if "cuesheet" in self._options:
            file_options.cue_sheet = _native.c_string(os.fsencode(self._options["cuesheet"]))
        if task.flags & _native.REPLAY_GAIN:
            file_options.albums = _albums(self._files)
        context = _context.context(options)
        if task.container is not None:
            file_options.container = task.container
            return context.call(lib.flacuda_decode_files, file_options, *files)
        file_options.metadata = ctypes.pointer(_context.metadata(options.get("tags", NO_TAGS)))
        settings = _context.settings(options)
        return context.call(lib.flacuda_encode_files, settings, file_options, *files)

    def do(self, task: Task, check: bool) -> None:
        """Without `check`, it raises only for a failure of the whole run."""

        def call() -> None:
            status = self._call(task)
            if self._raised:
                raise self._raised
            if status and (check or len(self._results) < self._count or not self._count):
                _native.check(status)

        _run_interruptibly(call, self._interrupted)
        if self._progress:
            self._progress(Progress(self._count, self._count, self._pcm_bytes, 1.0))


def warn_of(name: str, messages: Iterable[str], depth: int) -> None:
    """Issues a file's warnings as from the line that is `depth` calls above this one's caller."""
    for message in messages:
        warnings.warn(f"{printable_name(name)}: {message}", FileWarning, stacklevel=2 + depth)

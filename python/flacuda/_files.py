"""Encoding, decoding and testing files."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from . import _context, _folders, _native
from ._context import HardwareOptions, Options
from ._folders import Files, PathLike
from ._native import Error, Status
from ._run import FileResult, OnProgress, Run, Task, warn_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Container: TypeAlias = Literal["wav", "rf64", "w64", "aiff", "aifc", "raw"]
# flacuda_container, by the extensions that name it
_CONTAINERS = {
    "wav": 1,
    "wave": 1,
    "rf64": 4,
    "w64": 5,
    "aiff": 6,
    "aif": 6,
    "aifc": 7,
    "raw": 9,
    "pcm": 9,
}


class FileOptions(Options, total=False):
    """The keyword arguments of every call that encodes, and those that say how to read files."""

    charset: str
    ignore_chunk_sizes: bool
    trust_chunk_sizes: bool
    trust_frames: bool
    channel_map: bool
    ogg: bool
    serial_number: int
    error_on_compression_fail: bool
    cuesheet: PathLike
    cued_seekpoints: bool


class DecodeFileOptions(HardwareOptions, total=False):
    """The keyword arguments of the calls that decode or test files."""

    verify: bool
    trust_chunk_sizes: bool
    trust_frames: bool
    serial_number: int


class Plan(NamedTuple):
    """A run whose arguments have been checked, for this process or for a cluster."""

    files: Sequence[tuple[str, str | None]]
    task: Task
    options: Mapping[str, Any]


def _are_named_ogg(pairs: Iterable[tuple[str, str]]) -> bool:
    kinds = {_folders.extension(target) in _folders.OGG for _, target in pairs}
    if len(kinds) > 1:
        raise ValueError("only some outputs are named as Ogg; make a call for each kind")
    return True in kinds


def plan_encoding(
    files: Files,
    output: PathLike | None,
    options: FileOptions,
    copy_other_files: bool = False,
    flags: int = 0,
) -> Plan:
    _context.check_keywords(options, FileOptions.__optional_keys__)
    extensions = _folders.UNCOMPRESSED | _folders.FLAC
    if flags & _native.SPLIT:
        extensions |= _folders.SHEETS
    copies: _folders.Pairs = []
    suffix = ".oga" if options.get("ogg") else ".flac"
    pairs = _folders.pairs(files, output, extensions, suffix, copies if copy_other_files else None)
    flags |= _native.OGG if "ogg" not in options and _are_named_ogg(pairs) else 0
    return Plan(pairs + copies, Task(flags, copy_count=len(copies)), options)


def plan_decoding(
    files: Files, output: PathLike | None, container: Container | None, options: DecodeFileOptions
) -> Plan:
    _context.check_keywords(options, DecodeFileOptions.__optional_keys__)
    if container is not None and container not in _CONTAINERS:
        raise ValueError(f"container must be one of {', '.join(_CONTAINERS)}, not {container!r}")
    pairs = _folders.pairs(files, output, _folders.FLAC, f".{container or 'wav'}")
    names = {container or _folders.extension(target)[1:] for _, target in pairs}
    kinds = {_CONTAINERS.get(name, _CONTAINERS["wav"]) for name in names}
    if len(kinds) > 1:
        raise ValueError("the outputs' extensions name several containers; make a call for each")
    return Plan(pairs, Task(0, kinds.pop() if kinds else 0), options)


def plan_testing(files: PathLike | Iterable[PathLike], options: DecodeFileOptions) -> Plan:
    _context.check_keywords(options, DecodeFileOptions.__optional_keys__)
    paths = _folders.flac_files(files)
    return Plan([(path, None) for path in paths], Task(_native.TEST_ONLY), options)


def _carry_out(
    plan: Plan, overwrite: bool, skip_existing: bool, check: bool, progress: OnProgress | None
) -> list[FileResult]:
    flags = plan.task.flags | (_native.OVERWRITE if overwrite else 0)
    flags |= _native.SKIP_EXISTING if skip_existing else 0
    run = Run(plan.files, plan.options, progress)
    try:
        run.do(plan.task._replace(flags=flags), check)
    finally:  # the files that were finished stay, so their warnings are owed
        for result in run.results:
            warn_of(result.input, result.warnings, depth=2)
    return run.results


def encode_files(
    files: Files,
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    skip_existing: bool = False,
    update: bool = False,
    copy_other_files: bool = False,
    split: bool = False,
    replay_gain: bool = False,
    check: bool = True,
    progress: OnProgress | None = None,
    **options: Unpack[FileOptions],
) -> list[FileResult]:
    """Encodes a folder into `output`, or each (input, output) pair, and returns the results.

    A file that fails does not stop the others. Afterwards each warning is issued as a FileWarning,
    and the first failure is raised, or with `check=False` left in its result. `progress` is called
    up to ten times a second, on another thread, and once at the end.

    A cue sheet is split into the folder `output`, and each of its tracks gets a result.
    """
    flags = _native.UPDATE if update else 0
    flags |= (_native.SPLIT if split else 0) | (_native.REPLAY_GAIN if replay_gain else 0)
    plan = plan_encoding(files, output, options, copy_other_files, flags)
    return _carry_out(plan, overwrite, skip_existing, check, progress)


def decode_files(
    files: Files,
    output: PathLike | None = None,
    *,
    container: Container | None = None,
    overwrite: bool = False,
    skip_existing: bool = False,
    check: bool = True,
    progress: OnProgress | None = None,
    **options: Unpack[DecodeFileOptions],
) -> list[FileResult]:
    """Decodes FLAC files by the rules of `encode_files`.

    The default `container` is the one that the outputs' extension names, or else WAV.
    """
    plan = plan_decoding(files, output, container, options)
    return _carry_out(plan, overwrite, skip_existing, check, progress)


def test_files(
    files: PathLike | Iterable[PathLike],
    *,
    check: bool = True,
    progress: OnProgress | None = None,
    **options: Unpack[DecodeFileOptions],
) -> list[FileResult]:
    """Decodes FLAC files and folders to check them. Each result has its `health` and `damage`."""
    return _carry_out(plan_testing(files, options), False, False, check, progress)


vars(test_files)["__test__"] = False  # or pytest would take it for a test, wherever it is imported


def encode_contents(
    contents: Any, rate: int | None, bits: int | None, options: FileOptions
) -> bytes:
    """Encodes the bytes of a file in a private folder, and so exactly as a file is."""
    _context.check_keywords(options, FileOptions.__optional_keys__)
    with tempfile.TemporaryDirectory(prefix="flacuda-") as folder:
        source, target = Path(folder, "input"), Path(folder, "output")
        source.write_bytes(contents)
        run = Run([(str(source), str(target))], options)
        run.do(Task(_native.CUSTOM_SEEK_TABLE | _native.CUSTOM_PADDING), check=False)
        (result,) = run.results
        warn_of("audio", result.warnings, depth=2)
        if result.status:
            raise Error(result.status, result.message)
        for name, given, found in ("rate", rate, result.rate), ("bits", bits, result.bits):
            if given not in (None, found):
                raise Error(Status.FORMAT, f"the audio has {name}={found}, not {given}")
        return target.read_bytes()

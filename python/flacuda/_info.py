"""What a FLAC file's header says."""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, overload

from . import _native, _sources
from ._messages import text
from ._native import Error, Status, lib
from ._sources import Source, Sources

_FIRST_READ_BYTES, _MAX_HEADER_BYTES = 1 << 14, 1 << 28


@dataclass(frozen=True, slots=True)
class Info:
    """The facts that a FLAC file states of itself."""

    rate: int
    channels: int
    bits: int
    samples: int | None  # a stream that was written to a pipe may not say
    md5: bytes | None
    tags: dict[str, list[str]]


def _tags(metadata: _native.Metadata) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for tag in metadata.tags[: metadata.tag_count]:
        name, _, value = text(tag).partition("=")
        tags.setdefault(name, []).append(value)
    return tags


def _read(sources: Sources, index: int) -> Info:
    clip, facts, metadata = sources.table[index], _native.Info(), ctypes.c_void_p()
    if clip["path"]:
        status = lib.flacuda_get_file_info(int(clip["path"]), facts, metadata)
    else:
        status = lib.flacuda_get_info(int(clip["flac"]), int(clip["flac_bytes"]), facts, metadata)
    if status:
        raise sources.error(index, status, _native.message(status))
    try:
        tags = _tags(_native.Metadata.from_address(metadata.value or 0))
    finally:
        lib.flacuda_free(metadata)
    samples = None if facts.samples == _native.UNKNOWN_LENGTH else facts.samples
    md5 = bytes(facts.md5) if any(facts.md5) else None
    return Info(facts.sample_rate, facts.channels, facts.bits_per_sample, samples, md5, tags)


def _is_enough(head: bytes) -> bool:
    try:
        _read(_sources.describe([head]), 0)
    except Error as error:
        return error.status != Status.INPUT
    return True


def _header(source: Any) -> Any:
    """Reads a file object only as far as its header goes, or about twice that."""
    if not _sources.is_file(source):
        return source
    head = b""
    with _sources.rewound(source):
        while len(head) < _MAX_HEADER_BYTES:
            more = _sources.read_some(source, max(len(head), _FIRST_READ_BYTES))
            head += more
            if not more or _is_enough(head):
                break
    return head


@overload
def info(source: Source) -> Info: ...  # type: ignore[overload-overlap]
@overload
def info(source: Iterable[Source]) -> list[Info]: ...
def info(source: Any) -> Info | list[Info]:
    """Reads the header of a source, or of each of many, and none of the audio."""
    if _sources.is_one(source):
        return info([source])[0]
    if not _sources.is_arrow(source):
        source = list(map(_header, source))
    sources = _sources.describe(source)
    return [_read(sources, index) for index in range(len(sources.table))]

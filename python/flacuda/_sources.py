"""FLAC files, wherever a caller keeps them, as a table of the library's clips."""

import contextlib
import ctypes
import mmap
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._batch import Batch
from ._messages import printable_name
from ._native import Error, Status

# Any other object with the buffer protocol will do too.
Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | mmap.mmap | BinaryIO

_CLIP = np.dtype(_native.CodedClip)


@dataclass(frozen=True)
class Sources:
    table: NDArray[np.void]  # of flacuda_coded_clip, with the fields that name the FLAC set
    owners: list[Any] = field(default_factory=list)  # keep the table's addresses valid

    def error(self, index: int, status: int, cause: str) -> Error:
        """Names the clip, and its file if it has one."""
        if path := self.table["path"][index]:
            cause = f"{printable_name(ctypes.string_at(int(path)))}: {cause}"
        return Error(Status(status), f"clip {index}: {cause}" if len(self.table) > 1 else cause)


def is_path(source: object) -> TypeGuard[str | os.PathLike[str]]:
    """Bytes are always a file's contents, and never its name."""
    return isinstance(source, str | os.PathLike)


def is_bytes(source: Any) -> bool:
    try:
        return memoryview(source).format.lstrip("<") in ("B", "b", "c")
    except (TypeError, ValueError):
        return False


def is_one(source: object) -> bool:
    return is_path(source) or is_bytes(source) or hasattr(source, "read")


@contextlib.contextmanager
def rewound(file: Any) -> Iterator[Any]:
    """Puts a file object back where it was, if it can seek."""
    position = file.tell() if hasattr(file, "seekable") and file.seekable() else None
    try:
        yield file
    finally:
        if position is not None:
            file.seek(position)


def read_some(file: Any, *count: int) -> bytes:
    contents = file.read(*count)
    if not isinstance(contents, bytes):
        raise TypeError("a file object must be open in binary mode")
    return contents


def is_file(source: object) -> bool:
    return hasattr(source, "read") and not is_bytes(source)


def loaded(source: Any) -> Any:
    """What a file object holds, or else the source as it is."""
    if not is_file(source):
        return source
    with rewound(source):
        return read_some(source)


def _contents(source: Any) -> NDArray[np.uint8]:
    if not is_bytes(source := loaded(source)):
        raise TypeError(
            f"a source must be a path, bytes or a binary file, not {type(source).__name__}"
        )
    return np.frombuffer(source, np.uint8)


def _blank(count: int) -> Sources:
    table = np.zeros(count, _CLIP)
    table["size"] = _CLIP.itemsize
    return Sources(table)


def _addresses(strings: list[bytes], owners: list[Any]) -> NDArray[np.uintp]:
    owners.append(strings)
    return np.frombuffer(bytes((ctypes.c_char_p * len(strings))(*strings)), np.uintp)


def _from_list(items: list[Any]) -> Sources:
    sources = _blank(len(items))
    table, owners = sources.table, sources.owners
    if all(type(item) is bytes for item in items):  # the usual case, in a tenth of the time
        table["flac"], table["flac_bytes"] = _addresses(items, owners), list(map(len, items))
        return sources
    if named := [index for index, item in enumerate(items) if is_path(item)]:
        paths = [_native.c_string(os.fsencode(items[index])) for index in named]
        table["path"][named] = _addresses(paths, owners)
    if held := [index for index, item in enumerate(items) if not is_path(item)]:
        contents = [_contents(items[index]) for index in held]
        owners.append(contents)
        table["flac"][held] = [array.ctypes.data for array in contents]
        table["flac_bytes"][held] = list(map(len, contents))
    return sources


def _from_batch(batch: Batch) -> Sources:
    sources = _blank(len(batch))
    sources.table["flac"] = batch.buffer.ctypes.data + batch.offsets
    sources.table["flac_bytes"] = batch.sizes
    sources.owners.append(batch.buffer)
    return sources


def _from_arrow(column: Any, pa: Any) -> Sources:
    """A null counts as an empty file."""
    if column.type not in (pa.binary(), pa.large_binary()):
        return _from_list([b"" if item is None else item for item in column.to_pylist()])
    offset_type = np.int32 if column.type == pa.binary() else np.int64
    sources, first = _blank(len(column)), 0
    for chunk in filter(len, getattr(column, "chunks", [column])):
        _, offsets, data = chunk.buffers()
        ends = np.frombuffer(offsets, offset_type, chunk.offset + len(chunk) + 1)[chunk.offset :]
        rows = sources.table[first : first + len(chunk)]
        rows["flac"] = ends[:-1].astype(np.int64) + (data.address if data else 0)
        rows["flac_bytes"] = np.diff(ends)
        if chunk.null_count:
            rows["flac_bytes"][chunk.is_null().to_numpy(zero_copy_only=False)] = 0
        first += len(chunk)
    sources.owners.append(column)
    return sources


def is_arrow(sources: object) -> bool:
    pa = sys.modules.get("pyarrow")
    return pa is not None and isinstance(sources, pa.Array | pa.ChunkedArray)


def describe(sources: Iterable[Source]) -> Sources:
    """Nothing is copied, but for what a file object holds."""
    if isinstance(sources, Batch):
        return _from_batch(sources)
    if is_arrow(sources):
        return _from_arrow(sources, sys.modules["pyarrow"])
    if is_one(sources):
        raise TypeError("sources must be a sequence; for one source, use decode")
    return _from_list(list(sources))

"""Arrays in, FLAC files in memory out."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _context, _native
from ._clips import Clips, describe
from ._context import Options
from ._native import Error, Status, lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Lengths are rounded up to this before asking for their bound, so that few questions serve all.
_LENGTH_STEP = 1024


class Batch(Sequence[memoryview]):
    """One FLAC file for each clip. Each is a read-only view of `buffer`, made when asked for."""

    def __init__(self, buffer: NDArray[np.uint8], table: NDArray[np.void], message: str) -> None:
        self._message = message  # the library explains only the first failure
        self.buffer = buffer
        self.statuses: NDArray[np.uint32] = table["status"].copy()
        self.sizes: NDArray[np.int64] = np.where(
            self.statuses, 0, table["output_bytes"].astype(np.int64)
        )
        self.offsets: NDArray[np.int64] = table["output"].astype(np.int64) - buffer.ctypes.data

    def __len__(self) -> int:
        return len(self.sizes)

    @overload
    def __getitem__(self, index: int) -> memoryview: ...
    @overload
    def __getitem__(self, index: slice) -> list[memoryview]: ...
    def __getitem__(self, index: int | slice) -> memoryview | list[memoryview]:
        if isinstance(index, slice):
            return [self[clip] for clip in range(len(self))[index]]
        if self.statuses[index]:
            status = Status(int(self.statuses[index]))
            if self.statuses[:index].any():
                raise Error(status, f"clip {index} failed with {status.name}")
            raise Error(status, self._message)
        start = self.offsets[index]
        return self.buffer.data[start : start + self.sizes[index]].toreadonly()


def _place_outputs(
    table: NDArray[np.void], bound: Callable[[int], int], out: NDArray[np.uint8] | None
) -> NDArray[np.uint8]:
    """Gives each clip room for its worst case in one buffer, where the library writes it."""
    if out is not None and not (
        out.dtype == np.uint8 and out.ndim == 1 and out.flags.c_contiguous and out.flags.writeable
    ):
        raise ValueError("out must be a flat, contiguous, writable array of uint8")
    steps, step_of_clip = np.unique(table["samples"] // _LENGTH_STEP + 1, return_inverse=True)
    bounds = np.array([bound(step * _LENGTH_STEP) for step in steps.tolist()], np.int64)
    room = bounds[step_of_clip]
    if out is None or len(out) < room.sum():
        out = np.empty(room.sum(), np.uint8)  # NumPy asks for huge pages
    table["output"] = out.ctypes.data + np.cumsum(room) - room
    table["output_capacity"] = room
    return out


def _run(clips: Clips, layout: _native.Format, settings: _native.Settings, options: Options) -> int:
    gpu = clips.gpu
    if gpu and gpu.device is not None and options.setdefault("device", gpu.device) != gpu.device:
        raise ValueError(f"the audio is on GPU {gpu.device}, but device={options['device']}")
    context = _context.context(options)
    batch = layout, settings, clips.table.ctypes.data, len(clips.table)
    if gpu:
        return context.call(lib.flacuda_encode_device_batch, *batch, gpu.stream)
    return context.call(lib.flacuda_encode_batch, *batch)


def encode_batch(
    audio: Any,
    rate: int,
    *,
    lengths: ArrayLike | None = None,
    bits: int | None = None,
    clip: bool = False,
    channels_first: bool = False,
    check: bool = True,
    out: NDArray[np.uint8] | None = None,
    **options: Unpack[Options],
) -> Batch:
    """Encodes each clip to a whole FLAC file.

    `audio` is an array of shape (clips, samples) or (clips, samples, channels), or a list of arrays
    as for `encode`. `lengths` gives the samples to take from each clip. With `check=False`, a clip
    that fails raises only when it is read from the result. `out` is memory to reuse if it is large
    enough, such as the `buffer` of a batch that is no longer needed.
    """
    _context.check_keywords(options, Options.__optional_keys__)
    settings, metadata = _context.settings(options), _context.metadata(options)
    clips = describe(audio, lengths, channels_first)
    layout = _native.Format(
        sample_rate=rate,
        channels=clips.channels,
        bits_per_sample=bits or 0,
        sample_type=clips.sample_type,
        planar=clips.planar,
        clip=clip,
    )
    table = clips.table
    table["metadata"] = ctypes.addressof(metadata)

    def bound(samples: int) -> int:
        room = ctypes.c_size_t()
        _native.check(lib.flacuda_encode_bound(layout, settings, metadata, samples, room))
        return room.value

    buffer = _place_outputs(table, bound, out)
    status = _run(clips, layout, settings, options)
    if check or not table["status"].any():
        _native.check(status)
    return Batch(buffer, table, _native.message(status))


def encode(
    audio: Any,
    rate: int,
    *,
    bits: int | None = None,
    clip: bool = False,
    channels_first: bool = False,
    **options: Unpack[Options],
) -> bytes:
    """Encodes an array of shape (samples,) or (samples, channels), in host or GPU memory.

    `bits` is the depth to store: by default an integer type's full width. Floats need one, and
    must lie between -1 and 1 unless `clip` allows cutting them off there.
    """
    batch = encode_batch(
        [audio], rate, bits=bits, clip=clip, channels_first=channels_first, **options
    )
    return bytes(batch[0])

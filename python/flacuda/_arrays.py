"""Arrays in, FLAC files in memory out."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _context, _native, _sources
from ._batch import Batch
from ._clips import Clips, describe
from ._context import NO_TAGS, EncodeOptions, Tags
from ._files import FileOptions, encode_contents
from ._native import lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Lengths are rounded up to this before asking for their bound, so that few questions serve all.
_LENGTH_STEP = 1024


def _place_outputs(
    table: NDArray[np.void],
    bound: Callable[[int], int],
    tag_bytes: ArrayLike,
    out: NDArray[np.uint8] | None,
) -> NDArray[np.uint8]:
    """Gives each clip room for its worst case in one buffer, where the library writes it."""
    if out is not None and not (
        out.dtype == np.uint8 and out.ndim == 1 and out.flags.c_contiguous and out.flags.writeable
    ):
        raise ValueError("out must be a flat, contiguous, writable array of uint8")
    steps, step_of_clip = np.unique(table["samples"] // _LENGTH_STEP + 1, return_inverse=True)
    bounds = np.array([bound(step * _LENGTH_STEP) for step in steps.tolist()], np.int64)
    room = bounds[step_of_clip] + np.asarray(tag_bytes, np.int64)
    if out is None or len(out) < room.sum():
        out = np.empty(room.sum(), np.uint8)  # NumPy asks for huge pages
    table["output"] = out.ctypes.data + np.cumsum(room) - room
    table["output_capacity"] = room
    return out


def _run(
    clips: Clips, layout: _native.Format, settings: _native.Settings, options: EncodeOptions
) -> int:
    gpu = clips.gpu
    if gpu and gpu.device is not None and options.setdefault("device", gpu.device) != gpu.device:
        raise ValueError(f"the audio is on GPU {gpu.device}, but device={options['device']}")
    context = _context.context(options)
    batch = layout, settings, clips.table.ctypes.data, len(clips.table)
    if gpu:
        return context.call(lib.flacuda_encode_device_batch, *batch, gpu.stream)
    return context.call(lib.flacuda_encode_batch, *batch)


def _tag_bytes(metadata: _native.Metadata) -> int:
    """Each tag follows a length of four bytes."""
    return sum(4 + len(tag) for tag in metadata.tags[: metadata.tag_count])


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
    tags: Tags | Sequence[Tags] = NO_TAGS,
    **options: Unpack[EncodeOptions],
) -> Batch:
    """Encodes each clip to a whole FLAC file.

    `audio` is an array of shape (clips, samples) or (clips, samples, channels), or a list of arrays
    as for `encode`. `lengths` gives the samples to take from each clip. With `check=False`, a clip
    that fails raises only when it is read from the result. `out` is memory to reuse if it is large
    enough, such as the `buffer` of a batch that is no longer needed. `tags` is one mapping for all
    clips, or a sequence with one for each.
    """
    _context.check_keywords({**options, "tags": tags}, {*EncodeOptions.__optional_keys__, "tags"})
    settings = _context.settings(options)
    metadata = _context.metadata(tags if isinstance(tags, Mapping) else NO_TAGS)
    own_metadata = [] if isinstance(tags, Mapping) else list(map(_context.metadata, tags))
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
    if not isinstance(tags, Mapping) and len(own_metadata) != len(table):
        raise ValueError(f"tags must be one mapping, or {len(table)}, one for each clip")
    table["metadata"] = list(map(ctypes.addressof, own_metadata or [metadata]))

    def bound(samples: int) -> int:
        room = ctypes.c_size_t()
        _native.check(lib.flacuda_encode_bound(layout, settings, metadata, samples, room))
        return room.value

    buffer = _place_outputs(table, bound, list(map(_tag_bytes, own_metadata)) or 0, out)
    status = _run(clips, layout, settings, options)
    if check or not table["status"].any():
        _native.check(status)
    return Batch(buffer, table, _native.message(status))


def _is_buffer(audio: Any) -> bool:
    return _sources.is_bytes(audio) and getattr(audio, "dtype", np.uint8) == np.uint8


def encode(
    audio: Any,
    rate: int | None = None,
    *,
    bits: int | None = None,
    clip: bool = False,
    channels_first: bool = False,
    **options: Unpack[FileOptions],
) -> bytes:
    """Encodes an array of shape (samples,) or (samples, channels), in host or GPU memory.

    `bits` is the depth to store: by default an integer type's full width. Floats need one, and
    must lie between -1 and 1 unless `clip` allows cutting them off there.

    `audio` may also be the bytes of a file that `encode_files` reads. It then needs no `rate`.
    """
    if isinstance(audio, bytes | bytearray) or (rate is None and _is_buffer(audio)):
        if clip or channels_first:
            raise TypeError("clip and channels_first are for arrays, and not for a file's bytes")
        return encode_contents(audio, rate, bits, options)
    if rate is None:
        raise TypeError("an array needs its sample rate: encode(audio, rate)")
    rest: dict[str, Any] = {**options}  # it refuses those that are only for files
    batch = encode_batch([audio], rate, bits=bits, clip=clip, channels_first=channels_first, **rest)
    return bytes(batch[0])

"""Arrays as a table of the library's clips, in place wherever their layout allows."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._memory import Gpu, Memory, locate

# flacuda_sample_type and the width in bytes
SAMPLE_TYPES = {
    "int8": (4, 1),
    "int16": (0, 2),
    "int32": (2, 4),
    "float32": (3, 4),
    "float64": (5, 8),
}
_CLIP = np.dtype(_native.Clip)


@dataclass(frozen=True)
class Clips:
    table: NDArray[np.void]  # of flacuda_clip, with the fields that describe the input set
    channels: int
    sample_type: int
    planar: bool
    gpu: Gpu | None
    memories: list[Memory]  # keeps the table's addresses valid


class Axes(NamedTuple):
    """One clip of an array. Strides are in bytes."""

    samples: int
    sample_stride: int
    channels: int
    channel_stride: int
    width: int

    def interleaved(self) -> bool:
        return (self.samples <= 1 or self.sample_stride == self.channels * self.width) and (
            self.samples == 0 or self.channels == 1 or self.channel_stride == self.width
        )

    def planar(self) -> bool:
        return (self.samples <= 1 or self.sample_stride == self.width) and (
            self.samples == 0 or self.channel_stride >= self.samples * self.width
        )


def clip_axes(memory: Memory, stacked: bool, channels_first: bool) -> Axes:
    if memory.dtype not in SAMPLE_TYPES:
        raise TypeError(f"audio must be {', '.join(SAMPLE_TYPES)}; convert this {memory.dtype}")
    width = SAMPLE_TYPES[memory.dtype][1]
    match list(zip(memory.shape, memory.strides, strict=True))[stacked:]:
        case [time]:
            return Axes(*time, 1, width, width)
        case [first, second]:
            time, channel = (second, first) if channels_first else (first, second)
            if channel[0] > 8:
                raise ValueError(
                    f"audio of shape {memory.shape} has {channel[0]} channels, and FLAC holds 8; "
                    f"if the axes are the other way round, pass channels_first={not channels_first}"
                )
            return Axes(*time, *channel, width)
    expected = "a batch has 2 or 3" if stacked else "a clip has 1 or 2"
    raise ValueError(f"audio of shape {memory.shape} has {len(memory.shape)} axes; {expected}")


def _shorten(samples: NDArray[np.uint64], lengths: ArrayLike) -> None:
    wanted = np.asarray(lengths)
    if wanted.shape != samples.shape or (wanted.size and wanted.dtype.kind not in "iu"):
        raise ValueError(f"lengths must be {len(samples)} integers, one for each clip")
    if (outside := np.flatnonzero((wanted < 0) | (wanted > samples))).size:
        clip = outside[0]
        raise ValueError(f"lengths[{clip}] is {wanted[clip]}, outside 0 to {samples[clip]}")
    samples[:] = wanted


def describe(audio: Any, lengths: ArrayLike | None, channels_first: bool) -> Clips:
    """`audio` is a sequence of clips, or one array whose first axis counts them."""
    stacked = not isinstance(audio, Sequence)
    memories = [locate(array) for array in ([audio] if stacked else audio)]
    axes = [clip_axes(memory, stacked, channels_first) for memory in memories]
    kinds = {(m.dtype, a.channels, m.gpu) for m, a in zip(memories, axes, strict=True)}
    if len(kinds) > 1:
        raise ValueError(
            "the clips of a batch must share one dtype, channel count, device and stream"
        )
    dtype, channels, gpu = kinds.pop() if kinds else ("int16", 1, None)

    count = memories[0].shape[0] if stacked else len(memories)
    # NumPy gives an empty stack strides that describe no layout.
    planar = count > 0 and not all(map(Axes.interleaved, axes))
    if planar and not all(map(Axes.planar, axes)):
        if gpu:
            raise ValueError("audio on a GPU must be interleaved or planar; make it contiguous")
        copies = [memory.owner.copy(order="C") for memory in memories]
        return describe(copies[0] if stacked else copies, lengths, channels_first)

    table = np.zeros(count, _CLIP)
    table["size"] = ctypes.sizeof(_native.Clip)
    if stacked:
        table["pcm"] = memories[0].address + memories[0].strides[0] * np.arange(count)
    else:
        table["pcm"] = [memory.address for memory in memories]
    table["samples"] = [clip.samples for clip in axes]
    if planar:
        table["plane_stride"] = [max(clip.channel_stride, 0) // clip.width for clip in axes]
    if lengths is not None:
        _shorten(table["samples"], lengths)
    return Clips(table, channels, SAMPLE_TYPES[dtype][0], planar, gpu, memories)

"""The common case of `decode`, without the time that it takes to set up a batch."""

import ctypes
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _outputs
from ._clips import SAMPLE_TYPES
from ._context import Context
from ._native import lib

_SETTINGS = _native.DecodeSettings(mono=False), _native.DecodeSettings(mono=True)


def decode(
    context: Context,
    source: bytes | str | os.PathLike[str],
    start: int,
    samples: int,
    dtype: Any,
    mono: bool,
    channels_first: bool,
) -> tuple[NDArray[Any], int] | None:
    """0 samples means all the rest. Returns None on a failure, for a batch of one to explain."""
    clip = _native.CodedClip(start=start, samples=samples)
    held = source if isinstance(source, bytes) else _native.c_string(os.fsencode(source))
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(held)).value
    if isinstance(source, bytes):
        clip.flac, clip.flac_bytes = address, len(source)
    else:
        clip.path = address
    arguments = _SETTINGS[bool(mono)], ctypes.addressof(clip), 1
    if lib.flacuda_measure_batch(context, *arguments):
        return None

    narrowest = _outputs.narrowest_integer(clip.bits_per_sample)
    name = narrowest if dtype is None else _outputs.dtype_name(dtype)
    length, channels = clip.output_samples, clip.channels
    audio = np.empty(_outputs.shape_of(None, length, 1 if mono else channels, channels_first), name)
    clip.pcm, clip.capacity = audio.ctypes.data, length
    layout = _native.Format()
    layout.channels, layout.sample_type = channels, SAMPLE_TYPES[name][0]
    layout.planar = bool(channels_first)
    status = context.call(lib.flacuda_decode_batch, layout, *arguments, is_brief=True)
    return None if status or clip.output_samples != length else (audio, clip.sample_rate)

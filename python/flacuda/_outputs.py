"""The array that decoded audio goes into: a new one, or the caller's."""

import re
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _device
from ._clips import SAMPLE_TYPES, Axes, clip_axes
from ._context import Context, HardwareOptions
from ._memory import Gpu, Memory, dense_strides, locate


def dtype_name(dtype: Any) -> str:
    name = str(dtype)
    if name.startswith("torch."):
        name = name.removeprefix("torch.")
    elif name not in SAMPLE_TYPES:
        name = str(np.dtype(dtype))
    if name not in SAMPLE_TYPES:
        raise TypeError(f"dtype must be {', '.join(SAMPLE_TYPES)}, not {name}")
    return name


def narrowest_integer(bits: int) -> str:
    return "int8" if bits <= 8 else "int16" if bits <= 16 else "int32"


def _current_gpu() -> int:
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        return int(torch.cuda.current_device())
    if cupy := sys.modules.get("cupy"):
        return int(cupy.cuda.runtime.getDevice())
    return 0


def choose_gpu(to: object, out: Memory | None, options: HardwareOptions) -> bool:
    """Whether the audio goes to a GPU, which then becomes the options' `device`."""
    if to is None:
        to = "cuda" if out and out.gpu else "cpu"
    if not (place := re.fullmatch(r"cpu|(cuda)(?::(\d+))?", str(to))):
        raise ValueError(f"to must be 'cpu', 'cuda' or 'cuda:N', not {to!r}")
    if out and bool(out.gpu) != bool(place[1]):
        raise ValueError(f"out is {'on a GPU' if out.gpu else 'in host memory'}, but to={to!r}")
    if place[1]:
        named = [place[2], options.get("device"), out.gpu.device if out and out.gpu else None]
        devices = {int(device) for device in named if device is not None}
        if len(devices) > 1:
            raise ValueError(f"to, device and out name different GPUs: {sorted(devices)}")
        options["device"] = devices.pop() if devices else _current_gpu()
    return bool(place[1])


class Output(NamedTuple):
    array: Any
    memory: Memory
    axes: Axes  # of one clip

    def point(self, table: NDArray[np.void], stacked: bool) -> None:
        """Sets the fields of flacuda_coded_clip that say where the samples go."""
        memory, axes = self.memory, self.axes
        if stacked and memory.shape[0] != len(table):
            raise ValueError(f"out has {memory.shape[0]} rows, for {len(table)} clips")
        step = memory.strides[0] if stacked else 0
        table["pcm"] = memory.address + step * np.arange(len(table))
        table["capacity"] = axes.samples
        if self.is_planar:
            table["plane_stride"] = axes.channel_stride // axes.width

    @property
    def is_planar(self) -> bool:
        return not self.axes.interleaved()

    def shortened(self, samples: int, channels_first: bool, device: int) -> Any:
        """A view of the first samples of one clip."""
        if samples == self.axes.samples:
            return self.array
        if hasattr(self.array, "__getitem__"):
            return self.array[..., :samples] if channels_first else self.array[:samples]
        _, address, shape, strides, dtype, _ = self.memory
        shape = (*shape[:-1], samples) if channels_first else (samples, *shape[1:])
        return _device.DeviceArray(self.array, address, shape, strides, dtype, device)


def adopt(out: Any, stacked: bool, channels_first: bool) -> Output:
    memory = locate(out)
    if not memory.gpu:
        host = np.asarray(out) if hasattr(out, "__array__") or hasattr(out, "nbytes") else None
        if host is None or not (
            host.flags.writeable and host.flags.aligned and host.dtype.isnative
        ):
            raise ValueError("out must be a writable, aligned array in the machine's byte order")
    axes = clip_axes(memory, stacked, channels_first)
    rows_coincide = stacked and memory.shape[0] > 1 and axes.samples and not memory.strides[0]
    if all(memory.shape) and (rows_coincide or not (axes.interleaved() or axes.planar())):
        raise ValueError("each clip of out must be interleaved or planar; make it contiguous")
    return Output(out, memory, axes)


def shape_of(
    clips: int | None, samples: int, channels: int, channels_first: bool
) -> tuple[int, ...]:
    rows = () if clips is None else (clips,)
    if channels_first:
        return (*rows, channels, samples)
    return (*rows, samples) if channels == 1 else (*rows, samples, channels)


def create(
    shape: tuple[int, ...], dtype: str, gpu: tuple[Context, int] | None
) -> tuple[Any, Memory]:
    strides = dense_strides(shape, np.dtype(dtype).itemsize)
    if gpu:
        array = _device.empty(gpu[0], shape, dtype, gpu[1])
        address = array.__cuda_array_interface__["data"][0]
        return array, Memory(array, address, shape, strides, dtype, Gpu(gpu[1], 0))
    host = np.empty(shape, dtype)
    return host, Memory(host, host.ctypes.data, shape, strides, dtype, None)

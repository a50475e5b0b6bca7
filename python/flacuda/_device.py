"""Arrays in GPU memory that need neither PyTorch nor CuPy, and that both take without a copy."""

import ctypes
import math
import os
import weakref
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _native
from ._context import Context
from ._memory import DLPACK_CUDA, open_capsule
from ._native import lib


class DeviceArray:
    """For `torch.from_dlpack` or `cupy.from_dlpack`. Its values are ready on every stream."""

    def __init__(
        self,
        owner: object,
        address: int,
        shape: tuple[int, ...],
        strides: tuple[int, ...] | None,
        dtype: str,
        device: int,
    ) -> None:
        self._owner, self._address, self._strides = owner, address, strides
        self.shape, self.dtype, self.device = shape, np.dtype(dtype), device

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"

    def __reduce__(self) -> Any:
        raise TypeError("an array on a GPU cannot be pickled; decode in the process that uses it")

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "data": (self._address, False),
            "shape": self.shape,
            "strides": self._strides,
            "typestr": self.dtype.str,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("this array is shared where it is; copy the consumer's array instead")
        # NumPy builds the capsule, and never looks at the values. Its deleter keeps this object
        # alive, and is safe on any thread and at exit, as one written in Python would not be.
        stand_in = SimpleNamespace(owner=self, __array_interface__=self.__cuda_array_interface__)
        capsule = np.asarray(stand_in).__dlpack__()
        tensor = open_capsule(capsule, b"dltensor").contents
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        return capsule


def _free(context: Context, address: int, owner: int) -> None:
    if os.getpid() == owner:  # a forked child has lost CUDA
        lib.flacuda_device_free(context, address)


def empty(context: Context, shape: tuple[int, ...], dtype: str, device: int) -> DeviceArray:
    memory, size = ctypes.c_void_p(), math.prod(shape) * np.dtype(dtype).itemsize
    if ctypes.c_size_t(size).value != size:
        raise MemoryError(f"no GPU holds an array of shape {shape}")
    _native.check(lib.flacuda_device_allocate(context, size, memory))
    array = DeviceArray(None, memory.value or 0, shape, None, dtype, device)
    weakref.finalize(array, _free, context, memory.value or 0, os.getpid()).atexit = False
    return array

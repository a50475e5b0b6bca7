"""Where an array's values lie, from NumPy, DLPack or __cuda_array_interface__."""

import contextlib
import ctypes
import math
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np

DLPACK_CUDA = 2
_DLPACK_ON_GPU = (DLPACK_CUDA, 13)  # the second is managed memory
_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_LEGACY_STREAM = 1  # the name of CUDA's stream 0 in both protocols


class Gpu(NamedTuple):
    device: int | None  # __cuda_array_interface__ does not say
    stream: int  # the values are ready after the work that is queued here


class Memory(NamedTuple):
    owner: Any  # keeps the address valid
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    dtype: str
    gpu: Gpu | None


class _DLTensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


open_capsule = ctypes.PYFUNCTYPE(POINTER(_DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def dense_strides(shape: tuple[int, ...], width: int) -> tuple[int, ...]:
    return tuple(width * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _current_gpu(array: Any, device: int) -> Any:
    """Makes the array's GPU its library's current one, whose streams an export deals with.

    PyTorch refuses to export from any other.
    """
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return torch.cuda.device(device)
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return cupy.cuda.Device(device)
    return contextlib.nullcontext()


def _from_dlpack(array: Any, device: int) -> Memory:
    # The producer makes the stream that we name wait for its current one. The capsule is only
    # borrowed from, never consumed, so its own destructor lets go of the tensor.
    with _current_gpu(array, device):
        capsule = array.__dlpack__(stream=_LEGACY_STREAM)
    tensor = open_capsule(capsule, b"dltensor").contents
    shape, width = tuple(tensor.shape[: tensor.ndim]), tensor.bits // 8
    if tensor.strides:
        strides = tuple(width * stride for stride in tensor.strides[: tensor.ndim])
    else:
        strides = dense_strides(shape, width)
    dtype = f"{_DLPACK_KINDS.get(tensor.code, 'unknown')}{tensor.bits}"
    address = (tensor.data or 0) + tensor.byte_offset
    return Memory(capsule, address, shape, strides, dtype, Gpu(device, 0))


def _from_cuda_interface(array: Any, interface: dict[str, Any]) -> Memory:
    if interface.get("mask") is not None:
        raise TypeError("a masked array cannot be used")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    strides = interface.get("strides") or dense_strides(shape, dtype.itemsize)
    stream = interface.get("stream")
    gpu = Gpu(None, 0 if stream in (None, _LEGACY_STREAM) else stream)
    return Memory(array, interface["data"][0], shape, tuple(strides), str(dtype), gpu)


def locate(array: Any) -> Memory:
    # DLPack comes first: PyTorch's __cuda_array_interface__ names no stream.
    if hasattr(array, "__dlpack_device__"):
        kind, device = array.__dlpack_device__()
        if kind in _DLPACK_ON_GPU:
            return _from_dlpack(array, device)
    elif interface := getattr(array, "__cuda_array_interface__", None):
        return _from_cuda_interface(array, interface)
    host = np.asarray(array)
    if not (host.flags.aligned and host.dtype.isnative):
        host = host.astype(host.dtype.newbyteorder("="))
    return Memory(host, host.ctypes.data, host.shape, host.strides, host.dtype.name, None)

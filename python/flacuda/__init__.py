"""Encode and decode FLAC on NVIDIA GPUs and CPUs, as arrays or as files."""

from . import _native
from ._arrays import encode, encode_batch
from ._batch import Batch
from ._context import Options, release
from ._decode import DecodedBatch, DecodeOptions, decode, decode_batch
from ._device import DeviceArray
from ._files import DecodeFileOptions, FileOptions, decode_files, encode_files, test_files
from ._info import Info, info
from ._native import Error, Status
from ._run import FileResult, FileWarning, Progress

__all__ = [
    "Batch",
    "DecodeFileOptions",
    "DecodeOptions",
    "DecodedBatch",
    "DeviceArray",
    "Error",
    "FileOptions",
    "FileResult",
    "FileWarning",
    "Info",
    "Options",
    "Progress",
    "Status",
    "decode",
    "decode_batch",
    "decode_files",
    "encode",
    "encode_batch",
    "encode_files",
    "info",
    "release",
    "test_files",
]
__version__: str = _native.lib.flacuda_version().decode()

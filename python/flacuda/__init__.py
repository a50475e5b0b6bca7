"""Encode FLAC on NVIDIA GPUs and CPUs, from arrays or from files."""

from . import _native
from ._arrays import Batch, encode, encode_batch
from ._context import Options, release
from ._files import FileOptions, FileResult, FileWarning, encode_files
from ._native import Error, Status

__all__ = [
    "Batch",
    "Error",
    "FileOptions",
    "FileResult",
    "FileWarning",
    "Options",
    "Status",
    "encode",
    "encode_batch",
    "encode_files",
    "release",
]
__version__: str = _native.lib.flacuda_version().decode()

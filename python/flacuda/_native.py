"""The part of flacuda.h that the package uses. ctypes releases the GIL around each call."""

import ctypes
import enum
import sys
from ctypes import (
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

from ._messages import reworded


class Status(enum.IntEnum):
    """Why a call, a clip or a file failed: flacuda_status."""

    OK = 0
    ARGUMENT = 1
    RESOURCES = 2
    INPUT = 3
    UNSUPPORTED = 4
    IO = 5
    EXISTS = 6
    DEVICE = 7
    VERIFY = 8
    CALLBACK = 9
    CANCELLED = 10
    SPACE = 11
    FORMAT = 12


class Error(Exception):
    """A failure that the library reported."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message


class Struct(ctypes.Structure):
    """A struct that begins with its own size."""

    def __init__(self, **values: Any) -> None:
        super().__init__(size=ctypes.sizeof(self))
        self.update(**values)

    def update(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)
            stored = getattr(self, name)
            if isinstance(stored, int) and stored != value:  # ctypes wraps integers silently
                raise Error(Status.ARGUMENT, f"{name} is out of range: {value}")


def _each(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class ContextOptions(Struct):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_int32, "backend device"),
        *_each(c_uint32, "threads time_stages"),
    ]


class Stats(Struct):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_uint64, "cpu_pcm_bytes gpu_pcm_bytes"),
        *_each(c_char_p, "gpu_name gpu_problem"),
    ]


class Settings(Struct):
    _fields_ = [
        ("size", c_size_t),
        ("level", c_int32),
        *_each(c_uint32, "lax verify md5"),
        *_each(c_int32, "block_size max_lpc_order precision"),
        *_each(c_int32, "min_partition_order max_partition_order stereo lpc"),
        *_each(c_uint32, "max_delay limit_min_bitrate reserved"),
    ]


class Metadata(Struct):
    _fields_ = [
        ("size", c_size_t),
        ("tags", POINTER(c_char_p)),
        ("tag_count", c_size_t),
        ("pictures", c_void_p),
        ("picture_count", c_size_t),
        ("seek_rules", c_void_p),
        *_each(c_size_t, "seek_rule_count padding_bytes"),
    ]


class Format(Struct):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_uint32, "sample_rate channels bits_per_sample sample_type planar channel_mask"),
        *_each(c_uint32, "clip reserved"),
    ]


class Clip(Struct):
    """Addresses are integers here, so that NumPy can fill a table of clips a column at a time."""

    _fields_ = [
        *_each(c_size_t, "size pcm"),
        *_each(c_uint64, "samples plane_stride"),
        *_each(c_size_t, "metadata output output_capacity output_bytes"),
        *_each(c_uint32, "status reserved"),
    ]


class Info(Struct):
    _fields_ = [
        ("size", c_size_t),
        ("samples", c_uint64),
        *_each(c_uint32, "sample_rate channels bits_per_sample channel_mask"),
        ("md5", c_uint8 * 16),
    ]


class DecodeSettings(Struct):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_uint32, "mono trust_frames trust_chunk_sizes reserved"),
    ]


class CodedClip(Struct):
    _fields_ = [
        *_each(c_size_t, "size flac flac_bytes path"),
        *_each(c_uint64, "start samples"),
        ("pcm", c_size_t),
        *_each(c_uint64, "capacity plane_stride"),
        *_each(c_size_t, "message message_capacity"),
        ("output_samples", c_uint64),
        *_each(c_uint32, "sample_rate channels bits_per_sample status"),
    ]


class File(Struct):
    _fields_ = [("size", c_size_t), *_each(c_char_p, "input output")]


class FileResult(Struct):
    _fields_ = [
        *_each(c_size_t, "size index"),
        *_each(c_uint32, "outcome status"),
        ("message", c_char_p),
        ("warnings", POINTER(c_char_p)),
        ("warning_count", c_size_t),
        *_each(c_uint64, "samples pcm_bytes input_bytes output_bytes"),
        *_each(c_uint32, "sample_rate channels bits_per_sample input_deleted"),
        ("damage", POINTER(c_uint64)),  # a start and an end for each
        ("damage_count", c_size_t),
        *_each(c_uint32, "health reserved"),
        ("md5", c_uint8 * 16),
        ("output", c_char_p),
        ("result_count", c_size_t),
    ]


class Progress(Struct):
    _fields_ = [
        *_each(c_size_t, "size files_done"),
        ("pcm_bytes_done", c_uint64),
        ("fraction", c_double),
        ("file_count", c_size_t),
    ]


class Position(ctypes.Structure):
    _fields_ = [("samples", c_uint64), ("seconds", c_double), *_each(c_uint32, "origin reserved")]


OnResult = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(FileResult))
OnProgress = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Progress))
UNKNOWN_LENGTH = 2**64 - 1
OVERWRITE, SKIP_EXISTING, CREATE_FOLDERS = 1, 2, 4
IGNORE_CHUNK_SIZES, NO_CHANNEL_MAP = 1 << 7, 1 << 8
TEST_ONLY, CUSTOM_SEEK_TABLE, CUSTOM_PADDING = 1 << 12, 1 << 13, 1 << 14
TRUST_CHUNK_SIZES, TRUST_FRAMES, VERIFY = 1 << 16, 1 << 17, 1 << 19
OGG, CUSTOM_SERIAL_NUMBER, ONLY_SMALLER, UPDATE = 1 << 20, 1 << 21, 1 << 22, 1 << 23
SPLIT, REPLAY_GAIN, NO_CUED_SEEK_POINTS = 1 << 24, 1 << 25, 1 << 26


class FileOptions(Struct):
    _fields_ = [
        ("size", c_size_t),
        ("flags", c_uint64),
        ("metadata", POINTER(Metadata)),
        ("raw", c_void_p),
        *_each(Position, "skip until"),
        ("user", c_void_p),
        ("on_result", OnResult),
        ("on_progress", OnProgress),
        ("charset", c_char_p),
        *_each(c_uint32, "container raw_big_endian raw_is_unsigned reserved"),
        ("copy_count", c_size_t),
        ("serial_number", c_uint64),
        ("cue_sheet", c_char_p),
        ("albums", POINTER(c_char_p)),
    ]


_NAME = "libflacuda.dll" if sys.platform == "win32" else "libflacuda.so.0"
lib = ctypes.CDLL(str(Path(__file__).with_name(_NAME)))


def _declare(name: str, result: Any, *arguments: Any) -> None:
    function = getattr(lib, f"flacuda_{name}")
    function.restype, function.argtypes = result, arguments


_RECIPE = POINTER(Format), POINTER(Settings)
_BATCH = c_void_p, *_RECIPE, c_void_p, c_size_t
_declare("version", c_char_p)
_declare("error_message", c_char_p)
_declare("context_create", c_int, POINTER(ContextOptions), POINTER(c_void_p))
_declare("context_destroy", None, c_void_p)
_declare("get_stats", c_int, c_void_p, POINTER(Stats))
_declare("settings_init", None, POINTER(Settings), c_size_t)
_declare("settings_check", c_int, POINTER(Settings))
_declare("encode_bound", c_int, *_RECIPE, POINTER(Metadata), c_uint64, POINTER(c_size_t))
_declare("encode_batch", c_int, *_BATCH)
_declare("encode_device_batch", c_int, *_BATCH, c_void_p)
_declare(
    "encode_files", c_int, c_void_p, POINTER(Settings), POINTER(FileOptions), c_void_p, c_size_t
)
_declare("decode_files", c_int, c_void_p, POINTER(FileOptions), c_void_p, c_size_t)
_declare("free", None, c_void_p)
_declare("get_info", c_int, c_void_p, c_size_t, POINTER(Info), POINTER(c_void_p))
_declare("get_file_info", c_int, c_void_p, POINTER(Info), POINTER(c_void_p))
_CODED_CLIPS = POINTER(DecodeSettings), c_void_p, c_size_t
_declare("measure_batch", c_int, c_void_p, *_CODED_CLIPS)
_declare("decode_batch", c_int, c_void_p, POINTER(Format), *_CODED_CLIPS)
_declare("decode_device_batch", c_int, c_void_p, POINTER(Format), *_CODED_CLIPS, c_void_p)
_declare("device_allocate", c_int, c_void_p, c_size_t, POINTER(c_void_p))
_declare("device_free", None, c_void_p, c_void_p)


def c_string(value: bytes) -> bytes:
    if b"\0" in value:
        raise ValueError(f"embedded null byte in {value!r}")
    return value


def message(status: int) -> str:
    """Why the call that this thread has just made failed, if it did."""
    return reworded(lib.flacuda_error_message()) if status else ""


def check(status: int) -> None:
    if status:
        raise Error(Status(status), message(status))

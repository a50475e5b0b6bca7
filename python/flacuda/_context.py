"""The options that every call takes, and the contexts that calls share."""

import contextlib
import ctypes
import functools
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Literal, TypeAlias, TypedDict

from . import _native
from ._messages import reworded
from ._native import lib

_BACKENDS = ("auto", "cpu", "cuda")


Tags: TypeAlias = Mapping[str, str | Sequence[str]]
NO_TAGS: Tags = MappingProxyType({})


class HardwareOptions(TypedDict, total=False):
    """The keyword arguments that every call takes."""

    backend: Literal["auto", "cpu", "cuda"]
    device: int
    threads: int


class EncodeOptions(HardwareOptions, total=False):
    """Those, and the ones that say how to encode."""

    level: int
    lax: bool
    verify: bool
    md5: bool
    block_size: int
    limit_min_bitrate: bool


class Options(EncodeOptions, total=False):
    """The keyword arguments of every call that encodes."""

    tags: Tags


def check_keywords(options: Mapping[str, object], known: Set[str]) -> None:
    if unknown := options.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if unset := [name for name, value in options.items() if value is None]:
        raise TypeError(f"{unset[0]} cannot be None; leave it out for its default")


def settings(options: EncodeOptions) -> _native.Settings:
    result = _native.Settings()
    lib.flacuda_settings_init(result, result.size)
    result.update(**{name: value for name, value in options.items() if hasattr(result, name)})
    _native.check(lib.flacuda_settings_check(result))
    return result


def metadata(given: Tags) -> _native.Metadata:
    if not isinstance(given, Mapping):
        raise TypeError(f"tags must be a mapping, not {type(given).__name__}")
    tags = []
    for name, values in given.items():
        if "=" in name:
            raise ValueError(f"a tag's name cannot hold '=': {name!r}")
        several = isinstance(values, Iterable) and not isinstance(values, str | bytes)
        for value in values if several else [values]:
            if not isinstance(value, str):
                raise TypeError(f"the tag {name} must be text, not {type(value).__name__}")
            tags.append(_native.c_string((name + "=" + value).encode()))
    return _native.Metadata(tags=(ctypes.c_char_p * len(tags))(*tags), tag_count=len(tags))


class Context:
    """A flacuda_context, which lives while the cache or a running call holds it."""

    def __init__(self, backend: str, device: int, threads: int) -> None:
        if backend not in _BACKENDS:
            raise ValueError(f"backend must be one of {_BACKENDS}, not {backend!r}")
        options = _native.ContextOptions(
            backend=_BACKENDS.index(backend), device=device, threads=threads
        )
        self._as_parameter_ = handle = ctypes.c_void_p()
        _native.check(lib.flacuda_context_create(options, handle))
        # At exit a daemon thread may still be inside a call, so the system cleans up instead.
        weakref.finalize(self, _destroy, handle, os.getpid()).atexit = False
        self._turn = threading.RLock()
        self._has_warned = False

    def call(self, function: Callable[..., int], *arguments: object, is_brief: bool = False) -> int:
        """Returns the function's status, and warns once if a GPU that had started has failed."""
        stats = _native.Stats()
        # Out of turn, the statistics could wait for all of another thread's call. But brief calls
        # run side by side in the library, and must not be made to queue here.
        with contextlib.nullcontext() if is_brief else self._turn:
            status = function(self, *arguments)
            lib.flacuda_get_stats(self, stats)
            is_news = stats.gpu_name and stats.gpu_problem and not self._has_warned
            self._has_warned |= bool(is_news)
        if is_news:
            message = f"went on without the GPU: {reworded(stats.gpu_problem)}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return status


def _destroy(handle: ctypes.c_void_p, owner: int) -> None:
    if os.getpid() == owner:  # a forked child lacks the context's threads
        lib.flacuda_context_destroy(handle)


_shared = functools.cache(Context)


def context(options: HardwareOptions) -> Context:
    return _shared(
        options.get("backend", "auto"), options.get("device", 0), options.get("threads", 0)
    )


def release() -> None:
    """Frees the threads and the host and GPU memory that calls keep for reuse."""
    _shared.cache_clear()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=release)

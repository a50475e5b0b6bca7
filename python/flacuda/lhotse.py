"""An audio backend for lhotse. Needs the package's `lhotse` extra."""

import os
from typing import Any

import numpy as np
from lhotse.audio.backend import (
    AudioBackend,
    LibsndfileCompatibleAudioInfo,
    get_default_audio_backend,
)
from lhotse.audio.utils import AudioLoadingError
from lhotse.utils import compute_num_samples
from numpy.typing import NDArray

from . import Error, _sources, decode, info

__all__ = ["Backend"]


def _is_flac(source: Any) -> bool:
    """lhotse also has paths that lead into archives, and file objects that cannot go back."""
    if _sources.is_path(source):
        return os.fspath(source).lower().endswith(".flac") and os.path.isfile(source)
    if not (hasattr(source, "seekable") and source.seekable()):
        return False
    with _sources.rewound(source):
        return bool(source.read(4) == b"fLaC")


class Backend(AudioBackend):  # type: ignore[misc]
    """Reads FLAC with flacuda. Other formats, and saving, go to lhotse's default backend."""

    def read_audio(
        self,
        path_or_fd: Any,
        offset: float = 0.0,
        duration: float | None = None,
        force_opus_sampling_rate: int | None = None,
    ) -> tuple[NDArray[np.float32], int] | Any:
        if not _is_flac(path_or_fd):
            default = get_default_audio_backend()
            return default.read_audio(path_or_fd, offset, duration, force_opus_sampling_rate)
        try:
            rate = info(path_or_fd).rate
            return decode(
                path_or_fd,
                start=compute_num_samples(offset, rate),
                samples=None if duration is None else compute_num_samples(duration, rate),
                dtype="float32",
                channels_first=True,
                backend="cpu",  # lhotse reads in forked workers, which should not start CUDA
            )
        except Error as error:
            raise AudioLoadingError(str(error)) from error  # which lhotse's loaders can skip

    def supports_info(self) -> bool:
        return True

    def info(self, path_or_fd: Any, force_opus_sampling_rate: int | None = None) -> Any:
        if not _is_flac(path_or_fd):
            return get_default_audio_backend().info(path_or_fd, force_opus_sampling_rate)
        try:
            facts = info(path_or_fd)
            samples = facts.samples or len(decode(path_or_fd, backend="cpu")[0])
        except Error as error:
            raise AudioLoadingError(str(error)) from error
        return LibsndfileCompatibleAudioInfo(
            facts.channels, samples, facts.rate, samples / facts.rate
        )

    def supports_save(self) -> bool:
        return True

    def save_audio(self, *arguments: Any, **keywords: Any) -> None:
        get_default_audio_backend().save_audio(*arguments, **keywords)

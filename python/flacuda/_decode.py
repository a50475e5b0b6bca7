"""FLAC in, arrays out."""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _context, _native, _outputs, _quick, _sources
from ._clips import SAMPLE_TYPES, clip_axes
from ._context import HardwareOptions
from ._messages import reworded
from ._native import Error, Status, lib
from ._outputs import Output
from ._sources import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MESSAGE_BYTES = 256
# These say nothing against a clip, so they are raised even with check=False.
_FAULTS_OF_THE_CALL = (Status.ARGUMENT, Status.RESOURCES, Status.DEVICE, Status.CANCELLED)


class DecodeOptions(HardwareOptions, total=False):
    """The keyword arguments that say where to decode, and how to read a doubtful file."""

    trust_frames: bool
    trust_chunk_sizes: bool


@dataclass(frozen=True, slots=True)
class DecodedBatch:
    """A row of `audio` for each clip: its samples, and then zeros."""

    audio: Any
    lengths: NDArray[np.int64]  # 0 for a clip that failed
    rate: int | None  # None if no clip could be read
    bits: int | None  # None if the clips differ in it, too
    statuses: NDArray[np.uint32]
    messages: dict[int, str]  # why each clip that failed did

    def __len__(self) -> int:
        return len(self.lengths)


class _Request(NamedTuple):
    start: ArrayLike
    samples: ArrayLike | None
    dtype: Any
    rate: int | None
    channels: int | None
    bits: int | None
    mono: bool
    channels_first: bool
    to: object
    out: Any


class _Format(NamedTuple):
    """What the clips of one call have in common. 0 stands for any."""

    rate: int
    channels: int
    bits: int

    def admits(self, other: _Format) -> bool:
        return all(wanted in (0, found) for wanted, found in zip(self, other, strict=True))


def _counts(values: Any, name: str, clips: int) -> Any:
    """One integer for all clips, or an array with one for each."""
    if isinstance(values, int | np.integer) and values >= 0:
        return min(operator.index(values), _native.UNKNOWN_LENGTH)
    counts = np.asarray(values)
    if counts.shape not in ((), (clips,)) or (counts.size and counts.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be an integer, or one for each clip")
    if (counts < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return counts


def _only(values: set[int], keyword: str, what: str, remedy: str = "") -> int:
    if len(values) > 1:
        raise Error(
            Status.FORMAT,
            f"the clips have different {what}: {', '.join(map(str, sorted(values)))}; "
            f"give {keyword}= to fail the clips that differ from it{remedy}",
        )
    return values.pop() if values else 0


class _Call:
    """Measures the clips, makes room for them, and decodes them."""

    def __init__(
        self, sources: Iterable[Source], request: _Request, stacked: bool, options: DecodeOptions
    ) -> None:
        _context.check_keywords(options, DecodeOptions.__optional_keys__)
        self.request, self.stacked, self.options = request, stacked, options
        self.out = None
        if request.out is not None:
            self.out = _outputs.adopt(request.out, stacked, request.channels_first)
        self.on_gpu = _outputs.choose_gpu(request.to, self.out and self.out.memory, options)
        self.dtype = self._asked_dtype()
        self.wanted = self._asked_format()
        self.context = _context.context(options)
        self.settings = _native.DecodeSettings(
            mono=request.mono,
            trust_frames=options.get("trust_frames", False),
            trust_chunk_sizes=options.get("trust_chunk_sizes", False),
        )
        self.sources = _sources.describe(sources)
        self.table = self.sources.table
        self.clips = self.table.ctypes.data, len(self.table)
        self.width = self._set_ranges()

    def _asked_dtype(self) -> str | None:
        dtype = None if self.request.dtype is None else _outputs.dtype_name(self.request.dtype)
        if self.out and dtype not in (None, self.out.memory.dtype):
            raise ValueError(f"out holds {self.out.memory.dtype}, but dtype={dtype!r}")
        return self.out.memory.dtype if self.out else dtype

    def _asked_format(self) -> _Format:
        request = self.request
        if any(fact is not None and fact < 1 for fact in request[3:6]):
            raise ValueError("rate, channels and bits must be positive")
        channels = request.channels or 0
        if self.out:
            has = self.out.axes.channels
            if has != (1 if request.mono else channels or has):
                raise ValueError(f"out has {has} channels, which mono or channels rules out")
            channels = channels if request.mono else has
        return _Format(request.rate or 0, channels, request.bits or 0)

    def _set_ranges(self) -> int | None:
        """Returns the samples that a batch's rows are asked to have."""
        table = self.table
        table["start"] = _counts(self.request.start, "start", len(table))
        if self.request.samples is None:
            return None
        table["samples"] = samples = _counts(self.request.samples, "samples", len(table))
        if not table["samples"].all():  # to the library, 0 means all the rest
            table["start"][table["samples"] == 0] = _native.UNKNOWN_LENGTH
        return int(np.max(samples, initial=0)) if self.stacked else None

    def _measure(self) -> dict[_Format, int]:
        """The formats of the clips that look fit to decode, each with its greatest length."""
        lib.flacuda_measure_batch(self.context, self.settings, *self.clips)
        table, longest = self.table, dict[tuple[int, int, int], int]()
        columns = (table[name].tolist() for name in ("sample_rate", "channels", "bits_per_sample"))
        lengths, statuses = table["output_samples"].tolist(), table["status"].tolist()
        for facts, length, status in zip(
            zip(*columns, strict=True), lengths, statuses, strict=True
        ):
            if not status and length >= longest.get(facts, 0):
                longest[facts] = length
        room = 8 * SAMPLE_TYPES[self.dtype][1] if self.dtype else 32
        formats = {_Format(*facts): length for facts, length in longest.items()}
        return {
            f: length for f, length in formats.items() if self.wanted.admits(f) and f.bits <= room
        }

    def _settle(self, formats: Iterable[_Format]) -> _Format:
        """Refuses a mixture that the array could not show, and sets the dtype."""
        rates, channels, depths = ({facts[i] for facts in formats} for i in range(3))
        rate = self.wanted.rate or _only(rates, "rate", "sample rates")
        count, bits = self.wanted.channels, self.wanted.bits
        if not (count or self.request.mono):
            count = _only(channels, "channels", "numbers of channels", ", or mono=True") or 1
        if not bits and not (len(depths) > 1 and (self.dtype or "").startswith("float")):
            bits = _only(depths, "bits", "depths", ", or a float dtype")
        self.dtype = self.dtype or _outputs.narrowest_integer(bits or 16)
        return _Format(rate, count, bits)

    def _make_room(self, channels: int, longest: int) -> Output:
        assert self.dtype
        shape = _outputs.shape_of(
            len(self.table) if self.stacked else None,
            longest if self.width is None else self.width,
            1 if self.request.mono else channels,
            self.request.channels_first,
        )
        gpu = (self.context, self.options["device"]) if self.on_gpu else None
        array, memory = _outputs.create(shape, self.dtype, gpu)
        return Output(array, memory, clip_axes(memory, self.stacked, self.request.channels_first))

    def _decode(self, common: _Format, output: Output) -> dict[int, str]:
        """Returns the message of each clip that failed."""
        table = self.table
        layout = _native.Format(
            sample_rate=common.rate,
            channels=common.channels,
            bits_per_sample=common.bits,
            sample_type=SAMPLE_TYPES[output.memory.dtype][0],
            planar=output.is_planar,
        )
        output.point(table, self.stacked)
        messages = np.empty(len(table) * _MESSAGE_BYTES, np.uint8)  # only a failure touches it
        table["message"] = messages.ctypes.data + np.arange(0, len(messages), _MESSAGE_BYTES)
        table["message_capacity"] = _MESSAGE_BYTES
        arguments = layout, self.settings, *self.clips
        if gpu := output.memory.gpu:
            status = self.context.call(lib.flacuda_decode_device_batch, *arguments, gpu.stream)
        else:
            status = self.context.call(
                lib.flacuda_decode_batch, *arguments, is_brief=not self.stacked
            )
        if not status:
            return {}
        if status in _FAULTS_OF_THE_CALL or not table["status"].any():
            _native.check(status)
        failed = np.flatnonzero(table["status"]).tolist()
        return {i: reworded(ctypes.string_at(int(table["message"][i]))) for i in failed}

    def run(self, check: bool) -> tuple[DecodedBatch, Output]:
        formats = self._measure()
        common = self._settle(formats)
        output = self.out or self._make_room(common.channels, max(formats.values(), default=0))
        messages = self._decode(common, output)
        statuses = self.table["status"].copy()
        for index, message in messages.items():
            if check or statuses[index] in _FAULTS_OF_THE_CALL:
                raise self.sources.error(index, int(statuses[index]), message)
        lengths = self.table["output_samples"].astype(np.int64)
        rate, bits = common.rate or None, common.bits or None
        return DecodedBatch(output.array, lengths, rate, bits, statuses, messages), output


def decode_batch(
    sources: Iterable[Source],
    *,
    start: ArrayLike = 0,
    samples: ArrayLike | None = None,
    dtype: Any = None,
    rate: int | None = None,
    channels: int | None = None,
    bits: int | None = None,
    mono: bool = False,
    channels_first: bool = False,
    to: Any = None,
    out: Any = None,
    check: bool = True,
    **options: Unpack[DecodeOptions],
) -> DecodedBatch:
    """Decodes a range of each source into a row of one zero-padded array.

    `sources` is a sequence of what `decode` takes, a `Batch`, or an Arrow binary column. `start`
    and `samples` are one integer for all clips, or one for each. The rows are `samples` long, or
    else as long as the longest clip. With `check=False`, a clip that fails raises nothing: its row
    is zeros, and the result has its status and message.
    """
    request = _Request(start, samples, dtype, rate, channels, bits, mono, channels_first, to, out)
    return _Call(sources, request, True, options).run(check)[0]


def _is_plain(request: _Request, options: DecodeOptions) -> bool:
    start, samples = request.start, 1 if request.samples is None else request.samples
    return (
        request.rate is request.channels is request.bits is request.out is None
        and request.to in (None, "cpu")
        and isinstance(start, int | np.integer)
        and isinstance(samples, int | np.integer)
        and 0 <= int(start) <= _native.UNKNOWN_LENGTH
        and 0 < int(samples) <= _native.UNKNOWN_LENGTH
        and options.keys() <= HardwareOptions.__optional_keys__
        and None not in options.values()
    )


def decode(
    source: Source,
    *,
    start: int = 0,
    samples: int | None = None,
    dtype: Any = None,
    rate: int | None = None,
    channels: int | None = None,
    bits: int | None = None,
    mono: bool = False,
    channels_first: bool = False,
    to: Any = None,
    out: Any = None,
    **options: Unpack[DecodeOptions],
) -> tuple[Any, int]:
    """Decodes a path, bytes or a binary file object, and returns the audio and its sample rate.

    The range is cut short at the end of the audio. The default dtype is the narrowest integer that
    holds the depth; floats run from -1 to 1. `rate`, `channels` and `bits` are what the source must
    have, since nothing is resampled. `to` is "cpu", "cuda" or "cuda:N".
    """
    request = _Request(start, samples, dtype, rate, channels, bits, mono, channels_first, to, out)
    source = _sources.loaded(source)
    if (isinstance(source, bytes) or _sources.is_path(source)) and _is_plain(request, options):
        context = _context.context(options)
        if done := _quick.decode(context, source, start, samples or 0, dtype, mono, channels_first):
            return done
    batch, output = _Call([source], request, False, options).run(check=True)
    audio = output.shortened(int(batch.lengths[0]), channels_first, options.get("device", 0))
    return audio, batch.rate or 0

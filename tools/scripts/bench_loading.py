#!/usr/bin/env python3
"""Time flacuda as a loader of ten-second 16 kHz clips, from host memory to float32.

By default it decodes into one GPU tensor: a large batch against libFLAC on every core into host
memory, and then small batches on four threads. With --one-core it races `decode` against soundfile.

Clips are cut, at seeded places, from the 16-bit mono FLAC files under a folder. libFLAC encodes
them at -5, so they have its block size. Exits 1 if a target is missed or the audio differs.
"""

import argparse
import ctypes
import io
import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import flacuda
from flacuda import _context, _native

RATE, CLIP, CROP = 16000, 160000, 32000
SMALL_BATCH, SMALL_THREADS = 256, 4
CORES = len(os.sched_getaffinity(0))
DICE = np.random.default_rng(1)


def make_clips(folder: Path, count: int, peer: ctypes.CDLL) -> list[bytes]:
    """At most a thousand differ, but each has memory of its own."""
    paths = [path for path in sorted(folder.rglob("*.flac")) if is_16_bit_mono(path)]
    if not paths:
        sys.exit(f"no 16-bit mono FLAC files under {folder}")
    loop = np.concatenate([flacuda.decode(path, backend="cpu")[0] for path in paths])
    windows = np.lib.stride_tricks.sliding_window_view(np.resize(loop, len(loop) + CLIP), CLIP)
    pcm = windows[DICE.integers(len(loop), size=min(count, 1000))]
    output, sizes = np.empty((len(pcm), 3 * CLIP), np.uint8), np.zeros(len(pcm), np.uint64)
    words = pcm.ctypes.data, len(pcm), CLIP, RATE, output.ctypes.data, 3 * CLIP, sizes.ctypes.data
    if not peer.libflac_encode_batch(*map(ctypes.c_size_t, (*words, CORES))):
        sys.exit("libFLAC failed to encode")
    rows = itertools.islice(itertools.cycle(range(len(pcm))), count)
    return [output[row, : sizes[row]].tobytes() for row in rows]


def is_16_bit_mono(path: Path) -> bool:
    facts = flacuda.info(path)
    return (facts.channels, facts.bits) == (1, 16)


def timed(
    name: str, work: Callable[[], Any], runs: int, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Any]:
    """The median of `runs` after a first run. Each pays to free the result of the one before."""
    times, result = [], None
    for _ in range(1 + runs):
        start = clock()
        result = None
        result = work()
        times.append(clock() - start)
    median = statistics.median(times[1:])
    print(f"{name:52}{1e3 * median:9.2f} ms  first {1e3 * times[0]:.0f} ms", flush=True)
    return median, result


def verdict(is_met: bool, text: str) -> bool:
    print(f"{'met' if is_met else 'MISSED'}: {text}", flush=True)
    return is_met


def time_libflac(peer: ctypes.CDLL, clips: list[bytes]) -> tuple[float, NDArray[np.float32]]:
    """It writes to the same memory on every run, so it pays for no page fault."""
    output = np.empty((len(clips), CLIP), np.float32)
    flacs, sizes = (
        (ctypes.c_char_p * len(clips))(*clips),
        np.array(list(map(len, clips)), np.uint64),
    )
    words = ctypes.addressof(flacs), sizes.ctypes.data, len(clips), CLIP, output.ctypes.data, CORES
    seconds, succeeded = timed(
        f"libFLAC {peer.libflac_version().decode()}, {CORES} threads, to host memory",
        lambda: peer.libflac_decode_batch(*map(ctypes.c_size_t, words)),
        runs=2,
    )
    if not succeeded:
        sys.exit("libFLAC failed to decode")
    return seconds, output


class Stage(_native.Struct):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("seconds", ctypes.c_double),
        ("on_gpu", ctypes.c_uint32),
        ("is_wait", ctypes.c_uint32),
    ]


def print_stages(threads: int, calls: int) -> None:
    """Where the threads' time went. The next calls get a new context, and so new totals."""
    context, stage = _context.context({"threads": threads}), Stage()
    shares: list[str] = []
    while not _native.lib.flacuda_get_stage(
        context, ctypes.c_size_t(len(shares)), ctypes.byref(stage)
    ):
        name = "awaiting " * stage.is_wait + stage.name.decode()
        shares.append(f"{name} {1e3 * stage.seconds / calls:.1f}")
    print(f"  ms a call, summed over threads, first calls included: {', '.join(shares)}")
    flacuda.release()


def time_loading(
    name: str, clips: list[bytes], expected: NDArray[np.float32], runs: int, **arguments: Any
) -> float:
    """Returns the time to a new tensor, and also prints that to one which is used again."""
    import torch

    def load(out: Any = None) -> Any:
        audio = flacuda.decode_batch(clips, dtype="float32", out=out, **arguments).audio
        return torch.from_dlpack(audio) if out is None else audio

    seconds, tensor = timed(name, load, runs)
    if not torch.equal(tensor, torch.from_numpy(expected).to(tensor.device)):
        sys.exit("the audio differs from libFLAC's")
    timed(f"{name}, with out", lambda: load(tensor), runs)
    print_stages(arguments.get("threads", 0), 2 * (1 + runs))
    return seconds


def race_libflac(peer: ctypes.CDLL, clips: list[bytes], to: str) -> bool:
    theirs, expected = time_libflac(peer, clips)
    ours = time_loading(f"flacuda, {len(clips)} clips", clips, expected, 3, to=to)

    clips, expected = clips[:SMALL_BATCH], expected[:SMALL_BATCH]
    name, small = f"flacuda, {SMALL_THREADS} threads", {"to": to, "threads": SMALL_THREADS}
    whole = time_loading(f"{name}, {len(clips)} clips", clips, expected, 21, **small)
    starts = DICE.integers(CLIP - CROP, size=len(clips))
    crops = np.stack([row[at : at + CROP] for row, at in zip(expected, starts, strict=True)])
    cropped = time_loading(
        f"{name}, {len(clips)} crops", clips, crops, 21, start=starts, samples=CROP, **small
    )
    return (
        verdict(theirs / ours >= 10, f"{theirs / ours:.2f}x libFLAC; target 10x")
        & verdict(whole <= 15e-3, f"{1e3 * whole:.2f} ms for whole clips; target 15 ms")
        & verdict(cropped <= 8e-3, f"{1e3 * cropped:.2f} ms for crops; target 8 ms")
    )


def race_soundfile(clips: list[bytes], dtype: str, samples: int) -> bool:
    import soundfile

    crops = list(
        zip(clips, DICE.integers(CLIP - samples + 1, size=len(clips)).tolist(), strict=True)
    )
    name = f"{dtype}, {samples // RATE} s"

    def race(reader: str, read: Callable[[bytes, int], Any]) -> tuple[float, Any]:
        def work() -> None:
            for crop in crops:
                read(*crop)

        seconds, _ = timed(f"{reader}, {len(clips)} times {name}", work, 9, time.process_time)
        return seconds, [read(*crop)[0] for crop in crops]

    theirs, expected = race(
        "soundfile", lambda flac, at: soundfile.read(io.BytesIO(flac), samples, at, dtype=dtype)
    )
    ours, found = race(
        "flacuda", lambda flac, at: flacuda.decode(flac, start=at, samples=samples, dtype=dtype)
    )
    if not np.array_equal(found, expected):
        sys.exit("the audio differs from soundfile's")
    return verdict(theirs / ours >= 1.8, f"{theirs / ours:.2f}x soundfile for {name}; target 1.8x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="a folder")
    parser.add_argument("--peer", type=Path, default=Path("build/libflac_batch.so"))
    parser.add_argument("--clips", type=int, default=10000, help="in the large batch")
    parser.add_argument("--to", default="cuda", choices=("cuda", "cpu"))
    parser.add_argument("--one-core", action="store_true")
    args = parser.parse_args()

    peer = ctypes.CDLL(str(args.peer.absolute()))
    peer.libflac_version.restype = ctypes.c_char_p
    peer.libflac_encode_batch.restype = peer.libflac_decode_batch.restype = ctypes.c_bool
    clips = make_clips(args.audio, 50 if args.one_core else args.clips, peer)
    print(f"{len(clips)} clips, {sum(map(len, clips)) / 1e6:.0f} MB of FLAC")
    if not args.one_core:
        return not race_libflac(peer, clips, args.to)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    races = itertools.product(("float32", "int16"), (CLIP, CROP))
    met = [race_soundfile(clips, dtype, samples) for dtype, samples in races]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())

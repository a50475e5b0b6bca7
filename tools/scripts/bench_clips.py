#!/usr/bin/env python3
"""Race flacuda.encode_batch on one GPU tensor against libFLAC -5 on every core from host memory.

Clips are cut, at seeded places, from the 16-bit mono audio under a folder, and labelled 16 kHz.
Both sides write whole FLAC files, MD5 included, to host memory. Exits 1 if the target is missed,
the bytes differ from the CPU back end's, or an MD5 differs from libFLAC's.
"""

import argparse
import ctypes
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import corpus
import flacuda

RATE = 16000
TARGET = 10
CORES = len(os.sched_getaffinity(0))
STREAMINFO_MD5 = slice(26, 42)
T = TypeVar("T")


def cut_clips(folder: Path, count: int, samples: int) -> NDArray[np.int16]:
    loop = np.frombuffer(corpus.joined_pcm(folder, channels=1), "<i2")
    windows = np.lib.stride_tricks.sliding_window_view(
        np.resize(loop, len(loop) + samples), samples
    )
    return windows[np.random.default_rng(1).integers(len(loop), size=count)]


def timed(name: str, encode: Callable[[], T], runs: int, pcm_bytes: int) -> tuple[float, T]:
    """The median of `runs` after a first run, which starts threads and the GPU."""
    times = []
    for _ in range(1 + runs):
        results = []  # frees the previous output, off the clock
        start = time.perf_counter()
        results.append(encode())
        times.append(time.perf_counter() - start)
    median = statistics.median(times[1:])
    print(f"{name:34}{median:7.3f} s {pcm_bytes / median / 1e9:6.2f} GB/s  first {times[0]:.3f} s")
    return median, results[0]


def time_peer(module: Path, clips: NDArray[np.int16], runs: int) -> tuple[float, list[memoryview]]:
    """libFLAC writes to the same memory on every run, so it pays for no page fault."""
    peer = ctypes.CDLL(str(module.absolute()))
    peer.libflac_version.restype = ctypes.c_char_p
    peer.libflac_encode_batch.restype = ctypes.c_bool
    count, samples = clips.shape
    capacity = 2 * samples + samples // 64 + 1024
    output, sizes = np.empty((count, capacity), np.uint8), np.zeros(count, np.uint64)
    words = clips.ctypes.data, count, samples, RATE, output.ctypes.data, capacity, sizes.ctypes.data
    seconds, succeeded = timed(
        f"libFLAC {peer.libflac_version().decode()} -5, {CORES} threads",
        lambda: peer.libflac_encode_batch(*map(ctypes.c_size_t, (*words, CORES))),
        runs,
        clips.nbytes,
    )
    if not succeeded:
        sys.exit("libFLAC failed")
    return seconds, [row.data[:size] for row, size in zip(output, sizes.tolist(), strict=True)]


def on_gpu(clips: NDArray[np.int16]) -> Any:
    import torch

    tensor = torch.from_numpy(clips).cuda()
    torch.cuda.synchronize()
    return tensor


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="a folder")
    parser.add_argument("--peer", type=Path, default=Path("build/libflac_batch.so"))
    parser.add_argument("--clips", type=int, default=10000)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--host", action="store_true", help="no tensor, and so no target")
    args = parser.parse_args()

    clips = cut_clips(args.audio, args.clips, args.seconds * RATE)
    audio, runs, size = clips if args.host else on_gpu(clips), args.runs, clips.nbytes
    print(f"{args.clips} clips of {args.seconds} s, {size / 1e6:.0f} MB")
    peer, theirs = time_peer(args.peer, clips, runs)
    fresh, ours = timed("flacuda", lambda: flacuda.encode_batch(audio, RATE), runs, size)
    _, cpu = timed(
        "flacuda, CPU back end", lambda: flacuda.encode_batch(clips, RATE, backend="cpu"), 1, size
    )
    if not all(a.tobytes() == b.tobytes() for a, b in zip(ours, cpu, strict=True)):
        sys.exit("the bytes differ from the CPU back end's")
    if not all(a[STREAMINFO_MD5] == b[STREAMINFO_MD5] for a, b in zip(ours, theirs, strict=True)):
        sys.exit("an MD5 differs from libFLAC's")
    reused, ours = timed(
        "flacuda, reusing its output memory",
        lambda: flacuda.encode_batch(audio, RATE, out=cpu.buffer),
        runs,
        size,
    )

    change = 100 * (ours.sizes.sum() / sum(map(len, theirs)) - 1)
    print(
        f"bytes equal the CPU back end's, and MD5s libFLAC's; size against libFLAC {change:+.2f}%"
    )
    print(f"{peer / fresh:.2f}x, or {peer / reused:.2f}x reusing memory; target {TARGET}x on a GPU")
    return not args.host and peer / fresh < TARGET


if __name__ == "__main__":
    sys.exit(main())

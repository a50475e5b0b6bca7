#!/usr/bin/env python3
"""The long checks that need a real GPU: too slow for CTest, and run before a release.

usage: soak.py PROGRAMS AUDIO [CHECK...]

PROGRAMS is a build folder. AUDIO is a folder of FLAC files. It needs about 12 GB in /dev/shm.
"""

import ctypes
import filecmp
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

RAW = ["--force-raw-format", "--endian=little", "--sign=signed"]


def run(*words, **options):
    result = subprocess.run(list(map(str, words)), capture_output=True, check=False, **options)
    assert result.returncode == 0, (words, result.stdout[-3000:], result.stderr[-3000:])
    return result


def together(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))


def assert_same_bytes(work, audio, *options, **environment):
    for backend in ("cpu", "cuda"):
        output = f"--output-dir={work / backend}"
        command = ["flacuda", "-s", "-f", f"--backend={backend}", *options, output, audio]
        run(*command, env=os.environ | environment)
    names = [path.relative_to(work / "cpu") for path in (work / "cpu").rglob("*.flac")]
    assert names
    for name in names:
        assert filecmp.cmp(work / "cpu" / name, work / "cuda" / name, shallow=False), (
            options,
            name,
        )
    return len(names)


def golden(work, audio):
    run("test_golden_gpu")
    run("test_device_batch")
    return "the GPU's bytes are the CPU's and the golden ones"


def recordings(work, audio):
    settings = [f"-{level}" for level in range(13)] + [
        "-11 --lax",
        "-12 --lax",
        "-8 --lax -b 32768 -l 32 -q 12 -r 2,15",
        "-b 1152 -l 0 -M",
        "-6 -m --lpc=lattice",
        "--no-mid-side --lpc=both",
    ]
    counts = [assert_same_bytes(work, audio, *setting.split()) for setting in settings]
    return f"{counts[0]} files have the CPU's bytes at {len(settings)} settings"


def random_cases(work, audio):
    processes, each = 8, 2500
    together(lambda n: run("test_engine_property", each, "cuda", n * each), range(processes))
    return f"{processes * each} cases have the CPU's bytes, and decode to their input"


def volume(work, audio):
    """The recordings' bytes, as many files, with other block boundaries and settings each round."""
    sources = sorted(audio.rglob("*.flac"))
    tape = b"".join(run("flac", "-sdc", *RAW, source).stdout for source in sources)
    tape = tape[: len(tape) // 144 * 144]
    files = [work / f"{n}.raw" for n in range(64)]
    together(lambda n: files[n].write_bytes(tape[144 * n :] + tape[: 144 * n]), range(len(files)))
    done = rounds = 0
    while done < 200e9:
        channels, bits = [(2, 16), (2, 16), (2, 24), (1, 16), (6, 24)][rounds % 5]
        shape = [f"--channels={channels}", f"--bps={bits}", "--sample-rate=44100"]
        options = ["-s", "-f", "-V", "--backend=cuda", f"-{rounds % 12}", f"--skip={rounds * 37}"]
        run("flacuda", *options, *RAW, *shape, *files)
        done += len(files) * (len(tape) - rounds * 37 * channels * bits // 8)
        rounds += 1
    return f"libFLAC verified {done / 1e9:.0f} GB in {rounds} runs"


def long_stream(work, audio):
    piece = (100 * np.sin(np.arange(10_000_019) / 9) + np.arange(10_000_019) % 7).astype(np.int8)
    repeats, flac = 2**32 // len(piece) + 2, work / "long.flac"
    shape = ["--channels=1", "--bps=8", "--sample-rate=44100"]
    command = ["flacuda", "-s", "-9", "-V", "--backend=cuda", *RAW, *shape, "-", "-o", flac]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for _ in range(repeats):
            encoder.stdin.write(piece.data)
    assert encoder.returncode == 0
    last = run("flac", "-sdc", *RAW, f"--skip={(repeats - 1) * len(piece)}", flac).stdout
    assert last == piece.tobytes()
    return f"{repeats * len(piece)} samples verified, and flac seeks past 2^32"


def full_device(work, audio):
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    free, total, memory = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_uint64()
    left = 750 << 20  # CUDA itself takes most of this from each process
    assert not cuda.cuInit(0)
    assert not cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    assert not cuda.cuCtxSetCurrent(context)
    assert not cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
    assert not cuda.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(free.value - left))
    try:
        assert_same_bytes(work, audio)
    finally:
        cuda.cuDevicePrimaryCtxRelease_v2(0)
    return f"the CPU's bytes with {left >> 20} of {total.value >> 20} MiB free"


def from_ptx(work, audio):
    run("test_golden_gpu", env=os.environ | {"CUDA_FORCE_PTX_JIT": "1"})
    return "the golden bytes, from kernels that the driver compiled"


def sanitizers(work, audio):
    def sanitize(tool):
        for test in ("test_golden_gpu", "test_device_batch"):
            # The tests provoke API errors on purpose.
            options = [f"--tool={tool}", "--error-exitcode=1", "--report-api-errors=no"]
            # Otherwise racecheck's memory grows with the queued launches, and initcheck (2025.3)
            # loses track of writes, or faults, when several threads allocate and launch at once.
            if tool in ("racecheck", "initcheck"):
                options.append("--force-blocking-launches")
            run("compute-sanitizer", *options, shutil.which(test))

    tools = ["memcheck", "racecheck", "initcheck", "synccheck"]
    together(sanitize, tools)
    return f"{', '.join(tools)} are clean"


CHECKS = [golden, recordings, random_cases, volume, long_stream, full_device, from_ptx, sanitizers]


def main(programs, audio, names):
    os.environ["PATH"] = f"{Path(programs).absolute()}{os.pathsep}{os.environ['PATH']}"
    checks = {check.__name__: check for check in CHECKS}
    failures = 0
    for name in names or checks:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
            try:
                outcome = checks[name](Path(work), Path(audio))
            except AssertionError as error:
                outcome = f"FAILED {error!r}"
                failures += 1
        print(f"{name} ({time.perf_counter() - start:.0f} s): {outcome}", flush=True)
    return failures


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2], sys.argv[3:]))

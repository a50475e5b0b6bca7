"""Ten thousand batches leave the host's memory flat."""

import gc
import os
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import flacuda
from support import music

FLAC = flacuda.encode(music(64).astype(np.int16), 16000)


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


@pytest.mark.parametrize(
    ("more_clips", "batches"), [(0, 10000), (30, 1000)], ids=["calling thread", "engine"]
)
def test_batches_leave_nothing_behind(tmp_path, more_clips, batches):
    (tmp_path / "a.flac").write_bytes(FLAC)
    sources = [FLAC, tmp_path / "a.flac", FLAC[:-1]] + [FLAC] * more_clips

    def usage_after(count):
        for _ in range(count):
            batch = flacuda.decode_batch(sources, dtype="float32", check=False, threads=1)
        assert list(batch.messages) == [2]
        gc.collect()
        descriptors = len(os.listdir("/proc/self/fd"))
        return np.array([resident_bytes(), sys.getallocatedblocks(), descriptors])

    before = usage_after(300)
    assert (usage_after(batches) - before <= [256 * 1024, 500, 0]).all()


def test_an_array_is_freed_without_the_collector():
    gc.disable()
    try:
        arrays = [flacuda.decode_batch([FLAC, b""], check=False).audio, flacuda.decode(FLAC)[0]]
        references = list(map(weakref.ref, arrays))
        arrays.clear()
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()

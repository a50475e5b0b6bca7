"""The two examples that write a data set and read random crops from it."""

import runpy
import subprocess
import sys

import numpy as np
import pytest

from manual import PROJECT


@pytest.fixture(params=["webdataset", "parquet"])
def example(request):
    pytest.importorskip({"parquet": "pyarrow"}.get(request.param, request.param))
    return PROJECT / f"examples/{request.param}_crops.py"


def test_each_clip_comes_back_as_a_crop(example, tmp_path):
    recipe = runpy.run_path(example)
    crop, place = recipe["CROP"], tmp_path / ("a.parquet" if "parquet" in example.name else "")
    # A ramp says where a crop of it starts. The first clips are shorter than a crop.
    ramps = [(np.arange(30000 + 900 * n) + n - 2**15) / 2**15 for n in range(37)]
    recipe["write"](place, ramps, list(map(str, range(37))))
    starts = {}
    for batch, texts in recipe["crops"](place, np.random.default_rng(0)):
        assert batch.audio.shape == (len(texts), crop)
        for row, length, n in zip(batch.audio, batch.lengths, map(int, texts), strict=True):
            starts[n] = start = round((row[0] - ramps[n][0]) * 2**15)
            assert length == min(crop, len(ramps[n])) and not row[length:].any()
            assert np.array_equal(row[:length], ramps[n][start : start + length])
    assert len(starts) == 37 and len(set(starts.values())) > 25


def test_it_runs_as_a_program(example, tmp_path):
    printed = subprocess.check_output([sys.executable, example, tmp_path / "set"], text=True)
    assert printed.startswith("(8, 32000)")

"""The command on the stand-in for libcuda."""

import os

import pytest

from support import files_under, music, run, run_failing, write_wav


def acting_out(fault):
    return os.environ | {"FLACUDA_STAND_IN": fault}


@pytest.fixture
def wav(tmp_path):
    write_wav(tmp_path / "in.wav", music(30000))
    return tmp_path / "in.wav"


def test_the_device_is_listed():
    assert b"Stand-in GPU" in run("--list-devices").stdout


@pytest.mark.parametrize("fault", ["none", f"memory={50 << 20}"])
def test_cuda_writes_the_cpus_bytes(wav, fault):
    on_gpu = run("--backend=cuda", "-V", wav, env=acting_out(fault))
    run("--backend=cpu", wav, "-o", wav.with_name("cpu.flac"))
    assert "Stand-in GPU" in on_gpu.stderr
    assert wav.with_suffix(".flac").read_bytes() == wav.with_name("cpu.flac").read_bytes()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("old_driver", "driver is too old"),
        ("no_device", "finds no GPU"),
        ("old_card", "compute capability 3.0"),
        ("busy", "busy"),
        ("memory=1000", "memory is full"),
        ("launch=3", "the GPU failed"),
        ("sync=1", "the GPU failed"),
    ],
)
def test_cuda_fails_with_the_cause_and_leaves_nothing(wav, fault, cause):
    said = run_failing("--backend=cuda", wav, env=acting_out(fault))
    assert cause in said
    assert "use the cpu back end" in said
    assert files_under(wav.parent) == ["in.wav"]


def test_auto_warns_of_a_gpu_that_fails_at_its_work(tmp_path):
    write_wav(tmp_path / "long.wav", music(3_000_000))
    said = run("-s", "-11", "-j1", tmp_path / "long.wav", env=acting_out("launch=1")).stderr
    assert "warning: went on without the GPU" in said
    run("-t", tmp_path / "long.flac", env=acting_out("no_device"))


def test_no_driver(wav, tmp_path_factory):
    # A library that will not load hides any real driver.
    folder = tmp_path_factory.mktemp("driver")
    (folder / "libcuda.so.1").touch()
    env = os.environ | {"LD_LIBRARY_PATH": f"{folder}:{os.environ['LD_LIBRARY_PATH']}"}
    assert "no NVIDIA driver was found" in run_failing("--backend=cuda", wav, env=env)
    run(wav, env=env)
    assert files_under(wav.parent) == ["in.flac", "in.wav"]

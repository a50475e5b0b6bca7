"""What the build makes of the nvcc and the GPUs that it finds. No kernel is compiled."""

import os
import re
import subprocess

import pytest

from consumer import SOURCE, call

MOCK_NVCC = """#!/bin/sh
case "$*" in
--version) echo "Cuda compilation tools, release 12.0, V12.0.140" ;;
--list-gpu-code) printf "sm_%s\\n" 50 60 61 75 80 86 100 90 ;;
*"--compiler-bindir old-g++"*) echo "$@" >"$0.arguments" ;;
*) echo "host_config.h:132:2: error: #error -- unsupported GNU version!" >&2 && exit 1 ;;
esac
"""


def write_program(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def configure(tmp_path):
    """Returns CMake's warnings, and whether the build has a target for the kernels."""
    nvcc, build = tmp_path / "nvcc", tmp_path / "build"
    write_program(nvcc, MOCK_NVCC)

    def run(*options):
        command = ["cmake", "-S", SOURCE, "-B", build, "-DFLACUDA_TESTS=OFF", *options]
        result = subprocess.run([*command, f"-DFLACUDA_NVCC={nvcc}"], capture_output=True)
        assert result.returncode == 0, result.stderr.decode()
        targets = call("cmake", "--build", build, "--target", "help")
        assert "flacuda_command" in targets
        return " ".join(result.stderr.decode().split()), "flacuda_kernels" in targets

    return run


def test_the_build_is_for_the_cpu_until_the_advice_is_taken(configure, tmp_path):
    warning, has_kernels = configure()
    assert not has_kernels
    for words in "CPU back end alone", "unsupported GNU version", "-DCMAKE_CUDA_HOST_COMPILER=":
        assert words in warning
    assert configure("-DCMAKE_CUDA_HOST_COMPILER=old-g++") == ("", True)
    call("cmake", "--build", tmp_path / "build", "--target", "flacuda_kernels")


def test_the_kernels_are_for_the_gpus_that_are_there(configure, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def codes(nvidia_smi, named=""):
        write_program(tmp_path / "nvidia-smi", f"#!/bin/sh\n{nvidia_smi}\n")
        configure("-DCMAKE_CUDA_HOST_COMPILER=old-g++", f"-DFLACUDA_CUDA_ARCHITECTURES={named}")
        call("cmake", "--build", tmp_path / "build", "--target", "flacuda_kernels")
        return " ".join(re.findall(r",code=(\w+)", (tmp_path / "nvcc.arguments").read_text()))

    assert codes("echo 8.6") == "compute_86 sm_86"
    # Two alike, one newer than nvcc, one that it does not know, and one too old for the kernels.
    assert codes("printf '%s\\n' 9.0 9.0 12.0 8.9 5.2") == "compute_86 sm_86 sm_90 sm_100"
    assert codes("echo 5.2") == "compute_61 sm_61"
    assert codes("echo 'NVML library version: 580.9'; exit 18") == "compute_61 sm_61"
    assert codes("echo 8.6", named="100;75") == "compute_75 sm_75 sm_100"

"""What the build makes of an nvcc that does not support the host's C++ compiler."""

import subprocess

import pytest

from consumer import SOURCE, call

MOCK_NVCC = """#!/bin/sh
case "$*" in
--version) echo "Cuda compilation tools, release 12.0, V12.0.140" ;;
--list-gpu-code) echo sm_80 ;;
*"--compiler-bindir old-g++"*) ;;
*) echo "host_config.h:132:2: error: #error -- unsupported GNU version!" >&2 && exit 1 ;;
esac
"""


@pytest.fixture
def configure(tmp_path):
    """Returns CMake's warnings, and whether the build has a target for the kernels."""
    nvcc, build = tmp_path / "nvcc", tmp_path / "build"
    nvcc.write_text(MOCK_NVCC)
    nvcc.chmod(0o755)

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

"""The routes that build the project from its sources: FetchContent, the wheel, pip from git."""

import shutil
import sys
import zipfile

import pytest

from consumer import EXAMPLES, SOURCE, assert_accepted, assert_encodes, call, cmake_project

PIP = sys.executable, "-m", "pip"
OFFLINE = "--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"
NO_KERNELS = "-DFLACUDA_CUDA=OFF"  # the main build has compiled them


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the sources as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    git = "git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    call(*git, "init")
    call(*git, f"--work-tree={SOURCE}", "add", "--", "[!.]*")
    call(*git, "commit", "--no-gpg-sign", "-m", "Sources")
    call(*git, "checkout", ".")
    return folder


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    """The environment in which the two builds by pip share their objects."""
    cache = {"CMAKE_C_COMPILER_LAUNCHER": "ccache", "CCACHE_DIR": tmp_path_factory.mktemp("cache")}
    paths = {"CCACHE_BASEDIR": "/", "SKBUILD_BUILD_DIR": "build"}
    return {"CMAKE_ARGS": NO_KERNELS} | (cache | paths if shutil.which("ccache") else {})


def assert_example_runs(site):
    call(sys.executable, EXAMPLES / "encode_clips.py", site, PYTHONPATH=site)
    for number, samples in enumerate([32000, 16000, 800]):
        assert_accepted(site / f"{number}.flac", samples)


def test_fetch_content(repository, tmp_path):
    project = f"""
        include(FetchContent)
        FetchContent_Declare(flacuda GIT_REPOSITORY "{repository.as_uri()}" GIT_TAG HEAD)
        FetchContent_MakeAvailable(flacuda)
        add_executable(user "{EXAMPLES}/encode_buffer.c")
        target_link_libraries(user PRIVATE flacuda::flacuda)
    """
    assert_encodes(cmake_project(tmp_path, project, NO_KERNELS) / "user")


def test_one_wheel_serves_every_python(repository, quick, tmp_path):
    call(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, repository, **quick)
    (wheel,) = tmp_path.glob("flacuda-*-py3-none-linux_*.whl")
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    others = {name for name in names if not name.endswith((".py", "/"))}
    assert others == {"flacuda/flacuda", "flacuda/libflacuda.so.0", "flacuda/py.typed"}
    call(*PIP, "install", *OFFLINE, "--target", tmp_path / "site", wheel)
    assert_example_runs(tmp_path / "site")
    call(
        tmp_path / "site/bin/flacuda", "-t", tmp_path / "site/0.flac", PYTHONPATH=tmp_path / "site"
    )


def test_pip_install_from_git(repository, quick, tmp_path):
    call(*PIP, "install", *OFFLINE, "--target", tmp_path, f"git+{repository.as_uri()}", **quick)
    assert_example_runs(tmp_path)

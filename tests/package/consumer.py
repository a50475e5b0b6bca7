"""What a user of the package does: run tools, build the examples and try them."""

import os
import shlex
import subprocess
from pathlib import Path

from support import FLACUDA, read_flac

SOURCE = Path(__file__).parents[2]
BUILD = Path(FLACUDA).parent
EXAMPLES = SOURCE / "examples"


def call(*command, stdin=b"", **variables):
    """Runs a command out of reach of the checkout's Python modules, and returns its output."""
    environment = os.environ | {"PYTHONPATH": ""} | {k: str(v) for k, v in variables.items()}
    result = subprocess.run(command, input=stdin, env=environment, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    return result.stdout.decode()


def pkg_config(prefix, *options):
    (file,) = prefix.rglob("flacuda.pc")
    return shlex.split(call("pkg-config", *options, "flacuda", PKG_CONFIG_PATH=file.parent))


def compile_example(prefix, name, folder):
    """Builds an example with pkg-config against the shared library under `prefix`."""
    (libdir,) = pkg_config(prefix, "--variable=libdir")
    flags = pkg_config(prefix, "--cflags", "--libs")
    call("cc", EXAMPLES / f"{name}.c", "-o", folder / name, *flags, f"-Wl,-rpath,{libdir}")
    return folder / name


def cmake_project(folder, text, *options, **variables):
    """Builds a project whose CMakeLists.txt ends with `text`, and returns its build folder."""
    start = "cmake_minimum_required(VERSION 3.22)\nproject(user C)\n"
    (folder / "CMakeLists.txt").write_text(start + text)
    call("cmake", "-S", folder, "-B", folder / "build", *options, **variables)
    call("cmake", "--build", folder / "build", "--parallel", str(os.cpu_count()), **variables)
    return folder / "build"


def assert_accepted(path, samples):
    call("flac", "--silent", "--test", "--warnings-as-errors", path)
    assert read_flac(path).samples == samples


def assert_encodes(encode_buffer):
    """Tries a build of the encode_buffer example."""
    output = encode_buffer.with_suffix(".flac")
    call(encode_buffer, output)
    assert_accepted(output, 44100)

"""What `cmake --install` gives, used from outside the checkout."""

import re
from pathlib import Path

import pytest

import abi
from consumer import (
    BUILD,
    EXAMPLES,
    assert_accepted,
    assert_encodes,
    call,
    cmake_project,
    compile_example,
    pkg_config,
)
from support import assert_holds, music, pcm_bytes, read_flac, write_wav

RECORDED = Path(__file__).with_name("abi.txt").read_text()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the install, so nothing may depend on where it was."""
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def installed(prefix, name):
    (path,) = prefix.rglob(name)
    return path


def test_the_header_matches_the_recorded_abi(prefix):
    assert abi.describe(installed(prefix, "flacuda.h")) == RECORDED.splitlines()


def test_no_struct_has_padding():
    """Callers leave padding unset, and a field appended into it would not change `size`."""
    structs = re.findall(r"^struct (\w+) size (\d+)", RECORDED, re.MULTILINE)
    assert structs
    for name, size in structs:
        fields = re.findall(rf"^field {name}\..* size (\d+)", RECORDED, re.MULTILINE)
        assert sum(map(int, fields)) == int(size), name


@pytest.mark.parametrize(("name", "scope"), [("libflacuda.so", "-D"), ("libflacuda.a", "-g")])
def test_a_library_shows_only_the_recorded_functions(prefix, name, scope):
    symbols = call("nm", scope, "--defined-only", "--format=just-symbols", installed(prefix, name))
    assert sorted(symbols.split()) == sorted(re.findall(r"(flacuda_\w+)\(", RECORDED))


def test_the_shared_library_has_a_soname_and_needs_no_cuda(prefix):
    dynamic = call("readelf", "-d", installed(prefix, "libflacuda.so"))
    assert "[libflacuda.so.0]" in dynamic
    assert "[libcuda" not in dynamic


@pytest.mark.parametrize("standard", ["c99", "c11", "c++11", "c++20"])
def test_the_header_stands_alone_and_links(prefix, standard, tmp_path):
    language, compiler = ("c++", "c++") if "++" in standard else ("c", "cc")
    program = b"#include <flacuda.h>\nint main(void) { return !flacuda_version(); }\n"
    strict = f"-std={standard} -Wall -Wextra -Wpedantic -Wundef -Werror -x {language} -".split()
    flags = pkg_config(prefix, "--cflags", "--libs")
    call(compiler, *strict, "-o", tmp_path / "user", *flags, stdin=program)


def test_the_command_comes_with_its_man_page(prefix, tmp_path):
    audio = write_wav(tmp_path / "in.wav")
    call(prefix / "bin/flacuda", tmp_path / "in.wav")
    assert_holds(tmp_path / "in.flac", audio)
    assert installed(prefix, "flacuda.1").parent.name == "man1"


def test_pkg_config_builds_the_buffer_example(prefix, tmp_path):
    assert_encodes(compile_example(prefix, "encode_buffer", tmp_path))


def encode_with_example(prefix, audio, output):
    example = compile_example(prefix, "encode_stream", output.parent)
    call(example, "/dev/stdin", output, stdin=pcm_bytes(audio))


def test_the_stream_example(prefix, tmp_path):
    audio, output = music(30001), tmp_path / "out.flac"
    encode_with_example(prefix, audio, output)
    assert_accepted(output, len(audio))
    assert_holds(output, audio)
    assert read_flac(output).tags == ["TITLE=Line in"]


def test_the_decoding_example(prefix, tmp_path):
    audio, path = music(50000), tmp_path / "in.flac"
    encode_with_example(prefix, audio, path)
    printed = call(compile_example(prefix, "decode_stream", tmp_path), path, "1").splitlines()
    peak = abs(audio[48000:]).max() / 2**15
    assert printed == ["48000 Hz, 2 channels, 16 bits", "TITLE=Line in", f"peak {peak:.4f}"]


def test_the_files_example(prefix, tmp_path):
    audio = {name: write_wav(tmp_path / f"{name}.wav", music(seed=name)) for name in (1, 2)}
    paths = [tmp_path / f"{name}.{kind}" for name in audio for kind in ("wav", "flac")]
    assert call(compile_example(prefix, "encode_files", tmp_path), *paths).count(" bytes\n") == 2
    for name, expected in audio.items():
        assert_holds(tmp_path / f"{name}.flac", expected)


def test_pkg_config_links_the_static_library_beside_clashing_names(prefix, tmp_path):
    archive = installed(prefix, "libflacuda.a")
    insides = set(re.findall(r" t ([a-z]\w*_\w+)$", call("nm", archive), re.MULTILINE))
    assert "fail_out_of_memory" in insides
    (tmp_path / "clash.c").write_text("".join(f"char {name} = 1;\n" for name in insides))
    flags = pkg_config(prefix, "--cflags", "--libs", "--static")
    flags[flags.index("-lflacuda")] = archive
    sources = EXAMPLES / "encode_buffer.c", tmp_path / "clash.c"
    call("cc", "-w", *sources, "-o", tmp_path / "user", *flags)
    assert_encodes(tmp_path / "user")


def test_find_package(prefix, tmp_path):
    project = f"""
        add_subdirectory("{EXAMPLES}" examples)
        find_package(flacuda REQUIRED COMPONENTS static)
        add_executable(static_user "{EXAMPLES}/encode_buffer.c")
        target_link_libraries(static_user PRIVATE flacuda::static)
    """
    build = cmake_project(tmp_path, project, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_encodes(build / "examples/encode_buffer")
    assert_encodes(build / "static_user")
    assert "libflacuda" not in call("readelf", "-d", build / "static_user")

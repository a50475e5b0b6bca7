"""The files in dist/, with nothing of the build in reach. tools/scripts/release runs this.

Linux programs run under the loader of glibc 2.28, which sees no other libraries; Arm's under qemu,
and Windows' under Wine.
"""

import os
import re
import shlex
import struct
import subprocess
import sys
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from consumer import EXAMPLES, SOURCE, assert_accepted, call, pkg_config
from manual import links
from support import assert_holds, music, read_flac, wav_bytes, write_wav

TARGETS = os.environ["TARGETS"].split()
WHEEL_PLATFORMS = {
    "linux-x86_64": "manylinux_2_28_x86_64",
    "linux-aarch64": "manylinux_2_28_aarch64",
    "windows-x86_64": "win_amd64",
}
LOADERS = {"x86_64": "ld-linux-x86-64.so.2", "aarch64": "ld-linux-aarch64.so.1"}
DEPENDENCIES = {"flac", "jansson", "libebur128", "libogg", "libsndfile", "zlib"}
PROGRAM = """#include <flacuda.h>
#include <stdio.h>
int main(void) { return fputs(flacuda_version(), stdout) < 0; }
"""


def only(paths):
    (path,) = paths
    return path


@dataclass
class Release:
    target: str
    files: list[Path]
    archive: Path  # these two are unpacked
    wheel: Path

    @property
    def is_windows(self):
        return self.target.startswith("windows")

    @property
    def processor(self):
        return self.target.split("-")[1]

    @property
    def commands(self):
        name = "flacuda.exe" if self.is_windows else "flacuda"
        return [self.archive / "bin" / name, self.wheel / "flacuda" / name]

    @property
    def libraries(self):
        folder, name = ("bin", "libflacuda.dll") if self.is_windows else ("lib", "libflacuda.so.0")
        return [self.archive / folder / name, self.wheel / "flacuda" / name]

    @property
    def compiler(self):
        if self.is_windows:
            return Path("x86_64-w64-mingw32-gcc-posix")
        toolchain = Path(call(SOURCE / "tools/scripts/dependencies", self.target).strip())
        return toolchain.parent / f"compiler/bin/{self.processor}-conda-linux-gnu-gcc"

    @property
    def runner(self):
        if self.is_windows:
            prefix = f"WINEPREFIX={SOURCE}/build-dist/wine"
            quiet = "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=d"
            return ["env", "-u", "WINEPATH", prefix, *quiet, "LC_ALL=C.UTF-8", "wine"]
        glibc = Path(call(self.compiler, "-print-sysroot").strip(), "lib64")
        emulator = ["qemu-aarch64"] if self.processor == "aarch64" else []
        loader = glibc / LOADERS[self.processor]
        return [*emulator, loader, "--inhibit-cache", "--library-path", glibc]

    def run(self, program, *arguments, stdin=b""):
        return call(*self.runner, program, *arguments, stdin=stdin, LD_BIND_NOW=1)


@pytest.fixture(scope="module", params=TARGETS)
def release(request, tmp_path_factory):
    target, folder = request.param, tmp_path_factory.mktemp("unpacked")
    archive = only(SOURCE.glob(f"dist/flacuda-*-{target}.*"))
    wheel = only(SOURCE.glob(f"dist/flacuda-*-py3-none-{WHEEL_PLATFORMS[target]}.whl"))
    with (zipfile.ZipFile if archive.suffix == ".zip" else tarfile.open)(archive) as packed:
        packed.extractall(folder)
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(folder / "wheel")
    return Release(target, [archive, wheel], only(folder.glob("flacuda-*")), folder / "wheel")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on(*targets):
    chosen = [target for target in TARGETS if target.startswith(targets)]
    return pytest.mark.parametrize("release", chosen, indirect=True)


def test_each_file_is_under_15_mb(release):
    for file in release.files:
        assert file.stat().st_size < 15_000_000, file


def test_the_manual_and_the_licences_are_there(release):
    for name in ("include/flacuda.h", "share/doc/flacuda/docs/command.md"):
        assert (release.archive / name).is_file()
    for root in (release.archive, release.wheel):
        texts = {path: path.read_text("latin-1") for path in licence_files(root)}
        assert {path.parent.name for path in texts} >= DEPENDENCIES
        assert (SOURCE / "LICENSE").read_text() in texts.values()
        assert not [path for path, text in texts.items() if "GNU GENERAL PUBLIC" in text]
    assert only(SOURCE.glob("dist/libsndfile_*.orig.tar.gz"))


def test_the_manuals_links_resolve(release):
    pages = (release.archive / "share/doc/flacuda").rglob("*.md")
    targets = {path for page in pages for path, _ in links(page)}
    assert targets and [path for path in targets if not path.exists()] == []


def licence_files(root):
    paths = [*root.glob("**/licenses/**/*"), *root.glob("**/copyright")]
    return filter(Path.is_file, paths)


def kernel_images(binary):
    """The kind, compute capability and bytes of each image in the fat binary of a file."""
    start = binary.index(struct.pack("<IHH", 0xBA55ED50, 1, 16)) + 16
    end = start + struct.unpack_from("<Q", binary, start - 8)[0]
    while start < end:
        kind, header, size, capability = struct.unpack_from("<H2xIQ12xI", binary, start)
        yield (
            {1: "ptx", 2: "code"}[kind],
            capability,
            binary[start + header : start + header + size],
        )
        start += header + size


def test_every_generation_has_code_that_driver_525_can_unpack(release):
    wanted = set(map(int, os.environ["ARCHITECTURES"].split(";")))
    for file in release.libraries:
        images = list(kernel_images(file.read_bytes()))
        assert {capability for kind, capability, _ in images if kind == "code"} == wanted
        assert "ptx" in [kind for kind, _, _ in images]
        assert not any(image.startswith(b"\x28\xb5\x2f\xfd") for _, _, image in images), "zstd"


@on("linux")
def test_nothing_is_loaded_but_glibc_and_the_release(release):
    glibc = release.runner[-1]
    for file in release.commands + release.libraries:
        loaded = re.findall(r"=> (\S+)", release.run("--list", file))
        assert loaded
        for path in map(Path, loaded):
            assert path.is_relative_to(glibc) or path.is_relative_to(release.archive.parent)


@on("linux")
def test_no_folder_of_the_build_is_searched_for_libraries(release):
    bundled = [library.with_name("libsndfile-flacuda.so.1") for library in release.libraries]
    for file in release.commands + release.libraries + bundled:
        for paths in re.findall(r"path: \[(.*)\]", call("readelf", "--dynamic", file)):
            assert all(path.startswith("$ORIGIN") for path in paths.split(":")), file


def test_the_commands_round_trip(release):
    audio = write_wav("in.wav", music(50000, bits=24), bits=24)
    for command in release.commands:
        release.run(command, "-8", "-V", "-f", "--replay-gain", "--json", "in.wav")
        assert_holds("in.flac", audio)
        release.run(command, "-d", "-f", "in.flac", "-o", "out.wav")
        assert Path("out.wav").read_bytes() == Path("in.wav").read_bytes()


@pytest.fixture(scope="module")
def first_outputs():
    return {}


@pytest.mark.parametrize("level", ["-5", "-11"])
def test_every_target_writes_the_same_bytes(release, level, first_outputs):
    write_wav("in.wav", music(30000))
    release.run(release.commands[0], level, "in.wav")
    assert_accepted("in.flac", 30000)
    output = Path("in.flac").read_bytes()
    assert output == first_outputs.setdefault(level, output)


def test_libsndfile_reads_for_the_commands(release):
    audio = music()
    header = struct.pack(">4s5I", b".snd", 24, 2 * audio.size, 3, 44100, 2)
    Path("in.au").write_bytes(header + audio.astype(">i2").tobytes())
    for command in release.commands:
        release.run(command, "-f", "in.au", "-o", "in.flac")
        assert_holds("in.flac", audio)


def test_a_program_builds_with_the_archive(release):
    Path("main.c").write_text(PROGRAM)
    program = release.libraries[0].with_name("program.exe")
    flags = pkg_config(release.archive, "--cflags", "--libs")
    call(release.compiler, "main.c", "-o", program, *flags, "-Wl,-rpath,$ORIGIN")
    assert release.run(program) == release.files[0].name.split("-")[1]


@on("linux-x86_64")
def test_pip_installs_the_package_and_the_command(release):
    call(sys.executable, "-m", "venv", "--without-pip", "venv")
    call(sys.executable, "-m", "pip", "--python", "venv", "install", release.files[1])
    call("venv/bin/python", EXAMPLES / "encode_clips.py", ".")
    assert_accepted("0.flac", 32000)
    call("venv/bin/flacuda", "-t", "0.flac")
    assert subprocess.run(["venv/bin/flacuda", "-t", "missing.flac"]).returncode == 1


def recipe(heading):
    """The command line under a heading of the recipes."""
    page = (SOURCE / "docs/recipes.md").read_text()
    return re.search(rf"### {heading}\n.*?```text\n(.*?)\n", page, re.DOTALL)[1]


@on("windows")
def test_exact_audio_copy(release):
    audio = write_wav("My rips/tmp1!.wav")
    names = {"source": r"'My rips\tmp1!.wav'", "dest": r"'My rips\tmp1!.flac'"}
    line = re.sub("%hascover%.*%hascover%", "", recipe("Rip with Exact Audio Copy"))
    line = re.sub(r"%(\w+)%", lambda field: names.get(field[1], f"Rós 曲 {field[1]}"), line)
    release.run(release.commands[0], *shlex.split(line))
    assert_holds("My rips/tmp1!.flac", audio)
    assert "TITLE=Rós 曲 title" in read_flac("My rips/tmp1!.flac").tags


@on("windows")
def test_foobar2000(release):
    audio = music()
    wav = bytearray(wav_bytes(audio))
    wav[4:8] = wav[40:44] = b"\xff" * 4
    line = recipe("Convert with foobar2000").replace("%d", "'01 Ö.flac'")
    release.run(release.commands[0], *shlex.split(line), stdin=bytes(wav))
    assert_holds("01 Ö.flac", audio)

"""Folders and progress, and flacuda.decode_files and test_files."""

import os
import re
from pathlib import Path

import pytest

import flacuda
from flacuda import _folders
from manual import sections
from support import ON_WINDOWS, assert_holds, files_under, music, wav_bytes, write_wav


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/notes.txt").write_text("text")
    Path("in/._1.wav").write_text("macOS")
    return {n: write_wav(f"in/{n}.WAV", music(seed=i)) for i, n in enumerate(["1", "a/b.c/2"])}


def test_the_extensions_are_the_commands():
    row = re.search(r"\| By default \|.*", sections("docs/command.md")["Folders"])[0]
    assert set(re.findall(r"`(\.\w+)`", row)) == _folders.UNCOMPRESSED


def test_a_folder_goes_there_and_back(library):
    os.symlink("..", "in/a/loop")
    os.symlink("a", "in/0")
    for _ in range(2):
        results = flacuda.encode_files("in", "in/out", skip_existing=True)
        outputs = [Path(result.output).as_posix() for result in results]
        assert outputs == ["in/out/1.flac", "in/out/a/b.c/2.flac"]
    results = flacuda.decode_files([("in/out", "back")], verify=True)
    assert {(result.outcome, result.health) for result in results} == {("decoded", "sound")}
    for name, audio in library.items():
        assert_holds(f"in/out/{name}.flac", audio)
        assert Path(f"back/{name}.wav").read_bytes() == wav_bytes(audio)


def test_outputs_go_beside_their_inputs_by_default():
    flacuda.encode_files(Path("in/1.WAV"))
    results = flacuda.encode_files("in", skip_existing=True)
    assert [result.outcome for result in results] == ["skipped", "encoded"]
    with pytest.raises(TypeError, match="list of pairs"):
        flacuda.encode_files([], "out")


def test_the_container():
    flacuda.encode_files("in", "flac")
    flacuda.decode_files("flac", "out", container="aiff")
    flacuda.decode_files("flac/1.flac", "out/1.W64")
    assert files_under("out") == ["1.W64", "1.aiff", "a/b.c/2.aiff"]
    assert [Path("out", name).read_bytes()[:4] for name in ("1.aiff", "1.W64")] == [
        b"FORM",
        b"riff",
    ]
    with pytest.raises(ValueError, match="several containers"):
        flacuda.decode_files([("flac/1.flac", "a.wav"), ("flac/1.flac", "a.aif")])
    with pytest.raises(TypeError, match="level"):
        flacuda.decode_files("flac", level=8)


def test_testing_gives_each_files_health():
    flacuda.encode_files("in", "flac")
    data = bytearray(Path("flac/1.flac").read_bytes())
    data[-10000] ^= 1
    Path("bad.flac").write_bytes(data)
    results = flacuda.test_files(["flac", Path("bad.flac")], check=False)
    assert [(result.outcome, result.health, result.damage) for result in results] == [
        ("tested", "sound", ()),
        ("tested", "sound", ()),
        ("failed", "damaged", ((4096, 8192),)),
    ]
    with pytest.raises(flacuda.Error, match="bad.flac.*damaged"):
        flacuda.test_files("bad.flac")


def test_progress():
    reports = []
    flacuda.encode_files("in", "flac", progress=reports.append)
    assert reports[-1] == flacuda.Progress(2, 2, 80000, 1.0)


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no FIFOs")
def test_progress_that_raises_ends_the_run():
    def complain(progress):
        raise KeyError(progress.files_done, progress.files)

    os.mkfifo("pipe")  # nobody writes it, so the run lasts until it is ended
    with pytest.raises(KeyError, match="0, 1"):
        flacuda.encode_files([("pipe", "out.flac")], progress=complain)
    assert not Path("out.flac").exists()

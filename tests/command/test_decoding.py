"""The command line under -d: names, formats, folders, and the programs that call flac."""

import os
import subprocess
from pathlib import Path

import pytest

from support import FLACUDA, assert_holds, files_under, music, run, wav_bytes, write_flac

RAW = "--endian=little --sign=signed"


@pytest.fixture
def audio():
    return write_flac("in.flac")


@pytest.mark.parametrize(
    ("line", "name", "start"),
    [
        ("", "in.wav", b"RIFF"),
        ("-8 -T A=b -V", "in.wav", b"RIFF"),
        ("--force-rf64-format", "in.rf64", b"RF64"),
        ("--force-wave64-format", "in.w64", b"riff"),
        ("--force-aiff-format", "in.aiff", b"FORM"),
        ("--force-aiff-c-sowt-format", "in.aifc", b"FORM"),
        (f"--force-raw-format {RAW}", "in.raw", b""),
        ("-o out.AIF", "out.AIF", b"FORM"),
        ("-o out.rf64", "out.rf64", b"RF64"),
        ("-o out.other", "out.other", b"RIFF"),
        ("-o out.wav --force-aiff-format", "out.wav", b"FORM"),
        ("out.w64", "out.w64", b"riff"),
        (f"out.pcm {RAW}", "out.pcm", b""),
        ("--output-prefix=new-", "new-in.wav", b"RIFF"),
        ("--output-dir=a/b", "a/b/in.wav", b"RIFF"),
    ],
)
def test_names_and_formats(audio, line, name, start):
    run("-d", "in.flac", *line.split())
    assert set(files_under(".")) == {"in.flac", name}
    assert Path(name).read_bytes().startswith(start or audio.astype("<i2").tobytes())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--force-aiff-format", "need -d"),
        ("-d --force-aiff-format --force-rf64-format", "only one"),
        (f"-d --force-aiff-format --force-raw-format {RAW}", "only one"),
        ("-d --force-raw-format --endian=big", "--sign"),
        ("-d -o out.raw", "--endian"),
        (f"-d {RAW}", "--force-raw-format"),
        ("-d --bps=16", "--bps"),
        ("-d --in-place", "--in-place"),
        ("-d --keep-foreign-metadata --skip=1", "foreign metadata"),
    ],
)
def test_wrong_lines(audio, line, cause):
    assert cause in run("in.flac", *line.split(), status=2).stderr
    assert files_under(".") == ["in.flac"]


def test_a_pattern_never_names_an_output(audio):
    Path("other.wav").write_bytes(b"precious")
    assert "-o" in run("-df", "in.flac", "other.wav", status=2).stderr
    assert Path("other.wav").read_bytes() == b"precious"


def test_with_t_it_is_a_test(audio):
    run("-d", "-t", "in.flac")
    assert files_under(".") == ["in.flac"]


def test_only_flac_is_decoded(audio):
    said = run("-d", "-", "out.aiff", input=wav_bytes(audio), status=1).stderr
    assert "only a FLAC file" in said


def test_folders():
    tracks = {
        name: write_flac(f"music/{name}.flac", music(seed=len(name))) for name in ("1", "a/2")
    }
    Path("music/other.wav").write_bytes(wav_bytes(music()))
    assert "1 .wav" in run("-ds", "--output-dir=out", "music").stderr
    assert files_under("out") == ["1.wav", "a/2.wav"]
    assert run("-ds", "music").stderr == ""
    for name, audio in tracks.items():
        assert Path(f"out/{name}.wav").read_bytes() == wav_bytes(audio)
        assert Path(f"music/{name}.wav").read_bytes() == wav_bytes(audio)


def test_shntool():
    audio = write_flac("disc.flac", music(3 * 44100))
    os.mkdir("bin")
    os.symlink(FLACUDA, "bin/flac")
    linked = {"env": os.environ | {"PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"}, "text": True}
    assert "0:03.00" in subprocess.check_output(["shntool", "len", "disc.flac"], **linked)
    subprocess.run(["shnsplit", "-o", "flac", "disc.flac"], input="0:01\n", check=True, **linked)
    assert b"flacuda" in Path("split-track01.flac").read_bytes()
    assert_holds("split-track01.flac", audio[:44100])
    assert_holds("split-track02.flac", audio[44100:])

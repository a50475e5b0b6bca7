"""Which of a folder's files a run takes, and what it says of the others."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

from support import (
    assert_holds,
    files_under,
    music,
    pcm_bytes,
    run,
    run_without_privileges,
    write_wav,
)

AUDIO = music(2000, channels=1)
BY_SOX = (
    "aif aifc aiff aiffc amb au avr caf fap htk ircam mat mat4 mat5 nist paf pvf sf sph voc w64"
)


def write_by_sox(path, *options):
    Path(path).parent.mkdir(exist_ok=True)
    raw = ["-traw", "-r8000", "-c1", "-b16", "-esigned", "-L", "-"]
    subprocess.run(["sox", "-V1", "-D", *raw, *options, path], input=pcm_bytes(AUDIO), check=True)


def test_every_extension_that_can_be_read():
    extensions = BY_SOX.split()
    for extension in extensions:
        write_by_sox(f"in/{extension}.{extension.upper()}", "-t", extension)
    others = {"snd": "au", "xi": "xi", "wve": "wve", "fla": "flac", "bw64": "wav", "bwf": "wav"}
    for extension, kind in others.items():
        write_by_sox(f"in/{extension}.{extension}", "-t", kind)
    akai = (
        b"\1\4" + b"take".ljust(17) + struct.pack("<3B4I2BH", 100, 0, 0, 0, *[2000] * 3, 0, 1, 8000)
    )
    Path("in/mpc.mpc").write_bytes(akai + pcm_bytes(AUDIO))
    extensions += [*others, "mpc"]

    assert "passed over" not in run("--output-dir=out", "in").stderr
    assert files_under("out") == sorted(f"{extension}.flac" for extension in extensions)
    for extension in set(extensions) - {"wve"}:  # that one is A-law
        assert_holds(f"out/{extension}.flac", AUDIO)


def matlab_matrix():
    """A MAT5 file with a row of 16-bit numbers, which libsndfile would take for samples."""
    fields = struct.pack("<8I", 6, 8, 10, 0, 5, 8, 1, 400) + struct.pack("<2I8s", 1, 6, b"labels")
    body = fields + struct.pack("<2I", 3, 800) + bytes(800)
    text = b"MATLAB 5.0 MAT-file\0".ljust(124)
    return text + b"\0\1IM" + struct.pack("<2I", 14, len(body)) + body


NOT_AUDIO = {
    "take.mat": matlab_matrix(),
    "take.htk": struct.pack(">2I2H", 10, 100000, 52, 6) + bytes(520),  # features, not a waveform
    "CERT.SF": b"Signature-Version: 1.0\r\n" * 9,
    "words.voc": "one\ntwo\n".encode("utf-16") * 99,
    "empty.xi": b"",
    "take.mpc": b"MPCK" + bytes(99),
}


@pytest.mark.parametrize("name", NOT_AUDIO)
def test_another_kind_of_file_with_such_an_extension_is_named_and_fails_nothing(name):
    write_wav("in/take.wav")
    Path("in", name).write_bytes(NOT_AUDIO[name])
    said = run("-sw", "--delete-input-file", "in").stderr
    extension = Path(name).suffix.lower()
    assert said == f"flacuda: passed over 1 file, of which these may be audio: 1 {extension}\n"
    assert files_under("in") == sorted([name, "take.flac"])


@pytest.mark.parametrize("extension", ["mat", "sf"])
def test_such_a_file_fails_if_it_is_audio_that_cannot_be_encoded(extension):
    write_by_sox(f"in/a.{extension}", "-e", "float", "-b", "32")
    assert "floating-point" in run("-s", "in", status=1).stderr


@pytest.mark.parametrize(
    ("name", "kind", "spoil", "cause"),
    [
        ("a.htk", "htk", lambda data: data[:-100], "cut short"),
        ("a.htk", "htk", lambda data: data + data[12:], "unknown bytes"),
        ("a.snd", "au", lambda data: data[:15] + b"\x63" + data[16:], "AU format 99"),
        ("a.snd", "au", lambda data: data[:8], "cut short"),
        ("a.fla", "flac", lambda data: data[:4], "cut short"),
    ],
)
def test_such_a_file_fails_if_it_is_damaged_audio(name, kind, spoil, cause):
    path = Path("in", name)
    write_by_sox(path, "-t", kind)
    path.write_bytes(spoil(path.read_bytes()))
    assert cause in run("-s", "in", status=1).stderr


def test_such_a_file_fails_if_it_cannot_be_opened():
    write_by_sox("in/a.snd", "-t", "au")
    os.chmod("in/a.snd", 0)
    assert "a.snd: cannot open" in run_without_privileges("-s", "in", status=1)


def test_files_that_are_not_audio_are_counted_without_a_warning():
    write_wav("in/a.wav")
    for name in "cover.jpg", "notes", "._a.wav":
        Path("in", name).touch()
    os.mkfifo("in/pipe.snd")
    Path("in/link.wav").symlink_to("pipe.snd")
    assert run("-w", "--output-dir=a", "in", "in").stderr.endswith(": passed over 5 files\n")
    assert run("-sw", "--output-dir=b", "in").stderr == ""


RAW = "--endian=little --sign=signed --channels=1 --bps=16 --sample-rate=8000"


@pytest.mark.parametrize(
    ("options", "audio", "is_told_when_silent"),
    [
        ("", "1 .flac, 2 .mp3, 1 .raw", True),
        ("--output-dir=out", "2 .mp3, 1 .raw", True),
        (f"--output-dir=out {RAW}", "1 .wav, 1 .flac, 2 .mp3", True),
        ("-t", "1 .wav, 2 .mp3, 1 .raw", False),
        ("--in-place", "1 .wav, 2 .mp3, 1 .raw", False),
    ],
)
def test_audio_that_is_passed_over_is_named(options, audio, is_told_when_silent):
    write_wav("in/a.wav")
    run("in/a.wav", "in/b.flac")
    for name in "c.mp3", "d.MP3", "e.raw", "f.jpg":
        Path("in", name).write_bytes(bytes(100))
    line = ["-w", "--dry-run", *options.split(), "in"]
    assert run(*line).stderr.endswith(f"may be audio: {audio}\n")
    assert (audio in run("-s", *line).stderr) == is_told_when_silent


def test_flac_files_are_missed_only_where_the_outputs_go_elsewhere():
    write_wav("in/a.wav")
    run("in")
    assert run("-sf", "in").stderr == ""
    assert "1 .flac" in run("-s", "--output-prefix=out/", "in").stderr


def test_audio_in_the_output_folder_is_left_alone_and_named():
    write_wav("in/a.wav")
    write_wav("in/out/b.wav")
    for _ in range(2):
        assert run("-sf", "--output-dir=in/out", "in").stderr.endswith("audio: 1 .wav\n")
        assert files_under("in/out") == ["a.flac", "b.wav"]

"""ReplayGain. A 1 kHz tone in two channels is as loud, in LUFS, as its level (EBU Tech 3341)."""

import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

from discs import SHEET, tags_of, tracks, write_disc
from support import (
    Block,
    assert_holds,
    files_under,
    read_flac,
    run,
    run_failing,
    wav_bytes,
    write_flac,
    write_wav,
)


def tone(level, seconds=1.0, channels=2, rate=44100, bits=16):
    wave = np.sin(2 * np.pi * 1000 * np.arange(int(seconds * rate)) / rate)
    values = np.round(wave * 10 ** (level / 20) * 2 ** (bits - 1)).astype(np.int64)
    return np.repeat(values[:, None], channels, 1)


def gains(path):
    tags = tags_of(path)
    return tuple(
        float(tags[f"REPLAYGAIN_{scope}_GAIN"].removesuffix(" dB")) for scope in ("TRACK", "ALBUM")
    )


def near(*values):
    return pytest.approx(values, abs=0.06)


def write_album(folder="in"):
    write_wav(f"{folder}/1.wav", tone(-23))
    write_wav(f"{folder}/2.wav", tone(-20))


ALBUM = 3.25  # of those two


@pytest.mark.parametrize(
    ("channels", "rate", "bits", "gain"),
    [
        (2, 44100, 16, 5),
        (1, 48000, 24, 5),
        (2, 96000, 20, 5),
        (2, 22050, 32, 5),
        (6, 48000, 16, 5 - 10 * np.log10((3 + 2 * 1.41) / 2)),
    ],
)
def test_the_four_tags(channels, rate, bits, gain):
    audio = write_wav("a.wav", tone(-23, 1, channels, rate, bits), bits, rate=rate)
    run("--replay-gain", "a.wav")
    assert gains("a.flac") == near(gain, gain)
    tags = tags_of("a.flac")
    peak = f"{np.abs(audio).max() / 2 ** (bits - 1):.6f}"
    assert tags["REPLAYGAIN_TRACK_PEAK"] == tags["REPLAYGAIN_ALBUM_PEAK"] == peak
    assert_holds("a.flac", audio)


def test_quiet_passages_are_gated():
    levels = [(-72, 2), (-36, 2), (-23, 20), (-36, 2), (-72, 2)]
    write_wav("a.wav", np.concatenate([tone(level, seconds) for level, seconds in levels]))
    run("-0", "--replay-gain", "a.wav")
    assert gains("a.flac") == pytest.approx((5, 5), abs=0.1)


def test_an_album_is_a_folder_or_the_files_named_together():
    write_album("in/a")
    write_flac("in/a/b/1.flac", tone(-30, rate=44100, channels=1))
    run("--replay-gain", "--output-dir=out", "in")
    assert gains("out/a/1.flac") == near(5, ALBUM) and gains("out/a/2.flac") == near(2, ALBUM)
    assert gains("out/a/b/1.flac") == near(12, 12)
    assert (
        tags_of("out/a/1.flac")["REPLAYGAIN_ALBUM_PEAK"]
        == tags_of("out/a/2.flac")["REPLAYGAIN_TRACK_PEAK"]
    )
    run("--replay-gain", "--output-dir=named", "in/a/2.wav", "in/a/b/1.flac")
    assert gains("named/1.flac") == near(12, 4.6)


def test_an_album_is_a_sheet():
    sheet = SHEET.replace("00:00:37", "00:01:00").replace("00:01:05", "00:02:00")
    write_disc(sheet, np.concatenate([tone(-23), tone(-20), 0 * tone(-20)]))
    write_wav("other.wav", tone(-10))
    run("--replay-gain", "--output-dir=out", "disc.cue", "other.wav")
    assert gains(tracks()[0]) == near(5, ALBUM) and gains("out/other.flac") == near(-8, -8)
    silent = tags_of(tracks()[2])
    assert "REPLAYGAIN_TRACK_GAIN" not in silent and "REPLAYGAIN_ALBUM_GAIN" in silent


def test_silence_gets_no_gain():
    write_flac("a.flac", 0 * tone(-20), 16, "-TREPLAYGAIN_TRACK_GAIN=+64.82 dB")
    run("--replay-gain", "--in-place", "a.flac")
    assert set(tags_of("a.flac")) == {"REPLAYGAIN_TRACK_PEAK", "REPLAYGAIN_ALBUM_PEAK"}


@pytest.mark.parametrize("padding", [0, 10, 1000])
def test_padding_is_as_asked(padding):
    audio = write_wav("a.wav", tone(-23))
    run("--replay-gain", "--delete-input-file", f"-P{padding}", "a.wav")
    assert sum(map(len, read_flac("a.flac").bodies(Block.PADDING))) == padding
    assert files_under(".") == ["a.flac"]
    assert_holds("a.flac", audio)


@pytest.mark.parametrize("levels", [("-0", "-8"), ("-8", "-0")], ids=["new frames", "old frames"])
def test_in_place(levels):
    stale = ["-TREPLAYGAIN_REFERENCE_LOUDNESS=89.0 dB", "-Treplaygain_track_gain=0 dB", "-TA=b"]
    audio = write_flac("in/1.flac", tone(-23), 16, levels[0], "--no-padding", *stale)
    write_flac("in/2.flac", tone(-20))
    run(levels[1], "--replay-gain", "--in-place", "in")
    assert gains("in/1.flac") == near(5, ALBUM) and len(read_flac("in/1.flac").tags) == 5
    assert_holds("in/1.flac", audio)
    before = os.stat("in/1.flac").st_ino
    run(levels[1], "--replay-gain", "--in-place", "in")
    assert os.stat("in/1.flac").st_ino == before and files_under("in") == ["1.flac", "2.flac"]


def test_a_file_that_is_left_in_place_still_counts():
    write_flac("in/1.flac", tone(-23))
    write_flac("in/2.flac", tone(-20))
    Path("link").hardlink_to("in/2.flac")
    assert "linked" in run("--replay-gain", "--in-place", "in").stderr
    assert gains("in/1.flac") == near(5, ALBUM)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_resumed_run_measures_the_whole_album(is_deleted):
    write_album()
    command = ["--replay-gain", "--skip-existing", "in/1.wav", "in/2.wav"]
    run(*command)
    first = Path("in/1.flac").read_bytes()
    Path("in/1.flac").unlink()
    if is_deleted:
        Path("in/2.wav").unlink()
    run(*command)
    assert Path("in/1.flac").read_bytes() == first


def test_an_update_gives_the_whole_album_its_new_gain():
    write_album()
    command = ["--replay-gain", "--update", "--copy-other-files", "--output-dir=out", "in"]
    Path("in/notes.txt").write_text("notes")
    run(*command)
    assert "3 of 3 files skipped" in run(*command).stderr
    write_wav("in/2.wav", tone(-23))
    run(*command)
    assert gains("out/1.flac") == near(5, 5)


def test_one_bad_file_stops_its_album_alone():
    write_album("in/a")
    write_album("in/b")
    Path("in/a/3.wav").write_bytes(b"RIFF")
    said = run_failing("--replay-gain", "--delete-input-file", "in")
    assert "in/a/1.wav: its album is not written, since in/a/3.wav failed" in said
    assert files_under("in") == ["a/1.wav", "a/2.wav", "a/3.wav", "b/1.flac", "b/2.flac"]


def test_pipes():
    wav = wav_bytes(tone(-23))
    run("--replay-gain", "-", "-o", "a.flac", input=wav)
    assert gains("a.flac") == near(5, 5)
    assert "must be a file" in run_failing("--replay-gain", "-c", "-", input=wav)


def test_an_album_of_1000_files_needs_few_descriptors():
    wav = wav_bytes(tone(-23, 0.4, 1, 8000), rate=8000)
    Path("in").mkdir()
    for number in range(1000):
        Path(f"in/{number}.wav").write_bytes(wav)
    limit = resource.RLIMIT_NOFILE, (32, 32)
    run(
        "-0",
        "--replay-gain",
        "--output-dir=out",
        "in",
        preexec_fn=lambda: resource.setrlimit(*limit),
    )
    assert len(files_under("out")) == 1000
    assert len({Path("out", name).read_bytes() for name in files_under("out")}) == 1
    assert gains("out/0.flac") == pytest.approx((5, 5), abs=0.3)


@pytest.mark.parametrize("padding", [[], ["--no-padding"]])
def test_ogg(padding):
    write_album()
    run("--ogg", "--replay-gain", "--delete-input-file", *padding, "in")
    write_wav("in/3.wav", tone(-23))
    run("--ogg", "--delete-input-file", *padding, "in/3.wav")
    run("--in-place", "--replay-gain", "in/3.oga")
    subprocess.run(["flac", "-ts", "in/1.oga", "in/2.oga", "in/3.oga"], check=True)
    run("-w", "--output-dir=out", "in")
    assert gains("out/1.flac") == near(5, ALBUM)
    assert gains("out/3.flac") == near(5, 5)
    assert_holds("out/2.flac", tone(-20))


def test_ogg_tags_that_grow_past_the_end_of_a_page():
    write_wav("a.wav", tone(-23))
    run("--ogg", "--replay-gain", "-T", "A=" + "x" * 64900, "a.wav")
    subprocess.run(["flac", "-ts", "a.oga"], check=True)
    run("a.oga")
    assert gains("a.flac") == near(5, 5)

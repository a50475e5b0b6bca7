"""--cuesheet, --cue and positions in CD frames, beside flac."""

import subprocess
from pathlib import Path

import pytest

from discs import IMAGE, SECTOR, SHEET, assert_cut_at, tags_of, tracks, write_disc
from support import Block, assert_holds, music, pcm_bytes, read_flac, run, run_failing, write_flac

FULL = (
    "CATALOG 1234567890123\n"
    + SHEET.replace('TITLE "Two"', "FLAGS DCP PRE\nISRC ABCDE9900002")
    + "INDEX 02 00:01:10\nTRACK 04 MODE1/2352\nINDEX 01 00:01:20\n"
)
RAW = ["--force-raw-format", "--endian=little", "--sign=signed"]


def flac(*arguments):
    return subprocess.run(
        ["flac", "--totally-silent", *arguments], check=True, capture_output=True
    ).stdout


@pytest.mark.parametrize(("samples", "rate"), [(58800, 44100), (58801, 44100), (64000, 48000)])
@pytest.mark.parametrize("options", [[], ["--no-cued-seekpoints"], ["--no-seektable"]])
def test_the_block_and_seek_points_are_those_of_flac(samples, rate, options):
    write_disc(FULL.encode("cp1252"), music(samples), rate=rate)
    run("-b4096", "--cuesheet=disc.cue", *options, "image.wav")
    flac("-b4096", "--cuesheet=disc.cue", *options, "image.wav", "-o", "theirs.flac")
    ours, theirs = read_flac("image.flac"), read_flac("theirs.flac")
    assert ours.bodies(Block.CUESHEET) == theirs.bodies(Block.CUESHEET) != []
    assert [point[0] for point in ours.seek_points] == [
        point[0] for point in theirs.seek_points if point[2]
    ]


def test_a_block_is_split_without_titles():
    write_disc(FULL)
    run("--cuesheet=disc.cue", "-", "-o", "image.flac", input=Path("image.wav").read_bytes())
    run("--split", "--output-dir=out", "image.flac")
    assert_cut_at([0, 37, 80, 95])
    tags = tags_of("out/02.flac")
    assert (tags["ISRC"], tags["PRE_EMPHASIS"], tags["CATALOG"]) == (
        "ABCDE9900002",
        "1",
        "1234567890123",
    )


def test_a_sheet_is_added_in_place_once():
    write_disc()
    write_flac("a.flac", IMAGE)
    run("--in-place", "--cuesheet=disc.cue", "a.flac")
    assert "skipped" in run("--in-place", "--cuesheet=disc.cue", "a.flac").stderr
    assert len(read_flac("a.flac").bodies(Block.CUESHEET)) == 1


def test_a_sheet_that_does_not_fit_is_not_stored():
    write_disc(audio=IMAGE[:40000])
    assert "line 15" in run_failing("--cuesheet=disc.cue", "image.wav")
    assert "absent.cue" in run_failing("--cuesheet=absent.cue", "image.wav")
    assert not Path("image.flac").exists()


def test_split_leaves_a_file_with_no_sheet_alone():
    write_flac("a.flac")
    assert "no cue sheet" in run("--split", "-f", "a.flac").stderr and not tracks(".")


@pytest.mark.parametrize(
    "cue", ["2.1-3.1", "2.0-2.1", "-2.1", "3.2-", "2.7-2.9", "0.0", "9.1", "1.1-9.1", "-"]
)
def test_cue_points(cue):
    write_disc(FULL)
    run("--cuesheet=disc.cue", "image.wav")
    arguments = ["-dc", f"--cue={cue}", *RAW, "image.flac"]
    assert run(*arguments).stdout == flac(*arguments)


def test_cue_needs_a_block_and_a_form():
    write_flac("a.flac")
    assert "no CUESHEET block" in run_failing("-d", "--cue=1.1", "a.flac")
    for options in (["-d", "--cue=1"], ["--cue=1.1"], ["-d", "--cue=1.1", "--skip=1"]):
        run(*options, "a.flac", status=2)


def test_positions_in_cd_frames():
    write_flac("a.flac", IMAGE)
    for frame in range(0, 75, 4):
        part = run("-dc", *RAW, f"--skip=0:00:{frame:02}", "--until=+0:00:01", "a.flac").stdout
        assert part == pcm_bytes(IMAGE[frame * SECTOR :][:SECTOR])
    run("--skip=0:00:75", "a.flac", status=2)


def test_a_part_has_no_gain_or_sheet_of_the_whole():
    old = ["REPLAYGAIN_TRACK_GAIN=1 dB", "REPLAYGAIN_ALBUM_PEAK=1", "CUESHEET=x", "A=b"]
    write_flac("a.flac", IMAGE, 16, *(f"-T{tag}" for tag in old))
    run("--skip=5", "-TREPLAYGAIN_ALBUM_GAIN=3 dB", "a.flac", "-o", "b.flac")
    assert read_flac("b.flac").tags == ["A=b", "REPLAYGAIN_ALBUM_GAIN=3 dB"]
    assert_holds("b.flac", IMAGE[5:])

"""An album appears whole, and an image goes only once its tracks hold all of it."""

import errno
import signal
from pathlib import Path

import pytest

from discs import IMAGE, SECTOR, SHEET, assert_cut_at, tracks, write_disc, write_sheet
from injection import FILE_SYSTEMS, faults, finish, stopped_at
from support import chunk, files_under, run, run_failing, write_flac

SPLIT = ("-s", "--delete-input-file", "disc.cue")
BEFORE = ["disc.cue", "image.wav"]
AFTER = ["01 - One.flac", "02 - Two.flac", "03 - Three.flac", "disc.cue"]


def assert_kept(reason, image="image.wav", command=SPLIT):
    said = run(*command).stderr
    assert said.count("the input is not deleted") == 1 and reason in said, said
    assert Path(image).exists() and tracks(".")


@pytest.mark.parametrize("file_system", FILE_SYSTEMS)
def test_the_image_goes_and_the_sheet_stays(file_system):
    write_disc()
    assert run(*SPLIT, "--replay-gain", env=faults(*FILE_SYSTEMS[file_system])).stderr == ""
    assert files_under(".") == AFTER
    assert_cut_at(folder=".")


def test_an_image_with_its_sheet_inside():
    write_sheet()
    both = ["--cuesheet=disc.cue", "--tag-from-file=CUESHEET=disc.cue", "-TTITLE=Café"]
    write_flac("image.flac", IMAGE, 16, *both)
    run("--split", "--delete-input-file", "image.flac")
    assert files_under(".") == AFTER


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("INDEX 02 00:01:10", "the index points inside track 3"),
        ("REM MOOD calm", "line 16 of the cue sheet"),
        ("TRACK 04 MODE1/2352\nINDEX 01 00:01:15", "data track 4"),
    ],
)
def test_the_sheet_holds_more(more, reason):
    write_disc(SHEET + more)
    assert_kept(f"the tracks lack {reason}")


def test_silence_was_left_out():
    audio = IMAGE.copy()
    audio[:SECTOR] = 0
    write_disc(SHEET.replace("01 00:00:00", "01 00:00:01"), audio)
    assert_kept("the silence before the first track")


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--cuesheet=other.cue", "inside the image"),
        ("-TCUESHEET=x", "inside the image"),
        ("-TGENRE=Jazz", "metadata"),
    ],
)
def test_a_flac_image_holds_more(option, reason):
    write_sheet()
    write_sheet(SHEET + "ISRC ABCDE9900003", "other.cue")
    write_flac("image.flac", IMAGE, 16, option)
    assert_kept(reason, "image.flac")


def test_a_wav_image_holds_more():
    write_disc(after=chunk(b"bext", b"notes" * 130))
    assert_kept("metadata")


def test_a_linked_image():
    write_disc()
    Path("other").hardlink_to("image.wav")
    assert_kept("linked")


@pytest.mark.parametrize("place", [30, -2000], ids=["md5", "frame"])
def test_a_damaged_image_gives_no_track(place):
    write_sheet()
    write_flac("image.flac", IMAGE)
    data = bytearray(Path("image.flac").read_bytes())
    data[place] ^= 1
    Path("image.flac").write_bytes(data)
    assert "image.flac" in run_failing("disc.cue")
    assert files_under(".") == ["disc.cue", "image.flac"]


def test_one_track_in_the_way_stops_them_all():
    write_disc()
    Path(AFTER[2]).write_bytes(b"other")
    run_failing(*SPLIT)
    assert files_under(".") == [AFTER[2], *BEFORE]


@pytest.mark.parametrize("count", [1, 4, 6])
def test_a_full_disk_leaves_nothing(count):
    write_disc()
    run_failing(*SPLIT, env=faults(("write", count, errno.ENOSPC)))
    assert files_under(".") == BEFORE


def test_the_image_stays_until_the_last_track_is_synced():
    write_disc()
    run_failing(*SPLIT, env=faults(("sync_file", 3, errno.EIO)))
    assert files_under(".") == [*AFTER[:2], *BEFORE]
    run(*SPLIT)
    assert files_under(".") == AFTER


def test_an_image_that_changes_stays():
    write_disc()
    with stopped_at("sync_file", *SPLIT) as process:
        Path("image.wav").chmod(0o600)
        assert finish(process)[0] == 1
    assert files_under(".") == BEFORE


def test_an_interrupt_leaves_nothing():
    write_disc()
    with stopped_at("link", *SPLIT, "-j1") as process:
        finish(process, signal.SIGINT)
    assert files_under(".") == BEFORE


def test_the_next_run_clears_up_after_a_kill():
    write_disc()
    with stopped_at("sync_file", *SPLIT):
        assert len(files_under(".")) == 5 and not tracks(".")
    run(*SPLIT)
    assert files_under(".") == AFTER

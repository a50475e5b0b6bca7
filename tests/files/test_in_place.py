"""Replacing a FLAC file with a smaller one."""

import errno
import os
import signal
import stat
from pathlib import Path

import pytest

from injection import FLIP, GARBLE, faults, finish, snapshot, stopped_at
from support import Block, assert_holds, files_under, music, read_flac, run, run_failing, write_wav

IN_PLACE = ["-s", "--in-place", "a.flac"]


@pytest.fixture(autouse=True)
def audio(empty_folder):
    """The audio of a.flac, which any higher level can shrink."""
    audio = write_wav("a.wav", music(50000))
    run("-0", "-T", "GARBLE=me", "--delete-input-file", "a.wav")
    return audio


def set_attribute():
    try:
        os.setxattr("a.flac", "user.rating", b"five\0stars")
    except OSError as error:
        pytest.skip(f"this file system has no extended attributes: {error}")


def test_smaller_file_replaces_the_original(audio, file_system):
    size = os.path.getsize("a.flac")
    run(*IN_PLACE, env=faults(*file_system))
    assert files_under(".") == ["a.flac"] and os.path.getsize("a.flac") < size
    assert read_flac("a.flac").tags == ["GARBLE=me"]
    assert_holds("a.flac", audio)


def test_order_of_steps(log):
    run(*IN_PLACE, env=faults(log=log))
    steps = [event for event in log.read_text().split() if event.startswith(("sync", "rename"))]
    assert steps == ["sync_file", "sync_folder", "rename", "sync_folder"]


def test_larger_file_does_not():
    run(*IN_PLACE)
    before = snapshot()
    run("-0", *IN_PLACE)
    assert snapshot() == before


def test_resuming_depends_on_the_settings_alone(log):
    run("-5", *IN_PLACE)
    run("-5", "-V", "-j1", *IN_PLACE, env=faults(log=log))
    assert "created" not in log.read_text().split()
    run("-5", "-l", "8", *IN_PLACE, env=faults(log=log))
    assert "created" in log.read_text().split()


def test_other_padding_is_another_setting():
    run(*IN_PLACE)
    size = os.path.getsize("a.flac")
    run("-P", "100", *IN_PLACE)
    assert os.path.getsize("a.flac") == size - 8192 + 100
    assert "these settings" in run("-P", "100", "--in-place", "a.flac").stderr


@pytest.mark.parametrize("level", ["-0", "-5"], ids=["not smaller", "same settings"])
def test_given_tags_and_pictures_need_no_smaller_audio(audio, level):
    run(*IN_PLACE)
    old = read_flac("a.flac")
    given = ["-T", "garble=you", "-T", "A=b", "-T", "A=c", "--picture=3|-->|||http://example.org/"]
    assert run(level, *given, *IN_PLACE).stderr == ""
    new = read_flac("a.flac")
    assert sorted(new.tags) == ["A=b", "A=c", "garble=you"] and len(new.bodies(Block.PICTURE)) == 1
    assert (new.frames, new.seek_points, new.md5) == (old.frames, old.seek_points, old.md5)
    assert_holds("a.flac", audio)
    before = snapshot()
    assert "skipped" in run(level, *given, "--in-place", "a.flac").stderr
    assert snapshot() == before


@pytest.mark.parametrize("level", ["-0", "-5"], ids=["not smaller", "same settings"])
@pytest.mark.parametrize("count", [49999, 50001])
def test_wrong_count_is_repaired(level, count):
    run(*IN_PLACE)
    sound = Path("a.flac").read_bytes()
    Path("a.flac").write_bytes(sound[:22] + count.to_bytes(4, "big") + sound[26:])
    assert "header counts" in run(level, *IN_PLACE).stderr
    assert snapshot() == {"a.flac": sound}


@pytest.mark.parametrize("level", ["-0", "-5", "-9"])
@pytest.mark.parametrize("rule, targets", [("4x", [0, 12500, 25000, 37500]), ("30000", [30000])])
def test_seek_points_need_no_smaller_audio(audio, level, rule, targets):
    run("-9", *IN_PLACE)
    run(level, "-S", rule, *IN_PLACE)
    new = read_flac("a.flac")
    for target, (sample, offset, size) in zip(targets, new.seek_points, strict=True):
        assert sample <= target < sample + size and new.frames[offset] == 0xFF
    assert_holds("a.flac", audio)
    assert "skipped" in run(level, "-S", rule, "--in-place", "a.flac").stderr


@pytest.mark.parametrize("level", ["-0", "-5"], ids=["not smaller", "same settings"])
@pytest.mark.parametrize(
    "option, points, padding",
    [("--no-seektable", 0, 8192), ("-SX;X", 2, 8192), ("-P9000", 1, 9000)],
)
def test_other_headers_keep_the_smaller_frames(level, option, points, padding):
    run(*IN_PLACE)
    old = read_flac("a.flac")
    run(level, option, *IN_PLACE)
    new = read_flac("a.flac")
    assert (len(new.seek_points), new.bodies(Block.PADDING)) == (points, [bytes(padding)])
    assert new.frames == old.frames
    assert "skipped" in run(level, option, "--in-place", "a.flac").stderr


@pytest.mark.parametrize("level", ["-0", "-8"], ids=["old frames", "new frames"])
@pytest.mark.parametrize("offset", [30, 20000], ids=["MD5", "frame"])
def test_damaged_write_never_replaces_the_original(level, offset):
    run(*IN_PLACE)
    before = snapshot()
    run_failing(level, "-T", "A=b", *IN_PLACE, env=faults(("write", 0, FLIP - offset)))
    assert snapshot() == before


@pytest.mark.parametrize("level", ["-0", "-5"], ids=["not smaller", "same settings"])
def test_old_text_is_converted(level):
    run("-T", "TITLE=Caf?", *IN_PLACE)
    Path("a.flac").write_bytes(Path("a.flac").read_bytes().replace(b"Caf?", b"Caf\xe9"))
    run(level, "--charset=windows-1252", *IN_PLACE)
    assert "TITLE=Café" in read_flac("a.flac").tags


@pytest.mark.parametrize("level", ["-0", "-5"], ids=["not smaller", "same settings"])
def test_mask_that_cannot_fit_is_dropped(level):
    run("-T", "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x3F", *IN_PLACE)
    assert "does not fit" in run(level, *IN_PLACE).stderr
    assert read_flac("a.flac").tags == ["GARBLE=me"]


def test_a_tag_that_is_not_added_draws_a_warning():
    os.link("a.flac", "b.flac")
    assert "not added" in run("-T", "C=d", *IN_PLACE).stderr


def test_keeps_times_and_permissions():
    os.chmod("a.flac", 0o440)
    os.utime("a.flac", ns=(0, 1_234_567_890_000_000_000))
    before = os.stat("a.flac")
    run(*IN_PLACE)
    after = os.stat("a.flac")
    assert after.st_size < before.st_size and after.st_mtime_ns == before.st_mtime_ns
    assert stat.S_IMODE(after.st_mode) == 0o440


def test_keeps_extended_attributes():
    set_attribute()
    os.chmod("a.flac", 0o444)
    before = snapshot()
    assert "user.rating" in run_failing(*IN_PLACE, env=faults(("set_xattr", 0, errno.ENOSPC)))
    assert snapshot() == before
    run(*IN_PLACE)
    assert snapshot() != before and os.getxattr("a.flac", "user.rating") == b"five\0stars"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_keeps_the_owner():
    os.chown("a.flac", 1234, 5678)
    before = snapshot()
    run(*IN_PLACE)
    status = os.stat("a.flac")
    assert snapshot() != before and (status.st_uid, status.st_gid) == (1234, 5678)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_linked_file_is_skipped_and_reported(link):
    os.rename("a.flac", "real.flac")
    link("real.flac", "a.flac")
    before = snapshot()
    assert "linked" in run(*IN_PLACE).stderr
    assert snapshot() == before


def test_id3_frame_that_flac_cannot_hold_is_not_lost():
    frame = b"PRIV\0\0\0\x0a\0\0" + b"owner\0data"
    tag = b"ID3\3\0\0\0\0\0" + bytes([len(frame)]) + frame
    Path("a.flac").write_bytes(tag + Path("a.flac").read_bytes())
    before = snapshot()
    assert "metadata" in run(*IN_PLACE).stderr
    assert snapshot() == before


def test_id3_text_becomes_tags():
    with open("a.flac", "ab") as file:
        file.write(b"TAG" + b"A title".ljust(124, b"\0") + b"\xff")
    run(*IN_PLACE)
    assert read_flac("a.flac").tags == ["GARBLE=me", "TITLE=A title"]


def test_part_never_replaces_the_whole():
    before = snapshot()
    run_failing("--skip=1", *IN_PLACE)
    run_failing("--skip=1", "-f", "a.flac", "-o", "a.flac")
    assert snapshot() == before


@pytest.mark.parametrize("offset", [30, 20000], ids=["MD5", "frame"])
def test_damaged_file_is_left_alone(offset):
    data = bytearray(Path("a.flac").read_bytes())
    data[offset] ^= 1
    Path("a.flac").write_bytes(data)
    run_failing(*IN_PLACE)
    run_failing("-t", "a.flac")
    assert snapshot() == {"a.flac": data}


@pytest.mark.parametrize(
    "event, action",
    [("write", GARBLE)]
    + [(event, errno.EIO) for event in ("write", "close", "sync_file", "sync_folder", "rename")],
)
def test_fault_keeps_the_original(event, action):
    before = snapshot()
    run_failing(*IN_PLACE, env=faults((event, 0, action)))
    assert snapshot() == before


def test_file_edited_meanwhile_is_kept():
    with stopped_at("sync_folder", *IN_PLACE) as process:
        with open("a.flac", "ab") as file:
            file.write(b"edit")
        edited = Path("a.flac").read_bytes()
        assert finish(process)[0] == 1
    assert snapshot() == {"a.flac": edited}


def test_kill_and_resume(audio):
    original = Path("a.flac").read_bytes()
    with stopped_at("rename", *IN_PLACE) as process:
        finish(process, signal.SIGKILL)
    assert Path("a.flac").read_bytes() == original
    run("--in-place", ".")
    assert files_under(".") == ["a.flac"] and os.path.getsize("a.flac") < len(original)
    assert_holds("a.flac", audio)

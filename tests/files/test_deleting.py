"""An input is deleted only once nothing in it can be lost."""

import errno
import os
from pathlib import Path

import pytest

from injection import (
    FLIP,
    GARBLE,
    assert_deleted_in_safe_order,
    faults,
    finish,
    snapshot,
    stopped_at,
)
from support import assert_holds, chunk, files_under, music, run, run_failing, write_wav

DELETE = ["-s", "--delete-input-file", "in.wav"]


def test_order_of_steps(audio, log):
    run(*DELETE, env=faults(log=log))
    assert_deleted_in_safe_order(log)
    assert files_under(".") == ["in.flac"]
    assert_holds("in.flac", audio)


def test_new_folders_are_synced_too(audio, log):
    run(*DELETE, "--output-dir=a/b", env=faults(log=log))
    assert log.read_text().split().count("sync_folder") == 3


def test_on_each_file_system(audio, file_system):
    run(*DELETE, env=faults(*file_system))
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize(
    "rule",
    [("decoder", 0, errno.ENOMEM), ("sync_file", 1, errno.EIO), ("write", 0, GARBLE)],
    ids=["verify", "sync", "read back"],
)
def test_failed_check_changes_nothing(audio, rule):
    before = snapshot()
    run_failing(*DELETE, "-T", "GARBLE=me", env=faults(rule))
    assert snapshot() == before


@pytest.mark.parametrize(
    "offset",
    [9, 13, 50, 4000, 30000, -1],
    ids=["block size", "frame size", "seek table", "padding", "frame", "last byte"],
)
def test_every_byte_on_the_disk_is_checked(audio, offset):
    run("in.wav", "-o", "clean.flac")
    rule = ("write", 0, FLIP - offset % os.path.getsize("clean.flac"))
    before = snapshot()
    run_failing(*DELETE, env=faults(rule))
    assert snapshot() == before


@pytest.mark.parametrize("offset", [7, 14, 46, 4000, 30000, -1])
def test_every_byte_of_ogg_is_checked(audio, offset):
    run("in.wav", "-o", "clean.oga")
    rule = ("write", 0, FLIP - offset % os.path.getsize("clean.oga"))
    before = snapshot()
    assert "read back" in run_failing(*DELETE, "--ogg", env=faults(rule))
    assert snapshot() == before


def test_long_file_is_checked_to_its_end():
    write_wav("in.wav", music(1_500_000))
    assert "read back" in run_failing(*DELETE, env=faults(("write", 0, FLIP - 3_000_000)))
    run(*DELETE)
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize("event", ["sync_folder", "unlink"])
def test_late_failure_keeps_both_files(audio, event):
    assert os.strerror(errno.EIO) in run_failing(*DELETE, env=faults((event, 1, errno.EIO)))
    assert files_under(".") == ["in.flac", "in.wav"]


def edit_and_restore_time():
    status = os.stat("in.wav")
    # The clock that stamps files ticks only every few milliseconds.
    while os.stat("in.wav").st_ctime_ns == status.st_ctime_ns:
        with open("in.wav", "r+b") as file:
            file.seek(1000)
            file.write(b"edit")
        os.utime("in.wav", ns=(status.st_atime_ns, status.st_mtime_ns))


def save_under_the_same_name():
    write_wav("new.wav", music(50000, seed=1))
    os.rename("new.wav", "in.wav")


@pytest.mark.parametrize("event", ["write", "sync_folder"])
@pytest.mark.parametrize("change", [edit_and_restore_time, save_under_the_same_name])
def test_input_that_changed_is_kept(audio, event, change):
    with stopped_at(event, *DELETE) as process:
        change()
        changed = Path("in.wav").read_bytes()
        status, said = finish(process)
    assert status == 1 and "changed" in said
    assert Path("in.wav").read_bytes() == changed


def test_input_is_kept_if_the_output_is_taken_away(audio):
    with stopped_at("sync_folder", *DELETE) as process:
        os.unlink("in.flac")
        assert finish(process)[0] == 1
    assert files_under(".") == ["in.wav"]


def assert_kept(*options, why):
    said = run(*DELETE, *options).stderr
    assert "not deleted" in said and why in said
    assert Path("in.wav").exists()


@pytest.mark.parametrize("option", ["--skip=1", "--until=-1"])
def test_audio_left_behind(audio, option):
    assert_kept(option, why="audio")


def test_audio_that_no_chunk_accounts_for(audio):
    Path("in.wav").write_bytes(Path("in.wav").read_bytes() * 2)
    assert_kept("--trust-chunk-sizes", why="some of its audio")


def test_input_whose_header_may_hold_more_than_is_read():
    Path("in.wav").write_bytes(b"PVF1\n1 8000 16\n" + bytes(200))
    assert_kept(why="may hold metadata")


@pytest.mark.parametrize("place", ["before", "after"])
@pytest.mark.parametrize("name", [b"bext", b"iXML", b"id3 "])
def test_metadata_left_behind(name, place):
    write_wav("in.wav", **{place: chunk(name, b"x" * 602)})
    assert_kept(why="metadata")


def test_metadata_that_is_kept_does_not_hold_the_input():
    write_wav("in.wav", before=chunk(b"bext", b"x" * 602))
    run(*DELETE, "--keep-foreign-metadata")
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize("options", [["-c"], ["-o", "/dev/null"]])
def test_output_that_is_not_a_file(audio, options):
    assert_kept(*options, why="not a file")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_linked_input(link):
    write_wav("real.wav")
    link("real.wav", "in.wav")
    assert_kept(why="linked")


def test_input_whose_name_is_now_the_output(audio):
    run("-0", "in.wav")
    before = Path("in.flac").read_bytes()
    run("-f", "--delete-input-file", "in.flac", "-o", "./in.flac")
    assert Path("in.flac").read_bytes() != before
    assert_holds("in.flac", audio)


def test_warning_as_error_leaves_no_output(audio):
    run_failing("-w", *DELETE, "--skip=1")
    assert files_under(".") == ["in.wav"]

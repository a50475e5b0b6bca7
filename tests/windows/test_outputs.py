"""Outputs appear whole, and the rules for deleting and replacing hold."""

import os
import stat
import subprocess
from pathlib import Path

import pytest

from support import (
    FLACUDA,
    assert_holds,
    files_under,
    music,
    run,
    run_failing,
    write_flac,
    write_wav,
)
from win32 import (
    GENERIC_READ,
    SHARE_READ,
    drafts,
    locked_folder,
    open_with,
    stalled,
    wait_until,
)

DELETE = "--delete-input-file"


def is_read_only(path):
    return bool(os.stat(path).st_file_attributes & stat.FILE_ATTRIBUTE_READONLY)


def test_a_killed_run_leaves_no_output_and_the_next_cleans_up(audio):
    with stalled("-o", "out.flac") as process:
        process.kill()
    assert not Path("out.flac").exists() and drafts()
    run("in.wav", "-o", "out.flac")
    assert files_under(".") == ["in.wav", "out.flac"]


def test_a_second_run_leaves_a_live_draft_alone(audio):
    with stalled("-o", "out.flac") as process:
        assert "another run is writing" in run_failing("in.wav", "-o", "out.flac")
        process.stdin.close()
        assert process.wait(60) == 0
    assert_holds("out.flac", music(400_000))


def test_a_file_that_takes_the_name_meanwhile_stays():
    with stalled("-o", "out.flac") as process:
        Path("OUT.flac").write_bytes(b"mine")
        process.stdin.close()
        assert process.wait(60) == 1
    assert files_under(".") == ["OUT.flac"] and Path("out.flac").read_bytes() == b"mine"


def test_an_output_that_a_player_has_open_stays(audio):
    Path("in.flac").write_bytes(b"old")
    with open_with("in.flac", GENERIC_READ, SHARE_READ):
        assert "cannot create in.flac" in run_failing("-f", DELETE, "in.wav")
    assert files_under(".") == ["in.flac", "in.wav"] and Path("in.flac").read_bytes() == b"old"


def test_an_input_that_a_player_has_open_stays(audio):
    with open_with("in.wav", GENERIC_READ, SHARE_READ):
        assert "another program has the file open" in run_failing(DELETE, "in.wav")
    assert files_under(".") == ["in.flac", "in.wav"]
    run(DELETE, "in.wav")
    assert files_under(".") == ["in.flac"]
    assert_holds("in.flac", audio)


def test_a_scanner_that_soon_lets_go_is_waited_for(audio):
    scanner = open_with("in.wav", GENERIC_READ, SHARE_READ)
    with subprocess.Popen([FLACUDA, "-s", DELETE, "in.wav"]) as process, scanner:
        wait_until(Path("in.flac").exists)
    assert process.returncode == 0 and files_under(".") == ["in.flac"]


def test_an_input_that_is_locked(audio):
    with open_with("in.wav", GENERIC_READ, 0):
        assert "another program has the file open" in run_failing("in.wav")


def test_a_folder_that_is_locked_fails_the_run_but_not_the_rest():
    write_wav("music/locked/a.wav")
    write_wav("music/open/b.wav")
    with locked_folder("music\\locked"):
        assert "music/locked: " in run_failing("--output-dir=out", "music")
    assert files_under("out") == ["open/b.flac"]


@pytest.mark.parametrize("earlier_run", [False, True])
def test_a_read_only_input_is_deleted(audio, earlier_run):
    os.chmod("in.wav", stat.S_IREAD)
    if earlier_run:
        run("in.wav")
    run(DELETE, "in.wav")
    assert files_under(".") == ["in.flac"] and is_read_only("in.flac")


def test_a_read_only_file_is_recompressed_and_keeps_its_time():
    audio = write_flac("a.flac")
    before = os.path.getsize("a.flac")
    os.utime("a.flac", ns=(0, 10**18 + 1234500))
    os.chmod("a.flac", stat.S_IREAD)
    run("--in-place", "-8", "a.flac")
    assert_holds("a.flac", audio)
    assert os.path.getsize("a.flac") < before and is_read_only("a.flac")
    assert os.stat("a.flac").st_mtime_ns == 10**18 + 1234500


def test_hard_links_are_one_file():
    audio = write_flac("a.flac")
    os.link("a.flac", "b.wav")
    assert "input itself" in run_failing("-df", "a.flac", "-o", "b.wav")
    assert "it is linked" in run("--in-place", "a.flac").stderr
    assert_holds("a.flac", audio)


def test_files_with_the_same_size_and_time_are_not():
    audio = write_flac("a.flac")
    Path("b.wav").write_bytes(Path("a.flac").read_bytes())
    for name in ("a.flac", "b.wav"):
        os.utime(name, (10**9, 10**9))
    run("-df", "a.flac", "-o", "b.wav")
    assert Path("b.wav").read_bytes().startswith(b"RIFF")
    assert_holds("a.flac", audio)


def test_outputs_get_their_inputs_time_unless_told_not_to(audio):
    os.utime("in.wav", (10**9, 10**9))
    run("in.wav")
    run("-d", "in.flac", "-o", "back.wav")
    run("--no-preserve-modtime", "in.wav", "-o", "now.flac")
    assert os.path.getmtime("back.wav") == 10**9 < os.path.getmtime("now.flac")


def test_an_album_waits_and_appears_together():
    for number in range(40):
        write_wav(f"in/{number}.wav", music(20000, seed=number))
        os.chmod(f"in/{number}.wav", stat.S_IREAD)
    run("--replay-gain", DELETE, "in")
    assert files_under("in") == sorted(f"{number}.flac" for number in range(40))

"""An output that exists counts as done only if it is this input's finished work."""

import errno
import os
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from injection import faults, finish, snapshot, stopped_at
from support import assert_holds, chunk, files_under, music, read_flac, run, run_failing, write_wav

SKIP = ["--skip-existing", "in.wav"]
DELETE = ["--delete-input-file", "in.wav"]
PICTURE = "--picture=3|-->|||http://example.org/cover.png"


def edit(change):
    Path("in.flac").write_bytes(change(Path("in.flac").read_bytes()))


def copy_time():
    status = os.stat("in.wav")
    os.utime("in.flac", ns=(status.st_atime_ns, status.st_mtime_ns))


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def encode_instead(audio, **options):
    write_wav("other.wav", audio, **options)
    run("-f", "other.wav", "-o", "in.flac")


def one_sample_off():
    audio = music(50000)
    audio[25000, 1] += 1
    return audio


SPOILERS = {
    "empty": lambda: edit(lambda data: b""),
    "not FLAC": lambda: edit(lambda data: Path("in.wav").read_bytes()),
    "header alone": lambda: edit(lambda data: data[: -len(read_flac("in.flac").frames)]),
    "cut": lambda: edit(lambda data: data[:-2000]),
    "zeroed end": lambda: edit(lambda data: data[:-4096] + bytes(4096)),
    "flipped bit": lambda: edit(lambda data: flip(data, 30000)),
    "wrong MD5": lambda: edit(lambda data: flip(data, 30)),
    "other sample": lambda: encode_instead(one_sample_off()),
    "shorter": lambda: encode_instead(music(50000)[:-1]),
    "longer": lambda: encode_instead(music(50000)[[*range(50000), 0]]),
    "other rate": lambda: encode_instead(music(50000), rate=48000),
}


@pytest.mark.parametrize("options", [SKIP, DELETE, [*SKIP, "-f"], [*SKIP, *DELETE[:1]]])
@pytest.mark.parametrize("spoiler", SPOILERS)
def test_anything_else_fails_and_is_left_alone(audio, spoiler, options):
    run("in.wav")
    SPOILERS[spoiler]()
    os.utime("in.flac", (1, 1))
    before = snapshot()
    said = run(*options, status=1).stderr
    assert "in.wav: the output exists, but" in said and "in.flac" in said
    assert snapshot() == before


@pytest.mark.parametrize("spoiler", ["empty", "header alone", "cut", "zeroed end", "shorter"])
def test_time_stamp_that_outlived_the_data(audio, spoiler):
    run("in.wav")
    SPOILERS[spoiler]()
    copy_time()
    run(*SKIP, status=1)


@pytest.mark.parametrize("spoiler", ["flipped bit", "other sample"])
def test_time_stamps_never_spare_a_deletion_the_check(audio, spoiler):
    run("in.wav")
    SPOILERS[spoiler]()
    copy_time()
    run(*DELETE, status=1)
    assert Path("in.wav").exists()


def test_input_edited_behind_its_old_time_stamp(audio):
    run("in.wav")
    old = os.stat("in.wav")
    while os.stat("in.wav").st_ctime_ns <= os.stat("in.flac").st_ctime_ns:
        write_wav("in.wav", one_sample_off())
        os.utime("in.wav", ns=(old.st_atime_ns, old.st_mtime_ns))
    assert "other audio" in run_failing(*SKIP)


@pytest.mark.parametrize("level", ["-5", "-9"])
def test_time_stamps_spare_a_skip_most_of_the_reading(log, level):
    write_wav("in.wav", music(2_000_000))
    run(level, "in.wav")
    run(*SKIP, env=faults(log=log))
    with_stamps = log.read_text().split().count("read")
    os.utime("in.flac", (1, 1))
    run(*SKIP, env=faults(log=log))
    assert log.read_text().split().count("read") > 3 * with_stamps


def test_other_audio_of_the_same_length_and_time(audio):
    encode_instead(music(50000, seed=1))
    copy_time()
    assert "other audio" in run_failing(*SKIP)


@pytest.mark.parametrize("options", [[], ["--no-md5-sum"], ["--no-preserve-modtime"]])
def test_finished_work_is_skipped_whatever_its_time(audio, options):
    run(*options, "in.wav")
    os.utime("in.flac", (1, 1))
    before = snapshot()
    assert "skipped" in run(*SKIP).stderr
    assert snapshot() == before


def test_part_is_done_only_for_that_part(audio):
    run("--skip=10", "--until=+100", "in.wav")
    run("--skip=10", "--until=+100", *SKIP)
    run("--skip=11", "--until=+100", *SKIP, status=1)


def test_skip_does_not_repeat_the_warnings():
    write_wav("in.wav", before=chunk(b"bext", b"x" * 602))
    assert "bext" in run("in.wav").stderr
    assert run("-s", "-w", *SKIP).stderr == ""


def test_deleting_goes_on_after_a_kill(audio, log):
    with stopped_at("unlink", *DELETE) as process:
        finish(process, signal.SIGKILL)
    finished = Path("in.flac").read_bytes()
    assert "now deleted" in run(*DELETE, env=faults(log=log)).stderr
    assert snapshot() == {"in.flac": finished}
    events = log.read_text().split()
    assert events.index("sync_file") < events.index("decoder") < events.index("sync_folder")
    assert events[-1] == "unlink" and "write" not in events


def test_output_that_cannot_be_synced_keeps_the_input(audio):
    run("in.wav")
    run_failing(*DELETE, env=faults(("sync_file", 1, errno.EIO)))
    assert files_under(".") == ["in.flac", "in.wav"]


@pytest.mark.parametrize("option", ["-TTITLE=Song", PICTURE, "--keep-foreign-metadata"])
def test_deletion_needs_all_that_this_run_would_write(audio, option):
    run("-TTITLE=Another", "in.wav")
    before = snapshot()
    assert "lacks some of the tags" in run_failing(option, *DELETE)
    run(option, *SKIP)
    assert snapshot() == before
    run("-f", option, "in.wav")
    run(option, *DELETE)
    assert files_under(".") == ["in.flac"]


def test_output_of_flac_with_tags_of_its_own_will_do(audio):
    subprocess.run(["flac", "-s", "-TRATING=5", "in.wav"], check=True)
    run(*DELETE)
    assert files_under(".") == ["in.flac"] and read_flac("in.flac").tags == ["RATING=5"]
    assert_holds("in.flac", audio)


@pytest.mark.parametrize("missing", [0, 1])
def test_deletion_finds_each_of_many_pictures(audio, missing):
    run("in.wav")
    sound = Path("in.flac").read_bytes()
    bodies = [struct.pack(">8II", 3, 0, 0, 0, 0, 0, 0, 4, number) for number in range(60000)]
    pictures = [b"\6\0\0\x24" + body for body in bodies]
    Path("a.flac").write_bytes(sound[:42] + b"".join(pictures) + sound[42:])
    Path("b.flac").write_bytes(sound[:42] + b"".join(pictures[missing:][::-1]) + sound[42:])
    run("--delete-input-file", "a.flac", "-o", "b.flac", status=missing)
    assert Path("a.flac").exists() == bool(missing)


def test_input_with_something_left_behind_stays():
    write_wav("in.wav", before=chunk(b"bext", b"x" * 602))
    for _ in range(2):
        assert "not deleted" in run(*DELETE).stderr
    assert files_under(".") == ["in.flac", "in.wav"]


def test_dry_run_deletes_nothing(audio):
    run("in.wav")
    assert b"in.wav" in run("--dry-run", *DELETE).stdout
    assert files_under(".") == ["in.flac", "in.wav"]


@pytest.mark.parametrize("options", [SKIP, DELETE])
def test_input_that_is_gone(audio, options):
    run(*DELETE)
    assert "skipped" in run(*options).stderr
    SPOILERS["cut"]()
    assert "not a whole FLAC file" in run_failing(*options)
    os.unlink("in.flac")
    assert "cannot open" in run_failing(*options)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_input_is_never_deleted_for_itself(audio, link):
    run(*DELETE)
    os.mkdir("out")
    link(os.path.abspath("in.flac"), "out/in.flac")
    run("--delete-input-file", "--output-dir=out", "in.flac", status=1)
    run("--delete-input-file", "--skip-existing", "--output-dir=out", "in.flac")
    assert_holds("in.flac", audio)


def test_two_copies_are_not_deleted_for_each_other(audio):
    run("in.wav", "-o", "a.flac")
    run("in.wav", "-o", "b.flac")
    os.mkdir("out")
    os.symlink("../b.flac", "out/a.flac")
    os.symlink("../a.flac", "out/b.flac")
    run_failing("--delete-input-file", "--output-dir=out", "a.flac", "b.flac")
    assert Path("a.flac").exists() and Path("b.flac").exists()

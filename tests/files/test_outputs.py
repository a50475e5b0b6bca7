"""Names, and who may have them."""

import errno
import os
import stat
import subprocess
from pathlib import Path

import pytest

from injection import NO_TMPFILE, faults, finish, snapshot, started, stopped_at
from support import assert_holds, files_under, music, read_flac, run, run_failing, write_wav


def test_longest_name(audio, file_system):
    name = "é" * 125 + ".flac"
    assert len(name.encode()) == 255
    for _ in ("new", "replacing"):
        run("-f", "in.wav", "-o", name, env=faults(*file_system))
    assert files_under(".") == ["in.wav", name]
    assert_holds(name, audio)


def test_ordinary_run_does_not_sync_or_verify(audio, log):
    run("in.wav", env=faults(log=log))
    events = log.read_text().split()
    assert "write" in events and not {"sync_file", "sync_folder", "decoder"} & set(events)


def test_null_device(audio):
    # Through a link, so that a mistake could not replace the machine's own.
    os.symlink("/dev/null", "null")
    run("-w", "in.wav", "-o", "null")
    assert os.readlink("null") == "/dev/null" and files_under(".") == ["in.wav", "null"]


def test_fifos(audio):
    os.mkfifo("source.wav")
    os.mkfifo("sink")
    with started("-f", "source.wav", "-o", "sink") as process:
        with subprocess.Popen(["cp", "in.wav", "source.wav"]):
            Path("out.flac").write_bytes(Path("sink").read_bytes())
        status, said = finish(process)
    assert status == 0 and "MD5" in said
    assert stat.S_ISFIFO(os.lstat("sink").st_mode)
    assert_holds("out.flac", audio)


@pytest.mark.parametrize("how", [["-c"], ["-o", "/dev/stdout"]])
def test_stdout_that_can_seek_gets_the_whole_header(audio, how):
    run("in.wav")
    with open("both", "wb", buffering=0) as output:
        output.write(b"before")
        run("-w", *how, "in.wav", stdout=output)
        output.write(b"after")
    assert Path("both").read_bytes() == b"before" + Path("in.flac").read_bytes() + b"after"


def test_stdout_that_appends(audio):
    with open("out.flac", "ab") as output:
        assert "MD5" in run("-c", "in.wav", stdout=output).stderr
    assert read_flac("out.flac").md5 == bytes(16)
    assert_holds("out.flac", audio)


def test_linked_output_is_written_through(audio):
    os.mkdir("elsewhere")
    os.symlink("elsewhere/real.flac", "out.flac")
    assert "link" in run_failing("-f", "in.wav", "-o", "out.flac")
    Path("elsewhere/real.flac").write_bytes(b"old")
    assert "exists" in run_failing("in.wav", "-o", "out.flac")
    run("-f", "in.wav", "-o", "out.flac")
    assert Path("out.flac").is_symlink()
    assert_holds("elsewhere/real.flac", audio)


def test_output_that_appears_meanwhile_is_kept(audio, file_system):
    with stopped_at("close", "in.wav", rules=file_system) as process:
        Path("in.flac").write_bytes(b"someone else's")
        before = {name: data for name, data in snapshot().items() if name[0] != "."}
        assert finish(process)[0] == 1
    assert snapshot() == before


def test_two_runs_on_one_output(audio, file_system):
    other = write_wav("other.wav", music(seed=1))
    with stopped_at("write", "in.wav", "-o", "out.flac", rules=file_system) as first:
        second = run("other.wav", "-o", "out.flac", env=faults(*file_system), status=None)
        assert sorted([finish(first)[0], second.returncode]) == [0, 1]
    assert files_under(".") == ["in.wav", "other.wav", "out.flac"]
    assert_holds("out.flac", audio if second.returncode else other)


def test_run_never_publishes_the_draft_of_another(audio):
    write_wav("other.wav", music(seed=1))
    rules = [NO_TMPFILE, ("lock", 0, errno.ENOLCK)]
    with (
        stopped_at("close", "other.wav", "-o", "out.flac", rules=rules) as first,
        stopped_at("write", "in.wav", "-o", "out.flac", rules=rules) as second,
    ):
        status, said = finish(first)
        assert status == 1 and "another run" in said and not Path("out.flac").exists()
        assert finish(second)[0] == 0
    assert_holds("out.flac", audio)


def test_two_inputs_with_one_output():
    for name in ("a/x.wav", "b/x.wav", "b/y.wav"):
        write_wav(name)
    assert "same output" in run_failing("-f", "--output-dir=out", "a", "b")
    assert files_under("out") == ["y.flac"]


@pytest.mark.parametrize("output_exists", [False, True])
def test_one_output_under_two_names_loses_nothing(output_exists):
    inputs = {"a/x.wav": music(seed=1), "b/x.wave": music(seed=2)}
    os.mkdir("a")
    os.symlink("a", "b")
    for name, audio in inputs.items():
        write_wav(name, audio)
    if output_exists:
        Path("a/x.flac").write_bytes(b"old")
    run_failing("-f", "--delete-input-file", *inputs)
    deleted = [name for name in inputs if not Path(name).exists()]
    assert len(deleted) == (0 if output_exists else 1)
    for name in deleted:
        assert_holds("a/x.flac", inputs[name])


@pytest.mark.parametrize("spelling", ["in.flac", "./in.flac"])
def test_output_that_is_another_input(audio, spelling):
    other = write_wav("other.wav", music(seed=1))
    run("other.wav", "-o", "in.flac")
    run_failing("-f", "in.wav", spelling, "other.wav")
    assert_holds("in.flac", other)


def test_output_that_is_an_input_with_an_output_elsewhere(audio):
    os.mkdir("out")
    run("in.wav", "-o", "out/in.flac")
    write_wav("in.wav", music(seed=1))
    os.symlink("out/in.flac", "other.flac")
    assert "would replace the input" in run_failing(
        "-f", "--output-dir=out", "in.wav", "other.flac"
    )
    assert_holds("out/in.flac", audio)


def test_input_listed_twice_is_encoded_once(audio):
    run("in.wav", "in.wav")
    assert_holds("in.flac", audio)


def test_wav_is_never_its_own_output(audio):
    before = snapshot()
    run_failing("-f", "in.wav", "-o", "./in.wav")
    with open("in.wav", "ab") as output:
        run_failing("-c", "in.wav", stdout=output)
    assert snapshot() == before


def test_dry_run_touches_nothing(audio):
    run("--dry-run", "--delete-input-file", "--output-dir=out", "in.wav")
    assert os.listdir() == ["in.wav"]

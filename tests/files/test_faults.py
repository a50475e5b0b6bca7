"""Whatever goes wrong, the folder ends with a complete file or as it began."""

import errno
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from injection import NO_TMPFILE, SHORT, faults, finish, snapshot, started, stopped_at
from support import assert_holds, files_under, music, run, run_failing, wav_bytes, write_wav

ENCODE = ["-f", "in.wav", "-o", "out.flac"]


@pytest.fixture(params=["new", "replacing"])
def before(request, audio):
    if request.param == "replacing":
        Path("out.flac").write_bytes(b"the old output")
    return snapshot()


@pytest.mark.parametrize(
    "event, error", [("write", errno.ENOSPC), ("write", errno.EIO), ("close", errno.EDQUOT)]
)
def test_failed_write_or_close(before, file_system, event, error):
    said = run_failing(*ENCODE, env=faults(*file_system, (event, 1, error)))
    assert os.strerror(error) in said and "out.flac" in said
    assert snapshot() == before


def test_each_write_is_checked(log):
    write_wav("in.wav", music(1_500_000))
    run("in.wav", "-o", "/dev/null", env=faults(log=log))
    writes = log.read_text().split().count("write")
    assert writes > 1
    for nth in sorted({1, 2, writes // 2 + 1, writes}):
        run_failing(*ENCODE, env=faults(("write", nth, errno.ENOSPC)))
        assert files_under(".") == ["in.wav"]


def test_failed_naming(before, file_system):
    rules = [(event, 0, errno.ENOSPC) for event in ("link", "rename", "rename_new")]
    assert os.strerror(errno.ENOSPC) in run_failing(*ENCODE, env=faults(*file_system, *rules))
    assert snapshot() == before


def test_file_size_limit(before):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    assert os.strerror(errno.EFBIG) in run_failing(*ENCODE, preexec_fn=limit)
    assert snapshot() == before


def test_full_device(audio):
    assert os.strerror(errno.ENOSPC) in run_failing("in.wav", "-o", "/dev/full")


def test_short_and_interrupted_writes_are_completed(audio):
    run(*ENCODE, env=faults(("write", 0, SHORT), ("write", 2, errno.EINTR)))
    assert_holds("out.flac", audio)


def test_failed_stdout_is_taken_back(audio):
    with open("out.flac", "wb") as output:
        run_failing("-c", "in.wav", stdout=output, env=faults(("close", 1, errno.EIO)))
    assert Path("out.flac").stat().st_size == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal(before, file_system, number):
    arguments = ["-f", "-", "-o", "out.flac"]
    with started(*arguments, stdin=subprocess.PIPE, env=faults(*file_system), bufsize=0) as process:
        # This is more than a pipe holds, so the output is open by the time it is taken.
        process.stdin.write(wav_bytes(music(400_000))[:1_000_000])
        assert finish(process, number)[0] == -number
    assert snapshot() == before


def test_signal_that_also_ends_the_writer(before):
    raw = ["--force-raw-format", "--endian=little", "--sign=signed", "--channels=1", "--bps=16"]
    arguments = [*raw, "--sample-rate=8000", "-f", "-", "-o", "out.flac"]
    with started(*arguments, stdin=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(bytes(1_000_000))
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert finish(process)[0] == -signal.SIGINT
    assert snapshot() == before


def test_signal_while_the_reader_stalls():
    write_wav("in.wav", music(400_000))
    with started("-c", "in.wav", stdout=subprocess.PIPE) as process:
        assert process.stdout.read(4) == b"fLaC"
        assert finish(process, signal.SIGTERM)[0] == -signal.SIGTERM


def test_closed_pipe():
    write_wav("in.wav", music(400_000))
    with started("-c", "--delete-input-file", "in.wav", stdout=subprocess.PIPE) as process:
        assert process.stdout.read(4) == b"fLaC"
        process.stdout.close()
        status, said = finish(process)
    assert status == 1 and os.strerror(errno.EPIPE) in said
    assert files_under(".") == ["in.wav"]


@pytest.mark.parametrize("event", ["created", "close"])
def test_kill(audio, before, file_system, event):
    with stopped_at(event, *ENCODE, rules=file_system) as process:
        finish(process, signal.SIGKILL)
    assert {name: data for name, data in snapshot().items() if name[0] != "."} == before
    run(*ENCODE, env=faults(*file_system))
    assert files_under(".") == ["in.wav", "out.flac"]
    assert_holds("out.flac", audio)


@pytest.mark.parametrize("next_run", ["-f", "--skip-existing"])
def test_kill_just_before_replacing(audio, next_run):
    run(*ENCODE)
    with stopped_at("rename", *ENCODE) as process:
        finish(process, signal.SIGKILL)
    assert len(files_under(".")) == 3
    run(next_run, "in.wav", "-o", "out.flac")
    assert files_under(".") == ["in.wav", "out.flac"]


def test_killed_draft_of_a_read_only_input(audio):
    Path("in.wav").chmod(0o444)
    with stopped_at("rename", *ENCODE, rules=[NO_TMPFILE]) as process:
        finish(process, signal.SIGKILL)
    run(*ENCODE, env=faults(NO_TMPFILE))
    assert files_under(".") == ["in.wav", "out.flac"]


@pytest.mark.parametrize("offset", [-100_000, 0, 4000], ids=["shrinks", "changes", "grows"])
def test_input_that_changes(before, offset):
    os.utime("in.wav", (0, 0))
    with stopped_at("created", *ENCODE) as process:
        with open("in.wav", "r+b") as file:
            file.seek(1000)
            file.write(b"edit")
            file.truncate(len(before["in.wav"]) + offset)
        before = before | {"in.wav": Path("in.wav").read_bytes()}
        status, said = finish(process)
    assert status == 1 and "in.wav" in said
    assert snapshot() == before

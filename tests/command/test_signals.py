"""However the process is stopped, it leaves nothing half done."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support import FLACUDA, assert_holds, files_under, music, run, wav_bytes, write_wav

LONG_AUDIO = music(500000)
LONG_WAV = wav_bytes(LONG_AUDIO)


def start_and_stall(disposition, number):
    """Starts an encoding, and returns once it has read more than a pipe can hold."""
    process = subprocess.Popen(
        [FLACUDA, "-s", "-", "-o", "out.flac"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, disposition),
    )
    process.stdin.write(LONG_WAV[:-4000])
    process.stdin.flush()
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_cleans_up_and_then_kills(number):
    with start_and_stall(signal.SIG_DFL, number) as process:
        process.send_signal(number)
        assert process.wait(timeout=60) == -number
    assert files_under(".") == []


def test_a_signal_that_was_ignored_stays_ignored():
    with start_and_stall(signal.SIG_IGN, signal.SIGHUP) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(LONG_WAV[-4000:], timeout=60)
    assert process.returncode == 0
    assert_holds("out.flac", LONG_AUDIO)


@pytest.mark.usefixtures("audio")
@pytest.mark.parametrize("option", ["-c", "--json"])
def test_a_closed_pipe_is_an_error(option):
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in run(option, "in.wav", stdout=writer, status=1).stderr
    os.close(writer)
    assert set(files_under(".")) <= {"in.wav", "in.flac"}


@pytest.mark.usefixtures("audio")
def test_a_limit_on_file_size_is_an_error():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    assert "too large" in run("in.wav", preexec_fn=limit, status=1).stderr
    assert files_under(".") == ["in.wav"]


def test_messages_do_not_land_in_an_output_when_standard_error_is_closed():
    audio = write_wav("long.wav", LONG_AUDIO)
    missing = [f"{index}.wav" for index in range(50)]
    run("long.wav", *missing, preexec_fn=lambda: os.closerange(0, 3), status=1)
    assert b"flacuda:" not in Path("long.flac").read_bytes()
    assert_holds("long.flac", audio)

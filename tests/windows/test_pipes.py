"""Pipes and devices carry every byte as it is."""

import ctypes
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from support import FLACUDA, assert_holds, files_under, music, run, wav_bytes, write_flac, write_wav
from win32 import (
    FILE_APPEND_DATA,
    as_file,
    check,
    handle_of,
    kernel32,
    open_with,
)

# Text mode would change the first two bytes, and stop at the third.
AWKWARD = np.tile([[0x0A0D, 0x1A0A]], (50000, 1))


@contextmanager
def named_pipe():
    duplex, name = 3, f"\\\\.\\pipe\\flacuda-{os.getpid()}"
    with as_file(kernel32.CreateNamedPipeW(name, duplex, 0, 1, 4096, 4096, 0, None), "r+b") as pipe:
        yield name, pipe


def test_standard_input_and_output():
    flac = run("-", input=wav_bytes(AWKWARD)).stdout
    assert run("-d", "-", input=flac).stdout == wav_bytes(AWKWARD)


def test_a_tag_from_standard_input(audio):
    run("--tag-from-file=A=-", "in.wav", input=b"before\x1aafter")
    assert b"A=before\x1aafter" in Path("in.flac").read_bytes()


def test_a_write_of_no_bytes_is_not_the_end():
    wav = wav_bytes(AWKWARD)
    command = [FLACUDA, "-s", "--ignore-chunk-sizes", "-", "-o", "out.flac"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(wav[:100044])
        written = ctypes.c_ulong()
        check(kernel32.WriteFile(handle_of(process.stdin), b"", 0, ctypes.byref(written), None))
        process.stdin.write(wav[100044:])
    assert_holds("out.flac", AWKWARD)


def test_from_a_named_pipe():
    with named_pipe() as (name, pipe), subprocess.Popen([FLACUDA, "-s", name, "-o", "out.flac"]):
        kernel32.ConnectNamedPipe(handle_of(pipe), None)
        pipe.write(wav_bytes(AWKWARD))
        pipe.close()
    assert_holds("out.flac", AWKWARD)


def test_to_a_named_pipe():
    write_flac("in.flac", AWKWARD)
    with named_pipe() as (name, pipe), subprocess.Popen([FLACUDA, "-sd", "in.flac", "-o", name]):
        kernel32.ConnectNamedPipe(handle_of(pipe), None)
        assert pipe.read() == wav_bytes(AWKWARD)


def test_a_reader_that_ends_is_an_error():
    write_wav("in.wav", music(500_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([FLACUDA, "-c", "in.wav"], **pipes) as process:
        process.stdout.close()
        assert b"Broken pipe" in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.parametrize("name", ["NUL", "nul"])
def test_the_null_device_keeps_the_input(audio, name):
    assert run("-s", "in.wav", "-o", name).stderr == ""
    assert "not deleted" in run("--delete-input-file", "in.wav", "-o", name).stderr
    assert files_under(".") == ["in.wav"]


def test_the_null_device_is_no_terminal(audio):
    assert run("-s", "-c", "in.wav", stdout=subprocess.DEVNULL).stderr == ""


def test_a_file_that_only_appends():
    audio = write_flac("in.flac")
    Path("out").write_bytes(b"first")
    with open_with("out", FILE_APPEND_DATA | 0x100080, 3, "ab") as out:
        run("-dc", "in.flac", stdout=out)
    assert Path("out").read_bytes() == b"first" + wav_bytes(audio)


def test_the_pipes_and_redirections_of_cmd(audio):
    command = os.path.normpath(FLACUDA)
    subprocess.run(f'"{command}" -sc in.wav > out.flac', shell=True, check=True)
    subprocess.run(f'"{command}" -sd - < out.flac > back.wav', shell=True, check=True)
    assert_holds("out.flac", audio)
    assert Path("back.wav").read_bytes() == Path("in.wav").read_bytes()

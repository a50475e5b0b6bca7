"""Ctrl-C, and what a console shows."""

import ctypes
import re
import signal
import struct
import subprocess
import sys
import time

import pytest

from support import FLACUDA, files_under, music, pcm_bytes, run, write_wav
from win32 import (
    GENERIC_READ,
    GENERIC_WRITE,
    SHARE_READ,
    SHARE_WRITE,
    check,
    handle_of,
    kernel32,
    open_with,
    stalled,
    wait_until,
)

STATUS_CONTROL_C_EXIT = 0xC000013A
WAITER = "import signal; signal.signal(signal.SIGINT, lambda *_: None); print(); open(0).read()"


@pytest.fixture
def console():
    """The screen of a new console, to which this process and its children belong."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    hidden = subprocess.CREATE_NO_WINDOW
    with subprocess.Popen([sys.executable, "-uc", WAITER], creationflags=hidden, **pipes) as owner:
        owner.stdout.readline()
        kernel32.FreeConsole()
        check(kernel32.AttachConsole(owner.pid))
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        rights, sharing = GENERIC_READ | GENERIC_WRITE, SHARE_READ | SHARE_WRITE
        with open_with("CONOUT$", rights, sharing, "wb") as screen:
            yield screen
        kernel32.FreeConsole()
        signal.signal(signal.SIGINT, handler)


def lines_on(screen):
    info = ctypes.create_string_buffer(22)
    check(kernel32.GetConsoleScreenBufferInfo(handle_of(screen), info))
    width, _, _, last_row = struct.unpack_from("4h", info)
    count = width * (last_row + 1)
    text, got = ctypes.create_unicode_buffer(count + 1), ctypes.byref(ctypes.c_ulong())
    check(kernel32.ReadConsoleOutputCharacterW(handle_of(screen), text, count, 0, got))
    rows = (text.value[at : at + width].rstrip() for at in range(0, count, width))
    return [row for row in rows if row]


def press_ctrl_c():
    check(kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0))


def test_ctrl_c_while_the_input_stalls(console):
    with stalled("-o", "out.flac") as process:
        press_ctrl_c()
        assert process.wait(60) == STATUS_CONTROL_C_EXIT
        assert b"interrupted after 0 of 1 file" in process.stderr.read()
    assert files_under(".") == []


def test_ctrl_c_that_ends_the_sender_too(console):
    with stalled("-o", "out.flac") as process:
        press_ctrl_c()
        process.stdin.close()
        assert process.wait(60) == STATUS_CONTROL_C_EXIT
    assert files_under(".") == []


def test_ctrl_c_while_the_output_stalls(console):
    write_wav("in.wav", music(500_000))
    with subprocess.Popen(
        [FLACUDA, "-c", "in.wav"], stdout=subprocess.PIPE, stderr=console
    ) as process:
        process.stdout.read(10000)
        press_ctrl_c()
        assert process.wait(60) == STATUS_CONTROL_C_EXIT
    assert lines_on(console) == ["flacuda: interrupted after 0 of 1 file"]


def test_the_progress_line_is_shown_and_then_erased(console):
    def shows_progress():
        process.stdin.write(pcm_bytes(music(400_000)))
        time.sleep(0.1)
        return lines_on(console)

    with stalled("-0", "-o", "out.flac", stderr=console) as process:
        wait_until(shows_progress)
        (line,) = lines_on(console)
        assert re.fullmatch(r"0/1 files, \d+ MB, \d+ MB/s.*", line)
        process.stdin.close()
        assert process.wait(60) == 0
    summary = "".join(lines_on(console))
    assert summary.startswith("flacuda: 1 file, ") and summary.endswith("cpu")


def test_names_are_shown_whatever_the_code_page(console):
    check(kernel32.SetConsoleOutputCP(437))
    write_wav("Привет.wav")
    run("--dry-run", "-s", "Привет.wav", stdout=console)
    run("-s", "Ελλάδα.wav", stderr=console, status=1)
    plan, message = lines_on(console)
    assert plan == "encode Привет.wav -> Привет.flac"
    assert message.startswith("flacuda: Ελλάδα.wav: cannot open")
    assert kernel32.GetConsoleOutputCP() == 437


def test_audio_is_not_written_to_a_console(console, audio):
    assert "is a terminal" in run("-c", "in.wav", stdout=console, status=2).stderr

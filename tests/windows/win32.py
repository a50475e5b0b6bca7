"""What the tests need of Windows, beyond Python's library."""

import ctypes
import msvcrt
import os
import subprocess
import time
from contextlib import contextmanager
from ctypes import wintypes
from pathlib import Path

from support import FLACUDA, music, wav_bytes

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateFileW.restype = kernel32.CreateNamedPipeW.restype = ctypes.c_ssize_t

GENERIC_READ, GENERIC_WRITE, FILE_APPEND_DATA = 1 << 31, 1 << 30, 4
SHARE_READ, SHARE_WRITE = 1, 2
OPEN_EXISTING = 3


def check(result):
    if result in (0, -1):
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def as_file(handle, mode):
    return os.fdopen(msvcrt.open_osfhandle(check(handle), 0), mode, buffering=0)


def open_with(path, rights, sharing, mode="rb"):
    rights = wintypes.DWORD(rights)
    return as_file(kernel32.CreateFileW(path, rights, sharing, None, OPEN_EXISTING, 0, None), mode)


@contextmanager
def locked_folder(path):
    list_folder, backup_semantics = 1, 1 << 25
    opened = kernel32.CreateFileW(path, list_folder, 0, None, OPEN_EXISTING, backup_semantics, None)
    handle = wintypes.HANDLE(check(opened))
    yield
    kernel32.CloseHandle(handle)


def handle_of(file):
    return wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno()))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def drafts():
    return list(Path().glob(".flacuda-*.tmp"))


@contextmanager
def stalled(*arguments, **options):
    """A command that has begun its output, and waits for the rest of its standard input."""
    wav = bytearray(wav_bytes(music(400_000)))
    wav[4:8] = wav[40:44] = b"\xff" * 4
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen([FLACUDA, "-", *arguments], **options) as process:
        try:
            process.stdin.write(wav)
            process.stdin.flush()
            wait_until(drafts)
            yield process
        finally:
            process.kill()

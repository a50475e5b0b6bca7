"""An output is open to no more people than its input.

Of a file's list, Wine keeps only its owner's rights and everyone's. access_lists.c has the rest.
"""

import ctypes
import subprocess
from ctypes import byref, c_void_p, c_wchar_p
from pathlib import Path

import pytest

from support import run, write_flac, write_wav
from win32 import check, drafts, stalled

advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)
OWNER, LIST = 1, 4


def describe(path, part):
    """In SDDL."""
    descriptor, text, needed = ctypes.create_string_buffer(4096), c_wchar_p(), ctypes.c_ulong()
    check(advapi32.GetFileSecurityW(str(path), part, descriptor, 4096, byref(needed)))
    to_text = advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW
    check(to_text(descriptor, 1, part, byref(text), None))
    return text.value


def set_access(path, *, public):
    flags = "OICI" if Path(path).is_dir() else ""
    owner = describe(path, OWNER).removeprefix("O:")
    text = f"D:P(A;{flags};FA;;;{owner})" + public * f"(A;{flags};FR;;;WD)"
    descriptor = c_void_p()
    from_text = advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
    check(from_text(text, 1, byref(descriptor), None))
    check(advapi32.SetFileSecurityW(path, LIST, descriptor))
    assert is_public(path) == public


def is_public(path):
    return ";WD)" in describe(path, LIST)


@pytest.fixture(autouse=True)
def in_public_folder(in_empty_folder):
    set_access(".", public=True)


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("options", [[], ["--no-preserve-modtime"], ["--delete-input-file"]])
def test_an_output_is_as_open_as_its_input(audio, public, options):
    set_access("in.wav", public=public)
    run(*options, "in.wav")
    assert is_public("in.flac") == public


@pytest.mark.parametrize("public", [False, True])
def test_a_file_on_standard_input(audio, public):
    set_access("in.wav", public=public)
    with open("in.wav", "rb") as file:
        run("-", "-o", "out.flac", stdin=file, stdout=subprocess.DEVNULL)
    assert is_public("out.flac") == public


@pytest.mark.parametrize("public", [False, True])
def test_in_place(public):
    write_flac("a.flac")
    set_access("a.flac", public=public)
    assert "skipped" not in run("--in-place", "-8", "a.flac").stderr
    assert is_public("a.flac") == public


def test_an_output_is_no_more_open_than_the_file_it_replaces(audio):
    Path("in.flac").touch()
    set_access("in.wav", public=True)
    set_access("in.flac", public=False)
    run("-f", "in.wav")
    assert not is_public("in.flac")


def test_its_draft_is_private_from_the_start():
    Path("out.flac").touch()
    set_access("out.flac", public=False)
    with stalled("-f", "-o", "out.flac"):
        assert not is_public(drafts()[0])


def test_mirrored_folders():
    for folder in ("open", "private"):
        write_wav(f"in/{folder}/a.wav")
        set_access(f"in/{folder}", public=folder == "open")
    set_access("in", public=True)
    run("--output-dir=out", "in")
    assert is_public("out/open") and not is_public("out/private")

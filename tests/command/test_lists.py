"""Which file a line of --files-from means."""

import os
from pathlib import Path

import pytest

from support import files_under, run, write_wav

RUSSIAN = "Мир.wav".encode("cp1251")


def deleted_by(listed, present, *options):
    """The names of those files that a run over the list encodes and deletes."""
    for name in present:
        write_wav(os.fsdecode(name))
    assert run("-s", "--delete-input-file", "--files-from=-", *options, input=listed).stderr == ""
    return [name for name in present if not os.path.exists(name)]


@pytest.mark.parametrize(
    ("listed", "meant", "others"),
    [
        (b"take \n", b"take ", [b"take"]),
        (b"take\t", b"take\t", [b"take"]),
        (b"take\r\n", b"take\r", [b"take"]),
        (b"take \r\n", b"take ", [b"take"]),
        (b"a\rb\n", b"a\rb", [b"a", b"b"]),
        ("take \r\n".encode("utf-16"), b"take ", [b"take"]),
        (b"\xef\xbb\xbftake\n", b"\xef\xbb\xbftake", [b"take"]),
        (b"\xff\xfetake\n", b"\xff\xfetake", []),
        (RUSSIAN + b"\n", RUSSIAN, ["Мир.wav".encode()]),
        (RUSSIAN + b" \r\n", RUSSIAN, []),
        ("Мир.wav\n".encode(), "Мир.wav".encode(), []),
    ],
)
@pytest.mark.parametrize("options", [[], ["--charset=cp1251"]])
def test_a_name_is_taken_as_it_stands(listed, meant, others, options):
    assert deleted_by(listed, [meant, *others], *options) == [meant]
    before = files_under(".")
    run("--delete-input-file", "--files-from=-", *options, input=listed)
    assert files_under(".") == before


@pytest.mark.parametrize("options", [[], ["-f"]])
def test_a_rerun_spares_an_unlisted_file_with_the_same_output(options):
    assert deleted_by(b"a.wav \n", [b"a.wav ", b"a.wav"]) == [b"a.wav "]
    rerun = run(*options, "--delete-input-file", "--files-from=-", input=b"a.wav \n", status=None)
    assert "a.wav: warning: left alone" in rerun.stderr
    assert files_under(".") == ["a.flac", "a.wav"]


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_deletion_is_resumed_whatever_ends_the_lines(end):
    names = [b"in/a.wav", b"in/b.wav"]
    for name in names:
        write_wav(name.decode())
    run("--output-dir=out", "in")
    assert deleted_by(end.join(names) + end, names, "--output-dir=out") == names


@pytest.mark.parametrize(
    ("charset", "end"),
    [("cp1251", " \r\n"), ("cp1251", "\0"), ("utf-16le", "\r\n"), ("sjis", "\n")],
)
def test_other_names_are_converted(charset, end):
    names = ["Мир.wav".encode(), b"b.wav"]
    listed = f"Мир.wav{end}b.wav{end}".encode(charset)
    assert deleted_by(listed, names, f"--charset={charset}") == names


def test_a_name_that_does_not_convert():
    write_wav("Мир.wav")
    assert "--charset" in run("--files-from=-", input=RUSSIAN, status=1).stderr


@pytest.mark.parametrize(("saved_as", "charset"), [("utf-8", "cp1251"), ("cp1251", "cp1251")])
def test_a_name_that_is_gone_is_shown_as_meant(saved_as, charset):
    listed = "Мир.wav \n".encode(saved_as)
    said = run("--files-from=-", f"--charset={charset}", input=listed, status=1).stderr
    assert "Мир.wav: " in said


@pytest.mark.parametrize("saved_as", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_is_not_taken_for_names_of_one_letter(saved_as):
    write_wav("a.wav")
    Path("list").write_text("Мир..wav\n", saved_as)
    assert "--charset" in run("--files-from=list", status=2).stderr
    assert files_under(".") == ["a.wav", "list"]


def test_true_names_of_one_letter():
    assert deleted_by(b"a\0b\0", [b"a", b"b"]) == [b"a", b"b"]

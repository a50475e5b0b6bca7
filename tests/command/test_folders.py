"""Folders and lists of files."""

import os
from pathlib import Path

import pytest

from support import UNDER_WINE, assert_holds, files_under, music, run, write_wav

TRACKS = ["...And More/1.wav", "album/disc 2/Rós.WAV", "top.wav"]
OUTPUTS = ["...And More/1.flac", "album/disc 2/Rós.flac", "top.flac"]


@pytest.fixture
def tracks():
    """Fills music/ with TRACKS, and with files that are not audio."""
    audio = [write_wav(f"music/{name}", music(500, seed=i)) for i, name in enumerate(TRACKS)]
    for name in ["album/cover.jpg", "._top.wav", "wav"]:
        Path("music", name).write_text("not for us")
    if not UNDER_WINE:
        os.mkfifo("music/pipe.wav")
    return audio


@pytest.mark.parametrize(
    ("cwd", "line"),
    [
        (".", "--output-dir=out music"),
        (".", "--output-dir=out/ music/"),
        (".", "--output-dir out ./music//"),
        ("music", "--output-dir=../out ."),
        ("music", "--output-prefix=../out/ ."),
        (".", "--output-prefix=out/ music"),
    ],
)
def test_a_folder_is_mirrored(tracks, cwd, line):
    assert run("-s", *line.split(), cwd=cwd).stderr == ""
    assert files_under("out") == OUTPUTS
    for name, audio in zip(OUTPUTS, tracks, strict=True):
        assert_holds(f"out/{name}", audio)


@pytest.mark.usefixtures("tracks")
@pytest.mark.parametrize(
    ("options", "folder"),
    [([], ""), (["--output-dir=music/"], ""), (["--output-dir=music/out"], "out/")],
)
def test_a_second_run_does_not_take_the_outputs_as_inputs(options, folder):
    expected = sorted(files_under("music") + [folder + name for name in OUTPUTS])
    for _ in range(2):
        assert "3 files," in run("-f", *options, "music").stderr
        assert files_under("music") == expected


@pytest.mark.usefixtures("tracks")
def test_skip_existing_resumes():
    run("--output-dir=out", "music")
    Path("out/top.flac").unlink()
    assert "2 of 3 files skipped" in run("--skip-existing", "--output-dir=out", "music").stderr
    assert files_under("out") == OUTPUTS


def test_flac_files_are_mirrored_tested_and_recompressed(audio):
    run("-0", "--output-dir=a", "in.wav")
    run("-0", "--output-dir=b", "a")
    assert_holds("b/in.flac", audio)
    assert "2 files passed" in run("-t", ".").stderr
    run("-8", "--in-place", "b")
    assert Path("b/in.flac").stat().st_size < Path("a/in.flac").stat().st_size
    assert_holds("b/in.flac", audio)
    Path("a/in.flac").write_bytes(Path("a/in.flac").read_bytes()[:-9])
    assert "1 of 2 files failed" in run("-t", "a/in.flac", "b/in.flac", status=1).stderr


@pytest.mark.usefixtures("tracks")
def test_a_prefix_goes_before_each_base_name_and_subfolders_stay_apart():
    write_wav("music/album/top.wav")
    run("--output-prefix=out/new-", "music")
    assert files_under("out") == [
        "...And More/new-1.flac",
        "album/disc 2/new-Rós.flac",
        "album/new-top.flac",
        "new-top.flac",
    ]


@pytest.mark.usefixtures("tracks")
def test_a_folder_that_cannot_be_read_fails_the_run_but_not_the_rest():
    # No permission stops root, but a path that is too long does.
    parent = os.open("music", os.O_RDONLY)
    for _ in range(17):
        os.mkdir("d" * 255, dir_fd=parent)
        child = os.open("d" * 255, os.O_RDONLY, dir_fd=parent)
        os.close(parent)
        parent = child
    os.close(parent)
    assert "too long" in run("-s", "--output-dir=out", "music", status=1).stderr
    assert files_under("out") == OUTPUTS


def test_finding_nothing_is_a_warning():
    assert "found nothing" in run("-s", ".").stderr
    run("-w", ".", status=1)
    assert "lists no files" in run("-s", "--files-from=-", input=b"\n").stderr


@pytest.mark.parametrize("option", ["--output-dir=out", "--output-prefix=new-"])
def test_two_inputs_with_one_output_are_an_error(option):
    write_wav("a/x.wav")
    write_wav("b/x.wav")
    message = run("-f", option, "a/x.wav", "b/x.wav", status=1).stderr
    assert "same output" in message
    assert files_under(".") == ["a/x.wav", "b/x.wav"]


LIST = "".join(f"music/{name}\n" for name in TRACKS)
SAVED_LISTS = {
    "lines": LIST.encode(),
    "no last line end": LIST.rstrip().encode(),
    "nul": LIST.replace("\n", "\0").encode(),
    "blank lines": ("\n" + LIST.replace("\n", "\n\n \n")).encode(),
    "trailing spaces": LIST.replace("\n", " \t\n").encode(),
    "cr": LIST.replace("\n", "\r").encode(),
    "notepad": LIST.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": ("\ufeff" + LIST.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 big-endian": ("\ufeff" + LIST).encode("utf-16-be"),
}


@pytest.mark.usefixtures("tracks")
@pytest.mark.parametrize("form", SAVED_LISTS)
def test_files_from(form):
    expected = sorted(files_under("music") + OUTPUTS)
    Path("list").write_bytes(SAVED_LISTS[form])
    assert run("-s", "--files-from=list").stderr == ""
    assert files_under("music") == expected


@pytest.mark.usefixtures("tracks")
def test_a_listed_folder_is_walked():
    run("--files-from=-", "--output-dir=out", input=b"music\n")
    assert files_under("out") == OUTPUTS


def test_nuls_allow_any_name():
    audio = write_wav(os.fsdecode(b"two\r\nlines\xff.wav"))
    run("--files-from=-", input=b"two\r\nlines\xff.wav\0")
    assert_holds(os.fsdecode(b"two\r\nlines\xff.flac"), audio)


def test_a_list_that_cannot_be_read():
    assert "missing: No such file" in run("--files-from=missing", status=2).stderr
    assert "UTF-16" in run("--files-from=-", input=b"\xff\xfea\0b", status=2).stderr
    assert "UTF-16" in run("--files-from=-", input=LIST.encode("utf-16-le"), status=2).stderr

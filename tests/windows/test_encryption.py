"""Encrypted audio stays encrypted. efs.c says which files and folders count as such."""

import subprocess
from pathlib import Path

import pytest

from support import FLACUDA, assert_holds, files_under, run, run_failing, write_flac, write_wav

CAUSE = "EFS cannot encrypt there"


@pytest.mark.parametrize("folder", ["ignoring", "refusing"])
@pytest.mark.parametrize("options", [[], ["--no-preserve-modtime"], ["--delete-input-file"]])
def test_no_plain_output_of_an_encrypted_input(folder, options):
    write_wav("secret.wav")
    write_wav("plain.wav")
    assert CAUSE in run_failing(*options, f"--output-dir={folder}", "secret.wav", "plain.wav")
    assert files_under(folder) == ["plain.flac"]
    assert Path("secret.wav").exists()


@pytest.mark.parametrize("options", [[], ["-d"], ["--update"]])
def test_nor_of_flac_or_of_a_file_that_is_copied(options):
    write_flac("in/secret.flac")
    Path("in/secret.txt").write_text("notes")
    messages = run_failing(*options, "--copy-other-files", "--output-dir=out", "in").splitlines()
    failed = {line.split(": ")[1].strip() for line in messages if CAUSE in line}
    assert failed == {"in/secret.flac", "in/secret.txt"}
    assert files_under("out") == []


def test_nor_of_a_track_of_an_encrypted_image():
    write_wav("secret.wav")
    Path("disc.cue").write_text('FILE "secret.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n')
    assert CAUSE in run_failing("--split", "--output-dir=out", "disc.cue")
    assert files_under("out") == []


def test_nor_of_an_encrypted_file_on_standard_input():
    write_wav("secret.wav")
    with open("secret.wav", "rb") as file:
        result = subprocess.run([FLACUDA, "-", "-o", "out.flac"], stdin=file, capture_output=True)
    assert result.returncode == 1
    assert CAUSE in result.stderr.decode()
    assert files_under(".") == ["secret.wav"]


def test_no_plain_file_replaces_an_encrypted_one(audio):
    write_flac("secret.flac")
    before = Path("secret.flac").read_bytes()
    assert CAUSE in run_failing("-f", "in.wav", "-o", "secret.flac")
    assert CAUSE in run_failing("--in-place", "secret.flac")
    assert files_under(".") == ["in.wav", "secret.flac"]
    assert Path("secret.flac").read_bytes() == before


def test_an_output_is_written_where_it_can_be_encrypted():
    audio = write_wav("secret.wav")
    run("--delete-input-file", "--output-dir=efs", "secret.wav")
    assert files_under(".") == ["efs/secret.flac"]
    assert_holds("efs/secret.flac", audio)

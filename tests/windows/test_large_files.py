"""Sizes and offsets past 4 GiB. The files are nearly all holes."""

import os
import struct
from pathlib import Path

import pytest

from support import assert_holds, chunk, music, pcm_bytes, read_flac, run, wav_bytes, write_flac

SILENCE = 2**30 + 1000  # in samples of four bytes
ENDING = music()


@pytest.fixture
def huge():
    """huge.rf64 holds the silence, and then the ending."""
    samples = SILENCE + len(ENDING)
    sizes = chunk(b"ds64", struct.pack("<QQQI", 72 + 4 * samples, 4 * samples, samples, 0))
    layout = wav_bytes(ENDING)[12:36]
    with open("huge.rf64", "wb") as file:
        file.write(b"RF64\xff\xff\xff\xffWAVE" + sizes + layout + b"data\xff\xff\xff\xff")
        file.seek(4 * SILENCE, os.SEEK_CUR)
        file.write(pcm_bytes(ENDING))
    yield
    Path("huge.rf64").unlink()


def test_a_whole_input(huge):
    run("-0", "--no-md5-sum", "huge.rf64")
    assert read_flac("huge.flac").samples == SILENCE + len(ENDING)
    assert run("-dc", f"--skip={SILENCE}", "huge.flac").stdout == wav_bytes(ENDING)


def test_writing_and_reading_at_a_far_offset():
    audio = write_flac("in.flac")
    with open("far", "w+b", buffering=0) as file:
        file.seek(5 << 30)
        run("-dc", "in.flac", stdout=file)
        assert file.tell() == (5 << 30) + len(wav_bytes(audio))
        file.seek(5 << 30)
        run("-", "-o", "out.flac", stdin=file)
    Path("far").unlink()
    assert_holds("out.flac", audio)

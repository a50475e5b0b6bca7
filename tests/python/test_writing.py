"""What writing a data set needs: doubles, the bytes of files, and tags for each clip."""

import os
import tempfile

import numpy as np
import pytest

import flacuda
from support import chunk, music, wav_bytes

AUDIO = music(5000).astype(np.int16)


def test_doubles_are_rounded_once():
    step = 2.0**-15
    values = np.array([0.5 * step, 0.5 * step + 1e-18, 1.5 * step, -2.5 * step, 1, -1])
    flac = flacuda.encode(values, 8000, bits=16)
    assert flacuda.decode(flac)[0].tolist() == [0, 1, 2, -2, 32767, -32768]
    values[1] = np.nextafter(1, 2)
    with pytest.raises(flacuda.Error, match="sample 1 .* is 1.0000000000000002, .*clip=True"):
        flacuda.encode(values, 8000, bits=16)
    assert flacuda.decode(flacuda.encode(values, 8000, bits=16, clip=True))[0][1] == 32767
    with pytest.raises(flacuda.Error, match="NaN"):
        flacuda.encode(np.array([np.nan]), 8000, bits=16, clip=True)


def test_the_bytes_of_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    wav = wav_bytes(AUDIO, before=chunk(b"LIST", b"INFO" + chunk(b"INAM", b"Song\0")))
    for contents in wav, memoryview(wav), bytearray(flacuda.encode(wav, 44100, level=0)):
        flac = flacuda.encode(contents, level=8, tags={"ALBUM": "A"})
        assert flacuda.info(flac).tags == {"TITLE": ["Song"], "ALBUM": ["A"]}
        assert np.array_equal(flacuda.decode(flac)[0], AUDIO)
        assert len(flac) < len(flacuda.encode(AUDIO, 44100, level=8)) + 100
    with pytest.raises(flacuda.Error, match="rate=44100, not 8000"):
        flacuda.encode(wav, 8000)
    with pytest.raises(flacuda.Error, match="ignore_chunk_sizes=True"):
        flacuda.encode(wav[:-400])
    with pytest.warns(flacuda.FileWarning):
        flacuda.encode(wav + b"?" * 2000, trust_chunk_sizes=True)
    with pytest.raises(TypeError, match="sample rate"):
        flacuda.encode(AUDIO.astype(np.int8))
    assert os.listdir(tmp_path) == []


def test_tags_for_each_clip():
    noise = np.random.default_rng(0).integers(-(2**15), 2**15, (3, 1023), np.int16)
    tags = [{"TEXT": ["word " * 9000]}, {}, {"A": ["1", "2"], "B": ["é"]}]
    batch = flacuda.encode_batch(noise, 8000, tags=tags)
    assert [facts.tags for facts in flacuda.info(batch)] == tags
    with pytest.raises(ValueError, match="3, one for each"):
        flacuda.encode_batch(noise, 8000, tags=tags[:2])
    assert len(flacuda.encode_batch([], 8000, tags=[])) == 0
    batch = flacuda.encode_batch(noise, 8000, tags=[{}, {"é": "a"}, {}], check=False)
    assert batch.statuses.tolist() == [0, flacuda.Status.ARGUMENT, 0]

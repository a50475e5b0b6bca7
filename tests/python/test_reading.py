"""The keywords for inputs that can be read in two ways, and the messages that name them."""

import struct

import numpy as np
import pytest

import flacuda
from flacuda._messages import reworded
from support import assert_holds, chunk, music, pcm_bytes, read_flac, wav_bytes

pytestmark = pytest.mark.filterwarnings("ignore::flacuda.FileWarning")

AUDIO = music(3000)


@pytest.fixture
def encode(tmp_path):
    """Encodes the bytes of a file, and returns the output's path."""

    def run(contents, **options):
        source, target = tmp_path / "in", tmp_path / "out.flac"
        source.write_bytes(contents)
        flacuda.encode_files([(source, target)], overwrite=True, **options)
        return target

    return run


def refusal(encode, contents):
    with pytest.raises(flacuda.Error) as caught:
        encode(contents)
    assert " --" not in caught.value.message
    return caught.value.message


def test_a_file_that_was_cut_short(encode):
    cut = wav_bytes(AUDIO)[:-400]
    assert "ignore_chunk_sizes=True" in refusal(encode, cut)
    assert_holds(encode(cut, ignore_chunk_sizes=True), AUDIO[:-100])


def test_unknown_bytes_after_the_audio(encode):
    more = music(5000, seed=1)
    wav = wav_bytes(AUDIO) + pcm_bytes(more)
    message = refusal(encode, wav)
    assert "ignore_chunk_sizes=True" in message and "trust_chunk_sizes=True" in message
    assert_holds(encode(wav, ignore_chunk_sizes=True), np.concatenate([AUDIO, more]))
    assert_holds(encode(wav, trust_chunk_sizes=True), AUDIO)


def test_flac_whose_header_is_that_of_a_longer_stream(encode):
    flac = flacuda.encode(AUDIO.astype(np.int16), 44100)
    cut = flac[:22] + struct.pack(">I", 90000) + bytes(range(16)) + flac[42:]
    assert "trust_frames=True" in refusal(encode, cut)
    assert_holds(encode(cut, trust_frames=True), AUDIO)


def test_speakers_that_flac_cannot_express(encode):
    audio = music(1000, channels=3)
    left_twice = b"".join(struct.pack(">I16x", label) for label in (1, 2, 1))
    chunks = {
        b"COMM": struct.pack(">HIHHQ", 3, len(audio), 16, 16383 + 15, 48000 << 48),
        b"CHAN": struct.pack(">3I", 0, 0, 3) + left_twice,
        b"SSND": bytes(8) + audio.astype(">i2").tobytes(),
    }
    body = b"".join(name + struct.pack(">I", len(part)) + part for name, part in chunks.items())
    aiff = b"FORM" + struct.pack(">I", 4 + len(body)) + b"AIFF" + body
    assert "channel_map=False" in refusal(encode, aiff)
    assert_holds(encode(aiff, channel_map=False), audio)


def test_text_in_another_character_set(encode):
    title = "Привет\0".encode("cp1251")
    wav = wav_bytes(AUDIO, after=chunk(b"LIST", b"INFO" + chunk(b"INAM", title)))
    with pytest.warns(flacuda.FileWarning) as caught:
        encode(wav)
    assert any("charset=NAME" in str(warning.message) for warning in caught)
    assert read_flac(encode(wav, charset="windows-1251")).tags == ["TITLE=Привет"]
    with pytest.raises(flacuda.Error, match="klingon"):
        encode(wav, charset="klingon")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("give --trust-frames, or --charset.", "give trust_frames=True, or charset=NAME."),
        ("as in --charset=windows-1251", 'as in charset="windows-1251"'),
        ("the output exists: a/--charset", "the output exists: a/--charset"),
        ("--trust-frames.wav: it is empty", "--trust-frames.wav: it is empty"),
    ],
)
def test_advice_is_reworded_and_names_are_not(message, expected):
    assert reworded(message.encode()) == expected


@pytest.mark.parametrize("options", [{"channel_map": "none"}, {"charset": b"ascii"}])
def test_a_value_of_the_wrong_type(encode, options):
    with pytest.raises(TypeError):
        encode(wav_bytes(AUDIO), **options)

"""flacuda.info, decode and decode_batch, into host memory."""

import io
import mmap
import os
import re
import threading

import numpy as np
import pytest

import flacuda
from flacuda import Status
from support import ON_WINDOWS, music, pcm_md5, run, wav_bytes

soundfile = pytest.importorskip("soundfile")

DTYPES = "int8", "int16", "int32", "float32", "float64"
STEREO = music(20000).astype(np.int16)
FLAC = flacuda.encode(STEREO, 16000, block_size=4096, tags={"TITLE": "Ré=", "genre": ["a", "b"]})
DAMAGED = FLAC[:25000] + bytes([FLAC[25000] ^ 1]) + FLAC[25001:]
WRONG_MD5 = FLAC[:26] + bytes([FLAC[26] ^ 1]) + FLAC[27:]


def by_soundfile(audio, bits):
    file = io.BytesIO()
    subtype = {8: "PCM_S8", 16: "PCM_16", 24: "PCM_24"}[bits]
    soundfile.write(file, (audio << 32 - bits).astype(np.int32), 16000, subtype, format="FLAC")
    return file.getvalue()


def soundfiles_reading(flac, bits, dtype, start, samples, mono, channels_first):
    """soundfile scales integers to fill their type, and has no int8."""
    reading = "int32" if dtype.startswith("int") else "float64" if mono else dtype
    audio, _ = soundfile.read(io.BytesIO(flac), dtype=reading, always_2d=True)
    if start < len(audio):
        frames = -1 if samples is None else samples
        audio, _ = soundfile.read(io.BytesIO(flac), frames, start, dtype=reading, always_2d=True)
    else:
        audio = audio[:0]
    audio = audio >> 32 - bits if reading == "int32" else audio
    if mono:
        mean = audio.mean(axis=1, keepdims=True, dtype=np.float64)
        audio = np.rint(mean) if reading == "int32" else mean
    audio = audio.astype(dtype)
    return audio.T if channels_first else audio[:, 0] if audio.shape[1] == 1 else audio


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("channels", [1, 2, 5])
@pytest.mark.parametrize("bits", [8, 16, 24])
def test_every_dtype_range_and_layout_against_soundfile(bits, channels):
    random = np.random.default_rng([bits, channels])
    flacs = [by_soundfile(music(n, channels, bits, seed=n), bits) for n in (13000, 4096, 9001)]
    layouts = [(mono, first) for mono in (False, True) for first in (False, True)]
    for dtype in DTYPES[{8: 0, 16: 1, 24: 2}[bits] :]:
        for mono, channels_first in layouts:
            starts, counts = random.integers(10000, size=3), random.integers(9000, size=3)
            arguments = {"dtype": dtype, "mono": mono, "channels_first": channels_first}
            for start, samples in (starts * 0, None), (starts, None), (starts, counts):
                batch = flacuda.decode_batch(flacs, start=start, samples=samples, **arguments)
                assert (batch.rate, batch.bits, len(batch)) == (16000, bits, 3)
                for i, flac in enumerate(flacs):
                    span = {"start": start[i], "samples": None if samples is None else samples[i]}
                    expected = soundfiles_reading(flac, bits, **span, **arguments)
                    for source in flac, memoryview(flac):
                        assert_same(flacuda.decode(source, **span, **arguments)[0], expected)
                    row = batch.audio[i].T if channels_first else batch.audio[i]
                    assert_same(row[: batch.lengths[i]], expected.T if channels_first else expected)
                    assert not row[batch.lengths[i] :].any()


@pytest.mark.parametrize(
    ("bits", "dtype"), [(4, "int8"), (8, "int8"), (12, "int16"), (17, "int32"), (32, "int32")]
)
def test_each_call_undoes_its_twin(bits, dtype):
    stack = np.stack([music(3000, 3, bits, seed) for seed in range(40)]).astype(dtype)
    lengths = np.arange(40) * 76 + 36
    for audio, channels_first in (
        (stack, False),
        (stack.swapaxes(1, 2), True),
        (stack[..., 0], False),
    ):
        layout = {"bits": bits, "channels_first": channels_first}
        flacs = flacuda.encode_batch(audio, 8000, lengths=lengths, lax=True, **layout)
        assert_same(flacuda.decode(flacs[39], channels_first=channels_first)[0], audio[39])
        for kind in None, "float64":
            batch = flacuda.decode_batch(flacs, dtype=kind, channels_first=channels_first)
            again = flacuda.encode_batch(
                batch.audio, batch.rate, lengths=batch.lengths, lax=True, **layout
            )
            assert batch.audio.shape == audio.shape and list(again) == list(flacs)


def test_every_kind_of_source(tmp_path):
    path = tmp_path / ("表.flac" if ON_WINDOWS else os.fsdecode(b"\xff.flac"))
    path.write_bytes(FLAC)
    offset = io.BytesIO(b"junk" + FLAC)
    offset.seek(4)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        sources = [path, str(path), FLAC, bytearray(FLAC), np.frombuffer(FLAC, np.uint8)]
        sources += [memoryview(FLAC), file, offset, mapped]
        for source in sources:
            assert_same(flacuda.decode(source)[0], STEREO)
        assert_same(flacuda.decode_batch(iter(sources)).audio, np.stack([STEREO] * len(sources)))
        assert flacuda.info(sources) == [flacuda.info(source) for source in sources]
    assert flacuda.decode_batch([path] * 300, samples=5).audio.shape == (300, 5, 2)
    assert flacuda.decode_batch([]).audio.shape == (0, 0)


def test_ogg_flac_and_a_chain_of_it():
    ogg = run("--ogg", "-c", "-", input=wav_bytes(STEREO)).stdout
    chain = ogg + run("--ogg", "-c", "-", input=wav_bytes(STEREO[::-1])).stdout
    for source, audio in (ogg, STEREO), (chain, np.concatenate([STEREO, STEREO[::-1]])):
        assert_same(flacuda.decode(source)[0], audio)
        batch = flacuda.decode_batch([source] * 40, start=15000)
        assert_same(batch.audio[39], audio[15000:])


@pytest.mark.parametrize("kind", ["binary", "large_binary", "binary_view"])
def test_an_arrow_column(kind):
    pa = pytest.importorskip("pyarrow")
    flacs = [flacuda.encode(STEREO[:n], 16000) for n in range(100, 600, 100)]
    chunks = [pa.array(flacs, kind)[1:4], pa.array([], kind), pa.array([None, flacs[0]], kind)]
    batch = flacuda.decode_batch(pa.chunked_array(chunks), check=False)
    assert batch.lengths.tolist() == [200, 300, 400, 0, 100]
    assert batch.messages == {3: "the file is empty"}
    assert_same(batch.audio[2], STEREO[:400])
    assert [facts.samples for facts in flacuda.info(chunks[0])] == [200, 300, 400]


def test_info_reads_the_header_alone():
    tags = {"TITLE": ["Ré="], "genre": ["a", "b"]}
    assert flacuda.info(FLAC[:200]) == flacuda.Info(16000, 2, 16, 20000, pcm_md5(STEREO), tags)
    unknown = flacuda.info(FLAC[:22] + bytes(20) + FLAC[42:])
    assert (unknown.samples, unknown.md5) == (None, None)

    class Pipe:
        def __init__(self, contents):
            self.file = io.BytesIO(contents)
            self.read = self.file.read

    pipe = Pipe(flacuda.encode(music(200000).astype(np.int16), 8000, tags={"A": "a" * 50000}))
    assert flacuda.info(pipe).tags == {"A": ["a" * 50000]} and pipe.file.tell() < 100000
    with pytest.raises(flacuda.Error, match="^clip 1: this is WAV, not FLAC$"):
        flacuda.info([FLAC, io.BytesIO(wav_bytes(STEREO))])


@pytest.mark.parametrize("copies", [1, 20])
def test_a_damaged_clip_fails_alone(tmp_path, copies):
    lying = FLAC[:21] + b"\xff" * 5 + WRONG_MD5[26:]
    sources = [FLAC, DAMAGED, WRONG_MD5, FLAC[:-9], lying, b"", tmp_path / "none", FLAC] * copies
    batch = flacuda.decode_batch(sources, check=False)
    assert batch.audio.shape == (8 * copies, 20000, 2)
    assert batch.statuses[:8].tolist() == [0, *[Status.INPUT] * 5, Status.IO, 0]
    assert batch.lengths[:8].tolist() == [20000, 0, 0, 0, 0, 0, 0, 20000]
    causes = "damaged at sample 8192", "MD5", "cut short", "header is wrong", "empty", "cannot open"
    assert all(cause in batch.messages[1 + i] for i, cause in enumerate(causes))
    assert not batch.audio[1:7].any()
    assert_same(batch.audio[7], STEREO)
    with pytest.raises(flacuda.Error, match="^clip 1: the audio is damaged"):
        flacuda.decode_batch(sources)
    with pytest.raises(flacuda.Error, match="^" + re.escape(f"{tmp_path / 'none'}: cannot open")):
        flacuda.decode(tmp_path / "none")


def test_a_range_needs_only_its_own_frames():
    assert_same(flacuda.decode(DAMAGED, start=13000, samples=10**30)[0], STEREO[13000:])
    assert_same(flacuda.decode(DAMAGED, samples=8192)[0], STEREO[:8192])
    assert flacuda.decode(DAMAGED, start=9000, samples=0)[0].shape == (0, 2)
    assert flacuda.decode_batch([FLAC], start=19999, samples=7).audio.shape == (1, 7, 2)


def test_advice_names_a_keyword_that_works():
    with pytest.raises(flacuda.Error, match="trust_frames=True"):
        flacuda.decode(FLAC[:-9])
    assert_same(flacuda.decode(FLAC[:-9], trust_frames=True)[0], STEREO[:16384])


@pytest.mark.parametrize(
    ("odd", "keyword", "value", "remedy"),
    [
        (flacuda.encode(STEREO, 8000), "rate", 16000, None),
        (flacuda.encode(STEREO[:, 0], 16000), "channels", 2, {"mono": True}),
        (flacuda.encode(STEREO.astype(np.int32), 16000, bits=24), "bits", 16, {"dtype": "float32"}),
    ],
    ids=["rate", "channels", "bits"],
)
def test_formats_are_never_mixed_silently(odd, keyword, value, remedy):
    with pytest.raises(flacuda.Error, match=f"different .*{keyword}="):
        flacuda.decode_batch([FLAC, odd], check=False)
    batch = flacuda.decode_batch([FLAC, odd], check=False, **{keyword: value})
    assert batch.statuses.tolist() == [0, Status.FORMAT] and not batch.audio[1].any()
    assert_same(batch.audio[0], STEREO)
    with pytest.raises(flacuda.Error, match=f"not {value}$"):
        flacuda.decode(odd, **{keyword: value})
    assert not remedy or flacuda.decode_batch([FLAC, odd], **remedy).lengths.all()


def test_out():
    whole = np.ones((4, 2, 130), np.float32)
    out = whole[::2, :, 10:]
    batch = flacuda.decode_batch([FLAC, FLAC], samples=[100, 0], channels_first=True, out=out)
    expected = np.ones_like(whole)
    expected[::2, :, 10:] = 0
    expected[0, :, 10:110] = STEREO[:100].T / 32768
    assert batch.audio is out
    assert_same(whole, expected)
    room = np.ones((300, 2), np.int32)
    audio, _ = flacuda.decode(FLAC, start=19900, out=room)
    assert audio.base is room
    assert_same(audio, STEREO[19900:].astype(np.int32))
    with pytest.raises(flacuda.Error, match="room for 300"):
        flacuda.decode(FLAC, out=room)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"start": -1}, ValueError, "negative"),
        ({"start": 0.5}, ValueError, "integer"),
        ({"samples": [1, 2, 3]}, ValueError, "one for each"),
        ({"dtype": "uint8"}, TypeError, "float64, not uint8"),
        ({"dtype": ">i2"}, TypeError, "dtype must be"),
        ({"dtype": "int8"}, flacuda.Error, "the dtype has only 8"),
        ({"rate": 0}, ValueError, "positive"),
        ({"to": "gpu"}, ValueError, "cuda:N"),
        ({"to": "cuda:1", "device": 0}, ValueError, "different GPUs"),
        ({"level": 5}, TypeError, "level"),
        ({"threads": None}, TypeError, "cannot be None"),
        ({"out": [[0, 0]]}, ValueError, "writable"),
        ({"out": np.broadcast_to(np.int16(0), (2, 2))}, ValueError, "writable"),
        ({"out": np.zeros((2, 2), ">i2")}, ValueError, "byte order"),
        ({"out": np.zeros((2, 2), "int16"), "dtype": "int32"}, ValueError, "out holds"),
        ({"out": np.zeros((2, 2), "int16"), "to": "cuda"}, ValueError, "host memory"),
        ({"out": np.zeros((2, 8), "int16")[:, ::4]}, ValueError, "contiguous"),
    ],
)
def test_wrong_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        flacuda.decode_batch([FLAC, FLAC], **arguments)
    with pytest.raises(error, match=words):
        flacuda.decode(FLAC, **arguments)


def test_wrong_sources():
    with pytest.raises(TypeError, match="sequence"):
        flacuda.decode_batch(FLAC)
    with pytest.raises(TypeError, match="not ndarray"):
        flacuda.decode(STEREO)
    with pytest.raises(TypeError, match="binary mode"):
        flacuda.decode(io.StringIO("fLaC"))
    with pytest.raises(ValueError, match="3 rows"):
        flacuda.decode_batch([FLAC], out=np.zeros((3, 5, 2), np.int16))


def test_a_short_clip_starts_no_thread():
    flacuda.release()
    before = set(os.listdir("/proc/self/task"))
    flacuda.decode(FLAC)
    flacuda.decode_batch([FLAC] * 4, dtype="float32")
    assert set(os.listdir("/proc/self/task")) <= before and threading.active_count() == 1

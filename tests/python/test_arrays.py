"""Arrays in host memory."""

import ctypes
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import flacuda
from flacuda import Status, _native
from support import Block, assert_holds, music, pcm_md5, read_flac

STEREO = music(9001).astype(np.int16)
STACK = np.stack([music(5000, seed=seed) for seed in range(5)]).astype(np.int16)


@pytest.fixture
def saved(tmp_path):
    def save(flac):
        (tmp_path / "out.flac").write_bytes(flac)
        return tmp_path / "out.flac"

    return save


def test_the_binding_matches_the_recorded_abi():
    recorded = (Path(__file__).parents[1] / "package/abi.txt").read_text().splitlines()
    for struct in [*_native.Struct.__subclasses__(), _native.Position]:
        name = "flacuda" + re.sub("([A-Z])", r"_\1", struct.__name__).lower()
        assert f"struct {name} size {ctypes.sizeof(struct)}" in recorded
        for field, _ in struct._fields_:
            place = getattr(struct, field)
            assert f"field {name}.{field} offset {place.offset} size {place.size}" in recorded
    prefixes = re.compile("constant FLACUDA_(?:ERROR_|(?=OK ))")
    statuses = [prefixes.sub("", line) for line in recorded if prefixes.match(line)]
    assert statuses == [f"{status.name} {status.value}" for status in Status]


@pytest.mark.parametrize(
    ("dtype", "bits", "stated"),
    [
        ("int8", 8, None),
        ("int16", 16, None),
        ("int16", 12, 12),
        ("int32", 24, 24),
        ("int32", 32, None),
    ],
)
@pytest.mark.parametrize("channels", [1, 2, 6])
def test_integers_round_trip(saved, dtype, bits, stated, channels):
    audio = music(5000, channels, bits)
    path = saved(flacuda.encode(audio.astype(dtype), 48000, bits=stated))
    assert_holds(path, audio)
    flac = read_flac(path)
    assert (flac.rate, flac.bits, flac.md5) == (48000, bits, pcm_md5(audio, bits))
    assert not flac.bodies(Block.PADDING) + flac.bodies(Block.SEEKTABLE)


def test_floats_are_rounded_to_even_and_full_scale_saturates(saved):
    audio = np.float32([0.5, 1.5, 2.5, -0.5, 32767.75, 32768, -32768]) / 32768
    expected = np.array([[0, 2, 2, 0, 32767, 32767, -32768]]).T
    assert_holds(saved(flacuda.encode(audio, 8000, bits=16)), expected)


@pytest.mark.parametrize(("value", "clipped"), [(1.25, 127), (-300, -128), (np.inf, 127)])
def test_a_float_beyond_full_scale_is_clipped_only_if_asked(saved, value, clipped):
    audio = np.float32([[0, 0], [0, 0], [0.5, value]])
    cause = f"sample 2 of channel 1 is {value}, beyond full scale.* with clip=True$"
    with pytest.raises(flacuda.Error, match=cause):
        flacuda.encode(audio, 8000, bits=8)
    batch = flacuda.encode_batch([audio[:2], audio], 8000, bits=8, check=False)
    assert batch.statuses.tolist() == [Status.OK, Status.ARGUMENT]
    with pytest.raises(flacuda.Error, match=cause):
        batch[1]
    flac = flacuda.encode(audio, 8000, bits=8, clip=True)
    assert_holds(saved(flac), np.array([[0, 0], [0, 0], [64, clipped]]))


@pytest.mark.parametrize("channels_first", [False, True])
@pytest.mark.parametrize(
    "arrange",
    [
        np.asarray,
        np.asfortranarray,
        lambda audio: np.asfortranarray(np.concatenate([audio, audio]))[: len(audio)],
        lambda audio: np.repeat(audio, 2, axis=0)[::2],
        lambda audio: audio[::-1].copy()[::-1],
        lambda audio: np.asfortranarray(audio[:, ::-1])[:, ::-1],
        lambda audio: audio.astype(">i2"),
        lambda audio: np.frombuffer(b"x" + audio.tobytes(), np.int16, offset=1).reshape(-1, 2),
    ],
)
def test_the_layout_in_memory_does_not_change_the_bytes(arrange, channels_first):
    audio = arrange(STEREO).T if channels_first else arrange(STEREO)
    flac = flacuda.encode(audio, 44100, channels_first=channels_first)
    assert flac == flacuda.encode(STEREO, 44100)


@pytest.mark.parametrize("lengths", [None, [5000, 0, 1, 4097, 1024]])
@pytest.mark.parametrize(
    "stack",
    [STACK, STACK[::-1], STACK[:, :, 0], STACK.transpose(0, 2, 1).copy().transpose(0, 2, 1)],
)
def test_a_batch_holds_each_clips_own_file(stack, lengths):
    clips = [clip[:length] for clip, length in zip(stack, lengths or [None] * 5, strict=True)]
    expected = [flacuda.encode(clip.copy(), 16000) for clip in clips]
    assert list(flacuda.encode_batch(stack, 16000, lengths=lengths)) == expected
    assert list(flacuda.encode_batch(clips, 16000)) == expected


def test_a_list_may_mix_layouts():
    batch = flacuda.encode_batch([STEREO, np.asfortranarray(STEREO)], 44100)
    assert list(batch) == 2 * [flacuda.encode(STEREO, 44100)]


def test_a_batch_is_a_sequence_of_views():
    batch = flacuda.encode_batch(STACK, 16000)
    assert batch[-1] == batch[4] and batch[1:3] == [batch[1], batch[2]]
    assert batch[2].readonly and np.shares_memory(batch[2], batch.buffer)
    assert batch[2] == batch.buffer[batch.offsets[2] :][: batch.sizes[2]].tobytes()
    assert len(flacuda.encode_batch([], 16000)) == len(flacuda.encode_batch(STACK[:0], 16000)) == 0


def test_output_memory_is_reused_only_if_it_is_large_enough():
    first = flacuda.encode_batch(STACK[:3], 16000)
    expected = bytes(first[1])
    smaller = flacuda.encode_batch(STACK[1:3], 16000, out=first.buffer)
    larger = flacuda.encode_batch(STACK, 16000, out=first.buffer)
    assert smaller.buffer is first.buffer and larger.buffer is not first.buffer
    assert smaller[0] == larger[1] == expected


def test_one_bad_clip_does_not_stop_the_others():
    stack = STACK >> 4
    stack[2, 100] = stack[4, 0] = 2048
    with pytest.raises(flacuda.Error):
        flacuda.encode_batch(stack, 16000, bits=12)
    batch = flacuda.encode_batch(stack, 16000, bits=12, check=False)
    assert batch.statuses.tolist() == [0, 0, Status.ARGUMENT, 0, Status.ARGUMENT]
    assert batch[3] == flacuda.encode(stack[3], 16000, bits=12)
    with pytest.raises(flacuda.Error, match="clip 2: sample 100 .* 12 bits"):
        batch[2]
    with pytest.raises(flacuda.Error, match="clip 4 failed with ARGUMENT"):
        batch[4]


def test_options_reach_the_library(saved):
    tags = {"ARTIST": "Sigur Rós", "GENRE": ["a", "b=c"]}
    options = {"md5": False, "block_size": 512, "tags": tags, "verify": True, "threads": 1}
    flac = read_flac(saved(flacuda.encode(STEREO, 44100, **options)))
    assert (flac.md5, flac.max_block_size) == (bytes(16), 512)
    assert flac.tags == ["ARTIST=Sigur Rós", "GENRE=a", "GENRE=b=c"]
    assert len(flacuda.encode(STEREO, 44100, level=8)) < len(flacuda.encode(STEREO, 44100, level=0))


@pytest.mark.parametrize(
    ("audio", "arguments", "error", "words"),
    [
        (STACK.astype(np.int64), {}, TypeError, "int64"),
        (STACK.astype(np.float32), {}, flacuda.Error, r"\(bits\) to round floats"),
        (STACK, {"charset": "ascii"}, TypeError, "charset"),
        (STACK.transpose(0, 2, 1), {}, ValueError, "channels_first=True"),
        (STACK[0, :, 0], {}, ValueError, "2 or 3"),
        ([STEREO, STEREO[:, 0]], {}, ValueError, "share one"),
        (STACK, {"lengths": [1, 2]}, ValueError, "5 integers"),
        (STACK, {"lengths": [0.5] * 5}, ValueError, "5 integers"),
        (STACK, {"lengths": [1, 2, 5001, 4, 5]}, ValueError, r"lengths\[2\]"),
        (STACK, {"lengths": [1, -2, 3, 4, 5]}, ValueError, r"lengths\[1\]"),
        (STACK, {"rate": 0}, flacuda.Error, "rate"),
        (STACK, {"rate": 2**32 + 8000}, flacuda.Error, "rate"),
        (STACK, {"level": 13}, flacuda.Error, "level"),
        (STACK, {"levle": 5}, TypeError, "levle"),
        (STACK, {"backend": "gpu"}, ValueError, "cuda"),
        (STACK, {"tags": {"A": "b\0c"}}, ValueError, "null"),
        (STACK, {"tags": {"A=b": "c"}}, ValueError, "name"),
        (STACK, {"out": np.frombuffer(bytes(10**6), np.uint8)}, ValueError, "writable"),
    ],
)
def test_bad_arguments_are_named_even_without_check(audio, arguments, error, words):
    with pytest.raises(error, match=words):
        flacuda.encode_batch(audio, **{"rate": 8000, "check": False} | arguments)


def test_an_error_can_cross_between_processes():
    error = pickle.loads(pickle.dumps(flacuda.Error(Status.IO, "why")))
    assert (error.status, str(error)) == (Status.IO, "why")


@pytest.mark.parametrize("shape", [(0, 100), (0, 100, 2)])
def test_a_stack_of_no_clips(shape):
    assert list(flacuda.encode_batch(np.zeros(shape, np.int16), 16000)) == []


def test_a_format_that_flac_cannot_hold_has_the_librarys_status():
    with pytest.raises(flacuda.Error, match="2000000") as caught:
        flacuda.encode(np.zeros(100, np.int16), 2_000_000)
    assert caught.value.status == Status.UNSUPPORTED


@pytest.mark.parametrize(
    ("tags", "cause"), [(None, "tags cannot be None"), ({"TRACK": 3}, "TRACK must be text")]
)
def test_tags_of_the_wrong_type(tags, cause):
    with pytest.raises(TypeError, match=cause):
        flacuda.encode(np.zeros(100, np.int16), 16000, tags=tags)

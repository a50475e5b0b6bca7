"""FLAC as input: its blocks are kept, and its damage is found."""

import re

import numpy as np
import pytest

from builders import LONG, ape_tag, id3v1, id3v2, png, tool
from support import (
    Block,
    chunk,
    music,
    read_flac,
    run,
    skip_unless_flac_takes,
    wav_bytes,
    write_wav,
)

AUDIO = music(LONG)
TOTAL_SAMPLES, MD5, FIRST_BLOCK_END = slice(22, 26), slice(26, 42), 42


def flac_bytes(folder, audio, *options, bits=16):
    skip_unless_flac_takes(bits)
    path = folder / "made.flac"
    tool("flac", "-fs0", "--lax", *options, "-", "-o", path, input=wav_bytes(audio, bits))
    return path.read_bytes()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return flac_bytes(tmp_path_factory.mktemp("flac"), AUDIO, "-T", "TITLE=Own")


def patched(data, place, replacement):
    data = bytearray(data)
    data[place] = replacement
    return bytes(data)


def with_block(data, kind, body):
    block = bytes([kind]) + len(body).to_bytes(3, "big") + body
    return data[:FIRST_BLOCK_END] + block + data[FIRST_BLOCK_END:]


@pytest.mark.parametrize(("channels", "bits"), [(1, 8), (2, 12), (8, 24), (2, 32)])
def test_formats(encoder, channels, bits):
    audio = music(5001, channels, bits)
    encoder.accepts(flac_bytes(encoder.folder, audio, bits=bits), audio, bits=bits)


def test_no_samples(encoder):
    encoder.accepts(wav_bytes(AUDIO[:0]), AUDIO[:0])
    encoder.accepts(encoder.output.read_bytes(), AUDIO[:0])


def test_blocks_are_kept_and_added_to(encoder):
    cue, cover = encoder.folder / "disc.cue", encoder.folder / "cover.png"
    cue.write_text('FILE "a.wav" WAVE\n  TRACK 01 AUDIO\n    INDEX 01 00:00:00\n')
    cover.write_bytes(png())
    audio = music(588 * 10)
    data = flac_bytes(encoder.folder, audio, f"--cuesheet={cue}", f"--picture={cover}", "-T", "a=1")
    data = with_block(with_block(data, Block.APPLICATION, b"testbody"), 99, b"from the future")
    after = encoder.accepts(data, audio, "-T", "B=2")
    before = read_flac(encoder.input)
    for kind in (Block.CUESHEET, Block.PICTURE, Block.APPLICATION, 99):
        assert after.bodies(kind) == before.bodies(kind) != []
    assert after.tags == ["a=1", "B=2"]


def test_id3_around_the_file(encoder, original):
    data = id3v2((b"TIT2", b"\0Own"), (b"TPE1", b"\0Ann")) + original + id3v1(b"Own")
    assert encoder.accepts(data, AUDIO).tags == ["TITLE=Own", "ARTIST=Ann"]


def test_its_own_tags_win(encoder, original):
    data = id3v2((b"TIT2", b"\0Other")) + original
    assert encoder.accepts(data, AUDIO, warning="second version").tags == ["TITLE=Own"]


def test_other_bytes_after_the_audio(encoder, original):
    encoder.accepts(original + ape_tag(), AUDIO, warning="APE tag")
    encoder.accepts(original + b"leftovers" * 50, AUDIO, warning="after the audio")


def test_a_test_misses_no_tags_but_tells_of_stray_bytes(original):
    assert run("-stw", "-", input=id3v2((b"PRIV", b"a\0b")) + original + ape_tag()).stderr == ""
    assert "after the audio" in run("-st", "-", input=original + b"leftovers" * 50).stderr


def test_testing_a_wav_says_only_that_it_is_not_flac():
    said = run("-st", "-", input=wav_bytes(AUDIO, before=chunk(b"bext", b"note")), status=1).stderr
    assert "only a FLAC file" in said
    assert "left behind" not in said


def test_a_stream_with_no_length_or_md5(encoder, original):
    data = patched(patched(original, TOTAL_SAMPLES, bytes(4)), MD5, bytes(16))
    encoder.accepts(data + id3v1(b"Own"), AUDIO)
    encoder.refuses(data[:-100], "sample")


def test_part_of_the_audio(encoder, original):
    encoder.accepts(original, AUDIO[5000:70000], "--skip=5000", "--until=70000")


def test_damage(encoder, original):
    middle = len(original) // 2
    encoder.refuses(patched(original, middle, original[middle] ^ 1), "damaged at sample")
    encoder.refuses(patched(original, MD5, b"\1" * 16), "MD5")
    encoder.refuses(original[:middle], "cut short")
    encoder.refuses(original[:50], "past the end")
    encoder.refuses(original + b"leftovers" * 500, "--trust-chunk-sizes")


def with_count(data, samples):
    return patched(data, TOTAL_SAMPLES, samples.to_bytes(4, "big"))


WRONG_COUNTS = [1, 1152, 5000, LONG - LONG % 1152, LONG - 1, LONG + 1, 2 * LONG]


@pytest.mark.parametrize("count", WRONG_COUNTS)
def test_a_wrong_count_is_repaired_where_the_md5_proves_the_audio(encoder, original, count):
    data = with_count(original, count)
    encoder.accepts(data, AUDIO, warning=f"counts {count} samples")
    encoder.accepts(data + id3v1(b"Own"), AUDIO, warning="MD5")
    assert "repairs" in run("-t", "-", input=data, status=1).stderr
    assert "repairs" in run("-t", encoder.input, status=1).stderr


@pytest.mark.parametrize("count", [5000, 2 * LONG])
def test_a_file_is_repaired_in_time_for_what_needs_its_length(by_path, by_pipe, original, count):
    data = with_count(original, count)
    by_path.accepts(data, AUDIO[:-7], "--until=-7", warning="MD5")
    by_path.output.write_bytes(run("-c", by_path.input).stdout)
    assert read_flac(by_path.output).samples == LONG
    by_path.accepts(data, AUDIO, "--delete-input-file", warning="MD5")
    assert not by_path.input.exists()
    by_pipe.refuses(data, "--trust-frames", "--until=-7")


@pytest.mark.parametrize("md5", [bytes(16), b"\1" * 16], ids=["no md5", "wrong md5"])
@pytest.mark.parametrize("count", [5000, 2 * LONG])
def test_without_that_proof_the_error_names_the_rescue(encoder, original, count, md5):
    data = patched(with_count(original, count), MD5, md5)
    assert re.findall("--[a-z-]+", encoder.refuses(data, str(count))) == ["--trust-frames"]
    encoder.accepts(data, AUDIO, "--trust-frames", warning=str(count))
    if not encoder.piped:
        encoder.keeps_input(data, "--trust-frames")


def test_trusting_frames_rescues_the_whole_ones_of_a_file_that_is_cut(encoder, original):
    encoder.refuses(original[:-100], "--trust-frames")
    encoder.accepts(original[:-100], AUDIO[: LONG - LONG % 1152], "--trust-frames", warning="cut")


def test_trusting_frames_passes_no_damage(encoder, original):
    first_frame = original.index(b"\xff\xf8", 8000)
    for place in (len(original) // 2, first_frame, original.index(b"\xff\xf8\x39", 100_000)):
        data = patched(original, place, original[place] ^ 0x10)
        assert "--" not in encoder.refuses(data, "damaged at sample", "--trust-frames")


def test_an_excerpt_whose_frames_do_not_start_at_zero(encoder):
    head = flac_bytes(encoder.folder, AUDIO[: 3 * 1152], "--no-seektable")
    whole = flac_bytes(encoder.folder, AUDIO, "--no-seektable")
    header = flac_bytes(encoder.folder, AUDIO[3 * 1152 :], "--no-seektable")
    header = header[: -len(read_flac(encoder.folder / "made.flac").frames)]
    encoder.accepts(header + whole[len(head) :], AUDIO[3 * 1152 :])


@pytest.mark.parametrize("level", ["-5", "-11"])
def test_a_file_and_a_pipe_give_the_same_bytes(by_path, by_pipe, level):
    by_path.accepts(wav_bytes(AUDIO), AUDIO, level)
    data = by_path.output.read_bytes()
    from_file = by_path.accepts(data, AUDIO, "-S", "1s")
    assert by_pipe.accepts(data, AUDIO, "-S", "1s") == from_file
    assert len(from_file.seek_points) == 4
    by_pipe.accepts(data, AUDIO[:-7], "--until=-7")


def test_a_missing_frame_does_not_become_silence(encoder):
    lengths = [
        len(flac_bytes(encoder.folder, AUDIO[: 1152 * frames], "--no-seektable"))
        for frames in (3, 4)
    ]
    data = flac_bytes(encoder.folder, AUDIO, "--no-seektable")
    (encoder.folder / "made.flac").unlink()
    encoder.refuses(patched(data[: lengths[0]] + data[lengths[1] :], MD5, bytes(16)), "sample 3456")


def test_metadata_of_an_impossible_size(encoder, original):
    encoder.refuses(with_block(original, Block.PICTURE, bytes(28) + b"\xff" * 4), "claims more")
    comment = original.index(b"reference libFLAC") - 4
    encoder.refuses(patched(original, slice(comment, comment + 4), b"\xff" * 4), "claim more")
    empty_blocks = bytes([Block.PADDING, 0, 0, 0]) * 65_536
    encoder.refuses(patched(original, slice(42, 42), empty_blocks), "more than 65536")


def test_frames_that_end_like_an_id3v1_tag(tmp_path):
    noise = bytearray(np.random.default_rng(1).bytes(2000))
    noise[-126:-123], noise[-33:-29] = b"TAG", b"1999"
    write_wav(tmp_path / "a.wav", np.frombuffer(noise, np.int8).reshape(-1, 1), bits=8)
    run(tmp_path / "a.wav")
    assert (tmp_path / "a.flac").read_bytes()[-128:-125] == b"TAG"
    run("-w", "-t", tmp_path / "a.flac")
    run("-w", "-t", "-", input=(tmp_path / "a.flac").read_bytes())

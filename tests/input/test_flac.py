"""FLAC as input: its blocks are kept, and its damage is found."""

import pytest

from builders import LONG, ape_tag, id3v1, id3v2, png, tool
from support import Block, music, read_flac, run, skip_unless_flac_takes, wav_bytes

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
    after = encoder.accepts(data, audio, "-T", "A=2")
    before = read_flac(encoder.input)
    for kind in (Block.CUESHEET, Block.PICTURE, Block.APPLICATION, 99):
        assert after.bodies(kind) == before.bodies(kind) != []
    assert after.tags == ["a=1", "A=2"]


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
    encoder.refuses(original * 2, "goes on past")
    for samples in (1152, 5000):
        encoder.refuses(
            patched(original, TOTAL_SAMPLES, samples.to_bytes(4, "big")), "goes on past"
        )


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

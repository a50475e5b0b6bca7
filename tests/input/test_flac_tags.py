"""A FLAC input's own tags and pictures, and that whatever is written can be read again."""

import struct

import pytest

from builders import id3v2, png, stored, wav
from support import Block, chunk, music, run

AUDIO = music(1000)
DATA = stored(AUDIO)


def comment(*tags):
    strings = b"".join(struct.pack("<I", len(tag)) + tag for tag in tags)
    return Block.VORBIS_COMMENT, struct.pack("<II", 0, len(tags)) + strings


def picture(description):
    start = struct.pack(">II3sI", 3, 3, b"-->", len(description))
    return Block.PICTURE, start + description + struct.pack(">16xI3s", 3, b"url")


@pytest.fixture
def flac_with(by_path):
    """Makes a FLAC file that has the given blocks."""
    plain = by_path.accepts(wav(DATA), AUDIO)

    def make(*blocks):
        blocks = [plain.blocks[0], *blocks, (0x80 | Block.PADDING, b"")]
        parts = (struct.pack(">I", kind << 24 | len(body)) + body for kind, body in blocks)
        return b"fLaC" + b"".join(parts) + plain.frames

    return make


def test_comment_blocks_are_merged_before_the_pictures(encoder, flac_with):
    data = flac_with(picture(b""), comment(b"B=1", b"A=1"), comment(), comment(b"A=1", b"A=2"))
    flac = encoder.accepts(data, AUDIO)
    assert flac.tags == ["B=1", "A=1", "A=2"]
    kinds = [kind for kind, _ in flac.blocks if kind >= Block.VORBIS_COMMENT]
    assert kinds == [Block.VORBIS_COMMENT, Block.PICTURE]


def test_one_block_keeps_its_repeats_and_oddities(by_path, flac_with):
    tags = ["A=1", "A=1", "no name", "", "B=\0", "É=é"]
    assert by_path.accepts(flac_with(comment(*map(str.encode, tags))), AUDIO).tags == tags


OLD_TEXT = [comment(b"A=\xcc\xe8\xf0", "B=é".encode(), b"odd"), picture(b"\xcc\xe8\xf0")]


@pytest.mark.parametrize("options", [[], ["--charset=ascii"]])
def test_text_that_does_not_convert_keeps_its_bytes(by_path, flac_with, options):
    flac = by_path.accepts(flac_with(*OLD_TEXT), AUDIO, *options, warning="--charset")
    assert flac.bodies(Block.VORBIS_COMMENT)[0].endswith(OLD_TEXT[0][1][4:])
    assert OLD_TEXT[1] in flac.blocks
    assert run("-s", "-t", by_path.output).stderr == ""


def test_only_text_that_is_not_utf8_is_converted(encoder, flac_with):
    flac = encoder.accepts(flac_with(*OLD_TEXT), AUDIO, "--charset=cp1251")
    assert flac.tags == ["A=Мир", "B=é", "odd"]
    assert picture("Мир".encode()) in flac.blocks


def assert_reads_again(encoder, flac):
    again = encoder.accepts(encoder.output.read_bytes(), AUDIO)
    assert again.blocks == flac.blocks


def test_many_tags_from_each_source(by_path, flac_with):
    ahead = id3v2(*((b"TXXX", b"\0Q%d\0v" % number) for number in range(4000)))
    data = ahead + flac_with(comment(*(b"K%d=v" % number for number in range(65536))))
    flac = by_path.accepts(data, AUDIO, "-TA=b")
    assert len(flac.tags) == 69537
    assert_reads_again(by_path, flac)


def test_as_many_foreign_chunks_as_are_read(by_path):
    data = wav(DATA, before=chunk(b"JUNK", b"") * 9998)
    assert_reads_again(by_path, by_path.accepts(data, AUDIO, "--keep-foreign-metadata"))


def test_many_large_pictures(by_path):
    scan = by_path.folder / "scan.png"
    scan.write_bytes(png() + bytes(15 << 20))
    options = [f"--picture={kind}||||{scan}" for kind in range(3, 8)]
    flac = by_path.accepts(wav(DATA), AUDIO, *options)
    assert len(flac.bodies(Block.PICTURE)) == 5
    assert_reads_again(by_path, flac)


MASK = b"WAVEFORMATEXTENSIBLE_CHANNEL_MASK="


@pytest.mark.parametrize("value", [b"0x3F", b"0x4", b"0x80000000", b"0x100000003", b"0x", b"both"])
def test_a_mask_that_cannot_fit_is_dropped(encoder, flac_with, value):
    data = flac_with(comment(MASK + value, b"A=1"))
    assert encoder.accepts(data, AUDIO, warning="does not fit").tags == ["A=1"]


def test_a_mask_that_fits_stays_unless_none_is_wanted(by_path, flac_with):
    tag = MASK.lower() + b"0X000000000C"
    data, twice = flac_with(comment(tag)), flac_with(comment(tag, MASK + b"0x3"))
    assert by_path.accepts(data, AUDIO).tags == [tag.decode()]
    assert by_path.accepts(twice, AUDIO, warning="different").tags == [tag.decode()]
    assert by_path.accepts(twice, AUDIO, "--channel-map=none").tags == []

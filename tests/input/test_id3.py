"""Every version of ID3, as it is specified and as taggers write it."""

import struct
import zlib

import pytest

from builders import id3v2, png, seven_bit, stored, wav
from support import Block, chunk, music

AUDIO = music(1000)
DATA = stored(AUDIO)
DELETE = "--delete-input-file"


def with_id3(*frames, version=3):
    return wav(DATA, before=chunk(b"id3 ", id3v2(*frames, version=version)))


def frame(name, body, flags=0, size=None):
    """A frame of version 2.3 or 2.4. Its size is plain, which under 128 is also syncsafe."""
    return name + struct.pack(">IH", len(body) if size is None else size, flags) + body


def tag_of(body, version=3, flags=0):
    return b"ID3" + bytes([version, 0, flags]) + seven_bit(len(body)) + body


def picture_block(image, kind, description=b""):
    text = struct.pack(">II9sI", kind, 9, b"image/png", len(description)) + description
    return text + struct.pack(">5I", 3, 2, 24, 0, len(image)) + image


def test_id3_frames(by_path):
    data = with_id3(
        (b"TPE1", b"\0Ann\0Bo"),
        (b"TCON", b"\0(8)"),
        (b"TYER", b"\x001999"),
        (b"COMM", b"\0eng\0Two\nlines"),
        (b"USLT", b"\0eng\0La la"),
        (b"TXXX", b"\0REPLAYGAIN_TRACK_GAIN\0-3.1 dB"),
        (b"WOAR", b"https://example.org/"),
        (b"TSSE", b"\0An encoder"),
    )
    assert sorted(by_path.accepts(data, AUDIO).tags) == [
        "ARTIST=Ann",
        "ARTIST=Bo",
        "COMMENT=Two\nlines",
        "DATE=1999",
        "GENRE=Jazz",
        "LYRICS=La la",
        "REPLAYGAIN_TRACK_GAIN=-3.1 dB",
        "WEBSITE=https://example.org/",
    ]


@pytest.mark.parametrize(
    ("version", "frames", "tags"),
    [
        (4, {b"TXXX": b"\3ARTISTS\0Ann\0Bo"}, ["ARTISTS=Ann", "ARTISTS=Bo"]),
        (3, {b"TXXX": b"\1" + "\ufeff\0\ufeffÉ".encode("utf-16-le")}, ["COMMENT=É"]),
        (2, {b"TXX": b"\0A\0b", b"TYE": b"\x001999"}, ["A=b", "DATE=1999"]),
        (2, {b"TXX": b"\0A\0b\0c", b"TYE": b"\0c. 1999"}, ["A=b", "A=c", "DATE=c. 1999"]),
        (2, {b"TCP": b"\x001", b"WXX": b"\1\0\0a.org"}, ["COMPILATION=1", "URL=a.org"]),
        (3, {b"TSP ": b"\0Ann", b"TT2\0": b"\0A\vb"}, ["ARTISTSORT=Ann", "TITLE=A\vb"]),
        (4, {b"COMM": b"\3eng\0One\0Two"}, ["COMMENT=One", "COMMENT=Two"]),
        (3, {b"COMM": b"\0engNo description"}, ["COMMENT=No description"]),
        (3, {b"COMM": b"\0engiTunNORM\0 0A"}, ["iTunNORM= 0A"]),
        (3, {b"TCON": b"\0(8)(RX)Cool"}, ["GENRE=Jazz", "GENRE=Remix", "GENRE=Cool"]),
        (3, {b"TCON": b"\0(17)Rock"}, ["GENRE=Rock"]),
        (
            3,
            {b"TCON": b"\0((8) of us\0(Live)\0(8"},
            ["GENRE=(8) of us", "GENRE=(Live)", "GENRE=(8"],
        ),
        (4, {b"TCON": b"\x00189\x00192\x0080s"}, ["GENRE=Dubstep", "GENRE=192", "GENRE=80s"]),
        (4, {b"TYER": b"\x001999", b"TDRC": b"\x001999-05"}, ["DATE=1999-05"]),
        (4, {b"TYER": b"\x001999"}, ["DATE=1999"]),
        (3, {b"TYER": b"\x001999-05-03"}, ["DATE=1999-05-03"]),
        (3, {b"TYER": b"\x0099"}, ["DATE=99"]),
        (3, {b"TYER": b"\0c. 1999"}, ["DATE=c. 1999"]),
        (3, {b"TYER": b"\1" + "1999".encode("utf-16"), b"TDAT": b"\x000305"}, ["DATE=1999-05-03"]),
        (4, {b"TXXX": b"\3CUESHEET\0One\r\nTwo\n"}, ["CUESHEET=One\r\nTwo\n"]),
        (3, {b"TIT2": b"\1" + "Ċ\nਅ".encode("utf-16")}, ["TITLE=Ċ\nਅ"]),
        (4, {b"TIT2": b"\2" + "Ċ\nਅ".encode("utf-16-be")}, ["TITLE=Ċ\nਅ"]),
        (3, {b"COMM": b"\1eng" + "\0\ufeffĀ a\0".encode("utf-16")}, ["COMMENT=Ā a"]),
        (
            3,
            {b"TYER": b"\x001999", b"TDAT": b"\x000305", b"TIME": b"\x001230"},
            ["DATE=1999-05-03T12:30"],
        ),
    ],
)
def test_id3_values_are_read_whole(by_path, version, frames, tags):
    assert by_path.accepts(with_id3(*frames.items(), version=version), AUDIO).tags == tags


@pytest.mark.parametrize("version", [3, 4])
def test_an_id3_tag_with_a_crc(by_path, version):
    frames = id3v2((b"TXXX", b"\0A\0b"), version=version)[10:]
    crc = zlib.crc32(frames)
    extension = {
        3: struct.pack(">IHII", 10, 0x8000, 0, crc),
        4: seven_bit(12) + b"\1\x20\5" + bytes([crc >> 28]) + seven_bit(crc),
    }[version]
    tag = b"ID3%c\0\x40" % version + seven_bit(len(extension + frames)) + extension + frames
    assert by_path.accepts(tag + wav(DATA), AUDIO).tags == ["A=b"]


@pytest.mark.parametrize(
    ("tag", "warning"),
    [
        (id3v2((b"TDAT", b"\x000305")), "ID3 TDAT"),
        (id3v2((b"TYER", b"\x001999"), (b"TIME", b"\x001230")), "ID3 TIME"),
        (id3v2((b"TYER", b"\0circa 1999"), (b"TDAT", b"\x000305")), "ID3 TDAT"),
        (id3v2((b"USLT", b"\0engVerse\0La la")), "description in ID3 USLT"),
        (id3v2((b"TIT2", b"\0One")) + b"more", "cannot be read"),
        (tag_of(b"TT2\0\0\2\0A", version=2, flags=0x40), "cannot be read"),
        (id3v2((b"TIT2", b"\0Cut short"))[:25], "ID3 TIT2"),
    ],
    ids=["day", "time", "day of no year", "lyrics", "more", "compressed", "cut"],
)
def test_what_is_passed_over_protects_the_input(by_path, tag, warning):
    by_path.accepts(wav(DATA, after=chunk(b"id3 ", tag)), AUDIO, DELETE, warning=warning)
    assert by_path.input.exists()


def test_cover_art(encoder):
    data = with_id3((b"APIC", b"\3image/jpg\0\4R\xc3\xbcck\0" + png()))
    pictures = encoder.accepts(data, AUDIO).bodies(Block.PICTURE)
    assert pictures == [picture_block(png(), 4, "Rück".encode())]


@pytest.mark.parametrize("kind", [0, 4])
def test_cover_art_as_itunes_writes_it(by_path, kind):
    data = with_id3((b"PIC", b"\0PNG%c\0" % kind + png()), version=2)
    assert by_path.accepts(data, AUDIO).bodies(Block.PICTURE) == [picture_block(png(), kind)]


@pytest.mark.parametrize(
    ("frame", "warning"),
    [
        ((b"PRIV", b"owner\0data"), "ID3 PRIV"),
        ((b"TXXX", b"\0a=b\0c"), "name FLAC does not allow"),
        ((b"APIC", b"\0image/png\0\3\0" + png() + bytes(2**24)), "picture"),
    ],
    ids=["private", "name", "picture"],
)
def test_an_id3_frame_that_is_left_behind_spares_the_rest(by_path, frame, warning):
    flac = by_path.accepts(with_id3(frame, (b"TIT2", b"\0Kept")), AUDIO, warning=warning)
    assert flac.tags == ["TITLE=Kept"]


def test_a_damaged_id3_tag(by_path):
    by_path.accepts(wav(DATA, after=chunk(b"id3 ", b"ID3\3 not a tag")), AUDIO, warning="ID3 tag")


def test_an_unsynchronised_id3_tag(by_path):
    body = id3v2((b"TIT2", b"\0" + b"\xff" * 254), (b"TPE1", b"\0Ann"))[10:].replace(
        b"\xff", b"\xff\0"
    )
    data = b"ID3\3\0\x80" + seven_bit(len(body)) + body + wav(DATA)
    assert by_path.accepts(data, AUDIO, "--charset=latin1").tags == [
        "TITLE=" + "ÿ" * 254,
        "ARTIST=Ann",
    ]


def test_an_unsynchronised_id3_frame_with_its_length(by_path):
    text = b"\1eng" + "\0\ufeffÿ\nÿ".encode("utf-16")
    body = seven_bit(len(text)) + text.replace(b"\xff", b"\xff\0")
    tag = bytearray(id3v2((b"COMM", body), version=4))
    tag[19] = 0x03
    assert by_path.accepts(bytes(tag) + wav(DATA), AUDIO).tags == ["COMMENT=ÿ\nÿ"]


def test_a_header_that_calls_every_frame_unsynchronised(by_path):
    tag = tag_of(frame(b"TIT2", b"\1\xff\0\xfeA\0"), version=4, flags=0x80)
    assert by_path.accepts(tag + wav(DATA), AUDIO).tags == ["TITLE=A"]


FIRST, LAST = frame(b"TIT2", b"\0Song"), frame(b"TPE1", b"\0Band")
PACKED = zlib.compress(bytes(1000))
ODD_FRAMES = {
    "compressed": (3, frame(b"TCOM", b"\x7f\xff\xff\xff" + PACKED, 0x80), "ID3 TCOM"),
    "compressed in 2.4": (4, frame(b"TCOM", seven_bit(1000) + PACKED, 0x09), "ID3 TCOM"),
    "encrypted": (3, frame(b"TCOM", b"\0secret", 0x40), "ID3 TCOM"),
    "encrypted in 2.4": (4, frame(b"TCOM", b"\0secret", 0x04), "ID3 TCOM"),
    "no room for its length": (4, frame(b"TCOM", b"\0A", 0x01), "ID3 TCOM"),
    "unknown encoding": (3, frame(b"TCOM", b"\7Ann"), "ID3 TCOM"),
    "half a surrogate": (3, frame(b"TCOM", b"\1\xff\xfe\0\xd8"), "text of COMPOSER"),
    "larger than the tag": (3, frame(b"TCOM", b"\0Ann", size=2**31), "ID3 TCOM"),
    "into the next frame": (3, frame(b"TCOM", b"\0Ann", size=9), "ID3 TCOM"),
    "into the padding": (4, frame(b"TCOM", b"\0Ann", size=30), "ID3 TCOM"),
    "illegal name": (3, frame(b"MP3e", b"\0Ann"), "cannot be read"),
    "wiped name": (3, frame(bytes(4), b"\0Ann"), "cannot be read"),
    "stray bytes": (4, b"\xff\1\2", "cannot be read"),
    "no value": (3, frame(b"TXXX", b"\0Name"), "ID3 TXXX"),
    "no image": (3, frame(b"APIC", b"\0image/png"), "ID3 APIC"),
    "empty": (3, frame(b"TCOM", b""), None),
    "only an encoding": (3, frame(b"COMM", b"\1"), None),
}


@pytest.mark.parametrize("case", ODD_FRAMES)
def test_an_odd_frame_costs_that_frame_alone(by_path, case):
    version, odd, warning = ODD_FRAMES[case]
    data = tag_of(FIRST + odd + LAST + bytes(40), version) + wav(DATA)
    flac = by_path.accepts(data, AUDIO, DELETE, warning=warning)
    assert flac.tags == ["TITLE=Song", "ARTIST=Band"]
    assert by_path.input.exists() == bool(warning)


@pytest.mark.parametrize(
    "frames",
    [frame(b"PRIV", b"x") * 4097, frame(b"TIT2", b"\1" + b"\xff\xfe\0\0" * 4097)],
    ids=["frames", "marks"],
)
def test_what_gives_no_tag_still_counts_against_the_limit(by_path, frames):
    by_path.refuses(tag_of(frames) + wav(DATA), "more than 4096 tags")


def test_an_old_frame_in_the_padding_is_not_revived(by_path):
    data = tag_of(FIRST + bytes(10) + LAST) + wav(DATA)
    assert by_path.accepts(data, AUDIO, warning="cannot be read").tags == ["TITLE=Song"]


@pytest.mark.parametrize("size", [128, 255, 256, 300, 0x1000, 0x10101])
@pytest.mark.parametrize("rest", [b"", bytes(40), LAST], ids=["end", "padding", "frame"])
@pytest.mark.parametrize("spell", [seven_bit, struct.Struct(">I").pack], ids=["syncsafe", "itunes"])
def test_frame_sizes_in_version_4(by_path, size, rest, spell):
    lyrics = ("LALA" * size)[: size - 5]
    sung = b"USLT" + spell(size) + b"\0\0\0eng\0" + lyrics.encode()
    tags = by_path.accepts(tag_of(FIRST + sung + rest, 4) + wav(DATA), AUDIO).tags
    assert tags == ["TITLE=Song", f"LYRICS={lyrics}"] + ["ARTIST=Band"] * (rest == LAST)


def test_a_plain_size_whose_other_reading_ends_among_zeros(by_path):
    image = png().ljust(0x200 - 13 - 1, b"\0") + b"\1"
    data = tag_of(frame(b"APIC", b"\0image/png\0\3\0" + image) + LAST, 4) + wav(DATA)
    assert by_path.accepts(data, AUDIO).bodies(Block.PICTURE) == [picture_block(image, 3)]


def frame_spelled(spell, name, body):
    return name + spell(len(body)) + bytes(2) + body


PLAIN = struct.Struct(">I").pack
ENDS_IN_ZEROS = png().ljust(0x200 - 13, b"\0")


@pytest.mark.parametrize(
    ("spell", "lyrics", "padding", "warning"),
    [
        (PLAIN, 0, 0, None),
        (PLAIN, 200, 2000, None),
        (PLAIN, 300, 2000, None),
        (seven_bit, 0, 0, None),
        (seven_bit, 200, 2000, None),
        (seven_bit, 0, 2000, "zeros that may be"),
    ],
)
def test_a_last_picture_that_ends_in_zeros(by_path, spell, lyrics, padding, warning):
    frames = frame_spelled(spell, b"USLT", b"\0eng\0" + b"a" * lyrics)
    frames += frame_spelled(spell, b"APIC", b"\0image/png\0\3\0" + ENDS_IN_ZEROS)
    data = tag_of(frames + bytes(padding), 4) + wav(DATA)
    flac = by_path.accepts(data, AUDIO, warning=warning)
    assert flac.bodies(Block.PICTURE) == [picture_block(ENDS_IN_ZEROS, 3)]


def test_padding_that_a_plain_size_would_fill_is_padding(by_path):
    image = png().ljust(0x100 - 13, b"\1")
    cover = frame_spelled(seven_bit, b"APIC", b"\0image/png\0\3\0" + image)
    flac = by_path.accepts(tag_of(cover + bytes(0x100), 4) + wav(DATA), AUDIO)
    assert flac.bodies(Block.PICTURE) == [picture_block(image, 3)]


WITH_FOOTER = tag_of(FIRST, 4, 0x10)
SOUND_TAGS = {
    "grouped": tag_of(frame(b"TIT2", b"\x81\0Song", 0x20)),
    "grouped in 2.4": tag_of(frame(b"TIT2", b"\x81" + seven_bit(5) + b"\0Song", 0x41), 4),
    "footer": WITH_FOOTER + b"3DI" + WITH_FOOTER[3:10],
    "no extended header": tag_of(FIRST, flags=0x40),
    "two tags": id3v2((b"TSSE", b"\0Us")) + tag_of(FIRST),
}


@pytest.mark.parametrize("case", SOUND_TAGS)
def test_the_rarer_parts_of_a_tag(by_path, case):
    for data in (SOUND_TAGS[case] + wav(DATA), wav(DATA, after=chunk(b"id3 ", SOUND_TAGS[case]))):
        assert by_path.accepts(data, AUDIO).tags == ["TITLE=Song"]


@pytest.mark.parametrize(
    ("ending", "tags"),
    [
        (b"\0\7\x08", ["TRACKNUMBER=7", "GENRE=Jazz", "COMMENT=" + "c" * 28]),
        (b"cc\xff", ["COMMENT=" + "c" * 30]),
    ],
)
def test_id3v1(by_path, ending, tags):
    fields = b"t" * 30 + b"Band".ljust(30) + b"Album\0old".ljust(30, b"\0") + b"1999" + b"c" * 28
    start = ["TITLE=" + "t" * 30, "ARTIST=Band", "ALBUM=Album", "DATE=1999"]
    assert by_path.accepts(wav(DATA) + b"TAG" + fields + ending, AUDIO).tags == start + tags


def test_tags_come_before_pictures(encoder):
    data = with_id3((b"APIC", b"\0image/png\0\3\0" + png()))
    kinds = [kind for kind, _ in encoder.accepts(data, AUDIO).blocks]
    assert kinds.index(Block.VORBIS_COMMENT) < kinds.index(Block.PICTURE)

"""Tags and cover art carry over, and what does not is named."""

import struct
import zlib

import pytest

from builders import (
    LONG,
    aiff,
    aiff_chunk,
    aiff_format,
    aiff_sound,
    form,
    id3v1,
    id3v2,
    info,
    png,
    seven_bit,
    sized,
    stored,
    tool,
    wav,
    wave_format,
)
from support import Block, chunk, music, run

AUDIO = music(1000)
DATA = stored(AUDIO)
DELETE = "--delete-input-file"
TITLE = "Hoppípolla ♪"


def with_id3(*frames, version=3, before=b""):
    return wav(DATA, before=before + chunk(b"id3 ", id3v2(*frames, version=version)))


def picture_block(image, kind, description=b""):
    text = struct.pack(">II9sI", kind, 9, b"image/png", len(description)) + description
    return text + struct.pack(">5I", 3, 2, 24, 0, len(image)) + image


def test_info(encoder):
    entries = info(INAM=TITLE.encode(), IART=b"Odd", IPRD=b"", IPRT=b"7", ISFT=b"An editor")
    flac = encoder.accepts(wav(DATA, before=entries), AUDIO)
    assert flac.tags == [f"TITLE={TITLE}", "ARTIST=Odd", "TRACKNUMBER=7"]


@pytest.mark.parametrize("padding", [b"", b"\0", b"\1"])
def test_info_with_any_padding(by_path, padding):
    entries = b"INFO" + sized(b"INAM", b"Ab\0", 3) + padding + chunk(b"IART", b"C\0")
    flac = by_path.accepts(wav(DATA, after=chunk(b"LIST", entries)), AUDIO)
    assert flac.tags == ["TITLE=Ab", "ARTIST=C"]


@pytest.mark.parametrize(
    ("entry", "warning"),
    [
        ({"INAM": "Café".encode("latin-1")}, "not UTF-8 in TITLE"),
        ({"IENG": b"An engineer"}, "INFO IENG"),
        ({"ICMT": b"x" * 3000}, "INFO ICMT"),
    ],
)
def test_an_info_entry_that_is_left_behind_spares_the_rest(by_path, entry, warning):
    data = wav(DATA, after=info(**entry, IART=b"Kept"))
    assert by_path.accepts(data, AUDIO, warning=warning).tags == ["ARTIST=Kept"]


@pytest.mark.parametrize(
    "value", [b"Ann\0Bo", "Ann".encode("utf-16-le"), "Ann".encode("utf-16-be")]
)
def test_text_after_a_nul_protects_the_input(by_path, value):
    for data in (wav(DATA, after=info(IART=value)), aiff(AUDIO, after=aiff_chunk(b"AUTH", value))):
        by_path.accepts(data, AUDIO, DELETE, warning="follows a NUL")
        assert by_path.input.exists()


def test_text_padded_with_nuls_is_whole(by_path):
    assert by_path.accepts(wav(DATA, after=info(IART=b"Ann" + bytes(60))), AUDIO).tags == [
        "ARTIST=Ann"
    ]


def test_the_longest_info_entry(by_path):
    data = wav(DATA, after=info(ICMT=b"x" * 2045))
    assert by_path.accepts(data, AUDIO).tags == ["COMMENT=" + "x" * 2045]


def test_aiff_text(encoder):
    text = aiff_chunk(b"NAME", TITLE.encode()) + aiff_chunk(b"(c) ", "© Ann".encode())
    flac = encoder.accepts(aiff(AUDIO, before=text), AUDIO)
    assert flac.tags == [f"TITLE={TITLE}", "COPYRIGHT=© Ann"]


@pytest.mark.parametrize(
    ("version", "frame", "title"),
    [
        (2, (b"TT2", b"\0Caf\xe9"), "Café"),
        (3, (b"TIT2", b"\0Caf\xe9"), "Café"),
        (3, (b"TIT2", b"\1" + "𝄞 Café".encode("utf-16")), "𝄞 Café"),
        (4, (b"TIT2", b"\3" + TITLE.encode()), TITLE),
    ],
)
def test_id3_versions_and_encodings(encoder, version, frame, title):
    assert encoder.accepts(with_id3(frame, version=version), AUDIO).tags == [f"TITLE={title}"]


def test_id3_frames(by_path):
    data = with_id3(
        (b"TPE1", b"\0Ann\0Bo"),
        (b"TCON", b"\0(8)"),
        (b"TYER", b"\x001999"),
        (b"COMM", b"\0eng\0Two\nlines"),
        (b"USLT", b"\0engVerse\0La la"),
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
        (id3v2((b"TIT2", b"\3Caf\xe9 au lait"), version=4), "not the UTF-8"),
        (id3v2((b"COMM", b"\3eng\0One\0Two"), version=4), "part of ID3 COMM"),
        (id3v2((b"COMM", b"\0engNo description")), "part of ID3 COMM"),
        (id3v2((b"TYER", b"\0circa 1999"), (b"TDAT", b"\x000305")), "ID3 TDAT"),
        (id3v2((b"TXX", b"\0ARTISTS\0Ann\0Bo"), version=2), "part of ID3 TXX"),
        (id3v2((b"TYE", b"\0c. 1999"), version=2), "part of ID3 TYE"),
        (id3v2((b"TIT2", b"\0One")) + id3v2((b"TPE1", b"\0Two")), "after an ID3 tag"),
        (b"ID3\3\0\x40" + id3v2((b"TIT2", b"\0One"))[6:], "cannot be read"),
    ],
    ids=[
        "day",
        "time",
        "encoding",
        "comments",
        "no description",
        "day of no year",
        "values",
        "year",
        "second tag",
        "no extended header",
    ],
)
def test_what_libid3tag_passes_over_protects_the_input(by_path, tag, warning):
    by_path.accepts(wav(DATA, after=chunk(b"id3 ", tag)), AUDIO, DELETE, warning=warning)
    assert by_path.input.exists()


def test_id3_in_each_place(by_path):
    tag = id3v2((b"TIT2", b"\0Here"))
    for data in (
        tag + wav(DATA),
        tag + bytes(100) + wav(DATA),
        wav(DATA) + tag,
        wav(DATA) + id3v1(b"Here"),
        wav(DATA, after=chunk(b"ID3 ", tag)),
        aiff(AUDIO, after=aiff_chunk(b"ID3 ", tag)),
    ):
        assert by_path.accepts(data, AUDIO).tags == ["TITLE=Here"]


def test_cover_art(encoder):
    data = with_id3((b"APIC", b"\0image/jpg\0\4R\xfcck\0" + png()))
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


def test_a_compressed_id3_frame_is_never_inflated(by_path):
    tag = bytearray(id3v2((b"TIT2", (2**31).to_bytes(4, "big") + zlib.compress(bytes(1000)))))
    tag[19] = 0x80
    by_path.accepts(bytes(tag) + wav(DATA), AUDIO, warning="ID3 tag")


def test_an_unsynchronised_id3_tag(by_path):
    body = id3v2((b"TIT2", b"\0" + b"\xff" * 254), (b"TPE1", b"\0Ann"))[10:].replace(
        b"\xff", b"\xff\0"
    )
    data = b"ID3\3\0\x80" + seven_bit(len(body)) + body + wav(DATA)
    assert by_path.accepts(data, AUDIO).tags == ["TITLE=" + "ÿ" * 254, "ARTIST=Ann"]


def test_an_unsynchronised_id3_frame_with_its_length(by_path):
    text = b"\1eng" + "\0\ufeffÿ\nÿ".encode("utf-16")
    body = seven_bit(len(text)) + text.replace(b"\xff", b"\xff\0")
    tag = bytearray(id3v2((b"COMM", body), version=4))
    tag[19] = 0x03
    assert by_path.accepts(bytes(tag) + wav(DATA), AUDIO).tags == ["COMMENT=ÿ\nÿ"]


def test_one_title_in_three_places(by_path):
    title = b"A title that is too long for the oldest kind of tag"
    data = with_id3((b"TIT2", b"\0" + title), before=info(INAM=title)) + id3v1(title)
    assert by_path.accepts(data, AUDIO).tags == ["TITLE=" + title.decode()]


def test_id3_wins_a_disagreement(by_path):
    data = with_id3((b"TIT2", b"\0New"), before=info(INAM=b"Old"))
    assert by_path.accepts(data, AUDIO, warning="second version of TITLE").tags == ["TITLE=New"]


@pytest.mark.parametrize(("track", "warning"), [(b"12", None), (b"1", "second version")])
def test_part_of_a_number_is_a_disagreement(by_path, track, warning):
    data = with_id3((b"TRCK", b"\x0012/14"), before=info(ITRK=track))
    assert by_path.accepts(data, AUDIO, warning=warning).tags == ["TRACKNUMBER=12/14"]


def test_tags_after_the_audio_in_a_pipe_come_too_late(by_pipe):
    audio = music(LONG)
    by_pipe.accepts(wav(stored(audio), after=info(INAM=b"Late")), audio, warning="left behind")


def test_other_chunks_are_named_and_protect_the_input(by_path):
    data = wav(
        DATA, before=chunk(b"bext", b"Take 1"), after=chunk(b"LIST", b"adtl" + chunk(b"labl", b"x"))
    )
    by_path.accepts(data, AUDIO, warning="left behind: 'bext' chunk, 'adtl' chunk")
    run("-f", DELETE, by_path.input, "-o", by_path.output, status=None)
    assert by_path.input.exists()


def test_a_format_that_flac_cannot_state_protects_the_input(by_path):
    b_format = wave_format(mask=0)[:28] + bytes.fromhex("2107 d311 8644 c8c1ca000000")
    macintosh = form(aiff_format(len(AUDIO), rate=22254.54), aiff_sound(stored(AUDIO, order=">")))
    for data, warning in [(wav(DATA, b_format), "B-format"), (macintosh, "stored as 22255 Hz")]:
        by_path.accepts(data, AUDIO, DELETE, warning=warning)
        assert by_path.input.exists()


def test_filler_is_not_missed(by_path):
    filler = chunk(b"JUNK", b"old bytes") + chunk(b"fact", b"\1\2\3\4") + chunk(b"cue ", bytes(4))
    by_path.accepts(wav(DATA, before=filler), AUDIO, DELETE)
    assert not by_path.input.exists()


@pytest.mark.parametrize("options", [["-f", "wav"], ["-f", "aiff", "-write_id3v2", "1"]], ids=str)
def test_tags_from_ffmpeg(by_path, options):
    fields = {
        "title": TITLE,
        "artist": "A",
        "album": "B",
        "track": "3",
        "date": "2001",
        "genre": "Folk",
    }
    metadata = [word for pair in fields.items() for word in ("-metadata", "=".join(pair))]
    tool("ffmpeg", "-v", "error", "-i", "-", *metadata, *options, by_path.input, input=wav(DATA))
    tags = by_path.accepts(by_path.input.read_bytes(), AUDIO).tags
    assert sorted(tags) == [
        "ALBUM=B",
        "ARTIST=A",
        "DATE=2001",
        "GENRE=Folk",
        f"TITLE={TITLE}",
        "TRACKNUMBER=3",
    ]

"""Tags and cover art carry over, and what does not is named."""

import struct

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
    sized,
    stored,
    tool,
    wav,
    wave_format,
)
from support import chunk, music, run

AUDIO = music(1000)
DATA = stored(AUDIO)
DELETE = "--delete-input-file"
TITLE = "Hoppípolla ♪"


def with_id3(*frames, version=3, before=b""):
    return wav(DATA, before=before + chunk(b"id3 ", id3v2(*frames, version=version)))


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
        ({"INAM": "Café".encode("latin-1")}, "the text of TITLE"),
        ({"IENG": b"An engineer"}, "INFO IENG"),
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


def test_a_long_info_entry(by_path):
    data = wav(DATA, after=info(ICMT=b"x" * 100_000))
    assert by_path.accepts(data, AUDIO).tags == ["COMMENT=" + "x" * 100_000]


def test_aiff_text(encoder):
    text = aiff_chunk(b"NAME", TITLE.encode()) + aiff_chunk(b"(c) ", "© Ann".encode())
    flac = encoder.accepts(aiff(AUDIO, before=text), AUDIO)
    assert flac.tags == [f"TITLE={TITLE}", "COPYRIGHT=© Ann"]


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


def test_a_repeated_value_is_stored_once(by_path):
    data = with_id3((b"TPE1", b"\0Bo\0Ann\0Bo"), (b"TXXX", b"\0artist\0Ann"))
    assert by_path.accepts(data, AUDIO).tags == ["ARTIST=Bo", "ARTIST=Ann"]


def test_text_beyond_a_block_spares_the_rest(by_path):
    data = with_id3((b"USLT", b"\0eng\0" + b"x" * 2**24), (b"TIT2", b"\0Kept"))
    assert by_path.accepts(data, AUDIO, warning="16 MiB").tags == ["TITLE=Kept"]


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


@pytest.mark.parametrize(
    ("note", "warning"), [(b"", None), (b"Processed by SoX", None), (b"Title=Song", "AU header")]
)
def test_an_au_is_kept_only_for_its_note(by_path, note, warning):
    header = struct.pack(">4s5I24s", b".snd", 48, 4 * len(AUDIO), 3, 44100, 2, note)
    by_path.accepts(
        header + stored(AUDIO, order=">"), AUDIO, "--delete-input-file", warning=warning
    )
    assert by_path.input.exists() == bool(warning)

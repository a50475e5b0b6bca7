"""Text is in the character set that it states, or else in --charset, or else in UTF-8."""

import struct

import pytest

from builders import aiff, aiff_chunk, id3v1, id3v2, info, png, stored, wav
from support import Block, music

AUDIO = music(1000)
DATA = stored(AUDIO)
DELETE = "--delete-input-file"


def in_caf(title):
    chunks = {
        b"desc": struct.pack(">d4s5I", 44100, b"lpcm", 2, 4, 1, 2, 16),
        b"info": b"\0\0\0\1title\0" + title + b"\0",
        b"data": bytes(4) + DATA,
    }
    parts = (name + struct.pack(">Q", len(body)) + body for name, body in chunks.items())
    return b"caff\0\1\0\0" + b"".join(parts)


def in_frame(body, name=b"TIT2", version=4):
    return id3v2((name, body), version=version) + wav(DATA)


UNSTATED = {
    "info": lambda title: wav(DATA, before=info(INAM=title)),
    "aiff": lambda title: aiff(AUDIO, before=aiff_chunk(b"NAME", title)),
}
LATIN_1 = {
    "id3v1": lambda title: wav(DATA) + id3v1(title),
    "id3v2.2": lambda title: in_frame(b"\0" + title, b"TT2", 2),
    "id3v2.3": lambda title: in_frame(b"\0" + title, version=3),
}
UTF_8 = {"id3v2.4": lambda title: in_frame(b"\3" + title), "caf": in_caf}
PLACES = UNSTATED | LATIN_1 | UTF_8


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("title", "charset"), [("Привет", "windows-1251"), ("表参道", "shift_jis"), ("Café", "latin1")]
)
def test_the_given_charset(by_path, place, title, charset):
    data = PLACES[place](title.encode(charset))
    assert by_path.accepts(data, AUDIO, f"--charset={charset}").tags == [f"TITLE={title}"]


@pytest.mark.parametrize("place", UNSTATED | UTF_8)
def test_nothing_is_guessed(by_path, place):
    flac = by_path.accepts(PLACES[place](b"Caf\xe9"), AUDIO, DELETE, warning="--charset")
    assert flac.tags == [] and by_path.input.exists()


@pytest.mark.parametrize("place", LATIN_1)
def test_latin_1_is_in_doubt_until_a_charset_is_given(by_path, place):
    data = PLACES[place]("5 €".encode("cp1252"))
    assert by_path.accepts(data, AUDIO, DELETE, warning="--charset").tags == ["TITLE=5 €"]
    assert by_path.input.exists()
    assert by_path.accepts(data, AUDIO, DELETE, "--charset=cp1252").tags == ["TITLE=5 €"]
    assert not by_path.input.exists()


@pytest.mark.parametrize("place", UNSTATED | LATIN_1)
def test_text_that_is_not_in_the_given_charset(by_path, place):
    data = PLACES[place](b"Caf\xe9")
    assert not by_path.accepts(data, AUDIO, DELETE, "--charset=sjis", warning="--charset").tags
    assert by_path.input.exists()


@pytest.mark.parametrize("place", UNSTATED | LATIN_1)
def test_a_charset_that_may_garble_utf8_protects_the_input(by_path, place):
    data = PLACES[place]("é".encode())
    by_path.accepts(data, AUDIO, DELETE, "--charset=latin1", warning="valid UTF-8")
    assert by_path.input.exists()


@pytest.mark.parametrize("place", UTF_8)
def test_stated_utf8_ignores_the_charset(by_path, place):
    data = PLACES[place]("é".encode())
    assert by_path.accepts(data, AUDIO, "--charset=latin1").tags == ["TITLE=é"]


@pytest.mark.parametrize("place", UNSTATED)
@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("Ā é".encode("utf-8-sig"), "latin1"),
        ("Ā é".encode("utf-16"), "latin1"),
        ("\ufeffĀ é\0".encode("utf-16-be"), "latin1"),
        ("Ā é".encode("utf-16-le"), "UTF-16LE"),
    ],
)
def test_marked_and_wide_text(by_path, place, text, charset):
    assert by_path.accepts(PLACES[place](text), AUDIO, f"--charset={charset}").tags == ["TITLE=Ā é"]


@pytest.mark.parametrize("place", ["info", *LATIN_1, *UTF_8])
@pytest.mark.parametrize("charset", ["UTF-16LE", "UTF-16BE", "UTF-32LE"])
@pytest.mark.parametrize("title", ["Song", "Hello"])
def test_a_wide_charset_spares_plain_text(by_path, place, charset, title):
    data = PLACES[place](title.encode())
    assert by_path.accepts(data, AUDIO, f"--charset={charset}").tags == [f"TITLE={title}"]


@pytest.mark.parametrize("place", LATIN_1)
def test_a_wide_charset_does_not_confirm_latin_1(by_path, place):
    data = PLACES[place](b"Caf\xe9")
    flac = by_path.accepts(data, AUDIO, DELETE, "--charset=UTF-16LE", warning="Windows-1252")
    assert flac.tags == ["TITLE=Café"] and by_path.input.exists()


@pytest.mark.parametrize(("title", "warning"), [(b"Song", "could be"), (b"Hello", None)])
def test_plain_text_that_could_be_wide_protects_the_input(by_path, title, warning):
    data = UNSTATED["aiff"](title)
    flac = by_path.accepts(data, AUDIO, DELETE, "--charset=UTF-16LE", warning=warning)
    assert flac.tags == [f"TITLE={title.decode()}"] and by_path.input.exists() == bool(warning)


@pytest.mark.parametrize(
    "body",
    [
        b"\1" + "\ufeff𝄞 Ā\0Bo".encode("utf-16-le"),
        b"\1" + "\ufeff𝄞 Ā\0Bo\0".encode("utf-16-be"),
        b"\1" + "\ufeff𝄞 Ā\0".encode("utf-16-le") + "\ufeffBo".encode("utf-16-be"),
        b"\1" + "\ufeff𝄞 Ā\0Bo".encode("utf-16-le") + b"\0",
        b"\2" + "𝄞 Ā\0Bo".encode("utf-16-be"),
        b"\2" + "\ufeff𝄞 Ā\0\ufeffBo".encode("utf-16-be"),
        b"\3" + "\ufeff𝄞 Ā\0Bo".encode(),
    ],
)
def test_the_values_of_an_id3_frame(encoder, body):
    assert encoder.accepts(in_frame(body, b"TPE1"), AUDIO).tags == ["ARTIST=𝄞 Ā", "ARTIST=Bo"]


def test_a_value_takes_the_byte_order_of_its_description(by_path):
    data = in_frame(b"\1eng" + "\ufeff\0Good".encode("utf-16-le"), b"COMM")
    assert by_path.accepts(data, AUDIO).tags == ["COMMENT=Good"]


def test_utf16_of_no_stated_order(by_path):
    data = in_frame(b"\1" + "Song".encode("utf-16-le"))
    assert not by_path.accepts(data, AUDIO, DELETE, warning="--charset=UTF-16LE").tags
    assert by_path.input.exists()
    assert by_path.accepts(data, AUDIO, "--charset=UTF-16LE").tags == ["TITLE=Song"]


def test_a_picture_outlives_its_description(by_path):
    data = in_frame(b"\3image/png\0\3Caf\xe9\0" + png(), b"APIC")
    (picture,) = by_path.accepts(data, AUDIO, warning="--charset").bodies(Block.PICTURE)
    assert picture.endswith(png())

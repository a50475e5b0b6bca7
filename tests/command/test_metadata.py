"""Tags, pictures, seek points and padding."""

import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

from support import Block, music, read_flac, run, write_wav

pytestmark = pytest.mark.usefixtures("audio")

PLACEHOLDER = 2**64 - 1
LYRICS = "Hoppípolla 🎵\n\n  second verse"


def encoded(*options, **run_options):
    run(*options, "in.wav", **run_options)
    return read_flac("in.flac")


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "de_DE.ISO-8859-1"])
def test_tags_are_stored_as_given_in_any_locale(locale):
    tags = ["ARTIST=Sigur Rós", "artist=宇多田", "COMMENT=a=b\r\n"]
    flac = encoded(*(f"--tag={tag}" for tag in tags), env=os.environ | {"LC_ALL": locale})
    assert flac.tags == tags


def test_a_tag_with_no_value_is_left_out_as_by_flac():
    options = ["-TCOMPOSER=", "-TA= ", "-TB=="]
    subprocess.run(["flac", "-s", *options, "in.wav", "-o", "theirs.flac"], check=True)
    assert encoded(*options).tags == read_flac("theirs.flac").tags == ["A= ", "B=="]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("frame", ["{}", "{}\n", "\n{}\n\n"])
def test_tag_files_as_editors_save_them(encoding, line_end, frame):
    Path("a=b.txt").write_text(frame.format(LYRICS), encoding, newline=line_end)
    assert encoded("--tag-from-file=LYRICS=a=b.txt").tags == [f"LYRICS={LYRICS}"]


@pytest.mark.parametrize(
    ("saved_as", "charset"),
    [
        ("cp1251", "cp1251"),
        ("utf-16-le", "UTF-16LE"),
        ("utf-8-sig", "cp1251"),
        ("utf-16", "cp1251"),
    ],
)
def test_a_tag_file_takes_the_charset_wherever_that_is_given(saved_as, charset):
    Path("file").write_text("Привет\nмир\n", saved_as, newline="\r\n")
    options = ["-sf", "--tag-from-file=A=file", f"--charset={charset}"]
    for order in (options, options[::-1]):
        assert run(*order, "in.wav").stderr == ""
        assert read_flac("in.flac").tags == ["A=Привет\nмир"]


def test_a_tag_file_in_utf8_is_not_garbled_without_a_word():
    Path("file").write_text("é", "utf-8")
    assert "valid UTF-8" in run("--charset=latin1", "--tag-from-file=A=file", "in.wav").stderr


def test_an_empty_tag_file_gives_no_tag():
    Path("file").write_text("\n")
    assert encoded("--tag-from-file=A=file").tags == []


@pytest.mark.parametrize("typed_in", ["utf-8", "cp1251"])
def test_typed_text_is_converted_only_if_it_is_not_utf8(cover, typed_in):
    word = os.fsdecode("Привет".encode(typed_in))
    flac = encoded(f"-TA={word}", f"--picture=||{word}||c.jpg", "--charset=cp1251")
    assert flac.tags == ["A=Привет"]
    assert b"\0\0\0\x0c" + "Привет".encode() in flac.bodies(Block.PICTURE)[0]


@pytest.mark.parametrize(
    ("option", "contents", "complaint"),
    [
        ("--tag=ARTIST", b"", "NAME=VALUE"),
        ("--tag==x", b"", "name"),
        (os.fsdecode(b"--tag=A=R\xf3s"), b"", "UTF-8.*--charset"),
        ("--tag-from-file=A=file", "Rós".encode("latin-1"), "file: .*UTF-8.*--charset"),
        ("--tag-from-file=A=file", "Ros".encode("utf-16-le"), "file: .*UTF-8.*--charset"),
        ("--charset=klingon", b"", "--charset: 'klingon' is not"),
        ("--charset=", b"", "--charset"),
        ("--charset=UTF-8//IGNORE", b"", "--charset"),
        ("--tag-from-file=A=missing", b"", "missing: No such file"),
        ("--tag-from-file=A=.", b"", "Is a directory"),
        ("--tag-from-file=A=/dev/zero", b"", "too large"),
        ("--picture=file", b"not a picture", "file: .*PNG"),
        ("--picture=3|image/png|file", b"", "--picture takes"),
        ("--picture=|||3x4|file", b"", "--picture takes"),
    ],
)
def test_bad_metadata_is_refused_before_any_file_is_touched(option, contents, complaint):
    Path("file").write_bytes(contents)
    (line,) = run(option, "in.wav", status=2).stderr.splitlines()
    assert re.search(complaint, line)
    assert not Path("in.flac").exists()


@pytest.mark.parametrize(
    ("specification", "kind", "mime", "text", "dimensions"),
    [
        ("c.jpg", 3, "image/jpeg", "", (48, 32, 24, 0)),
        ("||||c.jpg", 3, "image/jpeg", "", (48, 32, 24, 0)),
        ("4||Rückseite||c.jpg", 4, "image/jpeg", "Rückseite", (48, 32, 24, 0)),
        ("0|image/x-own||5x6x7/8|c.jpg", 0, "image/x-own", "", (5, 6, 7, 8)),
        ("|-->||5x6x7|covers/a|b.jpg", 3, "-->", "", (5, 6, 7, 0)),
    ],
)
def test_picture(cover, specification, kind, mime, text, dimensions):
    def sized(field):
        return struct.pack(">I", len(field)) + field

    data = b"covers/a|b.jpg" if mime == "-->" else cover
    expected = struct.pack(">I", kind) + sized(mime.encode()) + sized(text.encode())
    expected += struct.pack(">4I", *dimensions) + sized(data)
    assert encoded(f"--picture={specification}").bodies(Block.PICTURE) == [expected]


@pytest.mark.parametrize(
    ("line", "samples"),
    [
        ("", [0, 10000, 20000]),
        ("-S 12,5s", [0, 12500]),
        ("-S 4x", [0, 6000, 12000, 18000]),
        ("-S X -S 700", [500, PLACEHOLDER]),
        ("-S 700;1200", [500, 1000]),
        ("-S 4x --no-seektable", []),
        ("--no-seektable -S 700", [500]),
        ("-S-", []),
    ],
)
def test_seek_points(line, samples):
    write_wav("in.wav", music(24000), rate=1000)
    assert [point[0] for point in encoded("-b500", *line.split()).seek_points] == samples


@pytest.mark.parametrize(
    ("line", "sizes"),
    [("", [8192]), ("-P 100", [100]), ("-P 100 --no-padding", []), ("-P-", []), ("-P0", [])],
)
def test_padding(line, sizes):
    assert [len(body) for body in encoded(*line.split()).bodies(Block.PADDING)] == sizes


def test_seek_points_no_time_apart():
    assert "more than 0 seconds apart" in run("-S0s", "in.wav", status=None).stderr

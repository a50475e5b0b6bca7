"""Sheets as programs and people write them, and sheets that are wrong."""

import re
from pathlib import Path

import pytest

from discs import CUTS, IMAGE, SHEET, assert_cut_at, tags_of, tracks, write_disc, write_sheet
from support import files_under, music, run, run_failing, write_flac, write_wav

FORMS = {
    "crlf and a mark": SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": SHEET.replace("\n", "\r"),
    "utf-16": SHEET.encode("utf-16"),
    "lower case": re.sub(r"\b[A-Z]{3,}\b", lambda word: word[0].lower(), SHEET),
    "no quotes": SHEET.replace('"', ""),
    "open quote": SHEET.replace('Café"', "Café"),
    "tabs and blank lines": SHEET.replace("  ", "\t").replace("\n", " \n\n"),
    "dos end": SHEET.rstrip() + "\x1a",
    "short numbers": SHEET.replace(" 0", " ").replace(":0", ":"),
    "samples": SHEET.replace("00:00:37", "21756"),
    "remarks": "REM\nREM by hand\n; note\n" + SHEET,
    "windows path": SHEET.replace("image.wav", r"C:\My Rips\Disc 1\Image.WAV"),
    "other format": SHEET.replace("image.wav", "image.ape"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    write_disc(FORMS[form])
    assert run("-s", "--output-dir=out", "disc.cue").stderr == ""
    assert_cut_at()
    tags = tags_of(tracks()[0])
    assert (tags["ALBUM"], tags["GENRE"], tags["TITLE"]) == ("Café", "Post Rock", "One")


@pytest.mark.parametrize(
    ("written", "title"),
    [('"A "B" C"', 'A "B" C'), ('""A""', '"A"'), ('"A" (live)', '"A" (live)'), ('"12""', '12"')],
)
def test_quotes_inside_titles(written, title):
    write_disc(SHEET.replace('"One"', written))
    run("--output-dir=out", "disc.cue")
    assert tags_of(tracks()[0])["TITLE"] == title


def test_a_code_page_must_be_named():
    write_disc(SHEET.encode("cp1252"))
    assert "--charset" in run_failing("disc.cue") and not tracks(".")
    run("--charset=windows-1252", "disc.cue")
    assert tags_of(tracks(".")[0])["ALBUM"] == "Café"


def test_times_past_100_minutes():
    audio = music(61000, 1)
    write_disc(SHEET.replace("00:01:05", "101:30:00"), audio, rate=10)
    run("--output-dir=out", "disc.cue")
    assert_cut_at([0, 4, 60900, 61000], audio, 1)


def test_a_file_may_lie_below_the_sheet():
    write_flac("cd 1/image.flac", IMAGE)
    write_sheet(SHEET.replace("image.wav", r"D:\rips\cd 1\image.wav"))
    run("--output-dir=out", "disc.cue")
    assert_cut_at(CUTS)


@pytest.mark.parametrize(
    "name", ["../image.wav", "{here}/image.wav", "link/image.wav", r"..\image.wav"]
)
def test_a_file_may_not_lie_elsewhere(name):
    write_wav("image.wav", IMAGE)
    Path("in").mkdir()
    Path("in/link").symlink_to("..")
    write_sheet(SHEET.replace("image.wav", name.format(here=Path.cwd())), "in/disc.cue")
    assert "line 5 of the cue sheet: the sheet's folder has no file" in run_failing("in/disc.cue")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (
            "00:01:05",
            "00:01:25",
            15,
            "INDEX 01 of track 3 is past the audio, which ends at 00:01:25",
        ),
        ("00:01:05", "00:00:30", 15, "earlier than the index before"),
        ("00:01:05", "00:00:37", 9, "track 2 has no audio"),
        ("00:01:05", "00:00:75", 15, "not a time"),
        ("00:01:05", "00:60:00", 15, "not a time"),
        ("00:01:05", "9" * 30 + ":00:00", 15, "not a time"),
        ("INDEX 01 00:01:05", "", 13, "track 3 has no INDEX 01"),
        ("INDEX 00", "INDEX 01", 12, "repeated"),
        ("TRACK 03", "TRACK 02", 13, "track 3 is due"),
        ("03 AUDIO", "03 AUDOI", 13, "type"),
        ('TITLE "Two"', 'TITEL "Two"', 10, "'TITEL' is not a command"),
        ("REM DATE 1999", "INDEX 01 00:00:00", 2, "before the first TRACK"),
        ('FILE "image.wav" WAVE', "", 6, "before the first FILE"),
        ("image.wav", "disc.cue", 5, "disc.cue: "),
        ("TRACK 03", 'FILE "mono.wav" WAVE\nTRACK 03', 13, "differ from those of the first"),
    ],
)
def test_a_wrong_sheet_gets_its_line_and_writes_nothing(old, new, line, cause):
    write_disc(SHEET.replace(old, new).replace("\n", "\r\n"))
    write_wav("mono.wav", IMAGE[:, :1])
    said = run("--delete-input-file", "disc.cue", status=1).stderr
    assert f"disc.cue: line {line} of the cue sheet: " in said and cause in said
    assert files_under(".") == ["disc.cue", "image.wav", "mono.wav"]


def test_an_empty_sheet():
    write_disc("")
    assert "no audio tracks" in run_failing("disc.cue")

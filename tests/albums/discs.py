"""A small disc, and ways to check its tracks."""

from pathlib import Path

from support import music, pcm_md5, read_flac, write_wav

SECTOR = 588
IMAGE = music(100 * SECTOR)
SHEET = """REM GENRE "Post Rock"
REM DATE 1999
PERFORMER "The Band"
TITLE "Café"
FILE "image.wav" WAVE
  TRACK 01 AUDIO
    TITLE "One"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Two"
    INDEX 00 00:00:20
    INDEX 01 00:00:37
  TRACK 03 AUDIO
    TITLE "Three"
    INDEX 01 00:01:05
"""
CUTS = [0, 37, 80, 100]


def write_sheet(sheet=SHEET, path="disc.cue"):
    Path(path).write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())


def write_disc(sheet=SHEET, audio=IMAGE, folder=".", **options):
    write_wav(f"{folder}/image.wav", audio, **options)
    write_sheet(sheet, f"{folder}/disc.cue")


def tracks(folder="out"):
    return sorted(Path(folder).glob("[0-9]*.flac"))


def tags_of(path):
    return dict(tag.split("=", 1) for tag in read_flac(path).tags)


def assert_cut_at(cuts=CUTS, audio=IMAGE, unit=SECTOR, folder="out", bits=16):
    parts = [
        audio[int(start * unit) : int(end * unit)]
        for start, end in zip(cuts, cuts[1:], strict=False)
    ]
    held = [read_flac(path) for path in tracks(folder)]
    assert [flac.samples for flac in held] == [len(part) for part in parts]
    assert [flac.md5 for flac in held] == [pcm_md5(part, bits) for part in parts]

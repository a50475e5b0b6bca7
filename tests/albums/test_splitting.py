"""Where tracks are cut, what they are called and how they are tagged."""

import json
from pathlib import Path

import pytest

from discs import IMAGE, SECTOR, SHEET, assert_cut_at, tags_of, tracks, write_disc, write_sheet
from support import (
    Block,
    assert_holds,
    files_under,
    music,
    read_flac,
    run,
    run_failing,
    write_flac,
    write_wav,
)

HIDDEN = SHEET.replace("INDEX 01 00:00:00", "INDEX 00 00:00:00\nINDEX 01 00:00:10")


def split(*options, **how):
    return run("-s", "--output-dir=out", *options, "disc.cue", **how)


def test_tracks_go_beside_the_sheet():
    write_disc(folder="in")
    run("in/disc.cue")
    assert [path.name for path in tracks("in")] == [
        "01 - One.flac",
        "02 - Two.flac",
        "03 - Three.flac",
    ]
    assert_cut_at(folder="in")
    assert_holds("in/02 - Two.flac", IMAGE[37 * SECTOR : 80 * SECTOR])
    assert len(files_under("in")) == 5


def test_tags_go_over_those_of_the_image():
    own = 'TITLE "Two"\nPERFORMER Guest\nISRC AB-CDE-99-00002\nFLAGS DCP PRE\nPREGAP 00:02:00'
    write_sheet("REM DISCNUMBER 2\n" + SHEET.replace('TITLE "Two"', own))
    Path("cover.gif").write_bytes(b"GIF89a\1\0\1\0\x80\0\0")
    old = ["ALBUM=Old", "LABEL=Ours", "CUESHEET=x", "replaygain_track_gain=1 dB"]
    options = [f"-T{tag}" for tag in [*old, "REPLAYGAIN_ALBUM_GAIN=2 dB"]]
    write_flac("image.flac", IMAGE, 16, *options, "--picture=cover.gif", "--cuesheet=disc.cue")
    assert split("-TDATE=2000").stderr == ""
    assert_cut_at()
    assert tags_of(tracks()[1]) == {
        "TITLE": "Two",
        "ARTIST": "Guest",
        "ALBUM": "Café",
        "ALBUMARTIST": "The Band",
        "TRACKNUMBER": "2",
        "TRACKTOTAL": "3",
        "DATE": "2000",
        "GENRE": "Post Rock",
        "DISCNUMBER": "2",
        "ISRC": "ABCDE9900002",
        "PRE_EMPHASIS": "1",
        "CUE_FLAGS": "DCP",
        "CUE_PREGAP": "00:02:00",
        "CUE_GAP_SAMPLES": str(17 * SECTOR),
        "LABEL": "Ours",
        "REPLAYGAIN_ALBUM_GAIN": "2 dB",
    }
    assert tags_of(tracks()[0])["ARTIST"] == "The Band"
    flac = read_flac(tracks()[2])
    assert len(flac.bodies(Block.PICTURE)) == 1 and not flac.bodies(Block.CUESHEET)


@pytest.mark.parametrize("rate", [96000, 32000])
def test_tracks_join_at_any_rate(rate):
    audio = music(rate * 100 // 75 + 1, bits=24)
    write_disc(audio=audio, bits=24, rate=rate)
    split()
    assert_cut_at([0, 37 * rate // 75, 80 * rate // 75, len(audio)], audio, 1, bits=24)


def test_audio_before_the_first_track_is_track_00():
    audio = IMAGE.copy()
    audio[: 10 * SECTOR - 1] = 0
    write_disc(HIDDEN, audio)
    split()
    assert_cut_at([0, 10, 37, 80, 100], audio)
    assert tracks()[0].name == "00.flac" and tags_of(tracks()[1])["TITLE"] == "One"
    assert tags_of(tracks()[0])["TRACKTOTAL"] == "3"


def test_silence_before_the_first_track_is_left_out():
    audio = IMAGE.copy()
    audio[: 10 * SECTOR] = 0
    write_disc(HIDDEN, audio)
    split()
    assert_cut_at([10, 37, 80, 100])


@pytest.mark.parametrize(
    ("layout", "parts"),
    [
        ("FILE 0|TRACK 1|1 0|TRACK 2|0 20|FILE 1|1 0|TRACK 3|1 43", [0, 37, 100]),
        ("FILE 0|TRACK 1|1 0|FILE 1|TRACK 2|0 0|1 17|FILE 2|TRACK 3|1 0", [0, 20, 80, 100]),
        ("FILE 0|TRACK 1|1 0|FILE 1|FILE 2|TRACK 2|1 7|TRACK 3|1 50", [0, 20, 30, 100]),
        ("FILE 0|TRACK 1|1 0|FILE 0|TRACK 2|1 37|FILE 1|TRACK 3|1 0", [0, 80, 100]),
    ],
    ids=["gap in the file before", "gap in its own file", "file with no index", "repeated FILE"],
)
@pytest.mark.parametrize(("write", "extension"), [(write_wav, "wav"), (write_flac, "flac")])
def test_several_files(layout, parts, write, extension):
    forms = {"FILE": 'FILE "{}.wav" WAVE', "TRACK": "TRACK {} AUDIO"}
    lines = [
        forms.get(word, f"INDEX {word} 0:0:{{}}").format(number)
        for word, number in map(str.split, layout.split("|"))
    ]
    write_sheet("\n".join(lines))
    for number, (start, end) in enumerate(zip(parts, parts[1:], strict=False)):
        write(f"{number}.{extension}", IMAGE[start * SECTOR : end * SECTOR])
    split("--delete-input-file")
    assert_cut_at()
    assert files_under(".") == ["disc.cue", "out/01.flac", "out/02.flac", "out/03.flac"]


@pytest.mark.parametrize(
    ("data", "cuts"),
    [
        ("TRACK 04 MODE1/2352\nINDEX 01 00:01:15", [0, 37, 80, 90]),
        ("TRACK 04 MODEx/2xxx\nINDEX 00 00:01:25\nINDEX 01 02:33:00", [0, 37, 80, 100]),
        ('FILE "absent.bin" BINARY\nTRACK 04 MODE2/2352\nINDEX 01 00:00:00', [0, 37, 80, 100]),
    ],
)
def test_data_tracks_are_skipped_with_a_note(data, cuts):
    write_disc(SHEET + data)
    assert split().stderr.count("data tracks are skipped: 4") == 1
    assert_cut_at(cuts)
    assert tags_of(tracks()[0])["TRACKTOTAL"] == "3"


def test_data_may_come_first():
    write_disc(SHEET.replace("01 AUDIO", "01 MODE1/2352"))
    split()
    assert_cut_at([37, 80, 100])


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../../x", ".._.._x"),
        ('a<b>:"c\\|?*\t.', "a_b___c_____."),
        ("é" * 200, "é" * 122),
    ],
)
def test_a_title_is_only_a_name(title, name):
    write_disc(SHEET.replace("One", title))
    split()
    assert files_under("out")[0] == f"01 - {name}.flac"
    assert tags_of(tracks()[0])["TITLE"] == title


def test_split_takes_a_folders_sheets_and_not_their_images():
    write_disc(folder="in/a")
    write_sheet(SHEET.replace("image.wav", "IMAGE.flac"), "in/a/other.CUE")
    write_flac("in/b/whole.flac", IMAGE, 16, "--tag-from-file=cuesheet=in/a/disc.cue")
    write_wav("in/c/single.wav")
    run("--split", "--output-dir=out", "in")
    names = ["01 - One.flac", "02 - Two.flac", "03 - Three.flac"]
    assert files_under("out") == [f"{album}/{name}" for album in "ab" for name in names] + [
        "c/single.flac"
    ]
    assert_cut_at(folder="out/b")
    assert "cuesheet" not in tags_of(tracks("out/b")[0])
    run("--output-dir=plain", "in")
    assert files_under("plain") == ["a/image.flac", "b/whole.flac", "c/single.flac"]


def test_a_split_resumes_in_its_own_folder():
    write_disc(folder="in")
    run("--split", "in")
    Path("in/02 - Two.flac").unlink()
    assert "exists" in run_failing("--split", "in") and len(tracks("in")) == 2
    run("--split", "--skip-existing", "in")
    assert_cut_at(folder="in")


def test_each_track_has_a_result():
    write_disc()
    assert (
        split("--dry-run").stdout.decode().splitlines()[1] == "encode disc.cue -> out/02 - Two.flac"
    )
    assert not Path("out").exists()
    results = list(map(json.loads, split("--json").stdout.splitlines()))
    assert [(result["input"], result["output"]) for result in results] == [
        ("disc.cue", str(path)) for path in tracks()
    ]


def test_a_track_never_replaces_its_source():
    write_flac("01 - One.flac", IMAGE)
    write_sheet(SHEET.replace("image.wav", "01 - One.wav"))
    assert "its own source" in run_failing("-f", "disc.cue")
    assert_cut_at([0, 100], folder=".")


@pytest.mark.parametrize(
    "options",
    [["-c"], ["-o", "x.flac"], ["--output-prefix=a"], ["--skip=5"], ["--cuesheet=disc.cue"]],
)
def test_options_that_need_one_output(options):
    write_disc()
    run_failing(*options, "disc.cue")
    assert files_under(".") == ["disc.cue", "image.wav"]


def test_an_update_follows_the_sheet():
    write_disc()
    split("--update")
    assert "up to date" in run("--update", "--output-dir=out", "disc.cue").stderr
    write_sheet(SHEET.replace("1999", "2001"))
    split("--update")
    assert [tags_of(path)["DATE"] for path in tracks()] == ["2001"] * 3


def test_ogg_tracks_from_an_ogg_image():
    write_sheet(SHEET.replace("image.wav", "image.oga"))
    write_flac("image.oga", IMAGE)
    split("--ogg", "--delete-input-file")
    run("--output-dir=native", "out")
    assert_cut_at(folder="native")
    assert not Path("image.oga").exists()

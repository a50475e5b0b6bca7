"""Unicode, long paths, drives and shares, and names that ignore case."""

import json
import os
import tempfile
from pathlib import Path

import pytest

from support import (
    assert_holds,
    files_under,
    music,
    read_flac,
    run,
    run_failing,
    write_flac,
    write_wav,
)

FOREIGN = "Björk Привет 表参道 𝄞"
DEEP = "\\".join(["a folder with a name of some length"] * 12)


def verbatim(path):
    return Path("\\\\?\\" + os.path.abspath(path))


def test_names_and_tags_outside_the_code_page():
    audio = write_wav(f"{FOREIGN}/{FOREIGN}.wav")
    Path(f"{FOREIGN}.txt").write_text("Ég", encoding="utf-8")
    options = ["-T", f"TITLE={FOREIGN}", f"--tag-from-file=LYRICS={FOREIGN}.txt"]
    result = json.loads(run("--json", *options, FOREIGN).stdout)
    assert result["output"] == f"{FOREIGN}/{FOREIGN}.flac"
    assert_holds(result["output"], audio)
    assert read_flac(result["output"]).tags == [f"TITLE={FOREIGN}", "LYRICS=Ég"]
    assert f"{FOREIGN}.aiff: cannot open: No such file" in run_failing(f"{FOREIGN}.aiff")


def test_long_paths():
    audio = write_wav(verbatim(f"in\\{DEEP}\\a.wav"))
    verbatim(f"in\\{DEEP}\\list.txt").write_text(f"out\\{DEEP}\\a.flac\r\n", newline="")
    run("--output-dir=out", "--delete-input-file", "in")
    assert_holds(verbatim(f"out\\{DEEP}\\a.flac"), audio)
    assert os.listdir(verbatim(f"in\\{DEEP}")) == ["list.txt"]
    run("-d", f"--files-from=in\\{DEEP}\\list.txt")
    assert sorted(os.listdir(verbatim(f"out\\{DEEP}"))) == ["a.flac", "a.wav"]


@pytest.mark.parametrize(
    "spell",
    [
        os.path.abspath,
        lambda path: os.path.abspath(path).replace("\\", "/"),
        lambda path: os.path.abspath(path)[2:],
        lambda path: os.getcwd()[:2] + path,
        lambda path: str(verbatim(path)),
    ],
    ids=["absolute", "slashes", "no drive", "relative to a drive", "verbatim"],
)
def test_each_way_to_spell_a_path(spell, audio):
    run("--delete-input-file", spell("in.wav"), f"--output-dir={spell('new')}\\newer")
    assert files_under(".") == ["new/newer/in.flac"]
    assert_holds("new/newer/in.flac", audio)


def test_a_mirror_on_a_share():
    audio = write_wav("in/album/a.wav")
    with tempfile.TemporaryDirectory(dir=os.environ["FLACUDA_SHARE"]) as folder:
        run("--delete-input-file", f"--output-dir={folder}\\new", "in")
        assert_holds(f"{folder}\\new\\album\\a.flac", audio)
    assert files_under(".") == []


def test_a_path_keeps_its_separator():
    write_wav("in/album/disc/a.wav")
    plan = run("--dry-run", "in\\album", "--output-dir=.\\out\\").stdout
    assert plan == b"encode in\\album\\disc\\a.wav -> .\\out\\disc\\a.flac\n"


@pytest.mark.parametrize("name", ["Op. 9: Nocturne.flac", "Why?.flac"])
def test_a_name_that_windows_cannot_hold(audio, name):
    assert "has one of" in run_failing("--delete-input-file", "in.wav", "-o", name)
    assert files_under(".") == ["in.wav"]


def test_a_file_that_is_named_in_two_cases_is_encoded_once():
    audio = write_wav("Ólöf.wav")
    run("--delete-input-file", "Ólöf.wav", "óLÖF.WAV")
    assert files_under(".") == ["Ólöf.flac"]
    assert_holds("Ólöf.flac", audio)


@pytest.mark.parametrize("options", [[], ["-f"], ["--delete-input-file"]])
def test_outputs_that_differ_only_in_case_both_fail(options):
    write_wav("a/Été.wav", music(seed=1))
    write_wav("b/éTÉ.wav", music(seed=2))
    assert "same output" in run_failing(*options, "--output-dir=out", "a/Été.wav", "b/éTÉ.wav")
    assert files_under(".") == ["a/Été.wav", "b/éTÉ.wav"]


def test_an_input_is_not_its_own_output_in_another_case():
    audio = write_flac("a.flac")
    assert "input itself" in run_failing("-d", "-f", "a.flac", "-o", "A.FLAC")
    run("-f", "--delete-input-file", "a.flac", "-o", "A.FLAC")
    assert len(files_under(".")) == 1
    assert_holds("a.flac", audio)


def test_an_output_does_not_replace_another_input_in_another_case():
    write_wav("a/song.wav", music(seed=1))
    audio = write_flac("out/SONG.FLAC", music(seed=2))
    run_failing("-f", "--output-dir=OUT", "a/song.wav", "out/SONG.FLAC")
    assert_holds("out/SONG.FLAC", audio)


def test_a_mirror_within_its_source_is_left_out_in_any_case():
    write_wav("music/a.wav")
    run("--output-dir=music\\Flac", "music")
    run("-f", "--output-dir=MUSIC\\flac", "music")
    assert files_under("music") == ["Flac/a.flac", "a.wav"]


def test_a_folder_that_is_named_in_two_cases_is_one_album():
    for folder in ("Disc", "alone"):
        write_wav(f"{folder}/a.wav", music(30000))
        write_wav(f"{folder}/b.wav", music(30000) // 8)
    run("--replay-gain", "Disc", "DISC", "alone")
    assert read_flac("Disc/b.flac").tags == read_flac("alone/b.flac").tags != []


def test_a_sheet_finds_its_image_and_names_tracks_legally():
    audio = write_wav("Rip/image.wav", music(588 * 20))
    sheet = 'FILE "D:\\Old\\IMAGE.WAV" WAVE\nTRACK 01 AUDIO\nTITLE "Who: me?"\nINDEX 01 00:00:00\n'
    Path("Rip/disc.cue").write_text(sheet)
    run("--output-dir=out", "rip\\DISC.CUE")
    assert_holds("out/01 - Who_ me_.flac", audio)


def test_names_cannot_drive_the_console():
    assert r"Rós\x1b[2J\x0a\xc2\x9b.wav" in run_failing("Rós\x1b[2J\n\x9b.wav")


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_list_as_notepad_saves_it(charset):
    write_wav("Мир.wav")
    Path("list.txt").write_text("Мир.wav \n", encoding=charset)
    run("--files-from=list.txt", "--charset=cp1251", "--delete-input-file")
    assert files_under(".") == ["list.txt", "Мир.flac"]

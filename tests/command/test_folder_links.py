"""Symbolic links in the folders that a run searches."""

from pathlib import Path

import pytest

from support import assert_holds, files_under, run, write_wav


@pytest.fixture(autouse=True)
def tree():
    write_wav("music/album/1.wav")
    return write_wav("elsewhere/disc/2.wav")


def link(**targets):
    for name, target in targets.items():
        Path("music", name).symlink_to(target)


def mirrored(*more):
    assert run("-sfw", "--output-dir=out", "music", *more).stderr == ""
    return files_under("out")


def test_links_to_files_and_folders_are_followed(tree):
    link(**{"file.wav": "../one.wav", "folder": "../elsewhere"})
    write_wav("further/3.wav")
    Path("elsewhere/onward").symlink_to("../further")
    write_wav("one.wav")
    assert mirrored() == ["album/1.flac", "file.flac", "folder/disc/2.flac", "folder/onward/3.flac"]
    assert_holds("out/folder/disc/2.flac", tree)


def test_loops_end():
    link(again=".", away="../elsewhere")
    Path("elsewhere/disc/back").symlink_to("../../music")
    Path("elsewhere/disc/up").symlink_to("..")
    assert mirrored() == ["album/1.flac", "away/disc/2.flac"]


def test_two_links_to_one_folder_or_to_its_parent():
    link(a="../elsewhere/disc", b="../elsewhere/disc", c="../elsewhere")
    assert mirrored() == ["a/2.flac", "album/1.flac"]


def test_a_folders_own_name_is_preferred_to_a_link():
    link(a="album", b="../elsewhere/disc")
    assert mirrored("elsewhere") == ["album/1.flac", "disc/2.flac"]


@pytest.mark.parametrize("target", ["../out", "../out/album", ".."])
def test_outputs_are_not_reached_through_a_link(target):
    before = mirrored("elsewhere")
    link(done=target)
    assert mirrored("elsewhere") == before


def test_a_link_is_followed_where_everything_lies_in_the_output_folder():
    link(away="../elsewhere")
    run("--output-dir=.", "music")
    assert files_under("away") == ["disc/2.flac"]


def test_a_folder_that_holds_only_links_is_not_called_empty():
    Path("links").mkdir()
    Path("links/a").symlink_to("../music")
    assert run("-sw", "links").stderr == ""
    assert Path("music/album/1.flac").exists()


@pytest.mark.parametrize("option", ["--delete-input-file", "--in-place"])
def test_a_run_that_deletes_or_replaces_stays_in_its_folder(option):
    run("-0", "music", "elsewhere")
    link(away="../elsewhere", same="album")
    before = {name: Path("elsewhere", name).read_bytes() for name in files_under("elsewhere")}
    said = run("-sf8", option, "music").stderr
    assert "music/away: warning" in said and "music/same" not in said
    assert before == {name: Path("elsewhere", name).read_bytes() for name in before}


def test_broken_links():
    link(disk="/not/mounted", itself="itself")
    assert "2 (broken link)" in run("-s", "music").stderr
    link(**{"gone.wav": "nowhere"})
    assert "gone.wav: " in run("-sf", "music", status=1).stderr

"""--update and --copy-other-files."""

import json
import os
from pathlib import Path

import pytest

from support import assert_holds, files_under, music, read_flac, run, write_flac, write_wav

SECOND = 10**9


def mirror(*options, status=0):
    """Each input's outcome, by its base name."""
    lines = run("--update", "--json", "--output-dir=out", *options, "in", status=status).stdout
    return {Path(r["input"]).name: r["outcome"] for r in map(json.loads, lines.splitlines())}


def set_time(path, like, later=0):
    time = Path(like).stat().st_mtime_ns + later
    os.utime(path, ns=(time, time))


@pytest.mark.parametrize("later", [0, SECOND], ids=["time put back", "newer"])
@pytest.mark.parametrize("options", [[], ["--ogg"]], ids=["native", "ogg"])
def test_only_what_has_changed_is_written_again(later, options):
    names = ["audio", "tags", "untagged", "touched", "same"]
    for name in names:
        write_flac(f"in/{name}.flac", music(), 16, "-TA=old")
    assert set(mirror(*options).values()) == {"encoded"}
    assert set(mirror(*options).values()) == {"skipped"}
    write_flac("in/audio.flac", music(seed=1), 16, "-f", "-TA=old")
    write_flac("in/tags.flac", music(), 16, "-f", "-TA=new")
    write_flac("in/untagged.flac", music(), 16, "-f")
    for name in names[:-1]:
        set_time(f"in/{name}.flac", next(Path("out").glob(f"{name}.*")), later)
    outcomes = mirror(*options)
    assert [outcomes[f"{name}.flac"] for name in names] == ["encoded"] * 3 + ["skipped"] * 2
    run("--output-dir=back", "out")
    assert_holds("back/audio.flac", music(seed=1))
    assert (read_flac("back/tags.flac").tags, read_flac("back/untagged.flac").tags) == (
        ["A=new"],
        [],
    )


def test_a_newer_output_and_other_kinds_of_file_are_left_alone():
    for name in "newer", "text", "cut":
        write_wav(f"in/{name}.wav")
    mirror()
    edited = write_flac("out/newer.flac", music(seed=1), 16, "-f")
    set_time("out/newer.flac", "in/newer.wav", SECOND)
    Path("out/text.flac").write_text("notes")
    set_time("out/text.flac", "in/text.wav", -SECOND)
    os.truncate("out/cut.flac", 10_000)
    set_time("out/cut.flac", "in/cut.wav")
    assert mirror(status=1) == {"newer.wav": "skipped", "text.wav": "failed", "cut.wav": "encoded"}
    assert Path("out/text.flac").read_text() == "notes"
    assert mirror("-f") == {"newer.wav": "skipped", "text.wav": "encoded", "cut.wav": "skipped"}
    assert_holds("out/newer.flac", edited)


def test_an_update_replaces_no_input():
    write_wav("a.wav", music(seed=1))
    audio = write_flac("a.flac")
    set_time("a.flac", "a.wav", -SECOND)
    run("--update", "a.flac")
    run("--update", "--output-dir=.", "a.wav", "./a.flac", status=1)
    run("--update", "-", "-o", "a.flac", input=Path("a.wav").read_bytes(), status=1)
    assert_holds("a.flac", audio)


@pytest.mark.parametrize("option", ["-d", "-t", "--in-place", "--delete-input-file"])
def test_what_does_not_go_with_an_update(option):
    assert "--update" in run("--update", option, "a.flac", status=2).stderr


def test_other_files_come_along_and_nothing_is_deleted():
    write_wav("in/a/1.wav")
    others = {"a/cover.jpg": os.urandom(2_500_000), "a/empty.log": b"", "b/x.mp3": b"x", "c": b"c"}
    Path("in/b").mkdir()
    for name, data in others.items():
        Path("in", name).write_bytes(data)
    Path("in/c").chmod(0o600)
    os.mkfifo("in/fifo")
    options = ["--copy-other-files", "--output-dir=in/out", "in"]
    assert b"copy in/c -> in/out/c" in run("--dry-run", *options).stdout
    assert not Path("in/out").exists()
    assert "4 other files copied" in run("--delete-input-file", *options).stderr
    assert files_under("in/out") == sorted(["a/1.flac", *others])
    for name, data in others.items():
        original, copy = Path("in", name), Path("in/out", name)
        assert original.read_bytes() == copy.read_bytes() == data
        assert original.stat().st_mtime_ns == copy.stat().st_mtime_ns
        assert original.stat().st_mode == copy.stat().st_mode
    run("--skip-existing", *options)
    assert "exists" in run(*options, status=1).stderr
    Path("in/out/c").write_bytes(b"d")
    assert "not a copy" in run("--skip-existing", *options, status=1).stderr
    run("--copy-other-files", "in", status=2)


def test_a_changed_copy_is_replaced_only_by_force():
    write_wav("in/1.wav")
    Path("in/list.m3u").write_text("old")
    assert mirror("--copy-other-files")["list.m3u"] == "copied"
    Path("in/list.m3u").write_text("new")
    set_time("in/list.m3u", "out/list.m3u", SECOND)
    said = run("--update", "--copy-other-files", "--output-dir=out", "in").stderr
    assert "its copy differs" in said
    assert Path("out/list.m3u").read_text() == "old"
    assert mirror("--copy-other-files", "-f") == {"1.wav": "skipped", "list.m3u": "copied"}
    assert Path("out/list.m3u").read_text() == "new"
    Path("out/list.m3u").write_text("edited")
    set_time("out/list.m3u", "in/list.m3u", SECOND)
    assert mirror("--copy-other-files", "-f")["list.m3u"] == "skipped"

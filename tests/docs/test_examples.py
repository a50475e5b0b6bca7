"""Runs the shell examples of the README and of the command's reference, as the pages have them."""

from pathlib import Path

from manual import examples, shell
from support import assert_holds, music, write_wav


def assert_recompressed_at_level_8(path):
    assert b" level=8" in Path(path).read_bytes()


def test_the_readme():
    song, track = write_wav("song.wav"), write_wav("music/album/1.wav", music(seed=1))
    (commands,) = examples("README.md", "sh")["Use"]
    shell(commands)
    assert_holds("song.flac", song)
    assert Path("copy.wav").read_bytes() == Path("song.wav").read_bytes()
    assert_holds("flac/album/1.flac", track)
    assert_recompressed_at_level_8("flac/album/1.flac")


def test_the_reference():
    audio, track = write_wav("in.wav"), write_wav("music/album/1.wav", music(seed=1))
    ((commands,),) = examples("docs/command.md", "sh").values()
    shell(commands)
    for name in ("out", "in", "piped"):
        assert_holds(f"{name}.flac", audio)
    assert_holds("flac/album/1.flac", track)
    assert_recompressed_at_level_8("flac/album/1.flac")

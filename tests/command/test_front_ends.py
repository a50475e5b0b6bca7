"""The command lines that other programs write for flac work unchanged."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from support import Block, assert_holds, chunk, pcm_bytes, pcm_md5, read_flac, run, write_wav


def test_exact_audio_copy(audio, cover):
    Path("l.txt").write_text("Brosandi\nHendumst í hringi", encoding="utf-8")
    line = '-8 -V -T "ARTIST=Sigur Rós" --tag-from-file=LYRICS=l.txt --picture=c.jpg in.wav'
    run(*shlex.split(line), "-o", "out.flac")
    assert_holds("out.flac", audio)
    flac = read_flac("out.flac")
    assert flac.tags == ["ARTIST=Sigur Rós", "LYRICS=Brosandi\nHendumst í hringi"]
    assert flac.bodies(Block.PICTURE)[0].endswith(cover)


def test_whipper(audio):
    Path("out.flac").touch()
    assert run("--silent", "--verify", "-o", "out.flac", "-f", "in.wav").stderr == ""
    assert_holds("out.flac", audio)


def test_abcde(audio):
    assert run("-s", "-e", "-V", "-8", "-o", "out.flac", "in.wav").stderr == ""
    assert_holds("out.flac", audio)


@pytest.mark.parametrize("claimed_size", [0, 400, 0x7FFFFFFF, 0xFFFFFFFF])
def test_foobar2000(audio, claimed_size):
    wav = bytearray(Path("in.wav").read_bytes())
    wav[4:8] = wav[40:44] = claimed_size.to_bytes(4, "little")
    run("-s", "--ignore-chunk-sizes", "-8", "-", "-o", "out.flac", input=wav)
    assert_holds("out.flac", audio)


def test_flacon(audio):
    line = "--force --silent --compression-level-5 --tag artist=A - -o out.flac"
    assert run(*line.split(), input=Path("in.wav").read_bytes()).stderr == ""
    assert_holds("out.flac", audio)
    assert read_flac("out.flac").tags == ["artist=A"]


def test_archives():
    write_wav("in.wav", before=chunk(b"bext", bytes(602)), after=chunk(b"iXML", b"<BWFXML/>"))
    os.utime("in.wav", (10**9, 10**9))
    run("--best", "--keep-foreign-metadata", "--preserve-modtime", "--verify", "in.wav")
    assert Path("in.flac").stat().st_mtime == 10**9
    subprocess.run(["flac", "-ds", "--keep-foreign-metadata", "in.flac", "-oback.wav"], check=True)
    assert Path("back.wav").read_bytes() == Path("in.wav").read_bytes()


@pytest.mark.parametrize(
    "producer",
    [
        "ffmpeg -v error -f s16le -ar 44100 -ac 2 -i - -f wav -",
        "sox -V1 -t s16 -r 44100 -c 2 - -t wav -",
    ],
)
def test_wav_of_unknown_length_from_a_pipe(audio, producer):
    wav = subprocess.check_output(producer.split(), input=pcm_bytes(audio))
    run("-", "-o", "out.flac", input=wav)
    assert_holds("out.flac", audio)
    flac = read_flac("out.flac")
    assert (flac.samples, flac.md5) == (len(audio), pcm_md5(audio))

"""Ogg FLAC: ours as other programs read it, and theirs and ours as we do, chains included."""

import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import assert_holds, music, pcm_bytes, pcm_md5, read_flac, run, wav_bytes, write_wav

RAW = ["--force-raw-format", "--endian=little", "--sign=signed"]
BEGINS, ENDS = 2, 4
LONG = music(120_000)


def pages(data):
    found = []
    while data:
        assert data[:4] == b"OggS"
        size = 27 + data[26] + sum(data[27 : 27 + data[26]])
        found.append(data[:size])
        data = data[size:]
    return found


def serial(path):
    return struct.unpack_from("<I", Path(path).read_bytes(), 14)[0]


def ours(audio, *options, bits=16):
    run("-f", "-0", *options, "-", "-o", "made.oga", input=wav_bytes(audio, bits))
    return Path("made.oga").read_bytes()


def ffmpeg(*arguments):
    return subprocess.check_output(["ffmpeg", "-v", "error", *map(str, arguments)])


def on(data, by, *options, status=0):
    """Runs the command on `data`, under a name that says nothing, or through a pipe."""
    if by == "pipe":
        return run(*options, "-", input=data, status=status)
    Path("capture").write_bytes(data)
    return run(*options, "capture", status=status)


def decoded(data, by, *options, status=0):
    return on(data, by, "-dc", *RAW, *options, status=status).stdout


def verdict(data, by, status=1):
    return json.loads(on(data, by, "-t", "--json", status=status).stdout)


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


both_ways = pytest.mark.parametrize("by", ["path", "pipe"])


@pytest.mark.parametrize("options", [["-0"], ["-9"], ["--lax", "-b", "65535"], ["-b", "16"]])
def test_flac_and_ffmpeg_decode_and_seek(options):
    write_wav("a.wav", LONG)
    run("--ogg", *options, "a.wav")
    for skip in 0, 88_200:
        flac = subprocess.check_output(["flac", "-dcs", *RAW, f"--skip={skip}", "a.oga"])
        assert flac == pcm_bytes(LONG[skip:])
        assert ffmpeg("-ss", skip / 44100, "-i", "a.oga", "-f", "s16le", "-") == flac


@pytest.mark.parametrize("samples", [0, 1, 4096, 100_000])
@pytest.mark.parametrize("to", ["file", "pipe"])
def test_the_pages_are_as_the_mapping_wants(samples, to):
    audio = LONG[:samples]
    piped = run("--ogg", "-", input=wav_bytes(audio)).stdout
    data = ours(audio) if to == "file" else piped
    first, tags, *rest = pages(data)
    assert first[28:41] == b"\x7fFLAC\1\0\0\2fLaC"
    assert first[-16:] == (pcm_md5(audio) if to == "file" else bytes(16))
    assert tags[28] == 4
    marks = [page[5] & (BEGINS | ENDS) for page in pages(data)]
    assert marks == [BEGINS] + [0] * len(rest) + [ENDS]
    assert struct.unpack_from("<q", rest[-1], 6)[0] == samples
    assert decoded(data, "path") == decoded(data, "pipe") == pcm_bytes(audio)


def test_serial_numbers():
    write_wav("a.wav", music(seed=1))
    write_wav("b.wav", music(seed=2))
    run("--ogg", "a.wav", "b.wav")
    assert serial("a.oga") != serial("b.oga")
    run("-j1", "a.wav", "again.ogg")
    assert Path("again.ogg").read_bytes() == Path("a.oga").read_bytes()
    run("-f", "--ogg", "--serial-number=-1", "a.wav", "b.wav")
    assert (serial("a.oga"), serial("b.oga")) == (2**32 - 1, 0)
    run("--ogg", "--serial-number=4294967296", "a.wav", status=2)


def test_metadata_goes_in_and_comes_out(audio, cover):
    run("--keep-foreign-metadata", "--picture=c.jpg", "-T", "A=" + "x" * 99_999, "in.wav", "a.oga")
    assert pages(Path("a.oga").read_bytes())[1][27 + 255] == 4
    run("a.oga")
    assert read_flac("a.flac").tags == ["A=" + "x" * 99_999]
    assert cover in Path("a.flac").read_bytes()
    assert_holds("a.flac", audio)
    assert run("-dc", "--keep-foreign-metadata", "a.oga").stdout == Path("in.wav").read_bytes()


@both_ways
@pytest.mark.parametrize("maker", ["flac", "ffmpeg"])
def test_the_files_of_others_are_read(by, maker):
    write_wav("a.wav", LONG)
    if maker == "flac":
        data = subprocess.check_output(["flac", "-sc", "--ogg", "a.wav"])
    else:
        data = ffmpeg("-i", "a.wav", "-c:a", "flac", "-f", "ogg", "-")
    assert decoded(data, by) == pcm_bytes(LONG)
    assert decoded(data, by, "--skip=70001", "--until=90000") == pcm_bytes(LONG[70001:90000])
    assert verdict(data, by, status=0)["samples"] == len(LONG)


@both_ways
def test_a_chain_is_one_stream(by):
    parts = [LONG[:50_001], LONG[:0], LONG[50_001:], LONG[:0]]
    data = b"".join(ours(part, f"-TN={n}", f"--serial-number={n}") for n, part in enumerate(parts))
    assert decoded(data, by, "--decode-chained-stream") == pcm_bytes(LONG)
    for start, end in (10, 20), (50_000, 50_002), (0, 50_001), (100_000, 120_000):
        assert decoded(data, by, f"--skip={start}", f"--until={end}") == pcm_bytes(LONG[start:end])
    for number, part in enumerate(parts):
        assert decoded(data, by, f"--serial-number={number}") == pcm_bytes(part)
    assert "serial number 9" in on(data, by, "-t", "--serial-number=9", status=1).stderr
    result = verdict(data, by, status=0)
    assert (result["health"], result["samples"], result["warnings"]) == ("sound", len(LONG), [])
    assert "left out: the tags" in on(data, by, "-o", "a.flac").stderr
    assert_holds("a.flac", LONG)
    assert read_flac("a.flac").tags == ["N=0"]


@both_ways
def test_a_chain_that_changes_its_format_is_tested_but_not_joined(by):
    other = music(30_000, 1, 24)
    data = ours(LONG) + ours(other, "--serial-number=7", bits=24)
    assert "--serial-number=7" in on(data, by, "-do", "a.wav", status=1).stderr
    assert not Path("a.wav").exists()
    assert decoded(data, by, "--serial-number=7") == pcm_bytes(other, 24)
    assert verdict(data, by, status=0)["health"] == "sound"
    assert "link 2" in verdict(flip(data, len(data) - 50_000), by)["message"]


@both_ways
@pytest.mark.parametrize("links", [1, 3])
def test_damage_is_placed_and_salvaged(by, links):
    link = ours(LONG)
    data = link * (links // 2) + flip(link, len(link) // 2) + link * (links // 2)
    result = verdict(data, by)
    [lost] = result["damage"]
    assert result["health"] == "damaged"
    assert 0 < lost["end"] - lost["start"] <= 8 * 4096
    expected = np.concatenate([LONG] * links)
    expected[lost["start"] : lost["end"]] = 0
    assert decoded(data, by, "-F", status=1) == pcm_bytes(expected)
    decoded(data, by, status=1)


@both_ways
def test_no_lost_page_or_flipped_bit_passes(by):
    piped = run("--ogg", "-0", "-", input=wav_bytes(LONG[:40_000])).stdout
    parts = pages(ours(LONG[:40_000]) + piped + ours(LONG[:9]))
    for index, page in enumerate(parts):
        before, after = b"".join(parts[:index]), b"".join(parts[index + 1 :])
        for data in before + after, before + flip(page, len(page) - 1) + after:
            on(data, by, "-t", status=1)
            on(data, by, "-do", "a.wav", status=1)


@both_ways
def test_a_stream_with_no_length_is_cut_short_without_its_last_page(by):
    data = run("--ogg", "-", input=wav_bytes(LONG)).stdout
    assert verdict(data, by, status=0)["health"] == "no_md5"
    cut = b"".join(pages(data)[:-1])
    assert verdict(cut, by)["health"] == verdict(ours(LONG)[:-9], by)["health"] == "cut_short"
    held = decoded(cut, by, "--trust-frames")
    assert held
    assert pcm_bytes(LONG).startswith(held)


@both_ways
def test_what_is_not_flac(by):
    write_wav("a.wav", LONG)
    vorbis = ffmpeg("-i", "a.wav", "-c:a", "vorbis", "-strict", "-2", "-f", "ogg", "-")
    assert "Vorbis" in on(vorbis, by, "-o", "a.flac", status=1).stderr
    assert "link 2" in on(ours(LONG) + vorbis, by, "-o", "a.flac", status=1).stderr
    assert "no Ogg page" in on(ours(LONG) + b"x" * 5000, by, "-o", "a.flac", status=1).stderr
    two = ffmpeg("-i", "a.wav", "-map", "0", "-map", "0", "-c:a", "flac", "-f", "ogg", "-")
    assert "left out" in on(two, by, "-o", "a.flac").stderr
    assert_holds("a.flac", LONG)

    Path("in").mkdir()
    Path("in/lossy.ogg").write_bytes(vorbis)
    Path("in/lossless.ogg").write_bytes(ours(LONG))
    assert "1 .ogg" in run("--output-dir=out", "in").stderr
    assert_holds("out/lossless.flac", LONG)


def test_in_place_keeps_the_container():
    Path("a.oga").write_bytes(old := ours(LONG, "--serial-number=5", "-l0"))
    run("--in-place", "-T", "A=b", "a.oga")
    new = Path("a.oga").read_bytes()
    assert (serial("a.oga"), len(new) < len(old), b"A=b" in new) == (5, True, True)
    assert decoded(new, "path") == pcm_bytes(LONG)


@pytest.mark.parametrize("how", [["--in-place"], ["--delete-input-file"]])
@pytest.mark.parametrize("extra", ["link", "bytes"])
def test_an_input_with_more_than_one_stream_stays(how, extra):
    link = ours(LONG, "-l0")
    Path("a.oga").write_bytes(data := link + (link if extra == "link" else b"TAG" + bytes(125)))
    assert "the input is not" in run(*how, "a.oga").stderr
    assert Path("a.oga").read_bytes() == data


def test_resuming_and_deleting():
    write_wav("a.wav", LONG)
    run("--ogg", "a.wav")
    whole = Path("a.oga").read_bytes()
    assert "skipped" in run("--ogg", "--skip-existing", "a.wav").stderr
    for wrong in whole[:-1], flip(whole, len(whole) // 2), ours(LONG[::-1]), whole + whole:
        Path("a.oga").write_bytes(wrong)
        run("--ogg", "--skip-existing", "a.wav", status=1)
        run("--ogg", "--delete-input-file", "a.wav", status=1)
    Path("a.oga").write_bytes(whole)
    run("--ogg", "--delete-input-file", "a.wav")
    assert not Path("a.wav").exists()
    run("--delete-input-file", "a.oga")
    assert not Path("a.oga").exists()
    assert_holds("a.flac", LONG)

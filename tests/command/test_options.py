"""Levels, tuning, ranges and raw input."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import (
    assert_holds,
    files_under,
    music,
    pcm_bytes,
    read_flac,
    run,
    run_failing,
    write_wav,
)

RAW = ["--endian=little", "--sign=signed", "--channels=2", "--bps=16", "--sample-rate=8000"]

pytestmark = pytest.mark.usefixtures("audio")


def encoded(line):
    """The whole output, whose vendor string also names the settings."""
    run(*line.split(), "-f", "in.wav")
    return Path("in.flac").read_bytes()


def analysis(line):
    encoded(line)
    return subprocess.check_output(["flac", "-acs", "in.flac"], text=True)


def test_each_level_is_its_own():
    assert len({encoded(f"-{level}") for level in range(13)}) == 13


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("", "-5"),
        ("--fast", "-0"),
        ("--best", "-8"),
        *((f"--compression-level-{level}", f"-{level}") for level in (0, 1, 9, 10, 12)),
        ("-V11s", "-11"),
        ("-10Vj1", "-10"),
        ("-1 -1", "-1"),
        ("-1 -0", "-0"),
        ("-1V1", "-1"),
        ("-11 -3", "-3"),
        ("-l10", "--max-lpc-order=10"),
        ("-b 1024 -l 2 -8", "-8 -b 1024 -l 2"),
        ("-r 4", "-r 0,4"),
        ("-8 -e -p -A tukey(0.5) -A hann", "-8"),
        ("-m --no-adaptive-mid-side", "--no-mid-side"),
        ("--no-mid-side -M", "-M"),
        ("--lax --no-lax", ""),
        ("--backend=cpu -j1", "-j3"),
    ],
)
def test_lines_that_mean_the_same(line, plain):
    assert encoded(line) == encoded(plain)


def test_tuning_reaches_the_frames():
    frames = analysis("-b 1000 -l 3 -q 9 -r 2,2")
    assert set(re.findall(r"blocksize=(\d+)", frames)) == {"1000"}
    assert 0 < max(map(int, re.findall(r"type=LPC\torder=(\d+)", frames))) <= 3
    assert set(re.findall(r"qlp_coeff_precision=(\d+)", frames)) == {"9"}
    assert set(re.findall(r"partition_order=(\d+)", frames)) == {"2"}
    assert "LPC" not in analysis("-l 0")


def test_stereo_modes():
    write_wav("in.wav", music(channels=1).repeat(2, axis=1))
    assert "_SIDE" not in analysis("--no-mid-side")
    assert "_SIDE" in analysis("-0 -m")
    assert "_SIDE" in analysis("-0 -M")


def test_each_source_of_predictors(audio):
    outputs = set()
    for source in ("covariance", "lattice", "both"):
        outputs.add(encoded(f"--lpc={source}"))
        assert_holds("in.flac", audio)
    assert len(outputs) == 3


def test_no_md5_sum():
    encoded("--no-md5-sum")
    assert read_flac("in.flac").md5 == bytes(16)


@pytest.mark.parametrize("line", ["-l 13", "-b 8192", "-b 32768", "-r 9"])
def test_leaving_the_subset_needs_lax(audio, line):
    assert "lax" in run_failing(*line.split(), "in.wav")
    assert os.listdir() == ["in.wav"]
    encoded(f"{line} --lax")
    assert_holds("in.flac", audio)


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("-13", "-0 to -12"),
        ("-V111", "-0 to -12"),
        ("-b4k", "--blocksize takes a whole number, not '4k'"),
        ("-b4294971392", "--blocksize"),
        ("-b15", "block"),
        ("-l-1", "--max-lpc-order"),
        ("-r1,", "--rice-partition-order"),
        ("--threads=", "--threads"),
        ("--lpc=burg", "covariance|lattice|both"),
        ("--backend=cp", "auto|cpu|cuda"),
        ("--skip=1.5", "--skip"),
        ("--skip=-1", "--skip"),
        ("--until=1:2:3:4", "--until"),
        ("--channel-map=all", "--channel-map"),
        ("--seekpoint=1.5x", "--seekpoint"),
        ("--seekpoint=0s", "seek"),
        ("--padding=-1", "--padding"),
        ("--padding=16777216", "padding"),
        ("--verify=yes", "--verify takes no value"),
        ("--frobnicate", "--frobnicate"),
        ("-Vz", "-Vz"),
        ("--no", "ambiguous"),
        ("-o", "-o needs a value"),
        ("--tag", "--tag needs a value"),
    ],
)
def test_a_bad_option_gets_one_line(option, complaint):
    (line,) = run("in.wav", option, status=2).stderr.splitlines()
    assert complaint in line
    assert os.listdir() == ["in.wav"]


@pytest.mark.parametrize(
    ("line", "start", "end"),
    [
        ("--skip=100", 100, None),
        ("--until=100", 0, 100),
        ("--skip=100 --until=+50", 100, 150),
        ("--until=-100", 0, -100),
        ("--until=-0", 0, None),
        ("--skip=0:01.5 --until=1:02,25", 150, 6225),
        ("--skip=1:00 --until=-0:10", 6000, -1000),
    ],
)
def test_skip_and_until(line, start, end):
    audio = write_wav("in.wav", rate=100)
    encoded(line)
    assert_holds("in.flac", audio[start:end])


def test_raw_input(audio):
    Path("in.bin").write_bytes((audio + 2**15).astype(">u2").tobytes())
    run("--force-raw-format", *RAW, "--endian=big", "--sign=unsigned", "in.bin")
    assert_holds("in.flac", audio)
    assert read_flac("in.flac").rate == 8000


def test_raw_input_needs_a_full_description_and_a_name_or_option_that_says_so(audio):
    Path("x.raw").write_bytes(pcm_bytes(audio))
    assert "--sample-rate is missing" in run(*RAW[:-1], "x.raw", status=2).stderr
    assert "--force-raw-format" in run(*RAW, "x.raw", "in.wav", status=2).stderr
    run(*RAW, ".")
    assert sorted(os.listdir()) == ["in.wav", "x.flac", "x.raw"]
    assert_holds("x.flac", audio)


@pytest.mark.parametrize(
    "option", ["--bps=0", "--bps=12", "--bps=40", "--channels=0", "--channels=9", "--sample-rate=0"]
)
def test_an_impossible_raw_format_is_a_wrong_command_line(option):
    (line,) = run(*RAW, option, "a.raw", "b.raw", status=2).stderr.splitlines()
    assert option.partition("=")[0] in line


def test_foreign_metadata_with_a_range_is_a_wrong_command_line():
    assert "a part" in run("--keep-foreign-metadata", "--skip=1", "in.wav", status=2).stderr


def test_input_size(audio):
    line = ["--force-raw-format", *RAW, "-", "-o", "out.flac"]
    run(*line, "--input-size=402", input=pcm_bytes(audio), status=2)
    run(*line, "--input-size=400", input=pcm_bytes(audio[:99]), status=1)
    run(*line, "--input-size=400", input=pcm_bytes(audio))
    assert_holds("out.flac", audio[:100])


def test_modtime_and_permissions():
    os.utime("in.wav", (10**9, 10**9))
    Path("in.wav").chmod(0o640)
    encoded("--no-preserve-modtime")
    assert Path("in.flac").stat().st_mtime > 10**9
    Path("in.flac").unlink()
    encoded("--no-preserve-modtime --preserve-modtime")
    status = Path("in.flac").stat()
    assert (status.st_mtime, status.st_mode & 0o777) == (10**9, 0o640)


def test_without_a_gpu():
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    listing = run("--list-devices", env=hidden)
    assert listing.stdout == b""
    assert listing.stderr
    assert len(run("--backend=cuda", "in.wav", env=hidden, status=1).stderr.splitlines()) == 1
    assert os.listdir() == ["in.wav"]


@pytest.mark.parametrize(("options", "levels"), [([], "levels 0 to 1"), (["-8"], "level 8 on")])
def test_the_self_test_without_a_gpu(options, levels):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    report = run("--self-test", *options, env=hidden).stdout.decode()
    assert report.startswith(run("--version").stdout.decode().strip() + " for ")
    for words in "\nNo GPU can be tested: ", f"\nTesting {levels}", "\n  level  8: encodes ":
        assert words in report
    assert report.endswith("\nVerdict: passed on the CPU; no GPU was tested\n")


@pytest.mark.parametrize("files", ["in.wav", "-", "--files-from=list.txt"])
def test_the_self_test_takes_no_files(audio, files):
    result = run("--self-test", files, status=2)
    assert "takes no files" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("part", [[], ["--skip=5000"]])
def test_error_on_compression_fail(audio, part):
    write_wav("noise.wav", np.random.default_rng(0).integers(-(2**15), 2**15, (10000, 2)))
    options = ["--error-on-compression-fail", "--no-padding", *part, "in.wav", "noise.wav"]
    assert "noise.wav: it does not get smaller" in run(*options, status=1).stderr
    assert files_under(".") == ["in.flac", "in.wav", "noise.wav"]
    run(*options, "-f", "--no-error-on-compression-fail")


def test_limit_min_bitrate_changes_only_silence():
    silence = np.zeros((10 * 4096, 2), int)
    half_silent = music() * [0, 1]
    for name, samples in ("silent", silence), ("half", half_silent):
        write_wav(f"{name}.wav", samples)
        run(f"{name}.wav")
        run("--limit-min-bitrate", f"{name}.wav", "-o", f"{name}-limited.flac")
        assert_holds(f"{name}-limited.flac", samples)
    assert len(silence) <= 8 * len(read_flac("silent-limited.flac").frames) < 1.1 * len(silence)
    assert read_flac("half-limited.flac").frames == read_flac("half.flac").frames

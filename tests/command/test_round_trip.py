"""Every depth, channel count, hard signal and awkward length decodes to its input."""

import subprocess

import numpy as np
import pytest

from support import assert_holds, music, pcm_md5, read_flac, run, write_wav

ORDERS, BLOCK, SPAN = (12, 32), 4096, 72 * 1024  # no frame crosses the end of a span


def hard_signals(bits, samples=BLOCK + 500):
    low, high = -(2 ** (bits - 1)), 2 ** (bits - 1) - 1
    noise = np.random.default_rng(bits).integers(low, high, (samples, 2), endpoint=True)
    extremes = np.resize([low, high], samples)
    tone = music(samples, 1, bits)
    return {
        "silence": np.zeros((samples, 2), int),
        "dc": np.full((samples, 2), [low, high]),
        "noise": noise,
        "extremes": np.column_stack([extremes, extremes]),
        "opposite-extremes": np.column_stack([extremes, ~extremes]),
        "wasted-bits": music(samples, 2, bits) >> (bits // 2) << (bits // 2),
        "identical": np.hstack([tone, tone]),
        "inverted": np.hstack([tone, -tone]),
    }


def check_with_libflac(cases, bits):
    for name, audio in cases.items():
        flac = read_flac(f"{name}.flac")
        assert (flac.samples, flac.channels, flac.bits) == (*audio.shape, bits), name
        assert flac.md5 == pcm_md5(audio, bits), name
        assert_holds(f"{name}.flac", audio)


def check_with_ffmpeg(cases, bits):
    if bits == 32 and b"libavcodec     59." in subprocess.check_output(["ffmpeg", "-version"]):
        pytest.skip("ffmpeg decodes 32-bit FLAC only from version 6")
    # One ffmpeg decodes them all, since it is slow to start.
    cases = {name: audio for name, audio in cases.items() if len(audio)}
    command = ["ffmpeg", "-nostdin", "-v", "error", "-xerror"]
    for name in cases:
        command += ["-err_detect", "crccheck+explode", "-i", f"{name}.flac"]
    for index, name in enumerate(cases):
        command += ["-map", f"{index}:a", "-f", "s32le", f"{name}.s32"]
    subprocess.run(command, check=True)
    for name, audio in cases.items():
        decoded = np.fromfile(f"{name}.s32", "<i4") >> (32 - bits)
        np.testing.assert_array_equal(decoded, audio.ravel(), name)


def encode(cases, bits, *options):
    for name, audio in cases.items():
        write_wav(f"{name}.wav", audio, bits)
    run("-s", *options, ".")


each_decoder = pytest.mark.parametrize("check", [check_with_libflac, check_with_ffmpeg])


@each_decoder
@pytest.mark.parametrize("bits", range(4, 33))
def test_each_depth_with_each_channel_count_and_hard_signal(bits, check):
    cases = {f"channels-{count}": music(BLOCK + 100, count, bits) for count in range(1, 9)}
    cases |= hard_signals(bits)
    encode(cases, bits)
    check(cases, bits)


@each_decoder
@pytest.mark.parametrize("options", ["-0", "-8", "-11", "-11 --lax"])
@pytest.mark.parametrize("bits", [8, 16, 24, 32])
def test_hard_signals_at_other_levels(bits, options, check):
    cases = hard_signals(bits)
    encode(cases, bits, *options.split())
    check(cases, bits)


@each_decoder
@pytest.mark.parametrize("options", ["-0", "-5", "-9", "-8 --lax -l 32"])
def test_lengths_around_each_boundary(options, check):
    boundaries = (1, 4, *ORDERS, 256, BLOCK, SPAN, 2**17)
    lengths = [boundary + step for boundary in boundaries for step in (-1, 0, 1)]
    cases = {f"length-{length}": music(length) for length in lengths}
    encode(cases, 16, *options.split())
    check(cases, 16)

"""Files with variable block sizes seek to the exact sample."""

import subprocess

import numpy as np
import pytest

from support import assert_holds, decode, music, read_flac, run, write_wav

RATE = 50000  # so that each sample's time is a whole number of ffmpeg's microseconds
SPAN = 72 * 1024  # no frame crosses the end of one
LENGTH = 2 * SPAN + 10000
TARGETS = [1, 255, 4096, 33333, SPAN - 1, SPAN, LENGTH - 1]


@pytest.fixture(scope="module", params=["-9", "-11", "-12", "-12 --lax", "-9 --no-seektable"])
def encoded(request, tmp_path_factory):
    """Notes of many lengths and loudnesses, which call for blocks of many sizes."""
    random = np.random.default_rng(1)
    notes = [music(random.integers(300, 6000), seed=seed) >> seed % 7 for seed in range(80)]
    folder = tmp_path_factory.mktemp("seeking")
    audio = write_wav(folder / "in.wav", np.vstack(notes)[:LENGTH], rate=RATE)
    run("-s", "-S", "1s", *request.param.split(), folder / "in.wav")
    flac = read_flac(folder / "in.flac")
    assert flac.frames[:2] == b"\xff\xf9"
    assert flac.min_block_size < flac.max_block_size
    return folder / "in.flac", audio


def test_libflac(encoded):
    path, audio = encoded
    assert_holds(path, audio)
    for target in TARGETS:
        np.testing.assert_array_equal(decode(path, f"--skip={target}"), audio[target:])


def test_ffmpeg(encoded):
    path, audio = encoded
    targets = [0, *TARGETS]
    command = ["ffmpeg", "-nostdin", "-v", "error", "-xerror"]
    for target in targets:
        command += ["-ss", f"{target * 10**6 // RATE}us", "-i", path]
    for index, target in enumerate(targets):
        command += ["-map", f"{index}:a", "-f", "s16le", f"{target}.s16"]
    subprocess.run(command, check=True)
    for target in targets:
        np.testing.assert_array_equal(np.fromfile(f"{target}.s16", "<i2"), audio[target:].ravel())


@pytest.mark.parametrize(
    ("level", "channels", "bits"), [("-5", 6, 24), ("-9", 6, 24), ("-9", 8, 16), ("-9", 2, 24)]
)
def test_ffmpeg_seeks_in_wide_audio_that_hardly_compresses(tmp_path, level, channels, bits):
    rate, target, peak = 4 * RATE, 100000, 2 ** (bits - 2)
    audio = np.random.default_rng(1).integers(-peak, peak, (2 * target, channels))
    write_wav(tmp_path / "in.wav", audio, bits, rate=rate)
    run("-s", level, tmp_path / "in.wav")
    command = ["ffmpeg", "-nostdin", "-v", "error", "-xerror", "-ss", f"{target / rate}"]
    output = subprocess.check_output([*command, "-i", tmp_path / "in.flac", "-f", "s32le", "-"])
    np.testing.assert_array_equal(np.frombuffer(output, "<i4") >> 32 - bits, audio[target:].ravel())

"""Sizes against flac's, on the signals that trouble linear prediction."""

import subprocess
from itertools import pairwise

import numpy as np
import pytest

from support import read_flac, run, skip_unless_flac_takes, write_wav

RATE = 44100
TIME = np.arange(RATE) / RATE


def music(seed=0):
    """Decaying notes with overtones, over a little hiss."""
    random = np.random.default_rng(seed)
    signal = random.normal(0, 3e-4, len(TIME))
    for start in random.uniform(-0.5, 0.9, 12):
        age, pitch = np.maximum(TIME - start, 0), random.uniform(80, 900)
        for overtone in range(1, 12):
            signal += np.sin(2 * np.pi * pitch * overtone * age) * np.exp(-4 * age) / overtone / 9
    return signal


def upsampled(factor):
    spectrum = np.fft.rfft(music()[: len(TIME) // factor])
    return np.fft.irfft(spectrum, len(TIME)) * factor


def clicks(count, width):
    random = np.random.default_rng(count)
    signal = np.zeros(len(TIME))
    for place in random.integers(0, len(TIME) - width, count):
        signal[place : place + width] = random.uniform(-1, 1) * 0.8 ** np.arange(width)
    return signal


def signals(step):
    """Each has a full scale of 1. `step` is the depth's least change."""
    for pitch in (20, 100, 440, 441, 997, 1000, 4410, 11025, 15000, 20000):
        yield f"tone-{pitch}", 0.99 * np.sin(2 * np.pi * pitch * TIME)
        yield f"quiet-tone-{pitch}", 0.03 * np.sin(2 * np.pi * pitch * TIME)
    yield "two-tones", 0.4 * np.sin(2 * np.pi * 697 * TIME) + 0.4 * np.sin(2 * np.pi * 1209 * TIME)
    for top in (200, 2000, 20000):
        yield f"sweep-{top}", 0.8 * np.sin(np.pi * top * TIME**2)
    yield "log-sweep", 0.8 * np.sin(2 * np.pi * 20 * 1000**TIME / np.log(1000))
    for pitch in (50, 441, 1000, 2205, 5000):
        yield f"square-{pitch}", np.where(pitch * TIME % 1 < 0.5, 0.7, -0.7)
        yield f"saw-{pitch}", pitch * TIME % 1 - 0.5
    yield "counter", np.arange(len(TIME)) * step * max(1, int(0.2 / step / len(TIME)))
    for count, width in ((3, 1), (40, 1), (400, 1), (10, 30)):
        yield f"clicks-{count}-{width}", clicks(count, width)
    for level in (0.15, 0.3, 0.6, 2):
        yield f"near-silence-{level}", np.random.default_rng(1).normal(0, level * step, len(TIME))
    yield "near-silence-offset", np.random.default_rng(2).normal(3 * step, step / 2, len(TIME))
    yield "music", music()
    yield "gated-music", music() * (TIME * 7 % 1 < 0.6)
    for gain in (3, 10, 50):
        yield f"clipped-{gain}", music() * gain
    for factor in (2, 4, 8):
        yield f"upsampled-{factor}", upsampled(factor)
        yield f"held-{factor}", np.repeat(music(), factor)[: len(TIME)]


def triangles():
    for pitch in (50, 441, 1000, 2205, 5000):
        yield f"triangle-{pitch}", abs(pitch * TIME % 1 - 0.5)


def write_signal(path, signal, bits):
    scale = 2 ** (bits - 1)
    stereo = np.stack([signal, np.roll(signal, 3)], axis=1)
    write_wav(path, np.clip(np.round(stereo * scale), -scale, scale - 1).astype(np.int64), bits)


def audio_bytes(folder):
    return {path.stem: len(read_flac(path).frames) for path in folder.glob("*.flac")}


def our_sizes(folder, *options):
    run("-s", "-f", *options, *folder.glob("*.wav"))
    return audio_bytes(folder)


def sizes(folder, level):
    """Each WAV's audio bytes from flacuda, and from flac."""
    ours = our_sizes(folder, level)
    subprocess.run(["flac", "-s", "-f", level, *folder.glob("*.wav")], check=True)
    return ours, audio_bytes(folder)


def write_signals(folder, named_signals, bits, samples=RATE):
    for name, signal in named_signals:
        write_signal(folder / f"{name}.wav", signal[:samples], bits)


def excess_over_flac(folder, level):
    ours, theirs = sizes(folder, level)
    assert len(ours) > 50
    return {name: round(100 * (ours[name] / theirs[name] - 1), 2) for name in ours}


@pytest.mark.parametrize("bits", [8, 16, 24, 32])
def test_no_hard_case_is_one_percent_larger_than_flac(tmp_path, bits):
    skip_unless_flac_takes(bits)
    write_signals(tmp_path, signals(2.0 ** (1 - bits)), bits)
    excess = excess_over_flac(tmp_path, "-8")
    assert not {name: percent for name, percent in excess.items() if percent > 1}


@pytest.mark.parametrize("bits", [8, 16, 24, 32])
def test_none_is_a_tenth_larger_at_the_default_level(tmp_path, bits):
    skip_unless_flac_takes(bits)
    write_signals(tmp_path, [*signals(2.0 ** (1 - bits)), *triangles()], bits)
    excess = excess_over_flac(tmp_path, "-5")
    assert not {name: percent for name, percent in excess.items() if percent > 10}


@pytest.mark.parametrize(("level", "bits"), [("-9", 32), ("-10", 8), ("-11", 24), ("-12", 16)])
def test_variable_blocks_are_no_larger_than_level_8(tmp_path, level, bits):
    frames = 3
    write_signals(tmp_path, [*signals(2.0 ** (1 - bits)), *triangles()], bits, frames * 4096)
    higher, lower = our_sizes(tmp_path, level), our_sizes(tmp_path, "-8")
    # A header then counts samples in place of frames, in up to three bytes here and not one.
    assert not {name for name in lower if higher[name] > lower[name] + 2 * frames}


def test_a_refit_mends_the_poor_rounding_of_a_pure_tone(tmp_path):
    write_signal(tmp_path / "vibrato.wav", np.sin(8000 * TIME + 5 * np.sin(40 * TIME)), 24)
    unrefitted, refitted = (our_sizes(tmp_path, level)["vibrato"] for level in ("-5", "-6"))
    assert refitted < unrefitted / 2


def test_nudging_starts_from_the_grid_where_prices_mislead(tmp_path):
    plucks = 1.5 * np.exp(-30 * (12 * TIME % 1)) * np.sin(1000 * TIME)
    write_signal(tmp_path / "plucks.wav", plucks, 32)
    fixed, highest = (our_sizes(tmp_path, level, "--lax")["plucks"] for level in ("-8", "-12"))
    assert highest < 0.9 * fixed


def test_each_level_beats_flac_and_the_level_below(tmp_path):
    for seed in range(3):
        write_signal(tmp_path / f"{seed}.wav", music(seed), 16)
    totals = [[sum(side.values()) for side in sizes(tmp_path, f"-{level}")] for level in range(9)]
    assert all(ours <= theirs for ours, theirs in totals), totals
    assert all(higher[0] <= lower[0] for lower, higher in pairwise(totals)), totals


def test_each_level_with_variable_blocks_beats_the_level_below(tmp_path):
    write_signal(tmp_path / "music.wav", music(), 16)
    totals = [our_sizes(tmp_path, f"-{level}")["music"] for level in range(8, 13)]
    assert all(higher < lower for lower, higher in pairwise(totals)), totals

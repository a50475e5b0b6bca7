"""What the Python tests share: running the command, writing WAV and reading FLAC.

Audio is an integer array of shape (samples, channels), right-justified.
"""

import hashlib
import os
import struct
import subprocess
import sys
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
import pytest

FLACUDA = os.environ["FLACUDA"]
ON_WINDOWS = os.name == "nt"
UNDER_WINE = "under_wine" in sys.modules  # Linux is testing flacuda.exe
# A program under Wine cannot read from one of Linux. The tests that Linux starts do use flac.
FLAC = FLACUDA if ON_WINDOWS else "flac"

# The speaker layouts that FLAC implies, by channel count.
DEFAULT_MASKS = {1: 0x4, 2: 0x3, 3: 0x7, 4: 0x33, 5: 0x607, 6: 0x60F, 7: 0x70F, 8: 0x63F}
PCM_SUBFORMAT = bytes.fromhex("0100000000001000800000aa00389b71")


def run(*arguments, status=0, **options):
    """Runs the command and asserts its exit status, unless that is None.

    `options` go to subprocess.run. The result's stdout is bytes, and its stderr is text.
    """
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120}
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    result = subprocess.run([FLACUDA, *map(str, arguments)], check=False, **defaults | options)
    result.stderr = (result.stderr or b"").decode()
    assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
    return result


def run_failing(*arguments, **options):
    """Asserts that the command fails without crashing, and returns what it said."""
    result = run(*arguments, status=None, **options)
    assert result.returncode in (1, 2), f"exit {result.returncode}: {result.stderr}"
    return result.stderr


def run_without_privileges(*arguments, status=0):
    """As `run`, but even root must heed its files' permissions. Returns what the command said."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = subprocess.run(
        [*drop, FLACUDA, *arguments], check=False, capture_output=True, text=True
    )
    assert result.returncode == status, result.stderr
    return result.stderr


@cache
def flac_version():
    return tuple(map(int, subprocess.check_output(["flac", "-v"]).split()[1].split(b".")))


def skip_unless_flac_takes(bits):
    if bits > 24 and FLAC == "flac" and flac_version() < (1, 4):
        pytest.skip("flac takes more than 24 bits only from version 1.4")


def files_under(folder):
    """The relative names of all that is not a folder, hidden files included."""
    paths = (path for path in Path(folder).rglob("*") if not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def music(samples=10000, channels=2, bits=16, seed=0):
    """A tone over quiet noise in each channel: compressible, and different for each seed."""
    random = np.random.default_rng(seed)
    tones = np.sin(np.outer(np.arange(samples), random.uniform(0.01, 0.3, channels)))
    signal = 0.6 * tones + random.uniform(-0.01, 0.01, (samples, channels))
    return np.round(signal * 2 ** (bits - 1)).astype(np.int64)


def pcm_bytes(audio, bits=16):
    """Interleaved, signed and little-endian, in whole bytes: what FLAC's MD5 covers."""
    words = np.ascontiguousarray(audio, dtype="<i4").reshape(-1, 1)
    return words.view(np.uint8)[:, : (bits + 7) // 8].tobytes()


def pcm_md5(audio, bits=16):
    return hashlib.md5(pcm_bytes(audio, bits)).digest()


def chunk(name, body):
    """A RIFF chunk, with its pad byte."""
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def wav_bytes(audio, bits=16, rate=44100, before=b"", after=b""):
    """A WAV file, extensible where it must be. `before` and `after` are chunks around the audio."""
    channels, width = audio.shape[1], (bits + 7) // 8
    plain = channels <= 2 and bits in (8, 16)
    stride = channels * width
    fmt = struct.pack(
        "<HHIIHH", 1 if plain else 0xFFFE, channels, rate, rate * stride, stride, 8 * width
    )
    if not plain:
        fmt += struct.pack("<HHI", 22, bits, DEFAULT_MASKS.get(channels, 0)) + PCM_SUBFORMAT
    stored = (audio.astype(np.int64) << (8 * width - bits)) + (128 if width == 1 else 0)
    data = chunk(b"data", pcm_bytes(stored, bits))
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", fmt) + before + data + after)


def write_wav(path, audio=None, bits=16, **options):
    """Writes `audio`, or else a little music, making folders on the way. Returns the audio."""
    audio = music(bits=bits) if audio is None else audio
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(wav_bytes(audio, bits, **options))
    return audio


def write_flac(path, audio=None, bits=16, *options):
    """The same for a FLAC file, which the command encodes with these options."""
    audio = music(bits=bits) if audio is None else audio
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    run("-0", *options, "-", "-o", path, input=wav_bytes(audio, bits))
    return audio


def forget_length(path, claim=0):
    """Makes a FLAC file's STREAMINFO state no length, or a wrong one below 2**32."""
    data = bytearray(Path(path).read_bytes())
    data[22:26] = claim.to_bytes(4, "big")
    Path(path).write_bytes(data)


class Block(IntEnum):
    STREAMINFO = 0
    PADDING = 1
    APPLICATION = 2
    SEEKTABLE = 3
    VORBIS_COMMENT = 4
    CUESHEET = 5
    PICTURE = 6


@dataclass
class Flac:
    """A FLAC file's STREAMINFO, its blocks as (type, body), and the bytes of its frames."""

    min_block_size: int
    max_block_size: int
    rate: int
    channels: int
    bits: int
    samples: int
    md5: bytes
    blocks: list[tuple[int, bytes]]
    frames: bytes

    def bodies(self, kind):
        return [body for block_kind, body in self.blocks if block_kind == kind]

    @property
    def tags(self):
        """Each "NAME=value", in order."""
        tags = []
        for body in self.bodies(Block.VORBIS_COMMENT):
            at = 4 + int.from_bytes(body[:4], "little") + 4
            while at < len(body):
                end = at + 4 + int.from_bytes(body[at : at + 4], "little")
                tags.append(body[at + 4 : end].decode())
                at = end
        return tags

    @property
    def seek_points(self):
        """Each point's (sample, offset, block size)."""
        return list(struct.iter_unpack(">QQH", b"".join(self.bodies(Block.SEEKTABLE))))


def read_flac(path):
    data = Path(path).read_bytes()
    assert data[:4] == b"fLaC"
    blocks, at, last = [], 4, False
    while not last:
        last, end = data[at] >= 0x80, at + 4 + int.from_bytes(data[at + 1 : at + 4], "big")
        blocks.append((data[at] & 0x7F, data[at + 4 : end]))
        at = end
    min_block_size, max_block_size, packed, md5 = struct.unpack(">HH6xQ16s", blocks[0][1])
    return Flac(
        min_block_size,
        max_block_size,
        rate=packed >> 44,
        channels=(packed >> 41 & 7) + 1,
        bits=(packed >> 36 & 31) + 1,
        samples=packed & (2**36 - 1),
        md5=md5,
        blocks=blocks,
        frames=data[at:],
    )


def decode(path, *options):
    """The audio that `flac -d` gives. It also checks the MD5, if the file has one."""
    info = read_flac(path)
    skip_unless_flac_takes(info.bits)
    wav = subprocess.run([FLAC, "-dcs", *options, path], check=True, capture_output=True).stdout
    width = (info.bits + 7) // 8
    stored = np.frombuffer(wav, np.uint8)[wav.index(b"data", 36) + 8 :]
    size = int.from_bytes(wav[-len(stored) - 4 :][:4], "little") or len(stored)
    words = np.zeros((size // width, 4), np.uint8)
    words[:, 4 - width :] = stored[:size].reshape(-1, width) ^ (0x80 if width == 1 else 0)
    return (words.view("<i4") >> (32 - info.bits)).reshape(-1, info.channels)


def assert_holds(path, audio):
    """Asserts that the FLAC file decodes to exactly `audio`."""
    np.testing.assert_array_equal(decode(path), audio)

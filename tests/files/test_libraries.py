"""Inputs on which libFLAC or libsndfile could hand over wrong samples without an error."""

import ctypes
import errno
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from injection import faults
from support import assert_holds, files_under, music, read_flac, run, run_failing, wav_bytes

ENCODE = ["-s", "-j1", "in", "-o", "out.flac"]

# libsndfile's numbers for containers and codings.
WAV, AU, PAF, SVX, VOC, MAT4, SDS, FLAC, CAF = (n << 16 for n in (1, 3, 5, 6, 8, 12, 17, 23, 24))
NIST, IRCAM, MAT5, PVF, XI, HTK, AVR, WVE, MPC2K = (
    n << 16 for n in (7, 10, 13, 14, 15, 16, 18, 25, 33)
)
LITTLE, BIG = 1 << 28, 2 << 28
PCM_32, PCM_U8, MU_LAW, A_LAW, DPCM_8, DPCM_16 = 4, 5, 0x10, 0x11, 0x50, 0x51
PCM_8, PCM_16, PCM_24, ALAC_16, ALAC_20, ALAC_24, ALAC_32 = 1, 2, 3, 0x70, 0x71, 0x72, 0x73


def write_with_libsndfile(kind, channels=2, bits=16, samples=8195):
    """Writes music to the file "in", and returns it."""
    library = ctypes.CDLL("libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    info = ctypes.create_string_buffer(struct.pack("q6i", 0, 44100, channels, kind, 0, 0, 0))
    file = ctypes.c_void_p(library.sf_open(b"in", 0x20, info))
    audio = music(samples, channels, bits)
    words = (audio << (32 - bits)).astype(np.int32).tobytes()
    assert library.sf_writef_int(file, words, ctypes.c_int64(samples)) == samples
    library.sf_close(file)
    return audio


def read_with_libsndfile(shape):
    library = ctypes.CDLL("libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    file = ctypes.c_void_p(library.sf_open(b"in", 0x10, ctypes.create_string_buffer(32)))
    audio = np.zeros(shape, np.int16)
    pointer = ctypes.c_void_p(audio.ctypes.data)
    assert library.sf_readf_short(file, pointer, ctypes.c_int64(len(audio))) == len(audio)
    library.sf_close(file)
    return audio


def write_with_ffmpeg(*options):
    audio = music(8195)
    command = ["ffmpeg", "-v", "error", "-i", "-", *options, "in"]
    subprocess.run(command, input=wav_bytes(audio), check=True)
    return audio


def assert_refused(cause, **options):
    assert cause in run_failing(*ENCODE, **options)
    assert files_under(".") == ["in"]


def assert_encoded(audio):
    run("-w", *ENCODE)
    assert_holds("out.flac", audio)
    os.unlink("out.flac")


@pytest.mark.parametrize(
    "kind, samples",
    [(WAV | PCM_16, 8200), (FLAC | PCM_16, 8200), (CAF | ALAC_16, 8200), (PAF | PCM_24, 50)],
    ids=["wav", "flac", "alac", "paf"],
)
def test_each_read_is_checked(kind, samples, log):
    write_with_libsndfile(kind, samples=samples)
    run("in", "-j1", "-o", "/dev/null", env=faults(log=log))
    reads = log.read_text().split().count("read")
    assert reads > 1
    for nth in range(1, reads + 1):
        assert_refused(os.strerror(errno.EIO), env=faults(("read", nth, errno.EIO)))


@pytest.mark.parametrize(
    "kind, channels, bits",
    [
        (CAF | ALAC_20, 2, 20),
        (CAF | ALAC_24, 2, 24),
        (CAF | ALAC_32, 1, 32),
        (CAF | ALAC_16, 6, 16),
        (SDS | PCM_16, 1, 16),
        (SVX | PCM_8, 1, 8),
    ],
    ids=["alac 20", "alac 24", "alac 32", "alac 5.1", "sds", "8svx"],
)
def test_what_libsndfile_misreads_is_refused(kind, channels, bits):
    write_with_libsndfile(kind, channels, bits)
    assert_refused("ffmpeg")


def test_voc_of_several_blocks():
    write_with_ffmpeg("-c:a", "pcm_s16le", "-f", "voc")
    assert_refused("ffmpeg")


@pytest.mark.parametrize("samples", [1000, 4_200_000], ids=["short", "size wraps"])
def test_voc_of_one_block(samples):
    assert_encoded(write_with_libsndfile(VOC | PCM_16, samples=samples))


@pytest.mark.parametrize("coding", [PCM_16, ALAC_16])
def test_caf_that_lacks_its_last_bytes(coding):
    assert_encoded(write_with_libsndfile(CAF | coding))
    os.truncate("in", os.path.getsize("in") - 4)
    assert_refused("cut short")


@pytest.mark.parametrize("title", ["A truncated song", "long " * 600], ids=["alarming", "long"])
def test_tags_do_not_decide_whether_a_caf_is_whole(title):
    assert_encoded(write_with_ffmpeg("-metadata", f"title={title}", "-f", "caf"))
    os.truncate("in", os.path.getsize("in") - 1000)
    assert_refused("cut short")


# Each container with each way to store a sample: its kind, channels and depth.
STATE_A_LENGTH = {
    "au": (AU | PCM_24 | LITTLE, 2, 24),
    "au mu-law": (AU | MU_LAW, 2, 16),
    "avr": (AVR | PCM_16, 2, 16),
    "avr unsigned": (AVR | PCM_U8, 1, 8),
    "caf": (CAF | PCM_32 | LITTLE, 2, 32),
    "caf a-law": (CAF | A_LAW, 1, 16),
    "htk": (HTK | PCM_16, 1, 16),
    "mat4": (MAT4 | PCM_16 | LITTLE, 2, 16),
    "mat4 big": (MAT4 | PCM_32 | BIG, 3, 32),
    "mat5": (MAT5 | PCM_U8 | LITTLE, 1, 8),
    "mat5 big": (MAT5 | PCM_16 | BIG, 2, 16),
    "mpc2k": (MPC2K | PCM_16, 2, 16),
    "nist": (NIST | PCM_16 | BIG, 2, 16),
    "nist 24": (NIST | PCM_24 | LITTLE, 1, 24),
    "nist mu-law": (NIST | MU_LAW, 2, 16),
    "voc": (VOC | PCM_16, 2, 16),
    "voc 8": (VOC | PCM_U8, 1, 8),
    "voc 8 stereo": (VOC | PCM_U8, 2, 8),
    "voc a-law": (VOC | A_LAW, 1, 16),
    "wve": (WVE | A_LAW, 1, 16),
    "xi": (XI | DPCM_16, 1, 16),
    "xi 8": (XI | DPCM_8, 1, 8),
}
STATE_NONE = {
    "ircam": (IRCAM | PCM_16 | LITTLE, 2, 16),
    "ircam big": (IRCAM | PCM_32 | BIG, 1, 32),
    "paf": (PAF | PCM_16 | BIG, 2, 16),
    "paf 24": (PAF | PCM_24 | LITTLE, 2, 24),
    "pvf": (PVF | PCM_8, 2, 8),
}
FORMATS = STATE_A_LENGTH | STATE_NONE


def write_format(name):
    """Returns the file's bytes, and its audio as libsndfile decodes it."""
    kind, channels, bits = FORMATS[name]
    audio = write_with_libsndfile(kind, channels, bits, samples=8190)
    if kind & 0xFFFF in (MU_LAW, A_LAW):
        audio = read_with_libsndfile(audio.shape)
    data = Path("in").read_bytes()
    if kind & 0xFF0000 == XI:  # libsndfile leaves its size 0
        data = data[:298] + struct.pack("<I", len(audio) * bits // 8) + data[302:]
    return data, audio


def encode(data, audio, *options):
    Path("in").write_bytes(data)
    said = run(*options, *ENCODE).stderr
    assert_holds("out.flac", audio)
    tags = read_flac("out.flac").tags
    os.unlink("out.flac")
    return said, tags


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_with_and_without_closing_tags(name):
    data, audio = write_format(name)
    said, _ = encode(data, audio)
    assert not said or "is expanded" in said
    frame = b"TPE1\0\0\0\4\0\0\0Ann".ljust(2**17, b"\0")
    id3v2, id3v1 = b"ID3\3\0\0\0\x08\0\0" + frame, b"TAG".ljust(127, b"\0") + b"\xff"
    assert "ARTIST=Ann" in encode(data + id3v2 + id3v1, audio)[1]
    encode(data + id3v1, audio)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_joined_to_itself(name):
    Path("in").write_bytes(write_format(name)[0] * 2)
    assert_refused("audio")


@pytest.mark.parametrize("name", STATE_A_LENGTH)
def test_each_format_cut_short(name):
    data, audio = write_format(name)
    for missing in (12, 4000):
        Path("in").write_bytes(data[:-missing])
        assert_refused("cut short")


# libsndfile counts that file's closing byte as a sample, which shows only at the file's end.
@pytest.mark.parametrize("name", [name for name in STATE_A_LENGTH if name != "voc a-law"])
def test_each_format_with_bytes_that_it_does_not_count(name):
    data, audio = write_format(name)
    Path("in").write_bytes(data + b"\x55" * 240)
    assert_refused("--trust-chunk-sizes")
    assert "left out" in encode(data + b"\x55" * 240, audio, "--trust-chunk-sizes")[0]


@pytest.mark.parametrize("container", [AU, AVR, CAF, MAT4, MAT5, MPC2K, NIST])
def test_header_that_counts_nothing(container):
    """As a recorder leaves it that stopped before it wrote the header again."""
    write_with_libsndfile(container | PCM_16, samples=0)
    header = Path("in").read_bytes()
    audio = write_with_libsndfile(container | PCM_16)
    assert "unfinished" in encode(header + Path("in").read_bytes()[len(header) :], audio)[0]


def test_htk_whose_count_spells_the_signature_of_ircam():
    audio = write_with_libsndfile(HTK | PCM_16, channels=1, samples=0xA364)
    encode(Path("in").read_bytes(), audio)


def test_xi_as_libsndfile_writes_it():
    audio = write_with_libsndfile(XI | DPCM_16, channels=1)
    encode(Path("in").read_bytes(), audio)


def test_paf_that_ends_inside_a_block():
    Path("in").write_bytes(write_format("paf 24")[0][:-32])
    assert_refused("cut short")


def test_alac_with_closing_tags_or_a_second_file():
    audio = write_with_libsndfile(CAF | ALAC_16)
    data = Path("in").read_bytes()
    assert encode(data + b"TAGEnd".ljust(127, b"\0") + b"\xff", audio)[1] == ["TITLE=End"]
    Path("in").write_bytes(data * 2)
    assert_refused("more audio follows")


def test_caf_with_chunks_after_its_padded_audio():
    audio = write_with_libsndfile(CAF | PCM_8, channels=1, bits=8)
    assert os.path.getsize("in") % 2 == 0
    with open("in", "ab") as file:
        file.write(b"free" + struct.pack(">Q", 2000) + bytes(2000))
    assert_encoded(audio)


def test_flac_of_unknown_length_that_ends_inside_a_frame():
    audio = music(5000)
    data = run("-c", "-", "--ignore-chunk-sizes", input=wav_bytes(audio)).stdout
    Path("in").write_bytes(data)
    assert_encoded(audio)
    flac = read_flac("in")
    assert flac.samples == 0
    first_frame = len(data) - len(flac.frames)
    for size in [*range(first_frame + 1, first_frame + 17), *range(len(data) - 16, len(data))]:
        Path("in").write_bytes(data[:size])
        assert_refused("sample")


def with_crc(data, width, polynomial):
    crc = 0
    for byte in data:
        crc ^= byte << (width - 8)
        for _ in range(8):
            crc = crc << 1 ^ (polynomial if crc >> (width - 1) else 0)
    return data + crc.to_bytes(width // 8, "big")


def write_flac_of(values, bits):
    """One mono frame of 16 samples, stored as plain 22-bit residuals whatever the depth."""
    fields = 44100 << 44 | (bits - 1) << 36 | len(values)
    head = b"fLaC\x80\0\0\x22" + struct.pack(">HH6xQ16x", 16, 16, fields)
    header = with_crc(bytes([0xFF, 0xF8, 0x69, 0, 0, len(values) - 1]), 8, 0x107)
    fixed_order_0, one_escaped_partition = "00010000", "00" + "0000" + "1111" + f"{22:05b}"
    text = fixed_order_0 + one_escaped_partition + "".join(f"{v % 2**22:022b}" for v in values)
    subframe = np.packbits([int(bit) for bit in text]).tobytes()
    Path("in").write_bytes(head + with_crc(header + subframe, 16, 0x18005))


@pytest.mark.parametrize("bits", [12, 16])
def test_flac_sample_outside_its_depth(bits):
    limit = 2 ** (bits - 1)
    values = [-limit, limit - 1] * 8
    write_flac_of(values, bits)
    assert_encoded(np.array(values)[:, None])
    for outlier in (limit, -limit - 1):
        write_flac_of([*values[:-1], outlier], bits)
        assert_refused("damaged")

"""What is refused says why, and any command that it suggests works."""

import re
import resource
import struct
import subprocess
from pathlib import Path

import pytest

from builders import (
    aifc,
    aiff,
    id3v2,
    info,
    rf64,
    riff,
    seven_bit,
    sized,
    stored,
    tool,
    wav,
    wave64,
    wave_format,
)
from support import FLACUDA, chunk, music, pcm_md5, read_flac, run, run_failing, wav_bytes

AUDIO = music(20000)
FLOATS = (AUDIO / 32768).astype("<f4")


def follow_advice(encoder, said):
    command = said.strip().rpartition(": ")[2].replace("INPUT", encoder.input.name)
    subprocess.run(["sh", "-ec", command], cwd=encoder.folder, check=True, stdin=subprocess.DEVNULL)


def converted(encoder, codec, container):
    options = ["-v", "error", "-i", "-", "-c:a", codec, "-f", container]
    tool("ffmpeg", *options, encoder.input, input=wav_bytes(AUDIO))
    return encoder.input.read_bytes()


def md5_of(path):
    run("--backend=cpu", path, "-o", path.with_suffix(".out"))
    return read_flac(path.with_suffix(".out")).md5


FLOAT_FILES = {
    "wav": wav(FLOATS.tobytes(), wave_format(2, 32, tag=3)),
    "extensible": wave64(FLOATS.tobytes(), wave_format(2, 32, tag=3, mask=3)),
    "aifc": aifc(AUDIO, b"fl32", FLOATS.astype(">f4").tobytes(), 32),
    "au": b".snd"
    + struct.pack(">5I", 24, FLOATS.nbytes, 6, 44100, 2)
    + FLOATS.astype(">f4").tobytes(),
}


@pytest.mark.parametrize("kind", FLOAT_FILES)
def test_float(by_path, kind):
    follow_advice(by_path, by_path.refuses(FLOAT_FILES[kind], "floating-point"))
    assert md5_of(by_path.folder / "OUTPUT.wav") == pcm_md5(AUDIO << 8, 24)


def test_float_that_calls_itself_pcm(encoder):
    encoder.refuses(wav(FLOATS.tobytes(), wave_format(2, 32) + b"\2\0\1\0"), "floating-point")


@pytest.mark.parametrize(
    ("codec", "container"),
    [
        ("adpcm_ms", "wav"),
        ("adpcm_ima_qt", "aiff"),
        ("adpcm_ima_qt", "caf"),
        ("mp2", "mp2"),
        ("libmp3lame", "mp3"),
        ("aac", "adts"),
    ],
)
def test_lossy(by_path, codec, container):
    follow_advice(by_path, by_path.refuses(converted(by_path, codec, container), "not PCM"))
    run("--backend=cpu", by_path.folder / "OUTPUT.wav")


@pytest.mark.parametrize(
    ("codec", "container"), [("flac", "matroska"), ("alac", "ipod"), ("alac", "caf")]
)
def test_containers_that_are_not_read(by_path, codec, container):
    follow_advice(by_path, by_path.refuses(converted(by_path, codec, container), "ffmpeg"))
    assert md5_of(by_path.folder / "OUTPUT.flac") == pcm_md5(AUDIO)


def test_bare_flac_frames(by_path):
    by_path.accepts(wav_bytes(AUDIO), AUDIO)
    said = by_path.refuses(read_flac(by_path.output).frames, "bare FLAC frames")
    follow_advice(by_path, said)
    assert md5_of(by_path.folder / "OUTPUT.flac") == pcm_md5(AUDIO)


def sphere(field):
    lines = ["NIST_1A", "   1024", "channel_count -i 1", "sample_rate -i 8000", field, "end_head"]
    return "\n".join(lines).encode().ljust(1024) + stored(AUDIO)


TRUE_CAUSES = {
    "UTF-16 text": "\ufeffA list of songs".encode("utf-16-le") * 200,
    "as UTF-16 text does": "\ufeffA list of songs".encode("utf-16-be"),
    "Shorten cannot be read": b"ajkg\2" + stored(AUDIO),
    "embedded-shorten-v2.00' cannot": sphere("sample_coding -s26 pcm,embedded-shorten-v2.00"),
    "embedded-wavpack' cannot": sphere("sample_coding -s21 ulaw,embedded-wavpack"),
    "shortpack-v0' cannot": sphere("sample_byte_format -s12 shortpack-v0"),
    "0xF1AC' cannot": wav(stored(AUDIO), wave_format(tag=0xF1AC)),
    "'DWVW' cannot": aifc(AUDIO, b"DWVW", stored(AUDIO)),
    "'flac' cannot": aifc(AUDIO, b"flac", stored(AUDIO)),
    "'AU format 19' cannot": b".snd" + struct.pack(">5I", 24, 4, 19, 8000, 1) + bytes(4),
    "'wavl' list": riff(chunk(b"fmt ", wave_format()), chunk(b"LIST", b"wavl")),
    "no chunk of audio": riff(chunk(b"fmt ", wave_format())),
}


@pytest.mark.parametrize("cause", TRUE_CAUSES)
def test_the_true_cause_is_named(by_path, cause):
    said = by_path.refuses(TRUE_CAUSES[cause], cause).partition("input: ")[2]
    assert not re.search("MPEG|damaged|cut short|only grow", said)


@pytest.mark.parametrize("first", [b"\xff\xff", b"\xff\xfb\x90", b"\xff\xf1", b"\xff\xf8", b"\1\4"])
def test_raw_pcm_is_not_known_by_its_first_sample(by_path, first):
    said = by_path.refuses(first + stored(AUDIO >> 10), "not a known kind of audio")
    assert said.count("\n") == 1


@pytest.mark.parametrize("bits", [8, 32])
def test_nine_channels_split_without_loss(by_path, bits):
    audio = music(2000, 9, bits)
    follow_advice(by_path, by_path.refuses(wav_bytes(audio, bits), "9 channels"))
    for channel in range(9):
        assert md5_of(by_path.folder / f"channel{channel}.wav") == pcm_md5(audio[:, channel], bits)


@pytest.mark.parametrize(
    ("fmt", "cause"),
    [
        (wave_format(rate=2**20), "1048576 Hz"),
        (wave_format(rate=0), "damaged"),
        (wave_format(channels=0), "damaged"),
        (wave_format(bits=0), "damaged"),
        (wave_format(bits=64), "64 bits"),
        (wave_format()[:14], "incomplete"),
        (wave_format(mask=3)[:24], "incomplete"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_impossible_formats(encoder, fmt, cause):
    encoder.refuses(wav(stored(AUDIO), fmt), cause)


def test_what_is_not_audio(by_path, by_pipe):
    by_path.refuses(b"", "empty")
    by_pipe.refuses(b"", "empty")
    by_path.refuses(b"<html>Gone</html>\n" * 30, "not a known kind of audio")
    by_pipe.refuses(b"<html>Gone</html>\n" * 30, "not WAV")


@pytest.mark.parametrize(
    "data", [wav(stored(AUDIO)), rf64(stored(AUDIO)), aiff(AUDIO)], ids=["wav", "rf64", "aiff"]
)
def test_a_header_cut_anywhere(encoder, data):
    for length in range(12, 84, 5):
        encoder.refuses(data[:length], "cut short")


def with_chunks(before=b"", after=b""):
    return wav(stored(AUDIO), before=before, after=after)


def many_frames(count):
    return id3v2(*((b"TXXX", b"\0N%d\0v" % number) for number in range(count)))


PAST_A_LIMIT = {
    "chunks": (lambda: with_chunks(chunk(b"JUNK", b"") * 10_000), "more than 10000 chunks"),
    "tags": (lambda: many_frames(4097) + with_chunks(), "more than 4096 tags"),
    "metadata": (lambda: with_chunks(chunk(b"id3 ", b"\1" * (2**26 + 1))), "limit of 64 MiB"),
    "id3-values": (lambda: id3v2((b"TPE1", b"\0a" * 5000)) + with_chunks(), "more than 4096 tags"),
    "info-lists": (lambda: with_chunks(info(INAM=b"Again") * 5000), "more than 4096 tags"),
    "id3-size": (lambda: b"ID3\3\0\0" + seven_bit(2**25) + with_chunks(), "past the end"),
    "size-before": (lambda: with_chunks(sized(b"bext", b"x", 0xFFFFFFF0)), "more than the file"),
    "size-after": (lambda: with_chunks(after=sized(b"LIST", b"INFO", 2**25)), "more than the file"),
    "info-size": (
        lambda: with_chunks(chunk(b"LIST", b"INFO" + sized(b"INAM", b"x", 2**31))),
        "more bytes than its list",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit(encoder, case):
    build, cause = PAST_A_LIMIT[case]
    encoder.refuses(build(), cause)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit_with_512_mib(by_path, case):
    if re.search(rb"__[at]san_init", Path(FLACUDA).read_bytes()):
        pytest.skip("a sanitizer reserves more address space than that")
    build, cause = PAST_A_LIMIT[case]
    by_path.input.write_bytes(build())
    assert cause in run_failing("-j2", by_path.input, "-o", by_path.output, preexec_fn=cap_memory)


def test_just_within_the_limits(by_path):
    data = many_frames(4095) + with_chunks(chunk(b"JUNK", b"") * 9997, info(INAM=b"Last"))
    assert len(by_path.accepts(data, AUDIO).tags) == 4096

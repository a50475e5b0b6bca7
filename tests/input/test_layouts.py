"""Every container and every way to store a sample gives the same audio."""

import subprocess

import numpy as np
import pytest

from builders import (
    LONG,
    aifc,
    aiff,
    aiff_format,
    aiff_sound,
    au,
    caf,
    caf_chunk,
    form,
    rf64,
    riff,
    rifx,
    stored,
    tool,
    wav,
    wave64,
    wave64_chunk,
    wave_format,
)
from support import chunk, music, pcm_md5, read_flac, run


def full_range(samples, channels, bits):
    audio = music(samples, channels, bits)
    audio[:2] = [[2 ** (bits - 1) - 1], [-(2 ** (bits - 1))]]
    return audio


def wave_parts(audio, bits, order="<", **options):
    data = stored(audio, bits, options.get("width"), order, unsigned=bits <= 8)
    return data, wave_format(audio.shape[1], bits, order=order, **options)


CONTAINERS = {
    "wav": lambda audio, bits: wav(*wave_parts(audio, bits)),
    "extensible": lambda audio, bits: wav(*wave_parts(audio, bits, mask=7)),
    "rifx": lambda audio, bits: rifx(*wave_parts(audio, bits, ">")),
    "rifx-extensible": lambda audio, bits: rifx(*wave_parts(audio, bits, ">", mask=7)),
    "rf64": lambda audio, bits: rf64(*wave_parts(audio, bits), after=chunk(b"JUNK", bytes(40))),
    "wave64": lambda audio, bits: wave64(
        *wave_parts(audio, bits), after=wave64_chunk(b"junk", bytes(50))
    ),
    "aiff": aiff,
    "caf": lambda audio, bits: caf(audio, bits, after=caf_chunk(b"free", b"odd")),
    "little-caf": lambda audio, bits: caf(audio, bits, order="<"),
    "aifc": lambda audio, bits: aifc(audio, b"NONE", stored(audio, bits, order=">"), bits),
    "sowt": lambda audio, bits: aifc(audio, b"sowt", stored(audio, bits), bits),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_each_container_at_each_depth(encoder, container):
    for bits in (8, 12, 16, 20, 24, 32):
        audio = full_range(5001, 3, bits)
        flac = encoder.accepts(CONTAINERS[container](audio, bits), audio, bits=bits)
        assert (flac.rate, flac.tags) == (44100, [])


@pytest.mark.parametrize("samples", [0, 1])
@pytest.mark.parametrize("container", ["wav", "rf64", "wave64", "aiff", "caf"])
def test_the_shortest_files(encoder, container, samples):
    audio = music(samples, 3)
    encoder.accepts(CONTAINERS[container](audio, 16), audio)


@pytest.mark.parametrize(("bits", "width"), [(16, 3), (16, 4), (24, 4)])
def test_values_stored_wider_than_their_depth(encoder, bits, width):
    audio = full_range(LONG, 2, bits)
    encoder.accepts(wav(*wave_parts(audio, bits, width=width, mask=3)), audio, bits=bits)
    encoder.accepts(wav(*wave_parts(audio, bits, width=width)), audio, bits=bits)
    encoder.accepts(caf(audio, bits, width=width), audio, bits=bits)


@pytest.mark.parametrize("order", "<>")
def test_au(encoder, order):
    for bits in (8, 16, 24, 32):
        audio = full_range(5001, 3, bits)
        encoder.accepts(au(audio, bits, order=order), audio, bits=bits)


def test_a_caf_that_is_fully_carried_over_may_be_deleted(by_path):
    audio = music(100)
    strings = b"\0\0\0\3" + "title\0Née\0track number\0003\0encoder\0Any\0".encode()
    data = caf(audio, before=caf_chunk(b"info", strings))
    assert by_path.accepts(data, audio, "--delete-input-file").tags == [
        "TITLE=Née",
        "TRACKNUMBER=3",
    ]
    assert not by_path.input.exists()
    by_path.keeps_input(caf(audio, after=caf_chunk(b"mark", b"markers")))


def test_values_in_the_low_end_of_their_bytes(encoder):
    audio = full_range(5000, 2, 24)
    data = wav(stored(audio, 24, 4, shift=0), wave_format(2, 24, width=4))
    encoder.accepts(data, audio, bits=24, warning="low end")


def test_bits_that_the_header_denies_are_kept(encoder):
    audio = music(5000, 2, 24)
    data = wav(stored(audio, 24), wave_format(2, 20, mask=3))
    encoder.accepts(data, audio, bits=24, warning="all 24 are kept")


def test_a_block_size_that_the_other_fields_deny(encoder):
    audio, fmt = music(5000, 1), wave_format(1)
    data = wav(stored(audio), fmt[:12] + b"\4\0" + fmt[14:])
    encoder.accepts(data, audio, warning="block size gives 4 bytes")


def test_24_bits_in_32_with_the_byte_rate_of_24(encoder):
    audio = music(5000, 2, 24)
    fmt = wave_format(2, 24)[:12] + wave_format(2, 24, width=4)[12:]
    encoder.accepts(wav(stored(audio, 24, 4), fmt), audio, bits=24)


@pytest.mark.parametrize("byte_rate_width", [2, 4])
def test_an_input_of_doubtful_width_is_not_deleted(by_path, byte_rate_width):
    fmt = wave_format(1, width=byte_rate_width)[:12] + wave_format(1, width=4)[12:]
    result = by_path.attempt(wav(stored(music(5000, 1)), fmt), "--delete-input-file", status=0)
    assert "in doubt" in result.stderr and by_path.input.exists()


def test_one_denied_bit_at_the_very_end_is_not_lost(by_path, by_pipe):
    audio = music(LONG, 2, 20) << 4
    audio[-1, -1] |= 1
    data = wav(stored(audio, 24), wave_format(2, 20, mask=3))
    by_path.accepts(data, audio, bits=24, warning="all 24 are kept")
    by_pipe.refuses(data, "more than the 20 bits")


def test_harmless_faults_in_the_format(encoder):
    audio = music(100, 3, 24)
    wrong_block_size = bytearray(wave_format(3, 24))
    wrong_block_size[12] = 4
    for fmt in (bytes(wrong_block_size), wave_format(3, 0, width=3, mask=7)):
        encoder.accepts(wav(stored(audio, 24), fmt), audio, bits=24)


@pytest.mark.parametrize("container", ["wav", "aiff"])
@pytest.mark.parametrize("law", ["mulaw", "alaw"])
def test_companded_codes_expand_as_ffmpeg_expands_them(encoder, law, container):
    raw = ["ffmpeg", "-v", "error", "-f", law, "-ar", "8000", "-i", "-"]
    codes = bytes(range(256))
    audio = np.frombuffer(tool(*raw, "-f", "s16le", "-", input=codes), "<i2").reshape(-1, 1)
    if container == "wav":
        data = wav(codes, wave_format(1, 8, tag=7 if law == "mulaw" else 6))
    else:
        data = aifc(audio, law[-4:].encode(), codes)
    encoder.accepts(data, audio, warning="expanded to 16 bits")


def test_aiff_offset_and_block_padding_are_not_audio(encoder):
    audio = music(LONG)
    data = stored(audio, order=">")
    sound = aiff_sound(data + bytes(-len(data) % 512), offset=458, block=512)
    encoder.accepts(form(aiff_format(*audio.shape), sound), audio)


def test_a_fractional_rate_is_rounded_with_a_warning(encoder):
    audio = music(100)
    data = form(aiff_format(100, rate=11127.27), aiff_sound(stored(audio, order=">")))
    assert encoder.accepts(data, audio, warning="11127.27 Hz").rate == 11127


def test_the_format_may_follow_the_audio_in_a_file(by_path, by_pipe):
    audio = music(100)
    for data in (
        riff(chunk(b"data", stored(audio)), chunk(b"fmt ", wave_format())),
        form(aiff_sound(stored(audio, order=">")), aiff_format(100)),
    ):
        by_path.accepts(data, audio)
        by_pipe.refuses(data, "before the audio")


RAW = ["--force-raw-format", "--channels=2", "--sample-rate=8000"]


@pytest.mark.parametrize("sign", ["signed", "unsigned"])
@pytest.mark.parametrize("endian", ["little", "big"])
def test_raw(encoder, endian, sign):
    for bits in (8, 16, 24, 32):
        audio = full_range(5001, 2, bits)
        data = stored(
            audio, bits, order="<" if endian == "little" else ">", unsigned=sign[0] == "u"
        )
        options = [*RAW, f"--bps={bits}", f"--endian={endian}", f"--sign={sign}"]
        encoder.accepts(data, audio, *options, bits=bits)


def test_raw_that_ends_inside_a_sample(encoder):
    audio = music(LONG)
    options = [*RAW, "--bps=16", "--endian=little", "--sign=signed"]
    encoder.accepts(stored(audio) + b"\1\2", audio, *options, warning="2 of the 4 bytes")


@pytest.mark.parametrize("container", ["wav", "aiff"])
def test_part_of_the_audio(encoder, container):
    audio = music(LONG, 3)
    data = CONTAINERS[container](audio, 16)
    encoder.accepts(data, audio[100_000:120_000], "--skip=100000", "--until=120000")
    encoder.accepts(data, audio[:-1], "--until=-1")


HUGE = 2**32 + 2**20


@pytest.mark.parametrize(
    ("header", "piped"),
    [
        pytest.param(rf64(b"", size=HUGE), False, id="rf64"),
        pytest.param(wave64(b"", size=HUGE), False, id="wave64"),
        pytest.param(wav(b"", size=HUGE % 2**32), False, id="wrapped"),
        pytest.param(wav(b"", size=HUGE % 2**32), True, id="wrapped-pipe"),
        pytest.param(au(music(0), size=HUGE % 2**32), False, id="wrapped-au"),
        pytest.param(wav(b"", size=2**32 - 1), False, id="streamed"),
        pytest.param(wav(b"", size=2**32 - 1), True, id="streamed-pipe"),
    ],
)
def test_past_4_gib(tmp_path, header, piped):
    """The file is sparse, and only its end is encoded."""
    source, output, ending = tmp_path / "huge", tmp_path / "out.flac", music(5000)
    with source.open("wb") as file:
        file.write(header)
        file.seek(len(header) + HUGE - 4 * len(ending))
        file.write(stored(ending, order=">" if header.startswith(b".snd") else "<"))
    options = ["--backend=cpu", f"--skip={HUGE // 4 - len(ending)}", "-o", output]
    if piped:
        with subprocess.Popen(["cat", source], stdout=subprocess.PIPE) as cat:
            run(*options, "-", stdin=cat.stdout)
    else:
        run(*options, source)
    source.unlink()
    assert read_flac(output).md5 == pcm_md5(ending)

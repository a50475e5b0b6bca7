"""What -d writes: each container's bytes, to a file and to a pipe."""

import subprocess
from pathlib import Path

import pytest

from input import builders as build
from support import (
    DEFAULT_MASKS,
    decode,
    flac_version,
    forget_length,
    music,
    read_flac,
    run,
    skip_unless_flac_takes,
    wav_bytes,
    write_flac,
)

FORMATS = [(1, 8), (2, 16), (1, 24), (2, 32), (6, 16), (1, 4), (2, 12), (3, 20), (8, 27)]
MASK = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK="


def decoded(*options, piped=False):
    source = {"input": Path("in.flac").read_bytes()} if piped else {}
    run("-dsf", *options, "-" if piped else "in.flac", "-o", "out", **source)
    return Path("out").read_bytes()


def expected_files(audio, bits):
    channels, whole_bits = audio.shape[1], (bits + 7) // 8 * 8
    plain = build.wave_format(channels, whole_bits)
    extensible = build.wave_format(channels, bits, mask=DEFAULT_MASKS[channels])
    usual = plain if channels <= 2 and bits in (8, 16) else extensible
    data, big = build.stored(audio, bits, unsigned=bits <= 8), build.stored(audio, bits, order=">")

    def aifc(codec, samples):
        common = build.aiff_chunk(b"COMM", build.aiff_format(*audio.shape, bits)[8:] + codec)
        return build.form(common, build.aiff_sound(samples), kind=b"AIFC")

    return {
        "--no-verify": build.wav(data, usual),
        "--force-legacy-wave-format": build.wav(data, plain),
        "--force-extensible-wave-format": build.wav(data, extensible),
        "--force-rf64-format": build.rf64(data, usual),
        "--force-wave64-format": build.wave64(data, usual),
        "--force-aiff-format": build.aiff(audio, bits),
        "--force-aiff-c-none-format": aifc(b"NONE\0\0", big),
        "--force-aiff-c-sowt-format": aifc(b"sowt\0\0", build.stored(audio, bits)),
    }


@pytest.mark.parametrize(("channels", "bits"), FORMATS)
def test_every_container(channels, bits):
    skip_unless_flac_takes(bits)
    audio = write_flac("in.flac", music(1001, channels, bits), bits)
    for option, expected in expected_files(audio, bits).items():
        assert decoded(option) == expected, option
        assert run("-dc", option, "in.flac").stdout == expected, option
        if flac_version() >= (1, 5):
            assert subprocess.check_output(["flac", "-dcs", option, "in.flac"]) == expected, option


@pytest.mark.parametrize("bits", [8, 16, 20, 24, 32])
def test_raw(bits):
    skip_unless_flac_takes(bits)
    audio = write_flac("in.flac", music(1001, 3, bits), bits)
    for endian, order in ("little", "<"), ("big", ">"):
        for sign in "signed", "unsigned":
            raw = ["--force-raw-format", f"--endian={endian}", f"--sign={sign}"]
            result = run("-dcs", *raw, "in.flac")
            assert result.stdout == build.stored(audio, bits, None, order, sign == "unsigned")
            assert ("top of 24 bits" in result.stderr) == (bits == 20)


@pytest.mark.parametrize("option", ["--no-verify", "--force-aiff-format"])
def test_many_segments_on_many_threads(option):
    audio = write_flac("in.flac", music(500_001, 3, 24), 24)
    expected = expected_files(audio, 24)[option]
    assert decoded(option, "-j8") == expected
    assert run("-dc", option, "-j8", "-", input=Path("in.flac").read_bytes()).stdout == expected


@pytest.mark.parametrize("samples", [0, 1001])
@pytest.mark.parametrize("piped", [False, True])
def test_unknown_length_to_a_file(samples, piped):
    audio = write_flac("in.flac", music(samples, 1, 24), 24)
    forget_length("in.flac")
    for option, expected in expected_files(audio, 24).items():
        assert decoded(option, piped=piped) == expected, option


def test_unknown_length_to_a_pipe():
    audio = write_flac("in.flac", music(1001, 1, 8), 8)
    forget_length("in.flac")
    result = run("-dc", "-", input=Path("in.flac").read_bytes())
    expected = bytearray(wav_bytes(audio, 8)[:-1])
    expected[4:8] = expected[40:44] = bytes(4)
    assert result.stdout == expected
    assert "length is unknown" in result.stderr


def test_a_length_that_wrongly_calls_for_rf64():
    audio = write_flac("in.flac", music(400_000))
    forget_length("in.flac", claim=2**31)
    assert decoded("--trust-frames", piped=True) == wav_bytes(audio)


@pytest.mark.parametrize(("channels", "mask"), [(1, 1), (2, 0x30), (6, 0x3F), (6, 3), (4, 0)])
@pytest.mark.parametrize("name", ["out.wav", "out.w64", "out.aiff", "out.aifc"])
def test_speakers_survive(channels, mask, name):
    tag = f"{MASK}0x{mask:04X}"
    audio = write_flac("in.flac", music(100, channels), 16, "-T", tag)
    run("-d", "in.flac", name)
    run(name, "again.flac")
    assert read_flac("again.flac").tags == [tag]
    assert (decode("again.flac") == audio).all()


def test_no_channel_map():
    audio = write_flac("in.flac", music(100, 6), 16, "-T", MASK + "0x3f")
    no_mask = build.wav(build.stored(audio), build.wave_format(6, mask=0))
    assert decoded("--channel-map=none") == no_mask
    assert decoded("--channel-map=none", "--force-aiff-format") == build.aiff(audio)


@pytest.mark.parametrize("value", ["", "0x", "63", "0x3g", "0x10000003F"])
def test_a_mask_that_cannot_be_read(value):
    audio = write_flac("in.flac", music(100, 6))
    subprocess.run(["metaflac", f"--set-tag={MASK}{value}", "in.flac"], check=True)
    assert decoded() == wav_bytes(audio)


@pytest.mark.parametrize("piped", [False, True])
def test_skip_and_until(piped):
    audio = write_flac("in.flac", music(50000))
    assert decoded("--skip=5000", "--until=-7", piped=piped) == wav_bytes(audio[5000:-7])
    assert decoded("--skip=0:01", "--until=+3", piped=piped) == wav_bytes(audio[44100:44103])

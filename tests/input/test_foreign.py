"""With --keep-foreign-metadata, both decoders restore the original, or a warning says otherwise."""

import subprocess

import pytest

import builders as build
from support import Block, chunk, flac_version, music, read_flac, run

KEEP = "--keep-foreign-metadata"

CD, ODD, SURROUND = music(1001), music(1001, 1, 24), music(1001, 6)
DATA, ODD_DATA = build.stored(CD), build.stored(ODD, 24)
BEXT = chunk(b"bext", b"Take 1".ljust(603, b"\0"))
AFTER = build.info(INAM=b"Cafe") + chunk(b"iXML", b"<BWFXML/>")
MARKS = build.aiff_chunk(b"MARK", b"\0\1marker!")
FILM_ORDER = build.aiff_chunk(b"CHAN", build.apple_layout(123))


def aiff_with(sound, rate=44100):
    return build.form(build.aiff_format(len(CD), rate=rate), sound)


RESTORED = {
    "bare.wav": build.wav(DATA),
    "chunks.wav": build.riff(
        BEXT, chunk(b"fmt ", build.wave_format()), BEXT, chunk(b"data", DATA), AFTER
    ),
    "8-bit.wav": build.wav(bytes(range(255)), build.wave_format(1, 8), after=AFTER),
    "odd.wav": build.wav(ODD_DATA, build.wave_format(1, 24, mask=4), after=AFTER),
    "20-bit.wav": build.wav(build.stored(CD, 16, 3), build.wave_format(2, 20, mask=3)),
    "surround.wav": build.wav(build.stored(SURROUND), build.wave_format(6, mask=0x3F)),
    "cd.rf64": build.rf64(DATA, after=AFTER),
    "odd.rf64": build.rf64(ODD_DATA, build.wave_format(1, 24, mask=4), after=AFTER),
    "cd.w64": build.wave64(DATA, after=build.wave64_chunk(b"bext", b"Take 1")),
    "left.w64": build.wave64(DATA, build.wave_format(1, mask=1)),
    "12-bit.aiff": build.aiff(CD >> 4, 12),
    "cd.aiff": build.aiff(
        CD, before=MARKS, after=build.aiff_chunk(b"ID3 ", build.id3v2((b"TIT2", b"\0A")))
    ),
    "odd.aiff": build.aiff(ODD, 24, after=MARKS),
}

RESTORED_FROM_1_4_3 = {
    "broadcast.wav": build.wav(ODD_DATA, build.wave_format(1, 24), before=BEXT),
    "plain-surround.wav": build.wav(build.stored(SURROUND), build.wave_format(6)),
    "extensible-cd.wav": build.wav(DATA, build.wave_format(mask=3)),
    "extensible-cd.rf64": build.rf64(DATA, build.wave_format(mask=3)),
    "none.aifc": build.aifc(CD, b"NONE", build.stored(CD, order=">")),
    "sowt.aifc": build.aifc(CD, b"sowt", DATA),
}

NOT_BY_FLAC = {
    "offset.aiff": aiff_with(build.aiff_sound(build.stored(CD, order=">"), offset=10)),
    "extensible-cd.w64": build.wave64(DATA, build.wave_format(mask=3)),
    "empty.wav": build.wav(b"", after=AFTER),
    "two-formats.wav": build.wav(DATA, after=chunk(b"fmt ", build.wave_format())),
    "format-18.wav": build.wav(DATA, build.wave_format() + bytes(2), before=BEXT),
    "format-40.wav": build.wav(DATA, build.wave_format() + bytes(24), before=BEXT),
    "12-bit.wav": build.wav(build.stored(CD >> 4, 12), build.wave_format(2, 12)),
    "wide.wav": build.wav(build.stored(CD, 16, 4), build.wave_format(2, 16, width=4, mask=3)),
    "streamed.wav": build.wav(DATA, size=build.PLACEHOLDER),
    "stale.wav": build.wav(DATA, size=0),
    "partial.wav": build.wav(DATA + bytes(2)),
    "pad-byte.wav": build.wav(ODD_DATA, build.wave_format(1, 24, mask=4))[:-1] + b"\1",
    "id3-before.wav": build.id3v2((b"TIT2", b"\0A")) + build.wav(DATA),
    "id3-after.wav": build.wav(DATA) + build.id3v1(b"A"),
    "id3-inside.wav": build.wav(DATA, after=build.id3v1(b"A") + BEXT),
    "format-last.wav": build.riff(chunk(b"data", DATA), chunk(b"fmt ", build.wave_format())),
    "rifx.wav": build.rifx(build.stored(CD, order=">"), build.wave_format(order=">")),
    "broadcast.rf64": build.rf64(ODD_DATA, build.wave_format(1, 24)),
    "plain-24.w64": build.wave64(ODD_DATA, build.wave_format(1, 24)),
    "bw64.rf64": b"BW64" + build.rf64(DATA)[4:],
    "blocks.aiff": aiff_with(build.aiff_sound(build.stored(CD, order=">"), block=4)),
    "fraction.aiff": aiff_with(build.aiff_sound(build.stored(CD, order=">")), rate=22254.5),
    "twos.aifc": build.aifc(CD, b"twos", build.stored(CD, order=">")),
    "no-pad.wav": build.wav(ODD_DATA, build.wave_format(1, 24, mask=4))[:-1],
    "pad-not-counted.wav": build.wav(ODD_DATA, build.wave_format(1, 24), size=len(ODD_DATA)),
    "outer-size.wav": build.sized(b"RIFF", build.wav(DATA)[8:], 4000),
    "low-24.wav": build.wav(build.stored(ODD, 24, 4, shift=0), build.wave_format(1, 24, width=4)),
    "more-bits.wav": build.wav(DATA, build.wave_format(2, 12)),
    "unsigned.aifc": build.aifc(CD >> 8, b"raw ", build.stored(CD >> 8, 8, unsigned=True), 8),
    "film-order.aiff": build.aiff(SURROUND, after=FILM_ORDER),
    "echo.w64": build.wave64(b"", size=0) + build.wave64(DATA, size=0) + build.wave64(b"", size=0),
}

NOT_AT_ALL = {
    "mu-law.wav": build.wav(bytes(range(256)), build.wave_format(1, 8, tag=7)),
    "huge-tag.wav": build.id3v2((b"PRIV", bytes(2**24))) + build.wav(DATA),
}


def restored_by_flacuda(encoder, *options):
    restored = encoder.folder / "restored"
    assert run("-dsf", KEEP, *options, encoder.output, "-o", restored).stderr == ""
    return restored.read_bytes()


def is_restored(encoder, name, *options):
    restored = encoder.folder / name
    subprocess.run(["flac", "-ds", KEEP, *options, encoder.output, "-o", restored], check=False)
    return subprocess.run(["cmp", encoder.input, restored], check=False).returncode == 0


@pytest.mark.parametrize("name", RESTORED | RESTORED_FROM_1_4_3)
def test_restored(by_path, name):
    assert not by_path.attempt((RESTORED | RESTORED_FROM_1_4_3)[name], KEEP, status=0).stderr
    assert restored_by_flacuda(by_path) == by_path.input.read_bytes()
    assert not any(body.startswith(b"fcud") for _, body in read_flac(by_path.output).blocks)
    if name in RESTORED_FROM_1_4_3 and flac_version() < (1, 4, 3):
        pytest.skip("this flac cannot write the file's format")
    assert is_restored(by_path, name)


@pytest.mark.parametrize("channels", [3, 6])
def test_restored_with_the_option_that_is_named(by_path, channels):
    audio = music(1001, channels)
    data = build.wav(build.stored(audio), build.wave_format(channels, mask=0))
    by_path.accepts(data, audio, KEEP, warning="--channel-map=none")
    assert is_restored(by_path, "discrete.wav", "--channel-map=none")
    assert restored_by_flacuda(by_path) == data


@pytest.mark.parametrize("name", NOT_BY_FLAC)
def test_restored_only_by_flacuda_and_says_so(by_path, name):
    said = by_path.attempt(NOT_BY_FLAC[name], KEEP, "--delete-input-file", status=0).stderr
    assert "flacuda -d can, but flac -d cannot restore this file byte for byte" in said
    assert by_path.input.exists()
    assert not is_restored(by_path, name)
    assert restored_by_flacuda(by_path, "--delete-input-file") == NOT_BY_FLAC[name]
    assert not by_path.output.exists()


@pytest.mark.parametrize("name", NOT_AT_ALL)
def test_not_restored_and_says_so(by_path, name):
    said = by_path.attempt(NOT_AT_ALL[name], KEEP, "--delete-input-file", status=0).stderr
    assert "cannot be restored byte for byte" in said
    assert by_path.input.exists()


def test_channels_that_were_left_in_their_order(by_path):
    data = NOT_BY_FLAC["film-order.aiff"]
    by_path.accepts(data, SURROUND, KEEP, "--channel-map=none")
    assert restored_by_flacuda(by_path, "--delete-input-file") == data


@pytest.mark.parametrize(
    ("data", "option"),
    [
        (build.wav(DATA, size=400), "--ignore-chunk-sizes"),
        (build.wav(DATA)[:-101], "--ignore-chunk-sizes"),
        (build.wav(DATA, size=400), "--trust-chunk-sizes"),
    ],
    ids=["longer", "cut", "left out"],
)
def test_wrong_sizes_come_back(by_path, data, option):
    by_path.attempt(data, KEEP, option, status=0)
    assert restored_by_flacuda(by_path) == data


def test_tags_carry_over_as_well(by_path):
    flac = by_path.accepts(build.wav(DATA, after=build.info(INAM=b"Both")), CD, KEEP)
    assert flac.tags == ["TITLE=Both"]
    assert flac.bodies(Block.APPLICATION)[-1] == b"riff" + build.info(INAM=b"Both")


def test_a_pipe_has_none_to_keep(by_pipe):
    by_pipe.refuses(build.wav(DATA), "pipe", KEEP)
    by_pipe.accepts(build.wav(DATA, before=BEXT), CD, KEEP + "-if-present", warning="left behind")


def test_a_chunk_too_large_for_a_block(by_path):
    by_path.refuses(build.wav(DATA, after=chunk(b"JUNK", bytes(2**24))), "too large", KEEP)

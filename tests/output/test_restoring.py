"""-d --keep-foreign-metadata gives back the original, and refuses chunks that cannot be right."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from input import builders as build
from support import Block, chunk, files_under, forget_length, music, read_flac, run, wav_bytes

KEEP = "--keep-foreign-metadata"
CD, ODD = music(1001), music(1001, 1, 24)
DATA, ODD_DATA = build.stored(CD), build.stored(ODD, 24)
BEXT, INFO = chunk(b"bext", b"Take 1".ljust(603, b"\0")), build.info(INAM=b"Cafe")
MARKS = build.aiff_chunk(b"MARK", b"\0\1marker!")
FORMAT = chunk(b"fmt ", build.wave_format())

# flac takes each of these, but cannot give all of them back.
ORIGINALS = {
    "chunks.wav": build.wav(DATA, before=BEXT, after=INFO),
    "odd.wav": build.wav(ODD_DATA, build.wave_format(1, 24, mask=4), after=INFO),
    "no-pad.wav": build.wav(bytes(255), build.wave_format(1, 8), size=255),
    "format-18.wav": build.wav(DATA, build.wave_format() + bytes(2)),
    "cd.rf64": build.rf64(DATA, after=INFO),
    "plain-24.rf64": build.rf64(ODD_DATA, build.wave_format(1, 24)),
    "cd.w64": build.wave64(DATA, after=build.wave64_chunk(b"bext", b"Take 1")),
    "extensible.w64": build.wave64(DATA, build.wave_format(mask=3)),
    "odd.aiff": build.aiff(ODD, 24, before=MARKS, after=MARKS),
    "offset.aiff": build.form(
        build.aiff_format(len(CD)), build.aiff_sound(build.stored(CD, order=">"), offset=10)
    ),
    "sowt.aifc": build.aifc(CD, b"sowt", DATA),
}


@pytest.mark.parametrize("encoder", ["flacuda", "flac"])
@pytest.mark.parametrize("name", ORIGINALS)
def test_restored_under_its_own_extension(name, encoder):
    Path(name).write_bytes(ORIGINALS[name])
    if encoder == "flac":
        subprocess.run(["flac", "-s", KEEP, name], check=True)
    else:
        run(KEEP, name)
    os.remove(name)
    flac = Path(name).with_suffix(".flac")
    assert run("-ds", KEEP, flac).stderr == ""
    assert Path(name).read_bytes() == ORIGINALS[name]
    forget_length(flac)
    assert run("-dc", KEEP, "-", input=flac.read_bytes()).stdout == ORIGINALS[name]


def write_with_blocks(bodies):
    """in.flac, with CD's audio and these APPLICATION blocks."""
    if not Path("bare.flac").exists():
        run("-", "-o", "bare.flac", input=wav_bytes(CD))
    bare = Path("bare.flac").read_bytes()
    blocks = b"".join(b"\2" + len(body).to_bytes(3, "big") + body for body in bodies)
    Path("in.flac").write_bytes(bare[:42] + blocks + bare[42:])


def riff_blocks(fmt=FORMAT, size=len(DATA), others=()):  # noqa: B008
    outer = 4 + len(fmt) + 8 + size + sum(map(len, others))
    parts = [build.riff(size=outer), fmt, *others, build.sized(b"data", b"", size)]
    return [b"riff" + part for part in parts]


def with_format(*arguments, **options):
    return riff_blocks(chunk(b"fmt ", build.wave_format(*arguments, **options)))


def extra(samples=1001, headroom=0, order=b"", lengths=bytes(12)):
    fields = samples.to_bytes(8, "big") + bytes([headroom]) + order.ljust(8, b"\0")
    return [*riff_blocks(), b"fcud" + fields + lengths]


REFUSED = {
    "no header": (riff_blocks()[1:], "damaged"),
    "no format": (riff_blocks()[::2], "damaged"),
    "no audio": (riff_blocks()[:2], "damaged"),
    "empty block": ([*riff_blocks(), b"riff"], "damaged"),
    "short chunk": (riff_blocks(others=[BEXT[:-9]]), "'bext' chunk has the wrong length"),
    "long chunk": (riff_blocks(others=[BEXT + bytes(8)]), "'bext' chunk has the wrong length"),
    "samples of its own": ([*riff_blocks()[:2], riff_blocks()[2] + bytes(4)], "damaged"),
    "two kinds": ([*riff_blocks(), b"aiff" + BEXT], "more than one file"),
    "short format": (riff_blocks(chunk(b"fmt ", bytes(4))), "damaged"),
    "floats": (with_format(2, 32, tag=3), "damaged"),
    "channels": (with_format(1), "does not fit"),
    "rate": (with_format(rate=44101), "does not fit"),
    "narrow": (with_format(2, 8), "does not fit"),
    "deep": (with_format(2, 24), "does not fit"),
    "too wide": (with_format(2, 64), "does not fit"),
    "longer": (riff_blocks(size=len(DATA) + 4), "does not fit"),
    "shorter": (riff_blocks(size=len(DATA) - 4), "does not fit"),
    "extra length": (extra(samples=1000), "does not fit"),
    "extra headroom": (extra(headroom=1), "does not fit"),
    "extra order": (extra(order=b"\1\7"), "damaged"),
    "extra stretch": (extra(lengths=b"\xff" * 12), "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    blocks, cause = REFUSED[name]
    write_with_blocks(blocks)
    for option in KEEP, KEEP + "-if-present":
        assert cause in run("-d", option, "in.flac", status=1).stderr
    assert files_under(".") == ["bare.flac", "in.flac"]
    assert run("-dc", "in.flac").stdout == wav_bytes(CD)


def test_a_misfit_shows_at_the_end_of_a_pipe():
    write_with_blocks(riff_blocks(size=40))
    forget_length("in.flac")
    for output in "-", "out.wav":
        said = run("-d", KEEP, "-", output, input=Path("in.flac").read_bytes(), status=1).stderr
        assert "does not fit" in said


def test_padding_that_the_outer_size_misses():
    original = ORIGINALS["odd.wav"]
    Path("in.wav").write_bytes(build.sized(b"RIFF", original[8:], len(original) - 9))
    subprocess.run(["flac", "-s", KEEP, "in.wav"], check=True)
    assert run("-dc", KEEP, "in.flac").stdout == Path("in.wav").read_bytes()


def test_a_lost_chunk_draws_a_warning():
    blocks = riff_blocks(others=[BEXT])
    write_with_blocks(blocks[:2] + blocks[3:])
    assert "may differ from the original" in run("-d", KEEP, "in.flac").stderr


@pytest.mark.parametrize("name", ["chunks.wav", "cd.rf64", "cd.w64", "sowt.aifc"])
def test_garbled_blocks_never_crash(name):
    Path(name).write_bytes(ORIGINALS[name])
    run(KEEP, name, "kept.flac")
    sound, dice = read_flac("kept.flac").bodies(Block.APPLICATION), random.Random(name)
    os.mkdir("many")
    for index in range(200):
        blocks = [bytearray(body) for body in sound]
        victim = dice.choice(blocks)
        victim[dice.randrange(4, min(len(victim), 48))] = dice.choice([0, 1, 32, 128, 255])
        write_with_blocks(blocks)
        os.rename("in.flac", f"many/{index}.flac")
    said = run("-ds", KEEP, "--output-dir=out", "many", status=1).stderr
    assert f"{200 - len(files_under('out'))} of 200 files failed" in said
    assert all(
        abs(os.path.getsize(out) - len(ORIGINALS[name])) < 8 for out in Path("out").iterdir()
    )


def test_a_file_with_none():
    write_with_blocks([b"othr" + BEXT])
    assert "no foreign metadata" in run("-d", KEEP, "in.flac", status=1).stderr
    assert run("-ds", KEEP + "-if-present", "in.flac").stderr == ""
    assert Path("in.wav").read_bytes() == wav_bytes(CD)


def test_the_format_that_is_asked_for():
    Path("in.wav").write_bytes(ORIGINALS["cd.rf64"])
    run(KEEP, "in.wav")
    for wrong in ["out.aiff"], ["out.w64"], ["--force-legacy-wave-format"]:
        assert "is for RF64" in run("-df", KEEP, "in.flac", *wrong, status=1).stderr
    run("-d", KEEP, "in.flac", "out.wav")
    assert Path("out.wav").read_bytes() == ORIGINALS["cd.rf64"]

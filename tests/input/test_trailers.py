"""What follows the audio never becomes samples, and more audio there is never passed over."""

import itertools
import random

import numpy as np
import pytest

import builders as b
from support import chunk, music, wav_bytes

AUDIO = music(b.LONG - 1)
DATA = b.stored(AUDIO)
NOISE = random.Random(1).randbytes(1_500_000)  # more than a pipe's reader holds at first


def flac(audio, *options):
    return b.tool("flac", "-0c", "--totally-silent", *options, "-", input=wav_bytes(audio))


def streamed_aiff():
    sound = b.sized(b"SSND", bytes(8) + b.stored(AUDIO, order=">"), 0x7F000008, ">")
    return b.sized(b"FORM", b"AIFF" + b.aiff_format(0) + sound, 0x7F000050, ">")


FILES = {
    "wav": b.wav(DATA),
    "rf64": b.rf64(DATA),
    "wave64": b.wave64(DATA),
    "aiff": b.aiff(AUDIO),
    "caf": b.caf(AUDIO),
    "au": b.au(AUDIO),
    "flac": flac(AUDIO),
    "streamed wav": b.wav(DATA, size=b.PLACEHOLDER),
    "streamed wave64": b.wave64(DATA, size=2**63 - 25),
    "streamed aiff": streamed_aiff(),
    "streamed caf": b.caf(AUDIO, size=-1),
    "streamed au": b.au(AUDIO, size=b.PLACEHOLDER),
    "streamed flac": flac(AUDIO, "--ignore-chunk-sizes"),
    "unfinished wav": b.wav(DATA, size=0),
}
STREAMED = FILES["streamed wav"]

TITLE = b.id3v2((b"TIT2", b"\0End"))
COVER = b.id3v2((b"TIT2", b"\0End"), (b"APIC", b"\0image/png\0\3\0" + b.png() + NOISE))
TAGS = {
    "id3v1": b.id3v1(b"End"),
    "id3v1 with no year": b"TAG" + b"End".ljust(90, b"\0") + b"n/a".ljust(35, b"\0"),
    "extended id3v1": b.id3v1_extended(b"End"),
    "id3v2": TITLE,
    "empty id3v2": b.id3v2(),
    "large id3v2": COVER,
    "ape": b.ape_tag(),
    "large ape": b.ape_tag(NOISE),
    "ape with no header": b.ape_tag(has_header=False),
    "lyrics3 v1": b.lyrics3(version=1) + b.id3v1(b"End"),
    "lyrics3 v2": b.lyrics3(b"la " * 33_333) + b.id3v1(b"End"),
}


def assert_holds_the_audio(encoder, data, audio=AUDIO):
    result = encoder.attempt(data, status=0)
    flac = b.read_flac(encoder.output)
    assert flac.md5 == b.pcm_md5(audio) and "left out" not in result.stderr
    return flac


@pytest.mark.parametrize("kind", FILES)
def test_each_tag_after_each_kind_of_file(encoder, kind):
    for name, tag in TAGS.items():
        flac = assert_holds_the_audio(encoder, FILES[kind] + tag)
        assert encoder.piped or ("TITLE=End" in flac.tags) == (b"End" in tag[:400] + tag[-128:]), (
            name
        )


@pytest.mark.parametrize("kind", ["wav", "streamed wav", "flac"])
def test_tags_and_chunks_in_any_order(encoder, kind):
    parts = [TAGS[name] for name in ("id3v1", "id3v2", "ape with no header")] + [b.lyrics3()]
    if kind != "flac":
        parts += [chunk(b"JUNK", b"odd"), chunk(b"Mine", b"private")]
    for order in itertools.permutations(parts, 2):
        assert_holds_the_audio(encoder, FILES[kind] + b"".join(order))
    assert_holds_the_audio(encoder, FILES[kind] + b"".join(parts + parts[::-1]))


@pytest.mark.parametrize("tail", [b"\n", bytes(3000)], ids=["line end", "zeros"])
@pytest.mark.parametrize("tag", [TITLE, TAGS["id3v1"], chunk(b"bext", b"Take")], ids=len)
def test_stray_bytes_do_not_hide_a_tag(encoder, tag, tail):
    encoder.attempt(STREAMED + tag + tail, status=0)
    assert b.read_flac(encoder.output).md5 == b.pcm_md5(AUDIO)


@pytest.mark.parametrize("kind", ["wav", "streamed wav", "flac"])
@pytest.mark.parametrize("tag", [TITLE, b.ape_tag(), b.lyrics3()], ids=len)
def test_a_closing_tag_that_is_cut_short(encoder, kind, tag):
    encoder.refuses(FILES[kind] + tag[:-5], "inside a tag")
    encoder.accepts(FILES[kind] + tag[:-5], AUDIO, "--trust-chunk-sizes", warning="left out")


LARGE_CHUNKS = {
    "id3": STREAMED + chunk(b"id3 ", COVER),
    "list": STREAMED + b.info(ICMT=b"x" * len(NOISE)),
    "two": STREAMED + chunk(b"JUNK", NOISE + b"odd") + chunk(b"iXML", NOISE),
    "known first": STREAMED + chunk(b"bext", NOISE) + chunk(b"Mine", NOISE) + TAGS["id3v1"],
    "aiff": FILES["streamed aiff"] + b.aiff_chunk(b"APPL", NOISE),
    "wave64": FILES["streamed wave64"] + b.wave64_chunk(b"junk", NOISE + b"odd"),
    "caf": FILES["streamed caf"] + b.caf_chunk(b"uuid", NOISE + b"odd"),
}


@pytest.mark.parametrize("kind", LARGE_CHUNKS)
def test_large_chunks_after_streamed_audio(encoder, kind):
    assert_holds_the_audio(encoder, LARGE_CHUNKS[kind])


def test_what_shows_only_at_its_end_needs_a_file(by_path, by_pipe):
    tag = b.ape_tag(NOISE, has_header=False)
    by_pipe.refuses(STREAMED + tag, "read it from a file")
    assert_holds_the_audio(by_path, STREAMED + tag)
    assert_holds_the_audio(by_path, STREAMED + chunk(b"Mine", NOISE) + chunk(b"More", b"odd"))
    for kind in ("wav", "flac"):
        assert_holds_the_audio(by_pipe, FILES[kind] + tag)


def test_an_unknown_chunk_after_streamed_surround_is_ambiguous(encoder):
    audio = music(1000, 6)
    data = b.wav(b.stored(audio), b.wave_format(6), size=b.PLACEHOLDER) + chunk(b"Mine", b"text")
    encoder.refuses(data, "--trust-chunk-sizes")
    encoder.accepts(data, audio, "--trust-chunk-sizes", warning="'Mine'")


def test_samples_that_spell_a_name_stay_samples(encoder):
    words = [
        b"LIST\x10\0\0\0",
        b"JUNK\0\0\x08\0",
        b"data\0\0\0\1",
        b"TAG" + bytes(125),
        b"ID3\3" + bytes(8),
        b"RIFF",
        b"fLaC",
    ]
    data = b"".join(word + DATA[:200_000] for word in words)
    encoder.accepts(b.wav(data, size=b.PLACEHOLDER), np.frombuffer(data, "<i2").reshape(-1, 2))


@pytest.mark.parametrize("word", [TITLE, b.wav(b"")], ids=["tag", "header"])
def test_flac_frames_may_spell_anything(encoder, word):
    spelled = np.frombuffer(NOISE[:600] + word + NOISE[:601], np.int8).reshape(-1, 1).astype(int)
    data = b.tool("flac", "-c0", "--totally-silent", "-", input=wav_bytes(spelled, 8))
    assert word in data
    assert encoder.accepts(data, spelled, bits=8).tags == []


@pytest.mark.parametrize("kind", FILES)
def test_a_joined_file_fails(encoder, kind):
    for between in (b"", TAGS["id3v1"], COVER, bytes(1000)):
        encoder.refuses(FILES[kind] + between + FILES[kind], "more audio follows")
    for second in (b.wav(DATA[:4]), FILES["flac"], FILES["streamed au"]):
        encoder.refuses(FILES[kind] + second, "more audio follows")
    encoder.refuses(FILES[kind] + TITLE + b"\n" + b.wav(DATA[:4]), "may be audio")


@pytest.mark.parametrize("kind", ["wav", "streamed wav", "flac"])
def test_the_first_of_joined_files_can_be_had(by_path, kind):
    by_path.accepts(FILES[kind] * 2, AUDIO, "--trust-chunk-sizes", warning="left out: a joined")
    by_path.keeps_input(FILES[kind] * 2, "--trust-chunk-sizes")


@pytest.mark.parametrize("build", [b.wav, b.wave64, lambda data: b.caf(AUDIO[: len(data) // 4])])
def test_an_empty_file_hides_none_that_is_joined_to_it(encoder, build):
    encoder.refuses(build(b"") + build(DATA), "follows")


SECOND_CHUNKS = {
    "wav": b.wav(DATA, after=b.info(INAM=b"A") + chunk(b"data", DATA)),
    "cut": b.wav(DATA, after=chunk(b"data", DATA))[:-400],
    "after an empty one": b.wav(b"", after=chunk(b"data", DATA)),
    "after streamed audio": STREAMED + chunk(b"data", DATA),
    "wave list": b.wav(DATA, after=chunk(b"LIST", b"wavl" + chunk(b"data", DATA))),
    "inner file": b.wav(DATA, after=FILES["wav"]),
    "rf64": b.rf64(DATA, after=chunk(b"data", DATA)),
    "wave64": b.wave64(DATA, after=b.wave64_chunk(b"data", DATA)),
    "aiff": b.aiff(AUDIO, after=b.aiff_sound(DATA)),
    "caf": b.caf(AUDIO, after=b.caf_chunk(b"data", bytes(4) + DATA)),
}


@pytest.mark.parametrize("kind", SECOND_CHUNKS)
def test_a_second_chunk_of_audio_fails(encoder, kind):
    encoder.refuses(SECOND_CHUNKS[kind], "more audio follows")


def test_a_second_chunk_may_be_empty_but_not_unfinished(encoder):
    data = b.wav(DATA, after=chunk(b"data", b""))
    encoder.accepts(data, AUDIO)
    encoder.refuses(data + DATA[4:404], "may be audio")


def test_a_tag_in_place_of_a_pad_byte(encoder):
    audio = music(b.LONG, 1, 24)
    data = b.wav(b.stored(audio, 24), b.wave_format(1, 24))[:-1]
    for name in ("ape", "ape with no header", "lyrics3 v1"):
        encoder.accepts(data + TAGS[name], audio, bits=24, warning="left behind")

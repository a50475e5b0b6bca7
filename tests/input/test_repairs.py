"""Headers that are wrong about the audio's size lose no samples, and add none."""

import pytest

from builders import (
    LONG,
    PLACEHOLDER,
    aiff,
    aiff_format,
    aiff_sound,
    ape_tag,
    form,
    id3v1,
    id3v2,
    info,
    rf64,
    riff,
    sized,
    stored,
    wav,
    wave64,
    wave_format,
)
from support import chunk, music

AUDIO = music(LONG)
DATA = stored(AUDIO)
SOFTWARE = info(ISFT=b"A recorder")
TITLE = id3v2((b"TIT2", b"\0End"))


@pytest.mark.parametrize("size", [PLACEHOLDER, 0x7FFFF000, 0x7FFFEFFC, 0x7FFF0000, 0x80000000])
def test_streamed_sizes(encoder, size):
    encoder.accepts(wav(DATA, size=size), AUDIO)


@pytest.mark.parametrize("size", [0, 4000, len(DATA) - 2000])
def test_stale_sizes(encoder, size):
    encoder.accepts(wav(DATA, size=size), AUDIO, warning="unfinished")
    encoder.accepts(rf64(DATA, size=size), AUDIO, warning="unfinished")
    encoder.accepts(wave64(DATA[:-4], size=size), AUDIO[:-1], warning="unfinished")


def test_an_unfinished_header_before_silence(encoder):
    encoder.accepts(wav(bytes(400), size=0), AUDIO[:100] * 0, warning="unfinished")


def test_a_pipe_whose_length_was_relied_on_may_not_go_on(by_pipe):
    by_pipe.refuses(wav(DATA, size=400_000), "--ignore-chunk-sizes", "--until=-1")


@pytest.mark.parametrize("size", [PLACEHOLDER, 4000])
def test_tags_after_audio_of_unknown_size_are_not_audio(encoder, size):
    after = SOFTWARE + chunk(b"JUNK", b"odd") + id3v1(b"")
    encoder.accepts(wav(DATA, size=size, after=after), AUDIO, warning=size == 4000 and "unfinished")


@pytest.mark.parametrize(
    "after",
    [TITLE, SOFTWARE + TITLE + id3v1(b""), chunk(b"id3 ", TITLE)],
    ids=["alone", "among others", "in a chunk"],
)
def test_a_closing_id3v2_tag_is_not_audio(encoder, after):
    data = wav(DATA, size=PLACEHOLDER, after=after)
    flac = encoder.accepts(data, AUDIO, warning=encoder.piped and "left behind")
    assert encoder.piped or flac.tags == ["TITLE=End"]


def test_an_ape_tag_is_not_audio(encoder):
    for size in (None, PLACEHOLDER):
        encoder.accepts(wav(DATA, size=size) + ape_tag(), AUDIO, warning="APE tag")


def test_the_pad_byte_of_a_streamed_file_is_not_audio(encoder):
    audio = music(LONG, 1, 24)
    data = wav(stored(audio, 24) + b"\0", wave_format(1, 24), size=PLACEHOLDER)
    encoder.accepts(data, audio, bits=24)


def test_part_of_a_sample_is_left_out_with_a_warning(encoder):
    encoder.accepts(wav(DATA + b"\1\2"), AUDIO, warning="2 of the 4 bytes")


def test_aiff_with_two_lengths(encoder):
    sound = aiff_sound(stored(AUDIO, order=">"))
    for samples in (0, 1000, 2 * LONG):
        encoder.accepts(form(aiff_format(samples), sound), AUDIO, warning="in one place")


def test_missing_pad_bytes(encoder):
    encoder.accepts(wav(DATA, before=sized(b"JUNK", b"odd", 3)), AUDIO, warning="padding")
    audio = music(LONG, 1, 24)
    sound = sized(b"data", stored(audio, 24), 3 * LONG)
    for after in (b"", SOFTWARE):
        encoder.accepts(riff(chunk(b"fmt ", wave_format(1, 24)), sound, after), audio, bits=24)


@pytest.mark.parametrize("size", [0, 36, len(DATA), 2 * len(DATA)])
def test_a_wrong_outer_size_does_not_matter(encoder, size):
    parts = chunk(b"fmt ", wave_format()), chunk(b"data", DATA), SOFTWARE
    encoder.accepts(riff(*parts, size=size), AUDIO)


@pytest.mark.parametrize("debris", [b"\r\n", b"\xff" * 500, bytes(4000)], ids=len)
def test_debris_after_the_file_is_not_audio(encoder, debris):
    encoder.accepts(wav(DATA) + debris, AUDIO, warning="belong to no chunk")


def test_bytes_that_only_the_outer_size_counts_are_not_guessed_at(encoder):
    data = riff(chunk(b"fmt ", wave_format()), sized(b"data", DATA, len(DATA) - 5000))
    encoder.refuses(data, "may be audio")
    encoder.accepts(data, AUDIO, "--ignore-chunk-sizes")


def test_a_last_chunk_with_an_illegal_name_is_not_audio(encoder):
    encoder.accepts(wav(DATA, after=chunk(b"x\0\0\xff", DATA[:5001])), AUDIO, warning="'x???'")


def test_a_file_cut_in_its_closing_tags_keeps_its_audio(encoder):
    data = wav(DATA, after=info(ICMT=b"x" * 2000))[:-100]
    encoder.accepts(data, AUDIO, warning="incomplete 'LIST' chunk")


def test_a_second_recording_is_reported(encoder):
    encoder.accepts(wav(DATA) * 2, AUDIO, warning="more audio follows")
    encoder.accepts(wav(DATA, after=chunk(b"data", DATA)), AUDIO, warning="more audio follows")


@pytest.mark.parametrize("build", [wav, rf64, wave64, lambda _: aiff(AUDIO)])
def test_a_file_cut_in_its_audio_is_refused(encoder, build):
    encoder.refuses(build(DATA)[:-400], "cut short")


def test_ignoring_sizes_takes_everything(encoder):
    encoder.accepts(wav(DATA)[:-400], AUDIO[:-100], "--ignore-chunk-sizes")
    encoder.accepts(wav(DATA, size=len(DATA) - 8), AUDIO, "--ignore-chunk-sizes")

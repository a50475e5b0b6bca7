"""Headers that are wrong about the audio's size lose no samples, and add none."""

import pytest

from builders import (
    LONG,
    PLACEHOLDER,
    aiff,
    aiff_format,
    aiff_sound,
    au,
    caf,
    form,
    id3v1,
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


@pytest.mark.parametrize("size", [PLACEHOLDER, 0x7FFFF000, 0x7FFFEFFC, 0x7FFF0000, 0x80000000])
def test_streamed_sizes(encoder, size):
    encoder.accepts(wav(DATA, size=size), AUDIO)


def test_zero_sizes(encoder):
    for data in (wav(DATA, size=0), rf64(DATA, size=0), caf(AUDIO, size=0), au(AUDIO, size=0)):
        encoder.accepts(data, AUDIO, warning="unfinished")
        encoder.accepts(data, AUDIO, "--trust-chunk-sizes", warning="unfinished")
    encoder.accepts(wave64(DATA[:-4], size=0), AUDIO[:-1], warning="unfinished")


STALE = {
    "wav": lambda size: wav(DATA, size=size),
    "rf64": lambda size: rf64(DATA, size=size),
    "wave64": lambda size: wave64(DATA, size=size)[:-4],
    "aiff": lambda size: aiff(AUDIO[: size // 4]) + stored(AUDIO[size // 4 :], order=">"),
    "caf": lambda size: caf(AUDIO, size=size),
    "au": lambda size: au(AUDIO, size=size),
}


@pytest.mark.parametrize("size", [4000, len(DATA) - 2004, len(DATA) - 4])
@pytest.mark.parametrize("container", STALE)
def test_a_size_that_leaves_bytes_over_is_ambiguous(encoder, container, size):
    data = STALE[container](size)
    assert "--trust-chunk-sizes" in encoder.refuses(data, "--ignore-chunk-sizes")
    encoder.accepts(data, AUDIO, "--ignore-chunk-sizes")
    encoder.accepts(data, AUDIO[: size // 4], "--trust-chunk-sizes", warning="left out")


def test_bytes_that_are_left_out_keep_the_input(by_path):
    by_path.keeps_input(wav(DATA, size=4000), "--trust-chunk-sizes")
    by_path.keeps_input(wav(DATA) + b"\n")
    by_path.keeps_input(wav(DATA) + bytes(512))


@pytest.mark.parametrize("zeros", [100, 4096, 5000, 200_000])
def test_silence_does_not_hide_uncounted_audio(encoder, zeros):
    encoder.refuses(wav(DATA) + bytes(zeros) + DATA[4:404], "--ignore-chunk-sizes")


def test_more_zeros_than_padding_may_be_silence(encoder):
    encoder.refuses(wav(DATA) + bytes(5000), "--ignore-chunk-sizes")


def test_an_unfinished_header_before_silence(encoder):
    encoder.accepts(wav(bytes(400), size=0), AUDIO[:100] * 0, warning="unfinished")


def test_a_pipe_whose_length_was_relied_on_may_not_go_on(by_pipe):
    by_pipe.refuses(wav(DATA, size=400_000), "--ignore-chunk-sizes", "--until=-1")


def test_rescued_audio_ends_before_its_tags(encoder):
    data = wav(DATA, size=4000, after=SOFTWARE + chunk(b"JUNK", b"odd") + id3v1(b""))
    encoder.accepts(data, AUDIO, "--ignore-chunk-sizes")


def test_the_pad_byte_of_a_streamed_file_is_not_audio(encoder):
    audio = music(LONG, 1, 24)
    data = wav(stored(audio, 24) + b"\0", wave_format(1, 24), size=PLACEHOLDER)
    encoder.accepts(data, audio, bits=24)


def test_part_of_a_sample_is_left_out_with_a_warning(encoder):
    encoder.accepts(wav(DATA + b"\1\2"), AUDIO, warning="2 of the 4 bytes")


def test_aiff_with_two_lengths(encoder):
    sound = aiff_sound(stored(AUDIO, order=">"))
    for samples in (0, 1000):
        encoder.accepts(form(aiff_format(samples), sound), AUDIO, warning="in one place")
    for chunk_size in (None, 0):
        data = form(aiff_format(LONG + 1), sized(b"SSND", sound[8:], chunk_size, ">"))
        encoder.refuses(data, f"has {LONG} of its {LONG + 1} samples; --trust-chunk-sizes")
        encoder.accepts(data, AUDIO, "--trust-chunk-sizes", warning="of its")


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


@pytest.mark.parametrize("debris", [b"\r\n", bytes(4096)], ids=len)
def test_less_than_a_sample_or_a_little_padding_is_not_audio(encoder, debris):
    encoder.accepts(wav(DATA) + debris, AUDIO, warning="left out")


def test_after_a_chunk_only_a_few_bytes_are_taken_for_debris(encoder):
    encoder.accepts(wav(DATA, after=SOFTWARE) + b"\xff" * 500, AUDIO, warning="left out")
    encoder.accepts(wav(DATA, after=SOFTWARE) + bytes(200_000), AUDIO)
    encoder.refuses(wav(DATA, after=SOFTWARE) + DATA[4:2004], "--trust-chunk-sizes")


def test_bytes_that_only_the_outer_size_counts_are_not_guessed_at(encoder):
    data = riff(chunk(b"fmt ", wave_format()), sized(b"data", DATA, len(DATA) - 5000))
    encoder.refuses(data, "may be audio")
    encoder.accepts(data, AUDIO, "--ignore-chunk-sizes")


def test_a_last_chunk_with_an_illegal_name_is_not_audio(encoder):
    encoder.accepts(wav(DATA, after=chunk(b"x\0\0\xff", DATA[:5001])), AUDIO, warning="'x???'")


def test_a_file_cut_in_its_closing_tags_keeps_its_audio(encoder):
    data = wav(DATA, after=info(ICMT=b"x" * 2000))[:-100]
    encoder.accepts(data, AUDIO, warning="incomplete 'LIST' chunk")


@pytest.mark.parametrize(
    "build", [wav, rf64, wave64, lambda _: aiff(AUDIO), lambda _: caf(AUDIO), lambda _: au(AUDIO)]
)
def test_a_file_cut_in_its_audio_is_refused(encoder, build):
    encoder.refuses(build(DATA)[:-400], "cut short")


@pytest.mark.parametrize("size", [None, 4000, 2 * len(DATA), PLACEHOLDER])
@pytest.mark.parametrize(
    "after", [b"", SOFTWARE, id3v1(b""), chunk(b"JUNK", bytes(200_000))], ids=len
)
def test_ignoring_sizes_takes_all_the_audio_and_no_more(encoder, size, after):
    encoder.accepts(wav(DATA, size=size, after=after), AUDIO, "--ignore-chunk-sizes")


@pytest.mark.parametrize("size", [None, 4000, len(DATA) + 400, 3 * len(DATA), PLACEHOLDER])
def test_ignoring_sizes_does_not_hide_a_joined_file(encoder, size):
    encoder.refuses(wav(DATA, size=size) + wav(DATA), "more audio follows", "--ignore-chunk-sizes")


def test_ignoring_a_right_size_changes_nothing(encoder):
    odd, surround = music(1001, 1, 8), music(1000, 6)
    data = wav(stored(odd, 8, unsigned=True), wave_format(1, 8))
    encoder.accepts(data, odd, "--ignore-chunk-sizes", bits=8)
    data = wav(stored(surround), wave_format(6), after=chunk(b"Mine", b"text"))
    encoder.accepts(data, surround, "--ignore-chunk-sizes", warning="'Mine'")
    data = wav(DATA, after=chunk(b"bext", b"x" * 602))[:-100]
    encoder.accepts(data, AUDIO, "--ignore-chunk-sizes", warning="incomplete 'bext'")

"""What ffmpeg and SoX really write, to files and to pipes."""

import pytest

from builders import stored, tool, wav, wave_format
from support import music, pcm_bytes

# A multiple of 8, since ffmpeg counts the padding of a Wave64 file as audio.
SAMPLES = 100_000


def ffmpeg(audio, bits, *options):
    data = wav(stored(audio, bits), wave_format(audio.shape[1], bits))
    return tool("ffmpeg", "-v", "error", "-y", "-i", "-", *options, input=data)


def sox(audio, bits, *options):
    """Reads from a pipe, so that it cannot know the length."""
    raw = ["-t", "raw", "-r", 44100, "-L", "-e", "signed", "-b", bits, "-c", audio.shape[1], "-"]
    return tool("sox", "-V1", "-D", *raw, *options, input=pcm_bytes(audio, bits))


def check_file_and_pipe(encoder, write, bits, options, streams_zero_sizes=False):
    audio = music(SAMPLES, 2, bits)
    write(audio, bits, *options, encoder.input)
    encoder.accepts(encoder.input.read_bytes(), audio, bits=bits)
    streamed = write(audio, bits, *options, "-")
    encoder.accepts(streamed, audio, bits=bits, warning=streams_zero_sizes and "unfinished")


@pytest.mark.parametrize(
    ("bits", "options"),
    [
        (16, "-f wav"),
        (24, "-c:a pcm_s24le -f wav"),
        (32, "-c:a pcm_s32le -rf64 always -f wav"),
        (24, "-c:a pcm_s24le -f w64"),
        (24, "-c:a pcm_s24be -f aiff"),
        (16, "-c:a pcm_s16le -f aiff"),
        (16, "-f flac"),
        (24, "-c:a pcm_s24le -f caf"),
        (16, "-f au"),
    ],
)
def test_ffmpeg(encoder, bits, options):
    check_file_and_pipe(
        encoder, ffmpeg, bits, options.split(), "rf64" in options or "aiff" in options
    )


@pytest.mark.parametrize("bits", [8, 24])
@pytest.mark.parametrize(
    "options", ["-t wav", "-B -t wav", "-t w64", "-t aiff", "-t aifc", "-t caf", "-t au"]
)
def test_sox(encoder, bits, options):
    check_file_and_pipe(encoder, sox, bits, options.split())


OTHER_CONTAINERS = [
    (sox, 8, "-t au"),
    (sox, 32, "-t au"),
    (sox, 24, "-t caf"),
    (sox, 16, "-t sph"),
    (sox, 16, "-t voc"),
    (ffmpeg, 16, "-f au"),
    (ffmpeg, 16, "-f caf"),
]


@pytest.mark.parametrize(("write", "bits", "options"), OTHER_CONTAINERS)
def test_other_containers(by_path, write, bits, options):
    audio = music(20_000, 2, bits)
    write(audio, bits, *options.split(), by_path.input)
    data = by_path.input.read_bytes()
    by_path.accepts(data, audio, bits=bits)
    by_path.accepts(data, audio[9000:], "--skip=9000", bits=bits)
    by_path.refuses(data[:-5000], "cut short")


@pytest.mark.parametrize("kind", ["mat4", "mat5", "pvf", "sph", "paf", "sf", "htk"])
def test_what_sox_streams_in_formats_that_need_a_file(by_path, kind):
    audio = music(20_000, 1)
    data = sox(audio, 16, "-t", kind, "-")
    by_path.accepts(data, audio, warning=kind == "htk" and "unfinished")
    if kind != "htk":  # which has no signature to find
        by_path.refuses(data * 2, "more audio follows")


@pytest.mark.parametrize("kind", ["w64", "caf"])
def test_two_streams_from_sox(encoder, kind):
    encoder.refuses(sox(music(20_000), 16, "-t", kind, "-") * 2, "more audio follows")


@pytest.mark.parametrize("container", ["aiff", "caf"])
@pytest.mark.parametrize("layout", ["2.1", "quad", "5.0", "5.1", "6.1", "octagonal"])
def test_ffmpegs_surround_keeps_its_order(by_path, container, layout):
    channels = {"2.1": 3, "quad": 4, "5.0": 5, "5.1": 6, "6.1": 7, "octagonal": 8}[layout]
    audio = music(1000, channels)
    ffmpeg(audio, 16, "-af", f"channelmap=channel_layout={layout}", "-f", container, by_path.input)
    by_path.accepts(by_path.input.read_bytes(), audio)


def test_ffmpegs_7_1_is_in_flacs_order_whatever_its_tag_says(by_path):
    audio = music(1000, 8)
    ffmpeg(audio, 16, "-af", "channelmap=channel_layout=7.1", "-f", "aiff", by_path.input)
    by_path.accepts(by_path.input.read_bytes(), audio, "--channel-map=none")


def test_other_containers_bring_their_tags(by_path):
    audio = music(1000)
    ffmpeg(audio, 16, "-metadata", "title=Née", "-f", "caf", by_path.input)
    assert by_path.accepts(by_path.input.read_bytes(), audio).tags == ["TITLE=Née"]

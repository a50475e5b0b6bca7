"""Each channel keeps its speaker, whatever order the input has them in."""

import pytest

import builders as b
from support import DEFAULT_MASKS, music, read_flac

NONE = "--channel-map=none"
MASK_BITS = "FL FR FC LFE BL BR FLC FRC BC SL SR TC TFL TFC TFR TBL TBC TBR"
FILM = b.apple_layout(123)


def aiff(audio, layout, bits=16, place="before"):
    return b.aiff(audio, bits, **{place: b.aiff_chunk(b"CHAN", layout)})


def caf(audio, layout, bits=16, place="before"):
    return b.caf(audio, bits, **{place: b.caf_chunk(b"chan", layout)})


def wav(audio, mask):
    return b.wav(b.stored(audio), b.wave_format(audio.shape[1], mask=mask))


def mask_tags(channels, mask):
    is_own = mask == DEFAULT_MASKS[channels]
    return [] if is_own else [f"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x{mask:04X}"]


def assert_placed(encoder, build, layout, speakers, samples=100, bits=16, warning=None, **options):
    """`speakers` names each channel's, or has "-" for a channel with none."""
    names = MASK_BITS.split()
    places = [[*names, "-"].index(name) for name in speakers.split()]
    audio = music(samples, len(places), bits)
    order = sorted(range(len(places)), key=places.__getitem__)
    flac = encoder.accepts(
        build(audio, layout, bits, **options), audio[:, order], bits=bits, warning=warning
    )
    assert flac.tags == mask_tags(len(places), sum(1 << n for n in places if n < len(names)))


TAGS = {
    100: "FC",
    101: "FL FR",
    106: "FL FR",
    108: "FL FR BL BR",
    110: "FL FR BL BR FC BC",
    111: "FL FR BL BR FC BC SL SR",
    112: "FL FR BL BR TFL TFR TBL TBR",
    114: "FC FL FR",
    116: "FC FL FR BC",
    119: "FL FC FR SL SR",
    121: "FL FR FC LFE SL SR",
    122: "FL FR SL SR FC LFE",
    123: "FL FC FR SL SR LFE",
    124: "FC FL FR SL SR LFE",
    125: "FL FR FC LFE SL SR BC",
    126: "FL FR FC LFE BL BR FLC FRC",
    127: "FC FLC FRC FL FR BL BR LFE",
    128: "FL FR FC LFE SL SR BL BR",
    132: "FL FR BL BR",
    133: "FL FR LFE",
    140: "FL FR SL SR FC BL BR",
    149: "FC LFE",
    162: "FL FC FR BL BR LFE SL SR",
    167: "FL FC FR BL BR LFE TC TFC",
    187: "FL FR FC LFE BL BR",
    188: "FL FR FC LFE BC SL SR",
    189: "FL FR FC LFE BL BR SL SR",
    200: "FL FC FR SL BC SR LFE",
    215: "FL FC FR SL SR BL BR LFE",
    147: "- - - -",
    0xFFFF: "- - -",
}


@pytest.mark.parametrize("build", [aiff, caf])
def test_tags(encoder, build):
    for tag, speakers in TAGS.items():
        warning = NONE if tag in (126, 128) else None
        assert_placed(encoder, build, b.apple_layout(tag), speakers, warning=warning)


@pytest.mark.parametrize("layout", ["7.1", "7.1(wide-side)"])
@pytest.mark.parametrize("container", ["aiff", "caf"])
def test_7_1_from_ffmpeg_is_in_doubt(by_path, container, layout):
    audio = music(100, 8)
    raw = ["-f", "s16le", "-channel_layout", layout, "-ac", "8", "-i", "-"]
    b.tool("ffmpeg", "-v", "error", *raw, "-f", container, by_path.input, input=b.stored(audio))
    data = by_path.input.read_bytes()
    assert NONE in by_path.attempt(data, status=0).stderr
    by_path.keeps_input(data)
    by_path.accepts(data, audio, NONE, "--delete-input-file")
    assert not by_path.input.exists()


@pytest.mark.parametrize(
    ("entries", "warning"),
    [
        (b"encoding application\0Logic\0", None),
        (b"encoder\0Lavf59\0encoding application\0Logic\0", NONE),
        (b"encoder\0\0", NONE),
    ],
)
def test_7_1_from_another_program_is_not(encoder, entries, warning):
    audio = music(100, 8)
    chunks = b.caf_chunk(b"chan", b.apple_layout(128)) + b.caf_chunk(b"info", bytes(4) + entries)
    encoder.accepts(
        b.caf(audio, before=chunks), audio[:, [0, 1, 2, 3, 6, 7, 4, 5]], warning=warning
    )


LISTS = {
    "FR FL": [2, 1],
    "FL FR": [301, 302],
    "FC": [42],
    "- FC": [0, 3],
    "LFE FC": [4, 3],
    "FL FC FR SL SR LFE": [1, 3, 2, 5, 6, 4],
    "FL FR FC LFE SL SR": [1, 2, 3, 4, 10, 11],
    "BL BR SL SR FL FR": [33, 34, 5, 6, 1, 2],
    "SL SR BL BR": [55, 56, 63, 64],
    "- FR - FL": [400, 2, 0, 1],
    "- - -": [0x10000, 0x10001, 0xFFFFFFFF],
}


@pytest.mark.parametrize("build", [aiff, caf])
def test_lists_and_bitmaps(encoder, build):
    for speakers, labels in LISTS.items():
        assert_placed(encoder, build, b.apple_layout(labels=labels), speakers)
    assert_placed(encoder, build, b.apple_layout(1, 0x3F), "FL FR FC LFE BL BR")


@pytest.mark.parametrize("bits", [8, 12, 24, 32])
def test_long_audio_of_each_width(encoder, bits):
    assert_placed(encoder, aiff, FILM, TAGS[123], b.LONG, bits)


def test_the_layout_may_come_before_the_format(encoder):
    audio = music(100, 3)
    sound = b.aiff_sound(b.stored(audio, order=">"))
    data = b.form(b.aiff_chunk(b"CHAN", b.apple_layout(114)), b.aiff_format(100, 3), sound)
    encoder.accepts(data, audio[:, [1, 2, 0]])


@pytest.mark.parametrize("build", [aiff, caf])
def test_a_layout_after_the_audio_needs_a_file(by_path, by_pipe, build):
    assert_placed(by_path, build, FILM, TAGS[123], place="after")
    assert_placed(by_pipe, build, b.apple_layout(121), TAGS[121], b.LONG, place="after")
    audio = music(b.LONG, 6)
    for layout in (FILM, b.apple_layout(187)):
        data = build(audio, layout, place="after")
        by_pipe.refuses(data, NONE)
        by_pipe.refuses(data, NONE, "--until=10")
        by_pipe.accepts(data, audio, NONE)


INEXPRESSIBLE = {
    "mid and side": (2, b.apple_layout(104)),
    "ambisonic": (4, b.apple_layout(107)),
    "5.1 and a stereo mix": (8, b.apple_layout(130)),
    "wide speakers": (8, b.apple_layout(163)),
    "a tag of the future": (6, b.apple_layout(999)),
    "one speaker twice": (2, b.apple_layout(labels=[1, 1])),
    "narration": (3, b.apple_layout(labels=[1, 2, 41])),
    "overhead in a bitmap": (8, b.apple_layout(1, 0xA0003F)),
}


@pytest.mark.parametrize("kind", INEXPRESSIBLE)
@pytest.mark.parametrize("build", [aiff, caf])
def test_what_a_mask_cannot_express_is_refused(encoder, build, kind):
    channels, layout = INEXPRESSIBLE[kind]
    audio = music(100, channels)
    encoder.refuses(build(audio, layout), NONE)
    assert encoder.accepts(build(audio, layout), audio, NONE).tags == []


def test_two_layouts_must_agree(by_path):
    audio = music(100, 6)
    film, other = (b.aiff_chunk(b"CHAN", layout) for layout in (FILM, b.apple_layout(121)))
    by_path.refuses(b.aiff(audio, before=film, after=other), NONE)
    by_path.accepts(b.aiff(audio, before=other, after=other), audio)


def test_no_map_leaves_the_order(encoder):
    audio = music(100, 6)
    for data in (aiff(audio, FILM), caf(audio, FILM), wav(audio, 0x3F), wav(audio, 0xFFFF)):
        assert encoder.accepts(data, audio, NONE).tags == []


@pytest.mark.parametrize(
    ("channels", "mask"), [(6, 0x60F), (6, 0x3F), (4, 0), (8, 0x3F), (1, 1), (8, 0x6000003F)]
)
def test_masks_that_fit(by_path, channels, mask):
    audio = music(100, channels)
    assert by_path.accepts(wav(audio, mask), audio).tags == mask_tags(channels, mask)


def test_with_no_layout_the_order_is_flacs(by_path):
    audio = music(100, 6)
    for data in (b.wav(b.stored(audio), b.wave_format(6)), b.aiff(audio), b.caf(audio)):
        assert by_path.accepts(data, audio).tags == []
    assert by_path.accepts(wav(audio[:, :2], 0), audio[:, :2]).tags == []


@pytest.mark.parametrize(
    ("channels", "mask"),
    [(2, 0xFFFFFFFF), (2, 0x3F), (2, 4), (1, 3), (6, 0x63F), (2, 0x80000000), (3, 0x100003)],
)
def test_masks_that_do_not_fit_are_dropped(encoder, channels, mask):
    audio = music(100, channels)
    for data in (wav(audio, mask), aiff(audio, b.apple_layout(1, mask))):
        assert encoder.accepts(data, audio, warning="does not fit").tags == []


@pytest.mark.parametrize(
    "layout",
    [b.apple_layout(101), b.apple_layout(labels=[2, 1]), b"\0\x7b"],
    ids=["tag", "list", "cut"],
)
def test_a_layout_for_other_channels_is_dropped(by_path, layout):
    audio = music(100, 6)
    assert by_path.accepts(aiff(audio, layout), audio, warning="does not fit").tags == []
    by_path.keeps_input(aiff(audio, layout))


def id3_mask(value):
    return b.id3v2((b"TXXX", b"\0WaveFormatExtensible_Channel_Mask\0" + value))


@pytest.mark.parametrize("mask", [0x60F, 0x3F])
def test_id3_does_not_overrule_a_stated_layout(by_path, mask):
    audio = music(100, 6)
    for data in (wav(audio, mask), aiff(audio, b.apple_layout(1, mask))):
        assert by_path.accepts(id3_mask(b"0x%x" % mask) + data, audio).tags == mask_tags(6, mask)
        flac = by_path.accepts(id3_mask(b"0x137") + data, audio, warning="second version")
        assert flac.tags == mask_tags(6, mask)


def test_id3_gives_a_layout_where_none_is_stated(by_path):
    audio = music(100, 6)
    fitting, unfit = (id3_mask(value) + b.aiff(audio) for value in (b"0x3F", b"0xFF"))
    assert by_path.accepts(fitting, audio).tags == ["WaveFormatExtensible_Channel_Mask=0x3F"]
    assert by_path.accepts(fitting, audio, NONE).tags == []
    assert by_path.accepts(unfit, audio, warning="does not fit").tags == []
    by_path.keeps_input(unfit)


def test_flac_cannot_restore_a_file_that_was_reordered(by_path):
    audio = music(100, 6)
    by_path.keeps_input(aiff(audio, FILM), "--keep-foreign-metadata")
    assert read_flac(by_path.output).md5 == b.pcm_md5(audio[:, [0, 2, 1, 5, 3, 4]])
    by_path.accepts(aiff(audio, FILM), audio, "--keep-foreign-metadata", NONE)

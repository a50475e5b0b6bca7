"""Small files of the rarer containers, and of all that may follow the audio."""

import struct

import builders as b
from support import chunk, music

AUDIO, SURROUND = music(24), music(4, 6)
DATA = b.stored(AUDIO)
STREAMED = b.wav(DATA, size=b.PLACEHOLDER)
TAGS = [
    b.ape_tag(has_header=False),
    b.lyrics3() + b.id3v1_extended(b"Title"),
    b.id3v2() + bytes(9) + b.lyrics3(version=1),
]


def layouts() -> list[bytes]:
    bodies = [
        b.apple_layout(123),
        b.apple_layout(1, 0x3F),
        b.apple_layout(0, 0, [33, 5, 2, 1, 0, 4]),
    ]
    return [
        *(b.aiff(SURROUND, after=b.aiff_chunk(b"CHAN", body)) for body in bodies),
        *(b.caf(SURROUND, before=b.caf_chunk(b"chan", body)) for body in bodies),
    ]


def headers() -> list[bytes]:
    """For the formats that are a header and then `DATA`."""
    size = len(DATA)
    voc = b"Creative Voice File\x1a\x1a\0\x0a\1\x29\x11"
    sphere = b"NIST_1A\n   1024\nsample_count -i 48\nsample_n_bytes -i 2\nchannel_count -i 1\n"
    sphere += b"sample_rate -i 8000\nsample_coding -s3 pcm\nend_head\n"
    mat4 = struct.pack("<5I11sd", 0, 1, 1, 0, 11, b"samplerate", 8000)
    mat5 = b"MATLAB 5.0 MAT-file".ljust(124, b"\0") + b"\0\1IM"
    xi = b"Extended Instrument: ".ljust(43, b"A") + b"\x1a" + bytes(252)
    return [
        voc + struct.pack("<IIBBH4x", (size + 12) << 8 | 9, 8000, 16, 2, 4),
        voc + struct.pack("<IHBBIBB", 4 << 8 | 8, 60000, 0, 1, (size + 2) << 8 | 1, 131, 0),
        sphere.ljust(1024),
        struct.pack(">4s8x5HII98x", b"2BIT", 0, 16, 0xFFFF, 0, 0xFFFF, 8000, size // 2),
        struct.pack(">IIHH", size // 2, 1250, 2, 0),
        struct.pack("<2s17sxxx8xI6xH", b"\1\4", b"Name", size // 2, 8000),
        struct.pack(">16sHI10x", b"ALawSoundFile**", 3856, size),
        mat4 + struct.pack("<5I2s", 30, 2, size // 4, 0, 2, b"w"),
        mat5 + struct.pack("<14I", 14, 0, 6, 8, 6, 0, 5, 8, 2, size // 4, 0x10001, 65, 3, size),
        xi + struct.pack("<HI10xB25x", 1, size, 16),
        b"PVF1\n2 8000 16\n" * 2,
        struct.pack("<4sfII1008x", b"d\xa3\1", 8000, 2, 2),
        struct.pack(">4s5I2024x", b" paf", 0, 0, 8000, 1, 1),
    ]


def files(flac: bytes) -> list[bytes]:
    strings = b.caf_chunk(b"info", b"\0\0\0\2title\0A\0year\x001999\0")
    echo = b.caf(AUDIO[:0])
    wrong_count = flac[:25] + b"\1" + flac[26:]
    return [
        b.caf(AUDIO, before=strings, after=b.caf_chunk(b"free", b"odd")) + b.id3v1(b"Title"),
        b.caf(AUDIO, size=-1, width=3, order="<") + strings,
        echo * 2 + DATA + echo,
        b.au(AUDIO, size=b.PLACEHOLDER) * 2,
        STREAMED + chunk(b"Mine", b"odd") + chunk(b"JUNK", b"") + chunk(b"data", DATA),
        wrong_count,
        *(file + tag for file in (STREAMED, flac) for tag in TAGS),
        *(header + DATA + bytes(header.startswith(b"Creative")) for header in headers()),
        *layouts(),
    ]

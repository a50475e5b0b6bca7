"""Writes first inputs for each fuzz target into FOLDER/TARGET. Usage: seeds.py FOLDER"""

import struct
import sys
from pathlib import Path

import builders as b
import container_seeds
from support import chunk, music, wav_bytes

AUDIO = music(24)
DATA = b.stored(AUDIO)
JPEG = bytes.fromhex("ffd8 ffe0 0004 0000 ffc0 0011 08 0002 0003 03")
INFO = b.info(INAM=b"Title", IPRT=b"1", IENG=b"\xe9")
ID3_TAGS = [
    b.id3v2((b"TT2", b"\0Old"), (b"PIC", b"\0JPG\0\0" + JPEG), version=2),
    b.id3v2((b"TCON", b"\0(8)"), (b"TYER", b"\x001999"), (b"APIC", b"\0image/png\0\3\0" + b.png())),
    b.id3v2(
        (b"TXXX", b"\3A\0b"), (b"COMM", b"\1eng\xff\xfe\0\0\xff\xfea\0"), (b"WOAR", b"x"), version=4
    ),
    b.id3v1(b"Title"),
]


def odd_id3_tags() -> list[bytes]:
    def tag(
        version: int, flags: int, *frames: tuple[bytes, int, bytes], first: bytes = b""
    ) -> bytes:
        body = first + b"".join(
            name + struct.pack(">IH", len(body), how) + body for name, how, body in frames
        )
        return b"ID3" + bytes([version, 0, flags]) + b.seven_bit(len(body)) + body

    utf16 = b"\1\xff\0\xfea\0\0\0b\0"
    dates = [(name, 0, b"\x000102") for name in (b"TYER", b"TDAT", b"TIME")]
    return [
        tag(3, 0xC0, (b"TCON", 0x20, b"\1\0(8)(RX)((x"), *dates, first=b"\0\0\0\6" + bytes(6)),
        tag(4, 0x80, (b"TPE1", 0x43, b"\1\0\0\0\7" + utf16), (b"TIT2", 0x08, b"x")),
        tag(4, 0, (b"USLT", 0, b"\0engx\0" + b"\xe9" * 300), (b"bad!", 0, b"x"), dates[0]),
        tag(4, 0x10, (b"WXXX", 0, b"\2\0a\0\0url")) + b"3DI" + bytes(7),
    ]


def files() -> list[bytes]:
    flac = b.tool(
        "flac", "-c", "--totally-silent", "--no-padding", "-T", "A=b", "-", input=wav_bytes(AUDIO)
    )
    ogg = b.tool("flac", "-c", "--totally-silent", "--no-padding", "--ogg", "-", input=flac)
    aiff_chunks = b.aiff_chunk(b"NAME", b"Odd") + b.aiff_chunk(b"CHAN", b"\0\1" + bytes(10))
    return [
        b.wav(DATA, before=chunk(b"bext", b"odd") + INFO, after=chunk(b"id3 ", ID3_TAGS[1])),
        b.wav(DATA, size=b.PLACEHOLDER, after=INFO) + b.ape_tag() + ID3_TAGS[3],
        b.wav(DATA, size=b.PLACEHOLDER) + ID3_TAGS[1],
        b.wav(DATA, b.wave_format(2, 12, mask=3), size=0),
        b.wav(DATA, b.wave_format(1, 24, width=4)),
        b.wav(DATA, b.wave_format(1, 8, tag=6)),
        b.rifx(DATA, b.wave_format(order=">")),
        b.rf64(DATA, after=INFO),
        b.wave64(DATA, after=b.wave64_chunk(b"junk", b"odd")),
        b.wave64(b"", size=-1) * 2 + DATA + b.wave64(b"", size=-1),
        b.aiff(AUDIO, before=aiff_chunks),
        b.aiff(AUDIO, before=b.aiff_chunk(b"CHAN", struct.pack(">8xII16xI16x", 2, 1, 2))),
        b.aifc(AUDIO, b"sowt", DATA),
        ID3_TAGS[0] + flac + ID3_TAGS[3],
        flac,
        ogg,
        ogg + ogg,
        b".snd" + struct.pack(">5I", 24, len(DATA), 3, 8000, 2) + DATA,
        *container_seeds.files(flac),
    ]


def steps() -> list[bytes]:
    comment = struct.pack("<I1sII3s", 1, b"v", 1, 3, b"A=b")
    items = [
        (0, 4, comment),
        (0, 6, bytes(32)),
        (1, 0, b"A=b"),
        (3, 0, b"vendor"),
        (5, 0, INFO[8:]),
    ]
    items += [(2, 3, image) for image in (b.png(), JPEG, b"GIF89a\3\0\2\0\0")]
    items += [(4, 0, tag) for tag in ID3_TAGS + odd_id3_tags()]
    items += [(5, 0, b.info(INAM="Té".encode(codec))[8:]) for codec in ("utf-16", "utf-8-sig")]
    items += [(6, kind, "Té".encode("utf-32")) for kind in (0, 3)]
    items += [(0, 4, comment[:-1] + b"\xe9"), (7, 4, comment), (7, 6, b"\0\0\0\2" + bytes(28))]
    seeds = [struct.pack("<BBH", step, kind, len(body)) + body for step, kind, body in items]
    flac_in_windows_1251 = b"\x82"
    return [
        how + seed for seed in (*seeds, b"".join(seeds)) for how in (b"\0", flac_in_windows_1251)
    ]


def encodings() -> list[bytes]:
    rate = (44100).to_bytes(3, "little")
    return [
        bytes([1, level]) + bytes(7) + rate + struct.pack("<BBHH", 1, 32 - bits, 2500, 0x201) + DATA
        for level in (0, 5, 8, 11)
        for bits in (16, 32)
    ]


def frame(channels: int, bits: int, samples: int, *options: str) -> bytes:
    """One frame of flac's, as the frames target draws it."""
    pcm = (b.stored(music(samples)) * 8)[: samples * channels * bits // 8]
    raw = f"--force-raw-format --endian=little --sign=signed --channels={channels} --bps={bits}"
    bare = "-c --totally-silent --lax --no-padding --no-seektable --sample-rate=44100"
    flac = b.tool("flac", *raw.split(), *bare.split(), *options, "-", input=pcm)
    coded = flac[flac.index(b"\xff\xf8\x69") :]
    mode, subframes = max(0, (coded[3] >> 4) - 7), coded[7:]
    return struct.pack("<BHxxH", mode, samples - 1, len(subframes)) + subframes


def frames() -> list[bytes]:
    return [
        bytes([channels - 1, bits - 4]) + frame(channels, bits, samples, *options) * copies
        for channels, bits in ((1, 8), (2, 16), (2, 24), (2, 32), (3, 16))
        for samples, copies in ((20, 1), (64, 4))
        for options in (["-0"], ["-8"], ["-m", "-l32", "-r2,4"])
    ]


def cue_sheets() -> list[bytes]:
    head = b'CATALOG 1234567890123\r\nREM DATE 1999\nPERFORMER "A"\nFILE "a b.wav" WAVE\n'
    first = b'TRACK 01 AUDIO\nTITLE "a "b"/c"\nFLAGS DCP PRE\nINDEX 00 00:00:00\nINDEX 01 0:1:0\n'
    rests = [
        b"TRACK 02 AUDIO\nISRC AB-CDE-99-00002\nPREGAP 00:02:00\nINDEX 01 99999\nINDEX 02 1:02.5\n",
        b"TRACK 02 AUDIO\nINDEX 00 00:03:00\nFILE b.wav WAVE\nINDEX 01 00:00:00\n",
        b"TRACK 02 MODE1/2352\nINDEX 01 101:00:74\nREM FLAC__lead-in 88200\n",
    ]
    track = struct.pack(">QB12s14xBQB3x", 0, 1, b"ABCDE9900001", 1, 588, 1)
    block = bytes(395) + b"\2" + track + struct.pack(">QB27x", 5880, 170)
    length = struct.pack("<I", 1 << 30)
    return [b"\0" + length + head + first + rest for rest in rests] + [b"\1" + length + block]


def main(folder: Path) -> None:
    stretched_in_the_audio = struct.pack("<BH", 16, 100)
    containers = [how + file for file in files() for how in (bytes(3), stretched_in_the_audio)]
    corpora = {"file": containers, "pipe": containers, "metadata": steps(), "encoder": encodings()}
    corpora["frames"] = frames()
    corpora["cue"] = cue_sheets()
    for target, seeds in corpora.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / target / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Builds input files byte by byte, well-formed or not, and runs the command on them."""

import struct
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from support import PCM_SUBFORMAT, Flac, chunk, pcm_bytes, pcm_md5, read_flac, run

# Longer than all that the reader of a pipe looks ahead, so that its end comes as a surprise.
LONG = 150_001
PLACEHOLDER = 0xFFFFFFFF
WAVE64_GUID = bytes.fromhex("f3acd3118cd100c04f8edb8a")


def stored(audio, bits=16, width=None, order="<", unsigned=False, shift=None):
    """Each value in `width` bytes, at their top unless `shift` says otherwise."""
    width = width or (bits + 7) // 8
    values = audio << (8 * width - bits if shift is None else shift)
    data = pcm_bytes(values + (2 ** (8 * width - 1) if unsigned else 0), 8 * width)
    columns = np.frombuffer(data, np.uint8).reshape(-1, width)
    return (columns if order == "<" else columns[:, ::-1]).tobytes()


def sized(name, body, size=None, order="<"):
    """A chunk in either byte order. One that is given a size gets no pad byte."""
    padding = bytes(len(body) % 2) if size is None else b""
    return name + struct.pack(order + "I", len(body) if size is None else size) + body + padding


def wave_format(channels=2, bits=16, *, width=None, mask=None, tag=1, rate=44100, order="<"):
    """The body of a format chunk, extensible if it has a mask."""
    width = width or (bits + 7) // 8
    shape = struct.pack(order + "HIIH", channels, rate, rate * channels * width, channels * width)
    if mask is None:
        return struct.pack(order + "H", tag) + shape + struct.pack(order + "H", bits)
    extension = struct.pack(order + "HHHIH", 8 * width, 22, bits, mask, tag)
    return struct.pack(order + "H", 0xFFFE) + shape + extension + PCM_SUBFORMAT[2:]


def riff(*chunks, size=None):
    return sized(b"RIFF", b"WAVE" + b"".join(chunks), size)


def wav(data, fmt=None, *, before=b"", after=b"", size=None):
    """A WAV file. A given `size` is that of the audio, and the outer size agrees with it."""
    head = chunk(b"fmt ", fmt or wave_format()) + before
    outer = None if size is None else min(4 + len(head) + 8 + size, PLACEHOLDER)
    return riff(head, sized(b"data", data, size), after, size=outer)


def rifx(data, fmt):
    body = sized(b"fmt ", fmt, order=">") + sized(b"data", data, order=">")
    return sized(b"RIFX", b"WAVE" + body, order=">")


def rf64(data, fmt=None, *, after=b"", size=None):
    fmt, size = fmt or wave_format(), len(data) if size is None else size
    head = chunk(b"fmt ", fmt) + sized(b"data", b"", PLACEHOLDER)
    outer = 40 + len(head) + size + size % 2 + len(after)
    samples = size // int.from_bytes(fmt[12:14], "little")
    sizes = chunk(b"ds64", struct.pack("<QQQI", outer, size, samples, 0))
    body = b"WAVE" + sizes + head + data + bytes(len(data) % 2) + after
    return sized(b"RF64", body, PLACEHOLDER)


def wave64_chunk(name, body, size=None):
    size = len(body) if size is None else size
    return name + WAVE64_GUID + struct.pack("<Q", 24 + size) + body + bytes(-len(body) % 8)


def wave64(data, fmt=None, *, after=b"", size=None):
    body = wave64_chunk(b"fmt ", fmt or wave_format()) + wave64_chunk(b"data", data, size) + after
    outer = 40 + len(body) + (0 if size is None else size - len(data))
    guid = bytes.fromhex("726966662e91cf11a5d628db04c10000")
    return guid + struct.pack("<Q", outer) + b"wave" + WAVE64_GUID + body


def aiff_chunk(name, body):
    return sized(name, body, order=">")


def aiff_format(samples, channels=2, bits=16, rate=44100, codec=b""):
    exponent = int(rate).bit_length() - 1
    mantissa = int(rate * 2 ** (63 - exponent))
    body = struct.pack(">HIHHQ", channels, samples, bits, 16383 + exponent, mantissa)
    return aiff_chunk(b"COMM", body + (codec and codec + b"\x04name\0"))


def aiff_sound(data, offset=0, block=0):
    return aiff_chunk(b"SSND", struct.pack(">II", offset, block) + bytes(offset) + data)


def form(*chunks, kind=b"AIFF"):
    return aiff_chunk(b"FORM", kind + b"".join(chunks))


def aiff(audio, bits=16, *, before=b"", after=b""):
    sound = aiff_sound(stored(audio, bits, order=">"))
    return form(aiff_format(*audio.shape, bits), before, sound, after)


def aifc(audio, codec, data, bits=16):
    version = aiff_chunk(b"FVER", bytes.fromhex("a2805140"))
    fmt = aiff_format(*audio.shape, bits, codec=codec)
    return form(version, fmt, aiff_sound(data), kind=b"AIFC")


def caf_chunk(name, body, size=None):
    return name + struct.pack(">q", len(body) if size is None else size) + body


def caf(audio, bits=16, *, before=b"", after=b"", size=None, width=None, order=">", rate=44100):
    """A given `size` is that of the audio, or -1 for an unknown one."""
    channels, data = audio.shape[1], stored(audio, bits, width, order)
    packet_bytes = channels * (width or (bits + 7) // 8)
    flags = 2 if order == "<" else 0
    fmt = struct.pack(">d4s5I", rate, b"lpcm", flags, packet_bytes, 1, channels, bits)
    sound = caf_chunk(b"data", bytes(4) + data, size if size in (None, -1) else size + 4)
    return b"caff\0\1\0\0" + caf_chunk(b"desc", fmt) + before + sound + after


def au(audio, bits=16, *, size=None, order=">"):
    data = stored(audio, bits, order=order)
    fields = 28, len(data) if size is None else size, bits // 8 + 1, 44100, audio.shape[1]
    return struct.pack(order + "6I4x", 0x2E736E64, *fields) + data


def apple_layout(tag=0, bitmap=0, labels=()):
    """The body of a CHAN or chan chunk."""
    speakers = b"".join(struct.pack(">I16x", label) for label in labels)
    return struct.pack(">HHII", tag, 0, bitmap, len(labels)) + speakers


def info(**entries):
    chunks = (chunk(name.encode(), value + b"\0") for name, value in entries.items())
    return chunk(b"LIST", b"INFO" + b"".join(chunks))


def seven_bit(size):
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))


def id3v2(*frames, version=3):
    """A tag of (name, body) frames."""
    size = {2: lambda n: n.to_bytes(3, "big"), 3: lambda n: n.to_bytes(4, "big") + bytes(2)}.get(
        version, lambda n: seven_bit(n) + bytes(2)
    )
    body = b"".join(name + size(len(body)) + body for name, body in frames) + bytes(20)
    return b"ID3" + bytes([version, 0, 0]) + seven_bit(len(body)) + body


def id3v1(title):
    return b"TAG" + title[:30].ljust(124, b"\0") + b"\xff"


def id3v1_extended(title):
    return b"TAG+" + title[30:90].ljust(223, b"\0") + id3v1(title)


def ape_tag(value=b"A", has_header=True):
    item = struct.pack("<II", len(value), 0) + b"Title\0" + value
    header, footer = (
        b"APETAGEX" + struct.pack("<IIII8x", 2000, len(item) + 32, 1, flags)
        for flags in (0xA0000000, 0x80000000 if has_header else 0)
    )
    return (header if has_header else b"") + item + footer


def lyrics3(text=b"La la", version=2):
    if version == 1:
        return b"LYRICSBEGIN" + text + b"LYRICSEND"
    fields = b"LYRICSBEGIN" + b"LYR%05d" % len(text) + text
    return fields + b"%06dLYRICS200" % len(fields)


def png(width=3, height=2):
    def part(name, body):
        return (
            struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        )

    header = part(b"IHDR", struct.pack(">IIBB3x", width, height, 8, 2))
    pixels = part(b"IDAT", zlib.compress(bytes((1 + 3 * width) * height)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + part(b"IEND", b"")


def tool(*arguments, **options):
    """Runs another program, and returns its output."""
    command = list(map(str, arguments))
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


@dataclass
class Encoder:
    """Gives the command one input, by path or through a pipe."""

    folder: Path
    piped: bool

    @property
    def input(self):
        return self.folder / "input"

    @property
    def output(self):
        return self.folder / "output.flac"

    def attempt(self, data, *options, status=None):
        self.output.unlink(missing_ok=True)
        arguments = ["-s", "-0", "--backend=cpu", *options, "-o", self.output]
        self.input.write_bytes(data)
        if self.piped:
            return run(*arguments, "-", input=data, status=status)
        return run(*arguments, self.input, status=status)

    def accepts(self, data, audio, *options, bits=16, warning=None) -> Flac:
        """Asserts that the output holds `audio`, and that only the given warning was printed."""
        said = self.attempt(data, *options, status=0).stderr
        assert warning in said if warning else not said, said
        flac = read_flac(self.output)
        assert (flac.samples, flac.channels, flac.bits) == (*audio.shape, bits)
        assert flac.md5 == pcm_md5(audio, bits)
        return flac

    def keeps_input(self, data, *options):
        """Asserts that the run succeeds, but does not delete the input when asked to."""
        assert "not deleted" in self.attempt(data, "--delete-input-file", *options, status=0).stderr
        assert self.input.exists()

    def refuses(self, data, cause, *options):
        """Asserts a refusal that names the cause and leaves nothing, and returns its text."""
        said = self.attempt(data, *options, status=1).stderr
        assert cause in said
        assert list(self.folder.iterdir()) == [self.input]
        return said

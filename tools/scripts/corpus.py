"""The audio under a folder, as the benchmarks read it: through flac, never through flacuda."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import flacfile

SUFFIXES = (".flac", ".wav", ".aif", ".aiff", ".rf64", ".w64")


@contextmanager
def as_flac(folder: Path) -> Iterator[dict[Path, Path]]:
    """Maps each file's name, relative to `folder`, to a FLAC file that holds its audio."""
    sources = sorted(p for p in folder.rglob("*") if p.suffix.lower() in SUFFIXES and p.is_file())
    if not sources:
        sys.exit(f"no {', '.join(SUFFIXES)} files under {folder}")
    with tempfile.TemporaryDirectory() as work:
        files = {}
        for number, source in enumerate(sources):
            flac = source.absolute()
            if source.suffix.lower() != ".flac":
                flac = Path(work, f"{number}.flac")
                convert = ["flac", "-s", "-0", "--channel-map=none", "-o", str(flac), "--"]
                subprocess.run([*convert, source], check=True)
            files[source.relative_to(folder)] = flac
        yield files


def joined_pcm(folder: Path, channels: int, rate: int | None = None, bits: int = 16) -> bytes:
    """The files with these channels and bits, and this rate if one is given, end to end."""
    raw = ["flac", "-s", "-dc", "--force-raw-format", "--endian=little", "--sign=signed"]
    pieces = []
    with as_flac(folder) as files:
        for source in files.values():
            facts = flacfile.read(source)
            if (facts.channels, facts.bits) == (channels, bits) and rate in (None, facts.rate):
                pieces.append(subprocess.check_output([*raw, source]))
    if not any(pieces):
        at_rate = f" at {rate} Hz" if rate else ""
        sys.exit(f"no {bits}-bit audio with {channels} channel(s){at_rate} under {folder}")
    return b"".join(pieces)

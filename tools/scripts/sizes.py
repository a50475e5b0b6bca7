#!/usr/bin/env python3
"""Round-trip a folder of audio and compare the size of its audio frames with `flac -8`.

usage: sizes.py ENCODER FOLDER [SETTING...]    e.g. sizes.py build/flacuda music -5 "-11 --lax"

Sizes are summed over each subfolder. Those named cd, hires, multi or speech have a target.
Exits 1 if a file does not decode to its input or a size target is missed.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import corpus
import flacfile

# Percent against `flac -8`, summed over each subfolder.
TARGETS = {
    "-5": {"cd": -0.24, "hires": -0.23, "multi": -0.12, "speech": -2.4},
    "-8": {"cd": -0.44, "hires": -0.43, "multi": -0.16, "speech": -2.8},
    "-11": {"cd": -0.92, "hires": -0.77, "multi": -0.35, "speech": -4.3},
    "-11 --lax": {"cd": -1.67, "hires": -1.56, "multi": -0.71, "speech": -5.4},
    "-12": {"cd": -1.10, "hires": -0.88, "multi": -0.38, "speech": -4.55},
    "-12 --lax": {"cd": -1.97, "hires": -1.74, "multi": -0.77, "speech": -5.7},
}
WORST_FILE = 0.1  # no single file may exceed `flac -8` by more percent than this


def encoded_size(encoder: str, setting: str, work: Path, number: int, source: Path) -> int:
    wav = work / f"{number}.wav"
    out = wav.with_suffix(".flac")
    if not wav.exists():
        subprocess.run(["flac", "--totally-silent", "-d", source, "-o", wav], check=True)
    subprocess.run([encoder, "-s", "-f", *setting.split(), wav, "-o", out], check=True)
    subprocess.run(["flac", "-s", "-t", out], check=True)
    result = flacfile.read(out)
    if result.md5 != flacfile.read(source).md5:
        sys.exit(f"{source} at {setting}: the audio changed")
    return result.audio_bytes


def sizes(encoder: str, setting: str, work: Path, files: dict[Path, Path]) -> dict[Path, int]:
    measure = partial(encoded_size, encoder, setting, work)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(files, pool.map(measure, range(len(files)), files.values()), strict=True))


def main(encoder: str, folder: Path, settings: list[str]) -> int:
    misses = []
    with corpus.as_flac(folder) as files, tempfile.TemporaryDirectory() as work:
        peer = sizes("flac", "-8", Path(work), files)
        for setting in settings:
            ours = sizes(encoder, setting, Path(work), files)
            targets = TARGETS.get(setting, {})
            cells = []
            for group in sorted({str(f.parent) for f in files}):
                members = [f for f in files if str(f.parent) == group]
                change = 100 * (sum(ours[f] for f in members) / sum(peer[f] for f in members) - 1)
                cells.append(f"{group} {change:+.3f}%")
                if change > targets.get(group, change):
                    misses.append(f"{setting} {cells[-1]} (target {targets[group]}%)")
            worst = max(files, key=lambda f: ours[f] / peer[f])
            excess = 100 * (ours[worst] / peer[worst] - 1)
            if targets and excess > WORST_FILE:
                misses.append(f"{setting} {worst.name} {excess:+.2f}%")
            print(f"{setting:12}", *cells, f"worst file {excess:+.2f}%", sep="  ")
    print("missed: " + "; ".join(misses) if misses else "no size target missed")
    return bool(misses)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:] or list(TARGETS)))

#!/usr/bin/env python3
"""Print each level's size and speed, for flac and for flacuda on the CPU and on a GPU, if any.

usage: levels.py ENCODER FOLDER | charts.py levels OUT.svg

The work is the library of speed.py. Sizes are audio bytes against `flac -8`. The CPU encoders time
only its first 32 tracks, and all sizes are those tracks'.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import flacfile
import speed

FEW = 32


def measure(command: str, source: Path, out: Path) -> tuple[float, int]:
    """MB/s, and the audio bytes of the first few tracks."""
    seconds = speed.seconds(command, source, out, 1)
    megabytes = sum(path.stat().st_size for path in source.iterdir()) / 1e6
    return megabytes / seconds, sum(
        flacfile.read(p).audio_bytes for p in sorted(out.iterdir())[:FEW]
    )


def main(encoder: str, audio: Path) -> None:
    program = shlex.quote(os.path.abspath(shutil.which(encoder) or encoder))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
        few, out = Path(work, "few"), Path(work, "out")
        speed.write_workload(replace(speed.WORKLOADS["library"], files=FEW), audio, few)
        sources = {"cpu": few}
        if subprocess.check_output([encoder, "--list-devices"]):
            sources["cuda"] = Path(work, "many")
            speed.write_workload(speed.WORKLOADS["library"], audio, sources["cuda"])
        rows = []
        for level in range(9):
            flac = speed.each_file(f"flac --totally-silent -{level} --output-prefix={out}/", FEW)
            rows.append(("flac", level, *measure(flac, few, out)))
        reference = rows[-1][3]
        for backend, source in sources.items():
            for level in range(13):
                command = f"{program} -s -{level} --backend={backend} --output-dir={out} ."
                rows.append((f"flacuda-{backend}", level, *measure(command, source, out)))
    for name, level, rate, size in rows:
        print(f"{name:13}{-level:4}{rate:7.0f} MB/s {100 * (size / reference - 1):+7.3f} %")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))

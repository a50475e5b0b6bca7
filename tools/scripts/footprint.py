#!/usr/bin/env python3
"""Measure `auto` against the other back ends, peak memory, and time against the input's size.

usage: footprint.py ENCODER FOLDER [backends|memory|scaling]...

It uses the workloads of speed.py, and needs a GPU. Exits 1 if a limit is passed.
"""

import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import speed

MIB = 2**20
NAME_BYTES = 300  # that each file may add to the memory limits
MILLION = speed.Workload(16000, 1, 1_000_000, (0.1, 0.2))

# Each measurement is a description, a figure and its limit.
Measurements = Iterator[tuple[str, float, float]]


@dataclass(frozen=True)
class Bench:
    encoder: str
    audio: Path
    work: Path

    def files(self, load: speed.Workload) -> Path:
        folder = self.work / f"{load.files}x{load.seconds[1]}"
        if not folder.exists():
            speed.write_workload(load, self.audio, folder)
        return folder

    def command(self, options: str) -> str:
        return f"exec {shlex.quote(self.encoder)} -s {options} --output-dir={self.work}/out ."

    def seconds(self, load: speed.Workload, options: str = "") -> float:
        return speed.seconds(self.command(options), self.files(load), self.work / "out", 3)

    def peaks(self, load: speed.Workload, options: str) -> tuple[int, int]:
        """The process's peak resident bytes, and the most that the GPU's used memory rose by."""
        source, host, device = self.files(load), 0, 0
        shutil.rmtree(self.work / "out", ignore_errors=True)
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0"]
        idle = int(subprocess.check_output(query))
        with (
            subprocess.Popen([*query, "--loop-ms=20"], stdout=subprocess.PIPE) as watcher,
            subprocess.Popen(self.command(options), shell=True, cwd=source) as encoder,
        ):
            # Unlike getrusage, this does not count the memory of Python before the exec.
            status = Path(f"/proc/{encoder.pid}/status")
            while encoder.poll() is None:
                words = status.read_text().split()
                host = int(words[words.index("VmHWM:") + 1]) * 1024 if "VmHWM:" in words else host
                time.sleep(0.002)
            watcher.terminate()
            device = (max(map(int, watcher.communicate()[0].split()), default=idle) - idle) * MIB
        if encoder.returncode:
            sys.exit("the encoder failed")
        return host, device


def backends(bench: Bench) -> Measurements:
    for name, race in speed.RACES.items():
        if race.job == "encode" and "--backend" not in race.ours:
            load = speed.WORKLOADS[race.workload]
            auto = bench.seconds(load, race.ours)
            cuda = bench.seconds(load, f"{race.ours} --backend=cuda")
            # The CPU takes minutes for these, so a sixteenth stands for each.
            share = 16 if name in ("library-best", "library-12", "hires-best") else 1
            part = replace(load, files=load.files // share)
            cpu = bench.seconds(part, f"{race.ours} --backend=cpu") * share
            times = f"auto {auto:.3f} s, cuda {cuda:.3f} s, cpu {cpu:.3f} s"
            yield f"{name}: {times}; auto over the better", auto / min(cuda, cpu), 1.1


def memory(bench: Bench) -> Measurements:
    loads = {**speed.WORKLOADS, "million": MILLION}
    runs = [
        ("library", ""),
        ("clips", ""),
        ("disc", "-11 -V"),
        ("track", "-12 --lax"),
        ("million", ""),
    ]
    for name, options in runs:
        names = NAME_BYTES * loads[name].files / MIB
        host, _ = bench.peaks(loads[name], f"{options} --backend=cpu")
        yield f"{name} {options} on the CPU, MiB", host / MIB, 256 + names
        host, device = bench.peaks(loads[name], f"{options} --backend=cuda")
        yield f"{name} {options} on the GPU, MiB of host memory", host / MIB, 1536 + names
        yield f"{name} {options} on the GPU, MiB of device memory", device / MIB, 2048


def scaling(bench: Bench) -> Measurements:
    disc = speed.WORKLOADS["disc"]
    for name, small, large in (
        ("length", replace(disc, seconds=(444, 444)), disc),
        ("files", replace(MILLION, files=MILLION.files // 10), MILLION),
    ):
        tenth, whole = bench.seconds(small), bench.seconds(large)
        yield f"ten times the {name}: {tenth:.3f} s, then {whole:.3f} s; ratio", whole / tenth, 11


def main(encoder: str, audio: Path, names: list[str]) -> int:
    kinds = {"backends": backends, "memory": memory, "scaling": scaling}
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    missed = False
    with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
        bench = Bench(os.path.abspath(shutil.which(encoder) or encoder), audio, Path(work))
        for name in names or kinds:
            for what, figure, limit in kinds[name](bench):
                print(
                    f"{what} {figure:.4g} ({'OVER ' * (figure > limit)}limit {limit:.4g})",
                    flush=True,
                )
                missed |= figure > limit
    return missed


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))

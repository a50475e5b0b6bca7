#!/usr/bin/env python3
"""Draw the manual's charts from what speed.py or levels.py prints. Needs matplotlib.

usage: charts.py races|levels OUT.svg < OUTPUT
"""

import re
import sys
from collections import defaultdict
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.ticker import LogLocator


def races(axes: Any, text: str) -> None:
    rows = re.findall(r"^(\S+) .* ([\d.]+)x, target", text, re.MULTILINE)[::-1]
    bars = axes.barh([name for name, _ in rows], [float(ratio) for _, ratio in rows])
    axes.bar_label(bars, fmt="%.1fx", padding=3)
    axes.axvline(1, color="grey", linewidth=1)
    axes.set_xlabel("times as fast as flac")


def levels(axes: Any, text: str) -> None:
    series = defaultdict(list)
    for name, level, rate, _, size, _ in map(str.split, text.splitlines()):
        series[name].append((float(rate), float(size)))
        label = str(abs(int(level)))
        axes.annotate(label, series[name][-1], (4, 3), textcoords="offset points", fontsize=8)
    for name, points in series.items():
        axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=name)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.minorticks_off()
    axes.set_yscale("symlog", linthresh=1)
    axes.set_yticks([-1, -0.5, 0, 0.5, 1, 2, 5, 10, 20])
    axes.set_ylim(-1.3, 30)
    axes.yaxis.set_major_formatter("{x:+g}%")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="MB/s of PCM, whole process", ylabel="size against flac -8")
    axes.grid(alpha=0.3)
    axes.legend()


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("races", "levels"):
        sys.exit(__doc__)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "flacuda"})
    figure, chart = plt.subplots(figsize=(7.5, 5.5), layout="constrained")
    chart.spines[["top", "right"]].set_visible(False)
    {"races": races, "levels": levels}[sys.argv[1]](chart, sys.stdin.read())
    figure.savefig(sys.argv[2], metadata={"Date": None})

#!/usr/bin/env python3
"""Compares the time and memory of opening a large LAZ file with those of laspy and lazrs.

Usage: laz-peer.py [POINTS]. It needs `pip install . "laspy[lazrs]"`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import laspy
import numpy as np

ROW = 5000
# A position, a colour, and the scalars that the file has: intensity, class, two return counts, angle, source and time.
BYTES_KEPT = 12 + 16 + 2 + 1 + 2 + 4 + 2 + 8


def write(path: Path, count: int) -> None:
    """An aerial survey of rolling ground, in rows."""
    header, random = laspy.LasHeader(point_format=7, version="1.4"), np.random.default_rng(1)
    header.scales, header.offsets = [0.001] * 3, [500000, 5400000, 0]
    with laspy.open(path, "w", header=header) as writer:
        for first in range(0, count, 2_000_000):
            index = np.arange(first, min(first + 2_000_000, count))
            points = laspy.ScaleAwarePointRecord.zeros(len(index), header=header)
            x, y = (0.3 * steps + random.normal(0, 0.02, len(index)) for steps in (index % ROW, index // ROW))
            points.x, points.y = 500000 + x, 5400000 + y
            points.z = 100 + 20 * np.sin(x / 90) * np.cos(y / 70) + random.normal(0, 0.03, len(index))
            points.intensity, points.classification = random.integers(0, 4096, len(index)), 2 + index // 700 % 4
            points.return_number = points.number_of_returns = np.ones(len(index), np.uint8)
            points.scan_angle, points.point_source_id, points.gps_time = (
                index % ROW - ROW // 2,
                1 + index // 10**7,
                index * 1e-5,
            )
            points.red, points.green, points.blue = 256 * (100 + random.integers(0, 20, (3, len(index))))
            writer.write_points(points)


def measure(command: list[str]) -> tuple[float, int]:
    """The least seconds of three runs, and the peak bytes of that run."""
    runs = []
    for _ in range(3):
        start, child = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{command[0]} failed")
        runs.append((time.perf_counter() - start, usage.ru_maxrss * 1024))
    return min(runs)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "survey.laz")
        write(path, count)
        peer, _ = measure([sys.executable, "-c", "import sys, laspy; laspy.read(sys.argv[1])", str(path)])
        seconds, memory = measure(
            [sys.executable, "-c", "import sys, scumble; scumble.Scene('z').load(sys.argv[1])", str(path)]
        )
    print(
        f"{count:,} points on {os.cpu_count()} cores: {seconds / peer:.2f} times laspy's time ({seconds:.1f} s, {peer:.1f} s)"
    )
    print(f"peak memory: {memory / (count * BYTES_KEPT):.2f} times the points' own")


main()

#!/usr/bin/env python3
"""Measures the Python package on the tabletop: worlds of a table and 30 moving tori, seen at 128 x 128 without MSAA.

Usage: tabletop.py PICTURE_FOLDER [WORLDS]. Each figure is the median of calls that set the poses, draw colour, depth and ids,
and wait for them. The figures for CUDA need PyTorch and an NVIDIA card.
"""

import importlib.util
import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scumble
from numpy.typing import NDArray

PARTS, RINGS, STEPS = 30, 32, 8
FIRST_PICTURE = """
import time
start = time.perf_counter()
import scumble
scene = scumble.Scene()
scene.add_mesh("torus")
scumble.Renderer().render(scene, size=(640, 480)).color
print(time.perf_counter() - start)
"""


def torus(seed: int) -> dict[str, NDArray[np.generic]]:
    """A bumpy one, of 2,048 triangles."""
    around, across = np.meshgrid(*[np.arange(RINGS) * (2 * np.pi / RINGS)] * 2, indexing="ij")
    centres = np.stack([np.cos(around), np.zeros_like(around), np.sin(around)], -1)
    normals = centres * np.cos(across)[..., None] + np.sin(across)[..., None] * (0, 1, 0)
    thickness = 0.14 + 0.03 * np.sin(5 * around + seed) * np.cos(3 * across + 2 * seed)
    index = np.arange(RINGS**2).reshape(RINGS, RINGS)
    quads = np.stack([np.roll(index, shift, (0, 1)) for shift in [(-1, 0), (0, 0), (0, -1), (-1, -1)]], -1)
    vertices = 0.17 * (0.33 * centres + thickness[..., None] * normals)
    return {"vertices": vertices.reshape(-1, 3), "faces": quads.reshape(-1, 4), "normals": normals.reshape(-1, 3)}


def poses(worlds: int) -> NDArray[np.float32]:
    """Steps x worlds x parts x 7, with w first: a grid of parts that spin and circle."""
    random, number = np.random.default_rng(1), np.arange(PARTS)
    axes = random.normal(size=(worlds, PARTS, 3))
    angles = random.uniform(0, 2 * np.pi, (worlds, PARTS)) + 0.4 * np.arange(STEPS)[:, None, None]
    result = np.empty((STEPS, worlds, PARTS, 7), np.float32)
    result[..., 0] = 0.17 * (number // 5 - 2.5) + 0.02 * np.cos(angles)
    result[..., 1] = 0.19 * (number % 5 - 2) + 0.02 * np.sin(angles)
    result[..., 2], result[..., 3] = 0.11, np.cos(angles / 2)
    result[..., 4:] = np.sin(angles / 2)[..., None] * axes / np.linalg.norm(axes, axis=-1, keepdims=True)
    return result


def report(name: str, views: int, call: Callable[[int], object]) -> None:
    times: list[float] = []
    while len(times) < 13 or (sum(times[3:]) < 2 and len(times) < 2000):
        start = time.perf_counter()
        call(len(times) % STEPS)
        times.append(time.perf_counter() - start)
    seconds = statistics.median(times[3:])
    print(f"{name}: {views / seconds:,.0f} views a second ({1e3 * seconds:.2f} ms a call)", flush=True)


def main() -> None:
    folder, count = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1024
    starts = [float(subprocess.check_output([sys.executable, "-c", FIRST_PICTURE])) for _ in range(3)]
    print(f"from import to a first picture: {min(starts):.2f} s ({starts[0]:.2f} s the first time)")

    scene = scumble.Scene("z", msaa=1, environment=scumble.Environment(intensity=0.3))
    colors = np.random.default_rng(0).uniform(0.1, 0.8, (PARTS, 3))
    parts = [scene.add_mesh(**torus(seed), material={"color": colors[seed], "roughness": 0.6}) for seed in range(PARTS)]
    scene.add_mesh("cube", scale=(1.2, 1.2, 0.04), material={"color": (0.5, 0.45, 0.4), "roughness": 0.6})
    scene.add_light(direction=(-0.36, 0.48, -0.8), intensity=2.5)
    camera = scumble.Camera.look_at((0.8, 0, 0.9), (0, 0, 0), (0, 0, 1), fov=60, near=0.05, far=10)
    renderer, worlds, steps = scumble.Renderer(), scumble.Worlds(scene, count), poses(count)
    shot = {"size": (128, 128), "outputs": ["color", "depth", "ids"]}
    print(renderer.name)

    def to_numpy(step: int) -> scumble.Frame:
        worlds.set_poses(parts, steps[step], order="wxyz")
        return renderer.render(worlds, camera, **shot)

    order = itertools.cycle(range(count))

    def singly(step: int) -> None:
        scene.set_poses(parts, steps[step, next(order)], order="wxyz")
        renderer.render(scene, camera, **shot)

    if importlib.util.find_spec("torch") and "NVIDIA" in renderer.name:
        import torch

        on_card = torch.from_numpy(steps).cuda()

        def to_cuda(step: int) -> list[torch.Tensor]:
            worlds.set_poses(parts, on_card[step], order="wxyz")
            return [torch.from_dlpack(array) for array in renderer.render(worlds, camera, cuda=True, **shot).values()]

        report(f"{count} worlds, from and to CUDA tensors", count, to_cuda)
    report(f"{count} worlds, from and to NumPy", count, to_numpy)
    report("one world at a time, to NumPy", 1, singly)
    folder.mkdir(parents=True, exist_ok=True)
    to_numpy(0).save(folder / "tabletop-scumble.png")


main()

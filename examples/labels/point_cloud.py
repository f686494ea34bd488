"""Turns rendered depths, normals and class labels back into one point cloud, in world space.

    mkdir out
    scumble render examples/labels/table.json --all-cameras -o out/color-#.png \
        --depth out/depth-#.npy --normals out/normals-#.npy --class-labels out/classes-#.npy
    python3 examples/labels/point_cloud.py examples/labels/table.json out

It writes out/cloud.ply, and prints the box around each class.
"""

import json
import sys
from pathlib import Path

import numpy as np


def unproject(depth, camera):
    """The world position of each pixel that shows something, in row-major order."""
    k, pose = camera["intrinsics"], camera["extrinsics"]
    # In OpenCV's convention, whole coordinates are the centres of pixels.
    v, u = np.nonzero(np.isfinite(depth))
    z = depth[v, u].astype(np.float64)
    in_camera = np.stack([(u - k["cx"]) / k["fx"] * z, (v - k["cy"]) / k["fy"] * z, z], axis=1)
    return (in_camera - pose["translation"]) @ np.array(pose["rotation"])


def write_ply(path, points, normals, classes):
    fields = [(name, "<f4") for name in ("x", "y", "z", "nx", "ny", "nz")] + [("class", "<u4")]
    vertices = np.rec.fromarrays([*points.T, *normals.T, classes], dtype=fields)
    properties = [f"property {'float' if kind == '<f4' else 'uint'} {name}" for name, kind in fields]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}", *properties, "end_header"]
    path.write_bytes("\n".join(header).encode() + b"\n" + vertices.tobytes())


def main(scene_file, folder):
    frames = []
    for frame, camera in enumerate(json.loads(scene_file.read_text())["cameras"]):
        depth, normals, classes = (np.load(folder / f"{name}-{frame}.npy") for name in ("depth", "normals", "classes"))
        shown = np.isfinite(depth)
        frames.append((unproject(depth, camera), normals[shown], classes[shown]))
    points, normals, classes = (np.concatenate(parts) for parts in zip(*frames))
    write_ply(folder / "cloud.ply", points, normals, classes)

    for label, entry in json.loads((folder / "classes-0.json").read_text()).items():
        own = points[classes == int(label)]
        if len(own):
            print(f"{entry['name']}: {len(own)} points from {own.min(0).round(2)} to {own.max(0).round(2)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))

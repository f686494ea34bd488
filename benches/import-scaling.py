#!/usr/bin/env python3
"""Measures how the time and memory of `scumble inspect` grow when a file is ten times as large.

Usage: import-scaling.py PATH-TO-SCUMBLE. It needs GNU time.
"""

import gzip
import io
import json
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

COLUMNS = 500


def terrain(triangles):
    rows = triangles // (2 * COLUMNS)
    points = [(x, x * z % 7 / 8, z) for z in range(rows + 1) for x in range(COLUMNS + 1)]
    cells = (z * (COLUMNS + 1) + x for z in range(rows) for x in range(COLUMNS))
    return points, [
        face for a in cells for face in ((a, a + COLUMNS + 1, a + 1), (a + 1, a + COLUMNS + 1, a + COLUMNS + 2))
    ]


def packed(layout, rows):
    return b"".join(struct.pack(layout, *row) for row in rows)


def glb(triangles, nodes=({"mesh": 0},)):
    points, faces = terrain(triangles)
    positions, indices = packed("<3f", points), packed("<3I", faces)
    text = json.dumps(
        {
            "asset": {"version": "2.0"},
            "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points)},
                {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * len(faces)},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": len(positions)},
                {"buffer": 0, "byteOffset": len(positions), "byteLength": len(indices)},
            ],
            "buffers": [{"byteLength": len(positions + indices)}],
        }
    ).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", positions + indices)]
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body


def chain(depth):
    return glb(
        1000, [{"mesh": 0, "translation": [0, 1, 0], "children": [n] if n < depth else []} for n in range(1, depth + 1)]
    )


def obj(triangles):
    points, faces = terrain(triangles)
    return "".join(
        [f"v {x:g} {y:g} {z:g}\n" for x, y, z in points] + [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces]
    ).encode()


def ply(triangles):
    points, faces = terrain(triangles)
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    return header.encode() + packed("<3f", points) + packed("<B3i", ((3, *face) for face in faces))


def stl(triangles):
    points, faces = terrain(triangles)
    return struct.pack("<80xI", len(faces)) + packed(
        "<12x9f2x", (points[a] + points[b] + points[c] for a, b, c in faces)
    )


def svg(shapes):
    paths = "".join(f'<path d="M{n % 400} {n // 400}q1 1 2 0z" stroke="red"/>' for n in range(shapes))
    return f'<svg viewBox="-2 -2 404 404">{paths}</svg>'.encode()


def scene(nodes):
    cubes = [{"name": f"cube {n}", "mesh": "cube", "translation": [n % 100, n // 100, 0]} for n in range(nodes)]
    return json.dumps({"version": 1, "nodes": cubes}).encode()


def nest(depth):
    return (
        '{"version":1,"nodes":[' + ('{"children":[' + '{"mesh":"cube"},' * 500) * depth + "{}" + "]}" * depth + "]}"
    ).encode()


def zipped(name, contents):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, contents)
    return file.getvalue()


def three_mf(triangles):
    points, faces = terrain(triangles)
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in points)
    corners = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in faces)
    mesh = f'<object id="1"><mesh><vertices>{vertices}</vertices><triangles>{corners}</triangles></mesh></object>'
    return zipped(
        "3D/3dmodel.model", f'<model><resources>{mesh}</resources><build><item objectid="1"/></build></model>'
    )


def collada(triangles):
    numbers, indices = (" ".join(str(number) for row in rows for number in row) for rows in terrain(triangles))
    return f"""<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">
        <float_array id="a">{numbers}</float_array><technique_common><accessor source="#a" stride="3"/></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="{triangles}"><input semantic="VERTEX" source="#v" offset="0"/><p>{indices}</p></triangles>
        </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
        <node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>""".encode()


def urdf(links):
    link = '<link name="l{}"><visual><geometry><box size="1 1 1"/></geometry></visual></link>'
    joint = '<joint name="j{0}" type="continuous"><parent link="l{0}"/><child link="l{1}"/></joint>'
    parts = [link.format(n) for n in range(links)] + [joint.format(n, n + 1) for n in range(links - 1)]
    return f'<robot name="chain">{"".join(parts)}</robot>'.encode()


def cloud(count):
    return ((n % 1000, n // 1000, n % 7) for n in range(count))


def las(count):
    header = struct.pack("<4s20x2B68xHIIBHI20x3d72x", b"LASF", 1, 2, 227, 227, 0, 0, 20, count, 0.01, 0.01, 0.01)
    return header + packed("<3i8x", cloud(count))


def pcd(count):
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {count}\nHEIGHT 1\nPOINTS {count}\nDATA ascii\n"
    return (header + "".join(f"{x} {y} {z}\n" for x, y, z in cloud(count))).encode()


def splat(count):
    return packed("<6f8B", ((*point, 1, 1, 1, 9, 9, 9, 255, 255, 128, 128, 128) for point in cloud(count)))


def nrrd(voxels):
    header = f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 500 200 {voxels // 100_000}\nencoding: gzip\n\n"
    return header.encode() + gzip.compress(bytes(range(250)) * (voxels // 250))


def cost(path, contents):
    """The least CPU seconds and peak KiB of three runs."""
    path.write_bytes(contents)
    command = ["time", "--format", "%U %S %M", sys.argv[1], "inspect", path]
    runs = [subprocess.run(command, capture_output=True, check=True).stderr.split()[-3:] for _ in range(3)]
    return min(float(user) + float(system) for user, system, _ in runs), min(int(peak) for *_, peak in runs)


CASES = [
    ("glb", glb, 200_000, "triangles"),
    ("obj", obj, 200_000, "triangles"),
    ("ply", ply, 200_000, "triangles"),
    ("stl", stl, 200_000, "triangles"),
    ("3mf", three_mf, 100_000, "triangles"),
    ("dae", collada, 200_000, "triangles"),
    ("zip", lambda triangles: zipped("a.obj", obj(triangles)), 200_000, "triangles"),
    ("urdf", urdf, 5_000, "links"),
    ("las", las, 500_000, "points"),
    ("pcd", pcd, 200_000, "points"),
    ("splat", splat, 200_000, "splats"),
    ("nrrd", nrrd, 10_000_000, "voxels"),
    ("svg", svg, 10_000, "paths"),
    ("json", scene, 50_000, "nodes"),
    ("json", nest, 100, "levels of 500 nodes"),
    ("glb", chain, 10_000, "levels of nodes"),
]

with tempfile.TemporaryDirectory() as folder:
    for extension, write, count, unit in CASES:
        small, large = (cost(Path(folder, f"a.{extension}"), write(size)) for size in (count, 10 * count))
        time, memory = (after / before for before, after in zip(small, large))
        print(f"| `.{extension}` | {count:,} to {10 * count:,} {unit} | {time:.1f}× | {memory:.1f}× |", flush=True)
        print(small, large, file=sys.stderr)

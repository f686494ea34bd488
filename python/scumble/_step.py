"""Turns STEP into GLB."""

from __future__ import annotations

import importlib.util
import json
import os
import pathlib
import re
import struct
import subprocess
import sys
import tempfile

from ._arrays import Path, shaped
from ._errors import FileError, MissingFileError


def read(path: Path) -> bytes:
    """The file's bytes."""
    if not os.path.isfile(path):
        raise MissingFileError(f"{os.fspath(path)}: file not found")
    return pathlib.Path(path).read_bytes()


def to_glb(path: Path, *, data: bytes | None = None, tolerance: float = 2e-4, angle: float = 15.0) -> bytes:
    """The file as GLB, in metres and with its own axes, with the assembly's tree, names and colours.

    Triangles stray from a surface by at most `tolerance` times the model's size, and turn by at most `angle` degrees.
    """
    for name, value in (("tolerance", tolerance), ("angle", angle)):
        if shaped(name, value, ()) <= 0:
            raise ValueError(f"{name}: it must be positive, not {value}")
    if importlib.util.find_spec("OCP") is None:
        raise FileError(f'{os.fspath(path)}: STEP needs OpenCASCADE; run `pip install "scumble[step]"`')
    with tempfile.TemporaryDirectory() as folder:
        # Alone in a folder, and with no byte order mark, which OpenCASCADE cannot read past.
        source, target = pathlib.Path(folder, "model.step"), pathlib.Path(folder, "model.glb")
        source.write_bytes((read(path) if data is None else data).removeprefix(b"\xef\xbb\xbf"))
        script = "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
        command = [pathlib.Path(__file__).with_name("_opencascade.py"), source, target, str(tolerance), str(angle)]
        paths = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        done = subprocess.run(
            [sys.executable, "-c", script, *map(str, command)], capture_output=True, cwd=folder, env=paths, check=False
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise FileError(f"{os.fspath(path)}: {cause or 'OpenCASCADE crashed on it'}")
        return _matte(target.read_bytes())


def metres_per_unit(step: bytes) -> float | None:
    """The unit of length that a file states, if it is a common one."""
    if found := re.search(rb"CONVERSION_BASED_UNIT\s*\(\s*'(INCH|FOOT)'", step, re.IGNORECASE):
        return 0.0254 if found[1].upper() == b"INCH" else 0.3048
    found = re.search(rb"SI_UNIT\s*\(\s*\.(MICRO|MILLI|CENTI)\.\s*,\s*\.METRE\.", step)
    return {b"MICRO": 1e-6, b"MILLI": 1e-3, b"CENTI": 1e-2}[found[1]] if found else None


def _matte(glb: bytes) -> bytes:
    """STEP has colours alone, and glTF's default for all else is rough metal."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document, rest = json.loads(glb[20 : 20 + length].decode(errors="replace")), glb[20 + length :]
    materials = document.setdefault("materials", [])
    materials.append({"pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.6, 0.6, 1]}, "doubleSided": True})
    for material in materials:
        material.setdefault("pbrMetallicRoughness", {}).update(metallicFactor=0, roughnessFactor=0.5)
    for mesh in document.get("meshes", []):
        for primitive in mesh["primitives"]:
            primitive.setdefault("material", len(materials) - 1)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest

"""The arrays of meshes and of points, as the scene file's keys."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array, numeric, shaped
from ._keys import Stored

#: Numbers by name, or one array, which is called "value".
Named: TypeAlias = Mapping[str, ArrayLike] | ArrayLike | None
_SCALAR_TYPES = {"uint8": "u8", "uint16": "u16", "float32": "f32"}


def centred(name: str, value: object, *, finite: bool = True) -> tuple[Array, Array | None]:
    """Positions in single precision. If that would blur them, as it does a survey's, also the origin that they are from."""
    array = numeric(name, value)
    array = shaped(name, array, (None, 3), np.float64 if array.dtype.itemsize > 4 else np.float32, finite=finite)
    first = array[:1024][np.isfinite(array[:1024]).all(axis=1)][:1]
    if array.dtype == np.float64 and np.abs(first).max(initial=0) > 1024:
        low, high = np.nanmin(array, axis=0), np.nanmax(array, axis=0)
        if np.abs(first).max() > 8 * (high - low).max():
            origin = np.round((low + high) / 2)
            return (array - origin).astype(np.float32), origin
    return _arrays.cast(name, array, np.float32, finite=finite), None


def scalars(name: str, given: Named, count: int) -> list[dict[str, Any]]:
    """Named numbers, each in its own type if a scene has that, and else in double precision."""
    listed = []
    for key, value in ({} if given is None else given if isinstance(given, Mapping) else {"value": given}).items():
        array = numeric(f"{name}[{key!r}]", value)
        kind = _SCALAR_TYPES.get(array.dtype.name, "f64")
        array = shaped(f"{name}[{key!r}]", array, (count,), "f8" if kind == "f64" else array.dtype.name, finite=False)
        listed.append({"name": key, "type": kind, "values": Stored(array)})
    return listed


def marks(positions: Array, colors: object, sizes: tuple[str, object], named: Named) -> dict[str, Any]:
    """The vertices of points, lines or particles. `sizes` has its name first."""
    count, (key, own) = len(positions), sizes
    return {
        "positions": Stored(positions),
        "colors": None if colors is None else Stored(_arrays.colors("colors", colors, (count,))),
        key: None if own is None else Stored(_arrays.spread(key, own, (count,))),
        "scalars": scalars("scalars", named, count),
    }


def triangles(faces: object, vertices: int) -> Array:
    """Faces of any one number of corners, cut into fans."""
    if faces is None and vertices % 3:
        raise ValueError(f"faces: without them, every three vertices are a triangle, but there are {vertices}")
    array = np.arange(vertices) if faces is None else numeric("faces", faces)
    array = array.reshape(-1, 3) if array.ndim == 1 and array.size % 3 == 0 else array
    if array.ndim != 2 or array.shape[1] < 3:
        raise ValueError(f"faces: the shape must be (N, 3), or (N, 4) for quads, not {array.shape}")
    array = _arrays.cast("faces", array, np.uint32)
    if array.size and array.max() >= vertices:
        raise ValueError(f"faces: they name vertex {array.max()}, but there are {vertices}")
    fans = [(0, corner, corner + 1) for corner in range(1, array.shape[1] - 1)]
    return array if len(fans) == 1 else np.ascontiguousarray(array[:, fans].reshape(-1, 3))


def smooth_normals(positions: Array, faces: Array) -> Array:
    """The mean of the faces around each vertex, by their areas."""
    a, b, c = positions.astype(np.float64)[faces.T]
    weights = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(faces.ravel(), column, len(positions)) for column in weights.T], axis=1)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300), np.float32)


def mesh(
    positions: Array,
    faces: object,
    *,
    normals: object = None,
    uvs: object = None,
    colors: object = None,
    face_colors: object = None,
    named: Named = None,
    face_scalars: Named = None,
    smooth: bool = False,
) -> dict[str, Any]:
    """A mesh of triangles."""
    count, indices = len(positions), triangles(faces, len(positions))
    columns = {
        "positions": positions,
        "normals": None if normals is None else shaped("normals", normals, (count, 3)),
        "uvs": None if uvs is None else shaped("uvs", uvs, (count, 2)),
        "colors": None if colors is None else _arrays.colors("colors", colors, (count,)),
    }
    if smooth and normals is None:
        columns["normals"] = smooth_normals(positions, indices)
    given = len(indices) if faces is None or np.ndim(numeric("faces", faces)) == 1 else len(numeric("faces", faces))
    of_faces = scalars("face_scalars", face_scalars, given)
    for own in of_faces:
        own["values"] = Stored(np.repeat(own["values"].array, len(indices) // max(given, 1)))
    if face_colors is not None:
        if colors is not None or named is not None:
            raise TypeError("face_colors: they give each face vertices of its own, and so exclude colors and scalars")
        columns = {key: None if column is None else column[indices.ravel()] for key, column in columns.items()}
        columns["colors"] = np.repeat(
            _arrays.colors("face_colors", face_colors, (given,)), indices.size // max(given, 1), axis=0
        )
        indices = np.arange(indices.size, dtype=np.uint32)
    keys = {key: Stored(column) for key, column in columns.items() if column is not None}
    return {
        **keys,
        "indices": Stored(indices.ravel()),
        "scalars": scalars("scalars", named, count),
        "face_scalars": of_faces,
    }

"""MuJoCo's geoms as triangles."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .._arrays import Array
from .._geometry import smooth_normals

PLANE, HEIGHT_FIELD, SPHERE, CAPSULE, ELLIPSOID, CYLINDER, BOX, MESH, SDF = range(9)
#: The sides of a circle, whose middles then lie 0.2% of the radius within it.
_SIDES = 48


class Shape(NamedTuple):
    """In the geom's own frame."""

    vertices: Array
    faces: Array
    #: None for flat faces.
    normals: Array | None = None
    uvs: Array | None = None


def of_geom(model: Any, geom: int) -> Shape:
    """Any kind of geom."""
    kind, size, number = model.geom_type[geom], model.geom_size[geom], model.geom_dataid[geom]
    if kind in (MESH, SDF):
        return _mesh(model, number)
    if kind == HEIGHT_FIELD:
        return _height_field(model, number)
    if kind == PLANE:
        half = np.where(size[:2] > 0, size[:2], model.vis.map.zfar * model.stat.extent)
        return Shape(np.array([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]]) * (*half, 0), _grid(2, 2))
    if kind == BOX:
        corners = np.array([(x, y, z) for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)])
        quads = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])
        return Shape(corners * size, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
    if kind == CYLINDER:
        outline = np.array([(0, -1), (1, -1), (1, -1), (1, 1), (1, 1), (0, 1)]) * size[:2]
        return _revolved(outline, np.array([(0, -1), (0, -1), (1, 0), (1, 0), (0, 1), (0, 1)]))
    # Two half circles, which meet at the equator unless they are a capsule's ends.
    quarter = np.linspace(0, np.pi / 2, _SIDES // 4 + 1)
    latitudes = np.concatenate([quarter - np.pi / 2, quarter])
    normals = np.stack([np.cos(latitudes).round(15), np.sin(latitudes)], axis=1)
    if kind == CAPSULE:
        return _revolved(normals * size[0] + np.repeat([(0, -size[1]), (0, size[1])], len(quarter), axis=0), normals)
    ball, radii = _revolved(normals, normals), size if kind == ELLIPSOID else size[:1]
    stretched = ball.vertices / radii
    return Shape(ball.vertices * radii, ball.faces, stretched / np.linalg.norm(stretched, axis=1, keepdims=True))


def _grid(rows: int, columns: int) -> Array:
    """The triangles of a grid, which are cut as those of MuJoCo's height fields are."""
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(first + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)


def _revolved(outline: Array, normals: Array) -> Shape:
    """Sweeps radii and heights, from the bottom up, about Z."""
    angles = np.arange(_SIDES + 1) % _SIDES * (2 * np.pi / _SIDES)

    def swept(rows: Array) -> Array:
        radius, height = rows[:, :1], rows[:, 1:]
        return np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height), axis=-1).reshape(
            -1, 3
        )

    vertices, faces = swept(outline), _grid(len(outline), _SIDES + 1)
    a, b, c = vertices[faces.T]
    return Shape(vertices, faces[np.cross(b - a, c - a).any(axis=1)], swept(normals))


def _height_field(model: Any, number: int) -> Shape:
    rows, columns, (half_x, half_y, top, base) = (
        model.hfield_nrow[number],
        model.hfield_ncol[number],
        model.hfield_size[number],
    )
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    heights = model.hfield_data[model.hfield_adr[number] :][: rows * columns] * top
    ground, faces = np.stack([x.ravel(), y.ravel(), heights], axis=1), _grid(rows, columns)
    # The rim, anticlockwise, with walls down to a floor.
    index = np.arange(rows * columns).reshape(rows, columns)
    edges = [
        (index[0], (0, -1, 0)),
        (index[:, -1], (1, 0, 0)),
        (index[-1, ::-1], (0, 1, 0)),
        (index[::-1, 0], (-1, 0, 0)),
    ]
    lowered = ground * (1, 1, 0) - (0, 0, base)
    parts = [(ground, faces, smooth_normals(ground, faces))]
    parts += [
        (np.vstack([lowered[edge], ground[edge]]), _grid(2, len(edge)), np.array(normal)) for edge, normal in edges
    ]
    parts.append((lowered[index[[-1, -1, 0, 0], [0, -1, 0, -1]]], _grid(2, 2), np.array((0, 0, -1))))
    starts = np.cumsum([0] + [len(part[0]) for part in parts])
    return Shape(
        np.vstack([part[0] for part in parts]),
        np.vstack([part[1] + start for part, start in zip(parts, starts, strict=False)]),
        np.vstack([np.broadcast_to(part[2], part[0].shape) for part in parts]),
    )


def _mesh(model: Any, number: int) -> Shape:
    own = slice(model.mesh_faceadr[number], model.mesh_faceadr[number] + model.mesh_facenum[number])
    has_uvs = model.mesh_texcoordadr[number] >= 0
    vertex = model.mesh_face[own] + model.mesh_vertadr[number]
    normal = model.mesh_facenormal[own] + model.mesh_normaladr[number]
    uv = model.mesh_facetexcoord[own] + model.mesh_texcoordadr[number] if has_uvs else np.zeros_like(vertex)
    a, b, c = model.mesh_vert[vertex.T]
    flat = np.cross(b - a, c - a)
    flat /= np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-30)
    # MuJoCo keeps an edge sharp where a vertex's normal strays far from the face's.
    is_sharp = np.einsum("fci,fi->fc", model.mesh_normal[normal], flat) < 0.8
    normal = np.where(is_sharp, len(model.mesh_normal) + np.arange(len(flat))[:, None], normal)
    corners, faces = np.unique(np.stack([vertex, normal, uv], axis=-1).reshape(-1, 3), axis=0, return_inverse=True)
    normals = np.vstack([model.mesh_normal, flat])[corners[:, 1]]
    return Shape(
        model.mesh_vert[corners[:, 0]],
        faces.reshape(-1, 3),
        normals,
        model.mesh_texcoord[corners[:, 2]] if has_uvs else None,
    )

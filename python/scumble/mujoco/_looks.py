"""MuJoCo's materials and textures."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._arrays import Array, linear
from .._assets import Material, Texture
from .._options import MaterialOptions
from .._scene import Scene
from ._shapes import BOX, CAPSULE, CYLINDER, ELLIPSOID, HEIGHT_FIELD, MESH, PLANE, SDF, Shape

_FLAT, _CUBE, SKY = range(3)
#: MuJoCo's roles of a texture.
_RGB, _OCCLUSION, _ROUGHNESS, _METALLIC, _NORMAL, _OPACITY, _EMISSIVE, _RGBA, _ORM = range(1, 10)
#: A geom of this colour shows its material's.
_UNSET = (0.5, 0.5, 0.5, 1.0)
#: For each face of an OpenGL cube map, the directions that go right and down in its image.
_CUBE_AXES = np.array(
    [
        [(0, 0, -1), (0, -1, 0)],
        [(0, 0, 1), (0, -1, 0)],
        [(1, 0, 0), (0, 0, 1)],
        [(1, 0, 0), (0, 0, -1)],
        [(1, 0, 0), (0, -1, 0)],
        [(-1, 0, 0), (0, -1, 0)],
    ]
)


def pixels(model: Any, texture: int) -> Array:
    """A texture's image. That of a cube is one face, or its six from top to bottom."""
    shape = int(model.tex_height[texture]), int(model.tex_width[texture]), int(model.tex_nchannel[texture])
    return np.asarray(model.tex_data[model.tex_adr[texture] :][: np.prod(shape)]).reshape(shape)


def color(model: Any, geom: int) -> Array:
    """A geom's colour, as sRGB with alpha."""
    own, material = model.geom_rgba[geom], model.geom_matid[geom]
    return np.asarray(model.mat_rgba[material] if material >= 0 and tuple(own) == _UNSET else own)


class Looks:
    """Adds each texture and material of a model to a scene once."""

    def __init__(self, model: Any, scene: Scene) -> None:
        self._model, self._scene = model, scene
        self._textures: dict[int, Texture] = {}
        self._materials: dict[tuple[float, ...], Material] = {}

    def material(self, geom: int) -> Material:
        """That of a geom."""
        number, rgba = int(self._model.geom_matid[geom]), color(self._model, geom)
        if (key := (number, *rgba)) not in self._materials:
            options: MaterialOptions = {"color": linear(rgba), "roughness": 0.6}
            if number >= 0:
                options.update(self._of_material(number, linear(rgba)))
            self._materials[key] = self._scene.add_material(**options)
        return self._materials[key]

    def _of_material(self, number: int, rgba: Array) -> MaterialOptions:
        model, roles = self._model, self._model.mat_texid[number]
        slots = {
            _RGB: "color",
            _RGBA: "color",
            _NORMAL: "normal",
            _EMISSIVE: "emissive",
            _ORM: "metallic_roughness",
            _OCCLUSION: "occlusion",
        }
        textures = {slot: self._texture(roles[role]) for role, slot in slots.items() if roles[role] >= 0}
        # Blinn and Phong's exponent of 128 times the shininess makes as wide a highlight as this roughness.
        roughness = (
            model.mat_roughness[number]
            if model.mat_roughness[number] >= 0
            else (1 + 64 * model.mat_shininess[number]) ** -0.25
        )
        options: MaterialOptions = {
            "name": model.mat(number).name,
            "textures": textures,
            "metallic": float(np.clip(model.mat_metallic[number], 0, 1)),
            "roughness": float(np.clip(roughness, 0, 1)),
            "specular": float(np.clip(model.mat_specular[number], 0, 1)),
            "emissive": np.ones(3) if "emissive" in textures else rgba[:3] * max(model.mat_emission[number], 0),
        }
        if roles[_RGBA] >= 0:
            options["alpha_mode"] = "blend"
        return options

    def _texture(self, number: int) -> dict[str, Any]:
        if number not in self._textures:
            self._textures[number] = self._scene.add_texture(pixels(self._model, number))
        return {"image": self._textures[number], "wrap": "repeat" if self._model.tex_type[number] == _FLAT else "clamp"}

    def mapped(self, geom: int, shape: Shape) -> Shape:
        """A geom's shape, with the texture coordinates that MuJoCo would make up for it."""
        model, material = self._model, self._model.geom_matid[geom]
        texture = next((it for it in model.mat_texid[material][_RGB:] if it >= 0), None) if material >= 0 else None
        if texture is None or (shape.uvs is not None and model.tex_type[texture] == _FLAT):
            return shape
        kind, size = model.geom_type[geom], model.geom_size[geom]
        if kind in (CAPSULE, CYLINDER):
            size = size[[0, 0, 1]] + (0, 0, size[0] * (kind == CAPSULE))
        elif kind not in (PLANE, HEIGHT_FIELD, ELLIPSOID, BOX, MESH, SDF):
            size = size[[0, 0, 0]]
        is_metric = model.mat_texuniform[material] or (kind in (MESH, SDF) and model.tex_type[texture] == _CUBE)
        points = shape.vertices if is_metric else shape.vertices / np.where(size > 0, size, 1)
        if model.tex_type[texture] == _FLAT:
            return shape._replace(uvs=points[:, :2] * model.mat_texrepeat[material] * (0.5, -0.5) - 0.5)
        return _on_cube(shape, points, model.tex_width[texture], model.tex_height[texture] // model.tex_width[texture])


def _on_cube(shape: Shape, directions: Array, side: int, images: int) -> Shape:
    """Puts each triangle on the face of a cube that its middle lies on."""
    corners = directions[shape.faces]
    middles = corners.mean(axis=1)
    axis = np.abs(middles).argmax(axis=1)
    face = 2 * axis + (np.take_along_axis(middles, axis[:, None], 1)[:, 0] < 0)
    depth = np.maximum(np.abs(np.take_along_axis(corners, axis[:, None, None], 2)), 1e-9)
    uvs = np.clip(np.einsum("fci,fji->fcj", corners, _CUBE_AXES[face]) / depth / 2 + 0.5, 0.5 / side, 1 - 0.5 / side)
    uvs[..., 1] = (uvs[..., 1] + face[:, None] % images) / images
    order = shape.faces.ravel()
    normals = None if shape.normals is None else shape.normals[order]
    return Shape(shape.vertices[order], np.arange(len(order)).reshape(-1, 3), normals, uvs.reshape(-1, 2))

"""Meshes, materials and textures, which any number of nodes may share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _geometry, _native
from ._arrays import Array, ImageLike, shaped
from ._errors import warn
from ._handle import Handle
from ._keys import Keys
from ._options import MaterialOptions, check

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._scene import Scene


class Texture(Handle[_native.TextureId]):
    """An image in a scene, from `Scene.add_texture`."""

    __slots__ = ()

    def write(self, image: ImageLike, corner: tuple[int, int] | None = None) -> None:
        """Replaces its pixels, or with the x and y of a top left `corner` only some."""
        pixels = _arrays.image("image", image)
        if corner is None:
            self.scene._native.put_texture(pixels, self._id)
        else:
            self.scene._native.write_texture(self._id, shaped("corner", corner, (2,), np.uint32).tolist(), pixels)


class Mesh(Handle[_native.MeshId]):
    """Vertices and faces, from `Node.mesh`. Pass it to `Scene.add_mesh` to show it again at no cost in memory."""

    __slots__ = ()

    @property
    def vertices(self) -> Array:
        """A copy of its positions, N x 3."""
        return self.scene._native.mesh_vertices(self._id).reshape(-1, 3)

    @property
    def faces(self) -> Array:
        """A copy of its triangles, N x 3."""
        indices, corners = self.scene._native.mesh_indices(self._id)
        return indices.reshape(-1, corners)

    def write(
        self,
        vertices: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        first: int = 0,
    ) -> None:
        """Overwrites attributes of its vertices from `first` on, at the cost of those alone."""
        given = (("vertices", vertices, 3), ("normals", normals, 3), ("uvs", uvs, 2))
        columns = [
            None if value is None else shaped(name, value, (None, width)).ravel() for name, value, width in given
        ]
        columns.append(None if colors is None else _arrays.colors("colors", colors, np.shape(colors)[:1]).ravel())
        self.scene._native.write_vertices(self._id, _arrays.whole("first", first), columns)

    def replace(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        smooth: bool = False,
    ) -> None:
        """Gives it another shape, wherever it is shown. The arguments are those of `Scene.add_mesh`."""
        positions = shaped("vertices", vertices, (None, 3))
        keys = Keys(_geometry.mesh(positions, faces, normals=normals, uvs=uvs, colors=colors, smooth=smooth))
        warn(keys.read(lambda keys: self.scene._native.put_mesh(self._id, keys))[1])


class Material(Handle[_native.MaterialId]):
    """How a surface looks, from `Scene.add_material` or `Node.material`."""

    __slots__ = ()

    def update(self, **options: Unpack[MaterialOptions]) -> None:
        """Replaces the values that are named, for every node that has it."""
        put_material(self.scene, options, self._id)

    @property
    def name(self) -> str | None:
        """Its name."""
        return self.scene._native.material_facts(self._id)["name"]

    @property
    def color(self) -> Array:
        """Its colour, as linear RGBA."""
        return np.array(self.scene._native.material_facts(self._id)["color"], np.float32)

    @property
    def metallic(self) -> float:
        """From 0 to 1."""
        return self.scene._native.material_facts(self._id)["metallic"]

    @property
    def roughness(self) -> float:
        """From 0 to 1."""
        return self.scene._native.material_facts(self._id)["roughness"]


def texture_keys(scene: Scene, name: str, value: Any) -> dict[str, Any] | None:
    """A texture, an image, or a dict with one as "image"."""
    keys = dict(value) if isinstance(value, Mapping) else {"image": value}
    image = keys.pop("image", None)
    if value is None:
        return None
    return {
        **keys,
        "index": image._id
        if isinstance(image, Texture)
        else scene._native.put_texture(_arrays.image(name, image), None),
    }


def put_material(
    scene: Scene, options: Mapping[str, Any], changed: _native.MaterialId | None = None
) -> _native.MaterialId:
    """Adds a material, or changes one."""
    check(options, MaterialOptions)
    keys = dict(options)
    slots = {slot: texture_keys(scene, f"textures[{slot!r}]", it) for slot, it in (keys.get("textures") or {}).items()}
    keys["textures"] = {"color": texture_keys(scene, "texture", keys.pop("texture", None)), **slots}
    if keys.get("shader") is not None:
        keys["shader"] = {"source": keys["shader"]}
    material, warnings = Keys(keys).read(lambda keys: scene._native.put_material(changed, keys))
    warn(warnings)
    return material


def material_id(scene: Scene, material: Material | Mapping[str, Any] | None, **more: Any) -> _native.MaterialId:
    """A material of the scene's, or a new one from a dict and whichever other keywords are not None."""
    more = {name: value for name, value in more.items() if value is not None}
    if isinstance(material, Material):
        for name in more:
            raise TypeError(
                f"{name}: it cannot be given beside a Material, which others may share; use tint, or a dict"
            )
        return material._id
    if not isinstance(material, Mapping | None):
        raise TypeError(f"material: it must be a Material or a dict, not a {type(material).__name__}")
    return put_material(scene, {**(material or {}), **more})

"""Reads trimesh's objects by their attributes, so that it is no dependency."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _arrays

_SLOTS = {
    "baseColorTexture": "color",
    "metallicRoughnessTexture": "metallic_roughness",
    "normalTexture": "normal",
    "occlusionTexture": "occlusion",
    "emissiveTexture": "emissive",
}


def is_scene(value: object) -> bool:
    """Whether it is a `trimesh.Scene`."""
    return hasattr(value, "graph") and hasattr(value, "geometry")


def placed(scene: Any) -> Iterator[tuple[str, str, Any]]:
    """Each node that shows something: its name, that of its geometry, and its matrix."""
    for name in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[name]
        yield str(name), geometry, matrix


def arguments(mesh: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """A mesh's attributes, and its material."""
    attributes: dict[str, Any] = {"faces": mesh.faces}
    # Asking would work them out, and round every edge.
    if "vertex_normals" in getattr(mesh, "_cache", ()):
        attributes["normals"] = mesh.vertex_normals
    visual = getattr(mesh, "visual", None)
    if visual is None or visual.kind is None:
        return attributes, {}
    if visual.kind != "texture":
        key, colors = (
            ("colors", visual.vertex_colors) if visual.kind == "vertex" else ("face_colors", visual.face_colors)
        )
        return {**attributes, key: colors}, {"alpha_mode": "blend"} if (colors[:, 3] < 255).any() else {}
    if visual.uv is not None and len(visual.uv):
        attributes["uvs"] = np.asarray(visual.uv) * (1, -1) + (0, 1)
    if "color" in visual.vertex_attributes:
        colors = np.asarray(visual.vertex_attributes["color"])
        attributes["colors"] = colors / np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else colors
    return attributes, _material(visual.material, has_uvs="uvs" in attributes)


def _material(material: Any, *, has_uvs: bool) -> dict[str, Any]:
    if not hasattr(material, "baseColorFactor"):
        image = material.image if has_uvs else None
        # A material that is only an image is given a dark grey, which trimesh itself does not show.
        return {"texture": image} if image is not None else {"color": _arrays.colors("color", material.diffuse)}
    factor, mode = material.baseColorFactor, (material.alphaMode or "opaque").lower()
    return {
        "name": material.name,
        "color": None if factor is None else np.asarray(factor) / 255,
        "metallic": 1.0 if material.metallicFactor is None else material.metallicFactor,
        "roughness": 1.0 if material.roughnessFactor is None else material.roughnessFactor,
        "emissive": material.emissiveFactor,
        "double_sided": bool(material.doubleSided),
        "alpha_mode": mode,
        "alpha_cutoff": material.alphaCutoff if mode == "mask" else None,
        "textures": {slot: getattr(material, key) for key, slot in _SLOTS.items() if has_uvs},
    }

"""Nodes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _fields, _native
from ._arrays import Array, Color, shaped, spread
from ._assets import Material, Mesh, material_id
from ._camera import Camera
from ._errors import warn
from ._handle import Handle, ids
from ._keys import Keys
from ._options import ColorMap, ColorMapOptions, MaterialOptions, NodeOptions, Settings, VolumeMode, check

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._scene import Scene


def parent_id(parent: Node | None) -> _native.NodeId | None:
    """None stands for the top of the scene."""
    return None if parent is None else ids("parent", [parent], Node)[0]


def node_keys(scene: Scene, options: Mapping[str, Any]) -> dict[str, Any]:
    """A node's options as the scene file has them, without its parent."""
    check(options, NodeOptions)
    keys = {name: value for name, value in options.items() if name != "parent" and value is not None}
    for name, order in (("quat_xyzw", [0, 1, 2, 3]), ("quat_wxyz", [1, 2, 3, 0])):
        if name in keys:
            quaternion = shaped(name, keys.pop(name), (4,), np.float64)[order]
            if not quaternion.any() or keys.keys() & {"rotation", "matrix", "look_at"}:
                raise ValueError(f"{name}: it must not be zero, nor be given beside another rotation or a matrix")
            keys["rotation"] = quaternion / np.linalg.norm(quaternion)
    if "matrix" in keys:
        keys["matrix"] = np.vstack([_arrays.matrices("matrix", keys["matrix"])[:3], (0, 0, 0, 1)]).T.ravel()
    if "scale" in keys:
        keys["scale"] = spread("scale", keys["scale"], (3,))
    if isinstance(keys.get("overrides"), Mapping) and keys["overrides"].get("material") is not None:
        keys["overrides"] = {**keys["overrides"], "material": material_id(scene, keys["overrides"]["material"])}
    return keys


def _node_at(scene: Scene, place: int) -> Node:
    return Node(scene, scene._order()[0][place])


class Node(Handle[_native.NodeId]):
    """One thing in a scene, with its children. The arrays that it gives are copies."""

    __slots__ = ()

    def update(self, **options: Unpack[NodeOptions]) -> None:
        """Replaces the values that are named."""
        self._change(node_keys(self.scene, options))
        if "parent" in options:
            self.parent = options["parent"]

    def _change(self, keys: Mapping[str, Any]) -> None:
        warn(Keys(keys).read(lambda keys: self.scene._native.change_node(self._id, keys))[1])

    def replace(self, **content: Settings | str) -> None:
        """Makes it something else, given as in the scene file: `light={"point": {"intensity": 9}}`, `text="done"`."""
        self._change(content)

    def remove(self) -> None:
        """Takes it out of its scene, with all below it."""
        self.scene._native.remove(self._id)

    def copy(self, **options: Unpack[NodeOptions]) -> Node:
        """Adds a copy of it and all below it, which shares their meshes and materials, and then updates that."""
        node_keys(self.scene, options)
        node = Node(
            self.scene, self.scene._native.clone_subtree(self._id, parent_id(options.get("parent", self.parent)))
        )
        node.update(**options)
        return node

    def walk(self) -> Iterator[Node]:
        """It and all below it, depth first."""
        return iter(self.scene._nodes(self.scene._native.subtree(self._id)))

    def find(self, name: str) -> Node | None:
        """The first node with this name, among it and all below it."""
        return next((node for node in self.walk() if node.name == name), None)

    def set_instances(
        self,
        places: ArrayLike | None,
        *,
        tints: ArrayLike | None = None,
        visible: ArrayLike | None = None,
        instance_labels: ArrayLike | None = None,
        class_labels: ArrayLike | None = None,
    ) -> None:
        """Shows copies in its place, at N x 3 positions or N x 4 x 4 matrices within it. None shows it once again."""
        if places is None:
            return self.scene._native.set_instances(self._id, None)
        array = _arrays.numeric("places", places)
        if array.ndim < 3:
            positions = shaped("places", array, (None, 3), np.float64)
            array = np.tile(np.eye(4), (len(positions), 1, 1))
            array[:, :3, 3] = positions
        count = array.shape[:1]
        given = {"visible": visible, "instance_labels": instance_labels, "class_labels": class_labels}
        numbers = [None if value is None else spread(name, value, count, np.uint32) for name, value in given.items()]
        colors = None if tints is None else _arrays.colors("tints", tints, count).ravel()
        self.scene._native.set_instances(self._id, (_arrays.matrices("places", array, count).ravel(), colors, numbers))

    def color_by(self, scalars: str | None = None, **options: Any) -> None:
        """Colours it and all below it by the scalars of a name, or by "height". It takes the other `ColorMapOptions` too.

        What is not named stays, so a new `range` uploads none of the values.
        """
        self._change_color_map(cast("ColorMapOptions", {"scalars": scalars, **options}))

    def _change_color_map(self, given: ColorMap) -> None:
        Keys(_fields.color_map(given) or {}).read(lambda keys: self.scene._native.change_color_map(self._id, keys))

    @property
    def color_map(self) -> ColorMapOptions | None:
        """A copy of the first map that it or a node below it is drawn with. Assign None for their own colours."""
        keys = self.scene._native.color_map(self._id)
        return None if keys is None else cast("ColorMapOptions", json.loads(keys))

    @color_map.setter
    def color_map(self, given: ColorMap | None) -> None:
        if given is None:
            self.scene._native.change_color_map(self._id, None)
        else:
            self._change_color_map(given)

    def update_volume(
        self,
        *,
        mode: VolumeMode | None = None,
        color_map: ColorMap | None = None,
        opacity: ArrayLike | None = None,
        level: float | None = None,
        slice_normal: ArrayLike | None = None,
        slice_position: float | None = None,
        lit: bool | None = None,
    ) -> None:
        """Replaces the settings that are named, in its volume and any below it. They are those of `Scene.add_volume`."""
        keys = {"mode": mode, "color_map": _fields.color_map(color_map), "opacity": _fields.opacity(opacity)}
        more = {"level": level, "slice_normal": slice_normal, "slice_position": slice_position, "lit": lit}
        Keys({**keys, **more}).read(lambda keys: self.scene._native.change_volumes(self._id, keys))

    def append_points(self, points: ArrayLike, colors: ArrayLike | None = None, sizes: ArrayLike | None = None) -> None:
        """Adds to its points, in its own space, at the cost of the new ones alone."""
        positions = shaped("points", points, (None, 3), finite=False)
        own_colors = None if colors is None else _arrays.colors("colors", colors, positions.shape[:1]).ravel()
        own_sizes = None if sizes is None else spread("sizes", sizes, positions.shape[:1])
        self.scene._native.append_points(self._id, positions.ravel(), own_colors, own_sizes)

    @property
    def name(self) -> str | None:
        """Its name, which need not be unique."""
        return self.scene._native.facts(self._id)["name"]

    @name.setter
    def name(self, name: str) -> None:
        self.update(name=name)

    @property
    def kind(self) -> str:
        """What it is, such as "mesh" or "light"."""
        return self.scene._native.facts(self._id)["kind"]

    @property
    def parent(self) -> Node | None:
        """None at the top of the scene. Under another parent, it keeps its own matrix."""
        parent = self.scene._native.parent(self._id)
        return None if parent is None else Node(self.scene, parent)

    @parent.setter
    def parent(self, parent: Node | None) -> None:
        self.scene._native.set_parent(self._id, parent_id(parent))

    @property
    def children(self) -> list[Node]:
        """In their order."""
        return self.scene._nodes(self.scene._native.children(self._id))

    @property
    def matrix(self) -> Array:
        """Its 4 x 4 transform within its parent. It is read-only: assign another."""
        return self._matrix(in_world=False)

    @matrix.setter
    def matrix(self, matrix: ArrayLike) -> None:
        self.scene._native.set_matrices([self._id], _arrays.matrices("matrix", matrix).ravel())

    @property
    def world_matrix(self) -> Array:
        """Its 4 x 4 transform in the world."""
        return self._matrix(in_world=True)

    def _matrix(self, *, in_world: bool) -> Array:
        matrix = self.scene._native.matrices([self._id], in_world).reshape(4, 4)
        # Writing into a copy would do nothing, in silence.
        matrix.flags.writeable = False
        return matrix

    @property
    def translation(self) -> Array:
        """Its position within its parent."""
        return self.matrix[:3, 3]

    @translation.setter
    def translation(self, translation: ArrayLike) -> None:
        matrix = self.matrix.copy()
        matrix[:3, 3] = shaped("translation", translation, (3,), np.float64)
        self.matrix = matrix

    @property
    def visible(self) -> bool:
        """If false, it and all below it are left out."""
        return self.scene._native.facts(self._id)["visible"]

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.scene.set_visibilities(self, visible)

    @property
    def tint(self) -> Array:
        """A colour that multiplies its material's, as linear RGBA."""
        return np.array(self.scene._native.facts(self._id)["tint"], np.float32)

    @tint.setter
    def tint(self, tint: Color) -> None:
        self.scene._native.set_tints([self._id], _arrays.colors("tint", tint))

    @property
    def instance_label(self) -> int | None:
        """Your own number for the object. With None, it has its parent's."""
        return self.scene._native.facts(self._id)["instance_label"]

    @instance_label.setter
    def instance_label(self, label: int) -> None:
        self.update(instance_label=label)

    @property
    def class_label(self) -> int | None:
        """Your own number for its class. With None, it has its parent's."""
        return self.scene._native.facts(self._id)["class_label"]

    @class_label.setter
    def class_label(self, label: int) -> None:
        self.update(class_label=label)

    @property
    def instance_count(self) -> int | None:
        """How many copies it shows; None if it has no instances."""
        return self.scene._native.facts(self._id)["instance_count"]

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of its facts, such as glTF's extras."""
        return dict(json.loads(self.scene._native.metadata(self._id)) or {})

    @property
    def bounds(self) -> Array | None:
        """The lowest and highest corner of the box around it and all below it, in the world; None if nothing shows."""
        bounds = self.scene._native.bounds(self._id)
        return None if bounds is None else np.array(bounds)

    @property
    def parts(self) -> list[tuple[Mesh | None, Material]]:
        """Each of its meshes with its material. A shape has a material alone."""
        parts = self.scene._native.parts(self._id)
        return [(mesh and Mesh(self.scene, mesh), Material(self.scene, material)) for mesh, material in parts]

    @property
    def mesh(self) -> Mesh | None:
        """The mesh of its first part."""
        return next((mesh for mesh, _ in self.parts), None)

    @property
    def material(self) -> Material | None:
        """The material of its first part. One that is set replaces all its parts', or on an empty node all below it."""
        return next((material for _, material in self.parts), None)

    @material.setter
    def material(self, material: Material | MaterialOptions) -> None:
        self.scene._native.set_material(self._id, material_id(self.scene, material))

    @property
    def points(self) -> Array:
        """The N x 3 positions of its points, lines or particles, in its own space."""
        return self.scene._native.positions(self._id).reshape(-1, 3)

    @property
    def scalars(self) -> dict[str, Array]:
        """The named numbers of its vertices, such as a scan's intensity."""
        return dict(self.scene._native.scalars(self._id))

    @property
    def camera(self) -> Camera:
        """The camera that it carries, where it is now."""
        return Camera._of(self.scene._native.camera(self._id))

    def __reduce__(self) -> tuple[Any, ...]:
        place = self.scene._order()[1].get(self._id)
        if place is None:
            raise ValueError("a node that has been removed does not pickle")
        return _node_at, (self.scene, place)

    def __repr__(self) -> str:
        return f"<Node {self.name!r}, {self.kind}>" if self in self.scene else "<Node, removed>"

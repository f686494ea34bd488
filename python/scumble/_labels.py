"""What queries give, and the files of data sets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _arrays, _native
from ._arrays import Array, Path
from ._node import Node
from ._options import expect

if TYPE_CHECKING:
    from ._scene import Scene


@dataclass(frozen=True, eq=False)
class Hit:
    """A surface under a pixel."""

    node: Node
    #: Which of the node's instances.
    instance: int | None
    id: int
    instance_label: int
    class_label: int
    #: In the world, in double precision.
    position: Array
    normal: Array
    depth: float
    #: Its x and y.
    pixel: tuple[int, int]
    #: The number of a point, a line's segment, a splat or a voxel.
    primitive: int | None
    triangle: int | None
    #: That of the volume there, or of the scalars that colour the node, or else of its first.
    value: float | None
    #: The weights of the triangle's corners.
    barycentrics: tuple[float, float, float] | None
    #: The mesh's texture coordinates there.
    uv: tuple[float, float] | None


def wrapped(scene: Scene, facts: Mapping[str, Any], **shapes: tuple[int, ...]) -> dict[str, Any]:
    """Native facts, with their node as a `Node` and some as arrays."""
    arrays = {name: np.reshape(facts[name], shape) for name, shape in shapes.items()}
    return {**facts, "node": Node(scene, facts["node"]), **arrays}


@dataclass(frozen=True, eq=False)
class Scan:
    """What each ray of a lidar met, in the shape of the rays."""

    #: In the world; NaN for nothing.
    position: Array
    normal: Array
    #: Infinity for nothing.
    distance: Array
    ids: Array
    instance_labels: Array
    class_labels: Array


@dataclass(frozen=True, eq=False)
class SeenObject:
    """All that has one instance label, or else one node or instance."""

    node: Node
    instance: int | None
    name: str | None
    instance_label: int
    class_label: int
    #: Its 4 x 4 pose in the world, without scale.
    matrix: Array
    #: The lowest and highest corner of its box, within that pose.
    bounds: Array
    #: The x, y, width and height of its pixels; None if it is hidden.
    image_box: tuple[int, int, int, int] | None
    visible_fraction: float
    _among: Objects = field(repr=False)
    _index: int = field(repr=False)

    @property
    def mask(self) -> Array:
        """Where it is seen."""
        return self._among._mask(self._index, is_unoccluded=False)

    @property
    def unoccluded_mask(self) -> Array:
        """Where it would be seen if it were alone."""
        return self._among._mask(self._index, is_unoccluded=True)


class Objects(Sequence[SeenObject]):
    """The objects in a view, from `Renderer.objects`."""

    def __init__(self, scene: Scene, native: _native.Objects, size: tuple[int, int]) -> None:
        self._native, self._size = native, size
        facts = (wrapped(scene, own, matrix=(4, 4), bounds=(2, 3)) for own in native.facts())
        self._all = [SeenObject(**own, _among=self, _index=index) for index, own in enumerate(facts)]

    def _mask(self, index: int, *, is_unoccluded: bool) -> Array:
        mask = np.zeros(self._size[::-1], bool)
        mask.flat[self._native.mask(index, is_unoccluded)] = True
        return mask

    @overload
    def __getitem__(self, index: int) -> SeenObject: ...
    @overload
    def __getitem__(self, index: slice) -> list[SeenObject]: ...
    def __getitem__(self, index: int | slice) -> SeenObject | list[SeenObject]:
        return self._all[index]

    def __len__(self) -> int:
        return len(self._all)


class Coco:
    """A COCO file in the making. An object's class label is its category."""

    def __init__(self, categories: Mapping[int, str] | None = None) -> None:
        """`categories` names the class labels."""
        self._native = _native.Coco(
            [(_arrays.whole("categories", label), name) for label, name in (categories or {}).items()]
        )

    def add(self, id: int, file_name: str, objects: Objects) -> None:
        """Adds an image, with its objects."""
        expect("objects", objects, Objects)
        self._native.add(_arrays.whole("id", id), file_name, objects._native)

    def save(self, path: Path) -> None:
        """Writes it, whole or not at all."""
        self._native.save(path)


class Bop:
    """The folder of one BOP scene, which `Renderer.add_to_bop` fills."""

    def __init__(self, folder: Path) -> None:
        """Makes the folder."""
        self._native = _native.Bop(folder)

    def save(self) -> None:
        """Writes the lists of cameras and poses, for all frames so far."""
        self._native.save()

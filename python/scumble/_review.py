"""Measurements, and sections that come in sets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, shaped
from ._node import Node
from ._options import expect


def _point(name: str, value: Snap | ArrayLike) -> Array:
    return value.position if isinstance(value, Snap) else shaped(name, value, (3,), np.float64)


@dataclass(frozen=True, eq=False)
class Circle:
    """Such as the rim of a bore."""

    center: Array
    normal: Array
    radius: float


@dataclass(frozen=True, eq=False)
class Snap:
    """A point to measure from."""

    node: Node
    instance: int | None
    kind: Literal["vertex", "midpoint", "center", "edge", "surface"]
    #: In the world, worked out in double precision from the mesh.
    position: Array
    #: The one that it lies on, or is the centre of.
    circle: Circle | None


class Dimension(dict[str, Any]):
    """A measurement, for a view's `dimensions`. Its points may be snaps."""

    @classmethod
    def distance(cls, start: Snap | ArrayLike, end: Snap | ArrayLike) -> Dimension:
        """Between two points."""
        return cls(distance=np.array([_point("start", start), _point("end", end)]))

    @classmethod
    def angle(cls, start: Snap | ArrayLike, vertex: Snap | ArrayLike, end: Snap | ArrayLike) -> Dimension:
        """At the second of three."""
        return cls(angle=np.array([_point("start", start), _point("vertex", vertex), _point("end", end)]))

    @classmethod
    def diameter(cls, circle: Circle) -> Dimension:
        """Of a circle."""
        expect("circle", circle, Circle)
        return cls(diameter={"center": circle.center, "normal": circle.normal, "radius": circle.radius})

    @property
    def value(self) -> float:
        """A length in the scene's unit, or an angle in degrees."""
        if "diameter" in self:
            return 2 * float(self["diameter"]["radius"])
        if "distance" in self:
            return float(np.linalg.norm(np.subtract(*self["distance"])))
        first, last = self["angle"][::2] - self["angle"][1]
        return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(first, last)), first @ last)))


def section_box(low: ArrayLike, high: ArrayLike) -> list[dict[str, Any]]:
    """The `sections` that leave only what is between two corners."""
    ends = np.sort([_point("low", low), _point("high", high)], axis=0)
    return [
        {"point": end, "normal": sign * axis} for axis in np.eye(3) for sign, end in zip((-1, 1), ends, strict=True)
    ]


def cutaway(point: ArrayLike, towards: ArrayLike = (1, 1, 1)) -> list[dict[str, Any]]:
    """The `sections` that cut away the corner that a direction points into. With a zero in it, the notch runs right through."""
    normals = np.diag(np.sign(_point("towards", towards)))
    return [{"point": _point("point", point), "normal": normal, "corner": True} for normal in normals if normal.any()]

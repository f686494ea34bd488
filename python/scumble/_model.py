"""What a file brings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import shaped
from ._camera import Camera
from ._node import Node

if TYPE_CHECKING:
    from ._scene import Scene


@dataclass(frozen=True)
class Animation:
    """A clip of a file's."""

    name: str | None
    #: In seconds.
    duration: float
    scene: Scene = field(repr=False)
    _index: int = field(repr=False)

    def apply(self, seconds: float) -> None:
        """Poses the scene as the clip has it at that time."""
        self.scene._native.apply_animation(self._index, shaped("seconds", seconds, (), np.float64).item())


@dataclass(frozen=True)
class Robot:
    """The joints of a robot. Its links are nodes, with their own names."""

    name: str
    #: For each joint that moves and mimics no other, in order: its lowest and highest value, or None.
    limits: Mapping[str, tuple[float, float] | None]
    scene: Scene = field(repr=False)
    _index: int = field(repr=False)

    @property
    def joints(self) -> dict[str, float]:
        """The value of each of those joints, in radians or metres."""
        return dict(zip(self.limits, self.scene._native.joint_values(self._index), strict=True))

    def set_joints(self, values: Mapping[str, float] | ArrayLike) -> None:
        """Sets some joints by name, or all in their order."""
        names, numbers = (
            (list(values), list(values.values())) if isinstance(values, Mapping) else (list(self.limits), values)
        )
        array = shaped("values", numbers, (len(names),), np.float64)
        self.scene._native.set_joints(self._index, list(zip(names, array.tolist(), strict=True)))


@dataclass(frozen=True)
class Model:
    """A file that is now part of a scene."""

    #: A new node that holds all of the file's.
    root: Node
    #: By name, or by number if one has no name of its own.
    cameras: Mapping[str | int, Camera]
    animations: list[Animation]
    robots: list[Robot]
    #: The names of a glTF file's material variants.
    variants: list[str]
    #: The length of the file's unit, if it states one. It has been scaled to metres.
    metres_per_unit: float | None

    @property
    def robot(self) -> Robot:
        """Its first robot."""
        if not self.robots:
            raise ValueError(f"{self.root.name} has no robot")
        return self.robots[0]


def model(scene: Scene, loaded: _native.Loaded) -> Model:
    """Wraps what a load gave."""
    cameras: dict[str | int, Camera] = {}
    for number, (name, camera) in enumerate(loaded["cameras"]):
        cameras[number if name is None or name in cameras else name] = Camera._of(camera)
    clips = [
        Animation(*clip, scene, index) for index, clip in enumerate(loaded["animations"], loaded["first_animation"])
    ]
    robots = [
        Robot(name, {joint: (limits[0], limits[1]) if limits else None for joint, limits in joints}, scene, index)
        for index, (name, joints) in enumerate(loaded["robots"], loaded["first_robot"])
    ]
    return Model(Node(scene, loaded["root"]), cameras, clips, robots, loaded["variants"], loaded["metres_per_unit"])

"""Many copies of a scene."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Order, spread
from ._assets import Material
from ._handle import ids
from ._model import Robot
from ._node import Node
from ._options import expect

if TYPE_CHECKING:
    from ._scene import Scene

#: DLPack's number for memory on a CUDA card.
CUDA = 2
_MOST = 1 << 20


def is_on_cuda(value: Any) -> bool:
    """Whether it is a tensor on a card."""
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] == CUDA


class Worlds:
    """Copies of a scene that share its meshes and textures, and that one call renders.

    Each call takes N nodes, and an array that broadcasts to worlds x N. What is never set stays as the scene has it.
    """

    def __init__(self, scene: Scene, count: int) -> None:
        """Makes so many, all alike."""
        self.scene, self._count = scene, _arrays.whole("count", count, 1, _MOST)
        self._native = _native.Worlds(self._count)

    def _of(self, nodes: Iterable[Node] | Node) -> tuple[list[_native.NodeId], tuple[int, ...]]:
        """A lone node's arrays have no axis for nodes."""
        own = ids("nodes", nodes, Node)
        return own, (self._count,) if isinstance(nodes, Node) else (self._count, len(own))

    def set_poses(self, nodes: Iterable[Node] | Node, poses: Any, *, order: Order) -> None:
        """Sets where nodes are in the world, by worlds x N x 7 `poses`: a position, and a quaternion in that `order`.

        A CUDA tensor of float32 is copied on its card, and never comes to the CPU.
        """
        own, shape = self._of(nodes)
        if is_on_cuda(poses):
            poses = poses.detach() if hasattr(poses, "detach") else poses
            poses = poses[:, None] if len(shape) == 1 and len(poses.shape) == 2 else poses
            self._native.set_cuda_poses(self.scene._native, own, poses, _arrays.is_w_first(order))
        else:
            self._native.set_poses(
                self.scene._native, own, _arrays.poses(poses, shape, np.float32), _arrays.is_w_first(order)
            )

    def set_matrices(self, nodes: Iterable[Node] | Node, matrices: ArrayLike) -> None:
        """Sets the 4 x 4 transforms of nodes within their parents."""
        own, shape = self._of(nodes)
        self._native.set_matrices(self.scene._native, own, _arrays.matrices("matrices", matrices, shape).ravel())

    def set_joints(self, robot: Robot, values: ArrayLike) -> None:
        """Sets every joint of a robot, from worlds x joints."""
        expect("robot", robot, Robot)
        array = spread("values", values, (self._count, len(robot.limits)), np.float64, own=1)
        self._native.set_joints(self.scene._native, robot._index, array.ravel())

    def set_visibilities(self, nodes: Iterable[Node] | Node, visible: ArrayLike) -> None:
        """Shows or hides nodes."""
        own, shape = self._of(nodes)
        self._native.set_visibilities(own, spread("visible", visible, shape, np.bool_).ravel())

    def set_tints(self, nodes: Iterable[Node] | Node, tints: ArrayLike) -> None:
        """Sets the colours that multiply the nodes' materials."""
        own, shape = self._of(nodes)
        self._native.set_tints(own, _arrays.colors("tints", tints, shape).ravel())

    def set_materials(self, nodes: Iterable[Node] | Node, materials: Sequence[Material], choices: ArrayLike) -> None:
        """Gives each node the one of `materials` whose index is its entry in `choices`."""
        own, shape = self._of(nodes)
        self._native.set_materials(
            own, ids("materials", materials, Material), spread("choices", choices, shape, np.uint32).ravel()
        )

    def set_lights(
        self, nodes: Iterable[Node] | Node, *, colors: ArrayLike | None = None, intensities: ArrayLike | None = None
    ) -> None:
        """Sets the colours and intensities of lights. One that is not given is the scene's."""
        own, shape = self._of(nodes)
        own_colors = None if colors is None else _arrays.colors("colors", colors, shape).ravel()
        own_intensities = None if intensities is None else spread("intensities", intensities, shape).ravel()
        self._native.set_lights(self.scene._native, own, [own_colors, own_intensities])

    def set_morph_weights(self, node: Node, weights: ArrayLike) -> None:
        """Sets the weights of a node's morph targets, from worlds x targets."""
        array = _arrays.shaped("weights", weights, (self._count, None))
        self._native.set_morph_weights(ids("node", [node], Node)[0], array.ravel())

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Scene:
        """One world as a scene of its own, to pick in, save or show."""
        return self.scene._with(self._native.world(self.scene._native, range(self._count)[index]))

    def __repr__(self) -> str:
        return f"<{self._count} Worlds of {self.scene!r}>"

"""What a render gives."""

from __future__ import annotations

import math
import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from . import _arrays, _native
from ._arrays import Array, Path
from ._handle import ids
from ._node import Node
from ._worlds import CUDA

if TYPE_CHECKING:
    from ._scene import Scene

#: For each output, its type and the shape of a pixel.
LAYOUTS: dict[str, tuple[type, tuple[int, ...]]] = {
    **dict.fromkeys(["color", "albedo"], (np.uint8, (4,))),
    **dict.fromkeys(["depth", "distance"], (np.float32, ())),
    **dict.fromkeys(["ids", "instance_labels", "class_labels"], (np.uint32, ())),
    **dict.fromkeys(["position", "normal", "camera_normal"], (np.float32, (3,))),
    **dict.fromkeys(["forward_flow", "backward_flow"], (np.float32, (2,))),
}
#: The most views of a batch that its picture shows.
_SHEET = 64


class CudaArray:
    """An output on the card. `torch.from_dlpack`, `jax.dlpack.from_dlpack` and `cupy.from_dlpack` take it with no copy.

    No later frame writes to it while it, or any tensor made from it, is alive.
    """

    def __init__(self, native: _native.Tensor, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._native, self.shape, self.dtype = native, shape, np.dtype(dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._native.card()

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        return self._native.export(self.shape, max_version, dl_device, copy)

    def numpy(self) -> Array:
        """A copy on the CPU."""
        array = np.empty(self.shape, self.dtype)
        self._native.read_into(array.ravel().view(np.uint8))
        return array

    def __repr__(self) -> str:
        return f"<CudaArray {self.shape} of {self.dtype} on card {self._native.card()}>"


T = TypeVar("T", bound="Array | CudaArray")


class Frame(Mapping[str, T], Generic[T]):
    """The outputs of a render, as attributes and by name. Each is height x width, after an axis of views in a batch."""

    #: uint8 x 4: sRGB, with straight alpha.
    color: T
    #: The same without light.
    albedo: T
    #: float32: the distance along the view's axis; infinity for nothing.
    depth: T
    #: The same along the ray.
    distance: T
    #: uint32: which node, for `node` and `mask`; 0 for nothing. Ids shift when nodes are added, removed or hidden.
    ids: T
    #: uint32: your own numbers, which never shift; 0 for nothing.
    instance_labels: T
    class_labels: T
    #: float32 x 3: the point in the world; NaN for nothing.
    position: T
    #: float32 x 3, in the world and in the camera's space; zero for nothing.
    normal: T
    camera_normal: T
    #: float32 x 2: the pixels that each point moves by, to the next and the previous frame.
    forward_flow: T
    backward_flow: T

    def __init__(self, arrays: dict[str, T], scene: Scene | None = None, table: _native.IdTable | None = None) -> None:
        self._arrays, self._scene, self._table = arrays, scene, table
        vars(self).update(arrays)

    def node(self, id: int) -> Node | None:
        """The node that has an id in this frame; None for 0."""
        scene, table = self._meaning()
        node = table.resolve(_arrays.whole("id", id))
        return None if node is None else Node(scene, node)

    def mask(self, nodes: Iterable[Node] | Node) -> Array:
        """Where some nodes, or any below them, are seen."""
        scene, table = self._meaning()
        below = [node for top in ids("nodes", nodes, Node) for node in scene._native.subtree(top)]
        return np.isin(self._on_cpu("ids"), table.ids(below))

    def save(self, path: Path) -> None:
        """Writes the colour as .png or .jpg; of a batch, a sheet of its first 64 views."""
        picture = self._on_cpu("color")
        if picture.ndim == 4:
            views = picture[:_SHEET]
            side = math.isqrt(max(len(views) - 1, 0)) + 1
            views = np.pad(views, ((0, -len(views) % side), (0, 0), (0, 0), (0, 0)))
            picture = views.reshape(-1, side, *views.shape[1:]).swapaxes(1, 2).reshape(-1, side * views.shape[2], 4)
        _native.save_picture(path, picture.shape[1::-1], np.ascontiguousarray(picture).ravel())

    def _meaning(self) -> tuple[Scene, _native.IdTable]:
        if self._scene is None or self._table is None:
            raise ValueError('only a frame that was rendered with "ids", in this process, knows its nodes')
        return self._scene, self._table

    def _on_cpu(self, name: str) -> Array:
        array = getattr(self, name)
        return array.numpy() if isinstance(array, CudaArray) else np.asarray(array)

    def __getattr__(self, name: str) -> Any:
        if name in LAYOUTS:
            raise AttributeError(f"this frame has no {name}; add {name!r} to the outputs")
        raise AttributeError(f"a Frame has no attribute {name!r}")

    def __getitem__(self, name: str) -> T:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Frame, ({name: self._on_cpu(name) for name in self},)

    def __repr__(self) -> str:
        return f"<Frame: {', '.join(f'{name} {array.shape}' for name, array in self._arrays.items())}>"

    def _repr_png_(self) -> bytes | None:
        if "color" not in self:
            return None
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := pathlib.Path(folder, "frame.png"))
            return path.read_bytes()

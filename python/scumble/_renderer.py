"""The renderer."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _view
from ._arrays import Array, shaped
from ._camera import Camera, joined
from ._errors import warn
from ._frame import LAYOUTS, CudaArray, Frame
from ._labels import Bop, Hit, Objects, Scan, wrapped
from ._node import Node
from ._options import Output, ViewOptions, expect
from ._review import Circle, Snap
from ._worlds import Worlds

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._scene import Scene

Cameras: TypeAlias = Camera | Iterable[Camera]
#: Another frame of the same views: its cameras, its worlds, or both.
Neighbour: TypeAlias = Camera | Worlds | tuple[Worlds, Cameras]


def output_names(outputs: Iterable[str]) -> list[str]:
    """Checks them, and drops repeats."""
    names = [outputs] if isinstance(outputs, str) else list(dict.fromkeys(outputs))
    for name in names:
        if name not in LAYOUTS:
            raise ValueError(f"outputs: there is no {name!r}; there are {', '.join(LAYOUTS)}")
    return names


def _disc(pixel: ArrayLike, radius: float) -> list[float]:
    return [*(np.floor(shaped("pixel", pixel, (2,))) + 0.5).tolist(), shaped("radius", radius, ()).item()]


def _shots(
    name: str, given: Neighbour | None, camera: Camera, worlds: Worlds | None
) -> tuple[_native.Cameras, _native.Worlds | None] | None:
    if given is None:
        return None
    cameras: Cameras
    if isinstance(given, tuple):
        worlds, cameras = given
    elif isinstance(given, Worlds):
        worlds, cameras = given, camera
    else:
        cameras = given
    return joined(name, cameras)._native, None if worlds is None else worlds._native


class Renderer:
    """A GPU, which draws any number of scenes. It needs no display, and threads may share it.

    Every call that looks at a scene takes the `ViewOptions`, such as `background`, `msaa` and `sections`. Without a camera
    it takes `Scene.camera`, or frames the scene. `size` is width and height: by default a calibrated camera's, or 640 x 480.
    """

    def __init__(self, device: int | str | None = None, *, timeout: float | None = None) -> None:
        """Opens the card that CUDA has under this number, or "cuda:1"; by default its first, or else any other adapter.

        A frame that takes more than `timeout` seconds is a `DeviceError`.
        """
        match = re.fullmatch(r"(?:cuda:)?(\d{1,4})|cuda", str(device))
        if device is not None and match is None:
            raise ValueError(f'device: it must be the number of a card, or such as "cuda:1", not {device!r}')
        self._native = _native.Renderer(None if match is None else int(match[1] or 0), timeout)
        #: The name of the GPU.
        self.name: str = self._native.name()

    @overload
    def render(
        self,
        scene: Scene | Worlds,
        camera: Cameras | None = None,
        *,
        size: tuple[int, int] | None = None,
        outputs: Sequence[Output] = ("color",),
        cuda: Literal[False] = False,
        previous: Neighbour | None = None,
        next: Neighbour | None = None,
        **view: Unpack[ViewOptions],
    ) -> Frame[Array]: ...
    @overload
    def render(
        self,
        scene: Scene | Worlds,
        camera: Cameras | None = None,
        *,
        size: tuple[int, int] | None = None,
        outputs: Sequence[Output] = ("color",),
        cuda: Literal[True],
        previous: Neighbour | None = None,
        next: Neighbour | None = None,
        **view: Unpack[ViewOptions],
    ) -> Frame[CudaArray]: ...
    def render(
        self,
        scene: Scene | Worlds,
        camera: Cameras | None = None,
        *,
        size: tuple[int, int] | None = None,
        outputs: Sequence[Output] = ("color",),
        cuda: bool = False,
        previous: Neighbour | None = None,
        next: Neighbour | None = None,
        **view: Unpack[ViewOptions],
    ) -> Frame[Any]:
        """Draws the `outputs`, which `Frame` lists, into new NumPy arrays or, with `cuda`, into arrays on the card.

        With `Worlds` or several cameras it draws a batch. All worlds share one camera, or each has equally many, the first
        world's first. For flow, `previous` and `next` are the cameras or the worlds of those frames, or (worlds, cameras).
        """
        worlds = scene if isinstance(scene, Worlds) else None
        scene, names = scene.scene if isinstance(scene, Worlds) else scene, output_names(outputs)
        camera, size = _view.aimed(scene, None if camera is None else joined("camera", camera), size, view)
        for name, output, neighbour in (("previous", "backward_flow", previous), ("next", "forward_flow", next)):
            if output in names and neighbour is None:
                raise TypeError(f"{name}: {output} needs it")
        count = len(camera._native)
        if worlds is not None and count != 1 and (count % len(worlds) or not count):
            raise ValueError(f"camera: {count} cannot be shared out among {len(worlds)} worlds")
        views = (max(count, len(worlds)),) if worlds is not None else (count,) if camera._is_batch else ()
        shapes = [((*views, size[1], size[0], *LAYOUTS[name][1]), LAYOUTS[name][0]) for name in names]
        frames = [
            _shots(name, it, camera, worlds)
            for name, it in (("camera", camera), ("previous", previous), ("next", next))
        ]
        arguments = scene._native, _view.view(scene, camera, size, view), frames
        arrays: list[Any]
        if cuda:
            tensors, table = self._native.render_to_cuda(*arguments, names)
            arrays = [CudaArray(tensor, *shape) for tensor, shape in zip(tensors, shapes, strict=True)]
        elif names == ["color"] and not views and arguments[1].is_still():
            arrays, table = [self._native.render_still(*arguments[:2]).reshape(shapes[0][0])], None
        else:
            arrays = [np.empty(*shape) for shape in shapes]
            table = self._native.render(
                *arguments, [(name, it.ravel().view(np.uint8)) for name, it in zip(names, arrays, strict=True)]
            )
        warn(self._native.take_warnings())
        return Frame(dict(zip(names, arrays, strict=True)), scene, table)

    def render_linear(
        self,
        scene: Scene,
        camera: Camera | None = None,
        *,
        size: tuple[int, int] | None = None,
        **view: Unpack[ViewOptions],
    ) -> Array:
        """Draws light itself, as height x width x 4 floats: linear, premultiplied and not tone-mapped."""
        camera, size = _view.aimed(scene, camera, size, view)
        pixels = self._native.render_linear(scene._native, _view.single(scene, camera, size, view))
        warn(self._native.take_warnings())
        return pixels.reshape(size[1], size[0], 4)

    def pick(
        self,
        scene: Scene,
        camera: Camera | None,
        pixel: ArrayLike,
        *,
        size: tuple[int, int] | None = None,
        radius: float = 0.0,
        **view: Unpack[ViewOptions],
    ) -> Hit | None:
        """The surface that colours the pixel with this x and y, or else the nearest within `radius` pixels."""
        hits = self._pick(scene, _view.single(scene, camera, size, view), pixel, radius, every=False)
        return hits[0] if hits else None

    def pick_all(
        self,
        scene: Scene,
        camera: Camera | None,
        pixel: ArrayLike,
        *,
        size: tuple[int, int] | None = None,
        radius: float = 0.0,
        **view: Unpack[ViewOptions],
    ) -> list[Hit]:
        """Every object under a pixel, nearest first."""
        return self._pick(scene, _view.single(scene, camera, size, view), pixel, radius, every=True)

    def _pick(self, scene: Scene, view: _native.View, pixel: ArrayLike, radius: float, *, every: bool) -> list[Hit]:
        facts: list[Mapping[str, Any]] = self._native.pick(scene._native, view, _disc(pixel, radius), every)
        return [Hit(**wrapped(scene, own, position=(3,), normal=(3,))) for own in facts]

    def snap(
        self,
        scene: Scene,
        camera: Camera | None,
        pixel: ArrayLike,
        *,
        size: tuple[int, int] | None = None,
        radius: float = 10.0,
        **view: Unpack[ViewOptions],
    ) -> Snap | None:
        """The corner, midpoint or centre that shows within `radius` pixels; or else a point of an edge, or of the surface."""
        facts = self._native.snap(scene._native, _view.single(scene, camera, size, view), _disc(pixel, radius))
        if facts is None:
            return None
        rim = facts["circle"]
        circle = None if rim is None else Circle(np.array(rim[0]), np.array(rim[1]), rim[2])
        return Snap(**{**wrapped(scene, facts, position=(3,)), "circle": circle})

    def select(
        self,
        scene: Scene,
        camera: Camera | None,
        corners: ArrayLike,
        *,
        size: tuple[int, int] | None = None,
        hidden_too: bool = False,
        **view: Unpack[ViewOptions],
    ) -> list[tuple[Node, int | None]]:
        """The nodes, each with its instance, in a rectangle of two `corners` or a lasso of more."""
        own = _view.single(scene, camera, size, view)
        found = self._native.select(scene._native, own, shaped("corners", corners, (None, 2)).ravel(), hidden_too)
        return [(Node(scene, node), instance) for node, instance in found]

    def select_points(
        self,
        scene: Scene,
        camera: Camera | None,
        corners: ArrayLike,
        *,
        size: tuple[int, int] | None = None,
        hidden_too: bool = False,
        **view: Unpack[ViewOptions],
    ) -> list[tuple[Node, int | None, Array]]:
        """The same for single points: each cloud, with its instance and the indices of its points there."""
        own, area = _view.single(scene, camera, size, view), shaped("corners", corners, (None, 2)).ravel()
        found = self._native.select_points(scene._native, own, area, hidden_too)
        return [(Node(scene, node), instance, points) for node, instance, points in found]

    def scan(self, scene: Scene, camera: Camera, rays: ArrayLike, **view: Unpack[ViewOptions]) -> Scan:
        """What a lidar sees. `rays` are ... x 3 directions in the camera's space, where -Z is ahead and +Y is up."""
        own, shape = _view.single(scene, camera, None, view), _arrays.numeric("rays", rays).shape[:-1]
        places, labels = self._native.scan(scene._native, own, _arrays.spread("rays", rays, (*shape, 3), own=1).ravel())
        position, normal = np.moveaxis(places.reshape(*shape, 2, 3), -2, 0)
        distance = np.nan_to_num(np.linalg.norm(position - camera.matrix[..., :3, 3], axis=-1), nan=np.inf)
        return Scan(position, normal.astype(np.float32), distance, *np.moveaxis(labels.reshape(*shape, 3), -1, 0))

    def objects(
        self,
        scene: Scene,
        camera: Camera | None = None,
        *,
        size: tuple[int, int] | None = None,
        **view: Unpack[ViewOptions],
    ) -> Objects:
        """The boxes, poses, masks and visible fractions of the objects in a view."""
        camera, size = _view.aimed(scene, camera, size, view)
        return Objects(scene, self._native.objects(scene._native, _view.single(scene, camera, size, view)), size)

    def add_to_bop(
        self,
        bop: Bop,
        frame: int,
        scene: Scene,
        camera: Camera,
        *,
        size: tuple[int, int] | None = None,
        **view: Unpack[ViewOptions],
    ) -> None:
        """Writes a frame's picture, depth and masks, and notes its camera and poses."""
        expect("bop", bop, Bop)
        own = _view.single(scene, camera, size, view)
        self._native.add_to_bop(scene._native, own, bop._native, _arrays.whole("frame", frame))

    def __repr__(self) -> str:
        return f"<Renderer on {self.name}>"


_for_previews = functools.cache(Renderer)


def preview(scene: Scene) -> bytes | None:
    """A picture of a scene, as PNG."""
    return _for_previews().render(scene)._repr_png_()

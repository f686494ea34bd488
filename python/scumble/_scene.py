"""The scene."""

from __future__ import annotations

import os
import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _step, _view
from ._arrays import Array, Order, Path
from ._camera import Camera
from ._contents import Contents
from ._errors import FileError, warn
from ._handle import ids
from ._model import Model, model
from ._node import Node, node_keys
from ._options import Axis, NodeOptions, Side, ViewOptions, check, expect
from ._renderer import preview

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PICKLED = "scene.json"


class Scene(Contents):
    """A tree of nodes. It needs no GPU, threads may share it, and it pickles, with any nodes of it in the same pickle."""

    #: How it is shown, unless a call says otherwise.
    view: ViewOptions
    #: The camera for calls that are given none: the first of any file. With None, they frame the scene.
    camera: Camera | None

    def __init__(self, up: Axis = "y", **view: Unpack[ViewOptions]) -> None:
        """Makes an empty one. Files are stood along `up`, and the sky and the grid follow it."""
        expect("up", up, str)
        check(view, ViewOptions)
        self._native, self._up, self.view, self.camera = _native.Scene(up), up, view, None
        self._known_order: tuple[int, list[_native.NodeId], dict[_native.NodeId, int]] = -1, [], {}

    @property
    def up(self) -> Axis:
        """The axis that points up."""
        return self._up

    @property
    def time(self) -> float:
        """The time in seconds, for emitters."""
        return self._native.time()

    @time.setter
    def time(self, seconds: float) -> None:
        self._native.set_time(_arrays.shaped("time", seconds, (), np.float64).item())

    @property
    def bounds(self) -> Array | None:
        """The lowest and highest corner of the box around all that shows; None if nothing does."""
        bounds = self._native.bounds(None)
        return None if bounds is None else np.array(bounds)

    @property
    def roots(self) -> list[Node]:
        """The nodes that have no parent."""
        return self._nodes(self._native.children(None))

    def load(
        self,
        path: Path,
        *,
        data: bytes | None = None,
        up: Axis | None = None,
        scene: str | int | None = None,
        variant: str | None = None,
        crease_angle: float | None = None,
        packages: Mapping[str, Path] | None = None,
        collision: bool = False,
        compressed_textures: bool = False,
        fonts: Sequence[Path] = (),
        allow: Sequence[Path] = (),
        max_bytes: int | None = None,
        max_nodes: int | None = None,
        **options: Unpack[NodeOptions],
    ) -> Model:
        """Adds a model, robot, scan, splats, volume, SVG, STEP or scene file, whole or not at all. Ctrl-C stops it.

        `data` is the file's bytes, if they are not to be read from `path`. `up` is the axis that points up in it, if its
        format does not say. A file reads only inside its own folder, its ROS `packages`, and the folders to `allow`. The
        `options` go to the node that holds it.
        """
        if not isinstance(path, (str, os.PathLike)):
            raise TypeError(f"path: it must be a path, not a {type(path).__name__}; give a file's bytes as data")
        node_keys(self, options)
        unit = None
        if pathlib.Path(path).suffix.lower() in (".step", ".stp"):
            up = up or self.up
            if data is None or bytes(data[:4]) != b"glTF":
                step = _step.read(path) if data is None else bytes(data)
                data, unit = _step.to_glb(path, data=step), _step.metres_per_unit(step)
        given = {
            "up": up,
            "scene": None if scene is None else str(scene),
            "variant": variant,
            "crease_angle": crease_angle,
            "metres_per_unit": unit,
        }
        loaded = self._native.load(
            path,
            None if data is None else bytes(data),
            {
                **given,
                "packages": dict(packages or {}),
                "collision": bool(collision),
                "compressed_textures": bool(compressed_textures),
                "fonts": [pathlib.Path(font).read_bytes() for font in fonts],
                "allow": [allow] if isinstance(allow, (str, os.PathLike)) else list(allow),
                "max_bytes": None if max_bytes is None else _arrays.whole("max_bytes", max_bytes, most=2**63),
                "max_nodes": None if max_nodes is None else _arrays.whole("max_nodes", max_nodes, most=2**63),
            },
        )
        result = model(self, loaded)
        try:
            result.root.update(**options)
        except (TypeError, ValueError):
            result.root.remove()
            raise
        self.camera = self.camera or next(iter(result.cameras.values()), None)
        warn(loaded["warnings"])
        return result

    def save(self, path: Path, camera: Camera | None = None, **view: Unpack[ViewOptions]) -> None:
        """Writes a scene file (.json), which holds all of it, GLB (.glb), which warns of what it cannot hold, or a
        page (.html) that shows it and needs no other file."""
        warn(self._save(path, camera, view, names_files=True))

    def _save(self, path: Path, camera: Camera | None, view: ViewOptions, *, names_files: bool) -> list[str]:
        has_view = camera is not None or self.camera is not None or view or self.view
        return self._native.save(path, _view.single(self, camera, None, view) if has_view else None, names_files)

    def find(self, name: str) -> Node | None:
        """The first node with this name."""
        found = self._native.find(name)
        return None if found is None else Node(self, found)

    def framing(
        self,
        size: tuple[int, int] = (640, 480),
        camera: Camera | None = None,
        *,
        side: Side | None = None,
        **view: Unpack[ViewOptions],
    ) -> Camera:
        """A camera that shows all of the scene in a picture of this size: `camera` moved, or one from the front.

        With a `side`, it is orthographic and looks from there at what `view` does not hide.
        It leaves room for the colour bar, scale bar and axes that `view` or `Scene.view` asks for.
        """
        if camera is not None:
            expect("camera", camera, Camera)
        framed = self._native.framing(_arrays.picture_size(size), None if camera is None else camera._native)
        is_batch, keys = camera is not None and camera._is_batch, {**self.view, **view}
        if is_batch and side is not None:
            raise ValueError("side: it gives one camera, and not several")
        if not is_batch and (
            side or any(keys.get(name) not in (None, False) for name in ("color_bar", "scale_bar", "axes"))
        ):
            framed = self._native.reframed(_view.single(self, Camera._of(framed), size, view), side)
        return Camera._of(framed, is_batch)

    @property
    def saved_views(self) -> dict[str, Camera]:
        """The views that files have brought or `save_view` has added, each with its camera. `save` keeps them."""
        return {name: Camera._of(camera) for name, camera in self._native.saved_views()}

    def save_view(self, name: str, camera: Camera | None = None, **view: Unpack[ViewOptions]) -> None:
        """Keeps a camera with its sections, drawing, dimensions and hidden nodes, for the option `saved_view`."""
        expect("name", name, str)
        self._native.save_view(name, _view.single(self, camera, None, view))

    def explode(self, amount: float) -> None:
        """Puts each part farther from the middle by this share of its distance. 0 puts them all back exactly."""
        self._native.explode(_arrays.shaped("amount", amount, (), np.float64).item())

    def world_matrices(self, nodes: Iterable[Node]) -> Array:
        """The N x 4 x 4 transforms of some nodes in the world."""
        return self._native.matrices(ids("nodes", nodes, Node), True).reshape(-1, 4, 4)

    def set_matrices(self, nodes: Iterable[Node] | Node, matrices: ArrayLike) -> None:
        """Sets the N x 4 x 4 transforms of some nodes within their parents."""
        own = ids("nodes", nodes, Node)
        self._native.set_matrices(own, _arrays.matrices("matrices", matrices, (len(own),)).ravel())

    def set_poses(self, nodes: Iterable[Node] | Node, poses: ArrayLike, *, order: Order) -> None:
        """Places nodes within their parents by N x 7 `poses`: a position, and a quaternion in that `order`. Scales stay."""
        own = ids("nodes", nodes, Node)
        self._native.set_poses(own, _arrays.poses(poses, (len(own),), np.float64), _arrays.is_w_first(order))

    def set_tints(self, nodes: Iterable[Node] | Node, tints: ArrayLike) -> None:
        """Gives some nodes a tint each, or all one."""
        own = ids("nodes", nodes, Node)
        self._native.set_tints(own, _arrays.colors("tints", tints, (len(own),)).ravel())

    def set_visibilities(self, nodes: Iterable[Node] | Node, visible: ArrayLike) -> None:
        """Shows or hides each of some nodes, or all alike."""
        own = ids("nodes", nodes, Node)
        self._native.set_visibilities(own, _arrays.spread("visible", visible, (len(own),), np.bool_))

    def remove_unused(self) -> None:
        """Frees the meshes, materials and textures that no node has."""
        self._native.remove_unused()

    def copy(self) -> Scene:
        """A scene that starts as this one. `copy[node]` is a node's twin there."""
        return self._with(self._native.copy())

    def _with(self, native: _native.Scene) -> Scene:
        scene = Scene(self.up, **self.view)
        scene._native, scene.camera = native, self.camera
        return scene

    def _nodes(self, native: list[_native.NodeId]) -> list[Node]:
        return list(map(partial(Node, self), native))

    def _order(self) -> tuple[list[_native.NodeId], dict[_native.NodeId, int]]:
        """The nodes depth first, and the place of each."""
        version = self._native.hierarchy_version()
        if self._known_order[0] != version:
            nodes = self._native.subtree(None)
            self._known_order = version, nodes, {node: place for place, node in enumerate(nodes)}
        return self._known_order[1:]

    def __getitem__(self, key: str | Node) -> Node:
        """The first node with a name, or the twin of a node in the scene that this was copied from."""
        node = self.find(key) if isinstance(key, str) else Node(self, key._id) if key in self else None
        if node is None:
            raise KeyError(key)
        return node

    def __contains__(self, key: object) -> bool:
        if isinstance(key, str):
            return self.find(key) is not None
        return isinstance(key, Node) and self._native.contains(key._id)

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes(self._native.subtree(None)))

    def __len__(self) -> int:
        return self._native.count()

    def __reduce__(self) -> tuple[Any, ...]:
        is_metered = self._native.is_metered()
        settings = _view.view(self, Camera(np.eye(4)), (1, 1), dict.fromkeys(self.view), may_meter=False)
        with tempfile.TemporaryDirectory() as name:
            folder = pathlib.Path(name)
            warn(self._native.save(folder / _PICKLED, settings, False))
            files = {
                file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
            }
        return _restore, (self.up, files, is_metered), {"view": self.view, "camera": self.camera}

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} nodes, {self.up} up>"

    def _repr_png_(self) -> bytes | None:
        return preview(self)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, if it can be had. The picture is then for those who read the notebook without running it."""
        try:
            from .notebook import Widget

            shown = Widget(self)._repr_mimebundle_(**options)
        except (ImportError, FileError) as error:
            return {"text/plain": f"{self!r}\nIt is not interactive, as {error}"}
        return shown and ({**shown[0], "text/plain": repr(self)}, shown[1])


def _restore(up: Axis, files: Mapping[str, bytes], is_metered: bool | None) -> Scene:
    scene = Scene(up)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            pathlib.Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            pathlib.Path(folder, name).write_bytes(content)
        scene._native.restore(pathlib.Path(folder, _PICKLED), is_metered)
    return scene

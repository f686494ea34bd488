"""Puts a scene, a camera and settings together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _arrays, _fields, _native
from ._camera import Camera
from ._environment import Environment
from ._handle import ids
from ._keys import Keys
from ._node import Node
from ._options import ViewOptions, check, expect

if TYPE_CHECKING:
    from ._scene import Scene

_SIZE = (640, 480)


def size_for(camera: Camera | None, size: tuple[int, int] | None) -> tuple[int, int]:
    """The size that is given, or else that of a calibrated camera, or else the default."""
    if size is None and camera is not None:
        size = camera.lens.get("intrinsics", {}).get("size")
    return _SIZE if size is None else _arrays.picture_size(size)


def aimed(
    scene: Scene, camera: Camera | None, size: tuple[int, int] | None, options: Mapping[str, Any]
) -> tuple[Camera, tuple[int, int]]:
    """A camera and a size. The default camera is the scene's own, or else one that frames it."""
    if not hasattr(scene, "_order"):
        raise TypeError(f"scene: it must be a Scene, not a {type(scene).__name__}")
    if camera is None:
        name = options.get("saved_view", scene.view.get("saved_view"))
        camera = scene.camera if name is None else scene.saved_views.get(name)
    if camera is not None:
        expect("camera", camera, Camera)
    size = size_for(camera, size)
    return scene.framing(size, **options) if camera is None else camera, size


def view(
    scene: Scene, camera: Camera, size: tuple[int, int], options: Mapping[str, Any], *, may_meter: bool = True
) -> _native.View:
    """The settings of the scene's first file, then those of `Scene.view`, and then these."""
    keys: dict[str, Any] = {**scene.view, **options}
    check(keys, ViewOptions)
    background, environment = keys.pop("background", None), keys.pop("environment", None)
    if environment is not None:
        expect("environment", environment, Environment)
    sets = {name: keys.pop(name, None) for name in ("hidden", "isolated", "ghosted")}
    bars = keys.get("color_bar")
    bars = [] if not isinstance(bars, Mapping | Sequence) else [bars] if isinstance(bars, Mapping) else bars
    if bars:
        keys["color_bar"] = [
            {**bar, "node": None, "color_map": _fields.color_map(bar.get("color_map"))} for bar in bars
        ]
    if isinstance(keys.get("drawing"), str):
        keys["drawing"] = {"style": keys["drawing"]}
    extras = {
        **{name: None if nodes is None else ids(name, nodes, Node) for name, nodes in sets.items()},
        "background": None if background is None else _arrays.colors("background", background).tolist(),
        "environment": environment and environment._native,
        "legends": [None if bar.get("node") is None else ids("color_bar", [bar["node"]], Node)[0] for bar in bars],
        "may_meter": may_meter and keys.get("light_scale") is None,
        "saved_view": keys.pop("saved_view", None),
        "scale_factor": _arrays.shaped("scale_factor", keys.pop("scale_factor", None) or 1, ()).item(),
    }
    return Keys(keys).read(lambda keys: scene._native.view(camera._native, size, keys.text, extras))


def single(
    scene: Scene, camera: Camera | None, size: tuple[int, int] | None, options: Mapping[str, Any]
) -> _native.View:
    """The view through one camera."""
    camera, size = aimed(scene, camera, size, options)
    if len(camera._native) != 1:
        raise ValueError(f"camera: this call takes one, not {len(camera._native)}")
    return view(scene, camera, size, options)

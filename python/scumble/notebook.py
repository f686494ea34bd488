"""A scene as an interactive widget. It needs `pip install "scumble[notebook]"`, and a browser with WebGPU."""

from __future__ import annotations

import pathlib
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._camera import Camera
from ._errors import Error, FileError, warn
from ._labels import Hit
from ._node import Node
from ._options import ViewOptions, check, expect
from ._scene import Scene

try:
    import anywidget
    import traitlets
except ImportError:
    raise ImportError('the widget needs anywidget: pip install "scumble[notebook]"') from None

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Widget"]

_MAIN = "scene.json"
#: What a notebook's connection and its page can bear.
_MOST_BYTES = 256 << 20
#: In seconds.
_LOOK_EVERY = 0.1
#: A click may have been made on an older picture, while this many more were on their way.
_KEPT_ORDERS = 8


class Widget(anywidget.AnyWidget):
    """Shows a scene and follows its edits, until it is closed. The camera is then the user's."""

    #: In CSS pixels.
    height = traitlets.Int(480, min=1).tag(sync=True)
    #: The last click; None if it met nothing.
    picked = traitlets.Instance(Hit, allow_none=True)

    # Apart, so that an edit that leaves the meshes and images alone does not send them again.
    _file: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    _beside: traitlets.Dict[str, bytes] = traitlets.Dict().tag(sync=True)
    _fault = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, scene: Scene, camera: Camera | None = None, *, height: int = 480, **view: Unpack[ViewOptions]
    ) -> None:
        """The `camera` is where it starts. `view` goes before `Scene.view`."""
        expect("scene", scene, Scene)
        check(view, ViewOptions)
        self._esm = _native.web_bundle()
        self._scene, self._camera, self._view = scene, camera, view
        self._sent: tuple[object, ...] = ()
        self._orders: dict[int, list[_native.NodeId]] = {}
        self._listeners: list[Callable[[Hit | None], object]] = []
        self._sending = threading.Lock()
        super().__init__(height=height)
        try:
            warn(self._update_page())
        except BaseException:
            self.close()
            raise
        self.on_msg(self._hear)
        threading.Thread(target=_follow, args=[weakref.ref(self)], name="scumble-widget", daemon=True).start()

    def on_pick(self, listener: Callable[[Hit | None], object]) -> None:
        """Calls it at each click."""
        self._listeners.append(listener)

    def _stamp(self) -> tuple[object, ...]:
        # Settings hold arrays, which cannot be compared.
        return self._scene._native.version(), repr(self._scene.view)

    def _update_page(self) -> list[str]:
        """Sends the scene if it has changed, and returns the warnings."""
        with self._sending:
            stamp = self._stamp()
            if stamp == self._sent:
                return []
            self._sent = stamp
            # A copy shares its meshes, and holds still while other threads edit.
            scene = self._scene.copy()
            with tempfile.TemporaryDirectory() as name:
                folder = pathlib.Path(name)
                warnings = scene._save(folder / _MAIN, self._camera, self._view, names_files=False)
                paths = [path for path in folder.rglob("*") if path.is_file()]
                if sum(path.stat().st_size for path in paths) > _MOST_BYTES:
                    raise FileError(f"a widget holds at most {_MOST_BYTES >> 20} MiB; scumble.show opens any scene")
                files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
            edition = max(self._orders, default=0) + 1
            self._orders[edition] = scene._order()[0]
            self._orders.pop(edition - _KEPT_ORDERS, None)
            with self.hold_sync():
                self._file = {"name": _MAIN, "bytes": files.pop(_MAIN), "edition": edition}
                self._beside, self._fault = files, ""
            return warnings

    def _hear(self, _widget: object, click: Mapping[str, Any], _buffers: object) -> None:
        facts, order, hit = click["hit"], self._orders.get(click["edition"]), None
        if order is None:
            return
        if facts is not None:
            hit = Hit(
                # The viewer puts one node around those of a file.
                node=Node(self._scene, order[facts["node"] - 1]),
                instance_label=facts["instanceLabel"],
                class_label=facts["classLabel"],
                position=np.array(facts["position"], np.float64),
                normal=np.array(facts["normal"], np.float64),
                pixel=tuple(facts["pixel"]),
                barycentrics=facts["barycentrics"] and tuple(facts["barycentrics"]),
                uv=facts["uv"] and tuple(facts["uv"]),
                **{name: facts[name] for name in ("instance", "id", "depth", "primitive", "triangle", "value")},
            )
            if hit.node not in self._scene:
                return
        self.picked = hit
        for listener in self._listeners:
            listener(hit)


def _follow(reference: weakref.ref[Widget]) -> None:
    pause = _LOOK_EVERY
    while True:
        time.sleep(pause)
        widget, start = reference(), time.monotonic()
        if widget is None or widget.comm is None:
            return
        try:
            widget._update_page()
        except (Error, OSError, TypeError, ValueError) as error:
            widget._fault = str(error)
        del widget
        # A large scene leaves most of the time to the program that edits it.
        pause = max(_LOOK_EVERY, 3 * (time.monotonic() - start))

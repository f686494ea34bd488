"""The viewer."""

from __future__ import annotations

import pathlib
import shutil
import subprocess
import sys
import tempfile
from typing import TYPE_CHECKING

from ._camera import Camera
from ._errors import DeviceError, warn
from ._options import ViewOptions, expect
from ._scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _listing(folder: pathlib.Path) -> dict[pathlib.Path, int]:
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


def show(scene: Scene, camera: Camera | None = None, **view: Unpack[ViewOptions]) -> None:
    """Opens a copy of the scene in the viewer, and waits until its window is closed.

    Edits there do not come back. If they are saved in place, a warning says where they are.
    """
    expect("scene", scene, Scene)
    path, first = pathlib.Path(tempfile.mkdtemp(prefix="scumble-"), "scene.json"), None
    try:
        scene.save(path, camera, **view)
        first = _listing(path.parent)
        # A process can have only one loop of window events in its life, and on its main thread.
        command = [sys.executable, "-m", "scumble", "view", str(path)]
        viewer = subprocess.run(command, stderr=subprocess.PIPE, check=False)
    finally:
        if first is None or _listing(path.parent) == first:
            shutil.rmtree(path.parent)
        else:
            warn([f"what was saved in the viewer is in {path.parent}"])
    if viewer.returncode:
        raise DeviceError(viewer.stderr.decode(errors="replace").strip().removeprefix("error: "))

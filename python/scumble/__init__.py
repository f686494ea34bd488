"""A fast renderer for meshes, robots, scans and synthetic data, which needs no display.

>>> import scumble
>>> scene = scumble.Scene()
>>> cube = scene.add_mesh("cube", color="#36f")
>>> camera = scumble.Camera.look_at((2, 1, 3), (0, 0, 0))
>>> scumble.Renderer().render(scene, camera, size=(640, 480)).color.shape
(480, 640, 4)

`scumble.mujoco`, `scumble.notebook`, `scumble.step` and `scumble.datasets` are imported on their own.
"""

from ._assets import Material, Mesh, Texture
from ._camera import Camera
from ._environment import Environment
from ._errors import DeviceError, Error, FileError, ScumbleWarning
from ._frame import CudaArray, Frame
from ._labels import Bop, Coco, Hit, Objects, Scan, SeenObject
from ._model import Animation, Model, Robot
from ._native import VERSION
from ._node import Node
from ._renderer import Renderer
from ._review import Circle, Dimension, Snap, cutaway, section_box
from ._scene import Scene
from ._viewer import show
from ._worlds import Worlds

__version__: str = VERSION
__all__ = [
    "Animation",
    "Bop",
    "Camera",
    "Circle",
    "Coco",
    "CudaArray",
    "DeviceError",
    "Dimension",
    "Environment",
    "Error",
    "FileError",
    "Frame",
    "Hit",
    "Material",
    "Mesh",
    "Model",
    "Node",
    "Objects",
    "Renderer",
    "Robot",
    "Scan",
    "Scene",
    "ScumbleWarning",
    "SeenObject",
    "Snap",
    "Texture",
    "Worlds",
    "cutaway",
    "section_box",
    "show",
]

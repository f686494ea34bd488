"""A scene that follows a MuJoCo model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import _arrays
from .._arrays import Array
from .._assets import Mesh
from .._camera import Camera
from .._environment import Environment
from .._errors import warn
from .._node import Node
from .._scene import Scene
from .._worlds import Worlds, is_on_cuda
from . import _looks, _shapes

_SPOT, _DIRECTIONAL, _POINT = range(3)
_ORTHOGRAPHIC, _FISHEYE = 1, 2


class Mirror:
    """A Z-up scene with a `mujoco.MjModel`'s geoms, materials and lights.

    A geom's instance label is its id plus 1, and its class label is its body's id plus 1.
    """

    #: Add to it and render it as any other.
    scene: Scene
    #: By id. Each is at the top of the scene, and carries its geoms.
    bodies: list[Node]
    #: By id; None for one that is not shown.
    geoms: list[Node | None]
    #: By id; None for one that is off.
    lights: list[Node | None]

    def __init__(self, model: Any, *, groups: Iterable[int] = (0, 1, 2), shadows: bool = True) -> None:
        """Builds it, in the model's first pose. It shows the geoms of these `groups`, as MuJoCo does."""
        import mujoco

        if not isinstance(model, mujoco.MjModel):
            raise TypeError(f"model: it must be a mujoco.MjModel, not a {type(model).__name__}")
        self._model, self.scene = model, Scene("z")
        self.bodies = [
            self.scene.add_group(name=model.body(body).name, class_label=body + 1) for body in range(model.nbody)
        ]
        self._add_geoms(set(groups))
        data = mujoco.MjData(model)
        for step in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight):
            step(model, data)
        self.lights = [self._light(light, data, shadows) for light in range(model.nlight)]
        self._set_surroundings()
        self.pose(data)
        warn(
            f"the model's {what} are left out"
            for what, count in (("skins", model.nskin), ("flexes", model.nflex))
            if count
        )

    def _add_geoms(self, groups: set[int]) -> None:
        model, looks = self._model, _looks.Looks(self._model, self.scene)
        meshes: dict[tuple[float, ...], Mesh | None] = {}
        self.geoms = [None] * model.ngeom
        for geom in range(model.ngeom):
            if np.clip(model.geom_group[geom], 0, 5) not in groups or _looks.color(model, geom)[3] == 0:
                continue
            key = (model.geom_type[geom], model.geom_dataid[geom], model.geom_matid[geom], *model.geom_size[geom])
            source: dict[str, Any] = (
                {"vertices": meshes[key]}
                if key in meshes
                else looks.mapped(geom, _shapes.of_geom(model, geom))._asdict()
            )
            self.geoms[geom] = node = self.scene.add_mesh(
                **source,
                material=looks.material(geom),
                name=model.geom(geom).name,
                parent=self.bodies[model.geom_bodyid[geom]],
                translation=model.geom_pos[geom],
                quat_wxyz=model.geom_quat[geom],
                instance_label=geom + 1,
            )
            meshes[key] = node.mesh

    def _light(self, light: int, data: Any, shadows: bool) -> Node | None:
        model, kind = self._model, self._model.light_type[light]
        if not model.light_active[light] or kind > _POINT:
            return None
        # MuJoCo's lights do not fade with distance, so each is made as bright at the middle of the model.
        distance = max(float(np.linalg.norm(data.light_xpos[light] - model.stat.center)), model.stat.extent / 2)
        fading = model.light_attenuation[light] @ (1, distance, distance**2)
        cone: dict[str, Any] = {"outer_angle": min(float(model.light_cutoff[light]), 89.0)} if kind == _SPOT else {}
        return self.scene.add_light(
            "spot" if kind == _SPOT else "directional" if kind == _DIRECTIONAL else "point",
            name=model.light(light).name,
            color=_arrays.linear(model.light_diffuse[light]),
            intensity=np.pi * (1 if kind == _DIRECTIONAL else distance**2 / max(fading, 1e-6)),
            shadow=shadows and bool(model.light_castshadow[light]),
            parent=self.bodies[model.light_bodyid[light]],
            translation=model.light_pos[light],
            direction=model.light_dir[light],
            **cone,
        )

    def _set_surroundings(self) -> None:
        """The studio stands for the headlight and the ambient light, and the mean of the sky is the background."""
        model, head = self._model, self._model.vis.headlight
        ambient = sum(model.light_ambient[light].mean() for light, node in enumerate(self.lights) if node)
        level = float(ambient + bool(head.active) * (head.ambient.mean() + head.diffuse.mean()))
        self.scene.view["environment"] = Environment(intensity=level if any(self.lights) else 2 * level)
        for texture in np.flatnonzero(model.tex_type == _looks.SKY)[:1]:
            self.scene.view["background"] = _arrays.linear(
                _looks.pixels(model, texture)[..., :3].mean(axis=(0, 1)) / 255
            )

    def pose(self, data: Any) -> None:
        """Poses the scene as a `mujoco.MjData` has it, after `mj_forward` or `mj_step`."""
        self.scene.set_poses(self.bodies, np.concatenate([data.xpos, data.xquat], axis=-1), order="wxyz")
        for light in np.flatnonzero(self._model.light_mode):
            if node := self.lights[light]:
                node.update(
                    parent=None,
                    translation=data.light_xpos[light],
                    look_at=data.light_xpos[light] + data.light_xdir[light],
                )

    def worlds(self, xpos: Any, xquat: Any, into: Worlds | None = None) -> Worlds:
        """Poses a batch from worlds x bodies x 3 positions and x 4 quaternions, as MJX and MuJoCo Warp keep them.

        They may be PyTorch's, JAX's or CuPy's on a card. Lights that track a body stay as the last `pose` left them.
        """
        worlds = Worlds(self.scene, len(xpos)) if into is None else into
        if is_on_cuda(xpos):
            import importlib

            name = type(xpos).__module__.partition(".")[0]
            library = importlib.import_module("jax.numpy" if name.startswith("jax") else name)
            poses = library.concatenate([xpos, xquat], -1)
        else:
            shape = len(worlds), len(self.bodies)
            poses = np.concatenate(
                [_arrays.shaped("xpos", xpos, (*shape, 3)), _arrays.shaped("xquat", xquat, (*shape, 4))], -1
            )
        worlds.set_poses(self.bodies, poses, order="wxyz")
        return worlds

    def camera(self, camera: int | str, data: Any) -> Camera:
        """A camera of the model's, by name or id, where `data` has it. If its `cam_xpos` is batched, so is the camera."""
        try:
            number = self._model.camera(camera).id
        except (KeyError, IndexError) as cause:
            raise ValueError(f"camera: {cause.args[0]}") from None
        positions = _on_cpu(data.cam_xpos)
        matrix = np.tile(np.eye(4), (*positions.shape[:-2], 1, 1))
        matrix[..., :3, :3] = _on_cpu(data.cam_xmat).reshape(*positions.shape[:-1], 3, 3)[..., number, :, :]
        matrix[..., :3, 3] = positions[..., number, :]
        return self._lens(number).moved(matrix)

    def _lens(self, number: int) -> Camera:
        model = self._model
        near, fov = model.vis.map.znear * model.stat.extent, float(model.cam_fovy[number])
        kind = (model.cam_projection if hasattr(model, "cam_projection") else model.cam_orthographic)[number]
        sensor, size = model.cam_sensorsize[number], model.cam_resolution[number]
        if kind == _ORTHOGRAPHIC or not sensor.all():
            return Camera(np.eye(4), height=fov) if kind == _ORTHOGRAPHIC else Camera(np.eye(4), fov=fov, near=near)
        fx, fy, right, down = model.cam_intrinsic[number] * np.tile(size / sensor, 2)
        intrinsics = [[fx, 0, (size[0] - 1) / 2 - right], [0, fy, (size[1] - 1) / 2 - down], [0, 0, 1]]
        terms = model.cam_distortion[number] if hasattr(model, "cam_distortion") else np.zeros(8)
        bend: dict[str, Any] = (
            {"fisheye": terms[:4]} if kind == _FISHEYE else {"distortion": terms} if terms.any() else {}
        )
        return Camera.from_opencv(intrinsics, size, near=near, **bend)


def _on_cpu(tensor: Any) -> Array:
    """PyTorch and CuPy copy from a card only when they are told to."""
    copy = getattr(tensor, "cpu", None) or getattr(tensor, "get", None)
    return np.asarray(copy() if copy else tensor, np.float64)

"""Cameras."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, matrices, numeric, picture_size, shaped, spread
from ._keys import Keys
from ._native import Cameras
from ._options import expect

#: OpenCV's camera looks along +Z with +Y down.
_FLIP = np.diag([1.0, -1.0, -1.0, 1.0])


def _rigid(name: str, value: object) -> Array:
    poses = matrices(name, value, numeric(name, value).shape[:-2][-1:])
    turns = poses[..., :3, :3]
    if np.abs(turns @ turns.swapaxes(-1, -2) - np.eye(3)).max(initial=0) > 1e-2 or (np.linalg.det(turns) < 0).any():
        raise ValueError(f"{name}: a camera's pose is a rotation and a translation, with no scale or mirror")
    return poses


class Camera:
    """A pose and a lens. It looks along its -Z axis with +Y up, as in OpenGL, and never changes.

    Given N poses, it is N cameras with one lens, and what it renders has a first axis of N.
    """

    __slots__ = ("_is_batch", "_native")
    _is_batch: bool
    _native: Cameras

    def __init__(
        self,
        matrix: ArrayLike,
        *,
        fov: float | None = None,
        height: float | None = None,
        panorama: bool = False,
        near: float | None = None,
        far: float | None = None,
    ) -> None:
        """Makes one from its 4 x 4 pose in the world, or from N of them.

        `fov` is the vertical field of view, 45 degrees by default. In its place, `height` makes it orthographic and so
        many units tall, and `panorama` makes it see all around.
        """
        self._place(
            _rigid("matrix", matrix), {"fov": fov, "height": height, "panorama": panorama, "near": near, "far": far}
        )

    def _place(self, poses: Array, lens: dict[str, Any]) -> Camera:
        self._native = Keys(lens).read(lambda keys: Cameras(np.ascontiguousarray(poses).ravel(), keys.text))
        self._is_batch = poses.ndim > 2
        return self

    @classmethod
    def _of(cls, native: Cameras, is_batch: bool = False) -> Camera:
        camera = object.__new__(cls)
        camera._native, camera._is_batch = native, is_batch
        return camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        fov: float | None = None,
        *,
        height: float | None = None,
        panorama: bool = False,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A camera at `eye` that looks at `target`. Any of the three vectors may be N x 3. The lens is as for `Camera`."""
        given = {name: numeric(name, value) for name, value in (("eye", eye), ("target", target), ("up", up))}
        count = max((value.shape[:-1][-1:] for value in given.values()), key=lambda shape: (len(shape), shape != (1,)))
        aims = np.stack([spread(name, value, (*count, 3), np.float64, own=1) for name, value in given.items()], axis=-2)
        if (aims[..., 0, :] == aims[..., 1, :]).all(axis=-1).any():
            raise ValueError("target: it is where the eye is")
        lens = Keys({"fov": fov, "height": height, "panorama": panorama, "near": near, "far": far})
        return cls._of(lens.read(lambda keys: Cameras.look_at(aims.ravel(), keys.text)), bool(count))

    @classmethod
    def from_opencv(
        cls,
        intrinsics: ArrayLike,
        size: tuple[int, int],
        extrinsics: ArrayLike | None = None,
        *,
        distortion: ArrayLike | None = None,
        fisheye: ArrayLike | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A calibrated camera, from its 3 x 3 matrix, its width and height, and the 4 x 4 from world to camera (or N).

        `distortion` and `fisheye` are the coefficients of OpenCV's two models.
        """
        (fx, skew, cx), (_, fy, cy), last = shaped("intrinsics", intrinsics, (3, 3), np.float64).tolist()
        if skew or last != [0, 0, 1]:
            raise ValueError("intrinsics: it must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        lens = {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "size": picture_size(size)}
        for name, value in (("distortion", distortion), ("fisheye", fisheye)):
            lens[name] = None if value is None else numeric(name, value).ravel()
        poses = np.linalg.inv(_rigid("extrinsics", np.eye(4) if extrinsics is None else extrinsics)) @ _FLIP
        return object.__new__(cls)._place(poses, {"intrinsics": lens, "near": near, "far": far})

    @property
    def matrix(self) -> Array:
        """Its pose in the world: 4 x 4, or N x 4 x 4."""
        return self._native.matrices().reshape((-1, 4, 4) if self._is_batch else (4, 4))

    @property
    def extrinsics(self) -> Array:
        """OpenCV's matrix from world to camera."""
        return np.asarray(np.linalg.inv(self.matrix @ _FLIP))

    @property
    def lens(self) -> dict[str, Any]:
        """Its lens, as the keys of the scene file."""
        return dict(json.loads(self._native.lens()))

    def moved(self, matrix: ArrayLike) -> Camera:
        """A camera with this lens and another pose, or N."""
        return object.__new__(Camera)._place(_rigid("matrix", matrix), self.lens)

    def __getitem__(self, index: int) -> Camera:
        """One of N cameras."""
        if not self._is_batch:
            raise TypeError("this is one camera, and not N")
        return Camera._of(self._native.only(range(len(self._native))[index]))

    def __getstate__(self) -> tuple[Array, dict[str, Any]]:
        return self.matrix, self.lens

    def __setstate__(self, state: tuple[Array, dict[str, Any]]) -> None:
        self._place(*state)

    def __repr__(self) -> str:
        where = f"{len(self._native)} poses" if self._is_batch else f"at {self.matrix[:3, 3].tolist()}"
        return f"<Camera {where}, {self.lens}>"


def joined(name: str, cameras: Camera | Iterable[Camera]) -> Camera:
    """Several cameras, with any lenses, as one."""
    if isinstance(cameras, Camera):
        return cameras
    listed = list(cameras) if isinstance(cameras, Iterable) else [cameras]
    for camera in listed:
        expect(name, camera, Camera)
    return Camera._of(Cameras.join([camera._native for camera in listed]), True)

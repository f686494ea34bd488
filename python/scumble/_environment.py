"""The light from all around."""

from __future__ import annotations

import os
from typing import Any

from . import _arrays, _native
from ._arrays import Color, ImageLike


class Environment:
    """Light from a panorama, of one colour, or with neither from a studio. Keep it, as a new panorama is filtered again."""

    def __init__(
        self,
        image: ImageLike | None = None,
        *,
        color: Color | None = None,
        intensity: float = 1.0,
        rotation: float = 0.0,
        skybox: bool = False,
        skybox_blur: float = 0.0,
    ) -> None:
        """`image` is equirectangular. `rotation` is in degrees about the up axis. With `skybox`, it is the background too."""
        if image is not None and color is not None:
            raise TypeError("color: an environment has an image or a colour, not both")
        if isinstance(image, (str, os.PathLike)):
            image = os.path.abspath(image)
            source = _native.Environment.load(image)
        elif image is not None:
            source = _native.Environment.panorama(_arrays.image("image", image))
        elif color is not None:
            source = _native.Environment.uniform(_arrays.colors("color", color).tolist())
        else:
            source = _native.Environment.studio()
        numbers = {"rotation": rotation, "intensity": intensity, "skybox_blur": skybox_blur}
        degrees, factor, blur = (_arrays.shaped(name, value, ()).item() for name, value in numbers.items())
        self._native = source.adjusted(degrees, factor, bool(skybox), blur)
        self._arguments = {"image": image, "color": color, "skybox": skybox, **numbers}

    def __getstate__(self) -> dict[str, Any]:
        return self._arguments

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        Environment.__init__(self, **arguments)

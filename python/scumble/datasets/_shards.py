"""Renders samples into the bytes of a shard."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .. import _view
from .._arrays import Array
from .._camera import Camera
from .._options import Output, ViewOptions
from .._renderer import Renderer
from .._scene import Scene


@dataclass(frozen=True)
class Sample:
    """What to render for one seed."""

    scene: Scene
    #: One camera, or as many in every sample. With None, the scene's own or one that frames it.
    camera: Camera | None = None
    view: ViewOptions = field(default_factory=ViewOptions)
    #: Arrays of your own to keep with it, with the same names and shapes in every sample.
    extras: Mapping[str, ArrayLike] = field(default_factory=dict)


class Worker:
    """Has a GPU, and renders one shard at a time."""

    def __init__(self, make: Callable[[int], Sample], size: tuple[int, int], outputs: Sequence[Output]) -> None:
        self._make, self._size, self._outputs = make, size, outputs
        self._renderer: Renderer | None = None

    def shard(self, seeds: range) -> bytes:
        """A `.npz` with a row for each seed. The same samples always give the same bytes."""
        rows = [self._row(seed) for seed in seeds]
        for seed, row in zip(seeds, rows, strict=True):
            if {name: it.shape for name, it in row.items()} != {name: it.shape for name, it in rows[0].items()}:
                raise ValueError(
                    f"make: the arrays of seed {seed} have other names or shapes than those of seed {seeds[0]}"
                )
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in rows[0]:
                # An entry that is made this way has a fixed date.
                entry, array = zipfile.ZipInfo(f"{name}.npy"), io.BytesIO()
                np.save(array, np.stack([row[name] for row in rows]), allow_pickle=False)
                archive.writestr(entry, array.getbuffer(), zipfile.ZIP_DEFLATED, 1)
        return file.getvalue()

    def _row(self, seed: int) -> dict[str, Array]:
        sample = self._make(seed)
        if not isinstance(sample, Sample):
            raise TypeError(f"make: it must return a Sample, but for seed {seed} it gave a {type(sample).__name__}")
        self._renderer = self._renderer or Renderer()
        camera, _ = _view.aimed(sample.scene, sample.camera, self._size, sample.view)
        frame = self._renderer.render(sample.scene, camera, size=self._size, outputs=self._outputs, **sample.view)
        row = {"seed": np.array(seed, np.int64), "camera_matrix": camera.matrix, **frame}
        for name in row.keys() & sample.extras.keys():
            raise ValueError(f"extras: the name {name!r} is taken")
        return row | {name: np.array(value) for name, value in sample.extras.items()}

"""Spells keyword arguments as an object of the scene file, whose reader then gives each its meaning and checks it."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._arrays import Array, colors
from ._errors import KeysError

T = TypeVar("T")
_COLORS = {"color", "tint", "emissive", "fill", "paper"}


@dataclass(frozen=True)
class Stored:
    """An array that goes to the binary file, as it is."""

    array: Array


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)) or hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    raise TypeError(f"it cannot be a {type(value).__name__}")


_ENCODER = json.JSONEncoder(allow_nan=False, default=_plain)


class Keys:
    """The text has a line for each key, so that the line of a fault names the argument."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self.arrays: list[Array] = []
        self.textures: list[_native.TextureId] = []
        self.materials: list[_native.MaterialId] = []
        self.meshes: list[_native.MeshId] = []
        self._names, self._bytes = [""], 0
        self.text = self._spell("", "", keys)

    def read(self, reader: Callable[[Keys], T]) -> T:
        """Passes them to a native call."""
        try:
            return reader(self)
        except KeysError as error:
            cause, line, is_unknown = error.args
            name = self._names[line - 1]
            raise (TypeError if is_unknown else ValueError)(f"{name}: {cause}" if name else cause) from None

    def _spell(self, name: str, key: str, value: Any) -> str:
        if isinstance(value, Mapping) and key != "metadata":
            members = []
            for own, entry in value.items():
                if entry is not None:
                    self._names.append(f"{name}.{own}" if name else own)
                    members.append(f"\n{json.dumps(str(own))}:{self._spell(self._names[-1], str(own), entry)}")
            return "{" + ",".join(members) + "}"
        if (key in _COLORS or key.endswith("_color")) and not name.startswith("textures."):
            value = value if isinstance(value, str) else colors(name, value)
        elif isinstance(value, (list, tuple)) and value and isinstance(value[0], (Mapping, Stored)):
            return "[" + ",".join(self._spell(f"{name}[{index}]", "", entry) for index, entry in enumerate(value)) + "]"
        elif isinstance(value, Stored):
            self.arrays.append(value.array.ravel().view(np.uint8))
            value, self._bytes = {"offset": self._bytes, "count": len(value.array)}, self._bytes + value.array.nbytes
        elif isinstance(value, (_native.TextureId, _native.MaterialId, _native.MeshId)):
            listed: Any = {"TextureId": self.textures, "MaterialId": self.materials, "MeshId": self.meshes}[
                type(value).__name__
            ]
            listed.append(value)
            value = len(listed) - 1
        try:
            return _ENCODER.encode(value)
        except (TypeError, ValueError) as cause:
            raise type(cause)(f"{name}: {cause}") from None

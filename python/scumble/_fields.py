"""Colour maps, splats and volumes, as the scene file's keys."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _geometry
from ._arrays import Array, numeric, shaped, spread
from ._keys import Stored
from ._options import ColorMapOptions, check

_CONSTANT_HARMONIC = 0.28209479177387814


def color_map(given: str | Mapping[str, Any] | None) -> dict[str, Any] | None:
    """The name of a palette, or `ColorMapOptions`."""
    if given is None:
        return None
    keys: dict[str, Any] = dict(given) if isinstance(given, Mapping) else {"palette": given}
    check(keys, ColorMapOptions)
    palette = keys.get("palette")
    if callable(palette):
        # One of matplotlib's.
        palette = palette(np.linspace(0, 1, getattr(palette, "N", 256)), bytes=True)
    if palette is not None and not isinstance(palette, str):
        keys["palette"] = _arrays.colors("palette", palette, (len(palette),))
    if isinstance(keys.get("categories"), Mapping):
        named = keys["categories"].items()
        keys["categories"] = [{"value": value, **({"name": it} if isinstance(it, str) else it)} for value, it in named]
    return keys


def splats(
    positions: Array, scales: object, rotations: tuple[object, object], colors: object, opacities: object, sh: object
) -> dict[str, Any]:
    """`rotations` has those with w last, and those with w first."""
    count, (w_last, w_first) = len(positions), rotations
    if (w_last is not None and w_first is not None) or (colors is not None and sh is not None):
        raise TypeError("give only one of quats_xyzw and quats_wxyz, and only one of colors and harmonics")
    sizes = numeric("scales", scales)
    sizes = sizes[:, None] if sizes.shape == (count,) and count != 3 else sizes
    columns = {"positions": positions, "scales": spread("scales", sizes, (count, 3), finite=False)}
    columns["opacities"] = spread("opacities", numeric("opacities", opacities).squeeze(), (count,), finite=False)
    for name, least, most in (("scales", 0, np.inf), ("opacities", 0, 1)):
        if (columns[name] < least).any() or (columns[name] > most).any():
            raise ValueError(f"{name}: they are out of range; a trainer's own numbers need exp or sigmoid first")
    if w_last is not None:
        columns["rotations"] = spread("quats_xyzw", w_last, (count, 4), own=1, finite=False)
    if w_first is not None:
        columns["rotations"] = np.roll(spread("quats_wxyz", w_first, (count, 4), own=1, finite=False), -1, axis=1)
    if sh is not None:
        coefficients = shaped("harmonics", sh, (count, None, 3), finite=False)
        if coefficients.shape[1] not in (1, 4, 9, 16):
            raise ValueError(f"harmonics: each splat needs 1, 4, 9 or 16, not {coefficients.shape[1]}")
        columns["colors"] = coefficients[:, 0] * np.float32(_CONSTANT_HARMONIC) + np.float32(0.5)
        columns["harmonics"] = coefficients[:, 1:].reshape(-1, 3)
    elif colors is not None:
        columns["colors"] = _splat_colors(colors, count)
    return {name: Stored(np.ascontiguousarray(column, np.float32)) for name, column in columns.items()}


def _splat_colors(colors: object, count: int) -> Array:
    """Floats are as they were trained, and not linear."""
    if not isinstance(colors, str) and np.asarray(colors).dtype.kind == "f":
        return spread("colors", colors, (count, 3), own=1, finite=False)
    light = _arrays.colors("colors", colors, (count,))[:, :3]
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def voxels(values: object, spacing: object, origin: object, affine: object) -> dict[str, Any]:
    """`values` has the indices x, y and z."""
    array, intercept = numeric("values", values), 0
    if array.ndim != 3:
        raise ValueError(f"values: the shape must be (x, y, z), not {array.shape}")
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    elif array.dtype.kind in "iu" and array.dtype.name not in ("uint8", "uint16") and array.size:
        low, high = int(array.min()), int(array.max())
        if high - low < 2**16:
            array, intercept = (array.astype(np.uint16) - np.uint16(low % 2**16)), low
    keys = _geometry.scalars("values", {"": array.ravel(order="F")}, array.size)[0]
    return {
        "size": array.shape,
        "type": keys["type"],
        "values": keys["values"],
        "rescale": [1, intercept],
        "spacing": None if spacing is None else spread("spacing", spacing, (3,), np.float64),
        "origin": origin,
        "placement": None if affine is None else _arrays.matrices("affine", affine).T.ravel(),
    }


def opacity(given: object) -> Array | None:
    """Places with opacities, or opacities at even steps, or one for the top of a ramp."""
    if given is None:
        return None
    array = numeric("opacity", given)
    array = np.array([0, array]) if array.ndim == 0 else array
    return np.stack([np.linspace(0, 1, len(array)), array], axis=1) if array.ndim == 1 else array

"""Checks what users pass as numbers, and makes contiguous arrays of it."""

from __future__ import annotations

import os
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Array: TypeAlias = NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
#: sRGB as "#36f" or as bytes from 0 to 255, or 3 or 4 linear floats.
Color: TypeAlias = ArrayLike
#: A path, a PIL image, or an array of height x width, with 1 to 4 channels. Integers are sRGB, and floats linear.
ImageLike: TypeAlias = Path | ArrayLike
#: Where a quaternion has its w.
Order: TypeAlias = Literal["xyzw", "wxyz"]
#: A side may be None for any length.
Shape: TypeAlias = tuple[int | None, ...]


def numeric(name: str, value: object) -> Array:
    """The value as an array of whatever real type it has."""
    try:
        array = np.asarray(value)
        # Among these are bfloat16, and lists of Python's other numbers.
        array = array.astype(np.float64) if array.dtype.kind in "OV" and value is not None else array
    except (TypeError, ValueError, RuntimeError, OverflowError) as cause:
        raise TypeError(f"{name}: it is not an array of numbers ({cause})") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name}: it must be real numbers, not {type(value).__name__} of {array.dtype}")
    return array


def cast(name: str, array: Array, dtype: DTypeLike, *, finite: bool = True) -> Array:
    """A contiguous, aligned array of this type, in which no number has been mangled."""
    with np.errstate(invalid="ignore", over="ignore"):
        result = array.astype(dtype, order="C", copy=not array.flags.aligned)
    if result.dtype.kind == "u" and result.dtype != array.dtype and not np.array_equal(result, array):
        raise ValueError(f"{name}: it must be whole numbers from 0 to {np.iinfo(result.dtype).max}")
    if result.dtype.kind == "f" and finite and not np.isfinite(result).all():
        raise ValueError(f"{name}: it has numbers that are not finite")
    return result


def _wrong_shape(name: str, shape: Shape, found: Shape) -> ValueError:
    wanted = ", ".join("N" if side is None else str(side) for side in shape)
    return ValueError(f"{name}: the shape must be ({wanted}), not {found}")


def shaped(name: str, value: object, shape: Shape, dtype: DTypeLike = np.float32, *, finite: bool = True) -> Array:
    """An array of just this shape."""
    array = numeric(name, value)
    if array.size == 0 and shape[:1] == (None,):
        array = array.reshape([side or 0 for side in shape])
    if array.ndim != len(shape) or any(side not in (None, own) for side, own in zip(shape, array.shape, strict=True)):
        raise _wrong_shape(name, shape, array.shape)
    return cast(name, array, dtype, finite=finite)


def spread(
    name: str,
    value: object,
    shape: tuple[int, ...],
    dtype: DTypeLike = np.float32,
    *,
    own: int = 0,
    finite: bool = True,
) -> Array:
    """An array that is broadcast to this shape, but for its last `own` sides, which it must have."""
    array = numeric(name, value)
    if own and array.shape[-own:] != shape[-own:]:
        raise _wrong_shape(name, shape, array.shape)
    try:
        array = np.broadcast_to(array, shape) if array.shape != shape else array
    except ValueError:
        raise _wrong_shape(name, shape, array.shape) from None
    return cast(name, array, dtype, finite=finite)


def whole(name: str, value: object, least: int = 0, most: int = 2**32 - 1) -> int:
    """A whole number within a range."""
    number = shaped(name, value, (), np.float64).item()
    if number != int(number) or not least <= number <= most:
        raise ValueError(f"{name}: it must be a whole number from {least} to {most}, not {value}")
    return int(number)


def picture_size(value: object) -> tuple[int, int]:
    """A width and a height."""
    match value:
        case (int(width), int(height)) if 0 < width < 2**32 and 0 < height < 2**32:
            return width, height
    width, height = shaped("size", value, (2,), np.uint32).tolist()
    if not width or not height:
        raise ValueError(f"size: a picture needs a width and a height, and not {value}")
    return width, height


def linear(encoded: Array) -> Array:
    """sRGB from 0 to 1 as linear light. A fourth channel is alpha, and stays."""
    result = np.array(encoded, np.float32)
    rgb = result[..., :3]
    rgb[...] = np.where(rgb <= 0.04045, rgb / 12.92, ((np.abs(rgb) + 0.055) / 1.055) ** 2.4)
    return result


def colors(name: str, value: object, shape: tuple[int, ...] = ()) -> Array:
    """Linear RGBA, broadcast to this shape of colours."""
    if isinstance(value, str) or (isinstance(value, (list, tuple, np.ndarray)) and _is_text(value)):
        texts, places = np.unique(np.asarray(value), return_inverse=True)
        try:
            value = np.array([_native.parse_color(text) for text in texts])[places.reshape(np.shape(value))]
        except ValueError as cause:
            raise ValueError(f"{name}: {cause}") from None
    array = numeric(name, value)
    if array.shape[-1:] not in ((3,), (4,)):
        raise ValueError(f"{name}: a colour has 3 or 4 numbers, but the shape is {array.shape}")
    # Python's own (1, 0, 0) is red, as (255, 0, 0) is.
    if array.dtype == np.uint8 or (array.dtype.kind in "iu" and array.max(initial=0) > 1):
        array = linear(
            array / np.float32(65535) if array.dtype == np.uint16 else cast(name, array, np.uint8) / np.float32(255)
        )
    if array.shape[-1] == 3:
        array = np.concatenate([array, np.ones_like(array[..., :1])], axis=-1)
    return spread(name, array, (*shape, 4), own=1)


def _is_text(value: Any) -> bool:
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    return isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind == "U")


def matrices(name: str, value: object, shape: tuple[int, ...] = ()) -> Array:
    """4 x 4 matrices that act on column vectors, broadcast to this shape of them."""
    array = spread(name, value, (*shape, 4, 4), np.float64, own=2)
    if np.abs(array[..., 3, :] - (0, 0, 0, 1)).max(initial=0) > 1e-6:
        raise ValueError(f"{name}: the last row of a matrix must be 0, 0, 0, 1; perhaps it is transposed")
    return array


def is_w_first(order: Order) -> bool:
    """Checks the order of a quaternion's numbers."""
    if order not in ("xyzw", "wxyz"):
        raise ValueError(f'order: it is "xyzw" or "wxyz", not {order!r}')
    return order == "wxyz"


def poses(value: object, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """The numbers of positions with quaternions, which the native module checks."""
    return spread("poses", value, (*shape, 7), dtype, own=1, finite=False).ravel()


def image(name: str, value: Any) -> _native.Image:
    """The pixels of a file, a PIL image or an array."""
    if isinstance(value, (str, os.PathLike)):
        return _native.Image.load(value)
    if hasattr(value, "getbands") and not value.mode.startswith(("I;16", "F")):
        value = value.convert("RGBA")
    array = numeric(name, value)
    array = array[..., None] if array.ndim == 2 else array
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or array.size == 0:
        raise ValueError(f"{name}: the shape must be (height, width) or (height, width, 1 to 4), not {array.shape}")
    if array.dtype.kind == "b" or (array.dtype.kind, array.dtype.itemsize) == ("u", 2):
        array = np.rint(array * (255.0 if array.dtype.kind == "b" else 1 / 257)).astype(np.uint8)
    is_float, (height, width, channels) = array.dtype.kind == "f", array.shape
    array = cast(name, array, np.float32 if is_float else np.uint8)
    pixels = np.full((height, width, 4), 1 if is_float else 255, array.dtype)
    pixels[..., :3] = array[..., : 1 if channels < 3 else 3]
    if channels in (2, 4):
        pixels[..., 3] = array[..., -1]
    return (_native.Image.from_floats if is_float else _native.Image.from_bytes)((width, height), pixels.ravel())

"""The keyword arguments that many calls share. Each is the scene file's key of that name, whose page has the details."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._arrays import Color

if TYPE_CHECKING:
    from ._environment import Environment
    from ._node import Node

Axis: TypeAlias = Literal["x", "y", "z", "negative-y"]
#: World units, or pixels such as "2px".
Size: TypeAlias = float | str
#: An object of the scene file, as a dict.
Settings: TypeAlias = Mapping[str, Any]
Side: TypeAlias = Literal["front", "back", "left", "right", "top", "bottom", "isometric"]
AlphaMode: TypeAlias = Literal["opaque", "mask", "blend", "add"]
Output: TypeAlias = Literal[
    "color",
    "albedo",
    "depth",
    "distance",
    "ids",
    "instance_labels",
    "class_labels",
    "position",
    "normal",
    "camera_normal",
    "forward_flow",
    "backward_flow",
]


class NodeOptions(TypedDict, total=False):
    """What any node has. `matrix` is 4 x 4, in place of the other transforms."""

    name: str
    parent: Node | None
    translation: ArrayLike
    quat_xyzw: ArrayLike
    quat_wxyz: ArrayLike
    scale: ArrayLike
    look_at: ArrayLike
    matrix: ArrayLike
    tint: Color
    visible: bool
    enabled: bool
    pickable: bool
    sectioned: bool
    instance_label: int
    class_label: int
    layers: int
    render_layer: int
    order: int
    sort_bias: float
    flags: Sequence[Literal["no-batching", "no-culling"]]
    metadata: Mapping[str, Any]
    morph_weights: ArrayLike
    payload: Sequence[int]
    overrides: Settings
    edges: bool | Settings
    painter: bool | Settings
    clip: str | Settings
    glow: Settings
    halo: Settings
    outline: Settings
    when_hidden: Literal["hide", "show"] | float
    selection: Settings


class MaterialOptions(TypedDict, total=False):
    """glTF's material. `texture` is an image for the colour, and `shader` the WGSL of a custom material.

    `textures` maps slots such as "normal" to images, or to dicts with an "image" and keys such as "wrap".
    """

    name: str
    color: Color
    texture: Any
    textures: Mapping[str, Any]
    metallic: float
    roughness: float
    emissive: Color
    emissive_strength: float
    unlit: bool
    double_sided: bool
    alpha_mode: AlphaMode
    alpha_cutoff: float
    transmission: float
    ior: float
    thickness: float
    attenuation_color: Color
    attenuation_distance: float
    dispersion: float
    specular: float
    specular_color: Color
    clearcoat: float
    clearcoat_roughness: float
    clearcoat_normal_scale: float
    sheen_color: Color
    sheen_roughness: float
    iridescence: float
    iridescence_ior: float
    iridescence_thickness: ArrayLike
    anisotropy: float
    anisotropy_rotation: float
    normal_scale: float
    occlusion_strength: float
    depth_bias: Settings
    line_width: Size
    point_size: Size
    shader: str
    parameters: ArrayLike


class ColorMapOptions(TypedDict, total=False):
    """From numbers to colours. `palette` is a name such as "viridis", or colours. `scalars` may be "height".

    `categories` maps whole numbers to names, or to dicts with a "name" and a "color".
    """

    scalars: str
    palette: str | ArrayLike
    range: ArrayLike
    scale: Literal["linear", "log", "categories"]
    categories: Mapping[int, str | Settings] | Sequence[Settings]
    nan_color: Color


#: The name of a palette, or all the options.
ColorMap: TypeAlias = str | ColorMapOptions
VolumeMode: TypeAlias = Literal["composite", "maximum", "surface", "slice"]


class ViewOptions(TypedDict, total=False):
    """How a scene is shown. A section is a dict with a "normal", and perhaps "point", "capped" and "cap_color".

    `scale_factor` makes lines, points and text so many times as large, as for print. `saved_view` starts from one of
    `Scene.saved_views`, with its camera.
    """

    background: Color
    environment: Environment
    msaa: Literal[1, 4]
    tonemap: Literal["neutral", "none", "aces", "agx"]
    exposure: float
    light_scale: float
    ambient_occlusion: bool | Settings
    eye_dome: bool | Settings
    color_bar: bool | Settings | Sequence[Settings]
    scale_bar: bool | Settings
    axes: bool | Settings
    guide_color: Color
    guide_text_size: float
    sections: Sequence[Settings]
    drawing: bool | Literal["shaded", "hidden-line", "x-ray"] | Settings
    ground: bool | Settings
    quality: int
    supersampling: int
    scale_factor: float
    dimensions: Sequence[Settings]
    unit: str | Settings
    saved_view: str
    hidden: Sequence[Node]
    isolated: Sequence[Node]
    ghosted: Sequence[Node]
    layers: int
    alpha_threshold: float
    transparency: Literal["exact", "sorted", "weighted"]
    refraction: bool
    glass_layers: int
    sort: Literal["state", "submission", "front-to-back", "back-to-front"]
    blended_sort: Literal["depth", "submission", "state-then-depth"]
    sort_point: Literal["bounds-center", "origin"]
    order_below_depth: bool
    depth_clearing_layers: Sequence[int]
    batching: bool
    culling: bool
    lod: bool
    lod_error: float
    diagnostic: Literal["draw-calls", "overdraw", "depth", "normals", "ids"]


def check(options: Mapping[str, Any], kind: type) -> None:
    """Refuses a keyword that is none of these."""
    for name in options.keys() - kind.__annotations__.keys():
        import difflib

        close = ["quat_xyzw", "quat_wxyz"] if name in ("rotation", "quat", "quaternion") else []
        close = [it for it in close if it in kind.__annotations__] or difflib.get_close_matches(
            name, kind.__annotations__, 1
        )
        raise TypeError(
            f"{name}: there is no such argument" + (f"; did you mean {' or '.join(close)}?" if close else "")
        )


def expect(name: str, value: object, kind: type) -> None:
    """Refuses a value of another type."""
    if not isinstance(value, kind):
        raise TypeError(f"{name}: it must be a {kind.__name__}, not a {type(value).__name__}")

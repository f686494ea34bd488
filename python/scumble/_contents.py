"""The calls that add each kind of node to a scene."""

from __future__ import annotations

import pathlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _fields, _geometry, _trimesh
from ._arrays import Array, Color, ImageLike, Path
from ._assets import Material, Mesh, Texture, material_id, put_material, texture_keys
from ._camera import Camera
from ._errors import warn
from ._geometry import Named
from ._keys import Keys, Stored
from ._node import Node, node_keys, parent_id
from ._options import AlphaMode, ColorMap, MaterialOptions, NodeOptions, Settings, Size, VolumeMode, expect

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._scene import Scene


def _mapped(node: Node, color_map: ColorMap | None, *scalars: Named) -> Node:
    """Colours a new node by its map. Scalars that have no name ask for the default one."""
    is_bare = any(own is not None and not isinstance(own, Mapping) for own in scalars)
    try:
        if color_map is not None or is_bare:
            node._change_color_map({} if color_map is None else color_map)
    except BaseException:
        node.remove()
        raise
    return node


class Contents:
    """The part of `Scene` that adds to it. Each call takes the `NodeOptions`, such as `name`, `parent` and `matrix`."""

    @property
    def _scene(self) -> Scene:
        return cast("Scene", self)

    def _add(self, options: Mapping[str, Any], origin: Array | None = None, **content: Any) -> Node:
        scene, parent = self._scene, parent_id(options.get("parent"))
        added, warnings = Keys({**node_keys(scene, options), **content}).read(
            lambda keys: scene._native.add_node(parent, keys)
        )
        node = Node(scene, added)
        if origin is not None:
            node.translation = (node.matrix @ np.append(origin, 1))[:3]
        warn(warnings)
        return node

    def add_texture(self, image: ImageLike) -> Texture:
        """Adds an image that materials and sprites can share, and that can be written later."""
        return Texture(self._scene, self._scene._native.put_texture(_arrays.image("image", image), None))

    def add_material(self, **options: Unpack[MaterialOptions]) -> Material:
        """Adds a material that nodes can share."""
        return Material(self._scene, put_material(self._scene, options))

    def add_group(self, **options: Unpack[NodeOptions]) -> Node:
        """Adds a node that shows nothing, to be the parent of others."""
        return self._add(options)

    def add_mesh(
        self,
        vertices: Any,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        scalars: Named = None,
        face_scalars: Named = None,
        color_map: ColorMap | None = None,
        smooth: bool = False,
        material: Material | MaterialOptions | None = None,
        color: Color | None = None,
        texture: Any = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds N x 3 `vertices` with their `faces`, which go anticlockwise.

        In their place it takes a trimesh mesh or scene, a `Mesh` of this scene, or a shape that is 1 wide: "quad", "cube",
        "sphere", "cylinder", "cone" or "torus". Without `normals`, faces are flat unless `smooth`. `uvs` start at the top
        left. `color` and `texture` are short for those of a new `material`. `scalars` and `face_scalars` are one array, which
        colours it, or a dict of them, of which `color_map` chooses one.
        """
        scene, origin = self._scene, None
        arrays = {
            "faces": faces,
            "normals": normals,
            "uvs": uvs,
            "colors": colors,
            "face_colors": face_colors,
            "named": scalars,
            "face_scalars": face_scalars,
        }
        given: dict[str, Any] = {name: value for name, value in arrays.items() if value is not None}
        node_keys(scene, options)
        if given and (isinstance(vertices, (str, Mesh)) or _trimesh.is_scene(vertices)):
            raise TypeError(f"{next(iter(given)).replace('named', 'scalars')}: it can be given only with vertices")
        if _trimesh.is_scene(vertices):
            looks = {"smooth": smooth, "material": material, "color": color, "texture": texture}
            return _mapped(self._add_trimesh_scene(vertices, options, **looks), color_map)
        if hasattr(vertices, "faces") and not isinstance(vertices, Mesh):
            attributes, own_material = _trimesh.arguments(vertices)
            if given.keys() & {"colors", "face_colors"} or color is not None:
                attributes = {name: value for name, value in attributes.items() if not name.endswith("colors")}
            vertices, given = vertices.vertices, {**attributes, **given}
            material = cast("MaterialOptions", own_material) if material is None else material
        surface = material_id(scene, material, color=color, texture=texture)
        mesh: object = vertices._id if isinstance(vertices, Mesh) else vertices
        if not isinstance(vertices, (str, Mesh)):
            positions, origin = _geometry.centred("vertices", vertices)
            keys = Keys(_geometry.mesh(positions, given.pop("faces", None), smooth=smooth, **given))
            mesh, warnings = keys.read(lambda keys: scene._native.put_mesh(None, keys))
            warn(warnings)
        return _mapped(self._add(options, origin, mesh=mesh, material=surface), color_map, scalars, face_scalars)

    def _add_trimesh_scene(self, other: Any, options: Mapping[str, Any], **looks: Any) -> Node:
        root = self._add(options)
        # For each geometry, its first node and the matrix that that had before it was placed.
        known: dict[str, tuple[Node, Array]] = {}
        try:
            for name, key, matrix in _trimesh.placed(other):
                geometry = other.geometry[key]
                if key in known:
                    node = known[key][0].copy(name=name)
                else:
                    is_mesh = hasattr(geometry, "faces")
                    node = self.add_mesh(geometry, **looks) if is_mesh else self._add_trimesh_marks(geometry)
                    node.update(name=name, parent=root)
                    known[key] = node, node.matrix
                node.matrix = matrix @ known[key][1]
        except BaseException:
            root.remove()
            raise
        return root

    def _add_trimesh_marks(self, geometry: Any) -> Node:
        if not hasattr(geometry, "entities"):
            return self.add_points(geometry)
        strips = [entity.discrete(geometry.vertices) for entity in geometry.entities]
        points = np.concatenate(strips)
        return self.add_lines(
            np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), counts=[len(strip) for strip in strips]
        )

    def add_shape(
        self,
        shape: Settings,
        *,
        material: Material | MaterialOptions | None = None,
        color: Color | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds a signed-distance shape, as in the scene file: `{"subtract": [{"box": {}}, {"sphere": {"radius": 0.6}}]}`."""
        return self._add(options, sdf=shape, material=material_id(self._scene, material, color=color))

    def add_points(
        self,
        points: Any,
        *,
        colors: ArrayLike | None = None,
        sizes: ArrayLike | None = None,
        scalars: Named = None,
        color_map: ColorMap | None = None,
        size: Size | None = None,
        color: Color | None = None,
        shape: Literal["disc", "square", "soft", "sphere"] | None = None,
        alpha_mode: AlphaMode | None = None,
        lift: float | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds N x 3 `points`, or a trimesh point cloud. `size` is in world units, or pixels such as "3px".

        Each of `sizes` multiplies `size`, and each of `colors` multiplies `color`.
        """
        if hasattr(points, "vertices"):
            own = getattr(points, "colors", None)
            points, colors = points.vertices, own if colors is None and own is not None and len(own) else colors
        positions, origin = _geometry.centred("points", points, finite=False)
        style = {"size": size, "color": color, "shape": shape, "alpha_mode": alpha_mode, "lift": lift}
        keys = _geometry.marks(positions, colors, ("sizes", sizes), scalars)
        return _mapped(self._add(options, origin, points={**keys, **style}), color_map, scalars)

    def add_lines(
        self,
        points: ArrayLike,
        *,
        mode: Literal["strip", "ring", "pairs"] = "strip",
        counts: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        widths: ArrayLike | None = None,
        scalars: Named = None,
        color_map: ColorMap | None = None,
        width: Size | None = None,
        color: Color | None = None,
        cap: Literal["butt", "round", "square"] | None = None,
        join: Literal["miter", "round", "bevel"] | None = None,
        dashes: Sequence[Size] | None = None,
        alpha_mode: AlphaMode | None = None,
        lift: float | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds a line through N x 3 `points`. For several, give M x N x 3, or the `counts` of points in each."""
        array = _arrays.numeric("points", points)
        if array.ndim == 3 and array.shape[2] == 3:
            counts, array = None if mode == "pairs" else np.full(len(array), array.shape[1]), array.reshape(-1, 3)
        positions, origin = _geometry.centred("points", array, finite=False)
        keys = _geometry.marks(positions, colors, ("widths", widths), scalars)
        keys["counts"] = None if counts is None else Stored(_arrays.shaped("counts", counts, (None,), np.uint32))
        keys |= {"mode": mode, "width": width, "color": color, "cap": cap, "join": join, "dashes": dashes}
        node = self._add(options, origin, lines={**keys, "alpha_mode": alpha_mode, "lift": lift})
        return _mapped(node, color_map, scalars)

    def add_particles(
        self,
        points: ArrayLike | None = None,
        *,
        emitter: Settings | None = None,
        colors: ArrayLike | None = None,
        sizes: ArrayLike | None = None,
        size: Size | None = None,
        color: Color | None = None,
        shape: Literal["disc", "square", "soft", "sphere"] | None = None,
        texture: Any = None,
        alpha_mode: AlphaMode | None = None,
        trail: Settings | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds particles at `points`, or from an `emitter` such as `{"rate": 100}` that follows `Scene.time`."""
        positions, origin = (None, None) if points is None else _geometry.centred("points", points, finite=False)
        keys = {} if positions is None else _geometry.marks(positions, colors, ("sizes", sizes), None)
        keys |= {
            "emitter": emitter,
            "size": size,
            "color": color,
            "shape": shape,
            "alpha_mode": alpha_mode,
            "trail": trail,
        }
        return self._add(options, origin, particles={**keys, "texture": texture_keys(self._scene, "texture", texture)})

    def add_splats(
        self,
        positions: ArrayLike,
        scales: ArrayLike,
        *,
        quats_xyzw: ArrayLike | None = None,
        quats_wxyz: ArrayLike | None = None,
        opacities: ArrayLike = 1.0,
        colors: ArrayLike | None = None,
        harmonics: ArrayLike | None = None,
        blend_space: Literal["srgb", "linear"] | None = None,
        antialiased: bool | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds N Gaussian splats, from the arrays that gsplat's `rasterization` takes.

        `scales` are standard deviations, and `opacities` go from 0 to 1. Give N x 3 `colors` as they were trained, or
        N x K x 3 `harmonics`, where K is 1, 4, 9 or 16.
        """
        centres, origin = _geometry.centred("positions", positions, finite=False)
        keys = _fields.splats(centres, scales, (quats_xyzw, quats_wxyz), colors, opacities, harmonics)
        return self._add(options, origin, splats={**keys, "blend_space": blend_space, "antialiased": antialiased})

    def add_volume(
        self,
        values: ArrayLike,
        *,
        spacing: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        affine: ArrayLike | None = None,
        mode: VolumeMode | None = None,
        color_map: ColorMap | None = None,
        opacity: ArrayLike | None = None,
        level: float | None = None,
        slice_normal: ArrayLike | None = None,
        slice_position: float | None = None,
        lit: bool | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds `values[x, y, z]`, as nibabel has them; for a stack of images, give `stack.T`.

        The first centre is at `origin` and the others `spacing` apart, or a 4 x 4 `affine` takes indices to centres.
        `opacity` is that of a hundredth of the diagonal: at the top of the colour map's range, at even steps over it, or as
        N x 2 places from 0 to 1 with opacities. What is not given is chosen from the values.
        """
        keys = _fields.voxels(values, spacing, origin, affine)
        keys |= {"mode": mode, "color_map": _fields.color_map(color_map), "opacity": _fields.opacity(opacity)}
        keys |= {"level": level, "slice_normal": slice_normal, "slice_position": slice_position, "lit": lit}
        return self._add(options, volume=keys)

    def add_fallback_font(self, font: Path) -> None:
        """Adds a font for the characters that others lack, in all texts and guides."""
        self._scene._native.add_fallback_font(pathlib.Path(font).read_bytes())

    def add_sprite(
        self,
        image: Any,
        *,
        height: Size | None = None,
        anchor: ArrayLike | None = None,
        angle: float | None = None,
        color: Color | None = None,
        alpha_mode: AlphaMode | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds an image that faces the camera, turned by `angle` degrees."""
        keys = {"height": height, "anchor": anchor, "rotation": angle, "color": color, "alpha_mode": alpha_mode}
        return self._add(options, sprite={**keys, "texture": texture_keys(self._scene, "image", image)})

    def add_text(
        self,
        text: str,
        *,
        size: Size | None = None,
        color: Color | Settings | None = None,
        font: Path | None = None,
        align: Literal["start", "end", "left", "center", "right", "justify"] | None = None,
        anchor: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        wrap: float | None = None,
        line_height: float | None = None,
        facing_camera: bool | None = None,
        hide_whole: bool | None = None,
        avoid_overlap: bool | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds text. With a `size` such as "16px" and `facing_camera`, it is a label.

        Its `halo` is a rim behind the glyphs, such as `{"color": "#fff"}`, whose "width" is in the unit of `size`.
        """
        fonts = None if font is None else [Stored(np.frombuffer(pathlib.Path(font).read_bytes(), np.uint8))]
        keys = {
            "string": text,
            "size": size,
            "color": color,
            "font": fonts,
            "align": align,
            "anchor": anchor,
            "offset": offset,
            "halo": options.pop("halo", None),
            "hide_whole": hide_whole,
            "avoid_overlap": avoid_overlap,
        }
        return self._add(
            options, text={**keys, "wrap": wrap, "line_height": line_height, "facing_camera": facing_camera}
        )

    def add_path(
        self,
        outline: str | Settings,
        /,
        *,
        fill: Color | Settings | None = None,
        stroke: Settings | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds vector art in the node's XY plane: SVG path data, or a dict such as `{"circle": 0.5}`."""
        keys = dict(outline) if isinstance(outline, Mapping) else {"d": outline}
        return self._add(options, path={"fill": fill, "stroke": stroke, **keys})

    def add_grid(
        self,
        *,
        spacing: float | None = None,
        divisions: int | None = None,
        width: str | None = None,
        color: Color | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds an endless grid on the ground."""
        return self._add(options, grid={"spacing": spacing, "divisions": divisions, "width": width, "color": color})

    def add_axes(self, length: float = 1.0, *, width: Size | None = None, **options: Unpack[NodeOptions]) -> Node:
        """Adds X, Y and Z in red, green and blue."""
        return self._add(options, axes={"length": length, "width": width})

    def add_light(
        self,
        kind: Literal["directional", "point", "spot"] = "directional",
        *,
        direction: ArrayLike | None = None,
        color: Color | None = None,
        intensity: float | None = None,
        shadow: bool | Settings | None = None,
        range: float | None = None,
        inner_angle: float | None = None,
        outer_angle: float | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Adds a light, which puts out the studio that lights a scene without any.

        It shines along `direction`, or else its -Z axis. `intensity` is in lux or candela, and the default of pi lights a
        white surface to white: face on, and from 1 unit away. A spot's angles are in degrees from its axis.
        """
        if direction is not None:
            start = _arrays.shaped("translation", options.get("translation", (0, 0, 0)), (3,), np.float64)
            along = _arrays.shaped("direction", direction, (3,), np.float64)
            if not along.any():
                raise ValueError("direction: it must not be zero")
            options["look_at"] = start + along
        keys = {"color": color, "intensity": intensity, "shadow": shadow, "range": range}
        return self._add(options, light={kind: {**keys, "inner_angle": inner_angle, "outer_angle": outer_angle}})

    def add_camera(self, camera: Camera, *, name: str | None = None, parent: Node | None = None) -> Node:
        """Mounts a camera, whose pose is then within `parent`. `Node.camera` gives it wherever that has moved."""
        expect("camera", camera, Camera)
        return self._add({"name": name, "parent": parent, "matrix": camera.matrix}, camera=camera.lens)

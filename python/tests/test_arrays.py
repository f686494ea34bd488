import fractions
import re

import numpy as np
import pytest
import scumble
import trimesh
from PIL import Image

SQUARE, HALVES = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]), np.array([[0, 1, 2], [0, 2, 3]])
FLAT = {"size": (8, 8), "msaa": 1}


def unaligned(array):
    return np.frombuffer(b"x" + array.astype("f4").tobytes(), "f4", offset=1).reshape(array.shape)


def frozen(array):
    return np.broadcast_to(array, array.shape)


LAYOUTS = [
    *(
        lambda array, kind=kind: array.astype(kind)
        for kind in ["i1", "u1", "i8", "u8", "f2", ">f4", ">i2", "f8", np.longdouble]
    ),
    np.asfortranarray,
    lambda array: array[::-1].copy()[::-1],
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    lambda array: [[fractions.Fraction(int(number)) for number in row] for row in array],
    np.ndarray.tolist,
    unaligned,
    frozen,
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_type_and_layout_gives_the_same_mesh(layout):
    mesh = scumble.Scene().add_mesh(layout(SQUARE), layout(HALVES)).mesh
    assert mesh.vertices.tolist() == SQUARE.tolist()
    assert mesh.faces.tolist() == HALVES.tolist()


def test_quads_and_flat_lists_are_triangles():
    for faces in ([[0, 1, 2, 3]], HALVES.ravel()):
        assert scumble.Scene().add_mesh(SQUARE, faces).mesh.faces.tolist() == HALVES.tolist()


def test_a_survey_keeps_its_millimetres():
    points = np.array([[500_000.001, 5_400_000.002, 10.0], [500_020.003, 5_400_010.004, 11.0]])
    node = scumble.Scene().add_points(points, translation=(1, 0, 0))
    assert np.abs(node.points + node.translation - points - (1, 0, 0)).max() < 1e-5


def test_both_orders_of_a_quaternion_turn_alike():
    scene, quarter = scumble.Scene(), [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    nodes = [
        scene.add_group(quat_xyzw=(0, 0, 1, 1)),
        scene.add_group(quat_wxyz=(1, 0, 0, 1)),
        scene.add_group(),
        scene.add_group(),
    ]
    scene.set_poses(nodes[2:3], [[0, 0, 0, 0, 0, 2, 2]], order="xyzw")
    scene.set_poses(nodes[3:], [[0, 0, 0, 2, 0, 0, 2]], order="wxyz")
    assert np.allclose(scene.world_matrices(nodes)[:, :3, :3], quarter, atol=1e-6)
    for bad in ([0] * 7, [np.nan] * 7):
        with pytest.raises(ValueError, match="^poses: number 1 "):
            scene.set_poses(nodes[:2], [[1] * 7, bad], order="xyzw")


def test_a_matrix_acts_on_columns_and_keeps_its_shear():
    matrix = np.array([[1, 0.5, 0, 7], [0, 2, 0, 8], [0, 0, -1, 9], [0, 0, 0, 1]])
    node = scumble.Scene().add_mesh(SQUARE, HALVES, matrix=matrix)
    assert np.allclose(node.matrix, matrix, atol=1e-6)
    assert np.allclose(node.bounds, [[7, 8, 9], [8.5, 10, 9]], atol=1e-6)


@pytest.mark.parametrize("color", ["#ff8000", (255, 128, 0), np.uint8([255, 128, 0, 255]), (1.0, 0.2158605, 0.0)])
def test_each_spelling_of_a_colour_shows_as_its_bytes(renderer, above, color):
    scene = scumble.Scene()
    scene.add_mesh("quad", material={"color": color, "unlit": True}, translation=(-1, 0, 0))
    scene.add_mesh(SQUARE, HALVES, colors=color, material={"unlit": True})
    picture = renderer.render(scene, above, background=color, **FLAT).color
    assert np.abs(picture.astype(int) - (255, 128, 0, 255)).max() <= 1


CHECKER = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]])


@pytest.mark.parametrize("kind", ["array", "floats", "sixteen", "pil", "palette", "file"])
def test_an_image_of_any_kind_is_upright(renderer, above, tmp_path, kind):
    pil = Image.fromarray(CHECKER)
    pil.save(tmp_path / "checker.png")
    kinds = {"array": CHECKER, "floats": CHECKER / 255, "sixteen": CHECKER * np.uint16(257), "pil": pil}
    image = (kinds | {"palette": pil.convert("P"), "file": tmp_path / "checker.png"})[kind]
    scene = scumble.Scene()
    scene.add_mesh(
        "quad", scale=4, material={"textures": {"color": {"image": image, "filter": "nearest"}}, "unlit": True}
    )
    assert (renderer.render(scene, above, **FLAT).color[1::5, 1::5, :3] == CHECKER).all()


def test_trimesh_brings_its_textures_colours_and_tree(renderer, above):
    visual = trimesh.visual.TextureVisuals(SQUARE[:, :2], image=Image.fromarray(CHECKER.repeat(2, 0).repeat(2, 1)))
    textured = trimesh.Trimesh(SQUARE * 2, HALVES, visual=visual, process=False)
    painted = trimesh.Trimesh(SQUARE * 2, HALVES, face_colors=[[255, 255, 0], [0, 255, 255]], process=False)
    other = trimesh.Scene()
    other.add_geometry(textured, node_name="textured")
    other.add_geometry(painted, node_name="painted", transform=trimesh.transformations.translation_matrix((-2, -2, 0)))
    scene = scumble.Scene()
    root = scene.add_mesh(other, name="all")
    albedo = renderer.render(scene, above, outputs=["albedo"], **FLAT).albedo[..., :3]
    assert {node.name for node in root.children} == {"textured", "painted"}
    assert (albedo[0:4:3, 4::3] == CHECKER).all()
    assert albedo[7, 3].tolist() == [255, 255, 0] and albedo[4, 0].tolist() == [0, 255, 255]
    assert scene.add_points(trimesh.PointCloud(SQUARE, colors=[9, 9, 9, 255])).points.tolist() == SQUARE.tolist()


BAD = {
    "vertices": [
        lambda s: s.add_mesh(SQUARE[:, :2], HALVES),
        lambda s: s.add_mesh(SQUARE * np.nan, HALVES),
        lambda s: s.add_mesh([[1], [2, 3]]),
        lambda s: s.add_mesh(SQUARE * 1j, HALVES),
        lambda s: s.add_mesh(None),
    ],
    "faces": [
        lambda s, faces=faces: s.add_mesh(SQUARE, faces)
        for faces in (HALVES + 2, -HALVES, HALVES / 2, HALVES + 2**32, None)
    ],
    "normals": [lambda s: s.add_mesh(SQUARE, HALVES, normals=SQUARE[:3])],
    "color": [
        lambda s: s.add_mesh("cube", color="mauve"),
        lambda s: s.add_mesh("cube", color=(1, 2)),
        lambda s: s.add_mesh("cube", color=(300, 0, 0)),
    ],
    "roughness": [lambda s: s.add_material(roughness="high"), lambda s: s.add_material(roughness=float("nan"))],
    "roughnes": [lambda s: s.add_material(roughnes=1)],
    "rotation": [lambda s: s.add_group(rotation=(0, 0, 0, 1))],
    "quat_wxyz": [lambda s: s.add_group(quat_wxyz=(0, 0, 0, 0))],
    "matrix": [lambda s: s.add_group(matrix=np.ones((4, 4))), lambda s: scumble.Camera(np.diag([2, 2, 2, 1]))],
    "translation": [lambda s: s.add_group(name="a", translation=(1, 2), tint="#fff")],
    "class_label": [lambda s: s.add_group(class_label=-1)],
    "parent": [lambda s: s.add_group(parent="root")],
    "points.size": [lambda s: s.add_points(SQUARE, size="3 em")],
    "sdf.sphere.radus": [lambda s: s.add_shape({"sphere": {"radus": 1}})],
    "texture": [lambda s: s.add_mesh("cube", texture=np.zeros((2, 2, 7)))],
    "order": [lambda s: s.set_poses([], np.zeros((0, 7)), order="zyxw")],
    "poses": [lambda s: scumble.Worlds(s, 1).set_poses([], np.zeros((1, 1, 6)), order="xyzw")],
    "direction": [lambda s: s.add_light(direction=(0, 0, 0))],
    "nodes": [lambda s: s.set_tints([3], "#fff")],
    "count": [lambda s: scumble.Worlds(s, 10**12)],
    "target": [lambda s: scumble.Camera.look_at((1, 1, 1), (1, 1, 1))],
    "up": [lambda s: scumble.Scene("w")],
    "device": [lambda s: scumble.Renderer("tpu")],
}


@pytest.mark.parametrize(("name", "call"), [(name, call) for name, calls in BAD.items() for call in calls])
def test_a_bad_argument_is_named_and_adds_nothing(name, call):
    scene = scumble.Scene()
    with pytest.raises((TypeError, ValueError), match=f"^{re.escape(name)}: "):
        call(scene)
    assert len(scene) == 0

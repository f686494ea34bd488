import copy
import json
import pickle

import numpy as np
import pytest
import scumble

FLAT = {"size": (8, 8), "msaa": 1}
ALL = ["color", "depth", "ids", "instance_labels", "class_labels"]
ARM = """<robot name="arm"><link name="base"/>
<link name="hand"><visual><origin xyz="1 0 0"/><geometry><box size="1 1 1"/></geometry></visual></link>
<joint name="elbow" type="revolute"><parent link="base"/><child link="hand"/><axis xyz="0 0 1"/>
<limit lower="-4" upper="4" effort="1" velocity="1"/></joint></robot>"""


def every_kind():
    scene, ring = scumble.Scene(background="#123", exposure=0.5), [(0, 0, 0), (0.6, 0, 0), (0.6, 0.6, 0)]
    calls = [
        lambda **at: scene.add_mesh("torus", color="#f80", edges=True, **at),
        lambda **at: scene.add_mesh(
            ring, smooth=True, scalars={"heat": [1, 2, 3]}, texture=np.eye(2), uvs=np.eye(3)[:, :2], **at
        ),
        lambda **at: scene.add_shape({"subtract": [{"box": {}}, {"sphere": {"radius": 0.6}}]}, color="#0af", **at),
        lambda **at: scene.add_points(ring, colors=["#f00", "#0f0", "#00f"], size="6px", **at),
        lambda **at: scene.add_lines([ring, ring[::-1]], width="3px", color="#ff0", **at),
        lambda **at: scene.add_particles(ring, size=0.3, **at),
        lambda **at: scene.add_sprite(np.ones((2, 2, 3)), height=0.6, **at),
        lambda **at: scene.add_text("Ab", size=0.9, **at),
        lambda **at: scene.add_path({"circle": 0.4}, fill="#0f8", stroke={"color": (1, 0, 0), "width": 0.1}, **at),
        lambda **at: scene.add_axes(0.8, width="3px", **at),
    ]
    nodes = [
        add(translation=(1.5 * (n % 5) - 3, 1.5 * (n // 5), 0), instance_label=n + 1) for n, add in enumerate(calls)
    ]
    scene.add_grid(translation=(0, -1, 0), pickable=False)
    scene.add_light(direction=(1, -2, -3), shadow=True)
    scene.add_light("spot", translation=(0, 3, 3), look_at=(0, 0, 0), outer_angle=30)
    return scene, nodes, scumble.Camera.look_at((0, 2, 7), (0, 0.6, 0))


def same(a, b):
    return list(a) == list(b) and all(np.array_equal(a[name], b[name]) for name in a)


def test_the_first_picture_has_the_promised_arrays(renderer):
    scene = scumble.Scene()
    part = scene.add_mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)], name="part")
    camera = scumble.Camera.look_at((0, 0, 4), (0, 0, 0), up=(0, 1, 0), fov=45)
    frame = renderer.render(scene, camera, size=(64, 48), outputs=["color", "depth", "ids"])
    assert [(it.shape, it.dtype) for it in frame.values()] == [((48, 64, 4), "u1"), ((48, 64), "f4"), ((48, 64), "u4")]
    assert frame.depth[24, 32] == pytest.approx(4) and frame.depth[0, 0] == np.inf
    assert frame.node(frame.ids[24, 32]) == part and frame.node(0) is None
    x, y = np.meshgrid(np.arange(64) - 31.5, 23.5 - np.arange(48)) * np.tan(np.full((2, 1, 1), np.pi / 8)) * 4 / 24
    assert (frame.mask(part) == ((y > -1) & (y < 1 - 2 * abs(x)))).all()
    with pytest.raises(AttributeError, match="add 'normal' to the outputs"):
        _ = frame.normal


def test_every_kind_shows_and_survives_a_save_and_a_pickle(renderer, tmp_path):
    scene, nodes, camera = every_kind()
    frame = renderer.render(scene, camera, size=(160, 120), outputs=ALL)
    assert set(frame.instance_labels.flat) == set(range(11))
    scene.save(tmp_path / "all.json", camera)
    opened = scumble.Scene()
    opened.load(tmp_path / "all.json")
    assert same(frame, renderer.render(opened, size=(160, 120), outputs=ALL))
    twin, twins, lens = pickle.loads(pickle.dumps((scene, nodes, camera)))
    assert same(frame, renderer.render(twin, lens, size=(160, 120), outputs=ALL))
    assert [(node.scene, node.instance_label) for node in twins] == [(twin, n + 1) for n in range(10)]
    assert len(twin) == len(scene) and same(frame, pickle.loads(pickle.dumps(frame)))
    with pytest.warns(scumble.ScumbleWarning) as caught:
        scene.save(tmp_path / "all.glb")
    assert any("text" in str(it.message) for it in caught) and {it.filename for it in caught} == {__file__}


def test_an_empty_scene_pickles_and_renders(renderer):
    assert not renderer.render(copy.deepcopy(scumble.Scene("z")), **FLAT).color.any()


def test_edits_show_in_the_next_frame(renderer, above):
    scene = scumble.Scene()
    texture = scene.add_texture(np.full((1, 1, 3), 255))
    node = scene.add_mesh("quad", material={"unlit": True, "texture": texture, "roughness": 0.25}, name="tile")

    def look():
        color = renderer.render(scene, above, **FLAT).color
        seen = np.argwhere(color[..., 3])
        return (
            (*seen.min(0).tolist(), *seen.max(0).tolist(), *color[tuple(seen[0])][:3].tolist()) if len(seen) else None
        )

    assert look() == (3, 3, 4, 4, 255, 255, 255)
    node.translation, node.tint = (1, 1, 0), (1, 1, 0)
    assert look() == (1, 5, 2, 6, 255, 255, 0)
    node.material.update(color=(0, 1, 1))
    assert look() == (1, 5, 2, 6, 0, 255, 0) and node.material.roughness == 0.25
    texture.write(np.uint8([[[0, 128, 0]]]))
    node.mesh.write(node.mesh.vertices * 2)
    assert look() == (0, 4, 3, 7, 0, 128, 0)
    node.update(scale=0.5, class_label=3, metadata={"color": np.arange(2)})
    assert look()[:4] == (1, 5, 2, 6) and (node.name, node.class_label, node.metadata) == ("tile", 3, {"color": [0, 1]})
    node.parent = scene.add_group(translation=(-2, 0, 0))
    assert look()[:4] == (1, 1, 2, 2)
    twin = scene.copy()
    node.visible = False
    assert look() is None and twin[node].visible
    node.remove()
    assert "tile" not in scene
    with pytest.raises(ValueError):
        _ = node.name


def test_instances_and_points_are_set_in_bulk(renderer, above):
    scene = scumble.Scene()
    tiles = scene.add_mesh("quad")
    tiles.set_instances(
        [(-1.5, 1.5, 0), (1.5, -1.5, 1), (0, 0, 0)], instance_labels=[7, 8, 9], visible=[True, True, False]
    )
    frame = renderer.render(scene, above, outputs=["instance_labels", "depth"], **FLAT)
    assert frame.instance_labels.diagonal().tolist() == [7, 7, 0, 0, 0, 0, 8, 8] and frame.depth[7, 7] == pytest.approx(
        4
    )
    assert renderer.pick(scene, above, (7, 7), size=(8, 8)).instance == 1
    cloud = scene.add_points(np.zeros((2, 3)), scalars={"class": np.uint8([4, 5])})
    assert cloud.scalars["class"].dtype == np.uint8 and cloud.scalars["class"].tolist() == [4, 5]
    cloud.append_points([(1, 2, 3)])
    assert cloud.points[-1].tolist() == [1, 2, 3]


def test_queries_agree_with_the_geometry(renderer, above, tmp_path):
    scene = scumble.Scene()
    back = scene.add_mesh("quad", scale=2, instance_label=1, class_label=5, name="back")
    front = scene.add_mesh("cube", translation=(0.5, 0.5, 1), instance_label=2, class_label=6)
    hit = renderer.pick(scene, above, (4, 3), size=(8, 8))
    assert (hit.node, hit.pixel, hit.class_label) == (front, (4, 3), 6) and np.allclose(
        hit.position, (0.25, 0.25, 1.5), atol=1e-5
    )
    assert [it.node for it in renderer.pick_all(scene, above, (4, 3), size=(8, 8))] == [front, back]
    assert renderer.pick(scene, above, (4, 3), size=(8, 8), hidden=[front]).node == back
    assert renderer.pick(scene, above, (0, 0), size=(8, 8)) is None
    assert renderer.select(scene, above, [(0, 4), (4, 8)], size=(8, 8)) == [(back, None)]
    cut = renderer.render(
        scene, above, outputs=["depth"], sections=[{"point": (0, 0, 1.2), "normal": (0, 0, 1)}], **FLAT
    )
    assert cut.depth[3, 4] == pytest.approx(3.8, abs=1e-4)
    objects = renderer.objects(scene, above, size=(8, 8))
    assert [(it.instance_label, it.image_box, it.visible_fraction) for it in objects] == [
        (1, (2, 2, 4, 4), 0.75),
        (2, (4, 2, 2, 2), 1),
    ]
    assert (objects[0].mask.sum(), objects[0].unoccluded_mask.sum()) == (12, 16)
    coco = scumble.Coco({5: "wall"})
    coco.add(1, "a.png", objects)
    coco.save(tmp_path / "coco.json")
    assert [it["area"] for it in json.loads((tmp_path / "coco.json").read_text())["annotations"]] == [12, 4]
    lens = scumble.Camera.look_at((0.5, 0.5, 5), (0.5, 0.5, 0))
    assert renderer.scan(scene, lens, [(0, 0, -1), (0, 0, 1)]).distance.tolist() == pytest.approx(
        [3.5, np.inf], abs=1e-3
    )
    bop = scumble.Bop(tmp_path / "bop")
    renderer.add_to_bop(bop, 0, scene, lens, size=(32, 32))
    bop.save()
    assert [it["obj_id"] for it in json.loads((tmp_path / "bop/scene_gt.json").read_text())["0"]] == [5, 6]


def test_a_calibrated_camera_projects_as_opencv_does(renderer):
    scene, extrinsics = scumble.Scene(), np.array([[0, -1, 0, 0.1], [0, 0, -1, 0.2], [1, 0, 0, 3], [0, 0, 0, 1]])
    scene.add_points([(1, -0.5, 0.6)], size="1px", shape="square")
    camera = scumble.Camera.from_opencv([[40, 0, 20], [0, 50, 12], [0, 0, 1]], (48, 32), extrinsics)
    # In the camera's space the point is (0.6, -0.4, 4).
    assert np.argwhere(renderer.render(scene, camera, outputs=["ids"]).ids).tolist() == [[7, 26]]
    assert np.allclose(camera.extrinsics, extrinsics)


def test_worlds_differ_as_they_are_set(renderer, above):
    scene = scumble.Scene()
    tiles = [scene.add_mesh("quad", material={"unlit": True}) for _ in range(2)]
    worlds, poses = scumble.Worlds(scene, 3), np.zeros((3, 2, 7))
    poses[..., 3], poses[..., 0], poses[..., 1] = 1, [[-1.5], [0], [1.5]], [1.5, -1.5]
    worlds.set_poses(tiles, poses, order="wxyz")
    worlds.set_tints(tiles[0], np.eye(3))
    worlds.set_visibilities(tiles[1], [True, False, True])
    worlds.set_materials(tiles[1:], [tiles[1].material, scene.add_material(color="#0ff", unlit=True)], [[0], [0], [1]])
    frame = renderer.render(worlds, above, outputs=ALL, **FLAT)
    assert (frame.color[[0, 1, 2], 0, [0, 3, 7], :3] == 255 * np.eye(3)).all()
    assert frame.color[[0, 1, 2], 7, [0, 3, 7]].tolist() == [[255] * 4, [0] * 4, [0, 255, 255, 255]]
    assert (renderer.render(worlds[-1], above, **FLAT).color == frame.color[2]).all()
    later = scumble.Worlds(scene, 3)
    later.set_poses(tiles, poses + (0.5, 0, 0, 0, 0, 0, 0), order="wxyz")
    flow = renderer.render(worlds, above, outputs=["forward_flow"], next=later, **FLAT).forward_flow
    assert np.allclose(flow[0, 0, 0], (1, 0), atol=1e-3)
    with pytest.raises(ValueError, match="^camera: 2 cannot"):
        renderer.render(worlds, [above, above])


def test_lights_and_cameras_come_in_batches(renderer):
    scene = scumble.Scene()
    scene.add_mesh("quad", scale=50, material={"specular": 0})
    worlds, sun = scumble.Worlds(scene, 2), scene.add_light()
    worlds.set_lights(sun, colors=[(1, 0, 0), (0, 0, 1)], intensities=[np.pi, np.pi / 4])
    cameras = scumble.Camera.look_at([(0, 0, z) for z in (1, 2, 3, 4)], (0, 0, 0))
    frame = renderer.render(worlds, cameras, outputs=["color", "depth"], tonemap="none", **FLAT)
    assert frame.depth[:, 4, 4].tolist() == pytest.approx([1, 2, 3, 4])
    assert np.abs(frame.color[::2, 4, 4, :3] - np.array([(255, 0, 0), (0, 0, 137)])).max() <= 3
    assert renderer.render_linear(scene, **FLAT)[4, 4].tolist() == pytest.approx([1] * 4, abs=0.03)
    assert frame._repr_png_().startswith(b"\x89PNG") and scene._repr_png_().startswith(b"\x89PNG")


def test_a_robot_moves_alone_in_worlds_and_after_a_pickle(renderer, above, tmp_path):
    (tmp_path / "arm.urdf").write_text(ARM)
    scene = scumble.Scene("z")
    robot = scene.load(tmp_path / "arm.urdf").robot
    robot.set_joints({"elbow": np.pi / 2})
    assert robot.limits == {"elbow": (-4, 4)} and np.allclose(scene["hand"].bounds.mean(0), (0, 1, 0), atol=1e-6)
    worlds = scumble.Worlds(scene, 2)
    worlds.set_joints(robot, [[0], [np.pi]])
    ids = renderer.render(worlds, above, outputs=["ids"], **FLAT).ids
    assert [np.argwhere(world).mean(0).tolist() for world in ids] == [[3.5, 5.5], [3.5, 1.5]]
    twin = pickle.loads(pickle.dumps(robot))
    assert twin.joints["elbow"] == pytest.approx(np.pi / 2)
    twin.set_joints([0])
    twin.scene.save(tmp_path / "again.json")
    assert scumble.Scene("z").load(tmp_path / "again.json").robot.joints == {"elbow": 0}


def test_a_bad_file_is_named_and_leaves_nothing(tmp_path):
    scene = scumble.Scene()
    with pytest.raises(FileNotFoundError, match="nothing.glb"):
        scene.load(tmp_path / "nothing.glb")
    with pytest.raises(scumble.FileError, match="cut.ply"):
        scene.load("cut.ply", data=b"ply\nformat ascii 1.0\nelement vertex 3\n")
    (tmp_path / "in").mkdir()
    (tmp_path / "part.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "in/scene.json").write_text('{"version": 1, "nodes": [{"file": "../part.obj"}]}')
    with pytest.raises(scumble.FileError, match=r"pass allow=\["):
        scene.load(tmp_path / "in/scene.json")
    assert len(scene) == 0
    scene.load(tmp_path / "in/scene.json", allow=[tmp_path], scale=2)
    assert scene.bounds[1].tolist() == [2, 2, 0]


@pytest.mark.parametrize(
    "bad", [{"size": (0, 4)}, {"outputs": ["rgb"]}, {"msaa": 3}, {"camera": np.eye(4)}, {"backgrond": "#fff"}]
)
def test_a_bad_setting_is_named(renderer, bad):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(bad))}: "):
        renderer.render(scumble.Scene(), **bad)


@pytest.mark.parametrize(("height", "output"), [(100, "depth"), (100_000, "color")])
def test_a_picture_beyond_the_limits_is_refused(renderer, height, output):
    with pytest.raises((ValueError, MemoryError)):
        renderer.render(scumble.Scene(), size=(100_000, height), outputs=[output])


@pytest.mark.samples
def test_a_clip_moves_the_fox(renderer, samples):
    scene = scumble.Scene()
    model = scene.load(next(samples.rglob("Fox.glb")))
    camera = scene.framing((64, 64))
    still = renderer.render(scene, camera, size=(64, 64)).color
    assert [clip.name for clip in model.animations] == ["Survey", "Walk", "Run"]
    model.animations[2].apply(0.3)
    moved = renderer.render(scene, camera, size=(64, 64)).color
    assert (moved != still).any()
    assert (renderer.render(pickle.loads(pickle.dumps(scene)), camera, size=(64, 64)).color == moved).all()


def test_a_files_lights_are_metered_and_your_own_are_not(renderer, above, tmp_path):
    own = scumble.Scene()
    own.add_mesh("quad", scale=9, color=(0.2, 0.2, 0.2))
    own.add_light(intensity=100_000)
    own.save(tmp_path / "noon.glb")
    opened = scumble.Scene()
    opened.load(tmp_path / "noon.glb")
    levels = [renderer.render(it, above, **FLAT).color[4, 4, 0] for it in (own, opened, copy.deepcopy(opened))]
    assert levels[0] == 255 and 100 < levels[1] < 180 and levels[2] == levels[1]

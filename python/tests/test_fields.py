import pickle

import numpy as np
import pytest
import scumble

FLAT = {"size": (8, 8), "msaa": 1, "background": "#000"}
QUAD = [(-2, -2, 0), (2, -2, 0), (2, 2, 0), (-2, 2, 0)], [(0, 1, 2, 3)]


def test_splats_take_a_trainers_arrays(renderer, above):
    scene, harmonics = scumble.Scene(), np.zeros((2, 4, 3))
    # Looking along -Z, the third coefficient counts -0.4886 times.
    harmonics[0, 0], harmonics[0, 2, 1], harmonics[1, 0] = (1, 0, -1), 0.5, 9
    scales = [(50, 0.01, 50), (0.01, 0.01, 0.01)]
    turned = (np.sqrt(0.5), np.sqrt(0.5), 0, 0)
    node = scene.add_splats(
        [(0, 0, 1), (9, 9, 9)], scales, quats_wxyz=turned, opacities=[[0.8]] * 2, harmonics=harmonics
    )
    wanted = 255 * 0.8 * np.array([0.5 + 0.2821, 0.5 - 0.2443, 0.5 - 0.2821])
    for own in (scene, pickle.loads(pickle.dumps(scene))):
        assert renderer.render(own, above, **FLAT).color[1, 1, :3] == pytest.approx(wanted, abs=1)
    hit = renderer.pick(scene, above, (1, 1), size=(8, 8))
    assert (hit.node, hit.primitive, hit.depth) == (node, 0, 4)

    with pytest.raises(ValueError, match=r"scales: .*exp"):
        scene.add_splats([(0, 0, 0)], -3.0)
    with pytest.raises(ValueError, match=r"harmonics: .*not 15"):
        scene.add_splats([(0, 0, 0)], 1.0, harmonics=np.zeros((1, 15, 3)))


@pytest.mark.parametrize("kind", ["i1", ">i2", "i8", "f4", "f8"])
def test_a_volume_is_indexed_by_x_y_and_z(renderer, above, kind):
    x, y, z = np.indices((4, 2, 3))
    scene = scumble.Scene()
    node = scene.add_volume(
        (30 * x + 3 * y + z - 50).astype(kind), spacing=(1, 2, 1), origin=(-1.5, -1, -1), mode="slice"
    )
    assert node.bounds.tolist() == [[-2, -2, -1.5], [2, 2, 1.5]]
    assert renderer.pick(scene, above, (7, 0), size=(8, 8)).value == 44
    node.update_volume(slice_position=0.9, color_map={"palette": "gray", "range": (0, 225)})
    node.update_volume(lit=False)
    assert renderer.render(scene, above, **FLAT).color[0, 7].tolist() == [51, 51, 51, 255]
    assert node.color_map["range"] == [0, 225]


def test_scalars_colour_vertices_and_faces(renderer, above):
    scene = scumble.Scene()
    node = scene.add_mesh(*QUAD, scalars=[0, 16, 16, 0], color_map="gray")
    assert renderer.render(scene, above, **FLAT).color[3, :, 0] == pytest.approx(np.arange(1, 16, 2) * 255 / 16, abs=1)
    node.color_by(range=(0, 5))
    assert renderer.render(scene, above, **FLAT).color[3, 0, 0] == 51
    assert renderer.pick(scene, above, (2, 3), size=(8, 8)).value == pytest.approx(5, abs=1e-3)
    node.color_map = None
    assert node.color_map is None

    scene = scumble.Scene()
    scene.add_mesh(*QUAD, face_scalars={"part": [7]}, color_map={"categories": {7: {"name": "lid", "color": "#0f0"}}})
    assert (renderer.render(scene, above, **FLAT).color == (0, 255, 0, 255)).all()
    with pytest.raises(ValueError, match="no scalars"):
        scene.add_points([(0, 0, 0)], color_map={"scalars": "heat"})
    assert len(scene) == 1


def test_an_area_selects_points(renderer, above):
    scene = scumble.Scene()
    cloud = scene.add_points(
        [(-1.25, 0.25, 0), (0.25, 0.25, 0), (1.25, 0.25, 0)], size="1px", color_map={"scalars": "height"}
    )
    [(node, instance, points)] = renderer.select_points(scene, above, [(3, 0), (8, 8)], size=(8, 8), eye_dome=True)
    assert (node, instance, points.tolist()) == (cloud, None, [1, 2])


def test_a_colour_bar_shows_its_nodes_map_beside_the_scene(renderer):
    scene = scumble.Scene(background="#fff")
    scene.add_mesh(*QUAD, scalars=[0, 1, 1, 0], color_map={"palette": ["#f00"]})
    blue = scene.add_points([(0, 0, -1)], scalars=[1.0], color_map={"palette": ["#00f"]})
    picture = renderer.render(scene, size=(300, 200), color_bar={"node": blue, "title": "depth"}).color.astype(int)
    reds, blues = (np.nonzero(picture[..., own] - picture[..., 1] > 100)[1] for own in (0, 2))
    assert len(blues) > 1000
    assert reds.max() < blues.min()

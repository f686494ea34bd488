"""Every kind of drawable, made by Python's calls, is what the scene file of the renderer's tests has."""

from pathlib import Path

import numpy as np
import scumble

FILE = Path(__file__).parents[2] / "crates/scumble/tests/it/kinds.json"


def test_each_kind_is_drawn_and_picked_as_in_the_scene_file(renderer):
    scene, red, origin = scumble.Scene(), {"color": "#f00"}, [(0, 0, 0)]
    volume = {
        "spacing": 0.4,
        "origin": [-0.2] * 3,
        "lit": False,
        "color_map": {"palette": ["#f00"] * 2, "range": (0, 1)},
    }
    nodes = [
        scene.add_mesh("cube", material={"unlit": True, **red}),
        scene.add_mesh("cube", material={"transmission": 1, "roughness": 0, **red}),
        scene.add_shape({"sphere": {"radius": 0.5}}, material={"unlit": True, **red}),
        scene.add_path({"circle": 0.5}, fill="#f00"),
        scene.add_text("•", size=3, **red),
        scene.add_lines([(-0.5, 0, 0), (0.5, 0, 0)], width=0.8, **red),
        scene.add_points(origin, size=1, **red),
        scene.add_sprite(np.full((1, 1, 3), 255, np.uint8), **red),
        scene.add_particles(origin, size=1, shape="disc", **red),
        scene.add_splats(origin, 0.3, colors="#f00"),
        scene.add_volume(np.ones((2, 2, 2)), mode="surface", level=0.5, **volume),
        scene.add_volume(np.ones((2, 2, 2)), mode="composite", opacity=[(0, 0.5), (1, 0.5)], **volume),
    ]
    for number, node in enumerate(nodes):
        node.update(translation=(number % 4 * 2 - 3, 2 - number // 4 * 2, 0), class_label=number + 1)
    loaded = scumble.Scene()
    loaded.load(FILE)

    camera = scumble.Camera.look_at((0, 0, 10), (0, 0, 0), height=6)
    view = {"size": (160, 120), "outputs": ["color", "ids", "class_labels"], "background": "#fff", "tonemap": "none"}
    made, expected = (renderer.render(it, camera, **view) for it in (scene, loaded))
    assert np.array_equal(made["class_labels"], expected["class_labels"])
    assert np.abs(made.color.astype(int) - expected.color).max() <= 1
    assert [made.node(id) for id in made.ids[20::40, 20::40].ravel()] == nodes

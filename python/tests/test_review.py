import pickle

import numpy as np
import pytest
import scumble
from scumble import Dimension

SIZE = (216, 216)


@pytest.fixture
def scene():
    scene = scumble.Scene()
    scene.add_mesh("cylinder", name="flange", scale=(180, 16, 180))
    scene.add_mesh("cube", name="key", translation=(0, 50, 0), scale=(20, 84, 20))
    return scene


def test_snaps_make_dimensions(renderer, scene):
    camera = scene.framing(SIZE, side="top")
    rim, centre, corner = (
        renderer.snap(scene, camera, at, size=SIZE, radius=5) for at in [(206, 108), (108, 108), (118, 118)]
    )
    assert (rim.node, corner.kind, corner.position.tolist()) == (scene["flange"], "vertex", [10, 92, 10])
    assert Dimension.diameter(rim.circle).value == pytest.approx(180, abs=1e-4)
    assert Dimension.distance(corner, (10, 89, 14)).value == 5
    assert Dimension.angle((1, 0, 0), (0, 0, 0), (1, 1, 0)).value == pytest.approx(45)
    assert (centre.kind, renderer.snap(scene, camera, (2, 2), size=SIZE)) == ("surface", None)
    plain, measured = (
        renderer.render(scene, camera, size=SIZE, dimensions=own, unit="mm").color
        for own in ([], [Dimension.diameter(rim.circle)])
    )
    assert (plain != measured).any(axis=-1).sum() > 500
    hit = renderer.pick(scene, camera, (110, 110), size=SIZE)
    assert sum(hit.barycentrics) == pytest.approx(1)
    assert len(hit.uv) == 2


def test_sets_of_sections_exemption_and_explosion(renderer, scene):
    camera = scene.framing(SIZE, side="top")

    def height(**view):
        return renderer.pick(scene, camera, (112, 112), size=SIZE, **view).position[1]

    cut = scumble.cutaway((0, 30, 0))
    assert [height(sections=cut), height(sections=scumble.section_box((99, 40, 99), (-99, 0, -99)))] == pytest.approx(
        [30, 40], abs=0.01
    )
    scene["key"].update(sectioned=False)
    assert height(sections=cut) == pytest.approx(92, abs=0.01)
    before = scene.world_matrices(scene)
    scene.explode(1)
    assert scene.bounds[:, 1].tolist() == [-50, 100]
    scene.explode(0)
    assert (scene.world_matrices(scene) == before).all()


def test_a_saved_view_survives_a_file_and_a_pickle(renderer, scene, tmp_path):
    view = {"drawing": "hidden-line", "hidden": [scene["key"]], "sections": [{"normal": (0, 0, 1)}]}
    camera = scene.framing(SIZE, side="front", **view)
    scene.save_view("A-A", camera, **view)
    wanted = renderer.render(scene, camera, size=SIZE, **view).color
    paper = wanted[wanted[..., 3] == 255][:, 0]
    assert (paper.min() < 64, np.median(paper)) == (True, 255)
    scene.save(tmp_path / "a.json")
    reopened = scumble.Scene()
    reopened.load(tmp_path / "a.json")
    for own in (reopened, pickle.loads(pickle.dumps(scene))):
        assert (renderer.render(own, size=SIZE, saved_view="A-A").color == wanted).all()
    with pytest.raises(ValueError, match="B-B"):
        renderer.render(scene, saved_view="B-B")


def test_a_still_has_any_size_and_quality(renderer, scene):
    wide = renderer.render(scene, size=(40_000, 16), background="#00f").color
    assert wide.shape == (16, 40_000, 4)
    assert wide[8, 0].tolist() == wide[8, -1].tolist() == [0, 0, 255, 255] != wide[8, 20_000].tolist()
    draft, fine = (renderer.render(scene, size=SIZE, ground=True, quality=quality).color for quality in (1, 8))
    assert len(np.unique(fine[..., 3])) > len(np.unique(draft[..., 3]))
    both = renderer.render(scene, size=SIZE, ground=True, quality=8, outputs=("color", "depth"))
    assert np.abs(both.color.astype(int) - fine).max() <= 1

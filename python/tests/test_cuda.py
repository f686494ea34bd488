"""These need an NVIDIA card with PyTorch, JAX and CuPy: run them with `pytest -m cuda`."""

import gc
import importlib

import numpy as np
import pytest
import scumble

pytestmark = pytest.mark.cuda
SHOT = {"size": (32, 24), "outputs": ["color", "depth", "ids", "normal"]}


@pytest.fixture
def tiles():
    scene = scumble.Scene()
    nodes = [scene.add_mesh("cube", color=color) for color in np.eye(3)]
    return scene, nodes, np.random.default_rng(0).normal(size=(5, 3, 7)).astype("f4")


def libraries():
    torch, cupy, jax = map(importlib.import_module, ["torch", "cupy", "jax"])
    return [
        (
            torch.from_dlpack,
            lambda it: it.cpu().numpy(),
            lambda it: torch.from_numpy(it).cuda(),
            lambda it: it.data_ptr(),
        ),
        (cupy.from_dlpack, cupy.asnumpy, cupy.asarray, lambda it: it.data.ptr),
        (jax.dlpack.from_dlpack, np.asarray, jax.numpy.asarray, lambda it: it.unsafe_buffer_pointer()),
    ]


def test_every_library_shares_the_memory_and_sees_the_picture(renderer, above, tiles):
    expected, frame = renderer.render(tiles[0], above, **SHOT), renderer.render(tiles[0], above, cuda=True, **SHOT)
    for name, array in frame.items():
        tensors = [(take(array), back, address) for take, back, _, address in libraries()]
        assert all(np.array_equal(back(tensor), expected[name]) for tensor, back, _ in tensors)
        assert len({address(tensor) for tensor, _, address in tensors}) == 1
        assert np.array_equal(array.numpy(), expected[name])


@pytest.mark.parametrize("order", ["xyzw", "wxyz"])
@pytest.mark.parametrize("shadow", [False, True])
def test_poses_on_the_card_give_the_same_worlds(renderer, above, tiles, order, shadow):
    scene, nodes, poses = tiles
    scene.add_light(direction=(1, 1, -3), shadow=shadow)
    camera, plain = scumble.Camera.look_at((0, 0, 6), (0, 0, 0)), scumble.Worlds(scene, 5)
    plain.set_poses(nodes, poses, order=order)
    expected = renderer.render(plain, camera, **SHOT)
    for _, _, upload, _ in libraries():
        worlds = scumble.Worlds(scene, 5)
        worlds.set_poses(nodes, upload(poses + 1), order=order)
        worlds.set_poses(nodes[:2], upload(poses[:, :2].copy()), order=order)
        worlds.set_poses(nodes[2], upload(poses[:, 2].copy()), order=order)
        frame = renderer.render(worlds, camera, cuda=True, **SHOT)
        assert (frame.ids.numpy() != expected.ids).mean() < 1e-3 and len(np.unique(expected.ids)) == 4
        assert np.allclose(worlds[4].world_matrices(nodes), plain[4].world_matrices(nodes), atol=1e-5)


def test_a_tensor_that_is_held_is_never_overwritten(above, tiles):
    (scene, nodes, _), (take, back, _, _), renderer = tiles, libraries()[0], scumble.Renderer(0)
    held = take(renderer.render(scene, above, cuda=True, **SHOT).depth)[4:]
    expected = back(held)
    for step in range(8):
        nodes[0].translation = (0, 0, 1 + step / 8)
        assert back(take(renderer.render(scene, above, cuda=True, **SHOT).depth))[12, 16] == pytest.approx(
            3.5 - step / 8, abs=1e-4
        )
    del renderer
    gc.collect()
    assert np.array_equal(back(held), expected)


def test_poses_of_another_type_or_shape_are_named(tiles):
    (scene, nodes, poses), upload = tiles, libraries()[0][2]
    for bad in (upload(poses).double(), upload(poses)[:4], upload(poses.transpose(2, 1, 0).copy()).permute(2, 1, 0)):
        with pytest.raises((TypeError, ValueError), match="^poses: "):
            scumble.Worlds(scene, 5).set_poses(nodes, bad, order="xyzw")


def test_hidden_cards_are_not_used(python):
    script = "import scumble\ntry: print(scumble.Renderer().name)\nexcept scumble.DeviceError as error: print('hides' in str(error))"
    assert "NVIDIA" in python(script, CUDA_VISIBLE_DEVICES="0")
    assert not any(word in python(script, CUDA_VISIBLE_DEVICES="") for word in ["NVIDIA", "False"])

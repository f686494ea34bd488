import types

import mujoco
import numpy as np
import pytest
import scumble
from scumble.mujoco import Mirror

ZOO = """<mujoco><asset>
  <texture name="checks" type="2d" builtin="checker" rgb1="1 0 0" rgb2="0 0 1" width="16" height="16"/>
  <texture name="dice" type="cube" builtin="flat" rgb1="0 1 0" rgb2="1 1 0" width="8"/>
  <material name="floor" texture="checks" texrepeat="1 1"/><material name="dice" texture="dice"/>
  <hfield name="hills" nrow="3" ncol="4" size=".6 .5 .4 .2" elevation="0 1 0 .3 .5 0 1 .2 0 .7 .1 1"/>
  <mesh name="wedge" vertex="0 0 0 .8 0 0 0 .5 0 0 0 .6 .5 .5 .1"/>
</asset><worldbody>
  <light pos="0 -2 4" dir="0 1 -2"/><light mode="targetbody" target="ball" pos="3 0 3"/>
  <camera name="top" pos="0 0 6" projection="orthographic" fovy="6"/>
  <camera name="wide" pos="0 -3 2.5" xyaxes="1 0 0 0 .6 .8" fovy="60"/>
  <camera name="sensor" pos="0 -3 2.5" xyaxes="1 0 0 0 .6 .8" resolution="96 72" sensorsize=".04 .03" focal=".03 .032" principal=".004 -.003"/>
  <geom type="plane" size="3 3 1" material="floor"/>
  <geom type="hfield" hfield="hills" pos="-1.3 1 .2"/>
  <geom type="box" size="1 1 1" group="3"/><geom size="2" rgba="1 1 1 0" contype="0" conaffinity="0"/>
  <body name="ball" pos="0 1 .5"><freejoint/><geom size=".4" material="dice"/></body>
  <body pos="1.3 1 .5" euler="20 30 40"><freejoint/><geom type="ellipsoid" size=".5 .3 .2"/></body>
  <body pos="-1.3 -.4 .5" euler="50 10 0"><freejoint/><geom type="capsule" size=".2 .3"/>
    <body pos=".5 0 0"><joint/><geom type="cylinder" size=".2 .3" pos=".1 0 0" euler="0 30 0"/></body></body>
  <body pos=".3 -.5 .4" euler="0 0 20"><freejoint/><geom type="box" size=".3 .2 .25" material="dice"/></body>
  <body pos="1.1 -.6 .2"><freejoint/><geom type="mesh" mesh="wedge"/></body>
</worldbody></mujoco>"""
SIZE = (96, 72)


def posed(model, seed):
    data = mujoco.MjData(model)
    mujoco.mj_integratePos(model, data.qpos, np.random.default_rng(seed).normal(size=model.nv), 0.1)
    mujoco.mj_forward(model, data)
    return data


def check_against_rays(renderer, model, data, mirror, camera, frustum):
    """`frustum` has the left, right, bottom and top of the picture at a depth of 1."""
    frame = renderer.render(mirror.scene, camera, size=SIZE, outputs=["depth", "instance_labels", "class_labels"])
    (left, right, bottom, top), (x, y) = frustum, np.meshgrid(*[(np.arange(side) + 0.5) / side for side in SIZE])
    rays = (
        np.stack([left + x * (right - left), top - y * (top - bottom), -np.ones_like(x)], -1) @ camera.matrix[:3, :3].T
    )
    geoms, depths, geom = np.empty(x.shape, int), np.empty(x.shape), np.zeros(1, np.int32)
    for pixel in np.ndindex(x.shape):
        depths[pixel] = mujoco.mj_ray(
            model, data, camera.matrix[:3, 3], rays[pixel], np.uint8([1, 1, 1, 0, 0, 0]), True, -1, geom
        )
        geoms[pixel] = geom[0]
    agree = frame.instance_labels == geoms + 1
    assert agree.mean() > 0.995 and len(np.unique(geoms)) > 3
    seen = agree & (geoms >= 0)
    assert (frame.class_labels[seen] == model.geom_bodyid[geoms[seen]] + 1).all()
    assert np.percentile(np.abs(frame.depth[seen] / depths[seen] - 1), 99) < 1e-3


@pytest.mark.parametrize("name", ["wide", "sensor"])
def test_every_geom_is_where_mujocos_rays_find_it(renderer, name):
    model = mujoco.MjModel.from_xml_string(ZOO)
    data, mirror, own, view = posed(model, 1), Mirror(model), mujoco.MjvScene(model, 99), mujoco.MjvCamera()
    mirror.pose(data)
    view.type, view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, model.camera(name).id
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, view, 7, own)
    gl = own.camera[0]
    half = gl.frustum_width or (gl.frustum_top - gl.frustum_bottom) * SIZE[0] / SIZE[1] / 2
    frustum = (
        np.array([gl.frustum_center - half, gl.frustum_center + half, gl.frustum_bottom, gl.frustum_top])
        / gl.frustum_near
    )
    check_against_rays(renderer, model, data, mirror, mirror.camera(name, data), frustum)


def test_textures_lie_as_mujoco_has_them(renderer):
    model = mujoco.MjModel.from_xml_string(ZOO)
    albedo = renderer.render(
        Mirror(model).scene, Mirror(model).camera("top", posed(model, 0)), size=(60, 60), outputs=["albedo"]
    ).albedo
    # The plane's corners are at whole texture coordinates, so it shows its image once, upright.
    image = model.tex_data[: 16 * 16 * 3].reshape(16, 16, 3)
    assert (albedo[5::49, 5::49, :3] == image[1::13, 1::13]).all()
    # The box's top is the cube's fifth face.
    assert (albedo[35, 33, :3] == model.tex_data[model.tex_adr[1] + 4 * 8 * 8 * 3 :][:3]).all()


def test_a_batch_is_its_worlds_one_by_one(renderer):
    model = mujoco.MjModel.from_xml_string(ZOO)
    mirror, all_data, shot = (
        Mirror(model),
        [posed(model, seed) for seed in range(3)],
        {"size": SIZE, "outputs": ["instance_labels"]},
    )
    batch = types.SimpleNamespace(
        **{key: np.stack([getattr(it, key) for it in all_data]) for key in ["xpos", "xquat", "cam_xpos", "cam_xmat"]}
    )
    labels = renderer.render(
        mirror.worlds(batch.xpos, batch.xquat), mirror.camera("wide", batch), **shot
    ).instance_labels
    for world, data in zip(labels, all_data, strict=True):
        mirror.pose(data)
        assert (
            world == renderer.render(mirror.scene, mirror.camera("wide", data), **shot).instance_labels
        ).mean() > 0.999
    assert (labels[0] != labels[1]).mean() > 0.01


@pytest.mark.samples
@pytest.mark.parametrize("name", ["humanoid.xml", "car.xml", "furniture_sim/counters.xml"])
def test_the_samples_agree_with_mujocos_rays(renderer, samples, name):
    model = mujoco.MjModel.from_xml_path(str(samples / "more/mjcf" / name))
    data, mirror = posed(model, 2), Mirror(model)
    mirror.pose(data)
    boxes = np.vstack([node.bounds for geom, node in enumerate(mirror.geoms) if node and model.geom_type[geom] != 0])
    middle, reach = (boxes.max(0) + boxes.min(0)) / 2, np.ptp(boxes, axis=0).max()
    camera = scumble.Camera.look_at(middle + reach * np.array([0.9, -0.6, 0.7]), middle, (0, 0, 1), fov=45)
    check_against_rays(renderer, model, data, mirror, camera, np.tan(np.pi / 8) * np.array([-4 / 3, 4 / 3, -1, 1]))

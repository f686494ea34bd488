"""Hydrogen's 4f orbital with m = 0: a surface for each sign, and behind them the slice through y = 0."""

import numpy as np
import scumble

x, y, z = np.mgrid[-30:30:151j, -30:30:151j, -30:30:151j]
r = np.sqrt(x * x + y * y + z * z)
psi = z * (5 * z * z - 3 * r * r) * np.exp(-r / 4)
psi *= 1000 / np.sqrt((psi * psi).sum() * 0.4**3)

scene, grid = scumble.Scene(background="#fff", up="z"), {"spacing": 0.4, "origin": (-30, -30, -30)}
colors = {"palette": "RdBu_r", "range": (-15, 15)}
scene.add_volume(psi, **grid, mode="slice", slice_normal=(0, 1, 0), color_map=colors, translation=(0, 30, 0))
for sign, color in ((1, "#d6604d"), (-1, "#4393c3")):
    scene.add_volume(sign * psi, **grid, mode="surface", level=5, color_map={"palette": [color]})
axes = {"titles": ["x (a₀)", "y (a₀)", "z (a₀)"], "bounds": [(-30, -30, -30), (30, 30, 30)]}
view = {"size": (1100, 760), "axes": axes, "color_bar": {"title": "1000 ψ"}, "guide_text_size": 20}
camera = scumble.Camera.look_at(eye=(140, -130, 55), target=(0, 0, 0), up=(0, 0, 1), fov=15)
scumble.Renderer().render(scene, scene.framing(camera=camera, **view), **view).save("orbital.jpg")

"""Draws one assembly four ways: cut away, in section with dimensions, with hidden lines, and exploded."""

import numpy as np
import scumble
from scumble import Dimension

SIZE = (400, 440)
#: Each part's colour, and its outline as radii and heights in millimetres.
PARTS = {
    "flange": ("#5b8dc9", [(30, 0), (90, 0), (90, 16), (50, 16), (44, 22), (44, 50), (30, 50)]),
    "bush": ("#d9a441", [(20, 0), (30, 0), (30, 50), (36, 50), (36, 56), (20, 56)]),
    "shaft": ("#b8bcc2", [(0, -50), (20, -50), (20, 80), (14, 80), (14, 110), (12, 112), (0, 112)]),
    "housing": ("#8fb58a", [(0, -60), (60, -60), (60, -8), (80, -8), (80, 0), (20, 0), (20, -50), (0, -50)]),
}

scene = scumble.Scene(background="#fff", unit="mm", quality=16)
angles = np.linspace(0, 2 * np.pi, 97)
for name, (color, outline) in PARTS.items():
    sides = np.stack([outline, np.roll(outline, -1, axis=0)], axis=1).reshape(-1, 2)
    points = [(radius * np.sin(angle), y, radius * np.cos(angle)) for angle in angles for radius, y in sides]
    ring = len(sides)
    quads = [(at, at + ring, at + ring + 1, at + 1) for at in range(0, 96 * ring, 2)]
    scene.add_mesh(points, quads, name=name, color=color, sectioned=name != "shaft")

renderer, corner, front = scumble.Renderer(), scene.framing(SIZE, side="isometric"), scene.framing(SIZE, side="front")
widths = [Dimension.distance((-90, 8, 0), (90, 8, 0)), Dimension.distance((-20, 68, 0), (20, 68, 0))]
frames = [
    renderer.render(scene, corner, size=SIZE, drawing="shaded", sections=scumble.cutaway((0, 0, 0), (1, 0, 1))),
    renderer.render(
        scene, front, size=SIZE, drawing="hidden-line", sections=[{"normal": (0, 0, 1)}], dimensions=widths
    ),
    renderer.render(scene, corner, size=SIZE, drawing={"style": "hidden-line", "hidden_edges": "dashed"}),
]
scene.explode(2)
frames.append(renderer.render(scene, scene.framing(SIZE, side="isometric"), size=SIZE, drawing="x-ray"))
for frame, name in zip(frames, ("cutaway", "section", "hidden-lines", "exploded"), strict=True):
    frame.save(f"{name}.png")

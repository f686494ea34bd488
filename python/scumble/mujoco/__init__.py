"""Draws MuJoCo's models.

>>> mirror = scumble.mujoco.Mirror(model)  # doctest: +SKIP
>>> mirror.pose(data)  # doctest: +SKIP
>>> renderer.render(mirror.scene, mirror.camera("side", data))  # doctest: +SKIP
"""

from ._mirror import Mirror

__all__ = ["Mirror"]

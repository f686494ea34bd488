"""STEP, by OpenCASCADE, which `pip install "scumble[step]"` brings. `Scene.load` opens such a file as it does any other.

`python -m scumble.step IN.step OUT.glb` converts one for the program and for Rust.
"""

import argparse
import sys

from ._errors import Error
from ._scene import Scene
from ._step import to_glb

__all__ = ["to_glb"]


def _main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scumble.step", description="Converts STEP to GLB or a scene file.")
    parser.add_argument("input")
    parser.add_argument("output", help="a .glb or a .json")
    parser.add_argument("--up", choices="xyz", default="z", help="the axis that points up in the model (default: z)")
    parser.add_argument(
        "--tolerance", type=float, default=2e-4, help="as a fraction of the model's size (default: 0.0002)"
    )
    arguments = parser.parse_args()
    try:
        scene = Scene(arguments.up)
        scene.load(arguments.input, data=to_glb(arguments.input, tolerance=arguments.tolerance), up=arguments.up)
        scene.save(arguments.output)
    except (Error, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    _main()

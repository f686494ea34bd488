import concurrent.futures
import re
import subprocess
import sys

import numpy as np
import pytest
import scumble

linux = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux's processes and drivers")


def test_threads_share_a_renderer_and_a_scene(renderer, above):
    shared = scumble.Scene()

    def depth(height):
        shared.add_mesh("quad", translation=(9, 0, 0)).remove()
        renderer.render(shared, above, size=(4, 4))
        scene = scumble.Scene()
        scene.add_mesh("quad", scale=9, translation=(0, 0, height))
        return renderer.render(scene, above, size=(4, 4), outputs=["depth"]).depth[0, 0]

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(depth, np.arange(16) / 4)) == pytest.approx(5 - np.arange(16) / 4, abs=1e-4)


WORKERS = """
import multiprocessing, sys, scumble

def depth(scene=None):
    scene = scene or scumble.Scene()
    scene.add_mesh("cube")
    camera = scumble.Camera.look_at((0, 0, 3), (0, 0, 0))
    return round(float(scumble.Renderer().render(scene, camera, size=(3, 3), outputs=["depth"]).depth[1, 1]), 3)

def in_worker(method, call, *arguments):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(call, arguments).get(60)

def inherited():
    global renderer
    try:
        renderer.render(scene)
    finally:
        del renderer

if __name__ == "__main__":
    print(in_worker("fork", depth))
    scene, renderer = scumble.Scene(), scumble.Renderer()
    scene.add_mesh("cube", scale=2)
    print(in_worker("spawn", depth, scene))
    for call in (inherited, depth):
        try:
            in_worker("fork", call)
        except RuntimeError as error:
            print("spawn" in str(error))
    print(depth())
"""


@linux
def test_workers_render_unless_they_were_forked_after_use(python):
    assert python(WORKERS).split() == ["2.5", "2.0", "True", "True", "2.5"]


INTERRUPTED = """
import os, signal, threading, scumble

scene = scumble.Scene()
data = b"v 0 0 0\\nv 1 0 0\\nv 0 1 0\\n" + b"f 1 2 3\\n" * 10_000_000
# A shell's background job starts with the signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The timer's thread runs only if the load has let go of the GIL.
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    scene.load("long.obj", data=data)
except KeyboardInterrupt:
    print(len(scene))
"""


@linux
def test_ctrl_c_stops_a_load_and_leaves_nothing(python):
    assert python(INTERRUPTED).split() == ["0"]


@linux
def test_with_no_driver_the_error_says_what_to_install(python):
    script = "import scumble\ntry: scumble.Renderer()\nexcept scumble.DeviceError as error: print(error)"
    assert "apt install mesa-vulkan-drivers" in python(
        script, VK_DRIVER_FILES="/none.json", VK_ICD_FILENAMES="/none.json"
    )


def test_a_card_that_is_not_there_is_an_error():
    with pytest.raises(scumble.DeviceError, match="CUDA"):
        scumble.Renderer("cuda:99")


def test_it_imports_nothing_but_numpy(python):
    script = (
        "import sys, numpy\nbefore = set(sys.modules)\nimport scumble, scumble.datasets, scumble.mujoco, scumble.step\n"
    )
    script += (
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names - {'numpy'})"
    )
    assert python(script).split() == ["scumble"]


def test_the_program_is_in_the_package(tmp_path):
    (tmp_path / "cube.json").write_text('{"version": 1, "nodes": [{"mesh": "cube"}]}')
    (tmp_path / "part.stp").write_text("ISO-10303-21;\n")

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "scumble", *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
        )

    assert re.search(r"triangles +12\n", run("inspect", "cube.json").stdout)
    assert run("frobnicate").returncode == 2
    refused = run("inspect", "part.stp")
    assert refused.returncode == 1 and "scumble[step]" in refused.stderr


@linux
def test_showing_without_a_display_says_so(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(scumble.DeviceError, match="no display"):
        scumble.show(scumble.Scene())

import numpy as np
import pytest
import scumble
from scumble.datasets import Sample, generate

JOB = {"size": (8, 8), "outputs": ["color", "depth"], "shard_size": 2, "progress": False}


def make(seed):
    scene = scumble.Scene()
    scene.add_mesh("cube", color=np.random.default_rng(seed).random(3))
    return Sample(scene, scumble.Camera.look_at((0, 0, 2 + seed), (0, 0, 0), fov=5), extras={"square": seed**2})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_job_that_was_stopped_resumes_to_the_same_files(tmp_path):
    paths, made = generate(make, 5, tmp_path / "whole", **JOB), []
    with np.load(paths[1]) as shard:
        assert shard["seed"].tolist() == [2, 3] and shard["square"].tolist() == [4, 9]
        assert shard["depth"][:, 4, 4].tolist() == pytest.approx([3.5, 4.5]) and shard["color"].shape == (2, 8, 8, 4)

    def stopping(seed):
        made.append(seed)
        if made == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return make(seed)

    with pytest.raises(KeyboardInterrupt):
        generate(stopping, 5, tmp_path / "parts", **JOB)
    assert sorted(contents(tmp_path / "parts")) == ["job.json", "shard-000000.npz"]
    generate(stopping, 5, tmp_path / "parts", **JOB)
    assert made[4:] == [2, 3, 4] and contents(tmp_path / "parts") == contents(tmp_path / "whole")
    with pytest.raises(scumble.FileError, match="whose size is"):
        generate(make, 5, tmp_path / "whole", **JOB | {"size": (9, 9)})


ON_RAY = f"""
import os, pathlib, signal, ray, numpy as np, scumble
from scumble.datasets import Sample, generate

deaths = pathlib.Path("deaths").absolute()

def make(seed):
    scene = scumble.Scene()
    scene.add_mesh("torus", color=np.random.default_rng(seed).random(3))
    return Sample(scene)

def fatal(seed):
    if seed == 3 and not deaths.exists():
        deaths.write_text("1")
        os.kill(os.getpid(), signal.SIGKILL)
    return make(seed)

generate(make, 7, "alone", **{JOB})
ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=100 << 20, _node_ip_address="127.0.0.1")
generate(fatal, 7, "cluster", workers=2, **{JOB})
try:
    generate(lambda seed: 1 / 0, 2, "faulty", **{JOB})
except ZeroDivisionError:
    print("raised")
"""


def test_a_cluster_that_loses_a_worker_gives_the_same_files(python, tmp_path):
    assert "raised" in python(ON_RAY, RAY_USAGE_STATS_ENABLED="0")
    assert (tmp_path / "deaths").exists() and len(contents(tmp_path / "alone")) == 5
    assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")

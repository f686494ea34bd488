import os
import subprocess
import sys
from pathlib import Path

import pytest
import scumble


@pytest.fixture(scope="session")
def renderer():
    return scumble.Renderer()


@pytest.fixture(scope="session")
def samples():
    return Path(os.environ["SCUMBLE_SAMPLES"])


@pytest.fixture
def above():
    """Looks down -Z from 5 away. In 8 x 8 pixels, each is half a unit wide."""
    return scumble.Camera.look_at((0, 0, 5), (0, 0, 0), height=4)


@pytest.fixture
def python(tmp_path):
    """Runs a script in a new interpreter."""

    def run(source, *arguments, **variables):
        (tmp_path / "script.py").write_text(source, encoding="utf-8")
        command = [sys.executable, "script.py", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True, timeout=240, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run

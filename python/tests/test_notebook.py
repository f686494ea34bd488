"""The widget's half in Python. The web package's tests drive the other."""

import json
import time

import numpy as np
import pytest
import scumble
from scumble.notebook import Widget


def eventually(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never came true")


def click(widget, node):
    hit = {"node": node, "position": [1, 2, 3], "normal": [0, 0, 1], "triangle": 4, "uv": [0.5, 0.25], "pixel": [8, 9]}
    hit |= {"id": 1, "instanceLabel": 0, "classLabel": 7, "depth": 2.0}
    hit = None if node is None else {**dict.fromkeys(["instance", "primitive", "value", "barycentrics"]), **hit}
    widget._handle_custom_msg({"edition": widget._file["edition"], "hit": hit}, [])


def test_it_follows_edits_and_sends_meshes_once():
    scene = scumble.Scene()
    points = scene.add_points(np.random.default_rng(1).random((5000, 3)), name="dust")
    widget, changed = Widget(scene), []
    widget.observe(lambda change: changed.append(change.name))
    assert widget._beside
    points.translation = (0, 7, 0)
    eventually(lambda: changed)
    with widget._sending:
        assert changed == ["_file"]
    assert json.loads(widget._file["bytes"])["nodes"][0]["translation"] == [0, 7, 0]
    scene.view["drawing"] = "x-ray"
    eventually(lambda: b"x-ray" in widget._file["bytes"])
    widget.close()


def test_it_reports_picks_as_nodes():
    scene = scumble.Scene()
    first, second = scene.add_mesh("cube"), scene.add_mesh("cube")
    widget, heard = Widget(scene), []
    widget.on_pick(heard.append)
    click(widget, 2)
    assert (widget.picked.node, widget.picked.position.tolist(), widget.picked.triangle) == (second, [1, 2, 3], 4)
    assert (type(widget.picked), widget.picked.class_label, widget.picked.uv) == (scumble.Hit, 7, (0.5, 0.25))
    click(widget, 1)
    click(widget, None)
    assert [pick and pick.node for pick in heard] == [second, first, None]
    widget.close()


def test_a_scene_shows_as_a_widget_or_says_why_not(monkeypatch):
    scene = scumble.Scene()
    assert "application/vnd.jupyter.widget-view+json" in scene._repr_mimebundle_()[0]
    monkeypatch.setenv("SCUMBLE_WEB_BUNDLE", "lost.js")
    assert "lost.js" in scene._repr_mimebundle_()["text/plain"]


def test_a_page_is_one_file_whose_names_stay_text(tmp_path):
    scene = scumble.Scene()
    scene.add_mesh("cube", name="</script><b>")
    scene.save(tmp_path / "a.html")
    assert [path.name for path in tmp_path.iterdir()] == ["a.html"]
    assert (tmp_path / "a.html").read_text().count("</script>") == 2

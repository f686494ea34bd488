import json
import subprocess
import sys

import numpy as np
import pytest
import scumble

WRITE = """
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox
from OCP.gp import gp_Trsf, gp_Vec
from OCP.Quantity import Quantity_Color, Quantity_TypeOfColor
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString as Text
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopLoc import TopLoc_Location
from OCP.XCAFDoc import XCAFDoc_ColorType, XCAFDoc_DocumentTool as Tools

document = TDocStd_Document(Text("XCAF"))
shapes, colors = Tools.ShapeTool_s(document.Main()), Tools.ColorTool_s(document.Main())
wall, brick = shapes.NewShape(), shapes.AddShape(BRepPrimAPI_MakeBox(200, 100, 50).Shape(), False)
TDataStd_Name.Set_s(wall, Text("wall"))
TDataStd_Name.Set_s(brick, Text("brick"))
colors.SetColor(brick, Quantity_Color(1, 0, 0, Quantity_TypeOfColor.Quantity_TOC_RGB), XCAFDoc_ColorType.XCAFDoc_ColorSurf)
for height in (0, 60):
    place = gp_Trsf()
    place.SetTranslation(gp_Vec(0, 0, height))
    shapes.AddComponent(wall, brick, TopLoc_Location(place))
shapes.UpdateAssemblies()
writer = STEPCAFControl_Writer()
writer.Transfer(document)
writer.Write("wall.step")
"""


def test_an_assembly_keeps_its_tree_names_colours_and_size(python, tmp_path):
    python(WRITE)
    scene = scumble.Scene("z")
    scene.load(tmp_path / "wall.step")
    bricks = scene["wall"].children
    assert [node.name for node in bricks] == ["brick", "brick"] and bricks[0].mesh == bricks[1].mesh
    assert bricks[1].material.color.tolist() == [1, 0, 0, 1] and bricks[1].material.metallic == 0
    assert np.allclose(bricks[1].bounds, [[0, 0, 0.06], [0.2, 0.1, 0.11]])
    subprocess.run([sys.executable, "-m", "scumble.step", "wall.step", "wall.glb"], cwd=tmp_path, check=True)
    assert np.allclose(scumble.Scene("z").load(tmp_path / "wall.glb").root.bounds, scene.bounds, atol=1e-6)
    with pytest.raises(scumble.FileError, match="^cut.step: it "):
        scene.load("cut.step", data=(tmp_path / "wall.step").read_bytes()[:900])


@pytest.mark.samples
@pytest.mark.parametrize("name", ["as1-oc-214.stp", "base_interface_AP214.STEP", "WaveShare_Mounting_Plate_SO101.step"])
def test_the_samples_have_their_exact_size_and_volume(samples, name):
    everything = json.loads((samples / "more/truth.json").read_text())
    truth = everything.get("files", everything)[f"step/{name}"]
    scene, unit, volume = scumble.Scene("z"), truth["metres_per_unit"], 0
    model = scene.load(samples / "more/step" / name)
    solids = [node for node in scene if node.mesh]
    for node in solids:
        for mesh, _ in node.parts:
            volume += np.linalg.det(mesh.vertices.astype(float)[mesh.faces]).sum() / 6
    assert model.metres_per_unit == unit
    assert np.abs(scene.bounds / unit - truth["bounds"]).max() < 1e-3 * np.ptp(truth["bounds"])
    assert volume / unit**3 == pytest.approx(truth["volume"], rel=0.01) and len(solids) == truth["solids"]

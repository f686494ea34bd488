"""Tessellates STEP into GLB. It is a program of its own, as OpenCASCADE holds the GIL, prints, and can crash on bad input.

Usage: python _opencascade.py IN.step OUT.glb TOLERANCE DEGREES
"""

import math
import sys

from OCP import collections
from OCP.Bnd import Bnd_Box
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.IFSelect import IFSelect_ReturnStatus
from OCP.Message import Message_ProgressRange
from OCP.RWGltf import RWGltf_CafWriter
from OCP.RWMesh import RWMesh_NameFormat
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_AsciiString, TCollection_ExtendedString
from OCP.TDocStd import TDocStd_Document
from OCP.XCAFDoc import XCAFDoc_DocumentTool

#: The metres in OpenCASCADE's unit, which the reader converts to.
MILLIMETRE = 0.001


def convert(source: str, target: str, tolerance: float, degrees: float) -> str | None:
    """Returns the cause if it fails."""
    document, reader = TDocStd_Document(TCollection_ExtendedString("XCAF")), STEPCAFControl_Reader()
    XCAFDoc_DocumentTool.SetLengthUnit_s(document, MILLIMETRE)
    if reader.ReadFile(source) != IFSelect_ReturnStatus.IFSelect_RetDone:
        return "it is not valid STEP, or is cut short"
    shape, box = (
        reader.Transfer(document) and XCAFDoc_DocumentTool.ShapeTool_s(document.Main()).GetOneShape(),
        Bnd_Box(),
    )
    if shape and not shape.IsNull():
        BRepBndLib.Add_s(shape, box)
    if box.IsVoid():
        return "it has no shapes"
    BRepMesh_IncrementalMesh(shape, tolerance * math.sqrt(box.SquareExtent()), False, math.radians(degrees), True)
    writer = RWGltf_CafWriter(TCollection_AsciiString(target), True)
    writer.ChangeCoordinateSystemConverter().SetInputLengthUnit(MILLIMETRE)
    writer.SetNodeNameFormat(RWMesh_NameFormat.RWMesh_NameFormat_ProductOrInstance)
    writer.SetMergeFaces(True)
    facts = collections.IndexedDataMap_TCollection_AsciiString_TCollection_AsciiString()
    return None if writer.Perform(document, facts, Message_ProgressRange()) else "its triangles could not be written"


if __name__ == "__main__":
    sys.exit(convert(sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4])))

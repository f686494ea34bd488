"""Writes the small scans of `corpus/` with independent programs, into the current folder.

pip install "laspy[lazrs]" pye57 pyproj
"""

import laspy
import numpy as np
import pye57
import pyproj

SURVEY = np.array([[500000.001, 5400000.002, 100.003], [500010.004, 5400020.005, 130.006], [500003.0, 5400001.0, 101.0]])

for point_format, extension in [(0, "las"), (3, "laz"), (5, "laz"), (6, "las"), (8, "laz")]:
    header = laspy.LasHeader(point_format=point_format, version="1.4" if point_format > 5 else "1.3")
    header.scales, header.offsets = [0.001] * 3, [500000, 5400000, 0]
    header.add_extra_dim(laspy.ExtraBytesParams("range", "f4"))
    if point_format == 3:
        header.add_crs(pyproj.CRS.from_epsg(2994))  # In feet.
    scan = laspy.LasData(header)
    scan.x, scan.y, scan.z = SURVEY.T
    scan.intensity, scan.classification, scan.range = [10, 500, 65535], [2, 6, 31], [0.5, 1.5, 2.5]
    if point_format > 0:
        scan.gps_time = [1e9 + 0.001, 1e9 + 0.002, 0]
    if point_format in (3, 5, 8):
        scan.red, scan.green, scan.blue = np.eye(3, dtype=int) * (255 if point_format == 5 else 65535)
    scan.write(f"format-{point_format}.{extension}")

with pye57.E57("posed.e57", mode="w") as file:
    points = {
        "cartesianX": np.array([1.0, 0.0, 9.0]),
        "cartesianY": np.array([0.0, 2.0, 9.0]),
        "cartesianZ": np.array([0.0, 0.5, 9.0]),
        "intensity": np.array([0.25, 0.75, 0.0]),
        "cartesianInvalidState": np.array([0, 0, 2]),
    }
    file.write_scan_raw(points, name="still")
    quarter_turn = np.array([0.5**0.5, 0, 0, 0.5**0.5])
    file.write_scan_raw(points, name="turned", rotation=quarter_turn, translation=SURVEY[0])

"""Writes one bracket in every format that three other programs offer, into the current folder.

pip install trimesh meshio bpy "numpy<2"
"""

import bpy
import meshio
import trimesh

# An L-shaped prism. Its caps are concave, and start at a corner from which a fan would cover the notch.
OUTLINE = [(0.6, -0.1), (-0.1, -0.1), (-0.1, 0.7), (-0.6, 0.7), (-0.6, -0.6), (0.6, -0.6)]
POINTS = [(x, y, z) for z in (0.25, -0.25) for x, y in OUTLINE]
SIDES = [(n, n + 6, (n + 1) % 6 + 6, (n + 1) % 6) for n in range(6)]
POLYGONS = [(0, 1, 2, 3, 4, 5), (11, 10, 9, 8, 7, 6)] + SIDES
CAP = [(1, 2, 3), (1, 3, 4), (1, 4, 5), (1, 5, 0)]
TRIANGLES = CAP + [(c + 6, b + 6, a + 6) for a, b, c in CAP]
TRIANGLES += [half for a, b, c, d in SIDES for half in ((a, b, c), (a, c, d))]

mesh = trimesh.Trimesh(POINTS, TRIANGLES)
for extension in ("glb", "obj", "ply", "stl"):
    mesh.export(f"trimesh.{extension}")
mesh.export("trimesh-text.ply", encoding="ascii")
mesh.export("trimesh-text.stl", file_type="stl_ascii")

mesh = meshio.Mesh(mesh.vertices, [("triangle", mesh.faces.astype("int32"))])
mesh.write("meshio.obj")
for extension in ("ply", "stl"):
    mesh.write(f"meshio.{extension}", binary=True)
    mesh.write(f"meshio-text.{extension}", binary=False)

bpy.ops.wm.read_factory_settings(use_empty=True)
mesh = bpy.data.meshes.new("bracket")
mesh.from_pydata(POINTS, [], POLYGONS)
bpy.context.collection.objects.link(bpy.data.objects.new("bracket", mesh))
bpy.ops.wm.obj_export(filepath="blender.obj", forward_axis="Y", up_axis="Z")
for export, extension in ((bpy.ops.wm.ply_export, "ply"), (bpy.ops.wm.stl_export, "stl")):
    export(filepath=f"blender.{extension}")
    export(filepath=f"blender-text.{extension}", ascii_format=True)
bpy.ops.export_scene.gltf(filepath="blender.glb", export_yup=False)
bpy.ops.export_scene.gltf(filepath="blender-draco.glb", export_yup=False, export_draco_mesh_compression_enable=True)

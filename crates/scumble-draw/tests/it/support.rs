//! Small scenes and cameras shared by the tests.

use scumble_draw::glam::camera::rh::proj::directx;
use scumble_draw::glam::{Mat4, Vec3};
use scumble_draw::{Assembler, Bounds, DrawList, Instance, Mesh, Transform, View};

/// A camera at the origin that sees `|x|, |y| <= depth` for depths from 1 to 100.
pub fn view() -> View {
    View::new(Mat4::IDENTITY, directx::perspective(std::f32::consts::FRAC_PI_2, 1.0, 1.0, 100.0))
}

pub fn unit_cube() -> Mesh {
    Mesh::new(Bounds::new(Vec3::ZERO, Vec3::splat(0.5)))
}

/// An instance of mesh 0 and material 0.
pub fn at(x: f32, y: f32, z: f32) -> Instance {
    Instance::new(0, 0, Transform::from_translation(Vec3::new(x, y, z)))
}

/// An instance on the axis of [`view`].
pub fn at_depth(depth: f32) -> Instance {
    at(0.0, 0.0, -depth)
}

/// Assembles instances, with `mesh` as mesh 0 and no other described.
pub fn assemble_with(mesh: Mesh, view: View, instances: &[Instance]) -> DrawList {
    let mut assembler = Assembler::new();
    assembler.set_mesh(0, mesh);
    assembler.submit_slice(instances);
    let mut list = DrawList::new();
    assembler.assemble(&view, &mut list);
    list
}

/// Assembles instances, with a unit cube as mesh 0.
pub fn assemble(view: View, instances: &[Instance]) -> DrawList {
    assemble_with(unit_cube(), view, instances)
}

pub fn instance_counts(list: &DrawList) -> Vec<u32> {
    list.commands().iter().map(|command| command.instance_count).collect()
}

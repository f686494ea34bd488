//! Assembles a small forest for a camera and for the sun, and prints the calls that a graphics API would get.
//!
//! Run it with `cargo run -p scumble-draw --example assemble`.

use scumble_draw::glam::Vec3;
use scumble_draw::glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use scumble_draw::glam::camera::rh::view::look_at_mat4;
use scumble_draw::{Assembler, Bounds, DrawList, Instance, Mesh, Pass, Transform, View};

const TREE: u32 = 0;
const CLOUD: u32 = 1;

const BARK: u32 = 0;
const VAPOUR: u32 = 1;

/// Layer bits: the camera sees everything, and the sun only what casts a shadow.
const SEEN: u32 = 1;
const CASTS_SHADOW: u32 = 2;

/// The payload of each instance.
type Tint = [u8; 4];

fn main() {
    let mut assembler = Assembler::<Tint>::new();
    let tree = Bounds::from_min_max(Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 6.0, 1.0));
    assembler.set_mesh(TREE, Mesh::new(tree).with_lods([0.2, 0.05]));
    assembler.set_mesh(CLOUD, Mesh::new(Bounds::new(Vec3::ZERO, Vec3::new(8.0, 2.0, 8.0))));

    for i in 0..10_000u32 {
        let ground = Vec3::new((i % 100) as f32 - 50.0, 0.0, (i / 100) as f32 - 50.0) * 4.0;
        let tree = Instance::new(TREE, BARK, Transform::from_translation(ground));
        assembler.submit(tree.layers(SEEN | CASTS_SHADOW).payload([40, 100 + (i % 80) as u8, 30, 255]));
        if i.is_multiple_of(37) {
            let cloud = Instance::new(CLOUD, VAPOUR, Transform::from_translation(ground + Vec3::Y * 40.0));
            assembler.submit(cloud.pass(Pass::Transparent).layers(SEEN).payload([255, 255, 255, 90]));
        }
    }

    let camera = View::new(
        look_at_mat4(Vec3::new(2.0, 10.0, 2.0), Vec3::new(60.0, 10.0, -100.0), Vec3::Y),
        perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1),
    );
    let sun = View::new(
        look_at_mat4(Vec3::new(50.0, 200.0, 0.0), Vec3::ZERO, Vec3::Z),
        orthographic(-60.0, 60.0, -60.0, 60.0, 1.0, 400.0),
    );

    let mut list = DrawList::new();
    for (name, view) in [("sun", sun.layers(CASTS_SHADOW)), ("camera", camera)] {
        assembler.assemble(&view.gather_transforms(true).gather_payloads(true), &mut list);
        println!("{name}: {:?}", list.stats());
        println!("  upload {} bytes of transforms", size_of_val(list.transforms()));
        println!("  upload {} bytes of tints", size_of_val(list.payloads()));
        for draw in list.commands() {
            let (pass, material, mesh, lod) = (draw.pass, draw.material, draw.mesh, draw.lod);
            println!("  {pass:?}: material {material}, mesh {mesh} at level {lod}, instances {:?}", draw.instances());
        }
    }
}

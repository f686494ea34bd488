//! Models a mug from signed-distance shapes, measures it on the CPU, and saves it whole and cut open as `sdf_model.png`
//! and `sdf_model_cut.png`.

use std::f32::consts::FRAC_PI_2;

use scumble::glam::{Quat, Vec3};
use scumble::{Camera, Color, Headless, Material, Node, Profile, Scene, Sdf, Section, View};

fn main() -> scumble::Result<()> {
    let (glaze, inside) = (Color::srgb(0.1, 0.45, 0.6), Color::srgb(0.95, 0.92, 0.85));
    let body = Sdf::cylinder(0.36, 0.9).round(0.06).color(glaze);
    let handle =
        Sdf::torus(0.25, 0.055).rotated(Quat::from_rotation_x(FRAC_PI_2)).translated([0.47, 0.02, 0.0]).color(glaze);
    let hollow = Sdf::cylinder(0.28, 1.0).round(0.08).translated([0.0, 0.17, 0.0]).color(inside);
    let star = Sdf::extrude(Profile::star(5, 0.17, 0.08), 0.2).round(0.01).translated([0.0, 0.0, 0.49]).color(inside);
    let mug = body.smooth_union(handle, 0.07).smooth_subtract(hollow, 0.03).smooth_subtract(star, 0.01);

    // The same shape answers questions without a GPU.
    println!("The wall is {:.3} from the mug's axis.", mug.distance(Vec3::new(0.0, 0.2, 0.0)));

    let mut scene = Scene::new();
    let china = scene.add_material(Material::new(Color::WHITE).roughness(0.2))?;
    scene.add(Node::sdf(mug, china))?;

    let size = [800, 600];
    let camera = Camera::look_at([0.4, 0.6, 1.0], [0.0; 3], [0.0, 1.0, 0.0]).framing_scene(&scene, size);
    let view = View::new(camera, size).background(Color::srgb(0.12, 0.13, 0.15));
    let mut renderer = Headless::new()?;
    renderer.render_to_file(&scene, &view, "sdf_model.png")?;
    renderer.render_to_file(&scene, &view.section(Section::new([0.0; 3], [0.0, 0.0, 1.0])), "sdf_model_cut.png")
}

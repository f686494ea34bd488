//! White materials under the same light from every direction must vanish: they neither gain nor lose energy.

use std::f32::consts::PI;

use scumble::glam::Vec3;
use scumble::*;

use crate::support::*;

/// A row of spheres for each material, from smooth to rough, each 32 pixels wide.
fn spheres(materials: &[Material], roughnesses: &[f32]) -> (Scene, View) {
    let mut scene = Scene::new();
    let sphere = scene.add_mesh(Mesh::sphere()).unwrap();
    let from_middle = |index: usize, count: usize| index as f64 + 0.5 - count as f64 / 2.0;
    for (row, material) in materials.iter().enumerate() {
        for (column, &roughness) in roughnesses.iter().enumerate() {
            let mut material = material.clone().roughness(roughness);
            (material.clearcoat_roughness, material.sheen_roughness) = (roughness, roughness);
            let at = [from_middle(column, roughnesses.len()), -from_middle(row, materials.len()), 0.0];
            let material = scene.add_material(material).unwrap();
            scene.add(Node::mesh(sphere, material).at(at)).unwrap();
        }
    }
    let mut view = flat_view(materials.len() as f32);
    view.size = [32 * roughnesses.len() as u32, 32 * materials.len() as u32];
    (scene, view)
}

/// For each sphere, row by row, the value that is farthest from 1 within `radius` pixels of its centre.
fn worst(image: &LinearImage, radius: f32) -> Vec<Vec<f32>> {
    let sphere = |column: u32, row: u32| {
        let within =
            (0..1024).map(|i| [i % 32, i / 32]).filter(|&[x, y]| (x as f32 - 15.5).hypot(y as f32 - 15.5) < radius);
        let values =
            within.flat_map(|[x, y]| image.pixel([32 * column + x, 32 * row + y]).unwrap().into_iter().take(3));
        values.max_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs())).unwrap()
    };
    let [columns, rows] = image.size().map(|side| side / 32);
    (0..rows).map(|row| (0..columns).map(|column| sphere(column, row)).collect()).collect()
}

#[track_caller]
fn assert_white(worst: &[Vec<f32>], tolerance: f32) {
    assert!(worst.iter().flatten().all(|value| (value - 1.0).abs() <= tolerance), "{worst:.3?}");
}

fn white_materials() -> Vec<Material> {
    let white = Material::default;
    vec![
        white(),
        white().metallic(0.5),
        white().metallic(1.0),
        white().ior(2.4),
        white().specular(0.4, Color::WHITE),
        white().metallic(1.0).clearcoat(1.0, 0.0),
        white().sheen(Color::WHITE, 0.0),
    ]
}

/// Lights of equal share on a spiral over the sphere, which together have a radiance of 1.
fn add_sky_of_lights(scene: &mut Scene) {
    const COUNT: u16 = 1000;
    for i in 0..COUNT {
        let (height, turn) = (1.0 - (2.0 * f32::from(i) + 1.0) / f32::from(COUNT), f32::from(i) * 2.399_963);
        let from = (Vec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - height * height).sqrt()).with_y(height);
        let light = Node::light(Light::directional(4.0 * PI / f32::from(COUNT)));
        scene.add(light.at(from.as_dvec3()).looking_at([0.0; 3])).unwrap();
    }
}

#[test]
fn white_materials_vanish_in_a_white_environment() {
    let mut materials = white_materials();
    let metal = Material::default().metallic(1.0);
    materials.extend([
        metal.clone().anisotropy(1.0, 0.3),
        metal.iridescence(1.0, 400.0),
        Material::glass(Color::WHITE),
    ]);
    let (scene, view) = spheres(&materials, &[0.0, 0.25, 0.5, 0.75, 1.0]);
    let view = view.environment(Environment::uniform(Color::WHITE).skybox(true));
    assert_white(&worst(&headless().render_linear(&scene, &view).unwrap(), 32.0), 0.02);
}

/// This sums the lobes themselves, so it checks the table that the test above takes on trust. A thousand lights cannot
/// stand for a sky to a lobe that is smoother, or seen more nearly edge on.
#[test]
fn white_materials_vanish_under_lights_from_all_around() {
    let (mut scene, view) = spheres(&white_materials(), &[0.45, 0.7, 1.0]);
    add_sky_of_lights(&mut scene);
    assert_white(&worst(&headless().render_linear(&scene, &view).unwrap(), 14.0), 0.02);
}

#[test]
fn brushed_metal_vanishes_under_lights_from_all_around() {
    let materials = [0.3, 0.6, 1.0].map(|strength| Material::default().metallic(1.0).anisotropy(strength, 0.3));
    let (mut scene, view) = spheres(&materials, &[0.45, 0.7, 1.0]);
    add_sky_of_lights(&mut scene);
    assert_white(&worst(&headless().render_linear(&scene, &view).unwrap(), 14.0), 0.02);
}

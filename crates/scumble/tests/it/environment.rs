//! Image-based lighting, the skybox and exposure.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use scumble::glam::{Quat, Vec3};
use scumble::*;

use crate::support::*;

/// A panorama `width` pixels wide of the radiance in each direction.
fn panorama(width: u32, radiance: impl Fn(Vec3) -> [f32; 3]) -> Environment {
    let height = width / 2;
    let values = (0..width * height).flat_map(|i| {
        let (around, down) =
            (((i % width) as f32 + 0.5) / width as f32 - 0.5, ((i / width) as f32 + 0.5) / height as f32);
        let (radius, y) = (down * PI).sin_cos();
        Color::from(radiance(Vec3::new((around * TAU).cos() * radius, y, (around * TAU).sin() * radius))).to_array()
    });
    Environment::panorama(Texture::rgba32_float([width, height], values.collect::<Vec<_>>())).unwrap()
}

/// Each direction has the colour that a normal map would give it.
fn compass() -> Environment {
    panorama(256, |direction| (direction * 0.5 + 0.5).to_array())
}

fn only(mesh: Mesh, material: Material) -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, mesh, material, |node| node);
    scene
}

fn matte() -> Material {
    Material::default().specular(0.0, Color::WHITE)
}

const BEARINGS: [[f64; 3]; 6] =
    [[4.0, 0.0, 3.0], [-4.0, 3.0, 0.0], [0.0, 4.0, -3.0], [3.0, -4.0, 0.0], [0.0, 3.0, 4.0], [-3.0, 0.0, -4.0]];

/// The colour of a unit quad's centre as it faces the camera at each of the bearings.
fn facing_each_bearing(material: Material, environment: &Environment) -> Vec<(Vec3, [f32; 4])> {
    let (mut scene, mut renderer) = (Scene::new(), headless());
    let quad = add(&mut scene, Mesh::quad(), material, |node| node);
    let seen = BEARINGS.map(|eye| {
        let mut view = view_from(eye).environment(environment.clone());
        view.camera.projection = Projection::orthographic(1.0);
        scene.update_transform(quad, |transform| transform.rotation = view.camera.rotation.as_quat()).unwrap();
        (Vec3::from_array(eye.map(|x| x as f32 / 5.0)), centre(&renderer.render_linear(&scene, &view).unwrap()))
    });
    seen.into()
}

#[test]
fn a_mirror_shows_every_side_of_the_panorama_turned_and_scaled() {
    let turn = Quat::from_rotation_y(FRAC_PI_2);
    let mirror = Material::default().metallic(1.0).roughness(0.0);
    for (normal, color) in facing_each_bearing(mirror, &compass().rotation(turn).intensity(0.5)) {
        assert_color(color, ((turn.inverse() * normal * 0.5 + 0.5) * 0.5).to_array());
    }
}

#[test]
fn a_matte_surface_gathers_the_sky_by_the_cosine() {
    // Under a sky of 1 over a black ground, the irradiance over π is (1 + y) / 2.
    for (normal, color) in facing_each_bearing(matte(), &panorama(64, |direction| [f32::from(direction.y > 0.0); 3])) {
        assert!((color[0] - (1.0 + normal.y) / 2.0).abs() < 0.015, "{color:?} facing {normal}");
    }
}

#[test]
fn a_sun_too_bright_for_half_precision_gives_all_its_light() {
    // Four pixels on the horizon at +X, each (2π / 1024)² steradians.
    let radiance = 1e6;
    let sun = panorama(1024, |direction| [if direction.x > 0.999_98 { radiance } else { 0.0 }; 3]);
    let face_on = 4.0 * (TAU / 1024.0).powi(2) * radiance / PI;
    for (normal, color) in facing_each_bearing(matte(), &sun.intensity(1.0 / face_on)) {
        assert!((color[0] - normal.x.max(0.0)).abs() < 0.05, "{color:?} facing {normal}");
    }
}

#[test]
fn a_rough_metal_blurs_the_panorama_as_its_lobe_does() {
    // A panorama that is linear in the direction is only scaled, by the mean cosine of the lobe.
    let alpha2 = 0.5_f32.powi(4);
    let lobe = |angle: f32| angle.sin() * angle.cos() / (1.0 + (alpha2 - 1.0) * (angle / 2.0).cos().powi(2)).powi(2);
    let angles = || (0..1000).map(|step| (step as f32 + 0.5) / 1000.0 * FRAC_PI_2);
    let mean = angles().map(|angle| lobe(angle) * angle.cos()).sum::<f32>() / angles().map(lobe).sum::<f32>();
    for (normal, color) in facing_each_bearing(Material::default().metallic(1.0), &compass()) {
        let expected = normal * mean * 0.5 + 0.5;
        assert!(Vec3::from_slice(&color).abs_diff_eq(expected, 0.015), "{color:?} is not {expected}");
    }
}

#[test]
fn the_skybox_shows_the_direction_of_each_pixel_behind_every_render_layer() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.render_layer(-1));
    let mut view = view_from([3.0, 2.0, 4.0]).environment(compass().skybox(true));
    view.depth_clearing_layers = vec![0];
    let mut renderer = headless();
    let image = renderer.render_linear(&scene, &view).unwrap();
    assert_color(centre(&image), [1.0, 0.0, 0.0, 1.0]);
    for [x, y] in [[3, 5], [60, 9], [20, 61]] {
        let across = |pixel: u32| ((pixel as f32 + 0.5) / 32.0 - 1.0) * (PI / 8.0).tan();
        let direction = view.camera.rotation.as_quat() * Vec3::new(across(x), -across(y), -1.0).normalize();
        assert_color(image.pixel([x, y]).unwrap(), (direction * 0.5 + 0.5).extend(1.0).to_array());
    }
    assert_eq!(renderer.pick(&scene, &view, [3, 5]).unwrap().map(|hit| hit.node), None);
}

#[test]
fn glass_passes_the_sky_behind_it_and_mirrors_the_sky_in_front() {
    let sky = panorama(64, |direction| if direction.z > 0.0 { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] });
    let (scene, mut renderer) = (only(Mesh::quad(), Material::glass(Color::WHITE)), headless());
    let mut seen = |skybox| {
        let view = flat_view(2.0).background(Color::GREEN).environment(sky.clone().skybox(skybox));
        centre(&renderer.render_linear(&scene, &view).unwrap())
    };
    assert_color(seen(true), [0.04, 0.0, 0.96, 1.0]);
    assert_color(seen(false), [0.04, 0.96, 0.0, 1.0]);
}

#[test]
fn exposure_scales_light_and_spares_unlit_colours_and_the_background() {
    let mut scene = only(Mesh::quad(), matte().emissive([0.1, 0.0, 0.0]));
    add(&mut scene, Mesh::quad(), Material::unlit([0.3; 3]), |node| node.at([1.0, 0.0, 0.0]));
    scene.add(Node::light(Light::directional(PI).color([0.0, 0.4, 0.0]))).unwrap();
    let mut view = flat_view(4.0).background([0.2; 3]).environment(Environment::uniform([0.0, 0.0, 0.3])).exposure(1.0);
    view.light_scale = 0.5;
    let image = headless().render_linear(&scene, &view).unwrap();
    assert_color(centre(&image), [0.2, 0.4, 0.6]);
    assert_color(pixel_at(&image, &view, [1.0, 0.0, 0.0]), [0.3; 3]);
    assert_color(image.pixel([0, 0]).unwrap(), [0.2; 3]);
}

#[test]
fn the_studio_is_filtered_once_and_only_for_a_lit_scene_without_lights() {
    let (mut renderer, view) = (cold(&mut headless()), flat_view(2.0));
    let mut scene = only(Mesh::quad(), Material::default());
    let sun = scene.add(Node::light(Light::directional(0.0))).unwrap();
    let mut drawn =
        |scene: &Scene, view: &View| (renderer.render_linear(scene, view).unwrap(), renderer.stats().pipelines_built);
    assert_color(centre(&drawn(&scene, &view).0), [0.0; 3]);
    assert_eq!(drawn(&only(Mesh::quad(), Material::unlit(Color::RED)), &view).1, 0);

    scene.remove(sun).unwrap();
    let (by_default, built) = drawn(&scene, &view);
    let (by_name, built_again) = drawn(&scene, &view.clone().environment(Environment::studio()));
    assert!(built > 0 && built_again == 0 && centre(&by_default)[0] > 0.7);
    assert_same(&by_default, &by_name);
}

#[test]
fn a_panorama_may_have_any_shape_and_values_that_are_no_light() {
    let (scene, mut renderer) = (only(Mesh::quad(), matte()), headless_with(Settings::default().core_only(true)));
    for size in [[1, 1], [3, 50], [9000, 2]] {
        let values = [0.5, -1.0, f32::NAN, f32::INFINITY].repeat((size[0] * size[1]) as usize);
        let environment = Environment::panorama(Texture::rgba32_float(size, values)).unwrap();
        assert_color(
            centre(&renderer.render_linear(&scene, &flat_view(1.0).environment(environment)).unwrap()),
            [0.5, 0.0, 0.0],
        );
    }
}

#[test]
fn settings_that_cannot_be_drawn_are_errors() {
    let (mut renderer, studio) = (headless(), Environment::studio);
    for (view, message) in [
        (flat_view(1.0).exposure(f32::NAN), "view: the exposure"),
        (flat_view(1.0).environment(studio().intensity(-1.0)), "environment: the intensity"),
        (flat_view(1.0).environment(studio().rotation(Quat::NAN)), "environment: the rotation"),
        (flat_view(1.0).environment(studio().skybox_blur(2.0)), "environment: the skybox's blur"),
    ] {
        assert!(renderer.render(&Scene::new(), &view).unwrap_err().to_string().starts_with(message));
    }
    assert!(Environment::panorama(Texture::external()).is_err());
    assert!(Environment::panorama(Texture::rgba8([2, 1], [0; 4])).is_err());
}

#[test]
fn metering_keeps_the_studio_only_for_what_needs_something_to_mirror() {
    let chrome = Material::default().metallic(1.0).roughness(0.1);
    for (material, mirrors) in
        [(chrome.clone(), true), (Material::glass(Color::WHITE), true), (chrome.roughness(1.0), false)]
    {
        let mut scene = Scene::new();
        add(&mut scene, Mesh::quad(), material, |node| node);
        scene.add(Node::light(Light::directional(1.0))).unwrap();
        assert_eq!(flat_view(1.0).metered(&scene).environment.is_some(), mirrors);
    }
}

//! The sun that `Scene::add_shadows` takes from a panorama.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use scumble::glam::{DVec3, Quat, Vec3};
use scumble::*;

use crate::support::*;

const SKY: f32 = 0.2;
/// Of the sun, on a surface that faces it.
const ILLUMINANCE: [f32; 3] = [2.0, 1.5, 1.0];

/// An even sky, with a sun in the one pixel at this column and row.
fn panorama([column, row]: [usize; 2]) -> (Environment, Vec3) {
    let mut pixels = vec![[SKY; 4]; 256 * 128];
    let (bearing, tilt) = (((column as f32 + 0.5) / 256.0 - 0.5) * TAU, (row as f32 + 0.5) / 128.0 * PI);
    let solid_angle = tilt.sin() * (TAU / 256.0) * (PI / 128.0);
    pixels[256 * row + column] = (Vec3::from(ILLUMINANCE) / solid_angle + SKY).extend(0.0).into();
    let environment = Environment::panorama(Texture::rgba32_float([256, 128], pixels.concat())).unwrap();
    (environment, Vec3::new(bearing.cos() * tilt.sin(), tilt.cos(), bearing.sin() * tilt.sin()))
}

/// A floor, with a small roof 1 above its middle.
fn courtyard() -> Scene {
    let mut scene = Scene::new();
    for (y, side) in [(0.0, 8.0), (1.0, 0.8)] {
        let place = |node: Node| node.at([0.0, y, 0.0]).scaled([side, 0.01, side]);
        add(&mut scene, Mesh::cube(), Material::new(Color::WHITE).roughness(1.0), place);
    }
    scene
}

#[test]
fn the_sun_has_the_direction_colour_and_strength_of_the_panoramas() {
    let rotation = Quat::from_rotation_y(FRAC_PI_2);
    // In the middle, on the seam, and next to the zenith.
    for place in [[100, 30], [0, 50], [77, 1]] {
        let (mut scene, (environment, towards)) = (Scene::new(), panorama(place));
        let mut view = flat_view(1.0).environment(environment.rotation(rotation).intensity(3.0));
        let sun = scene.add_shadows(&mut view, Shadow::new()).unwrap().unwrap();
        let Content::Light(light) = scene.content(sun).unwrap() else { panic!("the sun is no light") };
        assert_color((light.color.to_array()).map(|channel| channel * light.intensity / 3.0), ILLUMINANCE);
        let found = scene.world_transform(sun).unwrap().matrix3.z_axis.as_vec3();
        assert!(found.abs_diff_eq(rotation * towards, 1e-3), "{found}");
        assert_eq!(scene.add_shadows(&mut view, Shadow::new()).unwrap(), None);
    }
}

#[test]
fn what_is_lit_has_sun_and_sky_and_a_shadow_has_the_sky_alone() {
    let (mut renderer, mut scene, (environment, towards)) = (headless(), courtyard(), panorama([128, 32]));
    // A lamp that is off and a scale for it change nothing.
    scene.add(Node::light(Light::point(0.0))).unwrap();
    let mut view = view_from([0.0, 8.0, 0.1]).environment(environment).light_scale(0.01);
    scene.add_shadows(&mut view, Shadow::new().resolution(512)).unwrap();
    let after = renderer.render_linear(&scene, &view).unwrap();
    // A white floor returns the sky, and the sun by Lambert's law.
    let (lit, expected) = (pixel_at(&after, &view, [2.0, 0.0, 1.0]), ILLUMINANCE.map(|sun| SKY + sun * towards.y / PI));
    assert!((0..3).all(|channel| (lit[channel] / expected[channel] - 1.0).abs() < 0.01), "{lit:?}, not {expected:?}");
    assert_color(pixel_at(&after, &view, DVec3::Y - (towards / towards.y).as_dvec3()), [SKY; 3]);
}

#[test]
fn the_skybox_keeps_its_sun() {
    let (mut renderer, (environment, towards)) = (headless(), panorama([100, 30]));
    for blur in [0.0, 0.3] {
        let mut scene = Scene::new();
        let mut view = view_from(-towards).environment(environment.clone().skybox(true).skybox_blur(blur));
        let before = renderer.render_linear(&scene, &view).unwrap();
        scene.add_shadows(&mut view, Shadow::new().resolution(64)).unwrap();
        assert!(centre(&before)[0] > 10.0 * SKY);
        assert_same(&renderer.render_linear(&scene, &view).unwrap(), &before);
    }
}

#[test]
fn an_overcast_sky_gives_a_share_of_its_light_to_a_sun() {
    let (mut renderer, mut scene) = (headless(), courtyard());
    let overcast = Environment::panorama(Texture::rgba32_float([8, 4], vec![0.5; 128])).unwrap();
    let mut view = view_from([0.0, 8.0, 0.1]).environment(overcast);
    scene.add_shadows(&mut view, Shadow::new().resolution(512)).unwrap();
    let image = renderer.render_linear(&scene, &view).unwrap();
    assert_color(pixel_at(&image, &view, [2.0, 0.0, 1.0]), [0.5; 3]);
    assert_color(pixel_at(&image, &view, [0.4, 0.0, -1.0]), [0.3; 3]);
}

#[test]
fn a_hidden_light_casts_shadows_once_it_is_shown() {
    let mut scene = Scene::new();
    let lamp = scene.add(Node::light(Light::point(1.0)).visible(false)).unwrap();
    scene.add_shadows(&mut flat_view(1.0), Shadow::new()).unwrap();
    assert_eq!(scene.content(lamp).unwrap(), &Light::point(1.0).shadow(Shadow::new()).into());
}

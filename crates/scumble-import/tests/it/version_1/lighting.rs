//! Environments, shadows, glass, and the layers and shaders of materials.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Quat;
use scumble_scene::internal::methods::*;
use scumble_scene::*;

use super::{assert_content, fixture};
use crate::lighting::{assert_layered, layered};

fn view(name: &str) -> View {
    let loaded = fixture(name);
    loaded.imported.view(&loaded.scene, [8, 8]).unwrap()
}

#[test]
fn an_environment_is_a_panorama_or_a_colour() {
    let View { environment: Some(sky), exposure, light_scale, .. } = view("lighting") else { panic!("no environment") };
    assert_eq!((exposure, light_scale, sky.image().0.size), (-1.0, 0.25, [2, 1]));
    assert_eq!((sky.intensity, sky.skybox, sky.skybox_blur), (2.0, true, 0.5));
    assert!(sky.rotation.abs_diff_eq(Quat::from_rotation_y(FRAC_PI_2), 1e-6));
    assert_eq!(view("view-none").environment.unwrap().image().0.pixels[0][..3], [0.25, 0.5, 1.0]);
}

#[test]
fn a_light_casts_shadows_on_request() {
    let shadow = Shadow::new().resolution(512).softness(2.0).cascades(3).distance(40.0).casters(6);
    let lights = [
        ("sun", Light::directional(PI).shadow(shadow)),
        ("bulb", Light::point(2.0).color(Color::RED).shadow(Shadow::new())),
        ("torch", Light::spot(PI, 0.0, 45f32.to_radians()).color(Color::BLUE).range(7.0)),
    ];
    let loaded = fixture("lighting");
    lights.into_iter().for_each(|(name, light)| assert_content(&loaded, name, Node::light(light).content));
}

#[test]
fn a_material_has_layers_and_a_shader() {
    let shader = MaterialShader::new("// code").named("a.wgsl");
    assert_layered(&fixture("lighting"), layered().shader(shader, [[1.0, 2.0, 3.0, 4.0]]));
}

#[test]
fn a_material_may_be_glass() {
    let loaded = fixture("lighting");
    let image = |name| loaded.scene.textures().find(|(_, texture)| texture.name.as_deref() == Some(name)).unwrap().0;
    let mut expected = (Material::default().transmission(0.75).ior(1.25).thickness(2.0).attenuation(Color::RED, 3.0))
        .texture(TextureSlot::Transmission, image("1.png"))
        .texture(TextureSlot::Thickness, image("2.png"));
    expected.dispersion = 0.5;
    assert_eq!(loaded.scene.material(loaded.part("glass").material), Ok(&expected));
}

//! From light to the display: tone mapping, unlit colours, metering, and the edges of what is bright.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use scumble::glam::Quat;
use scumble::*;

use crate::sections::load;
use crate::support::*;

const MAPPERS: [ToneMapping; 4] = [ToneMapping::None, ToneMapping::Neutral, ToneMapping::Aces, ToneMapping::Agx];

fn glowing(light: f32) -> Material {
    Material::new(Color::BLACK).emissive([light; 3])
}

fn in_the_dark(view: View) -> View {
    view.environment(Environment::studio().intensity(0.0))
}

#[test]
fn tone_mappers_follow_their_curves_and_leave_the_background_alone() {
    let mut scene = Scene::new();
    for (x, light) in [(-1.0, 0.18), (1.0, 2.0)] {
        add(&mut scene, Mesh::quad(), glowing(light), |node| node.at([x, 0.0, 0.0]));
    }
    let expected = [
        (ToneMapping::None, [118, 255]),
        // 0.18 - 0.04 = 0.14, and 1 - 0.24² / (1.96 - 0.52) = 0.96.
        (ToneMapping::Neutral, [105, 250]),
        // The fit gives 0.213 at 0.3, and 0.888 at 3.33.
        (ToneMapping::Aces, [127, 242]),
        // The curve gives 0.497 at 10 stops of 16.5, and 0.875 at 13.47; those are powers of 2.2.
        (ToneMapping::Agx, [128, 224]),
    ];
    for (tone_mapping, bytes) in expected {
        let view =
            in_the_dark(flat_view(4.0)).tone_mapping(tone_mapping).background("#3366ff".parse::<Color>().unwrap());
        let image = headless().render(&scene, &view).unwrap();
        assert_eq!(image.pixel([0, 0]), Some([0x33, 0x66, 0xff, 0xff]));
        for (x, expected) in [16, 48].into_iter().zip(bytes) {
            let found = image.pixel([x, 32]).unwrap();
            assert!(
                found[..3].iter().all(|c| c.abs_diff(expected) <= 1),
                "{tone_mapping:?}: {found:?}, not {expected}"
            );
        }
    }
}

#[test]
fn unlit_colours_of_every_kind_arrive_exactly_under_every_tone_mapper() {
    let kinds = [
        r#""mesh": "quad", "material": { "color": COLOR, "unlit": true }"#,
        r#""sdf": { "sphere": { "radius": 0.5 } }, "material": { "color": COLOR, "unlit": true }"#,
        r#""path": { "rect": [1, 1], "fill": COLOR }"#,
        r#""text": { "string": "■", "size": 3, "color": COLOR }"#,
        r#""lines": { "positions": [[-1, 0, 0], [1, 0, 0]], "width": 0.5, "color": COLOR }"#,
        r#""points": { "positions": [[0, 0, 0]], "size": 0.5, "color": COLOR }"#,
    ];
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for kind in kinds {
            for [r, g, b] in [[0x32, 0x32, 0x32], [0xff, 0xff, 0xff], [0xff, 0x03, 0x80]] {
                let node = kind.replace("COLOR", &format!("\"#{r:02x}{g:02x}{b:02x}\""));
                let (scene, _) = load(&format!(r#""nodes": [{{ {node} }}]"#));
                for mapper in MAPPERS {
                    let view = flat_view(2.0).msaa(Msaa::X4).tone_mapping(mapper).exposure(2.0);
                    let found = renderer.render(&scene, &view).unwrap().pixel([32, 32]);
                    assert_eq!(found, Some([r, g, b, 255]), "{node} under {mapper:?}");
                }
            }
        }
    }
}

#[test]
fn a_translucent_unlit_colour_mixes_with_what_the_display_shows_behind_it() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), glowing(2.0), |node| node);
    add_pane(&mut scene, Color::RED.with_alpha(0.5), 1.0);
    for mode in [Transparency::Exact, Transparency::Sorted, Transparency::Weighted] {
        let view = in_the_dark(flat_view(0.5)).tone_mapping(ToneMapping::Neutral).transparency(mode);
        // The wall shows as 0.96. Half of it is 184 in sRGB, and with half of 1 it is 253.
        let found = headless().render(&scene, &view).unwrap().pixel([32, 32]).unwrap();
        assert!(found.iter().zip([253, 184, 184, 255]).all(|(a, b)| a.abs_diff(b) <= 1), "{mode:?}: {found:?}");
    }
}

#[test]
fn a_bright_edge_has_every_level_of_coverage() {
    let added = Material::unlit([20.0; 3]).alpha_mode(AlphaMode::Add);
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path).small_size(96.0));
        for material in [glowing(200.0), Material::unlit([20.0; 3]), added.clone()] {
            let mut scene = Scene::new();
            add(&mut scene, Mesh::quad(), material, |node| node.rotated(Quat::from_rotation_z(0.2)));
            for mapper in MAPPERS {
                let view = in_the_dark(flat_view(2.0)).msaa(Msaa::X4).tone_mapping(mapper);
                let image = renderer.render(&scene, &view).unwrap();
                let levels: BTreeSet<u8> = image.pixels().iter().map(|pixel| pixel[0]).collect();
                // Quarters of white, in sRGB.
                let close = levels.iter().zip([0, 137, 188, 225, 255]).all(|(a, b)| a.abs_diff(b) <= 1);
                assert!(levels.len() == 5 && close, "{mapper:?}: {levels:?}");
            }
        }
    }
}

#[test]
fn a_hosts_shader_can_use_every_tone_mapper() {
    for mapper in MAPPERS {
        let source = UserPass::tone_map_wgsl(mapper)
            + "@fragment fn host() -> @location(0) vec4f { return vec4f(tone_map(vec3f(2.0)), 1.0); }";
        let module = wgpu::naga::front::wgsl::parse_str(&source).unwrap();
        let mut validator = wgpu::naga::valid::Validator::new(Default::default(), Default::default());
        assert!(validator.validate(&module).is_ok());
    }
}

fn lit_quad(material: Material, light: Light) -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), material, |node| node);
    scene.add(Node::light(light).at([0.0, 0.0, 2.0])).unwrap();
    scene
}

fn matte() -> Material {
    Material::new(Color::WHITE).roughness(1.0)
}

#[test]
fn the_meter_brings_bright_lights_down_to_white_without_a_jump() {
    let mut renderer = headless();
    let suns = [(0.5 * PI, 0.5), (0.99 * PI, 0.99), (1.01 * PI, 1.0), (40.0, 1.0), (60.0, 1.0), (100_000.0, 1.0)];
    let lights = suns.map(|(lux, shown)| (Light::directional(lux), shown));
    for (light, shown) in lights.into_iter().chain([(Light::point(5000.0), 1.0)]) {
        let scene = lit_quad(matte(), light);
        let rows = crate::embedding::draw(&mut renderer, [64, 64], |renderer, encoder, color| {
            renderer.render(encoder, &scene, &flat_view(1.0).metered(&scene), Target::new(color)).unwrap();
        });
        assert_color(rows[32][32], [shown * MATTE; 3]);
    }
}

#[test]
fn metering_never_changes_a_linear_image() {
    let (mut renderer, view) = (headless(), flat_view(1.0));
    for lux in [40.0, 60.0, 5000.0] {
        let scene = lit_quad(matte(), Light::directional(lux));
        let light = centre(&renderer.render_linear(&scene, &view.clone().metered(&scene)).unwrap());
        assert_color(light.map(|value| value * PI / lux), [MATTE; 3]);
        let chosen = view.clone().metered(&scene).light_scale(PI / lux);
        assert_color(centre(&renderer.render_linear(&scene, &chosen).unwrap()), [MATTE; 3]);
    }

    let scene = lit_quad(matte().metallic(1.0).roughness(0.2), Light::directional(60.0));
    let metered = view.clone().metered(&scene);
    assert!(metered.environment.is_some());
    assert_same(&renderer.render_linear(&scene, &metered).unwrap(), &renderer.render_linear(&scene, &view).unwrap());
    assert!(metered.environment(Environment::studio()).unmetered().environment.is_some());
}

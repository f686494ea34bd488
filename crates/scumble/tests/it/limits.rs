//! Every feature at once, in an 8K view, within WebGPU's default limits.

use scumble::glam::DVec3;
use scumble::*;

use crate::lobes::{SLOTS, with_every_layer};
use crate::support::*;

/// Every kind in every phase, clipped, with a material that has a shader and more textures than can be bound.
fn everything() -> Scene {
    let mut scene = Scene::new();
    let shader = MaterialShader::new("fn surface(fragment: Fragment, base: Surface) -> Surface { return base; }");
    let mut full = with_every_layer().shader(shader, [[0.0; 4]]);
    // Those of one size would share a binding.
    for (width, slot) in (1..).zip(SLOTS) {
        let texture = Texture::rgba8([width, 1], vec![255; 4 * width as usize]);
        full = full.texture(slot, scene.add_texture(texture).unwrap());
    }
    let clip = scene.add(Node::empty().clip(Path::circle(2.0)).selected(Color::RED, 2.0)).unwrap();
    let group = scene.add_child(clip, Node::empty().painter(Painter::new())).unwrap();
    let mesh = scene.add_mesh(Mesh::cube().with_morph_target(MorphTarget::new([[0.1; 3]; 24]))).unwrap();
    for material in [
        full.clone().alpha_mode(AlphaMode::Mask(0.5)),
        full.clone().alpha_mode(AlphaMode::Blend),
        full.transmission(1.0),
    ] {
        let material = scene.add_material(material).unwrap();
        let tree = Sdf::sphere(0.5).smooth_union(Sdf::torus(0.6, 0.1), 0.1);
        scene.add_child(clip, Node::mesh(mesh, material).morph_weights([0.5])).unwrap();
        scene.add_child(clip, Node::sdf(tree, material).glow(Color::CYAN, 0.1)).unwrap();
        scene.add_child(group, Node::mesh(mesh, material)).unwrap();
    }
    let particles = Particles::emitted(Emitter::new(9.0)).color(Color::RED.with_alpha(0.5));
    for content in [Text::new("a").into(), Lines::axes(1.0).into(), particles.into(), Grid::default().into()] {
        scene.add_child(clip, Node::new(content)).unwrap();
    }
    let shadow = Shadow::new().resolution(64);
    scene.add(Node::light(Light::directional(1.0).shadow(shadow))).unwrap();
    scene.add(Node::light(Light::spot(1.0, 0.2, 0.4).shadow(shadow))).unwrap();
    for _ in 0..8 {
        scene.add(Node::light(Light::point(1.0).range(3.0))).unwrap();
    }
    scene
}

#[test]
fn every_feature_fits_the_default_limits_at_once() {
    let (mut headless, scene) = (validating(Settings::default().core_only(true)), everything());
    let size = wgpu::Extent3d { width: 7680, height: 4320, depth_or_array_layers: 1 };
    let target = headless.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Bgra8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let target = target.create_view(&Default::default());
    let view = View::framing(&scene, [7680, 4320])
        .transparency(Transparency::Exact)
        .environment(Environment::studio().skybox(true));
    let view = view.ambient_occlusion(AmbientOcclusion::new()).section(Section::new([0.0; 3], DVec3::Z));

    let mut encoder = headless.device().create_command_encoder(&Default::default());
    let stats = headless.renderer_mut().render(&mut encoder, &scene, &view, Target::new(&target)).unwrap();
    assert!(matches!(stats.warnings[..], [Warning::TooManyTextures { .. }]));
    // Validation panics here, if at all. The commands are not submitted, as they would clear gigabytes.
    drop(encoder.finish());
    headless.pick_all(&scene, &view, [3840, 2160]).unwrap();
}

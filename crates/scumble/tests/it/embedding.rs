//! Drawing with a host's encoder and textures, and the headless helper's files.

use scumble::*;
use wgpu::TextureFormat;

use crate::support::*;

pub fn texture(headless: &Headless, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    headless.device().create_texture(&descriptor).create_view(&Default::default())
}

/// Submits what `record` records, and returns the rows of `source`, whose width must be a multiple of 64.
fn read<T: bytemuck::Pod>(
    headless: &mut Headless,
    source: &wgpu::TextureView,
    record: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder),
) -> Vec<Vec<T>> {
    let (device, texture) = (headless.device().clone(), source.texture());
    let row = texture.width() * size_of::<T>() as u32;
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let size = (row * texture.height()).into();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&Default::default());
    record(headless.renderer_mut(), &mut encoder);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    headless.queue().submit([encoder.finish()]);
    let (done, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| done.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().chunks(row as usize).map(bytemuck::pod_collect_to_vec).collect()
}

/// Has `record` draw into a new floating-point texture, and returns its rows.
pub fn draw(
    headless: &mut Headless,
    size: [u32; 2],
    record: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder, &wgpu::TextureView),
) -> Vec<Vec<[f32; 4]>> {
    let color = texture(headless, size, TextureFormat::Rgba32Float);
    read(headless, &color, |renderer, encoder| record(renderer, encoder, &color))
}

fn pane_scene(color: Color) -> Scene {
    let mut scene = Scene::new();
    add_pane(&mut scene, color, 0.0);
    scene
}

#[test]
fn a_viewport_leaves_the_rest_of_the_target_alone_and_may_overhang_it() {
    let (red, green) = (pane_scene(Color::RED), pane_scene(Color::GREEN));
    let pixels = draw(&mut headless(), [64, 64], |renderer, encoder, color| {
        renderer.render(encoder, &red, &flat_view(1.0), Target::new(color)).unwrap();
        let corner = flat_view(2.0).viewport([20.0, 10.0], [20.0, 10.0], 2.0);
        renderer.render(encoder, &green, &corner, Target::new(color)).unwrap();
    });
    for ([x, y], color) in [
        ([39, 30], Color::RED),
        ([60, 19], Color::RED),
        ([60, 40], Color::RED),
        ([41, 21], Color::BLACK),
        ([60, 30], Color::GREEN),
    ] {
        assert_color(pixels[y][x], color.to_array());
    }
}

#[test]
fn targets_get_the_encoding_and_alpha_that_they_ask_for() {
    let (scene, view) = (pane_scene(Color::rgba(0.2, 0.0, 1.0, 0.5)), flat_view(1.0).background(Color::TRANSPARENT));
    let expected = [
        (TextureFormat::Rgba8Unorm, Compositing::Straight, [124, 0, 255, 128]),
        (TextureFormat::Bgra8Unorm, Compositing::Premultiplied, [128, 0, 62, 128]),
        (TextureFormat::Rgba8UnormSrgb, Compositing::Premultiplied, [89, 0, 188, 128]),
        // Over green.
        (TextureFormat::Rgba8UnormSrgb, Compositing::Over, [89, 188, 188, 255]),
    ];
    let mut headless = headless();
    for (format, compositing, expected) in expected {
        let color = texture(&headless, [64, 64], format);
        let found = read::<[u8; 4]>(&mut headless, &color, |renderer, encoder| {
            renderer.render(encoder, &pane_scene(Color::GREEN), &view, Target::new(&color)).unwrap();
            renderer.render(encoder, &scene, &view, Target::new(&color).compositing(compositing)).unwrap();
        })[32][32];
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{format:?} {compositing:?}: {found:?}");
    }
}

#[test]
fn the_host_gets_single_sampled_reversed_depth() {
    let (mut headless, scene) = (headless(), pane_scene(Color::RED));
    let (color, depth) = (
        texture(&headless, [64, 64], TextureFormat::Rgba8Unorm),
        texture(&headless, [64, 64], TextureFormat::Depth32Float),
    );
    for msaa in [Msaa::Off, Msaa::X4] {
        let mut view = view_from([0.0, 0.0, 4.0]).msaa(msaa);
        view.camera.projection.near = Some(1.0);
        let rows = read::<f32>(&mut headless, &depth, |renderer, encoder| {
            renderer.render(encoder, &scene, &view, Target::new(&color).depth(&depth)).unwrap();
        });
        assert_eq!((rows[32][32], rows[0][0]), (0.25, 0.0));
    }
}

#[test]
fn the_hosts_depth_keeps_the_scene_when_a_layer_clears_depth() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |node| node.scaled([2.0; 3]));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN), |node| {
        node.at([0.0, 0.0, 2.0]).scaled([0.2; 3]).render_layer(1)
    });
    let color = texture(&headless, [64, 64], TextureFormat::Rgba8Unorm);
    let depth = texture(&headless, [64, 64], TextureFormat::Depth32Float);
    let mut plain = view_from([0.0, 0.0, 4.0]).depth_clearing_layers([1]);
    plain.camera.projection.near = Some(1.0);
    for view in [plain.clone(), plain.clone().msaa(Msaa::X4), plain.diagnostic(Diagnostic::Normals)] {
        let rows = read::<f32>(&mut headless, &depth, |renderer, encoder| {
            renderer.render(encoder, &scene, &view, Target::new(&color).depth(&depth)).unwrap();
        });
        assert_eq!((rows[32][32], rows[32][44], rows[0][0]), (0.5, 0.25, 0.0));
    }
}

/// A host's pipeline that covers the viewport in green at a depth.
fn green_wall(device: &wgpu::Device, depth: f32, samples: u32) -> wgpu::RenderPipeline {
    let source = format!(
        "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
             return vec4f(f32(i % 2u) * 4.0 - 1.0, f32(i / 2u) * 4.0 - 1.0, {depth:?}, 1.0);
         }}
         @fragment fn paint() -> @location(0) vec4f {{ return vec4f(0.0, 1.0, 0.0, 1.0); }}"
    );
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let targets = &[Some(UserPass::COLOR_FORMAT.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: UserPass::DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(UserPass::DEPTH_COMPARE),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

#[test]
fn the_user_pass_shares_depth_and_comes_before_blended_items() {
    let mut scene = Scene::new();
    let half_blue = Color::BLUE.with_alpha(0.5);
    for (x, z, color) in
        [(-1.5, 1.0, Color::RED), (-0.5, -1.0, Color::RED), (0.5, 1.0, half_blue), (1.5, -1.0, half_blue)]
    {
        add(&mut scene, Mesh::quad(), Material::unlit(color), |node| node.at([x, 0.0, z]));
    }
    let (mut headless, view) = (headless(), flat_view(4.0).msaa(Msaa::X4));
    let host = UserPass::of(&scene, &view).unwrap();
    let wall = green_wall(headless.device(), host.clip_from_world().project_point3(glam::Vec3::ZERO).z, host.samples);
    let pixels = draw(&mut headless, [64, 64], |renderer, encoder, color| {
        let target = Target::new(color).user_pass(|pass, given| {
            assert_eq!(*given, host);
            pass.set_pipeline(&wall);
            pass.draw(0..3, 0..1);
            pass.set_scissor_rect(0, 0, 1, 1);
        });
        renderer.render(encoder, &scene, &view, target).unwrap();
    });
    for (x, expected) in [(8, [1.0, 0.0, 0.0]), (24, [0.0, 1.0, 0.0]), (40, [0.0, 0.5, 0.5]), (56, [0.0, 1.0, 0.0])] {
        assert_color(pixels[32][x], expected);
    }
}

#[test]
fn a_material_shows_a_texture_of_the_hosts() {
    let mut scene = Scene::new();
    let screen = scene.add_texture(Texture::external()).unwrap();
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE).texture(TextureSlot::Color, screen), |node| node);
    let (mut headless, view) = (headless(), flat_view(1.0));
    assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), [1.0; 3]);

    let video = texture(&headless, [64, 64], TextureFormat::Rgba16Float);
    headless.renderer_mut().bind_texture(screen, &video).unwrap();
    for color in [Color::RED, Color::CYAN] {
        let pixels = draw(&mut headless, [64, 64], |renderer, encoder, target| {
            renderer.render(encoder, &pane_scene(color), &view, Target::new(&video)).unwrap();
            renderer.render(encoder, &scene, &view, Target::new(target)).unwrap();
        });
        assert_color(pixels[32][32], color.to_array());
    }
}

#[test]
fn unusable_textures_and_views_are_refused_by_name() {
    let (mut headless, mut scene) = (headless(), pane_scene(Color::RED));
    let (color, integers) =
        (texture(&headless, [8, 8], TextureFormat::Rgba8Unorm), texture(&headless, [8, 8], TextureFormat::R32Uint));
    let mut encoder = headless.device().create_command_encoder(&Default::default());
    let external = scene.add_texture(Texture::external()).unwrap();
    let renderer = headless.renderer_mut();
    assert!(matches!(renderer.bind_texture(external, &integers), Err(Error::HostTexture { .. })));
    let mut refusal =
        |view: &View, target| renderer.render(&mut encoder, &scene, view, target).unwrap_err().to_string();
    let mut view = flat_view(1.0);
    assert_eq!(
        refusal(&view, Target::new(&integers)),
        "the colour target cannot be used: R32Uint does not hold colours"
    );
    assert_eq!(
        refusal(&view, Target::new(&color).depth(&color)),
        "the depth target cannot be used: Rgba8Unorm holds no depth"
    );
    view.camera.position.x = f64::NAN;
    assert_eq!(refusal(&view, Target::new(&color)), "camera: its position and rotation must be finite");
}

// case: sizes
#[test]
fn a_size_of_zero_is_skipped_and_one_past_the_limit_is_an_error() {
    let (mut headless, scene) = (headless(), pane_scene(Color::RED));
    let mut at = |size| headless.render(&scene, &View::framing(&scene, size));
    let first = at([800, 600]).unwrap();
    assert!(at([0, 600]).unwrap().pixels().is_empty() && at([0, 0]).unwrap().pixels().is_empty());
    assert_eq!(at([1, 1]).unwrap().pixels().len(), 1);
    assert!(matches!(at([1 << 15, (1 << 15) + 1]), Err(Error::TooLarge { .. })));
    assert_eq!(at([800, 600]).unwrap(), first);
}

#[test]
fn files_hold_what_their_extension_says() {
    let (mut headless, scene) = (headless(), pane_scene(Color::rgba(2.0, 0.2, 0.0, 0.5)));
    let mut view = flat_view(1.0).background(Color::TRANSPARENT);
    view.size = [3, 3];
    let folder = tempfile::tempdir().unwrap();
    let mut save = |name: &str| {
        let path = folder.path().join(name);
        headless.render_to_file(&scene, &view, &path).map(|()| path)
    };
    let exr = image::open(save("light.EXR").unwrap()).unwrap().into_rgba32f();
    assert_color(exr.get_pixel(1, 1).0, [1.0, 0.1, 0.0, 0.5]);
    let npy = std::fs::read(save("light.npy").unwrap()).unwrap();
    assert!(npy[10..].starts_with(b"{'descr': '<f4', 'fortran_order': False, 'shape': (3, 3, 4), }"));
    assert_eq!(bytemuck::pod_collect_to_vec::<u8, f32>(&npy[128..]), exr.into_raw());
    let png = image::open(save("picture.png").unwrap()).unwrap().into_rgba8().get_pixel(1, 1).0;
    // Half is 127.5, which devices round either way.
    assert!(matches!(png, [255, 124, 0, 127 | 128]), "{png:?}");
    assert_eq!(image::open(save("picture.jpeg").unwrap()).unwrap().width(), 3);

    assert!(matches!(save("picture.bmp"), Err(Error::Save { .. })));
    assert!(matches!(save("missing/picture.png"), Err(Error::Save { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

//! Devices, scenes and assertions that the tests share.
//!
//! With `SCUMBLE_TEST_CORE=1`, every renderer but those that ask for the compute rasteriser keeps to WebGPU's core
//! features and default limits. With `SCUMBLE_TEST_COMPUTE=1`, meshes go to the compute rasteriser however few they are.

use std::sync::Mutex;

use scumble::glam::{DVec3, Quat, Vec3};
use scumble::*;

use crate::lanes::PerLane;

/// A white surface of roughness 1, face on to the camera and to a light of intensity π: 0.988 scattered, and 0.011 mirrored.
pub const MATTE: f32 = 0.998;

/// A renderer with the default settings.
pub fn headless() -> Headless {
    headless_with(Settings::default())
}

/// A renderer on one of two devices that the tests of a lane share: a full one, and one with nothing optional. They share its
/// pipelines too, which take longer to build than most tests take to draw.
pub fn headless_with(mut settings: Settings) -> Headless {
    static FIRST: [PerLane<Mutex<Headless>>; 2] = [PerLane::new(), PerLane::new()];
    let forced = std::env::var_os("SCUMBLE_TEST_CORE").is_some_and(|value| value == "1");
    settings.core_only |= forced && settings.raster_path != RasterPath::Compute;
    if std::env::var_os("SCUMBLE_TEST_COMPUTE").is_some_and(|value| value == "1")
        && settings.raster_path == RasterPath::Auto
    {
        settings.raster_path = RasterPath::Compute;
    }
    let make = || Headless::with_settings(settings.clone()).expect("the tests need a graphics adapter").into();
    let mut first = FIRST[usize::from(settings.core_only)].get_or_init(make).lock().unwrap();
    let mut own = Headless::on_device(first.device(), first.queue(), settings);
    internal::share_pipelines(own.renderer_mut(), first.renderer_mut());
    own
}

/// A renderer like another, but with no pipelines yet.
pub fn cold(headless: &mut Headless) -> Headless {
    let settings = headless.renderer_mut().settings().clone();
    Headless::on_device(headless.device(), headless.queue(), settings)
}

/// A renderer on a device that does nothing. It validates every shader and command, at a small part of a driver's cost.
pub fn validating(settings: Settings) -> Headless {
    let limits = wgpu::Limits { max_storage_buffers_per_shader_stage: 32, ..Default::default() };
    let noop = wgpu::NoopBackendOptions { limits: Some(limits), ..wgpu::NoopBackendOptions::enabled() };
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::NOOP,
        backend_options: wgpu::BackendOptions { noop, ..Default::default() },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&settings.device_descriptor(&adapter))).unwrap();
    Headless::on_device(&device, &queue, settings)
}

/// A renderer on a device with core features, whose storage bindings hold so many bytes.
pub fn with_bindings_of(bytes: u64) -> Headless {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_storage_buffer_binding_size: bytes, ..wgpu::Limits::defaults() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Headless::on_device(&device, &queue, Settings::default())
}

/// The hardware rasteriser and the compute one, and then both with core features alone.
pub fn every_path() -> Vec<Headless> {
    let rasterisers = [RasterPath::Hardware, RasterPath::Compute].map(|path| Settings::default().raster_path(path));
    let on_device = |core_only| rasterisers.clone().map(|settings| headless_with(settings.core_only(core_only)));
    [false, true].into_iter().flat_map(on_device).collect()
}

/// A renderer that culls on the CPU, and one that culls on the GPU.
pub fn both_draw_paths() -> [Headless; 2] {
    [DrawPath::Direct, DrawPath::Indirect].map(|path| headless_with(Settings::default().draw_path(path)))
}

/// 64 × 64 pixels on black, from `eye` towards the origin, with no MSAA or tone mapping.
pub fn view_from(eye: impl Into<DVec3>) -> View {
    let view = View::new(Camera::look_at(eye, DVec3::ZERO, DVec3::Y), [64, 64]);
    view.background(Color::BLACK).msaa(Msaa::Off).tone_mapping(ToneMapping::None)
}

/// The same from (0, 0, 5), through an orthographic lens `height` units tall.
pub fn flat_view(height: f32) -> View {
    let mut view = view_from([0.0, 0.0, 5.0]);
    view.camera.projection = Projection::orthographic(height);
    view
}

/// A node that shows a mesh of its own in a material of its own.
pub fn node(scene: &mut Scene, mesh: Mesh, material: Material) -> Node {
    Node::mesh(scene.add_mesh(mesh).unwrap(), scene.add_material(material).unwrap())
}

/// Adds a node that shows a mesh of its own in a material of its own, as `place` changes it.
pub fn add(scene: &mut Scene, mesh: Mesh, material: Material, place: impl FnOnce(Node) -> Node) -> NodeId {
    let node = place(node(scene, mesh, material));
    scene.add(node).unwrap()
}

/// Adds an unlit, two-sided unit quad at a height along Z.
pub fn add_pane(scene: &mut Scene, color: Color, z: f64) -> NodeId {
    add(scene, Mesh::quad(), Material::unlit(color).double_sided(true), |node| node.at([0.0, 0.0, z]))
}

/// A closed tube along Z, from its outer and its inner radius.
pub fn tube([outer, inner]: [f32; 2], length: f32, sides: u32) -> Mesh {
    let profile = [(outer, -0.5), (outer, 0.5), (inner, 0.5), (inner, -0.5)];
    let ring = |side: u32| {
        let way = scumble::glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(sides));
        profile.map(|(radius, z)| (way * f64::from(radius)).as_vec2().extend(z * length))
    };
    let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
    let quad = |first: u32| corners.map(|(side, step)| (first / 4 + side) % sides * 4 + (first + step) % 4);
    Mesh::new((0..sides).flat_map(ring), (0..4 * sides).flat_map(quad))
}

pub fn centre(image: &LinearImage) -> [f32; 4] {
    image.pixel(image.size().map(|side| side / 2)).unwrap()
}

/// The pixel that a world point falls in.
pub fn pixel_at(image: &LinearImage, view: &View, point: impl Into<DVec3>) -> [f32; 4] {
    image.pixel(view.camera.project(point, view.size).unwrap().0.as_uvec2().into()).unwrap()
}

/// Compares as many channels as `expected` has, within 0.005.
#[track_caller]
pub fn assert_color<const N: usize>(found: [f32; 4], expected: [f32; N]) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= 0.005);
    assert!(close, "found {found:?}, expected {expected:?}");
}

/// The number of pixels that are not black.
pub fn covered(image: &LinearImage) -> usize {
    image.pixels().iter().filter(|pixel| pixel[..3] != [0.0; 3]).count()
}

/// The number of pixels in which any channel differs by more than `tolerance`.
pub fn differing(a: &LinearImage, b: &LinearImage, tolerance: f32) -> usize {
    assert_eq!(a.size(), b.size());
    let same = |a: &[f32; 4], b: &[f32; 4]| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance);
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| !same(a, b)).count()
}

#[track_caller]
pub fn assert_same(a: &LinearImage, b: &LinearImage) {
    assert_eq!(differing(a, b, 0.0), 0, "pixels differ");
}

/// Seeded random values for scenes.
pub struct Random(pub fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.0.f32()
    }

    pub fn vector(&mut self, least: f32, most: f32) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| self.between(least, most)))
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector(-3.0, 3.0))
    }

    /// An opaque colour that is far from black.
    pub fn color(&mut self) -> Color {
        self.vector(0.1, 1.0).to_array().into()
    }

    /// Within `spread` of the origin on each axis, turned any way, with sides between `size` / 2 and `size`.
    pub fn transform(&mut self, spread: f32, size: f32) -> Transform {
        let transform = Transform::from_translation(self.vector(-spread, spread).as_dvec3());
        transform.with_rotation(self.rotation()).with_scale(self.vector(size / 2.0, size))
    }

    pub fn choose<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.0.usize(..values.len())]
    }
}

//! Shadow maps.
//!
//! Each map is a view of its own, from the light (`fit.rs`), drawn by the depth pass into one layer of an array. There
//! is an array for directional lights and one for the others, whose maps are more and smaller. A map is kept until the
//! scene or its view changes. `shadows.wgsl` reads them.

mod fit;

use std::sync::{Mutex, PoisonError};

use glam::{Mat4, Vec3};
use scumble_scene::internal::{Frame, Revision};
use scumble_scene::{Light, LightKind, Msaa, Scene, Texels, View};
use wgpu::TextureUsages;

use crate::context::Context;
use crate::draws::Queues;
use crate::error::{Error, Result};
use crate::gpu::{self, Binding, Gpu, Part, Recorder, wgsl};
use crate::shading::punctual::{self, STAGES};
use crate::target::UserPass;
use crate::{depth, shading};

/// Declares a `shadow_at` for a view with no shadows.
pub(crate) const NONE: Part = wgsl!("none.wgsl");
const MAX_MAPS: usize = 128;
/// Enough for all of those at the default resolution of cascades.
const LARGEST_ARRAY: u64 = 2 << 30;
/// The view's tail holds two rows for each light, and from here on five for each map.
const FIRST_MAP_ROW: u64 = 2 * MAX_MAPS as u64;
/// The first row of the tail that shadows leave free.
pub(crate) const END_ROW: u64 = FIRST_MAP_ROW + 5 * MAX_MAPS as u64;

crate::gpu::shared_struct! {
    struct LightUniform = ShadowedLight in "shadows.wgsl" {
        first_map: u32,
        map_count: u32,
        first_layer: u32,
        resolution: f32,
        softness: f32,
        padding: [u32; 3],
    }
}

crate::gpu::shared_struct! {
    struct MapUniform = ShadowMap in "shadows.wgsl" {
        clip_from_relative: Mat4,
        eye: Vec3,
        texel: f32,
    }
}

/// Hands out maps to lights in traversal order, while they last.
#[derive(Default)]
pub(crate) struct Budget {
    lights: u32,
    maps: usize,
}

impl Budget {
    /// The light's place among those with shadows, if it gets any.
    pub(crate) fn admit(&mut self, light: &Light) -> Option<u32> {
        self.maps += fit::most_maps(light.kind, light.shadow.as_ref()?);
        self.lights += 1;
        (self.maps <= MAX_MAPS).then_some(self.lights - 1)
    }

    /// The limit on maps, if the scene's lights want more.
    pub(crate) fn exceeded_by(scene: &Scene) -> Option<usize> {
        let mut budget = Self::default();
        punctual::in_layers(scene, u32::MAX).for_each(|(_, light)| _ = budget.admit(light));
        (budget.maps > MAX_MAPS).then_some(MAX_MAPS)
    }
}

struct Layer {
    target: wgpu::TextureView,
    /// What was last drawn into it.
    holds: Option<(Revision, View)>,
}

struct Array {
    whole: wgpu::TextureView,
    layers: Vec<Layer>,
}

impl Array {
    /// Keeps the array in `slot` if it suits these maps, and replaces it if not.
    fn fitted<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, views: &[(View, Frame)]) -> Result<&'a mut Self> {
        let side = views.iter().map(|(view, _)| view.size[0]).max().unwrap_or(1);
        Error::check_limit(
            "a shadow map",
            side.into(),
            gpu.limits.max_texture_dimension_2d.into(),
            "texels to a side",
        )?;
        let bytes = 4 * u64::from(side).pow(2) * views.len() as u64;
        Error::check_limit("the array of shadow maps", bytes, LARGEST_ARRAY, "bytes")?;
        slot.take_if(|old| {
            !views.is_empty() && (old.whole.texture().width() != side || old.layers.len() < views.len())
        });
        Ok(slot.get_or_insert_with(|| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let mut descriptor = gpu::describe_texture("shadow maps", [side; 2], UserPass::DEPTH_FORMAT, usage);
            descriptor.size.depth_or_array_layers = views.len().max(1) as u32;
            let texture = gpu.device.create_texture(&descriptor);
            let view = |dimension, base_array_layer, array_layer_count| {
                let dimension = Some(dimension);
                let layers = wgpu::TextureViewDescriptor {
                    dimension,
                    base_array_layer,
                    array_layer_count,
                    ..Default::default()
                };
                texture.create_view(&layers)
            };
            let layer = |layer| Layer { target: view(wgpu::TextureViewDimension::D2, layer, Some(1)), holds: None };
            let layers = (0..texture.depth_or_array_layers()).map(layer).collect();
            Self { whole: view(wgpu::TextureViewDimension::D2Array, 0, None), layers }
        }))
    }
}

/// What a renderer keeps of one scene's shadows.
#[derive(Default)]
pub(crate) struct Maps(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// For directional lights, and for the others.
    arrays: [Option<Array>; 2],
    casters: Queues,
    sampler: Option<wgpu::Sampler>,
}

/// Brings the maps of a view's lights up to date, and has the view's shaders read them.
pub(crate) fn draw(recorder: &mut Recorder<'_>, context: &mut Context<'_>) -> Result<()> {
    let (scene, mut budget) = (context.posed.scene, Budget::default());
    let (mut lights, mut maps, mut views) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    for shining in punctual::shining(&context.posed, context.view) {
        let (Some(_), Some(shadow)) = (budget.admit(shining.light), &shining.light.shadow) else { continue };
        let directional = shining.light.kind == LightKind::Directional;
        let resolution = shadow.resolution.unwrap_or(if directional { 2048 } else { 1024 });
        let cameras = fit::cameras(&shining, shadow, resolution, context.view, || scene.rough_bounds());
        let views = &mut views[usize::from(!directional)];
        lights.push(LightUniform {
            first_map: maps.len() as u32,
            map_count: cameras.len() as u32,
            first_layer: views.len() as u32,
            resolution: resolution as f32,
            softness: shadow.softness,
            padding: [0; 3],
        });
        for camera in cameras {
            let mut view =
                View::new(camera, [resolution; 2]).msaa(Msaa::Off).layers(context.view.layers & shadow.casters);
            // A level chosen for the light would not be the one that the camera sees.
            (view.lod, view.batching, view.culling) = (false, context.view.batching, context.view.culling);
            view.sections.clone_from(&context.view.sections);
            let frame = view.frame(scene)?;
            maps.push(MapUniform {
                clip_from_relative: frame.clip_from_view * frame.view_from_world,
                eye: (frame.eye - context.frame.eye).as_vec3(),
                texel: 2.0 / (frame.clip_from_view.y_axis.y * resolution as f32),
            });
            views.push((view, frame));
        }
    }
    if lights.is_empty() {
        return Ok(());
    }

    let _span = tracing::debug_span!("shadows").entered();
    let mirror = context.mirror;
    let Kept { arrays, casters, sampler } = &mut *mirror.shadows.0.lock().unwrap_or_else(PoisonError::into_inner);
    let (revision, lasts) = (context.posed.revision(), !has_host_textures(context));
    let mut bindings = Vec::new();
    for (binding, (array, views)) in (9..).zip(arrays.iter_mut().zip(views)) {
        let array = Array::fitted(array, recorder.gpu, &views)?;
        for (layer, (view, frame)) in array.layers.iter_mut().zip(views) {
            let wanted = (revision, view);
            if layer.holds.take().as_ref() != Some(&wanted) {
                let from_light = context.through(recorder, &wanted.1, frame)?;
                let opaque = casters.opaque(recorder, &from_light)?;
                depth::draw(recorder, &from_light, ("shadows", &layer.target), opaque, |_| true)?;
            }
            layer.holds = lasts.then_some(wanted);
        }
        bindings.push(Binding::depth_array(binding, STAGES, &array.whole));
    }

    shading::write_tail(recorder, 0, &lights)?;
    shading::write_tail(recorder, FIRST_MAP_ROW, &maps)?;
    let sampler = sampler.get_or_insert_with(|| {
        let (linear, compare) = (wgpu::FilterMode::Linear, Some(UserPass::DEPTH_COMPARE));
        let descriptor =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, compare, ..Default::default() };
        recorder.gpu.device.create_sampler(&descriptor)
    });
    bindings.push(Binding::comparing_sampler(11, STAGES, sampler));
    context.light_with(NONE, wgsl!("shadows.wgsl"), bindings);
    Ok(())
}

/// Whether a texture, and so the holes in a caster, can change without the scene knowing.
fn has_host_textures(context: &Context<'_>) -> bool {
    let mut textures = context.list.texture_sets.iter().flat_map(|set| &set.bindings);
    textures.any(|used| {
        context.posed.scene.texture(used.texture).is_ok_and(|texture| matches!(texture.texels, Texels::External))
    })
}

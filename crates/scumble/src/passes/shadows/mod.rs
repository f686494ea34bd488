//! Shadow maps.
//!
//! Each map is a view of its own, from the light (`fit.rs`), drawn by the depth pass into one layer of an array
//! (`maps.rs`). A map is kept until the scene or its own view changes. `shading/shadows.wesl` reads them.
//!
//! The cascades of directional lights follow the camera, so they belong to a view. The maps of point and spot lights, which
//! are more and smaller, belong to the scene, and serve all views that have the same layers, sections and visibility.

mod fit;
mod glass;
mod maps;

use std::hash::BuildHasher;

use glam::DVec3;
use maps::{MapArray, MapView};
use scumble_scene::internal::TextureSource;
use scumble_scene::internal::methods::*;
use scumble_scene::{Aabb, Camera, Light, LightKind, Msaa, Scene, Section, Shadow, Texels, View, Visibility};

use super::depth;
use crate::draws::{Drawable, Kept, Orders, Role, SortedQueues, Surfaces, UploadedScene};
use crate::error::Result;
use crate::gpu::{Clock, Inputs, LIFETIME, LastUse, Recorder};
use crate::shading::lights::{self, Shining};
use crate::view::{self, GpuView, MAX_SHADOW_MAPS, ShadowMap, ShadowedLight};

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
        (self.maps <= MAX_SHADOW_MAPS).then_some(self.lights - 1)
    }

    /// The limit on maps, if the scene's lights want more.
    pub(crate) fn exceeded_by(scene: &Scene) -> Option<usize> {
        let mut budget = Self::default();
        for (_, light) in lights::in_layers(scene, u32::MAX) {
            budget.admit(light);
        }
        (budget.maps > MAX_SHADOW_MAPS).then_some(MAX_SHADOW_MAPS)
    }
}

/// What of a view decides the maps of point and spot lights: its layer mask, its sections, and what it hides.
type Cut = (u32, Vec<Section>, Visibility);

struct LocalMaps {
    cut: Cut,
    maps: MapArray,
    used: LastUse,
}

/// What a scene keeps of its shadows.
#[derive(Default)]
pub(crate) struct SceneShadows {
    local: Vec<LocalMaps>,
    casters: SortedQueues,
}

/// What a view keeps of its shadows.
#[derive(Default)]
pub(crate) struct ViewShadows {
    cascades: MapArray,
    last_cut: Option<Cut>,
}

impl SceneShadows {
    pub(crate) fn sweep(&mut self, clock: &Clock) {
        self.local.retain(|local| clock.is_within(LIFETIME, local.used));
    }
}

/// The maps for a view's cut. One that is being dragged takes those of its last frame along.
fn local_maps<'a>(all: &'a mut Vec<LocalMaps>, clock: &Clock, view: &View, last: &mut Option<Cut>) -> &'a mut MapArray {
    let cut = (view.layers, view.sections.clone(), view.visibility.clone());
    let last = last.replace(cut.clone());
    let find = |cut: &Cut| all.iter().position(|local| local.cut == *cut);
    let local = match find(&cut).or_else(|| find(last.as_ref()?)) {
        Some(found) => &mut all[found],
        None => all.push_mut(LocalMaps { cut: cut.clone(), maps: MapArray::default(), used: LastUse::default() }),
    };
    local.cut = cut;
    clock.touch(&mut local.used);
    &mut local.maps
}

/// The lights of a view that have shadows, and their maps.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) lights: Vec<ShadowedLight>,
    pub(crate) maps: Vec<ShadowMap>,
    /// The views of the maps of directional lights, and of the others.
    pub(crate) cascades: Vec<MapView>,
    pub(crate) local: Vec<MapView>,
}

/// The texels to a side of a light's maps, and the most maps that it may need; `None` if it casts no shadow.
pub(crate) fn maps_of(light: &Light) -> Option<(u32, usize)> {
    let (shadow, usual) = (light.shadow.as_ref()?, if light.kind == LightKind::Directional { 2048 } else { 1024 });
    Some((shadow.resolution.unwrap_or(usual), fit::most_maps(light.kind, shadow)))
}

/// The view from a light that casts shadows in another.
pub(crate) fn view_of_casters(view: &View, shadow: &Shadow) -> View {
    let mut own = View::new(Camera::default(), [1, 1]).msaa(Msaa::Off).layers(view.layers & shadow.casters);
    // A level chosen for the light would not be the one that the camera sees.
    (own.lod, own.batching, own.culling, own.lod_error) = (false, view.batching, view.culling, view.lod_error);
    (own.sections, own.visibility) = (view.sections.clone(), view.visibility.clone());
    own
}

impl Plan {
    /// For the lights of a view, in a scene whose `bounds` are asked for only if a light needs them.
    pub(crate) fn new<'a>(
        lights: impl Iterator<Item = Shining<'a>>,
        view: &View,
        bounds: impl Fn() -> Aabb,
    ) -> Result<Self> {
        let (mut plan, mut budget) = (Self::default(), Budget::default());
        for shining in lights {
            let light = shining.light;
            let (Some(_), Some(shadow), Some((resolution, _))) = (budget.admit(light), &light.shadow, maps_of(light))
            else {
                continue;
            };
            let cameras = fit::cameras(
                &fit::jittered(shining, shadow, view, &bounds),
                shadow,
                resolution,
                &view.whole(),
                &bounds,
            );
            let array = if light.kind == LightKind::Directional { &mut plan.cascades } else { &mut plan.local };
            plan.lights.push(ShadowedLight {
                first_map: plan.maps.len() as u32,
                map_count: cameras.len() as u32,
                first_layer: array.len() as u32,
                resolution: resolution as f32,
                softness: shadow.softness,
                padding: [0; 3],
            });
            for camera in cameras {
                let mut own = view_of_casters(view, shadow);
                (own.camera, own.size) = (camera, [resolution; 2]);
                // A light's orthographic camera has a far plane, and so needs no bounds.
                let frame = camera.frame_within(own.size, Aabb::EMPTY)?;
                plan.maps.push(ShadowMap {
                    clip_from_relative: frame.clip_from_view * frame.view_from_world,
                    eye: (frame.eye - view.camera.position).as_vec3(),
                    texel: 2.0 / (frame.clip_from_view.y_axis.y * resolution as f32),
                });
                array.push(MapView { view: own, frame });
            }
        }
        Ok(plan)
    }
}

/// What casts shadows in a view.
pub(crate) struct Casters<'a> {
    pub(crate) scene: &'a UploadedScene<'a>,
    pub(crate) drawables: &'a [Box<dyn Drawable>],
    pub(crate) kept: &'a Kept,
    pub(crate) orders: &'a mut Orders,
}

/// Brings the maps of a view's lights up to date, and returns the inputs with which its shaders read them.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    Casters { scene, drawables, kept, orders }: Casters<'_>,
    view: &GpuView<'_>,
    of_scene: &mut SceneShadows,
    of_view: &mut ViewShadows,
) -> Result<Inputs> {
    let (settings, up) = (view.settings, scene.posed.scene.up());
    let casts_none = || lights::shining(&scene.posed, settings).all(|it| it.light.shadow.is_none());
    let over_ground = (settings.ground.is_some() && casts_none()).then(light_over_ground);
    let direction = up.of_y_up(DVec3::new(-0.1, -1.0, -0.15).normalize());
    let own_sun = || over_ground.iter().map(|light| Shining { light, position: DVec3::ZERO, direction });
    let all = || lights::shining(&scene.posed, settings).chain(own_sun());
    let plan = Plan::new(all(), settings, || {
        let (bounds, up) = (scene.posed.scene.rough_bounds(), up.direction());
        let height = settings.ground.and_then(|ground| ground.level(up, || bounds));
        height.map_or(bounds, |height| fit::with_ground(bounds, up, height, all()))
    })?;
    if plan.lights.is_empty() {
        return Ok(Inputs::new());
    }
    let _span = tracing::debug_span!("shadows").entered();
    let revision = (!has_host_textures(scene)).then(|| scene.posed.revision());
    let local = local_maps(&mut of_scene.local, &recorder.gpu.clock, view.settings, &mut of_view.last_cut);
    let has_glass = scene.list.states_in_use().any(|state| Role::of(state) == Role::Glass)
        && [&plan.cascades, &plan.local].iter().all(|views| MapArray::has_room(recorder.gpu, views, 3));
    let mut draw_map = |recorder: &mut Recorder<'_>, map: &MapView, layers: &[wgpu::TextureView]| {
        let identity = rustc_hash::FxBuildHasher.hash_one(&layers[0]);
        let view = &GpuView::upload(recorder, ("view from a light", identity), &map.view, map.frame)?;
        let queues = &[of_scene.casters.opaque(recorder, scene, view, orders)?];
        depth::draw(recorder, "shadows", &Surfaces { scene, view, drawables, kept, queues }, &layers[0], |_| true)?;
        if has_glass {
            let queues = &of_scene.casters.all(recorder, scene, view, orders)?[1..2];
            glass::draw(recorder, &Surfaces { scene, view, drawables, kept, queues }, &layers[1..])?;
        }
        Ok(())
    };
    let layers = if has_glass { 3 } else { 1 };
    let cascade_maps = of_view.cascades.update(recorder, revision, (plan.cascades, layers), &mut draw_map)?;
    let local_maps = local.update(recorder, revision, (plan.local, layers), &mut draw_map)?;
    view.write_shadows(recorder, &plan.lights, &plan.maps)?;

    let (linear, compare) = (wgpu::FilterMode::Linear, Some(view::DEPTH_COMPARE));
    let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, compare, ..Default::default() };
    Ok(Inputs::new()
        .define("SHADOWS", true)
        .define("GROUND_HAS_OWN_SUN", over_ground.is_some())
        .define("GLASS_SHADOWS", has_glass)
        .bind("cascade_maps", cascade_maps)
        .bind("local_maps", local_maps)
        .bind("shadow_sampler", &recorder.gpu.sampler(sampler)))
}

/// What casts shadows on a view's ground if no light does. It has maps, and does not shine.
fn light_over_ground() -> Light {
    Light::directional(0.0).shadow(Shadow::new().resolution(512).softness(8.0).cascades(1).spread(25f32.to_radians()))
}

/// Whether a texture, and so the holes in a caster, can change without the scene knowing.
fn has_host_textures(scene: &UploadedScene<'_>) -> bool {
    let is_external =
        |id| scene.posed.scene.texture(id).is_ok_and(|texture| matches!(texture.texels, Texels::External));
    let sets = scene.list.states_in_use().map(|state| &scene.list.texture_sets[state.textures as usize]);
    sets.flat_map(|set| &set.bindings)
        .any(|(_, source, _)| matches!(*source, TextureSource::Own(id) if is_external(id)))
}

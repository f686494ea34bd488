//! The quick way to draw a batch: its views are the tiles of one atlas, which the compute rasteriser draws at once. So are the
//! shadow maps of them all.

use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Camera, Msaa, Scene, View};

use super::arrays::Arrays;
use super::description::Output;
use super::table::Placed;
use crate::draws::{Purpose, Queue, SurfacePass, Surfaces};
use crate::error::Result;
use crate::frame;
use crate::gpu::{Gpu, Inputs, Recorder, Ticket};
use crate::passes::environment::{Environments, skybox};
use crate::passes::ids::{Question, Wanted};
use crate::passes::transparency::{Blending, Demand, Layer};
use crate::passes::{output, shadows};
use crate::shading::lights;
use crate::state::Uploaded;
use crate::view::{Atlas, FrameTargets, GpuView, Picture, StoredSamples};

/// The most samples in an atlas of views, and the most texels in one of shadow maps. They bound a batch's memory.
const SAMPLES: u64 = 1 << 25;
const TEXELS: u64 = 1 << 26;
/// A record has room for the numbers of so many draws.
const DRAWS: u32 = 1 << 12;

/// The view that all shadow maps have but for their cameras, if the lights cast any. `None` if they differ in their casters.
fn view_of_maps(scene: &Scene, view: &View) -> Option<Option<View>> {
    let casting = lights::in_layers(scene, view.layers).filter_map(|(_, light)| light.shadow.as_ref());
    let mut views = casting.map(|shadow| shadows::view_of_casters(view, shadow));
    let first = views.next();
    views.all(|own| Some(&own) == first.as_ref()).then_some(first)
}

/// The side of the largest shadow map, and the most maps that a view may have.
fn maps_in_view(scene: &Scene, view: &View) -> (u32, u64) {
    let all = lights::in_layers(scene, view.layers).filter_map(|(_, light)| shadows::maps_of(light));
    all.fold((1, 0), |(side, count), (own, maps)| (side.max(own), count + maps as u64))
}

/// Whether nothing that a view asks for needs the hardware, or a pass for each view.
pub(super) fn suits(scene: &Scene, view: &View, is_lit: bool) -> bool {
    let has_outlines = !view.highlights.is_empty() || scene.selections().next().is_some();
    let has_passes = view.ambient_occlusion.is_some() || view.eye_dome.is_some() || view.diagnostic.is_some();
    let has_effects = has_outlines
        || has_passes
        || !view.guides.is_empty()
        || view.ground.is_some()
        || view.quality > 1
        || view.supersampling > 1;
    view.sections.is_empty()
        && view.drawing.is_none()
        && view.visibility.ghost.is_none()
        && !(is_lit && (has_effects || view_of_maps(scene, view).is_none()))
}

/// The one render layer of some queues, if the rasteriser can take them.
fn render_layer_of(queues: &[&Queue]) -> Option<i16> {
    let mut layers = queues.iter().flat_map(|queue| &queue.groups).flat_map(|groups| groups.render_layers());
    let first = layers.next().unwrap_or(0);
    (layers.all(|layer| layer == first) && queues.iter().all(|queue| queue.end_of_numbers() < DRAWS)).then_some(first)
}

fn most_views_of(gpu: &Gpu, queue: &Queue) -> u64 {
    match queue.groups.as_ref().map(|groups| &groups.rounds[..]) {
        None => u64::MAX,
        Some([round]) => round.most_views(gpu),
        Some(_) => 0,
    }
}

/// How many views can be drawn at once; 0 if the scene has what the compute rasteriser cannot draw.
pub(super) fn most_views(recorder: &mut Recorder<'_>, uploaded: Uploaded<'_>, is_lit: bool) -> Result<u64> {
    let Uploaded { scene, view: GpuView { settings: view, .. }, of_scene, of_view, .. } = uploaded;
    let queues = of_view.queues.for_batch(recorder, scene, view, &mut of_scene.orders)?;
    let Some(queues) = queues.filter(|queues| render_layer_of(queues).is_some()) else { return Ok(0) };
    // The sky goes among the opaque samples.
    if is_lit && queues[0].groups.is_none() {
        return Ok(0);
    }
    let (gpu, samples) = (&*recorder.gpu, if is_lit { view.msaa.samples() } else { 1 });
    let (side, maps) = if is_lit { maps_in_view(scene.posed.scene, view) } else { (1, 0) };
    let capacity = |tile, pixels| Atlas::capacity(tile, pixels, gpu.limits.max_texture_dimension_2d);
    let by_clusters = queues.iter().map(|queue| most_views_of(gpu, queue)).min().unwrap_or(0) / maps.max(1);
    Ok(by_clusters
        .min(capacity(view.size, SAMPLES / u64::from(samples)))
        .min(capacity([side; 2], TEXELS) / maps.max(1)))
}

/// A view of the size of an atlas.
fn covering(view: &View, atlas: &Atlas) -> View {
    let mut own = view.clone();
    (own.camera, own.size, own.origin) = (Camera::default(), atlas.size(), [0, 0]);
    own
}

fn upload<'a>(
    recorder: &mut Recorder<'_>,
    (label, view): (&'static str, &'a View),
    scene: &Scene,
    views: Atlas,
    maps: Option<Atlas>,
) -> Result<GpuView<'a>> {
    GpuView::upload(recorder, (label, 0), view, view.frame(scene)?)?.holding(recorder, views, maps)
}

/// Draws the views of a table, and fills their part of the arrays.
pub(super) fn draw(
    recorder: &mut Recorder<'_>,
    mut uploaded: Uploaded<'_>,
    environments: &mut Environments,
    (arrays, placed): (&Arrays<'_>, Placed),
    layers: f32,
) -> Result<Option<Ticket<Demand>>> {
    let (lighting, maps) = draw_shadows(recorder, &mut uploaded, &arrays.inputs, placed)?;
    let Uploaded { scene, view: GpuView { settings, .. }, drawables, of_scene, of_view } = uploaded;
    let queues =
        &of_view.queues.for_batch(recorder, scene, settings, &mut of_scene.orders)?.expect("it was asked before");
    let render_layer = render_layer_of(queues).expect("it was asked before");
    let side = recorder.gpu.limits.max_texture_dimension_2d;
    let atlas = Atlas::new(settings.size, arrays.views.len() as u32, side, placed.views);
    let whole = covering(settings, &atlas);
    let view = &upload(recorder, ("atlas", &whole), scene.posed.scene, atlas, maps)?;
    let surfaces = &Surfaces { scene, view, drawables, kept: &of_view.kept, queues };
    surfaces.count(recorder);

    let (tiles, albedo) = ((arrays.views.clone(), atlas.columns), arrays.wants(Output::Albedo));
    let (mut demand, mut found) = (None, None);
    if arrays.wants(Output::Color) {
        let light_count = lights::in_layers(scene.posed.scene, settings.layers).count() as u32;
        let mut pass = SurfacePass::color(view, frame::surround(recorder, surfaces, environments, light_count)?.0);
        pass.inputs.add(lighting);
        pass.inputs.add(arrays.inputs.clone().define("ALBEDO", albedo));
        // Where each pixel's one sample is what labels see too, one pass gives both.
        let is_labelled = || scene.list.drawn().all(|item| scene.list.record(item.slot).pickable);
        let is_plain = settings.msaa == Msaa::Off && queues[2].groups.is_none();
        (pass.finds, pass.albedo) = (arrays.wants_labels() && is_plain && is_labelled(), albedo);
        let opaque = surfaces.rasterise(recorder, &pass, (Phase::Opaque, &[render_layer]))?.pop();
        found = opaque
            .as_ref()
            .and_then(|it| Some([Some(StoredSamples { colors: it.found.clone()?, ..it.clone() }), None]));
        opaque.iter().try_for_each(|it| skybox::fill(recorder, environments, (view, atlas), &pass.inputs, it))?;
        let picture;
        (picture, demand) = blend(recorder, surfaces, pass, (opaque, render_layer), layers)?;
        let finished = output::for_display(recorder, scene.list, &whole, picture)?;
        arrays.write(recorder, true, tiles.clone(), &[&Inputs::new().bind("finished", &finished)])?;
    }
    if arrays.wants_labels() {
        let [opaque, blended] = match found {
            Some(found) => found,
            None => {
                let question = Question::new(recorder, view.whole(), Wanted::Labelled)?.with_albedo(albedo);
                let pass = question.pass("passes::ids::nearest", arrays.inputs.clone());
                let mut find =
                    |phase| surfaces.rasterise(recorder, &pass, (phase, &[render_layer])).map(|mut all| all.pop());
                [find(Phase::Opaque)?, find(Phase::Blended)?]
            }
        };
        let mut source = Inputs::new().define("STORED", true).define("ALBEDO", albedo);
        let names =
            [["HAS_OPAQUE", "opaque_found", "opaque_depths"], ["HAS_BLENDED", "blended_found", "blended_depths"]];
        for (samples, [flag, found, depths]) in
            [opaque, blended].iter().zip(names).filter_map(|(it, names)| Some((it.as_ref()?, names)))
        {
            source = source.define(flag, true).bind(found, &samples.colors).bind_list(depths, &samples.depths);
        }
        arrays.write(recorder, false, tiles, &[&scene.tables.inputs, &source])?;
    }
    Ok(demand)
}

/// Returns the inputs with which shaders read the maps, and their atlas.
fn draw_shadows(
    recorder: &mut Recorder<'_>,
    Uploaded { scene, view, drawables, of_scene, of_view }: &mut Uploaded<'_>,
    table: &Inputs,
    placed: Placed,
) -> Result<(Inputs, Option<Atlas>)> {
    let Some(casters) = view_of_maps(scene.posed.scene, view.settings).flatten().filter(|_| placed.map_count > 0)
    else {
        return Ok((Inputs::new(), None));
    };
    let (tile, side) =
        ([maps_in_view(scene.posed.scene, view.settings).0; 2], recorder.gpu.limits.max_texture_dimension_2d);
    let atlas = Atlas::new(tile, placed.map_count, side, placed.maps);
    let whole = covering(&casters, &atlas);
    let queues = &[of_scene.orders.for_batch(recorder, scene, &casters)?];
    let view = &upload(recorder, ("atlas of shadow maps", &whole), scene.posed.scene, atlas, None)?;
    let surfaces = Surfaces { scene, view, drawables, kept: &of_view.kept, queues };
    let pass = SurfacePass::unlit(Purpose::Depth, "passes::depth::write", view.whole(), table.clone());
    let drawn = surfaces.rasterise(recorder, &pass, (Phase::Opaque, &[i16::MIN, i16::MAX]))?.pop();
    let Some(depths) = drawn.and_then(|samples| samples.depths) else { return Ok((Inputs::new(), None)) };
    Ok((Inputs::new().define("SHADOWS", true).bind("map_atlas", &depths), Some(atlas)))
}

/// Draws any blended meshes over the opaque samples.
fn blend(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    mut pass: SurfacePass,
    (opaque, render_layer): (Option<StoredSamples>, i16),
    layers: f32,
) -> Result<(Picture, Option<Ticket<Demand>>)> {
    if let Some(opaque) = opaque.as_ref().filter(|_| surfaces.queues[2].groups.is_none()) {
        return Ok((Picture::Stored(Some(opaque.colors.clone()), None), None));
    }
    let blending = Blending::new(recorder, surfaces, layers, &mut pass)?;
    let (draws, pass) = (&surfaces.prepare(recorder, &pass)?, &pass);
    let targets = &mut FrameTargets::new(recorder, surfaces.view.size(), surfaces.view.samples(), true);
    opaque.into_iter().for_each(|samples| targets.add_samples(samples));
    blending.draw(&mut Layer::new(recorder, (surfaces, pass, draws), targets, render_layer), blending.uniform)?;
    Ok((targets.finish(recorder)?, blending.demand(recorder)))
}

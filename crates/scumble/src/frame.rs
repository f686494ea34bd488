//! The passes of a frame from top to bottom, and the list of drawables. This is the only file that names them all.

use scumble_scene::internal::{Overlay, Phase};
use scumble_scene::{Diagnostic, Drawing, DrawingStyle, Msaa, ToneMapping, View};
use wgpu::CompareFunction;

use crate::drawables::{caps, grid, lines_points, mesh, sdf, splats, vector, volume};
use crate::draws::{Drawable, Role, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Ticket};
use crate::passes::environment::{Environments, skybox};
use crate::passes::glass::Glass;
use crate::passes::shadows::{self, Casters};
use crate::passes::transparency::{Blending, Demand, Layer};
use crate::passes::{depth, diagnostics, eye_dome, ground, light_clusters, linework, outline, output, overlay, ssao};
use crate::shading::{self, lights};
use crate::state::Uploaded;
use crate::target::{Target, UserPass};
use crate::view::{self, FrameTargets, GpuView, Lighting};

/// One of each kind of drawable, for a new scene. Meshes are first, and sheets second.
pub(crate) fn drawables() -> Vec<Box<dyn Drawable>> {
    vec![
        Box::new(mesh::Meshes),
        Box::new(vector::Sheets::default()),
        Box::new(caps::Caps),
        Box::new(sdf::Shapes::default()),
        Box::new(lines_points::LinesAndPoints::default()),
        Box::new(grid::Grids),
        Box::new(splats::SplatClouds::default()),
        Box::new(volume::Volumes::default()),
    ]
}

/// Draws a view. With exact transparency it makes room for `layers` fragments to a pixel, and returns the question
/// whether that was enough.
pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    uploaded: Uploaded<'_>,
    environments: &mut Environments,
    mut target: Target<'_>,
    layers: f32,
) -> Result<Option<Ticket<Demand>>> {
    if let Some(diagnostic) = uploaded.view.settings.diagnostic {
        return draw_diagnostic(recorder, uploaded, &target, diagnostic).map(|()| None);
    }
    let Uploaded { scene, view, drawables, of_scene, of_view } = uploaded;
    let (kept, orders) = (&of_view.kept, &mut of_scene.orders);

    // Shadow maps, each a view of its own.
    let casters = Casters { scene, drawables, kept, orders };
    let mut lighting = shadows::draw(recorder, casters, view, &mut of_scene.shadows, &mut of_view.shadows)?;

    // The order of this view's items.
    let queues = &of_view.queues.all(recorder, scene, view, orders)?;
    let surfaces = &Surfaces { scene, view, drawables, kept, queues };
    surfaces.count(recorder);

    // The environment, the lights, ambient occlusion, and the lights of each cluster.
    lighting.add(light(recorder, surfaces, environments)?);
    let sky = skybox::prepare(recorder, environments, view, &lighting)?;

    // What is selected, from an id pass.
    let outlines = outline::prepare(recorder, surfaces, &mut of_view.selections)?;

    // The lines of an x-ray, from another.
    let (x_ray, drawing) = match view.settings.drawing {
        Some(drawing) if drawing.style == DrawingStyle::XRay => {
            (Some(linework::of_x_ray(recorder, surfaces, drawing)?), None)
        }
        drawing => (None, drawing),
    };
    lighting.add(linework::surface_inputs(view.settings.drawing));

    // Where blended surfaces and glass go. Each drawable then culls, runs its compute passes, and lists its draws.
    let mut pass = SurfacePass::color(view, lighting);
    depth::add_occluders(recorder, surfaces, &mut pass)?;
    let blending = Blending::new(recorder, surfaces, layers, &mut pass)?;
    let has_glass = scene.list.states_in_use().any(|state| Role::of(state) == Role::Glass);
    let glass = has_glass.then(|| Glass::new(recorder, view, &blending, &mut pass)).transpose()?;
    let (draws, pass) = (&surfaces.prepare(recorder, &pass)?, &pass);

    // The sky, then for each render layer: opaque meshes, other opaque surfaces, the host's draws, then glass, blended
    // surfaces and media.
    let user = UserPass::of(scene.posed.scene, view.settings)?;
    let user_layers = Vec::from_iter(target.user_passes.iter().map(|(render_layer, _)| *render_layer));
    if !user_layers.is_empty() {
        recorder.commands.catch_up()?;
    }
    let runs = view.depth_runs(draws.render_layers().chain(user_layers.iter().copied()));
    let reads_depth = view.settings.eye_dome.is_some() || view.settings.ground.is_some() || drawing.is_some();
    let is_interrupted = has_glass || blending.interrupts() || !draws.rasterised.is_empty() || reads_depth;
    let keeps_depth = runs.len() > 1 || is_interrupted || target.depth.is_some();
    let targets = &mut FrameTargets::new(recorder, view.size(), view.samples(), keeps_depth);
    sky.into_iter().for_each(|sky| targets.add_draw(sky));
    let mut host_depth_test = CompareFunction::Always;
    for render_layers in &runs {
        targets.clear_depth(recorder)?;
        let is_opaque = |&layer: &i16| draws.has(layer, Role::Opaque) || draws.rasterised.contains(&(layer, false));
        let last_opaque = render_layers.iter().copied().rfind(is_opaque).unwrap_or(render_layers[0]);
        for stretch in draws.stretches(render_layers, |render_layer| user_layers.contains(&render_layer)) {
            if !draws.rasterised.is_empty() {
                targets.pause(recorder)?;
                surfaces
                    .rasterise(recorder, pass, (Phase::Opaque, stretch))?
                    .into_iter()
                    .for_each(|samples| targets.add_samples(samples));
            }
            for &render_layer in stretch {
                let layer = &mut Layer::new(recorder, (surfaces, pass, draws), targets, render_layer);
                layer.draw(Role::Opaque)?;
                for (_, draw) in target.user_passes.extract_if(.., |(layer, _)| *layer == render_layer) {
                    let pass = layer.targets.pass(layer.recorder)?;
                    draw(pass.for_host().expect("the commands have caught up"), &user);
                    view.whole().restrict(pass, view.size());
                }
                if render_layer == last_opaque {
                    draw_over_opaque(layer, render_layers, drawing)?;
                }
                layer.prepare_media()?;
                match &glass {
                    Some(glass) => glass.draw(layer, &blending)?,
                    None => blending.draw(layer, blending.uniform)?,
                }
            }
        }
        // What shows where it is hidden, while the depth that hides it lasts.
        for &render_layer in render_layers {
            Layer::new(recorder, (surfaces, pass, draws), targets, render_layer)
                .draw(Role::Overlay(Overlay::WhereHidden))?;
        }
        if let Some(host) = target.depth {
            targets.close(recorder)?;
            output::write_depth(recorder, view.settings, &targets.depth, host, host_depth_test)?;
            host_depth_test = view::DEPTH_COMPARE;
        }
    }

    // What ignores depth.
    x_ray.into_iter().for_each(|lines| targets.add_samples(lines));
    for render_layer in draws.render_layers() {
        Layer::new(recorder, (surfaces, pass, draws), targets, render_layer).draw(Role::Overlay(Overlay::OnTop))?;
    }
    outlines.into_iter().for_each(|outlines| targets.add_draw(outlines));

    // Resolve and encode.
    let picture = targets.finish(recorder)?;
    output::write_color(recorder, scene.list, view.settings, picture, &target)?;
    if let Some(host) = target.depth.filter(|_| queues[0].has_meshes()) {
        // The frame's depth has meshes pushed back by the margin of a tie, so the host gets their true depths on top.
        let meshes = &Surfaces { drawables: &drawables[..1], ..*surfaces };
        let depths = recorder.gpu.targets("true depth", view.size(), &[(view::DEPTH_FORMAT, 1)]).remove(0);
        let counted = recorder.stats.clone();
        depth::draw(recorder, "depth", meshes, &depths, |_| true)?;
        (recorder.stats.draws, recorder.stats.state_changes) = (counted.draws, counted.state_changes);
        output::write_depth(recorder, &view.settings.clone().msaa(Msaa::Off), &depths, host, view::DEPTH_COMPARE)?;
    }
    Ok(blending.demand(recorder))
}

/// Adds the layers that are worked out from the opaque depths of the render layers that share a depth buffer.
fn draw_over_opaque(layer: &mut Layer<'_, '_>, render_layers: &[i16], drawing: Option<Drawing>) -> Result<()> {
    let Layer { recorder, surfaces, pass, targets, .. } = layer;
    let view = surfaces.view;
    if let Some(settings) = view.settings.eye_dome {
        eye_dome::darken(recorder, view, targets, settings)?;
    }
    if let Some(settings) = view.settings.ground.filter(|_| render_layers.contains(&0)) {
        ground::draw(recorder, (surfaces, pass), targets, settings)?;
    }
    if let Some(drawing) = drawing {
        let (depths, all) = (targets.depths(recorder)?, render_layers[0]..=render_layers[render_layers.len() - 1]);
        targets.add_samples(linework::draw(recorder, surfaces, drawing, depths, all)?);
    }
    Ok(())
}

/// Draws a scene's share of a view's overlay, over any that is there unless it `is_first`.
pub(crate) fn draw_overlay(
    recorder: &mut Recorder<'_>,
    uploaded: Uploaded<'_>,
    is_first: bool,
) -> Result<wgpu::TextureView> {
    let Uploaded { scene, view, drawables, of_scene, of_view } = uploaded;
    let queues = &of_view.queues.all(recorder, scene, view, &mut of_scene.orders)?;
    overlay::draw(
        recorder,
        &Surfaces { scene, view, drawables: &drawables[1..2], kept: &of_view.kept, queues },
        is_first,
    )
}

/// Uploads all that lights a view but its shadows, and returns the inputs with which shaders read it.
fn light(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, environments: &mut Environments) -> Result<Inputs> {
    let (posed, view, mut budget) = (&surfaces.scene.posed, surfaces.view, shadows::Budget::default());
    let (lights, light_count) = lights::upload(recorder, posed, view.settings, &view.frame, |it| budget.admit(it))?;
    let (inputs, shines) = surround(recorder, surfaces, environments, light_count)?;
    let mut inputs = inputs.bind("lights", &lights);
    if let Some(occlusion) = view.settings.ambient_occlusion.filter(|_| shines) {
        inputs.add(ssao::find(recorder, surfaces, occlusion)?);
    }
    inputs.add(light_clusters::assign(recorder, posed, view)?);
    Ok(inputs)
}

/// Uploads the environment and the numbers that light a view. Returns their inputs, and whether there is an environment.
pub(crate) fn surround(
    recorder: &mut Recorder<'_>,
    &Surfaces { scene, view, .. }: &Surfaces<'_>,
    environments: &mut Environments,
    light_count: u32,
) -> Result<(Inputs, bool)> {
    let settings = view.settings;
    let surroundings = environments.upload(recorder, scene.posed.scene, settings)?;
    let exposed = |scale: f32| (scale * settings.exposure.exp2()).min(f32::MAX);
    let uniform = Lighting {
        panorama_from_world: view::padded(surroundings.panorama_from_world),
        environment_scale: exposed(surroundings.scale),
        light_scale: exposed(settings.light_scale),
        roughest_level: surroundings.roughest_level,
        tone_mapper: shading::tone_mapper(settings.tone_mapping),
        light_count,
        exposure: exposed(1.0),
        first_light: 0,
        padding: 0,
    };
    view.write_lighting(recorder, uniform)?;
    Ok((surroundings.inputs, surroundings.shine))
}

/// A diagnostic view colours the id pass's result, in place of the passes above.
fn draw_diagnostic(
    recorder: &mut Recorder<'_>,
    Uploaded { scene, view, drawables, of_scene, of_view }: Uploaded<'_>,
    target: &Target<'_>,
    diagnostic: Diagnostic,
) -> Result<()> {
    let queues = &of_view.queues.all(recorder, scene, view, &mut of_scene.orders)?;
    let plain: View = view.settings.clone().msaa(Msaa::Off).tone_mapping(ToneMapping::None);
    let view = &GpuView::upload(recorder, ("view", view.identity), &plain, view.frame)?;
    let surfaces = &Surfaces { scene, view, drawables, kept: &of_view.kept, queues };
    surfaces.count(recorder);
    let outlines = outline::prepare(recorder, surfaces, &mut of_view.selections)?;

    let mut targets = FrameTargets::new(recorder, view.size(), 1, false);
    let colors = diagnostics::prepare(recorder, surfaces, &targets.depth, diagnostic)?;
    [Some(colors), outlines].into_iter().flatten().for_each(|draw| targets.add_draw(draw));
    let picture = targets.finish(recorder)?;
    if let Some(host) = target.depth {
        depth::draw(recorder, "depth", surfaces, &targets.depth, |_| true)?;
        output::write_depth(recorder, &plain, &targets.depth, host, CompareFunction::Always)?;
    }
    output::write_color(recorder, scene.list, &plain, picture, target)
}

//! The id pass: the frame's surfaces, drawn single-sampled into three integer planes.
//!
//! It keeps the view's matrices, levels of detail, order and raster paths, and narrows only the culling and the scissor.
//! Blended surfaces write depth here, so within a render layer the nearest wins whatever its material.
//!
//! A drawable joins with one fragment entry point that hands what it found to `write_id`; `drawables/mesh/ids.wesl` is the
//! model. That one entry point serves every query.

pub(crate) mod gather;

use scumble_scene::internal::{Overlay, Phase};
use wgpu::{LoadOp, StoreOp, TextureFormat};

use crate::draws::{Purpose, Role, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{self, Inputs, Recorder, Region, RenderPass, RenderState};
use crate::view;

/// `Texel` in `draws/ids.wesl`, with or without its albedo.
pub(crate) fn formats(albedo: bool) -> &'static [TextureFormat] {
    use TextureFormat::{R32Uint, Rg32Uint};
    &[R32Uint, Rg32Uint, R32Uint, R32Uint][..3 + usize::from(albedo)]
}

crate::shader::shared_struct! {
    struct WantedUniform = "passes::ids::wanted::Wanted" {
        layers: u32,
        everything: u32,
    }
}

/// What an id pass draws.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Everything,
    /// The pickable nodes in these layers.
    Pickable(u32),
    /// The pickable nodes, without what annotates them.
    Labelled,
}

/// What is wanted, and where. It lasts until the next.
pub(crate) struct Question {
    /// The bindings of `wanted.wesl`.
    inputs: Inputs,
    region: Region,
    annotations: bool,
    albedo: bool,
}

impl Question {
    pub(crate) fn new(recorder: &mut Recorder<'_>, region: Region, wanted: Wanted) -> Result<Self> {
        let uniform = match wanted {
            Wanted::Everything => WantedUniform { layers: 0, everything: 1 },
            Wanted::Pickable(layers) => WantedUniform { layers, everything: 0 },
            Wanted::Labelled => WantedUniform { layers: u32::MAX, everything: 0 },
        };
        let uniform = recorder.uniform("picked layers", &uniform)?;
        let inputs = Inputs::new().bind("wanted", &uniform);
        Ok(Self { inputs, region, annotations: wanted != Wanted::Labelled, albedo: false })
    }

    /// What the highlights in a mask have, of all the view. `marks` has a texel for each slot.
    pub(crate) fn of_highlights(
        recorder: &mut Recorder<'_>,
        region: Region,
        mask: u32,
        marks: &wgpu::TextureView,
    ) -> Result<Self> {
        let question = Self::new(recorder, region, Wanted::Pickable(mask))?;
        Ok(Self { inputs: question.inputs.define("HIGHLIGHTED", true).bind("wanted_marks", marks), ..question })
    }

    /// The same, for albedo too if that is wanted.
    pub(crate) fn with_albedo(self, albedo: bool) -> Self {
        Self { inputs: self.inputs.define("ALBEDO", albedo), albedo, ..self }
    }

    /// A pass into the planes whose surfaces end in `module`, which has these inputs of its own.
    pub(crate) fn pass(&self, module: &'static str, mut inputs: Inputs) -> SurfacePass {
        inputs.add(self.inputs.clone());
        let mut pass = SurfacePass::unlit(Purpose::Ids, module, self.region, inputs);
        (pass.formats, pass.annotations, pass.albedo) = (formats(self.albedo), self.annotations, self.albedo);
        pass
    }

    /// A draw that clears the planes, as a load operation would clear all of them for the sake of one pixel.
    pub(crate) fn clearing(&self, recorder: &mut Recorder<'_>) -> Result<gpu::BoundPipeline> {
        let state = self.pass("passes::ids::nearest", Inputs::new()).opaque_state("passes::ids::clear::clear_ids");
        recorder.render_pipeline(RenderState { depth: Some(view::depth_test(false)), ..state }, &[&self.inputs])
    }

    /// Draws, at each pixel, the wanted surface that the picture shows foremost.
    pub(crate) fn draw(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>) -> Result<Planes> {
        let mut surface_pass = self.pass("passes::ids::nearest", Inputs::new());
        super::depth::add_occluders(recorder, surfaces, &mut surface_pass)?;
        let draws = surfaces.prepare(recorder, &surface_pass)?;

        // In the colour pass a blended surface writes no depth, so whatever is in a later render layer covers it even from
        // behind. Here it writes into a copy of the depth buffer, which later layers never see.
        let blends = |render_layer: &i16| draws.blends(*render_layer);
        let runs = surfaces.view.depth_runs(draws.render_layers());
        let needs_copies = runs.iter().any(|run| run[..run.len() - 1].iter().any(blends));
        let planes = Planes::new(
            recorder,
            ("ids", surfaces.view.size()),
            self.region,
            self.albedo,
            1 + usize::from(needs_copies),
        );

        let mut clear = Some(self.clearing(recorder)?);
        for run in &runs {
            for stretch in draws.stretches(run, |render_layer| blends(&render_layer)) {
                let is_first = stretch[0] == run[0];
                let composites = match draws.rasterised.is_empty() {
                    true => Vec::new(),
                    false => surfaces.composites(recorder, &surface_pass, (Phase::Opaque, stretch), is_first)?,
                };
                let mut pass = planes.begin(recorder, if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load });
                for draw in clear.take().into_iter().chain(composites) {
                    draw.draw_fullscreen(&mut pass);
                }
                for &render_layer in stretch {
                    draws.record_phase(&mut pass, render_layer, Phase::Opaque);
                }
                let last = stretch[stretch.len() - 1];
                let copies = run.last() != Some(&last) && blends(&last);
                if copies || draws.rasterises_blended(last) {
                    draws.record_role(&mut pass, last, Role::Glass, None);
                    drop(pass);
                    let mut blended = surface_pass.within(self.region);
                    blended.inputs.add(Inputs::new().define("DRAWN", true).bind("drawn_depths", &planes.depths[0]));
                    let composites = surfaces.composites(recorder, &blended, (Phase::Blended, &[last]), false)?;
                    let targets =
                        if copies { planes.with_copied_depth(&mut recorder.commands) } else { planes.clone() };
                    pass = targets.begin(recorder, LoadOp::Load);
                    composites.iter().for_each(|draw| draw.draw_fullscreen(&mut pass));
                }
                draws.record_phase(&mut pass, last, Phase::Blended);
            }
        }

        // What ignores depth comes last, as in the colour pass.
        let on_top = Role::Overlay(Overlay::OnTop);
        if draws.render_layers().any(|render_layer| draws.has(render_layer, on_top)) {
            let mut pass = planes.begin(recorder, LoadOp::Load);
            for render_layer in draws.render_layers() {
                draws.record_role(&mut pass, render_layer, on_top, None);
            }
        }
        Ok(planes)
    }
}

/// The id pass's targets. They hold its result within `region`, until the next one.
#[derive(Clone)]
pub(crate) struct Planes {
    /// The fields of `Texel`.
    pub(crate) identities: wgpu::TextureView,
    pub(crate) geometries: wgpu::TextureView,
    pub(crate) primitives: wgpu::TextureView,
    pub(crate) albedos: Option<wgpu::TextureView>,
    pub(crate) region: Region,
    /// The depth buffer, and a spare one if it is needed.
    depths: Vec<wgpu::TextureView>,
    view_size: [u32; 2],
}

impl Planes {
    /// For a view of some size, with so many depth buffers.
    pub(crate) fn new(
        recorder: &mut Recorder<'_>,
        (label, view_size): (&'static str, [u32; 2]),
        region: Region,
        albedo: bool,
        depths: usize,
    ) -> Self {
        let (colors, depths) = (formats(albedo), std::iter::repeat_n(&view::DEPTH_FORMAT, depths));
        let layers: Vec<_> = colors.iter().chain(depths).map(|&format| (format, 1)).collect();
        let views = recorder.gpu.targets(label, view_size, &layers);
        let [identities, geometries, primitives] = [0, 1, 2].map(|plane| views[plane].clone());
        let (albedos, depths) = (albedo.then(|| views[3].clone()), views[colors.len()..].to_vec());
        Self { identities, geometries, primitives, albedos, region, depths, view_size }
    }

    pub(crate) fn depth(&self) -> &wgpu::TextureView {
        &self.depths[0]
    }

    /// Binds each plane by its name, and defines `ALBEDO`.
    pub(crate) fn inputs(&self) -> Inputs {
        let inputs = Inputs::new().bind("identities", &self.identities).bind("geometries", &self.geometries);
        inputs
            .bind("primitives", &self.primitives)
            .define("ALBEDO", self.albedos.is_some())
            .bind_list("albedos", &self.albedos)
    }

    /// The same planes with a copy of the depth buffer, for a pass that is to leave the real one as it is.
    fn with_copied_depth(&self, commands: &mut gpu::Commands<'_>) -> Self {
        let [depth, spare] = [0, 1].map(|number| self.depths[number].texture());
        commands.copy_texture_to_texture(depth.as_image_copy(), spare.as_image_copy(), depth.size());
        Self { depths: self.depths[1..].to_vec(), ..self.clone() }
    }

    /// Starts a pass that keeps what the planes hold.
    pub(crate) fn begin<'a>(&self, recorder: &'a mut Recorder<'_>, depth: LoadOp<f32>) -> RenderPass<'a> {
        let planes = [&self.identities, &self.geometries, &self.primitives].into_iter().chain(&self.albedos);
        let colors = Vec::from_iter(planes.map(|plane| gpu::attachment(plane, LoadOp::Load)));
        let depth = self.depths.first().map(|own| (own, wgpu::Operations { load: depth, store: StoreOp::Store }));
        let mut pass = recorder.render_pass("ids", &colors, depth);
        self.region.restrict(&mut pass, self.view_size);
        pass
    }
}

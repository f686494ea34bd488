//! The ground grid: one triangle over the viewport, whose pixels find where their rays meet the plane.
//!
//! The CPU chooses three sizes of cell from the camera's height, and moves the grid's origin by whole cells to lie
//! under the eye, so that the shader's numbers are small anywhere in the world.

use glam::{DVec3, Vec3, Vec4};
use scumble_scene::internal::{Geometry, Item};
use scumble_scene::{Color, Content};
use wgpu::{BufferUsages, ShaderStages};

use crate::context::{Context, Region};
use crate::draws::{Drawer, Kind, Purpose, Share, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Recorder, RenderPipelineKey, wgsl};
use crate::{flat, mesh, shading};

pub(crate) const KIND: Kind = Kind { draws: |geometry| geometry == Geometry::Grid, prepare };

/// The finest cells have faded out by the time that they are this many logical pixels wide where the camera looks.
const SMALLEST_CELL: f64 = 8.0;

gpu::shared_struct! {
    struct GridUniform = Grid in "grid.wgsl" {
        local_from_relative: [Vec4; 3],
        eye: Vec3,
        width: f32,
        cells: Vec3,
        fade: f32,
        origin: Vec3,
        slot: u32,
        color: Vec4,
        axis_colors: [Vec4; 2],
    }
}

/// `None` if the node is scaled to nothing.
fn describe(context: &Context<'_>, item: &Item) -> Option<GridUniform> {
    let Content::Grid(grid) = context.posed.scene.content_at(item.slot) else { return None };
    let (view, world) = (context.view, context.posed.world_from_local(item.slot));
    let local_from_world = world.matrix3.try_inverse()?;
    let eye = local_from_world * (context.frame.eye - world.translation);
    let forward = local_from_world * view.camera.forward();

    // The size of a pixel where the view axis meets the plane, or some way off if it runs along it.
    let reach = match context.frame.orthographic {
        true => forward.length(),
        false => eye.y.abs() / forward.normalize().y.abs().max(0.25),
    };
    let pixel =
        2.0 * reach * f64::from(view.scale_factor / context.frame.clip_from_view.y_axis.y) / f64::from(view.size[1]);
    let (spacing, divisions) = (f64::from(grid.spacing), f64::from(grid.divisions));
    let level = (pixel * SMALLEST_CELL * divisions / spacing).log(divisions).max(0.0);
    let cells = DVec3::new(1.0, divisions, divisions * divisions) * spacing * divisions.powf(level.floor());

    let shift = (eye / cells.z).round() * cells.z * DVec3::new(1.0, 0.0, 1.0);
    let tint = context.posed.scene.look(item.slot).tint;
    let fitted =
        |color: Color| Vec4::from((color * tint).to_array()).clamp(Vec4::ZERO, Vec4::splat(65504.0).with_w(1.0));
    Some(GridUniform {
        local_from_relative: [0, 1, 2].map(|axis| local_from_world.col(axis).as_vec3().extend(0.0)),
        eye: (eye - shift).as_vec3(),
        width: grid.width * view.scale_factor,
        cells: cells.as_vec3(),
        fade: level.fract() as f32,
        origin: -shift.as_vec3(),
        slot: item.slot,
        color: fitted(grid.color),
        axis_colors: grid.axis_colors.unwrap_or([Color::TRANSPARENT; 2]).map(fitted),
    })
}

/// For each run, the draws of its grids.
struct Prepared(Vec<Vec<(wgpu::RenderPipeline, Vec<Bindings>)>>);

fn prepare<'a>(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    share: &'a Share,
    _: Region,
    pass: &SurfacePass<'_>,
) -> Result<Box<dyn Drawer + 'a>> {
    let mut runs = vec![Vec::new(); share.runs.len()];
    for (run, draws) in share.runs.iter().zip(&mut runs).filter(|_| pass.purpose == Purpose::Color) {
        for number in run.items.clone() {
            let Some(uniform) = describe(context, &share.items[number as usize]) else { continue };
            let buffer =
                recorder.numbered_scratch("grid", number, size_of_val(&uniform) as u64, BufferUsages::UNIFORM)?;
            recorder.write(&buffer, 0, &[uniform])?;
            let (gpu, state) = (&mut *recorder.gpu, &context.list.states[run.state as usize]);
            let own = [
                flat::bind_clips(gpu, context, state),
                gpu.bind(&[Binding::uniform(0, ShaderStages::FRAGMENT, &buffer)]),
            ];
            let groups: Vec<Bindings> = own.into_iter().chain(pass.bindings.cloned()).collect();
            let parts = [pass.ending(context, state), flat::clip_test(state), vec![shading::RAYS, wgsl!("grid.wgsl")]];
            let shader = context.shader(gpu, &parts.concat());
            let key = RenderPipelineKey {
                depth: Some(mesh::depth_test(pass.writes_depth(state))),
                samples: pass.samples,
                targets: pass.targets(state),
                ..RenderPipelineKey::covering(shader, "color_grid", None)
            };
            draws.push((gpu.render_pipeline(key, &groups.iter().collect::<Vec<_>>())?, groups));
        }
    }
    Ok(Box::new(Prepared(runs)))
}

impl Drawer for Prepared {
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, _: &Context<'_>, run: usize) {
        for (pipeline, groups) in &self.0[run] {
            pass.set_pipeline(pipeline);
            (0..).zip(groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
            pass.draw(0..3, 0..1);
        }
    }
}

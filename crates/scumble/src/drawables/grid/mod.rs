//! The ground grid: one triangle over the viewport, whose pixels find where their rays meet the plane.
//!
//! The CPU chooses three sizes of cell from the camera's height, and moves the grid's origin by whole cells to lie
//! under the eye, so that the shader's numbers are small anywhere in the world.

use glam::{DMat3, DVec3, Vec3, Vec4};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{DrawState, Geometry, Item, Posed};
use scumble_scene::{Color, Content};
use wgpu::BufferUsages;

use crate::draws::{Command, DrawList, Drawable, Purpose, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder};
use crate::view::GpuView;

/// The finest cells have faded out by the time that they are this many logical pixels wide where the camera looks.
const SMALLEST_CELL: f64 = 8.0;

crate::shader::shared_struct! {
    struct GridUniform = "drawables::grid::grid::Grid" {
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
fn describe(
    posed: &Posed<'_>,
    &GpuView { settings: view, frame, .. }: &GpuView<'_>,
    item: &Item,
) -> Option<GridUniform> {
    let Content::Grid(grid) = posed.scene.content_at(item.slot) else { return None };
    let world = posed.world_from_local(item.slot);
    // The shader's grid lies across Y.
    let up = posed.scene.up();
    let [x, y, z] = DVec3::AXES.map(|axis| world.matrix3 * up.of_y_up(axis));
    let local_from_world = DMat3::from_cols(x, y, z).try_inverse()?;
    let eye = local_from_world * (frame.eye - world.translation);
    let forward = local_from_world * view.camera.forward();

    // The size of a pixel where the view axis meets the plane, or some way off if it runs along it.
    let reach = match frame.orthographic {
        true => forward.length(),
        false => eye.y.abs() / forward.normalize().y.abs().max(0.25),
    };
    let pixel = 2.0 * reach * f64::from(view.scale_factor / frame.clip_from_view.y_axis.y) / f64::from(view.size[1]);
    let (spacing, divisions) = (f64::from(grid.spacing), f64::from(grid.divisions));
    let level = (pixel * SMALLEST_CELL * divisions / spacing).log(divisions).max(0.0);
    let cells = DVec3::new(1.0, divisions, divisions * divisions) * spacing * divisions.powf(level.floor());

    let shift = (eye / cells.z).round() * cells.z * DVec3::new(1.0, 0.0, 1.0);
    let tint = posed.scene.look(item.slot).tint;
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
        axis_colors: grid.axis_colors_for(up).unwrap_or([Color::TRANSPARENT; 2]).map(fitted),
    })
}

pub(crate) struct Grids;

impl Drawable for Grids {
    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        let mut count = 0;
        for queue in surfaces.queues.iter().filter(|_| pass.purpose == Purpose::Color) {
            let calls = queue.other_calls(surfaces.scene).filter(|(_, state, _)| state.geometry == Geometry::Grid);
            for (call, state, items) in calls {
                for item in queue.items(items) {
                    let Some(uniform) = describe(&surfaces.scene.posed, surfaces.view, item) else { continue };
                    let size = size_of::<GridUniform>() as u64;
                    let buffer = recorder.numbered_scratch("grid", count, size, BufferUsages::UNIFORM)?;
                    recorder.write(&buffer, 0, &[uniform])?;
                    count += 1;

                    let render_state = pass.render_state(state, "drawables::grid::grid::color_grid");
                    let own = Inputs::new().bind("grid", &buffer);
                    let setup = draws.add_setup(surfaces.pipeline(recorder, pass, state, render_state, &own)?);
                    draws.add(call, state, setup, Command::FULLSCREEN);
                }
            }
        }
        Ok(())
    }

    fn is_in_order(&self, state: &DrawState) -> bool {
        state.geometry == Geometry::Grid
    }
}

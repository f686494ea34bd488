//! Each sheet as one view sees it: the pixels that it may touch, and the map from those to its plane.
//!
//! That is worked out here in double precision, relative to the eye.

use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec3};
use rayon::prelude::*;
use scumble_scene::Content;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Rect, Sheet};

use super::labels::Label;
use super::programs::Programs;
use crate::draws::UploadedScene;
use crate::error::Result;
use crate::gpu::{Recorder, Region};
use crate::gpu_scene::ROW;
use crate::view::GpuView;

/// `CACHE_BLOCK` in `sheet.wesl`.
pub(super) const BLOCK: u32 = 64;
const NOT_CACHED: u32 = 1 << 31;
/// A sheet is drawn nearer by this fraction of its depth, and by this fraction of its change over a pixel. That is more
/// than the rounding of a mesh in the same plane, so a drawing on a wall shows.
const BIAS: (f64, f64) = (2e-6, 1.0 / 64.0);
/// Of sheets that follow one another in one plane, each is drawn a little nearer than the last, up to this many.
const MAX_STACKED: u32 = 64;

crate::shader::shared_struct! {
    struct Record = "drawables::vector::sheet::Sheet" {
        corner: [u16; 2],
        size: [u16; 2],
        block: u32,
        program: u32,
        map_x: Vec3,
        slot: u32,
        map_y: Vec3,
        clip: u32,
        map_w: Vec3,
        shows_back: u32,
        depth: Vec3,
        depth_padding: u32,
        origin: Vec3,
        is_label: u32,
        x_axis: Vec3,
        x_padding: u32,
        y_axis: Vec3,
        y_padding: u32,
    }
}

/// The sheets of one view, on the GPU.
pub(super) struct Projected {
    pub(super) sheets: wgpu::Buffer,
    /// The blocks that the cached sheets take.
    pub(super) blocks: u32,
    /// Whether some sheet that shows has none.
    pub(super) overflows: bool,
    /// Those in all of the view that hide whole.
    pub(super) labels: Vec<Label>,
}

struct Projector<'a> {
    scene: &'a UploadedScene<'a>,
    view: &'a GpuView<'a>,
    programs: &'a Programs,
    clip_from_relative: DMat4,
    /// Right, up and back.
    camera: DMat3,
    size: DVec2,
    region: Region,
}

/// A sheet's record but for its block and depth, and its depth as a function of the view's pixels.
struct Seen {
    record: Record,
    depth: DVec3,
    label: Option<Label>,
}

/// Uploads the sheets of a view, and gives them blocks in a cache of `capacity`. Those outside the region get no frame.
pub(super) fn upload(
    recorder: &mut Recorder<'_>,
    scene: &UploadedScene<'_>,
    view: &GpuView<'_>,
    programs: &Programs,
    (region, is_wanted): (Region, &(dyn Fn(&Sheet) -> bool + Sync)),
    capacity: u32,
) -> Result<Projected> {
    let _span = tracing::debug_span!("project_sheets").entered();
    let projector = Projector {
        scene,
        view,
        programs,
        clip_from_relative: (view.frame.clip_from_view * view.frame.view_from_world).as_dmat4(),
        camera: DMat3::from_mat4(view.frame.view_from_world.as_dmat4()).transpose(),
        size: UVec2::from(view.settings.size).as_dvec2(),
        region,
    };
    let (sheets, bounds) = (&scene.list.flat.sheets, scene.posed.sheet_bounds());
    let see = |number: usize| {
        let seen = sheets
            .get(number as u32)
            .filter(|sheet| is_wanted(sheet))
            .and_then(|sheet| projector.see(number, sheet, bounds[number]));
        seen.unwrap_or(Seen::hidden(DVec3::NAN))
    };
    let mut seen: Vec<Seen> = match sheets.end() > 1024 {
        true => (0..sheets.end()).into_par_iter().with_min_len(256).map(see).collect(),
        false => (0..sheets.end()).map(see).collect(),
    };

    let (mut blocks, mut overflows, mut stacked, mut last_depth) = (0, false, 0, DVec3::NAN);
    for &number in &programs.order {
        let Seen { record, depth, .. } = &mut seen[number as usize];
        let corner = UVec2::from(record.corner.map(u32::from));
        overflows |= record.blocks() > capacity - blocks;
        record.block = if overflows { NOT_CACHED } else { 0 };
        blocks += if overflows { 0 } else { record.blocks() };

        let extent = projector.size.extend(1.0);
        let coplanar = (*depth - last_depth).abs().dot(extent) <= 1e-6 * depth.abs().dot(extent);
        (stacked, last_depth) = (if coplanar { MAX_STACKED.min(stacked + 1) } else { 1 }, *depth);
        let local = depth.with_z(depth.dot(corner.as_dvec2().extend(1.0))) * (1.0 + BIAS.0 * f64::from(stacked));
        record.depth = (local + DVec3::Z * BIAS.1 * (depth.x.abs() + depth.y.abs())).as_vec3();
    }

    // The cache is in the order of their numbers. One that is not cached has the block of the next that is, and a flag.
    let mut next = 0;
    for Seen { record, .. } in &mut seen {
        let own = if record.block == NOT_CACHED { 0 } else { record.blocks() };
        record.block |= next;
        next += own;
    }

    let size = ROW + (seen.len() * size_of::<Record>()) as u64;
    let buffer = recorder.scratch("paths and labels in view", size, wgpu::BufferUsages::STORAGE)?;
    recorder.write(&buffer, 0, &[[seen.len() as u32, view.settings.layers, blocks, 0]])?;
    recorder.write_with(&buffer, ROW, seen.len(), |part| seen[part].iter().map(|seen| seen.record))?;
    let labels = programs.order.iter().filter_map(|&number| seen[number as usize].label).collect();
    Ok(Projected { sheets: buffer, blocks, overflows, labels })
}

impl Record {
    fn blocks(&self) -> u32 {
        let [width, height] = self.size.map(u32::from);
        (width * height.next_multiple_of(4)).div_ceil(BLOCK)
    }
}

impl Seen {
    fn hidden(depth: DVec3) -> Self {
        Self { record: Record::zeroed(), depth, label: None }
    }
}

impl Projector<'_> {
    fn see(&self, number: usize, sheet: &Sheet, bounds: Rect) -> Option<Seen> {
        if bounds.is_empty() || sheet.layers & self.view.settings.layers == 0 {
            return None;
        }
        let ([x, y, origin], normal) = self.plane_of(sheet)?;
        // Part of a label could read as another, so a section takes it whole, if it takes its anchor.
        let is_text = matches!(self.scene.posed.scene.content_at(sheet.slot), Content::Text(_));
        let is_label = is_text || sheet.stance.follows_view();
        if is_label
            && sheet.stance.screen.is_none()
            && self.scene.list.record(sheet.slot).sectioned
            && self.view.is_cut(origin)
        {
            return None;
        }
        let (middle, anchor) = (self.programs.origins[number], origin);
        let origin = origin + x * middle.x + y * middle.y;
        // Each of these takes a point of the plane to its pixel times w, its depth times w, and w.
        let columns = [x.extend(0.0), y.extend(0.0), origin.extend(1.0)].map(|column| {
            let clip = self.clip_from_relative * column;
            (DVec2::new(clip.w + clip.x, clip.w - clip.y) * 0.5 * self.size).extend(clip.z).extend(clip.w)
        });
        let [a, b, c] = columns.map(|column| DVec3::new(column.x, column.y, column.w));
        let plane_from_pixel = DMat3::from_cols(a, b, c).try_inverse()?;
        let depth = plane_from_pixel.transpose() * DVec3::from(columns.map(|column| column.z));
        let frame = self.frame_of(columns, Rect { min: bounds.min - middle, max: bounds.max - middle });
        let hides_whole = sheet.stance.is_on_top() && sheet.stance.screen.is_none();
        let label = frame.filter(|_| hides_whole).map(|frame| self.label(number, sheet, anchor, frame));
        let in_region =
            |&(min, max): &(UVec2, UVec2)| min.max(self.region.min.into()).cmplt(max.min(self.region.max.into())).all();
        let Some((corner, size)) = frame.filter(in_region).map(|(min, max)| (min, max - min)) else {
            return Some(Seen { label, ..Seen::hidden(depth) });
        };
        let from_corner = plane_from_pixel * DMat3::from_translation(corner.as_dvec2());
        let towards_eye = if self.view.frame.orthographic { self.camera.z_axis } else { -origin };
        let [map_x, map_y, map_w] = [0, 1, 2].map(|row| from_corner.row(row).as_vec3());
        let record = Record {
            corner: corner.as_u16vec2().into(),
            size: size.as_u16vec2().into(),
            program: self.programs.addresses[number],
            map_x,
            slot: sheet.slot,
            map_y,
            clip: self.scene.gpu.art.clips.address(sheet.clip),
            map_w,
            shows_back: (normal.dot(towards_eye) < 0.0).into(),
            origin: origin.as_vec3(),
            is_label: is_label.into(),
            x_axis: x.as_vec3(),
            y_axis: y.as_vec3(),
            ..Record::zeroed()
        };
        let vectors = [map_x, map_y, map_w, depth.as_vec3(), record.origin, record.x_axis, record.y_axis];
        vectors.iter().all(|vector| vector.is_finite()).then_some(Seen { record, depth, label })
    }

    fn label(&self, number: usize, sheet: &Sheet, anchor: DVec3, (min, max): (UVec2, UVec2)) -> Label {
        Label {
            frame: Region { min: min.into(), max: max.into() },
            anchor: anchor.as_vec3(),
            sheet: number as u32,
            avoids_overlap: sheet.stance.avoids_overlap.into(),
            order: self.scene.list.record(sheet.slot).rank()[0],
            padding: [0; 2],
        }
    }

    /// A plane across the view, in which a sheet on the overlay has its pixels.
    fn plane_on_screen(&self, sheet: &Sheet, anchor: [f32; 2]) -> [DVec3; 3] {
        let (own, scale) = (self.scene.posed.parent_from_local(sheet.slot), f64::from(self.view.settings.scale_factor));
        let relative_from_clip = self.clip_from_relative.inverse();
        let at = |pixel: DVec2| relative_from_clip.project_point3((2.0 * pixel / self.size - 1.0).extend(0.5));
        let window = self.view.settings.window();
        let whole = UVec2::from(window.size).as_dvec2();
        let bottom_left = DVec2::new(window.corner.x, whole.y - window.corner.y - self.size.y);
        let start =
            (DVec2::from(anchor.map(f64::from)) * whole).round() - bottom_left + own.translation.truncate() * scale;
        let [x, y] =
            [own.matrix3.x_axis, own.matrix3.y_axis].map(|axis| at(start + axis.truncate() * scale) - at(start));
        [x, y, at(start)]
    }

    /// A sheet's axes and its origin relative to the eye, and the way that its front faces.
    fn plane_of(&self, sheet: &Sheet) -> Option<([DVec3; 3], DVec3)> {
        if let Some(anchor) = sheet.stance.screen {
            return Some((self.plane_on_screen(sheet, anchor), self.camera.z_axis));
        }
        let (world, frame) = (self.scene.posed.world_from_local(sheet.slot), &self.view.frame);
        let (mut x, mut y, origin) = (world.matrix3.x_axis, world.matrix3.y_axis, world.translation - frame.eye);
        let mut normal = x.cross(y) * if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        if sheet.stance.facing_camera {
            (x, y, normal) = (self.camera.x_axis * x.length(), self.camera.y_axis * y.length(), self.camera.z_axis);
        }
        if sheet.stance.in_pixels {
            let distance = if frame.orthographic { 1.0 } else { -origin.dot(self.camera.z_axis) };
            let scale = DVec2::new(frame.clip_from_view.x_axis.x.into(), frame.clip_from_view.y_axis.y.into());
            let pixel = 2.0 * distance * f64::from(self.view.settings.scale_factor) / (scale * self.size);
            (x, y) = (x.try_normalize().filter(|_| distance > 0.0)? * pixel.x, y.try_normalize()? * pixel.y);
        }
        Some(([x, y, origin], normal))
    }

    /// The corners of the view's pixels around a rectangle, if there are any. They do not depend on the region, so that every
    /// pass rounds alike.
    fn frame_of(&self, [x, y, origin]: [DVec4; 3], bounds: Rect) -> Option<(UVec2, UVec2)> {
        let corners = bounds.corners().map(|corner| origin + x * corner.x + y * corner.y);
        let mut around = Rect::EMPTY;
        let mut include = |point: DVec4| around = around.union(Rect::around([point.truncate().truncate() / point.w]));
        for (from, to) in corners.into_iter().zip(corners.into_iter().cycle().skip(1)) {
            // How far each lies beyond the near plane.
            let (start, end) = (from.w - from.z, to.w - to.z);
            if start >= 0.0 {
                include(from);
            }
            if (start >= 0.0) != (end >= 0.0) {
                include(from.lerp(to, start / (start - end)));
            }
        }
        // A turned pixel reaches a little past its own square.
        let [min, max] =
            [(around.min - 0.25).floor(), (around.max + 0.25).ceil()].map(|at| at.min(self.size).as_uvec2());
        min.cmplt(max).all().then_some((min, max))
    }
}

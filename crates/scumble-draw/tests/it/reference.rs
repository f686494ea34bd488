//! The ordering rules written plainly, in f64: a stable sort with a comparator, then a merge.

use std::collections::HashMap;

use scumble_draw::glam::{DMat4, DVec3, DVec4, Mat4};
use scumble_draw::{Bounds, ClipDepth, Flags, Instance, Pass, SortMode, SortPoint, View};

/// Bounds and level thresholds, by mesh id.
pub type Meshes = HashMap<u32, (Bounds, Vec<f32>)>;

/// Pass, render layer, program, material, mesh and level of detail.
pub type DrawState = (Pass, i16, u32, u32, u32, u8);

pub struct Expected {
    pub indices: Vec<u32>,
    pub commands: Vec<(DrawState, std::ops::Range<u32>)>,
}

/// How far the box is outside the frustum in clip units; negative if no plane has all eight corners behind it.
pub fn clearance(view: &View, world_from_local: DMat4, bounds: Bounds) -> f64 {
    let clip_from_local = view.clip_from_view.as_dmat4() * view.view_from_world.as_dmat4() * world_from_local;
    let corners: [DVec4; 8] = std::array::from_fn(|corner| {
        let signs = DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        clip_from_local * (bounds.center.as_dvec3() + bounds.half_extent.as_dvec3() * signs).extend(1.0)
    });
    let low_z = if view.clip_depth == ClipDepth::ZeroToOne { 0.0 } else { -1.0 };
    let beyond = corners.map(|p| [p.x - p.w, -p.x - p.w, p.y - p.w, -p.y - p.w, p.z - p.w, low_z * p.w - p.z]);
    (0..6).map(|plane| beyond.iter().map(|corner| corner[plane]).fold(f64::MAX, f64::min)).fold(f64::MIN, f64::max)
}

pub fn assemble(meshes: &Meshes, instances: &[Instance<u32>], view: &View, order_below_depth: [bool; 4]) -> Expected {
    let mut first_members = HashMap::new();
    let mut items = Vec::new();
    for (index, it) in instances.iter().enumerate() {
        let mode = view.sort_mode(it.pass);
        let has_depth = !matches!(mode, SortMode::Submission | SortMode::State);
        let ranked_order = if has_depth && order_below_depth[it.pass as usize] { 0 } else { it.order };
        let group = (it.render_layer, it.pass, ranked_order);
        let batch = *first_members.entry((group, it.program, it.material, it.mesh)).or_insert(index);

        let world_from_local = Mat4::from(it.transform).as_dmat4();
        let mesh = meshes.get(&it.mesh).filter(|_| world_from_local.is_finite());
        let cullable = view.culling && !it.flags.contains(Flags::NO_CULLING);
        let outside = cullable && mesh.is_some_and(|(bounds, _)| clearance(view, world_from_local, *bounds) > 0.0);
        if outside || it.layers & view.layers == 0 {
            continue;
        }

        let view_from_local = view.view_from_world.as_dmat4() * world_from_local;
        let center = view_from_local * mesh.map_or(DVec3::ZERO, |(bounds, _)| bounds.center.as_dvec3()).extend(1.0);
        let point = if view.sort_point == SortPoint::Origin { view_from_local.w_axis } else { center };
        let depth = Some(f64::from(it.sort_bias) - point.z).filter(|depth| depth.is_finite()).unwrap_or(0.0);
        let lod = mesh.filter(|_| view.lod).map_or(0, |(bounds, thresholds)| {
            let scale = (0..3).map(|axis| world_from_local.col(axis).length()).fold(0.0, f64::max);
            let distance = if view.clip_from_view.w_axis.w == 1.0 { 1.0 } else { center.truncate().length() };
            let size = f64::from(bounds.half_extent.length() * view.clip_from_view.y_axis.y) * scale / distance;
            thresholds.iter().take_while(|&&threshold| size < threshold.into()).count() as u8
        });
        let by_mode = match mode {
            SortMode::Submission => (0, 0, 0.0),
            SortMode::State => (batch, lod, 0.0),
            SortMode::FrontToBack => (batch, lod, depth),
            SortMode::BackToFront => (batch, lod, -depth),
            SortMode::Depth => (0, 0, -depth),
            SortMode::StateThenDepth => (batch, 0, -depth),
            _ => panic!("the reference does not know {mode:?}"),
        };
        let state = (it.pass, it.render_layer, it.program, it.material, it.mesh, lod);
        let merges = view.batching && !it.flags.contains(Flags::NO_BATCHING);
        items.push(((group, by_mode, it.order), index as u32, state, merges));
    }
    items.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());

    let mut end = 0;
    let commands = items.chunk_by(|a, b| a.2 == b.2 && a.3 && b.3).map(|run| {
        end += run.len() as u32;
        (run[0].2, end - run.len() as u32..end)
    });
    Expected { commands: commands.collect(), indices: items.iter().map(|item| item.1).collect() }
}

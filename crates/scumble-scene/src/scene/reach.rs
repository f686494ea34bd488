//! How far the posed items reach in given directions, which is all that bounds and framing need to know.
//!
//! An item's box bounds its reach from both sides. A first pass finds what is reached for certain, and only the few
//! items whose boxes go beyond that have their vertices, curves or primitives visited.

use glam::{DAffine2, DMat3, DVec2, DVec3, Vec3};
use kurbo::ParamCurveExtrema;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::derived::worth_threads;
use super::extent::{Core, Extent};
use super::{Deformation, Layout, MarkKind, MaskKind, Posed, Scene, StepPose};
use crate::farthest::Farthest;
use crate::list::Item;
use crate::marks::Vertices;
use crate::mesh::MeshRecord;
use crate::node::Content;
use crate::vector::{Path, PathShape, Rect, Text};

/// The most deformed vertices, sized vertices, curves and primitives that one measurement visits, as no tree speeds those
/// up. Boxes stand in for the rest, so a heap of them has bounds that are safe but loose.
const MAX_WORK: usize = 1 << 25;
/// The items in one thread's job.
const CHUNK: usize = 4096;

/// Measures a scene as it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Ruler<'a> {
    posed: Posed<'a>,
    origin: DVec3,
    /// The right, up and back of the camera that is being placed, if any. Paths, text and signed-distance shapes then count
    /// by their boxes, which leaves them the room that their authors expect.
    camera: Option<DMat3>,
}

impl<'a> Ruler<'a> {
    pub(crate) fn new(scene: &'a Scene, origin: DVec3, camera: Option<DMat3>) -> Self {
        Self { posed: scene.posed(StepPose::Interpolated), origin, camera }
    }

    /// For each direction, the greatest dot product with a point of these items, measured from the origin.
    pub(crate) fn reach<const N: usize>(&self, items: &[&[Item]], directions: [DVec3; N]) -> [f64; N] {
        let nowhere = [f64::NEG_INFINITY; N];
        let max = |a: [f64; N], b: [f64; N]| std::array::from_fn(|n| a[n].max(b[n]));
        let chunks: Vec<&[Item]> = items.iter().flat_map(|items| items.chunks(CHUNK)).collect();

        let certain = |item: &Item| {
            let extent = self.posed.extent(item)?;
            Some(directions.map(|direction| self.probe(&extent, direction).least()))
        };
        let certain = map_chunks(&chunks, |items| items.iter().filter_map(certain).fold(nowhere, max));
        let mut reached = certain.into_iter().fold(nowhere, max);

        let may_pass = |item: &Item| {
            let Some(extent) = self.posed.extent(item) else { return false };
            (0..N).any(|n| self.probe(&extent, directions[n]).most() > reached[n])
        };
        let candidates = map_chunks(&chunks, |items| items.iter().copied().filter(may_pass).collect::<Vec<_>>());

        let mut visitor = Visitor { scene: self.posed.scene, work: 0, deformed: None };
        for extent in candidates.iter().flatten().filter_map(|item| self.posed.extent(item)) {
            let by_box = self.camera.is_some() && matches!(extent.core, Core::Shape(_) | Core::Art(_) | Core::Group(_));
            for (direction, reached) in directions.iter().zip(&mut reached) {
                let probe = self.probe(&extent, *direction);
                if probe.most() > *reached {
                    let found = if by_box { probe.most() } else { visitor.reach(&extent, &probe, *reached) };
                    *reached = reached.max(found);
                }
            }
        }
        reached
    }

    /// How many logical pixels an item shows beyond what [`reach`](Self::reach) counts, across each of the planes through
    /// the eye that have these normals.
    pub(crate) fn overhangs<const N: usize>(&self, item: &Item, normals: [DVec3; N]) -> [f64; N] {
        match (self.posed.extent(item), &self.camera) {
            (Some(extent), Some(camera)) => normals.map(|normal| extent.overhang(normal, camera)),
            _ => [0.0; N],
        }
    }

    fn probe(&self, extent: &Extent<'_>, direction: DVec3) -> Probe {
        let local = extent.world_from_local.matrix3.transpose() * direction;
        let rises = local.cmpgt(DVec3::ZERO);
        let (min, max) = (extent.bounds.min, extent.bounds.max);
        Probe {
            local,
            start: (extent.world_from_local.translation - self.origin).dot(direction),
            nearest: DVec3::select(rises, min, max).dot(local),
            farthest: DVec3::select(rises, max, min).dot(local),
            rim: extent.rim.reach(direction, self.camera.as_ref()),
        }
    }
}

fn map_chunks<T: Send>(chunks: &[&[Item]], work: impl Fn(&[Item]) -> T + Sync) -> Vec<T> {
    if worth_threads(chunks.len(), 5) {
        chunks.par_iter().map(|items| work(items)).collect()
    } else {
        chunks.iter().map(|items| work(items)).collect()
    }
}

/// One item along one direction. Its reach is `start`, plus that of its core along `local`, plus `rim`.
struct Probe {
    local: DVec3,
    start: f64,
    /// Of the corners of the core's box.
    nearest: f64,
    farthest: f64,
    rim: f64,
}

impl Probe {
    fn least(&self) -> f64 {
        self.start + self.nearest
    }

    fn most(&self) -> f64 {
        self.start + self.farthest + self.rim
    }
}

/// Looks inside the items that their boxes could not rule out.
struct Visitor<'a> {
    scene: &'a Scene,
    work: usize,
    /// The meshes of the last deformed node, which its instances share.
    deformed: Option<DeformedNode>,
}

struct DeformedNode {
    slot: u32,
    /// By the address of the mesh.
    positions: FxHashMap<*const MeshRecord, (Vec<Vec3>, Farthest)>,
}

impl Visitor<'_> {
    /// An item's reach, or anything up to `reached` if it is no more than that.
    fn reach(&mut self, extent: &Extent<'_>, probe: &Probe, reached: f64) -> f64 {
        let (local, floor) = (probe.local, reached - probe.start - probe.rim);
        // A quarter turn, as an import gets for its up axis, leaves traces of rounding on the other axes.
        let is_along_an_axis =
            local.abs().cmpgt(DVec3::splat(1e-15 * local.abs().max_element())).bitmask().count_ones() < 2;
        let has_time = self.work < MAX_WORK;
        let core = match extent.core {
            Core::Deformed(mesh, deformation) if has_time => self.of_deformed(mesh, deformation, local, floor),
            Core::Vertices(vertices) if has_time && probe.rim > 0.0 && !vertices.sizes().is_empty() => {
                self.of_sized(vertices, local, probe.rim)
            }
            _ if is_along_an_axis => probe.farthest,
            Core::Mesh(mesh) => mesh.farthest.along(&mesh.mesh.positions, local, floor),
            Core::Vertices(vertices) => vertices.reach(local, floor),
            Core::Shape(sdf) if has_time => {
                self.work += sdf.node_count();
                f64::from(sdf.reach(local.normalize().as_vec3())) * local.length()
            }
            Core::Art(Content::Path(shape)) if has_time => self.of_shape(shape, local.truncate()),
            Core::Art(Content::Text(text)) if has_time => self.of_text(text, local.truncate()),
            Core::Group(layout) if has_time => self.of_group(layout, local.truncate(), floor),
            _ => probe.farthest,
        };
        let core = core.min(probe.farthest);
        if core > floor { probe.start + core + probe.rim } else { reached }
    }

    fn of_deformed(&mut self, record: &MeshRecord, deformation: &Deformation, direction: DVec3, floor: f64) -> f64 {
        let slot = deformation.slot;
        self.deformed.take_if(|node| node.slot != slot);
        let node = self.deformed.get_or_insert_with(|| DeformedNode { slot, positions: FxHashMap::default() });
        let (positions, farthest) = node.positions.entry(record).or_insert_with(|| {
            let vertices = 0..record.mesh.positions.len();
            self.work += vertices.len();
            (vertices.map(|vertex| deformation.position(&record.mesh, vertex).as_vec3()).collect(), Farthest::default())
        });
        farthest.along(positions, direction, floor)
    }

    /// Vertices with sizes of their own, of which only the largest has all of the rim.
    fn of_sized(&mut self, vertices: &Vertices, direction: DVec3, rim: f64) -> f64 {
        self.work += vertices.len();
        let shortfall = |size: f32| rim * f64::from(1.0 - size / vertices.largest_size());
        let sized = vertices.positions().iter().zip(vertices.sizes().iter());
        let reaches = sized.map(|(position, &size)| position.as_dvec3().dot(direction) - shortfall(size));
        reaches.filter(|reach| reach.is_finite()).fold(f64::NEG_INFINITY, f64::max)
    }

    fn of_group(&mut self, layout: &Layout, direction: DVec2, floor: f64) -> f64 {
        self.work += layout.marks.len();
        let mut reached = floor;
        let mut marks = layout.marks.iter().rev();
        while let Some(mark) = marks.next() {
            // The members of a mask or a pattern show only within their target.
            let unseen = match mark.kind {
                MarkKind::Masked { mask, kind: MaskKind::Luminance | MaskKind::Alpha, .. } => mask,
                MarkKind::Tile { marks } => marks,
                _ => 0,
            };
            marks.by_ref().take(unseen).for_each(drop);
            // A mark's rectangle is what its clips leave of it, so it can be the tighter of the two.
            let most = of_rect(mark.bounds, direction);
            if most <= reached {
                continue;
            }
            let (local, start) = pull_back(&mark.plane_from_local, direction);
            let own = match &mark.kind {
                MarkKind::Path(shape) => start + self.of_shape(shape, local),
                MarkKind::Text(text) => start + self.of_text(text, local),
                MarkKind::Mesh(flat) => self.scene.meshes.at(flat.part.mesh.index()).map_or(most, |mesh| {
                    let local = flat.group_from_mesh.matrix3.transpose() * direction.extend(0.0);
                    start + mesh.value.farthest.along(&mesh.value.mesh.positions, local, f64::NEG_INFINITY)
                }),
                MarkKind::Layer { .. } | MarkKind::Masked { .. } | MarkKind::Tile { .. } => continue,
            };
            reached = reached.max(own.min(most));
        }
        reached
    }

    fn of_shape(&mut self, shape: &PathShape, direction: DVec2) -> f64 {
        shape.outlines().map(|(path, ..)| self.of_path(path, direction)).fold(f64::NEG_INFINITY, f64::max)
    }

    fn of_text(&mut self, text: &Text, direction: DVec2) -> f64 {
        let (local, start) = pull_back(&text.local_from_lettering(), direction);
        let glyphs = text.lettering().glyphs.iter();
        start
            + glyphs.map(|(outline, at)| at.dot(local) + self.of_path(outline, local)).fold(f64::NEG_INFINITY, f64::max)
    }

    fn of_path(&mut self, path: &Path, direction: DVec2) -> f64 {
        self.work += path.curves().elements().len();
        let onto_x = kurbo::Affine::new([direction.x, 0.0, direction.y, 0.0, 0.0, 0.0]);
        let segments = path.curves().segments().map(|segment| onto_x * segment);
        segments.map(|segment| segment.bounding_box().x1).fold(f64::NEG_INFINITY, f64::max)
    }
}

fn of_rect(rect: Rect, direction: DVec2) -> f64 {
    (rect.min * direction).max(rect.max * direction).element_sum()
}

/// A direction in the coordinates that `transform` starts from, and how far their origin lies along it.
fn pull_back(transform: &DAffine2, direction: DVec2) -> (DVec2, f64) {
    (transform.matrix2.transpose() * direction, transform.translation.dot(direction))
}

//! Snapping a cursor to what a mesh was made from. The GPU only says what shows around the cursor, and every position comes from the
//! scene's own numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::{DAffine3, DVec2, DVec3, IVec2};

use crate::bounds::Aabb;
use crate::circle::Circle;
use crate::handle::NodeId;
use crate::mesh::{ARC_TOLERANCE, Curve, Mesh, curves_along};
use crate::node::Content;
use crate::scene::{Posed, Scene, StepPose};
use crate::section::{Section, is_cut};
use crate::view::View;

/// A larger mesh has only its vertices snapped to, as its edges would take seconds to find.
const MOST_TRIANGLES: usize = 1 << 21;
/// A circle's centre may show none of its node. So many boxes are tested for those around the cursor, and so many searched.
const MOST_BOXES: usize = 1 << 17;
const MOST_AROUND: usize = 16;
/// A point shows if it is behind what is seen by no more than the length of this many pixels.
const SLACK: f64 = 2.0;
/// How far the sides of an arc may fall short of its circle, as a share of the radius.
const ON_RIM: f64 = 0.01;

/// What a cursor has snapped to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex of a mesh or of its cut, or a point of a cloud.
    Vertex,
    /// The middle of a straight edge.
    Midpoint,
    /// The centre of a circle or an arc.
    Center,
    /// The nearest point of a border, a crease or a cut.
    Edge,
    /// Nothing but what is under the cursor.
    Surface,
}

/// A point to measure from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Snap {
    /// The node that it belongs to.
    pub node: NodeId,
    /// Which of its instances, if it has any.
    pub instance: Option<u32>,
    /// What it is.
    pub kind: SnapKind,
    /// In the world, worked out in double precision from the mesh.
    pub position: DVec3,
    /// The circle that it lies on, or is the centre of.
    pub circle: Option<Circle>,
}

/// What an id pass found at a pixel.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    /// The node and its instance.
    pub object: (NodeId, Option<u32>),
    /// In the world.
    pub position: DVec3,
    /// Along the view axis.
    pub depth: f64,
    /// Of a mesh.
    pub triangle: Option<u32>,
    /// Of a cloud.
    pub point: Option<u32>,
}

/// What shows around a cursor.
#[derive(Debug, Clone)]
pub struct Surroundings {
    /// The view that was asked about.
    pub view: View,
    /// In its physical pixels, as the radius is.
    pub cursor: DVec2,
    /// Of what may be snapped to.
    pub radius: f64,
    /// The layers that count.
    pub layers: u32,
    /// The first of the pixels, and how many a row has.
    pub corner: (IVec2, usize),
    /// Row by row.
    pub pixels: Vec<Option<Sighting>>,
}

/// Among what is within the radius, an earlier rank wins, and then the closest to the cursor.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Landmark,
    OnArc,
    OnEdge,
    OnSurface,
}

/// A rank, a distance in hundredths of a pixel, and a depth.
type Score = (Rank, u32, f64);

struct Search<'a> {
    around: &'a Surroundings,
    posed: Posed<'a>,
    /// The best centre, and the best of all else.
    center: Option<(Score, Snap)>,
    best: Option<(Score, Snap)>,
    /// The nearest arc, with its distance. A centre must be nearer, or a small bore's rim could not be pointed at.
    arc: Option<(u32, Circle)>,
}

impl Surroundings {
    /// The best point to snap to, in the scene as it was when it was asked about.
    pub fn snap(&self, scene: &Scene) -> Option<Snap> {
        let mut search =
            Search { around: self, posed: scene.posed(StepPose::Interpolated), center: None, best: None, arc: None };
        let mut seen = BTreeSet::new();
        for sighting in self.pixels.iter().flatten() {
            if let Ok(slot) = scene.placed_slot(sighting.object.0, sighting.object.1) {
                seen.insert(slot);
                search.offer_vertices(slot, sighting);
            }
        }
        for slot in self.slots_around(scene).into_iter().chain(seen).collect::<BTreeSet<u32>>() {
            search.offer_curves(slot);
        }
        let center = search.center.filter(|(own, _)| {
            search.arc.is_none_or(|(distance, _)| own.1 <= distance)
                && search.best.is_none_or(|(other, _)| *own < other)
        });
        // A corner in which a cut meets a rim belongs to the rim too.
        let rim_at =
            |point: DVec3| Some(search.arc?.1).filter(|it| it.nearest(point).distance(point) < ON_RIM * it.radius);
        center
            .or(search.best)
            .map(|(_, snap)| Snap { circle: snap.circle.or(rim_at(snap.position)), ..snap })
            .or_else(|| self.on_surface(scene))
    }

    fn at(&self, pixel: IVec2) -> Option<&Option<Sighting>> {
        let (corner, width) = self.corner;
        let offset = glam::USizeVec2::try_from(pixel - corner).ok().filter(|offset| offset.x < width)?;
        self.pixels.get(offset.y * width + offset.x)
    }

    /// A point of the cursor's ray, and the way that it goes.
    fn ray(&self) -> (DVec3, DVec3) {
        let [near, far] = [0.0, 1.0].map(|depth| self.view.camera.unproject(self.cursor, depth, self.view.size));
        (near, far - near)
    }

    fn pixel_length(&self, depth: f64) -> f64 {
        let [own, next] =
            [0.0, 1.0].map(|x| self.view.camera.unproject(self.cursor + DVec2::X * x, depth, self.view.size));
        own.distance(next)
    }

    /// The nearest of the pickable slots whose boxes the cursor is on.
    fn slots_around(&self, scene: &Scene) -> Vec<u32> {
        let ((origin, way), posed) = (self.ray(), scene.posed(StepPose::Interpolated));
        let is_met = |bounds: Aabb| {
            let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - origin) / (way + 1e-300));
            low.min(high).max_element() <= low.max(high).min_element()
        };
        let mut slots = scene.slots_where(is_met, MOST_BOXES);
        slots.retain(|&slot| {
            let record = scene.render_list().record(slot);
            let is_shown = self.view.visibility.lets_pick(scene, scene.node_at(slot).0);
            record.pickable && record.layers & self.layers & self.view.layers != 0 && is_shown
        });
        slots.sort_by_cached_key(|&slot| posed.slot_bounds(slot).center().distance(origin).to_bits());
        slots.truncate(MOST_AROUND);
        slots
    }

    fn on_surface(&self, scene: &Scene) -> Option<Snap> {
        let &Sighting { object: (node, instance), position, triangle, .. } =
            self.at(self.cursor.as_ivec2())?.as_ref()?;
        let on_mesh = triangle.and_then(|triangle| scene.mesh_point(node, instance, triangle, position).ok()?);
        let position =
            on_mesh.map_or(position, |it| (0..3).map(|corner| it.corners[corner] * it.barycentrics[corner]).sum());
        Some(Snap { node, instance, kind: SnapKind::Surface, position, circle: None })
    }
}

impl Search<'_> {
    fn sections_at(&self, slot: u32) -> &[Section] {
        if self.posed.scene.render_list().record(slot).sectioned { &self.around.view.sections } else { &[] }
    }

    /// A point's place in the view and its depth, if it is within the radius.
    fn nearness(&self, position: DVec3) -> Option<(DVec2, f64)> {
        let Surroundings { view, cursor, radius, .. } = self.around;
        view.camera.project(position, view.size).filter(|(pixel, _)| pixel.distance(*cursor) <= *radius)
    }

    /// Takes a point if it shows, and is the best so far.
    fn offer(&mut self, slot: u32, (rank, kind): (Rank, SnapKind), position: DVec3, circle: Option<Circle>) {
        let Some((pixel, depth)) = self.nearness(position) else { return };
        let (around, slack) = (self.around, SLACK * self.around.pixel_length(depth));
        // A point on an outline has a pixel beside it that shows what is behind.
        let mut neighbours = (0..9).filter_map(|i| around.at(pixel.as_ivec2() + IVec2::new(i % 3, i / 3) - 1));
        let shows = neighbours.any(|seen| seen.is_none_or(|seen| seen.depth + slack >= depth));
        // The centre of a cut arc may lie in what is cut away.
        let is_there = kind == SnapKind::Center || !is_cut(self.sections_at(slot), position, 1e-3 * slack);

        let score = (rank, (100.0 * pixel.distance(around.cursor)).round() as u32, depth);
        if !(shows && is_there) {
            return;
        }
        if let Some(circle) = circle.filter(|_| rank == Rank::OnEdge && self.arc.is_none_or(|(old, _)| score.1 < old)) {
            self.arc = Some((score.1, circle));
        }
        // Of circles about one centre, the smallest is meant.
        let radius = |circle: Option<Circle>| circle.map_or(f64::INFINITY, |circle| circle.radius);
        let beats = |(old, snap): &(Score, Snap)| match (score.0, score.1) == (old.0, old.1)
            && (depth - old.2).abs() < 1e-3 * slack
        {
            true => radius(circle) < radius(snap.circle),
            false => score < *old,
        };
        let held = if kind == SnapKind::Center { &mut self.center } else { &mut self.best };
        if held.as_ref().is_none_or(beats) {
            let (node, instance) = self.posed.scene.node_at(slot);
            *held = Some((score, Snap { node, instance, kind, position, circle }));
        }
    }

    fn offer_vertices(&mut self, slot: u32, sighting: &Sighting) {
        let (scene, (node, instance)) = (self.posed.scene, sighting.object);
        let on_mesh = sighting.triangle.and_then(|it| scene.mesh_point(node, instance, it, sighting.position).ok()?);
        for corner in on_mesh.iter().flat_map(|point| point.corners) {
            self.offer(slot, (Rank::OnSurface, SnapKind::Vertex), corner, None);
        }
        let in_cloud = |point: usize| match scene.content_at(slot) {
            Content::Points(points) => points.vertices.positions().get(point).copied(),
            content => {
                let mesh = scene.mesh(content.parts().first()?.mesh).ok()?;
                Some(mesh.positions[*mesh.indices.get(point)? as usize])
            }
        };
        if let Some(local) = sighting.point.and_then(|point| in_cloud(point as usize)) {
            let position = self.posed.world_from_local(slot).transform_point3(local.as_dvec3());
            self.offer(slot, (Rank::Landmark, SnapKind::Vertex), position, None);
        }
    }

    fn offer_curves(&mut self, slot: u32) {
        let (scene, world) = (self.posed.scene, self.posed.world_from_local(slot));
        if self.posed.deformation_index(slot).is_some() {
            return;
        }
        let records = scene.content_at(slot).parts().iter().filter_map(|part| scene.mesh_arena().at(part.mesh.index()));
        let records =
            records.map(|stored| &stored.value).filter(|it| (1..=MOST_TRIANGLES).contains(&it.mesh.triangle_count()));
        let sections = self.sections_at(slot);
        let cut_by = |section: &Section| {
            let segments = records.clone().flat_map(|record| cut_through(&record.mesh, world, section));
            let others = sections.iter().filter(|&other| other != section && (section.corner || !other.corner));
            let segments =
                segments.filter_map(|ends| others.clone().try_fold(ends, |ends, other| trimmed(ends, world, other)));
            Cow::Owned(curves_along(&Vec::from_iter(segments)))
        };
        let own = records.clone().map(|record| Cow::Borrowed(record.curves()));
        for curves in Vec::from_iter(own.chain(sections.iter().map(cut_by))) {
            for curve in curves.iter() {
                self.offer_curve(slot, world, curve);
            }
        }
    }

    fn offer_curve(&mut self, slot: u32, world: DAffine3, curve: &Curve) {
        let (origin, way) = self.around.ray();
        let points = || curve.points.iter().map(|&point| world.transform_point3(point));
        let nearest_on = |(from, to): (DVec3, DVec3)| {
            let (start, along) = ((from - origin).reject_from(way), (to - from).reject_from(way));
            from.lerp(to, (-start.dot(along) / along.length_squared().max(1e-300)).clamp(0.0, 1.0))
        };
        let on_sides = || points().zip(points().skip(1)).map(nearest_on);
        let center = curve.center.map(|center| world.transform_point3(center));
        if on_sides().chain(center).all(|point| self.nearness(point).is_none()) {
            return;
        }

        // A stretched node may have made an ellipse of it.
        let all = Vec::from_iter(points());
        let circle = center.and_then(|_| Circle::through(&all, 2.0 * ARC_TOLERANCE));
        let [first, last] = [all[0], all[all.len() - 1]];
        for &point in &all {
            let is_end = first != last && [first, last].contains(&point);
            self.offer(slot, (if is_end { Rank::Landmark } else { Rank::OnArc }, SnapKind::Vertex), point, circle);
        }
        for point in on_sides() {
            self.offer(slot, (Rank::OnEdge, SnapKind::Edge), circle.map_or(point, |it| it.nearest(point)), circle);
        }
        let remains = || all.iter().any(|&point| !is_cut(self.sections_at(slot), point, 1e-9 * point.length()));
        match circle {
            Some(circle) if remains() => {
                self.offer(slot, (Rank::Landmark, SnapKind::Center), circle.center, Some(circle))
            }
            None if all.len() == 2 => {
                self.offer(slot, (Rank::Landmark, SnapKind::Midpoint), first.midpoint(last), None)
            }
            _ => {}
        }
    }
}

/// The segments in which a section meets a mesh, in the mesh's coordinates.
fn cut_through<'a>(mesh: &'a Mesh, world: DAffine3, section: &Section) -> impl Iterator<Item = [DVec3; 2]> + use<'a> {
    let (normal, height) =
        (world.matrix3.transpose() * section.normal.normalize(), section.height_of(world.translation));
    mesh.indices.as_chunks::<3>().0.iter().filter_map(move |corners| {
        let points = corners.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        let heights = points.map(|point| normal.dot(point) + height);
        // Always from the end that is kept, so that both faces of an edge find the very same point.
        let crossing = |pairs: [(usize, usize); 3]| {
            let (kept, removed) = pairs.into_iter().find(|&(from, to)| heights[from] <= 0.0 && heights[to] > 0.0)?;
            Some(points[kept].lerp(points[removed], heights[kept] / (heights[kept] - heights[removed])))
        };
        Some([crossing([(0, 1), (1, 2), (2, 0)])?, crossing([(1, 0), (2, 1), (0, 2)])?])
            .filter(|ends| (ends[0] + ends[1]).is_finite())
    })
}

/// What another section leaves of a cut's segment. The wall of a corner is cut only where the other walls remove something.
fn trimmed([from, to]: [DVec3; 2], world: DAffine3, other: &Section) -> Option<[DVec3; 2]> {
    let side = if other.corner { -1.0 } else { 1.0 };
    let [a, b] = [from, to].map(|end| side * other.height_of(world.transform_point3(end)));
    let crossing = from.lerp(to, a / (a - b));
    (a.min(b) <= 0.0).then_some([if a > 0.0 { crossing } else { from }, if b > 0.0 { crossing } else { to }])
}

//! Decodes what `passes/ids/texel.wesl` writes.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Face, Ranking, Warp};
use scumble_scene::{Camera, NodeId, Scene, View};

use super::footprint::Footprint;
use super::hit::{Hit, HitKind, Selected};
use crate::error::Result;
use crate::gpu::{Copies, Readback};
use crate::passes::ids::Planes;
use crate::passes::ids::gather::Nearest;
use crate::passes::lens::Rays;

/// `KIND_SHIFT` in `draws/ids.wesl`.
const KIND_SHIFT: u32 = 30;
/// `NO_PRIMITIVE` in `draws/ids.wesl`.
const NO_PRIMITIVE: u32 = (1 << KIND_SHIFT) - 1;

/// One more than a slot; 0 for nothing.
pub(super) type Identity = u32;

/// One surface at one pixel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Texel {
    pub(super) identity: Identity,
    pub(super) depth: f32,
    pub(super) normal: u32,
    /// With the kind in its top bits.
    pub(super) primitive: u32,
}

/// The copies of the id pass's planes.
pub(super) struct PendingTexels([Readback; 3]);

impl PendingTexels {
    pub(super) fn new(encoder: &mut wgpu::CommandEncoder, copies: &Copies, planes: &Planes) -> Self {
        let all = [&planes.identities, &planes.geometries, &planes.primitives];
        Self(all.map(|plane| copies.texture(encoder, plane.texture(), planes.region)))
    }

    pub(super) fn read(&self) -> Result<Texels> {
        let [identities, geometries, primitives] = &self.0;
        Ok(Texels { identities: identities.read()?, geometries: geometries.read()?, primitives: primitives.read()? })
    }
}

/// A region of the id pass's planes, row by row.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Texels {
    pub(super) identities: Vec<Identity>,
    geometries: Vec<[u32; 2]>,
    primitives: Vec<u32>,
}

impl Texels {
    /// `None` where nothing was drawn.
    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<Texel> {
        let (identity, [depth, normal]) = (self.identities[index], self.geometries[index]);
        let texel = Texel { identity, depth: f32::from_bits(depth), normal, primitive: self.primitives[index] };
        (identity != 0).then_some(texel)
    }

    /// The slot and the index of the point at each pixel of a footprint that has one.
    pub(super) fn points(&self, footprint: &Footprint) -> impl Iterator<Item = (u32, u32)> {
        let inside = (0..footprint.weights.len()).filter(|&index| footprint.weights[index] != 0);
        let points = inside.filter_map(|index| self.get(index)).filter(|texel| texel.kind() == HitKind::Point);
        points.filter_map(|texel| Some((texel.identity - 1, texel.number(false)?)))
    }

    /// The hit of the highest kind in a footprint, and among those the closest to the cursor.
    pub(super) fn best(&self, footprint: &Footprint, decoder: &Decoder) -> Option<Hit> {
        let inside = footprint.weights.iter().enumerate().filter(|&(_, &weight)| weight != 0);
        let drawn = inside.filter_map(|(index, &weight)| Some((self.get(index)?, weight, index)));
        let (texel, _, index) = drawn.max_by_key(|(texel, weight, _)| (texel.kind(), *weight))?;
        decoder.hit(texel, footprint.region.pixel(index))
    }
}

impl Texel {
    fn kind(&self) -> HitKind {
        match self.primitive >> KIND_SHIFT {
            1 => HitKind::Line,
            2 => HitKind::Point,
            _ => HitKind::Surface,
        }
    }

    /// Its number, if it has one and `is_triangle` says what it is.
    fn number(&self, is_triangle: bool) -> Option<u32> {
        let number = self.primitive & NO_PRIMITIVE;
        (number != NO_PRIMITIVE && is_triangle == (self.primitive >> KIND_SHIFT == 3)).then_some(number)
    }

    /// The unit vector that the octahedral coordinates stand for.
    pub(super) fn normal(&self) -> Vec3 {
        let folded = Vec2::from(bytemuck::cast::<u32, [i16; 2]>(self.normal).map(f32::from)) / 32767.0;
        let z = 1.0 - folded.abs().element_sum();
        (folded - Vec2::splat((-z).max(0.0)).copysign(folded)).extend(z).normalize()
    }
}

/// What gives texels their meaning: the ranking and camera of their own frame.
#[derive(Clone)]
pub(super) struct Decoder {
    pub(super) ranking: Arc<Ranking>,
    pub(super) camera: Camera,
    pub(super) size: [u32; 2],
    /// In place of the rays of a pinhole.
    warp: Option<Arc<Warp>>,
}

impl Decoder {
    pub(super) fn new(scene: &Scene, view: &View, rays: Option<Rays>) -> Self {
        let (ranking, warp) = (Arc::clone(scene.render_list().ranking()), rays.map(|rays| rays.warp));
        Self { ranking, camera: view.camera, size: view.size, warp }
    }

    fn ray(&self, pixel: UVec2) -> Option<Vec3> {
        Some(self.warp.as_ref()?.rays[(pixel.y * self.size[0] + pixel.x) as usize].truncate())
    }

    /// The depth is relative to the eye, so this keeps its precision far from the origin.
    pub(super) fn position(&self, pixel: UVec2, depth: f32) -> DVec3 {
        match self.ray(pixel) {
            Some(ray) => self.camera.position + self.camera.rotation.normalize() * (ray * depth).as_dvec3(),
            None => self.camera.unproject(pixel.as_dvec2() + 0.5, depth.into(), self.size),
        }
    }

    /// The node of a slot and its id, for one of so many lookups.
    #[inline]
    pub(super) fn node_and_id(&self, slot: u32, lookups: usize) -> Option<(NodeId, u32)> {
        if !self.ranking.favours_table(lookups) {
            return self.ranking.node_and_id(slot);
        }
        let id = self.ranking.table().id_at(slot);
        Some((self.ranking.table().resolve(id)?.node, id))
    }

    pub(super) fn hit(&self, texel: Texel, pixel: UVec2) -> Option<Hit> {
        let (slot, depth) = (texel.identity - 1, texel.depth);
        let ((node, id), record) = (self.node_and_id(slot, 1)?, self.ranking.record(slot));
        Some(Hit {
            node,
            instance: record.instance(),
            id,
            instance_label: record.instance_label,
            class_label: record.class_label,
            position: self.position(pixel, depth),
            normal: texel.normal(),
            depth,
            pixel: pixel.into(),
            kind: texel.kind(),
            primitive: texel.number(false),
            triangle: texel.number(true),
        })
    }

    /// The slots whose bits a gather has set.
    pub(super) fn present(&self, words: &[u32]) -> impl Iterator<Item = Identity> {
        let words = words.iter().enumerate().filter(|&(_, &word)| word != 0);
        let slots =
            words.flat_map(|(i, &word)| (0..32).filter(move |bit| word >> bit & 1 != 0).map(move |bit| 32 * i + bit));
        slots.map(|slot| slot as u32 + 1)
    }

    /// The hits that a gather has found, one for each slot at most.
    pub(super) fn gathered(&self, gathers: &[(Vec<Nearest>, Option<Face>)], footprint: &Footprint) -> Vec<Hit> {
        let mut index_of_weight = vec![0; footprint.weights.len() + 1];
        for (index, &weight) in footprint.weights.iter().enumerate() {
            index_of_weight[weight as usize] = index;
        }
        let mut hits = Vec::new();
        for slot in 0..gathers.first().map_or(0, |(records, _)| records.len()) {
            let found = gathers.iter().map(|(records, face)| (records[slot], face)).filter(|(it, _)| it.weight != 0);
            let Some((record, face)) = found.max_by_key(|(record, _)| record.weight) else { continue };
            let pixel = footprint.region.pixel(index_of_weight[record.weight as usize]);
            let along_axis = face.zip(self.ray(pixel)).map_or(1.0, |(face, ray)| (face.texel_from_ray * ray).z);
            let Nearest { normal, primitive, .. } = record;
            let texel = Texel { identity: slot as u32 + 1, depth: record.depth() / along_axis, normal, primitive };
            hits.extend(self.hit(texel, pixel));
        }
        hits
    }

    /// Each object among these once, in the order of ids and instances.
    pub(super) fn selection(&self, identities: impl Iterator<Item = Identity>) -> Vec<Selected> {
        // Neighbouring pixels mostly repeat, which leaves little to sort.
        let mut previous = None;
        let mut distinct: Vec<Identity> = identities.filter(|&new| previous.replace(new) != Some(new)).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let selected = |&identity: &Identity| {
            let slot = identity.checked_sub(1)?;
            let (node, id) = self.node_and_id(slot, distinct.len())?;
            Some((id, Selected { node, instance: self.ranking.record(slot).instance() }))
        };
        let mut all: Vec<(u32, Selected)> = distinct.iter().filter_map(selected).collect();
        all.sort_unstable_by_key(|(id, selected)| (*id, selected.instance));
        all.into_iter().map(|(_, selected)| selected).collect()
    }
}

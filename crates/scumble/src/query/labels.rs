//! What lies under every pixel of a view.

use std::sync::Arc;

use glam::{DVec3, UVec2};
use scumble_scene::internal::methods::*;
use scumble_scene::{Camera, Motion, PickCandidate, PickTable};

use super::hit::Hit;
use super::texels::{Decoder, Texel, Texels};

/// Which number stands for a node in an image of ids.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IdKind {
    /// Its id in the frame's [`PickTable`], which shifts when the scene's structure changes.
    #[default]
    Node,
    /// Its [instance label](crate::Properties::instance_label).
    InstanceLabel,
    /// Its [class label](crate::Properties::class_label).
    ClassLabel,
}

impl IdKind {
    /// The number of the candidate that has this id.
    pub(crate) fn of(self, id: u32, candidate: &PickCandidate) -> u32 {
        match self {
            Self::Node => id,
            Self::InstanceLabel => candidate.instance_label,
            Self::ClassLabel => candidate.class_label,
        }
    }
}

/// The nearest pickable surface at the centre of each pixel, blended or not. No value is ever a mix of two surfaces.
///
/// Images run row by row from the top, and each call makes its image anew.
#[derive(Clone)]
pub struct Labels {
    texels: Texels,
    decoder: Decoder,
}

impl Labels {
    pub(super) fn new(texels: Texels, decoder: Decoder) -> Self {
        Self { texels, decoder }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.decoder.size
    }

    /// The camera that the labels were taken with.
    pub fn camera(&self) -> &Camera {
        &self.decoder.camera
    }

    /// The table that gives this frame's ids their meaning. The first call visits every node that was shown.
    pub fn table(&self) -> &Arc<PickTable> {
        self.decoder.ranking.table()
    }

    /// The id or label at each pixel; 0 for nothing.
    pub fn ids(&self, kind: IdKind) -> Vec<u32> {
        let (decoder, pixels) = (&self.decoder, &self.texels.identities);
        let number = |slot: u32| match kind {
            IdKind::Node => decoder.node_and_id(slot, pixels.len() / 4).map_or(0, |(_, id)| id),
            IdKind::InstanceLabel => decoder.ranking.record(slot).instance_label,
            IdKind::ClassLabel => decoder.ranking.record(slot).class_label,
        };
        let mut ids = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(|a, b| a == b) {
            ids.resize(ids.len() + run.len(), run[0].checked_sub(1).map_or(0, number));
        }
        ids
    }

    /// The distance along the view axis at each pixel; infinity for nothing.
    pub fn depths(&self) -> Vec<f32> {
        self.image(f32::INFINITY, |texel| texel.depth)
    }

    /// The [normal](Hit::normal) at each pixel; zero for nothing.
    pub fn normals(&self) -> Vec<[f32; 3]> {
        self.image([0.0; 3], |texel| texel.normal().to_array())
    }

    /// The normals in the camera's frame, where +X is right, +Y is up and +Z points at the viewer.
    pub fn camera_normals(&self) -> Vec<[f32; 3]> {
        let from_world = self.camera().rotation.normalize().inverse().as_quat();
        self.image([0.0; 3], |texel| (from_world * texel.normal()).to_array())
    }

    /// The point of the world at each pixel; NaN for nothing. [`hit`](Self::hit) has it in double precision.
    pub fn positions(&self) -> Vec<[f32; 3]> {
        self.points().map(|it| it.map_or([f32::NAN; 3], |(_, point)| point.as_vec3().to_array())).collect()
    }

    /// The distance along the ray at each pixel; infinity for nothing.
    pub fn distances(&self) -> Vec<f32> {
        if self.camera().projection.is_orthographic() {
            return self.depths();
        }
        let distance = |(_, point): (u32, DVec3)| point.distance(self.camera().position) as f32;
        self.points().map(|it| it.map_or(f32::INFINITY, distance)).collect()
    }

    /// Optical flow: how many pixels to the right and down the point at each pixel is in another frame, hidden there or not.
    /// It is zero for nothing, and NaN for what is then gone or behind the camera.
    ///
    /// The motion must start from the scene of these labels. With the next frame it gives forward flow, and with the last
    /// backward flow. Points follow nodes, skins and morphs, but not the particles of an emitter.
    pub fn flow(&self, motion: &Motion) -> Vec<[f32; 2]> {
        motion.flow(&Vec::from_iter(self.points()), self.camera(), self.size())
    }

    /// The slot at each pixel.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Option<u32>> {
        self.texels.identities.iter().map(|identity| identity.checked_sub(1))
    }

    /// The slot and the position at each pixel.
    fn points(&self) -> impl Iterator<Item = Option<(u32, DVec3)>> {
        let width = self.size()[0];
        (0..self.texels.identities.len() as u32).map(move |index| {
            let texel = self.texels.get(index as usize)?;
            Some((texel.identity - 1, self.decoder.position(UVec2::new(index % width, index / width), texel.depth)))
        })
    }

    /// Everything about one pixel; `None` for nothing, and outside the picture.
    pub fn hit(&self, [x, y]: [u32; 2]) -> Option<Hit> {
        let [width, height] = self.size();
        let index = (x < width && y < height).then(|| y as usize * width as usize + x as usize)?;
        self.decoder.hit(self.texels.get(index)?, UVec2::new(x, y))
    }

    fn image<T: Copy>(&self, nothing: T, of: impl Fn(Texel) -> T) -> Vec<T> {
        (0..self.texels.identities.len()).map(|index| self.texels.get(index).map_or(nothing, &of)).collect()
    }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        let record =
            |labels: &Self, identity: u32| identity.checked_sub(1).map(|slot| *labels.decoder.ranking.record(slot));
        let means_the_same = |&identity: &u32| {
            let [a, b] = [self, other]
                .map(|it| record(it, identity).map(|it| (it.instance(), it.instance_label, it.class_label)));
            a == b
        };
        (self.camera(), self.size(), &self.texels, self.table())
            == (other.camera(), other.size(), &other.texels, other.table())
            && self.texels.identities.iter().all(means_the_same)
    }
}

impl std::fmt::Debug for Labels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Labels").field("size", &self.size()).finish_non_exhaustive()
    }
}

//! What lies under every pixel of a view.

use std::sync::Arc;

use glam::UVec2;
use scumble_scene::{Camera, PickCandidate, PickTable};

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

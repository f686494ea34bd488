//! Animation clips: tracks of keyframes, each bound to a node or a material.

mod animated;
mod keyframes;
#[cfg(test)]
mod tests;
mod track;

pub use animated::Animated;
pub use keyframes::{Interpolation, Keyframes};
pub use track::Track;

use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::scene::Scene;

/// A clip that poses nodes and changes materials at a time. It holds no clock: the caller says what time it is.
///
/// ```
/// use scumble_scene::{Animation, Interpolation, Node, Scene, Track};
///
/// let mut scene = Scene::new();
/// let lift = scene.add(Node::empty())?;
/// let rise = Track::translation([0.0, 2.0], [[0.0, 0.0, 0.0], [0.0, 10.0, 0.0]], Interpolation::Linear)?;
/// Animation::new([(lift, rise)]).apply(&mut scene, 0.5)?;
/// assert_eq!(scene.transform(lift)?.translation.y, 2.5);
/// # Ok::<(), scumble_scene::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// Need not be unique.
    pub name: Option<String>,
    /// Each track, with the node that it drives. Where two drive the same value, the later one wins.
    pub tracks: Vec<(NodeId, Track)>,
    /// The same for the tracks that drive materials.
    pub material_tracks: Vec<(MaterialId, Track)>,
    /// Whether the clip starts again after its [`duration`](Self::duration). If not, it holds its first and last poses.
    pub looping: bool,
}

impl Animation {
    /// A clip that plays these tracks once.
    pub fn new(tracks: impl IntoIterator<Item = (NodeId, Track)>) -> Self {
        Self { tracks: tracks.into_iter().collect(), ..Self::default() }
    }

    /// Adds tracks that drive materials.
    #[must_use]
    pub fn with_material_tracks(mut self, tracks: impl IntoIterator<Item = (MaterialId, Track)>) -> Self {
        self.material_tracks.extend(tracks);
        self
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets whether the clip repeats.
    #[must_use]
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// The seconds from time 0 to the last keyframe.
    pub fn duration(&self) -> f64 {
        let of_nodes = self.tracks.iter().map(|(_, track)| track.end());
        of_nodes.chain(self.material_tracks.iter().map(|(_, track)| track.end())).fold(0.0, f64::max)
    }

    /// Sets the clip's nodes and materials as they are at `time`, in seconds. What no track drives stays as it is.
    ///
    /// If one of them was removed, nothing changes: take its tracks out first.
    pub fn apply(&self, scene: &mut Scene, time: f64) -> Result<()> {
        if !time.is_finite() {
            return Err(Error::invalid("animation", self.name.as_deref(), "the time is not finite"));
        }
        self.tracks.iter().try_for_each(|(node, _)| scene.transform(*node).map(drop))?;
        self.material_tracks.iter().try_for_each(|(material, _)| scene.material(*material).map(drop))?;
        let time = match self.looping.then(|| self.duration()) {
            Some(duration) if duration > 0.0 => time.rem_euclid(duration),
            _ => time,
        };
        self.tracks.iter().try_for_each(|(node, track)| track.apply_to_node(scene, *node, time))?;
        self.material_tracks.iter().try_for_each(|(material, track)| track.apply_to_material(scene, *material, time))
    }
}

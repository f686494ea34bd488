//! Animation clips: tracks of keyframes, each bound to a node.

#[cfg(test)]
mod tests;
mod track;

pub use track::{Interpolation, Track};

use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::scene::Scene;

/// A clip that poses nodes at a time. It holds no clock: the caller says what time it is.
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
    /// Whether the clip starts again after its [`duration`](Self::duration). If not, it holds its first and last poses.
    pub looping: bool,
}

impl Animation {
    /// A clip that plays these tracks once.
    pub fn new(tracks: impl IntoIterator<Item = (NodeId, Track)>) -> Self {
        Self { tracks: tracks.into_iter().collect(), ..Self::default() }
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
        self.tracks.iter().map(|(_, track)| track.end()).fold(0.0, f64::max)
    }

    /// Poses the clip's nodes as they are at `time`, in seconds. What no track drives stays as it is.
    ///
    /// If one of the nodes was removed, nothing changes: take its tracks out first.
    pub fn apply(&self, scene: &mut Scene, time: f64) -> Result<()> {
        if !time.is_finite() {
            return Err(Error::invalid("animation", self.name.as_deref(), "the time is not finite"));
        }
        self.tracks.iter().try_for_each(|(node, _)| scene.transform(*node).map(drop))?;
        let time = match self.looping.then(|| self.duration()) {
            Some(duration) if duration > 0.0 => time.rem_euclid(duration),
            _ => time,
        };
        self.tracks.iter().try_for_each(|(node, track)| track.apply(scene, *node, time))
    }
}

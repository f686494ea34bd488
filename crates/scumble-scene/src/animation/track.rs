//! Keyframes bound to the value that they drive.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::{Animated, Interpolation, Keyframes};
use crate::error::{Error, Result};
use crate::grown::grown;
use crate::handle::{MaterialId, NodeId};
use crate::node::Content;
use crate::scene::Scene;

/// The keyframes of one value of a node or a material. Clones share their data.
///
/// Times are in seconds and must not decrease; two equal times make a jump.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    animated: Animated,
    /// Their numbers, one after another, are the value.
    parts: Arc<[Keyframes]>,
}

impl Track {
    /// A track that drives any value. Its numbers are those of `parts` in a row, so each part may have its own times.
    ///
    /// ```
    /// use scumble_scene::{Animated, Interpolation, Keyframes, Track};
    ///
    /// let orange = Keyframes::constant(&[1.0, 0.3, 0.0])?;
    /// let pulse = Keyframes::new([0.0, 1.0, 2.0], 1, [0.0, 8.0, 0.0], Interpolation::Linear)?;
    /// let glow = Track::new(Animated::Emissive, [orange, pulse])?;
    /// # Ok::<(), scumble_scene::Error>(())
    /// ```
    pub fn new(animated: Animated, parts: impl IntoIterator<Item = Keyframes>) -> Result<Self> {
        let shaped = |part: Keyframes| if animated == Animated::Visible { part.stepped() } else { part };
        let parts: Arc<[Keyframes]> = parts.into_iter().map(shaped).collect();
        let found: usize = parts.iter().map(Keyframes::width).sum();
        let cause = match animated.width() {
            Some(needed) if needed != found => format!("a value of {animated:?} is {needed} numbers, not {found}"),
            _ if animated == Animated::Rotation && parts.len() > 1 => "a rotation cannot be in parts".to_owned(),
            _ => return Ok(Self { animated, parts }),
        };
        Err(Error::invalid("track", None, cause))
    }

    /// A track that moves a node.
    pub fn translation(
        times: impl Into<Arc<[f32]>>,
        values: impl IntoIterator<Item = impl Into<DVec3>>,
        interpolation: Interpolation,
    ) -> Result<Self> {
        let numbers = values.into_iter().flat_map(|value| value.into().to_array());
        Self::new(Animated::Translation, [Keyframes::new(times, 3, numbers, interpolation)?])
    }

    /// A track that turns a node.
    pub fn rotation(
        times: impl Into<Arc<[f32]>>,
        values: impl IntoIterator<Item = Quat>,
        interpolation: Interpolation,
    ) -> Result<Self> {
        let numbers = values.into_iter().flat_map(|value| value.to_array());
        Self::new(Animated::Rotation, [Keyframes::new(times, 4, numbers, interpolation)?])
    }

    /// A track that scales a node.
    pub fn scale(
        times: impl Into<Arc<[f32]>>,
        values: impl IntoIterator<Item = impl Into<Vec3>>,
        interpolation: Interpolation,
    ) -> Result<Self> {
        let numbers = values.into_iter().flat_map(|value| value.into().to_array());
        Self::new(Animated::Scale, [Keyframes::new(times, 3, numbers, interpolation)?])
    }

    /// A track that morphs a node. Each value is one weight for each of `targets` morph targets, in a row.
    pub fn morph_weights(
        times: impl Into<Arc<[f32]>>,
        targets: usize,
        weights: impl IntoIterator<Item = f32>,
        interpolation: Interpolation,
    ) -> Result<Self> {
        Self::new(Animated::MorphWeights, [Keyframes::new(times, targets, weights, interpolation)?])
    }

    /// The value that it drives.
    pub fn animated(&self) -> Animated {
        self.animated
    }

    /// The keyframes whose numbers, one after another, are the value.
    pub fn keyframes(&self) -> &[Keyframes] {
        &self.parts
    }

    /// The time of the last keyframe.
    pub(super) fn end(&self) -> f64 {
        self.parts.iter().map(Keyframes::end).fold(0.0, f64::max)
    }

    fn numbers(&self, time: f64) -> impl Iterator<Item = f64> {
        self.parts.iter().flat_map(move |part| part.at(time))
    }

    /// A spline can overshoot even the largest `f32`.
    fn floats(&self, time: f64) -> Vec<f32> {
        self.numbers(time).map(|number| (number as f32).clamp(f32::MIN, f32::MAX)).collect()
    }

    pub(super) fn apply_to_node(&self, scene: &mut Scene, node: NodeId, time: f64) -> Result<()> {
        let vector = || {
            let mut numbers = self.numbers(time);
            DVec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or_default()))
        };
        match self.animated {
            Animated::Translation => scene.update_transform(node, |transform| transform.translation = vector()),
            Animated::Scale => scene.update_transform(node, |transform| transform.scale = vector().as_vec3()),
            Animated::Rotation => {
                scene.update_transform(node, |transform| transform.rotation = self.parts[0].rotation_at(time))
            }
            Animated::MorphWeights => scene.set_morph_weights(node, &self.floats(time)),
            Animated::MorphWeight(target) => {
                let (target, mut weights) = (usize::from(target), scene.morph_weights(node)?.to_vec());
                *grown(&mut weights, target, 0.0) = self.floats(time)[0];
                scene.set_morph_weights(node, &weights)
            }
            Animated::Visible => scene.set_visible(node, self.numbers(time).any(|number| number != 0.0)),
            animated => match scene.content(node)? {
                Content::Light(light) => scene.set_content(node, animated.set_in_light(**light, &self.floats(time))),
                Content::Camera(lens) => scene.set_content(node, animated.set_in_camera(**lens, &self.floats(time))),
                _ => Ok(()),
            },
        }
    }

    pub(super) fn apply_to_material(&self, scene: &mut Scene, material: MaterialId, time: f64) -> Result<()> {
        scene.update_material(material, |material| self.animated.set_in_material(material, &self.floats(time)))
    }
}

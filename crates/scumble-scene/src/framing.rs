//! Moves a camera, without turning it, so that a box or a scene fills the image.
//!
//! Each edge of the image is a plane through the eye, whose normal does not depend on where the eye is. So each plane
//! is pushed up against the content, and the eye goes to where the pair that needs more distance meets.

use glam::{DVec2, DVec3};

use crate::bounds::Aabb;
use crate::camera::{Camera, Lens, Projection};
use crate::scene::Scene;

/// How much larger the image is than what it shows.
const MARGIN: f64 = 1.08;
/// Each leaves about a third of the error, and costs a pass over the content.
const CENTRING_STEPS: usize = 2;

impl Camera {
    /// The same camera, moved without turning so that the box fills an image of `size` with a small margin.
    #[must_use]
    pub fn framing(self, bounds: Aabb, size: [u32; 2]) -> Self {
        let center = bounds.center();
        let bounds = if bounds.size() == DVec3::ZERO { Aabb { min: center - 0.5, max: center + 0.5 } } else { bounds };
        self.fit(bounds, size, |directions| directions.map(|to| to.abs().dot(bounds.size() / 2.0)))
    }

    /// The same for all that a scene draws, as it is posed. Meshes count by their vertices, and other kinds by their
    /// boxes.
    #[must_use]
    pub fn framing_scene(self, scene: &Scene, size: [u32; 2]) -> Self {
        let bounds = scene.bounds();
        if bounds.size() == DVec3::ZERO {
            return self.framing(bounds, size);
        }
        self.fit(bounds, size, |directions| scene.reach(bounds.center(), directions))
    }

    /// `reach` says how far the content goes in each direction, from the centre of its `bounds`.
    fn fit(mut self, bounds: Aabb, size: [u32; 2], reach: impl Fn([DVec3; 5]) -> [f64; 5]) -> Self {
        let (scale, offset) = self.projection.scale_and_offset(size);
        // How far the image goes to the right and up, and to the left and down: per unit of distance in perspective.
        let (ahead, behind) = ((1.0 / MARGIN - offset) / scale, (1.0 / MARGIN + offset) / scale);
        let (world_from_view, diameter) = (self.rotation.normalize(), bounds.size().length());
        // Where the planes of these slopes touch the content, at the depth of its centre; and where its front is.
        let touch = |ahead: DVec2, behind: DVec2| {
            let sides = [(DVec2::X, ahead.x), (DVec2::Y, ahead.y), (-DVec2::X, behind.x), (-DVec2::Y, behind.y)];
            let [a, b, c, d] = sides.map(|(outwards, slope)| outwards.extend(slope));
            let [right, top, left, bottom, front] = reach([a, b, c, d, DVec3::Z].map(|to| world_from_view * to));
            (DVec2::new(right, top), DVec2::new(left, bottom), front)
        };

        let eye = if let Lens::Orthographic { height } = &mut self.projection.lens {
            let (high, low, _) = touch(DVec2::ZERO, DVec2::ZERO);
            let growth = ((high + low) / (ahead + behind)).max_element();
            let needed = f64::from(*height) * growth;
            *height = if needed > diameter * 1e-9 { needed } else { diameter } as f32;
            ((high - low) / 2.0).extend(diameter)
        } else {
            let (mut high, mut low, front) = touch(ahead, behind);
            // What points at the camera must not touch it.
            let distance = ((high + low) / (ahead + behind)).max_element().max(front + 0.05 * diameter);
            let (least, most) = (high - ahead * distance, behind * distance - low);
            // Along the axis with room to spare, planes that close in on the content find its middle.
            let (middle, mut across) = ((ahead - behind) / 2.0, (least + most) / 2.0);
            for _ in 0..CENTRING_STEPS {
                let half = (high + low) / (2.0 * distance);
                (high, low, _) = touch(half + middle, half - middle);
                across = ((high - low) / 2.0 - middle * distance).max(least).min(most);
            }
            if diameter < 1.0 && self.projection.near.is_none() {
                self.projection.near = Some(Projection::DEFAULT_NEAR * diameter as f32);
            }
            across.extend(distance)
        };
        self.position = bounds.center() + world_from_view * eye;
        self
    }
}

//! Frames a scene in what its guides leave of a view.

use glam::{DVec2, DVec3, UVec2};

use crate::camera::{Camera, Lens, Projection};
use crate::scene::Scene;
use crate::standard_view::StandardView;
use crate::vector::Rect;
use crate::view::View;

/// In ems: the breadth of an upright colour bar, that of a level one, and what axes and a scale bar take.
const BAR: DVec2 = DVec2::new(8.0, 6.0);
const AXIS: f64 = 4.5;
const SCALE_BAR: f64 = 3.0;
/// Perspective makes each step inexact.
const STEPS: usize = 4;

impl View {
    /// Looks at the scene from a standard side, with parallel rays, and [frames](Self::reframed) it.
    #[must_use]
    pub fn standard(mut self, scene: &Scene, side: StandardView) -> Self {
        self.camera = Camera::new(DVec3::ZERO, side.rotation(scene.up()), Projection::orthographic(1.0));
        self.reframed(scene)
    }

    /// Moves the camera, without turning it, so that all it shows fills what the [guides](field@Self::guides) leave of the picture.
    #[must_use]
    pub fn reframed(mut self, scene: &Scene) -> Self {
        self.camera = self.framing_camera(scene);
        if self.guides.color_bars.is_empty() && self.guides.scale_bar.is_none() && self.guides.axes.is_none() {
            return self;
        }
        let bounds = if self.guides.axes.is_some() { scene.bounds() } else { self.visibility.bounds(scene) };
        let bounds = self.guides.axes.as_ref().and_then(|axes| axes.bounds).map_or(bounds, |own| own.union(bounds));
        let (size, room) = (UVec2::from(self.size).as_dvec2(), self.room());
        if self.guides.axes.is_some() {
            self.camera = self.camera.framing(bounds, self.size);
        }
        let corners = |view: &Self| bounds.corners().map(|corner| Some(view.camera.project(corner, view.size)?.0));
        for _ in 0..if self.guides.axes.is_some() { STEPS } else { 1 } {
            // Without axes the box need not show, and what was framed fills the picture.
            let seen = Rect::around(corners(&self).into_iter().flatten());
            let seen =
                if self.guides.axes.is_some() { seen } else { seen.intersection(Rect { min: DVec2::ZERO, max: size }) };
            let (growth, forward) =
                (((seen.max - seen.min) / (room.max - room.min)).max_element(), self.camera.forward());
            let mut depth = (bounds.center() - self.camera.position).dot(forward);
            if !(growth.is_normal() && growth > 0.0 && depth.is_finite()) {
                break;
            }
            let middle = self.camera.unproject(seen.center(), depth, self.size);
            match &mut self.camera.projection.lens {
                Lens::Orthographic { height } => *height *= growth as f32,
                _ => depth *= growth,
            }
            self.camera.position += middle - self.camera.unproject(room.center(), depth, self.size);
        }
        self
    }

    /// In physical pixels from the top left corner. It is at least half of each side.
    fn room(&self) -> Rect {
        let axis = if self.guides.axes.is_some() { AXIS } else { 0.0 };
        let (mut before, mut after) = (DVec2::ZERO, DVec2::ZERO);
        let bars = self.guides.color_bars.iter().map(|bar| (usize::from(bar.horizontal), bar.anchor, BAR));
        for (across, anchor, breadth) in
            bars.chain(self.guides.scale_bar.iter().map(|bar| (1, bar.anchor, DVec2::splat(SCALE_BAR))))
        {
            let side = if (anchor[across] > 0.5) == (across == 0) { &mut after } else { &mut before };
            side[across] = side[across].max(breadth[across]);
        }
        let (size, em) = (UVec2::from(self.size).as_dvec2(), f64::from(self.guides.text_size * self.scale_factor));
        let [before, after] =
            [before + DVec2::new(axis, axis / 3.0), after + DVec2::new(axis / 2.0, axis)].map(|ems| ems * em);
        let share = (size / 2.0 / (before + after)).min(DVec2::ONE);
        Rect { min: before * share, max: size - after * share }
    }
}

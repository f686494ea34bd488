//! Between the world and egui's points.

use egui::{Color32, FontId, Painter, Pos2, Rect, Vec2};
use scumble::glam::{DVec2, DVec3};
use scumble::{Camera, View};

/// Of X, Y and Z, wherever they are drawn.
pub(crate) const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 78, 88), Color32::from_rgb(124, 204, 62), Color32::from_rgb(72, 146, 250)];

/// Of what the pointer holds or points at.
pub(crate) const HELD: Color32 = Color32::from_rgb(255, 220, 70);

/// Writes an amount beside the pointer.
pub(crate) fn paint_note(painter: &Painter, pointer: Pos2, text: String) {
    let text = painter.layout_no_wrap(text, FontId::monospace(12.0), Color32::WHITE);
    let corner = pointer + Vec2::new(18.0, 14.0);
    painter.rect_filled(Rect::from_min_size(corner, text.size()).expand(4.0), 4.0, Color32::from_black_alpha(190));
    painter.galley(corner, text, Color32::WHITE);
}

/// A view as it lies in the window.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Screen {
    pub camera: Camera,
    pub rect: Rect,
    size: [u32; 2],
    scale: f32,
}

pub(crate) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
    /// Whether it also runs backwards from its origin, as an orthographic camera's does.
    endless: bool,
}

impl Screen {
    pub fn new(view: &View, rect: Rect) -> Self {
        Self { camera: view.camera, rect, size: view.size, scale: view.scale_factor }
    }

    /// A distance in points as physical pixels.
    pub fn pixels(&self, points: Vec2) -> DVec2 {
        DVec2::new(points.x.into(), points.y.into()) * f64::from(self.scale)
    }

    /// A position in the window as one in the view.
    pub fn pixel(&self, position: Pos2) -> DVec2 {
        self.pixels(position - self.rect.min)
    }

    /// `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let pixel = self.camera.project(point, self.size)?.0.as_vec2();
        Some(self.rect.min + Vec2::new(pixel.x, pixel.y) / self.scale).filter(|position| position.is_finite())
    }

    pub fn ray(&self, position: Pos2) -> Ray {
        let [near, far] = [0.0, 1.0].map(|depth| self.centred().unproject(self.pixel(position), depth, self.size));
        let endless = self.camera.projection.is_orthographic();
        Ray { origin: self.camera.position + near, direction: (far - near).normalize(), endless }
    }

    /// The world units that one of egui's points spans, as far away as `point`.
    pub fn units_per_point(&self, point: DVec3) -> f64 {
        let depth = (point - self.camera.position).dot(self.camera.forward());
        let [a, b] = [0.0, self.scale.into()].map(|y| self.centred().unproject([0.0, y], depth, self.size));
        a.distance(b)
    }

    /// The unit vector from a point to the camera.
    pub fn towards_eye(&self, point: DVec3) -> DVec3 {
        let back = -self.camera.forward();
        if self.camera.projection.is_orthographic() { back } else { (self.camera.position - point).normalize_or(back) }
    }

    /// The camera at the origin, where short distances keep their precision.
    fn centred(&self) -> Camera {
        Camera::new(DVec3::ZERO, self.camera.rotation, self.camera.projection)
    }
}

impl Ray {
    /// Where it meets a plane, relative to `point` of that plane. `None` if it grazes it or points away.
    pub fn meet_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let (start, slope) = (self.origin - point, self.direction.dot(normal));
        let distance = -start.dot(normal) / slope;
        (slope.abs() > 1e-3 && (self.endless || distance > 0.0)).then(|| start + self.direction * distance)
    }
}

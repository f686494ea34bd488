//! The views that a still is made of: its tiles, its jittered frames, and a reduced picture of it all. Each is an ordinary view with a
//! camera of its own, which also knows the whole.

use std::borrow::Cow;

use glam::{DQuat, DVec2, UVec2};

use super::{Ghost, Msaa, View};
use crate::camera::{Camera, Intrinsics, Lens};
use crate::color::Color;
use crate::drawing::DrawingStyle;

/// Of each surface in an x-ray.
const X_RAY_ALPHA: f32 = 0.18;

/// How a view's pixels are those of a picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// Of the whole picture.
    pub camera: Camera,
    /// Of that too.
    pub size: [u32; 2],
    /// Where the view's top left corner lies in it.
    pub corner: DVec2,
    /// Which of the frames that are averaged this is. The first is not jittered.
    pub frame: u32,
    /// How far that moves its samples, in pixels.
    pub jitter: DVec2,
    /// What it has to do with the reduced picture.
    pub role: WindowRole,
}

/// What needs to see all of a picture is worked out once in a reduced one, and its tiles read that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowRole {
    /// It needs none.
    Whole,
    /// It is the reduced one.
    Reduced,
    /// It reads one of this size.
    Tile([u32; 2]),
}

/// The R2 sequence (Roberts, 2018), from -0.5 to 0.5. It starts at 0, and any of its beginnings is evenly spread.
fn spread(number: u32) -> DVec2 {
    (0.5 + DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2) * f64::from(number)).fract() - 0.5
}

impl Window {
    /// The point of a light's disc, of radius 1, that this frame's shadows are cast from. It is no function of the jitter.
    pub fn on_light(&self) -> DVec2 {
        let share = f64::from(self.frame.reverse_bits()) / 2f64.powi(32);
        DVec2::from_angle(2.399_963_229_728_653 * f64::from(self.frame)) * share.sqrt()
    }
}

impl Camera {
    /// The camera that has, in a view of some size, the pixels of this one's picture from a corner on.
    fn cropped(mut self, whole: [u32; 2], corner: DVec2, size: [u32; 2]) -> Self {
        let [own, part] = [whole, size].map(|size| UVec2::from(size).as_dvec2());
        match (self.projection.to_intrinsics(whole), self.projection.lens) {
            (Some(all), _) => {
                self.projection.lens =
                    Lens::Intrinsics(Intrinsics { cx: all.cx - corner.x, cy: all.cy - corner.y, size, ..all });
            }
            (_, Lens::Orthographic { .. }) => {
                let height = 2.0 / self.projection.scale_and_offset(whole).0.y * part.y / own.y;
                self.position = self.unproject(corner + part / 2.0, 0.0, whole);
                self.projection.lens = Lens::Orthographic { height: height as f32 };
            }
            // A panorama has no parts, and can only be jittered.
            _ => {
                self.rotation *= DQuat::from_scaled_axis(
                    (-corner.y * std::f64::consts::PI / own.y) * glam::DVec3::X
                        - (corner.x * std::f64::consts::TAU / own.x) * glam::DVec3::Y,
                )
            }
        }
        self.projection.aspect = None;
        self
    }
}

impl View {
    pub(crate) fn window(&self) -> Window {
        let (camera, size, role) = (self.camera, self.size, WindowRole::Whole);
        self.window.unwrap_or(Window { camera, size, corner: DVec2::ZERO, frame: 0, jitter: DVec2::ZERO, role })
    }

    /// The view of the whole picture.
    pub(crate) fn whole(&self) -> Cow<'_, Self> {
        let whole = |Window { camera, size, .. }| Cow::Owned(Self { camera, size, window: None, ..self.clone() });
        self.window.map_or(Cow::Borrowed(self), whole)
    }

    /// All of it in at most so many pixels to a side, for its tiles to read.
    pub(crate) fn reduced(&self, side: u32) -> Self {
        let share = (side as f32 / self.size[0].max(self.size[1]) as f32).min(1.0);
        let size = self.size.map(|own| ((own as f32 * share).round() as u32).clamp(1, side));
        let (camera, scale_factor) =
            (self.camera.cropped(self.size, DVec2::ZERO, self.size), self.scale_factor * share);
        let mut own = Self { camera, size, scale_factor, quality: 1, supersampling: 1, lod: false, ..self.clone() };
        own.window = Some(Window { role: WindowRole::Reduced, ..own.window() });
        own
    }

    /// A part of it, which may reach beyond its edges.
    pub(crate) fn tile(&self, corner: DVec2, size: [u32; 2], reduced: [u32; 2]) -> Self {
        let window = Some(Window { corner, role: WindowRole::Tile(reduced), ..self.window() });
        // A mesh's own levels go by the height of the view.
        Self { camera: self.camera.cropped(self.size, corner, size), size, window, lod: false, ..self.clone() }
    }

    /// One of the frames whose mean it is, with its supersampling and without its overlay.
    pub(crate) fn jittered(&self, frame: u32) -> Self {
        let (factor, mut own) = (self.supersampling, self.as_face());
        let magnified = |size: [u32; 2]| size.map(|side| side.saturating_mul(factor));
        // Four samples are spread over the pixel already.
        let jitter = spread(frame) * if self.msaa == Msaa::Off { 1.0 } else { 0.75 };
        let window = self.window();
        let corner = window.corner * f64::from(factor);
        own.window = Some(Window { size: magnified(window.size), corner, frame, jitter, ..window });
        (own.size, own.origin, own.quality, own.supersampling) = (magnified(self.size), [0, 0], 1, 1);
        (own.scale_factor, own.lod_error) = (self.scale_factor * factor as f32, self.lod_error * factor as f32);
        if frame > 0 {
            own.camera = self.camera.cropped(own.size, jitter, own.size);
        }
        own
    }

    /// The same as one face of a lens that bends, which has a camera of its own.
    pub(crate) fn through_face(&self, camera: Camera, size: [u32; 2]) -> Self {
        let mut own = Self { camera, size, origin: [0, 0], window: None, ..self.as_face() };
        own.window = self.window.map(|Window { frame, .. }| Window { frame, ..own.window() });
        own
    }

    /// With all that its drawing implies.
    pub(crate) fn in_effect(&self) -> Cow<'_, Self> {
        let Some(drawing) = self.drawing else { return Cow::Borrowed(self) };
        let mut own = Self { lod: false, lod_error: 0.0, ..self.clone() };
        if drawing.style == DrawingStyle::XRay {
            own.visibility.ghost = Some(Ghost::all_but([]).tint(Color::WHITE.with_alpha(X_RAY_ALPHA)).pickable(true));
        }
        Cow::Owned(own)
    }
}

//! Paints the built-in environment: a grey room with a darker floor, lit by rectangular soft boxes.
//!
//! It has no tint, so that colours stay true. The key light is above and to the left of the default camera, which
//! gives the three faces of a box three tones, and there is a light on every side, so that metal has something to show.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::PanoramaImage;

const SIZE: [u32; 2] = [512, 256];

/// For each light, in degrees: its bearing from +Z towards +X, its elevation, and half its width and height. Last
/// comes its radiance.
const SOFT_BOXES: [[f32; 5]; 6] = [
    [-22.0, 43.0, 17.0, 13.0, 7.0],
    [88.0, 12.0, 7.0, 24.0, 3.0],
    [-140.0, 22.0, 8.0, 22.0, 5.0],
    [155.0, 28.0, 16.0, 9.0, 4.0],
    [-82.0, 4.0, 5.0, 17.0, 2.5],
    [60.0, 80.0, 16.0, 16.0, 2.5],
];

/// The half width of a light's soft edge, as a tangent.
const SOFTNESS: f32 = 0.025;

struct SoftBox {
    towards: Vec3,
    across: Vec3,
    up: Vec3,
    half_size: Vec2,
    radiance: f32,
}

impl SoftBox {
    fn new([bearing, elevation, half_width, half_height, radiance]: [f32; 5]) -> Self {
        let ((sin, cos), (rise, run)) = (bearing.to_radians().sin_cos(), elevation.to_radians().sin_cos());
        let (towards, across) = (Vec3::new(sin * run, rise, cos * run), Vec3::new(cos, 0.0, -sin));
        let half_size = Vec2::new(half_width.to_radians().tan(), half_height.to_radians().tan());
        Self { towards, across, up: towards.cross(across), half_size, radiance }
    }

    fn seen_along(&self, direction: Vec3) -> f32 {
        let distance = direction.dot(self.towards);
        if distance < 0.8 {
            return 0.0;
        }
        let at = Vec2::new(direction.dot(self.across), direction.dot(self.up)).abs() / distance;
        let inside = self.half_size - at;
        // A diffuser is brightest in its middle.
        let falloff = 1.15 - 0.25 * (at / self.half_size).length_squared().min(2.0);
        self.radiance * falloff * smoothstep(-SOFTNESS, SOFTNESS, inside.x) * smoothstep(-SOFTNESS, SOFTNESS, inside.y)
    }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The floor darkens towards the walls, which are brighter behind the camera and towards the ceiling.
fn room(direction: Vec3) -> f32 {
    let floor = 0.17 + 0.25 * smoothstep(0.05, 0.9, -direction.y) + 0.04 * direction.z;
    let walls = 0.4 + 0.12 * direction.z + 0.1 * smoothstep(0.0, 0.8, direction.y);
    floor + (walls - floor) * smoothstep(-0.16, -0.06, direction.y)
}

pub(super) fn paint() -> PanoramaImage {
    let lights = SOFT_BOXES.map(SoftBox::new);
    let centres = |count: u32| (0..count).map(move |index| (index as f32 + 0.5) / count as f32);
    let columns: Vec<(f32, f32)> = centres(SIZE[0]).map(|u| ((u - 0.5) * TAU).sin_cos()).collect();
    let directions = centres(SIZE[1]).flat_map(|v| {
        let (radius, y) = (v * PI).sin_cos();
        columns.iter().map(move |&(z, x)| Vec3::new(x * radius, y, z * radius))
    });
    let radiance = |direction| room(direction) + lights.iter().map(|light| light.seen_along(direction)).sum::<f32>();
    PanoramaImage::new(SIZE, directions.map(|direction| [radiance(direction); 4]).collect())
}

//! Rays that no pinhole has, as those of a distorted lens or a lidar, and the pinhole *faces* that they are looked up in.
//!
//! Rays that all lie near the axis have one face. Others go to the faces of a cube, each cut down to the part that they use.

use glam::{DQuat, DVec2, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use crate::camera::{Camera, Intrinsics, Projection};
use crate::transform::rotation_towards;

/// The cosine of the widest angle that a single face takes.
const WIDEST: f32 = 0.45;
/// A lens's faces have this many texels across its smallest pixel, and at most this many to a side.
const OVERSAMPLING: f32 = 2.0;
const LARGEST_SIDE: f32 = 4096.0;
/// The texels around a face that its filter may reach into.
const BORDER: f32 = 4.0;
const AXES: [Vec3; 6] = [Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z];

/// A pinhole picture from the same eye.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    /// What the rays that it has are marked with.
    pub number: u32,
    /// Its width and height.
    pub size: [u32; 2],
    /// From a ray to a position in it times the distance along its axis, and that distance.
    pub texel_from_ray: Mat3,
    /// In texels.
    pub focal: f32,
    /// The texels across a typical pixel.
    pub density: f32,
    rotation: DQuat,
    axis: Vec2,
}

impl Face {
    /// Its camera, if the rays start from another.
    pub fn camera(&self, of_rays: &Camera) -> Camera {
        let (focal, axis) = (self.focal.into(), self.axis.as_dvec2() - 0.5);
        let lens = Projection::intrinsics(Intrinsics::new(focal, focal, axis.x, axis.y, self.size));
        let projection = Projection { lens: lens.lens, aspect: None, ..of_rays.projection };
        Camera::new(of_rays.position, of_rays.rotation.normalize() * self.rotation, projection)
    }

    /// The texel that a ray meets, if it is one of this face's.
    pub fn texel_of(&self, ray: Vec4) -> Option<[u32; 2]> {
        let scaled = self.texel_from_ray * ray.truncate();
        (ray.w == self.number as f32).then(|| (scaled.xy() / scaled.z).as_uvec2().into())
    }
}

/// A picture's worth of rays, and their faces.
#[derive(Debug)]
pub struct Warp {
    /// The width and the height.
    pub size: [u32; 2],
    /// Row by row: the point of the camera's frame at a depth of 1, and the number of its face. That is 0 where there is no ray.
    pub rays: Vec<Vec4>,
    /// There is at least one.
    pub faces: Vec<Face>,
}

impl Warp {
    /// The rays through the centres of a lens's pixels.
    pub fn of_lens(projection: &Projection, size @ [width, height]: [u32; 2]) -> Self {
        let ray = |index: u32| {
            let centre = DVec2::new((index % width).into(), (index / width).into()) + 0.5;
            projection.point_at(centre, 1.0, size).map_or(Vec3::ZERO, |ray| ray.as_vec3())
        };
        Self::new((0..width * height).into_par_iter().map(ray).collect(), size, None)
    }

    /// Any rays, with zero for none. Their faces tell directions apart that are `resolution` radians from each other or, without
    /// that, those of neighbouring pixels.
    pub fn new(rays: Vec<Vec3>, size: [u32; 2], resolution: Option<f32>) -> Self {
        let is_narrow = rays.par_iter().all(|ray| -ray.z >= WIDEST * ray.length());
        let number = |ray: Vec3| match ray {
            Vec3::ZERO => 0,
            _ if is_narrow => 1,
            _ => (1..).zip(AXES).max_by(|a, b| ray.dot(a.1).total_cmp(&ray.dot(b.1))).map_or(0, |(number, _)| number),
        };
        let rays = rays.into_par_iter().map(|ray| ray.extend(number(ray) as f32)).collect();
        let mut warp = Self { size, rays, faces: Vec::new() };
        let faces: Vec<_> = (1..7u32).into_par_iter().filter_map(|number| warp.face(number, resolution)).collect();
        warp.faces = if faces.is_empty() { vec![face_around(1, [Vec2::ZERO; 2], 1.0, 1.0)] } else { faces };
        warp
    }

    fn face(&self, number: u32, resolution: Option<f32>) -> Option<Face> {
        let (from_camera, width) = (Mat3::from_quat(rotation_of(number).inverse().as_quat()), self.size[0] as usize);
        let slope = |index: usize| {
            let ray = from_camera * self.rays.get(index).filter(|ray| ray.w == number as f32)?.truncate();
            Some(Vec2::new(ray.x, -ray.y) / -ray.z)
        };
        let (mut least, mut most, mut steps) = (Vec2::MAX, Vec2::MIN, Vec::new());
        for (index, own) in (0..self.rays.len()).filter_map(|index| Some((index, slope(index)?))) {
            (least, most) = (least.min(own), most.max(own));
            if let (Some(right), Some(below)) = (slope(index + 1), slope(index + width))
                && (index + 1) % width != 0
            {
                // Towards a pole, a panorama's pixels are far narrower than they are tall.
                steps.push(own.distance(right).max(own.distance(below)));
            }
        }
        if least.x > most.x {
            return None;
        }
        let shortest = steps.iter().copied().reduce(f32::min).unwrap_or(1e-2);
        let middle = steps.len() / 2;
        let typical = if steps.is_empty() { shortest } else { *steps.select_nth_unstable_by(middle, f32::total_cmp).1 };
        let (focal, step) = resolution.map_or((OVERSAMPLING / shortest, typical), |angle| (1.0 / angle, angle));
        Some(face_around(number, [least, most], focal, step))
    }
}

fn rotation_of(number: u32) -> DQuat {
    rotation_towards(AXES[number as usize - 1].as_dvec3(), DVec3::Y)
}

/// The face that holds some slopes. Those of typical neighbours are `step` apart.
fn face_around(number: u32, [least, most]: [Vec2; 2], focal: f32, step: f32) -> Face {
    let focal = focal.min((LARGEST_SIDE - 2.0 * BORDER - 1.0) / (most - least).max_element()).min(1e6);
    let (axis, rotation) = (BORDER - least * focal, rotation_of(number));
    let lens = Mat3::from_cols(Vec3::X * focal, Vec3::Y * -focal, -axis.extend(1.0));
    Face {
        number,
        size: ((most - least) * focal + 2.0 * BORDER).ceil().as_uvec2().into(),
        texel_from_ray: lens * Mat3::from_quat(rotation.inverse().as_quat()),
        focal,
        density: (focal * step).max(1e-3),
        rotation,
        axis,
    }
}

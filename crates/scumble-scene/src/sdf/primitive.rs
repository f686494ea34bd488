//! The leaves of a shape, and the true distance to each. `primitives.wesl` in the renderer is the GPU's twin.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{Extent, Profile};

/// A solid about the origin.
#[derive(Debug, Clone, PartialEq)]
#[expect(missing_docs, reason = "the constructors of `Sdf` describe them")]
pub enum Primitive {
    Sphere { radius: f32 },
    Cuboid { half_size: Vec3 },
    Capsule { radius: f32, half_height: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Cone { radius: f32, half_height: f32 },
    Torus { major_radius: f32, minor_radius: f32 },
    Ellipsoid { radii: Vec3 },
    HalfSpace { normal: Vec3 },
    Extrusion { profile: Profile, half_depth: f32 },
    Revolution { profile: Profile },
}

impl Primitive {
    pub(super) fn distance(&self, p: Vec3) -> f32 {
        let section = vec2(p.xz().length(), p.y);
        match *self {
            Self::Sphere { radius } => p.length() - radius,
            Self::Cuboid { half_size } => {
                let beyond = p.abs() - half_size;
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Capsule { radius, half_height } => {
                vec2(section.x, (p.y.abs() - half_height).max(0.0)).length() - radius
            }
            Self::Cylinder { radius, half_height } => corner(section.abs() - vec2(radius, half_height)),
            Self::Cone { radius, half_height } => cone(section, radius, half_height),
            Self::Torus { major_radius, minor_radius } => vec2(section.x - major_radius, p.y).length() - minor_radius,
            Self::Ellipsoid { radii } => ellipsoid(p, radii),
            Self::HalfSpace { normal } => p.dot(normal),
            Self::Extrusion { ref profile, half_depth } => {
                corner(vec2(profile.distance(p.xy(), false), p.z.abs() - half_depth))
            }
            Self::Revolution { ref profile } => profile.distance(section, true),
        }
    }

    pub(super) fn extent(&self) -> Extent {
        let centred = |half: Vec3, radius| Extent::new(-half, half, radius);
        match *self {
            Self::Sphere { radius } => centred(Vec3::ZERO, radius),
            Self::Cuboid { half_size: half } | Self::Ellipsoid { radii: half } => centred(half, 0.0),
            Self::Capsule { radius, half_height } => centred(Vec3::Y * half_height, radius),
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                centred(vec3(radius, half_height, radius), 0.0)
            }
            Self::Torus { major_radius, minor_radius } => centred(vec3(major_radius, 0.0, major_radius), minor_radius),
            Self::HalfSpace { normal } => Extent::below(normal, 0.0),
            Self::Extrusion { ref profile, half_depth } => {
                let (min, max) = profile.corners();
                Extent::new(min.extend(-half_depth), max.extend(half_depth), 0.0)
            }
            Self::Revolution { ref profile } => {
                let (min, max) = profile.corners();
                let radius = max.x.max(0.0);
                Extent::new(vec3(-radius, min.y, -radius), vec3(radius, max.y, radius), 0.0)
            }
        }
    }

    /// The axes along which it is its own mirror image.
    pub(super) fn symmetry(&self) -> [bool; 3] {
        match self {
            Self::Cone { .. } | Self::Revolution { .. } => [true, false, true],
            Self::Extrusion { .. } => [false, false, true],
            Self::HalfSpace { normal } => normal.cmpeq(Vec3::ZERO).into(),
            _ => [true; 3],
        }
    }

    /// The outline that it is made from, if any.
    pub fn profile(&self) -> Option<&Profile> {
        match self {
            Self::Extrusion { profile, .. } | Self::Revolution { profile } => Some(profile),
            _ => None,
        }
    }
}

/// The distance to what two perpendicular surfaces enclose, from the distance to each.
fn corner(beyond: Vec2) -> f32 {
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

fn cone(section: Vec2, radius: f32, half_height: f32) -> f32 {
    let (from_rim, slant) = (section - vec2(radius, -half_height), vec2(-radius, 2.0 * half_height));
    let to_base = vec2(from_rim.x.max(0.0), from_rim.y);
    let to_side = from_rim - slant * (from_rim.dot(slant) / slant.length_squared().max(1e-30)).clamp(0.0, 1.0);
    let inside = from_rim.y > 0.0 && slant.perp_dot(from_rim) > 0.0;
    to_base.length().min(to_side.length()) * if inside { -1.0 } else { 1.0 }
}

/// The nearest point is `r² p / (r² + t)` for the `t` that puts it on the surface. Newton's method on the reciprocal of
/// that condition, which is nearly linear, climbs to it from below. `t` is shifted by the least `r²` to keep its digits.
fn ellipsoid(point: Vec3, radii: Vec3) -> f32 {
    let unit = radii.max_element();
    let (p, r) = ((point / unit).abs().max(Vec3::splat(1e-6)), radii / unit);
    let least = r.min_element() * r.min_element();
    let excess = r * r - least;
    let mut shifted = (r * p - excess).max_element();
    // A few steps are enough but at the rim of a very flat one.
    for _ in 0..40 {
        let q = r * p / (shifted + excess);
        let step = (q.length() - 1.0) * q.length_squared() / q.dot(q / (shifted + excess));
        shifted += step;
        if step <= 1e-6 * shifted {
            break;
        }
    }
    (shifted - least) * (p / (shifted + excess)).length() * unit
}
